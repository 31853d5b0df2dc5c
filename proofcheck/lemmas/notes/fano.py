"""Fano's inequalities and the chain rule for mixtures, as the notes write them.

A law P is a density P[x] under a measure mu, and an event A is given by its indicator A[x]. A bound with an infinite
divergence says nothing, so the divergences are finite.
"""

from proofcheck.claims.claim import Claim, Have, Step
from proofcheck.lemmas import fano, mixtures
from proofcheck.lemmas.mixtures import BEST_Q
from proofcheck.lemmas.probability.information import KL

LAW = "law(p) = all(x in mu, p[x] >= 0) and integral(x in mu, p[x]) == 1"
ON_EVENTS = [
    LAW,
    KL,
    "indicator(a) = all(x in mu, a[x] == 0 or a[x] == 1)",
    "Pr(p, a) = integral(x in mu, a[x]*p[x])",
]
MIXTURE = [LAW, KL, "M[x] = sum(j in 1..N, P[j, x])/N"]

_P_BAR, _Q_BAR = (f"sum(i in 1..N, Pr({law}[i], A[i]))/N" for law in "PQ")
_K_BAR = "sum(i in 1..N, KL(P[i], Q[i]))/N"
_PAIRS = (
    "N integer, N >= 1, all(i in 1..N, law(P[i]) and law(Q[i]) and indicator(A[i]) and KL(P[i], Q[i]) < oo),"
    f" 0 < {_Q_BAR} < 1"
)
_DENSITIES = {"f[i, x]": "P[i, x]", "g[i, x]": "Q[i, x]"}

fano_1 = Claim(
    "fano-1",
    f"{_P_BAR} <= (ln(2) + {_K_BAR})/(-ln({_Q_BAR})) for {_PAIRS}",
    using=fano.fano_1.at(_DENSITIES, p=_P_BAR, q=_Q_BAR, K=_K_BAR),
    let=ON_EVENTS,
    step="Fano, conclusion (1)",
)

fano_2 = Claim(
    "fano-2",
    f"{_P_BAR} <= {_Q_BAR} + sqrt({_K_BAR}/(-ln({_Q_BAR}))) for {_PAIRS}",
    using=fano.fano_2.at(_DENSITIES, p=_P_BAR, q=_Q_BAR, K=_K_BAR),
    let=ON_EVENTS,
    step="Fano, conclusion (2)",
)

PARTITION = "all(i in 1..N, indicator(A[i])), all(x in mu, sum(i in 1..N, A[i, x]) == 1)"
_K_COMMON = "sum(i in 1..N, KL(P[i], Q))/N"
_ONE_Q = f"N integer, N >= 2, law(Q), all(i in 1..N, law(P[i]) and KL(P[i], Q) < oo), {PARTITION}"

fano_1_partition = Claim(
    "fano-1-partition",
    f"{_P_BAR} <= (ln(2) + {_K_COMMON})/ln(N) for {_ONE_Q}",
    using=fano.fano_1_partition.at({"f[i, x]": "P[i, x]", "g[x]": "Q[x]"}, p=_P_BAR, K=_K_COMMON),
    let=ON_EVENTS,
    step="Fano, partitions",
)

fano_2_partition = Claim(
    "fano-2-partition",
    f"{_P_BAR} <= 1/N + sqrt({_K_COMMON}/ln(N)) for {_ONE_Q}",
    using=fano.fano_2_partition.at({"f[i, x]": "P[i, x]", "g[x]": "Q[x]"}, p=_P_BAR, K=_K_COMMON),
    let=ON_EVENTS,
    step="Fano, partitions",
)

_P_MEAN, _Q_MEAN = (f"integral(t in nu, mean({law}[t], Z[t]))" for law in "PQ")
_K_MEAN = "integral(t in nu, KL(P[t], Q[t]))"

fano_3 = Claim(
    "fano-3",
    f"{_P_MEAN} <= {_Q_MEAN} + sqrt({_K_MEAN}/(-ln({_Q_MEAN})))"
    " for integral(t in nu, 1) == 1, all(t in nu, law(P[t]) and law(Q[t]) and all(x in mu, 0 <= Z[t, x] <= 1)),"
    f" {_K_MEAN} < oo, 0 < {_Q_MEAN} < 1",
    [
        Have("all(t in nu, 0 <= mean(P[t], Z[t]) <= 1)"),
        Step(
            f"<= {_Q_MEAN} + sqrt({_K_MEAN}/(-ln({_Q_MEAN})))",
            using=fano.fano_3.at({**_DENSITIES, "mu[t]": "mu"}, p=_P_MEAN, q=_Q_MEAN, K=_K_MEAN),
        ),
    ],
    let=[LAW, KL, "mean(p, z) = integral(x in mu, z[x]*p[x])"],
    step="Fano, conclusion (3)",
    note="Fano's inequality for variables Z with values in [0, 1], which the lower bound uses in its finite form."
    " The laws P and Q are densities under μ, and ν is the prior on the parameter t.",
    main=4,
)

_LEAST = "min(i in 1..N, Pr(P[i], A[i]))"
_K_FIRST = "sum(i in 2..N, KL(P[i], P[1]))/(N - 1)"

birge = Claim(
    "birge",
    f"{_LEAST} <= max(0.84, {_K_FIRST}/ln(N)) for N integer, N >= 2, all(i in 1..N, law(P[i]) and indicator(A[i])),"
    " all(x in mu, sum(i in 1..N, A[i, x]) <= 1), all(i in 2..N, KL(P[i], P[1]) < oo)",
    [
        Have("all(i in 1..N, all(x in mu, 0 <= A[i, x] <= 1))"),
        Have("all(i in 1..N, 0 <= Pr(P[i], A[i]) <= 1)"),
        Step(f"<= max(0.84, {_K_FIRST}/ln(N))", using=fano.birge.at({"f[i, x]": "P[i, x]"}, b=_LEAST, K=_K_FIRST)),
    ],
    let=ON_EVENTS,
    step="Fano, Birgé's version",
    note="The events need only be disjoint.",
    sharper="birge-0743",
)

_TO_Q, _TO_M = (f"sum(j in 1..N, KL(P[j], {law}))/N" for law in "QM")
_DOMINATED = "N integer, N >= 1, law(Q), all(j in 1..N, law(P[j]) and KL(P[j], Q) < oo)"

compensation = Claim(
    "compensation",
    f"{_TO_Q} == {_TO_M} + KL(M, Q) for {_DOMINATED}",
    using=mixtures.compensation.at({"f[j, x]": "P[j, x]", "g[x]": "Q[x]"}, K=_TO_Q),
    let=MIXTURE,
    step=BEST_Q,
    note="The chain rule for mixtures. That the divergences on the right are finite is part of the claim.",
)

mixture_optimal = Claim(
    "mixture-optimal",
    f"{_TO_M} <= {_TO_Q} for {_DOMINATED}",
    using=mixtures.mixture_optimal.at({"f[j, x]": "P[j, x]", "g[x]": "Q[x]"}, K=_TO_Q),
    let=MIXTURE,
    step=BEST_Q,
    note="No Q does better than the mixture.",
)
