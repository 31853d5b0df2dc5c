"""Fano's bounds on p, from an upper bound K on kl(p, q), and when they say anything."""

from proofcheck.claims.claim import Claim, Have, Step

from .bernoulli import kl_ge_linear, kl_ge_quadratic
from .pinsker import STEP

invert_linear = Claim(
    "invert-linear",
    "p <= (ln(2) + kl(p, q))/ln(1/q) for 0 <= p <= 1, 0 < q < 1",
    [Step("== (ln(2) + (p*ln(1/q) - ln(2)))/ln(1/q)"), Step("<= (ln(2) + kl(p, q))/ln(1/q)", using=kl_ge_linear)],
    step=STEP,
)

root_bound = Claim("root-bound", "p <= q + sqrt(y) for (p - q)^2 <= y", step="Background")

invert_quadratic = Claim(
    "invert-quadratic",
    "p <= q + sqrt(kl(p, q)/ln(1/q)) for 0 <= p <= 1, 0 < q < 1",
    [
        Have("(p - q)^2 <= kl(p, q)/ln(1/q)", using=kl_ge_quadratic),
        Step("<= q + sqrt(kl(p, q)/ln(1/q))", using=root_bound.at(y="kl(p, q)/ln(1/q)")),
    ],
    step=STEP,
)

fano_1_scalar = Claim(
    "fano-1-scalar",
    "p <= (ln(2) + K)/(-ln(q)) for 0 <= p <= 1, 0 < q < 1, K >= kl(p, q)",
    [Step("<= (ln(2) + kl(p, q))/ln(1/q)", using=invert_linear), Step("<= (ln(2) + K)/(-ln(q))")],
    step="Fano, conclusion (1)",
)

fano_2_scalar = Claim(
    "fano-2-scalar",
    "p <= q + sqrt(K/(-ln(q))) for 0 <= p <= 1, 0 < q < 1, K >= kl(p, q)",
    [Step("<= q + sqrt(kl(p, q)/ln(1/q))", using=invert_quadratic), Step("<= q + sqrt(K/(-ln(q)))")],
    step="Fano, conclusion (2)",
)

fano_1_partition_scalar = Claim(
    "fano-1-partition-scalar",
    "p <= (ln(2) + K)/ln(N) for N integer, N >= 2, 0 <= p <= 1, K >= kl(p, 1/N)",
    [Step("<= (ln(2) + K)/(-ln(1/N))", using=fano_1_scalar.at(q="1/N")), Step("== (ln(2) + K)/ln(N)")],
    step="Fano, partitions",
)

fano_2_partition_scalar = Claim(
    "fano-2-partition-scalar",
    "p <= 1/N + sqrt(K/ln(N)) for N integer, N >= 2, 0 <= p <= 1, K >= kl(p, 1/N)",
    [Step("<= 1/N + sqrt(K/(-ln(1/N)))", using=fano_2_scalar.at(q="1/N")), Step("== 1/N + sqrt(K/ln(N))")],
    step="Fano, partitions",
)

fano_1_trivial_at_two = Claim(
    "fano-1-trivial-at-two",
    "(ln(2) + K)/ln(N) >= 1 for N == 2, K >= 0",
    step="Fano, partitions",
    note="Bound (1) is non-trivial only if N ≥ 3.",
)

fano_1_nontrivial = Claim(
    "fano-1-nontrivial",
    "(ln(2) + K)/ln(N) < 1 for N integer, N >= 3, 0 <= K < ln(N/2)",
    step="Fano, partitions",
)

fano_1_trivial_large_k = Claim(
    "fano-1-trivial-large-k",
    "(ln(2) + K)/ln(N) >= 1 for N integer, N >= 2, K >= ln(N/2)",
    step="Fano, partitions",
    note="So N ≥ 3 is necessary, but not sufficient.",
)

fano_2_nontrivial = Claim(
    "fano-2-nontrivial",
    "1/N + sqrt(K/ln(N)) < 1 for N integer, N >= 2, 0 <= K < (1 - 1/N)^2*ln(N)",
    step="Fano, partitions",
    note="Bound (2) is of use even at N = 2.",
)
