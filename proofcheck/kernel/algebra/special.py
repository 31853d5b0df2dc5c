"""Normal forms of the functions beyond arithmetic, ln and exp. Each argument lies in its function's domain."""

from flint import fmpq

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.functions import exact_values, polygamma_order

from .gamma import binomial, gamma, ln_gamma, polygamma
from .normal import Algebra, atom_of
from .ranges import guess_floor
from .ratios import Ratio
from .signs import NEGATIVE, NON_NEGATIVE
from .trigonometry import rotation


def special_form(algebra: Algebra, op: str, args: list[Ratio]) -> Ratio:
    x = args[-1]
    match op:
        case "sin":
            return rotation(algebra, x).sine
        case "cos":
            return rotation(algebra, x).cosine
        case "asin" | "atan":
            return _symmetric(algebra, op, x, centre=0)
        case "erfc":
            return _symmetric(algebra, op, x, centre=1)
        case "floor":
            return _floor(algebra, x)
        case "gamma":
            return gamma(algebra, x)
        case "lngamma":
            return ln_gamma(algebra, x)
        case "polygamma":
            return polygamma(algebra, polygamma_order(args[0].term), x)
        case "binomial":
            return binomial(algebra, *args)
    raise Rejected(f"{op} has no normal form")


def _symmetric(algebra: Algebra, op: str, x: Ratio, centre: int) -> Ratio:
    """For a function with f(x) + f(-x) = 2 centre. Of x and -x, the atom takes the one that leads with a plus."""
    for point, value in exact_values(op):
        if x.number == point:
            return algebra.normal(value)
    content, _ = x.top.primitive()
    return atom_of(op, x) if content > 0 else Ratio.of(2 * centre) - atom_of(op, -x)


def _floor(algebra: Algebra, x: Ratio) -> Ratio:
    if algebra.is_integer(x):
        return x
    if x.number is not None:
        return Ratio.of(fmpq(x.number.floor()))
    if (known := _constant_floor(algebra, x)) is not None:
        return known
    # floor(n + y) = n + floor(y) for an integer n.
    whole = sum((unit.times(number.floor()) for number, unit in x.pieces() if algebra.is_integer(unit)), Ratio.ZERO)
    return atom_of("floor", x) if whole.is_zero else whole + _floor(algebra, x - whole)


def _constant_floor(algebra: Algebra, x: Ratio) -> Ratio | None:
    """An integer k with k <= x < k + 1 all over the context."""
    guess = guess_floor(algebra, x)
    for k in [] if guess is None else [guess, guess + 1]:
        fraction = x - Ratio.of(k)
        if algebra.has_sign(fraction, NON_NEGATIVE) and algebra.sign((fraction - Ratio.ONE).top) == NEGATIVE:
            return Ratio.of(k)
    return None
