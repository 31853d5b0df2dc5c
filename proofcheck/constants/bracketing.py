"""Thresholds of statements that are not relations between finitely many reals. Nothing here is a verdict.

With a probability space, an unknown function or an integral, there is no one formula to maximise. So each failing point
is followed in the constant alone, and the plainest fraction beyond its reach is tried next.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from itertools import islice, takewhile

from flint import arb, ctx, fmpq

from proofcheck.engine.checks import needs_checks, proposed
from proofcheck.engine.inquiry import QUICK_STEPS
from proofcheck.engine.runner import built_in_lemmas
from proofcheck.falsify import attack, glance
from proofcheck.falsify.estimates import BITS, Estimator
from proofcheck.falsify.infinite import MOST_VALUES
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Point
from proofcheck.kernel.language.terms import FALSE, Statement, Term, links, rational, relation, subterms, variable
from proofcheck.kernel.points import judge, left_to_prove
from proofcheck.kernel.translation.core import core_of
from proofcheck.numeric.closed_forms import closed_forms
from proofcheck.numeric.evaluator import OutOfTime, Tally
from proofcheck.numeric.numbers import length
from proofcheck.numeric.with_arb import constant, fraction
from proofcheck.prove.library import Library
from proofcheck.prove.search import prove

from .candidates import on_grid
from .threshold import EXTRA_DIGITS, LEAST_DIGITS, WORST_CASE_WORK, Estimate, Threshold, ThresholdSearch
from .worst_case import WorstCase

PROBES = (-1000, 0, 1, 1000)  # fewer than for a scalar statement, since each costs more
FAR = 10**9  # a failure that reaches this far is taken to have no end
SHARE = 0.25  # of the time that is left, for each search at one value
LIBRARY = partial(built_in_lemmas, frozenset())
MOST_LETTERS = 18  # of a closed form; a longer one is likely to be an accident of the point


def search_for(statement: Statement, name: str, seed: int, seconds: float, digits: int, rounds: int) -> ThresholdSearch:
    """The kind of search that suits the statement."""
    has_tuples = any(part.op in ("tuples", "subset") for part in subterms(statement.claim, *statement.conditions))
    is_general = core_of(statement).is_random or needs_checks(statement) or has_tuples
    if is_general:  # its refutations may need proofs too, so more time is left for them
        return Bracketing(statement, name, seed, 0.6 * seconds, digits, rounds)
    return ThresholdSearch(statement, name, seed, seconds, digits, rounds)


def plainest_between(a: fmpq, b: fmpq) -> fmpq:
    """The fraction with the least denominator, and then the least size, strictly between two others."""
    low, high = sorted((a, b))
    if high <= 0:
        return -plainest_between(-low, -high)
    if low < 0 or (whole := low.floor()) + 1 < high:
        return fmpq(0 if low < 0 else low.floor() + 1)
    top = 1 / (high - whole)
    return whole + 1 / plainest_between(top, top + 2 if low == whole else 1 / (low - whole))


def _seems_to_fail(statement: Statement, point: Point, clearly: bool = False) -> bool:
    """By the kernel's judge, or else by estimates of the integrals and series: `clearly`, beyond their errors."""
    with suppress(Rejected), ctx.workprec(BITS):
        if (outcome := judge(statement, point).outcome) != "unclear":
            return outcome in ("violated", "undefined")
        conditions, claim = left_to_prove(statement, point)
        if claim is not None and FALSE not in conditions:
            return any(_seems_broken(link, clearly) for link in links(claim))
    return False


def _seems_broken(link: Term, clearly: bool) -> bool:
    gap = Estimator(iter(range(MOST_VALUES)))(link.left - link.right)
    if link.sign in ("==", "!="):
        return not gap.is_finite() or gap.contains(0) == (link.sign == "!=")
    excess = (gap if clearly else gap.mid()) * (1 if "<" in link.sign else -1)
    return not gap.is_finite() or bool(excess > 0)


def _exact(value: Term) -> fmpq:
    return fraction(constant(value, 1024))


class Bracketing(ThresholdSearch):
    """Closes in from both sides: with counterexamples on one, and with quick proofs or survival on the other."""

    @cached_property
    def proved(self) -> list[Term]:
        """The values at which a quick proof was found."""
        return []

    @cached_property
    def library(self) -> Library:
        return Library(LIBRARY)

    @property
    def is_closed(self) -> bool:
        """The constant is its only unknown, so there is no point to search for."""
        written = core_of(self.statement).written
        parts = subterms(written.claim, *written.conditions)
        return written.free == {self.name} and not any(part.op in ("entry", "space") for part in parts)

    def _share(self) -> float:
        self.tally.spend(0)
        return (self.tally.deadline - time.monotonic()) * SHARE

    def failure(self, value: Term) -> Point | None:
        if value not in self.tried:
            self._share()
            known = [{}] if self.is_closed else [point for point in self.tried.values() if point is not None]
            point = next(
                (point for point in known[::-1] if _seems_to_fail(self.at(value), point, not self.is_closed)), None
            )
            self.tried[value] = point if point is not None or self.is_closed else self._fresh_failure(value)
        return self.tried[value]

    def _fresh_failure(self, value: Term) -> Point | None:
        """In the order of `check`: a proof is often quicker than an attack that finds nothing."""
        statement = self.at(value)
        if (point := glance(statement, self.seed)) is not None:
            return point
        if prove(statement, seconds=self._share(), aim="statement", steps=QUICK_STEPS, library=self.library).proof:
            self.proved.append(value)
            return None
        point = attack(statement, self.seed, self._share()).point
        if point is None and needs_checks(statement):
            return next((found.point for found in proposed(statement, self.seed, self._share(), examples=False)), None)
        return point

    def _probes(self) -> list[Term]:
        probes = self.allowed.spread(self.seed) if self.is_closed else self.allowed.spread(self.seed, PROBES)
        return sorted(dict.fromkeys(probes), key=_exact)

    def reach(self, value: Term, side: int) -> arb:
        place = self._reach(value, side, None, 20)
        return arb("inf") if place is None else arb(place)

    def _reach(self, value: Term, side: int, limit: Term | None, bits: int) -> fmpq | None:
        """How far the statement goes on failing at the point where it fails for a value. None if there is no end."""
        point = self.tried[value] or {}

        def fails(place: fmpq) -> bool:
            self.tally.spend(0)
            return _seems_to_fail(self.at(rational(place)), point)

        bad = _exact(value)
        steps = [bad + side * (abs(bad) + 1) * fmpq(4) ** power for power in range(-1, 16)]
        steps = [step for step in steps if abs(step) < FAR] if limit is None else [_exact(limit)]
        good = next((step for step in steps if not fails(step)), None)
        return None if good is None else _boundary(fails, bad, good, bits)

    def locate(self, value: Term, side: int, limit: Term | None = None) -> Estimate | None:
        fine, found = self.digits + EXTRA_DIGITS, None
        with suppress(OutOfTime):
            for turn in range(2 * self.rounds):
                if (place := self._reach(value, side, limit, 4 * fine)) is None:
                    if limit is None or limit in self.proved:
                        self.unbounded = limit is None
                        return None
                    self.tried[limit] = self.tried[value]  # it had only seemed to hold
                    value, limit = limit, self._next_survivor(limit, side)
                    continue
                found = Estimate(place, [], False, None)
                if settled := self._settled(place, side, self.tried[value] or {}):
                    return settled
                ascends = turn % 3 == 0 and not needs_checks(self.statement)
                if ascends and side * (_exact(further := self._ascend(value, side, limit)) - place) > 0:
                    value = further
                    continue
                if not self.is_closed:
                    limit = self._next_survivor(rational(place), side)
                    self._try_plainest(place, side, limit)
                if (further := self._furthest_failure(value, side, limit)) is value and not self._has_room(place, side):
                    break
                value, limit = further, self._next_survivor(further, side)
        return found

    def _settled(self, place: fmpq, side: int, point: Point) -> Estimate | None:
        """Whether the threshold seems to be just where one point stops failing."""
        forms = _guesses(place, self.digits)
        if self.is_closed:
            return Estimate(place, forms, True, None)
        for form in (form for form in forms if form in self.allowed):
            beyond = on_grid(place, max(self.digits, LEAST_DIGITS), side)
            if self.failure(form) is None and form in self.proved:
                return Estimate(place, [form], True, None)
            # With no proof, a larger instance may well be worse than one that is not the smallest.
            is_small = all(abs(constant(point[size])) < 3 for size in self.sizes if size in point)
            if self.failure(beyond if self.tried[form] is not None else form) is None and is_small:
                return Estimate(place, [form], True, None)
        return None

    def _try_plainest(self, place: fmpq, side: int, limit: Term | None) -> None:
        """If it survives, it may be the threshold, and then the statement fails just short of it."""
        start = _exact(on_grid(place, self.digits, side))
        end = start + side * (abs(start) + 2) if limit is None else _exact(limit)
        if side * (end - start) > 0 and (plain := rational(plainest_between(start, end))) in self.allowed:
            for digits in (3, max(self.digits, LEAST_DIGITS)) if self.failure(plain) is None else ():
                if self.failure(on_grid(_exact(plain), digits, -side)) is None:
                    break

    def _ascend(self, value: Term, side: int, limit: Term | None) -> Term:
        """A failing value that is as far on as the worst case of one table of outcomes, whose layout stays fixed."""
        pin = relation(variable(self.name), "==", value)
        pinned = replace(self.statement, conditions=(*self.statement.conditions, pin))
        if (found := attack(pinned, self.seed, self._share())).point is None or found.origin is None:
            return value
        problem, point = found.origin
        others = [fact for fact in problem.conditions if fact.sign != "==" or fact.gap.free != {self.name}]
        with suppress(Rejected, OutOfTime):
            tally = Tally(time.monotonic() + 2 * self._share())
            worst = WorstCase(replace(problem, conditions=tuple(others)), self.name, side, point, tally, limit)
            with suppress(OutOfTime):
                worst.maximise(self.digits + 12, WORST_CASE_WORK // 4)
            worst.evaluator.tally.deadline = self.tally.deadline
            for digits in (self.digits + 4, 3) if abs(worst.value) < FAR else ():
                further = on_grid(fraction(worst.value), digits, -side)
                witness = worst.witness(further) if side * _exact(further - value) > 0 else None
                if witness and _seems_to_fail(self.at(further), witness):
                    self.tried[further] = witness
                    return further
        return value

    def _has_room(self, place: fmpq, side: int) -> bool:
        """Whether there are values left to try between a failure and the next that survived."""
        survivor = self._next_survivor(rational(place), side)
        return survivor is not None and abs(_exact(survivor) - place) * 100 > abs(place)

    def _beyond(self, place: fmpq, side: int, values: list[Term]) -> list[Term]:
        """The nearest first."""
        ahead = [value for value in values if side * (_exact(value) - place) >= 0]
        return sorted(ahead, key=lambda value: side * _exact(value))

    def _next_survivor(self, value: Term, side: int) -> Term | None:
        survivors = [other for other, point in self.tried.items() if point is None]
        return next(iter(self._beyond(_exact(value), side, survivors)), None)

    def _furthest_failure(self, value: Term, side: int, limit: Term | None) -> Term:
        failing = self._beyond(_exact(value), side, [other for other, point in self.tried.items() if point is not None])
        return [value, *(other for other in failing if limit is None or side * _exact(limit - other) > 0)][-1]

    def _described(self, estimate: Estimate, side: int) -> Threshold:
        place, forms, settled, _ = estimate
        place = _exact(forms[0]) if forms else place  # an estimate may have put it slightly off
        digits = self.digits if settled else min(self.digits, 3)
        fails_at, holds_at = on_grid(place, digits, -side), on_grid(place, digits, side)
        failing = [value for value, point in self.tried.items() if point is not None]
        failing.sort(key=lambda value: abs(_exact(value) - place))
        found = next((value for value in failing if _seems_to_fail(self.at(fails_at), self.tried[value] or {})), None)
        if found is None and not settled:  # no estimate reaches that far
            fails_at = failing[0]
        witness, looser = (
            self.tried[failing[0] if found is None else found],
            () if settled else self._looser(place, side),
        )
        return Threshold(side, place, settled, tuple(forms), holds_at, fails_at, witness, None, looser=looser)

    def _looser(self, place: fmpq, side: int) -> tuple[Term, ...]:
        """Plain values that survived: two that are worth a long search, and then one that has a quick proof."""
        survivors = self._beyond(place, side, [value for value, point in self.tried.items() if point is None])
        hopeful = [value for value in takewhile(lambda value: value not in self.proved, survivors) if length(value) < 4]
        proved = [value for value in survivors if value in self.proved and length(value) < 9]
        return (*hopeful[-2:], *proved[:1])


def _boundary(fails: Callable[[fmpq], bool], bad: fmpq, good: fmpq, bits: int) -> fmpq:
    """By bisection, to that many bits of the larger end."""
    for _ in range(bits):
        middle = (bad + good) / 2
        bad, good = (middle, good) if fails(middle) else (bad, middle)
    return bad


def _guesses(place: fmpq, digits: int) -> list[Term]:
    """A closed form. An estimate has fewer good digits than a value of the judge."""
    with ctx.workprec(8 * (digits + EXTRA_DIGITS)):
        ball = arb(place)
    forms = (
        form
        for places in (digits + 14, 18, 13, 9)
        for form in closed_forms(ball, places)[:1]
        if length(form) <= min(places + 3, MOST_LETTERS)
    )
    return list(islice(forms, 1))
