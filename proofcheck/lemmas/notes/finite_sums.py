"""Plain facts about finite sums and products, which the lower bound cites where its own terms are long."""

from proofcheck.claims.claim import Cases, Claim, Have, Step
from proofcheck.lemmas.mixtures import joint_convexity

STEP = "Background"
PLACE = "N integer, k integer, 1 <= k <= N"

single_term = Claim("single-term", f"sum(j in 1..N, ind(j == k)*y[j]) == y[k] for {PLACE}", step=STEP)

one_below = Claim(
    "one-below",
    f"sum(j in 1..N, (m - eps*ind(j == k))*y[j]) == m - eps*y[k] for {PLACE}, sum(j in 1..N, y[j]) == 1",
    [
        Step("== m*sum(j in 1..N, y[j]) - eps*sum(j in 1..N, ind(j == k)*y[j])"),
        Step("== m - eps*y[k]", using=single_term.at()),
    ],
    step=STEP,
)

common_factor = Claim(
    "common-factor", "sum(c in C, y[c]) == sum(c in C, m[c])*r for all(c in C, y[c] == m[c]*r)", step=STEP
)

zero_factor = Claim(
    "zero-factor",
    f"prod(j in 1..N, f[j]) == 0 for {PLACE}, f[k] == 0",
    Step("== prod(j in 1..k - 1, f[j])*f[k]*prod(j in k + 1..N, f[j])"),
    step=STEP,
)

too_many = Claim(
    "too-many",
    "F == 0 for N integer, sum(j in 1..N, y[j]) > sum(j in 1..N, m[j]), all(j in 1..N, f[j] == 0 if y[j] > m[j])",
    [
        Have(
            "all(k in 1..N, F^2*y[k] <= F^2*m[k])",
            derivation=Cases({"y[k] <= m[k]": [], "y[k] > m[k]": Have("F == 0", using=zero_factor.at())}),
        ),
        Have("F^2*sum(j in 1..N, y[j]) <= F^2*sum(j in 1..N, m[j])"),
    ],
    let="F = prod(j in 1..N, f[j])",
    witness={"N": 1, "y[1]": 1, "m[1]": 0, "f[1]": 0},
    step=STEP,
)

single_factor = Claim(
    "single-factor",
    f"prod(j in 1..N, f[j]) == prod(j in 1..N, g[j])*r for {PLACE}, f[k] == g[k]*r,"
    " all(j in 1..k - 1, f[j] == g[j]), all(j in k + 1..N, f[j] == g[j])",
    [
        Have("prod(j in 1..N, g[j]) == prod(j in 1..k - 1, g[j])*g[k]*prod(j in k + 1..N, g[j])"),
        Have("prod(j in 1..k - 1, f[j]) == prod(j in 1..k - 1, g[j])"),
        Have("prod(j in k + 1..N, f[j]) == prod(j in k + 1..N, g[j])"),
        Step("== prod(j in 1..k - 1, f[j])*f[k]*prod(j in k + 1..N, f[j])"),
    ],
    step=STEP,
)

mixture_mean = Claim(
    "mixture-mean",
    "sum(x in X, sum(c in C, f[c, x])/B*y[x]) == r*sum(c in C, m[c])/B"
    " for B > 0, all(c in C, sum(x in X, f[c, x]*y[x]) == m[c]*r)",
    Step("== sum(c in C, sum(x in X, f[c, x]*y[x]))/B"),
    step=STEP,
)

mixture_kl = Claim(
    "mixture-kl",
    "sum(x in X, rel_entr(sum(c in C, f[c, x])/B, sum(c in C, g[c, x])/B)) <= K/B"
    " for B > 0, all(c in C, sum(x in X, f[c, x]) == 1), all(c in C, sum(x in X, g[c, x]) == 1),"
    " K == sum(c in C, sum(x in X, rel_entr(f[c, x], g[c, x])))",
    [
        Have("all(x in X, sum(c in C, f[c, x])/B == F(x)), all(x in X, sum(c in C, g[c, x])/B == G(x))"),
        Have(
            "sum(x in X, rel_entr(F(x), G(x))) <= K/B",
            using=joint_convexity.at({"w[c]": "1/B", "mu[x]": 1}, I="C", mu="X", K="K/B"),
        ),
        Step("== sum(x in X, rel_entr(F(x), G(x)))"),
    ],
    let=["F(x) = sum(c in C, 1/B*f[c, x])", "G(x) = sum(c in C, 1/B*g[c, x])"],
    witness={"X": 2, "C": 2, "B": 2, "K": "2*ln(2)", "f[c, x]": "ind(c == x)", "g[c, x]": "1/2"},
    step=STEP,
    note="Joint convexity with equal weights.",
)
