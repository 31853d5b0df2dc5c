"""Squares that add up to 0, exactly. A target is one more block, whose only product is minus the target.

A sharp inequality leaves only singular solutions, which no rounding hits. So the programme is solved on smaller and
smaller faces of the cone, until it has a definite solution.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from flint import fmpq

from .exact import Vector
from .faces import Block, Face, Table
from .interior import Array
from .linear import combination
from .rounding import Square, plain_lines, rounded

MAX_FACES = 7
MAX_PLAIN_ENTRIES = 600  # up to here it is worth looking for squares with small numbers
MAX_THINNED_ROWS = 50  # and up to here for few squares, though their weights grow longer
_UNIT = "unit"  # a coordinate of its own, which keeps the wanted squares from all being 0


class Balance(NamedTuple):
    squares: list[Square]
    weights: dict[int, fmpq]  # of the columns, by position


def cancelling(
    blocks: Sequence[Block],
    free: Sequence[Vector],
    wanted: Collection[int],
    size: Callable[[Hashable], float] = lambda _: 1.0,
    spend: Callable[[float], None] = lambda _: None,
) -> Balance | None:
    """Squares and multiples of the free columns whose sum is 0, with at least one square from a `wanted` block.

    Each wanted block has order 1. `spend` is told of the work, in steps, and may raise to stop it.
    """
    pending, solves = [dict(enumerate(blocks))], 0
    with suppress(np.linalg.LinAlgError, OverflowError), np.errstate(all="ignore"):
        while pending and solves < MAX_FACES:
            current = pending.pop()
            if not any(current[place].basis for place in wanted if place in current):
                continue
            face, solves = Face(current, free, size), solves + 1
            if (point := face.centre(_charge(face, spend))) is None:
                continue
            if point.is_definite:
                return _exact(face, point.blocks, wanted)
            guesses = {_order(guess): guess for guess in (face.thinner(point), face.smaller(point))}
            pending += [guess for order, guess in guesses.items() if order < sum(face.orders)]
    return None


def decomposition(
    target: Vector, columns: Sequence[Vector], tables: Sequence[Table], free: Collection[int] = ()
) -> Balance | None:
    """The target as weights times columns, plus squares from each table. Only `free` weights may be negative."""
    signed = [place for place in range(len(columns)) if place not in free]
    scalars = [{key: -value for key, value in target.items()}, *(columns[place] for place in signed)]
    blocks = [Block(table, np.eye(len(table), dtype=int).tolist()) for table in [*tables, *([[it]] for it in scalars)]]
    if (found := cancelling(blocks, [columns[place] for place in free], [len(tables)])) is None:
        return None
    whole, *totals = (
        sum((weight * line[0] ** 2 for place, weight, line in found.squares if place == k), fmpq(0))
        for k in range(len(tables), len(blocks))
    )
    weights = [*zip(signed, totals), *((place, found.weights.get(k, 0)) for k, place in enumerate(free))]
    squares = [it._replace(weight=it.weight / whole) for it in found.squares if it.place < len(tables)]
    return Balance(squares, {place: weight / whole for place, weight in weights if weight})


def _order(blocks: dict[int, Block]) -> int:
    return sum(len(block.basis) for block in blocks.values())


def _charge(face: Face, spend: Callable[[float], None]) -> Callable[[], None]:
    return lambda: spend(0.03 * len(set(face.orders)) + face.work / 2e8)


def _exact(face: Face, matrices: list[Array], wanted: Collection[int]) -> Balance | None:
    """Short squares near the solution are tried first, since they make a proof that can be read."""
    height, width = face.rows.shape
    for error in (0.3, 0.02) if width <= MAX_PLAIN_ENTRIES else ():
        lines = {
            (place, tuple(line if next(filter(None, line)) > 0 else [-x for x in line])): None
            for (place, block), matrix, scale in zip(face.blocks.items(), matrices, face.scales)
            for line in plain_lines(block, matrix * np.outer(scale, scale), error)
            if any(line)
        }
        if few := _fewest(face, [Square(place, fmpq(1), list(line)) for place, line in lines], wanted):
            return few
    if (found := rounded(face, matrices)) is None:
        return None
    return height <= MAX_THINNED_ROWS and _fewest(face, found[0], wanted) or Balance(*found)


def _fewest(face: Face, squares: list[Square], wanted: Collection[int]) -> Balance | None:
    """A linear programme picks no more of the squares than there are equations."""
    sizes = [fmpq(sum(map(abs, square.line))) ** 2 for square in squares]
    columns = [
        {key: value / size for key, value in face.blocks[place].product(line, line).items()}
        | ({_UNIT: 1} if place in wanted else {})
        for (place, _, line), size in zip(squares, sizes)
    ]
    free = range(len(columns), len(columns) + len(face.free))
    costs = [float(size.height_bits()) for size in sizes] + [0.01] * len(free)
    if not (weights := combination({_UNIT: 1}, [*columns, *face.free], free, costs)):
        return None
    used = [squares[k]._replace(weight=weight / sizes[k]) for k, weight in weights.items() if k not in free]
    return Balance(used, {k - len(columns): weight for k, weight in weights.items() if k in free})
