"""What vectors and functions mean at a point, and what is refused as having no meaning."""

import pytest

from proofcheck.claims.claim import exact_point
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Evidence
from proofcheck.kernel.language.terms import Statement, Term, call, rational, relation, variable
from proofcheck.kernel.points import judge
from proofcheck.kernel.replay import goals_at, replay
from proofcheck.prove.search import prove_goals
from proofcheck.syntax import ReadError, read_statement

PLANE = {"δ": 2, "x[1]": 3, "x[2]": 4, "y[1]": 3, "y[2]": 0}


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("norm(x) == 5", "holds"),
        ("norm(x - y)^2 == 16", "holds"),
        ("dot(2*x, y/3) == 6", "holds"),
        ("dot(x, 0) == 0", "holds"),
        ("norm(sum(i in 1..3, i*x)) == 30", "holds"),
        ("dot(x, y) >= norm(x)*norm(y)", "violated"),
        ("1 > 0 for x == y", "outside"),
        ("1 > 0 for x != y", "holds"),
        ("1 > 0 for x - x != 0", "outside"),
    ],
)
def test_values_in_the_plane(text, outcome):
    statement = read_statement(f"{text}{',' if ' for ' in text else ' for'} x vector, y vector")
    assert judge(statement, exact_point(PLANE)).outcome == outcome


def test_zero_may_be_the_argument_of_a_function_of_vectors():
    statement = read_statement("f(x) - f(0) == 4 for f function, x vector")
    assert judge(statement, {**exact_point(PLANE), "f[u]": call("at", variable("u"), 2) + 1}).outcome == "holds"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("norm(x + 1) >= 0", "a vector is needed"),
        ("norm(1/x) >= 0", "a vector is needed"),
        ("dot(x, 2) >= 0", "a vector is needed"),
        ("norm(x*y) >= 0", "a number is needed"),
        ("norm(x^2) >= 0", "a number is needed"),
        ("exp(x) >= 0", "a number is needed"),
        ("x <= y", "vectors have no order"),
        ("f(x) >= f(2)", "both to vectors and to numbers"),
        ("f >= 0", "needs an argument"),
        ("norm(grad(f, x)) >= 0 for lipschitz(f, 1)", "convex or smooth"),
        ("f(x) >= 0 for increasing(f)", "function of a number"),
        ("f(x, a) >= 0 for convex(f)", "one argument"),
        ("f(x) >= 0 for not convex(f)", "denied"),
        ("f(x) >= 0 for convex(f) or smooth(f, 1)", "alternative"),
        ("f(x) >= 0 for (a > 0 if convex(f))", "denied"),
        ("f(x) >= 0 for f random, convex(f)", "random function"),
        ("norm(x) >= 0 for x random, x ~ Normal(0, 1)", "law of another vector"),
        ("Var(x) >= 0 for x random", "a number is needed"),
    ],
)
def test_refusals(text, reason):
    with pytest.raises((ReadError, Rejected), match=reason):
        read_statement(f"{text}{',' if ' for ' in text else ' for'} x vector, y vector, f function")


def test_a_gradient_that_nothing_ties_to_its_function_refutes_nothing():
    kinds = (Term("function", (), "f"),)
    claim = relation(Term("grad", (rational(1),), "f"), "<=", 0)
    point = {"f[u]": variable("u") ** 2, "∇f[u]": variable("u") * 2}
    assert judge(Statement(claim, kinds), point).outcome == "violated"
    with pytest.raises(Rejected, match="nothing ties"):
        replay(Statement(claim, kinds), Evidence(point=point), {})


U = variable("u")


@pytest.mark.parametrize(
    ("condition", "value", "slope", "is_met"),
    [
        ("convex(f)", U**2, U * 2, True),
        ("convex(f)", U**2, U, False),
        ("convex(f)", -(U**2), -U * 2, False),
        ("strongly_convex(f, 2)", U**2, U * 2, True),
        ("strongly_convex(f, 2.1)", U**2, U * 2, False),
        ("smooth(f, 2)", -(U**2), -U * 2, True),
        ("smooth(f, 1.9)", -(U**2), -U * 2, False),
        ("smooth(f, 5)", U**2, rational(0), False),  # this family is Lipschitz, but it is not the gradient
        ("lipschitz(f, 3)", U * 3, None, True),
        ("lipschitz(f, 2.9)", U * 3, None, False),
        ("lipschitz(f, -3)", U * 3, None, False),
        ("increasing(f)", rational(1), None, True),
        ("increasing(f)", U**2, None, False),
    ],
)
def test_which_formulas_have_a_property(condition, value, slope, is_met):
    statement = read_statement(f"f(0) == f(0) for f function, {condition}")
    goals = goals_at(statement, {"f[u]": value} | ({"∇f[u]": slope} if slope else {}), "admissible")
    assert (prove_goals(goals, {}, 60, steps=40).proof is not None) == is_met
