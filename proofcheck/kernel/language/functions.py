"""What each function is: its domain, and either its definition by others or its derivative."""

from collections.abc import Callable
from functools import lru_cache
from math import prod

from flint import fmpq

from proofcheck.kernel.errors import Rejected, require, within

from .terms import ONE, PI, TWO, ZERO, Term, call, rational, relation, substitute, total, variable

HALF = rational(fmpq(1, 2))


def ln(x: Term) -> Term:
    return call("ln", x)


def exp(x: Term) -> Term:
    return call("exp", x)


# A definition is undefined exactly where its function is, once DOMAINS has had its say.
DEFINITIONS: dict[str, Callable[..., Term]] = {
    "e": lambda: exp(ONE),
    "sqrt": lambda x: x**HALF,
    "log2": lambda x: ln(x) / ln(TWO),
    "ceil": lambda x: -call("floor", -x),
    "tan": lambda x: call("sin", x) / call("cos", x),
    "acos": lambda x: PI / 2 - call("asin", x),
    "sinh": lambda x: (exp(x) - exp(-x)) / 2,
    "cosh": lambda x: (exp(x) + exp(-x)) / 2,
    "tanh": lambda x: ONE - TWO / (exp(TWO * x) + 1),
    "asinh": lambda x: ln(x + (x**2 + 1) ** HALF),
    "atanh": lambda x: (ln(ONE + x) - ln(ONE - x)) / 2,
    "erf": lambda x: ONE - call("erfc", x),
    "factorial": lambda x: call("gamma", x + 1),
    "kl": lambda p, q: call("rel_entr", p, q) + call("rel_entr", ONE - p, ONE - q),
    "h": lambda p: -call("rel_entr", p, ONE) - call("rel_entr", ONE - p, ONE),
}

DOMAINS: dict[str, Callable[..., list[Term]]] = {
    "ln": lambda x: [relation(x, ">", 0)],
    "asin": lambda x: [relation(x, ">=", -1), relation(x, "<=", 1)],
    "kl": lambda p, q: [relation(q, ">", 0), relation(q, "<", 1)],
    "rel_entr": lambda a, b: [relation(a, ">=", 0), relation(b, ">=", 0)],  # and b > 0 unless a = 0
    "lngamma": lambda x: [relation(x, ">", 0)],
    "polygamma": lambda order, x: [relation(x, ">", 0)],
}

# Where one of these is defined, the function is smooth nearby and equal to it.
SMOOTH_FORMS: dict[str, Callable[..., Term]] = {
    "rel_entr": lambda a, b: a * (ln(a) - ln(b)),
    "gamma": lambda x: exp(call("lngamma", x)),
    "binomial": lambda n, k: call("factorial", n) / (call("factorial", k) * call("factorial", n - k)),
}

# Where a function and its slope are both defined, the function is analytic.
SLOPES: dict[str, Callable[..., Term]] = {
    "ln": lambda x: x**-1,
    "exp": exp,
    "abs": lambda x: x / call("abs", x),
    "sin": lambda x: call("cos", x),
    "cos": lambda x: -call("sin", x),
    "asin": lambda x: (ONE - x**2) ** -HALF,
    "atan": lambda x: (ONE + x**2) ** -1,
    "erfc": lambda x: -TWO / PI**HALF * exp(-(x**2)),
    "lngamma": lambda x: call("polygamma", 0, x),
    "polygamma": lambda order, x: call("polygamma", polygamma_order(order) + 1, x),
}

# Strictly monotone on a domain that is an interval: the direction, and exact values (x, f(x)).
MONOTONE: dict[str, tuple[int, list[tuple[int, Term]]]] = {
    "ln": (1, [(1, ZERO)]),
    "exp": (1, [(0, ONE)]),
    "asin": (1, [(0, ZERO), (1, PI / 2), (-1, -PI / 2)]),
    "atan": (1, [(0, ZERO), (1, PI / 4), (-1, -PI / 4)]),
    "erfc": (-1, [(0, ONE)]),
}

# Values lie strictly between these.
OPEN_RANGES = {"exp": (ZERO, None), "erfc": (ZERO, TWO), "atan": (-PI / 2, PI / 2)}


@lru_cache(maxsize=1 << 14)
def literal(term: Term) -> fmpq | None:
    """The value of a number written with signs and slashes only."""
    if term.op == "number":
        return term.label
    values = [literal(arg) for arg in term.args] if term.op in ("neg", "div") and term.size < 9 else [None]
    if values[0] is None or values[-1] is None:
        return None
    return -values[0] if term.op == "neg" else values[0] / values[1] if values[1] != 0 else None


def polygamma_order(order: Term) -> int:
    require(order.op == "number" and order.label.q == 1, "the order of polygamma is a written whole number")
    within(int(order.label), 40, "the order of polygamma")
    return int(order.label)


def _plus(a: Term, b: Term) -> Term:
    return a if b is ZERO else b if a is ZERO else a + b


def _times(a: Term, slope: Term) -> Term:
    return ZERO if slope is ZERO else a if slope is ONE else a * slope


@lru_cache(maxsize=1 << 15)
def derivative(term: Term, name: str) -> Term:
    """Where the term and the result are both defined, the term is differentiable in `name`, with this derivative."""
    if name not in term.free:
        return ZERO
    if term.op == "variable":
        return ONE
    if form := DEFINITIONS.get(term.op) or SMOOTH_FORMS.get(term.op):
        return derivative(form(*term.args), name)
    if term.op in SLOPES:
        return _times(SLOPES[term.op](*term.args), derivative(term.args[-1], name))
    if term.op == "neg":
        return -derivative(term.args[0], name)
    if term.op not in ("add", "sub", "mul", "div", "pow"):
        raise Rejected(f"{term.op} cannot be differentiated in {name}")
    return _binary_derivative(term, *term.args, *(derivative(arg, name) for arg in term.args))


def _binary_derivative(term: Term, a: Term, b: Term, da: Term, db: Term) -> Term:
    match term.op:
        case "add":
            return _plus(da, db)
        case "sub":
            return da if db is ZERO else da - db
        case "mul":
            return _plus(_times(b, da), _times(a, db))
        case "div":
            return da / b if db is ZERO else (da - _times(term, db)) / b
    if (power := literal(b)) is None:
        return term * _plus(_times(ln(a), db), _times(b / a, da))
    if power.q != 1 and power > 1:  # the division keeps a = 0 out, where the power has no two-sided derivative
        return _times(b * term / a, da)
    return ZERO if power == 0 else da if power == 1 else _times(b * a ** rational(power - 1), da)


def asymptotic_sum(function: Term, length: int) -> tuple[Term, Term]:
    """For erfc, lngamma or polygamma at x > 0: a partial sum S of its asymptotic series, and the next term t.

    The function lies strictly between S and S + t. For erfc, integrate by parts. For the others, the remainders of
    Stirling's series are completely monotonic up to an alternating sign (Alzer, Math. Comp. 66, 1997, Theorem 8).
    """
    require(function.op in ("erfc", "lngamma", "polygamma") and 0 <= length <= 40, "no such asymptotic series")
    x = variable("x")
    if function.op == "erfc":
        numbers = [fmpq((-1) ** k * prod(range(1, 2 * k, 2)), 2**k) for k in range(length + 1)]
        pieces = [rational(c) * exp(-(x**2)) / (PI**HALF * x ** (2 * k + 1)) for k, c in enumerate(numbers)]
    else:
        pieces = [(x - HALF) * ln(x) - x + ln(TWO * PI) / 2]
        pieces += [rational(fmpq.bernoulli(k) / (k * (k - 1))) * x ** (1 - k) for k in range(2, 2 * length + 3, 2)]
        for _ in range(polygamma_order(function.args[0]) + 1 if function.op == "polygamma" else 0):
            pieces = [derivative(piece, "x") for piece in pieces]
    at = {"x": function.args[-1]}
    return substitute(total(pieces[:-1]), at), substitute(pieces[-1], at)
