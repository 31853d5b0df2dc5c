"""The library's theorems are applied to statements that do not write them as the library does."""

import pytest

from tests.prove.library import cases, is_proved, lemmas_used

BOUNDED = "n integer, n >= 1, t >= 0, X random, all(i in 1..n, 0 <= X[i] <= 1)"
TAIL = "P(sum(i in 1..n, X[i] - E(X[i])) >= t)"


@pytest.mark.parametrize("text", cases("theorems"), ids=lambda text: text[:60])
def test_a_theorem_is_found(text):
    assert lemmas_used(text)


@pytest.mark.parametrize(
    "text",
    [
        f"{TAIL} <= exp(-2*t^2/n) for {BOUNDED}",
        f"{TAIL} <= exp(-3*t^2/n) for {BOUNDED}, independent(i in 1..n, X[i])",
        f"{TAIL} <= exp(-2*t^2/n) for {BOUNDED}, all(i in 1..n, all(j in 1..i - 1, independent(X[i], X[j])))",
    ],
    ids=["dependent", "too-sharp", "pairwise"],
)
def test_it_is_not_applied_where_it_does_not_hold(text):
    assert not is_proved(text, steps=60)
