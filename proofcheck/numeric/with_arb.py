"""Ball arithmetic for searching: NaN stands for "undefined, or too close to tell". The kernel does not rely on it."""

import operator
from functools import lru_cache

from flint import acb, arb, ctx, fmpq

from proofcheck.kernel.algebra.intervals import erfc
from proofcheck.kernel.language.terms import Term, fold

from .program import Table

NAN, NOUGHT, UNIT = arb("nan"), arb(0), arb(1)


def _power(x: arb, y: arb) -> arb:
    if not (x.is_finite() and y.is_finite()):
        return NAN
    if x > 0 or x < 0 and y.is_integer():
        return x**y
    if y.is_integer() and y >= 0:
        return x**y if y.is_zero() or x.is_zero() else arb(0, x.abs_upper() ** y)
    if x < 0 and (whole := y.unique_fmpz() if abs(y) < 2**64 else None) is not None:
        return x**whole
    return NAN if x < 0 or not y > 0 else x if x.is_zero() else arb(0, x.abs_upper() ** y)


def _sqrt(x: arb) -> arb:
    return x.sqrt() if x >= 0 or x < 0 or not x.is_finite() else arb(0, x.abs_upper().sqrt())


def _rel_entr(a: arb, b: arb) -> arb:
    if a > 0:
        return a * (a / b).log()
    if a < 0 or b < 0 or not (a + b).is_finite():
        return NAN
    if a.is_zero():
        return NOUGHT
    tiny = a.abs_upper()  # a is 0 but for rounding
    return arb(0, (tiny * (abs((tiny / b).log()) + 1)).upper())


def _binomial(n: arb, k: arb) -> arb:
    if k < 0 and k.is_integer() and n.is_finite():
        return NOUGHT
    return (n + 1).gamma() * (k + 1).rgamma() * (n - k + 1).rgamma()


_METHODS = "exp floor ceil sin cos tan asin acos atan sinh cosh tanh asinh atanh erf gamma min max"
BALLS: Table = {name: getattr(arb, name) for name in _METHODS.split()} | {
    "number": arb,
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
    "polygamma": lambda order, x: acb(x).polygamma(order).real if x > 0 and order >= 0 else NAN,
    "rel_entr": _rel_entr,
    "kl": lambda p, q: _rel_entr(p, q) + _rel_entr(1 - p, 1 - q) if 0 < q < 1 else NAN,
    "h": lambda p: -_rel_entr(p, UNIT) - _rel_entr(1 - p, UNIT),
}


def _visit(term: Term, args: list[arb]) -> arb:
    if term.op == "number":
        return arb(term.label)
    while len(args) > 2:
        args = [BALLS[term.op](*args[:2]), *args[2:]]
    return BALLS[term.op](*args)


@lru_cache(maxsize=1 << 12)
def constant(term: Term, bits: int = 256) -> arb:
    """The value of a term without variables."""
    with ctx.workprec(bits):
        return fold(term, _visit)


def magnitude(x: arb) -> int:
    """About log2 |x|, and 0 for 0."""
    mantissa, exponent = x.mid().man_exp()
    return int(mantissa.bit_length() + exponent)


def fraction(x: arb) -> fmpq:
    """The middle of a ball of moderate magnitude."""
    mantissa, exponent = x.mid().man_exp()
    return mantissa * fmpq(2) ** exponent
