"""Real games written out as the values of the lower bound's symbols, so that the kernel can judge a claim on them."""

from __future__ import annotations

from flint import fmpq

from .game import Game, History, Strategy, Vector


def spelled(value: History | Vector | int) -> str:
    """A tuple as it stands in a witness."""
    return str(value) if isinstance(value, int) else f"tuple({', '.join(map(spelled, value))})"


def game_instance(game: Game, strategy: Strategy) -> dict[str, fmpq | int]:
    """The sizes, and a[h, j] for every history h. The claims number the experts from 1."""
    chances = {f"a[{spelled(h)}, {j}]": chance for h in game.pasts for j, chance in enumerate(strategy(h), 1)}
    return {"N": game.N, "s": game.s, "T": game.T, **chances}
