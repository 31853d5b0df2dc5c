"""Bounds on generators, and those that a generator has by its own nature."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from flint import fmpq

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.functions import exact_values, open_range
from proofcheck.kernel.language.operators import RISING
from proofcheck.kernel.language.terms import PI, Term, is_opaque

from .intervals import INF, LINE, Encloser, Interval, meet
from .normal import Algebra
from .polynomials import Atom, Generator, Poly, expand, power_term
from .ranges import guess_floor
from .ratios import Ratio
from .signs import NON_NEGATIVE, NON_POSITIVE, NULL, POSITIVE, among, flipped
from .trigonometry import is_alternating_sign

LOWER, UPPER = 1, -1  # the side of a bound is the sign of the generator minus the bound


class Bound(NamedTuple):
    """A generator lies above (side LOWER) or below (side UPPER) top/bottom, where bottom is positive.

    The two infinite bounds, -1/0 and 1/0, stand in where there is no other.
    """

    side: int
    top: Poly
    bottom: Poly
    strict: bool

    @property
    def is_finite(self) -> bool:
        return len(self.bottom) > 0

    @property
    def is_constant(self) -> bool:
        return self.top.constant and self.bottom.constant


def infinite_bound(side: int) -> Bound:
    return Bound(side, Poly.of(-side), Poly.ZERO, strict=True)


def bound_at(side: int, value: Ratio, strict: bool) -> Bound:
    return Bound(side, value.top, expand(value.bottom), strict)


def bounds_from(signs: int, top: Poly, bottom: Poly = Poly.ONE) -> list[Bound]:
    """The bounds on a generator g, if g - top/bottom has these signs."""
    sides = [side for side, allowed in ((LOWER, NON_NEGATIVE), (UPPER, NON_POSITIVE)) if among(signs, allowed)]
    return [Bound(side, top, bottom, strict=not signs & NULL) for side in sides]


def excess(a: Bound, b: Bound) -> Poly:
    """A polynomial with the sign of a - b, for finite bounds."""
    return a.top * b.bottom - b.top * a.bottom


class BoundedEncloser(Encloser):
    """Encloses terms wherever they are defined and their atoms keep to the given bounds."""

    def __init__(self, given: Mapping[Generator, tuple[Bound, ...]]) -> None:
        super().__init__({}, where_defined=True)
        self.bounds = {atom.term: bounds for (atom, root), bounds in given.items() if root == 1}

    def compute(self, term: Term) -> Interval:
        found = super().compute(term)
        for bound in self.bounds.get(term, ()):
            if self._may_lead_back(bound):
                continue
            low, high = self(bound.top.term / bound.bottom.term)
            found = meet(found, (low, INF) if bound.side == LOWER else (-INF, high))
        low, high = found
        return found if low <= high else LINE  # crossed ends leave no point, so any interval will do

    def _may_lead_back(self, bound: Bound) -> bool:
        """A bound holds lower atoms only, but a root may be spelled like a higher one: exp(x)^(1/200) is exp(x/200)."""
        generators = bound.top.generators + bound.bottom.generators
        return any(root > 1 and power_term(atom, 1, root) in self.bounds for atom, root in generators)


def natural_bounds(algebra: Algebra, generator: Generator, side: int) -> list[Bound]:
    """The bounds on that side that follow from the generator's function, and from where its argument lies."""
    atom, root = generator
    if root == 1 and atom.term.op == "ind":
        return [bound_at(side, Ratio.ZERO if side == LOWER else Ratio.ONE, strict=False)]
    if root == 1 and (atom.term.op == "variable" or is_opaque(atom.term)):  # an unknown has none
        return []
    found = []
    with suppress(Rejected):  # a bound can always be done without
        exact = _of_root(algebra, atom) if root > 1 else _of_atom(algebra, atom)
        found = [bound for bound in exact if bound.side == side]
    low, high = algebra.range(power_term(atom, 1, root))
    end = low if side == LOWER else high
    if end.is_zero() or 2.0**-200 < abs(end) < 2.0**200:  # others would make long fractions, or none
        found.append(Bound(side, Poly.of(end.fmpq()), Poly.ONE, strict=False))
    return found


def _of_root(algebra: Algebra, atom: Atom) -> list[Bound]:
    """A root of a >= 0 lies on the same side of 0, and of 1, as a does."""
    a = Poly.of(atom)
    beside_zero = bounds_from(algebra.sign(a) & NON_NEGATIVE, Poly.ZERO)
    return beside_zero + bounds_from(algebra.sign(a - Poly.ONE), Poly.ONE)


def _of_atom(algebra: Algebra, atom: Atom) -> list[Bound]:
    term = atom.term
    if is_alternating_sign(atom):
        return [bound_at(LOWER, -Ratio.ONE, strict=False), bound_at(UPPER, Ratio.ONE, strict=False)]
    if term.op == "floor":  # x - 1 < floor(x) <= x
        x = algebra.normal(term.argument)
        return [bound_at(LOWER, x - Ratio.ONE, strict=True), bound_at(UPPER, x, strict=False)]
    if term.op == "sin":
        return list(_of_sine(algebra, algebra.normal(term.argument)))
    if term.op == "cos":  # cos(x) = sin(x + pi/2)
        return list(_of_sine(algebra, algebra.normal(term.argument) + algebra.normal(PI / 2)))
    if term.operator.direction:
        return _of_monotone(algebra, term)
    return []


def _of_monotone(algebra: Algebra, term: Term) -> list[Bound]:
    """f(x) lies inside the range of f. And f(x) - f(a) has the sign of x - a if f rises, the other if it falls."""
    x = algebra.normal(term.argument)
    ends = zip((LOWER, UPPER), open_range(term.op))
    found = [bound_at(side, algebra.normal(end), strict=True) for side, end in ends if end is not None]
    for a, value in exact_values(term.op):
        signs = algebra.sign((x - Ratio.of(a)).top)
        f_of_a = algebra.normal(value)
        rises = term.operator.direction == RISING
        found += bounds_from(signs if rises else flipped(signs), f_of_a.top, expand(f_of_a.bottom))
    return found


def _of_sine(algebra: Algebra, angle: Ratio) -> Iterator[Bound]:
    """At k pi/2 the sine is 0, 1, 0, -1 as k is 0, 1, 2, 3 modulo 4, and in between it is strictly monotone."""
    right_angle = algebra.normal(PI / 2)
    # The thousandth keeps an angle that starts at a whole turn from being rounded into the turn before.
    turn = guess_floor(algebra, angle * algebra.inverse(right_angle.times(4)) + Ratio.of(fmpq(1, 1000)))
    if turn is None:
        return
    for k in range(4 * turn, 4 * turn + 7):  # any k will do, since each comparison with k pi/2 is checked
        past_start = algebra.sign((angle - right_angle.times(k)).top)
        if not among(past_start, NON_NEGATIVE):
            continue
        short_of_half_turn = algebra.sign((right_angle.times(k + 2) - angle).top)
        short_of_full_turn = algebra.sign((right_angle.times(k + 4) - angle).top)
        inside_half_turn = past_start == short_of_half_turn == POSITIVE
        inside_full_turn = past_start == short_of_full_turn == POSITIVE
        if k % 2 == 0:
            if among(short_of_half_turn, NON_NEGATIVE):  # from one zero to the next, it keeps its sign
                yield bound_at(LOWER if k % 4 == 0 else UPPER, Ratio.ZERO, strict=inside_half_turn)
            continue
        below_peak, above_trough = bound_at(UPPER, Ratio.ONE, strict=True), bound_at(LOWER, -Ratio.ONE, strict=True)
        if inside_half_turn:  # strictly between a peak and a trough
            yield from (below_peak, above_trough)
        if inside_full_turn:  # strictly between two peaks, or two troughs
            yield below_peak if k % 4 == 1 else above_trough
