"""Counting the subsets of s members of 1..N, each given by a tuple of 0s and 1s."""

from proofcheck.claims.claim import Cases, Claim, Have, Induction, Step

from .sequences import STEP

ONES = "ones(c, n) = sum(j in 1..n, c[j])"
SUBSETS = "Subsets = {c in tuples(0..1, N): sum(j in 1..N, c[j]) == s}"
_WAYS = [ONES, "ways(c, n) = binomial(N - n, s - ones(c, n))"]  # to complete the first n entries of c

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

_PASCAL = Have(
    "all(c in tuples(0..1, n),"
    " binomial(N - (n + 1), s - ones(c, n)) + binomial(N - (n + 1), s - ones(c, n) - 1) == ways(c, n))",
    using=pascal.at(n="N - (n + 1)", k="s - ones(c, n)"),
)

completions = Claim(
    "completions",
    "sum(c in tuples(0..1, n), ways(c, n)) == binomial(N, s) for N integer, s integer, n integer, 0 <= n <= N",
    Induction("n", 0, step=[_PASCAL, Step("== sum(c in tuples(0..1, n), ways(c, n))")]),
    let=_WAYS,
    witness={"N": 3, "s": 2, "n": 2},
    step=STEP,
    note="The subsets, counted by their first n entries.",
)

completions_with_member = Claim(
    "completions-with-member",
    "sum(c in tuples(0..1, n), c[i]*ways(c, n)) == binomial(N - 1, s - 1)"
    " for N integer, s integer, n integer, i integer, 1 <= i <= n <= N",
    Induction(
        "n",
        "i",
        base=[
            Step("== sum(c in tuples(0..1, i - 1), binomial(N - 1 - (i - 1), s - 1 - ones(c, i - 1)))"),
            Step("== binomial(N - 1, s - 1)", using=completions.at(N="N - 1", s="s - 1", n="i - 1")),
        ],
        step=[_PASCAL, Step("== sum(c in tuples(0..1, n), c[i]*ways(c, n))")],
    ),
    let=_WAYS,
    witness={"N": 3, "s": 2, "n": 2, "i": 1},
    step=STEP,
)

_COMPLETE = Have(
    "all(c in tuples(0..1, N), ways(c, N) == ind(ones(c, N) == s))", using=no_more_places.at(k="ones(c, N)")
)

number_of_subsets = Claim(
    "number-of-subsets",
    "sum(c in Subsets, 1) == binomial(N, s) for N integer, s integer, N >= 0",
    [
        _COMPLETE,
        Step("== sum(c in tuples(0..1, N), ways(c, N))"),
        Step("== binomial(N, s)", using=completions.at(n="N")),
    ],
    let=[*_WAYS, SUBSETS],
    witness={"N": 3, "s": 2},
    step=STEP,
)

subsets_with_member = Claim(
    "subsets-with-member",
    "sum(c in Subsets, c[i]) == binomial(N - 1, s - 1) for N integer, s integer, i integer, 1 <= i <= N",
    [
        _COMPLETE,
        Step("== sum(c in tuples(0..1, N), c[i]*ways(c, N))"),
        Step("== binomial(N - 1, s - 1)", using=completions_with_member.at(n="N")),
    ],
    let=[*_WAYS, SUBSETS],
    witness={"N": 3, "s": 2, "i": 1},
    step=STEP,
)
