"""Steps about distributions that the notes take in passing. Each holds on any space, zero masses included."""

from proofcheck.claims.claim import Claim, Have, Obtain, Step
from proofcheck.lemmas.divergence import BERNOULLI, data_processing_events
from proofcheck.lemmas.mixtures import BEST_Q

from .fano import MIXTURE, ON_EVENTS, PARTITION, fano_2_partition

_WITH_THE_MIXTURE = list(dict.fromkeys([*ON_EVENTS, *MIXTURE]))

partition_average = Claim(
    "partition-average",
    f"sum(i in 1..N, Pr(Q, A[i]))/N == 1/N for N integer, N >= 1, law(Q), {PARTITION}",
    [
        Have("all(i in 1..N, all(x in mu, 0 <= A[i, x] <= 1))"),
        Step("== integral(x in mu, sum(i in 1..N, A[i, x]*Q[x]))/N"),
        Step("== 1/N"),
    ],
    let=ON_EVENTS,
    step="Fano, partitions",
)

_SUCCESS, _TO_THE_MIXTURE = "sum(i in 1..N, Pr(P[i], A[i]))/N", "sum(i in 1..N, KL(P[i], M))/N"

left_side_free_of_q = Claim(
    "left-side-free-of-q",
    f"{_SUCCESS} <= 1/N + sqrt({_TO_THE_MIXTURE}/ln(N))"
    f" for N integer, N >= 2, all(i in 1..N, law(P[i]) and KL(P[i], M) < oo), {PARTITION}",
    [
        Have("all(x in mu, M[x] >= 0)"),
        Have("integral(x in mu, sum(j in 1..N, P[j, x])) == N"),
        Step(
            f"<= 1/N + sqrt({_TO_THE_MIXTURE}/ln(N))",
            using=fano_2_partition.at({"Q[x]": "M[x]"}),
        ),
    ],
    let=_WITH_THE_MIXTURE,
    witness={"N": 2, "mu": 2}
    | {f"mu[{x}]": 1 for x in (1, 2)}
    | {f"{family}[{i}, {x}]": int(i == x) for family in "PA" for i in (1, 2) for x in (1, 2)},
    step=BEST_Q,
    note="The left side does not involve Q, so the bound may be taken at the best Q, the mixture.",
)

restrict_to_dominating = Claim(
    "restrict-to-dominating",
    "Pr(P, A) == 0 for law(P), law(Q), KL(P, Q) < oo, indicator(A), Pr(Q, A) == 0",
    Have(
        "ber(Pr(P, A), Pr(Q, A)) <= KL(P, Q)",
        using=data_processing_events.at({"f[x]": "P[x]", "g[x]": "Q[x]"}, K="KL(P, Q)"),
    ),
    let=[*ON_EVENTS, BERNOULLI],
    step=BEST_Q,
    note="A law at a finite divergence from Q is absolutely continuous with respect to Q.",
)

_LAWS_AND_AN_EVENT = "N integer, N >= 1, all(i in 1..N, law(P[i])), indicator(A)"
_MIXTURE_OF_CHANCES = [
    Have("all(x in mu, 0 <= A[x] <= 1)"),
    Have("all(i in 1..N, Pr(P[i], A) >= 0)"),
    Have(
        "Pr(M, A) == sum(i in 1..N, Pr(P[i], A))/N",
        derivation=[
            Have("integral(x in mu, sum(i in 1..N, A[x]*P[i, x])) == sum(i in 1..N, Pr(P[i], A))"),
            Have("all(x in mu, A[x]*M[x] == sum(i in 1..N, A[x]*P[i, x])/N)"),
        ],
    ),
]

mixture_domination = Claim(
    "mixture-domination",
    f"Pr(P[k], A) <= N*Pr(M, A) for {_LAWS_AND_AN_EVENT}, k integer, 1 <= k <= N",
    [*_MIXTURE_OF_CHANCES, Step("<= sum(i in 1..N, Pr(P[i], A))")],
    let=_WITH_THE_MIXTURE,
    step=BEST_Q,
    note="So each law is absolutely continuous with respect to the mixture.",
)

mixture_dominated = Claim(
    "mixture-dominated",
    f"Pr(M, A) == 0 for {_LAWS_AND_AN_EVENT}, all(i in 1..N, Pr(P[i], A) == 0)",
    _MIXTURE_OF_CHANCES,
    let=_WITH_THE_MIXTURE,
    step=BEST_Q,
    note="So if Q dominates every law, it dominates their mixture.",
)

density_chain_rule = Claim(
    "density-chain-rule",
    "Pr(P, A) == integral(x in mu, A[x]*u[x]*w[x]*Q[x])"
    " for law(P), indicator(A), all(x in mu, P[x] == u[x]*M[x]), all(x in mu, M[x] == w[x]*Q[x])",
    [Have("all(x in mu, 0 <= A[x] <= 1)"), Have("all(x in mu, A[x]*u[x]*w[x]*Q[x] == A[x]*P[x])")],
    let=ON_EVENTS,
    step=BEST_Q,
    note="If u is dP/dM and w is dM/dQ, then uw is dP/dQ.",
)

jensen_min = Claim(
    "jensen-min",
    "E(min(j in 1..N, Y[j])) <= min(j in 1..N, E(Y[j])) for N integer, N >= 1, Y random",
    [Obtain("exists(k in 1..N, E(Y[k]) == min(j in 1..N, E(Y[j])))"), Step("<= E(Y[k])")],
    step="Lower bound, regret and visits",
)

tower_first = Claim(
    "tower-first",
    "E(L[I] | F[t]) == sum(j in 1..N, p[j]*L[j]) for N integer, t integer, t >= 0, F filtration, L random, p random,"
    " I random, I in 1..N, all(j in 1..N, measurable(L[j], F[t])), all(j in 1..N, P(I == j | F[t]) == p[j])",
    [
        Have("L[I] == sum(j in 1..N, ind(I == j)*L[j])"),
        Have("all(j in 1..N, E(ind(I == j)*L[j] | F[t]) == p[j]*L[j])", derivation=Step("== P(I == j | F[t])*L[j]")),
        Step("== E(sum(j in 1..N, ind(I == j)*L[j]) | F[t])"),
        Step("== sum(j in 1..N, E(ind(I == j)*L[j] | F[t]))"),
    ],
    step="Lower bound, regret and visits",
    note="Fₜ holds the past and the round's losses L. Given those, the learner's draw I has the law p.",
)

kl_permutation = Claim(
    "kl-permutation",
    "E(rel_entr(f[S[U]], g[S[U]])) == E(rel_entr(f[U], g[U]))"
    " for U random, S[U] ~ U, all(x in (-oo, oo), f[x] >= 0 and g[x] >= 0 and (f[x] == 0 or g[x] > 0))",
    Have("all(x in (-oo, oo), rel_entr(f[x], g[x]) >= f[x] - g[x])", note="So it is finite at each point."),
    witness={"Ω": 2, "Ω[k]": "1/2", "U[k]": "2*k - 3", "S[x]": "-x", "f[x]": "abs(1 + x)", "g[x]": 1},
    step="Lower bound, one round's divergence",
    note="f and g are densities under the law of U, which the map S preserves, as a permutation of the coordinates"
    " does a symmetric law. It must be the same map for both.",
)
