"""Relations as linear forms in the unknowns: entries of the Gram matrix, values of functions, norms, and products of
these. The coefficients are rational functions of the parameters.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import NamedTuple

from proofcheck.kernel.algebra.polynomials import Atom, Generator
from proofcheck.kernel.algebra.ratios import Ratio
from proofcheck.kernel.algebra.signs import difference
from proofcheck.kernel.language.terms import Term
from proofcheck.prove.sums.shapes import families_in

from .algebra import Monomial, add_to, atoms_below, atoms_of, collected
from .coordinates import has_vectors
from .setting import Setting

Factor = Generator | tuple[Atom, Atom]  # an unknown number, or the inner product of two base vectors
Key = tuple[Factor, ...]  # a monomial in them
Form = dict[Key, Ratio]


class Column(NamedTuple):
    form: Form
    sign: str  # of the form: "==", ">=" or ">"
    cost: float = 1.0


def key_of(*factors: Factor) -> Key:
    return tuple(
        sorted(
            factors, key=lambda pair: (pair[0].order, (pair[1],) if isinstance(pair[1], int) else (0, pair[1].order))
        )
    )


def inner_product(u: Atom, v: Atom) -> Key:
    return ((u, v) if u.order <= v.order else (v, u),)


class Forms:
    """An atom that speaks of vectors or of a function is an unknown, unless it divides something or scales a vector."""

    def __init__(
        self, setting: Setting, links: Iterable[Term], numbers: Collection[Atom], fixed: Collection[Atom]
    ) -> None:
        """`numbers` are further unknowns, and `fixed` further parameters."""
        self.setting, self.numbers, self.fixed = setting, numbers, dict.fromkeys(fixed)
        self.functions = {prefix + name for name in setting.points for prefix in ("", "∇")}
        vectors = [setting.at_coordinate(p) for each in setting.points.values() for p in each if p.op == "tuple"]
        pending = [setting.reduced(difference(link)[0]) for link in links]
        for vector in vectors:
            pending += self._fix(collected(setting.reduced(vector), setting.has_coordinate))
        seen: set[Atom] = set()
        for ratio in pending:
            self.fixed |= dict.fromkeys(atoms_below(ratio))
            for atom in (atom for atom in atoms_of(ratio) if atom not in seen):
                seen.add(atom)
                pending += self._fix(setting.products_in(atom) or {})

    def _fix(self, coefficients: dict[Monomial, Ratio]) -> list[Ratio]:
        self.fixed |= dict.fromkeys(atom for ratio in coefficients.values() for atom in atoms_of(ratio))
        return list(coefficients.values())

    def is_unknown(self, atom: Atom) -> bool:
        speaks = atom in self.numbers or has_vectors(atom.term) or not self.functions.isdisjoint(families_in(atom.term))
        return speaks and atom not in self.fixed

    def gram(self, atom: Atom) -> Form:
        """A quadratic sum over the coordinates, in the inner products of base vectors."""
        return {
            inner_product(u, v): weight for ((u, _), (v, _)), weight in (self.setting.products_in(atom) or {}).items()
        }

    def of(self, ratio: Ratio) -> Form:
        total: Form = {}
        for monomial, weight in collected(self.setting.equations.reduced(ratio), self.is_unknown).items():
            product: Form = {(): weight}
            for atom, root in monomial:
                factor = (
                    self.gram(atom) if root == 1 and self.setting.is_quadratic(atom) else {((atom, root),): Ratio.ONE}
                )
                product, earlier = {}, product
                for key, value in earlier.items():
                    add_to(product, {key_of(*key, *other): own for other, own in factor.items()}, value)
            add_to(total, product)
        return total

    def of_link(self, link: Term, cost: float = 1.0) -> Column:
        sign = "==" if link.sign == "==" else ">=" if "=" in link.sign else ">"
        return Column(self.of(self.setting.normal(difference(link)[0])), sign, cost)

    def fixed_sums(self) -> dict[Atom, Column]:
        """A sum that serves as a parameter still has its value in the Gram matrix."""
        sums = filter(self.setting.is_quadratic, self.fixed)
        return {atom: Column(add_to({(): Ratio.of(atom)}, self.gram(atom), -Ratio.ONE), "==") for atom in sums}

    def squared(self, root: Generator) -> Column:
        """The square of a root is a monomial of its own, which this equation ties to what is under the root."""
        return Column(add_to({(root, root): Ratio.ONE}, self.of(Ratio.of(*root) ** 2), -Ratio.ONE), "==", 0.1)
