"""If each law p[i, .] of one round is close to one law q, the learner seldom picks the favoured expert i."""

from proofcheck.claims.claim import Claim, Have, Step
from proofcheck.lemmas.divergence import BERNOULLI
from proofcheck.lemmas.fano import bernoulli_reduction
from proofcheck.lemmas.sequences import kl_tensorisation

from .lower_bound_regret import (
    ALL_LAWS,
    EACH_LAW,
    ONE_LAW,
    PLAY,
    ROUNDS,
    UNDER_ALL_LAWS,
    UNDER_ONE_LAW,
    picks_total,
    rounds_product,
)

TOTAL, FANO = "Lower bound, the total divergence", "Lower bound, Fano's lemma"
_NULL = "Q(w) = prod(r in 1..T, q[w[r]])"
_FAIR = {"q[x]": "1/4 + ind(x == 3)/4"}

kl_additive = Claim(
    "kl-additive",
    f"sum(w in W, rel_entr(Pr(w), Q(w))) == T*K for {ROUNDS}, K == sum(x in X, rel_entr(p[x], q[x]))",
    Step("== sum(t in 1..T, K)", using=kl_tensorisation.at({"p[t, x]": "p[x]", "q[t, x]": "q[x]", "K[t]": "K"}, n="T")),
    let=[*ONE_LAW, _NULL],
    witness={**UNDER_ONE_LAW, **_FAIR, "K": "ln(1/2)/8 + 5*ln(5/4)/8"},
    step=TOTAL,
)

null_average = Claim(
    "null-average",
    f"sum(i in 1..N, sum(w in W, Q(w)*Z(i, w)))/N == 1/N for {PLAY}, sum(x in X, q[x]) == 1",
    Step("== sum(t in 1..T, sum(j in 1..N, sum(w in W, Q(w)*a[prefix(w, t - 1), j])))/(T*N)"),
    using=picks_total.at({"p[x]": "q[x]"}).each("t in 1..T"),
    let=[*ONE_LAW, _NULL],
    witness={**UNDER_ONE_LAW, **_FAIR},
    step=FANO,
)

fano_rounds = Claim(
    "fano-rounds",
    f"kl(share, 1/N) <= T*K for {PLAY}, {EACH_LAW}, all(x in X, q[x] >= 0), sum(x in X, q[x]) == 1,"
    " all(i in 1..N, K1(i) <= K)",
    [
        Have("all(w in W, all(t in 1..T, all(j in 1..N, 0 <= a[prefix(w, t - 1), j] <= 1)))"),
        Have("all(i in 1..N, all(w in W, 0 <= Z(i, w) <= 1))"),
        Have("all(i in 1..N, all(w in W, Pr(i, w) >= 0)), all(w in W, Q(w) >= 0)"),
        Have(
            "all(i in 1..N, KT(i) <= T*K)",
            derivation=Step("== T*K1(i)", using=kl_additive.at({"p[x]": "p[i, x]"}, K="K1(i)")),
        ),
        Have("sum(i in 1..N, KT(i))/N <= T*K"),
        Have(
            "ber(share, 1/N) <= T*K",
            using=[
                rounds_product.at({"p[x]": "p[i, x]"}).each("i in 1..N"),
                rounds_product.at({"p[x]": "q[x]"}),
                null_average.at(),
                bernoulli_reduction.at(
                    {"nu[i]": "1/N", "mu[i]": "W", "f[i, w]": "Pr(i, w)", "g[i, w]": "Q(w)", "Z[i, w]": "Z(i, w)"},
                    nu="1..N",
                    p="share",
                    q="1/N",
                    K="T*K",
                ),
            ],
        ),
    ],
    let=[
        *ALL_LAWS,
        _NULL,
        BERNOULLI,
        "K1(i) = sum(x in X, rel_entr(p[i, x], q[x]))",
        "KT(i) = sum(w in W, rel_entr(Pr(i, w), Q(w)))",
    ],
    witness={**UNDER_ALL_LAWS, **_FAIR, "K": 1},
    step=FANO,
    note="Step 1 of Fano's inequality, with a uniform prior on the experts and their shares of visits as variables.",
)
