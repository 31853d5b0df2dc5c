import pytest

from proofcheck.kernel.algebra.limits import Expander, limit
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import call
from tests.kernel.writing import goal, t


def tends_to(text, towards="inf", length=4):
    """`towards` is inf, -inf, or an end with + or - for the side from which it is approached."""
    f, _, hypotheses = text.partition(" for ")
    end, side = {"inf": (None, -1), "-inf": (None, 1)}.get(towards) or (t(towards[:-1]), int(towards[-1] + "1"))
    value, unbounded = limit(Expander(goal(f"0 > 0 for {hypotheses}").context, "x", end, side, length), t(f))
    return show(value) + "*inf" * unbounded


@pytest.mark.parametrize(
    ("f", "towards", "expected"),
    [
        ("x*ln(x)", "0+", "0"),
        ("1/x", "0-", "-1*inf"),
        ("(1 - cos(x))/x^2", "0+", "1/2"),
        ("ln(x)/(x - 1)", "1-", "1"),
        ("exp(x*ln(1 + 1/x))", "inf", "exp(1)"),
        ("sqrt(x^2 + x) - x", "inf", "1/2"),
        ("sqrt(x^2 + x) + x", "-inf", "-(1/2)"),
        ("x^20/exp(x)", "inf", "0"),
        ("x^-2*(x + 1)^2", "inf", "1"),
        ("ln(ln(x))/ln(x)", "inf", "0"),
        ("exp(ln(x)^2)/x^9", "inf", "1*inf"),
        ("exp(x*ln(x))/exp(2*x)", "inf", "1*inf"),
        ("exp(ln(x)*ln(ln(x)))/x^3", "inf", "1*inf"),
        ("exp(ln(x)/ln(ln(x)))/x", "inf", "0"),
        ("exp(x*ln(x))*exp(-x*ln(x) - x)", "inf", "0"),
        ("exp(exp(x))/exp(x^3)", "inf", "1*inf"),
        ("exp(x)/x", "inf", "1*inf"),
        ("abs(x)", "-inf", "1*inf"),
        ("(x + 1)^(1 + 1)", "0+", "1"),
        ("sin(x)/x", "inf", "0"),
        ("sin(x - x)", "inf", "0"),
        ("(x - x)*exp(1/x)", "inf", "0"),
        ("exp(1/x)*(x - x)", "inf", "0"),
        ("atan(x)", "-inf", "-(pi/2)"),
        ("erfc(x)", "-inf", "2"),
        ("x*exp(x^2)*erfc(x)*sqrt(pi)", "inf", "1"),
        ("x*(polygamma[0, x] - ln(x))", "inf", "-(1/2)"),
        ("(a*x + 1)/(a*x + 2) for a > 0", "inf", "1"),
        ("exp(a*x)/x for a < 0", "inf", "0"),
    ],
)
def test_limits(f, towards, expected):
    assert tends_to(f, towards) == expected


@pytest.mark.parametrize(
    ("f", "towards", "length"),
    [
        ("(a*x + 1)/(a*x + 2) for a >= 0", "inf", 4),
        ("exp(a*x) for a <= 0", "inf", 4),
        ("exp(a*x) + 1 for a == 0", "inf", 4),
        ("atan(a*x) for a >= 0", "inf", 4),
        ("atan(x*sin(x))", "inf", 4),
        ("sin(x)", "inf", 4),
        ("exp(sin(x))", "inf", 4),
        ("1/sin(x)", "inf", 4),
        ("exp((x + 1)^2 - x^2)", "inf", 1),
        ("ln(-x)", "inf", 4),
        ("asin(x)", "inf", 4),
        ("asin(x)", "1-", 4),
        ("lngamma[x]", "-inf", 4),
        ("abs(a*x - 1) - a*x for a >= 0", "inf", 4),
        ("floor(x)", "1-", 4),
        ("(x - 1)^x", "0+", 4),
        ("exp(2*x*sin(x))/exp(x)", "inf", 4),
        ("polygamma[2, x]", "-inf", 4),
    ],
)
def test_what_has_no_plain_limit_is_refused(f, towards, length):
    with pytest.raises(Rejected):
        tends_to(f, towards, length)


@pytest.mark.parametrize(
    ("f", "given", "end", "side", "expected"),
    [
        (call("cbrt", t("x^3 - 3*x^2")) - t("x"), "x < 0", None, 1, "-1"),
        (call("cbrt", t("x")), "x < 0", t("0"), -1, "0"),
        (call("Phi", t("x")), "", None, -1, "1"),
        (call("Phi", t("x")), "", None, 1, "0"),
        (t("binomial(x, 2)/x^2"), "x < 0", None, 1, "1/2"),
    ],
)
def test_limits_of_normal_forms(f, given, end, side, expected):
    form = goal(f"0 > 0 for {given}").context.normal(f)
    found = limit(Expander(goal("0 > 0").context, "x", end, side, 4), form.term)
    assert (show(found.value), found.unbounded) == (expected, False)
