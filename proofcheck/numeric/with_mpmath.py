"""The mpmath back end: a second arithmetic, which shares no code with the balls or the kernel."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import Any

from flint import arb
from mpmath import mp

from proofcheck.kernel.language.terms import Term, variable

from .evaluator import Gauge, Position
from .program import Program, Table, run

DIGITS = 50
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
    return mp.zero if k < 0 and mp.isint(k) else mp.gamma(n + 1) * mp.rgamma(k + 1) * mp.rgamma(n - k + 1)


_ANY_SIZE = 10**12
_NAMES = "exp floor ceil sin cos tan asin acos sinh cosh tanh atanh erf erfc gamma factorial"
PRECISE: Table = (
    {name: _real(getattr(mp, name)) for name in _NAMES.split()}
    | {name: _real(getattr(mp, name), _ANY_SIZE) for name in ("ln", "sqrt", "atan", "asinh")}
    | {name: getattr(operator, name) for name in ("add", "sub", "mul", "neg", "abs")}
    | {
        "number": lambda value: mp.mpf(int(value.p)) / int(value.q),
        "pi": lambda: +mp.pi,
        "e": lambda: +mp.e,
        "div": lambda a, b: a / b if b else mp.nan,
        "pow": _real(operator.pow),
        "log2": _real(lambda x: mp.log(x, 2), _ANY_SIZE),
        "min": _real(min, _ANY_SIZE),
        "max": _real(max, _ANY_SIZE),
        "binomial": _real(_binomial),
        "lngamma": _real(lambda x: mp.loggamma(x) if x > 0 else mp.nan),
        "polygamma": _real(lambda order, x: mp.psi(order, x) if x > 0 else mp.nan),
        "rel_entr": _rel_entr,
        "kl": lambda p, q: _rel_entr(p, q) + _rel_entr(1 - p, 1 - q) if 0 < q < 1 else mp.nan,
        "h": lambda p: -_rel_entr(p, mp.one) - _rel_entr(1 - p, mp.one),
    }
)


class Precise:
    """Evaluates terms in mpmath, at the points to which a gauge's positions lead."""

    def __init__(self, gauge: Gauge, terms: Sequence[Term]) -> None:
        self.gauge, self.program = gauge, Program(PRECISE)
        self.inputs = self.program.compile([variable(axis.name) for axis in gauge.chart.axes])[1]
        self.steps, slots = self.program.compile([value for _, value in gauge.chart.formulas])
        self.program.slots |= {variable(name): slot for (name, _), slot in zip(gauge.chart.formulas, slots)}
        steps, self.outputs = self.program.compile(terms)
        self.steps += steps

    def values(self, position: Position, bits: int = 4 * DIGITS) -> list[Real] | None:
        if (trail := self.gauge.walk(lambda index, _: position[index], bits)) is None:
            return None
        self.gauge.tally.spend(len(self.steps) * (5 + bits // 100))
        with mp.workprec(bits):
            registers = self.program.registers(bits)
            for slot, (_, value, _) in zip(self.inputs, trail):
                registers[slot] = mp.mpf(tuple(map(int, value.mid().man_exp())))
            run(self.steps, registers)
        return [registers[slot] for slot in self.outputs]

    def height(self, position: Position, accuracy: int) -> arb | None:
        """The first term's value, with more digits where a small value shows that its parts cancel."""
        bits = 4 * DIGITS + accuracy // 64 * 64
        while (values := self.values(position, bits)) and mp.isfinite(value := values[0]):
            if bits > 1000 or value and mp.mag(value) > accuracy + 40 - bits:
                sign, mantissa, exponent, _ = value._mpf_
                return arb((int(-mantissa if sign else mantissa), int(exponent)))
            bits *= 2
        return None
