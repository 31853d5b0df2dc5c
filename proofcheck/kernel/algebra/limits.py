"""Expansions and limits of terms as one variable tends to an end, at each fixed point of a context.

The variable is written as X, -X, end + 1/X or end - 1/X, where X tends to infinity. Each step checks the
domain of its operation, so a term that has an expansion is defined for all large X.
"""

from __future__ import annotations

from functools import reduce
from math import factorial
from typing import NamedTuple

from flint import fmpq

from proofcheck.kernel.errors import Rejected, require
from proofcheck.kernel.language.functions import asymptotic_sum, definition, derivative, literal, smooth_form
from proofcheck.kernel.language.terms import ONE, PI, TWO, ZERO, Term, call, rational, substitute, variable

from .normal import Algebra
from .ratios import Ratio
from .scales import FLAT, Scale, X, as_growth, as_scale, raised, scale_of
from .series import Series, SeriesArithmetic, Summand, big_o, constant, negated, single
from .signs import POSITIVE

MAX_MULTIPLIED_POWER = 8
MAX_TAYLOR_TERMS = 7

_T = variable("t")  # the argument of a function whose Taylor series is taken


class TooShort(Rejected):
    """A longer expansion may do."""


def _enough(known: bool) -> None:
    if not known:
        raise TooShort("the expansion is too short")


class Limit(NamedTuple):
    """The limit is `value`; or, if `unbounded`, the term tends to plus infinity wherever `value` is positive."""

    value: Term
    unbounded: bool


def limit(expander: Expander, f: Term) -> Limit:
    series = expander.expand(f)
    if series.size is None or expander.compare(series.size, FLAT) < 0:
        return Limit(ZERO, unbounded=False)
    _enough(bool(series.terms))
    scale, coefficient = series.terms[0]  # all that follows is smaller than this scale
    return Limit(coefficient.term, unbounded=scale != FLAT)


class Expander(SeriesArithmetic):
    """Expands terms in one variable, which tends to `end` from above (side 1) or from below (side -1).

    With no end, it falls to minus infinity (side 1) or rises to plus infinity (side -1).
    """

    def __init__(self, context: Algebra, name: str, end: Term | None, side: int, length: int) -> None:
        super().__init__(context, length)
        self.name = name
        if end is None:
            approach = single(X, Ratio.of(-side))
        else:
            approach = Series((*constant(context.normal(end)).terms, (raised(X, -1), Ratio.of(side))))
        self._expanded = {variable(name): approach}

    def expand(self, term: Term) -> Series:
        if term not in self._expanded:
            is_moving = self.name in term.free
            self._expanded[term] = self._of_moving(term) if is_moving else constant(self.context.normal(term))
        return self._expanded[term]

    def _of_moving(self, term: Term) -> Series:
        match term.op:
            case "add":
                return self.add(self.expand(term.left), self.expand(term.right))
            case "sub":
                return self.add(self.expand(term.left), negated(self.expand(term.right)))
            case "neg":
                return negated(self.expand(term.argument))
            case "mul":
                return self.multiply(self.expand(term.left), self.expand(term.right))
            case "div":
                return self.multiply(self.expand(term.left), self.expand(term.right**-1))
            case "pow" if (exponent := literal(term.exponent)) is not None:
                return self._power(self.expand(term.base), exponent)
            case "pow":
                return self.expand(call("exp", term.exponent * call("ln", term.base)))
            case "abs":
                return self._absolute(self.expand(term.argument))
            case "max" | "min":
                a, *others = term.args
                b = call(term.op, *others) if others[1:] else others[0]
                is_larger = self._eventual_sign(self.add(self.expand(a), negated(self.expand(b)))) > 0
                return self.expand(a if is_larger == (term.op == "max") else b)
            case "floor":
                return self.add(self.expand(term.argument), big_o(FLAT))
            case "ln":
                return self._ln(self.expand(term.argument))
            case "exp":
                return self._exp(self.expand(term.argument))
        if formula := smooth_form(term) or definition(term):  # for kl, the smooth forms within keep q in (0, 1)
            return self.expand(formula)
        return self._of_function(term)

    # Taking a series apart

    def _by_size(self, series: Series) -> tuple[list[Summand], Ratio, Series]:
        """The terms whose scales tend to infinity, the constant term, and the rest, which tends to 0."""
        _enough(series.error is None or self.compare(series.error, FLAT) < 0)
        large = [(scale, coefficient) for scale, coefficient in series.terms if self.compare(scale, FLAT) > 0]
        small = [(scale, coefficient) for scale, coefficient in series.terms if self.compare(scale, FLAT) < 0]
        return large, dict(series.terms).get(FLAT, Ratio.ZERO), Series(tuple(small), series.error)

    def _by_leading_term(self, series: Series) -> tuple[Scale, Ratio, Series]:
        """A scale m, a coefficient c that is never 0, and a series s that tends to 0, with series = c m (1 + s)."""
        _enough(bool(series.terms))
        (scale, coefficient), *rest = series.terms
        reciprocal = single(raised(scale, -1), self.context.inverse(coefficient))
        return scale, coefficient, self.multiply(Series(tuple(rest), series.error), reciprocal)

    def _eventual_sign(self, series: Series) -> int:
        _enough(bool(series.terms))
        _, coefficient = series.terms[0]
        return self.context.side(coefficient.top, strictly=True)

    # Functions of a series

    def _absolute(self, series: Series) -> Series:
        if not series.terms:
            return series
        return series if self._eventual_sign(series) > 0 else negated(series)

    def _taylor(self, function: Term, centre: Ratio, small: Series) -> Series:
        """A function of t at centre + small: n terms of Taylor's series, and O(small^n).

        That needs the function to be analytic at the centre, which it is if its derivative is defined there. So n is
        at least 2, and the normal form of the second coefficient checks it.
        """
        at_centre = {_T.name: centre.term}
        if small.size is None:
            return constant(self.context.normal(substitute(function, at_centre)))
        count = max(2, min(self.length, MAX_TAYLOR_TERMS))
        result, small_power = big_o(raised(small.size, count)), constant(Ratio.ONE)
        for k in range(count):  # `function` is now the k-th derivative, and `small_power` the k-th power
            coefficient = self.context.normal(substitute(function, at_centre)).times(fmpq(1, factorial(k)))
            result = self.add(result, self.multiply(small_power, constant(coefficient)))
            function, small_power = derivative(function, _T.name), self.multiply(small_power, small)
        return result

    def _power(self, series: Series, exponent: fmpq) -> Series:
        """(c m (1 + s))^r = c^r m^r (1 + s)^r. A small natural power is multiplied out, which lets c be 0."""
        if exponent.q == 1 and 0 <= exponent <= MAX_MULTIPLIED_POWER:
            return reduce(self.multiply, [series] * int(exponent), constant(Ratio.ONE))
        scale, coefficient, small = self._by_leading_term(series)
        leading = single(raised(scale, exponent), self.context.power(coefficient, Ratio.of(exponent)))
        return self.multiply(leading, self._taylor(_T ** rational(exponent), Ratio.ONE, small))

    def _ln(self, series: Series) -> Series:
        """ln(c m (1 + s)) = ln(m) + ln(c) + ln(1 + s) for c > 0, where ln(m) is the exponent of the scale."""
        scale, coefficient, small = self._by_leading_term(series)
        self.context.ask(coefficient.top, POSITIVE)
        of_scale = [(as_scale(growth), power) for growth, power in scale]
        of_coefficient = (FLAT, self.context.ln(coefficient))
        of_rest = self._taylor(call("ln", _T), Ratio.ONE, small)
        return self.collect([*of_scale, of_coefficient, *of_rest.terms], [of_rest.error])

    def _exp(self, series: Series) -> Series:
        """exp(large + c + small) = exp(large) exp(c + small), and exp(large) is a scale."""
        large, centre, small = self._by_size(series)
        new_scale = scale_of({as_growth(scale): coefficient for scale, coefficient in large})
        return self.multiply(single(new_scale, Ratio.ONE), self._taylor(call("exp", _T), centre, small))

    def _of_function(self, term: Term) -> Series:
        """For a function whose record gives its derivative in the last argument. The others must be constants."""
        others = term.args[:-1]
        require(bool(term.operator.slope) and not any(arg.free for arg in others), f"{term.op} has no expansion")
        inner = self.expand(term.argument)
        if inner.size is not None and self.compare(inner.size, FLAT) > 0:
            return self._far_out(term, inner)
        _, centre, small = self._by_size(inner)
        return self._taylor(call(term.op, *others, _T), centre, small)

    def _far_out(self, term: Term, inner: Series) -> Series:
        """For a function whose argument, with the series `inner`, is not known to be bounded."""
        if term.op in ("sin", "cos"):
            return big_o(FLAT)
        side = self._eventual_sign(inner)  # the argument tends to this side's infinity
        x = term.argument
        if term.op == "atan":  # atan(x) + atan(1/x) is pi/2 for x > 0, and -pi/2 for x < 0
            return self.expand(PI / (2 * side) - call("atan", ONE / x))
        if term.op == "erfc" and side < 0:
            return self.expand(TWO - call("erfc", -x))
        require(side > 0, f"{term.op} has no expansion there")
        # This refuses a function that has no such series. The remainder is at most the first term that is left out.
        partial_sum, next_term = asymptotic_sum(term, self.length // 2 + 1)
        return self.add(self.expand(partial_sum), big_o(self.expand(next_term).size))


class SequenceExpander(Expander):
    """For a term that the caller knows to be defined at each large integer, and that is expanded along those only."""

    def _of_moving(self, term: Term) -> Series:
        if term.op == "pow" and literal(term.base) == -1:
            return big_o(FLAT)
        return super()._of_moving(term)
