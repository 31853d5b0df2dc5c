"""Counting the subsets of s members of 1..N, each given by a tuple of 0s and 1s.

If the first n entries hold k ones, there are B[n, k] = binomial(N - n, s - k) ways to complete them. By Pascal's rule,
the total over all first n entries is the same for each n. At n = N it counts the subsets.
"""

from proofcheck.claims.claim import Cases, Claim, Have, Induction, Step

from .sequences import STEP

SUBSETS = "Subsets = {c in tuples(0..1, N): sum(j in 1..N, c[j]) == s}"
_ONES = "ones(c, n) = sum(j in 1..n, c[j])"
_RULE = "all(t in 0..N - 1, all(k in 0..t, B[t + 1, k] + B[t + 1, k + 1] == B[t, k]))"
_TABLE = {"N": 2, "n": 2, "B[t, k]": "2^(-t)"}

pascal = Claim(
    "pascal",
    "binomial(n, k) + binomial(n, k - 1) == binomial(n + 1, k) for n integer, k integer, n >= 0",
    Cases({"k <= -1": [], "k == 0": [], "1 <= k <= n": [], "k == n + 1": [], "k >= n + 2": []}),
    step=STEP,
)

no_more_places = Claim(
    "no-more-places",
    "binomial(0, s - k) == ind(k == s) for s integer, k integer",
    Cases({"k <= s - 1": [], "k == s": [], "k >= s + 1": []}),
    step=STEP,
)

_ONE_MORE = Have(
    "all(c in tuples(0..1, n), B[n + 1, ones(c, n)] + B[n + 1, ones(c, n) + 1] == B[n, ones(c, n)])",
    derivation=Have("ones(c, n) in 0..n"),
)

completions = Claim(
    "completions",
    f"sum(c in tuples(0..1, n), B[n, ones(c, n)]) == B[0, 0] for N integer, n integer, 0 <= n <= N, {_RULE}",
    Induction("n", 0, step=[_ONE_MORE, Step("== sum(c in tuples(0..1, n), B[n, ones(c, n)])")]),
    let=_ONES,
    witness=_TABLE,
    step=STEP,
)

completions_with_member = Claim(
    "completions-with-member",
    "sum(c in tuples(0..1, n), c[i]*B[n, ones(c, n)]) == B[1, 1]"
    f" for N integer, n integer, i integer, 1 <= i <= n <= N, {_RULE}",
    Induction(
        "n",
        "i",
        base=[
            Step("== sum(c in tuples(0..1, i - 1), B[i - 1 + 1, ones(c, i - 1) + 1])"),
            Step("== B[1, 1]", using=completions.at({"B[t, k]": "B[t + 1, k + 1]"}, N="N - 1", n="i - 1")),
        ],
        step=[_ONE_MORE, Step("== sum(c in tuples(0..1, n), c[i]*B[n, ones(c, n)])")],
    ),
    let=_ONES,
    witness={**_TABLE, "i": 1},
    step=STEP,
)

_WAYS = [_ONES, SUBSETS, "B[t, k] = binomial(N - t, s - k)"]
_BINOMIALS = [
    Have(_RULE, using=pascal.at(n="N - (t + 1)", k="s - k")),
    Have(
        "all(c in tuples(0..1, N), B[N, ones(c, N)] == ind(ones(c, N) == s))", using=no_more_places.at(k="ones(c, N)")
    ),
]

number_of_subsets = Claim(
    "number-of-subsets",
    "sum(c in Subsets, 1) == binomial(N, s) for N integer, s integer, N >= 0",
    [
        *_BINOMIALS,
        Step("== sum(c in tuples(0..1, N), B[N, ones(c, N)])"),
        Step("== B[0, 0]", using=completions.at(n="N")),
    ],
    let=_WAYS,
    witness={"N": 3, "s": 2},
    step=STEP,
)

subsets_with_member = Claim(
    "subsets-with-member",
    "sum(c in Subsets, c[i]) == binomial(N - 1, s - 1) for N integer, s integer, i integer, 1 <= i <= N",
    [
        *_BINOMIALS,
        Step("== sum(c in tuples(0..1, N), c[i]*B[N, ones(c, N)])"),
        Step("== B[1, 1]", using=completions_with_member.at(n="N")),
    ],
    let=_WAYS,
    witness={"N": 3, "s": 2, "i": 1},
    step=STEP,
)
