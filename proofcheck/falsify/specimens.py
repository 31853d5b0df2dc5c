"""Small instances of an identity, written out at exact values that are not special, for another system to evaluate."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from random import Random

from flint import arb

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.terms import ONE, ZERO, Statement, Term, deep_recursion, substitute
from proofcheck.numeric.coordinates import Coordinate, Interval, Position
from proofcheck.numeric.evaluator import Evaluator, Tally
from proofcheck.numeric.numbers import roundings
from proofcheck.numeric.problem import Problem
from proofcheck.numeric.regions import region_of

from .simple import Shapes, simple_positions
from .witness import simple_values

WANTED = 2
MOST_WORK = 60_000


@deep_recursion()
def specimens(statement: Statement, seed: int = 0) -> list[Term]:
    """The differences of its sides, in a few instances that meet its conditions. Larger sizes are preferred."""
    tally, random, found = Tally(math.inf), Random(seed), list[list[Term]]()
    with suppress(Rejected):
        shapes = Shapes(statement, tally)
        small = sorted(islice(shapes.small(5, limit=1500), 8), key=lambda problem: -len(problem.keys))
        for problem in chain(small, filter(None, islice(shapes.drawn(random, 1000), 30))):
            found += islice(_differences(problem, tally, random), 1 if len(small) > 1 else WANTED)
            if len(found) >= WANTED or tally.work > MOST_WORK * (1 if found else 3):
                break
    return [difference for differences in found for difference in differences]


def _differences(problem: Problem, tally: Tally, random: Random) -> Iterator[list[Term]]:
    evaluator = Evaluator(region_of(problem), tally)
    for position in chain(_plain_positions(evaluator, random), simple_positions(evaluator, random, 20)):
        exact = [value for value in position if isinstance(value, Term)]
        if len(exact) == len(position) and evaluator.evaluate(position).status in ("holds", "violated"):
            values = evaluator.exact(exact)
            yield [substitute(link.gap, values) for link in problem.links]


def _plain_positions(evaluator: Evaluator, random: Random) -> Iterator[Position]:
    """Short numbers at random, but not 0 or 1, at which too much cancels."""
    axes = evaluator.region.axes

    def choose(index: int, interval: Interval) -> Coordinate:
        values = simple_values(axes[index], interval)[:14]
        if not axes[index].integer:
            values = [value for value in values if value not in (ZERO, ONE)] or values
        if values:
            return random.choice(values[:4] if axes[index].integer else values)
        inside = interval.at(arb(random.uniform(-1, 1)), axes[index].integer)
        return next(iter(roundings(inside, 3)), ZERO) if inside.is_finite() else ZERO

    for _ in range(12):
        if placed := evaluator.place_each(choose, 128):
            yield [coordinate for coordinate, _, _ in placed]
