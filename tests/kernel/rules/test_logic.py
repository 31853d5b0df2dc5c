import pytest

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.goals import said_to_be_defined
from tests.kernel.writing import is_stopped, left_by, t, ts

X, Y = ts("x", "y")


@pytest.mark.parametrize(
    ("step", "left"),
    [
        (("x > 0 for x > 1", "evident"), []),
        (("n^2 - n integer for n integer", "evident"), []),
        (("ln(x) == ln(x) for 2*ln(x) > y", "evident"), []),
        (("ln(x) > 7 for x > 1, x < 0", "evident"), []),
        (("x > 0 for x > 2", "have", t("0 < 1 < x")), ["show 0 < 1", "show 1 < x", "assume 0 < 1, 1 < x"]),
        (("x > 0 for y > 0, x > 1", "weaken", ts("x > 1")), ["x > 0 for x > 1"]),
        (("abs(x) >= 0", "split", X, ("<", ">=")), ["show x == x", "assume x < 0", "assume x >= 0"]),
        (
            ("x^2 >= x for x integer", "gap", t("x - 1")),
            ["show (x - 1) integer", "assume x - 1 <= 0", "assume x - 1 >= 1"],
        ),
        (("x > 0 for x - y == 0, y > 0", "eliminate", X, Y), ["show x == y", "y > 0 for y - y == 0, y > 0"]),
        (
            ("ln(y^2) <= y^2 - 1 for y > 0", "instance", ts("x > 0"), t("ln(x) <= x - 1"), ((X, t("y^2")),)),
            ["ln(x) <= x - 1 for x > 0", "show y^2 == y^2", "show y^2 > 0", "assume ln(y^2) <= y^2 - 1"],
        ),
        (
            ("x^2 > x for x > 1", "product", ts("x", "x - 1")),
            ["show x^2 - x == x*(x - 1)", "show x > 0", "show x - 1 > 0"],
        ),
        (("x^2 + 1 > 0", "parts", t("1")), ["show 1 > 0", "show x^2 + 1 >= 1"]),
        (("x > 1 for x > 2", "increasing", "ln", X, t("1")), ["show x - 1 == x - 1", "show ln(x) > ln(1)"]),
        (
            ("1 <= x for x > 2", "increasing", t("2"), X, t("1")),
            ["show x - 1 == x - 1", "show x >= 0", "show x^2 >= 1^2"],
        ),
        (("erfc(x) > 0 for x > 1", "envelope", t("erfc(x)"), 0), ["show x > 0", "assume erfc(x) > 0"]),
    ],
)
def test_a_true_goal_is_accepted(step, left):
    assert left_by(*step) == left


@pytest.mark.parametrize(
    "step",
    [
        ("x > 0 for x >= 0", "x = 0", "evident"),
        ("ln(x) == ln(x) for sum(i in 1..0, ln(x)) == 0", "x = -1", "evident"),
        ("ln(x) == ln(x) for 2*x + 1 < 0", "x = -1", "evident"),
        ("x == 1 for x > 0", "x = 2", "evident"),
        ("x/2 integer for x integer", "x = 1", "evident"),
        ("x > 0", "x = 0", "have", t("x > 1")),
        ("x > 0", "x = 0", "have", t("x < 1")),
        ("x > 0", "x = 0", "weaken", ts("x > 1")),
        ("x^2 > 0", "x = 0", "split", X, ("<", ">")),
        ("x^2 > 0", "x = 0", "split", t("1/x"), ("<=", ">")),
        ("x^2 >= x", "x = 1/2", "gap", X),
        ("x > 0 for x integer", "x = 0", "gap", X),
        ("x < 1 for x integer", "x = 1", "gap", X),
        ("x > 0", "x = 0", "eliminate", X, t("1")),
        ("x > 0", "x = 0", "instance", (), t("y > 0"), ((Y, X),)),
        ("x > 0", "x = 0", "instance", ts("y > 1"), t("y > 0"), ((Y, X),)),
        ("0/x == 0", "x = 0", "instance", (), t("0*y == 0"), ((Y, t("1/x")),)),
        ("x > 0", "x = 0", "product", ts("1", "2")),
        ("x^2 > 0", "x = 0", "product", ts("x^2")),
        ("x >= 0", "x = -1", "parts", t("x - 1")),
        ("x >= 0", "x = -1", "parts", t("1")),
        ("x >= 1", "x = -2", "increasing", t("2"), X, t("1")),
        ("x >= 1", "x = 1/2", "increasing", t("-1"), X, t("1")),
        ("x >= 1", "x = 1/2", "increasing", t("0"), X, t("1")),
        ("x >= 1", "x = 1/2, y = -1", "increasing", Y, X, t("1")),
        ("x >= 1", "x = 1/2", "increasing", t("2"), t("2"), t("1")),
        ("x >= 1", "x = 1/2", "increasing", "erfc", X, t("1")),
        ("x >= 1", "x = 1/2", "increasing", "cos", X, t("1")),
        ("x >= 1", "x = 1/2", "increasing", "exp", t("2"), t("1")),
        ("x == 1", "x = 2", "parts", t("0")),
        ("x != 1", "x = 1", "product", ts("x - 1")),
        ("x > 0", "x = -1", "envelope", t("erfc(x)"), 1),
        ("x > 0", "x = -1", "envelope", t("exp(-x)"), 1),
    ],
)
def test_a_false_goal_is_stopped(step):
    assert is_stopped(*step)


@pytest.mark.parametrize("length", range(4))
@pytest.mark.parametrize("function", ["erfc(x)", "lngamma[x]", "polygamma[0, x]", "polygamma[1, x]", "polygamma[2, x]"])
def test_an_envelope_lies_on_the_right_side(function, length):
    assert all(is_stopped("0 > 0", f"x = {x}", "envelope", t(function), length) for x in ("1/50", "1", "30"))


@pytest.mark.parametrize(
    "step",
    [
        ("have", "x > 0"),
        ("have", X),
        ("split", "x", ("<", ">=")),
        ("split", t("x > 0"), ("<", ">=")),
        ("split", X, "<"),
        ("eliminate", t("p[1]"), Y),
        ("eliminate", "x", Y),
        ("eliminate", X, t("x > 0")),
        ("instance", (), t("x == x"), ((X,),)),
        ("envelope", t("erfc(x)"), "1"),
        ("envelope", t("erfc(x)"), -1),
        ("envelope", t("erfc(x)"), 41),
        ("envelope", t("polygamma[x, x]"), 1),
        ("envelope", t("polygamma[0.5, x]"), 1),
    ],
)
def test_malformed_arguments_are_refused(step):
    with pytest.raises(Rejected):
        left_by("y > 0", *step)


@pytest.mark.parametrize("text", ["x <= x", "x == y", "x integer"])
def test_only_an_equation_of_a_term_with_itself_says_that_it_is_defined(text):
    assert said_to_be_defined(t(text)) is None and said_to_be_defined(t("x == x")) is X


@pytest.mark.parametrize("function", ["unknown", "sum", None])
def test_only_a_known_function_is_increasing(function):
    with pytest.raises(Rejected):
        left_by("x > y", "increasing", function, X, Y)
