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
ANY_STRATEGY = f"N integer, T integer, T >= 1, p random, {PLAY}"
MEAN = "mean[t] = sum(j in 1..N, p[t, j]*l[t, j])"

# The strategy of `upper-anytime`: exponential weights, at the rate eta[t] in round t.
STRATEGY = [
    "L[n, j] = sum(r in 1..n, l[r, j])",
    "eta[t] = ln(1 + sqrt(N*ln(N)/s)/sqrt(t))",
    "p[t, j] = exp(-eta[t]*L[t - 1, j])/sum(i in 1..N, exp(-eta[t]*L[t - 1, i]))",
    "regret = sum(t in 1..T, l[t, I[t]]) - min(k in 1..N, L[T, k])",
    MEAN,
]
BOUND = f"2*({RATE} + ln(N))"

_BOUNDED = Have("all(t in 1..T, 0 <= l[t, I[t]] <= 1)")
_CONDITIONAL_MEANS = Have(
    "all(t in 1..T, E(l[t, I[t]] | F[t - 1]) == mean[t])",
    using=tower_first.at({"L[j]": "l[t, j]", "p[j]": "p[t, j]"}, I="I[t]", t="t - 1"),
)

drawn_losses_mean = Claim(
    "drawn-losses-mean",
    f"E(sum(t in 1..T, l[t, I[t]] - mean[t])) == 0 for {ANY_STRATEGY}",
    [
        _BOUNDED,
        _CONDITIONAL_MEANS,
        Have("all(t in 1..T, E(l[t, I[t]]) == E(mean[t]))", note="The tower rule."),
        Have("all(t in 1..T, E(l[t, I[t]] - mean[t]) == 0)"),
        Step("== sum(t in 1..T, E(l[t, I[t]] - mean[t]))"),
    ],
    let=MEAN,
    step=STEP,
    note="For any strategy, the draws cost nothing on average.",
)

drawn_losses_tail = Claim(
    "drawn-losses-tail",
    f"P(sum(t in 1..T, l[t, I[t]] - mean[t]) >= x) <= exp(-2*x^2/T) for {ANY_STRATEGY}, x >= 0",
    [
        _BOUNDED,
        _CONDITIONAL_MEANS,
        Have("all(t in 1..T, 0 <= mean[t] <= 1)", derivation=Have("0 <= E(l[t, I[t]] | F[t - 1]) <= 1")),
        Have("all(t in 1..T, measurable(mean[t], F[t - 1]))"),
        Have("all(t in 1..T, measurable(l[t, I[t]], F[t]))"),
        Have("all(t in 1..T, E(l[t, I[t]] - mean[t] | F[t - 1]) == 0)"),
        Step(
            "<= exp(-2*x^2/T)",
            using=hoeffding_azuma.at({"D[t]": "l[t, I[t]] - mean[t]", "A[t]": "-mean[t]", "c[t]": 1}, v="T"),
        ),
    ],
    let=MEAN,
    step=STEP,
    note="For any strategy: each increment has mean 0, and lies in a known interval of length 1.",
)

azuma_level = Claim(
    "azuma-level",
    "exp(-2*sqrt(T/2*ln(1/d))^2/T) == d for T integer, T >= 1, 0 < d < 1",
    step=STEP,
)

_LUCK = "sum(t in 1..T, l[t, I[t]] - mean[t])"
_GUARANTEE = Have(
    f"regret <= {_LUCK} + {BOUND}",
    derivation=[
        Obtain("exists(best in 1..N, L[T, best] == min(k in 1..N, L[T, k]))"),
        Have(f"sum(t in 1..T, mean[t]) - L[T, best] <= {BOUND}", using=upper_anytime.at(k="best")),
    ],
    note="The bound on the mean losses holds at every outcome.",
)

upper_expectation = Claim(
    "upper-expectation",
    f"E(regret) <= {BOUND} for {GAME}, {PLAY}, {SPARSE}",
    [_GUARANTEE, Have(f"E({_LUCK}) == 0", using=drawn_losses_mean.at())],
    let=STRATEGY,
    step=STEP,
    note="The expected regret of exponential weights, against any environment.",
)

upper_high_probability = Claim(
    "upper-high-probability",
    f"P(regret <= {BOUND} + sqrt(T/2*ln(1/d))) >= 1 - d for {GAME}, {PLAY}, {SPARSE}, 0 < d < 1",
    [
        _GUARANTEE,
        Step(f">= 1 - P({_LUCK} >= x)"),
        Step(">= 1 - exp(-2*x^2/T)", using=drawn_losses_tail.at()),
        Step("== 1 - d", using=azuma_level),
    ],
    let=[*STRATEGY, "x = sqrt(T/2*ln(1/d))"],
    step=STEP,
    note="The same bound with high probability, by the Hoeffding-Azuma inequality.",
)
