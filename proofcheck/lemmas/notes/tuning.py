"""The end of the lower bound's proof: the choice of eps, the constant 1/32, and the threshold on T."""

from proofcheck.claims.claim import Claim, Have, Step
from proofcheck.lemmas.inversion import fano_2_partition_scalar

from .coins import EPS, GAME, kl_total_scalar

TOGETHER, CHOICE, CHECK = "Lower bound, putting together", "Lower bound, choosing ε", "Lower bound, the threshold"
THRESHOLD = "T > N*ln(N)/(16*s)"
SLOPE = "sqrt(4*N*T/(s*ln(N)))"  # the notes' c

# What the argument about distributions leaves: p is the mean share of visits to the favoured expert, V the regret.
AFTER_FANO = "0 <= p <= 1, kl(p, 1/N) <= T*s/N*kl(1/2 - U, 1/2), V >= T*U*s/N*(1 - p)"
NOTES_BIAS = "U = sqrt(N*ln(N)/(s*T))/8"

regret_algebra = Claim(
    "regret-algebra",
    f"T*s/(2*N) - eps*T*p - T*(s/(2*N) - eps) == T*eps*(1 - p) for {GAME}, {EPS}, 0 <= p <= 1",
    step="Lower bound, regret and visits",
)

visits_bound_scalar = Claim(
    "visits-bound-scalar",
    f"p <= 1/N + sqrt(4*N*T*eps^2/(s*ln(N))) for {GAME}, {EPS}, 0 <= p <= 1, kl(p, 1/N) <= 4*N*T*eps^2/s",
    [Step("<= 1/N + sqrt(4*N*T*eps^2/s/ln(N))", using=fano_2_partition_scalar.at(K="4*N*T*eps^2/s"))],
    step=TOGETHER,
)

half_bound = Claim(
    "half-bound",
    "1 - 1/N >= 1/2 for N integer, N >= 2",
    step=TOGETHER,
    note="This is tight only for N = 2. Keeping 1 - 1/N would gain a factor of up to 4 in the theorem.",
)

parabola_form = Claim(
    "parabola-form",
    f"T*eps*(1 - 1/N - sqrt(4*N*T*eps^2/(s*ln(N)))) >= T*eps*(1/2 - {SLOPE}*eps) for {GAME}, eps > 0",
    [Step(f"== T*eps*(1 - 1/N - {SLOPE}*eps)"), Step(f">= T*eps*(1/2 - {SLOPE}*eps)", using=half_bound)],
    step=TOGETHER,
)

general_parabola = Claim(
    "general-parabola",
    "w*(a - b*w) <= a^2/(4*b) for b > 0",
    [Step("== a^2/(4*b) - b*(w - a/(2*b))^2"), Step("<= a^2/(4*b)")],
    step=CHOICE,
)

parabola_max = Claim(
    "parabola-max",
    "eps*(1/2 - c*eps) <= 1/(16*c) for c > 0",
    using=general_parabola.at(w="eps", a="1/2", b="c"),
    step=CHOICE,
    note="No ε does better than 1/(4c).",
)

parabola_value = Claim("parabola-value", "T/(4*c)*(1/2 - c/(4*c)) == T/(4*c)/4 for c > 0, T >= 1", step=CHOICE)

eps_value = Claim("eps-value", f"1/(4*{SLOPE}) == sqrt(s*ln(N)/(N*T))/8 for {GAME}", step=CHOICE)

final_constant = Claim("final-constant", f"T/(16*{SLOPE}) == sqrt(s*T*ln(N)/N)/32 for {GAME}", step=CHOICE)

threshold_sufficient = Claim("threshold-sufficient", f"1/(4*{SLOPE}) < s/(2*N) for {GAME}, {THRESHOLD}", step=CHECK)

threshold_necessary = Claim("threshold-necessary", f"{THRESHOLD} for {GAME}, 1/(4*{SLOPE}) < s/(2*N)", step=CHECK)

tuning = Claim(
    "tuning",
    f"V >= sqrt(s*T*ln(N)/N)/32 for {GAME}, {THRESHOLD}, {AFTER_FANO}",
    [
        Have("0 < eps < s/(2*N)", using=threshold_sufficient),
        Have("U == eps*N/s", using=eps_value),
        Have("kl(p, 1/N) <= 4*N*T*eps^2/s", using=kl_total_scalar.at(eps="eps")),
        Step(">= T*eps*(1 - p)"),
        Step(">= T*eps*(1 - 1/N - sqrt(4*N*T*eps^2/(s*ln(N))))", using=visits_bound_scalar.at(eps="eps")),
        Step(">= T*eps*(1/2 - c*eps)", using=parabola_form.at(eps="eps")),
        Step("== T/(16*c)", using=parabola_value.at(c="c")),
        Step("== sqrt(s*T*ln(N)/N)/32", using=final_constant),
    ],
    let=[NOTES_BIAS, f"c = {SLOPE}", "eps = 1/(4*c)"],
    step=CHOICE,
    note="All the algebra between Fano's inequality and the theorem.",
)

uniform_play_beats_bound = Claim(
    "uniform-play-beats-bound",
    f"s*T/N < sqrt(s*T*ln(N)/N)/32 for {GAME}, T < N*ln(N)/(1024*s)",
    step="Beyond the notes",
    note="Uniform play has regret at most sT/N, so the theorem is false for these T.",
)

uniform_play_meets_bound = Claim(
    "uniform-play-meets-bound",
    f"s*T/N >= sqrt(s*T*ln(N)/N)/32 for {GAME}, T >= N*ln(N)/(1024*s)",
    step="Beyond the notes",
)

below_threshold_half = Claim(
    "below-threshold-half",
    f"sqrt(s*T*ln(N)/N)/32 <= 1/2 for {GAME}, ln(N) <= 64, T <= N*ln(N)/(16*s)",
    [Step("<= ln(N)/128"), Step("<= 1/2")],
    step="Beyond the notes",
)
