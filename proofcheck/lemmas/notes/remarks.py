"""A step of the lower bound that the notes take in passing."""

from proofcheck.claims.claim import Claim

from .lower_bound_model import LETS

mixture_decomposition = Claim(
    "mixture-decomposition",
    "p[u, i, x] == p[0, i, x] + 2*u*(1 - 2*l[x, i])*sum(c in C, m[c, i]*k[c, x])/binomial(N, s)"
    " for N integer, s integer, 1 <= s <= N",
    let=LETS,
    step="Lower bound, one round's divergence",
    note="P_i and Q are mixtures over the same subsets c, and differ only through those that hold i.",
)
