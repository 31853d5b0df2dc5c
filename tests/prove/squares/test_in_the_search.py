"""Polynomial and rational inequalities in several variables."""

import pytest

from proofcheck.kernel.replay import check_proof, goals_of
from proofcheck.prove.search import prove
from proofcheck.syntax import read_statement
from tests.prove.library import cases


def is_proved(text, steps, blind=False):
    statement = read_statement(text)
    proof = prove(statement, seconds=120, steps=steps, blind=blind).proof
    return proof is not None and check_proof(goals_of(statement), proof, {}) is not None


@pytest.mark.parametrize("text", cases("squares"), ids=lambda text: text[:60])
def test_it_is_proved(text):
    assert is_proved(text, steps=1000)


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
    assert not is_proved(text, steps=100, blind=True)
