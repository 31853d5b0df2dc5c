"""Asymptotic expansions as a variable X tends to infinity, at each fixed point of a context."""

from __future__ import annotations

from functools import cmp_to_key, lru_cache, reduce
from math import factorial
from typing import NamedTuple

from flint import fmpq

from proofcheck.kernel.errors import Rejected, require
from proofcheck.kernel.language.functions import DEFINITIONS, SLOPES, asymptotic_sum, derivative, literal
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import ONE, PI, TWO, Term, call, rational, substitute, variable

from .context import Context
from .normal import R0, R1
from .ratios import Ratio
from .signs import NULL, POSITIVE

# A scale is the positive function exp(sum of c*m) over its pairs (m, c), where each m tends to infinity.
# m is another scale, or a whole number k for the logarithm of X taken k + 1 times.
Scale = tuple[tuple["int | Scale", Ratio], ...]
FLAT: Scale = ()


@lru_cache(maxsize=1 << 10)
def _spelling(growth: int | Scale) -> str:
    return str(growth if isinstance(growth, int) else [(_spelling(m), show(c.term)) for m, c in growth])


def _scale(powers: dict[int | Scale, Ratio]) -> Scale:
    return tuple(sorted((pair for pair in powers.items() if not pair[1].is_zero), key=lambda pair: _spelling(pair[0])))


def _as_scale(growth: int | Scale) -> Scale:
    return ((growth + 1, R1),) if isinstance(growth, int) else growth


def _as_growth(scale: Scale) -> int | Scale:
    (growth, power), *others = scale
    return growth - 1 if not others and isinstance(growth, int) and growth > 0 and power == R1 else scale


@lru_cache(maxsize=1 << 12)
def _times(a: Scale, b: Scale) -> Scale:
    powers = dict(a)
    return _scale(powers | {growth: powers.get(growth, R0) + power for growth, power in b})


def _raised(scale: Scale, power: fmpq | int) -> Scale:
    return _scale({growth: own.times(power) for growth, own in scale})


class Series(NamedTuple):
    """The sum of coefficient times scale, largest scale first, plus O(error) unless that is None."""

    terms: tuple[tuple[Scale, Ratio], ...]
    error: Scale | None = None

    @property
    def size(self) -> Scale | None:
        return self.terms[0][0] if self.terms else self.error


class TooShort(Rejected):
    """A longer expansion may do."""


def _enough(known: bool) -> None:
    if not known:
        raise TooShort("the expansion is too short")


def _constant(value: Ratio) -> Series:
    return Series(() if value.is_zero else ((FLAT, value),))


class Expander:
    """Expands terms in one variable, which tends to `end` from above (side 1) or below (side -1)."""

    def __init__(self, context: Context, name: str, end: Term | None, side: int, length: int) -> None:
        self.context, self.name, self.length = context, name, length
        self.compared: dict[tuple[Scale, Scale], int] = {}
        x: Scale = ((0, R1),)
        if end is None:
            moving = Series(((x, R1.times(-side)),))
        else:
            moving = Series((*_constant(context.normal(end)).terms, (_raised(x, -1), R1.times(side))))
        self.known = {variable(name): moving}

    def compare(self, a: Scale, b: Scale) -> int:
        """1, 0 or -1 as a/b tends to infinity, is 1, or tends to 0: the fastest growth in it decides."""
        if a == b:
            return 0
        if (a, b) not in self.compared:
            pairs = [pair for pair in _times(a, _raised(b, -1)) if self.context.sign(pair[1].top) != NULL]
            require(bool(pairs), "two scales are written differently but equal")
            _, power = max(pairs, key=cmp_to_key(self._faster))
            self.compared[a, b] = self.context.side(power.top, strictly=True)
        return self.compared[a, b]

    def _faster(self, first: tuple[int | Scale, Ratio], second: tuple[int | Scale, Ratio]) -> int:
        a, b = first[0], second[0]
        return b - a if isinstance(a, int) and isinstance(b, int) else self.compare(_as_scale(a), _as_scale(b))

    def collect(self, terms: list[tuple[Scale, Ratio]], errors: list[Scale | None]) -> Series:
        order = cmp_to_key(self.compare)
        error = max((scale for scale in errors if scale is not None), key=order, default=None)
        sums: dict[Scale, Ratio] = {}
        for scale, value in terms:
            if error is None or self.compare(scale, error) > 0:
                sums[scale] = sums[scale] + value if scale in sums else value
        kept = sorted((scale for scale, value in sums.items() if not value.is_zero), key=order, reverse=True)
        error = kept[self.length] if len(kept) > self.length else error
        return Series(tuple((scale, sums[scale]) for scale in kept[: self.length]), error)

    def add(self, a: Series, b: Series) -> Series:
        return self.collect([*a.terms, *b.terms], [a.error, b.error])

    def multiply(self, a: Series, b: Series) -> Series:
        pairs = ((a.error, b.size), (b.error, a.size))
        errors: list[Scale | None] = [_times(x, y) for x, y in pairs if x is not None and y is not None]
        return self.collect([(_times(s, t), c * d) for s, c in a.terms for t, d in b.terms], errors)

    def expand(self, term: Term) -> Series:
        if term not in self.known:
            self.known[term] = self._expand(term) if self.name in term.free else _constant(self.context.normal(term))
        return self.known[term]

    def _expand(self, term: Term) -> Series:
        op, args = term.op, term.args
        match op:
            case "add":
                return self.add(*map(self.expand, args))
            case "sub":
                return self.add(self.expand(args[0]), self.expand(-args[1]))
            case "neg":
                series = self.expand(args[0])
                return Series(tuple((scale, -value) for scale, value in series.terms), series.error)
            case "mul":
                return self.multiply(*map(self.expand, args))
            case "div":
                return self.multiply(self.expand(args[0]), self.expand(args[1] ** -1))
            case "pow" if (power := literal(args[1])) is not None:
                return self.power(args[0], power)
            case "ln":
                return self.ln(self.expand(args[0]))
            case "exp":
                return self.exp(self.expand(args[0]))
            case "sqrt":
                return self.expand(DEFINITIONS[op](*args))
        require(op in SLOPES and op != "abs", f"{op} has no expansion")
        inner = self.expand(args[-1])
        if inner.size is not None and self.compare(inner.size, FLAT) > 0:
            return self.at_infinity(term, inner)
        large, centre, small = self._parts(inner)
        return self.taylor(Term(op, (*args[:-1], _T)), centre, small)

    def _parts(self, series: Series) -> tuple[list[tuple[Scale, Ratio]], Ratio, Series]:
        """The terms that tend to infinity, the constant one, and the rest, which tends to 0."""
        _enough(series.error is None or self.compare(series.error, FLAT) < 0)
        large = [pair for pair in series.terms if self.compare(pair[0], FLAT) > 0]
        small = tuple(pair for pair in series.terms if self.compare(pair[0], FLAT) < 0)
        return large, dict(series.terms).get(FLAT, R0), Series(small, series.error)

    def _leading(self, series: Series) -> tuple[Scale, Ratio, Series]:
        """The series as c m (1 + small), with c never 0."""
        _enough(bool(series.terms))
        scale, value = series.terms[0]
        inverse = Series(((_raised(scale, -1), self.context.inverse(value)),))
        return scale, value, self.multiply(Series(series.terms[1:], series.error), inverse)

    def taylor(self, function: Term, centre: Ratio, small: Series) -> Series:
        """Taylor's formula, for a function of _T. It is analytic at the centre if its derivative is defined there."""
        if small.size is None:
            return _constant(self.context.normal(substitute(function, {_T.label: centre.term})))
        count = max(2, min(self.length, 7))
        result, power = Series((), _raised(small.size, count)), _constant(R1)
        for k in range(count):
            value = self.context.normal(substitute(function, {_T.label: centre.term})).times(fmpq(1, factorial(k)))
            result = self.add(result, self.multiply(power, _constant(value)))
            function, power = derivative(function, _T.label), self.multiply(power, small)
        return result

    def power(self, base: Term, power: fmpq) -> Series:
        series = self.expand(base)
        if power.q == 1 and 0 <= power <= 8:
            return reduce(self.multiply, [series] * int(power), _constant(R1))
        scale, value, small = self._leading(series)
        lead = Series(((_raised(scale, power), self.context.power(value, Ratio.of(power))),))
        return self.multiply(lead, self.taylor(_T ** rational(power), R1, small))

    def ln(self, series: Series) -> Series:
        scale, value, small = self._leading(series)
        self.context.ask(value.top, POSITIVE)
        known = [(_as_scale(growth), power) for growth, power in scale] + [(FLAT, self.context.ln(value))]
        rest = self.taylor(call("ln", _T), R1, small)
        return self.collect([*known, *rest.terms], [rest.error])

    def exp(self, series: Series) -> Series:
        large, centre, small = self._parts(series)
        scale = _scale({_as_growth(growth): value for growth, value in large})
        return self.multiply(Series(((scale, R1),)), self.taylor(call("exp", _T), centre, small))

    def at_infinity(self, function: Term, inner: Series) -> Series:
        op, x = function.op, function.args[-1]
        if op in ("sin", "cos"):
            return Series((), FLAT)
        _enough(bool(inner.terms))
        side = self.context.side(inner.terms[0][1].top, strictly=True)
        if op == "atan":
            return self.expand(PI / (2 * side) - call("atan", ONE / x))
        if op == "erfc" and side < 0:
            return self.expand(TWO - call("erfc", -x))
        if op == "asin" or side < 0:
            raise Rejected(f"{op} is not defined there")
        partial_sum, following = asymptotic_sum(function, self.length // 2 + 1)
        return self.add(self.expand(partial_sum), Series((), self.expand(following).size))


_T = variable("t")


def limit(expander: Expander, f: Term) -> tuple[Term, bool]:
    """The limit of f and False; or c and True, such that f tends to plus infinity wherever c > 0."""
    series = expander.expand(f)
    if series.size is None or expander.compare(series.size, FLAT) < 0:
        return R0.term, False
    _enough(bool(series.terms))
    return series.terms[0][1].term, series.size != FLAT
