"""The mpmath back end: a second arithmetic, which shares no code with the balls or the kernel."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from mpmath import mp

from .driver import Arithmetic

Real = Any  # an mpf


def _real(function: Callable[..., Real], reach: int = 200) -> Callable[..., Real]:
    """NaN in place of a complex value, a pole, or an argument past 2^reach, on which mpmath would never finish."""

    def apply(*args: Real) -> Real:
        if not all(mp.isfinite(arg) for arg in args) or mp.mag(args[-1]) > reach:
            return mp.nan
        try:
            value = function(*args)
        except (ZeroDivisionError, ValueError, OverflowError):
            return mp.nan
        return value if isinstance(value, mp.mpf) and mp.isfinite(value) else mp.nan

    return apply


def _rel_entr(a: Real, b: Real) -> Real:
    return a * mp.ln(a / b) if a > 0 and b > 0 else mp.zero if a == 0 <= b else mp.nan


def _binomial(n: Real, k: Real) -> Real:
    if n < 0 <= k and mp.isint(k):  # negate each factor of the falling factorial, away from gamma's poles
        return (-1) ** k * mp.gamma(k - n) * mp.rgamma(k + 1) * mp.rgamma(-n)
    return mp.gamma(n + 1) * mp.rgamma(k + 1) * mp.rgamma(n - k + 1)


_ANY_SIZE = 10**12
_NAMES = "exp floor sin cos asin acos sinh cosh tanh atanh erf erfc gamma"
MPMATH: Arithmetic = (
    {name: _real(getattr(mp, name)) for name in _NAMES.split()}
    | {name: _real(getattr(mp, name), _ANY_SIZE) for name in ("ln", "sqrt", "atan", "asinh")}
    | {name: getattr(operator, name) for name in ("add", "sub", "mul", "neg", "abs")}
    | {
        "number": lambda value: mp.mpf(int(value.p)) / int(value.q),
        "nan": lambda: mp.nan,
        "if_positive": lambda value, test: value if test > 0 else mp.nan,
        "if_non_negative": lambda value, test: value if test >= 0 else mp.nan,
        "sign": lambda x: mp.sign(mp.chop(x, 2**24 * mp.eps)),
        "and": lambda a, b: mp.zero if a == 0 or b == 0 else a * b,
        "or": lambda a, b: mp.one if a == 1 or b == 1 else a + b,
        "pi": lambda: +mp.pi,
        "div": lambda a, b: a / b if b else mp.nan,
        "pow": _real(operator.pow),
        "min": _real(min, _ANY_SIZE),
        "max": _real(max, _ANY_SIZE),
        "binomial": _real(_binomial),
        "lngamma": _real(lambda x: mp.loggamma(x) if x > 0 else mp.nan),
        "polygamma": _real(lambda order, x: mp.psi(order, x) if x > 0 else mp.nan),
        "rel_entr": _rel_entr,
    }
)
