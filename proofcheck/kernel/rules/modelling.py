"""The Taylor model of a term. Where its error is finite, the term is defined on the whole piece."""

from collections.abc import Mapping
from functools import lru_cache, reduce
from math import inf, nan, nextafter

import numpy as np
from flint import arb, ctx

from proofcheck.kernel.algebra.intervals import Encloser, around, ball
from proofcheck.kernel.algebra.models import DEGREE, Array, Model
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.functions import definition, exp, literal, ln, smooth_form
from proofcheck.kernel.language.terms import ONE, Term, is_opaque, rebuilt, variable

from .taylor import ORDER, taylor_coefficients

BITS = 64
_T = variable("t")
_STEPS = 16  # a function is expanded about a point of a grid, and its argument stays within so many steps of that
_CELL = 4  # the remainder is enclosed over so many steps at a time, since Arb's wide balls are poor


def above(x: arb) -> float:
    """A double that is at least every point of the ball."""
    return nextafter(float(x.upper()), inf) if x.is_finite() else inf


def _doubles(x: arb) -> tuple[float, float]:
    """A value, and a bound on its error."""
    return (float(x), above(abs(x - float(x)))) if abs(x) < 1e300 else (nan, inf)


@lru_cache(maxsize=1 << 10)
def _constant(term: Term) -> tuple[float, float]:
    with ctx.workprec(BITS):
        return _doubles(ball(Encloser({})(term)))


class Modeller:
    """Models terms, given models of their variables."""

    def __init__(self, given: Mapping[Term, Model]) -> None:
        self.known = dict(given)
        self.zero = np.zeros_like(next(iter(given.values())).error)

    def __call__(self, term: Term) -> Model:
        if term not in self.known:
            self.known[term] = self._compute(term)
        return self.known[term]

    def _compute(self, term: Term) -> Model:
        if not term.free:
            value, error = _constant(term)
            return Model.constant(self.zero + value, self.zero + error)
        match term.op:
            case "add":
                return self(term.left) + self(term.right)
            case "sub":
                return self(term.left) + self(-term.right)
            case "neg":
                return -self(term.argument)
            case "mul":
                return self(term.left) * self(term.right)
            case "div" if term.left is not ONE:
                return self(term.left) * self(ONE / term.right)
            case "pow" if (n := literal(term.exponent)) in (1, 2, 3, 4):
                return reduce(Model.__mul__, [self(term.base)] * int(n))
        function, argument = _as_function(term)
        if function is not _T:
            return _composed(function, self(argument))
        if term.op == "pow":
            return self(exp(term.exponent * ln(term.base)))
        # These formulas' logarithms see to the domain.
        if term.op in ("kl", "rel_entr") and (form := smooth_form(term) or definition(term)):
            return self(form)
        raise Rejected("the term has no Taylor model")


def _as_function(term: Term) -> tuple[Term, Term]:
    """As g(u), where g is a term in t that takes in the outer functions of one argument."""
    moving = [arg for arg in term.args if arg.free]
    if len(moving) != 1 or term.op in ("add", "sub", "neg", "mul") or is_opaque(term):
        return _T, term
    inner, argument = _as_function(moving[0])
    return rebuilt(term, (inner if arg.free else arg for arg in term.args)), argument


def _composed(function: Term, u: Model) -> Model:
    """Taylor's polynomial of the function, at the model of its argument."""
    middle, zero = u.coefficients[0], np.zeros_like(u.error)
    spread = sum(u.sizes[1:], u.error) + abs(middle) * 2.0**-20
    step = np.ldexp(1 / _STEPS, np.frexp(spread * 1.1)[1])  # a power of 2, so the grid's points are exact
    centre = np.rint(middle / step) * step
    shifted = u + Model.constant(-centre, zero)
    reach = shifted.reach()
    usable = (reach <= _STEPS * step) & (abs(centre) <= 2.0**40 * step) & (step > 2.0**-100) & (step < 2.0**50)
    keys, places = np.unique(np.where(usable, centre + 1j * step, 1j), return_inverse=True)
    values, errors = np.array([_expansion(function, key.real, key.imag) for key in keys.tolist()])[places].transpose()
    # The terms beyond DEGREE, and the errors of the coefficients, are bounded by Horner's rule.
    lost = zero
    for k in range(ORDER, -1, -1):
        lost = lost * reach + errors[k] + (abs(values[k]) if k > DEGREE else 0)
    model = Model.constant(values[DEGREE], zero)
    for k in range(DEGREE - 1, -1, -1):
        model = model * shifted + Model.constant(values[k], zero if k else np.where(usable, lost, inf))
    return model


@lru_cache(maxsize=1 << 15)
def _expansion(function: Term, centre: float, step: float) -> Array:
    """Taylor's coefficients with their errors. The last is Lagrange's, and holds within _STEPS steps of the centre."""
    width = _CELL * step
    cells = range(int((centre - _STEPS * step) // width), int((centre + _STEPS * step) // width) + 1)
    last = max(_last_coefficient(function, cell, width) for cell in cells)
    if last == inf:
        return np.full((ORDER + 1, 2), inf)
    with ctx.workprec(BITS):
        return np.array([*map(_doubles, taylor_coefficients(function, _T, arb(centre))[:ORDER]), (0.0, last)])


@lru_cache(maxsize=1 << 15)
def _last_coefficient(function: Term, cell: int, width: float) -> float:
    """A bound on its size between cell and cell + 1 widths. It is finite only if the function is analytic there."""
    with ctx.workprec(BITS):
        about = (arb(cell) * width).union(arb(cell + 1) * width)
        try:
            Encloser({_T: around(about)})(function)  # the series takes it to be defined
            return above(abs(taylor_coefficients(function, _T, about)[ORDER]))
        except Rejected:
            return inf
