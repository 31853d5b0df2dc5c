"""Normal forms, with the special functions and the polynomials beneath them."""

from fractions import Fraction
from math import prod

import pytest

from proofcheck.kernel.algebra.context import Context
from proofcheck.kernel.algebra.normal import Undefined
from proofcheck.kernel.algebra.polynomials import Atom, Poly
from proofcheck.kernel.algebra.ranges import comes_to_zero
from proofcheck.kernel.algebra.trigonometry import is_alternating_sign
from proofcheck.kernel.errors import Rejected, TooLarge
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.functions import derivative
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import call, relation
from tests.kernel.writing import goal, is_stopped, left_by, t


@pytest.mark.parametrize(
    "text",
    [
        "(x^2 - 1)/(x - 1) == x + 1 for x > 1",
        "1/x + 1/y == (x + y)/(x*y) for x < 0, y > 0",
        "sqrt(x^2) == -x for x <= 0",
        "sqrt(x^4) == x^2",
        "sqrt(x*y) == sqrt(-x)*sqrt(-y) for x <= 0, y <= 0",
        "(x^(1/2) + x^(1/3))*x^(1/6) == x^(2/3) + sqrt(x) for x >= 0",
        "sqrt(x + 1)^2 == x + 1 for x >= -1",
        "sqrt(8) == 2*sqrt(2)",
        "ln(x^2/6) == 2*ln(-x) - ln(2) - ln(3) for x < 0",
        "exp(ln(x) + y) == x*exp(y) for x > 0",
        "x^0 == 1",
        "0^y == 0 for y > 0",
        "x^y == 1 for x == 0, y == 0",
        "(-2)^(10^6) > 0",
        "sqrt(1/x^4) == 1/x^2 for x > 0",
        "sin(pi/12) > 0",
        "(-1)^(2*n) == 1 for n integer",
        "cos(pi*n) == (-1)^n for n integer",
        "sin(x)^2 + cos(x)^2 == 1",
        "sin(2*x) == 2*sin(x)*cos(x)",
        "sin(7*pi/6) == -1/2",
        "cos(-3*pi/4) == -sqrt(2)/2",
        "sin(pi/2 + 1/x) == cos(1/x) for x < 0",
        "cos(pi/3 + 1/x) == cos(1/x)/2 - sqrt(3)/2*sin(1/x) for x < 0",
        "cos(2*asin(x)) == 1 - 2*x^2 for -1 <= x <= 1",
        "erf(-x) == -erf(x)",
        "acos(-1) == pi",
        "floor(x + n) == n for 0 <= x < 1, n integer",
        "gamma(x + 2) == x*(x + 1)*gamma(x) for x > 0",
        "gamma(-1/2) == -2*sqrt(pi)",
        "gamma(5/2) == 3*sqrt(pi)/4",
        "gamma(10^6) > 0",
        "polygamma[1, x + 1] == polygamma[1, x] - 1/x^2 for x > 0",
        "binomial(n, 2) == n*(n - 1)/2 for n integer, n >= 2",
        "binomial(n, n + 1) == 0 for n integer, n >= 0",
        "binomial(x, -1) == 0 for x > -1",
        "binomial(-3/2, -1) == 0",
        "binomial(1, 1/2) == 4/pi",
        "binomial(-3, 2) == 6",
        "binomial(-3, 1000) == 501501",
        "binomial(100000, 2) == 4999950000",
        "binomial(10^6, 10^6 - 5) == 8333250000291666250000200000",
        "binomial(100000, 2) == factorial(100000)/(2*factorial(99998))",
        "binomial(x, 0) == 1",
        "binomial(x, 2) == x*(x - 1)/2",
        "binomial(x, 3) == x*(x - 1)*(x - 2)/6 for x < 0",
        "binomial(-1, k) == (-1)^k for k integer, k >= 0",
        "binomial(-2, k) == (-1)^k*(k + 1) for k integer, k >= 0",
        "rel_entr(0, x) == 0 for x >= 0",
        "kl(1, q) == -ln(q) for 0 < q < 1",
        "max(x, 0, -1) == x for x >= 0",
    ],
)
def test_identities_are_evident(text):
    assert left_by(text, "evident") == []


@pytest.mark.parametrize(
    ("text", "at"),
    [
        ("x/x == 1 for x >= 0", "x = 0"),
        ("0*x^-1 == 0 for x >= 0", "x = 0"),
        ("0*x^(-1/2) == 0 for x >= 0", "x = 0"),
        ("0*sqrt(x) == 0 for x <= 0", "x = -1"),
        ("0*ln(x) == 0 for x != 0, x < 1", "x = -1"),
        ("0*ln(x) == 0 for x < 0", "x = -1"),
        ("0*asin(x) == 0 for x >= 0", "x = 2"),
        ("0*asin(x) == 0 for x <= 0", "x = -2"),
        ("0*kl(0, q) == 0 for 0 <= q < 1", "q = 0"),
        ("0*kl(1, q) == 0 for 0 < q <= 1", "q = 1"),
        ("rel_entr(0, x) == 0", "x = -1"),
        ("0*rel_entr(x, 1) == 0 for x < 0", "x = -1"),
        ("0*rel_entr(1, x) == 0 for x >= 0", "x = 0"),
        ("0*lngamma[x] == 0 for -2 < x < -1", "x = -3/2"),
        ("0*polygamma[0, x] == 0 for -1 < x < 0", "x = -1/2"),
        ("0^y == 0 for y >= 0", "y = 0"),
        ("0^y == 0 for y < 0", "y = -1"),
        ("0*x^y == 0 for x >= 0", "x = 0, y = -1"),
        ("0*(-2)^y == 0", "y = 1/2"),
        ("sqrt(x^2) == x", "x = -1"),
        ("sqrt(x^6) == x^3", "x = -1"),
        ("(x^2)^(1/3) == x^2 for x > 0", "x = 8"),
        ("(x^2)^(2/3) == x for x > 0", "x = 8"),
        ("abs(x) == x", "x = -1"),
        ("abs(x) == -x", "x = 1"),
        ("x^(1/2) == 1 for x > 0", "x = 4"),
        ("sin(pi/2 + 1/x) == -cos(1/x) for x < 0", "x = -1"),
        ("sin(pi/24) == 0", ""),
        ("cos(2*pi*x) == 1 for 2*x integer", "x = 1/2"),
        ("cos(pi*n/2) == (-1)^n for n integer, n/2 integer", "n = 2"),
        ("floor(x) == 0 for 0 <= x <= 1", "x = 1"),
        ("floor(x) == 1 for 0 <= x <= 1", "x = 0"),
        ("floor(x/2) == x/2 for x integer", "x = 1"),
        ("0*gamma(x) == 0 for x >= 0", "x = 0"),
        ("0*gamma(x) == 0 for -2 < x < 0", "x = -1"),
        ("gamma(3/2) == 1", ""),
        ("binomial(x, k) == 0 for k integer, 0 <= x < k", "x = 1/2, k = 1"),
        ("binomial(n, k) == 0 for n integer, k integer, n < k", "n = -1, k = 0"),
        ("binomial(n, k) == 0 for n integer, k integer, 0 <= n <= k", "n = 1, k = 1"),
        ("binomial(100000, 2) > 4999950000", ""),
        ("binomial(x, -1) == 0", "x = -1"),
        ("binomial(x, -1) == 0 for x >= -1", "x = -1"),
        ("binomial(n, -1) == 0 for n integer", "n = -2"),
        ("0*binomial(-1, k) == 0 for k integer", "k = -1"),
        ("0*binomial(-1, k) == 0 for k >= 0", "k = 1/2"),
        ("0*sum(i in 1..2, 1/x) == 0", "x = 0"),
        ("x == y", "x = 0, y = 1"),
        ("ln(x + 1) == ln(x) for x > 0", "x = 1"),
        ("ln(x*y + 1) == ln(y) for x > 0, y > 0", "x = 1, y = 1"),
        # A hypothesis that is called undefined would give anything.
        ("0 > 0 for binomial(-1, k) == 1", "k = 0"),
        ("0 > 0 for k >= 0, binomial(-1, k) == 1", "k = 2"),
        ("0 > 0 for k integer, binomial(-1, k) == 1", "k = 2"),
        ("0 > 0 for x == -1, binomial(x, x + 1) == 1", "x = -1"),
        ("0 > 0 for x < 0, binomial(x, -1) == 0", "x = -1/2"),
        ("0 > 0 for 0 < y < 1, (-1)^(y/y + y - 1/2) < 0", "y = 1/2"),
        ("0 > 0 for x < 0, gamma(x) < 0", "x = -1/2"),
        ("0 > 0 for n integer, gamma(n) > 0", "n = 1"),
        ("0 > 0 for x^(1/2) == 0", "x = 0"),
        ("0 > 0 for x <= 0, x^pi == 0", "x = 0"),
        ("0 > 0 for x >= 0, rel_entr(x, 0) == 0", "x = 0"),
    ],
)
def test_what_is_false_or_undefined_is_not_evident(text, at):
    assert is_stopped(text, at, "evident")


@pytest.mark.parametrize(
    "text",
    ["1/0", "ln(0)", "0^-1", "(-1)^(1/2)", "(-1)^pi", "gamma(-2)", "tan(pi/2)", "atanh(1)", "h(2)", "rel_entr(1, 0)"],
)
def test_what_has_no_value_is_called_undefined(text):
    with pytest.raises(Undefined):
        Context().normal(t(text))


def test_an_exponent_that_may_be_an_integer_is_not_called_undefined():
    with pytest.raises(Rejected) as refusal:
        Context().normal(t("(-1)^(4*atan(1/5) - atan(1/239) - pi/4)"))  # the exponent is 0
    assert refusal.type is not Undefined


@pytest.mark.parametrize("text", ["sin(exp(exp(50)))", "sin(exp(exp(50)))^2", "cos(exp(exp(50)))^2 - 1"])
def test_an_enclosure_that_only_holds_zero_shows_no_tie(text):
    assert not comes_to_zero(t(text))
    with pytest.raises(Rejected):
        left_by(f"{text} == 0", "evident")


def test_a_condition_has_no_normal_form():
    with pytest.raises(Rejected):
        Context().normal(t("extended"))


def test_an_entry_is_no_constant_and_a_root_has_a_positive_index():
    assert Atom(t("pi")).constant and not Atom(t("p[1]")).constant
    with pytest.raises(Rejected):
        Poly.of(Atom(t("x")), 0)


def test_only_a_power_of_minus_one_alternates():
    assert is_alternating_sign(Atom(t("(-1)^n"))) and not is_alternating_sign(Atom(t("2^n")))


def test_equal_forms_are_equal_and_others_are_not():
    normal = goal("0 > 0 for x > 0").context.normal
    assert normal(t("x^3/x")) == normal(t("x^2"))
    assert normal(t("x")).top not in [normal(t("y")).top, normal(t("2*x")).top, None]


@pytest.mark.parametrize("text", ["(x + y + z + 1)^150", "((x + 1)^200)^200", "((2^200)^200)^200"])
def test_growth_is_limited(text):
    with pytest.raises(TooLarge):
        Context().normal(t(text))


@pytest.mark.parametrize(
    "text",
    [
        "abs(x) > 0",
        "sqrt(x) > 0 for x >= 0",
        "x^(3/2) > 0 for x >= 0",
        "floor(x) > 0",
        "p[x] > 0",
        "asin(x) > 0 for 0 <= x <= 1",
    ],
)
def test_there_is_no_slope_where_a_function_is_not_smooth(text):
    with pytest.raises(Rejected):
        context = goal(text).context
        context.slope(context.normal(goal(text).conclusion.args[0]), "x")


@pytest.mark.parametrize(("f", "slope"), [("x^3", "3*x^2"), ("x^(1/2)", "1/2*x^(-1/2)"), ("x^(3/2)", "3/2*x^(3/2)/x")])
def test_the_derivative_of_a_power_is_defined_just_where_it_exists(f, slope):
    assert show(derivative(t(f), "x")) == slope


@pytest.mark.parametrize(
    ("text", "here", "there"), [("sqrt(x) + 1", "x > 0", "x < 0"), ("ln(x) + 1", "x > 0", "x < 1")]
)
def test_a_form_printed_in_one_context_is_checked_again_in_another(text, here, there):
    form = goal(f"0 > 0 for {here}").context.normal(t(text))
    with pytest.raises(Rejected):
        goal(f"0 > 0 for {there}").context.normal(form.term)


@pytest.mark.parametrize("n", [-7, -3, -1, 0, 1, 4, Fraction(1, 2), Fraction(-5, 2), Fraction(-201, 2)])
@pytest.mark.parametrize("k", [-5, -1, 0, 1, 2, 5])
def test_a_binomial_coefficient_at_an_integer_k(n, k):
    term = t(f"binomial({n}, {k})")
    if k < 0 and n in (-7, -3, -1):
        with pytest.raises(Undefined):
            Context().normal(term)
    else:
        expected = prod(Fraction(n - j, j + 1) for j in range(k)) if k >= 0 else 0
        assert str(Context().normal(term).number) == str(expected)


@pytest.mark.parametrize(
    "text",
    [
        "binomial(-3, 1/2) > 0",
        "binomial(-1, k) > 0 for k < 0",
        "binomial(n, -2) > 0 for n integer, n < 0",
        "binomial(x, x) > 0 for x == -1",
    ],
)
def test_a_negative_integer_n_needs_a_natural_k(text):
    with pytest.raises(Undefined):
        goal(text).context.normal(goal(text).conclusion.left)


def cbrt(text):
    return call("cbrt", t(text))


def normal_distribution(text):
    return call("Phi", t(text))


@pytest.mark.parametrize(
    ("left", "sign", "right", "given"),
    [
        (cbrt("-8"), "==", -2, ""),
        (cbrt("0"), "==", 0, ""),
        (cbrt("x") ** 3, "==", t("x"), "x >= 0"),
        (cbrt("x") ** 3, "==", t("x"), "x <= 0"),
        (cbrt("x^3"), "==", t("x"), "x <= 0"),
        (cbrt("x"), "==", 0, "x == 0"),
        (cbrt("x"), "<", -1, "x < -1"),
        (normal_distribution("0"), "==", t("1/2"), ""),
        (normal_distribution("x") + normal_distribution("-x"), "==", 1, ""),
        (normal_distribution("x"), ">", 0, ""),
        (normal_distribution("x"), "<", 1, ""),
        (normal_distribution("x"), "<", t("1/2"), "x < 0"),
    ],
)
def test_defined_functions_have_normal_forms_and_signs(left, sign, right, given):
    hypotheses = goal(f"0 > 0 for {given}").hypotheses
    assert left_by(Goal(hypotheses, relation(left, sign, right)), "evident") == []


@pytest.mark.parametrize("given", ["x >= 0", "x <= 0"])
def test_the_cube_root_has_no_slope_at_zero(given):
    context = goal(f"0 > 0 for {given}").context
    form = context.normal(cbrt("x"))
    with pytest.raises(Rejected):
        context.slope(form, "x")
