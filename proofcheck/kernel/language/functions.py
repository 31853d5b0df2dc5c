"""What the records in `operators.py` say about a term: its domain, its definition by others, and its derivative."""

import ast
from functools import cache, lru_cache
from math import prod

from flint import fmpq

from proofcheck.kernel.errors import Rejected, require, within

from .operators import OPERATORS
from .printer import show
from .terms import ONE, PI, TWO, ZERO, Term, call, rational, relation, substitute, total, variable

HALF = rational(fmpq(1, 2))
MAX_SERIES_LENGTH = 40

_OPERATIONS = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "div", ast.Pow: "pow"}
_RELATIONS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}


@cache
def _formula(text: str) -> Term:
    """A formula of a record. Python parses it, and the printer confirms that the term is what the text says."""
    term = _from_python(ast.parse(text.replace("^", "**"), mode="eval").body)
    require(show(term) == text, f"{text} is not in the strict spelling")
    return term


def _from_python(node: ast.expr) -> Term:
    match node:
        case ast.Constant(int(number)):
            return rational(number)
        case ast.Name(name):
            return PI if name == "pi" else variable(name)
        case ast.UnaryOp(ast.USub(), operand):
            return -_from_python(operand)
        case ast.BinOp(left, operation, right):
            return call(_OPERATIONS[type(operation)], _from_python(left), _from_python(right))
        case ast.Call(ast.Name(name), args):
            return call(name, *map(_from_python, args))
        case ast.Compare(left, [sign], [right]):
            return relation(_from_python(left), _RELATIONS[type(sign)], _from_python(right))
    raise Rejected("not a formula")


@lru_cache(maxsize=1 << 13)
def _at_arguments(text: str, term: Term) -> Term:
    """A formula of the term's record, with the term's arguments for the parameters."""
    return substitute(_formula(text), dict(zip(term.operator.parameters, term.args)))


def domain_conditions(term: Term) -> list[Term]:
    """The term is undefined wherever one of these fails."""
    return [_at_arguments(text, term) for text in term.operator.domain]


def definition(term: Term) -> Term | None:
    """Where the `domain_conditions` hold, this has the term's value, and is undefined exactly where the term is."""
    text = term.operator.definition
    return _at_arguments(text, term) if text else None


def smooth_form(term: Term) -> Term | None:
    """Wherever this is defined, the function is smooth nearby and equal to it."""
    text = term.operator.smooth_form
    return _at_arguments(text, term) if text else None


def slope(term: Term) -> Term | None:
    """The function's derivative in its last argument. Wherever both are defined, the function is analytic."""
    if term.op == "polygamma":  # the new order must again be a written number
        return call("polygamma", polygamma_order(term.order) + 1, term.argument)
    text = term.operator.slope
    return _at_arguments(text, term) if text else None


def exact_values(op: str) -> list[tuple[int, Term]]:
    """Pairs (x, f(x)) of a monotone function."""
    return [(x, _formula(text)) for x, text in OPERATORS[op].values]


def open_range(op: str) -> tuple[Term | None, Term | None]:
    """The function's values lie strictly between these. None is no bound."""
    low, high = OPERATORS[op].open_range
    return _formula(low) if low else None, _formula(high) if high else None


def ln(x: Term) -> Term:
    return call("ln", x)


def exp(x: Term) -> Term:
    return call("exp", x)


@lru_cache(maxsize=1 << 14)
def literal(term: Term) -> fmpq | None:
    """The value of a number written with a few signs and slashes only."""
    if term.op == "number":
        return term.value
    if term.size > 8:
        return None
    if term.op == "neg":
        value = literal(term.argument)
        return None if value is None else -value
    if term.op == "div":
        top, bottom = literal(term.left), literal(term.right)
        return None if top is None or bottom is None or bottom == 0 else top / bottom
    return None


def polygamma_order(order: Term) -> int:
    require(order.op == "number" and order.value.q == 1, "the order of polygamma is a written whole number")
    within(int(order.value), 40, "the order of polygamma")
    return int(order.value)


def _plus(a: Term, b: Term) -> Term:
    return a if b is ZERO else b if a is ZERO else a + b


def _times(a: Term, b: Term) -> Term:
    return ZERO if b is ZERO else a if b is ONE else a * b


@lru_cache(maxsize=1 << 15)
def derivative(term: Term, name: str) -> Term:
    """Where the term and the result are both defined, the term is differentiable in `name`, with this derivative."""
    if name not in term.free:
        return ZERO
    if term.op == "variable":
        return ONE
    if outer := slope(term):  # the chain rule
        return _times(outer, derivative(term.argument, name))
    if form := smooth_form(term) or definition(term):
        return derivative(form, name)
    if term.op == "neg":
        return -derivative(term.argument, name)
    require(term.op in ("add", "sub", "mul", "div", "pow"), f"{term.op} cannot be differentiated in {name}")
    a, b = term.left, term.right
    da, db = derivative(a, name), derivative(b, name)
    match term.op:
        case "add":
            return _plus(da, db)
        case "sub":
            return da if db is ZERO else da - db
        case "mul":
            return _plus(_times(b, da), _times(a, db))
        case "div":
            return da / b if db is ZERO else (da - _times(term, db)) / b
    return _derivative_of_power(term, da, db)


def _derivative_of_power(term: Term, da: Term, db: Term) -> Term:
    """Of a^b, given those of a and b."""
    a, b = term.base, term.exponent
    if (power := literal(b)) is None:
        return term * _plus(_times(ln(a), db), _times(b / a, da))
    if power == 0:
        return ZERO
    if power == 1:
        return da
    if power.q != 1 and power > 1:  # the division keeps a = 0 out, where the power has no two-sided derivative
        return _times(b * term / a, da)
    return _times(b * a ** rational(power - 1), da)


def asymptotic_sum(function: Term, length: int) -> tuple[Term, Term]:
    """For erfc, lngamma or polygamma at x > 0: a partial sum S of its asymptotic series, and the next term t.

    The function lies strictly between S and S + t. For erfc, integrate by parts. For the others, the remainders of
    Stirling's series are completely monotonic up to an alternating sign (Alzer, Math. Comp. 66, 1997, Theorem 8).
    """
    require(function.op in ("erfc", "lngamma", "polygamma"), "no such asymptotic series")
    within(length, MAX_SERIES_LENGTH, "the length of an asymptotic series")
    x = variable("x")
    terms = _erfc_series(x, length) if function.op == "erfc" else _stirling_series(x, length)
    if function.op == "polygamma":  # of order n, it is derivative n + 1 of ln gamma
        for _ in range(polygamma_order(function.order) + 1):
            terms = [derivative(term, x.name) for term in terms]
    *kept, following = terms
    at = {x.name: function.argument}
    return substitute(total(kept), at), substitute(following, at)


def _erfc_series(x: Term, length: int) -> list[Term]:
    """Term k is (-1)^k 1*3*...*(2k - 1)/2^k times exp(-x^2)/(sqrt(pi) x^(2k + 1))."""
    numbers = [fmpq((-1) ** k * prod(range(1, 2 * k, 2)), 2**k) for k in range(length + 1)]
    return [rational(c) * exp(-(x**2)) / (PI**HALF * x ** (2 * k + 1)) for k, c in enumerate(numbers)]


def _stirling_series(x: Term, length: int) -> list[Term]:
    """The leading part of ln gamma, and then B_k/(k (k - 1) x^(k - 1)) for k = 2, 4, ..., with Bernoulli's B_k."""
    leading = (x - HALF) * ln(x) - x + ln(TWO * PI) / 2
    evens = range(2, 2 * length + 3, 2)
    return [leading, *(rational(fmpq.bernoulli(k) / (k * (k - 1))) * x ** (1 - k) for k in evens)]
