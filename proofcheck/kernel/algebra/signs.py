"""The signs that a quantity may have. A set of signs is a set of bits, so `&` intersects two and `|` joins them."""

from types import MappingProxyType

from flint import fmpq

from proofcheck.kernel.errors import require
from proofcheck.kernel.language.terms import ZERO, Term

NEGATIVE, NULL, POSITIVE = 1, 2, 4
NO_SIGN = 0  # possible only where there is no point at all
NON_POSITIVE = NEGATIVE | NULL
NON_NEGATIVE = POSITIVE | NULL
NON_ZERO = NEGATIVE | POSITIVE
ANY = NEGATIVE | NULL | POSITIVE

STRICT = (NEGATIVE, POSITIVE)
SINGLE = (NEGATIVE, NULL, POSITIVE)

# The signs of a - b that each relation between a and b allows, and the other way round.
ALLOWED = MappingProxyType(
    {"<": NEGATIVE, "==": NULL, ">": POSITIVE, "<=": NON_POSITIVE, "!=": NON_ZERO, ">=": NON_NEGATIVE}
)
SPELLED = MappingProxyType({signs: sign for sign, signs in ALLOWED.items()})


def sign_of(number: fmpq) -> int:
    return POSITIVE if number > 0 else NEGATIVE if number < 0 else NULL


def among(signs: int, allowed: int) -> bool:
    """Whether each of the signs is allowed."""
    return signs & allowed == signs


def flipped(signs: int) -> int:
    """The signs of -x."""
    result = signs & NULL
    if signs & NEGATIVE:
        result |= POSITIVE
    if signs & POSITIVE:
        result |= NEGATIVE
    return result


MIRRORED = MappingProxyType({sign: SPELLED[flipped(signs)] for sign, signs in ALLOWED.items()})  # a < b is b > a


def product_signs(a: int, b: int) -> int:
    """The signs of x*y, where x has the signs a and y the signs b."""
    result = a & NULL
    if a & POSITIVE:
        result |= b
    if a & NEGATIVE:
        result |= flipped(b)
    return result


def power_signs(signs: int, power: int) -> int:
    """The signs of x^n, for n >= 1."""
    if power % 2 == 1 or not signs & NON_ZERO:
        return signs
    return POSITIVE | (signs & NULL)


def difference(link: Term) -> tuple[Term, int]:
    """A link as one term and the signs that it may have: `a <= b` says that b - a is non-negative."""
    require(link.op == "chain" and len(link.sides) == 2, "expected a single relation")
    (left, right), allowed = link.sides, ALLOWED[link.sign]
    if allowed in (NEGATIVE, NON_POSITIVE):
        left, right, allowed = right, left, flipped(allowed)
    return left if right is ZERO else left - right, allowed
