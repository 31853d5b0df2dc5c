"""The divergence of mixtures and of products: joint convexity, the chain rule, the best Q, and additivity.

The claims that end in -with-k take the mean divergence as a variable K. `notes/fano.py` has them written with KL.
"""

from proofcheck.claims.claim import Cases, Claim, Have, Step

from .divergence import gibbs, log_sum, tangent_rel_entr

BEST_Q = "Fano, the best Q"

joint_convexity = Claim(
    "joint-convexity",
    "integral(x in mu, rel_entr(F[x], G[x])) <= K for all(i in I, w[i] >= 0),"
    " all(i in I, integral(x in mu, f[i, x]) == 1), all(i in I, integral(x in mu, g[i, x]) == 1),"
    " K >= sum(i in I, w[i]*integral(x in mu, rel_entr(f[i, x], g[i, x])))",
    [
        Have(
            "all(x in mu, rel_entr(F[x], G[x]) <= k[x])",
            using=log_sum.at(
                {"a[i]": "f[i, x]", "b[i]": "g[i, x]", "mu[i]": "w[i]"}, mu="I", A="F[x]", B="G[x]", K="k[x]"
            ),
        ),
        Have(
            "all(x in mu, F[x] - G[x] <= rel_entr(F[x], G[x]))",
            using=tangent_rel_entr.at(a="F[x]", b="G[x]", r=1, K="rel_entr(F[x], G[x])"),
        ),
        Have("integral(x in mu, F[x]) == sum(i in I, w[i]), integral(x in mu, G[x]) == sum(i in I, w[i])"),
        Have("integral(x in mu, k[x]) <= K"),
        Step("<= integral(x in mu, k[x])"),
    ],
    let=[
        "F[x] = sum(i in I, w[i]*f[i, x])",
        "G[x] = sum(i in I, w[i]*g[i, x])",
        "k[x] = sum(i in I, w[i]*rel_entr(f[i, x], g[i, x]))",
    ],
    step="Lower bound, one round's divergence",
    note="The weights need not add up to 1.",
)

compensation_point = Claim(
    "compensation-point",
    "K == sum(j in 1..N, rel_entr(a[j], m))/N + rel_entr(m, b) for N integer, N >= 1, all(j in 1..N, a[j] >= 0),"
    " m == sum(j in 1..N, a[j])/N, K == sum(j in 1..N, rel_entr(a[j], b))/N",
    [
        Have("m >= 0"),
        Have("rel_entr(m, b) <= K", using=log_sum.at({"b[j]": "b", "mu[j]": "1/N"}, mu="1..N", A="m", B="b")),
        Cases(
            {
                "m == 0": [
                    Have("all(j in 1..N, a[j] == 0)"),
                    Have("K == 0, sum(j in 1..N, rel_entr(a[j], m)) == 0"),
                ],
                "m > 0": [
                    Have("b > 0"),
                    Have("all(j in 1..N, rel_entr(a[j], b) == rel_entr(a[j], m) + a[j]*ln(m/b))"),
                    Step("== sum(j in 1..N, rel_entr(a[j], m))/N + m*ln(m/b)"),
                ],
            }
        ),
    ],
    step=BEST_Q,
    note="The chain rule at one point. Averaging before integrating avoids ∞ - ∞.",
)

MIXED = (
    "N integer, N >= 1, all(j in 1..N, all(x in mu, f[j, x] >= 0)), all(j in 1..N, integral(x in mu, f[j, x]) == 1),"
    " all(x in mu, g[x] >= 0), integral(x in mu, g[x]) == 1,"
    " K == sum(j in 1..N, integral(x in mu, rel_entr(f[j, x], g[x])))/N"
)
MIXTURE = [
    "m[x] = sum(j in 1..N, f[j, x])/N",
    "to_mixture = sum(j in 1..N, integral(x in mu, rel_entr(f[j, x], m[x])))/N",
    "from_mixture = integral(x in mu, rel_entr(m[x], g[x]))",
]

share_of_mixture = Claim(
    "share-of-mixture",
    "a - m <= rel_entr(a, m) <= a*ln(N) for N >= 1, 0 <= a <= N*m",
    step=BEST_Q,
    note="So each law's divergence from the mixture is finite.",
)

compensation = Claim(
    "compensation-with-k",
    f"K == to_mixture + from_mixture for {MIXED}",
    [
        Have("all(j in 1..N, all(x in mu, f[j, x] <= N*m[x]))"),
        Have(
            "all(j in 1..N, all(x in mu, f[j, x] - m[x] <= rel_entr(f[j, x], m[x]) <= f[j, x]*ln(N)))",
            using=share_of_mixture.at(a="f[j, x]", m="m[x]"),
        ),
        Have("integral(x in mu, sum(j in 1..N, f[j, x])) == N"),
        Have("to_mixture == integral(x in mu, near[x])/N"),
        Have("K == integral(x in mu, far[x])/N"),
        Have(
            "all(x in mu, rel_entr(m[x], g[x]) == far[x]/N - near[x]/N)",
            using=compensation_point.at({"a[j]": "f[j, x]"}, m="m[x]", b="g[x]", K="far[x]/N"),
        ),
        Have("from_mixture == integral(x in mu, far[x])/N - integral(x in mu, near[x])/N"),
    ],
    let=[
        *MIXTURE,
        "near[x] = sum(j in 1..N, rel_entr(f[j, x], m[x]))",
        "far[x] = sum(j in 1..N, rel_entr(f[j, x], g[x]))",
    ],
    step=BEST_Q,
)

mixture_optimal = Claim(
    "mixture-optimal-with-k",
    f"to_mixture <= K for {MIXED}",
    [
        Have("K == to_mixture + from_mixture", using=compensation.at()),
        Have("integral(x in mu, sum(j in 1..N, f[j, x])) == N"),
        Have("from_mixture >= 0", using=gibbs.at({"f[x]": "m[x]"}, K="from_mixture")),
    ],
    let=MIXTURE,
    step=BEST_Q,
    note="No Q does better than the mixture.",
)

rel_entr_product = Claim(
    "rel-entr-product",
    "rel_entr(a*c, b*d) == c*J + a*K for J == rel_entr(a, b), K == rel_entr(c, d)",
    step="Lower bound, the total divergence",
)

kl_product = Claim(
    "kl-product",
    "integral(x in mu, integral(y in nu, rel_entr(f[x]*p[y], g[x]*q[y]))) == J + K"
    " for integral(x in mu, f[x]) == 1, integral(y in nu, p[y]) == 1,"
    " J == integral(x in mu, rel_entr(f[x], g[x])), K == integral(y in nu, rel_entr(p[y], q[y]))",
    [
        Have(
            "all(x in mu, all(y in nu, k[x, y] == p[y]*rel_entr(f[x], g[x]) + f[x]*rel_entr(p[y], q[y])))",
            using=rel_entr_product.at(
                a="f[x]", b="g[x]", c="p[y]", d="q[y]", J="rel_entr(f[x], g[x])", K="rel_entr(p[y], q[y])"
            ),
        ),
        Have("all(x in mu, integral(y in nu, k[x, y]) == rel_entr(f[x], g[x]) + f[x]*K)"),
    ],
    let="k[x, y] = rel_entr(f[x]*p[y], g[x]*q[y])",
    step="Lower bound, the total divergence",
    note="The divergence of two product laws, as an iterated integral.",
)
