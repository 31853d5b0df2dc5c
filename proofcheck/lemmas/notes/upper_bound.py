"""What an upper bound on the regret, with any constant C, gives in expectation and with high probability."""

from functools import partial

from proofcheck.claims.claim import Assumption, Claim, Have, Step
from proofcheck.models.instances import play_instances, smallest_play

from .coins import GAME
from .small_loss import RATE

# Pr is the law of the plays. In round t of o the learner draws from the law p[o, t, .], I[o, t, .] marks the expert
# drawn, and the losses l[o, t, .] may answer the earlier draws. best[o] is the loss of the best expert.
PLAYS = [
    "suffered(o) = sum(t in 1..T, sum(j in 1..N, I[o, t, j]*l[o, t, j]))",
    "expected(o) = sum(t in 1..T, sum(j in 1..N, p[o, t, j]*l[o, t, j]))",
    f"bound = C*({RATE} + ln(N))",
]
GUARANTEE = "integral(o in Pr, 1) == 1, all(o in Pr, expected(o) - best[o] <= bound)"
CONSEQUENCES = "Upper bound, consequences"


def _coin_toss(**more: str) -> dict[str, object]:
    return {**smallest_play(), "C": 1, "best[1]": 0, "best[2]": 0, **more}


fresh_draws = Assumption(
    "fresh-draws",
    "all(t in 1..T, all(j in 1..N,"
    " integral(o in Pr, I[o, t, j]*l[o, t, j]) == integral(o in Pr, p[o, t, j]*l[o, t, j])))",
    fixed="N T",
    reason="The learner's draw in a round has the law p, given the past and that round's losses.",
    instances=play_instances,
    step=CONSEQUENCES,
)

mean_by_rounds = Claim(
    "mean-by-rounds",
    "integral(o in Pr, sum(t in 1..T, sum(j in 1..N, g[o, t, j]))) == sum(t in 1..T, sum(j in 1..N, G[t, j]))"
    " for N integer, T integer, all(t in 1..T, all(j in 1..N, integral(o in Pr, g[o, t, j]) == G[t, j]))",
    [
        Have("all(t in 1..T, integral(o in Pr, sum(j in 1..N, g[o, t, j])) == sum(j in 1..N, G[t, j]))"),
        Step("== sum(t in 1..T, integral(o in Pr, sum(j in 1..N, g[o, t, j])))"),
    ],
    step="background",
)

same_mean = Claim(
    "same-mean",
    "integral(o in Pr, y[o] - best[o]) <= U for integral(o in Pr, 1) == 1, B == integral(o in Pr, best[o]),"
    " integral(o in Pr, y[o]) == integral(o in Pr, z[o]), all(o in Pr, z[o] - best[o] <= U)",
    [Step("== integral(o in Pr, y[o]) - B"), Step("== integral(o in Pr, z[o]) - B")],
    step="background",
)

upper_expectation = Claim(
    "upper-expectation",
    f"integral(o in Pr, suffered(o) - best[o]) <= bound for {GAME}, {GUARANTEE}, B == integral(o in Pr, best[o])",
    [
        Have(
            "integral(o in Pr, suffered(o)) == integral(o in Pr, expected(o))",
            using=[
                fresh_draws,
                mean_by_rounds.at({"g[o, t, j]": "I[o, t, j]*l[o, t, j]", "G[t, j]": "mean[t, j]"}),
                mean_by_rounds.at({"g[o, t, j]": "p[o, t, j]*l[o, t, j]", "G[t, j]": "mean[t, j]"}),
            ],
            note="The tower rule.",
        ),
        Step("<= bound", using=[same_mean.at({"y[o]": "suffered(o)", "z[o]": "expected(o)"}, U="bound")]),
    ],
    let=[*PLAYS, "mean[t, j] = integral(o in Pr, p[o, t, j]*l[o, t, j])"],
    witness=partial(_coin_toss, B="0"),
    step=CONSEQUENCES,
    note="B only says that the best expert's loss has a mean.",
)

hoeffding_lemma_two_point = Claim(
    "hoeffding-lemma-two-point",
    "ln(1 - p + p*exp(z)) - p*z <= z^2/8 for 0 <= p <= 1",
    step=CONSEQUENCES,
    note="The constant 1/8 of the Hoeffding-Azuma inequality, in its extremal case.",
)

hoeffding_azuma = Assumption(
    "hoeffding-azuma",
    "integral(o in Pr, exp(z*(suffered(o) - expected(o)))) <= exp(z^2*T/8)",
    given="z > 0",
    fixed="N T",
    let=PLAYS,
    reason="The notes cite the Hoeffding-Azuma inequality: this is its bound on the moment generating function."
    " Each of the T increments has mean 0 and lies in an interval of length 1.",
    cited=True,
    instances=play_instances,
    step=CONSEQUENCES,
)

azuma_level = Claim(
    "azuma-level",
    "exp(-2*sqrt(T/2*ln(1/d))^2/T) == d for T integer, T >= 1, 0 < d < 1",
    step=CONSEQUENCES,
)

markov_exponential = Claim(
    "markov-exponential",
    "A <= exp(z*(y - x)) for 0 <= A <= 1, z > 0, A*(y - x) >= 0",
    step=CONSEQUENCES,
    note="An event on which y >= x has an indicator A below exp(z*(y - x)).",
)

chernoff = Claim(
    "chernoff",
    "integral(o in Pr, A[o]) <= exp(-z*x)*M for z > 0, M >= integral(o in Pr, exp(z*y[o])),"
    " all(o in Pr, 0 <= A[o] <= 1), all(o in Pr, A[o]*(y[o] - x) >= 0)",
    [
        Have("all(o in Pr, A[o] <= exp(-z*x)*exp(z*y[o]))", using=markov_exponential.at(A="A[o]", y="y[o]")),
        Step("<= exp(-z*x)*integral(o in Pr, exp(z*y[o]))"),
    ],
    step=CONSEQUENCES,
)

upper_high_probability = Claim(
    "upper-high-probability",
    f"integral(o in Pr, A[o]) <= d for {GAME}, {GUARANTEE}, 0 < d < 1,"
    " all(o in Pr, 0 <= A[o] <= 1), all(o in Pr, A[o]*(suffered(o) - best[o] - bound - x) >= 0)",
    [
        Have("x > 0"),
        Have("all(o in Pr, A[o]*(suffered(o) - expected(o) - x) >= 0)"),
        Step(
            "<= exp(-z*x)*exp(z^2*T/8)",
            using=[
                hoeffding_azuma.at(z="z"),
                chernoff.at({"y[o]": "suffered(o) - expected(o)"}, x="x", z="z", M="exp(z^2*T/8)"),
            ],
        ),
        Step("== exp(-2*x^2/T)"),
        Step("== d", using=azuma_level),
    ],
    let=[*PLAYS, "x = sqrt(T/2*ln(1/d))", "z = 4*x/T"],
    witness=partial(_coin_toss, d="1/2", **{"A[1]": "0", "A[2]": "0"}),
    step=CONSEQUENCES,
    note="A is any event on which the regret is at least the bound plus sqrt(T/2*ln(1/d)).",
)
