"""The claims' symbols mean what the model of the game means, and a learner may see the past alone."""

from dataclasses import replace

import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from proofcheck import Claim, check
from proofcheck.claims.claim import exact_point
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import Term, rational
from proofcheck.kernel.points import judge
from proofcheck.lemmas.notes.adaptive_rate import upper_anytime
from proofcheck.lemmas.notes.errata_laws import round_foreseen
from proofcheck.lemmas.notes.lower_bound import lower_bound, lower_bound_large, lower_bound_sharp
from proofcheck.lemmas.notes.lower_bound_model import ONE_ROUND_LAWS
from proofcheck.lemmas.notes.small_loss import upper_fixed_horizon
from proofcheck.models.game import Game, totals
from proofcheck.models.instances import game_instance, spelled
from proofcheck.models.minimax import minimax_regret, minimax_strategy
from proofcheck.models.weights import adaptive_rate, fixed_rate, worst_play
from tests.models.games import SMALL_GAMES, strategies

THEOREM = (
    "max(l in tuples(Sparse, T), regret(l)) >= sqrt(s*T*ln(N)/N)/{} for {},"
    " all(t in 1..T, all(h in tuples(Sparse, t - 1), all(j in 1..N, a[h, j] >= 0))),"
    " all(t in 1..T, all(h in tuples(Sparse, t - 1), sum(j in 1..N, a[h, j]) == 1))"
    " where Sparse = {{x in tuples(0..1, N): sum(j in 1..N, x[j]) <= s}},"
    " regret(l) = sum(t in 1..T, sum(j in 1..N, a[prefix(l, t - 1), j]*l[t][j]))"
    " - min(k in 1..N, sum(t in 1..T, l[t][k]))"
)
NOTES_RANGE = "N integer, s integer, N >= 2, 1 <= s <= N, T integer, T > N*ln(N)/(16*s)"
LARGE_RANGE = "N integer, s integer, T integer, 1 <= s <= N, N >= 10^6, T >= 8*N*ln(N)/s"


def outcome(statement, values):
    return judge(statement, exact_point(values)).outcome


def has_left_side(statement, values, expected):
    same = Term("chain", (statement.claim.left, rational(expected)), ("==",))
    return outcome(replace(statement, claim=same), values) == "holds"


@pytest.mark.parametrize(
    ("claim", "constant", "sizes"),
    [(lower_bound, 32, NOTES_RANGE), (lower_bound_sharp, 14, NOTES_RANGE), (lower_bound_large, 4, LARGE_RANGE)],
)
def test_the_theorems_ask_for_nothing_but_the_sizes_and_a_strategy(claim, constant, sizes):
    assert show(claim.granted) == THEOREM.format(constant, sizes)


@pytest.mark.parametrize("game", SMALL_GAMES, ids=str)
def test_the_theorems_hold_of_the_best_strategy_whose_regret_is_the_value_of_the_game(game):
    values = game_instance(game, minimax_strategy(game))
    assert outcome(lower_bound.statement, values) == outcome(lower_bound_sharp.statement, values) == "holds"
    assert has_left_side(lower_bound.statement, values, minimax_regret(game))


@settings(max_examples=10, derandomize=True, database=None, deadline=None)
@given(st.sampled_from(SMALL_GAMES), st.data())
def test_every_strategy_is_covered_and_the_left_side_is_its_worst_regret(game, data):
    strategy = data.draw(strategies(game))
    assert has_left_side(lower_bound.statement, game_instance(game, strategy), game.worst_regret(strategy))


@pytest.mark.parametrize("game", [Game(2, 2), Game(3, 1), Game(3, 2)], ids=str)
def test_the_laws_of_a_round_are_the_notes_laws(game):
    statement = Claim("law", "law(1/5, 2, x) >= 0 for x in Sparse", let=ONE_ROUND_LAWS).statement
    for vector, chance in game.round_law(1, fmpq(1, 5)).items():
        assert has_left_side(statement, {"N": game.N, "s": game.s, "x": spelled(vector)}, chance)


def test_a_learner_who_sees_the_current_round_is_not_covered():
    foreseeing = show(lower_bound.statement).replace("t - 1", "t")
    assert show(round_foreseen.statement) == foreseeing
    result = check(round_foreseen)
    assert result.verdict == "refuted" and result.witness
    assert has_left_side(round_foreseen.statement, round_foreseen.witness, 0)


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
