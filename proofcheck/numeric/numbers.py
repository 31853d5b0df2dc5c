"""Small exact numbers: the simplest ones in an interval, and short ones near a value."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import count, islice

from flint import arb, ctx, fmpq, fmpz

from proofcheck.kernel.algebra.context import context_of
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import ZERO, Term, rational
from proofcheck.symbolic.simplify import build

from .with_arb import constant, fraction, magnitude

_PLAINEST_FIRST = "1 0 1/2 2 -1 1/4 3 3/4 -1/2 1/3 -2 4 1/10 3/2 10 9/10 2/3 5 -3 100 1/100"
SIMPLE = [fmpq(text) for text in _PLAINEST_FIRST.split()]
TEN = rational(10)


def convergents(value: fmpq) -> Iterator[fmpq]:
    """The continued fraction's approximations, each the best for its denominator."""
    (p, q), (r, s) = (fmpz(1), fmpz(0)), (fmpz(0), fmpz(1))
    while True:
        whole = value.floor()
        (p, q), (r, s) = (whole * p + r, whole * q + s), (p, q)
        yield fmpq(p, q)
        if value == whole:
            return
        value = 1 / (value - whole)


def decimal(digits: fmpz, exponent: int) -> Term:
    """digits*10^exponent, as one would write it."""
    while digits and digits % 10 == 0:
        digits, exponent = digits // 10, exponent + 1
    length = len(str(abs(digits)))
    if digits == 0 or -length - 5 <= exponent <= 6:
        value = digits * fmpq(10) ** (exponent if digits else 0)
        return build("neg", Term("number", (), -value)) if value < 0 else Term("number", (), value)
    power = TEN ** rational(exponent)
    return power if digits == 1 else -power if digits == -1 else rational(digits) * power


def roundings(value: arb, digits: int) -> list[Term]:
    """The two neighbours of a value that have that many significant digits, the nearer first."""
    if value.contains(0):
        return [ZERO]
    if abs(magnitude(value)) > 10**15:
        return []
    with ctx.workprec(4 * digits + 128):
        exponent = int((abs(value).log() / arb(10).log()).mid().floor().unique_fmpz()) - digits + 1
        scaled = fraction(value.mid() / arb(10) ** exponent)
    below = scaled.floor()
    return [decimal(whole, exponent) for whole in sorted((below, below + 1), key=lambda whole: abs(whole - scaled))]


def approximations(value: arb, anchors: list[Term], bits: int, integer: bool) -> Iterator[tuple[int, list[Term]]]:
    """Ever closer exact numbers, a few at a time: decimals, fractions, and small offsets from an anchor."""
    fractions = convergents(fraction(value)) if abs(magnitude(value)) < 40 and not integer else iter(())
    near = list(islice(fractions, 12))
    anchors = anchors + [rational(x) for x in near if x.height_bits() < 8][-1:]
    with ctx.workprec(bits):
        offsets = [(anchor, value - constant(anchor, bits)) for anchor in anchors if anchor is not ZERO]
        offsets = [(anchor, offset) for anchor, offset in offsets if abs(offset) < abs(value) / 10**6 and offset != 0]
    for digits in (int(1.3**k) + k for k in count()):
        if digits > bits * 0.3:
            return
        terms = [rational(x) for x in near if len(str(x.q)) == digits <= 3] + roundings(value, digits)
        terms += [
            anchor + step if offset > 0 else anchor - step
            for anchor, offset in offsets
            for step in roundings(abs(offset), digits)
        ]
        yield digits, [term for term in terms if not integer or _is_whole(term, bits)]


def _is_whole(term: Term, bits: int) -> bool:
    value = constant(term, bits)
    return bool(abs(value) > arb(2) ** bits or value.is_integer() or value.contains_integer())


def length(term: Term) -> int:
    return len(show(term))


def shortened(term: Term) -> Term:
    """The shortest spelling at hand of a term without variables."""
    with suppress(Rejected):
        if term.size > 3 and (value := context_of(()).normal(term).number) is not None and value.height_bits() < 500:
            places = value.q.bit_length()
            whole = value * fmpz(10) ** places
            return min([rational(value), term, *([decimal(whole.p, -places)] if whole.q == 1 else [])], key=_effort)
    return term


def _effort(term: Term) -> int:
    """Plain fractions are worth a few more characters."""
    return length(term) - 3 * (term.op == "div" and term.size < 5)
