"""Fano's inequalities: the reduction to two Bernoulli laws, the three conclusions, partitions, and Birgé's version.

Here p, q and K stand for the means, so that a derivation can put its own terms for them. `notes/fano.py` writes them
out, and its claims have the plain names; those of this module end in -with-k.
"""

from proofcheck.claims.claim import Cases, Claim, Have, Step

from .bernoulli import kl_ge_entropy_form
from .birge_constant import birge_core, entropy_decreasing
from .divergence import BERNOULLI, STEP, data_processing_variables, kl_convex_integral, tangent_rel_entr
from .inversion import fano_1_scalar, fano_2_scalar

# Any prior nu on any parameter space; for each parameter t, two laws f and g under a measure mu[t], and a variable Z.
GENERAL = (
    "integral(t in nu, 1) == 1,"
    " all(t in nu, all(x in mu[t], f[t, x] >= 0)), all(t in nu, integral(x in mu[t], f[t, x]) == 1),"
    " all(t in nu, all(x in mu[t], g[t, x] >= 0)), all(t in nu, integral(x in mu[t], g[t, x]) == 1),"
    " all(t in nu, all(x in mu[t], 0 <= Z[t, x] <= 1)),"
    " p == integral(t in nu, integral(x in mu[t], Z[t, x]*f[t, x])),"
    " q == integral(t in nu, integral(x in mu[t], Z[t, x]*g[t, x])),"
    " K >= integral(t in nu, integral(x in mu[t], rel_entr(f[t, x], g[t, x])))"
)

# N laws f[i, .], and N events, each given by its indicator.
LAWS = "all(i in 1..N, all(x in mu, f[i, x] >= 0)), all(i in 1..N, integral(x in mu, f[i, x]) == 1)"
EVENTS = "all(i in 1..N, all(x in mu, A[i, x]^2 == A[i, x])), p == sum(i in 1..N, integral(x in mu, A[i, x]*f[i, x]))/N"
FINITE = (
    f"N integer, N >= 1, {LAWS},"
    f" all(i in 1..N, all(x in mu, g[i, x] >= 0)), all(i in 1..N, integral(x in mu, g[i, x]) == 1), {EVENTS},"
    " q == sum(i in 1..N, integral(x in mu, A[i, x]*g[i, x]))/N,"
    " K >= sum(i in 1..N, integral(x in mu, rel_entr(f[i, x], g[i, x])))/N"
)
PARTITION = (
    f"N integer, N >= 2, {LAWS}, all(x in mu, g[x] >= 0), integral(x in mu, g[x]) == 1, {EVENTS},"
    " all(x in mu, sum(i in 1..N, A[i, x]) == 1), K >= sum(i in 1..N, integral(x in mu, rel_entr(f[i, x], g[x])))/N"
)

bernoulli_nonneg = Claim(
    "bernoulli-nonneg",
    "K >= 0 for K >= ber(p, q)",
    using=[
        tangent_rel_entr.at(a="p", b="q", r=1, K="rel_entr(p, q)"),
        tangent_rel_entr.at(a="1 - p", b="1 - q", r=1, K="rel_entr(1 - p, 1 - q)"),
    ],
    let=BERNOULLI,
    step=STEP,
)

bernoulli_reduction = Claim(
    "bernoulli-reduction",
    f"ber(p, q) <= K for {GENERAL}",
    [
        Have(
            "all(t in nu, ber(P[t], Q[t]) <= k[t])",
            using=data_processing_variables.at(
                {"f[x]": "f[t, x]", "g[x]": "g[t, x]", "Z[x]": "Z[t, x]"}, mu="mu[t]", K="k[t]"
            ),
        ),
        Have("all(t in nu, ber(P[t], Q[t]) >= 0)", using=bernoulli_nonneg.at(p="P[t]", q="Q[t]", K="ber(P[t], Q[t])")),
        Step("<= mean", using=kl_convex_integral.at({"p[t]": "P[t]", "q[t]": "Q[t]"}, P="p", Q="q", K="mean")),
        Step("<= integral(t in nu, k[t])"),
    ],
    let=[
        BERNOULLI,
        "P[t] = integral(x in mu[t], Z[t, x]*f[t, x])",
        "Q[t] = integral(x in mu[t], Z[t, x]*g[t, x])",
        "k[t] = integral(x in mu[t], rel_entr(f[t, x], g[t, x]))",
        "mean = integral(t in nu, ber(P[t], Q[t]))",
    ],
    step=STEP,
)

bernoulli_reduction_events = Claim(
    "bernoulli-reduction-events",
    f"ber(p, q) <= K for {FINITE}",
    using=bernoulli_reduction.at({"nu[i]": "1/N", "mu[i]": "mu", "Z[i, x]": "A[i, x]"}, nu="1..N"),
    let=BERNOULLI,
    step=STEP,
    note="The first framework is the second, with a uniform prior on {1, …, N}.",
)

fano_1 = Claim(
    "fano-1-with-k",
    f"p <= (ln(2) + K)/(-ln(q)) for 0 < q < 1, {FINITE}",
    [
        Have("kl(p, q) <= K", using=bernoulli_reduction_events.at()),
        Step("<= (ln(2) + K)/(-ln(q))", using=fano_1_scalar.at()),
    ],
    step="Fano, conclusion (1)",
)

fano_2 = Claim(
    "fano-2-with-k",
    f"p <= q + sqrt(K/(-ln(q))) for 0 < q < 1, {FINITE}",
    [
        Have("kl(p, q) <= K", using=bernoulli_reduction_events.at()),
        Step("<= q + sqrt(K/(-ln(q)))", using=fano_2_scalar.at()),
    ],
    step="Fano, conclusion (2)",
)

fano_3 = Claim(
    "fano-3-with-k",
    f"p <= q + sqrt(K/(-ln(q))) for 0 < q < 1, {GENERAL}",
    [Have("kl(p, q) <= K", using=bernoulli_reduction.at()), Step("<= q + sqrt(K/(-ln(q)))", using=fano_2_scalar.at())],
    step="Fano, conclusion (3)",
)

_SHARES = Have("sum(i in 1..N, integral(x in mu, A[i, x]*g[x])) == 1", note="The events share out all of Q.")

fano_1_partition = Claim(
    "fano-1-partition-with-k",
    f"p <= (ln(2) + K)/ln(N) for {PARTITION}",
    [_SHARES, Step("<= (ln(2) + K)/(-ln(1/N))", using=fano_1.at({"g[i, x]": "g[x]"}, q="1/N"))],
    step="Fano, partitions",
)

fano_2_partition = Claim(
    "fano-2-partition-with-k",
    f"p <= 1/N + sqrt(K/ln(N)) for {PARTITION}",
    [_SHARES, Step("<= 1/N + sqrt(K/(-ln(1/N)))", using=fano_2.at({"g[i, x]": "g[x]"}, q="1/N"))],
    step="Fano, partitions",
)

birge_bernoulli = Claim(
    "birge-bernoulli",
    "b <= max(0.84, K/ln(N)) for N >= 2, b <= p, (N - 1)*q <= 1 - b, ber(p, q) <= K",
    Cases(
        {
            "b <= 0.84": [],
            "b > 0.84": [
                Have("p <= 1, q > 0", note="Or the divergence would be infinite."),
                Have("b < 1, q < 1"),
                Have("ln(1/q) >= ln((N - 1)/(1 - b))"),
                Have(
                    "K >= b*ln(N)",
                    derivation=[
                        Step(">= kl(p, q)"),
                        Step(">= p*ln(1/q) - h(p)", using=kl_ge_entropy_form.at()),
                        Step(">= b*ln(1/q) - h(p)"),
                        Step(">= b*ln(1/q) - h(b)", using=entropy_decreasing.at(a="b")),
                        Step(">= b*ln((N - 1)/(1 - b)) - h(b)"),
                        Step(">= b*ln(N)", using=birge_core.at(a="b")),
                    ],
                ),
                Step("<= K/ln(N)"),
            ],
        }
    ),
    let=BERNOULLI,
    step="Fano, Birgé's version",
)

birge = Claim(
    "birge-with-k",
    f"b <= max(0.84, K/ln(N)) for N integer, N >= 2, {LAWS}, all(i in 1..N, all(x in mu, A[i, x] >= 0)),"
    " all(x in mu, sum(i in 1..N, A[i, x]) <= 1), all(i in 1..N, b <= integral(x in mu, A[i, x]*f[i, x])),"
    " K >= sum(i in 2..N, integral(x in mu, rel_entr(f[i, x], f[1, x])))/(N - 1)",
    [
        Have("all(i in 1..N, all(x in mu, A[i, x] <= 1))"),
        Have("b <= p"),
        Have("sum(i in 1..N, integral(x in mu, A[i, x]*f[1, x])) <= 1"),
        Have("(N - 1)*q <= 1 - b"),
        Have(
            "ber(p, q) <= K",
            using=bernoulli_reduction.at(
                {"nu[i]": "1/(N - 1)", "mu[i]": "mu", "Z[i, x]": "A[i, x]", "g[i, x]": "f[1, x]"},
                nu="2..N",
                p="p",
                q="q",
            ),
        ),
        Step("<= max(0.84, K/ln(N))", using=birge_bernoulli.at(p="p", q="q")),
    ],
    let=[
        BERNOULLI,
        "p = sum(i in 2..N, integral(x in mu, A[i, x]*f[i, x]))/(N - 1)",
        "q = sum(i in 2..N, integral(x in mu, A[i, x]*f[1, x]))/(N - 1)",
    ],
    step="Fano, Birgé's version",
    note="b is any lower bound on the Pᵢ(Aᵢ), such as their minimum. The events need only be disjoint.",
)
