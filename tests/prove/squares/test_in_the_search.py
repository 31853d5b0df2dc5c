"""Polynomial and rational inequalities in several variables."""

import pytest

from tests.prove.library import cases, is_proved_without_lemmas


@pytest.mark.parametrize("text", cases("squares"), ids=lambda text: text[:60])
def test_it_is_proved(text):
    assert is_proved_without_lemmas(text, steps=1000)


@pytest.mark.parametrize(
    "text",
    [
        "a/(b + c) + b/(a + c) + c/(a + b) > 3/2 for a > 0, b > 0, c > 0",
        "a/(b + c) + b/(a + c) + c/(a + b) >= 3/2 + 1/10^12 for a > 0, b > 0, c > 0",
        "x^3 + y^3 + z^3 >= 3*x*y*z",
        "a^2*b + b^2*c + c^2*a <= 1/9 for a >= 0, b >= 0, c >= 0, a + b + c == 1",
    ],
)
def test_what_is_false_is_not_proved_even_without_samples(text):
    assert not is_proved_without_lemmas(text, steps=100, blind=True)
