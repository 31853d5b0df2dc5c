import pytest

from proofcheck.kernel.language.terms import substitute
from proofcheck.kernel.replay import goals_of
from proofcheck.numeric.with_arb import constant
from proofcheck.symbolic.solve import isolate, solve, zeros
from proofcheck.syntax import read_statement, read_term

CONTEXT = goals_of(read_statement("x > 0 for x > 0, a > 0"))[0].context
A = {"a": read_term("3/7")}


def number(term):
    return constant(substitute(term, A))


def are_zeros(gap, values):
    residues = [number(substitute(gap, {"x": value})) for value in values]
    return [residue.is_finite() and residue.contains(0) for residue in residues]


@pytest.mark.parametrize(
    ("gap", "count"),
    [
        ("a*x + 2", 1),
        ("x^2 - 3*x + a", 2),
        ("x^4 - 3*x^2 + a", 4),
        ("x^3 + a", 1),
        ("(x - a)*(ln(x) - 1)", 2),
        ("x - 3*sqrt(x) + a", 2),
        ("sqrt(1 + x^2) - 1 - a", 2),
        ("exp(2*x) - 3*exp(x) + a", 2),
        ("ln(x) - ln(1 + x) + a", 1),
        ("exp(a*x) - 2*exp(x)", 1),
        ("sin(x) - a", 2),
        ("x + exp(x) - 2", 0),
    ],
)
def test_the_zeros_of_a_normal_form_are_found_on_every_branch(gap, count):
    found = zeros(CONTEXT, CONTEXT.normal(read_term(gap)).top, "x")
    assert sum(are_zeros(read_term(gap), found)) == count


@pytest.mark.parametrize("term", ["a - 2*x", "a/(1 + x)", "sqrt(x)/a", "2^(a*x)", "abs(ln(x))", "log2(x^3)", "tanh(x)"])
def test_a_variable_is_isolated(term):
    value = isolate(read_term(term), "x", read_term("1/5"))
    assert are_zeros(read_term(f"{term} - 1/5"), [value]) == [True]


@pytest.mark.parametrize(
    ("gap", "bounds"),
    [
        ("1 - 2*x", [(0.5, -1)]),
        ("4 - x^2", [(2, -1), (-2, 1)]),
        ("x^3 + 8", [(-2, 1)]),
        ("1 - max(x, 2*x)", [(1, -1), (0.5, -1)]),
        ("2^(-x) - 4", [(-2, -1)]),
        ("x^2 - 4", []),  # it needs a branch
        ("sin(x)", []),  # its inverse would lose all periods but one
    ],
)
def test_an_inequality_gives_bounds_with_their_directions(gap, bounds):
    found = solve(read_term(gap), "x", 0)
    assert [(float(number(value)), 1 if number(direction) > 0 else -1) for value, direction in found] == bounds
