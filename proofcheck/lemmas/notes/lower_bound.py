"""The theorem: the laws P_i are too close to Q for the learner to find the favoured expert, so the regret is large."""

from proofcheck.claims.claim import Cases, Claim, Have, Step
from proofcheck.lemmas.divergence import BERNOULLI
from proofcheck.lemmas.fano import bernoulli_reduction
from proofcheck.lemmas.inversion import fano_2_partition_scalar

from .coins import GAME, kl_half_4
from .lower_bound_model import LETS, REGRET, STRATEGY, example, rounds_product, subset_mixture
from .lower_bound_regret import FAVOURED, PLAY, picks_total, regret_bound, round_mean
from .lower_bound_round import DIVERGENCE, one_round_kl
from .sharp_tuning import sharp_tuning_large, sharp_tuning_mid, sharp_tuning_single, sharp_tuning_two
from .tuning import THRESHOLD, TOGETHER, tuning

TOTAL, FANO = "Lower bound, the total divergence", "Lower bound, Fano's lemma"
WHOLE = "KT[i] = sum(w in W, rel_entr(P[u, i, w], P[0, 1, w]))"  # the divergence of all T rounds
SHARE = (
    "share(u) = sum(i in 1..N, sum(w in W, P[u, i, w]*Z[i, w]))/N"  # the mean share of visits to the favoured expert
)

kl_additive = Claim(
    "kl-additive",
    f"KT[i] == T*K1[i] for {FAVOURED}",
    [
        Have(
            "all(x in X, p[u, i, x] > 0)",
            derivation=[
                Have("all(c in C, tilt[u, i, c, x] >= 1 - 2*u)"),
                Step(">= (1 - 2*u)*sum(c in C, k[c, x])/binomial(N, s)"),
            ],
            using=subset_mixture,
        ),
        Have(
            "all(x in X, p[0, 1, x] > 0)",
            derivation=Step("== sum(c in C, k[c, x])/binomial(N, s)"),
            using=subset_mixture,
        ),
        Have(
            "all(w in W, ln(P[u, i, w]) - ln(P[0, 1, w]) == sum(t in 1..T, Y[w, t]))",
            derivation=Step("== logarithm[u, i, w] - logarithm[0, 1, w]"),
            using=rounds_product,
        ),
        Step("== sum(w in W, P[u, i, w]*sum(t in 1..T, Y[w, t]))", using=rounds_product),
        Step("== sum(t in 1..T, sum(w in W, P[u, i, w]*Y[w, t]))"),
        Step("== T*sum(x in X, p[u, i, x]*y[x])", using=round_mean.at({"y[x]": "y[x]"}).each("t in 1..T")),
        Step("== T*K1[i]"),
    ],
    let=[
        *LETS,
        DIVERGENCE,
        WHOLE,
        "y[x] = ln(p[u, i, x]) - ln(p[0, 1, x])",
        "Y[w, t] = sum(x in X, D[w, t, x]*y[x])",
        "logarithm[u, i, w] = sum(t in 1..T, sum(x in X, D[w, t, x]*ln(p[u, i, x])))",
    ],
    witness=example,
    step=TOTAL,
)

kl_rounds = Claim(
    "kl-rounds",
    f"KT[i] <= T*s/N*kl(1/2 - u, 1/2) for {FAVOURED}",
    [Step("== T*K1[i]", using=kl_additive.at()), Step("<= T*(s/N*kl(1/2 - u, 1/2))", using=one_round_kl.at())],
    let=[*LETS, DIVERGENCE, WHOLE],
    witness=example,
    step=TOTAL,
)

kl_total = Claim(
    "kl-total",
    f"KT[i] <= 4*N*eps^2*T/s for {FAVOURED}",
    [Step("<= T*s/N*kl(1/2 - u, 1/2)", using=kl_rounds.at()), Step("<= T*s/N*(4*u^2)", using=kl_half_4.at())],
    let=[*LETS, WHOLE],
    witness=example,
    step=TOTAL,
)

null_average = Claim(
    "null-average",
    f"sum(i in 1..N, sum(w in W, P[0, 1, w]*Z[i, w]))/N == 1/N for {GAME}, {STRATEGY}",
    Step("== sum(t in 1..T, sum(j in 1..N, sum(w in W, P[0, 1, w]*a[w, t, j])))/(T*N)"),
    using=picks_total.at(u=0, i=1).each("t in 1..T"),
    let=LETS,
    witness=example,
    step=FANO,
)

fano_visits = Claim(
    "fano-visits",
    f"kl(share(u), 1/N) <= T*s/N*kl(1/2 - u, 1/2) for {PLAY}",
    [
        Have("all(w in W, all(t in 1..T, all(j in 1..N, a[w, t, j] <= 1)))"),
        Have("all(i in 1..N, all(w in W, 0 <= Z[i, w] <= 1))"),
        Have("sum(i in 1..N, KT[i])/N <= K", using=kl_rounds.at().each("i in 1..N")),
        Have(
            "ber(share(u), 1/N) <= K",
            using=[
                rounds_product,
                null_average.at(),
                bernoulli_reduction.at(
                    {
                        "nu[i]": "1/N",
                        "mu[i]": "W",
                        "mu[i, w]": 1,
                        "f[i, w]": "P[u, i, w]",
                        "g[i, w]": "P[0, 1, w]",
                        "Z[i, w]": "Z[i, w]",
                    },
                    nu="1..N",
                    p="share(u)",
                    q="1/N",
                    K="K",
                ),
            ],
        ),
    ],
    let=[*LETS, BERNOULLI, WHOLE, SHARE, "K = T*s/N*kl(1/2 - u, 1/2)"],
    witness=example,
    step=FANO,
)

visits_bound = Claim(
    "visits-bound",
    f"share(u) <= 1/N + sqrt(4*N*T*eps^2/(s*ln(N))) for {PLAY}",
    [
        Have("kl(share(u), 1/N) <= T*s/N*(4*u^2)", using=[fano_visits.at(), kl_half_4.at()]),
        Step("<= 1/N + sqrt(T*s/N*(4*u^2)/ln(N))", using=fano_2_partition_scalar.at(p="share(u)", K="T*s/N*(4*u^2)")),
    ],
    let=[*LETS, SHARE],
    witness=example,
    step=TOGETHER,
)

THEOREM = f"{GAME}, {THRESHOLD}, {STRATEGY}, {REGRET}"
NOTES_BIAS = "sqrt(N*ln(N)/(s*T))/8"


def _at(bias: str, tuned: Claim, constant: int) -> list[Have | Step]:
    """The argument for one choice of the bias u."""
    return [
        Have(f"0 < {bias} < 1/2"),
        Step(
            f">= sqrt(s*T*ln(N)/N)/{constant}",
            using=[regret_bound.at(u=bias), fano_visits.at(u=bias), tuned.at(p=f"share({bias})")],
        ),
    ]


lower_bound = Claim(
    "lower-bound",
    f"V >= sqrt(s*T*ln(N)/N)/32 for {THEOREM}",
    _at(NOTES_BIAS, tuning, 32),
    let=[*LETS, SHARE],
    witness=example,
    step="Lower bound, the theorem",
    note="V is any bound on a strategy's expected regret over all s-sparse sequences of losses.",
)

lower_bound_sharp = Claim(
    "lower-bound-sharp",
    f"V >= sqrt(s*T*ln(N)/N)/14 for {THEOREM}",
    Cases(
        {
            "N >= 8": _at(NOTES_BIAS, sharp_tuning_large, 14),
            "3 <= N <= 7": _at("0.49/sqrt(s*T)", sharp_tuning_mid, 14),
            "N == 2, s*T >= 2": _at("1/(4*sqrt(s*T/N))", sharp_tuning_two, 14),
            "N == 2, s == 1, T == 1": _at("7/20", sharp_tuning_single, 14),
        }
    ),
    let=[*LETS, SHARE],
    witness=example,
    step="Beyond the notes",
    note="The same proof, threshold and assumptions, with sharper scalar lemmas.",
)
