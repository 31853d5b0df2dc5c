"""Probability spaces that only a proof can confirm: with a continuous law, an integral, or a bound on a whole mgf."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, takewhile
from random import Random

from flint import ctx

from proofcheck.kernel.errors import IllTyped, Rejected
from proofcheck.kernel.evidence import Point
from proofcheck.kernel.language.terms import FALSE, Statement, Term, links, subterms
from proofcheck.kernel.points import left_to_prove
from proofcheck.kernel.points.tables import DRAWN_LAWS
from proofcheck.kernel.translation.core import core_of
from proofcheck.numeric.evaluator import Evaluator, Tally
from proofcheck.numeric.regions import region_of

from .candidates import Candidate
from .estimates import BITS, Estimator
from .layouts import Plan
from .proposals import plain_proposal
from .simple import Shapes, simple_positions

CONSTANT, COPIES, SIGNS = Plan(faces=1), Plan(own=True, tied=True), Plan(own=True, tied=True, symmetric=True)
FOR_EXAMPLES = (CONSTANT, SIGNS, Plan())
FOR_VIOLATIONS = (SIGNS, Plan(symmetric=True), CONSTANT, COPIES, Plan(faces=3, symmetric=True))
TRIES = 120  # choices of the parameters, at each size


def candidates(statement: Statement, seed: int, seconds: float) -> Iterator[Candidate]:
    """The examples come first."""
    operators = {part.op for part in subterms(*statement.conditions)}
    claimed = {part.op for part in subterms(statement.claim)}
    with suppress(IllTyped):
        if core_of(statement).is_random and "function" not in operators:
            is_finite = operators.isdisjoint(DRAWN_LAWS) and claimed.isdisjoint(("interval", "onwards", "oriented"))
            find = _on_tables if is_finite else _by_quadrature
            yield from find(statement, seed, time.monotonic() + seconds)


def _on_tables(statement: Statement, seed: int, deadline: float) -> Iterator[Candidate]:
    if any(part.op == "onwards" for part in subterms(*statement.conditions)):
        yield from _endless(statement, seed)
    for example, plans in ((True, FOR_EXAMPLES), (False, FOR_VIOLATIONS)):
        known: list[Point] = []
        for plan in plans:
            if time.monotonic() < deadline and (candidate := plain_proposal(statement, seed, example, plan, known)):
                known.append(candidate.point)
                yield candidate


def _endless(statement: Statement, seed: int) -> Iterator[Candidate]:
    """No table lists infinitely many variables. But a formula says that each is the same constant."""
    for found in islice(_plain_points(statement, seed, [Plan(faces=1, tied=True)]), 1):
        point = {}
        for key, value in found.items():
            name = key.partition("[")[0]
            indices = ", ".join(f"i{place}" for place in range(key.count(",") + 1))
            point[f"{name}[{indices}]" if name in core_of(statement).random else key] = value
        yield Candidate(point, "admissible")


def _by_quadrature(statement: Statement, seed: int, deadline: float) -> Iterator[Candidate]:
    """Quadrature picks among plain choices of the parameters. An example needs the claim's means to be finite."""

    def points() -> Iterator[Point]:
        return takewhile(lambda _: time.monotonic() < deadline, _plain_points(statement, seed, (COPIES, Plan())))

    finite = (point for point in islice(points(), 30) if _broken_links(statement, point) is not None)
    yield from (Candidate(point, "admissible") for point in list(islice(finite, 2)) or islice(points(), 1))
    broken = ((point, place) for point in points() for place in (_broken_links(statement, point) or ())[:1])
    yield from (Candidate(point, "violated", place) for point, place in islice(broken, 4))


def _plain_points(statement: Statement, seed: int, plans: Sequence[Plan]) -> Iterator[Point]:
    """They meet the conditions, but for any on the values of a drawn variable."""
    shapes = Shapes(statement, Tally(math.inf), claim=False, sampling=True)
    for problem in shapes.small(3, plans=plans):
        evaluator = Evaluator(region_of(problem), shapes.tally)
        for position in simple_positions(evaluator, Random(seed), TRIES):
            exact = [value for value in position if isinstance(value, Term)]
            if len(exact) == len(position) and evaluator.evaluate(position).status == "holds":
                yield problem.point(evaluator.exact(exact))


def _broken_links(statement: Statement, point: Point) -> list[int] | None:
    """The places of the links that seem to fail. None if a condition does, or a mean seems not to be finite."""
    try:
        conditions, claim = left_to_prove(statement, point)
    except Rejected:
        return None
    if claim is None or FALSE in conditions or any(link.op == "chain" and _fails(link) for link in conditions):
        return None
    verdicts = [_fails(link) for link in links(claim)]
    return None if None in verdicts else [place for place, fails in enumerate(verdicts) if fails]


def _estimate(term: Term) -> tuple[float, float]:
    """With a guess at the error. The integrands of probabilities jump, which only the grids allow for."""
    from proofcheck.numeric.grids import rough_value

    if all(part.op in ("integral", "series") for part in subterms(term) if part.operator.binds):
        return rough_value(term)
    with suppress(Rejected), ctx.workprec(BITS):
        ball = Estimator(iter(range(1000)))(term)
        return float(ball.mid()), float(ball.rad())
    return math.nan, math.nan


def _fails(link: Term) -> bool | None:
    """Whether it fails by well more than the error of the quadrature. None if a side has no value."""
    (left, left_error), (right, right_error) = map(_estimate, link.sides)
    margin = 4 * (left_error + right_error) + 1e-4 * (abs(left) + abs(right)) + 1e-9 * (left * right == 0)
    if not math.isfinite(margin):
        return None
    excess = {"<": left - right, ">": right - left, "=": abs(left - right), "!": 0}[link.sign[0]]
    return excess > margin
