"""What an author may write, and what is refused on the spot."""

import pickle

import pytest
import sympy

from proofcheck.claims.claim import Assumption, Cases, Claim, Have, Induction, Step
from proofcheck.kernel.language.printer import show


def lemma():
    return Claim("ln-upper", "ln(x) <= x - 1 for x > 0")


def assumption():
    return Assumption("mean", "all(i in 1..N, f[u, i] >= u)", reason="By design.", fixed="N", given="u > 0")


@pytest.mark.parametrize(
    ("write", "error", "message"),
    [
        (lambda: Claim("../escape", "1 > 0"), ValueError, "cannot name a claim"),
        (lambda: Claim("a", 3), TypeError, "text or a SymPy relation"),
        (lambda: Claim("a", "1 > 0", expect="unproved"), ValueError, "expect is one of"),
        (lambda: Claim("a", "1 > 0", ["<= 2"]), TypeError, "`derivation` takes Step"),
        (lambda: Step("<= 2", using="ln-upper"), TypeError, "`using` takes claims"),
        (lambda: Step(3), TypeError, "in quotes"),
        (lambda: Have(None), TypeError, "in quotes"),
        (lambda: Cases(["x > 0"]), TypeError, "dictionary"),
        (lambda: Cases({"x > 0": ["<= 2"]}), TypeError, "`derivation` takes Step"),
        (lambda: Induction("n", 1.0), TypeError, "not exact"),
        (lambda: lemma().at(x=0.1), TypeError, 'write "0.1" in quotes'),
        (lambda: Assumption("a", "x > 0", reason=" ", fixed="x"), ValueError, "needs a clause and a reason"),
        (lambda: assumption().at(N="N + 1"), ValueError, "N is a fixed symbol"),
    ],
)
def test_mistakes_are_named(write, error, message):
    with pytest.raises(error, match=message):
        write()


def test_dependencies_are_found_in_every_kind_of_part():
    a, b, c, granted = lemma(), Claim("b", "1 > 0"), Claim("c", "2 > 0"), assumption()
    nested = Have("1 > 0", derivation=Induction("n", 0, step=Step("<= 1", using=b.at().each("i in X"))))
    claim = Claim("d", "3 > 0", [nested, Cases({"x > 0": Step("> 0", using=[c, granted])})], using=a)
    assert claim.uses == (a, b, c, granted)
    above = Claim("e", "4 > 0", using=claim)
    assert (above.assumptions, above.expected, a.expected) == ((granted,), "conditional", "proved")


def test_an_assumption_becomes_conditions_in_which_only_fixed_symbols_are_free():
    granted = Claim("a", "f[1, 1] > 0 for N >= 1", using=assumption()).granted
    assert granted.free == {"N"}
    assert show(granted.conditions[-1]) == "all(u in (-inf, inf), (all(i in 1..N, f[u, i] >= u) if u > 0))"


def test_definitions_sympy_and_witnesses():
    assert (
        show(Claim("a", "f(c) >= 0", let=["c = x + 1", "f(y) = y^2"]).statement)
        == "f(c) >= 0 where c = x + 1, f(y) = y^2"
    )
    assert show(Claim("a", sympy.Symbol("x") ** 2 >= 0).statement) == "x^2 >= 0"
    point = Claim("a", "p[1, 2] > x", witness={"x": "1/3", "p[1,2]": 0}).point
    assert {name: show(value) for name, value in point.items()} == {"x": "1/3", "p[1, 2]": "0"}


def test_a_claim_survives_pickling():
    claim = Claim("a", "ln(2) <= 1", Cases({"1 > 0": Step("<= 1", using=lemma().at(x=2))}))
    copy = pickle.loads(pickle.dumps(claim))
    assert copy.statement == claim.statement and copy.uses[0].statement == lemma().statement


def test_a_lemma_at_its_own_symbols_for_each_index():
    lemma = Claim("lemma", "p[i]^2 >= 0")
    assert (lemma.each("i in 1..N").lemma, lemma.each("i in 1..N").ranges) == (lemma, ("i in 1..N",))


def test_an_assumption_is_told_to_name_its_fixed_variables():
    with pytest.raises(TypeError, match='fixed="N T"'):
        Assumption("model", "a >= 1", reason="by design")


def test_a_witness_may_spell_an_entry_as_the_statement_does():
    claim = Claim("slip", "sum(i in 1..2, x_i) >= y_1", witness={"x_1": 0, "x[2]": 0, "y_1": 1})
    assert sorted(claim.point) == ["x[1]", "x[2]", "y_1"]
