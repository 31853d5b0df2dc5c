"""One round of the sparse game: each expert's mean loss, and the divergence from the fair law."""

from proofcheck.claims.claim import Cases, Claim, Have, Step
from proofcheck.lemmas.mixtures import joint_convexity

from .coins import LAWS, ONE_ROUND, SIZES, subset_ratio
from .lower_bound_model import BIAS, LETS, example, subset_mixture

ROUND = f"{SIZES}, {BIAS}, i integer, 1 <= i <= N"
SAME = "same(i, j) = max(0, 1 - abs(i - j))"  # for whole numbers, 1 if they are equal and else 0
DIVERGENCE = "K1[i] = sum(x in X, rel_entr(p[u, i, x], p[0, 1, x]))"

_ANOTHER_EXPERT: list[Have | Step] = [
    Have("same(i, j) == 0, both[c] == m[c, i]*m[c, j]/4"),
    Step("== (1 + 2*u*m[c, i])*sum(x in X, k[c, x]*l[x, j]) - 4*u*m[c, i]*both[c]"),
]

marginals = Claim(
    "marginals",
    f"sum(x in X, p[u, i, x]*l[x, j]) == s/(2*N) - eps*same(i, j) for {ROUND}, j integer, 1 <= j <= N",
    [
        Have(
            "all(c in C, loss[c] == (1/2 - u*same(i, j))*m[c, j])",
            derivation=Cases(
                {
                    "j == i": [Step("== (1 - 2*u*m[c, j])*sum(x in X, k[c, x]*l[x, j])")],
                    "j < i": _ANOTHER_EXPERT,
                    "j > i": _ANOTHER_EXPERT,
                }
            ),
        ),
        Step("== sum(c in C, loss[c])/binomial(N, s)"),
        Step("== (1/2 - u*same(i, j))*sum(c in C, m[c, j])/binomial(N, s)"),
        Step("== (1/2 - u*same(i, j))*binomial(N - 1, s - 1)/binomial(N, s)"),
        Step("== (1/2 - u*same(i, j))*s/N", using=subset_ratio),
    ],
    using=subset_mixture,
    let=[
        *LETS,
        SAME,
        "loss[c] = sum(x in X, k[c, x]*tilt[u, i, c, x]*l[x, j])",
        "both[c] = sum(x in X, k[c, x]*l[x, i]*l[x, j])",
    ],
    witness=example,
    step=LAWS,
)

tilt_divergence = Claim(
    "tilt-divergence",
    "rel_entr(k*(1 + 2*u*m*(1 - 2*l)), k) == m*k*((1 - l)*(1 + 2*u)*ln(1 + 2*u) + l*(1 - 2*u)*ln(1 - 2*u))"
    f" for {BIAS}, k >= 0, m^2 == m, l^2 == l",
    Cases({"m == 0": [], "m == 1, l == 0": [], "m == 1, l == 1": []}),
    step=ONE_ROUND,
)

component_kl = Claim(
    "component-kl",
    f"sum(x in X, rel_entr(k[x]*(1 + 2*u*m*(1 - 2*l[x])), k[x])) == m*kl(1/2 - u, 1/2) for {BIAS}, m^2 == m,"
    " all(x in X, l[x]^2 == l[x]), all(x in X, k[x] >= 0), sum(x in X, k[x]) == 1, sum(x in X, k[x]*l[x]) == m/2",
    [
        Step(
            "== m*(up*sum(x in X, k[x]) + (down - up)*sum(x in X, k[x]*l[x]))",
            using=tilt_divergence.at(k="k[x]", l="l[x]").each("x in X"),
        ),
        Step("== m*(up + (down - up)*m/2)"),
        Step("== m*(up + down)/2"),
    ],
    let=["up = (1 + 2*u)*ln(1 + 2*u)", "down = (1 - 2*u)*ln(1 - 2*u)"],
    step=ONE_ROUND,
    note="A subset counts only if it holds the favoured expert (m = 1), and then only through that expert's coin.",
)

_COMPONENT = "component[c] = sum(x in X, rel_entr(k[c, x]*tilt[u, i, c, x], k[c, x]))"

mixture_convexity = Claim(
    "mixture-convexity",
    f"K1[i] <= sum(c in C, component[c])/binomial(N, s) for {ROUND}",
    [
        Have("all(c in C, all(x in X, tilt[u, i, c, x] > 0))"),
        Have(
            "all(c in C, sum(x in X, k[c, x]*tilt[u, i, c, x]) == 1)",
            derivation=Step("== (1 + 2*u*m[c, i])*sum(x in X, k[c, x]) - 4*u*m[c, i]*sum(x in X, k[c, x]*l[x, i])"),
        ),
        Have("all(x in X, p[u, i, x] == tilted[x]), all(x in X, p[0, 1, x] == fair[x])"),
        Have(
            "sum(x in X, rel_entr(tilted[x], fair[x])) <= sum(c in C, component[c])/binomial(N, s)",
            using=joint_convexity.at(
                {"w[c]": "1/binomial(N, s)", "f[c, x]": "k[c, x]*tilt[u, i, c, x]", "g[c, x]": "k[c, x]", "mu[x]": 1},
                I="C",
                mu="X",
                K="sum(c in C, component[c])/binomial(N, s)",
            ),
        ),
        Step("== sum(x in X, rel_entr(tilted[x], fair[x]))"),
    ],
    using=subset_mixture,
    let=[
        *LETS,
        DIVERGENCE,
        _COMPONENT,
        "tilted[x] = sum(c in C, 1/binomial(N, s)*(k[c, x]*tilt[u, i, c, x]))",
        "fair[x] = sum(c in C, 1/binomial(N, s)*k[c, x])",
    ],
    witness=example,
    step=ONE_ROUND,
)

one_round_kl = Claim(
    "one-round-kl",
    f"K1[i] <= s/N*kl(1/2 - u, 1/2) for {ROUND}",
    [
        Step("<= sum(c in C, component[c])/binomial(N, s)", using=mixture_convexity.at()),
        Step(
            "== sum(c in C, m[c, i])*kl(1/2 - u, 1/2)/binomial(N, s)",
            using=component_kl.at({"k[x]": "k[c, x]", "l[x]": "l[x, i]"}, m="m[c, i]").each("c in C"),
        ),
        Step("== binomial(N - 1, s - 1)/binomial(N, s)*kl(1/2 - u, 1/2)"),
        Step("== s/N*kl(1/2 - u, 1/2)", using=subset_ratio),
    ],
    using=subset_mixture,
    let=[*LETS, DIVERGENCE, _COMPONENT],
    witness=example,
    step=ONE_ROUND,
)
