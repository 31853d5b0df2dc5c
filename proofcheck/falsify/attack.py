"""The attack on a statement: plain points, the screen, descents, needles, and instances drawn by Hypothesis."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile, zip_longest
from typing import Any

from flint import arb

from proofcheck.kernel.evidence import Point
from proofcheck.kernel.language.terms import Statement, Term
from proofcheck.numeric.evaluator import HIGH, Gauge, Position
from proofcheck.numeric.problem import Fact, Problem, guards
from proofcheck.numeric.regions import chart_of, charts_of

from .descent import Descent
from .extremes import explore, go_far, visit_faces
from .search import Found, Hunt
from .simple import Shapes, random_position, try_simple

WORK = 120_000  # for one round on a scalar statement
SCREENED = 8192  # points for one round
EXAMPLES = 30  # drawn by Hypothesis


@dataclass(frozen=True)
class Attack:
    point: Point | None  # confirmed by the kernel: a violation, or else an undefined point
    record: dict[str, Any]  # what was tried
    smallest_slack: float | None  # the least gap seen between two sides, as a share of the size of their summands


def attack(
    statement: Statement,
    seed: int = 0,
    seconds: float = 10,
    thorough: bool = False,
    suspects: Sequence[Point] = (),
    effort: int = 1,
) -> Attack:
    """Look for a point where a statement fails. `thorough` adds mpmath and Hypothesis; `effort` scales the rest."""
    assault = _Assault(statement, seed, seconds)
    with assault.running():
        shapes = Shapes(statement, assault.tally)
        for suspect in suspects[:20]:
            assault.follow(shapes, suspect)
        for level in sorted({1, effort}):
            assault.round(shapes, level)
        if thorough:
            assault.second_opinion(shapes, seed)
    record: dict[str, Any] = {"seed": seed, "complete": False}
    if not assault.stopped:  # counts that the clock cut short would differ from run to run
        tally = assault.tally
        record = {"seed": seed, "screened": assault.screened, "points": tally.points, "examples": tally.examples}
        record["precision"] = int(tally.bits * 0.30103)
    return Attack(assault.point, record, assault.smallest_slack)


class _Assault(Hunt):
    screened = 0
    lowest: tuple[float, Gauge, Position, Fact] | None = None

    def round(self, shapes: Shapes, effort: int) -> None:
        problems = list(shapes.small(4 + 2 * effort if shapes else 1))
        for problem in problems:
            try_simple(self, Gauge(chart_of(problem), self.tally), 8000 * effort // len(problems))
        limit = self.tally.work + WORK * effort
        for place, problem in enumerate(problems):
            if self.tally.work < limit:
                self.search(problem, (limit - self.tally.work) // (len(problems) - place))
        if shapes:
            self.grow(shapes, WORK * effort // (2 if effort > 1 else 4))

    def search(self, problem: Problem, work: int) -> None:
        gauges = [Gauge(chart, self.tally) for chart in charts_of(problem)]
        main = gauges[0]
        bases = [self.screen(gauge, work * 2 // 5 if gauge is main else work // 10) for gauge in gauges]
        if main.chart.axes:
            go_far(self, main, bases[0] or [arb(0)] * len(main.chart.axes), work // 5)
            visit_faces(self, main, work * 2 // 5)

    def screen(self, gauge: Gauge, work: int) -> Position | None:
        """Screen a chart, and descend from the best of each valley. Returns a tame position with a small slack."""
        problem, axes = gauge.problem, gauge.chart.axes
        if not axes:
            try_simple(self, gauge, 1)
            return None
        from .screen import Screen

        # An identity holds or fails everywhere, so only poles call for a descent on it.
        links = [link for link in problem.links if link.sign != "=="] or problem.links[:1]
        poles = [guard for guard in guards(*(link.gap for link in problem.links)) if not _is_plain(guard.gap)]
        aims = [(link, relative) for relative in (True, False) for link in links] + [
            (pole, False) for pole in poles[:6]
        ]
        screen = Screen(gauge.chart, [fact.slack(relative) for fact, relative in aims], self.random.getrandbits(32))
        suspects, starts = screen.search(max(512, min(SCREENED * work // 48_000, 10 * work // gauge.cost * 4)))
        if len(axes) <= 3 and all(axis.integer for axis in axes) and (trail := gauge.survey([arb(-9)] * len(axes))):
            side = int(min(work // 2, 50 * work // gauge.cost) ** (1 / len(axes)))
            lows = [interval.low for _, _, interval in trail]
            suspects += screen.scan([-side // 2 if x is None or abs(x) > 1e15 else int(float(x)) for x in lows], side)
        self.screened += screen.points
        self.tally.spend(screen.points * gauge.cost // 150 + 40 * gauge.cost)
        for position in suspects + [start.position for start in starts if start.slack < 0][:3]:
            self.read(gauge, position)
        if not starts:
            return self.feel_for(gauge, work)
        queues = [[start for start in starts if start.aim == aim] for aim in range(len(aims))]
        queues = [sorted(queue, key=lambda start: start.slack) for queue in queues]
        tame = [[start for start in queue if _is_tame(start.position)] for queue in queues]
        lanes = [lane for pair in zip(tame[: len(links)], queues) for lane in (pair[0], pair[1])]
        lanes += [[start for start in queue[:3] if start.slack < 0.01] for queue in tame[len(links) :]]
        lanes += [queue[:1] for queue in queues[len(links) :]]
        limit, done = self.tally.work + work, set()
        for start in (start for rank in zip_longest(*lanes) for start in rank if start):
            if id(start) not in done and self.tally.work < limit:
                done.add(id(start))
                fact, relative = aims[start.aim]
                self.descend(gauge, start.position, fact, relative, work // 4)
        best = (tame[0] or queues[0] or starts)[0]
        if best.aim == 0 and (self.lowest is None or len(axes) <= 4 and best.slack < self.lowest[0]):
            self.lowest = best.slack, gauge, best.position, links[0]
        return best.position

    def feel_for(self, gauge: Gauge, work: int) -> Position | None:
        """For a region too thin for the screen, or a claim too wild for floats."""
        explore(self, gauge, 12, work // 4)
        for _ in range(3):
            if inside := self.enter(gauge, random_position(gauge.chart, self.random, 1.5), work // 6):
                for link in gauge.problem.links:
                    self.descend(gauge, inside, link, True, work // 4)
                return inside
        return None

    def grow(self, shapes: Shapes, work: int) -> None:
        """Ever larger sizes: first at plain points, then every size in turn, then with the screen."""
        doubling = [2**power for power in range(2, 16)]
        for sizes, screened, share in (
            (doubling, False, work),
            (range(4, 200), False, work // 3),
            (doubling, True, work),
        ):
            limit, last = self.tally.work + share, 0
            for size in takewhile(lambda _: self.tally.work < limit, sizes):  # noqa: B023
                if self._fails_at_size(shapes, size, work, screened):
                    while size - last > 1:  # shrink it
                        middle = (last + size) // 2
                        last, size = (
                            (last, middle) if self._fails_at_size(shapes, middle, work, screened) else (middle, size)
                        )
                    raise Found
                last = size

    def _fails_at_size(self, shapes: Shapes, size: int, work: int, screened: bool) -> bool:
        """With all the sizes that large, or just one."""
        length = len(shapes.gauge.chart.axes)
        choices = [[size] * length] + [[size if j == k else 1 for j in range(length)] for k in range(length)]
        self.wanted.add("violated")
        try:
            for problem in dict.fromkeys(shapes.sized(sizes, work // (30 if length > 1 else 15)) for sizes in choices):
                if problem is not None and len(problem.keys) <= (40 if screened else 400):
                    gauge = Gauge(chart_of(problem), self.tally)
                    self.tally.spend(30 * gauge.cost * bool(problem.keys))
                    if screened and problem.keys:
                        self.screen(gauge, work // 10)
                    else:
                        try_simple(self, gauge, 1)
        except Found:
            return True
        return False

    def follow(self, shapes: Shapes, suspect: Point) -> None:
        """Descend from a point that someone else proposes."""
        names = shapes.gauge.problem.keys
        problem = (
            shapes.problem({name: suspect[name] for name in names}, 2000) if suspect.keys() >= set(names) else None
        )
        if problem is not None:
            gauge = Gauge(chart_of(problem), self.tally)
            position = gauge.position_of(suspect)
            self.read(gauge, position)
            if start := gauge.loosened(position):
                for link in problem.links:
                    self.descend(gauge, start, link, True, WORK // 20)
        self.confirm(suspect)

    def second_opinion(self, shapes: Shapes, seed: int) -> None:
        """Descend once more in mpmath, and let Hypothesis choose instances for it."""
        from proofcheck.numeric.with_mpmath import Precise

        from .instances import Instances

        if self.lowest is not None:
            _, gauge, start, link = self.lowest
            precise = Precise(gauge, [link.slack()])

            def height(position: Position, accuracy: int) -> arb:
                value = precise.height(position, accuracy) if gauge.read(position).status != "outside" else None
                return HIGH if value is None else value

            self.read(gauge, Descent(gauge, height, start, self.floor(gauge)).run(WORK // 8).position)
        Instances(self, shapes).search(EXAMPLES, seed)


def _is_plain(gap: Term) -> bool:
    """A face reaches the zero of x or of x - 1, with no descent."""
    return gap.size <= 3 and gap.op in ("variable", "add", "sub", "mul")


def _is_tame(position: Position) -> bool:
    return all(isinstance(s, Term) or not 6 < abs(s) < HIGH for s in position)
