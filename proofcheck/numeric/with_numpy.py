"""The NumPy back end: many points at once, each value with a running bound on its rounding error."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from flint import arb, fmpq

from .driver import Arithmetic
from .with_arb import ARB

Array = Any  # an array of doubles, or one double
WithError = tuple[Array, Array]  # values, and bounds on their errors
ULP = 2.0**-52
TINY = 1e-280  # covers an underflow, and keeps the errors clear of subnormal numbers, which are slow


def _number(value: fmpq) -> WithError:
    rounded = np.float64(float(arb(value)))
    return rounded, np.float64(0 if value.q == 1 and value < 2**53 else ULP * rounded + TINY)


def _add(a: WithError, b: WithError) -> WithError:
    value = a[0] + b[0]
    return value, a[1] + b[1] + ULP * abs(value)


def _sub(a: WithError, b: WithError) -> WithError:
    value = a[0] - b[0]
    return value, a[1] + b[1] + ULP * abs(value)


def _mul(a: WithError, b: WithError) -> WithError:
    size = abs(b[0])
    return a[0] * b[0], abs(a[0]) * (b[1] + ULP * size) + a[1] * (size + b[1]) + TINY


def _div(a: WithError, b: WithError) -> WithError:
    value, size = a[0] / b[0], abs(b[0])
    return value, (a[1] + abs(value) * (b[1] + ULP * size)) / np.maximum(size - b[1], 0) + TINY


def _ln(a: WithError) -> WithError:
    value = np.log(a[0])
    return value, a[1] / np.maximum(a[0] - a[1], 0) + 2 * ULP * abs(value)


def _pow(a: WithError, b: WithError) -> WithError:
    if np.ndim(b[0]) == 0 and b[0] in (2, 3, 4) and b[1] == 0:
        square = _mul(a, a)
        return square if b[0] == 2 else _mul(square, a if b[0] == 3 else square)
    value, size = a[0] ** b[0], abs(a[0]) + TINY
    return value, abs(value) * (abs(b[0]) * a[1] / size + abs(np.log(size)) * b[1] + 2 * ULP) + TINY


def _rel_entr(a: WithError, b: WithError) -> WithError:
    value, error = _mul(a, _ln(_div(a, b)))
    null = (a[0] == 0) & (b[0] >= 0)
    return np.where(null, 0, np.where(a[0] > 0, value, np.nan)), np.where(null, 750 * a[1], error)


def _with_error(function: Callable[[Array], Array], ulps: int = 2) -> Callable[[WithError], WithError]:
    """The error is how far the function moves when its argument moves by its own error."""

    def apply(a: WithError) -> WithError:
        value = function(a[0])
        moved = abs(function(a[0] + a[1]) - value) if np.any(a[1]) else 0
        return value, 2 * moved + ulps * ULP * abs(value) + TINY

    return apply


def _each(function: Callable[[float], float]) -> Callable[[Array], Array]:
    """NumPy lacks the special functions."""
    return lambda x: np.fromiter(map(function, np.ravel(x).tolist()), float).reshape(np.shape(x))


def _gamma(x: Array) -> Array:
    extreme = (x <= 0) & (x == np.floor(x)) | (abs(x) < TINY) | ~(x < 171)
    return np.where(extreme, np.nan, _each(math.gamma)(np.where(extreme, 1, x)))


def _lngamma(x: WithError) -> WithError:
    moderate = (x[0] > 0) & (x[0] < 1e300)
    value, error = _with_error(_each(math.lgamma), 8)((np.where(moderate, x[0], np.nan), np.where(moderate, x[1], 0)))
    return value, error + 8 * ULP


def _polygamma(order: WithError, x: WithError) -> WithError:
    return _with_error(_each(lambda t: float(ARB["polygamma"](arb(float(np.max(order[0]))), arb(t)))), 64)(x)


def _binomial(n: WithError, k: WithError) -> WithError:
    def ln_factorial(x: WithError) -> WithError:
        return _lngamma((x[0] + 1, x[1]))

    whole_n, whole_k = n[0] == np.floor(n[0]), k[0] == np.floor(k[0])
    negated = (n[0] < 0) & whole_k & (k[0] >= 0)  # then binomial(n, k) = (-1)^k*binomial(k - n - 1, k)
    top = np.where(negated, k[0] - n[0] - 1, n[0]), n[1] + negated * (k[1] + ULP * (k[0] - n[0]))
    size, error = _with_error(np.exp)(_sub(_sub(ln_factorial(top), ln_factorial(k)), ln_factorial(_sub(top, k))))
    value = np.where(negated & (k[0] % 2 == 1), -size, size)
    null = whole_k & np.where(whole_n, (n[0] >= 0) & ((k[0] < 0) | (k[0] > n[0])), (k[0] < 0) & np.isfinite(n[0]))
    return np.where(null, 0, value), np.where(null, 0, error + 8 * ULP * size)


_SAME_NAME = "exp sqrt log2 floor ceil sin cos tan sinh cosh tanh"
_UFUNCS = {name: name for name in _SAME_NAME.split()}
_UFUNCS |= {f"a{name}": f"arc{name}" for name in ("sin", "cos", "tan", "sinh", "tanh")}

NUMPY: Arithmetic = {name: _with_error(getattr(np, ufunc)) for name, ufunc in _UFUNCS.items()} | {
    "number": _number,
    "nan": lambda: (np.float64(np.nan), np.float64(0)),
    "if_positive": lambda a, test: (np.where(test[0] > 0, a[0], np.nan), a[1]),
    "if_non_negative": lambda a, test: (np.where(test[0] >= -test[1], a[0], np.nan), a[1]),
    "sign": lambda a: (np.where(abs(a[0]) <= a[1], 0 * a[0], np.sign(a[0])), np.float64(0)),
    "and": lambda a, b: (np.where((a[0] == 0) | (b[0] == 0), 0, a[0] * b[0]), np.float64(0)),
    "or": lambda a, b: (np.where((a[0] == 1) | (b[0] == 1), 1, a[0] + b[0]), np.float64(0)),
    "pi": lambda: (np.float64(np.pi), np.float64(ULP)),
    "add": _add,
    "sub": _sub,
    "mul": _mul,
    "div": _div,
    "pow": _pow,
    "ln": _ln,
    "neg": lambda a: (-a[0], a[1]),
    "abs": lambda a: (abs(a[0]), a[1]),
    "min": lambda a, b: (np.minimum(a[0], b[0]), np.maximum(a[1], b[1])),
    "max": lambda a, b: (np.maximum(a[0], b[0]), np.maximum(a[1], b[1])),
    "erf": _with_error(_each(math.erf)),
    "erfc": _with_error(_each(math.erfc), 8),
    "gamma": _with_error(_gamma, 16),
    "lngamma": _lngamma,
    "polygamma": _polygamma,
    "binomial": _binomial,
    "rel_entr": _rel_entr,
}
