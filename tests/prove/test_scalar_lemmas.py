"""The library's scalar lemmas: which are read, how they are found in disguise, and a search that is taken up again."""

import pytest

from proofcheck.kernel.replay import check_proof, goals_of
from proofcheck.prove.library import scalar_lemmas
from proofcheck.prove.search import LongSearch, prove
from proofcheck.syntax import read_statement
from tests.prove.library import LIBRARY, cases, is_proved, lemmas_used

COINS = "0 < p < 1, 0 < q < 1"
DISGUISED = {
    "mgf-coin": "(b*exp(t*a) - a*exp(t*b))/(b - a) <= exp(t^2*(b - a)^2/8) for a < 0, b > 0",
    "pinsker-eighth": f"p*ln(p/q) + (1 - p)*ln((1 - p)/(1 - q)) >= 2*(p - q)^2 + 4/9*(p - q)^4 for {COINS}",
    "kl-deviation-empirical": f"q <= p + sqrt(2*p*L/n) + 2*L/n for {COINS}, n >= 1, n*kl(p, q) <= L",
    "jaakkola-jordan": "ln(cosh(t + a)) - ln(cosh(a)) - t*tanh(a) <= t^2*tanh(a)/(2*a) for a > 0",
}


@pytest.mark.parametrize("name", DISGUISED)
def test_a_lemma_is_found_in_disguise(name):
    assert name in lemmas_used(DISGUISED[name])


@pytest.mark.slow
@pytest.mark.parametrize("text", cases("sharp"))
def test_a_sharp_bound_is_proved(text):
    assert is_proved(text)


@pytest.mark.parametrize(
    "text",
    [
        "binomial(n, k) <= sqrt(n/(7*k*(n - k)))*exp(n*h(k/n)) for n integer, k integer, 0 < k < n",
        "factorial(n)/(factorial(n - k)*n^k) <= exp(-k^2/(2*n)) for n integer, k integer, 1 <= k <= n",
        "x >= a*ln(x) for a > 0, x > 0, x >= a*ln(a)",
        f"h((p + q)/2) - (h(p) + h(q))/2 <= (kl(p, q) + kl(q, p))/9 for {COINS}",
        "ln(3 + 2*sqrt(2)) + 3*ln(sqrt(2) - 1) >= 0",
    ],
)
def test_a_false_neighbour_is_not_proved_by_a_search_that_trusts_every_move(text):
    assert prove(read_statement(text), seconds=600, blind=True, steps=25).proof is None


def test_only_lemmas_that_may_bear_on_the_goal_are_offered():
    about_kl, about_sines = (
        scalar_lemmas(LIBRARY, goals_of(read_statement(text))) for text in (f"kl(p, q) >= 0 for {COINS}", "sin(x) <= 1")
    )
    assert "pinsker" in about_kl and "binomial-upper" not in about_kl and not about_sines


def test_turns_add_up_to_the_same_search():
    statement = read_statement(f"kl(p, q) >= 2*(p - q)^2 for {COINS}")
    at_once, in_turns = LongSearch(statement, {}), LongSearch(statement, {})
    assert in_turns.turn(600, 2).proof is None
    proof = in_turns.turn(600).proof
    assert at_once.turn(600).proof and in_turns.search.spent == pytest.approx(at_once.search.spent, abs=1)
    check_proof(goals_of(statement), proof, {})


def test_a_turn_that_the_clock_ends_loses_nothing():
    statement = read_statement(f"kl(p, q) >= 2*(p - q)^2 for {COINS}")
    search = LongSearch(statement, {})
    search.search.limit = 3  # which interrupts a move, as the clock does
    assert search.turn(600).proof is None
    search.search.limit = float("inf")
    check_proof(goals_of(statement), search.turn(600).proof, {})
