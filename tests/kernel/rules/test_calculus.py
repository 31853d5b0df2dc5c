import pytest

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.terms import Term
from tests.kernel.writing import is_stopped, left_by, t, ts

X, ONE = ts("x", "1")
UNIT, OPEN, RAY = ts("0 <= x", "x <= 1"), ts("0 < x", "x < 1"), ts("0 < x")


@pytest.mark.parametrize(
    ("step", "left"),
    [
        (
            ("exp(x) > 1 for x > 0, y > 0", "monotone", X, RAY, ts("x > -1"), ">", 0),
            [
                "show 0 < x",
                "x > -1 for y > 0, 0 < x",
                "exp(x) > 0 for y > 0, 0 < x, x > -1",
                "exp(0) - 1 >= 0 for y > 0",
            ],
        ),
        (
            ("1/x > 0 for x > 1", "monotone", X, RAY, (), "<", 2),
            ["show 0 < x", "-1/x^2 < 0 for 0 < x", "0 >= 0"],
        ),
        (
            ("x >= x^2 for x^2 <= x", "hill", X, UNIT, (), ONE, "<=", 0, 0),
            [
                *("show 0 <= x", "show x <= 1", "1 > 0 for 0 <= x, x <= 1", "-2 <= 0 for 0 <= x, x <= 1"),
                *("0 - 0^2 >= 0 for 0 <= 1", "1 - 1^2 >= 0 for 0 <= 1"),
            ],
        ),
        (
            ("x^2 + 1 > 0 for x > 1", "critical", X, RAY, (), 0, 1),
            ["show 0 < x", "x^2 + 1 > 0 for 0 < x, 2*x == 0, 2 >= 0", "0^2 + 1 >= 0", "1 > 0"],
        ),
    ],
)
def test_a_true_goal_is_accepted(step, left):
    assert left_by(*step) == left


@pytest.mark.parametrize(
    "step",
    [
        ("x > 0", "x = -1", "monotone", X, RAY, (), ">", 0),
        ("-x >= 0 for 0 < x", "x = 1", "monotone", X, RAY, (), ">", 0),
        ("-x >= 0 for 0 < x", "x = 1", "monotone", X, RAY, ts("x < 0"), ">", 0),
        ("-x >= 0 for 0 < x", "x = 1", "monotone", X, RAY, (), "!=", 0),
        ("x >= 1 for 0 < x", "x = 1/2", "monotone", X, RAY, (), ">", 0),
        ("x > 0 for 0 <= x", "x = 0", "monotone", X, UNIT, (), ">", 0),
        ("0*x > 0 for 0 < x", "x = 1", "monotone", X, RAY, (), ">=", 0),
        ("x > 0 for 0 != x", "x = -1", "monotone", X, ts("0 != x"), (), ">", 0),
        ("x > 0 for x < 0", "x = -1", "monotone", X, ts("0 > x"), (), ">", 0),
        ("x > 0 for x^2 < 4", "x = -1", "monotone", X, ts("x^2 - 4 < 0"), (), ">", 0),
        ("x >= 0 for -x^2 <= x", "x = -2", "monotone", X, ts("-x^2 <= x"), (), ">", 0),
        ("-1/x >= 0 for x != 0", "x = 1", "monotone", X, (), (), ">", 2),
        ("x - 2*floor(x) >= 0 for 0 < x", "x = 1", "monotone", X, RAY, (), ">", 0),
        ("x + p[x] >= p[0] for 0 < x", "x = 1, p[1] = -2, p[0] = 0", "monotone", X, RAY, (), ">", 0),
        ("x^2 >= x for 0 < x < 1", "x = 1/2", "hill", X, OPEN, (), t("-1"), "<", 0, 0),
        ("x^2 >= x for 0 < x < 1", "x = 1/2", "hill", X, OPEN, (), ONE, "<", 0, 0),
        ("x^2 >= x for 0 < x < 1", "x = 1/2", "hill", X, OPEN, (), ONE, ">", 0, 0),
        ("x > x^2 for 0 < x <= 1", "x = 1", "hill", X, ts("0 < x", "x <= 1"), (), ONE, "<", 0, 0),
        ("0*x > 0 for 0 < x < 1", "x = 1/2", "hill", X, OPEN, (), ONE, "<=", 0, 0),
        ("x >= x^2", "x = 2", "hill", X, OPEN, (), ONE, "<", 0, 0),
        ("x^2 >= 2*x/3 for 0 < x < 1", "x = 1/2", "critical", X, OPEN, (), 0, 0),
        ("x >= 1/2 for 0 < x < 1", "x = 1/4", "critical", X, OPEN, (), 0, 0),
        ("x >= 0", "x = -1", "critical", X, OPEN, (), 0, 0),
    ],
)
def test_a_false_goal_is_stopped(step):
    assert is_stopped(*step)


@pytest.mark.parametrize(
    ("bounds", "length"),
    [
        (ts("0 < x", "1 < x"), 0),
        ((), 0),
        (UNIT, 2),
        (RAY, 17),
        (ts("x integer"), 2),
        (ts("y < 1"), 2),
        (ts("x < x + 1"), 2),
        ((Term("chain", (X, ONE), (">",)),), 2),
    ],
)
def test_an_interval_or_an_anchor_that_is_not_plain_is_refused(bounds, length):
    with pytest.raises(Rejected):
        left_by("exp(x) > 0", "monotone", X, bounds, (), ">", length)


def test_a_slope_that_is_merely_not_zero_shows_no_direction():
    assert is_stopped("x > 0 for -1 <= x <= 1", "x = 0", "monotone", t("x"), ts("-1 <= x", "x <= 1"), (), "!=", 0)
