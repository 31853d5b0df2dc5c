"""The ends of the set of values of a constant for which no counterexample is found. Nothing here is a verdict."""

from __future__ import annotations

import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from flint import arb, ctx, fmpq, fmpz

from proofcheck.falsify.attack import attack
from proofcheck.falsify.simple import find_example
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Point
from proofcheck.kernel.language.terms import (
    ZERO,
    Statement,
    Term,
    call,
    is_scalar,
    links,
    rational,
    relation,
    substitute,
    variable,
)
from proofcheck.kernel.points import judge
from proofcheck.numeric.with_arb import constant, fraction
from proofcheck.sampling.evaluator import OutOfTime, Tally
from proofcheck.sampling.numbers import closed_forms, convergents, decimal, length, simplified
from proofcheck.sampling.problem import shape_statement, unroll

from .worst_case import INFINITE, Tightness, WorstCase

PROBES = [-(10**6), -3, fmpq(-1, 2), 0, fmpq(1, 1000), fmpq(1, 2), 1, 2, 10, 10**6]
WORST_CASE_WORK = 400_000  # work for one maximise to a worst


class Estimate(NamedTuple):
    value: fmpq
    forms: list[Term]
    settled: bool
    worst: WorstCase


@dataclass(frozen=True)
class Threshold:
    side: int  # 1 if the statement fails below the threshold and seems to hold above it, -1 for the reverse
    value: fmpq  # where it is, to more digits than were asked for
    settled: bool  # no counterexample was found just beyond it
    closed_forms: tuple[Term, ...]  # guesses
    holds_at: Term  # the nearest decimals on either side
    fails_at: Term
    witness: Point | None  # for `fails_at`
    tightness: Tightness | None
    of_domain: bool = False  # beyond it the statement is undefined, not false


@dataclass(frozen=True)
class Findings:
    thresholds: tuple[Threshold, ...]  # in increasing order
    failures: dict[Term, Point]  # the values tried at which the statement fails
    none_holds: bool  # every value tried fails, or seems to fail further out than a witness can be written
    complete: bool  # the clock did not cut it short


def at_value(statement: Statement, name: str, value: Term) -> Statement:
    claim, *conditions = (substitute(term, {name: value}) for term in (statement.claim, *statement.conditions))
    return Statement(claim, tuple(conditions))


def on_grid(value: fmpq, digits: int, side: int) -> Term:
    """The nearest decimal clearly to one side. It has `digits` places, or significant digits if very small or large."""
    size = int(arb(abs(value)).log_base(10).mid().floor().unique_fmpz()) + 1 if value else 0
    exponent = (size if size < 0 or size > 6 else 0) - digits
    steps = side * value / fmpq(10) ** exponent
    return decimal(side * ((steps + fmpq(1, 1000)).floor() + fmpz(1)), exponent)


class ThresholdSearch:
    def __init__(
        self, statement: Statement, name: str, seed: int, seconds: float, digits: int = 12, rounds: int = 6
    ) -> None:
        self.statement, self.name, self.seed, self.digits = statement, name, seed, digits
        self.rounds = rounds  # of climbing to a worst, then looking for a higher one
        self.tally = Tally(time.monotonic() + seconds)
        own = [link for condition in statement.conditions for link in links(condition) if link.free == {name}]
        self.demands = Statement(relation(0, "==", 0), tuple(filter(is_scalar, own)))
        self.sizes = shape_statement(statement).claim.free
        self.whole = name in self.sizes or call("integer", variable(name)) in own
        self.unbounded = False  # a failure was followed as far as numbers go, and did not end
        self.tried: dict[Term, Point | None] = {}

    def at(self, value: Term) -> Statement:
        return at_value(self.statement, self.name, value)

    def admits(self, value: Term) -> bool:
        whole = not self.whole or constant(value).is_integer()
        return whole and judge(self.demands, {self.name: value}).outcome != "outside"

    def failure(self, value: Term) -> Point | None:
        if value not in self.tried:
            found = attack(self.at(value), self.seed, self.tally.deadline - time.monotonic())
            self.tally.spend(0)  # an attack that was cut short shows nothing
            self.tried[value] = found.point
        return self.tried[value]

    def run(self) -> Findings:
        thresholds: list[Threshold] = []
        complete = False
        with suppress(OutOfTime):
            probes = self._probes()
            changes = [(a, b) for a, b in pairwise(probes) if (self.failure(a) is None) != (self.failure(b) is None)]
            for a, b in changes[::-1]:  # the positive thresholds matter most
                start, limit, side = (b, a, -1) if self.failure(a) is None else (a, b, 1)
                thresholds += filter(None, [self.threshold(start, side, limit)])
            if probes and None not in self.tried.values():
                thresholds += [
                    threshold for threshold in [self.threshold(probes[0], 1)] if threshold and threshold.settled
                ]
                thresholds += filter(None, [self.threshold(probes[-1], -1)] if thresholds else [])
            complete = True
        failures = {value: point for value, point in self.tried.items() if point is not None}
        none_holds = self.unbounded or len(failures) == len(self.tried)
        return Findings(
            tuple(sorted(thresholds, key=lambda threshold: (threshold.value, -threshold.side))),
            failures,
            none_holds,
            complete,
        )

    def _probes(self) -> list[Term]:
        """Values across the line, and those at which the statement with the constant left free holds or fails."""
        probes = [value for value in map(rational, PROBES) if self.admits(value)]
        if len(probes) < 2:
            probes += (find_example(self.demands, self.seed) or {}).values()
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

    def locate(self, value: Term, side: int, limit: Term | None = None) -> Estimate | None:
        """Go from a failing value to the first that seems to hold; `limit` is one such. None if there is no end."""
        fine, found = self.digits + 22, None
        for _ in range(self.rounds):
            (worst := self.worst_case(value, side, limit)).maximise(fine, WORST_CASE_WORK)
            if abs(worst.t) > INFINITE or (drift := worst.drift()) > 0.005:
                if limit is None or abs(worst.t) < INFINITE or self._fails_too(worst, limit):
                    self.unbounded = True
                    return None
                return self._confirmed(limit, side) or found
            place = fraction(worst.value) if abs(worst.value) > arb(10) ** -(fine - 4) else fmpq(0)
            if not self.admits(value := on_grid(place, self.digits + 4, side)):
                return None
            forms = _guesses(place, fine, drift > 10.0**-fine)
            large = any(abs(constant(size)) > 11 for size in worst.evaluator.problem.shape.values())
            if self.failure(value) is None and drift < 10.0**-self.digits and not large:
                return Estimate(place, forms, True, worst)
            # The maximise may be creeping towards a plain value, or that value may be the only one that works.
            near = (x for x in convergents(place) if x.q < 100 and 0 <= side * (x - place) < fmpq(1, 1000))
            if confirmed := next(
                filter(None, (self._confirmed(x, side) for x in [*forms, *map(rational, near)])), None
            ):
                return confirmed
            found = Estimate(place, [], False, worst)
            if self.failure(value) is None:
                break
            if self.sizes and limit is not None:  # each size may fail a little further than the last
                value = self._bisected(value, limit)
        return found

    def _bisected(self, fails: Term, holds: Term) -> Term:
        for _ in range(4):
            middle = on_grid(fraction(constant(fails + holds)) / 2, 3, 1)
            fails, holds = (fails, middle) if self.failure(middle) is None else (middle, holds)
        return fails

    def _confirmed(self, value: Term, side: int) -> Estimate | None:
        """A value is the threshold if it seems to hold, and the statement fails just short of it."""
        place = fraction(constant(value, 8 * self.digits + 256))
        near = on_grid(place, self.digits, -side)
        if not self.admits(value) or self.failure(value) is not None or self.failure(near) is None:
            return None
        return Estimate(place, [value], True, self.worst_case(near, side))

    def threshold(self, value: Term, side: int, limit: Term | None = None) -> Threshold | None:
        if self.whole:
            return None if limit is None else self._integer_threshold(value, side, limit)
        return None if (place := self.locate(value, side, limit)) is None else self._described(*place)

    def _fails_too(self, worst: WorstCase, limit: Term) -> bool:
        """Whether the failure runs past a value that had seemed to hold."""
        with suppress(Rejected):
            if (point := worst.witness(limit)) is not None and self._refutes(limit, point):
                self.tried[limit] = point
        return self.failure(limit) is not None

    def _refutes(self, value: Term, point: Point) -> bool:
        return judge(self.at(value), point).outcome in ("violated", "undefined")

    def _described(self, place: fmpq, forms: list[Term], settled: bool, worst: WorstCase) -> Threshold:
        tightness, solved = worst.tightness(self.digits + 6)
        fails_at = on_grid(place, self.digits, -worst.side)
        witnesses = [point for point in (worst.witness(fails_at), self.failure(fails_at)) if point is not None]
        witnesses = [point for point in witnesses if self._refutes(fails_at, point)]
        witness = min(witnesses, key=lambda point: sum(map(length, point.values())), default=None)
        forms = forms or [form for form in map(simplified, solved[:1]) if settled and length(form) < 50]
        holds_at = on_grid(place, self.digits, worst.side)
        of_domain = witness is not None and judge(self.at(fails_at), witness).outcome == "undefined"
        return Threshold(worst.side, place, settled, tuple(forms), holds_at, fails_at, witness, tightness, of_domain)

    def _integer_threshold(self, fails: Term, side: int, holds: Term) -> Threshold:
        bad, good = (fraction(constant(value)) for value in (fails, holds))
        while abs(good - bad) > 1:
            middle = bad + side * min((abs(good - bad) / 2).floor(), abs(bad) + 8)
            bad, good = (bad, middle) if self.failure(rational(middle)) is None else (middle, good)
        return Threshold(
            side, good, True, (rational(good),), rational(good), rational(bad), self.failure(rational(bad)), None
        )


def _shape(names: frozenset[str], point: Point) -> Point:
    """A measure that depends on a parameter has a size for each value of it, and they are alike."""
    keys = {name: next((key for key in point if key.partition("[")[0] == name), None) for name in sorted(names)}
    return {name: ZERO if key is None else point.get(name, point[key]) for name, key in keys.items()}


def _guesses(value: fmpq, digits: int, slow: bool) -> list[Term]:
    """A closed form. Fewer digits can be trusted at a flat worst, and fewer still in a limit that is `slow`."""
    with ctx.workprec(8 * digits):
        ball = arb(value)
    trusted = [digits - lost for lost in (4, 16, 22)[: 2 + slow] if digits - lost > 9]
    return next(filter(None, (closed_forms(ball, places)[:1] for places in trusted)), [])
