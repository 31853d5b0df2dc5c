"""The least value of one part: as a float, and exactly if it can be guessed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product
from math import inf, isfinite
from typing import NamedTuple

from flint import arb, fmpq

from proofcheck.kernel.algebra.context import context_of
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.functions import HALF, derivative
from proofcheck.kernel.language.terms import ONE, TWO, ZERO, Term, rational, relation, variable
from proofcheck.prove.samples import Table
from proofcheck.symbolic.simplify import folded
from proofcheck.symbolic.solve import zeros

from .parts import X

TOLERANCE = 1e-8
MAX_POINTS = 100
SIMPLE = (ZERO, ONE, -ONE, TWO, -TWO, HALF, -HALF)


class Least(NamedTuple):
    value: float
    at: float  # of a part in one variable


def number(term: Term) -> float:
    value = Table({}, 1)(term)[0]
    return float(value) if value.is_finite() else inf


def simple_near(value: float, most: int) -> Term:
    return rational(fmpq(*Fraction(value).limit_denominator(most).as_integer_ratio()))


def _values(term: Term, hypotheses: Sequence[Term], columns: dict[Term, list[arb]]) -> list[float]:
    """Infinite outside the closed region, and where the term has no value."""
    table = Table(columns, len(columns[X]))
    links = [relation(h.left, h.sign[0] + "=", h.right) for h in hypotheses if h.op == "chain" and h.sign != "!="]
    outside = {k for link in links for k in table.failures(link)}
    return [float(value) if value.is_finite() and k not in outside else inf for k, value in enumerate(table(term))]


def _grid(hypotheses: tuple[Term, ...]) -> list[float]:
    """Even, and crowded towards each end."""
    low, high = map(float, context_of(hypotheses).range(X))
    left, right = (low if isfinite(low) else min(high, 0) - 8), (high if isfinite(high) else max(low, 0) + 8)
    points = [left + (right - left) * k / 32 for k in range(33)]
    for end, start, side in ((low, left, 1), (high, right, -1)):
        width = side * (right - left)
        points += [start + width * 8.0**-k if isfinite(end) else start - width * 4.0 ** (k - 3) for k in range(2, 14)]
    return sorted(points)


def least(term: Term, hypotheses: tuple[Term, ...]) -> Least:
    """In several variables, only a few simple points are tried."""
    if term.free.union(*(h.free for h in hypotheses)) - {X.name}:
        return Least(number(exact) if (exact := _at_best(term, hypotheses, SIMPLE)) else inf, 0)
    points, best = _grid(hypotheses), Least(inf, 0)
    for _ in range(8):
        values = _values(term, hypotheses, {X: list(map(arb, points))})
        k = values.index(min(values))
        best = min(best, Least(values[k], points[k]))
        low, high = points[max(k - 1, 0)], points[min(k + 1, len(points) - 1)]
        points = [low + (high - low) * j / 10 for j in range(11)]
    return best


def exact_least(term: Term, hypotheses: tuple[Term, ...], found: Least) -> Term | None:
    """The value at an end, a simple point or a zero of the slope; or else a simple number, which may be a limit."""
    points = [*SIMPLE, simple_near(found.at, 100), *_turning_points(term, hypotheses)]
    guesses = filter(None, (_at_best(term, hypotheses, points), simple_near(found.value, 100)))
    return next((guess for guess in guesses if abs(number(guess) - found.value) < TOLERANCE), None)


def _turning_points(term: Term, hypotheses: tuple[Term, ...]) -> Iterator[Term]:
    with suppress(Rejected):
        context = context_of(hypotheses)
        yield from (x for x in zeros(context, context.normal(derivative(term, X.name)).top, X.name) if not x.free)


def ends_of(hypotheses: Sequence[Term]) -> list[Term]:
    return [side for h in hypotheses if h.op == "chain" for side in h.sides if not side.free]


def _at_best(term: Term, hypotheses: tuple[Term, ...], choices: Sequence[Term]) -> Term | None:
    names, constants = sorted(term.free.union([X.name], *(h.free for h in hypotheses))), Table({}, 1)
    points = list(islice(product(dict.fromkeys([*ends_of(hypotheses), *choices]), repeat=len(names)), MAX_POINTS))
    columns = {variable(name): [constants(point[k])[0] for point in points] for k, name in enumerate(names)}
    values = _values(term, hypotheses, columns)
    return folded(term, dict(zip(names, points[values.index(min(values))]))) if min(values) < inf else None
