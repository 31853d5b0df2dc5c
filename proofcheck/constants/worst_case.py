"""How far a constant can move while the statement still fails, near one failing point.

At each position the statement fails up to some value of the constant. That value is climbed like any other function.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from flint import arb, ctx

from proofcheck.falsify.search import FAILURES
from proofcheck.falsify.witness import simple_values, simplest
from proofcheck.kernel.evidence import Point
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import Term, total
from proofcheck.numeric.with_arb import constant
from proofcheck.sampling.coordinates import HIGH, LOW, Position, replaced
from proofcheck.sampling.descent import Descent
from proofcheck.sampling.evaluator import Evaluator, Tally
from proofcheck.sampling.facts import Fact
from proofcheck.sampling.numbers import closed_forms, length, roundings, shortened
from proofcheck.sampling.problem import Problem
from proofcheck.sampling.regions import region_of
from proofcheck.symbolic.algebra import solve, tidy

INFINITE = 1500  # a coordinate of the constant beyond which it counts as infinite
SPARE_BITS = 1024


class _Probe(NamedTuple):
    t: arb
    fails: bool
    slack: arb | None


class Tightness(NamedTuple):
    kind: str  # "interior", "end" or "limit"
    places: dict[str, str]  # for each variable, "= 1/2", "~ 0.640014" or "-> inf"


class WorstCase:
    """The constant is the first axis, and its coordinate times `side` is t: the statement fails for small t."""

    def __init__(self, problem: Problem, name: str, side: int, point: Point, tally: Tally, limit: Term | None) -> None:
        self.name, self.side = name, side
        problem = replace(problem, parameter=name)
        whole = Evaluator(region_of(problem), tally)
        exact = whole.position_of(point)
        failing = [part for link in problem.links for part in _one_sided(link) if _fails(whole, exact, part)]
        self.evaluator = Evaluator(
            region_of(replace(problem, links=tuple(failing[:1]) or problem.links)), tally, SPARE_BITS
        )
        self.objective = failing[0].gap if failing else None
        self.position = (self.evaluator.movable(exact) or [arb(0)] * len(exact))[1:]
        with ctx.workprec(SPARE_BITS):
            # No step leaps over `limit`, a value that seems to hold: the statement may fail again beyond it.
            self.limit = HIGH if limit is None else (side * constant(limit, SPARE_BITS).asinh()).mid()
            self.t = side * constant(point[name], SPARE_BITS).asinh().mid()
            self.t = max(self.t, self.reach(self.position, 100))

    @property
    def value(self) -> arb:
        with ctx.workprec(SPARE_BITS):
            return (self.side * self.t).sinh().mid()

    def _whole(self, position: Position, t: arb) -> Position:
        return [(self.side * t).mid(), *position]

    def _movable(self, position: Position) -> Position:
        return (self.evaluator.movable(self._whole(position, self.t)) or [LOW, *position])[1:]

    def _probe(self, position: Position, t: arb) -> _Probe:
        status, slack = self.evaluator.evaluate(self._whole(position, t), self.objective, 70)
        usable = slack is not None and status in ("holds", "violated") and not slack.is_zero()
        return _Probe(t.mid(), status in FAILURES, slack if usable else None)

    def reach(self, position: Position, accuracy: int) -> arb:
        """The t at which the statement stops failing at a position, sought from the best one so far."""
        old = self._probe(position, self.t)
        way, distance = 1 if old.fails else -1, arb(2) ** -30
        while True:
            t = (self.t + way * distance).mid()
            if (new := self._probe(position, min(t, self.limit) if old.t < self.limit else t)).fails != old.fails:
                return self._close_in(position, old, new, arb(2) ** -accuracy)
            if abs(new.t) > INFINITE:
                return arb(way * 2 * INFINITE)
            most = min(distance * 2**16, 2 * distance + 0.125)
            guess = _secant(old, new)
            further = None if guess is None else way * (guess - self.t) * 1.02
            old, distance = new, (further if further is not None and distance * 1.01 < further < most else most).mid()

    def _close_in(self, position: Position, old: _Probe, new: _Probe, tolerance: arb) -> arb:
        """Secant steps inside a bracket, and bisection where the slack jumps or has no value."""
        ends, turn = {old.fails: old.t, new.fails: new.t}, 0
        while ends[False] - ends[True] > tolerance:
            guess, turn = _secant(old, new), turn + 1
            if guess is not None and abs(guess - new.t) < tolerance and abs(new.t - old.t) < 1e-4:
                return guess
            secant = guess is not None and ends[True] < guess < ends[False] and (turn < 9 or turn % 2 == 1)
            settling = secant and abs(guess - new.t) < 1e-12
            old, new = new, self._probe(position, guess if secant else (ends[True] + ends[False]) / 2)
            if settling and new.slack is None:  # the slack has vanished
                return new.t
            ends[new.fails] = new.t
        return ends[True]

    def maximise(self, digits: int, work: int) -> None:
        """Move to the position at which the statement fails furthest."""
        unsolved = [
            fact for fact in self.evaluator.region.unsolved if self.name not in fact.gap.free and len(self.position) > 1
        ]
        barrier = total([fact.barrier() for fact in unsolved])
        weight: arb | None = None

        def height(whole: Position, accuracy: int) -> arb:
            if (t := self.reach(whole[1:], accuracy)) < -INFINITE:
                return HIGH
            if t > self.t:
                self.t, self.position = t, whole[1:]
            if weight is None:
                return -t
            fence = self.evaluator.evaluate(self._whole(whole[1:], t), barrier, accuracy).value
            return HIGH if fence is None else (weight * fence - t).mid()

        start = [arb(0), *self.position]
        with ctx.workprec(SPARE_BITS):
            for power in range(2, digits - 10, 2) if unsolved else [digits]:  # along unsolved, with a fading barrier
                weight = arb(10) ** -power if unsolved else None
                descent = Descent(self.evaluator, height, start, arb(-INFINITE), 10.0**-power)
                start = descent.run(work // (2 if unsolved else 1), frozen=[0]).position

    def drift(self) -> float:
        """How much of t is owed to the second half of the way out to a limit. It is tiny if the limit is near."""
        nearer = [(s / 2).mid() if isinstance(s, arb) and abs(s) > 200 else s for s in self.position]
        with ctx.workprec(SPARE_BITS):
            return float(self.t - self.reach(nearer, 120))

    def witness(self, value: Term) -> Point | None:
        """A point near the worst at which the statement fails for a value just short of it."""
        start = [value, *self._movable(self.position)]

        def fails(position: Position) -> bool:
            return position[0] is value and self.evaluator.evaluate(position).status in FAILURES

        exact = simplest(self.evaluator, start, fails) if fails(start) else None
        point = {} if exact is None else self.evaluator.problem.point(self.evaluator.exact(exact))
        return None if exact is None else {key: term for key, term in point.items() if key != self.name}

    def _as_high(self, position: Position, loss: float) -> bool:
        with ctx.workprec(SPARE_BITS):
            return bool(self.reach(position, 120) > self.t - loss)

    def tightness(self, digits: int) -> tuple[Tightness, list[Term]]:
        """Where the statement is tight; and, if that point is exact, the constant solved for there."""
        whole = self._whole(self._plainest(10.0**-digits), self.t)
        places: dict[str, tuple[str, Term | str]] = {}
        at_end = False
        for (s, value, interval), axis in list(zip(self.evaluator.place(whole) or [], self.evaluator.region.axes))[1:]:
            upper = isinstance(s, arb) and s > 0
            far = isinstance(s, arb) and 20 < abs(s) < HIGH
            if (end := interval[int(upper)] if far else value) is None:
                places[axis.name] = "->", "inf" if upper else "-inf"
                continue
            forms = roundings(end, 30)[:1] if axis.integer else [f for f in closed_forms(end, 11) if length(f) < 20]
            places[axis.name] = "->" if far else "=" if forms else "~", (forms or roundings(end, 7))[0]
            at_end |= any(bound is not None and bound.overlaps(value) for bound in interval)
        if all(sign != "->" for sign, _ in places.values()) and self._fades(whole):
            places = {name: ("->", value) for name, (_, value) in places.items()}
        problem = self.evaluator.problem
        shown = {key: f"= {show(value)}" for key, value in problem.shape.items()} | {
            problem.keys[name]: f"{sign} {value if isinstance(value, str) else show(value)}"
            for name, (sign, value) in places.items()
            if name in problem.keys
        }
        kind = "limit" if any(sign == "->" for sign, _ in places.values()) else "end" if at_end else "interior"
        exact = {name: value for name, (sign, value) in places.items() if sign == "=" and isinstance(value, Term)}
        return Tightness(kind, shown), self._solved(exact)

    def _plainest(self, loss: float) -> Position:
        """Give each variable a plain value or an end, or else send it to its limit, if the worst stays as high."""
        position = self._movable(self.position)
        for index, axis in enumerate(self.evaluator.region.axes[1:] if len(position) < 7 else ()):
            placed, s = self.evaluator.place(self._whole(position, self.t)), position[index]
            options: Position = [*simple_values(axis, placed[index + 1][2])[:3]] if placed else []
            options += [end for end, side in ((LOW, -1), (HIGH, 1)) if axis.closed(side)]
            options += [arb(21 if s > 0 else -21)] if isinstance(s, arb) and 3 < abs(s) < 21 else []
            moved = (replaced(position, index, option) for option in options)
            position = next((candidate for candidate in moved if self._as_high(candidate, loss)), position)
        return position

    def _fades(self, whole: Position) -> bool:
        """Whether the constant has ceased to matter here, as on the diagonal of Pinsker's inequality."""
        gaps = [self._probe(whole[1:], self.t + shift).slack for shift in (-0.01, 0.01)]
        return all(gap is not None and abs(gap) < 1e-14 * abs(self.value) for gap in gaps)

    def _solved(self, exact: dict[str, Term]) -> list[Term]:
        if self.objective is None or len(exact) < len(self.position):
            return []
        gap = tidy(tidy(self.objective, dict(self.evaluator.region.formulas)), exact)
        roots = [root.value for branch in (1, -1) for root in solve(gap, self.name, branch, True)] if gap.free else []
        return [shortened(root) for root in roots if abs(constant(root) - self.value) < 1e-15 * abs(self.value)]


def _one_sided(link: Fact) -> list[Fact]:
    return [Fact(link.gap, ">="), Fact(-link.gap, ">=")] if link.sign == "==" else [link]


def _fails(evaluator: Evaluator, position: Position, link: Fact) -> bool:
    status, gap = evaluator.evaluate(position, link.gap)
    return status in ("violated", "tie") and gap is not None and (gap < 0 or link.strict and gap.is_zero())


def _secant(a: _Probe, b: _Probe) -> arb | None:
    if a.slack is None or b.slack is None or a.slack == b.slack:
        return None
    return (b.t - b.slack * (b.t - a.t) / (b.slack - a.slack)).mid()
