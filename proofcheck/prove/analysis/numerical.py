"""Numerical bounds on an integral or a series with no parameters: enclosures for the bulk, a majorant for each end."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import count
from typing import NamedTuple

from flint import arb, ctx, fmpq

from proofcheck.kernel.algebra.intervals import Encloser, Interval, around, signs_in, up
from proofcheck.kernel.algebra.signs import difference
from proofcheck.kernel.errors import Rejected, require
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.functions import derivative
from proofcheck.kernel.language.operators import INFINITE
from proofcheck.kernel.language.terms import (
    FALSE,
    MINUS_OO,
    ONE,
    OO,
    ZERO,
    Term,
    bind,
    fresh_variable,
    is_scalar,
    rational,
    substitute,
    variable,
)
from proofcheck.kernel.points.constants import rational_value
from proofcheck.kernel.rules.quadrature import Piece, area, enclosure, over_unit_interval
from proofcheck.prove.plans import Draft
from proofcheck.prove.sums.prover import Prover
from proofcheck.prove.sums.shapes import aggregates_in, canonical

from .closed_forms import work_on
from .convergence import growth_of, towards_ends
from .kinds import analytic_parts
from .majorants import alternates, without_oscillation
from .series import between_differences
from .work import Known, Work, with_values

BITS = 256
ACCURACIES = (6, 10, 14, 18, 24, 32, 48, 80)  # the widths that are tried in turn, as powers of 1/2
MAX_PIECES = 3000
MAX_DOUBLINGS = 14  # of the number of terms that are added up
MAX_SCALES = 160  # an end is cut off at a distance of 2^n or 2^-n, up to this n


class Bounds(NamedTuple):
    low: fmpq
    high: fmpq

    def plus(self, other: Bounds) -> Bounds:
        return Bounds(self.low + other.low, self.high + other.high)


Method = Callable[[Work, Term, fmpq], Bounds]  # it shows that a term lies between bounds about that far apart


def _exact(x: arb) -> fmpq:
    require(x.is_finite(), "there is no finite enclosure")
    mantissa, exponent = x.man_exp()
    require(abs(exponent) < 10**5, "the value is too far from 1")
    return fmpq(mantissa) * fmpq(2) ** int(exponent)


def _rounded(ends: Interval, width: fmpq) -> Bounds:
    """Outwards, to short decimals."""
    unit = fmpq(1, 10 ** len(str(int(20 / width))))
    low, high = (end / arb(unit) for end in ends)
    return Bounds(_exact(low.lower().floor()) * unit, _exact(high.upper().ceil()) * unit)


def _value(constant: Term) -> Interval:
    return Encloser({}, where_defined=True)(constant)


def _size(f: Term, x: str, at: Term) -> arb:
    low, high = _value(substitute(f, {x: at}))
    return max(up(-low), high)


def _known(work: Work, term: Term, bounds: Bounds) -> Known:
    return work.known(Term("chain", (rational(bounds.low), term, rational(bounds.high)), ("<=", "<=")), work.linearly)


def _aside(work: Work, method: Method, term: Term, width: fmpq) -> Bounds:
    """Add just the two bounds."""
    inner = work.afresh()
    bounds = method(inner, term, width)
    _known(inner, term, bounds).add_to(work.draft)
    return bounds


def _by_closed_form(work: Work, term: Term, width: fmpq) -> Bounds:
    return _rounded(_value(work.value(term)), width)


def _of_any_integral(work: Work, term: Term, width: fmpq) -> Bounds:
    with work.trying():
        return _aside(work, _by_closed_form, term, width)
    return _aside(work, _of_integral, term, width)


def _power_of_two(x: arb) -> fmpq:
    """One that is between x/2 and x, unless x is tiny."""
    require(x.is_finite(), "the value is not finite")
    return fmpq(2) ** int(x.max(arb(2) ** -400).log_base(2).mid().floor().unique_fmpz())


def _by_quadrature(work: Work, term: Term, width: fmpq, cuts: str = "") -> Bounds:
    bounds = _rounded(enclosure(term, cuts), width)
    work.use("quadrature", term, BITS, cuts, *map(rational, bounds))
    return bounds


# Integrals


def _cuts(work: Work, term: Term, width: fmpq) -> str:
    """Halve the piece with the widest enclosure until they are narrow enough together."""
    (f, t), order = over_unit_interval(term), count()
    halved: set[Piece] = set()

    def entry(piece: Piece) -> tuple[float, int, Piece]:
        low, high = area(f, t, piece)
        return -min(float(up(high - low) / arb(width)), 1e100), next(order), piece

    pieces = [entry((fmpq(0), fmpq(1)))]
    while pieces[0][0] < -1 or sum(size for size, _, _ in pieces) < -1:
        _, _, (start, end) = heapq.heappop(pieces)
        require(len(pieces) < MAX_PIECES and not work.prover.exhausted, "it takes too many pieces")
        require((end - start).q.bit_length() < BITS - 40, "the body is not bounded")
        halved.add((start, end))
        for half in ((start, (start + end) / 2), ((start + end) / 2, end)):
            heapq.heappush(pieces, entry(half))

    def tree(start: fmpq, end: fmpq) -> str:
        middle = (start + end) / 2
        return "0" + tree(start, middle) + tree(middle, end) if (start, end) in halved else "."

    return tree(fmpq(0), fmpq(1))


def _bad_end(term: Term) -> int | None:
    """The place of an end that is infinite, or near which enclosures are."""
    for place, end in enumerate(term.domain.args):
        if end.sort == INFINITE:
            return place
    (f, t), tiny = over_unit_interval(term), fmpq(1, 2**30)
    for place, piece in enumerate([(fmpq(0), tiny), (1 - tiny, fmpq(1))]):
        if not all(end.is_finite() for end in area(f, t, piece)):
            return place
    return None


def _of_integral(work: Work, term: Term, width: fmpq) -> Bounds:
    if (place := _bad_end(term)) is None:
        return _by_quadrature(work, term, width, _cuts(work, term, width))
    if term.domain.args == (MINUS_OO, OO):
        pieces = work.gives("split_interval", term, ZERO, 1).right.args
        bounds = _aside(work, _of_integral, pieces[0], width / 2).plus(_aside(work, _of_integral, pieces[1], width / 2))
        work.use("split_interval", term, ZERO, 1)
        return bounds
    cut, majorant = _end_piece(work, term, place, width / 4)
    pieces = work.gives("split_interval", term, cut, 1).right.args
    above = bind("integral", term.index, pieces[place].domain, majorant)
    _, most = _of_any_integral(work, above, width / 4)
    work.use("comparison", pieces[place], ((-ONE, above),), ((ONE, above),), None)
    bounds = Bounds(-most, most).plus(_aside(work, _of_integral, pieces[1 - place], width / 2))
    work.use("split_interval", term, cut, 1)
    return bounds


def _simple_power(work: Work, limit: Term, critical: int) -> fmpq:
    """A plain fraction from the body's own power towards the critical one."""
    growth = growth_of(work, limit)
    if growth.is_exact and growth.power.number is not None:
        power = growth.power.number
    else:
        own = _exact(_value(growth.power.term)[1].mid())
        power = own if growth.is_steep else fmpq(((own * 3 + critical) * 4).ceil(), 16)
    require(power < critical, "the body is too large")
    return power


def _end_piece(work: Work, term: Term, place: int, mass: fmpq) -> tuple[Term, Term]:
    """A cut near that end, and a power with about that mass which seems to be above twice |f| beyond the cut."""
    end, other = term.domain.args[:: -1 if place else 1]
    x, outwards, is_infinite = variable(term.index), 1 if place else -1, end.sort == INFINITE
    critical = -1 if is_infinite else 1
    power = _simple_power(work, towards_ends(term)[place], critical)

    def point(scale: fmpq) -> Term:
        return rational(outwards * scale) if is_infinite else end - rational(outwards / scale)

    for scale in (fmpq(2) ** n for n in range(1, MAX_SCALES)):
        weight = _power_of_two(arb(mass * (critical - power)) * arb(scale) ** arb(critical - power))
        is_inside = _value((point(scale) - other) * outwards)[0] > 0
        samples = (scale * fmpq(137, 100) ** j for j in (0, 1, 2, 3, 5, 8, 13, 21))
        if is_inside and all(2 * _size(term.body, x.name, point(s)) <= weight * arb(s) ** arb(power) for s in samples):
            distance = (x if place else -x) if is_infinite else (end - x if place else x - end)
            return point(scale), rational(weight) * distance ** rational(power if is_infinite else -power)
    raise Rejected("no majorant was found")


# Series


def _between(work: Work, tail: Term, width: fmpq, centre: Term, spread: Term) -> Bounds:
    middle, radius = between_differences(work, tail, centre, spread)
    (low, _), (_, high) = (_value(with_values(end, work.values)) for end in (middle - radius, middle + radius))
    return _rounded((low, high), width)


def _tail_methods(work: Work, term: Term) -> Iterator[tuple[Term, Method]]:
    """Each with its error, as a term in the index at which the tail starts."""
    k, f, size = variable(term.index), term.body, without_oscillation(term.body)
    (sizes,) = towards_ends(bind("series", k.name, term.domain, size))

    def later(g: Term) -> Term:
        return substitute(g, {k.name: k + 1})

    def by_differences(centre: Term, spread: Term) -> tuple[Term, Method]:
        return spread * 2, lambda work, tail, width: _between(work, tail, width, centre, spread)

    if growth_of(work, sizes).is_steep:  # the ratio test
        yield from (by_differences(ZERO, size * factor) for factor in (4, 1000))
    if alternates(f):  # Euler's transformation, and Leibniz's test
        yield by_differences(f / 2 + (f + later(f)) / 4, (size - later(size)) / 4)
        yield by_differences(f / 2, size / 2)
    elif size is f:
        with suppress(Rejected):
            yield derivative(f, k.name) / 8, partial(_by_integral, convex=1)
        yield f, partial(_by_integral, convex=0)
    power = rational(_simple_power(work, sizes, -1))
    yield size * k * 8, partial(_by_power, power=power)


def _by_integral(work: Work, tail: Term, width: fmpq, convex: int) -> Bounds:
    (least, _), (_, most) = (link.sides for link in work.all_given("integral_test", tail, convex, 1))
    (integral,) = aggregates_in(least)
    low, high = _of_any_integral(work, integral, width / 2)
    work.use("integral_test", tail, convex, 1)
    at = [with_values(side, {canonical(integral): rational(end)}) for side, end in ((least, low), (most, high))]
    return _rounded((_value(at[0])[0], _value(at[1])[1]), width)


def _by_power(work: Work, tail: Term, width: fmpq, power: Term) -> Bounds:
    start, k = rational_value(tail.domain.lower), variable(tail.index)
    scaled = without_oscillation(tail.body) / k**power
    weight = _power_of_two(4 * max(_size(scaled, k.name, rational(start * j)) for j in (1, 2, 10, 1000)))
    above = bind("series", k.name, tail.domain, rational(weight) * k**power)
    _, most = _aside(work, partial(_by_integral, convex=0), above, width)
    work.use("comparison", tail, ((-ONE, above),), ((ONE, above),), None)
    return Bounds(-most, most)


def _of_series(work: Work, term: Term, width: fmpq) -> Bounds:
    first = max(rational_value(term.domain.lower), fmpq(1))
    for error, method in _tail_methods(work, term):
        starts = (rational(first + 2**n) for n in range(3, MAX_DOUBLINGS + 1))
        if start := next((n for n in starts if _size(error, term.index, n) < arb(width)), None):
            with work.trying():
                head, tail = work.gives("series_tail", term, start, 1).right.args
                bounds = _aside(work, method, tail, width).plus(_by_quadrature(work, head, width))
                work.use("series_tail", term, start, 1)
                return bounds
    raise Rejected("the tail has no bound")


def is_numerical(term: Term) -> bool:
    return term.op in ("integral", "series") and not term.free and is_scalar(term.body)


def by_enclosures(prover: Prover, draft: Draft) -> Proof | None:
    claim, terms = draft.goal.conclusion, list(filter(is_numerical, analytic_parts(draft.goal)))
    if not terms or claim.sign == "==":
        return None
    names: dict[Term, Term] = {}
    for term in terms:
        names[canonical(term)] = fresh_variable("S", claim, *names.values())
    gap, allowed = difference(with_values(claim, names))
    for accuracy in ACCURACIES:
        trial, box = draft.fork(), {}
        try:
            with ctx.workprec(BITS):
                for term in terms:
                    low, high = add_bounds(prover, trial, term, fmpq(1, 2**accuracy))
                    box[names[canonical(term)]] = around(arb(low))[0], around(arb(high))[1]
                signs = signs_in(Encloser(box, where_defined=True)(gap))
        except Rejected:
            return None
        if not signs & allowed:
            return None
        is_open = signs & ~allowed and all(variable(name) in box for name in gap.free) and is_scalar(gap)
        if not is_open and (proof := trial.close(prover.scalar)):
            return proof
    return None


def add_bounds(prover: Prover, draft: Draft, term: Term, width: fmpq) -> Bounds:
    work = work_on(prover, Goal((), FALSE), hasty=True)
    with ctx.workprec(BITS):
        bounds = (_of_series if term.op == "series" else _of_integral)(work, term, width)
    _known(work, term, bounds).add_to(draft)
    return bounds
