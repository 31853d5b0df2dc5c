"""Best constants and repairs for statements beyond scalars."""

import pytest
from flint import arb, ctx, fmpq

import proofcheck
from proofcheck.constants.bracketing import plainest_between
from proofcheck.falsify.estimates import BITS, Estimator
from proofcheck.syntax import read_statement

SECONDS = 200
STEP = (
    "f(x - grad(f, x)/L) - f(z) <= {}*L*norm(x - z)^2 "
    "for f function, x vector, z vector, grad(f, z) == 0, convex(f), smooth(f, L), L > 0"
)


@pytest.mark.parametrize(
    ("text", "direction", "form", "fails_at"),
    [
        ("f(x) <= C for x >= 0 where f(t) = t*exp(-t)", "min", "1/e", "0.367879441171"),
        ("Var(X) <= C*(b - a)^2 for X random, a <= X <= b", "min", "1/4", "0.249999999999"),
        ("E(exp(l*X)) <= exp(C*l^2*(b - a)^2) for X random, a <= X <= b, E(X) == 0", "min", "1/8", "0.124999999999"),
        ("C*I(X; Y) <= H(X) + H(Y) for X discrete, Y discrete", "max", "2", "2.000000000001"),
        ("norm(x + y)^2 <= C*(norm(x)^2 + norm(y)^2) for x vector, y vector", "min", "2", "1.999999999999"),
        (STEP.format("C"), "min", "1/6", "0.166666666666"),
        ("sum(k in 1..oo, 1/k^2) <= C", "min", "pi^2/6", "1.644934066848"),
        ("integral(x in [0, 1], x^2) >= C", "max", "1/3", "0.333333333334"),
        ("integral(x in [0, oo), exp(-a*x^2)) <= C/sqrt(a) for a > 0", "min", "sqrt(pi/4)", "0.886226925452"),
        ("sup(x in [0, 1], x*(1 - x)) <= C", "min", "1/4", "0.249999999999"),
        ("sum(h in tuples(0..1, n), 1) <= C^n for n integer, n >= 1, C > 0", "min", "2", "1.999999999999"),
    ],
)
def test_both_sides_are_certified(text, direction, form, fails_at):
    found = proofcheck.best("C", text, timeout=SECONDS)
    assert (found.direction, found.closed_form, found.holds.verdict) == (direction, form, "proved")
    assert (found.fails_at, found.fails.verdict, found.status) == (fails_at, "refuted", 0)


def test_no_value_works():
    found = proofcheck.best("C", "E(X) <= C for X random", timeout=SECONDS)
    assert (found.valid, found.verdict) == ("none", "refuted")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("n^2 + C*n <= O(n^2) for n >= 1", "hides a constant"),
        ("E(C) <= 1 for C random", "declared `random`"),
        ("norm(C) <= 1 for C vector", "declared `vector`"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(ValueError, match=message):
        proofcheck.best("C", text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("f(x) <= 1/3 for x >= 0 where f(t) = t*exp(-t)", ["holds with 1/e in place of 1/3"]),
        ("Var(X) <= (b - a)^2/5 for X random, a <= X <= b", ["holds with 4 in place of 5"]),
        ("H(X) + H(Y) <= H(X, Y) for X discrete, Y discrete", ["holds with H(X, Y) multiplied by 2"]),
        ("sum(k in 1..oo, 1/k^2) <= 3/2", ["holds with pi^2/6 in place of 3/2"]),
        ("n*ln(n) <= O(n) for n >= 1", []),
    ],
)
def test_repairs(text, expected):
    result = proofcheck.check(text, timeout=SECONDS)
    found = proofcheck.repairs(result, timeout=SECONDS)
    assert result.verdict == "refuted"
    assert [repair.text for repair in found[:1]] == expected
    assert all(repair.result.verdict == "proved" for repair in found)


def test_a_formula_in_a_counterexample_has_no_needless_factor():
    text = "f(x) <= f(0) + grad(f, 0)*x + L*x^2/3 for f function, smooth(f, L), L > 0"
    assert proofcheck.check(text, timeout=SECONDS).witness["f[x]"] == "x^2/2"


@pytest.mark.parametrize(
    ("a", "b", "plainest"),
    [("0", "1", "1/2"), ("1", "5/2", "2"), ("-3", "5", "0"), ("-1/7", "-1/5", "-1/6"), ("2", "7/3", "9/4")],
)
def test_plainest_between(a, b, plainest):
    assert plainest_between(fmpq(a), fmpq(b)) == fmpq(plainest)


def test_a_slow_series_is_estimated_well_enough_to_be_recognised():
    series = read_statement("sum(k in 1..oo, 1/k^2) <= 2").claim.left
    with ctx.workprec(BITS):
        assert abs(Estimator(iter(range(10_000)))(series).mid() - arb.pi() ** 2 / 6) < 1e-16
