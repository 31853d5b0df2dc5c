"""The edges of the set of values of a constant for which no counterexample is found. Nothing here is a verdict."""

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
    links,
    rational,
    relation,
    substitute,
    variable,
)
from proofcheck.kernel.points import judge
from proofcheck.numeric.evaluator import OutOfTime, Tally
from proofcheck.numeric.numbers import closed_forms, convergents, decimal, length, simplified
from proofcheck.numeric.problem import is_scalar, shape_statement, unroll
from proofcheck.numeric.with_arb import constant, fraction

from .worst_case import ENDLESS, Peak, Tightness

PROBES = [-(10**6), -3, fmpq(-1, 2), 0, fmpq(1, 1000), fmpq(1, 2), 1, 2, 10, 10**6]
CLIMB = 400_000  # work for one climb to a peak


class Place(NamedTuple):
    value: fmpq
    forms: list[Term]
    settled: bool
    peak: Peak


@dataclass(frozen=True)
class Edge:
    side: int  # 1 if the statement fails below the edge and seems to hold above it, -1 for the reverse
    value: fmpq  # where it is, to more digits than were asked for
    settled: bool  # no counterexample was found just beyond it
    closed_forms: tuple[Term, ...]  # guesses
    holds_at: Term  # the nearest decimals on either side
    fails_at: Term
    witness: Point | None  # for `fails_at`
    tightness: Tightness | None
    of_domain: bool = False  # beyond it the statement is undefined, not false


@dataclass(frozen=True)
class Survey:
    edges: tuple[Edge, ...]  # in increasing order
    failures: dict[Term, Point]  # the values tried at which the statement fails
    hopeless: bool  # every value tried fails, or seems to fail further out than a witness can be written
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


class Scout:
    def __init__(
        self, statement: Statement, name: str, seed: int, seconds: float, digits: int = 12, rounds: int = 6
    ) -> None:
        self.statement, self.name, self.seed, self.digits = statement, name, seed, digits
        self.rounds = rounds  # of climbing to a peak, then looking for a higher one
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

    def survey(self) -> Survey:
        edges: list[Edge] = []
        complete = False
        with suppress(OutOfTime):
            probes = self._probes()
            changes = [(a, b) for a, b in pairwise(probes) if (self.failure(a) is None) != (self.failure(b) is None)]
            for a, b in changes[::-1]:  # the positive edges matter most
                start, limit, side = (b, a, -1) if self.failure(a) is None else (a, b, 1)
                edges += filter(None, [self.edge(start, side, limit)])
            if probes and None not in self.tried.values():
                edges += [edge for edge in [self.edge(probes[0], 1)] if edge and edge.settled]
                edges += filter(None, [self.edge(probes[-1], -1)] if edges else [])
            complete = True
        failures = {value: point for value, point in self.tried.items() if point is not None}
        hopeless = self.unbounded or len(failures) == len(self.tried)
        return Survey(tuple(sorted(edges, key=lambda edge: (edge.value, -edge.side))), failures, hopeless, complete)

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

    def peak(self, value: Term, side: int, limit: Term | None = None) -> Peak:
        """At the point where the statement is known to fail for a value."""
        point = self.tried[value] or {}
        problem = unroll(self.statement, _shape(self.sizes, point))
        return Peak(problem, self.name, side, {**point, self.name: value}, self.tally, limit)

    def locate(self, value: Term, side: int, limit: Term | None = None) -> Place | None:
        """Go from a failing value to the first that seems to hold; `limit` is one such. None if there is no end."""
        fine, found = self.digits + 22, None
        for _ in range(self.rounds):
            (peak := self.peak(value, side, limit)).climb(fine, CLIMB)
            if abs(peak.t) > ENDLESS or (drift := peak.drift()) > 0.005:
                if limit is None or abs(peak.t) < ENDLESS or self._fails_too(peak, limit):
                    self.unbounded = True
                    return None
                return self._squeezed(limit, side) or found
            place = fraction(peak.value) if abs(peak.value) > arb(10) ** -(fine - 4) else fmpq(0)
            if not self.admits(value := on_grid(place, self.digits + 4, side)):
                return None
            forms = _guesses(place, fine, drift > 10.0**-fine)
            large = any(abs(constant(size)) > 11 for size in peak.gauge.problem.shape.values())
            if self.failure(value) is None and drift < 10.0**-self.digits and not large:
                return Place(place, forms, True, peak)
            # The climb may be creeping towards a plain value, or that value may be the only one that works.
            near = (x for x in convergents(place) if x.q < 100 and 0 <= side * (x - place) < fmpq(1, 1000))
            if squeezed := next(filter(None, (self._squeezed(x, side) for x in [*forms, *map(rational, near)])), None):
                return squeezed
            found = Place(place, [], False, peak)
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

    def _squeezed(self, value: Term, side: int) -> Place | None:
        """A value is the edge if it seems to hold, and the statement fails just short of it."""
        place = fraction(constant(value, 8 * self.digits + 256))
        near = on_grid(place, self.digits, -side)
        if not self.admits(value) or self.failure(value) is not None or self.failure(near) is None:
            return None
        return Place(place, [value], True, self.peak(near, side))

    def edge(self, value: Term, side: int, limit: Term | None = None) -> Edge | None:
        if self.whole:
            return None if limit is None else self._whole_edge(value, side, limit)
        return None if (place := self.locate(value, side, limit)) is None else self._described(*place)

    def _fails_too(self, peak: Peak, limit: Term) -> bool:
        """Whether the failure runs past a value that had seemed to hold."""
        with suppress(Rejected):
            if (point := peak.witness(limit)) is not None and self._refutes(limit, point):
                self.tried[limit] = point
        return self.failure(limit) is not None

    def _refutes(self, value: Term, point: Point) -> bool:
        return judge(self.at(value), point).outcome in ("violated", "undefined")

    def _described(self, place: fmpq, forms: list[Term], settled: bool, peak: Peak) -> Edge:
        tightness, solved = peak.tightness(self.digits + 6)
        fails_at = on_grid(place, self.digits, -peak.side)
        witnesses = [point for point in (peak.witness(fails_at), self.failure(fails_at)) if point is not None]
        witnesses = [point for point in witnesses if self._refutes(fails_at, point)]
        witness = min(witnesses, key=lambda point: sum(map(length, point.values())), default=None)
        forms = forms or [form for form in map(simplified, solved[:1]) if settled and length(form) < 50]
        holds_at = on_grid(place, self.digits, peak.side)
        of_domain = witness is not None and judge(self.at(fails_at), witness).outcome == "undefined"
        return Edge(peak.side, place, settled, tuple(forms), holds_at, fails_at, witness, tightness, of_domain)

    def _whole_edge(self, fails: Term, side: int, holds: Term) -> Edge:
        bad, good = (fraction(constant(value)) for value in (fails, holds))
        while abs(good - bad) > 1:
            middle = bad + side * min((abs(good - bad) / 2).floor(), abs(bad) + 8)
            bad, good = (bad, middle) if self.failure(rational(middle)) is None else (middle, good)
        return Edge(
            side, good, True, (rational(good),), rational(good), rational(bad), self.failure(rational(bad)), None
        )


def _shape(names: frozenset[str], point: Point) -> Point:
    """A measure that depends on a parameter has a size for each value of it, and they are alike."""
    keys = {name: next((key for key in point if key.partition("[")[0] == name), None) for name in sorted(names)}
    return {name: ZERO if key is None else point.get(name, point[key]) for name, key in keys.items()}


def _guesses(value: fmpq, digits: int, slow: bool) -> list[Term]:
    """A closed form. Fewer digits can be trusted at a flat peak, and fewer still in a limit that is `slow`."""
    with ctx.workprec(8 * digits):
        ball = arb(value)
    trusted = [digits - lost for lost in (4, 16, 22)[: 2 + slow] if digits - lost > 9]
    return next(filter(None, (closed_forms(ball, places)[:1] for places in trusted)), [])
