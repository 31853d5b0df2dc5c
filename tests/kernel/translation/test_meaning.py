"""What the shorthands are translated into, and what is refused for having no meaning."""

import pytest

from proofcheck.kernel.errors import IllTyped
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import ONE, TWO
from proofcheck.kernel.translation.core import core_of
from proofcheck.kernel.translation.orders import explicit
from proofcheck.syntax import ReadError, read_statement


def written(text):
    return show(core_of(read_statement(text)).written)


def granted(text):
    core = core_of(read_statement(text))
    return [show(fact) for fact in core.statement.conditions if fact not in core.written.conditions]


def mean(body):
    return f"integral(ω in Ω, {body})"


@pytest.mark.parametrize(
    ("text", "core"),
    [
        ("P(X > t) <= c for X random", f"{mean('ind(X[ω] > t)')} <= c"),
        ("Var(X) >= 0 for X random", f"{mean('X[ω]^2')} - {mean('X[ω]')}^2 >= 0"),
        ("X <= 1 for X random, X <= c", "X[ω] <= 1 for all(ω in Ω, X[ω] <= c), ω in Ω"),
        ("c >= 0 for X random, all(i in 1..n, X[i] <= c)", "c >= 0 for all(i in 1..n, all(ω in Ω, X[i, ω] <= c))"),
        ("c >= 0 for N random, all(i in 1..N, a[i] <= c)", "c >= 0 for all(ω in Ω, all(i in 1..N[ω], a[i] <= c))"),
        ("E(X | F[2]) <= 1 for X random, F filtration", "integral(ω1 in F[2, ω], X[ω1]) <= 1 for ω in Ω"),
        ("E(X | X > 0) > 0 for X random", f"{mean('X[ω]*ind(X[ω] > 0)')}/{mean('ind(X[ω] > 0)')} > 0"),
        ("P(not (A and B)) <= 1 for A event, B event", f"{mean('ind(A[ω] <= 0 or B[ω] <= 0)')} <= 1"),
        ("norm(x - y)^2 >= 0 for x vector, y vector", "sum(κ in 1..δ, (x[κ] - y[κ])^2) >= 0 for δ integer, δ >= 1"),
        ("size(S) >= 0", "sum(i in S, 1) >= 0"),
        ("integral(t from a to b, t) >= 0", "integral(t in (a, b), t) - integral(t in (b, a), t) >= 0"),
        ("g(y) >= 0 where g(x) = x^2 + c, c := 1", "y^2 + 1 >= 0"),
        ("S(i) >= 0 where S(x) = sum(i in 1..n, x*i)", "sum(i1 in 1..n, i*i1) >= 0"),
        ("sum(l in tuples(0..1, n), f(l)) >= 0 where f(w) = w[1]", "sum(l in tuples(0..1, n), l[1]) >= 0"),
        ("D(p[j], M) >= 0 where D(a, b) = sum(x in X, a[x]*b[x]), M[y] = 2*y", "sum(x in X, p[j, x]*(2*x)) >= 0"),
    ],
)
def test_translation(text, core):
    assert written(text) == core


def test_a_plain_statement_is_its_own_translation():
    statement = read_statement("sum(i in 1..n, p[i]) >= x for x > 0")
    assert core_of(statement).statement is core_of(statement).written == statement


def test_an_expectation_is_granted_finite_only_where_its_body_is_defined():
    finite = f"{mean('ln(X[ω])')} == {mean('ln(X[ω])')}"
    assert f"({finite} if all(ω in Ω, ln(X[ω]) == ln(X[ω])))" in granted("E(ln(X)) <= 0 for X random")


def test_granting_it_does_not_make_a_limit_whole():
    _, finite = granted("sum(i in 1..n, E(X[i])) >= 0 for X random")
    assert finite.endswith(" if n integer)")


def test_no_expectation_is_granted_under_a_limit():
    assert granted("limit(x -> 0, E(x*X)) == 0 for X random") == [f"{mean(1)} == 1"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("c > 0 for X random, all(a in (-oo, oo), X != a)", "uncountably"),
        ("c > 0 for X random, all(a in (0, 1), X < a)", "uncountably"),
        ("c > 0 for X random, exists(a in (-oo, oo), X == a)", "uncountably"),
        ("c > 0 for X random, all(a in (0, 1), X[a] >= 0)", "uncountably"),
        ("c > 0 for X random, all(a in (0, 1), ind(X == a) <= 0)", "uncountably"),
        ("c > 0 for X random, all(x in S, X[x] >= 0)", "uncountably"),
        ("c > 0 for X random, F filtration, all(a in (0, 1), P(X == a | F[1]) == 0)", "uncountably"),
        ("c > 0 for X random, F filtration, all(a in (0, 1), measurable(X, F[a]))", "uncountably"),
        ("sup(a in (0, 1), P(X == a | F[1])) <= 1 for X random, F filtration", "uncountably"),
        ("E(X | F[N]) <= 1 for X random, N random, F filtration", "a constant is needed"),
        ("c > 0 for X random, N random, independent(i in 1..N, X[i])", "a constant is needed"),
        ("c > 0 for X random, Y random, X ~ Bernoulli(Y)", "a constant is needed"),
        ("c > 0 for X random, Y random, (independent(X, Y) if X > 0)", "cannot depend"),
        ("P(independent(X, Y)) <= 1 for X random, Y random", "not an event"),
        ("E(F[1]) <= 1 for F filtration, X random", "not a number"),
        ("E(ln(X) | X > 0) <= 1 for X random", "outside the event"),
        ("H(X) >= 0 for X random", "discrete"),
        ("x + 1 >= 0 for x vector", "vector"),
        ("norm(grad(f, x)) >= 0 for f function, x vector", "convex or smooth"),
        ("f(x) >= f(1) for f function, x vector", "both"),
        ("P(X > 0) <= 1/0 for X random, extended", "extended"),
    ],
)
def test_what_has_no_meaning_is_refused(text, reason):
    with pytest.raises((IllTyped, ReadError), match=reason):
        core_of(read_statement(text))


@pytest.mark.parametrize(
    "condition",
    ["all(a in (0, 1), X*a <= 1)", "all(l in (-oo, oo), E(exp(l*X) | F[1]) <= exp(l^2/2))", "all(k in 1..oo, X != k)"],
)
def test_a_closed_or_countable_condition_has_one_null_set(condition):
    assert "all(ω in Ω" in written(f"c > 0 for X random, F filtration, {condition}")


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("a == b + O(g)", "-(2*abs(g)) <= a - b <= 2*abs(g)"),
        ("a <= O(g) + O(k)", "a <= 2*(abs(g) + abs(k))"),
        ("a >= b - O(g)", "-(a - b) <= 2*abs(g)"),
        ("a == Omega(g)", "abs(g)/2 <= a"),
        ("a == b - Theta(g)", "abs(g)/2 <= -(a - b) <= 2*abs(g)"),
        ("a <= O(T) as T -> oo", "a <= 2*abs(T) for T >= 1"),
        ("a <= O(x) as x -> 0+", "a <= 2*abs(x) for x > 0, -(1/1) <= x, x <= 1/1"),
    ],
)
def test_an_order_of_growth_with_its_constant(text, plain):
    assert show(explicit(read_statement(text), TWO, ONE)) == plain


@pytest.mark.parametrize("text", ["a >= O(g)", "a <= Omega(g)", "a == x*O(g)", "a < O(g)", "a == O(g) + Omega(g)"])
def test_an_order_of_growth_that_says_nothing_is_refused(text):
    with pytest.raises((IllTyped, ReadError)):
        explicit(read_statement(text), TWO, ONE)
