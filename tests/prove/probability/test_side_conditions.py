"""What lemmas and rules leave: independence, measurability and finite means."""

import pytest

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import deep_recursion, links
from proofcheck.kernel.replay import check_proof, goals_of
from proofcheck.kernel.translation.core import Translation
from proofcheck.prove.tactics import general_prover
from proofcheck.syntax import names_in, read_conditions, read_statement

FAMILY = "n integer, k integer, 1 <= k <= n - 1, X random, independent(i in 1..n, X[i])"
PROCESS = "T integer, k integer, 1 <= k <= T, D random, F filtration, all(t in 1..T, measurable(D[t], F[t]))"
VECTORS = "u vector, u random, v vector, v random, E(norm(u)^2) <= 1"
UNBIASED = f"{VECTORS}, norm(v) <= c, w vector, w random, F filtration, E(u | F[1]) == w"
PAIRWISE = "X random, Y random, Z random, independent(X, Y), independent(Y, Z), independent(X, Z)"


@deep_recursion()
def follows(condition, conditions, seconds):
    statement = read_statement(f"0 <= 1 for {conditions}")
    (written,) = read_conditions(condition, names_in(statement))
    goals = [Goal(goals_of(statement)[0].hypotheses, link) for link in links(Translation(statement).condition(written))]
    proofs = tuple(map(general_prover({}, seconds).solve, goals))
    return all(proofs) and bool(check_proof(goals, Proof("links", (), proofs), {}))


@pytest.mark.parametrize(
    ("condition", "conditions"),
    [
        ("independent(sum(i in 1..k, X[i]), X[k + 1])", FAMILY),
        ("independent(X[k]^2, exp(X[n]))", FAMILY),
        ("independent(X[k + 1], sum(i in 1..k, X[i]) + X[1])", FAMILY),
        ("independent(i in 1..k, abs(X[i]) - a[i])", FAMILY),
        ("independent(i in 1..n, f[i, X[i]])", FAMILY),
        ("independent(X*Y, Z)", "X random, Y random, Z random, independent(X, Y, Z)"),
        ("independent(D - m, F[1])", "D random, F filtration, independent(D, F[1])"),
        ("measurable(exp(sum(t in 1..k, D[t])), F[T])", PROCESS),
        ("measurable(ind(exists(t in 1..k, D[t] > 0)), F[k])", PROCESS),
        ("measurable(E(D[k] | F[k - 1]), F[k])", f"{PROCESS}, all(t in 1..T, E(D[t] | F[t - 1]) <= 0)"),
        ("E(exp(l*X)) < oo", "X random, X <= b, l >= 0"),
        ("E(X*Y) < oo", "X random, Y random, E(X^2) <= 1, E((Y - c)^2) <= 1"),
        ("E(max(X, Y)) < oo", "X random, Y random, E(X) == 0, E(Y) == 0"),
        ("E(X*Y) < oo", "X random, Y random, independent(X, Y), E(X) == 0, E(Y) == 0"),
        ("E(exp(sum(t in 1..k, D[t]))) < oo", f"{PROCESS}, all(t in 1..T, abs(D[t]) <= c[t])"),
        ("E(X - Y) < oo", "X random, Y random, abs(X - Y) <= c"),
        ("E(dot(u, v)) < oo", f"{VECTORS}, norm(v) <= c"),
        ("E(norm(v)^2) < oo", f"{VECTORS}, norm(v)^2 == 4*norm(u)^2 + 1"),
        ("E(dot(w, v)) < oo", f"{UNBIASED}, measurable(v, F[1])"),
    ],
)
def test_it_is_shown(condition, conditions):
    assert follows(condition, conditions, 60)


@pytest.mark.parametrize(
    ("condition", "conditions"),
    [
        ("independent(sum(i in 1..k, X[i]), X[k])", FAMILY),
        ("independent(i in 1..k, X[i] + X[i + 1])", FAMILY),
        ("independent(X[k], X[n + 1])", FAMILY),
        ("independent(X*Y, Z)", PAIRWISE),
        ("measurable(sum(t in 1..k, D[t]), F[k - 1])", PROCESS),
        ("E(exp(l*X)) < oo", "X random, X <= b"),
        ("E(X*Y) < oo", "X random, Y random, E(X) == 0, E(Y) == 0"),
        ("E(dot(u, v)) < oo", VECTORS),
    ],
)
def test_what_does_not_follow_is_not_shown(condition, conditions):
    assert not follows(condition, conditions, 0.5)
