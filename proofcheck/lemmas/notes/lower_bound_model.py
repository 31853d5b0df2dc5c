"""The sparse game as the lower bound sees it: its symbols, and the three facts about it that are assumed.

W, X, C      the sequences of losses, the sparse vectors of losses, and the subsets of s experts
l[x, j]      expert j's loss in the vector x
m[c, j]      1 if expert j is in the subset c, else 0
k[c, x]      the chance of x when fair coins are tossed on c
D[w, t, x]   1 if round t of the sequence w is x, else 0
a[w, t, j]   the chance that the learner picks j in round t of w
P[u, i, w]   the chance of w when expert i is favoured by u = eps*N/s; u = 0 gives Q
"""

from collections.abc import Iterator

from proofcheck.claims.claim import Assumption, Values

BIAS = "0 <= u < 1/2"
LETS = [
    "eps = u*s/N",
    "L[w, t, j] = sum(x in X, D[w, t, x]*l[x, j])",  # the losses of a round
    "tilt[u, i, c, x] = 1 + 2*u*m[c, i]*(1 - 2*l[x, i])",  # from fair coins to a biased one at i
    "Z[i, w] = sum(t in 1..T, a[w, t, i])/T",  # the share of the rounds in which the learner picks i
    "p[u, i, x] = sum(c in C, k[c, x]*tilt[u, i, c, x])/binomial(N, s)",  # the law of one round
]
STRATEGY = (
    "all(w in W, all(t in 1..T, all(j in 1..N, a[w, t, j] >= 0))),"
    " all(w in W, all(t in 1..T, sum(j in 1..N, a[w, t, j]) == 1))"
)
# V bounds the regret on every sparse sequence, against every expert: it stands for the supremum.
REGRET = "all(w in W, all(i in 1..N, sum(t in 1..T, sum(j in 1..N, a[w, t, j]*L[w, t, j]) - L[w, t, i]) <= V))"


def games() -> Iterator[Values]:
    from proofcheck.models.instances import game_instances

    return game_instances()


def example() -> Values:
    """A point that meets the assumptions and the conditions of every claim about the game."""
    from proofcheck.models.instances import smallest_game

    return {**smallest_game(), "u": "1/4", "i": 1, "j": 2, "t": 1, "y[1]": 1, "y[2]": 2, "y[3]": 4}


fresh_losses = Assumption(
    "fresh-losses",
    "all(i in 1..N, all(t in 1..T, all(j in 1..N, all(x in X,"
    " sum(w in W, P[u, i, w]*a[w, t, j]*D[w, t, x]) == p[u, i, x]*sum(w in W, P[u, i, w]*a[w, t, j])))))",
    reason="A round's losses have the law p and are independent of the past, which is all that the learner sees.",
    fixed="N s T",
    given=BIAS,
    instances=games,
    let=LETS,
    step="Lower bound, regret and visits",
)

rounds_product = Assumption(
    "rounds-product",
    [
        "all(w in W, all(t in 1..T, all(x in X, D[w, t, x]^2 == D[w, t, x])))",
        "all(w in W, all(t in 1..T, sum(x in X, D[w, t, x]) == 1))",
        "all(i in 1..N, all(w in W, P[u, i, w] > 0))",
        "all(i in 1..N, sum(w in W, P[u, i, w]) == 1)",
        "all(i in 1..N, all(w in W, ln(P[u, i, w]) == sum(t in 1..T, sum(x in X, D[w, t, x]*ln(p[u, i, x])))))",
    ],
    reason="A sequence is one vector for each of the T rounds, and its law is the product of theirs.",
    fixed="N s T",
    given=BIAS,
    instances=games,
    let=LETS,
    step="Lower bound, the laws P_i",
)

subset_mixture = Assumption(
    "subset-mixture",
    [
        "all(x in X, all(j in 1..N, l[x, j]^2 == l[x, j]))",
        "all(x in X, sum(j in 1..N, l[x, j]) <= s)",
        "all(c in C, all(j in 1..N, m[c, j]^2 == m[c, j]))",
        "sum(c in C, 1) == binomial(N, s)",
        "all(j in 1..N, sum(c in C, m[c, j]) == binomial(N - 1, s - 1))",
        "all(c in C, all(x in X, k[c, x] >= 0))",
        "all(x in X, sum(c in C, k[c, x]) > 0)",
        "all(c in C, sum(x in X, k[c, x]) == 1)",
        "all(c in C, all(j in 1..N, sum(x in X, k[c, x]*l[x, j]) == m[c, j]/2))",
        "all(c in C, all(i in 1..N, all(j in 1..N,"
        " (i - j)*(sum(x in X, k[c, x]*l[x, i]*l[x, j]) - m[c, i]*m[c, j]/4) == 0)))",
    ],
    reason="C is the set of s-subsets, and k[c, .] tosses independent fair coins on c and is 0 elsewhere.",
    fixed="N s",
    instances=games,
    step="Lower bound, the laws P_i",
)
