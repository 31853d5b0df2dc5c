"""The divergence of two laws, from one scalar lemma: log-sum, convexity and data processing.

A law is a density f under a measure mu, and KL(f, g) is the integral of rel_entr(f[x], g[x]). A condition
`K >= integral(...)` says that the integral exists and is finite; when it is infinite, these bounds say nothing.
"""

from proofcheck.claims.claim import Cases, Claim, Have, Step

from .logarithm import tangent

STEP = "Fano, step 1"

# kl(p, q), which is also defined when p = q is 0 or 1.
BERNOULLI = "ber(p, q) = rel_entr(p, q) + rel_entr(1 - p, 1 - q)"
KL = "integral(x in mu, rel_entr(f[x], g[x]))"
DENSITIES = (
    "all(x in mu, f[x] >= 0), all(x in mu, g[x] >= 0), integral(x in mu, f[x]) == 1, integral(x in mu, g[x]) == 1"
)
MASSES = "A == integral(x in mu, a[x]), B == integral(x in mu, b[x])"

tangent_rel_entr = Claim(
    "tangent-rel-entr",
    "K >= a*ln(r) + a - r*b for r > 0, K >= rel_entr(a, b)",
    Cases({"a <= 0": [], "a > 0": [Have("b > 0"), Step(">= a*ln(a/b)"), Step(">= a*ln(r) + a - r*b", using=tangent)]}),
    step=STEP,
    note="The tangent bound with zero masses allowed.",
)

tangent_integral = Claim(
    "tangent-integral",
    f"K >= A*ln(r) + A - r*B for r > 0, {MASSES}, K >= integral(x in mu, rel_entr(a[x], b[x]))",
    [
        Have(
            "all(x in mu, rel_entr(a[x], b[x]) >= a[x]*ln(r) + a[x] - r*b[x])",
            using=tangent_rel_entr.at(a="a[x]", b="b[x]", K="rel_entr(a[x], b[x])"),
        ),
    ],
    step=STEP,
)

log_sum = Claim(
    "log-sum",
    f"rel_entr(A, B) <= K for {MASSES}, K >= integral(x in mu, rel_entr(a[x], b[x]))",
    [
        Have("A >= 0, B >= 0"),
        Cases(
            {
                "A > 0, B > 0": [Step("<= K", using=tangent_integral.at(r="A/B"))],
                "A > 0, B == 0": [Have("K >= K + A", using=tangent_integral.at(r="exp(K/A)"), note="This cannot be.")],
                "A == 0, K >= 0": [],
                "A == 0, K < 0": [
                    Have("K >= K*B/(B + 1)", using=tangent_integral.at(r="-K/(B + 1)"), note="Nor can this.")
                ],
            }
        ),
    ],
    step=STEP,
)

gibbs = Claim(
    "gibbs",
    f"K >= 0 for {DENSITIES}, K == {KL}",
    [Step(">= rel_entr(1, 1)", using=log_sum.at({"a[x]": "f[x]", "b[x]": "g[x]"}, A=1, B=1))],
    step="Fano, the best Q",
)

kl_self = Claim(
    "kl-self",
    "integral(x in mu, rel_entr(f[x], f[x])) == 0 for all(x in mu, f[x] >= 0)",
    step="Fano, the best Q",
)

log_sum_pair = Claim(
    "log-sum-pair",
    f"rel_entr(A, B) + rel_entr(C, D) <= K for {MASSES}, C == integral(x in mu, c[x]), D == integral(x in mu, d[x]),"
    " all(x in mu, rel_entr(a[x], b[x]) + rel_entr(c[x], d[x]) <= k[x]), K >= integral(x in mu, k[x])",
    [
        Have(
            "all(x in mu, a[x] - b[x] <= rel_entr(a[x], b[x]))",
            using=tangent_rel_entr.at(a="a[x]", b="b[x]", r=1, K="rel_entr(a[x], b[x])"),
        ),
        Have(
            "all(x in mu, c[x] - d[x] <= rel_entr(c[x], d[x]))",
            using=tangent_rel_entr.at(a="c[x]", b="d[x]", r=1, K="rel_entr(c[x], d[x])"),
        ),
        Have("all(x in mu, rel_entr(a[x], b[x]) <= k[x] - c[x] + d[x])", note="So the first part is integrable."),
        Have("all(x in mu, rel_entr(c[x], d[x]) <= k[x] - a[x] + b[x])", note="So is the second."),
        Step(
            "<= first + second",
            using=[log_sum.at(K="first"), log_sum.at({"a[x]": "c[x]", "b[x]": "d[x]"}, A="C", B="D", K="second")],
        ),
        Step("<= integral(x in mu, k[x])"),
    ],
    let=["first = integral(x in mu, rel_entr(a[x], b[x]))", "second = integral(x in mu, rel_entr(c[x], d[x]))"],
    step=STEP,
    note="Log-sum on two parts of one integrable function.",
)

kl_convex_integral = Claim(
    "kl-convex-integral",
    "ber(P, Q) <= K for integral(t in nu, 1) == 1, P == integral(t in nu, p[t]), Q == integral(t in nu, q[t]),"
    " K >= integral(t in nu, ber(p[t], q[t]))",
    using=log_sum_pair.at(
        {"a[t]": "p[t]", "b[t]": "q[t]", "c[t]": "1 - p[t]", "d[t]": "1 - q[t]", "k[t]": "ber(p[t], q[t])"},
        mu="nu",
        A="P",
        B="Q",
        C="1 - P",
        D="1 - Q",
    ),
    let=BERNOULLI,
    step=STEP,
)

kl_convex = Claim(
    "kl-convex",
    "ber(sum(i in 1..N, p[i])/N, sum(i in 1..N, q[i])/N) <= K"
    " for N integer, N >= 1, K >= sum(i in 1..N, ber(p[i], q[i]))/N",
    using=kl_convex_integral.at({"nu[i]": "1/N"}, nu="1..N", P="sum(i in 1..N, p[i])/N", Q="sum(i in 1..N, q[i])/N"),
    let=BERNOULLI,
    step=STEP,
)

rel_entr_scaling = Claim(
    "rel-entr-scaling",
    "rel_entr(c*a, c*b) == c*K for c >= 0, K == rel_entr(a, b)",
    step=STEP,
)

data_processing_variables = Claim(
    "data-processing-variables",
    f"ber(integral(x in mu, Z[x]*f[x]), integral(x in mu, Z[x]*g[x])) <= K"
    f" for {DENSITIES}, all(x in mu, 0 <= Z[x] <= 1), K >= {KL}",
    [
        Have(
            "all(x in mu, rel_entr(Z[x]*f[x], Z[x]*g[x]) + rel_entr((1 - Z[x])*f[x], (1 - Z[x])*g[x]) == k[x])",
            using=[rel_entr_scaling.at(a="f[x]", b="g[x]", c=share, K="k[x]") for share in ("Z[x]", "1 - Z[x]")],
        ),
        Have("0 <= P <= 1, 0 <= Q <= 1"),
        Step(
            "<= K",
            using=log_sum_pair.at(
                {
                    "a[x]": "Z[x]*f[x]",
                    "b[x]": "Z[x]*g[x]",
                    "c[x]": "(1 - Z[x])*f[x]",
                    "d[x]": "(1 - Z[x])*g[x]",
                    "k[x]": "k[x]",
                },
                A="P",
                B="Q",
                C="1 - P",
                D="1 - Q",
            ),
        ),
    ],
    let=[
        BERNOULLI,
        "k[x] = rel_entr(f[x], g[x])",
        "P = integral(x in mu, Z[x]*f[x])",
        "Q = integral(x in mu, Z[x]*g[x])",
    ],
    step=STEP,
)

data_processing_events = Claim(
    "data-processing-events",
    f"ber(integral(x in mu, A[x]*f[x]), integral(x in mu, A[x]*g[x])) <= K"
    f" for {DENSITIES}, all(x in mu, A[x]^2 == A[x]), K >= {KL}",
    using=data_processing_variables.at({"Z[x]": "A[x]"}),
    let=BERNOULLI,
    step=STEP,
    note="An event is given by its indicator.",
)
