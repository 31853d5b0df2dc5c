"""The sparse game, and the laws from which the lower bound draws its losses.

x[j]         expert j's loss in a round; l[t] is the vector of round t
a[h, j]      the chance that the learner picks j after the losses h
c            a subset of s experts: c[j] is 1 if it holds j, and else 0
u            eps*N/s, by which the coin of the favoured expert i is biased. The law Q is P_i at u = 0
"""

from proofcheck.lemmas.subsets import SUBSETS

BIAS = "0 <= u < 1/2"
SPARSE = "Sparse = {x in tuples(0..1, N): sum(j in 1..N, x[j]) <= s}"
REGRET = (
    "regret(l) = sum(t in 1..T, sum(j in 1..N, a[prefix(l, t - 1), j]*l[t][j]))"
    " - min(k in 1..N, sum(t in 1..T, l[t][k]))"
)
VISITS = "Z(i, w) = sum(t in 1..T, a[prefix(w, t - 1), i])/T"  # the share of the rounds in which the learner picks i

ONE_ROUND_LAWS = [
    SPARSE,
    SUBSETS,
    "eps = u*s/N",
    "toss(b, r) = b*r + (1 - b)*(1 - r)",  # the chance of b under Ber(r)
    "heads(u, i, c, j) = c[j]*(1/2 - u*ind(j == i))",  # the chance that j has a loss, given the subset c
    "coins(u, i, c, x) = prod(j in 1..N, toss(x[j], heads(u, i, c, j)))",
    "law(u, i, x) = sum(c in Subsets, coins(u, i, c, x))/binomial(N, s)",
]


def strategy(vectors: str) -> str:
    """That after any history of these vectors, a[h, .] is a law on the experts."""
    histories = f"t in 1..T, all(h in tuples({vectors}, t - 1)"
    return f"all({histories}, all(j in 1..N, a[h, j] >= 0) and sum(j in 1..N, a[h, j]) == 1))"


# Points that meet the claims' conditions: two experts, of whom the first is favoured, and a learner who tosses a coin.
A_ROUND = {"N": 2, "s": 1, "u": "1/4", "i": 1}
A_GAME = {"N": 2, "s": 1, "T": 2, "a[h, j]": "1/2"}
