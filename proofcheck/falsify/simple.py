"""The plainest points and sizes, which settle most false statements and give most true ones their example."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import chain, count, islice, product, takewhile
from random import Random

from flint import arb

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Point
from proofcheck.kernel.language.terms import ZERO, Statement, Term, deep_recursion, subterms
from proofcheck.kernel.points.tables import DRAWN_LAWS
from proofcheck.kernel.translation.core import core_of
from proofcheck.numeric.coordinates import HIGH, LOW, Coordinate, Interval, Position
from proofcheck.numeric.evaluator import Evaluator, Tally
from proofcheck.numeric.numbers import roundings
from proofcheck.numeric.outcomes import CoinUnroller, unroll_on_coins
from proofcheck.numeric.problem import NOTHING, Problem, problem_of, shape_statement, unroll
from proofcheck.numeric.regions import Region, region_of, regions_of
from proofcheck.numeric.unrolling import Choices, RandomChoices, Unroller

from .layouts import PLANS, Plan, Survey, choose_plan, lay_out
from .rays import example_on_a_ray
from .search import PointSearch
from .witness import simple_values

MOST_WORK = 600_000  # on spaces in which to look for an example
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

    def __init__(
        self, statement: Statement, tally: Tally, fixed: Point = NOTHING, claim: bool = True, sampling: bool = False
    ) -> None:
        """`fixed` holds values and formulas that are chosen already. With `sampling`, a condition on infinitely many
        values is taken at a few, or left out. Without the `claim`, the problems have nothing to show.
        """
        self.statement, self.tally, self.fixed, self.claim, self.sampling = statement, tally, fixed, claim, sampling
        self.core = core_of(statement)
        self.evaluator = Evaluator(region_of(unroll(shape_statement(statement, fixed), {})), tally)
        self.known: dict[tuple[object, ...], Problem | None] = {}
        self.surveys: dict[tuple[object, ...], Survey | None] = {}
        self.distinct: dict[tuple[object, ...], Problem] = {}
        self.is_open = self.core.is_random  # the sizes leave choices to be made

    def __bool__(self) -> bool:
        return bool(self.evaluator.problem.keys)

    def shape(self, position: Position) -> Point | None:
        if self.evaluator.evaluate(position).status == "outside" or (placed := self.evaluator.place(position)) is None:
            return None
        if not all(abs(value) < 1e9 for _, value, _ in placed):
            return None
        return self.evaluator.exact([s if isinstance(s, Term) else roundings(value, 9)[0] for s, value, _ in placed])

    def problem(self, shape: Point | None, limit: int, plan: Plan = PLANS[0]) -> Problem | None:
        """None if the sums are too long to write out, or there is no such shape, or the plan does not suit it."""
        if shape is None:
            return None
        if (key := (*shape.values(), plan, limit * self.core.is_random)) not in self.known:
            self.known[key] = self.variant(shape, limit, plan, Choices())
        return self.known[key]

    def variant(self, shape: Point, limit: int, plan: Plan, choices: Choices) -> Problem | None:
        try:
            if self.core.is_random:
                return self._on_coins({**self.fixed, **shape}, limit, plan, choices)
            unroller = Unroller(self.core.written, {**self.fixed, **shape}, limit, choices)
            unroller.sampling = self.sampling
            problem = problem_of(self.core.written, unroller, self.claim)
        except Rejected:
            self.tally.spend(200 if self.core.is_random else 10 * limit)
            return None
        self.is_open |= bool(unroller.pinned)
        return problem

    def _on_coins(self, shape: Point, limit: int, plan: Plan, choices: Choices) -> Problem:
        """Layouts that come to the same relations give one problem."""
        if (sizes := (*shape.values(), limit)) not in self.surveys:
            self.surveys[sizes] = None
            self.surveys[sizes] = Survey(self.statement, shape, limit, self.claim, self.sampling)
        if (survey := self.surveys[sizes]) is None:
            raise Rejected("no space suits these sizes")
        unroller = CoinUnroller(self.statement, shape, limit, choices, lay_out(survey, plan, choices))
        unroller.sampling = self.sampling
        try:
            problem = unroll_on_coins(unroller, self.claim, plan.moments)
        finally:
            self.tally.work += 25 * min(unroller.count, limit)
        return self.distinct.setdefault((*shape.values(), problem.links, problem.conditions), problem)

    def plainest(self, tries: int) -> Iterator[Point]:
        return (
            shape for at in simple_positions(self.evaluator, Random(0), tries) if (shape := self.shape(at)) is not None
        )

    def small(self, number: int, limit: int = 600, plans: Sequence[Plan] = PLANS) -> Iterator[Problem]:
        """The problems of that many shapes. A shape of a random statement has one for each plan."""
        seen: set[Problem | None] = {None}
        empty = []  # examples and witnesses read better when no set is empty
        last = self.tally.work + MOST_WORK if self.core.is_random else math.inf
        for shape in takewhile(lambda _: self.tally.work < last, self.plainest(8 * number)):
            before = len(seen)
            for plan in (plans if self.core.is_random else PLANS[:1]) if number else ():
                if (problem := self.problem(shape, limit, plan)) and problem not in seen:
                    seen.add(problem)
                    if ZERO in problem.shape.values() and not self.core.filtrations:
                        empty.append(problem)
                    else:
                        yield problem
            number -= len(seen) > before
        yield from empty

    def drawn(self, random: Random, limit: int, plan: Plan | None = None) -> Iterator[Problem | None]:
        """Endless new problems at small sizes, with every choice made at random. None stands for a draw in vain."""
        sizes, choices = list(islice(self.plainest(48), 6)), RandomChoices(random)
        seen: set[Problem | None] = {None}
        while sizes and self.is_open:
            shape = sizes[min(random.randrange(len(sizes)), random.randrange(len(sizes)) + 1)]
            problem = self.variant(shape, limit, plan or choose_plan(choices), choices)
            yield None if problem in seen else problem
            seen.add(problem)

    def sized(self, sizes: list[int], limit: int, plan: Plan = PLANS[0]) -> Problem | None:
        return self.problem(self.above_least(sizes), limit, plan)

    def above_least(self, sizes: list[int]) -> Point | None:
        """The shape whose sizes lie about that far above their least values."""
        return self.shape([arb(math.log(size + 0.5)) for size in sizes])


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
        for problem in shapes.small(3, plans=PLANS[:3]):
            work = 1500 if shapes or shapes.core.is_random else 4000
            try_simple(search, Evaluator(region_of(problem), search.tally), work)
    return search.point


@deep_recursion()
def find_example(statement: Statement, seed: int = 0) -> Point | None:
    """A plain point that meets the conditions. If it can be, it is one at which the kernel decides the claim."""
    search = PointSearch(statement, seed, math.inf, example=True)
    with search.running():
        if not any(part.op in DRAWN_LAWS for part in subterms(*statement.conditions)):  # those need a proof
            look_for_example(search)
    return example_on_a_ray(statement) if search.point is None else search.point


def look_for_example(search: PointSearch, fixed: Point = NOTHING, sampling: bool = False) -> None:
    """Where the claim cannot be written out, it is enough to meet the conditions."""
    if not _try_for_example(search, Shapes(search.statement, search.tally, fixed, True, sampling)):
        search.final.add("admissible")
        _try_for_example(search, Shapes(search.statement, search.tally, fixed, False, sampling))


def _try_for_example(search: PointSearch, shapes: Shapes) -> bool:
    """Returns whether there was anywhere to look."""
    evaluators = []
    drawn = takewhile(lambda _: search.tally.work < MOST_WORK, islice(shapes.drawn(search.random, 2000), 200))
    for problem in filter(None, chain(shapes.small(8, limit=12_000 if shapes.core.is_random else 5000), drawn)):
        for region in regions_of(problem):
            evaluators.append(Evaluator(region, search.tally))
            try_simple(search, evaluators[-1], 3000 if shapes or shapes.is_open else 15_000)
        if shapes.is_open and search.tally.work > MOST_WORK:
            break
    limit = search.tally.work + 150_000
    for turn, evaluator in enumerate(evaluator for _ in range(12) for evaluator in evaluators if evaluator.region.axes):
        if search.tally.work < limit:
            starts = [random_position(evaluator.region, search.random) for _ in range(1 + 2000 // evaluator.cost)]
            for start in starts:
                search.evaluate(evaluator, start)
            search.enter(evaluator, [arb(0)] * len(starts[0]) if turn < len(evaluators) else starts[0], 15_000)
    for evaluator in evaluators[:1]:  # side conditions may leave only a corner of a box
        axes = evaluator.region.axes
        if 3 <= len(axes) <= 8 and all(axis.closed(side) for axis in axes for side in (-1, 1)):
            for corner in product((LOW, HIGH), repeat=len(axes)):
                search.evaluate(evaluator, list(corner))
    return bool(evaluators)
