"""Enclosures of terms. Ends are exact, since Arb's wide balls are poor; Arb is called at the ends."""

from collections.abc import Callable, Mapping
from functools import reduce

from flint import arb

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.functions import DEFINITIONS, SMOOTH_FORMS, literal, polygamma_order
from proofcheck.kernel.language.terms import Term

Interval = tuple[arb, arb]  # closed; an end may be infinite, though a value never is
INF, NIL, UNIT = arb.pos_inf(), arb(0), arb(1)
LINE: Interval = (-INF, INF)


class Unclear(Rejected):
    """The enclosures do not show that the term is defined."""


def down(x: arb) -> arb:
    return x.lower() if x.is_finite() else -INF


def up(x: arb) -> arb:
    return x.upper() if x.is_finite() else INF


def around(x: arb) -> Interval:
    return down(x), up(x)


def ball(x: Interval) -> arb:
    return x[0].union(x[1])


def meet(x: Interval, y: Interval) -> Interval:
    return max(x[0], y[0]), min(x[1], y[1])  # exact ends compare exactly


def negate(x: Interval) -> Interval:
    return (-x[1]).lower() if x[1].is_finite() else -INF, (-x[0]).upper() if x[0].is_finite() else INF


def add(x: Interval, y: Interval) -> Interval:
    return down(x[0] + y[0]), up(x[1] + y[1])


def multiply(x: Interval, y: Interval) -> Interval:
    if x[0] >= 0 and y[0] >= 0:
        return max(down(x[0] * y[0]), NIL), up(x[1] * y[1])
    corners = [_corner(a, b) for a in x for b in y]
    return min([low for low, _ in corners]), max([high for _, high in corners])


def _corner(a: arb, b: arb) -> Interval:
    if (product := a * b).is_finite():
        return product.lower(), product.upper()
    if a.is_zero() or b.is_zero():
        return NIL, NIL
    return (INF, INF) if (a > 0) == (b > 0) else (-INF, -INF)


def reciprocal(x: Interval) -> Interval:
    """Of the values other than 0."""
    if x[0] >= 0:
        return max(down(1 / x[1]), NIL), up(1 / x[0])
    return negate(reciprocal(negate(x))) if x[1] <= 0 else LINE


def absolute(x: Interval) -> Interval:
    return x if x[0] >= 0 else negate(x) if x[1] <= 0 else (NIL, max(negate(x)[1], x[1]))


def rising(function: Callable[[arb], arb], x: Interval, values: Interval = LINE) -> Interval:
    """For a non-decreasing function whose values all lie in `values`."""
    return meet((down(function(x[0])), up(function(x[1]))), values)


def whole_power(x: Interval, n: int) -> Interval:
    if n <= 0:
        return reciprocal(whole_power(x, -n)) if n else (UNIT, UNIT)
    return rising(lambda end: end**n, x) if n % 2 else rising(lambda end: end**n, absolute(x), (NIL, INF))


def _wave(x: Interval, function: Callable[[arb], arb], peak: float) -> Interval:
    """A sine wave is monotone between its peaks, at (peak + 2k) pi, and its troughs."""
    if not x[1] - x[0] < 7:
        return -UNIT, UNIT
    turns = (ball(x) / arb.pi() - peak) / 2
    low = -UNIT if (turns + 0.5).contains_integer() else min(down(function(end)) for end in x)
    high = UNIT if turns.contains_integer() else max(up(function(end)) for end in x)
    return meet((low, high), (-UNIT, UNIT))


def erfc(x: arb) -> arb:
    if x.is_finite() and x > 64:  # Arb's own erfc gives only a crude bound far out
        return (-x * x).exp() * (x * x).hypgeom_u(0.5, 0.5) / arb.pi().sqrt()
    return x.erfc()


def _falling(function: Callable[[arb], arb], x: Interval, values: Interval) -> Interval:
    return rising(function, (x[1], x[0]), values)


def _log_gamma(x: Interval) -> Interval:
    """ln gamma falls on (0, 1.46], rises from 1.47 on, and stays above -1/8."""
    ends = [end.lgamma() if end > 0 and end.is_finite() else INF for end in x]
    low = down(ends[0]) if x[0] > 1.47 else down(ends[1]) if x[1] < 1.46 else -INF
    return max(low, arb(-0.125)), max(map(up, ends))


def _polygamma(order: int, x: Interval) -> Interval:
    """For order n >= 1 it is (-1)^(n+1) n! zeta(n+1, x), and that zeta falls in x."""
    if order == 0:
        return down(x[0].digamma()) if x[0] > 0 else -INF, up(x[1].digamma()) if x[1].is_finite() else INF
    size = _falling(lambda end: arb(order + 1).zeta(end) if end > 0 and end.is_finite() else INF, x, (NIL, INF))
    size = multiply(around(arb.fac_ui(order)), size)
    return size if order % 2 else negate(size)


def _x_ln_x(x: Interval) -> Interval:
    """It falls until 1/e = 0.3678..., and rises afterwards."""
    ends = [NIL if end.is_zero() else end * end.log() for end in x]
    low = down(ends[0]) if x[0] > 0.368 else down(ends[1]) if x[1] < 0.367 else down(-1 / arb.const_e())
    return low, max(map(up, ends))


_POSITIVE, _SIGNED_UNIT = (NIL, INF), (-UNIT, UNIT)
_TOTAL: dict[str, Callable[..., Interval]] = {
    "pi": lambda: around(arb.pi()),
    "add": add,
    "sub": lambda x, y: add(x, negate(y)),
    "mul": multiply,
    "neg": negate,
    "abs": absolute,
    "min": lambda *xs: (min(x[0] for x in xs), min(x[1] for x in xs)),
    "max": lambda *xs: (max(x[0] for x in xs), max(x[1] for x in xs)),
    "floor": lambda x: rising(arb.floor, x),
    "exp": lambda x: rising(arb.exp, x, _POSITIVE),
    "sinh": lambda x: rising(arb.sinh, x),
    "cosh": lambda x: rising(arb.cosh, absolute(x), (UNIT, INF)),
    "tanh": lambda x: rising(arb.tanh, x, _SIGNED_UNIT),
    "asinh": lambda x: rising(arb.asinh, x),
    "atan": lambda x: rising(arb.atan, x),
    "erf": lambda x: rising(arb.erf, x, _SIGNED_UNIT),
    "erfc": lambda x: _falling(erfc, x, (NIL, arb(2))),
    "sin": lambda x: _wave(x, arb.sin, 0.5),
    "cos": lambda x: _wave(x, arb.cos, 0),
}


class Encloser:
    """Encloses terms, given intervals for their variables, at Arb's current precision.

    By default an enclosure also shows that the term is defined throughout. With `where_defined`, it only covers
    the values at the points where the term is defined.
    """

    def __init__(self, given: Mapping[Term, Interval], where_defined: bool = False) -> None:
        self.known, self.where_defined = dict(given), where_defined

    def __call__(self, term: Term) -> Interval:
        if (found := self.known.get(term)) is None:
            found = self.known[term] = self.compute(term)
        return found

    def need(self, certain: bool) -> None:
        if not (certain or self.where_defined):
            raise Unclear("the term may be undefined")

    def positive(self, term: Term, strictly: bool = True) -> Interval:
        x = self(term)
        self.need(x[0] > 0 if strictly else x[0] >= 0)
        return max(x[0], NIL), max(x[1], NIL)

    def compute(self, term: Term) -> Interval:
        op, args = term.op, term.args
        if op in _TOTAL:
            return _TOTAL[op](*map(self, args))
        match op:
            case "number":
                return around(arb(term.label))
            case "div":
                self.need(self(args[1])[0] > 0 or self(args[1])[1] < 0)
                return multiply(self(args[0]), reciprocal(self(args[1])))
            case "pow":
                return self.power(*args)
            case "ln":
                return rising(arb.log, self.positive(args[0]))
            case "asin":
                self.need(absolute(self(args[0]))[1] <= 1)
                return rising(arb.asin, meet(self(args[0]), _SIGNED_UNIT), (arb(-2), arb(2)))
            case "rel_entr":
                a, b = self.positive(args[0], strictly=False), self.positive(args[1])
                return add(_x_ln_x(a), negate(multiply(a, rising(arb.log, b))))
            case "lngamma":
                return _log_gamma(self.positive(args[0]))
            case "polygamma":
                return _polygamma(polygamma_order(args[0]), self.positive(args[1]))
            case "gamma" if self(args[0])[0] > 0:
                return self(SMOOTH_FORMS[op](*args))
            case "binomial" if reduce(min, (self(side)[0] for side in (*args, args[0] - args[1]))) > -1:
                return self(SMOOTH_FORMS[op](*args))
        if op in DEFINITIONS:  # kl's own domain is implied: both of its rel_entr need a positive second argument
            return self(DEFINITIONS[op](*args))
        self.need(op == "variable")
        return LINE

    def power(self, base: Term, exponent: Term) -> Interval:
        x, y = self(base), self(exponent)
        if y[0] == y[1] and y[0].is_integer() and abs(y[0]) < 1 << 62:
            self.need(y[0] >= 0 or x[0] > 0 or x[1] < 0)
            return whole_power(x, int(y[0].unique_fmpz()))
        fractional = (value := literal(exponent)) is not None and value.q != 1
        self.need(x[0] > 0 or (x[0] >= 0 and y[0] > 0))
        if x[0] < 0 and not fractional:  # defined wherever the exponent happens to be an integer
            return LINE
        x = self.positive(base, strictly=False)
        if value is not None and 2 * value == 1:
            return rising(arb.sqrt, x, _POSITIVE)
        if x[1].is_zero():
            return NIL, UNIT if y[0] <= 0 else NIL
        return rising(arb.exp, multiply(y, rising(arb.log, x)), _POSITIVE)
