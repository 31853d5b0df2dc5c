"""One search for points: every evaluation passes through here, and the kernel confirms each find."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from random import Random

from flint import arb

from proofcheck.kernel.errors import IllTyped, Rejected
from proofcheck.kernel.evidence import Point
from proofcheck.kernel.language.terms import Statement, Term, call, rational, total
from proofcheck.kernel.points import judge
from proofcheck.numeric.closed_forms import closed_forms
from proofcheck.numeric.coordinates import HIGH, Position, is_moderate, replaced
from proofcheck.numeric.descent import Descent, Objective
from proofcheck.numeric.evaluator import Evaluation, Evaluator, OutOfTime, Tally
from proofcheck.numeric.facts import Fact
from proofcheck.numeric.numbers import TEN
from proofcheck.numeric.problem import Problem
from proofcheck.numeric.with_arb import constant

from .shrinking import shrunk
from .witness import simple_values, simplest

FAILURES = frozenset({"violated", "tie", "undefined"})
PATIENCE = 12  # positions of one status that the kernel may turn down


class Found(Exception):
    """The search has what it came for."""


class PointSearch:
    """Looks for a violation, noting an undefined point on the way; or for an example, which is any point inside."""

    def __init__(self, statement: Statement, seed: int, seconds: float, example: bool = False) -> None:
        self.statement, self.random, self.tally = statement, Random(seed), Tally(time.monotonic() + seconds)
        self.wanted = set(FAILURES | {"holds", "admissible"} if example else FAILURES)
        self.final = {"holds", "violated", "undefined"} if example else {"violated"}
        self.points: dict[str, Point] = {}  # by the kernel's outcome
        self.refusals: Counter[object] = Counter()
        self.smallest_slack: float | None = None
        self.stopped = False  # by the clock
        self.origin: tuple[Problem, Point] | None = None  # of the last point offered: its problem, and its unknowns

    @contextmanager
    def running(self) -> Iterator[None]:
        try:
            with suppress(Found, IllTyped):  # O(.) has no meaning at one point
                yield
        except OutOfTime:
            self.stopped = True

    @property
    def point(self) -> Point | None:
        outcomes = ("violated", "undefined", "holds", "admissible")
        return next((self.points[outcome] for outcome in outcomes if outcome in self.points), None)

    def confirm(self, point: Point) -> bool:
        """Ask the kernel. Raises `Found` if that ends the search."""
        self.tally.spend(300)
        judgement = judge(self.statement, point)
        outcome = "admissible" if judgement.admissible else judgement.outcome
        if outcome in self.wanted:
            self.points[outcome] = shrunk(self.statement, point, outcome) if outcome in FAILURES else point
            self.wanted.discard(outcome)
            if outcome in self.final:
                raise Found
            return True
        return False

    def evaluate(
        self, evaluator: Evaluator, position: Position, objective: Term | None = None, accuracy: int = 8
    ) -> Evaluation:
        evaluation = evaluator.evaluate(position, objective, accuracy)
        if evaluation.status in self.wanted and self.refusals[evaluator, evaluation.status] < PATIENCE // 2:
            self._make_exact(evaluator, position, evaluation.status)
        return evaluation

    def _make_exact(self, evaluator: Evaluator, position: Position, status: str) -> None:
        """Offer the kernel the simplest exact point nearby that has the same status."""
        far = not is_moderate(position, 50)
        if far and (status == "tie" or status == "undefined" and self.refusals[status] > 1):
            return  # so far out, that is more likely a lack of precision
        with suppress(Rejected):
            exact = simplest(evaluator, position, lambda moved: evaluator.evaluate(moved).status == status)
            if exact is not None:
                problem, values = evaluator.problem, evaluator.exact(exact)
                self.origin = problem, {key: values[name] for name, key in problem.keys.items()}
                if self.confirm(problem.point(values)):
                    return
        self.refusals.update([status, (evaluator, status)])
        if self.refusals[status] >= PATIENCE * (1 if status in FAILURES else 4):
            self.wanted.discard(status)

    def slack(self, evaluator: Evaluator, position: Position, objective: Term, accuracy: int = 8) -> arb:
        """The objective's value at a point that meets the conditions, and HIGH elsewhere."""
        status, value = self.evaluate(evaluator, position, objective, accuracy)
        return HIGH if value is None or status == "outside" else value

    def note(self, slack: float) -> None:
        if self.smallest_slack is None or slack < self.smallest_slack:
            self.smallest_slack = max(slack, 0.0)

    def floor(self, evaluator: Evaluator) -> arb:
        """A slack below this counts as tight."""
        return arb(10) ** (-24 - 2 * evaluator.problem.digits)

    def minimise(
        self,
        evaluator: Evaluator,
        start: Position,
        objective: Term,
        work: int,
        frozen: Collection[int] = (),
        floor: arb | None = None,
    ) -> Descent:
        def value_at(position: Position, accuracy: int) -> arb:
            return self.slack(evaluator, position, objective, accuracy)

        return Descent(evaluator, value_at, start, self.floor(evaluator) if floor is None else floor).run(work, frozen)

    def descend(
        self, evaluator: Evaluator, start: Position, fact: Fact, relative: bool, work: int, frozen: Collection[int] = ()
    ) -> Descent:
        """Go down the slack of a fact. Where a strict one becomes tight, look for the exact tie."""
        objective, floor = fact.slack(relative), self.floor(evaluator)
        if evaluator.region.unsolved and len(start) > 1 and relative:
            start = self._along_boundary(evaluator, start, objective, work)
        descent = self.minimise(evaluator, start, objective, work, frozen, floor**2 if fact.sign == "!=" else floor)
        if relative and fact in evaluator.problem.links and descent.value < HIGH:
            self.note(float(descent.value))
        moderate = is_moderate(descent.position, 14)
        if fact.strict and not descent.value > floor and moderate and self.refusals[evaluator, fact] < 3:
            self.refusals[evaluator, fact] += 1
            self._find_exact_zero(evaluator, descent.position, descent.objective, work)
        return descent

    def _along_boundary(self, evaluator: Evaluator, start: Position, objective: Term, work: int) -> Position:
        """A fading barrier lets the descent slide along conditions that no bound expresses."""
        barrier = total([fact.barrier() for fact in evaluator.region.unsolved])
        for power in (2, 4, 7, 11, 16, 22, 30, 45):
            descent = self.minimise(evaluator, start, objective + TEN ** rational(-power) * barrier, work // 2)
            start = descent.position
            if not descent.value < arb(10) ** (2 - power):
                break
        return start

    def enter(self, evaluator: Evaluator, start: Position, work: int) -> Position | None:
        """Go from a position towards one that meets the conditions."""
        facts = [fact for fact in evaluator.region.conditions if fact.sign != "!=" and fact.gap.free]
        objective = total([(gap if sign == "==" else call("min", gap, 0)) ** 2 for gap, sign in facts])

        def value_at(position: Position, accuracy: int) -> arb:
            status, distance = self.evaluate(evaluator, position, objective, accuracy)
            return arb(0) if status != "outside" else HIGH if distance is None else distance

        descent = Descent(evaluator, value_at, start, self.floor(evaluator) ** 2).run(work)
        if evaluator.evaluate(descent.position).status != "outside":
            return descent.position
        if not descent.value > self.floor(evaluator):
            self._find_exact_zero(evaluator, descent.position, value_at, work)
        return None

    def _find_exact_zero(self, evaluator: Evaluator, position: Position, objective: Objective, work: int) -> None:
        """Find an exact zero near an approximate one: fix one variable at a time, and let the others make up for it."""
        floor = self.floor(evaluator)
        for index, axis in enumerate(evaluator.region.axes):
            position = Descent(evaluator, objective, position, min(floor, arb(1e-130))).run(work).position
            if isinstance(position[index], Term) or (placed := evaluator.place(position)) is None:
                continue
            _, value, interval = placed[index]
            options = [form for digits in (28, 12) for form in closed_forms(value, digits)[:2]]
            if index + 1 < len(position):
                plain = simple_values(axis, interval)
                options += plain[:3] + sorted(plain, key=lambda term: abs(constant(term) - value).mid())[:2]
            for option in dict.fromkeys(options):
                descent = Descent(evaluator, objective, replaced(position, index, option), floor**2).run(work)
                if not descent.value > floor:
                    position = descent.position
                    break
            else:
                return
        self.evaluate(evaluator, position)
