"""Finite products: their meaning at a point, their own rules, and what every other rule does with one."""

from contextlib import suppress

import pytest

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Evidence, Proof
from proofcheck.kernel.goals import Goal, defined, said_to_be_defined
from proofcheck.kernel.language.functions import derivative, exp, ln
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import ONE, TWO, ZERO, Statement, Term, bind, call, is_aggregate, relation
from proofcheck.kernel.points import judge
from proofcheck.kernel.replay import goals_of, replay, subgoals
from proofcheck.kernel.rules.aggregates import over
from proofcheck.syntax import read_conditions, read_statement
from tests.kernel.writing import is_stopped, left_by, t, ts, values

K, N, X = ts("k", "n", "x")
SET, MEASURE = Term("space", (), "X"), Term("space", (), "mu")
LEMMAS = {"tangent": read_statement("1 + x <= exp(x)")}


def prod(text):
    total = t(f"sum({text})")
    return bind("prod", total.index, total.domain, total.body)


P, Q = prod("i in a..b, p[i]"), prod("j in a..b, q[j]")


def test_it_prints_as_a_sum_does():
    assert show(prod("i in 1..n, 1 + x*i") ** 2) == "prod(i in 1..n, 1 + x*i)^2"


@pytest.mark.parametrize(
    ("text", "value", "at", "outcome"),
    [
        ("j in 0..1, 2 + 2^(-j)", "15/2", "", "holds"),
        ("i in 1..n, i", "factorial(100)", "n = 100", "holds"),
        ("i in 3..1, 1/0", "1", "", "holds"),
        ("i in 1..0, i", "0", "", "violated"),
        ("i in X, p[i]", "-6", "X = 2; p[1] = 2; p[2] = -3", "holds"),
        ("i in X, 5", "1", "X = 0", "holds"),
        ("i in 0..1, i/(1 - i)", "0", "", "undefined"),  # a factor 0 excuses no other factor
        ("i in 1..x, 1", "1", "x = 3/2", "undefined"),
        ("i in 1..10^9, 1", "1", "", "unclear"),
    ],
)
def test_its_value_at_a_point(text, value, at, outcome):
    assert judge(Statement(relation(prod(text), "==", t(value))), values(at)).outcome == outcome


def test_it_is_no_value_for_a_point():
    assert judge(read_statement("x > 0"), {"x": prod("i in 1..2, i")}).outcome == "unclear"


def test_a_set_that_it_runs_over_is_finite_and_stays_so_in_an_instance():
    lemma = Statement(relation(prod("i in X, f[i]^2"), ">=", 0))
    (root,) = goals_of(lemma)
    assert root.hypotheses == (Term("finite", (), "X"),)
    pairs = ((SET, MEASURE), (t("f[k]"), t("1/(k + i)")))
    assert left_by("0 > 0", "family_lemma", "squares", pairs, lemmas={"squares": lemma}) == [
        "show mu finite",
        "show all(i1 in mu, 1/(i1 + i) == 1/(i1 + i))",
        "assume prod(i1 in mu, (1/(i1 + i))^2) >= 0",
    ]


@pytest.mark.parametrize(
    ("step", "left"),
    [
        (("summable", P), ["show a integer", "show b integer", "assume P == P"]),
        (("domains", P), ["show P == P", "assume a integer, b integer"]),
        (("unroll", P, 0), ["show P == P", "show b < a", "assume P == 1"]),
        (("unroll", P, 2), ["show P == P", "show b == a + 1", "assume P == p[a]*p[a + 1]"]),
        (
            ("peel", P, t("b")),
            [
                "show P == P",
                "show b integer",
                "show a <= b",
                "show b <= b",
                "assume P == prod(i in a..b - 1, p[i])*p[b]",
            ],
        ),
        (
            ("reindex", P, call("range", ZERO, N), t("a"), 0),
            [
                "show P == P",
                "show a integer",
                "show 0 + a == a",
                "show n + a == b",
                "assume P == prod(i in 0..n, p[i + a])",
            ],
        ),
        (
            ("factorwise", (P,), "<=", (Q,)),
            [
                *("show P == P", "show Q == Q", "show all(i in a..b, 0 <= p[i])", "show all(i in a..b, p[i] <= q[i])"),
                "assume 0 <= P, P <= Q",
            ],
        ),
        (
            ("factorwise", (P, Q), "==", ()),
            ["show P == P", "show Q == Q", "show all(i in a..b, p[i]*q[i] == 1)", "assume P*Q == 1"],
        ),
        (
            ("log_product", P),
            ["show P == P", "show all(i in a..b, p[i] > 0)", "assume P > 0, ln(P) == sum(i in a..b, ln(p[i]))"],
        ),
    ],
)
def test_what_a_rule_leaves(step, left):
    assert [text.replace(show(P), "P").replace(show(Q), "Q") for text in left_by("0 > 0", *step)] == left


MINUS_TWO, MINUS_ONE, ONES = prod("i in 1..2, -2"), prod("i in 1..2, -1"), prod("i in 1..2, 1")
HALVES, EMPTY, ILL_FORMED = prod("i in 1..2, 1/2"), prod("i in 1..0, 0"), prod("i in 1..x, 1")
CAPTURING, OF_I = prod("j in 1..2, i"), prod("i in 1..2, i")


@pytest.mark.parametrize(
    ("false", "at", "step"),
    [
        # Negative factors; a factor that is larger; an ill-formed range; a strict sign; two domains; a captured name.
        (relation(MINUS_TWO, "<=", MINUS_ONE), "", ("factorwise", (MINUS_TWO,), "<=", (MINUS_ONE,))),
        (relation(ONES, "<=", HALVES), "", ("factorwise", (ONES,), "<=", (HALVES,))),
        (relation(HALVES, "==", ONES), "", ("factorwise", (HALVES,), "==", (ONES,))),
        (relation(ILL_FORMED, "==", ONE), "x = 1/2", ("factorwise", (ILL_FORMED,), "==", ())),
        (relation(EMPTY, "<", ONE), "", ("factorwise", (EMPTY,), "<", ())),
        (relation(EMPTY, "<=", HALVES), "", ("factorwise", (EMPTY,), "<=", (HALVES,))),
        (relation(OF_I, "==", CAPTURING), "i = 1", ("factorwise", (OF_I,), "==", (CAPTURING,))),
        # The product is positive, but its factors are not; a factor is 0; an ill-formed range.
        (defined(t("sum(i in 1..2, ln(-1))")), "", ("log_product", MINUS_ONE)),
        (relation(prod("i in 0..1, i"), ">", 0), "", ("log_product", prod("i in 0..1, i"))),
        (relation(ILL_FORMED, ">", 0), "x = 1/2", ("log_product", ILL_FORMED)),
        (relation(EMPTY, "==", 0), "", ("unroll", EMPTY, 0)),
        (relation(ONES, "==", 2), "", ("unroll", ONES, 2)),
        (relation(HALVES, "==", t("1/2")), "", ("unroll", HALVES, 1)),
        (relation(EMPTY, "==", 0), "", ("peel", EMPTY, ONE)),
        (defined(prod("i in 0..1, 1/i")), "", ("summable", prod("i in 0..1, 1/i"))),
        (defined(ILL_FORMED), "x = 1/2", ("summable", ILL_FORMED)),
        (defined(ILL_FORMED), "x = 1/2", ("evident",)),
        (relation(ZERO * ILL_FORMED, "==", 0), "x = 1/2", ("evident",)),
        (relation(prod("i in 1..x, 2"), ">", 0), "x = 1/2", ("bisect", (X,), 53, ".")),
    ],
)
def test_a_false_goal_is_stopped(false, at, step):
    assert is_stopped(Goal((), false), at, *step)


TOTAL = t("sum(i in a..b, p[i])")
OF_X = prod("i in 1..2, x")
NO_FACTORS = relation(prod("i in 1..0, ln(x)"), "==", 1)


@pytest.mark.parametrize(
    "step",
    [
        ("0 > 0", "termwise", ((ONE, P),), "<=", ((ONE, Q),)),
        ("0 > 0", "dominated", P, (), ()),
        ("0 > 0", "one_term", P, K),
        ("0 > 0", "count", ONES),
        ("0 > 0", "telescope", P),
        ("0 > 0", "exchange", bind("sum", "k", SET, P)),
        ("0 > 0", "exchange", bind("prod", "k", SET, TOTAL)),
        ("0 > 0", "unroll", prod("i in X, i"), 1),
        ("0 > 0", "factorwise", (TOTAL,), "==", ()),
        ("0 > 0", "factorwise", (), "==", ()),
        ("0 > 0", "factorwise", (P,), ">=", ()),
        ("0 > 0", "log_product", TOTAL),
        (Goal((relation(TOTAL, ">", 0),), relation(P, ">", 0)), "renamed", relation(TOTAL, ">", 0)),
        (Goal((NO_FACTORS,), defined(ln(X))), "mentioned", NO_FACTORS),
        (Goal((NO_FACTORS,), defined(ln(X))), "evident"),
        (Goal((defined(TOTAL), defined(P)), relation(P, "==", TOTAL)), "evident"),
        (Goal((defined(OF_X),), relation(OF_X, ">=", 0)), "monotone", X, (), (), ">=", 2),
        (Goal((), call("extended_link", relation(prod("i in 1..0, 1/0"), ">", TWO))), "extend"),
    ],
)
def test_the_rules_for_other_things_refuse_it(step):
    with pytest.raises(Rejected):
        left_by(*step)


def test_it_is_not_differentiated():
    with pytest.raises(Rejected):
        derivative(OF_X, "x")


# Whole proofs


def by(*steps):
    """Take each step on the last goal of the one before: a rule, its arguments, and perhaps a way for side goals."""

    def proof(goal):
        if not steps:
            return routine(goal)
        rule, *arguments = steps[0]
        side = arguments.pop() if callable(arguments[-1]) else routine
        *others, last = subgoals(goal, Proof(rule, tuple(arguments)), LEMMAS)
        return Proof(rule, tuple(arguments), (*map(side, others), by(*steps[1:])(last)))

    return proof


def routine(goal, at_member=()):
    """By `evident`, after fixing a member k and using what is known of it, or showing that an aggregate is defined."""
    with suppress(Rejected):
        subgoals(goal, Proof("evident"), {})
        return Proof("evident")
    if goal.conclusion.op == "all":
        known = [("specialise", fact, (K,)) for fact in goal.hypotheses if fact.op == "all"]
        return by(("fix", K), *known, *at_member)(goal)
    term = said_to_be_defined(goal.conclusion)
    assert term and is_aggregate(term), f"not routine: {show(goal.conclusion)}"
    return by(("summable", term))(goal)


def verdict(claim, conditions, proof, at):
    statement = Statement(claim, tuple(read_conditions(conditions)))
    evidence = Evidence(Proof("links", (), tuple(map(proof, goals_of(statement)))), values(at))
    return replay(statement, evidence, LEMMAS).verdict


def test_a_short_product_is_written_out():
    product = prod("j in 0..1, 2 + 2^(-j)")
    assert verdict(relation(product, "==", t("15/2")), "", by(("unroll", product, 2)), "") == "proved"


def test_a_product_of_one_minus_a_is_at_most_the_exponential():
    product, bound, total = prod("i in 1..n, 1 - a[i]"), prod("i in 1..n, exp(-a[i])"), t("sum(i in 1..n, a[i])")
    logarithms = t("sum(i in 1..n, ln(exp(-a[i])))")

    def by_the_tangent(goal):
        return routine(goal, [("lemma", "tangent", ((X, t("-a[k]")),))])

    proof = by(
        ("log_product", bound),
        ("termwise", ((ONE, logarithms),), "==", ((-ONE, total),)),
        ("have", relation(bound, "<=", exp(-total)), by(("increasing", "ln", exp(-total), bound))),
        ("factorwise", (product,), "<=", (bound,), by_the_tangent),
    )
    claim = relation(product, "<=", exp(-total))
    assert verdict(claim, "n integer, all(i in 1..n, 0 <= a[i] <= 1)", proof, "n = 1; a[1] = 1/2") == "proved"


def test_a_telescoping_product_by_induction():
    product = prod("i in 1..n, 1 + 1/i")
    longer, shorter = over(product, ONE, N + 1), over(product, ONE, N + 1 - 1)

    def proof(goal):
        *others, start, step = subgoals(goal, Proof("induction", (N, ZERO)), {})
        at_start = by(("unroll", over(product, ONE, ZERO), 0))(start)
        onwards = by(
            ("specialise", step.hypotheses[-1], ()),
            ("peel", longer, N + 1),
            ("reindex", shorter, product.domain, ZERO, 0),
        )(step)
        return Proof("induction", (N, ZERO), (*map(routine, others), at_start, onwards))

    assert verdict(relation(product, "==", N + 1), "n integer, n >= 0", proof, "n = 3") == "proved"
