"""The solver: an equation or an inequality, for one variable. A solution is a proposal, which may be spurious.

Each step finds the one part that holds the variable, solves a polynomial of degree at most two for it, and undoes that
part's function. `solve` and `isolate` read the polynomial off the term as it is written. `zeros` reads it off a normal
form, so it can factor and merge logarithms first.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import zip_longest
from math import gcd
from typing import NamedTuple

from proofcheck.kernel.algebra.context import Context
from proofcheck.kernel.algebra.polynomials import Generator, Poly, factor
from proofcheck.kernel.algebra.ratios import Ratio
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.functions import literal
from proofcheck.kernel.language.terms import ONE, PI, TWO, ZERO, Term, call, rational, substitute, variable

from .polynomials import generators_with, logarithm_groups, quotient, variables_in
from .simplify import build, is_negative

Coefficients = list[Term]  # of a polynomial, the constant first
_Quotient = tuple[Coefficients, Coefficients]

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
# Some arguments at which a function may take a value. They give no bound, and need not be all that there are.
_PREIMAGES: dict[str, Callable[[Term], list[Term]]] = {
    "sqrt": lambda c: [build("pow", c, TWO)],
    "atan": lambda c: [build("tan", c)],
    "asin": lambda c: [build("sin", c)],
    "sin": lambda c: [build("asin", c), build("sub", PI, build("asin", c))],
    "cos": lambda c: [call("acos", c), -call("acos", c)],
}


class Solution(NamedTuple):
    """gap >= 0 says that direction*(x - value) >= 0."""

    value: Term
    direction: Term


@lru_cache(maxsize=1 << 13)
def solve(gap: Term, name: str, branch: int, equation: bool = False) -> tuple[Solution, ...]:
    """Bounds on a variable that follow from gap >= 0, or its value where gap == 0; nothing if that is too hard.

    Where the answer depends on a sign (of a denominator, of a square root), `branch` is taken for it. 0 gives up.
    """
    return tuple(_Solver(name, branch, equation).solve(gap))


def isolate(term: Term, name: str, value: Term) -> Term | None:
    """One value of the variable at which the term may equal `value`. Signs are taken on trust."""
    return next((solution.value for solution in _Solver(name).compare(term, value)), None)


def zeros(context: Context, poly: Poly, name: str) -> list[Term]:
    """Values of the variable at which the polynomial may vanish, on every branch."""
    return list(dict.fromkeys(solution.value for solution in _Solver(name, context=context).factor_by_factor(poly)))


@dataclass(frozen=True)
class _Solver:
    name: str
    branch: int | None = None  # None follows every branch of an equation
    equation: bool = True
    context: Context | None = None  # for normal forms

    def compare(self, term: Term, value: Term) -> list[Solution]:
        """Go on from term - value >= 0."""
        if self.context is None or term.op == "variable":
            return self.solve(build("sub", term, value))
        given = variable(f"given_value_{term.depth}")  # the value may have no normal form
        found = self.factor_by_factor(self.context.normal(term - given).top)
        return [solution._replace(value=substitute(solution.value, {given.name: value})) for solution in found]

    def solve(self, gap: Term) -> list[Solution]:
        for squares in (False, True) if gap.size < 1500 and self.name in gap.free else ():
            unknown, *others = dict.fromkeys(_unknowns(gap, self.name, squares))
            if not others and (found := _as_quotient(gap, unknown, self.name)):
                top, bottom = found
                sign = 1 if len(bottom) == 1 or self.branch is None else self.branch
                return self.polynomial(top, unknown, rational(sign)) if sign else []
        return []

    def polynomial(self, coefficients: Coefficients, unknown: Term, sign: Term = ONE) -> list[Solution]:
        return [
            solution
            for value, direction in self.roots(coefficients)
            for solution in self.inverted(unknown, value, build("mul", sign, direction))
        ]

    def roots(self, coefficients: Coefficients) -> list[Solution]:
        if len(coefficients) == 2:
            return [Solution(build("neg", build("div", *coefficients)), coefficients[1])]
        if len(coefficients) != 3:
            return []
        c, b, a = coefficients
        middle = build("neg", build("div", b, build("mul", TWO, a)))
        radius = build("sqrt", build("sub", build("pow", middle, TWO), build("div", c, a)))
        return [
            Solution(build("add" if side > 0 else "sub", middle, radius), build("mul", rational(side), a))
            for side in self.sides(a)
        ]

    def sides(self, direction: Term) -> list[int]:
        """|u| <= r gives two bounds, but |u| >= r and |u| == r need a choice of side."""
        if self.branch is None or not self.equation and is_negative(direction):
            return [1, -1]
        return [self.branch] if self.branch else []

    def inverted(self, unknown: Term, value: Term, direction: Term = ONE) -> list[Solution]:
        """Go on from direction*(unknown - value) >= 0."""
        if unknown.op == "variable":
            return [Solution(value, direction)]
        return [
            Solution(solution.value, build("mul", build("mul", direction, turn), solution.direction))
            for inner, target, turn in self.undone(unknown, value, self.sides(direction))
            for solution in self.compare(inner, target)
        ]

    def undone(self, unknown: Term, value: Term, sides: list[int]) -> list[tuple[Term, Term, Term]]:
        """Comparisons (inner, target, a factor of the direction) that stand for comparing `unknown` with `value`."""
        inner = unknown.argument
        if self.branch is None and unknown.op in _PREIMAGES:
            return [(inner, target, ONE) for target in _PREIMAGES[unknown.op](value)]
        if unknown.op in _INVERSES:
            return [(inner, _INVERSES[unknown.op](value), ONE)]
        if unknown.op == "abs":
            return [(build("mul", rational(side), inner), value, ONE) for side in sides]
        if unknown.op == "max" and len(sides) == 2:
            return [(arg, value, ONE) for arg in unknown.args]
        return self.undone_power(unknown.base, unknown.exponent, value, sides) if unknown.op == "pow" else []

    def undone_power(self, base: Term, power: Term, value: Term, sides: list[int]) -> list[tuple[Term, Term, Term]]:
        if self.name in power.free:
            logarithm = build("ln", base)
            return [] if self.name in base.free else [(power, build("div", build("ln", value), logarithm), logarithm)]
        inverse, n = build("div", ONE, power), literal(power)
        root = build("pow", value, inverse)
        if n is not None and n.q == 1 and n.p % 2:  # a power 1/3 is only defined from 0 up
            below = -build("pow", build("neg", value), inverse)
            roots = [root, below] if self.branch is None else [below if is_negative(value) else root]
            return [(base, each, power) for each in roots]
        if n is not None and n.q == 1 and n > 0:
            return [(build("mul", rational(side), base), root, ONE) for side in sides]
        return [(base, root, power)]

    # From a normal form

    def factor_by_factor(self, poly: Poly) -> list[Solution]:
        found: list[Solution] = []
        with suppress(Rejected):
            for base, _ in factor(poly)[1] if len(poly) else ():
                found += self.irreducible(base)
        return found

    def irreducible(self, poly: Poly) -> list[Solution]:
        generators = generators_with(poly, self.name)
        ops = {atom.term.op for atom, _ in generators}
        if not generators or "pow" in ops:  # (-1)^n
            return []
        if len(generators) == 1:
            return self.in_one_generator(poly, generators[0])
        if ops == {"ln"}:
            return self.merging_logarithms(poly)
        return self.taking_logarithms(poly) if len(poly) == 2 and not ops <= {"ln", "variable"} else []

    def in_one_generator(self, poly: Poly, generator: Generator) -> list[Solution]:
        """A polynomial in a power of the generator: x^4 - 3 x^2 + 1 is a quadratic."""
        (atom, root), coefficients = generator, poly.coefficients(generator[0])
        step = gcd(*(k for k, c in enumerate(coefficients) if len(c)))
        c = coefficients[::step]
        if len(c) == 2:
            values = [quotient(-c[0], c[1])]
        else:
            values = [found.value for found in self.roots([p.term for p in c])] if sum(map(len, c)) <= 14 else []
        if step > 1:
            x = variable(self.name)  # it stands for the generator here
            values = [found.value for value in values for found in self.inverted(x**step, value)]
        undo = self.compare if atom.radicand else self.inverted
        return [found for value in values for found in undo(atom.term, build("pow", value, rational(root)))]

    def merging_logarithms(self, poly: Poly) -> list[Solution]:
        """c ln(u) + r == 0, where only u holds the variable."""
        groups = [(c, u) for c, u in logarithm_groups(poly) if self.name in u.free]
        if self.context is None or len(groups) != 1 or self.name in variables_in(groups[0][0]):
            return []
        c, u = groups[0]
        rest = (Ratio(poly) - Ratio(c) * self.context.normal(call("ln", u))).top
        return [] if self.name in variables_in(rest) else self.compare(u, build("exp", quotient(-rest, c)))

    def taking_logarithms(self, poly: Poly) -> list[Solution]:
        """Of two terms that cancel, if that leaves the variable in one place."""
        assert self.context is not None
        (a, m), (b, n) = poly.monomials()
        logarithms = self.context.normal(call("ln", m.times(-a / b).term / n.term)).top
        left = generators_with(logarithms, self.name)
        return self.factor_by_factor(logarithms) if len(left) == 1 and left[0][0].term.op != "exp" else []


# Reading a quotient of polynomials off a term


def _combine(op: str, p: Coefficients, q: Coefficients) -> Coefficients:
    result = [build(op, a, b) for a, b in zip_longest(p, q, fillvalue=ZERO)]
    while len(result) > 1 and result[-1] is ZERO:
        result.pop()
    return result


def _product(p: Coefficients, q: Coefficients) -> Coefficients:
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
    return term.op in ("add", "sub", "neg", "mul", "div") or squares and term.op == "pow" and term.exponent is TWO


def _unknowns(term: Term, name: str, squares: bool) -> Iterator[Term]:
    if name in term.free and _is_arithmetic(term, squares):
        for arg in term.args:
            yield from _unknowns(arg, name, squares)
    elif name in term.free:
        yield term
