"""A goal as a sum of radicals, each the root of a rational function, and a rational rest."""

from __future__ import annotations

from functools import reduce
from math import lcm
from typing import NamedTuple

from flint import fmpq

from proofcheck.kernel.algebra.polynomials import Atom, Poly, factor
from proofcheck.kernel.algebra.ratios import Ratio
from proofcheck.kernel.language.functions import literal
from proofcheck.kernel.language.terms import ZERO, Term, rational
from proofcheck.symbolic.simplify import build, product_of

Powers = dict[Poly, int]


class Radical(NamedTuple):
    """A rational function times a product of roots, which may be empty."""

    coefficient: Ratio
    roots: Poly

    @property
    def order(self) -> int:
        """The least power of it that is rational."""
        return lcm(*(root for _, root in self.roots.generators))

    @property
    def value(self) -> Ratio:
        return self.coefficient * Ratio(self.roots)

    @property
    def term(self) -> Term:
        return build("mul", factored(self.coefficient), self.roots.term)

    def __neg__(self) -> Radical:
        return Radical(-self.coefficient, self.roots)

    def power(self, k: int) -> Ratio:
        return self.coefficient**k * Ratio(self.roots**k)


def is_root(term: Term) -> bool:
    return term.op in ("sqrt", "cbrt") or term.op == "pow" and (n := literal(term.exponent)) is not None and n.q > 1


def has_roots(poly: Poly) -> bool:
    """Roots of numbers do not count."""
    return any(root > 1 and not atom.constant for atom, root in poly.generators)


def powers_in(ratio: Ratio) -> tuple[fmpq, Powers]:
    """A number and powers, some of them negative, whose product is the ratio."""
    number, factors = factor(ratio.top)
    return number, dict(factors) | {base: -power for base, power in ratio.bottom}


def written(number: fmpq, powers: Powers) -> Term:
    return product_of(number, {base.term: power for base, power in powers.items() if power})


def factored(ratio: Ratio) -> Term:
    return ZERO if ratio.is_zero else written(*powers_in(ratio))


def sum_of(terms: list[Term]) -> Term:
    return reduce(lambda a, b: build("add", a, b), terms, ZERO)


def to_the(term: Term, power: int) -> Term:
    return build("pow", term, rational(power))


def radicals_of(f: Ratio) -> list[Radical] | None:
    """One for each product of roots. None if a root is under another, or in a sum below the line."""
    roots = [atom for atom, root in f.top.generators if root > 1]
    if any(has_roots(poly) for poly in (*(base for base, _ in f.bottom), *filter(None, (a.radicand for a in roots)))):
        return None
    groups = {Poly.ONE: f.top}
    for atom in roots:
        groups = {key * power: part for key, poly in groups.items() for power, part in _by_root(poly, atom).items()}
    return [Radical(Ratio(poly) * Ratio(Poly.ONE, f.bottom), key) for key, poly in groups.items() if len(poly)]


def _by_root(poly: Poly, atom: Atom) -> dict[Poly, Poly]:
    """The coefficient of each proper power of the atom's root. Whole powers of the atom stay in it."""
    root, parts = dict(poly.generators).get(atom, 1), dict[Poly, Poly]()
    for degree, coefficient in enumerate(poly.coefficients(atom)) if root > 1 else [(0, poly)]:
        if len(coefficient):
            key = Poly.of(atom, root) ** (degree % root) if root > 1 else Poly.ONE
            whole = Poly.of(atom) ** (degree // root) if degree >= root else Poly.ONE
            parts[key] = parts.get(key, Poly.ZERO) + coefficient * whole
    return parts
