"""Each side condition of the rules for logic, extrema, sums, tuples and probability stops a false step.

Each case is a goal that fails in a finite model, as the oracle finds. The step leaves just one goal that fails there,
so it would prove a falsehood if that goal were not asked for.
"""

from fractions import Fraction

import pytest

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal, defined
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import FALSE, ONE, ZERO, Term, bind, call, entry, interval, relation, variable
from proofcheck.kernel.replay import subgoals
from proofcheck.kernel.translation.surroundings import OUTCOME, expectation
from proofcheck.prove.goal_state import names_of
from proofcheck.syntax import read_statement
from tests.soundness import oracle
from tests.soundness.chance import SPACE, W, two_coins
from tests.soundness.steps import places


def t(text):
    return read_statement(f"{text} == 0").claim.left


def c(text):
    return t(f"ind({text})").argument


def of_coins(op, text, measure=SPACE):
    """A is the first coin, B the second, and C their sum modulo 2. The conditional law K knows the first."""
    for column, name in enumerate("ABC", 1):
        text = text.replace(name, f"V[{column}, w]")
    return bind(op, W.name, measure, t(text))


def mean(text):
    return of_coins("integral", text)


def rv(text):
    return of_coins("mapping", text)


def independent(*texts):
    return call("independent", *map(rv, texts))


def family(last, text="V[i, w]"):
    return bind("independent_family", "i", span(1, last), rv(text))


def span(first, last):
    return call("range", first, last)


def same_law(first, second):
    return call("distributed", rv(first), rv(second) if isinstance(second, str) else second)


def law(name):
    return bind("conditional", W.name, SPACE, Term("space", (W,), name))


def under(measure, term):
    """The same term, with another measure for P."""
    return measure if term is SPACE else Term(term.op, tuple(under(measure, arg) for arg in term.args), term.label)


X, Y, K, HALF = variable("x"), variable("y"), variable("k"), ONE / 2
GIVEN_A, NO_LAW = law("K"), law("L")
Q, TAILS = Term("space", (), "Q"), Term("space", (ONE,), "K")  # the second is P given that A is 0
BITS = call("tuples", span(0, 1), 2)
FIRST, SECOND = Fraction(1), Fraction(2)
MODEL = two_coins() | {"x": Fraction(0), "y": Fraction(1), "i": FIRST, "k": FIRST}
MODEL |= {f"L[{w}]": [FIRST, SECOND] if w < 4 else [FIRST] for w in range(1, 5)}
MODEL |= {f"L[{w}, {v}]": Fraction(v, 3) for w in range(1, 5) for v in (1, 2)}
MODEL |= {"N": FIRST, "N[1]": Fraction(0)}
# Under Q both coins show 0, though both might show 1.
MODEL |= {"Q": [FIRST, Fraction(4)], "Q[1]": FIRST, "Q[4]": Fraction(0)}

# The conclusion, the step, and how the one false goal that it leaves ends.
ASKED = {
    "an alternative that is false": (FALSE, ("either", c("x > 0 or y < 0")), "x > 0 or y < 0"),
    "the case that holds": (FALSE, ("either", c("x > 0 or y > 0")), "0 > 0"),
    "the case where it is true": (FALSE, ("decide", c("y > 0")), "0 > 0"),
    "the case where it is false": (FALSE, ("decide", c("x > 0")), "0 > 0"),
    "choosing a false part": (c("x > 0 or y < 0"), ("choose", 1), "y < 0"),
    "a case split on what is undefined": (FALSE, ("decide", c("1/x > 0")), "1/x == 1/x"),
    "a case split on a pole in the range": (FALSE, ("decide", c("all(j in 0..1, 1/j > 0)")), "1/j == 1/j)"),
    "a case split over no range": (FALSE, ("decide", c("exists(j in 0..1/2, j > 0)")), "(1/2) integer"),
    "an indicator that is not 1": (FALSE, ("indicator", c("x > 0"), 1), "x > 0"),
    "an indicator that is undefined": (FALSE, ("indicator", c("1/x > 0"), 0), "1/x <= 0"),
    "unequal arguments": (c("abs(x) == abs(y)"), ("congruent",), "x == y"),
    "equal arguments at a pole": (c("1/x == 1/(x + 0)"), ("congruent",), "1/x == 1/x"),
    "unequal domains": (c("sum(j in 0..x, 1) == sum(j in 0..y, 1)"), ("congruent",), "x == y"),
    "bodies that agree at the free index": (c("sum(k in 1..2, k) == sum(j in 1..2, k)"), ("congruent",), "k1 == k)"),
    "a member before the range": (c("exists(j in 1..2, j == 0)"), ("exhibit", ZERO), "1 <= 0"),
    "a member between two": (c("exists(j in 0..1, 2*j == 1)"), ("exhibit", HALF), "(1/2) integer"),
    "a member of no range": (c("exists(j in 0..1/2, j == 0)"), ("exhibit", ZERO), "(1/2) integer"),
    "a member that will not do": (c("exists(j in 0..1, j == 2)"), ("exhibit", ONE), "1 == 2"),
    "no such member": (FALSE, ("obtain", c("exists(j in 0..1, j == 2)"), variable("m")), "j == 2)"),
    "a maximum with a pole": (FALSE, ("extreme", t("max(j in 0..1, 1/j)")), "1/j)"),
    "a bound that is passed": (FALSE, ("tightest", t("max(j in 0..1, j)"), ZERO, ZERO), "j <= 0)"),
    "a bound on the wrong side": (FALSE, ("tightest", t("inf(j in 0..1, j)"), ZERO, ONE), "j >= 1)"),
    "an empty supremum": (FALSE, ("tightest", t("sup(j in 1..0, j)"), ONE, ZERO), "1 <= 0"),
    "an empty supremum with no member": (FALSE, ("tightest", t("sup(j in 1..0, j)"), None, ZERO), "1..0, j)"),
    "an empty maximum": (FALSE, ("attained", t("max(j in 1..0, j)"), ONE), "1 <= 0"),
    "a pole at another member": (FALSE, ("attained", t("max(j in 0..1, 1/j)"), ONE), "1/j == 1/j)"),
    "a maximum over no range": (FALSE, ("attained", t("max(j in 0..1/2, j)"), ZERO), "(1/2) integer"),
    "another term": (FALSE, ("only_term", t("sum(j in 1..2, j)"), ONE), "(j == 0 if j != 1))"),
    "a term beyond the range": (FALSE, ("only_term", t("sum(j in 1..2, ind(j == 3))"), t("3")), "3 <= 2"),
    "an only term that is undefined": (FALSE, ("only_term", t("sum(j in 0..0, 1/j)"), ZERO), "1/j)"),
    "a pole outside the subset": (FALSE, ("restrict", t("sum(j in {j in 0..1: j > 0}, 1/j)")), "(1/j))"),
    "the size of what has no mean": (FALSE, ("absolute", mean("1/A")), "1/V[1, w])"),
    "a mean 0 with both signs": (FALSE, ("negligible", mean("A - B"), mean("C")), ">= 0)"),
    "a mean that is not 0": (FALSE, ("negligible", mean("A"), mean("A")), "V[1, w]) == 0"),
    "more than the null set": (FALSE, ("negligible", mean("0*A"), mean("A")), "if 0*V[1, w] == 0))"),
    "a strict bound under the measure 0": (FALSE, ("termwise", (), "<", ((ONE, t("integral(j in N, 1)")),)), "1) > 0"),
    "a set that is not a tuple's": (FALSE, ("entries", t("tuple(0, 2)"), BITS), "in tuples(0..1, 2)"),
    "an entry outside the set": (FALSE, ("assemble", t("tuple(0, 2)"), BITS), "[i] <= 1)"),
    "an entry too many": (FALSE, ("assemble", t("tuple(0, 1, 1)"), BITS), "tuple(0, 1, 1)[i])"),
    "another length": (FALSE, ("spell_out", t("tuple(0, 1)"), ONE), "== 1"),
    "tuples that have entries": (FALSE, ("no_entries", bind("sum", "w", BITS, ONE)), "2 == 0"),
    "a last entry at another length": (FALSE, ("last_entry", bind("sum", "w", BITS, ONE), ZERO), "2 == 0 + 1"),
    "a last entry of none": (FALSE, ("last_entry", t("sum(w in tuples(0..1, 0), 1)"), -ONE), "-1 >= 0"),
    "parts that do not hold their outcomes": (FALSE, ("atoms", NO_LAW), "L[w])"),
    "a mean that varies within a part": (FALSE, ("known", NO_LAW, mean("w")), "L[w])"),
    "a known mean with a pole": (FALSE, ("known", GIVEN_A, mean("1/A")), "1/V[1, w2]))"),
    "a tower without a conditional law": (FALSE, ("tower", NO_LAW, mean("A"), "==", mean("0")), "L[w])"),
    "a tower with no mean": (FALSE, ("tower", GIVEN_A, mean("1/A"), "==", mean("1")), "1/V[1, w])"),
    "a bound that is passed on one part": (FALSE, ("tower", GIVEN_A, mean("A"), "<=", mean("0")), "V[1, w2])))"),
    "the tower the wrong way round": (
        FALSE,
        ("tower", bind("conditional", "w", TAILS, SPACE), under(TAILS, mean("A")), "==", under(TAILS, mean("1/2"))),
        "conditional(w in K[1], P)",
    ),
    "a pole on a null set": (FALSE, ("negligible", under(Q, mean("A")), under(Q, mean("A/(1 - A)"))), "V[1, w]))"),
    "a factor that is not measurable": (FALSE, ("tower", GIVEN_A, mean("B*B"), "==", mean("B/2")), "V[2, w2])))"),
    "Tonelli without a conditional law": (FALSE, ("tonelli", NO_LAW, mean("A"), mean("0")), "L[w])"),
    "a bound below the conditional mean": (FALSE, ("tonelli", GIVEN_A, mean("A"), mean("0")), "<= 0)"),
    "pairwise for mutual independence": (
        independent("A + B", "C"),
        ("regroup", independent("A", "B", "C"), ((0, 1), (2,))),
        "V[3, w]))",
    ),
    "pairwise independence of a family": (
        independent("A + B", "C"),
        ("regroup", family(3), (span(1, 2), span(3, 3))),
        "V[i, w]))",
    ),
    "a function of more than its group": (
        independent("A", "A + B"),
        ("regroup", independent("A", "B"), ((0,), (1,))),
        "if V[2, w1] == V[2, w])))",
    ),
    "a function of more than its members": (
        independent("A", "A"),
        ("regroup", family(2), (span(1, 1), span(2, 2))),
        "== V[i, w]))))",
    ),
    "groups that meet": (independent("A", "A + B"), ("regroup", family(2), (span(1, 1), span(1, 2))), "if i integer))"),
    "a group beyond the family": (independent("A + B", "C"), ("regroup", family(2), (span(1, 2), span(3, 3))), "<= 2)"),
    "a family from a dependent one": (family(3), ("regroup_family", family(3), K, span(K, K)), "V[i, w]))"),
    "a family beyond its source": (family(3), ("regroup_family", family(2), K, span(K, K)), "i <= 2))"),
    "members that share a group": (family(2, "A"), ("regroup_family", family(2), K, span(1, 1)), "if i integer))))"),
    "members of other groups": (family(2, "A"), ("regroup_family", family(2), K, span(K, K)), "== V[i, w])))))"),
    "a product of dependent variables": (FALSE, ("factorise", independent("A", "A")), "V[1, w]))"),
    "freezing a dependent variable": (FALSE, ("freeze", independent("A", "A"), X, Y, X * Y), "V[1, w]))"),
    "a pole that only a frozen mean meets": (
        FALSE,
        ("freeze", under(Q, independent("A", "B")), X, Y, ONE / (X + Y - 1)),
        "- 1)))",
    ),
    "an image with a pole on a null set": (FALSE, ("image", under(Q, same_law("0", "A")), X, ONE / (X - 1)), "- 1))"),
    "a mean with a pole on a null set": (FALSE, ("transfer", under(Q, same_law("0", "A")), X, ONE / (X - 1), 0), "1))"),
    "a mean that neither side has": (
        FALSE,
        ("transfer", same_law("0", call("Bernoulli", ZERO)), X, ONE / (X - 1), 1),
        "1))",
    ),
    "the image of unequal laws": (FALSE, ("image", same_law("A", "A + B"), X, X), "V[2, w])"),
    "the means of unequal laws": (FALSE, ("transfer", same_law("A", "A + B"), X, X, 0), "V[2, w])"),
    "the mean of another named law": (FALSE, ("transfer", same_law("A", call("Bernoulli", ONE)), X, X, 1), "(1)"),
    "a named law's value of chance 0": (
        FALSE,
        ("transfer", same_law("1", call("Bernoulli", ONE)), X, ONE / X, 0),
        "0)",
    ),
}


def failing(conclusion, rule, *arguments, model=MODEL, given=(), lemmas=None):
    goal, step = Goal(given, conclusion), Proof(rule, arguments)
    assert oracle.fails(*goal, model)
    left = subgoals(goal, step, lemmas or {})
    outcomes = [
        {oracle.outcome(*child, at) for at in places(step, model) if at.keys() >= names_of(child)} for child in left
    ]
    assert all("unclear" not in found for found in outcomes)
    return [show(child.conclusion) for child, found in zip(left, outcomes) if found & {"violated", "undefined"}]


@pytest.mark.parametrize("name", ASKED)
def test_one_goal_stops_the_step(name):
    conclusion, step, ending = ASKED[name]
    (false,) = failing(conclusion, *step)
    assert false.endswith(ending)


def test_the_inner_integrals_of_fubini_are_defined():
    outer = bind("integral", "x", SPACE, bind("integral", "y", SPACE, ONE / (X - Y)))
    asked = [show(goal.conclusion) for goal in subgoals(Goal((), FALSE), Proof("fubini", (outer,)), {})]
    size, swapped = "integral(x in P, integral(y in P, abs(1/(x - y))))", "integral(x in P, 1/(x - y))"
    assert asked[:3] == [show(defined(outer)), f"{size} == {size}", f"all(y in P, {swapped} == {swapped})"]


INTEGRABLE = {  # on a finite space these follow from the other goals, so only the asking can be tested
    "tower": (("tower", GIVEN_A, mean("A"), "<=", mean("B")), ["A", "B"]),
    "tonelli": (("tonelli", GIVEN_A, mean("A"), mean("B")), ["B"]),
    "factorise": (("factorise", independent("A", "B")), ["A", "B"]),
    "freeze": (("freeze", independent("A", "B"), X, Y, X * Y), ["A*B"]),
    "transfer from the left": (("transfer", same_law("A", "B"), X, X, 0), ["A"]),
    "transfer from the right": (("transfer", same_law("A", "B"), X, X, 1), ["B"]),
}


def asked_by(rule, *arguments):
    return [goal.conclusion for goal in subgoals(Goal((), FALSE), Proof(rule, arguments), {})[:-1]]


@pytest.mark.parametrize("name", INTEGRABLE)
def test_heavy_tails_are_asked_about(name):
    step, bodies = INTEGRABLE[name]
    assert {defined(mean(body)) for body in bodies} <= {*asked_by(*step)}


def test_what_only_infinite_spaces_need_is_asked_for():
    assert c("all(w in P, 0 <= V[1, w])") in asked_by("tonelli", GIVEN_A, mean("A"), mean("B"))
    assert c("all(w in P, 1/V[2, w] == 1/V[2, w])") in asked_by("tower", GIVEN_A, mean("A"), "==", mean("1/B"))
    assert "abs((-1)^x)" in show(asked_by("transfer", same_law("A", call("Poisson", 1)), X, (-ONE) ** X, 1)[2])
    assert Term("finite", (), "S") in asked_by("attained", t("sup(j in S, j)"), None)
    assert Term("finite", (), "S") in asked_by("tightest", t("max(j in S, j)"), X, Y)
    over_a_set = Goal((), bind("independent_family", "i", Term("space", (), "S"), rv("A")))
    left = subgoals(over_a_set, Proof("regroup_family", (family(2), K, span(K, K))), {})
    assert Goal((), Term("finite", (), "S")) in left


REFUSED = {
    "either of an implication": (FALSE, "either", call("implies", FALSE, FALSE)),
    "choosing from an and": (c("x < 1 and y < 1"), "choose", 0),
    "congruence for <": (c("abs(x) < abs(x)"), "congruent"),
    "another function": (c("exp(x) == abs(x)"), "congruent"),
    "another family": (c("K[1, 1] == L[1, 1]"), "congruent"),
    "another relation": (c("ind(x < y) == ind(x > y)"), "congruent"),
    "more arguments": (c("max(x, x) == max(x, x, y)"), "congruent"),
    "a witness with a name in use": (c("x > 0"), "obtain", c("exists(j in 1..1, j > 0)"), X),
    "a witness with a name of the fact": (FALSE, "obtain", c("exists(j in 1..1, j > x)"), X),
    "a supremum that is not attained": (FALSE, "attained", bind("sup", "x", interval(ZERO, ONE), X), HALF),
    "an inner measure that moves": (FALSE, "fubini", bind("integral", "w", SPACE, under(GIVEN_A.body, mean("A")))),
    "a null set of another measure": (FALSE, "negligible", under(Q, mean("A")), mean("A")),
    "a tower for !=": (FALSE, "tower", GIVEN_A, mean("A"), "!=", mean("1 - A")),
    "a tower over another measure": (FALSE, "tower", GIVEN_A, mean("A"), "==", under(Q, mean("A"))),
    "a shared variable": (independent("A", "A"), "regroup", independent("A", "B"), ((0,), (0,))),
    "a variable with no group": (independent("A", "B", "A"), "regroup", independent("A", "B"), ((0,), (1,))),
    "independence under another measure": (
        independent("A", "A"),
        "regroup",
        under(Q, independent("A", "A")),
        ((0,), (1,)),
    ),
    "a product over two measures": (FALSE, "factorise", call("independent", rv("A"), under(Q, rv("B")))),
    "a group's index in use": (family(K + 2), "regroup_family", family(2), K, span(K, K)),
    "one name for both variables": (FALSE, "freeze", independent("A", "B"), X, X, X),
    "a measure for each member": (
        under(Term("space", (variable("i"),), "K"), independent("B", "B")),
        "regroup",
        *(under(Term("space", (variable("i"),), "K"), family(2)), (span(1, 1), span(2, 2))),
    ),
}


@pytest.mark.parametrize("name", REFUSED)
def test_the_step_is_refused(name):
    conclusion, *step = REFUSED[name]
    with pytest.raises(Rejected):
        failing(conclusion, *step)


def test_a_case_split_is_not_carried_into_an_expectation():
    heads, at_heads = c("V[1, w] == 1"), MODEL | {"w": Fraction(4)}
    termwise = ("termwise", ((ONE, mean("A")),), "==", ((ONE, mean("1")),))
    (false,) = failing(relation(mean("A"), "==", mean("1")), *termwise, model=at_heads, given=(heads,))
    assert false == "all(w in P, V[1, w] == 1)"
    with pytest.raises(Rejected):
        failing(c(false), "fix", W, model=at_heads, given=(heads,))


@pytest.mark.parametrize("rule", ["lemma", "family_lemma"])
def test_a_random_term_for_a_lemmas_constant_stays_outside_its_means(rule):
    """Captured, it would give E(X*X) == X*E(X)."""
    lemmas, x = {"scaling": read_statement("E(c*X) == c*E(X) for X random, c real")}, entry("X", OUTCOME)
    coin = {"Ω": SECOND, "Ω[1]": FIRST / 2, "Ω[2]": FIRST / 2, "X[1]": Fraction(0), "X[2]": FIRST, "ω": FIRST}
    false = relation(expectation(x * x), "==", x * expectation(x))
    assert failing(false, rule, "scaling", ((variable("c"), x),), model=coin, lemmas=lemmas) == [show(false)]
