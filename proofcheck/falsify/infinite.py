"""Points for statements with integrals, series, limits or suprema. Estimates find them, and a proof must follow."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, takewhile

from flint import arb, ctx

from proofcheck.kernel.errors import IllTyped, Rejected, TooLarge
from proofcheck.kernel.evidence import Point
from proofcheck.kernel.language.operators import APPROACH
from proofcheck.kernel.language.terms import FALSE, Statement, Term, links, subterms
from proofcheck.kernel.points import left_to_prove
from proofcheck.kernel.translation.core import core_of

from .candidates import Candidate
from .estimates import BITS, Estimator
from .plain_points import neighbours, plain_points

MOST_POINTS = 150  # that meet the conditions
MOST_VALUES = 40_000  # of bodies, in one search
MOST_CANDIDATES = 3  # of each kind, since each costs a search for a proof
CLIMBS = 12


def _is_infinite(part: Term) -> bool:
    return part.op in ("interval", "onwards") or part.sort == APPROACH


class _Survey:
    def __init__(self, statement: Statement, seed: int, seconds: float) -> None:
        self.statement, self.seed, self.deadline = statement, seed, time.monotonic() + seconds
        self.budget = iter(range(MOST_VALUES))
        self.doubts: list[Candidate] = []  # ties in a strict link, and values too uncertain to tell
        self.tightest: tuple[float, Point] | None = None

    def estimate(self, term: Term) -> arb:
        with ctx.workprec(BITS):
            return Estimator(self.budget)(term)

    def claim_at(self, point: Point) -> tuple[bool, Term | None]:
        """Whether the conditions seem to be met, and the claim there."""
        with suppress(Rejected):
            conditions, claim = left_to_prove(self.statement, point)
            return FALSE not in conditions and all(self.estimate(it) == 1 for it in conditions), claim
        return False, None

    def points(self) -> Iterator[tuple[Point, Term | None]]:
        in_time = takewhile(lambda _: time.monotonic() < self.deadline, plain_points(self.statement, self.seed))
        met = ((point, claim) for point in in_time for is_met, claim in [self.claim_at(point)] if is_met)
        return islice(met, MOST_POINTS)

    def failure(self, point: Point, claim: Term) -> Candidate | None:
        sides = [self.estimate(side) for side in claim.sides]
        for place, value in enumerate(sides):
            if not value.is_finite():  # or it converges slowly, and is large
                self.doubts.append(Candidate(point, "violated", max(place - 1, 0)))
                return Candidate(point, "undefined", place)
        for place, link in enumerate(links(claim)):
            with ctx.workprec(BITS):
                gap = (sides[place] - sides[place + 1]) * (-1 if "<" in link.sign else 1)
                slack = float(gap / (abs(sides[place]) + abs(sides[place + 1]) + 1e-300).mid())
                is_close = gap.rad() * 10**6 < abs(sides[place]) + 1
            if gap < 0 or link.sign == "==" and gap > 0:
                return Candidate(point, "violated", place)
            if link.sign in ("<", ">") and is_close and not gap > 0:
                self.doubts.append(Candidate(point, "violated", place))
            if link.sign != "==" and gap > 0 and (self.tightest is None or slack < self.tightest[0]):
                self.tightest = slack, point
        return None

    def failures(self) -> Iterator[Candidate | None]:
        first = None
        with suppress(TooLarge):
            for point, claim in self.points():
                first = first or (point,)
                yield self.failure(point, claim) if claim else None
            yield from self.climb()
        yield from self.doubts
        # Samples miss a spike or a pole. With no other points to try, let the search for a proof see for itself.
        for point in first or ():
            count = len(self.statement.claim.signs)
            yield from (Candidate(point, "violated", place) for place in range(count) if not self.statement.free)
            yield from (Candidate(point, "undefined", place) for place in range(count + 1) if not self.statement.free)

    def climb(self) -> Iterator[Candidate | None]:
        """From the point with the least slack, towards less."""
        for _ in range(CLIMBS):
            if (before := self.tightest) is None or time.monotonic() > self.deadline:
                return
            for point in neighbours(before[1]):
                is_met, claim = self.claim_at(point)
                yield self.failure(point, claim) if is_met and claim else None
            if self.tightest is before:
                return


def candidates(statement: Statement, seed: int, seconds: float) -> Iterator[Candidate]:
    """The examples come first."""
    try:
        core = core_of(statement)
    except IllTyped:
        return
    parts = list(subterms(core.written.claim, *core.written.conditions))
    is_others = core.is_random or any(part.op == "function" for part in subterms(*statement.conditions))
    if is_others or not any(map(_is_infinite, parts)):
        return
    survey = _Survey(statement, seed, seconds)
    if any(map(_is_infinite, subterms(*core.written.conditions))):
        yield from (Candidate(point, "admissible") for point, _ in islice(survey.points(), MOST_CANDIDATES))
    found: list[Candidate] = []
    for candidate in filter(None, survey.failures()):
        if candidate not in found and sum(it.outcome == candidate.outcome for it in found) < MOST_CANDIDATES:
            found.append(candidate)
            yield candidate
