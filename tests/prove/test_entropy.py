"""Inequalities between entropies. The library's lemmas are taken on trust here, and proved in its own tests."""

import pytest

from tests.prove.library import cases, is_proved

TRUE = cases("entropies")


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
