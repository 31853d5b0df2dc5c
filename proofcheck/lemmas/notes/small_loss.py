"""Exponential weights with a fixed rate: the small-loss bound, and from it the upper bound with C = sqrt(2)."""

from proofcheck.claims.claim import Cases, Claim, Have, Step
from proofcheck.lemmas.logarithm import exp_chord, ln_sinh, ln_upper
from proofcheck.lemmas.summation import term_le_sum, total_drop

from .coins import GAME

STEP = "Upper bound"
RATE = "sqrt(s*T*ln(N)/N)"
LOSSES = "all(t in 1..T, all(j in 1..N, 0 <= l[t, j] <= 1))"
SPARSE = "all(t in 1..T, sum(j in 1..N, l[t, j]) <= s)"  # as when at most s of the losses are not 0

# Expert j's loss after t rounds, the total weight then, and the learner's expected loss over T rounds.
WEIGHTS = [
    "L(t, j) = sum(r in 1..t, l[r, j])",
    "W(t) = sum(j in 1..N, exp(-eta*L(t, j)))",
    "mean(t) = sum(j in 1..N, exp(-eta*L(t - 1, j))*l[t, j])/W(t - 1)",
    "learner = sum(t in 1..T, mean(t))",
]

small_loss_factor = Claim(
    "small-loss-factor",
    "1 <= ln(1 + x)*(1 + x)/x <= 1 + x/2 for x > 0",
    using=[ln_upper.at(x="1/(1 + x)"), ln_sinh.at(x="1 + x")],
    step=STEP,
    note="This is η/(1 - exp(-η)) at η = ln(1 + x).",
)

small_loss_regret = Claim(
    "small-loss-regret",
    "(ln(1 + x)*L + ln(N))*(1 + x)/x - L <= x*B/2 + ln(N)/x + ln(N) for x > 0, N >= 2, 0 <= L <= B",
    [
        Step("== (ln(1 + x)*(1 + x)/x - 1)*L + ln(N)/x + ln(N)"),
        Step("<= x*L/2 + ln(N)/x + ln(N)", using=small_loss_factor),
        Step("<= x*B/2 + ln(N)/x + ln(N)"),
    ],
    step=STEP,
)

small_loss_tuning = Claim(
    "small-loss-tuning",
    "sqrt(2*ln(N)/B)*B/2 + ln(N)/sqrt(2*ln(N)/B) == sqrt(2*B*ln(N)) for N >= 2, B > 0",
    step=STEP,
)

upper_c_sqrt2 = Claim(
    "upper-c-sqrt2",
    f"sqrt(2*s*T*ln(N)/N) + ln(N) <= sqrt(2)*({RATE} + ln(N)) for {GAME}",
    step=STEP,
)

weight_drop = Claim(
    "weight-drop",
    "ln(after) <= ln(before) - (1 - exp(-eta))*(lost/before) for N integer, N >= 1, eta > 0,"
    " all(j in 1..N, 0 <= y[j] <= 1), all(j in 1..N, w[j] > 0), all(j in 1..N, v[j] == w[j]*exp(-eta*y[j]))",
    [
        Have("before > 0"),
        Have("after > 0"),
        Have("after <= before - (1 - exp(-eta))*lost", using=exp_chord.at(x="eta", w="y[j]").each("j in 1..N")),
        Step("<= ln(before) + after/before - 1", using=ln_upper.at(x="after/before")),
    ],
    let=["before = sum(j in 1..N, w[j])", "after = sum(j in 1..N, v[j])", "lost = sum(j in 1..N, w[j]*y[j])"],
    step=STEP,
    note="In one round, the logarithm of the total weight falls in proportion to the learner's loss.",
)

weight_total = Claim(
    "weight-total",
    f"ln(W(T)) <= ln(N) - (1 - exp(-eta))*learner for N integer, N >= 1, T integer, T >= 0, eta > 0, {LOSSES}",
    [
        Have("all(j in 1..N, L(0, j) == 0)"),
        Have("W(0) == N, W(T) > 0"),
        Have(
            "all(t in 1..T, ln(W(t)) <= ln(W(t - 1)) - (1 - exp(-eta))*mean(t))",
            derivation=[
                Have("all(j in 1..N, L(t, j) == L(t - 1, j) + l[t, j])"),
                Step(
                    "<= ln(W(t - 1)) - (1 - exp(-eta))*mean(t)",
                    using=weight_drop.at(
                        {"w[j]": "exp(-eta*L(t - 1, j))", "v[j]": "exp(-eta*L(t, j))", "y[j]": "l[t, j]"}
                    ),
                ),
            ],
        ),
        Step(
            "<= ln(W(0)) - (1 - exp(-eta))*learner",
            using=total_drop.at({"F[t]": "ln(W(t))", "d[t]": "mean(t)"}, c="1 - exp(-eta)"),
        ),
    ],
    let=WEIGHTS,
    step=STEP,
)

small_loss = Claim(
    "small-loss",
    "learner <= (eta*L(T, k) + ln(N))/(1 - exp(-eta))"
    f" for N integer, k integer, 1 <= k <= N, T integer, T >= 0, eta > 0, {LOSSES}",
    [
        Have("exp(-eta*L(T, k)) <= W(T)", using=term_le_sum.at({"w[j]": "exp(-eta*L(T, j))"})),
        Have("-eta*L(T, k) <= ln(W(T))"),
        Have("-eta*L(T, k) <= ln(N) - (1 - exp(-eta))*learner", using=weight_total),
    ],
    let=WEIGHTS,
    step=STEP,
    note="The total weight starts at N, and ends above that of any one expert.",
)

sparse_total = Claim(
    "sparse-total",
    f"sum(j in 1..N, sum(r in 1..T, l[r, j])) <= s*T for N integer, T integer, T >= 0, {SPARSE}",
    Step("== sum(t in 1..T, sum(j in 1..N, l[t, j]))"),
    step=STEP,
)

small_loss_sparse = Claim(
    "small-loss-sparse",
    "A - L[k] <= x*B/2 + ln(N)/x + ln(N) for N integer, k integer, N >= 2, 1 <= k <= N, x > 0,"
    " all(j in 1..N, L[j] >= 0), sum(j in 1..N, L[j]) <= N*B, all(j in 1..N, A <= bound(L[j]))",
    [
        Have("B >= 0"),
        Have("N*A <= ln(1 + x)*(1 + x)/x*sum(j in 1..N, L[j]) + N*ln(N)*(1 + x)/x"),
        Have("A <= bound(B)"),
        Cases(
            {
                "L[k] <= B": [
                    Step("<= bound(L[k]) - L[k]"),
                    Step("<= x*B/2 + ln(N)/x + ln(N)", using=small_loss_regret.at(L="L[k]")),
                ],
                "L[k] > B": [
                    Step("<= bound(B) - B"),
                    Step("<= x*B/2 + ln(N)/x + ln(N)", using=small_loss_regret.at(L="B")),
                ],
            }
        ),
    ],
    let="bound(y) = (ln(1 + x)*y + ln(N))*(1 + x)/x",
    step=STEP,
    note="Sparsity enters only here: the experts' losses Lⱼ average at most B = sT/N.",
)

upper_fixed_horizon = Claim(
    "upper-fixed-horizon",
    f"learner - L(T, k) <= sqrt(2)*({RATE} + ln(N)) for {GAME}, k integer, 1 <= k <= N, {LOSSES}, {SPARSE}",
    [
        Have("sum(j in 1..N, L(T, j)) <= s*T", using=sparse_total.at()),
        Have("x > 0"),
        Have(
            "all(i in 1..N, learner <= (eta*L(T, i) + ln(N))*(1 + x)/x)",
            using=small_loss.at(eta="eta", k="i"),
        ),
        Step("<= x*B/2 + ln(N)/x + ln(N)", using=small_loss_sparse.at({"L[j]": "L(T, j)"}, A="learner", x="x", B="B")),
        Step("== sqrt(2*s*T*ln(N)/N) + ln(N)", using=small_loss_tuning.at(B="B")),
        Step(f"<= sqrt(2)*({RATE} + ln(N))", using=upper_c_sqrt2),
    ],
    let=["B = s*T/N", "x = sqrt(2*ln(N)/B)", "eta = ln(1 + x)", *WEIGHTS],
    step=STEP,
    note="The regret against each expert k, so against the best.",
)
