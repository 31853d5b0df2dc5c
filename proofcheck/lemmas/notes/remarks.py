"""A step of the lower bound that the notes take in passing."""

from proofcheck.claims.claim import Cases, Claim, Have, Step

from .coins import ONE_ROUND
from .finite_sums import single_factor
from .lower_bound_model import A_ROUND, ONE_ROUND_LAWS
from .lower_bound_round import COMPONENT, ROUND

_POINT = {**A_ROUND, "c": "tuple(1, 0)", "x": "tuple(1, 0)"}

tilted_coins = Claim(
    "tilted-coins",
    f"coins(u, i, c, x) == coins(0, 1, c, x)*tilt for {COMPONENT}, x in tuples(0..1, N)",
    [
        Have(
            "toss(x[i], heads(u, i, c, i)) == toss(x[i], heads(0, 1, c, i))*tilt",
            derivation=Cases({"c[i] == 0": [], "c[i] == 1, x[i] == 0": [], "c[i] == 1, x[i] == 1": []}),
        ),
        Step(
            "== coins(0, 1, c, x)*tilt",
            using=single_factor.at(
                {"f[j]": "toss(x[j], heads(u, i, c, j))", "g[j]": "toss(x[j], heads(0, 1, c, j))"}, k="i", r="tilt"
            ),
        ),
    ],
    let=[*ONE_ROUND_LAWS, "tilt = 1 + 2*u*c[i]*(1 - 2*x[i])"],
    witness=_POINT,
    step=ONE_ROUND,
)

mixture_decomposition = Claim(
    "mixture-decomposition",
    "law(u, i, x) == law(0, 1, x) + 2*u*(1 - 2*x[i])*sum(c in Subsets, c[i]*coins(0, 1, c, x))/binomial(N, s)"
    f" for {ROUND}, x in tuples(0..1, N)",
    using=tilted_coins.each("c in Subsets"),
    let=ONE_ROUND_LAWS,
    witness=_POINT,
    step=ONE_ROUND,
    note="Pᵢ and Q are mixtures over the same subsets c, and differ only through those that hold i.",
)
