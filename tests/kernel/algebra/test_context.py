from functools import reduce

import pytest

from proofcheck.kernel.algebra.context import Context
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import Term
from tests.kernel.writing import goal, is_stopped, left_by, t


@pytest.mark.parametrize(
    "text",
    [
        "x*(1 - x) > 0 for 0 < x < 1",
        "x*(1 - x) >= 0 for 0 <= x <= 1",
        "y > 0 for 0 <= x < y",
        "x < 1 for x < y, y <= 1",
        "y > 0 for x > 0, x*y > 0",
        "x != 0 for x*y > 0",
        "x == 0 for x^2 <= 0",
        "x*y*z >= 0 for x*y >= 0, z > 0",
        "x^4 + 1 > 0",
        "ln(x) > 0 for x > 1",
        "exp(x) <= 1 for x <= 0",
        "sqrt(x) < 1 for 0 <= x < 1",
        "erfc(x) < 2",
        "atan(x) < pi/2",
        "floor(x) > x - 1",
        "sin(x) > 0 for 0 < x < pi",
        "sin(x) <= 0 for pi <= x <= 2*pi",
        "cos(x) < 1 for 0 < x < 2*pi",
        "cos(x) > -1 for 0 < x < pi",
        "exp(pi*sqrt(163)) < 262537412640768744",
        "n*m + floor(x) integer for n integer, m integer",
        "n/2 integer for n/2 integer",
        "0 > 0 for ln(x) > 0, x < 0",
        "0 > 0 for pi integer",
        "ln(x) > 0 for ln(x) > 1, x > 0",
        "sum(i in 1..n, p[i]) >= 0 for sum(j in 1..n, p[j]) == 1",
    ],
)
def test_what_plainly_follows_is_evident(text):
    assert left_by(text, "evident") == []


@pytest.mark.parametrize(
    ("text", "at"),
    [
        ("x*(1 - x) > 0 for 0 <= x < 1", "x = 0"),
        ("x*(1 - x) > 0 for 0 < x <= 1", "x = 1"),
        ("x + y > 0 for x >= 0, 0 <= y < 1", "x = 0, y = 0"),
        ("x*y + z > 0 for x >= 0, z >= 0, y > 0", "x = 0, z = 0, y = 1"),
        ("x*y^2 + z*y > 0 for x >= 0, z >= 0, y > 0", "x = 0, z = 0, y = 1"),
        ("x*y + z*(1 - y) > 0 for x >= 0, z >= 0, 0 < y < 1", "x = 0, z = 0, y = 1/2"),
        ("y > 0 for 0 <= x <= y", "x = 0, y = 0"),
        ("x > 0 for x*y > 0", "x = -1, y = -1"),
        ("y > 0 for x*y > 0", "x = -1, y = -1"),
        ("y >= 0 for x >= 0, x*y >= 0", "x = 0, y = -1"),
        ("x > 0 for x^2 > 0", "x = -1"),
        ("x > 0 for x^2 - 2*x - 1 < 0", "x = -1/4"),
        ("x > -1/2 for x^2 + 2*x + 1/2 > 0", "x = -3"),
        ("y < 0 for x == x, x*y > 1, x < 5", "x = 1, y = 2"),
        ("x*y^2 - 1 < 0 for x > 0, y < 1, x < 1", "x = 1/2, y = -2"),
        ("x^3 + x + 1 > 0", "x = -2"),
        ("x < 3 for x > 1", "x = 4"),
        ("ln(x) > 0 for x >= 1", "x = 1"),
        ("sqrt(x) > 0 for x >= 0", "x = 0"),
        ("floor(x) < x", "x = 0"),
        ("sin(x) > 0 for 0 <= x < pi", "x = 0"),
        ("sin(x) >= 0 for 0 < x < 2*pi", "x = 4"),
        ("sin(x) >= 0 for 0 < x < 5", "x = 4"),
        ("sin(x) <= 0 for pi/2 < x < 3*pi/2", "x = 2"),
        ("cos(x) < 1 for 0 <= x < pi", "x = 0"),
        ("sin(x)^2 > 0 for -pi/2 < x < pi/2", "x = 0"),
        ("cos(x) < 1 for -pi/2 < x < pi/2", "x = 0"),
        ("1/n integer for n integer, n > 0", "n = 2"),
        ("n/2 integer for n integer", "n = 1"),
        ("sqrt(n) integer for n integer, n > 0", "n = 2"),
        ("x + n integer for n integer", "x = 1/2, n = 0"),
        ("0 > 0 for 2 integer", ""),
        ("p[1] > 0 for p[2] > 0", "p[1] = 0, p[2] = 1"),
        ("0*sum(i in 1..2, 1/x) == 0 for all(j in 1..0, sum(i in 1..2, 1/x) > 0)", "x = 0"),
    ],
)
def test_what_does_not_follow_is_not_evident(text, at):
    assert is_stopped(text, at, "evident")


def test_a_sine_reaches_its_trough_between_two_zeros():
    with pytest.raises(Rejected):
        left_by("sin(x) > -1 for 0 < x < 2*pi", "evident")


def test_a_member_of_a_set_need_not_be_an_integer():
    with pytest.raises(Rejected):
        left_by(Goal((Term("member", (t("x"), Term("space", (), "X"))),), t("x integer")), "evident")


def test_an_answer_does_not_depend_on_earlier_questions():
    given = " for 0 < x < y < 1, x*y < 1/3"
    claims = [goal(text + given) for text in ("ln(y) > ln(x)", "x^2 < y", "sqrt(y) > x", "exp(x) > y", "x^2 < 1/3")]

    def answers(order):
        context = reduce(Context, claims[0].hypotheses, Context())
        return {claim: context.sign(context.normal(claim.inequality()[0]).top) for claim in order}

    assert answers(claims) == answers(claims[::-1])


def test_a_bound_that_is_spelled_with_its_own_atom_is_not_followed():
    context = goal("0 > 0 for exp(k/200) <= exp(3*k/20)^(1/30) + 1, k > 0").context
    low, _ = context.range(t("exp(k/200)"))
    assert low == 1


def test_a_sum_under_an_implication_need_not_be_defined():
    guarded = Term("implies", (t("x > 0"), t("sum(i in 1..2, 1/x) > 0")))
    assert is_stopped(Goal((guarded,), t("0*sum(i in 1..2, 1/x) == 0")), "x = 0", "evident")
