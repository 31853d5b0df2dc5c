"""The automatic search on statements with products."""

import pytest

from proofcheck.prove.search import prove
from proofcheck.syntax import read_statement
from tests.prove.library import is_proved_without_lemmas

N = "n integer, n >= 1"
CHANCES = f"{N}, all(i in 1..n, 0 <= a[i] <= 1)"
TRUE = {
    "written out": "prod(k in 1..3, a[k]) == a[1]*a[2]*a[3]",
    "empty": "prod(k in 1..0, a[k]) == 1",
    "one factor apart": f"prod(k in 1..n + 1, a[k]) == a[n + 1]*prod(k in 1..n, a[k]) for {N}",
    "positive": "prod(k in X, a[k]) > 0 for all(k in X, a[k] > 0)",
    "between 0 and 1": "0 <= prod(k in X, a[k]) <= 1 for all(k in X, 0 <= a[k] <= 1)",
    "factor by factor": "prod(k in X, a[k]) <= prod(k in X, b[k]) for all(k in X, 0 <= a[k] <= b[k])",
    "a quotient": "prod(k in X, a[k]/b[k]) == prod(k in X, a[k])/prod(k in X, b[k]) for all(k in X, b[k] > 0)",
    "a logarithm": "ln(prod(k in X, a[k])) == sum(i in X, ln(a[i])) for all(i in X, a[i] > 0)",
    "a factor may vanish": f"prod(k in 1..n, 1 - a[k]) <= exp(-sum(i in 1..n, a[i])) for {CHANCES}",
    "a power": f"prod(k in 1..n, a[k]) <= c^n for {N}, c > 0, all(k in 1..n, 0 <= a[k] <= c)",
    "telescoping": f"prod(k in 1..n, 1 + 1/k) == n + 1 for {N}",
    "Weierstrass": f"prod(k in 1..n, 1 - a[k]) >= 1 - sum(i in 1..n, a[i]) for {CHANCES}",
    "the means": f"sum(i in 1..n, a[i]) >= n for {N}, all(i in 1..n, a[i] > 0), prod(k in 1..n, a[k]) == 1",
    "inside a sum": f"sum(t in 1..n, prod(k in 1..t, a[k])) <= n for {CHANCES}",
}
FALSE = {
    "negative factors": "prod(k in X, a[k]) <= prod(k in X, b[k]) for all(k in X, a[k] <= b[k])",
    "a zero factor": "prod(k in X, a[k]) > 0 for all(k in X, a[k] >= 0)",
    "no factors": "prod(k in X, a[k]) < 1 for all(k in X, 0 < a[k] < 1)",
    "linearity": "prod(k in X, a[k] + b[k]) == prod(k in X, a[k]) + prod(k in X, b[k])",
}


@pytest.mark.parametrize("kind", TRUE)
def test_a_true_statement_is_proved(kind):
    assert is_proved_without_lemmas(TRUE[kind])


@pytest.mark.parametrize("kind", FALSE)
def test_the_blind_search_proves_no_false_statement(kind):
    assert prove(read_statement(FALSE[kind]), seconds=120, blind=True, steps=30).proof is None
