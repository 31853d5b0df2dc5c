"""The theorem: the laws P_i are too close to Q for the learner to find the favoured expert, so the regret is large."""

from proofcheck.claims.claim import Cases, Claim, Have, Step
from proofcheck.lemmas.inversion import fano_2_partition_scalar

from .coins import GAME, SIZES, kl_half_4
from .large_tuning import LARGE, LARGE_BIAS, large_tuning
from .lower_bound_model import A_GAME, A_ROUND, BIAS, ONE_ROUND_LAWS, REGRET, VISITS, strategy
from .lower_bound_regret import STEP, mean_regret
from .lower_bound_round import DIVERGENCE, ROUND, law_nonneg, marginals, one_round_kl, subset_mixture
from .lower_bound_visits import FANO, TOTAL, fano_rounds, kl_additive
from .sharp_tuning import sharp_tuning_large, sharp_tuning_mid, sharp_tuning_single, sharp_tuning_two
from .tuning import THRESHOLD, TOGETHER, tuning

STRATEGY = strategy("Sparse")
PLAY = f"{GAME}, {BIAS}, {STRATEGY}"
WORST = "max(l in tuples(Sparse, T), regret(l))"

_LETS = [
    *ONE_ROUND_LAWS,
    DIVERGENCE,
    REGRET,
    VISITS,
    "Pr(u, i, w) = prod(r in 1..T, law(u, i, w[r]))",
    "share(u) = sum(i in 1..N, sum(w in tuples(Sparse, T), Pr(u, i, w)*Z(i, w)))/N",
]
_EACH_LAW = [law_nonneg.each("i in 1..N", "x in Sparse"), subset_mixture.each("i in 1..N")]

regret_bound = Claim(
    "regret-bound",
    f"{WORST} >= T*eps*(1 - share(u)) for {PLAY}",
    using=[
        *_EACH_LAW,
        marginals.each("i in 1..N", "j in 1..N"),
        mean_regret.at({"p[i, x]": "law(u, i, x)", "loss[x, j]": "x[j]"}, X="Sparse", V=WORST, eps="eps"),
    ],
    let=_LETS,
    witness=A_GAME | A_ROUND,
    step=STEP,
)

kl_total = Claim(
    "kl-total",
    f"sum(w in tuples(Sparse, T), rel_entr(Pr(u, i, w), Pr(0, 1, w))) <= 4*N*eps^2*T/s for {ROUND}, T integer, T >= 1",
    [
        Have("K1(i) <= s/N*kl(1/2 - u, 1/2)", using=one_round_kl.at()),
        Step(
            "== T*K1(i)",
            using=[
                subset_mixture.at(),
                kl_additive.at({"p[x]": "law(u, i, x)", "q[x]": "law(0, 1, x)"}, X="Sparse", K="K1(i)"),
            ],
        ),
        Step("<= T*s/N*kl(1/2 - u, 1/2)"),
        Step("<= T*s/N*(4*u^2)", using=kl_half_4.at()),
    ],
    let=_LETS,
    witness=A_GAME | A_ROUND,
    step=TOTAL,
)

fano_visits = Claim(
    "fano-visits",
    f"kl(share(u), 1/N) <= T*s/N*kl(1/2 - u, 1/2) for {PLAY}",
    Step(
        "<= T*(s/N*kl(1/2 - u, 1/2))",
        using=[
            *_EACH_LAW,
            law_nonneg.at(u=0, i=1).each("x in Sparse"),
            subset_mixture.at(u=0, i=1),
            one_round_kl.each("i in 1..N"),
            fano_rounds.at({"p[i, x]": "law(u, i, x)", "q[x]": "law(0, 1, x)"}, X="Sparse", K="s/N*kl(1/2 - u, 1/2)"),
        ],
    ),
    let=_LETS,
    witness=A_GAME | A_ROUND,
    step=FANO,
    note="share(u) is the mean share of visits to the favoured expert.",
)

visits_bound = Claim(
    "visits-bound",
    f"share(u) <= 1/N + sqrt(4*N*T*eps^2/(s*ln(N))) for {PLAY}",
    [
        Have("kl(share(u), 1/N) <= T*s/N*(4*u^2)", using=[fano_visits.at(), kl_half_4.at()]),
        Step("<= 1/N + sqrt(T*s/N*(4*u^2)/ln(N))", using=fano_2_partition_scalar.at(p="share(u)", K="T*s/N*(4*u^2)")),
    ],
    let=_LETS,
    witness=A_GAME | A_ROUND,
    step=TOGETHER,
)

THEOREM = f"{SIZES}, T integer, {THRESHOLD}, {STRATEGY}"
NOTES_BIAS = "sqrt(N*ln(N)/(s*T))/8"
_SOME_ROUND = Have("T >= 1", derivation=Have("T > 0"))


def _at(bias: str, tuned: Claim, constant: int) -> list[Have | Step]:
    """The argument for one choice of the bias u."""
    return [
        Have(f"0 < {bias} < 1/2"),
        Step(
            f">= sqrt(s*T*ln(N)/N)/{constant}",
            using=[regret_bound.at(u=bias), fano_visits.at(u=bias), tuned.at(p=f"share({bias})", V=WORST)],
        ),
    ]


lower_bound = Claim(
    "lower-bound",
    f"{WORST} >= sqrt(s*T*ln(N)/N)/32 for {THEOREM}",
    [_SOME_ROUND, *_at(NOTES_BIAS, tuning, 32)],
    let=_LETS,
    witness=A_GAME,
    step="Lower bound, the theorem",
    note="The notes' theorem. With N experts, T rounds and at most s losses in a round, every learner has at least"
    " this expected regret on some sequence l of losses. The learner picks expert j with chance a(h, j) after"
    " the past losses h. Losses of 0 and 1 are enough.",
    main=1,
    sharper="lower-bound-sharp",
)

lower_bound_sharp = Claim(
    "lower-bound-sharp",
    f"{WORST} >= sqrt(s*T*ln(N)/N)/14 for {THEOREM}",
    [
        _SOME_ROUND,
        Cases(
            {
                "N >= 8": _at(NOTES_BIAS, sharp_tuning_large, 14),
                "3 <= N <= 7": _at("0.49/sqrt(s*T)", sharp_tuning_mid, 14),
                "N == 2, s*T >= 2": _at("1/(4*sqrt(s*T/N))", sharp_tuning_two, 14),
                "N == 2, s == 1, T == 1": _at("7/20", sharp_tuning_single, 14),
            }
        ),
    ],
    let=_LETS,
    witness=A_GAME,
    step="Beyond the notes",
    note="The theorem with 1/14 for 1/32, at the same threshold. The proof has the same laws, sharper scalar"
    " lemmas, and four choices of the bias.",
    main=2,
)

lower_bound_large = Claim(
    "lower-bound-large",
    f"{WORST} >= sqrt(s*T*ln(N)/N)/4 for N integer, s integer, T integer, 1 <= s <= N, {LARGE}, {STRATEGY}",
    [_SOME_ROUND, *_at(LARGE_BIAS, large_tuning, 4)],
    let=_LETS,
    witness={"N": 10**6, "s": 10**6, "T": 111, "a[h, j]": "1/10^6"},
    step="Beyond the notes",
    note="The same laws, with Fano's conclusion (1) in place of (2).",
)
