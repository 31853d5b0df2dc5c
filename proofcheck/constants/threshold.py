"""The ends of the set of values of a constant for which no counterexample is found. Nothing here is a verdict."""

from __future__ import annotations

import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from flint import arb, ctx, fmpq

from proofcheck.falsify.attack import attack
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Point
from proofcheck.kernel.language.terms import (
    ZERO,
    Statement,
    Term,
    rational,
    substitute,
)
from proofcheck.kernel.points import judge
from proofcheck.numeric.closed_forms import closed_forms, simplified
from proofcheck.numeric.evaluator import OutOfTime, Tally
from proofcheck.numeric.numbers import convergents, length
from proofcheck.numeric.problem import shape_statement, unroll
from proofcheck.numeric.with_arb import constant, fraction

from .candidates import Candidates, on_grid
from .tightness import Tightness, tightness
from .worst_case import INFINITE, WorstCase

WORST_CASE_WORK = 400_000
EXTRA_DIGITS = 22  # beyond those asked for, so that a closed form can be recognised
LEAST_DIGITS = 9  # to which a plain value must be sharp before it is offered, however few were asked for
MOST_SKIPPED = 50  # integers in a row that the constant's conditions shut out


class Estimate(NamedTuple):
    """Where a threshold seems to be."""

    value: fmpq
    forms: list[Term]  # guesses at a closed form
    settled: bool
    worst: WorstCase | None  # if there was a formula to maximise


@dataclass(frozen=True)
class Threshold:
    side: int  # 1 if the statement fails below the threshold and seems to hold above it, -1 for the reverse
    value: fmpq  # where it is, to more digits than were asked for
    settled: bool  # the worst case has converged, and no counterexample was found just beyond it
    closed_forms: tuple[Term, ...]  # guesses
    holds_at: Term  # the nearest decimals on either side
    fails_at: Term
    witness: Point | None  # for `fails_at`
    tightness: Tightness | None
    of_domain: bool = False  # beyond it the statement is undefined, not false
    looser: tuple[Term, ...] = ()  # values to prove in place of the nearby decimals, the sharpest first


@dataclass(frozen=True)
class Findings:
    thresholds: tuple[Threshold, ...]  # in increasing order
    failures: dict[Term, Point]  # the values tried at which the statement fails
    changes: list[tuple[Term, Term, int]]  # a value that fails, the next one that seems to hold, and on which side
    none_holds: bool  # every value tried fails, or seems to fail further out than a witness can be written
    complete: bool  # the clock did not cut it short


def at_value(statement: Statement, name: str, value: Term) -> Statement:
    claim, *conditions = (substitute(term, {name: value}) for term in (statement.claim, *statement.conditions))
    return Statement(claim, tuple(conditions))


class ThresholdSearch:
    """Attacks the statement at one value of the constant after another, and follows each failure to its end."""

    def __init__(
        self, statement: Statement, name: str, seed: int, seconds: float, digits: int = 12, rounds: int = 6
    ) -> None:
        self.statement, self.name, self.seed, self.digits = statement, name, seed, digits
        self.rounds = rounds  # of finding a worst case, and then looking for a worse one elsewhere
        self.tally = Tally(time.monotonic() + seconds)
        self.allowed = Candidates(statement, name, digits)
        self.sizes = shape_statement(statement).claim.free
        self.unbounded = False  # a failure was followed as far as numbers go, and did not end
        self.tried: dict[Term, Point | None] = {}  # for each value, a point at which the statement fails

    def at(self, value: Term) -> Statement:
        return at_value(self.statement, self.name, value)

    def failure(self, value: Term) -> Point | None:
        if value not in self.tried:
            found = attack(self.at(value), self.seed, self.tally.deadline - time.monotonic())
            self.tally.spend(0)  # an attack that was cut short shows nothing
            self.tried[value] = found.point
        return self.tried[value]

    def run(self) -> Findings:
        thresholds: list[Threshold] = []
        changes, complete = [], False
        with suppress(OutOfTime):
            probes = self._probes()
            pairs = [(a, b) for a, b in pairwise(probes) if (self.failure(a) is None) != (self.failure(b) is None)]
            changes = [(b, a, -1) if self.failure(a) is None else (a, b, 1) for a, b in pairs[::-1]]  # positive first
            for fails, holds, side in changes:
                thresholds += filter(None, [self.threshold(fails, side, holds)])
            if probes and None not in self.tried.values():  # a short interval may lie between two probes
                first = self.threshold(probes[0], 1)
                thresholds += [first] if first and first.settled else []
                thresholds += filter(None, [self.threshold(probes[-1], -1)] if thresholds else [])
            complete = True
        failures = {value: point for value, point in self.tried.items() if point is not None}
        thresholds.sort(key=lambda threshold: (threshold.value, -threshold.side))
        return Findings(
            tuple(thresholds), failures, changes, self.unbounded or len(failures) == len(self.tried), complete
        )

    def _probes(self) -> list[Term]:
        """Values across the line, and those at which the statement with the constant left free holds or fails."""
        probes = self.allowed.spread(self.seed)
        if not any(self.failure(value) is not None for value in probes):
            point = attack(self.statement, self.seed, self.tally.deadline - time.monotonic()).point
            if point is not None:
                probes.append(point[self.name])
                self.tried[probes[-1]] = {key: value for key, value in point.items() if key != self.name}
        return sorted(dict.fromkeys(probes), key=lambda value: constant(value).mid())

    def worst_case(self, value: Term, side: int, limit: Term | None = None) -> WorstCase:
        """At the point where the statement is known to fail for a value."""
        point = self.tried[value] or {}
        problem = unroll(self.statement, _shape(self.sizes, point))
        return WorstCase(problem, self.name, side, {**point, self.name: value}, self.tally, limit)

    def reach(self, value: Term, side: int) -> arb:
        """How far the statement goes on failing at that point."""
        return self.worst_case(value, side).value

    def locate(self, value: Term, side: int, limit: Term | None = None) -> Estimate | None:
        """Go from a failing value to the first that seems to hold; `limit` is one such. None if there is no end."""
        fine, found = self.digits + EXTRA_DIGITS, None
        for _ in range(self.rounds):
            worst = self.worst_case(value, side, limit)
            converged = worst.maximise(fine, WORST_CASE_WORK)
            if abs(worst.t) > INFINITE:  # it fails at that point for every value, unless the search leapt too far
                if limit is not None and not self._fails_too(worst, limit):
                    return self._confirmed(limit, side) or found
                self.unbounded = True
                return None
            if (drift := worst.drift()) > INFINITE:  # the point was lost, as on an equation that could not be solved
                return (self._confirmed(limit, side) if limit else None) or found
            if drift > 0.005:
                self.unbounded = True
                return None
            place = fraction(worst.value) if abs(worst.value) > arb(10) ** -(fine - 4) else fmpq(0)
            forms = _guesses(place, fine, drift > 10.0**-fine)
            if (value := on_grid(place, self.digits + 4, side)) not in self.allowed:  # the end itself may work
                return self._first_confirmed(forms, side)
            large = any(abs(constant(size)) > 11 for size in worst.evaluator.problem.shape.values())
            if self.failure(value) is None and converged and drift < 10.0**-self.digits and not large:
                return Estimate(place, forms, True, worst)
            # The search may be creeping towards a plain value, or that value may be the only one that works.
            near = (x for x in convergents(place) if x.q < 100 and 0 <= side * (x - place) < fmpq(1, 1000))
            if confirmed := self._first_confirmed(plain := [*forms, *map(rational, near)], side):
                return confirmed
            found = Estimate(place, [], False, worst)
            if not (failing := [x for x in (value, *plain) if self.tried.get(x) is not None]):
                break
            value = max(failing, key=lambda x: side * fraction(constant(x, 4 * fine + 128)))
            if self.sizes and limit is not None:  # each size may fail a little further than the last
                value = self._bisected(value, limit)
        return found

    def _bisected(self, fails: Term, holds: Term) -> Term:
        for _ in range(4):
            middle = on_grid(fraction(constant(fails + holds)) / 2, 3, 1)
            fails, holds = (fails, middle) if self.failure(middle) is None else (middle, holds)
        return fails

    def _first_confirmed(self, values: list[Term], side: int) -> Estimate | None:
        return next(filter(None, (self._confirmed(value, side) for value in values)), None)

    def _confirmed(self, value: Term, side: int) -> Estimate | None:
        """A value is the threshold if it seems to hold, and a failure just short of it cannot be pushed as far."""
        place = fraction(constant(value, 8 * self.digits + 256))
        near = on_grid(place, max(self.digits, LEAST_DIGITS), -side)
        if value not in self.allowed or self.failure(value) is not None or self.failure(near) is None:
            return None
        # An attack finds a thin set of failures only by luck, so it may have missed one at the value itself.
        pushed = self.worst_case(near, side, value)
        pushed.maximise(self.digits + EXTRA_DIGITS, WORST_CASE_WORK // 4)
        return None if self._fails_too(pushed, value) else Estimate(place, [value], True, self.worst_case(near, side))

    def threshold(self, fails: Term, side: int, holds: Term | None = None) -> Threshold | None:
        if self.allowed.integer:
            return None if holds is None else self._integer_threshold(fails, side, holds)
        ends = self.allowed.ends()
        if holds in ends and fails in ends and (fails + holds) / 2 not in self.allowed:  # nothing lies between them
            return self._between(fails, side, holds, ends[holds])
        estimate = self.locate(fails, side, holds)
        return None if estimate is None else self._described(estimate, side)

    def _between(self, fails: Term, side: int, holds: Term, end: Term) -> Threshold:
        """The threshold between two neighbouring values."""
        forms = (holds,) if holds is end else ()
        return Threshold(side, fraction(constant(end)), True, forms, holds, fails, self.failure(fails), None)

    def _fails_too(self, worst: WorstCase, limit: Term) -> bool:
        """Whether the failure runs past a value that had seemed to hold."""
        with suppress(Rejected):
            if (point := worst.witness(limit)) is not None and self._refutes(limit, point):
                self.tried[limit] = point
        return self.failure(limit) is not None

    def _refutes(self, value: Term, point: Point) -> bool:
        return judge(self.at(value), point).outcome in ("violated", "undefined")

    def _described(self, estimate: Estimate, side: int) -> Threshold:
        place, forms, settled, worst = estimate
        assert worst is not None
        tight = tightness(worst, self.digits + 6)
        fails_at = on_grid(place, self.digits, -side)
        witnesses = [point for point in (worst.witness(fails_at), self.failure(fails_at)) if point is not None]
        witnesses = [point for point in witnesses if self._refutes(fails_at, point)]
        witness = min(witnesses, key=lambda point: sum(map(length, point.values())), default=None)
        forms = forms or [form for form in map(simplified, tight.solved[:1]) if settled and length(form) < 50]
        forms = [form for form in forms if form in self.allowed]
        holds_at = on_grid(place, self.digits, side)
        of_domain = witness is not None and judge(self.at(fails_at), witness).outcome == "undefined"
        return Threshold(side, place, settled, tuple(forms), holds_at, fails_at, witness, tight, of_domain)

    def _integer_threshold(self, fails: Term, side: int, holds: Term) -> Threshold:
        """By bisection among the integers that are allowed."""
        bad, good = (fraction(constant(value)) for value in (fails, holds))
        while abs(good - bad) > 1:
            step = min((abs(good - bad) / 2).floor(), abs(bad) + 8)
            shifts = sorted(range(-MOST_SKIPPED, MOST_SKIPPED), key=abs)
            between = (bad + side * (step + k) for k in shifts if 0 < step + k < abs(good - bad))
            if (middle := next((x for x in between if rational(x) in self.allowed), None)) is None:
                break
            bad, good = (bad, middle) if self.failure(rational(middle)) is None else (middle, good)
        return self._between(rational(bad), side, rational(good), rational(good))


def _shape(names: frozenset[str], point: Point) -> Point:
    """A measure that depends on a parameter has a size for each value of it, and they are alike."""
    keys = {name: next((key for key in point if key.partition("[")[0] == name), None) for name in sorted(names)}
    return {name: ZERO if key is None else point.get(name, point[key]) for name, key in keys.items()}


def _guesses(value: fmpq, digits: int, slow: bool) -> list[Term]:
    """A closed form. Fewer digits can be trusted at a flat maximum, and fewer still in a limit that is `slow`."""
    with ctx.workprec(8 * digits):
        ball = arb(value)
    trusted = [digits - lost for lost in (4, 16, 22)[: 2 + slow] if digits - lost > 9]
    return next(filter(None, (closed_forms(ball, places)[:1] for places in trusted)), [])
