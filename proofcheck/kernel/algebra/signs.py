"""Sets of possible signs, as bits."""

from flint import fmpq

from proofcheck.kernel.errors import require
from proofcheck.kernel.language.terms import ZERO, Term

NEGATIVE, NULL, POSITIVE = 1, 2, 4
NON_POSITIVE, NON_ZERO, NON_NEGATIVE, ANY = 3, 5, 6, 7
ALLOWED = {"<": NEGATIVE, "==": NULL, ">": POSITIVE, "<=": NON_POSITIVE, "!=": NON_ZERO, ">=": NON_NEGATIVE}
SPELLED = {signs: sign for sign, signs in ALLOWED.items()}
STRICT = (NEGATIVE, POSITIVE)


def sign_of(number: fmpq) -> int:
    return POSITIVE if number > 0 else NEGATIVE if number < 0 else NULL


def among(signs: int, allowed: int) -> bool:
    return not signs & ~allowed


def flipped(signs: int) -> int:
    return signs & NULL | (signs & NEGATIVE) << 2 | (signs & POSITIVE) >> 2


MIRRORED = {sign: SPELLED[flipped(signs)] for sign, signs in ALLOWED.items()}  # a < b is b > a


def product_signs(a: int, b: int) -> int:
    return (b if a & POSITIVE else 0) | (flipped(b) if a & NEGATIVE else 0) | a & NULL


def power_signs(signs: int, power: int) -> int:
    return signs if power % 2 else signs & NULL | (POSITIVE if signs & NON_ZERO else 0)


def difference(link: Term) -> tuple[Term, int]:
    """A link as one term and the signs that it may have: `a <= b` says that b - a is non-negative."""
    require(link.op == "chain" and len(link.args) == 2, "expected a single relation")
    (left, right), allowed = link.args, ALLOWED[link.label[0]]
    if allowed in (NEGATIVE, NON_POSITIVE):
        left, right, allowed = right, left, flipped(allowed)
    return left if right is ZERO else left - right, allowed
