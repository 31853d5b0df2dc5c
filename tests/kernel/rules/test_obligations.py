"""Exactly what each rule for quantifiers, sums and families asks to be shown, and what it refuses outright."""

import pytest

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import FALSE, ONE, Statement, Term, call
from proofcheck.kernel.replay import goals_of
from proofcheck.syntax import read_statement
from tests.kernel.writing import left_by, t, ts

ANY = "0 > 0"
J, N, X = ts("j", "n", "x")
SUM = "sum(i in a..b, p[i])"
SUMMED = f"show {SUM} == {SUM}"
MASS = "integral(x in mu, 1)"
SET, MEASURE = Term("space", (), "X"), Term("space", (), "mu")
IF_POSITIVE = Term("implies", ts("x > 0", "all(i in X, ln(x) > i)"))
LEMMAS = {
    "mean": read_statement("integral(x in mu, f[x]) <= c for all(x in mu, f[x] <= c), integral(x in mu, 1) == 1"),
    "squares": read_statement("sum(i in X, f[i]^2 + c^2) >= 0"),
    "pole": read_statement("f[1/c]^2 >= 0"),
    "guarded": Statement(t("0 < 1"), (Term("implies", (t("0 < 1"), Term("finite", (), "X"))),)),
}


def ones(*texts):
    return tuple((ONE, t(text)) for text in texts)


@pytest.mark.parametrize(
    ("step", "left"),
    [
        (("sum(i in X, i) > 0 for sum(j in X, j) > 0", "renamed", t("sum(j in X, j) > 0")), []),
        (("ln(x) == ln(x) for 2*ln(x) integer", "mentioned", t("2*ln(x) integer")), []),
        (("a < c", "transitive", t("a <= b < c")), ["show a <= b", "show b < c"]),
        (
            ("all(i in a..b, p[i] > 0)", "fix", J),
            ["show a integer", "show b integer", "p[j] > 0 for j integer, a <= j, j <= b"],
        ),
        (("all(i in X[1/y], i > 0)", "fix", J), ["show 1/y == 1/y", "j > 0 for j in X[1/y]"]),
        ((Goal((), IF_POSITIVE), "suppose"), ["all(i in X, ln(x) > i) for x > 0"]),
        (
            (Goal((IF_POSITIVE,), FALSE), "specialise", IF_POSITIVE, (J,)),
            ["show x > 0", "show j in X", "assume ln(x) > j"],
        ),
        (
            ("2^n > n for n > 0", "induction", N, t("a")),
            [
                *("show a integer", "show n integer", "show n >= a", "2^a > a for a > 0"),
                "2^(n + 1) > n + 1 for n + 1 > 0, n integer, n >= a, (2^n > n if n > 0)",
            ],
        ),
        (
            (ANY, "summable", t("sum(i in X, 1/i)")),
            ["show X finite", "show all(i in X, 1/i == 1/i)", "assume sum(i in X, 1/i) == sum(i in X, 1/i)"],
        ),
        (
            (ANY, "dominated", t("integral(x in mu, f[x])"), (), ones(MASS)),
            [
                *(f"show {MASS} == {MASS}", "show all(x in mu, 0 <= f[x])", "show all(x in mu, f[x] <= 1)"),
                "assume integral(x in mu, f[x]) == integral(x in mu, f[x])",
            ],
        ),
        ((ANY, "domains", t("all(i in 1..b, i > 0)")), ["show all(i in 1..b, i > 0)", "assume b integer"]),
        ((ANY, "domains", t(SUM)), [SUMMED, "assume a integer, b integer"]),
        (
            (ANY, "termwise", (), "<", ones(SUM)),
            [SUMMED, "show all(i in a..b, 0 < p[i])", "show sum(i in a..b, 1) > 0", f"assume 0 < {SUM}"],
        ),
        (
            (ANY, "one_term", t(SUM), J),
            [
                SUMMED,
                "show j integer",
                "show a <= j",
                "show j <= b",
                "show all(i in a..b, 0 <= p[i])",
                f"assume p[j] <= {SUM}",
            ],
        ),
        (
            (ANY, "count", t("sum(i in a..b, 1)")),
            ["show a integer", "show b integer", "show a <= b + 1", "assume sum(i in a..b, 1) == b - a + 1"],
        ),
        ((ANY, "unroll", t(SUM), 2), [SUMMED, "show b == a + 1", f"assume {SUM} == p[a] + p[a + 1]"]),
        ((ANY, "unroll", t(SUM), 0), [SUMMED, "show b < a", f"assume {SUM} == 0"]),
        (
            (ANY, "peel", t(SUM), J),
            [
                *(SUMMED, "show j integer", "show a <= j", "show j <= b"),
                f"assume {SUM} == sum(i in a..j - 1, p[i]) + p[j] + sum(i in j + 1..b, p[i])",
            ],
        ),
        (
            (ANY, "reindex", t(SUM), call("range", ONE, N), J, 1),
            [
                SUMMED,
                "show j integer",
                "show j - 1 == b",
                "show j - n == a",
                f"assume {SUM} == sum(i in 1..n, p[j - i])",
            ],
        ),
        (
            (ANY, "telescope", t("sum(i in a..b, 1/i)")),
            [
                "show sum(i in a..b, 1/i - 1/(i - 1)) == sum(i in a..b, 1/i - 1/(i - 1))",
                *("show 1/b - 1/(a - 1) == 1/b - 1/(a - 1)", "show a <= b + 1"),
                "assume sum(i in a..b, 1/i - 1/(i - 1)) == 1/b - 1/(a - 1)",
            ],
        ),
    ],
)
def test_what_a_rule_leaves(step, left):
    assert left_by(*step) == left


def test_an_exchange_needs_the_inner_domain_to_be_sound_on_its_own():
    nested = "sum(i in 1..n, sum(j in X[1/y], i*j))"
    assert left_by(ANY, "exchange", t(nested)) == [
        *(f"show {nested} == {nested}", "show 1/y == 1/y", "show X finite"),
        f"assume {nested} == sum(j in X[1/y], sum(i in 1..n, i*j))",
    ]


@pytest.mark.parametrize(
    ("body", "plainly"),
    [
        ("i^2/3 - p[i]", True),
        ("i/0", False),
        ("ln(i)/2", False),
        ("i^0.5", False),
        ("i^j", False),
        ("ln(i)^2", False),
        ("-ln(i)", False),
        ("ln(i)", False),
        ("max(i, 2)", False),
    ],
)
def test_only_polynomials_are_plainly_defined(body, plainly):
    assert len(left_by(ANY, "summable", t(f"sum(i in 1..2, {body})"))) == 2 - plainly


def test_only_a_named_set_that_is_summed_over_is_finite():
    (root,) = goals_of(read_statement(f"sum(i in X, i) + {MASS} + sum(i in 1..2, i) > 0"))
    assert root.hypotheses == (Term("finite", (), "X"),)


@pytest.mark.parametrize(
    ("lemma", "pairs", "left"),
    [
        (
            "squares",
            ((t("f[k]"), t("ln(k + i)")), (SET, call("range", ONE, N)), (t("c"), t("1/y"))),
            [
                *("show 1/y == 1/y", "show n integer", "show all(i1 in 1..n, ln(i1 + i) == ln(i1 + i))"),
                "assume sum(i1 in 1..n, ln(i1 + i)^2 + (1/y)^2) >= 0",
            ],
        ),
        ("squares", ((t("X[k]"), ONE),), ["show X finite", "assume sum(i in X, f[i]^2 + c^2) >= 0"]),
        (
            "mean",
            ((MEASURE, SET), (t("mu[k]"), t("w[k]"))),
            [
                *("show all(x in X, f[x] <= c)", "show X finite", "show all(x in X, w[x] >= 0)"),
                *("show sum(x in X, w[x]*1) == 1", "assume sum(x in X, w[x]*f[x]) <= c"),
            ],
        ),
        (
            "pole",
            ((t("f[k]"), ONE),),
            ["show 1/c == 1/c", "assume 1^2 >= 0"],
        ),
        ("mean", (), ["show all(x in mu, f[x] <= c)", f"show {MASS} == 1", "assume integral(x in mu, f[x]) <= c"]),
    ],
)
def test_what_an_instance_with_families_leaves(lemma, pairs, left):
    assert left_by(ANY, "family_lemma", lemma, pairs, lemmas=LEMMAS) == left


@pytest.mark.parametrize(
    "step",
    [
        ("x > 0", "renamed", t("x > 0")),
        ("sum(i in X, i) > 0 for sum(j in X, i) > 0", "renamed", t("sum(j in X, i) > 0")),
        ("ln(x) == ln(x)", "mentioned", t("ln(x) > 0")),
        ("ln(x) > ln(x) for ln(x) > 0", "mentioned", t("ln(x) > 0")),
        ("ln(x) == ln(x) for all(i in X, ln(x) > i)", "mentioned", t("all(i in X, ln(x) > i)")),
        (Goal((IF_POSITIVE,), t("ln(x) == ln(x)")), "mentioned", IF_POSITIVE),
        ("a < d", "transitive", t("a < b < c")),
        ("a < c", "transitive", t("a <= b <= c")),
        ("a != c", "transitive", t("a < b > c")),
        ("all(i in X, i > 0) for j > 0", "fix", J),
        ("all(i in X, i == j)", "fix", J),
        ("x > 0", "fix", J),
        (ANY, "specialise", t("all(i in X, i > 0)"), (J,)),
        ("n > 0", "induction", N, t("n - 1")),
        (ANY, "summable", t(MASS)),
        (ANY, "summable", "sum"),
        (ANY, "domains", t("x + 1")),
        (ANY, "one_term", "sum", X),
        (ANY, "dominated", t("sum(x in mu, 1)"), (), ones("sum(x in mu, 1)")),
        (ANY, "dominated", t(MASS), (), ones("integral(x in nu, 1)")),
        (ANY, "dominated", t("integral(x in nu, 1)"), ones(MASS), ones(MASS)),
        (ANY, "termwise", (), "!=", ones(SUM)),
        (ANY, "termwise", ones("sum(x in mu, 1)"), "<=", ones(MASS)),
        (ANY, "termwise", ones("sum(i in 1..b, 1)"), "<=", ones(SUM)),
        (ANY, "termwise", (), "<=", ((ONE, t(SUM), ONE),)),
        (ANY, "one_term", t(MASS), X),
        (ANY, "exchange", t("sum(i in 1..n, sum(j in 1..i, 1))")),
        (ANY, "exchange", t(f"integral(y in mu, {MASS})")),
        (ANY, "count", t(SUM)),
        (ANY, "family_lemma", "squares", ((t("f[j, k]"), J),)),
        (ANY, "family_lemma", "squares", ((t("c"),),)),
        (ANY, "family_lemma", "mean", ((MEASURE, call("range", ONE, N)),)),
        (ANY, "family_lemma", "guarded", ((SET, MEASURE),)),
    ],
)
def test_what_a_rule_refuses(step):
    with pytest.raises(Rejected):
        left_by(*step, lemmas=LEMMAS)
