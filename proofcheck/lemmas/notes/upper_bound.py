"""The regret of the learner's actual draws, in expectation and with high probability.

F[t - 1] holds the past and the losses of round t, which the environment picks without seeing the draw I[t]. They may
answer the earlier draws, and may be random.
"""

from proofcheck.claims.claim import Claim, Have, Obtain, Step
from proofcheck.lemmas.probability.martingales import hoeffding_azuma

from .adaptive_rate import upper_anytime
from .coins import GAME
from .in_passing import tower_first
from .small_loss import LOSSES, RATE, SPARSE

STEP = "Upper bound, consequences"
PLAY = (
    f"F filtration, l random, I random, {LOSSES}, all(t in 1..T, all(j in 1..N, measurable(l[t, j], F[t - 1]))),"
    " all(t in 1..T, I[t] in 1..N), all(t in 1..T, measurable(I[t], F[t])),"
    " all(t in 1..T, all(j in 1..N, P(I[t] == j | F[t - 1]) == p[t, j]))"
)
MEAN = "mean[t] = sum(j in 1..N, p[t, j]*l[t, j])"
SUFFERED = "sum(t in 1..T, l[t, I[t]])"

# Any strategy whose mean losses exceed some benchmark Y by at most B.
ANY_STRATEGY = f"N integer, T integer, T >= 1, p random, {PLAY}, Y random, sum(t in 1..T, mean[t]) - Y <= B"
_LUCK = "luck[t] = l[t, I[t]] - mean[t]"
_ROUNDS = [
    Have("all(t in 1..T, 0 <= l[t, I[t]] <= 1)"),
    Have(
        "all(t in 1..T, E(l[t, I[t]] | F[t - 1]) == mean[t])",
        using=tower_first.at({"L[j]": "l[t, j]", "p[j]": "p[t, j]"}, I="I[t]", t="t - 1"),
    ),
    Have("all(t in 1..T, 0 <= mean[t] <= 1)", derivation=Have("0 <= E(l[t, I[t]] | F[t - 1]) <= 1")),
    Have(f"{SUFFERED} - Y <= sum(t in 1..T, luck[t]) + B"),
]

regret_expectation = Claim(
    "regret-expectation",
    f"E({SUFFERED} - Y) <= B for {ANY_STRATEGY}",
    [
        *_ROUNDS,
        Have("all(t in 1..T, E(l[t, I[t]]) == E(mean[t]))", note="The tower rule."),
        Have("all(t in 1..T, E(luck[t]) == 0)"),
        Have("E(sum(t in 1..T, luck[t])) == 0", derivation=Step("== sum(t in 1..T, E(luck[t]))")),
        Step("<= E(sum(t in 1..T, luck[t])) + B"),
    ],
    let=[MEAN, _LUCK],
    step=STEP,
    note="A bound on the mean losses of any strategy holds for its expected losses.",
)

azuma_level = Claim(
    "azuma-level",
    "exp(-2*sqrt(T/2*ln(1/d))^2/T) == d for T integer, T >= 1, 0 < d < 1",
    step=STEP,
)

regret_high_probability = Claim(
    "regret-high-probability",
    f"P({SUFFERED} - Y <= B + sqrt(T/2*ln(1/d))) >= 1 - d for {ANY_STRATEGY}, 0 < d < 1",
    [
        *_ROUNDS,
        Have(
            "all(t in 1..T, measurable(mean[t], F[t - 1]))",
            derivation=Have("measurable(E(l[t, I[t]] | F[t - 1]), F[t - 1])"),
        ),
        Have("all(t in 1..T, measurable(luck[t], F[t]))"),
        Have("all(t in 1..T, E(luck[t] | F[t - 1]) == 0)"),
        Step(">= 1 - P(sum(t in 1..T, luck[t]) >= x)"),
        Step(
            ">= 1 - exp(-2*x^2/T)",
            using=hoeffding_azuma.at({"D[t]": "luck[t]", "A[t]": "-mean[t]", "c[t]": 1}, v="T"),
            note="Each round's luck lies in an interval of length 1 that is known before the draw.",
        ),
        Step("== 1 - d", using=azuma_level),
    ],
    let=[MEAN, _LUCK, "x = sqrt(T/2*ln(1/d))"],
    step=STEP,
    note="With probability 1 - d, the draws of any strategy cost at most √((T/2) ln(1/d)) more.",
)

# The strategy of `upper-anytime`: exponential weights, at the rate eta[t] in round t.
EXPONENTIAL_WEIGHTS = [
    "L[n, j] = sum(r in 1..n, l[r, j])",
    "eta[t] = ln(1 + sqrt(N*ln(N)/s)/sqrt(t))",
    "w[t, j] = exp(-eta[t]*L[t - 1, j])",
    "p[t, j] = w[t, j]/sum(i in 1..N, w[t, i])",
    f"regret = {SUFFERED} - min(k in 1..N, L[T, k])",
    MEAN,
]
BOUND = f"2*({RATE} + ln(N))"
_BENCHMARK = {"Y": "min(k in 1..N, L[T, k])", "B": BOUND}
_GUARANTEE = Have(
    f"sum(t in 1..T, mean[t]) - min(k in 1..N, L[T, k]) <= {BOUND}",
    derivation=[
        Have("all(t in 1..T, sum(i in 1..N, w[t, i]) > 0)"),
        Have("all(t in 1..T, mean[t] == sum(j in 1..N, w[t, j]*l[t, j])/sum(j in 1..N, w[t, j]))"),
        Obtain("exists(best in 1..N, L[T, best] == min(k in 1..N, L[T, k]))"),
        Step("== sum(t in 1..T, sum(j in 1..N, w[t, j]*l[t, j])/sum(j in 1..N, w[t, j])) - L[T, best]"),
        Step(f"<= {BOUND}", using=upper_anytime.at(k="best")),
    ],
    note="The bound on the mean losses holds at every outcome.",
)

upper_expectation = Claim(
    "upper-expectation",
    f"E(regret) <= {BOUND} for {GAME}, {PLAY}, {SPARSE}",
    [_GUARANTEE, Step(f"<= {BOUND}", using=regret_expectation.at(_BENCHMARK))],
    let=EXPONENTIAL_WEIGHTS,
    step=STEP,
    note="The expected regret of exponential weights, against any environment.",
)

upper_high_probability = Claim(
    "upper-high-probability",
    f"P(regret <= {BOUND} + sqrt(T/2*ln(1/d))) >= 1 - d for {GAME}, {PLAY}, {SPARSE}, 0 < d < 1",
    [_GUARANTEE, Step(">= 1 - d", using=regret_high_probability.at(_BENCHMARK))],
    let=EXPONENTIAL_WEIGHTS,
    step=STEP,
    note="The same bound with high probability, by the Hoeffding-Azuma inequality.",
)
