"""The exact value of the sparse game, by backward induction over matrix games."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from flint import fmpq

from proofcheck.kernel.errors import within

from .game import Game, History, Strategy, Vector, totals

MAX_ROUNDS = 500
MAX_WORK = 2_000_000  # experts times moves examined: a few seconds


def minimax_regret(game: Game) -> fmpq:
    """The least expected regret that a learner who knows T can guarantee against every sequence."""
    return _Solver(game).solve((0,) * game.N, game.T)[0]


def minimax_strategy(game: Game) -> Strategy:
    """A strategy whose worst regret is the value of the game."""
    solver = _Solver(game)

    def play(past: History) -> list[fmpq]:
        left = game.T - len(past)
        lags = _lags(totals(past, game.N), left)
        chance = solver.solve(tuple(sorted(lags)), left)[1]
        return [chance[lag] for lag in lags]

    return play


def solve_matrix_game(costs: Sequence[Sequence[fmpq]]) -> tuple[fmpq, list[fmpq]]:
    """The least, over laws p on the columns, of the largest row's mean cost; and a p that attains it.

    With the costs shifted to be positive, y = p/value maximises sum(y) subject to costs.y <= 1. That is solved by the
    simplex method, and Bland's rule (always the smallest label) keeps it from cycling.
    """
    shift, width = 1 - min(map(min, costs)), len(costs[0])
    rows = [[fmpq(cost + shift) for cost in row] + [fmpq(1)] for row in costs] + [[fmpq(-1)] * width + [fmpq(0)]]
    outside, basis = list(range(width)), list(range(width, width + len(costs)))
    while improving := [j for j in range(width) if rows[-1][j] < 0]:
        j = min(improving, key=outside.__getitem__)
        *_, i = min((row[-1] / row[j], basis[i], i) for i, row in enumerate(rows[:-1]) if row[j] > 0)
        _pivot(rows, i, j)
        outside[j], basis[i] = basis[i], outside[j]
    y, mass = {label: row[-1] for label, row in zip(basis, rows)}, rows[-1][-1]
    return 1 / mass - shift, [y.get(j, 0) / mass for j in range(width)]


def _pivot(rows: list[list[fmpq]], i: int, j: int) -> None:
    pivot, rows[i][j] = rows[i][j], fmpq(1)
    rows[i] = [entry / pivot for entry in rows[i]]
    for k, row in enumerate(rows):
        if k != i:
            factor, row[j] = row[j], fmpq(0)
            rows[k] = [entry - factor * other for entry, other in zip(row, rows[i])]


def _lags(losses: Sequence[int], left: int) -> Vector:
    """How far each expert is behind the best. A lag beyond the rounds left cannot be made up, so it is cut there."""
    least = min(losses)
    return tuple(min(loss - least, left) for loss in losses)


def _hits(sizes: Sequence[int], budget: int) -> Iterator[Vector]:
    """Each way to choose how many experts of each group suffer a loss."""
    if not sizes:
        yield ()
        return
    for first in range(min(sizes[0], budget) + 1):
        yield from ((first, *rest) for rest in _hits(sizes[1:], budget - first))


class _Solver:
    """The positions solved so far. Experts with equal lags are alike, and so are played alike."""

    def __init__(self, game: Game) -> None:
        within(game.T, MAX_ROUNDS, "the number of rounds")
        within(game.N, MAX_WORK, "the number of experts")
        self.sparsity, self.work = game.s, 0
        self.solved: dict[tuple[Vector, int], tuple[fmpq, dict[int, fmpq]]] = {}

    def solve(self, lags: Vector, left: int) -> tuple[fmpq, dict[int, fmpq]]:
        """The regret still to come from sorted lags, and the chance to give an expert at each lag."""
        if left == 0:
            return fmpq(0), {}
        if (lags, left) not in self.solved:
            groups = Counter(lags)
            costs = [self._costs(groups, hits, left) for hits in _hits(list(groups.values()), self.sparsity)]
            value, law = solve_matrix_game(costs)
            self.solved[lags, left] = value, {lag: mass / groups[lag] for lag, mass in zip(groups, law)}
        return self.solved[lags, left]

    def _costs(self, groups: Counter[int], hits: Vector, left: int) -> list[fmpq]:
        """What this move of the environment costs a learner who picks uniformly from each group."""
        self.work += groups.total()
        within(self.work, MAX_WORK, "the work of solving the game")
        losses = [lag + (k < hit) for (lag, size), hit in zip(groups.items(), hits) for k in range(size)]
        future = self.solve(tuple(sorted(_lags(losses, left - 1))), left - 1)[0] - min(losses)
        return [fmpq(hit, size) + future for hit, size in zip(hits, groups.values())]
