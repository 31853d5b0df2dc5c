"""Points with a table of outcomes, tuples or formulas; and what a point leaves to be proved."""

import pytest

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Evidence, Proof
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import call, rational
from proofcheck.kernel.points import judge
from proofcheck.kernel.replay import goals_at, replay
from proofcheck.kernel.translation.orders import GROWING
from proofcheck.syntax import read_statement
from tests.kernel.writing import t, values


def table(chances, **columns):
    point = {"Ω": rational(len(chances))} | {f"Ω[{k}]": t(chance) for k, chance in enumerate(chances, 1)}
    for name, column in columns.items():
        stem, _, index = name.partition("_")
        point |= {f"{stem}[{index + ', ' if index else ''}{k}]": rational(x) for k, x in enumerate(column, 1)}
    return point


SIGNS = table(["1/4"] * 4, X=[1, 1, -1, -1], Y=[1, -1, 1, -1], Z=[1, -1, -1, 1], F_1=[0, 0, 1, 1], F_2=[0, 1, 0, 1])
XYZ = "X random, Y random, Z random, F filtration"
NORMAL = table(["1"]) | {"Z": call("Normal", 0, 1)}


@pytest.mark.parametrize(
    ("condition", "met"),
    [
        ("independent(X, Y)", True),
        ("independent(X, Z)", True),
        ("independent(X, Y, Z)", False),
        ("independent(tuple(X, Y), Z)", False),
        ("independent(X, X)", False),
        ("independent(X, sqrt(2)*Y)", True),
        ("measurable(X, F[1])", True),
        ("measurable(X, F[0])", False),
        ("measurable(Y, F[1])", False),
        ("measurable(Z, F[7])", True),
        ("measurable(Z, X, Y)", True),
        ("independent(Y, F[1])", True),
        ("independent(Y, F[2])", False),
        ("X ~ Z", True),
        ("X ~ X*X", False),
        ("X ~ Rademacher", True),
        ("(X + 1)/2 ~ Bernoulli(1/2)", True),
        ("(X + 1)/2 ~ Bernoulli(1/3)", False),
        ("(X + Y)/2 + 1 ~ Binomial(2, 1/2)", True),
        ("X ~ Normal(0, 1)", False),
        ("E(Y | X) == 0", True),
        ("E(Z | X, Y) == Z", True),
        ("P(Z > 0 | X + Y != 0) == 1", True),
        ("E(X | X > 1) == 0", False),
        ("X > 0 or Y > 0", False),
        ("X > 0 or ln(-X) == 0", True),
    ],
)
def test_a_condition_on_a_table(condition, met):
    assert judge(read_statement(f"0 < 1 for {XYZ}, {condition}"), SIGNS).outcome == ("holds" if met else "outside")


@pytest.mark.parametrize(
    ("text", "point", "outcome"),
    [
        (f"E(X*Y*Z) == 0 for {XYZ}", SIGNS, "violated"),
        (f"E(ln(X)) <= 0 for {XYZ}", SIGNS, "undefined"),
        (f"E(X | F[1]) >= 0 for {XYZ}", SIGNS | values("ω = 1"), "holds"),
        (f"E(X | F[1]) >= 0 for {XYZ}", SIGNS | values("ω = 3"), "violated"),
        (f"E(X | F[1]) >= 0 for {XYZ}", SIGNS | values("ω = 5"), "outside"),
        (f"E(X | F[1/2]) >= 0 for {XYZ}", SIGNS | values("ω = 3"), "unclear"),
        ("H(X, Y) == 2*ln(2) for X discrete, Y discrete", SIGNS, "holds"),
        ("I(X; Y | Z) <= I(X; Y) for X discrete, Y discrete, Z discrete", SIGNS, "violated"),
        ("X >= 0 for X random", table(["1", "0"], X=[1, -1]) | values("ω = 2"), "unclear"),
        ("E(X) >= 0 for X random", table(["1/2", "1/3"], X=[-1, -1]), "unclear"),
        ("max(i in 1..n, a[i]) >= 0", values("n = 0"), "undefined"),
        ("min(i in 1..n, a[i]) >= 0", values("n = 2; a[i] = 1 - i"), "violated"),
        ("a[0] >= 0", values("a[i] = 1/i"), "unclear"),
        ("a[1/0] >= 0", values("a[i] = 1"), "undefined"),
        ("size({x in tuples(0..1, 4): sum(j in 1..4, x[j]) == 2}) == 6", {}, "holds"),
        ("sum(x in tuples(0..1, 2), x[3]) == 0", {}, "unclear"),
        ("tuple(1/0, 2)[2] == 2", {}, "undefined"),
        ("ind(x == 0 or 1/x > 0) == 1", values("x = 0"), "holds"),
        ("ind(1/x > 0) == 1", values("x = 0"), "undefined"),
        ("integral(x in [0, 1], 1/0) > 0", {}, "unclear"),
    ],
)
def test_outcomes(text, point, outcome):
    assert judge(read_statement(text), point).outcome == outcome


def left(text, point, outcome):
    return [show(goal.conclusion) for goal in goals_at(read_statement(text), point, outcome)]


def test_a_point_is_admissible_when_only_the_claim_needs_a_proof():
    statement = read_statement("integral(t in [0, x], t) >= 0 for x > 0")
    assert judge(statement, values("x = 1")).admissible and not judge(statement, values("x = -1")).admissible
    assert not judge(read_statement("c > 0 for all(x in (0, 1), x < c)"), values("c = 1")).admissible


def test_what_is_left_to_prove():
    assert left("c > 0 for all(x in (0, 1), x < c)", values("c = 1"), "admissible") == ["all(u in (0, 1), u < 1)"]
    assert left("sum(k in 1..oo, a[k]) <= 1", values("a[i] = 1/i^2"), "violated") == ["sum(u in 1..oo, 1/u^2) > 1"]


def test_a_drawn_variable_must_have_the_expectations_that_are_written():
    text = "E(exp(Z^2)) <= 0 for Z random, Z ~ Normal(0, 1)"
    assert not judge(read_statement(text), NORMAL).admissible
    (finite,) = goals_at(read_statement(text), NORMAL, "admissible")
    assert finite.conclusion.left is finite.conclusion.right and "exp(z^2)" in show(finite.conclusion)


@pytest.mark.parametrize(
    ("text", "point"),
    [("E(1/Z) <= 0 for Z random, Z ~ Normal(0, 1)", NORMAL), ("sum(k in 0..oo, a[k]) > 0", values("a[i] = 1/i^2"))],
)
def test_a_pole_that_the_point_brought_makes_nothing_undefined(text, point):
    with pytest.raises(Rejected):
        goals_at(read_statement(text), point, "undefined")


def test_one_point_does_not_refute_an_order_of_growth():
    statement, evident = read_statement("x^2 <= O(x) for x > 0"), Proof("evident")
    with pytest.raises(Rejected):
        replay(statement, Evidence(point=values("x = 10^9")), {})
    with pytest.raises(Rejected):
        replay(statement, Evidence(None, values("x = 10^9"), Proof("violated", (0,), (evident,))), {})
    path = Evidence(None, {"x": GROWING + 1}, Proof("violated", (0,), (evident, evident)))
    assert replay(statement, path, {}).verdict == "refuted"


def test_a_proof_of_an_order_of_growth_names_a_positive_constant():
    statement, point = read_statement("3*x <= O(x) for x > 0"), values("x = 1")

    def with_constant(*constants):
        return Evidence(Proof("links", tuple(map(t, constants)), (Proof("evident"),)), point)

    assert list(map(show, replay(statement, with_constant("3", "1"), {}).constants)) == ["3", "1"]
    for constants in [(), ("2", "1"), ("3 + x", "1"), ("3", "0")]:
        with pytest.raises(Rejected):
            replay(statement, with_constant(*constants), {})
