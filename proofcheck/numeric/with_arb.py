"""Ball arithmetic for searching: NaN stands for "undefined, or too close to tell". The kernel does not rely on it."""

import operator
from functools import lru_cache

from flint import arb, ctx, fmpq

from proofcheck.kernel.algebra.intervals import erfc
from proofcheck.kernel.language.terms import Term

from .driver import Arithmetic, Driver

NAN, ZERO_BALL, ONE_BALL = arb("nan"), arb(0), arb(1)


def _power(x: arb, y: arb) -> arb:
    if not (x.is_finite() and y.is_finite()):
        return NAN
    if x > ZERO_BALL or y.is_zero():
        return x**y
    if x < ZERO_BALL:  # the exponent must be an integer, but for rounding
        whole = y if y.is_integer() else y.unique_fmpz() if abs(y) < 2**64 else None
        return NAN if whole is None else x**whole
    if not y > ZERO_BALL:
        return NAN
    return x if x.is_zero() else arb(0, x.abs_upper() ** y)  # x is 0, but for rounding


def _sqrt(x: arb) -> arb:
    return x.sqrt() if x >= 0 or x < 0 or not x.is_finite() else arb(0, x.abs_upper().sqrt())


def _rel_entr(a: arb, b: arb) -> arb:
    if a > ZERO_BALL:
        return a * (a / b).log()
    if a < 0 or b < 0 or not (a + b).is_finite():
        return NAN
    if a.is_zero():
        return ZERO_BALL
    tiny = a.abs_upper()  # a is 0 but for rounding
    return arb(0, (tiny * (abs((tiny / b).log()) + 1)).upper())


def _binomial(n: arb, k: arb) -> arb:
    if n < 0 and k >= 0 and k.is_integer():  # negate each factor of the falling factorial, away from gamma's poles
        return (-ONE_BALL) ** k * (k - n).gamma() * (k + 1).rgamma() * (-n).rgamma()
    return (n + 1).gamma() * (k + 1).rgamma() * (n - k + 1).rgamma()


def _polygamma(order: arb, x: arb) -> arb:
    if not (x > 0 and order >= 0):
        return NAN
    return x.digamma() if order.is_zero() else (-ONE_BALL) ** (order + 1) * (order + 1).gamma() * (order + 1).zeta(x)


def _sign(x: arb) -> arb:
    """A ball about 0 counts as 0 once the precision is high. Until then the answer is wide, which raises it."""
    if x > 0 or x < 0 or x.is_zero():
        return x.sgn()
    if not x.is_finite():
        return NAN
    return ZERO_BALL if ctx.prec >= 256 else arb(0, 1)


# The entries for defined functions are shortcuts: they are quicker than the definitions, or lose fewer digits.
_METHODS = "exp floor ceil sin cos tan asin acos atan sinh cosh tanh asinh atanh erf gamma min max"
ARB: Arithmetic = {name: getattr(arb, name) for name in _METHODS.split()} | {
    "number": arb,
    "nan": lambda: NAN,
    "if_positive": lambda value, test: value if test > 0 else NAN,
    "if_non_negative": lambda value, test: NAN if test < 0 or not test.is_finite() else value,
    "sign": _sign,
    "and": lambda a, b: ZERO_BALL if a == 0 or b == 0 else a.min(b),
    "or": lambda a, b: ONE_BALL if a == 1 or b == 1 else a.max(b),
    "pi": arb.pi,
    "e": arb.const_e,
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "neg": operator.neg,
    "abs": abs,
    "pow": _power,
    "sqrt": _sqrt,
    "ln": arb.log,
    "log2": lambda x: x.log() / arb.const_log2(),
    "erfc": lambda x: erfc(x) if x.is_finite() else NAN,
    "factorial": lambda x: (x + 1).gamma(),
    "binomial": _binomial,
    "lngamma": lambda x: x.lgamma() if x > 0 else NAN,
    "polygamma": _polygamma,
    "rel_entr": _rel_entr,
    "kl": lambda p, q: _rel_entr(p, q) + _rel_entr(1 - p, 1 - q) if 0 < q < 1 else NAN,
    "h": lambda p: -_rel_entr(p, ONE_BALL) - _rel_entr(1 - p, ONE_BALL),
}


@lru_cache(maxsize=1 << 12)
def constant(term: Term, bits: int = 256) -> arb:
    """The value of a term without variables."""
    with ctx.workprec(bits):
        return Driver(ARB)(term)


def magnitude(x: arb) -> int:
    """About log2 |x|, and 0 for 0."""
    mantissa, exponent = x.mid().man_exp()
    return int(mantissa.bit_length() + exponent)


def fraction(x: arb) -> fmpq:
    """The middle of a ball of moderate magnitude."""
    mantissa, exponent = x.mid().man_exp()
    return mantissa * fmpq(2) ** exponent
