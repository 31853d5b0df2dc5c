"""Reading a summand as weight(k)*binomial(n, k)*x^k*y^(n - k), and the algebra of polynomial weights.

All of it is a guess from the spelling, which the kernel checks term by term.
"""

from __future__ import annotations

from collections.abc import Iterator
from math import comb, factorial
from typing import NamedTuple

from proofcheck.kernel.language.terms import ONE, ZERO, Term, body_at, call, fresh_variable, rational, substitute, total
from proofcheck.prove.sums.shapes import integer_value
from proofcheck.symbolic.simplify import build, folded, normal_form

MAX_DEGREE = 6


class Summand(NamedTuple):
    """It equals scale*weight*binomial(n, k)*x^k*y^(n - k). Only the body and the weight depend on k."""

    k: Term
    n: Term
    x: Term
    y: Term
    scale: Term
    weight: Term
    body: Term  # as it was written, but with k - shift for the index
    shift: int


def degree(term: Term, k: Term) -> float:
    """A bound on its degree as a polynomial in k. It is infinite for anything else."""
    if k.name not in term.free or term is k:
        return int(term is k)
    if term.op in ("add", "sub", "neg", "mul"):
        degrees = [degree(arg, k) for arg in term.args]
        return sum(degrees) if term.op == "mul" else max(degrees)
    if term.op == "div" and k.name not in term.right.free:
        return degree(term.left, k)
    if term.op in ("pow", "binomial") and (power := integer_value(term.args[1])) and power > 0:
        return power * degree(term.args[0], k)
    return float("inf")


def _at(term: Term, k: Term, value: Term | int) -> Term:
    return normal_form(substitute(term, {k.name: rational(value) if isinstance(value, int) else value}))


def slope(line: Term, k: Term) -> Term:
    return normal_form(_at(line, k, 1) - _at(line, k, 0))


def _factors(term: Term, is_above: bool = True) -> Iterator[tuple[Term, bool]]:
    """Each with whether it stands above the line."""
    if term.op in ("mul", "div"):
        yield from _factors(term.left, is_above)
        yield from _factors(term.right, is_above == (term.op == "mul"))
    elif term.op == "neg":
        yield -ONE, True
        yield from _factors(term.argument, is_above)
    else:
        yield term, is_above


def _power(base: Term | None, exponent: Term) -> Term:
    """None stands for e."""
    exponent = normal_form(exponent)
    return ONE if exponent is ZERO else call("exp", exponent) if base is None else build("pow", base, exponent)


def _coefficient(body: Term, k: Term) -> Term | None:
    """The first binomial coefficient above the line in which only the lower argument moves, and in step with k."""
    for factor, is_above in _factors(body):
        if is_above and factor.op == "binomial" and degree(factor.args[0], k) == 0 and degree(factor.args[1], k) == 1:
            return factor
    return None


def summand_of(whole: Term) -> Summand | None:
    k = fresh_variable(whole.index, whole)
    body = body_at(whole, k)
    if (coefficient := _coefficient(body, k)) is None:
        return None
    n, lower = coefficient.args
    if (shift := integer_value(lower - k)) is None and normal_form(lower + k - n) is not ZERO:
        return None
    if shift:
        body, coefficient = (substitute(term, {k.name: k - shift}) for term in (body, coefficient))
    factors = list(_factors(body))
    factors.remove((coefficient, True))
    x = y = scale = weight = ONE
    for factor, is_above in factors:
        op = "mul" if is_above else "div"
        base = factor.base if factor.op == "pow" else None
        if k.name not in factor.free:
            scale = build(op, scale, factor)
        elif factor.op in ("pow", "exp") and degree(base or ONE, k) == 0 and degree(factor.args[-1], k) == 1:
            exponent = factor.args[-1] if is_above else -factor.args[-1]
            first, last = _at(exponent, k, 0), _at(exponent, k, n)
            step = slope(exponent, k)
            if last is ZERO or (integer_value(step) or 0) < 0:  # so that a base which may be 0 stays above the line
                y, scale = build("mul", y, _power(base, -step)), build("mul", scale, _power(base, last))
            else:
                x, scale = build("mul", x, _power(base, step)), build("mul", scale, _power(base, first))
        else:
            weight = build(op, weight, factor)
    return Summand(k, n, x, y, scale, weight, body, shift or 0)


def _falling(top: Term, count: int) -> Term:
    result = ONE
    for j in range(count):
        result = build("mul", result, build("sub", top, rational(j)))
    return result


def stein_form(summand: Summand) -> tuple[Term, Term] | None:
    """A constant c and a polynomial f for which the weight is c + y*k*f(k) - x*(n - k)*f(k + 1).

    Write (k)_j for a falling factorial. Then f(k) = (k - 1)_j gives (x + y)*(k)_(j + 1) - x*(n - j)*(k)_j.
    """
    k, n, x, y, _, weight, *_ = summand
    if (top := degree(weight, k)) > MAX_DEGREE:
        return None
    values = [_at(weight, k, i) for i in range(int(top) + 1)]
    newton = [  # the weight's coefficient of each (k)_j
        normal_form(total([values[i] * ((-1) ** (j - i) * comb(j, i)) for i in range(j + 1)]) / factorial(j))
        for j in range(len(values))
    ]
    both, f = normal_form(x + y), {}
    if both is ZERO and top > 0:
        constant, f = ZERO, {j: -value / (x * (n - j)) for j, value in enumerate(newton) if value is not ZERO}
    else:
        constant = newton[-1]
        for j in reversed(range(len(values) - 1)):
            f[j] = build("div", constant, both)
            constant = folded(newton[j] + f[j] * x * (n - j))
    return constant, folded(total([ZERO, *(value * _falling(k - 1, j) for j, value in f.items())]))
