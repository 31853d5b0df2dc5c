"""The model against model-labelled reference values, computed apart from it, and against the two theorems."""

import json
from itertools import product
from pathlib import Path

import pytest
from flint import arb, ctx, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from proofcheck.kernel.errors import TooLarge
from proofcheck.models.game import Game, divergence, expected_loss, totals
from proofcheck.models.ledger import brackets, ledger, slack_chain
from proofcheck.models.minimax import minimax_regret, minimax_strategy, solve_matrix_game
from proofcheck.models.weights import adaptive_rate, fixed_rate, weights, worst_play
from tests.models.games import SMALL_GAMES, strategies

REFERENCE = json.loads(Path(__file__).with_name("reference.json").read_text())
GAMES = [Game(N, s, T) for N in range(2, 6) for s in range(1, N + 1) for T in range(1, 7)]
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=40)


def test_game_values_are_the_reference_values():
    for N, s, T, value in REFERENCE["minimax_regret"]:
        assert minimax_regret(Game(N, s, T)) == fmpq(value), (N, s, T)


def test_round_divergences_are_the_reference_values():
    for N, s, u, to_null, to_uniform in REFERENCE["round_divergence"]:
        game, uniform = Game(N, s), dict.fromkeys(product((0, 1), repeat=N), fmpq(1, 2**N))
        with ctx.workprec(128):
            assert abs(game.round_divergence(fmpq(u)) - arb(to_null)) < 1e-23, (N, s, u)
            assert abs(divergence(game.round_law(0, fmpq(u)), uniform) - arb(to_uniform)) < 1e-23, (N, s, u)


@pytest.mark.parametrize("game", SMALL_GAMES, ids=str)
def test_laws_have_the_stated_marginals_and_their_divergence_adds_up(game):
    u = fmpq(1, 5)
    law = game.law(1, u)
    assert sum(law.values()) == 1
    for t, j in product(range(game.T), range(game.N)):
        mean = sum(mass * losses[t][j] for losses, mass in law.items())
        assert mean == fmpq(game.s, game.N) * (fmpq(1, 2) - u * (j == 1))
    assert abs(divergence(law, game.law()) - game.T * game.round_divergence(u)) < 1e-12


def test_divergence_is_infinite_without_absolute_continuity():
    game = Game(2, 2)
    assert divergence(game.round_law(), game.round_law(0, fmpq(1, 2))) == arb.pos_inf()


@seeded
@given(st.lists(st.tuples(*[st.integers(-3, 3).map(fmpq)] * 3), min_size=1, max_size=5))
def test_matrix_games_are_solved_for_both_players(costs):
    value, law = solve_matrix_game(costs)
    opposite, reply = solve_matrix_game([[-cost for cost in column] for column in zip(*costs)])
    assert sum(law) == sum(reply) == 1 and min(law + reply) >= 0
    assert max(expected_loss(law, row) for row in costs) == value == -opposite
    assert min(expected_loss(reply, column) for column in zip(*costs)) == value


@pytest.mark.parametrize("game", [*SMALL_GAMES, Game(3, 2, 3), Game(4, 1, 4)], ids=str)
def test_the_minimax_strategy_attains_the_value(game):
    assert game.worst_regret(minimax_strategy(game)) == minimax_regret(game)


@seeded
@given(st.sampled_from(SMALL_GAMES), st.data())
def test_no_strategy_beats_the_value(game, data):
    assert game.worst_regret(data.draw(strategies(game))) >= minimax_regret(game)


def test_the_value_lies_between_the_two_theorems():
    for game in GAMES:
        value, played = minimax_regret(game), worst_play(game, fixed_rate(game)).regret
        assert game.rate / 32 < game.rate / 14 < value, game
        assert value < played + 1e-9 and played < arb(2).sqrt() * game.rate + arb(game.N).log(), game


def test_the_lower_bound_needs_its_threshold():
    holds, fails = Game(194, 1, 1), Game(195, 1, 1)
    assert minimax_regret(holds) > holds.rate / 32
    assert minimax_regret(fails) < fails.rate / 32


@pytest.mark.parametrize("tuning", [fixed_rate, adaptive_rate])
@pytest.mark.parametrize("game", [Game(2, 2, 4), Game(3, 1, 4), Game(3, 2, 3)], ids=str)
def test_the_worst_play_is_the_worst_of_all_sequences(game, tuning):
    rates = tuning(game)

    def regret(losses):
        laws = [weights(totals(losses[:t], game.N), rates(t + 1)) for t in range(game.T)]
        return float(sum(map(expected_loss, laws, losses)) - min(totals(losses, game.N)))

    worst = worst_play(game, rates)
    assert float(worst.regret) == pytest.approx(max(map(regret, game.sequences))) == regret(worst.losses)


def test_the_adaptive_rate_keeps_its_bound_on_a_game_long_enough_for_a_bad_rate_to_break_it():
    game = Game(2, 1, 80)
    bound = 2 * (game.rate + arb(2).log())
    assert worst_play(game, adaptive_rate(game)).regret < bound < worst_play(game, lambda _: arb(10)).regret


def test_the_ledger_runs_from_the_sharp_constant_to_one_thirty_second():
    for N, phi, all_sharp, after_first in REFERENCE["sharp_constants"]:
        first, *_, last = ledger(N)
        assert [first.sharp, first.constant * first.lost, first.constant] == pytest.approx(
            [phi, all_sharp, after_first]
        )
        assert last.constant == pytest.approx(1 / 32)


def test_slack_chains_are_the_reference_values():
    for N, s, T, values in REFERENCE["slack_chain"]:
        assert [link.value for link in slack_chain(Game(N, s, T))] == pytest.approx(values, rel=1e-10)


def test_brackets_are_in_order():
    rows = brackets(Game(3, 2, 6))
    assert [row.game.T for row in rows] == [1, 2, 3, 4, 5, 6]
    assert all(row.lower < float(row.value) <= row.exponential_weights + 1e-9 < row.upper for row in rows)


@pytest.mark.parametrize("sizes", [(1, 1, 1), (2, 3, 1), (2, 0, 1), (2, 1, 0), (2.0, 1, 1)])
def test_impossible_games_are_refused(sizes):
    with pytest.raises(ValueError, match="needs integers"):
        Game(*sizes)


def test_what_has_no_law_or_is_too_large_is_refused():
    with pytest.raises(ValueError, match="u must lie"):
        Game(2, 1).round_law(0, fmpq(3, 4))
    with pytest.raises(ValueError, match="below the threshold"):
        slack_chain(Game(20, 1, 1))
    for attempt in (lambda: Game(60, 30).vectors, Game(2, 1, 10**9).law, lambda: minimax_regret(Game(2, 1, 10**9))):
        with pytest.raises(TooLarge):
            attempt()
