"""The slips of the transcribed notes, as printed, each with its line and its correction; and two probes."""

from proofcheck.claims.claim import Claim
from proofcheck.lemmas.bernoulli import kl_ge_linear_extended, kl_ge_quadratic, kl_ge_quadratic_extended
from proofcheck.lemmas.birge_constant import birge_scalar
from proofcheck.lemmas.inversion import fano_2_scalar, invert_linear
from proofcheck.lemmas.pinsker import kl_nonneg
from proofcheck.lemmas.two_point import data_processing_two_point

from .adaptive_rate import upper_anytime
from .coins import EPS, GAME, SIZES, kl_half_4, kl_total_scalar
from .lower_bound import kl_total, lower_bound
from .lower_bound_regret import best_mean
from .lower_bound_round import one_round_kl
from .lower_bound_visits import null_average

# False as printed.

SCALED = "0 <= p <= 1, 0 < q < 1, b > 0, b*p <= 1, b*q < 1"

range_ab_printed = Claim(
    "range-ab-printed",
    f"kl(b*p, b*q) <= kl(p, q) for {SCALED}",
    expect="refuted",
    witness={"b": 2, "p": "1/2", "q": "1/4"},
    corrected_by=data_processing_two_point,
    step="Line 14 of the notes: Fano, the framework",
    note="The variables must take values in [0, 1], not in any [a, b]. Here Z is b times a coin.",
)

fano_3_range_ab_printed = Claim(
    "fano-3-range-ab-printed",
    f"b*p <= b*q + sqrt(kl(p, q)/(-ln(b*q))) for {SCALED}",
    expect="refuted",
    witness={"b": 2, "p": "1/2", "q": "1/4"},
    corrected_by=fano_2_scalar,
    step="Line 59 of the notes: Fano, conclusion (3)",
    note="The range [a, b] breaks the conclusion too, not only its proof.",
)

invert_linear_printed = Claim(
    "invert-linear-printed",
    "p <= (ln(2) + kl(p, q))/(-ln(1/q)) for 0 <= p <= 1, 0 < q < 1",
    expect="refuted",
    witness={"p": "1/2", "q": "1/2"},
    corrected_by=invert_linear,
    step="Line 48 of the notes: Fano, step 2",
    note="The denominator has one minus sign too many.",
)

birge_printed = Claim(
    "birge-printed",
    "a <= max(0.84, kl(a, a)/ln(N)) for N integer, N >= 2, 0 < a < 1",
    expect="refuted",
    witness={"a": "9/10", "N": 2},
    corrected_by=birge_scalar,
    step="Line 71 of the notes: Birgé's version",
    note="KL(Pᵢ, Pᵢ), which is 0, stands for KL(Pᵢ, P₁).",
)

upper_random_environment_printed = Claim(
    "upper-random-environment-printed",
    "T/2 <= sqrt(2)*(sqrt(T*ln(2)/2) + ln(2)) for T integer, T >= 1",
    expect="refuted",
    witness={"T": 7},
    corrected_by=upper_anytime,
    step="Line 128 of the notes: the upper bound",
    note="If the environment tosses a coin to pick which of two experts loses, the learner's mean loss given the past"
    " is T/2, though one expert may never lose. The mean must be taken given the round's losses too.",
)

best_mean_printed = Claim(
    "best-mean-printed",
    f"s/(2*N) - eps == T*(s/(2*N) - eps) for {GAME}, {EPS}",
    expect="refuted",
    witness={"N": 2, "s": 1, "T": 2, "eps": "1/8"},
    corrected_by=best_mean,
    step="Line 184 of the notes: the best expert's mean loss",
    note="The sum over the rounds is missing inside the expectation.",
)

q_uniform_printed = Claim(
    "q-uniform-printed",
    "(1/4 - eps)*ln(1 - 4*eps) + (1/2 + eps)*ln(2 + 4*eps) <= 8*eps^2 for 0 < eps < 1/4",
    expect="refuted",
    witness={"eps": "1/8"},
    corrected_by=kl_total,
    step="Line 211 of the notes: the law Q",
    note="Q must give no loss outside the subset. With fair coins there too, the bound on the divergence fails"
    " already for N = 2 and s = T = 1.",
)

null_average_printed = Claim(
    "null-average-printed",
    "1/N == 1 for N integer, N >= 2",
    expect="refuted",
    witness={"N": 2},
    corrected_by=null_average,
    step="Line 218 of the notes: Fano's lemma",
    note="The shares of visits sum to 1; their average is 1/N.",
)

kl_half_printed = Claim(
    "kl-half-printed",
    "kl(1/2 - u, 1/2) <= 4*u^2/2 == 2*u^2 for 0 < u < 1/2",
    expect="refuted",
    witness={"u": "1/4"},
    corrected_by=kl_half_4,
    step="Line 251 of the notes: one round's divergence",
    note="This is Pinsker's inequality the wrong way round. The rest of the proof uses 4u², which is right.",
)

last_equality_printed = Claim(
    "last-equality-printed",
    f"s/N*kl(1/2 - eps*N/s, 1/2) == kl(1/2 - eps*N/s, 1/2) for {SIZES}, {EPS}",
    expect="refuted",
    witness={"N": 2, "s": 1, "eps": "1/8"},
    corrected_by=one_round_kl,
    step="Line 271 of the notes: one round's divergence",
    note="The factor s/N is dropped in the last line.",
)

# True as printed, but too weak for what follows.

fano_2_printed = Claim(
    "fano-2-printed",
    "p <= q + sqrt(N*K/(-ln(q))) for N integer, N >= 1, 0 <= p <= 1, 0 < q < 1, K >= kl(p, q)",
    using=fano_2_scalar.at(K="N*K"),
    corrected_by=fano_2_scalar,
    step="Line 56 of the notes: Fano, conclusion (2)",
    note="A sum stands under the root in place of a mean, which would cost the theorem a factor √N.",
)

one_round_weak_printed = Claim(
    "one-round-weak-printed",
    f"s/N*kl(1/2 - eps*N/s, 1/2) <= kl(1/2 - eps*N/s, 1/2) for {SIZES}, {EPS}",
    using=kl_nonneg.at(p="1/2 - eps*N/s", q="1/2"),
    corrected_by=one_round_kl,
    step="Line 249 of the notes: one round's divergence",
    note="The bound announced for one round lacks the factor s/N.",
)

one_round_weak_next_step = Claim(
    "one-round-weak-next-step",
    f"T*kl(1/2 - eps*N/s, 1/2) <= 4*N/s*eps^2*T for {GAME}, {EPS}",
    expect="refuted",
    witness={"N": 2, "s": 1, "T": 1, "eps": "1/8"},
    corrected_by=kl_total_scalar,
    step="Line 249 of the notes: the next step",
    note="Without the factor s/N, the bound on the total divergence does not follow.",
)

# Hypotheses that are missing.

kl_ge_linear_printed = Claim(
    "kl-ge-linear-printed",
    "kl(p, q) >= p*ln(1/q) - ln(2) for 0 <= p <= 1, 0 <= q <= 1",
    expect="undefined",
    witness={"p": 0, "q": 0},
    corrected_by=kl_ge_linear_extended,
    step="Line 43 of the notes: Fano, step 2",
    note="At q = 0 and q = 1 the line needs the conventions of measure theory.",
)

kl_ge_quadratic_printed = Claim(
    "kl-ge-quadratic-printed",
    "kl(p, q) >= ln(1/q)*(p - q)^2 for 0 <= p <= 1, 0 <= q <= 1",
    expect="undefined",
    witness={"p": 0, "q": 0},
    corrected_by=kl_ge_quadratic_extended,
    step="Line 43 of the notes: Fano, step 2",
    note="At q = 0 and q = 1 the line needs the conventions of measure theory.",
)

fano_2_at_q_one = Claim(
    "fano-2-at-q-one",
    "p <= q + sqrt(K/(-ln(q))) for 0 <= p <= 1, q == 1, K >= 0",
    expect="undefined",
    witness={"p": 1, "q": 1, "K": 0},
    corrected_by=fano_2_scalar,
    step="Line 56 of the notes: Fano, conclusion (2)",
    note="The three conclusions omit 0 < q < 1.",
)

# No slips: these show that a true claim cannot be improved.

kl_ge_quadratic_inflated = Claim(
    "kl-ge-quadratic-inflated",
    "kl(p, q) >= 1.001*ln(1/q)*(p - q)^2 for 0 <= p <= 1, 0 < q < 1",
    expect="refuted",
    witness={"p": 1, "q": "1/10000"},
    step="Beyond the notes",
    note="The factor 1 in front of ln(1/q) cannot be raised even to 1.001.",
    probes=kl_ge_quadratic,
)

threshold_dropped = Claim(
    "threshold-dropped",
    f"s*T/N >= sqrt(s*T*ln(N)/N)/32 for {GAME}, s*T < N",
    expect="refuted",
    witness={"N": 195, "s": 1, "T": 1},
    step="Beyond the notes",
    note="The threshold on T cannot be dropped: for sT < N the value of the game is sT/N, which can be below the"
    " bound.",
    probes=lower_bound,
)
