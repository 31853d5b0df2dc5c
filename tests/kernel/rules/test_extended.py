import pytest

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import Term, call
from tests.kernel.writing import goal, left_by, t


def extended(text):
    plain = goal(text)
    return Goal(plain.hypotheses, call("extended_link", plain.conclusion))


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("kl(p, 0) >= p^2 for 0 < p < 1", ["show p^2 == p^2"]),
        ("x > ln(0)", ["show x == x"]),
        ("1/0 == -ln(0)", []),
        ("1/0 + 1/0 - ln(0) > ln(0) - 1", []),
        ("0*ln(0) <= x", ["show 0 <= x"]),
        ("x/(1/0) == exp(ln(0))", ["show 0 == 0"]),
        ("ln(0)/x == abs(ln(0)) for x < 0", []),
        ("x*sqrt(1/0) < ln(1/0) for x < 0", []),
        ("ln(x) <= 1/x for x > 0", ["show ln(x) <= 1/x"]),
        ("0/0 <= 1", ["show 0/0 <= 1"]),
        ("exp(0*ln(1)) == 1", ["show exp(0*ln(1)) == 1"]),
        ("ln(2) + 0 > 0", ["show ln(2) + 0 > 0"]),
    ],
)
def test_the_conventions(text, left):
    assert left_by(extended(text), "extend") == left


@pytest.mark.parametrize(
    "text",
    [
        "1/0 <= 1",
        "1/0 > 1/0",
        "1/0 + ln(0) > 0",
        "1/0 - 1/0 > 0",
        "(1/0)/(1/0) >= 0",
        "(1/0)/0 >= 0",
        "sqrt(ln(0)) > 0",
        "x/0 > 0 for x >= 0",
        "1/0 + sqrt(x) > 0",
        "sum(i in 1..2, 1/(1/i)) == 0 for i == 0",
    ],
)
def test_what_the_conventions_do_not_give_is_refused(text):
    with pytest.raises(Rejected):
        left_by(extended(text), "extend")


@pytest.mark.parametrize(
    "conclusion",
    [
        Term("implies", (t("1/0 > 0"), t("0 > 0"))),
        call("extended_link", t("0 < 1/0 < 0")),
        call("extended_link", Term("member", (t("1/0"), Term("reals")))),
    ],
)
def test_only_a_single_extended_link_is_evaluated(conclusion):
    with pytest.raises(Rejected):
        left_by(Goal((), conclusion), "extend")
