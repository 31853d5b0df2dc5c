"""The rule that encloses an integral over a bounded interval, or a long sum, with no parameters."""

from collections.abc import Iterator
from contextlib import suppress

from flint import arb, ctx, fmpq

from proofcheck.kernel.algebra.intervals import Encloser, Interval, add, around, ball, down, meet, multiply, up
from proofcheck.kernel.errors import Rejected, require, within
from proofcheck.kernel.goals import Goal, a_count, a_real, one_of
from proofcheck.kernel.language.terms import Term, body_at, relation, variable
from proofcheck.kernel.points.constants import rational_value

from .integrals import ends_of
from .limits import everywhere_defined
from .taylor import ORDER, taylor_coefficients

MAX_PIECES = 100_000  # of an interval, or terms of a sum
Piece = tuple[fmpq, fmpq]


def over_unit_interval(integral: Term) -> tuple[Term, Term]:
    """A function and its variable, with the same integral over [0, 1]."""
    (a, b), t = map(a_real, ends_of(integral)), variable(integral.index)
    return (b - a) * body_at(integral, a + (b - a) * t), t


def area(f: Term, t: Term, piece: Piece) -> Interval:
    """The integral over a piece, inside which f is defined. If both ends are finite, f is bounded there."""
    start, end = piece
    side, radius = (down(arb(start)), up(arb(end))), arb((end - start) / 2)
    found = multiply(around(2 * radius), Encloser({t: side}, where_defined=True)(f))
    with suppress(Rejected):  # unless f is analytic on the whole piece
        at_centre, anywhere = (taylor_coefficients(f, t, about) for about in (arb((start + end) / 2), ball(side)))
        # Odd powers integrate to 0. The order is even, so Lagrange's remainder is a mean of the last coefficient.
        coefficients = [*at_centre[:ORDER], anywhere[ORDER]]
        terms = [2 * c * radius ** (k + 1) / (k + 1) for k, c in enumerate(coefficients) if k % 2 == 0]
        found = meet(found, around(sum(terms)))
    return found


def _areas(integral: Term, cuts: str) -> Iterator[Interval]:
    """`cuts` lists a tree depth first: 0 halves a piece, and a dot keeps it."""
    require(isinstance(cuts, str) and set(cuts) <= {"0", "."}, "malformed pieces")
    within(len(cuts), MAX_PIECES, "the number of pieces of an interval")
    (f, t), pending = over_unit_interval(integral), [(fmpq(0), fmpq(1))]
    for cut in cuts:
        require(bool(pending), "malformed pieces")
        start, end = pending.pop()
        if cut == ".":
            yield area(f, t, (start, end))
        else:
            pending += [((start + end) / 2, end), (start, (start + end) / 2)]
    require(not pending, "the pieces do not cover the interval")


def _terms(finite_sum: Term) -> Iterator[Interval]:
    """Each enclosure shows that its term is defined."""
    first, last = map(rational_value, one_of(finite_sum.domain, "range").args)
    require(first.q == last.q == 1, "a sum has integer ends")
    within(int(last - first), MAX_PIECES, "the number of terms to add up")
    for k in range(int(first), int(last) + 1):
        yield Encloser({variable(finite_sum.index): around(arb(k))})(finite_sum.body)


def enclosure(term: Term, cuts: str) -> Interval:
    """At Arb's current precision."""
    whole = around(arb(0))
    for part in _terms(term) if term.op == "sum" else _areas(term, cuts):
        whole = add(whole, part)
    return whole


def quadrature(goal: Goal, term: Term, bits: int, cuts: str, low: Term, high: Term) -> list[Goal]:
    """The enclosures of the pieces, or of the terms, add up to an interval that lies between two numbers."""
    require(not one_of(term, "integral", "sum").free and a_count(bits, 1024) >= 32, "malformed quadrature")
    with ctx.workprec(bits):
        least, most = enclosure(term, cuts)
        is_inside = arb(rational_value(a_real(low))) <= least and most <= arb(rational_value(a_real(high)))
    require(bool(is_inside), "the enclosure does not lie between the bounds")
    needs = [relation(term.domain.lower, "<", term.domain.upper), *everywhere_defined(term)]
    return goal.forward(needs if term.op == "integral" else [], Term("chain", (low, term, high), ("<=", "<=")))
