"""The plainest points and sizes, which settle most false statements and give most true ones their example."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import count, islice
from random import Random

from flint import arb

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Point
from proofcheck.kernel.language.terms import ZERO, Statement, Term, deep_recursion
from proofcheck.numeric.coordinates import HIGH, LOW, Coordinate, Interval, Position
from proofcheck.numeric.evaluator import Evaluator, Tally
from proofcheck.numeric.numbers import roundings
from proofcheck.numeric.problem import Problem, shape_statement, unroll
from proofcheck.numeric.regions import Region, region_of, regions_of

from .search import PointSearch
from .witness import simple_values

_SPREAD = [arb(s) for s in (0, 1.1, -1.1, 3, -3, 7, -7)]


def _with_total(total: int, length: int) -> Iterator[tuple[int, ...]]:
    if length <= 1:
        yield (total,) * length
    else:
        yield from ((first, *rest) for first in range(total + 1) for rest in _with_total(total - first, length - 1))


def _ranks(length: int, random: Random) -> Iterator[tuple[int, ...]]:
    """Tuples of small numbers: the smallest in order, then those in turn with random ones."""
    ordered = (ranks for total in count() for ranks in _with_total(total, length))
    yield from islice(ordered, 10 if length <= 3 else 1)
    for turn, ranks in enumerate(ordered):
        yield ranks
        if length > 1:
            yield (turn // 4,) * length if turn % 4 == 0 else tuple(int(random.expovariate(0.25)) for _ in ranks)


def simple_positions(evaluator: Evaluator, random: Random, tries: int) -> Iterator[Position]:
    seen: set[tuple[Term | str, ...]] = set()
    axes = evaluator.region.axes

    def choose(index: int, interval: Interval) -> Coordinate:
        values: list[Coordinate] = [*simple_values(axes[index], interval)]
        ends = [
            coordinate
            for coordinate, end, side in zip((LOW, HIGH), interval, (-1, 1))
            if end is not None and axes[index].closed(side) and not (end.is_integer() and abs(end) < 3)
        ]
        options = values[:2] + ends + values[2:] + _SPREAD if values else _SPREAD[:1] + ends + _SPREAD[1:]
        return options[ranks[index] % len(options)]

    for ranks in islice(_ranks(len(axes), random), min(tries, 30 ** len(axes))):  # noqa: B007
        if (placed := evaluator.place_each(choose, 128)) is not None:
            position = [coordinate for coordinate, _, _ in placed]
            if (key := tuple(s if isinstance(s, Term) else str(s) for s in position)) not in seen:
                seen.add(key)
                yield position


def random_position(region: Region, random: Random, spread: float = 0) -> Position:
    spread = spread or random.choice((1, 1.5, 2.5, 5, 12))
    sides = [random.choice((-1, 1, 0, 0, 0, 0, 0, 0)) for _ in region.axes]
    return [
        HIGH * side if side and axis.closed(side) else arb(random.gauss(0, spread))
        for axis, side in zip(region.axes, sides)
    ]


class Shapes:
    """Values for the sizes of a statement's sets and ranges, and for its indices. A scalar statement has one: none."""

    def __init__(self, statement: Statement, tally: Tally) -> None:
        self.statement, self.tally = statement, tally
        self.evaluator = Evaluator(region_of(unroll(shape_statement(statement), {})), tally)
        self.known: dict[tuple[Term, ...], Problem | None] = {}

    def __bool__(self) -> bool:
        return bool(self.evaluator.problem.keys)

    def shape(self, position: Position) -> Point | None:
        if self.evaluator.evaluate(position).status == "outside" or (placed := self.evaluator.place(position)) is None:
            return None
        if not all(abs(value) < 1e9 for _, value, _ in placed):
            return None
        return self.evaluator.exact([s if isinstance(s, Term) else roundings(value, 9)[0] for s, value, _ in placed])

    def problem(self, shape: Point | None, limit: int) -> Problem | None:
        """None if the sums are too long to write out, or there is no such shape."""
        if shape is None:
            return None
        if (key := tuple(shape.values())) not in self.known:
            self.known[key] = None
            with suppress(Rejected):
                self.known[key] = unroll(self.statement, shape, limit)
            self.tally.spend(0 if self.known[key] else 10 * limit)
        return self.known[key]

    def small(self, number: int, limit: int = 600) -> Iterator[Problem]:
        shapes = map(self.shape, simple_positions(self.evaluator, Random(0), 8 * number))
        seen: set[Problem | None] = {None}
        empty = []  # examples and witnesses read better when no set is empty
        for shape in shapes:
            if len(seen) <= number and (problem := self.problem(shape, limit)) and problem not in seen:
                seen.add(problem)
                if ZERO in problem.shape.values():
                    empty.append(problem)
                else:
                    yield problem
        yield from empty

    def sized(self, sizes: list[int], limit: int) -> Problem | None:
        """The problem whose sizes lie about that far above their least values."""
        return self.problem(self.shape([arb(math.log(size + 0.5)) for size in sizes]), limit)


def try_simple(search: PointSearch, evaluator: Evaluator, work: int) -> None:
    for position in simple_positions(evaluator, search.random, max(3, work // (2 * evaluator.cost))):
        if search.evaluate(evaluator, position).status != "outside" and not position:
            search.confirm(evaluator.problem.point(evaluator.exact([])))  # the kernel tells closer constants apart


@deep_recursion()
def glance(statement: Statement, seed: int = 0) -> Point | None:
    """A plain point at which the statement is false or else undefined, if a few milliseconds find one."""
    search = PointSearch(statement, seed, math.inf)
    with search.running():
        shapes = Shapes(statement, search.tally)
        for problem in shapes.small(3):
            try_simple(search, Evaluator(region_of(problem), search.tally), 1500 if shapes else 4000)
    return search.point


@deep_recursion()
def find_example(statement: Statement, seed: int = 0) -> Point | None:
    """A plain point that meets the conditions, and at which the kernel can decide the claim."""
    search = PointSearch(statement, seed, math.inf, example=True)
    with search.running():
        shapes, evaluators = Shapes(statement, search.tally), []
        for problem in shapes.small(8, limit=5000):
            for region in regions_of(problem):
                evaluators.append(Evaluator(region, search.tally))
                try_simple(search, evaluators[-1], 3000 if shapes else 15_000)
        limit = search.tally.work + 150_000
        for turn, evaluator in enumerate(
            evaluator for _ in range(12) for evaluator in evaluators if evaluator.region.axes
        ):
            if search.tally.work < limit:
                starts = [random_position(evaluator.region, search.random) for _ in range(1 + 2000 // evaluator.cost)]
                for start in starts:
                    search.evaluate(evaluator, start)
                search.enter(evaluator, [arb(0)] * len(starts[0]) if turn < len(evaluators) else starts[0], 15_000)
    return search.point
