"""Each check that the translation makes, on statements that no reader has looked over."""

import pytest

from proofcheck.kernel.errors import IllTyped
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import ONE, TRUE, Statement, Term, bind, call, entry, relation, variable
from proofcheck.kernel.translation.core import Translation, core_of
from proofcheck.kernel.translation.names import Kinds
from proofcheck.kernel.translation.null_sets import has_moving_poles, is_closed
from proofcheck.kernel.translation.orders import GROWING, explicit
from proofcheck.kernel.translation.surroundings import OUTCOME, OUTCOMES, Surroundings, almost_surely
from proofcheck.kernel.translation.vectors import function_of, is_property
from proofcheck.syntax import declared_in, read_conditions, read_statement, read_term
from tests.kernel.translation.test_meaning import granted, mean, written

KINDS = {
    "X": "random",
    "Y": "random",
    "R": "random",
    "D": "discrete",
    "J": "discrete",
    "F": "filtration",
    "v": "vector",
}
DECLARED = tuple(Term(kind, (), name) for name, kind in KINDS.items())
NAMES = declared_in("0 <= 1 for " + ", ".join(map(show, DECLARED)))
X, A = variable("X"), variable("a")


def term(text):
    return read_term(text, NAMES)


def condition(text):
    return read_conditions(text, NAMES)[0]


def at_outcome(text):
    return Translation(Statement(TRUE, DECLARED)).term(term(text))


@pytest.mark.parametrize(
    ("text", "closed"),
    [
        ("(X*a <= 1 if a > 0)", True),
        ("(X*a <= 1 if X == a)", False),
        ("(X < a if a > 0)", False),
        ("all(i in 1..n, R[i] <= a)", True),
        ("all(b in [a, a], X*0 >= 1)", False),
        ("all(i in 1..n, R[i] < a)", False),
        ("E(exp(a*X) | F[1]) <= 2", True),
        ("E(a*X | F[1]) <= 2", False),
        ("E(exp(a*X) | X*a) <= 2", False),
        ("E(exp(a*X) | F[1]) == 2", False),
        ("a/X <= 1", True),
        ("0/(X - a) <= 1", False),
        ("floor(X - a)/2 <= 1", False),
        ("(X - a)^2 <= 1", True),
        ("(X - a)^n <= 1", False),
        ("(X - a)^0.5 <= 1", False),
        ("floor(X - a)^2 <= 1", False),
        ("sum(i in 1..n, a*X) <= 1", True),
        ("sum(i in 1..oo, a*X) <= 1", False),
        ("sum(i in 1..floor(a), X) <= 1", False),
        ("sum(i in 1..n, floor(a*X)) <= 1", False),
        ("exp(floor(a*X)) <= 1", False),
    ],
)
def test_which_conditions_are_closed(text, closed):
    assert is_closed(condition(text), "a", Kinds(DECLARED)) == closed


@pytest.mark.parametrize(
    ("text", "move"),
    [
        ("(X - a)^2 + exp(X - a) + ln(X) + X^a", False),
        ("(X - a)^0.5", True),
        ("(X - a)^n", True),
        ("rel_entr(X - a, 2)", True),
        ("sum(i in 1..X - a, 1)", True),
    ],
)
def test_which_poles_move(text, move):
    assert has_moving_poles(at_outcome(text), frozenset("a")) == move


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("X/2 + X^2 + sum(i in 1..n + 1, sum(k in 1..i, X))", True),
        ("E(X)", True),
        ("E(X | F[1])", False),
        ("E(1/X)", False),
        *((text, False) for text in ["X/0", "1/X", "ln(X)/2", "X^n", "X^0.5", "ln(X)^2", "sum(i in 1..n, 1/X)"]),
        *((f"sum(i in 1..{end}, X)", False) for end in ["1.5", "a", "n/2", "n + a", "b[n]"]),
    ],
)
def test_what_is_plainly_defined(text, total):
    assert Surroundings().is_total(at_outcome(text), frozenset("nb"), [OUTCOMES.name]) == total


@pytest.mark.parametrize(
    ("text", "surely"),
    [
        ("all(i in 1..D, X > 0)", "all(ω in Ω, all(i in 1..D[ω], X[ω] > 0))"),
        ("exists(i in 1..n, X > i)", "all(ω in Ω, exists(i in 1..n, X[ω] > i))"),
        ("(X > 0 if Y > 0)", "all(ω in Ω, (X[ω] > 0 if Y[ω] > 0))"),
        ("(X > 0 if a > 0)", "(all(ω in Ω, X[ω] > 0) if a > 0)"),
        ("a > 0 or X > 0", "all(ω in Ω, a > 0 or X[ω] > 0)"),
    ],
)
def test_where_almost_surely_goes(text, surely):
    assert show(almost_surely(Translation(Statement(TRUE, DECLARED)).term(condition(text)))) == surely


@pytest.mark.parametrize(
    ("text", "has_a_least_chance"),
    [
        ("H(D) >= E(Z) for D discrete, Z discrete", ["D[ω]", "Z[ω]"]),
        ("H(D) >= E(Z) for D discrete, Z random", ["D[ω]"]),
        ("H(D) >= sum(i in 1..oo, E(Z[i])) for D discrete, Z discrete", ["D[ω]"]),
        ("H(D) >= E(Z[1/a]) for D discrete, Z discrete", ["D[ω]"]),
        ("H(D) >= sum(i in 1..oo, H(Z[i])) for D discrete, Z discrete", ["D[ω]"]),
        ("H(1/D) >= 0 for D discrete", ["D[ω]"]),
        ("sum(i in 1..oo, H(D[i])) >= 0 for D discrete", []),
        ("E(D) >= 0 for D discrete", []),
    ],
)
def test_only_finitely_many_defined_variables_have_a_least_chance(text, has_a_least_chance):
    facts = [fact for fact in granted(text) if fact.endswith(">= ε)")]
    values = [fact.partition(" == ")[2].partition(")) >= ε")[0] for fact in facts]
    assert [sorted(value.removeprefix("tuple(").removesuffix(")").split(", ")) for value in values] == [
        has_a_least_chance
    ] * bool(has_a_least_chance)


def test_a_step_is_granted_nothing():
    translation = Translation(Statement(TRUE, DECLARED))
    translation.term(term("E(X | F[1])"))
    assert translation.outcomes.granted == []


def test_a_mean_is_granted_finite_only_over_a_range_that_has_a_meaning():
    assert granted("sum(t in {i in 1..2: 1/a > i}, E(X)) >= 0 for X random")[1].count(" if ") == 1
    assert " if " not in granted("sum(t in 1..n, E(X)) >= 0 for X random, n integer")[1]


@pytest.mark.parametrize(
    "statement",
    [Statement(relation(call("E", ONE), ">=", 0)), Statement(TRUE, DECLARED[:1]), Statement(TRUE, DECLARED[5:6])],
)
def test_a_mean_a_random_name_or_a_filtration_speaks_of_a_probability_space(statement):
    assert core_of(statement).is_random


def defining(pattern, body):
    return call("definition", pattern, body)


def apply(name, *args):
    return Term("apply", args, name)


@pytest.mark.parametrize(
    ("left", "conditions", "reason"),
    [
        (OUTCOME, DECLARED, "only in proofs"),
        (A, (call("independent", *[bind("mapping", "w", Term("space", (), "S"), A)] * 2),), "only in proofs"),
        (apply("exp", A) + call("exp", A), (Term("function", (), "exp"),), "both as it is built in"),
        (A, (defining(A + 1, ONE),), "only a name"),
        (A, (defining(apply("g", ONE), ONE),), "only a name"),
        (A, (defining(apply("g", A, A), ONE),), "only a name"),
        (entry("g", ONE), (defining(apply("g", A), A),), "the definition is of"),
        (apply("g", ONE, ONE), (defining(apply("g", A), A),), "the definition is of"),
        (entry("a", ONE), (relation(A, "==", call("list", ONE)),), "both a tuple and a family"),
        (call("H", call("group", relation(A, ">", 0))), DECLARED, "an entropy is of"),
        (call("E", X, call("group", entry("F", ONE), X)), DECLARED, "not a number"),
        *((term(f"E({body} | X > 0)"), DECLARED, "outside the event") for body in ["1/X", "X^a", "X^0.5", "ln(X)/a"]),
        (call("E", call("rel_entr", X, ONE), call("group", relation(X, ">", 0))), DECLARED, "outside the event"),
        (A, (*DECLARED, call("distributed", X, entry("F", ONE))), "not a number"),
        (bind("sum", "t", call("range", 1, 2), entry("W", ONE)), (defining(entry("W", A), variable("t")),), "its own"),
        (call("E", X, call("group", entry("G", ONE))), DECLARED, "declare it"),
        (call("dot", variable("v"), ONE), DECLARED, "a vector is needed"),
        (bind("prod", "i", call("range", 1, 2), variable("v")), DECLARED, "a number is needed"),
        (call("E", A), (Term("extended"),), "do not reach"),
        (bind("sup", "i", call("range", 1, 2), A), (Term("extended"),), "do not reach"),
    ],
)
def test_what_the_translation_refuses(left, conditions, reason):
    with pytest.raises(IllTyped, match=reason):
        core_of(Statement(relation(left, ">=", 0), conditions))


@pytest.mark.parametrize(
    ("text", "core"),
    [
        ("E(X/a | X > 0) >= 0 for X random", f"{mean('X[ω]/a*ind(X[ω] > 0)')}/{mean('ind(X[ω] > 0)')} >= 0"),
        ("dot(a, b) + norm(a)^2 >= 0 for a real, b real", "a*b + abs(a)^2 >= 0"),
        ("norm(x)^3 >= 0 for x vector", "sqrt(sum(κ in 1..δ, x[κ]^2))^3 >= 0 for δ integer, δ >= 1"),
        ("norm(x*2)^2 >= 0 for x vector", "sum(κ in 1..δ, (x[κ]*2)^2) >= 0 for δ integer, δ >= 1"),
        ("a > 0 for x vector, a != 1", "a > 0 for δ integer, δ >= 1, a != 1"),
        ("a > 0 for x vector, x == 0", "a > 0 for δ integer, δ >= 1, all(κ in 1..δ, x[κ] == 0)"),
        ("g(P(X > 0 | X > 1)) >= 0 for X random where g(y) = E(X*y)", None),
        ("g(H(X | X)) >= 0 for X discrete where g(y) = E(X*y)", None),
        ("g(X) >= 0 for X random where g(y) = E(X) + X*y", f"{mean('X[ω]')} + X[ω]*X[ω] >= 0 for ω in Ω"),
        ("H(sum(i in 1..oo, 1/2^i)*X) >= 0 for X discrete", None),
        ("sum(l in tuples(0..1, 2), f(l)) >= 0 for f function", "sum(l in tuples(0..1, 2), f[l]) >= 0"),
    ],
)
def test_what_it_accepts(text, core):
    assert written(text) == core if core else written(text)


@pytest.mark.parametrize("text", ["a <= b <= O(g)", "a < O(g)", "a >= Theta(g)", "a == Omega(g) + Omega(b)"])
def test_an_order_that_says_nothing_definite(text):
    with pytest.raises(IllTyped):
        explicit(Statement(read_conditions(text)[0]), ONE, ONE)


def test_a_refutation_may_speak_of_the_growing_constant():
    assert core_of(Statement(relation(call("E", X), "<=", GROWING), DECLARED))


def test_the_inequalities_of_a_function_are_told_from_others():
    conditions = core_of(read_statement("a > 0 for f function, convex(f), all(i in 1..2, b[i] > 0), a < 1")).written
    assert [function_of(it) for it in conditions.conditions if is_property(it)] == ["f"]


@pytest.mark.parametrize("left", [apply("g", ONE), apply("k", entry("W", ONE))])
def test_an_argument_waits_for_indices_only_if_it_is_a_defined_family_that_lacks_some(left):
    w = variable("W")
    definitions = defining(entry("W", A), A), defining(apply("k", A), A), defining(apply("g", w), apply("k", w))
    assert core_of(Statement(relation(left, ">=", 0), definitions)).written.claim.left is ONE
