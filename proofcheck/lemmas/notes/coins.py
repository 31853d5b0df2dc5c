"""The laws of one round: the favoured coin, the count of subsets, and the divergence from a fair coin."""

from proofcheck.claims.claim import Cases, Claim, Step
from proofcheck.lemmas.logarithm import ln_upper
from proofcheck.lemmas.pinsker import PHI, refined_pinsker

# The standing hypotheses of the lower bound's proof.
SIZES = "N integer, s integer, N >= 2, 1 <= s <= N"
GAME = f"{SIZES}, T integer, T >= 1"
EPS = "0 < eps < s/(2*N)"

LAWS, ONE_ROUND = "Lower bound, the laws Pᵢ", "Lower bound, one round's divergence"

favoured_parameter = Claim("favoured-parameter", f"0 < 1/2 - eps*N/s < 1/2 for {SIZES}, {EPS}", step=LAWS)

marginal_mean = Claim(
    "marginal-mean",
    f"s/N*(1/2 - eps*N/s) == s/(2*N) - eps for {SIZES}, {EPS}",
    step=LAWS,
    note="The favoured expert is in the subset with chance s/N, and then its coin is tossed.",
)

subset_ratio = Claim(
    "subset-ratio",
    "binomial(N - 1, s - 1)/binomial(N, s) == s/N for N integer, s integer, 1 <= s <= N",
    [
        Step("== (factorial(N - 1)/factorial(N))*(factorial(s)/factorial(s - 1))"),
        Step("== s/N", note="n! = n*(n - 1)!"),
    ],
    step=ONE_ROUND,
)

subset_count = Claim(
    "subset-count",
    "binomial(N - 1, s - 1) + binomial(N - 1, s) == binomial(N, s) for N integer, s integer, 1 <= s <= N - 1",
    step=ONE_ROUND,
    note="The subsets with the favoured expert, and those without.",
)

kl_half_formula = Claim(
    "kl-half-formula",
    "kl(1/2 - u, 1/2) == (1/2 - u)*ln(1 - 2*u) + (1/2 + u)*ln(1 + 2*u) for 0 < u < 1/2",
    step=ONE_ROUND,
)

kl_half_4 = Claim(
    "kl-half-4",
    "kl(1/2 - u, 1/2) <= 4*u^2 for 0 <= u <= 1/2",
    Cases(
        {
            "u == 0": [],
            "u == 1/2": [],
            "0 < u < 1/2": [
                Step("== (1/2 - u)*ln(1 - 2*u) + (1/2 + u)*ln(1 + 2*u)", using=kl_half_formula),
                Step(
                    "<= (1/2 - u)*(-2*u) + (1/2 + u)*(2*u)",
                    using=[ln_upper.at(x="1 - 2*u"), ln_upper.at(x="1 + 2*u")],
                ),
                Step("== 4*u^2"),
            ],
        }
    ),
    step=ONE_ROUND,
    sharper="kl-half-sharp",
    note="The best constant is 4 ln 2, which is about 2.77.",
)

kl_eps = Claim(
    "kl-eps",
    f"kl(1/2 - eps*N/s, 1/2) <= 4*N^2*eps^2/s^2 for {SIZES}, {EPS}",
    [Step("<= 4*(eps*N/s)^2", using=kl_half_4.at(u="eps*N/s")), Step("== 4*N^2*eps^2/s^2")],
    step=ONE_ROUND,
)

kl_total_scalar = Claim(
    "kl-total-scalar",
    f"T*s/N*kl(1/2 - eps*N/s, 1/2) <= 4*N/s*eps^2*T for {GAME}, {EPS}",
    [Step("<= T*s/N*(4*N^2*eps^2/s^2)", using=kl_eps), Step("== 4*N/s*eps^2*T")],
    step="Lower bound, the total divergence",
)

kl_half_reverse = Claim(
    "kl-half-reverse",
    "kl(1/2 - u, 1/2) > 2*u^2 for 0 < u <= 1/2",
    step=ONE_ROUND,
    note="The printed bound 2u² fails at every u.",
)

kl_half_slope = Claim(
    "kl-half-slope",
    "u*ln((1 + 2*u)/(1 - 2*u)) >= 2*kl(1/2 - u, 1/2) for 0 <= u < 1/2",
    Cases(
        {
            "u == 0": [],
            "u > 0": [
                Step("== 2*kl(1/2 - u, 1/2) + 2*(kl(1/2, 1/2 - u) - phi(1/2 - u)*u^2)"),
                Step(">= 2*kl(1/2 - u, 1/2)", using=refined_pinsker.at(p="1/2", q="1/2 - u")),
            ],
        }
    ),
    let=PHI,
    step="Beyond the notes",
    note="This is the sign of the derivative of kl(1/2 - u, 1/2)/u².",
)

kl_half_ratio_increasing = Claim(
    "kl-half-ratio-increasing",
    "kl(1/2 - u, 1/2)/u^2 <= kl(1/2 - v, 1/2)/v^2 for 0 < u <= v <= 1/2",
    using=kl_half_slope,
    step="Beyond the notes",
)

kl_half_sharp = Claim(
    "kl-half-sharp",
    "kl(1/2 - u, 1/2) <= 4*ln(2)*u^2 for 0 <= u <= 1/2",
    Cases(
        {
            "u == 0": [],
            "u > 0": [
                Step("<= kl(0, 1/2)/(1/2)^2*u^2", using=kl_half_ratio_increasing.at(v="1/2")),
                Step("== 4*ln(2)*u^2"),
            ],
        }
    ),
    step="Beyond the notes",
)

kl_half_277 = Claim(
    "kl-half-277",
    "kl(1/2 - u, 1/2) <= 2.77*u^2 for 0 <= u <= 1/2",
    expect="refuted",
    witness={"u": "1/2"},
    step="Beyond the notes",
    note="The constant 4 ln 2 = 2.7725… cannot be lowered even to 2.77.",
    probes=kl_half_sharp,
)

one_round_kl_2_1 = Claim(
    "one-round-kl-2-1",
    "kl(1/4 - eps, 1/4) < (1/4 - eps)*ln(1 - 4*eps) + (1/2 + eps)*ln(1 + 2*eps) < kl(1/2 - 2*eps, 1/2)/2"
    " for 0 < eps < 1/4",
    step="Beyond the notes",
    note="For N = 2 and s = 1, one round's divergence lies strictly between a marginal's and the convexity bound.",
)
