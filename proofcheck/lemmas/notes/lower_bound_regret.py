"""The regret under P_i is large unless the learner often picks the favoured expert i."""

from proofcheck.claims.claim import Claim, Have, Step

from .coins import GAME
from .lower_bound_model import BIAS, LETS, REGRET, STRATEGY, example, fresh_losses, rounds_product
from .lower_bound_round import SAME, marginals

STEP = "Lower bound, regret and visits"
PLAY = f"{GAME}, {BIAS}, {STRATEGY}"
FAVOURED = f"{PLAY}, i integer, 1 <= i <= N"
IN_ROUND = f"{FAVOURED}, t integer, 1 <= t <= T"

PICKS = "picks[t, j] = sum(w in W, P[u, i, w]*a[w, t, j])"  # the chance of picking j in round t
VISITS = "visits[i] = sum(w in W, P[u, i, w]*Z[i, w])"
MEAN_REGRET = "R[i] = sum(w in W, P[u, i, w]*sum(t in 1..T, sum(j in 1..N, a[w, t, j]*L[w, t, j]) - L[w, t, i]))"
_Y = ["Y[w] = sum(x in X, D[w, t, x]*y[x])", "mean = sum(x in X, p[u, i, x]*y[x])"]  # any function of round t's losses

single_term = Claim(
    "single-term",
    "sum(j in 1..N, same(i, j)*y[j]) == y[i] for N integer, i integer, 1 <= i <= N",
    [
        Have("before == 0, after == 0"),
        Step("== before + y[i] + after"),
    ],
    let=[SAME, "before = sum(j in 1..i - 1, same(i, j)*y[j])", "after = sum(j in i + 1..N, same(i, j)*y[j])"],
    step=STEP,
)

picks_total = Claim(
    "picks-total",
    f"sum(j in 1..N, picks[t, j]) == 1 for {IN_ROUND}",
    [Step("== sum(w in W, P[u, i, w]*sum(j in 1..N, a[w, t, j]))"), Step("== sum(w in W, P[u, i, w])")],
    using=rounds_product,
    let=PICKS,
    witness=example,
    step=STEP,
)

tower_second = Claim(
    "tower-second",
    f"sum(w in W, P[u, i, w]*a[w, t, j]*Y[w]) == mean*picks[t, j] for {IN_ROUND}, j integer, 1 <= j <= N",
    [
        Step("== sum(x in X, y[x]*sum(w in W, P[u, i, w]*a[w, t, j]*D[w, t, x]))"),
        Step("== mean*picks[t, j]", using=fresh_losses),
    ],
    let=[*LETS, PICKS, *_Y],
    witness=example,
    step=STEP,
    note="The learner's choice says nothing about any function y of the round's losses.",
)

round_mean = Claim(
    "round-mean",
    f"sum(w in W, P[u, i, w]*Y[w]) == mean for {IN_ROUND}",
    [
        Step("== sum(w in W, P[u, i, w]*sum(j in 1..N, a[w, t, j])*Y[w])"),
        Step("== sum(j in 1..N, sum(w in W, P[u, i, w]*a[w, t, j]*Y[w]))"),
        Step("== mean*sum(j in 1..N, picks[t, j])", using=tower_second.at().each("j in 1..N")),
        Step("== mean", using=picks_total.at()),
    ],
    let=[*LETS, PICKS, *_Y],
    witness=example,
    step=STEP,
)

round_loss = Claim(
    "round-loss",
    f"sum(w in W, P[u, i, w]*sum(j in 1..N, a[w, t, j]*L[w, t, j])) == s/(2*N) - eps*picks[t, i] for {IN_ROUND}",
    [
        Have(
            "all(j in 1..N, sum(w in W, P[u, i, w]*a[w, t, j]*L[w, t, j]) == (s/(2*N) - eps*same(i, j))*picks[t, j])",
            using=[tower_second.at({"y[x]": "l[x, j]"}), marginals.at()],
        ),
        Step("== sum(j in 1..N, sum(w in W, P[u, i, w]*a[w, t, j]*L[w, t, j]))"),
        Step("== s/(2*N)*sum(j in 1..N, picks[t, j]) - eps*sum(j in 1..N, same(i, j)*picks[t, j])"),
        Step("== s/(2*N) - eps*picks[t, i]", using=[picks_total.at(), single_term.at({"y[j]": "picks[t, j]"})]),
    ],
    let=[*LETS, SAME, PICKS],
    witness=example,
    step=STEP,
)

best_mean = Claim(
    "best-mean",
    f"sum(w in W, P[u, i, w]*sum(t in 1..T, L[w, t, i])) == T*(s/(2*N) - eps) for {FAVOURED}",
    [
        Have(
            "all(t in 1..T, sum(w in W, P[u, i, w]*L[w, t, i]) == s/(2*N) - eps)",
            using=[round_mean.at({"y[x]": "l[x, i]"}), marginals.at(j="i")],
        ),
        Step("== sum(t in 1..T, sum(w in W, P[u, i, w]*L[w, t, i]))"),
    ],
    let=LETS,
    witness=example,
    step=STEP,
)

regret_visits = Claim(
    "regret-visits",
    f"R[i] == T*eps*(1 - visits[i]) for {FAVOURED}",
    [
        Have("sum(t in 1..T, picks[t, i]) == T*visits[i]"),
        Have(
            "sum(w in W, P[u, i, w]*sum(t in 1..T, loss[w, t])) == T*s/(2*N) - eps*T*visits[i]",
            derivation=[
                Step("== sum(t in 1..T, sum(w in W, P[u, i, w]*loss[w, t]))"),
                Step("== T*s/(2*N) - eps*sum(t in 1..T, picks[t, i])", using=round_loss.at().each("t in 1..T")),
            ],
        ),
        Step(
            "== sum(w in W, P[u, i, w]*sum(t in 1..T, loss[w, t])) - sum(w in W, P[u, i, w]*sum(t in 1..T, L[w, t, i]))"
        ),
        Step("== T*s/(2*N) - eps*T*visits[i] - T*(s/(2*N) - eps)", using=best_mean.at()),
    ],
    let=[*LETS, PICKS, VISITS, MEAN_REGRET, "loss[w, t] = sum(j in 1..N, a[w, t, j]*L[w, t, j])"],
    witness=example,
    step=STEP,
    note="R[i] is the mean regret against expert i, which is at most that against the best one.",
)

max_ge_average = Claim(
    "max-ge-average",
    f"V >= sum(i in 1..N, R[i])/N for {PLAY}, {REGRET}",
    Have("all(i in 1..N, R[i] <= V)", derivation=Step("<= V*sum(w in W, P[u, i, w])")),
    using=rounds_product,
    let=[*LETS, MEAN_REGRET],
    witness=example,
    step=STEP,
)

regret_bound = Claim(
    "regret-bound",
    f"V >= T*eps*(1 - sum(i in 1..N, visits[i])/N) for {PLAY}, {REGRET}",
    [
        Step(">= sum(i in 1..N, R[i])/N", using=max_ge_average.at()),
        Step("== T*eps*(1 - sum(i in 1..N, visits[i])/N)", using=regret_visits.at().each("i in 1..N")),
    ],
    let=[*LETS, VISITS, MEAN_REGRET],
    witness=example,
    step=STEP,
)
