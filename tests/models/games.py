"""Games small enough to list, and their strategies."""

from flint import fmpq
from hypothesis import strategies as st

from proofcheck.models.game import Game

SMALL_GAMES = (Game(2, 1, 2), Game(2, 2, 2), Game(3, 1, 2), Game(3, 2, 1), Game(2, 1, 3))


def normalised(masses):
    return [fmpq(mass, sum(masses)) for mass in masses]


def strategies(game):
    """Any strategy: a law on the experts, zero masses included, for everything that the learner may have seen."""
    masses = st.lists(st.integers(0, 9), min_size=game.N, max_size=game.N)
    laws = masses.map(lambda drawn: drawn if any(drawn) else [1] * game.N).map(normalised)
    return st.fixed_dictionaries(dict.fromkeys(game.pasts, laws)).map(lambda table: table.__getitem__)
