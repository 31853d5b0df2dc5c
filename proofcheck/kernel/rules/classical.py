"""The classical series, integrals and identities that the kernel takes from mathematics without proof."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from proofcheck.kernel.errors import require
from proofcheck.kernel.goals import Goal, a_count, a_list, a_real
from proofcheck.kernel.language.conditions import definedness
from proofcheck.kernel.language.functions import HALF, derivative, exp, ln
from proofcheck.kernel.language.terms import (
    LINE,
    ONE,
    OO,
    PI,
    TWO,
    ZERO,
    Term,
    bind,
    call,
    interval,
    relation,
    substitute,
    variable,
)

MAX_ORDER = 8


class Formula(NamedTuple):
    parameters: str  # one letter each
    left: Term
    right: Term
    conditions: tuple[Term, ...] = ()


@cache
def formulas() -> Mapping[str, Formula]:
    k, p, r, s, t, x = map(variable, "kprstx")
    even, odd, alternating = TWO * k, TWO * k + 1, (-ONE) ** k

    def power_series(start: int, body: Term, value: Term, *conditions: Term) -> Formula:
        return Formula("x", bind("series", "k", call("onwards", start), body), value, conditions)

    def taylor_term(n: Term) -> Term:
        return x**n / call("factorial", n)

    def positive(*terms: Term) -> tuple[Term, ...]:
        return tuple(relation(term, ">", ZERO) for term in terms)

    return {
        "exp": power_series(0, taylor_term(k), exp(x)),
        "cosh": power_series(0, taylor_term(even), call("cosh", x)),
        "sinh": power_series(0, taylor_term(odd), call("sinh", x)),
        "cos": power_series(0, alternating * taylor_term(even), call("cos", x)),
        "sin": power_series(0, alternating * taylor_term(odd), call("sin", x)),
        "ln": power_series(1, x**k / k, -ln(ONE - x), relation(-1, "<=", x), relation(x, "<", 1)),
        "atanh": power_series(0, x**odd / odd, call("atanh", x), relation(-1, "<", x), relation(x, "<", 1)),
        "atan": power_series(0, alternating * x**odd / odd, call("atan", x), relation(x**2, "<=", 1)),
        "gamma": Formula(
            "srp",
            bind("integral", "x", interval(ZERO, OO), x ** (s - 1) * exp(-r * x**p)),
            call("gamma", s / p) / (p * r ** (s / p)),
            positive(s, r, p),
        ),
        "fourier": Formula(
            "rt",
            bind("integral", "x", LINE, exp(-r * x**2) * call("cos", t * x)),
            call("sqrt", PI / r) * exp(-(t**2) / (r * 4)),
            positive(r),
        ),
        "beta": Formula(
            "st",
            bind("integral", "x", interval(ZERO, ONE), x ** (s - 1) * (ONE - x) ** (t - 1)),
            call("gamma", s) * call("gamma", t) / call("gamma", s + t),
            positive(s, t),
        ),
    }


def classical(goal: Goal, name: str, values: tuple[Term, ...]) -> list[Goal]:
    """A formula of the table, with terms for its parameters."""
    require(name in formulas() and len(a_list(values)) == len(formulas()[name].parameters), "no such formula")
    parameters, left, right, conditions = formulas()[name]
    at = dict(zip(parameters, map(a_real, values)))
    needs = [*definedness(*values), *(substitute(condition, at) for condition in conditions)]
    return goal.forward(needs, substitute(relation(left, "==", right), at))


def gamma_identity(goal: Goal, name: str, order: int, point: Term) -> list[Goal]:
    """Euler's reflection formula or Legendre's duplication formula, in logarithms, differentiated `order` times."""
    x = variable("x")
    require(name in ("reflection", "duplication"), "no such identity")
    needs = [relation(a_real(point), ">", ZERO)]
    if name == "reflection":
        left, right = call("lngamma", x) + call("lngamma", ONE - x), ln(PI) - ln(call("sin", PI * x))
        needs.append(relation(point, "<", ONE))
    else:
        left = call("lngamma", x) + call("lngamma", x + HALF)
        right = call("lngamma", TWO * x) + (ONE - TWO * x) * ln(TWO) + ln(PI) / 2
    for _ in range(a_count(order, MAX_ORDER)):
        left, right = derivative(left, x.name), derivative(right, x.name)
    return goal.forward(needs, substitute(relation(left, "==", right), {x.name: point}))
