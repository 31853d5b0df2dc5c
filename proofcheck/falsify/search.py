"""One search for points: every reading passes through here, and the kernel confirms each find."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from random import Random

from flint import arb

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Point
from proofcheck.kernel.language.terms import Statement, Term, call, rational, total
from proofcheck.kernel.points import judge
from proofcheck.numeric.evaluator import HIGH, Gauge, OutOfTime, Position, Reading, Tally
from proofcheck.numeric.numbers import TEN, closed_forms
from proofcheck.numeric.problem import Fact
from proofcheck.numeric.with_arb import constant

from .descent import Descent, Height
from .witness import replaced, simple_values, simplest

FAILURES = frozenset({"violated", "tie", "undefined"})
PATIENCE = 12  # positions of one status that the kernel may turn down


class Found(Exception):
    """The search has what it came for."""


class Hunt:
    """Looks for a violation, noting an undefined point on the way; or for an example, which is any point inside."""

    def __init__(self, statement: Statement, seed: int, seconds: float, example: bool = False) -> None:
        self.statement, self.random, self.tally = statement, Random(seed), Tally(time.monotonic() + seconds)
        self.wanted = set(FAILURES | {"holds"} if example else FAILURES)
        self.final = {"holds", "violated", "undefined"} if example else {"violated"}
        self.points: dict[str, Point] = {}  # by the kernel's outcome
        self.refusals: Counter[object] = Counter()
        self.smallest_slack: float | None = None
        self.stopped = False  # by the clock

    @contextmanager
    def running(self) -> Iterator[None]:
        try:
            with suppress(Found):
                yield
        except OutOfTime:
            self.stopped = True

    @property
    def point(self) -> Point | None:
        return next((self.points[key] for key in ("violated", "undefined", "holds") if key in self.points), None)

    def confirm(self, point: Point) -> bool:
        """Ask the kernel. Raises `Found` if that ends the search."""
        self.tally.spend(300)
        outcome = judge(self.statement, point).outcome
        if outcome in self.wanted:
            self.points[outcome] = point
            self.wanted.discard(outcome)
            if outcome in self.final:
                raise Found
            return True
        return False

    def read(self, gauge: Gauge, position: Position, aim: Term | None = None, accuracy: int = 8) -> Reading:
        reading = gauge.read(position, aim, accuracy)
        if reading.status in self.wanted and self.refusals[gauge, reading.status] < PATIENCE // 2:
            self._settle(gauge, position, reading.status)
        return reading

    def _settle(self, gauge: Gauge, position: Position, status: str) -> None:
        far = any(isinstance(s, arb) and 50 < abs(s) < HIGH for s in position)
        if far and (status == "tie" or status == "undefined" and self.refusals[status] > 1):
            return  # so far out, that is more likely a lack of precision
        with suppress(Rejected):
            exact = simplest(gauge, position, lambda moved: gauge.read(moved).status == status)
            if exact is not None and self.confirm(gauge.problem.point(gauge.exact(exact))):
                return
        self.refusals.update([status, (gauge, status)])
        if self.refusals[status] >= PATIENCE * (1 if status in FAILURES else 4):
            self.wanted.discard(status)

    def slack(self, gauge: Gauge, position: Position, aim: Term, accuracy: int = 8) -> arb:
        """The aim's value at a point that meets the conditions, and HIGH elsewhere."""
        status, height = self.read(gauge, position, aim, accuracy)
        return HIGH if height is None or status == "outside" else height

    def note(self, slack: float) -> None:
        if self.smallest_slack is None or slack < self.smallest_slack:
            self.smallest_slack = max(slack, 0.0)

    def floor(self, gauge: Gauge) -> arb:
        """A slack below this counts as tight."""
        return arb(10) ** (-24 - 2 * gauge.problem.digits)

    def minimise(
        self,
        gauge: Gauge,
        start: Position,
        aim: Term,
        work: int,
        frozen: Collection[int] = (),
        floor: arb | None = None,
    ) -> Descent:
        def height(position: Position, accuracy: int) -> arb:
            return self.slack(gauge, position, aim, accuracy)

        return Descent(gauge, height, start, self.floor(gauge) if floor is None else floor).run(work, frozen)

    def descend(
        self, gauge: Gauge, start: Position, fact: Fact, relative: bool, work: int, frozen: Collection[int] = ()
    ) -> Descent:
        """Go down the slack of a fact. Where a strict one becomes tight, look for the exact tie."""
        aim, floor = fact.slack(relative), self.floor(gauge)
        if gauge.chart.walls and len(start) > 1 and relative:
            start = self._along_walls(gauge, start, aim, work)
        descent = self.minimise(gauge, start, aim, work, frozen, floor**2 if fact.sign == "!=" else floor)
        if relative and fact in gauge.problem.links and descent.height < HIGH:
            self.note(float(descent.height))
        moderate = all(isinstance(s, Term) or not 14 < abs(s) < HIGH for s in descent.position)
        if fact.strict and not descent.height > floor and moderate and self.refusals[gauge, fact] < 3:
            self.refusals[gauge, fact] += 1
            self._snap(gauge, descent.position, lambda moved, accuracy: self.slack(gauge, moved, aim, accuracy), work)
        return descent

    def _along_walls(self, gauge: Gauge, start: Position, aim: Term, work: int) -> Position:
        """A fading barrier lets the descent slide along conditions that the chart does not follow."""
        barrier = total([wall.barrier() for wall in gauge.chart.walls])
        for power in (2, 4, 7, 11, 16, 22, 30, 45):
            descent = self.minimise(gauge, start, aim + TEN ** rational(-power) * barrier, work // 2)
            start = descent.position
            if not descent.height < arb(10) ** (2 - power):
                break
        return start

    def enter(self, gauge: Gauge, start: Position, work: int) -> Position | None:
        """Go from a position towards one that meets the conditions."""
        facts = [fact for fact in gauge.chart.conditions if fact.sign != "!=" and fact.gap.free]
        aim = total([(gap if sign == "==" else call("min", gap, 0)) ** 2 for gap, sign in facts])

        def height(position: Position, accuracy: int) -> arb:
            status, distance = self.read(gauge, position, aim, accuracy)
            return arb(0) if status != "outside" else HIGH if distance is None else distance

        descent = Descent(gauge, height, start, self.floor(gauge) ** 2).run(work)
        if gauge.read(descent.position).status != "outside":
            return descent.position
        if not descent.height > self.floor(gauge):
            self._snap(gauge, descent.position, height, work)
        return None

    def _snap(self, gauge: Gauge, position: Position, height: Height, work: int) -> None:
        """Find an exact zero near an approximate one: fix one variable at a time, and let the others make up for it."""
        floor = self.floor(gauge)
        for index, axis in enumerate(gauge.chart.axes):
            position = Descent(gauge, height, position, min(floor, arb(1e-130))).run(work).position
            if isinstance(position[index], Term) or (trail := gauge.survey(position)) is None:
                continue
            _, value, interval = trail[index]
            options = [form for digits in (28, 12) for form in closed_forms(value, digits)[:2]]
            if index + 1 < len(position):
                plain = simple_values(axis, interval)
                options += plain[:3] + sorted(plain, key=lambda term: abs(constant(term) - value).mid())[:2]
            for option in dict.fromkeys(options):
                descent = Descent(gauge, height, replaced(position, index, option), floor**2).run(work)
                if not descent.height > floor:
                    position = descent.position
                    break
            else:
                return
        self.read(gauge, position)
