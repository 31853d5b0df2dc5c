"""Binomial sums. The library's lemmas are taken on trust here, and proved in its own tests."""

import pytest

from tests.prove.library import cases, is_proved

COINS = "X ~ Binomial(n, p), n integer, n >= 1, 0 < p < 1"


@pytest.mark.parametrize("text", cases("binomials"), ids=lambda text: text[:60])
def test_it_is_proved(text):
    assert is_proved(text)


@pytest.mark.parametrize(
    "text",
    [
        "sum(k in 0..n, (-1)^k*binomial(n, k)) == 0 for n integer, n >= 0",
        "sum(k in 0..n, (-1)^k*k*binomial(n, k)) == 0 for n integer, n >= 1",
        "sum(k in 1..n, binomial(n, k)) == 2^n for n integer, n >= 1",
        "sum(k in 0..d, binomial(m, k)) <= (2*m/d)^d for m integer, d integer, 1 <= d <= m",
        "sum(k in 0..d, binomial(n, k)) <= exp(n*h(d/n)) for n integer, d integer, 1 <= d <= n",
        f"P(X >= n*p + t) <= exp(-2*t^2/n) for {COINS}",
        f"Var(X) == n*p for {COINS}",
    ],
    ids=lambda text: text[:60],
)
def test_what_is_false_is_not(text):
    assert not is_proved(text, steps=30)
