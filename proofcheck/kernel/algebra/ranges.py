"""What enclosures tell a context. Each function sets Arb's precision for itself, so the caller's does not matter."""

from collections.abc import Iterator
from functools import lru_cache

from flint import arb, ctx

from proofcheck.kernel.language.terms import Term

from .intervals import Encloser, Interval
from .normal import Algebra
from .polynomials import Poly
from .ratios import Ratio
from .signs import ANY, NEGATIVE, POSITIVE

PRECISIONS = (64, 256, 1024, 8192)


def _ever_tighter(constant: Term) -> Iterator[tuple[int, Interval]]:
    """Each precision, with an enclosure of the constant's value if it has one."""
    for bits in PRECISIONS:
        with ctx.workprec(bits):
            enclosure = Encloser({}, where_defined=True)(constant)
        yield bits, enclosure


@lru_cache(maxsize=1 << 12)
def constant_sign(poly: Poly) -> int:
    """The sign of a polynomial without unknowns, or ANY if it is too close to 0."""
    for _, (low, high) in _ever_tighter(poly.term):
        if low > 0:
            return POSITIVE
        if high < 0:
            return NEGATIVE
    return ANY


@lru_cache(maxsize=1 << 8)
def comes_to_zero(term: Term) -> bool:
    """Whether its enclosure is the one point 0, which can show a tie that algebra misses."""
    return any(low.is_zero() and high.is_zero() for _, (low, high) in _ever_tighter(term))


def guess_floor(algebra: Algebra, x: Ratio) -> int | None:
    """An integer at or just below x, if x varies little. It is only a hint, which the caller must check."""
    enclosures = _ever_tighter(x.term) if x.constant else [(PRECISIONS[0], algebra.range(x.term))]
    for bits, (low, high) in enclosures:
        with ctx.workprec(bits):
            if high - low < 2 and abs(low) < arb(2) ** (bits - 2):  # so that the floor is exact
                return int(low.floor().unique_fmpz())
    return None
