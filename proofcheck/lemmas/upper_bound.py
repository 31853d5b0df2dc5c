"""What an upper bound on the regret, with any constant C, gives in expectation and with high probability."""

from ..claim import Assumption, Claim, Have, Step
from ..models.instances import play_instances, smallest_play
from .coins import GAME
from .small_loss import RATE
from .summation import mean_of_sum

# A play o has chance Pr[o]. In its round t the learner draws from the law p[o, t, .], I[o, t, .] marks the expert
# drawn, and the losses l[o, t, .] may answer the earlier draws. best[o] is the loss of the best expert.
PLAYS = [
    "suffered(o) = sum(t in 1..T, sum(j in 1..N, I[o, t, j]*l[o, t, j]))",
    "expected(o) = sum(t in 1..T, sum(j in 1..N, p[o, t, j]*l[o, t, j]))",
    f"bound = C*({RATE} + ln(N))",
]
GUARANTEE = "all(o in O, Pr[o] >= 0), sum(o in O, Pr[o]) == 1, all(o in O, expected(o) - best[o] <= bound)"
CONSEQUENCES = "Upper bound, consequences"


def _coin_toss(**more: str) -> dict[str, object]:
    return {**smallest_play(), "C": 1, "best[1]": 0, "best[2]": 0, **more}


fresh_draws = Assumption(
    "fresh-draws",
    "all(t in 1..T, all(j in 1..N,"
    " sum(o in O, Pr[o]*I[o, t, j]*l[o, t, j]) == sum(o in O, Pr[o]*p[o, t, j]*l[o, t, j])))",
    fixed="N T",
    reason="The learner's draw in a round has the law p, given the past and that round's losses.",
    instances=play_instances,
    step=CONSEQUENCES,
)

mean_by_rounds = Claim(
    "mean-by-rounds",
    "sum(o in O, Pr[o]*sum(t in 1..T, sum(j in 1..N, g[o, t, j])))"
    " == sum(t in 1..T, sum(j in 1..N, sum(o in O, Pr[o]*g[o, t, j]))) for N integer, T integer",
    [
        Step(
            "== sum(t in 1..T, sum(o in O, Pr[o]*sum(j in 1..N, g[o, t, j])))",
            using=mean_of_sum.at({"f[o, t]": "sum(j in 1..N, g[o, t, j])"}, N="T"),
        ),
        Step(
            "== sum(t in 1..T, sum(j in 1..N, sum(o in O, Pr[o]*g[o, t, j])))",
            using=mean_of_sum.at({"f[o, j]": "g[o, t, j]"}).each("t in 1..T"),
        ),
    ],
    step="background",
)

upper_expectation = Claim(
    "upper-expectation",
    f"sum(o in O, Pr[o]*(suffered(o) - best[o])) <= bound for {GAME}, {GUARANTEE}",
    [
        Have(
            "sum(o in O, Pr[o]*suffered(o)) == sum(o in O, Pr[o]*expected(o))",
            derivation=[
                Step(
                    "== sum(t in 1..T, sum(j in 1..N, sum(o in O, Pr[o]*(I[o, t, j]*l[o, t, j]))))",
                    using=mean_by_rounds.at({"g[o, t, j]": "I[o, t, j]*l[o, t, j]"}),
                ),
                Step(
                    "== sum(t in 1..T, sum(j in 1..N, sum(o in O, Pr[o]*(p[o, t, j]*l[o, t, j]))))", using=fresh_draws
                ),
                Step(
                    "== sum(o in O, Pr[o]*expected(o))",
                    using=mean_by_rounds.at({"g[o, t, j]": "p[o, t, j]*l[o, t, j]"}),
                ),
            ],
            note="The tower rule.",
        ),
        Step("== sum(o in O, Pr[o]*(expected(o) - best[o]))"),
        Step("<= bound"),
    ],
    let=PLAYS,
    witness=_coin_toss,
    step=CONSEQUENCES,
)

hoeffding_lemma_two_point = Claim(
    "hoeffding-lemma-two-point",
    "ln(1 - p + p*exp(z)) - p*z <= z^2/8 for 0 <= p <= 1",
    step=CONSEQUENCES,
    note="The constant 1/8 of the Hoeffding-Azuma inequality, in its extremal case.",
)

hoeffding_azuma = Assumption(
    "hoeffding-azuma",
    "sum(o in O, Pr[o]*exp(z*(suffered(o) - expected(o)))) <= exp(z^2*T/8)",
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

upper_high_probability = Claim(
    "upper-high-probability",
    f"sum(o in O, Pr[o]*A[o]) <= d for {GAME}, {GUARANTEE}, 0 < d < 1,"
    " all(o in O, 0 <= A[o] <= 1), all(o in O, A[o]*(suffered(o) - best[o] - bound - x) >= 0)",
    [
        Have("x > 0"),
        Have("all(o in O, A[o]*(suffered(o) - expected(o) - x) >= 0)"),
        Step(
            "<= exp(-z*x)*sum(o in O, Pr[o]*exp(z*(suffered(o) - expected(o))))",
            using=markov_exponential.at(A="A[o]", y="suffered(o) - expected(o)", x="x", z="z").each("o in O"),
        ),
        Step("<= exp(-z*x)*exp(z^2*T/8)", using=hoeffding_azuma.at(z="z")),
        Step("== exp(-2*x^2/T)"),
        Step("== d", using=azuma_level),
    ],
    let=[*PLAYS, "x = sqrt(T/2*ln(1/d))", "z = 4*x/T"],
    witness=lambda: _coin_toss(d="1/2", **{"A[1]": "0", "A[2]": "0"}),
    step=CONSEQUENCES,
    note="A is any event on which the regret is at least the bound plus sqrt(T/2*ln(1/d)).",
)
