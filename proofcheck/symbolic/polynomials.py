"""Looking at the kernel's polynomials: their variables, their linear parts and their logarithms."""

from __future__ import annotations

from functools import lru_cache, reduce

from flint import fmpq

from proofcheck.kernel.algebra.polynomials import Atom, Generator, Poly, expand, factor
from proofcheck.kernel.language.terms import Term, rational, variable


@lru_cache(maxsize=1 << 12)
def variables_in(poly: Poly) -> tuple[str, ...]:
    return tuple(sorted({name for atom, _ in poly.generators for name in atom.term.free}))


def generators_with(poly: Poly, name: str) -> list[Generator]:
    return [generator for generator in poly.generators if name in generator[0].term.free]


def linear_parts(poly: Poly, name: str) -> tuple[Poly, Poly] | None:
    """b and a, if the polynomial is a x + b and neither holds x."""
    if generators_with(poly, name) != [(atom := Atom(variable(name)), 1)]:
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
        return Poly.ONE, part
    common = expand(tuple(pair for pair in factor(part)[1] if all(a not in functions for a, _ in pair[0].generators)))
    return common, part.over(common) or part


def logarithm_groups(poly: Poly) -> list[tuple[Poly, Term]]:
    """Pairs (c, u) such that the polynomial's terms that are linear in a logarithm add up to the sum of c ln(u)."""
    groups: dict[Poly, list[tuple[fmpq, Term]]] = {}
    for atom, root in poly.generators:
        if atom.term.op == "ln" and root == 1 and len(coefficients := poly.coefficients(atom)) == 2:
            number, primitive = coefficients[1].primitive()
            groups.setdefault(primitive, []).append((number, atom.term.argument))
    found = []
    for primitive, members in groups.items():
        unit = abs(reduce(fmpq.gcd, (number for number, _ in members)))
        if all(abs(number / unit) <= 12 for number, _ in members):
            unit *= 1 if members[0][0] > 0 else -1
            powers = [base if number == unit else base ** rational(number / unit) for number, base in members]
            found.append((primitive.times(unit), reduce(Term.__mul__, powers)))
    return found
