"""How far a constant can move while the statement still fails, near one failing point.

At each position the statement fails up to some value of the constant. That value is maximised like any other function.
"""

from __future__ import annotations

import math
from copy import copy
from dataclasses import replace
from typing import NamedTuple

from flint import arb, ctx

from proofcheck.falsify.search import FAILURES
from proofcheck.falsify.witness import simplest
from proofcheck.kernel.evidence import Point
from proofcheck.kernel.language.terms import Term, rational, total
from proofcheck.numeric.coordinates import HIGH, LOW, Position
from proofcheck.numeric.descent import Descent
from proofcheck.numeric.evaluator import Evaluator, Tally
from proofcheck.numeric.faces import carried, faces_at, has_corners, subsets_to_try
from proofcheck.numeric.facts import Fact
from proofcheck.numeric.numbers import TEN
from proofcheck.numeric.problem import Problem
from proofcheck.numeric.regions import region_of, regions_of
from proofcheck.numeric.with_arb import constant

INFINITE = 1500  # a coordinate of the constant beyond which it counts as infinite
SPARE_BITS = 1024
NUDGE = arb(2) ** -200
MOST_PIVOTS = 12


class Probe(NamedTuple):
    t: arb
    fails: bool
    slack: arb | None


class WorstCase:
    """The constant is the first axis, and its coordinate times `side` is t: the statement fails for small t."""

    def __init__(self, problem: Problem, name: str, side: int, point: Point, tally: Tally, limit: Term | None) -> None:
        self.name, self.side = name, side
        problem = replace(problem, parameter=name)
        whole = Evaluator(region_of(problem), tally)
        exact = whole.position_of(point)
        failing = [part for link in problem.links for part in _one_sided(link) if _fails(whole, exact, part)]
        problem = replace(problem, links=tuple(failing[:1]) or problem.links)
        self.gap = failing[0].gap if failing else None  # of the link that fails
        self.evaluator, self.position = _start(problem, point, tally)  # the position is of the other variables
        with ctx.workprec(SPARE_BITS):
            # No step leaps over `limit`, a value that seems to hold: the statement may fail again beyond it.
            self.limit = HIGH if limit is None else (side * constant(limit, SPARE_BITS).asinh()).mid()
            self.t = side * constant(point[name], SPARE_BITS).asinh().mid()
            # Rounding may have put the constant just outside a condition that it meets with equality, as in C >= 2.
            if not self.probe(self.position, self.t).fails and self.probe(self.position, self.t + NUDGE).fails:
                self.t = (self.t + NUDGE).mid()
            self.t = max(self.t, self.reach(self.position, 100))

    @property
    def value(self) -> arb:
        with ctx.workprec(SPARE_BITS):
            return (self.side * self.t).sinh().mid()

    def with_constant(self, position: Position, t: arb) -> Position:
        return [(self.side * t).mid(), *position]

    def movable(self, position: Position) -> Position:
        return (self.evaluator.movable(self.with_constant(position, self.t)) or [LOW, *position])[1:]

    def probe(self, position: Position, t: arb) -> Probe:
        status, slack = self.evaluator.evaluate(self.with_constant(position, t), self.gap, 70)
        usable = slack is not None and status in ("holds", "violated") and not slack.is_zero()
        return Probe(t.mid(), status in FAILURES, slack if usable else None)

    def reach(self, position: Position, accuracy: int) -> arb:
        """The t at which the statement stops failing at a position, sought from the best one so far."""
        old = self.probe(position, self.t)
        way, distance = 1 if old.fails else -1, arb(2) ** -30
        while True:
            t = (self.t + way * distance).mid()
            if (new := self.probe(position, min(t, self.limit) if old.t < self.limit else t)).fails != old.fails:
                return self._close_in(position, old, new, arb(2) ** -accuracy)
            if abs(new.t) > INFINITE:
                return arb(way * 2 * INFINITE)
            most = min(distance * 2**16, 2 * distance + 0.125)
            guess = _secant(old, new)
            further = None if guess is None else way * (guess - self.t) * 1.02
            old, distance = new, (further if further is not None and distance * 1.01 < further < most else most).mid()

    def _close_in(self, position: Position, old: Probe, new: Probe, tolerance: arb) -> arb:
        """Secant steps inside a bracket, and bisection where the slack jumps or has no value."""
        ends, turn = {old.fails: old.t, new.fails: new.t}, 0
        while ends[False] - ends[True] > tolerance:
            guess, turn = _secant(old, new), turn + 1
            if guess is not None and abs(guess - new.t) < tolerance and abs(new.t - old.t) < 1e-4:
                return guess
            secant = guess is not None and ends[True] < guess < ends[False] and (turn < 9 or turn % 2 == 1)
            settling = secant and abs(guess - new.t) < 1e-12
            old, new = new, self.probe(position, guess if secant else (ends[True] + ends[False]) / 2)
            if settling and new.slack is None:  # the slack has vanished
                return new.t
            ends[new.fails] = new.t
        return ends[True]

    def maximise(self, digits: int, work: int) -> bool:
        """Move to the position at which the statement fails furthest. False if there may be more to gain nearby."""
        with ctx.workprec(SPARE_BITS):
            self._ascend(digits, work)
            if len(self.position) < 2 or not has_corners(self.evaluator.problem):
                return True
            for _ in range(MOST_PIVOTS):
                if abs(self.t) > INFINITE or not self._pivot(digits, work // 4):
                    return True
        return False

    def _ascend(self, digits: int, work: int) -> None:
        """Newton's method and line searches, with a fading barrier for conditions that no bound expresses."""
        unsolved = [fact for fact in self.evaluator.region.unsolved if self.name not in fact.gap.free]
        barriers = [fact.barrier() for fact in unsolved] if len(self.position) > 1 else []
        barrier = total(barriers)
        weight: arb | None = None

        def objective(whole: Position, accuracy: int) -> arb:
            if (t := self.reach(whole[1:], accuracy)) < -INFINITE:
                return HIGH
            if t > self.t:
                self.t, self.position = t, whole[1:]
            if weight is None:
                return -t
            penalty = self.evaluator.evaluate(self.with_constant(whole[1:], t), barrier, accuracy).value
            return HIGH if penalty is None else (weight * penalty - t).mid()

        start = [arb(0), *self.position]
        for power in range(2, digits - 10, 2) if barriers else [digits]:
            weight = arb(10) ** -power if barriers else None
            descent = Descent(self.evaluator, objective, start, arb(-INFINITE), 10.0**-power)
            start = descent.run(work // (2 if barriers else 1), frozen=[0]).position

    def _pivot(self, digits: int, work: int) -> bool:
        """Ascend along the faces that meet here. True if that gains."""
        inset = TEN ** rational(-digits - 10)  # so that neither rounding nor strictness shuts a point out
        faces = faces_at(self.evaluator, self.with_constant(self.position, self.t), 1e-5, inset)
        enough = self.t + abs(self.t) * arb(10) ** (12 - digits)
        for chosen in subsets_to_try(faces):
            if along := self._along(chosen, most=math.inf if len(chosen) == len(faces) else 6):
                along._ascend(digits, work)
                back = carried(along.with_constant(along.position, along.t), along.evaluator, self.evaluator)
                if back is not None and (t := self.reach(back[1:], 4 * digits)) > self.t:
                    self.t, self.position = t, back[1:]
                if self.t > enough:
                    return True
        return False

    def _along(self, faces: tuple[Term, ...], most: float) -> WorstCase | None:
        """The same search, confined to some faces. An equation may have two solutions: the higher one is taken."""
        options = []
        for region in dict.fromkeys(region_of(self.evaluator.problem, faces, branch) for branch in (1, -1)):
            along = copy(self)
            along.evaluator = Evaluator(region, self.evaluator.tally, SPARE_BITS)
            if start := carried(self.with_constant(self.position, self.t), self.evaluator, along.evaluator, most):
                along.position, along.t = start[1:], along.reach(start[1:], 100)
                options.append(along)
        return max((along for along in options if abs(along.t) < INFINITE), key=lambda along: along.t, default=None)

    def drift(self) -> float:
        """How much of t is owed to the second half of the way out to a limit. It is tiny if the limit is near."""
        nearer = [(s / 2).mid() if isinstance(s, arb) and abs(s) > 200 else s for s in self.position]
        with ctx.workprec(SPARE_BITS):
            return float(self.t - self.reach(nearer, 120))

    def witness(self, value: Term) -> Point | None:
        """A point near the worst case at which the statement fails for a value just short of it."""
        start = [value, *self.movable(self.position)]

        def fails(position: Position) -> bool:
            return position[0] is value and self.evaluator.evaluate(position).status in FAILURES

        exact = simplest(self.evaluator, start, fails) if fails(start) else None
        point = {} if exact is None else self.evaluator.problem.point(self.evaluator.exact(exact))
        return None if exact is None else {key: term for key, term in point.items() if key != self.name}


def _start(problem: Problem, point: Point, tally: Tally) -> tuple[Evaluator, Position]:
    """The first region that holds the point. Each covers only one side of any pole or root in its bounds."""
    tried = []
    for region in regions_of(problem):
        evaluator = Evaluator(region, tally, SPARE_BITS)
        exact = evaluator.position_of(point)
        tried.append((evaluator, (evaluator.movable(exact) or [arb(0)] * len(exact))[1:]))
        placed = evaluator.place(exact)
        within_bounds = placed is not None and not any(x.interval.excludes(x.value) for x in placed)
        if within_bounds and evaluator.evaluate(exact).status in FAILURES:
            return tried[-1]
    return tried[0]


def _one_sided(link: Fact) -> list[Fact]:
    return [Fact(link.gap, ">="), Fact(-link.gap, ">=")] if link.sign == "==" else [link]


def _fails(evaluator: Evaluator, position: Position, link: Fact) -> bool:
    status, gap = evaluator.evaluate(position, link.gap)
    return status in ("violated", "tie") and gap is not None and (gap < 0 or link.strict and gap.is_zero())


def _secant(a: Probe, b: Probe) -> arb | None:
    if a.slack is None or b.slack is None or a.slack == b.slack:
        return None
    return (b.t - b.slack * (b.t - a.t) / (b.slack - a.slack)).mid()
