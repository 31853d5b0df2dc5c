"""The stages of an attack: plain points, the screen, descents, the extremes, and instances drawn by Hypothesis."""

from __future__ import annotations

from itertools import takewhile, zip_longest
from typing import TYPE_CHECKING

from flint import arb

from proofcheck.kernel.evidence import Point
from proofcheck.kernel.language.terms import Term
from proofcheck.numeric.coordinates import HIGH, Position, is_moderate
from proofcheck.numeric.descent import Descent
from proofcheck.numeric.evaluator import Evaluator
from proofcheck.numeric.faces import has_corners
from proofcheck.numeric.facts import Fact, guards
from proofcheck.numeric.problem import Problem
from proofcheck.numeric.regions import region_of, regions_of

from .extremes import explore, follow_corners, visit_faces, visit_limits
from .search import Found, PointSearch
from .simple import Shapes, random_position, try_simple

if TYPE_CHECKING:
    from .screen import Screen, Start

WORK = 120_000  # for one round on a scalar statement
SCREENED = 8192  # points for one round
EXAMPLES = 30  # drawn by Hypothesis


class Attack(PointSearch):
    """The stages of an attack, each with its share of the work."""

    screened = 0  # points evaluated in NumPy
    # The least slack that the screen saw, where, and of which link. The descent in mpmath starts there.
    lowest: tuple[float, Evaluator, Position, Fact] | None = None

    def round(self, shapes: Shapes, effort: int) -> None:
        """The smallest shapes at plain points and then in depth, and then larger ones."""
        problems = list(shapes.small(4 + 2 * effort if shapes else 1))
        for problem in problems:
            try_simple(self, Evaluator(region_of(problem), self.tally), 8000 * effort // len(problems))
        limit = self.tally.work + WORK * effort
        for place, problem in enumerate(problems):
            if self.tally.work < limit:
                self.search_problem(problem, (limit - self.tally.work) // (len(problems) - place), effort)
        if shapes:
            work = WORK * effort // (2 if effort > 1 else 4)
            only_sizes = not any(problem.keys for problem in problems)  # so all the work has yet to be done
            self.try_larger_sizes(shapes, max(work, WORK) if only_sizes else work)

    def search_problem(self, problem: Problem, work: int, effort: int) -> None:
        evaluators = [Evaluator(region, self.tally) for region in regions_of(problem)]
        main = evaluators[0]
        bases = [self.screen(evaluator, work * 2 // 5 if evaluator is main else work // 10) for evaluator in evaluators]
        if main.region.axes:
            visit_limits(self, main, bases[0] or [arb(0)] * len(main.region.axes), work // 5)
            visit_faces(self, main, work * 2 // 5)
        if effort > 1 and len(main.region.axes) > 1 and has_corners(problem) and (base := bases[0]):
            for link in problem.links[:3]:
                follow_corners(self, main, base, link, work // 3)

    def screen(self, evaluator: Evaluator, work: int) -> Position | None:
        """Screen a region, and descend from the best of each valley. Returns a moderate position with a small slack."""
        problem, axes = evaluator.problem, evaluator.region.axes
        if not axes:
            try_simple(self, evaluator, 1)
            return None
        from .screen import Screen

        # An identity holds or fails everywhere, so only poles call for a descent on it.
        links = [link for link in problem.links if link.sign != "=="] or problem.links[:1]
        poles = [guard for guard in guards(*(link.gap for link in problem.links)) if not _is_plain(guard.gap)]
        objectives = [(link, relative) for relative in (True, False) for link in links]
        objectives += [(pole, False) for pole in poles[:6]]
        slacks = [fact.slack(relative) for fact, relative in objectives]
        screen = Screen(evaluator.region, slacks, self.random.getrandbits(32))
        suspects, starts = screen.search(max(512, min(SCREENED * work // 48_000, 10 * work // evaluator.cost * 4)))
        suspects += _scan_integers(screen, evaluator, work)
        self.screened += screen.points
        self.tally.spend(screen.points * evaluator.cost // 150 + 40 * evaluator.cost)
        for position in suspects + [start.position for start in starts if start.slack < 0][:3]:
            self.evaluate(evaluator, position)
        if not starts:
            return self.search_without_floats(evaluator, work)
        limit, starts = self.tally.work + work, _in_turn(starts, len(links), len(objectives))
        for start in starts:
            if self.tally.work < limit:
                fact, relative = objectives[start.objective]
                self.descend(evaluator, start.position, fact, relative, work // 4)
        best = next((start for start in starts if start.objective == 0), starts[0])
        if best.objective == 0 and (self.lowest is None or len(axes) <= 4 and best.slack < self.lowest[0]):
            self.lowest = best.slack, evaluator, best.position, links[0]
        return best.position

    def search_without_floats(self, evaluator: Evaluator, work: int) -> Position | None:
        """For a region too thin for the screen, or a claim too extreme for floats."""
        explore(self, evaluator, 12, work // 4)
        for _ in range(3):
            if inside := self.enter(evaluator, random_position(evaluator.region, self.random, 1.5), work // 6):
                for link in evaluator.problem.links:
                    self.descend(evaluator, inside, link, True, work // 4)
                return inside
        return None

    def try_larger_sizes(self, shapes: Shapes, work: int) -> None:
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
                    self._shrink_size(shapes, last, size, work, screened)
                    raise Found
                last = size

    def _shrink_size(self, shapes: Shapes, holds: int, fails: int, work: int, screened: bool) -> None:
        """Bisect. Each failure that is found takes the place of the last."""
        while fails - holds > 1:
            middle = (holds + fails) // 2
            if self._fails_at_size(shapes, middle, work, screened):
                fails = middle
            else:
                holds = middle

    def _fails_at_size(self, shapes: Shapes, size: int, work: int, screened: bool) -> bool:
        """With all the sizes that large, or just one."""
        length = len(shapes.evaluator.region.axes)
        choices = [[size] * length] + [[size if j == k else 1 for j in range(length)] for k in range(length)]
        self.wanted.add("violated")
        try:
            for problem in dict.fromkeys(shapes.sized(sizes, work // (30 if length > 1 else 15)) for sizes in choices):
                if problem is not None and len(problem.keys) <= (40 if screened else 400):
                    evaluator = Evaluator(region_of(problem), self.tally)
                    self.tally.spend(30 * evaluator.cost * bool(problem.keys))
                    if screened and problem.keys:
                        self.screen(evaluator, work // 10)
                    else:
                        try_simple(self, evaluator, 1)
        except Found:
            return True
        return False

    def follow(self, shapes: Shapes, suspect: Point) -> None:
        """Descend from a point that someone else proposes."""
        names = shapes.evaluator.problem.keys
        problem = (
            shapes.problem({name: suspect[name] for name in names}, 2000) if suspect.keys() >= set(names) else None
        )
        if problem is not None:
            evaluator = Evaluator(region_of(problem), self.tally)
            position = evaluator.position_of(suspect)
            self.evaluate(evaluator, position)
            if start := evaluator.movable(position):
                for link in problem.links:
                    self.descend(evaluator, start, link, True, WORK // 20)
        self.confirm(suspect)

    def second_opinion(self, shapes: Shapes, seed: int, effort: int) -> None:
        """Descend once more in mpmath, and let Hypothesis choose instances for it."""
        from proofcheck.numeric.mpmath_evaluator import MpmathEvaluator

        from .instances import Instances

        if self.lowest is not None:
            _, evaluator, start, link = self.lowest
            in_mpmath = MpmathEvaluator(evaluator, [link.slack()])

            def slack(position: Position, accuracy: int) -> arb:
                value = (
                    in_mpmath.first_value(position, accuracy)
                    if evaluator.evaluate(position).status != "outside"
                    else None
                )
                return HIGH if value is None else value

            descent = Descent(evaluator, slack, start, self.floor(evaluator))
            self.evaluate(evaluator, descent.run(WORK // (8 if effort else 32)).position)
        Instances(self, shapes).run(EXAMPLES if effort else EXAMPLES // 5, seed)


def _scan_integers(screen: Screen, evaluator: Evaluator, work: int) -> list[Position]:
    """If the variables are a few integers, the suspect points of a cube at their least values, or else about 0."""
    axes = evaluator.region.axes
    if (
        len(axes) > 3
        or not all(axis.integer for axis in axes)
        or not (placed := evaluator.place([arb(-9)] * len(axes)))
    ):
        return []
    side = int(min(work // 2, 50 * work // evaluator.cost) ** (1 / len(axes)))
    lows = [variable.interval.low for variable in placed]
    return screen.scan([-side // 2 if low is None or abs(low) > 1e15 else int(float(low)) for low in lows], side)


def _in_turn(starts: list[Start], links: int, objectives: int) -> list[Start]:
    """The order in which to descend: the lowest start of each objective, then the second lowest, and so on.

    The first `links` objectives are the relative slacks. They get two turns, one of them for moderate positions.
    """
    ranked = sorted(starts, key=lambda start: start.slack)
    every = [[start for start in ranked if start.objective == k] for k in range(objectives)]
    moderate = [[start for start in queue if is_moderate(start.position, 6)] for queue in every]
    queues = [queue for pair in zip(moderate[:links], every) for queue in pair]
    queues += [[start for start in queue[:3] if start.slack < 0.01] for queue in moderate[links:]]
    queues += [queue[:1] for queue in every[links:]]
    return list({id(start): start for rank in zip_longest(*queues) for start in rank if start}.values())


def _is_plain(gap: Term) -> bool:
    """A face reaches the zero of x or of x - 1, with no descent."""
    return gap.size <= 3 and gap.op in ("variable", "add", "sub", "mul")
