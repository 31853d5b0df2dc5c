"""Inequalities between entropies. The library's lemmas are taken on trust here, and proved in its own tests."""

import pytest

from tests.prove.library import is_proved

TRUE = [
    "H(X | Y) <= H(X) for X discrete, Y discrete",
    "H(X) >= 0 for X discrete",
    "H(X, Y) == H(Y) + H(X | Y) for X discrete, Y discrete",
    "I(X; Y) == I(Y; X) for X discrete, Y discrete",
    "I(X; Z) <= I(X; Y) for X discrete, Y discrete, Z discrete, I(X; Z | Y) == 0",
    "2*H(X, Y, Z) <= H(X, Y) + H(Y, Z) + H(X, Z) for X discrete, Y discrete, Z discrete",
    "H(X + Y) <= H(X) + H(Y) for X discrete, Y discrete",
    "H(X + Y) >= H(X) for X discrete, Y discrete, independent(X, Y)",
    "H(X, Y, Z) == H(X) + H(Y) + H(Z) for X discrete, Y discrete, Z discrete, independent(X, Y, Z)",
    "H(X^2) <= H(X) for X discrete",
    "H(K) >= H(M) for K discrete, M discrete, C discrete, I(M; C) == 0, H(M | C, K) == 0",
    "H(X) <= ln(M) for X discrete, M integer, X in 1..M",
    "H(X | Y) <= h(P(X != Y)) + P(X != Y)*ln(M - 1) for X discrete, Y discrete, M integer, M >= 2, X in 1..M, Y in 1..M",
    "H(X | Y) <= ln(2) + P(X != Z)*ln(M) for X discrete, Y discrete, Z discrete, M integer, M >= 2, X in 1..M, Z in 1..M, H(Z | Y) == 0",
    "P(X != Y) >= 1 - (I(X; Y) + ln(2))/ln(M) for X discrete, Y discrete, M integer, M >= 2, X in 1..M, Y in 1..M, H(X) == ln(M)",
]


def discrete(names):
    return ", ".join(f"{name} discrete" for name in names)


@pytest.mark.parametrize("text", TRUE)
def test_it_is_proved(text):
    assert is_proved(text)


def test_han_in_six_variables():
    names = "ABCDUV"
    smaller = " + ".join(f"H({', '.join(names.replace(name, ''))})" for name in names)
    assert is_proved(f"5*H({', '.join(names)}) <= {smaller} for {discrete(names)}")


@pytest.mark.parametrize("claim", ["I(X; Y | Z) <= I(X; Y)", "H(X) <= H(X + Y) + I(Y; Z)", "H(X, Y) >= H(X) + H(Y)"])
def test_what_is_false_is_not(claim):
    assert not is_proved(f"{claim} for {discrete('XYZ')}", steps=20)
