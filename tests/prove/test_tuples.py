"""The automatic search on statements with tuples."""

import re

import pytest

from proofcheck.prove.search import prove
from proofcheck.syntax import read_statement
from tests.command import ROOT
from tests.prove.library import is_proved_without_lemmas

N = "n integer, n >= 0"
W, BITS = "w in tuples(X, n)", "w in tuples(0..1, n)"
PLACE, CUT = "t integer, 1 <= t <= n", "k integer, 0 <= k <= n"
SPARSE = "{x in tuples(0..1, m): sum(j in 1..m, x[j]) <= s}"


def at_any(domain):
    return f"all(v in {domain}, g[v] >= 0)"


TRUE = {
    "an entry's range": f"w[t] <= 1 for {PLACE}, {BITS}",
    "two entries": f"w[t] == 1 for {PLACE}, {BITS}, v in tuples(0..1, n), w[t] > v[t]",
    "an entry of an entry": f"l[t][t] >= 0 for {PLACE}, l in tuples(tuples([0, 1], n), n)",
    "an entry in a subset": f"sum(t in 1..n, sum(j in 1..m, l[t][j])) <= s*n for l in tuples({SPARSE}, n)",
    "an entry in a named set": f"p[w[t]] >= 0 for {PLACE}, {W}, all(x in X, p[x] >= 0)",
    "the length": f"length(append(w, x)) == n + 1 for {W}",
    "the length is a whole number": f"sum(t in 1..n, w[t]) <= n for {BITS}",
    "the length of a prefix": f"length(prefix(w, k)) == k for {CUT}, {W}",
    "a listed entry": "tuple(a, b, c)[2] == b",
    "the last entry": f"append(w, x)[n + 1] == x for {W}",
    "an earlier entry": f"append(w, x)[t] == w[t] for {PLACE}, {W}",
    "under a sum": f"sum(t in 1..n + 1, append(w, x)[t]) == sum(t in 1..n, w[t]) + x for {W}",
    "the whole prefix": f"prefix(append(w, x), n) == w for {W}",
    "a prefix of a prefix": "prefix(prefix(w, k), j) == prefix(w, j) for j integer, k integer, 0 <= j <= k",
    "one side reduces to the other": f"prefix(append(append(w, a), b), n + 1) == append(w, a) for {W}",
    "taken apart": f"append(prefix(w, n), w[n + 1]) == w for {N}, w in tuples(X, n + 1)",
    "equal entries": f"v == w for v in tuples(X, n), {W}, all(t in 1..n, v[t] == w[t])",
    "a list and a formula": "tuple(a, b) == tuple(i in 1..2, a + (i - 1)*(b - a))",
    "a longer member": f"g[append(w, 1)] >= 0 for {BITS}, {at_any('tuples(0..1, n + 1)')}",
    "a shorter member": f"g[prefix(w, k)] >= 0 for {CUT}, {W}, {at_any('tuples(X, k)')}",
    "a listed member": f"g[tuple(0, 1, 1)] >= 0 for {at_any('tuples(0..1, 3)')}",
    "a member of a larger set": f"g[w] >= 0 for {BITS}, {at_any('tuples(0..2, n)')}",
    "a complement": f"g[tuple(i in 1..n, 1 - w[i])] >= 0 for {BITS}, {at_any('tuples(0..1, n)')}",
    "a count is an integer": f"floor(sum(t in 1..n, w[t])) == sum(t in 1..n, w[t]) for {BITS}",
    "how many": f"size(tuples(X, n)) == size(X)^n for {N}",
    "pairs": "sum(w in tuples(X, 2), f[w[1]]*g[w[2]]) == sum(x in X, f[x])*sum(x in X, g[x])",
    "written out": "sum(w in tuples(0..1, 3), w[1] + w[2]*w[3]) == 6",
    "two dice": "sum(w in tuples(1..3, 2), ind(w[1] + w[2] == 4)) == 3",
    "by the last entry": "sum(w in tuples(X, n), g[prefix(w, n - 1)]*y[w[n]])"
    " == sum(v in tuples(X, n - 1), g[v])*sum(x in X, y[x]) for n integer, n >= 1",
    "one coordinate": f"sum(w in tuples(0..1, n), w[t]) == 2^(n - 1) for n integer, {PLACE}",
    "all ones": f"sum({BITS}, sum(t in 1..n, w[t])) == n*2^(n - 1) for {N}",
    "random signs": f"sum({BITS}, sum(t in 1..n, a[t]*(2*w[t] - 1))^2) == 2^n*sum(t in 1..n, a[t]^2) for {N}",
    "the binomial theorem": f"sum({BITS}, z^sum(t in 1..n, w[t])) == (1 + z)^n for {N}, z > 0",
    "products": f"sum({W}, prod(t in 1..n, f[t, w[t]])) == prod(t in 1..n, sum(x in X, f[t, x])) for {N}",
    "less than a law": f"sum({W}, prod(t in 1..n, p[w[t]])) <= 1"
    f" for {N}, all(x in X, p[x] >= 0), sum(x in X, p[x]) <= 1",
    "a subset is smaller": f"size({{c in tuples(0..1, n): sum(j in 1..n, c[j]) == s}}) <= 2^n for {N}",
    "bits": f"sum(t in 1..n, w[t]^2) == sum(t in 1..n, w[t]) for {BITS}",
    "a constant tuple": f"min({BITS}, sum(t in 1..n, w[t])) == 0 for {N}",
    "a maximum": f"max(x in {SPARSE}, sum(j in 1..m, x[j])) <= s for m integer, m >= 0, s >= 0",
}
FALSE = {
    "beyond the end": f"w[n + 1] <= 1 for {BITS}",
    "before the start": f"w[t] <= 1 for t integer, 0 <= t <= n, {BITS}",
    "between two places": f"w[t] <= 1 for 1 <= t <= n, {BITS}",
    "the last entry is new": f"append(w, x)[t] == w[t] for t integer, 1 <= t <= n + 1, {W}",
    "a shorter prefix": f"prefix(w, k) == w for {CUT}, {W}",
    "a longer prefix": f"g[prefix(w, n + 1)] >= 0 for {W}, {at_any('tuples(X, n + 1)')}",
    "other lengths": f"v == w for v in tuples(X, n + 1), {W}, all(t in 1..n, v[t] == w[t])",
    "an entry outside": f"g[append(w, 2)] >= 0 for {BITS}, {at_any('tuples(0..1, n + 1)')}",
    "no bits": f"w[t]^2 == w[t] for {PLACE}, w in tuples(0..2, n)",
    "real entries": "floor(sum(t in 1..n, w[t])) == sum(t in 1..n, w[t]) for w in tuples([0, 1], n)",
    "the empty tuple": f"size(tuples(0..1, n)) >= 2 for {N}",
    "an entry with itself": "sum(w in tuples(X, 2), f[w[1]]*g[w[1]]) == sum(x in X, f[x])*sum(x in X, g[x])",
    "the present is no past": "sum(w in tuples(X, n), g[w]*y[w[n]])"
    " == sum(v in tuples(X, n - 1), g[v])*sum(x in X, y[x]) for n integer, n >= 1",
    "no sparse vector": f"max(x in {SPARSE}, sum(j in 1..m, x[j])) <= s for m integer, m >= 0",
}


@pytest.mark.parametrize("kind", TRUE)
def test_a_true_statement_is_proved(kind):
    assert is_proved_without_lemmas(TRUE[kind])


@pytest.mark.parametrize("kind", FALSE)
def test_the_blind_search_proves_no_false_statement(kind):
    assert prove(read_statement(FALSE[kind]), seconds=1, blind=True, steps=30).proof is None


def test_the_examples_in_the_manual_run():
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "tuples.md").read_text(encoding="utf-8"), re.DOTALL)
    assert examples and all("\nassert " in example for example in examples)
    exec("\n".join(examples), {"__name__": "examples"})
