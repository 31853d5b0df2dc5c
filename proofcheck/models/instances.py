"""Real games written out as the values of a claim's symbols, so that the kernel can check the assumptions on them.

Sets are given by their sizes and their members are numbered from 1, as are experts and rounds.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from math import prod
from typing import TYPE_CHECKING, Any, TypeVar

from flint import fmpq

from .game import Game, Strategy, Vector, coins

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

Drawn = TypeVar("Drawn")
Values = dict[str, fmpq | int]
Environment = Callable[[tuple[int, ...]], Vector]  # the learner's past choices -> the next losses

SMALL_GAMES = (Game(2, 1, 2), Game(2, 2, 2), Game(3, 1, 2), Game(3, 2, 1), Game(2, 1, 3))
BIASES = (fmpq(0), fmpq(1, 4), fmpq(49, 100))  # the values of u at which the clauses are checked
DRAWS = 3  # strategies for each game


def strategies(game: Game) -> SearchStrategy[Strategy]:
    """Any strategy: a law on the experts, zero masses included, for everything that the learner may have seen."""
    from hypothesis import strategies as st

    masses = st.lists(st.integers(0, 9), min_size=game.N, max_size=game.N)
    laws = masses.map(lambda drawn: drawn if any(drawn) else [1] * game.N).map(_normalised)
    return st.fixed_dictionaries(dict.fromkeys(game.pasts, laws)).map(lambda table: table.__getitem__)


def environments(game: Game) -> SearchStrategy[Environment]:
    """Any opponent who answers the learner's past choices."""
    from hypothesis import strategies as st

    choices = [made for t in range(game.T) for made in product(range(game.N), repeat=t)]
    answers = st.fixed_dictionaries(dict.fromkeys(choices, st.sampled_from(game.vectors)))
    return answers.map(lambda table: table.__getitem__)


def game_instance(game: Game, strategy: Strategy, biases: Sequence[fmpq] = BIASES) -> Values:
    """The symbols of the lower bound. W, X and C are the loss sequences, the loss vectors and the s-subsets."""
    W, X, C = game.sequences, game.vectors, game.subsets
    values: Values = {"N": game.N, "s": game.s, "T": game.T, "W": len(W), "X": len(X), "C": len(C)}
    values |= _table("l", X) | _table("m", C) | _table("u", biases)
    values |= _table("k", [[fair.get(vector, 0) for vector in X] for fair in map(coins, C)])
    values |= _table("D", [[[int(loss == vector) for vector in X] for loss in losses] for losses in W])
    values |= _table("a", [[strategy(losses[:t]) for t in range(game.T)] for losses in W])
    for u in biases:
        values |= _table("P", [list(game.law(i, u).values()) for i in range(game.N)], (u,))
    return values | {"V": game.worst_regret(strategy)}


def game_instances() -> Iterator[Values]:
    """Small games, each with strategies drawn by Hypothesis."""
    return (game_instance(game, strategy) for game in SMALL_GAMES for strategy in _draws(strategies(game)))


def smallest_game() -> Values:
    """One round with two experts, and a learner who tosses a coin."""
    return game_instance(Game(2, 1, 1), lambda _: _normalised([1, 1]))


def play_instance(game: Game, strategy: Strategy, environment: Environment) -> Values:
    """The symbols of the upper bound's consequences. Pr is the law of the learner's sequence of choices."""
    plays = list(product(range(game.N), repeat=game.T))
    losses = [tuple(environment(choices[:t]) for t in range(game.T)) for choices in plays]
    laws = [[strategy(sequence[:t]) for t in range(game.T)] for sequence in losses]
    chances = [prod(law[j] for law, j in zip(rounds, choices)) for rounds, choices in zip(laws, plays)]
    picks = [[[int(j == choice) for j in range(game.N)] for choice in choices] for choices in plays]
    sizes: Values = {"N": game.N, "s": game.s, "T": game.T, "Pr": len(plays)}
    return sizes | _table("Pr", chances) | _table("l", losses) | _table("p", laws) | _table("I", picks)


def play_instances() -> Iterator[Values]:
    """Small games, each with learners and opponents drawn by Hypothesis, and values of the exponent `z`."""
    from hypothesis import strategies as st

    for game in SMALL_GAMES:
        for strategy, environment in _draws(st.tuples(strategies(game), environments(game))):
            yield play_instance(game, strategy, environment) | _table("z", [fmpq(1, 10), 1, 4])


def smallest_play() -> Values:
    """One round in which the first of two experts loses, and the learner tosses a coin."""
    return play_instance(Game(2, 1, 1), lambda _: _normalised([1, 1]), lambda _: (1, 0)) | {"z[1]": 1}


def _normalised(masses: Sequence[int]) -> list[fmpq]:
    return [fmpq(mass, sum(masses)) for mass in masses]


def _table(name: str, nested: Any, indices: tuple[fmpq | int, ...] = ()) -> Values:
    """Nested lists as the entries of a family."""
    if not isinstance(nested, Sequence):
        return {f"{name}[{', '.join(map(str, indices))}]": nested}
    rows = (_table(name, row, (*indices, index)) for index, row in enumerate(nested, 1))
    return {key: value for row in rows for key, value in row.items()}


def _draws(source: SearchStrategy[Drawn]) -> list[Drawn]:
    """The same few examples on every run."""
    from hypothesis import HealthCheck, Phase, given, settings

    drawn: list[Drawn] = []

    @settings(
        max_examples=DRAWS,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(source)
    def collect(example: Drawn) -> None:
        drawn.append(example)

    collect()
    return drawn
