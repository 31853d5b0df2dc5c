"""Enclosures of terms, in interval arithmetic.

Ends are exact, since Arb's wide balls are poor. Arb is called at the ends of each stretch on which a function is
monotone, and a result that is not finite becomes an infinite end, which claims nothing.
"""

from collections.abc import Callable, Mapping
from math import comb

from flint import arb

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.functions import definition, domain_conditions, literal, polygamma_order, smooth_form
from proofcheck.kernel.language.terms import Term

from .signs import NEGATIVE, NO_SIGN, NULL, POSITIVE, among, difference

Interval = tuple[arb, arb]  # closed; an end may be infinite, though a value never is

INF, _ZERO, _ONE = arb.pos_inf(), arb(0), arb(1)
LINE: Interval = (-INF, INF)
_FROM_ZERO: Interval = (_ZERO, INF)
_UP_TO_ONE: Interval = (-_ONE, _ONE)

MAX_FALLING_FACTORS = 200  # up to this k, binomial(n, k) is multiplied out


class Unclear(Rejected):
    """The enclosures do not show that the term is defined."""


# Intervals and balls


def down(x: arb) -> arb:
    return x.lower() if x.is_finite() else -INF


def up(x: arb) -> arb:
    return x.upper() if x.is_finite() else INF


def around(x: arb) -> Interval:
    return down(x), up(x)


def ball(x: Interval) -> arb:
    low, high = x
    return low.union(high)


def meet(x: Interval, y: Interval) -> Interval:
    (a, b), (c, d) = x, y
    return max(a, c), min(b, d)  # exact ends compare exactly


def signs_in(x: Interval) -> int:
    low, high = x
    signs = NO_SIGN if low > 0 or high < 0 else NULL
    if low < 0:
        signs |= NEGATIVE
    if high > 0:
        signs |= POSITIVE
    return signs


# Arithmetic


def negate(x: Interval) -> Interval:
    low, high = x
    return down(-high), up(-low)  # even negation rounds


def add(x: Interval, y: Interval) -> Interval:
    (a, b), (c, d) = x, y
    return down(a + c), up(b + d)


def subtract(x: Interval, y: Interval) -> Interval:
    return add(x, negate(y))


def multiply(x: Interval, y: Interval) -> Interval:
    """A product is least and greatest at corners."""
    (a, b), (c, d) = x, y
    if a >= 0 and c >= 0:
        return max(down(a * c), _ZERO), up(b * d)
    lows, highs = zip(_corner(a, c), _corner(a, d), _corner(b, c), _corner(b, d))
    return min(lows), max(highs)


def _corner(a: arb, b: arb) -> Interval:
    if (product := a * b).is_finite():
        return product.lower(), product.upper()
    if a.is_zero() or b.is_zero():  # the other end is infinite, but the values that it stands for are not
        return _ZERO, _ZERO
    return (INF, INF) if (a > 0) == (b > 0) else (-INF, -INF)


def reciprocal(x: Interval) -> Interval:
    """Of the values other than 0."""
    low, high = x
    if low >= 0:
        return max(down(1 / high), _ZERO), up(1 / low)
    return negate(reciprocal(negate(x))) if high <= 0 else LINE


def absolute(x: Interval) -> Interval:
    low, high = x
    if low >= 0:
        return x
    return negate(x) if high <= 0 else (_ZERO, max(up(-low), high))


def whole_power(x: Interval, n: int) -> Interval:
    if n == 0:
        return _ONE, _ONE
    if n < 0:
        return reciprocal(whole_power(x, -n))
    if n % 2 == 1:
        return rising(lambda end: end**n, x)
    return rising(lambda end: end**n, absolute(x), _FROM_ZERO)


# Functions


def rising(function: Callable[[arb], arb], x: Interval, values: Interval = LINE) -> Interval:
    """For a non-decreasing function whose values all lie in `values`."""
    low, high = x
    return meet((down(function(low)), up(function(high))), values)


def _falling(function: Callable[[arb], arb], x: Interval, values: Interval) -> Interval:
    low, high = x
    return meet((down(function(high)), up(function(low))), values)


def _wave(x: Interval, function: Callable[[arb], arb], peak: float) -> Interval:
    """A sine wave is monotone between its peaks, at (peak + 2k) pi, and its troughs, half a turn further on."""
    low, high = x
    if not high - low < 7:  # it may hold a whole turn
        return _UP_TO_ONE
    turns = (ball(x) / arb.pi() - peak) / 2
    least = -_ONE if (turns + 0.5).contains_integer() else min(down(function(end)) for end in x)
    greatest = _ONE if turns.contains_integer() else max(up(function(end)) for end in x)
    return meet((least, greatest), _UP_TO_ONE)


def erfc(x: arb) -> arb:
    if x.is_finite() and x > 64:  # Arb's own erfc gives only a crude bound far out
        return (-x * x).exp() * (x * x).hypgeom_u(0.5, 0.5) / arb.pi().sqrt()
    return x.erfc()


def _ln_gamma(x: Interval) -> Interval:
    """It falls on (0, 1.46], rises from 1.47 on, and stays above -1/8. Being convex, it is greatest at an end."""
    low, high = x
    at_low, at_high = (end.lgamma() if end > 0 and end.is_finite() else INF for end in x)
    least = down(at_low) if low > 1.47 else down(at_high) if high < 1.46 else -INF
    return max(least, arb(-0.125)), max(up(at_low), up(at_high))


def _polygamma(order: int, x: Interval) -> Interval:
    """For order 0 it rises. For order n >= 1 it is (-1)^(n+1) n! zeta(n+1, x), and that zeta falls in x."""
    low, high = x
    if order == 0:
        return down(low.digamma()) if low > 0 else -INF, up(high.digamma()) if high.is_finite() else INF
    zeta = _falling(lambda end: arb(order + 1).zeta(end) if end > 0 and end.is_finite() else INF, x, _FROM_ZERO)
    size = multiply(around(arb.fac_ui(order)), zeta)
    return size if order % 2 == 1 else negate(size)


def _x_ln_x(x: Interval) -> Interval:
    """It falls to -1/e at 1/e = 0.3678..., and rises afterwards. Being convex, it is greatest at an end."""
    low, high = x
    at_low, at_high = (_ZERO if end.is_zero() else end * end.log() for end in x)
    least = at_low if low > 0.368 else at_high if high < 0.367 else -1 / arb.const_e()
    return down(least), max(up(at_low), up(at_high))


def _choose(n: Interval, k: int) -> Interval:
    """n (n - 1) ... (n - k + 1)/k!, for any real n."""
    result = reciprocal(around(arb.fac_ui(k)))
    for j in range(k):
        result = multiply(result, subtract(n, around(arb(j))))
    return result


def _exact_binomial(n: Interval, k: Interval) -> Interval | None:
    """Of natural numbers, with k or n - k small. Unlike a quotient of gammas, this can show a tie."""
    top, count = _whole_number(n), _whole_number(k)
    if top is None or count is None or not 0 <= min(count, top - count) <= MAX_FALLING_FACTORS:
        return None
    return around(arb(comb(top, count)))


def _whole_number(x: Interval) -> int | None:
    """The integer that is the interval's only point, unless it is huge."""
    low, high = x
    return int(low.unique_fmpz()) if low == high and low.is_integer() and abs(low) < 1 << 62 else None


# The operations that are defined wherever their arguments are. Those with a definition are here to be tighter than it.
_TOTAL: dict[str, Callable[..., Interval]] = {
    "pi": lambda: around(arb.pi()),
    "add": add,
    "sub": subtract,
    "mul": multiply,
    "neg": negate,
    "abs": absolute,
    "min": lambda *xs: (min(low for low, _ in xs), min(high for _, high in xs)),
    "max": lambda *xs: (max(low for low, _ in xs), max(high for _, high in xs)),
    "floor": lambda x: rising(arb.floor, x),
    "exp": lambda x: rising(arb.exp, x, _FROM_ZERO),
    "sinh": lambda x: rising(arb.sinh, x),
    "cosh": lambda x: rising(arb.cosh, absolute(x), (_ONE, INF)),
    "tanh": lambda x: rising(arb.tanh, x, _UP_TO_ONE),
    "asinh": lambda x: rising(arb.asinh, x),
    "atan": lambda x: rising(arb.atan, x),
    "erf": lambda x: rising(arb.erf, x, _UP_TO_ONE),
    "erfc": lambda x: _falling(erfc, x, (_ZERO, arb(2))),
    "sin": lambda x: _wave(x, arb.sin, peak=0.5),
    "cos": lambda x: _wave(x, arb.cos, peak=0),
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
        """The term at hand is defined if this is certain."""
        if not (certain or self.where_defined):
            raise Unclear("the term may be undefined")

    def positive(self, term: Term, strictly: bool = True) -> Interval:
        """Of an argument that has to be positive, or not `strictly` non-negative. Its other values do not count."""
        low, high = self(term)
        self.need(low > 0 if strictly else low >= 0)
        return max(low, _ZERO), max(high, _ZERO)

    def compute(self, term: Term) -> Interval:
        if term.op in _TOTAL:
            return _TOTAL[term.op](*map(self, term.args))
        match term.op:
            case "number":
                return around(arb(term.value))
            case "variable":
                return LINE
            case "div":
                low, high = divisor = self(term.right)
                self.need(low > 0 or high < 0)
                return multiply(self(term.left), reciprocal(divisor))
            case "pow":
                return self._power(term.base, term.exponent)
            case "ln":
                return rising(arb.log, self.positive(term.argument))
            case "asin":
                low, high = x = self(term.argument)
                self.need(low >= -1 and high <= 1)
                return rising(arb.asin, meet(x, _UP_TO_ONE), (arb(-2), arb(2)))
            case "rel_entr":  # a ln(a) - a ln(b), which is 0 if a is
                a, b = self.positive(term.left, strictly=False), self.positive(term.right)
                return subtract(_x_ln_x(a), multiply(a, rising(arb.log, b)))
            case "lngamma":
                return _ln_gamma(self.positive(term.argument))
            case "polygamma":
                order, argument = term.args
                return _polygamma(polygamma_order(order), self.positive(argument))
            case "gamma" if self._exceeds(term.argument, 0):
                return self._by_formula(term, smooth_form(term))
            case "binomial":
                return self._binomial(term)
        return self._by_formula(term, definition(term))

    def _exceeds(self, term: Term, number: int) -> bool:
        low, _ = self(term)
        return bool(low > number)

    def _by_formula(self, term: Term, formula: Term | None) -> Interval:
        """Of a term that equals the formula inside its domain. Without a formula, nothing is known of it."""
        if formula is None:
            self.need(False)
            return LINE
        for gap, allowed in map(difference, domain_conditions(term)):
            self.need(among(signs_in(self(gap)), allowed))
        return self(formula)

    def _binomial(self, term: Term) -> Interval:
        n, k = term.args
        if (exact := _exact_binomial(self(n), self(k))) is not None:
            return exact
        if all(self._exceeds(side, -1) for side in (n, k, n - k)):  # the three factorials are defined
            return self._by_formula(term, smooth_form(term))
        count = _whole_number(self(k))
        if count is not None and 0 <= count <= MAX_FALLING_FACTORS:
            return _choose(self(n), count)
        return self._by_formula(term, None)

    def _power(self, base: Term, exponent: Term) -> Interval:
        (x_low, x_high), (y_low, _) = x, y = self(base), self(exponent)
        if (n := _whole_number(y)) is not None:
            self.need(n >= 0 or x_low > 0 or x_high < 0)
            return whole_power(x, n)
        self.need(x_low > 0 or (x_low >= 0 and y_low > 0))
        written = literal(exponent)
        is_fraction = written is not None and written.q != 1
        if x_low < 0 and not is_fraction:  # a negative base counts wherever the exponent happens to be an integer
            return LINE
        x = self.positive(base, strictly=False)
        if written is not None and 2 * written == 1:
            return rising(arb.sqrt, x, _FROM_ZERO)
        if x_high <= 0:  # the base is 0, and 0^y is 1 for y = 0 and 0 for y > 0
            return _ZERO, _ONE if y_low <= 0 else _ZERO
        return rising(arb.exp, multiply(y, rising(arb.log, x)), _FROM_ZERO)
