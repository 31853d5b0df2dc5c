"""Plain facts about finite sums, for derivations to cite where the terms are long."""

from proofcheck.claims.claim import Claim

term_le_sum = Claim(
    "term-le-sum",
    "w[k] <= sum(j in 1..N, w[j]) for N integer, k integer, 1 <= k <= N, all(j in 1..N, w[j] >= 0)",
    step="Background",
)

total_drop = Claim(
    "total-drop",
    "F[T] <= F[0] - c*sum(t in 1..T, d[t]) for T integer, T >= 0, all(t in 1..T, F[t] <= F[t - 1] - c*d[t])",
    step="Background",
)
