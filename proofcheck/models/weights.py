"""Exponential weights with a fixed or a time-adaptive rate, played against the worst loss sequence."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import reduce
from typing import NamedTuple

from flint import arb

from proofcheck.kernel.errors import within

from .game import MAX_LISTED, Game, History, Vector, expected_loss

Rates = Callable[[int], arb]  # the round, from 1 -> its learning rate


def fixed_rate(game: Game) -> Rates:
    """ln(1 + sqrt(2 N ln N/(s T))), which balances the two terms of the small-loss bound."""
    eta = (arb(2).sqrt() * arb(game.N).log() / game.rate).log1p()
    return lambda _: eta


def adaptive_rate(game: Game) -> Rates:
    """ln(1 + sqrt(N ln N/(s t))), which does not look at the horizon."""
    return lambda t: (game.N * arb(game.N).log() / (game.s * t)).sqrt().log1p()


def weights(losses: Vector, eta: arb) -> list[arb]:
    """The law that gives each expert a chance proportional to exp(-eta * its loss so far)."""
    masses = [(-eta * loss).exp() for loss in losses]
    whole = sum(masses)
    return [mass / whole for mass in masses]


class Play(NamedTuple):
    """A loss sequence, how far it leaves each expert behind the best, and an enclosure of the learner's regret."""

    losses: History
    lags: Vector
    regret: arb


def worst_play(game: Game, rates: Rates) -> Play:
    """The sequence on which exponential weights does worst.

    The learner's next move depends only on the lags, so of the sequences with the same lags only the worst is kept.
    """
    plays, work = [Play((), (0,) * game.N, arb(0))], 0
    for t in range(1, game.T + 1):
        work += len(plays) * len(game.vectors)
        within(work, MAX_LISTED, "the number of moves to examine")
        worst: dict[Vector, Play] = {}
        for play in plays:
            for longer in _continuations(game, play, rates(t)):
                position = tuple(sorted(longer.lags))
                worst[position] = _worse(worst.get(position, longer), longer)
        plays = list(worst.values())
    return reduce(_worse, plays)


def _continuations(game: Game, play: Play, eta: arb) -> Iterator[Play]:
    law = weights(play.lags, eta)
    for vector in game.vectors:
        behind = [lag + loss for lag, loss in zip(play.lags, vector)]
        best = min(behind)
        regret = play.regret + expected_loss(law, vector) - best
        yield Play((*play.losses, vector), tuple(loss - best for loss in behind), regret)


def _worse(first: Play, second: Play) -> Play:
    """The enclosure covers the larger regret even where the two are too close to be told apart."""
    return (second if second.regret > first.regret else first)._replace(regret=first.regret.max(second.regret))
