"""Just enough algebra to sample inside conditions: folding constants, and solving a relation for one variable."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from functools import lru_cache, reduce
from itertools import zip_longest
from typing import NamedTuple

from flint import fmpq

from proofcheck.kernel.language.functions import HALF, exp, literal, ln
from proofcheck.kernel.language.terms import ONE, TWO, ZERO, E, Term, call, fold, rational, variable
from proofcheck.numeric.with_arb import constant, fraction

_EXACT: dict[str, Callable[..., fmpq | None]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": lambda a, b: a / b if b else None,
    "neg": operator.neg,
    "abs": abs,
    "floor": lambda a: fmpq(a.floor()),
    "ceil": lambda a: fmpq(a.ceil()),
    "min": min,
    "max": max,
}
MINUS_ONE = -ONE
_KNOWN = {ln(ONE): ZERO, ln(E): ONE, exp(ZERO): ONE, exp(ONE): E}


def _exact_power(base: fmpq, power: fmpq) -> fmpq | None:
    if base.height_bits() * abs(power) > 64 or power.q > 64 or base < 0 and power.q > 1 or base == 0 and power <= 0:
        return None
    root = fmpq(base.p.root(int(power.q)), base.q.root(int(power.q))) if power.q > 1 else base
    return root**power.p if root**power.q == base else None


def _folded(op: str, values: list[fmpq]) -> fmpq | None:
    if op in ("pow", "sqrt"):
        return _exact_power(values[0], values[1] if op == "pow" else fmpq(1, 2))
    return _EXACT[op](*values) if op in _EXACT and all(value.height_bits() < 4000 for value in values) else None


def _chosen(term: Term) -> Term:
    """abs, min, max, floor or ceil of constants, when their values make the choice plain."""
    if term.op == "abs":
        value = constant(term.args[0])
        return term.args[0] if value > 0 else -term.args[0] if value < 0 else term
    if term.op in ("min", "max"):
        return (min if term.op == "min" else max)(term.args, key=lambda arg: constant(arg).mid())
    value = constant(term)
    return rational(fraction(value)) if value.is_exact() and abs(value) < 2**200 else term


def build(op: str, *args: Term) -> Term:
    """Like `call`, with constants folded. It may remove a pole, so it serves only to propose points."""
    if op == "neg" and args[0].op == "number" and args[0] is not ZERO:
        return -args[0]  # a decimal stays one
    values = [value for arg in args if (value := literal(arg)) is not None]
    if len(values) == len(args) and (value := _folded(op, values)) is not None:
        return rational(value)
    a, b = args[0], args[-1]
    if op in ("add", "sub") and b is ZERO or op in ("mul", "div", "pow") and b is ONE or op == "div" and a is ZERO:
        return a
    if op == "add" and a is ZERO or op == "mul" and a is ONE:
        return b
    if op == "sub" and a is b or op == "mul" and ZERO in args:
        return ZERO
    if op == "sub" and a is ZERO:
        return build("neg", b)
    if op in ("mul", "div") and b is MINUS_ONE or op == "mul" and a is MINUS_ONE:
        return build("neg", a if b is MINUS_ONE else b)
    if op == "neg" and a.op == "sub":
        return build("sub", *a.args[::-1])
    if op == "neg" and a.op == "neg":
        return a.args[0]
    if op == "neg" and a.op == "div" and a.args[0].op in ("neg", "sub"):
        return build("div", build("neg", a.args[0]), a.args[1])
    if op == "div" and b.op == "neg":
        return build("div", build("neg", a), b.args[0])
    if op == "pow" and b in (ZERO, HALF):
        return call("sqrt", a) if b is HALF else ONE
    term = Term(op, args)
    return _chosen(term) if op in ("abs", "min", "max", "floor", "ceil") and not term.free else _KNOWN.get(term, term)


def tidy(term: Term, values: dict[str, Term] | None = None) -> Term:
    """A term without sums, with values put for variables and constants folded."""
    memo = {variable(name): values[name] for name in term.free if name in values} if values else {}
    return fold(term, lambda node, args: build(node.op, *args) if args else node, memo)


def summands(term: Term) -> list[Term]:
    """The pieces that a term adds or subtracts, without their signs."""
    return [piece for arg in term.args for piece in summands(arg)] if term.op in ("add", "sub", "neg") else [term]


class Solution(NamedTuple):
    """gap >= 0 says that direction*(x - value) >= 0."""

    value: Term
    direction: Term


Polynomial = list[Term]  # its coefficients, the constant first
_Quotient = tuple[Polynomial, Polynomial]
_INVERSES: dict[str, Callable[[Term], Term]] = {  # of rising functions
    "ln": lambda c: build("exp", c),
    "exp": lambda c: build("ln", c),
    "log2": lambda c: build("pow", TWO, c),
    "sqrt": lambda c: build("mul", c, build("abs", c)),
    "sinh": lambda c: call("asinh", c),
    "asinh": lambda c: call("sinh", c),
    "tanh": lambda c: call("atanh", c),
    "atanh": lambda c: call("tanh", c),
}


def _combine(op: str, p: Polynomial, q: Polynomial) -> Polynomial:
    result = [build(op, a, b) for a, b in zip_longest(p, q, fillvalue=ZERO)]
    while len(result) > 1 and result[-1] is ZERO:
        result.pop()
    return result


def _product(p: Polynomial, q: Polynomial) -> Polynomial:
    rows = [[ZERO] * degree + [build("mul", a, b) for b in q] for degree, a in enumerate(p)]
    return reduce(lambda so_far, row: _combine("add", so_far, row), rows, [ZERO])


def _as_quotient(term: Term, unknown: Term, name: str) -> _Quotient | None:
    """The term as a quotient of polynomials of degree at most two in `unknown`, which holds every `name`."""
    if term is unknown or name not in term.free:
        return [ZERO, ONE] if term is unknown else [term], [ONE]
    parts = [part for arg in term.args if (part := _as_quotient(arg, unknown, name))]
    if not _is_arithmetic(term, True) or len(parts) < len(term.args):
        return None
    (a, b), (c, d) = parts[0], parts[-1]
    if term.op == "neg":
        top, bottom = _combine("sub", [ZERO], a), b
    elif term.op in ("add", "sub") and b == d:
        top, bottom = _combine(term.op, a, c), b
    elif term.op in ("add", "sub"):
        top, bottom = _combine(term.op, _product(a, d), _product(c, b)), _product(b, d)
    elif term.op == "div" and len(c) == 1:
        top, bottom = [build("div", coefficient, c[0]) for coefficient in _product(a, d)], b
    else:
        c, d = {"mul": (c, d), "div": (d, c), "pow": (a, b)}[term.op]
        top, bottom = _product(a, c), _product(b, d)
    return (top, bottom) if max(len(top), len(bottom)) <= 3 else None


def _is_arithmetic(term: Term, squares: bool) -> bool:
    return term.op in ("add", "sub", "neg", "mul", "div") or squares and term.op == "pow" and term.args[1] is TWO


def _unknowns(term: Term, name: str, squares: bool) -> Iterator[Term]:
    if name in term.free and _is_arithmetic(term, squares):
        for arg in term.args:
            yield from _unknowns(arg, name, squares)
    elif name in term.free:
        yield term


@lru_cache(maxsize=1 << 13)
def solve(gap: Term, name: str, branch: int, equation: bool = False) -> tuple[Solution, ...]:
    """Bounds on a variable that follow from gap >= 0, or its value where gap == 0; nothing if that is too hard.

    Where the answer depends on a sign (of a denominator, of a square root), `branch` is taken for it. 0 gives up.
    """
    for squares in (False, True) if gap.size < 1500 else ():
        unknown, *others = dict.fromkeys(_unknowns(gap, name, squares))
        if others or not (quotient := _as_quotient(gap, unknown, name)):
            continue
        top, bottom = quotient
        sign = rational(1 if len(bottom) == 1 else branch)
        return tuple(
            solution
            for value, direction in (_roots(top, branch, equation) if sign is not ZERO else [])
            for solution in _inverted(unknown, value, build("mul", sign, direction), name, branch, equation)
        )
    return ()


def _roots(top: Polynomial, branch: int, equation: bool) -> list[Solution]:
    if len(top) < 3:
        return [Solution(build("neg", build("div", *top)), top[1])] if len(top) == 2 else []
    c, b, a = top
    middle = build("neg", build("div", b, build("mul", TWO, a)))
    radius = build("sqrt", build("sub", build("pow", middle, TWO), build("div", c, a)))
    return [
        Solution(build("add" if side > 0 else "sub", middle, radius), build("mul", rational(side), a))
        for side in _sides(a, branch, equation)
    ]


def _sides(direction: Term, branch: int, equation: bool) -> list[int]:
    """|u| <= r gives two bounds, but |u| >= r and |u| == r need a choice of side."""
    inside = not equation and not direction.free and constant(direction) < 0
    return [1, -1] if inside else [branch] if branch else []


def _inverted(unknown: Term, value: Term, direction: Term, name: str, branch: int, equation: bool) -> list[Solution]:
    """Go on from direction*(unknown - value) >= 0."""
    if unknown.op == "variable":
        return [Solution(value, direction)]
    return [
        Solution(solution.value, build("mul", build("mul", direction, factor), solution.direction))
        for inner, target, factor in _undone(unknown, value, _sides(direction, branch, equation), name)
        if name in (gap := build("sub", inner, target)).free
        for solution in solve(gap, name, branch, equation)
    ]


def _undone(unknown: Term, value: Term, sides: list[int], name: str) -> list[tuple[Term, Term, Term]]:
    """Comparisons (inner, target, a factor of the direction) that stand for comparing `unknown` with `value`."""
    inner, power = unknown.args[0], unknown.args[-1]
    if unknown.op in _INVERSES:
        return [(inner, _INVERSES[unknown.op](value), ONE)]
    if unknown.op == "abs":
        return [(build("mul", rational(side), inner), value, ONE) for side in sides]
    if unknown.op == ("max" if len(sides) == 2 else None):
        return [(arg, value, ONE) for arg in unknown.args]
    if unknown.op != "pow" or name in inner.free & power.free:
        return []
    if name in power.free:
        return [(power, build("div", build("ln", value), build("ln", inner)), build("ln", inner))]
    if not value.free and constant(value) < 0 and (odd := literal(power)) is not None and odd.q == 1 and odd.p % 2:
        return [(inner, -build("pow", build("neg", value), build("div", ONE, power)), power)]
    root, whole = build("pow", value, build("div", ONE, power)), literal(power)
    if whole is not None and whole > 0 and (whole / 2).q == 1:
        return [(build("mul", rational(side), inner), root, ONE) for side in sides]
    return [(inner, root, power)]
