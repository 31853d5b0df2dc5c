import pytest
from flint import arb, ctx

from proofcheck.kernel.algebra.intervals import INF
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.rules.boxes import Pieces, halves
from tests.kernel.writing import goal, is_stopped, left_by, t, ts
from tests.soundness import oracle
from tests.soundness.numerics import beyond

X, Y = ts("x", "y")


@pytest.mark.parametrize(
    ("text", "unknowns", "cuts"),
    [
        ("exp(x) > x for 0 <= x <= 1/2", (X,), "."),
        ("exp(x) - x > 0.99 for -1 <= x <= 1", (X,), "0.."),
        ("x*y < 3/4 for 0 <= x <= 1, 0 <= y <= 1, x^2 + y^2 < 1/2", (X, Y), "0.1.."),
        ("exp(-x) < 1/2 for x >= 1", (X,), "."),
        ("x*ln(x) >= 0 for x >= 1", (X,), "."),
    ],
)
def test_a_true_goal_is_accepted(text, unknowns, cuts):
    assert left_by(text, "bisect", unknowns, 64, cuts) == []


@pytest.mark.parametrize(
    ("text", "at", "cuts"),
    [
        ("x > 0 for 0 <= x <= 1", "x = 0", "."),
        ("x < 0.9 for 0 <= x <= 1", "x = 1", "0."),
        ("x < 0.9 for 0 <= x <= 1", "x = 1", ""),
        ("x < 0.9 for 0 <= x <= 1", "x = 1", "0.."),
        ("x > 1 for 0 <= x <= 1, x^2 <= 0", "x = 0", "."),
        ("0/x == 0 for 0 <= x <= 1", "x = 0", "."),
        ("1/x > 0 for 0 <= x <= 1", "x = 0", "."),
        ("sqrt(x) >= 0 for -1 <= x <= 1", "x = -1", "."),
        ("x + 1 > x^2*y for 0 <= x <= 1", "x = 1, y = 9", "."),
    ],
)
def test_a_false_goal_is_stopped(text, at, cuts):
    assert is_stopped(text, at, "bisect", (X,), 64, cuts)


@pytest.mark.parametrize(
    "arguments",
    [((X,), 64, (".",)), ((X,) * 11, 64, "."), ((X,), 2, "."), ((X,), 2000, "."), ((X,), 64, ".."), ((X,), 64, "1..")],
)
def test_a_malformed_bisection_is_refused(arguments):
    with pytest.raises(Rejected):
        left_by("x < 2 for 0 <= x <= 1", "bisect", *arguments)


@pytest.mark.parametrize(("low", "high"), [(0, 1), (-INF, INF), (3, INF), (-INF, -3), (-1, 1000), (2, 2), (100, 10**4)])
def test_halves_cover_the_box(low, high):
    first, second = (half[X] for half in halves({X: (arb(low), arb(high))}, X))
    assert first[0] == low and first[1] == second[0] and second[1] == high and first[1].is_finite()


@pytest.mark.parametrize(
    ("f", "low", "high"),
    [
        *((f, -0.5, 0.75) for f in ["x - abs(x)", "abs(x) - x/2", "sqrt(x^2)", "(x^2)^(1/2) - x/2", "x - floor(x)"]),
        *((f, -1, 1) for f in ["asin(x) - x", "x^0*x - x", "x^2 - 0*p[1]", "max(x, -x)", "x^12 - x^10", "cos(9*x)"]),
        *(
            (f, 0.25, 1)
            for f in ["x^(3/2) - 2*x", "x^x", "x^0", "x^-2 + 8*x", "gamma(x) + x", "ln(x) - 2*x", "erfc(x) + x"]
        ),
        *((f, 0, 1) for f in ["h(x) - x", "x^(3/2) - x", "rel_entr(x, 1)"]),
    ],
)
def test_a_lower_bound_lies_below_the_values(f, low, high):
    pieces = Pieces(goal(f"{f} > 1000"), (X,))
    with ctx.workprec(64):
        least = pieces.least({X: (arb(low), arb(high))})
    for k in range(41):
        at = {"x": oracle.Fraction(low + (high - low) * k / 40), "p[1]": oracle.ONE}
        assert not beyond(oracle.value(t(f"{f} - 1000"), at), least, -1)


def test_the_series_cap_is_restored():
    cap = ctx.cap
    left_by("exp(x) - x > 0.99 for -1 <= x <= 1", "bisect", (X,), 64, "0..")
    assert ctx.cap == cap
