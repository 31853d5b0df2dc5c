"""Exponential weights with the rate ln(1 + sqrt(N*ln(N)/(s*t))) in round t: one strategy for all horizons, with C = 2.

The notes cite this theorem without a rate or a constant. The proof follows the soft minimum of the experts' losses,
which lies between their minimum and their mean, grows with the learner's loss, and only rises when the rate is lowered.
"""

from proofcheck.claims.claim import Claim, Have, Induction, Step
from proofcheck.lemmas.logarithm import exp_convex
from proofcheck.lemmas.summation import term_le_sum

from .coins import GAME
from .small_loss import LOSSES, RATE, SPARSE, STEP, small_loss_factor, sparse_total, weight_drop

SOFT = ["Y(eta) = sum(j in 1..N, exp(-eta*y[j]))", "soft(eta) = (ln(N) - ln(Y(eta)))/eta"]
EXPERTS = "N integer, N >= 1"

soft_minimum_best = Claim(
    "soft-minimum-best",
    f"soft(eta) <= y[k] + ln(N)/eta for {EXPERTS}, eta > 0, k integer, 1 <= k <= N",
    [
        Have("exp(-eta*y[k]) <= Y(eta)", using=term_le_sum.at({"w[j]": "exp(-eta*y[j])"})),
        Have("-eta*y[k] <= ln(Y(eta))"),
    ],
    let=SOFT,
    step=STEP,
)

exp_tangent = Claim("exp-tangent", "exp(-eta*y) >= exp(-eta*m)*(1 + eta*(m - y))", step="Background")

soft_minimum_mean = Claim(
    "soft-minimum-mean",
    f"soft(eta) <= m for {EXPERTS}, eta > 0, sum(j in 1..N, y[j]) <= N*m",
    [
        Have(
            "Y(eta) >= N*exp(-eta*m)",
            derivation=Step(
                ">= exp(-eta*m)*(N + eta*(N*m - sum(j in 1..N, y[j])))",
                using=exp_tangent.at(y="y[j]").each("j in 1..N"),
            ),
        ),
        Have("ln(Y(eta)) >= ln(N) - eta*m"),
    ],
    let=SOFT,
    step=STEP,
)

exp_slower = Claim(
    "exp-slower",
    "exp(-mu*y) <= exp(-mu*m)*(1 - mu/eta + mu/eta*exp(eta*m)*exp(-eta*y)) for 0 < mu <= eta",
    [
        Step("== exp(-mu*m)*exp(mu/eta*(eta*(m - y)))"),
        Step("<= exp(-mu*m)*(1 - mu/eta + mu/eta*exp(eta*(m - y)))", using=exp_convex.at(w="mu/eta", z="eta*(m - y)")),
    ],
    step="Background",
)

soft_minimum_monotone = Claim(
    "soft-minimum-monotone",
    f"soft(mu) >= m for {EXPERTS}, 0 < mu <= eta, m == soft(eta)",
    [
        Have("Y(eta) > 0, Y(mu) > 0"),
        Have("exp(eta*m)*Y(eta) == N"),
        Have(
            "Y(mu) <= N*exp(-mu*m)",
            derivation=Step(
                "<= exp(-mu*m)*((1 - mu/eta)*N + mu/eta*exp(eta*m)*Y(eta))",
                using=exp_slower.at(y="y[j]").each("j in 1..N"),
            ),
        ),
        Have("ln(Y(mu)) <= ln(N) - mu*m"),
    ],
    let=SOFT,
    step=STEP,
)

gain_factor = Claim(
    "gain-factor",
    "m <= (1 + x/2)*((c - b)/eta - (c - a)/eta) for x > 0, m >= 0, b <= a - (1 - exp(-eta))*m",
    [
        Step("== ln(1 + x)*(1 + x)/x*((1 - exp(-eta))*m/eta)"),
        Step("<= (1 + x/2)*((1 - exp(-eta))*m/eta)", using=small_loss_factor),
    ],
    let="eta = ln(1 + x)",
    step=STEP,
)

soft_minimum_gain = Claim(
    "soft-minimum-gain",
    f"mean <= (1 + x/2)*((ln(N) - ln(after))/eta - soft(eta)) for {EXPERTS}, x > 0,"
    " all(j in 1..N, 0 <= d[j] <= 1), all(j in 1..N, z[j] == y[j] + d[j])",
    [
        Have("Y(eta) > 0"),
        Have("sum(j in 1..N, exp(-eta*y[j])*d[j]) >= 0"),
        Have(
            "ln(after) <= ln(Y(eta)) - (1 - exp(-eta))*mean",
            using=weight_drop.at({"w[j]": "exp(-eta*y[j])", "v[j]": "exp(-eta*z[j])", "y[j]": "d[j]"}, eta="eta"),
        ),
        Step(
            "<= (1 + x/2)*((ln(N) - ln(after))/eta - soft(eta))",
            using=gain_factor.at(m="mean", a="ln(Y(eta))", b="ln(after)", c="ln(N)"),
        ),
    ],
    let=[
        *SOFT,
        "eta = ln(1 + x)",
        "after = sum(j in 1..N, exp(-eta*z[j]))",
        "mean = sum(j in 1..N, exp(-eta*y[j])*d[j])/Y(eta)",
    ],
    step=STEP,
    note="Losses d take the totals from y to z. The learner loses little more than the soft minimum gains.",
)

adaptive_step = Claim(
    "adaptive-step",
    "(1 + c/sqrt(T)/2)*F + b*c*sqrt(T)/2 <= (1 + c/sqrt(T + 1)/2)*F + b*c*sqrt(T + 1)/2"
    " for T >= 1, b > 0, c > 0, F <= b*T",
    step=STEP,
)

adaptive_total = Claim(
    "adaptive-total",
    "sum(t in 1..T, m[t]) <= factor(T)*F[T] + b*c*sqrt(T)/2 for T integer, T >= 1, b > 0, c > 0, E[1] >= 0,"
    " all(t in 1..T, m[t] <= factor(t)*(F[t] - E[t])), all(t in 2..T, E[t] >= F[t - 1]), all(t in 1..T, F[t] <= b*t)",
    Induction(
        "T",
        1,
        base=[Step("== m[1]"), Step("<= factor(1)*(F[1] - E[1])")],
        step=[
            Have("E[T + 1] >= F[T]"),
            Step("== sum(t in 1..T, m[t]) + m[T + 1]"),
            Step("<= factor(T)*F[T] + b*c*sqrt(T)/2 + m[T + 1]"),
            Step("<= factor(T + 1)*F[T] + b*c*sqrt(T + 1)/2 + m[T + 1]", using=adaptive_step.at(F="F[T]")),
            Step("<= factor(T + 1)*F[T] + b*c*sqrt(T + 1)/2 + factor(T + 1)*(F[T + 1] - E[T + 1])"),
        ],
    ),
    let="factor(t) = 1 + c/sqrt(t)/2",
    step=STEP,
    note="Summation by parts. Round t takes the soft minimum from Eₜ to Fₜ, and costs the learner mₜ.",
)

adaptive_tuning = Claim(
    "adaptive-tuning",
    f"(1 + x/2)*F[T] + s/N*c*sqrt(T)/2 - L <= 2*{RATE} + ln(N) for {GAME},"
    " all(t in 1..T, F[t] <= s/N*t), F[T] <= L + ln(N)/ln(1 + x)",
    [
        Step("<= F[T] + x/2*(s/N*T) + s/N*c*sqrt(T)/2 - L"),
        Step(f"== F[T] - L + {RATE}"),
        Step(f"<= ln(N)/ln(1 + x) + {RATE}"),
        Step(f"<= ln(N)*(1 + x)/x + {RATE}", using=small_loss_factor.at(x="x")),
        Step(f"== 2*{RATE} + ln(N)"),
    ],
    let=["c = sqrt(N*ln(N)/s)", "x = c/sqrt(T)"],
    step=STEP,
)

upper_anytime = Claim(
    "upper-anytime",
    f"learner - L(T, k) <= 2*({RATE} + ln(N)) for {GAME}, k integer, 1 <= k <= N, {LOSSES}, {SPARSE}",
    [
        Have(
            "all(t in 1..T, mean(t) <= (1 + x(t)/2)*(soft(t, t) - soft(t - 1, t)))",
            derivation=[
                Have("all(j in 1..N, L(t, j) == L(t - 1, j) + l[t, j])"),
                Step(
                    "<= (1 + x(t)/2)*(soft(t, t) - soft(t - 1, t))",
                    using=soft_minimum_gain.at({"y[j]": "L(t - 1, j)", "z[j]": "L(t, j)", "d[j]": "l[t, j]"}, x="x(t)"),
                ),
            ],
        ),
        Have(
            "all(t in 2..T, soft(t - 1, t) >= soft(t - 1, t - 1))",
            using=soft_minimum_monotone.at(
                {"y[j]": "L(t - 1, j)"}, mu="eta(t)", eta="eta(t - 1)", m="soft(t - 1, t - 1)"
            ),
        ),
        Have(
            "all(t in 1..T, soft(t, t) <= s/N*t)",
            derivation=[
                Have("sum(j in 1..N, L(t, j)) <= s*t", using=sparse_total.at(T="t")),
                Step("<= s/N*t", using=soft_minimum_mean.at({"y[j]": "L(t, j)"}, eta="eta(t)", m="s/N*t")),
            ],
        ),
        Have("soft(1 - 1, 1) >= 0", derivation=[Have("all(j in 1..N, L(1 - 1, j) == 0)"), Have("W(1 - 1, 1) == N")]),
        Have(
            "learner <= (1 + x(T)/2)*soft(T, T) + s/N*c*sqrt(T)/2",
            using=adaptive_total.at(
                {"m[t]": "mean(t)", "E[t]": "soft(t - 1, t)", "F[t]": "soft(t, t)"}, b="s/N", c="c"
            ),
        ),
        Have("soft(T, T) <= L(T, k) + ln(N)/eta(T)", using=soft_minimum_best.at({"y[j]": "L(T, j)"}, eta="eta(T)")),
        Step("<= (1 + x(T)/2)*soft(T, T) + s/N*c*sqrt(T)/2 - L(T, k)"),
        Step(f"<= 2*{RATE} + ln(N)", using=adaptive_tuning.at({"F[t]": "soft(t, t)"}, L="L(T, k)")),
    ],
    let=[
        "c = sqrt(N*ln(N)/s)",
        "x(t) = c/sqrt(t)",
        "eta(t) = ln(1 + x(t))",
        "L(n, j) = sum(r in 1..n, l[r, j])",
        "W(n, t) = sum(j in 1..N, exp(-eta(t)*L(n, j)))",  # the total weight after n rounds, at the rate of round t
        "soft(n, t) = (ln(N) - ln(W(n, t)))/eta(t)",
        "mean(t) = sum(j in 1..N, exp(-eta(t)*L(t - 1, j))*l[t, j])/W(t - 1, t)",
        "learner = sum(t in 1..T, mean(t))",
    ],
    step=STEP,
    note="The matching upper bound. Exponential weights, with the rate η(t) in round t, has at most this regret"
    " against each expert k. The learner's loss is its mean over its own draw, given the past and the round's"
    " losses.",
    main=3,
)
