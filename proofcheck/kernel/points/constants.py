"""Terms without variables: their signs, and their values as numbers or as text."""

from contextlib import suppress

from flint import ctx, fmpq

from proofcheck.kernel.algebra.context import context_of
from proofcheck.kernel.algebra.intervals import Encloser, Unclear, ball
from proofcheck.kernel.algebra.normal import Undefined
from proofcheck.kernel.algebra.ranges import PRECISIONS
from proofcheck.kernel.algebra.signs import ALLOWED, NEGATIVE, NULL, POSITIVE, among
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.terms import Term
from proofcheck.kernel.rules.extended import INFINITY, Value, infinite_gap


def sign_of_constant(term: Term) -> int:
    """The possible signs of a term without variables. Raises `Undefined` if it certainly has no value."""
    for bits in PRECISIONS:
        with ctx.workprec(2 * bits), suppress(Unclear):
            low, high = Encloser({})(term)
            if low > 0:
                return POSITIVE
            if high < 0:
                return NEGATIVE
            if low == high:
                return NULL
        if bits == PRECISIONS[1]:  # probably a tie, which only algebra can settle; it tries the higher precisions too
            context = context_of(())
            try:
                return context.sign(context.normal(term).top)
            except Undefined:
                raise
            except Rejected:
                continue
    raise Unclear("the value is not known to be defined")


def value_text(value: Value) -> str:
    """A short exact value, or else an enclosure."""
    if not isinstance(value, Term):
        return "inf" if value == INFINITY else "-inf"
    with suppress(Rejected):
        number = context_of(()).normal(value).number if value.size < 2000 else None
        if number is not None and number.height_bits() < 70:
            return str(number)
    for bits in PRECISIONS:
        with ctx.workprec(2 * bits):
            enclosure = ball(Encloser({}, where_defined=True)(value))
            if enclosure.rel_accuracy_bits() > 100:
                break
    return str(enclosure.str(25)).replace("±", "+/-")  # the host may have asked flint for Unicode


def rational_value(term: Term) -> fmpq:
    if (number := context_of(()).normal(term).number) is None:
        raise Unclear("an index is not plainly rational")
    return number


def compares(left: Value, sign: str, right: Value) -> bool:
    """Raises `Undefined` if a side is, and `Unclear` if they are too close to compare."""
    if isinstance(left, Term) and isinstance(right, Term):
        signs = sign_of_constant(left - right)
    else:
        for side in (left, right):
            if isinstance(side, Term):
                sign_of_constant(side)  # the finite side must be defined
        signs = infinite_gap(left, right)
    if signs & ALLOWED[sign] and not among(signs, ALLOWED[sign]):
        raise Unclear("the sides are too close to compare")
    return among(signs, ALLOWED[sign])
