"""Solving an equation for one variable, by formula. A solution is only a proposal: it may be undefined, or spurious."""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache, reduce
from math import gcd

from flint import fmpq

from proofcheck.kernel.algebra.context import Context
from proofcheck.kernel.algebra.polynomials import UNITY, Atom, Generator, Poly, expand, factor
from proofcheck.kernel.algebra.ratios import Ratio
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.terms import PI, Term, call, rational, substitute, variable

_GIVEN = variable("given_value")
_INVERSES = {
    "ln": lambda y: [call("exp", y)],
    "exp": lambda y: [call("ln", y)],
    "atan": lambda y: [call("tan", y)],
    "asin": lambda y: [call("sin", y)],
    "sin": lambda y: [call("asin", y), PI - call("asin", y)],
    "cos": lambda y: [call("acos", y), -call("acos", y)],
}


@lru_cache(maxsize=1 << 12)
def names_in(poly: Poly) -> tuple[str, ...]:
    return tuple(sorted({name for atom, _ in poly.generators for name in atom.term.free}))


def moving(poly: Poly, name: str) -> list[Generator]:
    return [generator for generator in poly.generators if name in generator[0].term.free]


def linear_parts(poly: Poly, name: str) -> tuple[Poly, Poly] | None:
    """b and a, if the polynomial is a x + b and neither holds x."""
    if moving(poly, name) != [(atom := Atom(variable(name)), 1)]:
        return None
    coefficients = poly.coefficients(atom)
    return (coefficients[0], coefficients[1]) if len(coefficients) == 2 else None


def quotient(top: Poly, bottom: Poly) -> Term:
    number, primitive = bottom.primitive()
    top = top.times(1 / number)
    return top.term / primitive.term if primitive.generators else top.term


@lru_cache(maxsize=1 << 12)
def function_part(poly: Poly) -> tuple[Poly, Poly]:
    """The terms that hold a function, as a common factor without functions times the rest."""
    functions = [atom for atom, _ in poly.generators if atom.term.args and not atom.constant]
    plain = reduce(lambda rest, atom: rest.coefficients(atom)[0], functions, poly)
    if not len(part := poly - plain) or len(part) > 200:
        return UNITY, part
    common = expand(tuple(pair for pair in factor(part)[1] if all(a not in functions for a, _ in pair[0].generators)))
    return common, part.over(common) or part


def logarithm_groups(poly: Poly) -> list[tuple[Poly, Term]]:
    """Pairs (c, u) such that the polynomial's terms that are linear in a logarithm add up to the sum of c ln(u)."""
    groups: dict[Poly, list[tuple[fmpq, Term]]] = {}
    for atom, root in poly.generators:
        if atom.term.op == "ln" and root == 1 and len(coefficients := poly.coefficients(atom)) == 2:
            number, primitive = coefficients[1].primitive()
            groups.setdefault(primitive, []).append((number, atom.term.args[0]))
    found = []
    for primitive, members in groups.items():
        unit = abs(reduce(fmpq.gcd, (number for number, _ in members)))
        if all(abs(number / unit) <= 12 for number, _ in members):
            unit *= 1 if members[0][0] > 0 else -1
            powers = [base if number == unit else base ** rational(number / unit) for number, base in members]
            found.append((primitive.times(unit), reduce(Term.__mul__, powers)))
    return found


def solutions(context: Context, poly: Poly, name: str) -> list[Term]:
    found: list[Term] = []
    with suppress(Rejected):
        for base, _ in factor(poly)[1] if len(poly) else ():
            found += _solve(context, base, name)
    return list(dict.fromkeys(found))


def _solve(context: Context, poly: Poly, name: str) -> list[Term]:
    generators = moving(poly, name)
    if any(atom.term.op == "pow" for atom, _ in generators):  # (-1)^n
        return []
    if len(generators) == 1:
        atom, root = generators[0]
        powers = [value ** rational(root) if root > 1 else value for value in _roots(poly.coefficients(atom))]
        return [solution for value in powers for solution in _invert(context, atom.term, value, name)]
    if generators and all(atom.term.op == "ln" for atom, _ in generators):
        groups = [(c, u) for c, u in logarithm_groups(poly) if name in u.free]
        if len(groups) == 1 and name not in names_in(groups[0][0]):
            (c, u), *_ = groups
            rest = (Ratio(poly) - Ratio(c) * context.normal(call("ln", u))).top
            return [] if name in names_in(rest) else _invert(context, u, call("exp", quotient(-rest, c)), name)
    if len(poly) == 2 and generators and any(atom.term.op != "ln" and atom.term.args for atom, _ in generators):
        (a, m), (b, n) = poly.monomials()
        logs = context.normal(call("ln", m.times(-a / b).term / n.term)).top
        return (
            solutions(context, logs, name)
            if all(atom.term.op != "exp" for atom, _ in moving(logs, name)) and len(moving(logs, name)) == 1
            else []
        )
    return []


def _roots(coefficients: list[Poly]) -> list[Term]:
    step = gcd(*(k for k, c in enumerate(coefficients) if len(c)))
    c = coefficients[::step]
    if len(c) == 2:
        values = [quotient(-c[0], c[1])]
    elif len(c) == 3 and sum(map(len, c)) <= 14:
        root = call("sqrt", (c[1] * c[1] - (c[0] * c[2]).times(4)).term)
        values = [((-c[1]).term + root) / c[2].times(2).term, ((-c[1]).term - root) / c[2].times(2).term]
    else:
        return []
    if step == 1:
        return values
    power = rational(fmpq(1, step))
    return [root for v in values for root in (v**power, -(v**power) if step % 2 == 0 else -((-v) ** power))]


def _invert(context: Context, term: Term, value: Term, name: str) -> list[Term]:
    """Solutions of term = value, where the value is free of the variable."""
    if term.op == "variable":
        return [value]
    if term.op in _INVERSES:
        return [x for inner in _INVERSES[term.op](value) for x in _invert(context, term.args[0], inner, name)]
    if term.op not in ("add", "sub", "mul", "div", "neg", "pow", "sqrt"):
        return []
    given = variable(f"{_GIVEN.label}_{term.depth}")
    return [substitute(x, {given.label: value}) for x in solutions(context, context.normal(term - given).top, name)]
