import pytest
from flint import ctx

from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import Statement, Term
from proofcheck.kernel.points import judge
from proofcheck.syntax import read_statement
from tests.kernel.writing import t, values

ALL_POSITIVE = Term("all", (Term("reals"), t("u > 0")), "u")


@pytest.mark.parametrize(
    ("text", "point", "outcome"),
    [
        ("ln(x) <= x - 1", "x = 1", "holds"),
        ("ln(x) < x - 1", "x = 1", "violated"),
        ("x^2 == 2", "x = sqrt(2)", "holds"),
        ("ln(6) > ln(2) + ln(3)", "", "violated"),
        ("exp(x) <= 1 + x", "x = exp(-200)", "violated"),
        ("floor(tanh(1000)) == 0", "", "holds"),
        ("x/x == 1", "x = 0", "undefined"),
        ("binomial(-1, -1) == 0", "", "undefined"),
        ("binomial(-2, 1/2) == 0", "", "undefined"),
        ("binomial(-3, 2) == 6", "", "holds"),
        ("binomial(n, 2) == n*(n - 1)/2", "n = 100000", "holds"),
        ("binomial(n, 2) > n*(n - 1)/2", "n = 100000", "violated"),
        ("binomial(1/2, 3/2) == 0", "", "unclear"),
        ("binomial(x, 2) == x*(x - 1)/2", "x = -1", "holds"),
        ("2 < 1 < 1/x", "x = 0", "undefined"),
        ("x > 5 for ln(x) < 1", "x = 0", "outside"),
        ("x > 5 for x integer", "x = 1/2", "outside"),
        ("x > 5 for all(i in 1..x, i > 0)", "x = 1/2", "outside"),
        ("sum(i in 1..n, p[i]) == 3", "n = 2; p[1] = 1; p[2] = 2", "holds"),
        ("sum(i in 5..2, i) == 0", "", "holds"),
        ("sum(i in -3..-1, i) == -6", "", "holds"),
        ("sum(i in 1..x, i) == 1", "x = 3/2", "undefined"),
        ("sum(i in x..2, i) == 1", "x = 3/2", "undefined"),
        ("sum(i in X, i) == 3", "X = 2", "holds"),
        ("integral(i in mu, i) == 1", "mu = 2; mu[1] = 0; mu[2] = 1/2", "holds"),
        ("kl(p, 0) <= 5 for extended", "p = 1/2", "violated"),
        ("5 <= kl(p, 0) for extended", "p = 1/2", "holds"),
        ("sqrt(-1) <= 1/0 for extended", "", "undefined"),
        # None of these is a point at all, or can be told.
        ("x > 0", "", "unclear"),
        ("x > 0", "x = 1/0", "unclear"),
        ("x > 0", "x = 0*y + 1", "unclear"),
        ("1 > 0", "x = y", "unclear"),
        ("1 > 0", "x = p[1]", "unclear"),
        ("x > 0", "x = 1 > 0", "unclear"),
        ("p[pi] > 0", "p[3] = 1", "unclear"),
        ("sum(i in X, i) == 1", "X = 3/2", "unclear"),
        ("sum(i in X, 1) == 1", "X = -1", "unclear"),
        ("integral(i in mu, 1) >= 0", "mu = 1; mu[1] = -1", "unclear"),
        ("sum(i in 1..10^15, i) > 0", "", "unclear"),
        ("erfc(1) + exp(-10^5) > erfc(1) + erfc(10^3)*atan(erfc(1)) + sin(exp(exp(50)))", "", "unclear"),
        ("x > 5 for 1/x > 0, extended", "x = 1", "unclear"),
    ],
)
def test_outcomes(text, point, outcome):
    assert judge(read_statement(text), values(point)).outcome == outcome


@pytest.mark.parametrize(
    ("conditions", "point", "outcome"),
    [
        ((ALL_POSITIVE,), "u[1] = 1; x = 1", "holds"),
        ((ALL_POSITIVE,), "u[1] = 1; u[2] = 0; x = 1", "outside"),
        ((ALL_POSITIVE,), "u[1] = 1; x = 0", "unclear"),
        ((ALL_POSITIVE,), "x = 1", "unclear"),
        ((Term("implies", (t("1/x > 0"), t("x > 5"))),), "x = 0", "violated"),
        ((Term("implies", (t("x > 0"), t("0 < x < 0"))),), "x = 1", "outside"),
        ((Term("implies", (ALL_POSITIVE, t("0 > 0"))),), "u[1] = 1; x = 1", "unclear"),
        ((Term("member", (t("x"), Term("reals"))),), "x = 0", "violated"),
    ],
)
def test_clauses_of_assumptions(conditions, point, outcome):
    assert judge(Statement(t("x > 0"), conditions), values(point)).outcome == outcome


def test_a_judgement_says_what_went_wrong():
    found = judge(read_statement("0 <= x <= ln(x)"), values("x = 3/2"))
    assert show(found.link) == "x <= ln(x)" and found.sides[0] == "3/2" and "0.405465108" in found.sides[1]
    assert show(judge(read_statement("1 + ln(x - 1) > 0"), values("x = 1")).subterm) == "ln(x - 1)"


def test_infinite_sides_are_spelled():
    assert judge(read_statement("1/0 <= ln(0) for extended"), {}).sides == ("inf", "-inf")


def test_a_judgement_does_not_depend_on_flints_settings(monkeypatch):
    statement = read_statement("exp(1/3) < ln(2)")
    usual = judge(statement, {})
    for setting, value in (("prec", 2), ("cap", 1), ("unicode", True), ("pretty", False)):
        monkeypatch.setattr(ctx, setting, value)
    assert judge(statement, {}) == usual
    assert (ctx.prec, ctx.cap) == (2, 1)
