"""Steps about distributions that the notes take in passing. Zero masses are allowed throughout."""

from proofcheck.claims.claim import Cases, Claim, Have, Step
from proofcheck.lemmas.fano import EVENTS, LAWS, fano_2_partition
from proofcheck.lemmas.mixtures import BEST_Q

from .lower_bound_model import LETS

MIXTURE = "mixture(x) = sum(i in 1..N, P[i, x])/N"

partition_average = Claim(
    "partition-average",
    "sum(i in 1..N, sum(x in X, A[i, x]*Q[x]))/N == 1/N"
    " for N integer, N >= 1, sum(x in X, Q[x]) == 1, all(x in X, sum(i in 1..N, A[i, x]) == 1)",
    [Step("== sum(x in X, Q[x]*sum(i in 1..N, A[i, x]))/N"), Step("== 1/N")],
    step="Fano, partitions",
    note="A[i, x] is 1 when x lies in the event A_i.",
)

left_side_free_of_q = Claim(
    "left-side-free-of-q",
    f"p <= 1/N + sqrt(K/ln(N)) for N integer, N >= 2, {LAWS}, {EVENTS}, all(x in mu, sum(i in 1..N, A[i, x]) == 1),"
    " K >= sum(i in 1..N, integral(x in mu, rel_entr(f[i, x], m[x])))/N",
    [
        Have("all(x in mu, m[x] >= 0)"),
        Have("integral(x in mu, sum(j in 1..N, f[j, x])) == N"),
        Step("<= 1/N + sqrt(K/ln(N))", using=fano_2_partition.at({"g[x]": "m[x]"})),
    ],
    let="m[x] = sum(j in 1..N, f[j, x])/N",
    witness={"N": 2, "mu": 2, "p": 1, "K": 1}
    | {f"mu[{x}]": 1 for x in (1, 2)}
    | {f"{family}[{i}, {x}]": int(i == x) for family in "fA" for i in (1, 2) for x in (1, 2)},
    step=BEST_Q,
    note="The left side does not involve Q, so the bound may be taken at the best Q, the mixture.",
)

restrict_to_dominating = Claim(
    "restrict-to-dominating",
    "P[j, y] == 0 for N integer, n integer, j integer, y integer, 1 <= j <= N, 1 <= y <= n, Q[y] == 0,"
    " sum(i in 1..N, sum(x in 1..n, rel_entr(P[i, x], Q[x]))) <= K",
    Have("rel_entr(P[j, y], Q[y]) == rel_entr(P[j, y], Q[y])", note="A finite sum has finite terms."),
    step=BEST_Q,
    note="If the mean divergence to Q is finite, no P_j has mass where Q has none.",
)

mixture_domination = Claim(
    "mixture-domination",
    "P[j, x] <= N*mixture(x) for N integer, j integer, 1 <= j <= N, all(i in 1..N, P[i, x] >= 0)",
    let=MIXTURE,
    step=BEST_Q,
    note="So each P_j is absolutely continuous with respect to the mixture.",
)

mixture_dominated = Claim(
    "mixture-dominated",
    "mixture(x) <= c*Q[x] for N integer, N >= 1, all(i in 1..N, P[i, x] <= c*Q[x])",
    let=MIXTURE,
    step=BEST_Q,
    note="If Q dominates every P_i, it dominates their mixture.",
)

density_chain_rule = Claim(
    "density-chain-rule",
    "rel_entr(p, q) == rel_entr(p, m) + p*ln(m/q) for p >= 0, m > 0, q > 0",
    step=BEST_Q,
    note="dP/dQ = (dP/dM)*(dM/dQ) at a point, in the form in which it is integrated.",
)

jensen_min = Claim(
    "jensen-min",
    "sum(w in W, P[w]*least[w]) <= sum(w in W, P[w]*Y[w, k])"
    " for N integer, k integer, 1 <= k <= N, all(w in W, P[w] >= 0), all(w in W, all(j in 1..N, least[w] <= Y[w, j]))",
    step="Lower bound, regret and visits",
    note="The mean of the minimum is at most each mean, so at most the least of them.",
)

tower_first = Claim(
    "tower-first",
    "sum(v in U, Pr[v]*sum(j in 1..N, I[v, j]*L[j])) == sum(j in 1..N, L[j]*sum(v in U, Pr[v]*I[v, j]))"
    " for N integer, N >= 1",
    step="Lower bound, regret and visits",
    note="With the past and the round's losses L held fixed, only the learner's draw v is random."
    " I[v, j] is 1 when it picks j.",
)

mixture_decomposition = Claim(
    "mixture-decomposition",
    "p[u, i, x] == p[0, i, x] + 2*u*(1 - 2*l[x, i])*sum(c in C, m[c, i]*k[c, x])/binomial(N, s)"
    " for N integer, s integer, 1 <= s <= N",
    let=LETS,
    step="Lower bound, one round's divergence",
    note="P_i and Q are mixtures over the same subsets c, and differ only through those that hold i.",
)

kl_permutation = Claim(
    "kl-permutation",
    "sum(y in Y, rel_entr(F[y], G[y])) == sum(x in X, rel_entr(P[x], Q[x]))"
    " for all(x in X, sum(y in Y, S[x, y]) == 1), all(y in Y, sum(x in X, S[x, y]) == 1),"
    " all(x in X, all(y in Y, S[x, y]*(F[y] - P[x]) == 0)), all(x in X, all(y in Y, S[x, y]*(G[y] - Q[x]) == 0)),"
    " sum(x in X, rel_entr(P[x], Q[x])) <= K, sum(y in Y, rel_entr(F[y], G[y])) <= K",
    [
        Have(
            "all(x in X, all(y in Y, S[x, y]*rel_entr(F[y], G[y]) == S[x, y]*rel_entr(P[x], Q[x])))",
            derivation=Cases({"S[x, y] == 0": [], "S[x, y] != 0": [Have("F[y] == P[x]"), Have("G[y] == Q[x]")]}),
        ),
        Step("== sum(y in Y, sum(x in X, S[x, y]*rel_entr(F[y], G[y])))"),
        Step("== sum(x in X, sum(y in Y, S[x, y]*rel_entr(F[y], G[y])))"),
        Step("== sum(x in X, sum(y in Y, S[x, y]*rel_entr(P[x], Q[x])))"),
    ],
    step="Lower bound, one round's divergence",
    note="S[x, y] is 1 when the permutation takes x to y. It must be the same one for both laws: P goes to F, Q to G.",
)
