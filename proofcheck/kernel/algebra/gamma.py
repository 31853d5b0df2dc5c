"""Normal forms of gamma, its logarithm, the polygamma functions and binomial coefficients.

All rest on gamma(x + 1) = x gamma(x). Arguments an integer apart are moved to one positive base, so that they share
an atom.
"""

from math import factorial

from flint import fmpq, fmpz

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.functions import HALF
from proofcheck.kernel.language.terms import PI

from .intervals import MAX_FALLING_FACTORS
from .normal import Algebra, SignNeeded, Undefined, atom_of
from .ratios import Ratio
from .signs import NEGATIVE, NON_NEGATIVE, NON_POSITIVE, NULL, POSITIVE

MAX_SHIFT = 64
MAX_EXACT_ARGUMENT = 20_000  # up to here, gamma of a whole number is multiplied out


def gamma(algebra: Algebra, x: Ratio) -> Ratio:
    logarithm, cofactor = _gamma_in_parts(algebra, x)
    return algebra.exp(logarithm) * cofactor


def ln_gamma(algebra: Algebra, x: Ratio) -> Ratio:
    """For x > 0, where gamma is positive, and so is the cofactor."""
    logarithm, cofactor = _gamma_in_parts(algebra, x)
    return logarithm + algebra.ln(cofactor)


def polygamma(algebra: Algebra, order: int, x: Ratio) -> Ratio:
    """For x > 0. From y to y + 1, the polygamma function of order n grows by (-1)^n n!/y^(n + 1)."""
    base, shift = _base_and_shift(algebra, x)
    powers = sum((algebra.inverse(y) ** (order + 1) for y in _steps(base, shift)), Ratio.ZERO)
    growth = powers.times((-1) ** order * factorial(order))
    at_base = atom_of("polygamma", Ratio.of(order), base)
    return at_base + growth if shift >= 0 else at_base - growth


def _gamma_in_parts(algebra: Algebra, x: Ratio) -> tuple[Ratio, Ratio]:
    """A logarithm and a cofactor, with gamma(x) = exp(logarithm) cofactor."""
    if algebra.sign(x.top) == NULL or (algebra.is_integer(x) and algebra.has_sign(x, NON_POSITIVE)):
        raise Undefined  # the poles are 0, -1, -2, ...
    if x.number is not None and x.number.q == 1 and x.number <= MAX_EXACT_ARGUMENT:
        return Ratio.ZERO, Ratio.of(fmpq(fmpz.fac_ui(int(x.number) - 1)))
    base, shift = _base_and_shift(algebra, x)
    if base.term is HALF:
        logarithm, cofactor = Ratio.ZERO, algebra.normal(PI**HALF)
    else:
        logarithm, cofactor = atom_of("lngamma", base), Ratio.ONE
    for y in _steps(base, shift):
        # Going down, y is x plus a natural number. So where `inverse` finds that y = 0, x is a pole.
        cofactor = cofactor * (y if shift > 0 else algebra.inverse(y))
    return logarithm, cofactor


def _base_and_shift(algebra: Algebra, x: Ratio) -> tuple[Ratio, int]:
    """A positive base and an integer shift, with x = base + shift.

    The first base to be tried has its constant term in (0, 1]. The last lies one above both that and x.
    """
    constant_term = next((number for number, unit in x.pieces() if unit == Ratio.ONE), fmpq(0))
    first = int(constant_term.ceil()) - 1
    last = min(first, 0) - 1
    for shift in range(first, last - 1, -1) if abs(first) <= MAX_SHIFT else [0]:
        base = x - Ratio.of(shift)
        if algebra.sign(base.top) == POSITIVE:
            return base, shift
    signs = algebra.sign(x.top)
    if signs & POSITIVE and signs != POSITIVE:
        raise SignNeeded(x.top, POSITIVE)
    raise Rejected("gamma is only followed where its argument is positive, or a known step below that")


def _steps(base: Ratio, shift: int) -> list[Ratio]:
    """The lower end y of each step between y and y + 1, on the way from base to base + shift."""
    return [base + Ratio.of(j) for j in range(min(shift, 0), max(shift, 0))]


def binomial(algebra: Algebra, n: Ratio, k: Ratio) -> Ratio:
    """The first of these that applies:

    k = 0, 1, 2, ...       n (n - 1) ... (n - k + 1)/k!
    n = -1, -2, ...        undefined
    k = -1, -2, ...        0
    otherwise              n!/(k! (n - k)!), with x! = gamma(x + 1)
    """
    if not algebra.is_integer(k):
        return _binomial_of_any_k(algebra, n, k)
    if algebra.sign(k.top) == NEGATIVE:
        return _binomial_of_negative_k(algebra, n)
    if _is_natural(algebra, n) and algebra.sign((n - k).top) == NEGATIVE:  # so k > n, and one factor is n - n
        return Ratio.ZERO
    algebra.ask(k.top, NON_NEGATIVE)
    return _binomial_of_natural_k(algebra, n, k)


def _binomial_of_natural_k(algebra: Algebra, n: Ratio, k: Ratio) -> Ratio:
    """It has a value for every n, so this never raises `Undefined`."""
    try:
        return _quotient_of_factorials(algebra, n, k)  # first, so that it cancels against factorials beside it
    except Rejected:
        if k.number is not None and k.number <= MAX_FALLING_FACTORS:
            return _falling_factorial(n, int(k.number)).times(fmpq(1, factorial(int(k.number))))
        if algebra.sign(n.top) == NEGATIVE:  # negating each factor gives those of binomial(k - n - 1, k)
            sign = algebra.power(-Ratio.ONE, k)
            return sign * _quotient_of_factorials(algebra, k - n - Ratio.ONE, k)
        raise


def _binomial_of_negative_k(algebra: Algebra, n: Ratio) -> Ratio:
    """For a negative integer k it is 0, unless n is one too."""
    if _is_negative_integer(algebra, n):
        raise Undefined
    if algebra.is_integer(n):
        algebra.ask(n.top, NON_NEGATIVE)
    elif not algebra.has_sign(n, NON_NEGATIVE) and not algebra.is_never_integer(n):
        algebra.ask((n + Ratio.ONE).top, POSITIVE)
    return Ratio.ZERO


def _binomial_of_any_k(algebra: Algebra, n: Ratio, k: Ratio) -> Ratio:
    """For a k that is not known to be an integer, though it may be one."""
    if _is_negative_integer(algebra, n) and (algebra.sign(k.top) == NEGATIVE or algebra.is_never_integer(k)):
        raise Undefined
    return _quotient_of_factorials(algebra, n, k)


def _quotient_of_factorials(algebra: Algebra, n: Ratio, k: Ratio) -> Ratio:
    """n!/(k! (n - k)!). Wherever all three are defined this is the binomial coefficient; elsewhere it says nothing."""
    try:
        above = gamma(algebra, n + Ratio.ONE)
        if algebra.is_integer(n) and algebra.is_integer(k):  # name the signs that the search should split on
            algebra.ask(n.top, NON_NEGATIVE)
            algebra.ask((n - k).top, NON_NEGATIVE)
        below = gamma(algebra, k + Ratio.ONE) * gamma(algebra, n - k + Ratio.ONE)
        return above * algebra.inverse(below)
    except Undefined:
        raise Rejected("binomial is not followed at a pole of gamma") from None


def _falling_factorial(n: Ratio, count: int) -> Ratio:
    result = Ratio.ONE
    for j in range(count):
        result = result * (n - Ratio.of(j))
    return result


def _is_natural(algebra: Algebra, x: Ratio) -> bool:
    return algebra.is_integer(x) and algebra.has_sign(x, NON_NEGATIVE)


def _is_negative_integer(algebra: Algebra, x: Ratio) -> bool:
    if algebra.is_integer(x):
        return algebra.sign(x.top) == NEGATIVE
    return algebra.sign((x + Ratio.ONE).top) == NULL  # a hypothesis says that x = -1
