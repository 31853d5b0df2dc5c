import numpy as np
import pytest

from proofcheck.kernel.algebra.models import Model
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.rules.modelling import Modeller
from tests.kernel.writing import is_stopped, left_by, t, ts

X, Y = ts("x", "y")
SQUARE = "0 <= x <= 1, 0 <= y <= 1"


def evenly(rounds):
    words = [str(k % 2) * 2**k for k in range(rounds)]
    return " ".join([*words, "." * 2**rounds])


@pytest.mark.parametrize(
    ("text", "rounds"),
    [
        (f"x^2 - x + y^2 - y > -0.501 for {SQUARE}", 0),
        (f"exp(x*y) - x*y > 0.99 for {SQUARE}", 6),
        (f"atan(x/sqrt(1 + y)) < 0.79 for {SQUARE}", 6),
        (f"(1 + x)^(1 + y) < 4.01 for {SQUARE}", 6),
        (f"x + y < 1.42 for {SQUARE}, x^2 + y^2 <= 1", 6),
        (f"x + y > 0.95 for {SQUARE}, x^2 + y^2 == 1", 8),
        (f"1/(x + y - 1/2) > 0 for {SQUARE}, x*y >= 1/2", 8),
    ],
)
def test_a_true_goal_is_accepted(text, rounds):
    assert left_by(text, "bisect_models", (X, Y), evenly(rounds)) == []


@pytest.mark.parametrize("rounds", [0, 8])
@pytest.mark.parametrize(
    ("text", "at"),
    [
        (f"x^2 - x + y^2 - y > -0.5 for {SQUARE}", "x = 1/2, y = 1/2"),
        (f"x^3*y^3 < 1 for {SQUARE}", "x = 1, y = 1"),
        (f"exp(5*x*y) < 148.413 for {SQUARE}", "x = 1, y = 1"),
        (f"x + y < 1.4 for {SQUARE}, x^2 + y^2 <= 1", "x = 3/5, y = 4/5"),
        (f"x + y < 1.5 for {SQUARE}, x^2 + y^2 >= 1", "x = 1, y = 1"),
        (f"x + y < 1.5 for {SQUARE}, x^2 + y^2 != 1", "x = 1, y = 1"),
        (f"x > 1 for {SQUARE}, x^2 + y^2 <= 0", "x = 0, y = 0"),
        (f"1 + 0/(3*x - 1) > 0 for {SQUARE}", "x = 1/3, y = 0"),
        (f"1 + 0*ln(x) > 0 for {SQUARE}", "x = 0, y = 0"),
        (f"1 + sqrt(x - y)^2 > -9 for {SQUARE}", "x = 0, y = 1"),
        (f"1 + (x - 2)^y > -9 for {SQUARE}", "x = 0, y = 1/2"),
        (f"x + 0*ln(0) > -1 for {SQUARE}", "x = 0, y = 0"),
        (f"floor(3*x) < 3 for {SQUARE}", "x = 1, y = 0"),
        (f"x + n > -1 for {SQUARE}", "x = 0, y = 0, n = -2"),
        (f"(x + 10^20) - 10^20 < 1 for {SQUARE}", "x = 1, y = 0"),
        (f"x*10^(-200)*10^(-200)*10^200*10^200 < 1 for {SQUARE}", "x = 1, y = 0"),
        (f"(1 + x)*10^200*10^200 > 15*10^399 for {SQUARE}", "x = 0, y = 0"),
        ("x + y < 3 for x >= 0, 0 <= y <= 1", "x = 3, y = 0"),
    ],
)
def test_a_false_goal_is_stopped(text, at, rounds):
    assert is_stopped(text, at, "bisect_models", (X, Y), evenly(rounds))


@pytest.mark.parametrize(
    "arguments",
    [((X,), cuts) for cuts in ("", "0", "0 .", "0 ...", ". .", "1 ..", "0  ..", "x", (".",), "." * 1_000_001)]
    + [((), "."), ((X,) * 11, "."), ((t("2*x"),), "."), (X, ".")],
    ids=range(14),
)
def test_a_malformed_bisection_is_refused(arguments):
    with pytest.raises(Rejected):
        left_by("x < 2 for 0 <= x <= 1", "bisect_models", *arguments)


def test_the_error_falls_with_the_fourth_power_of_the_width():
    radii = np.array([1 / 8, 1 / 16])
    model = Modeller({X: Model.between(0, 1 - radii, 1 + radii), Y: Model.between(1, 2 - radii, 2 + radii)})
    wide, narrow = model(t("sin(x*y)/sqrt(x + y)")).error
    assert 14 < wide / narrow < 20
