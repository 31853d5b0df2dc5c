"""The conditions of the upper bounds describe real plays, and leave out an opponent who sees the draw."""

import pytest

from proofcheck.claims.claim import exact_point
from proofcheck.kernel.points import judge
from proofcheck.lemmas.notes.upper_bound import regret_expectation, upper_expectation, upper_high_probability

CLAIMS = [regret_expectation, upper_expectation, upper_high_probability]

# One round with two experts. In the outcome k, the learner draws the expert k.
DRAW = {"N": 2, "T": 1, "Ω": 2, "Ω[1]": "1/2", "Ω[2]": "1/2", "I[1, 1]": 1, "I[1, 2]": 2, "F[1, 1]": 1, "F[1, 2]": 2}
OWN_SYMBOLS = {
    regret_expectation: {f"p[1, {j}, {k}]": "1/2" for j in (1, 2) for k in (1, 2)} | {"B": 1, "Y[1]": 0, "Y[2]": 0},
    upper_expectation: {"s": 1},
    upper_high_probability: {"s": 1, "d": "1/2"},
}
FIXED = {f"l[1, {j}, {k}]": int(j == 1) for j in (1, 2) for k in (1, 2)}
CHASING = {f"l[1, {j}, {k}]": int(j == k) for j in (1, 2) for k in (1, 2)}


def outcome(claim, values):
    return judge(claim.statement, exact_point(DRAW | OWN_SYMBOLS[claim] | values)).outcome


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim.name)
def test_a_fair_draw_against_fixed_losses_is_covered(claim):
    assert not claim.assumptions and outcome(claim, FIXED) == "holds"


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim.name)
@pytest.mark.parametrize(
    "values",
    [CHASING, CHASING | {"F[0, 1]": 1, "F[0, 2]": 2}, FIXED | {"Ω[1]": "1/3", "Ω[2]": "2/3"}],
    ids=["the losses follow the draw", "the draw is known in advance", "the draw has another law"],
)
def test_other_plays_are_not(claim, values):
    assert outcome(claim, values) == "outside"
