"""The claims' symbols mean what the model means, and the checks of the assumptions can fail."""

from dataclasses import replace

import pytest
from flint import fmpq

from proofcheck.certificate.verdicts import judge_clauses
from proofcheck.claims.claim import exact_point
from proofcheck.kernel.language.terms import Term, rational
from proofcheck.kernel.points import judge
from proofcheck.lemmas.notes.adaptive_rate import upper_anytime
from proofcheck.lemmas.notes.lower_bound import lower_bound, lower_bound_sharp
from proofcheck.lemmas.notes.lower_bound_model import fresh_losses, rounds_product, subset_mixture
from proofcheck.lemmas.notes.small_loss import upper_fixed_horizon
from proofcheck.models.game import Game, totals
from proofcheck.models.instances import SMALL_GAMES, game_instance
from proofcheck.models.minimax import minimax_regret, minimax_strategy
from proofcheck.models.weights import adaptive_rate, fixed_rate, worst_play

GAME = Game(2, 1, 2)


def coin(_):
    return [fmpq(1, 2)] * 2


def outcome(statement, values):
    return judge(statement, exact_point(values)).outcome


def meets(assumption, values):
    return {"holds": True, "outside": False}[judge_clauses(assumption.clauses, exact_point(values)).outcome]


@pytest.mark.parametrize("game", SMALL_GAMES, ids=str)
def test_the_theorems_hold_at_the_true_value_of_the_game_and_nothing_less_is_a_bound(game):
    values = game_instance(game, minimax_strategy(game))
    assert values["V"] == minimax_regret(game)
    assert outcome(lower_bound.granted, values) == outcome(lower_bound_sharp.statement, values) == "holds"
    assert outcome(lower_bound.statement, values | {"V": values["V"] - fmpq(1, 10**9)}) == "outside"


@pytest.mark.parametrize(("claim", "tuning"), [(upper_fixed_horizon, fixed_rate), (upper_anytime, adaptive_rate)])
@pytest.mark.parametrize("game", [Game(2, 1, 9), Game(3, 2, 5)], ids=str)
def test_the_upper_bounds_are_about_the_regret_of_exponential_weights(claim, tuning, game):
    worst = worst_play(game, tuning(game))
    values = {f"l[{t}, {j}]": loss for t, row in enumerate(worst.losses, 1) for j, loss in enumerate(row, 1)}
    final = totals(worst.losses, game.N)
    values |= {"N": game.N, "s": game.s, "T": game.T, "k": final.index(min(final)) + 1}
    below = int(float(worst.regret) * 10**9)
    ends = [rational(fmpq(below + offset, 10**9)) for offset in (-1, 2)]
    same_regret = Term("chain", (ends[0], claim.statement.claim.args[0], ends[1]), ("<", "<"))
    assert outcome(claim.statement, values) == outcome(replace(claim.statement, claim=same_regret), values) == "holds"


def test_a_learner_who_sees_the_round_in_advance_breaks_fresh_losses():
    values = game_instance(GAME, coin)
    peeking = {
        f"a[{w}, 1, {j}]": chance
        for w, losses in enumerate(GAME.sequences, 1)
        for j, chance in enumerate((1 - losses[0][0], losses[0][0]), 1)
    }
    assert meets(fresh_losses, values) and not meets(fresh_losses, values | peeking)


def test_rounds_that_depend_on_each_other_break_rounds_product():
    values = game_instance(GAME, coin)
    # Mass moves from the sequences ab and ba to aa and bb, which keeps each round's law.
    moved = {
        f"P[0, 1, {w}]": values[f"P[0, 1, {w}]"] + fmpq(sign, 100) for w, sign in {1: 1, 2: -1, 4: -1, 5: 1}.items()
    }
    assert meets(rounds_product, values) and not meets(rounds_product, values | moved)


def test_coins_that_fall_together_break_subset_mixture():
    game = Game(2, 2, 1)
    values = game_instance(game, coin)
    together = {f"k[1, {x}]": fmpq(2 if a == b else 1, 6) for x, (a, b) in enumerate(game.vectors, 1)}
    assert meets(subset_mixture, values) and not meets(subset_mixture, values | together)
