"""The regret under P_i is large unless the learner often picks the favoured expert i.

All that matters of one round is that its law has the notes' marginals. So X is any finite set of vectors, loss[x, j] is
expert j's loss in x, and the rounds are independent with any such law p.
"""

from proofcheck.claims.claim import Claim, Have, Step
from proofcheck.lemmas.sequences import entry_mean, next_entry, product_mass

from .coins import GAME, LAWS
from .finite_sums import one_below
from .lower_bound_model import A_GAME, VISITS, strategy

STEP = "Lower bound, regret and visits"
PLAY = f"{GAME}, {strategy('X')}"
ROUNDS = "T integer, T >= 0, sum(x in X, p[x]) == 1"
IN_ROUND = "t integer, 1 <= t <= T"
FAVOURED = (
    f"{PLAY}, i integer, 1 <= i <= N, sum(x in X, p[x]) == 1,"
    " all(j in 1..N, sum(x in X, p[x]*loss[x, j]) == s/(2*N) - eps*ind(j == i))"
)
# The laws p[i, .] of one round, for each favoured expert i.
EACH_LAW = "all(i in 1..N, all(x in X, p[i, x] >= 0)), all(i in 1..N, sum(x in X, p[i, x]) == 1)"

_PLAYED = [
    "W = tuples(X, T)",
    VISITS,
    "incurred(w, t) = sum(j in 1..N, a[prefix(w, t - 1), j]*loss[w[t], j])",
    "total(w, k) = sum(t in 1..T, loss[w[t], k])",
    "regret(w) = sum(t in 1..T, incurred(w, t)) - min(k in 1..N, total(w, k))",
]
ONE_LAW = [
    *_PLAYED,
    "Pr(w) = prod(r in 1..T, p[w[r]])",
    "picks(t, j) = sum(w in W, Pr(w)*a[prefix(w, t - 1), j])",  # the chance of picking j in round t
]
ALL_LAWS = [
    *_PLAYED,
    "Pr(i, w) = prod(r in 1..T, p[i, w[r]])",
    "share = sum(i in 1..N, sum(w in W, Pr(i, w)*Z(i, w)))/N",  # the mean share of visits to the favoured expert
]
_IID = {"p[t, x]": "p[x]", "n": "T"}

# X holds the vectors (1, 0), (0, 1) and (0, 0).
_VECTORS = {**A_GAME, "i": 1, "j": 2, "t": 2, "eps": "1/8", "X": 3, "loss[x, j]": "ind(x == j)"}
UNDER_ONE_LAW = {**_VECTORS, "p[1]": "1/8", "p[2]": "1/4", "p[3]": "5/8"}
UNDER_ALL_LAWS = {**_VECTORS, "p[i, x]": "1/4 - ind(x == i)/8 + 3*ind(x == 3)/8"}

rounds_product = Claim(
    "rounds-product",
    f"sum(w in W, Pr(w)) == 1 for {ROUNDS}",
    using=product_mass.at(_IID),
    let=ONE_LAW,
    witness=UNDER_ONE_LAW,
    step=LAWS,
    note="Independent rounds with the law p give a law on the sequences.",
)

fresh_losses = Claim(
    "fresh-losses",
    "sum(w in W, Pr(w)*a[prefix(w, t - 1), j]*loss[w[t], j]) == picks(t, j)*sum(x in X, p[x]*loss[x, j])"
    f" for {ROUNDS}, {IN_ROUND}",
    using=next_entry.at({**_IID, "g[h]": "a[h, j]", "y[x]": "loss[x, j]"}, k="t"),
    let=ONE_LAW,
    witness=UNDER_ONE_LAW,
    step=STEP,
    note="A round's losses are independent of the past, which is all that the learner sees.",
)

tower_second = Claim(
    "tower-second",
    f"sum(w in W, Pr(w)*incurred(w, t)) == sum(j in 1..N, (s/(2*N) - eps*ind(j == i))*picks(t, j))"
    f" for {FAVOURED}, {IN_ROUND}",
    [
        Have(
            "all(j in 1..N, sum(w in W, Pr(w)*a[prefix(w, t - 1), j]*loss[w[t], j])"
            " == (s/(2*N) - eps*ind(j == i))*picks(t, j))",
            using=fresh_losses.at(),
        ),
        Step("== sum(j in 1..N, sum(w in W, Pr(w)*a[prefix(w, t - 1), j]*loss[w[t], j]))"),
    ],
    let=ONE_LAW,
    witness=UNDER_ONE_LAW,
    step=STEP,
)

picks_total = Claim(
    "picks-total",
    f"sum(j in 1..N, picks(t, j)) == 1 for {PLAY}, sum(x in X, p[x]) == 1, {IN_ROUND}",
    [
        Step("== sum(w in W, Pr(w)*sum(j in 1..N, a[prefix(w, t - 1), j]))"),
        Step("== sum(w in W, Pr(w))"),
        Step("== 1", using=rounds_product.at()),
    ],
    let=ONE_LAW,
    witness=UNDER_ONE_LAW,
    step=STEP,
)

round_loss = Claim(
    "round-loss",
    f"sum(w in W, Pr(w)*incurred(w, t)) == s/(2*N) - eps*picks(t, i) for {FAVOURED}, {IN_ROUND}",
    [
        Step("== sum(j in 1..N, (s/(2*N) - eps*ind(j == i))*picks(t, j))", using=tower_second.at()),
        Step(
            "== s/(2*N) - eps*picks(t, i)",
            using=[picks_total.at(), one_below.at({"y[j]": "picks(t, j)"}, m="s/(2*N)", k="i")],
        ),
    ],
    let=ONE_LAW,
    witness=UNDER_ONE_LAW,
    step=STEP,
)

best_mean = Claim(
    "best-mean",
    f"sum(w in W, Pr(w)*total(w, i)) == T*(s/(2*N) - eps) for {FAVOURED}",
    [
        Have("sum(x in X, p[x]*loss[x, i]) == s/(2*N) - eps"),
        Have(
            "all(t in 1..T, sum(w in W, Pr(w)*loss[w[t], i]) == s/(2*N) - eps)",
            using=entry_mean.at({**_IID, "y[x]": "loss[x, i]"}, k="t"),
        ),
        Step("== sum(t in 1..T, sum(w in W, Pr(w)*loss[w[t], i]))"),
    ],
    let=ONE_LAW,
    witness=UNDER_ONE_LAW,
    step=STEP,
)

regret_visits = Claim(
    "regret-visits",
    f"sum(w in W, Pr(w)*regret(w)) >= T*eps*(1 - visits) for {FAVOURED}, all(x in X, p[x] >= 0)",
    [
        Have("sum(t in 1..T, picks(t, i)) == T*visits"),
        Have(
            "sum(w in W, Pr(w)*sum(t in 1..T, incurred(w, t))) == T*s/(2*N) - eps*T*visits",
            derivation=[
                Step("== sum(t in 1..T, sum(w in W, Pr(w)*incurred(w, t)))"),
                Step("== T*s/(2*N) - eps*sum(t in 1..T, picks(t, i))", using=round_loss.each("t in 1..T")),
            ],
        ),
        Have("all(w in W, Pr(w) >= 0), all(w in W, min(k in 1..N, total(w, k)) <= total(w, i))"),
        Step(">= sum(w in W, Pr(w)*sum(t in 1..T, incurred(w, t))) - sum(w in W, Pr(w)*total(w, i))"),
        Step("== T*s/(2*N) - eps*T*visits - T*(s/(2*N) - eps)", using=best_mean.at()),
    ],
    let=[*ONE_LAW, "visits = sum(w in W, Pr(w)*Z(i, w))"],
    witness=UNDER_ONE_LAW,
    step=STEP,
    note="The best expert does at least as well as the favoured one.",
)

max_ge_average = Claim(
    "max-ge-average",
    f"V >= sum(i in 1..N, sum(w in W, Pr(i, w)*R[w]))/N for {GAME}, {EACH_LAW}, V == max(w in W, R[w])",
    [
        Have("all(w in W, R[w] <= V)"),
        Have(
            "all(i in 1..N, sum(w in W, Pr(i, w)*R[w]) <= V)",
            derivation=[
                Have("all(w in W, Pr(i, w) >= 0)"),
                Step("<= V*sum(w in W, Pr(i, w))"),
                Step("== V", using=rounds_product.at({"p[x]": "p[i, x]"})),
            ],
        ),
    ],
    let=ALL_LAWS,
    witness={**UNDER_ALL_LAWS, "R[w]": 1, "V": 1},
    step=STEP,
    note="The maximum is over the sequences that the laws Pᵢ can draw, and so over sparse ones.",
)

mean_regret = Claim(
    "mean-regret",
    f"V >= T*eps*(1 - share) for {PLAY}, {EACH_LAW}, V == max(w in W, regret(w)),"
    " all(i in 1..N, all(j in 1..N, sum(x in X, p[i, x]*loss[x, j]) == s/(2*N) - eps*ind(j == i)))",
    [
        Step(">= sum(i in 1..N, sum(w in W, Pr(i, w)*regret(w)))/N", using=max_ge_average.at({"R[w]": "regret(w)"})),
        Step(">= T*eps*(1 - share)", using=regret_visits.at({"p[x]": "p[i, x]"}).each("i in 1..N")),
    ],
    let=ALL_LAWS,
    witness={**UNDER_ALL_LAWS, "V": 1},
    step=STEP,
)
