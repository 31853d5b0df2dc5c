"""The slips about distributions, refuted on real ones. Each statement is its corrected twin with the slip put back."""

from proofcheck.claims.claim import Claim
from proofcheck.lemmas.divergence import BERNOULLI, DENSITIES, KL, data_processing_variables
from proofcheck.lemmas.fano import LAWS

from .fano import birge, fano_3
from .lower_bound import lower_bound
from .lower_bound_model import A_ROUND, ONE_ROUND_LAWS, REGRET, SPARSE
from .lower_bound_round import ROUND, one_round_kl

ANY_RANGE = (
    f"{DENSITIES}, all(x in mu, a <= Z[x] <= b), K == {KL},"
    " p == integral(x in mu, Z[x]*f[x]), q == integral(x in mu, Z[x]*g[x])"
)
TWO_POINTS = {"mu": 2, "mu[1]": 1, "mu[2]": 1}
DOUBLED_COIN = {
    **TWO_POINTS,
    **{"f[1]": "1/2", "f[2]": "1/2", "g[1]": "1/4", "g[2]": "3/4", "Z[1]": 2, "Z[2]": 0},
    **{"a": 0, "b": 2, "p": 1, "q": "1/2", "K": "kl(1/2, 1/4)"},
}

range_ab_laws_printed = Claim(
    "range-ab-laws-printed",
    f"ber(p, q) <= K for {ANY_RANGE}",
    let=BERNOULLI,
    expect="refuted",
    witness=DOUBLED_COIN,
    corrected_by=data_processing_variables,
    step="Line 14 of the notes: Fano, the framework",
    note="P = Ber(1/2), Q = Ber(1/4), and Z is twice the outcome.",
)

fano_3_range_ab_laws_printed = Claim(
    "fano-3-range-ab-laws-printed",
    f"p <= q + sqrt(K/(-ln(q))) for 0 < q < 1, {ANY_RANGE}",
    expect="refuted",
    witness=DOUBLED_COIN,
    corrected_by=fano_3,
    step="Line 59 of the notes: Fano, conclusion (3)",
    note="With a single parameter: P = Ber(1/2), Q = Ber(1/4), and Z is twice the outcome.",
)

birge_laws_printed = Claim(
    "birge-laws-printed",
    f"b <= max(0.84, K/ln(N)) for N integer, N >= 2, {LAWS}, all(i in 1..N, all(x in mu, A[i, x]^2 == A[i, x])),"
    " all(x in mu, sum(i in 1..N, A[i, x]) == 1), all(i in 1..N, b <= integral(x in mu, A[i, x]*f[i, x])),"
    " K == sum(i in 2..N, integral(x in mu, rel_entr(f[i, x], f[i, x])))/(N - 1)",
    expect="refuted",
    witness={
        **TWO_POINTS,
        **{"f[1, 1]": "9/10", "f[1, 2]": "1/10", "f[2, 1]": "1/10", "f[2, 2]": "9/10"},
        **{"A[1, 1]": 1, "A[1, 2]": 0, "A[2, 1]": 0, "A[2, 2]": 1},
        **{"N": 2, "b": "9/10", "K": 0},
    },
    corrected_by=birge,
    step="Line 71 of the notes: Birgé's version",
    note="Two coins that are easy to tell apart, though each is at divergence 0 from itself.",
)

q_uniform_laws_printed = Claim(
    "q-uniform-laws-printed",
    f"sum(x in Sparse, rel_entr(law(u, i, x), 1/2^N)) <= s/N*kl(1/2 - u, 1/2) for {ROUND}",
    let=ONE_ROUND_LAWS,
    expect="refuted",
    witness=A_ROUND,
    corrected_by=one_round_kl,
    step="Line 211 of the notes: the law Q",
    note="As printed, Q tosses fair coins outside the subset too, and so is uniform on all 2ᴺ vectors.",
)

_SPARED = {"0, 0": 1, "0, 1": 1, "1, 0": 2}  # an expert that has no loss in each vector

round_foreseen = Claim(
    "round-foreseen",
    str(lower_bound.text).replace("tuples(Sparse, t - 1)", "tuples(Sparse, t)"),
    let=[SPARSE, REGRET.replace("prefix(l, t - 1)", "prefix(l, t)")],
    expect="refuted",
    witness={"N": 2, "s": 1, "T": 1}
    | {f"a[tuple(tuple({x})), {j}]": int(j == spared) for x, spared in _SPARED.items() for j in (1, 2)},
    step="Beyond the notes",
    note="The learner must pick before it sees the round's losses: otherwise it can follow an expert that has none.",
    probes=lower_bound,
)
