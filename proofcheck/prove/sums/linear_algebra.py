"""Linear algebra on the bodies of sums, with coefficients that do not depend on the index. It only proposes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TypeVar

from proofcheck.kernel.algebra.context import Context
from proofcheck.kernel.algebra.polynomials import Atom, Poly, expand, factor, in_order
from proofcheck.kernel.algebra.ratios import Ratio
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.functions import literal
from proofcheck.kernel.language.terms import (
    Term,
    fold,
    is_aggregate,
    rational,
    variable,
)
from proofcheck.symbolic.simplify import has_gamma

from .shapes import canonical

Vector = dict[Term, Ratio]  # the coefficient of each monomial in the parts that depend on the index
K = TypeVar("K")
_STAND_IN = "stand_in"


def _inverse(x: Ratio) -> Ratio:
    if x.is_zero:
        raise Rejected("division by zero")
    number, factors = factor(x.top)
    return Ratio(expand(x.bottom).times(1 / number), in_order(dict(factors)))


class FormalAlgebra:
    """Normal forms that ask nothing: what the context cannot expand is left as it is, and every division is allowed."""

    def __init__(self, context: Context, index: str = "") -> None:
        self.context, self.index = context, index
        self.stand_ins: dict[Term, Term] = {}

    def ratio(self, term: Term) -> Ratio:
        power = literal(term.exponent) if term.op == "pow" else None
        if term.op in ("add", "sub", "mul", "div"):
            a, b = map(self.ratio, term.args)
            return (
                a + b
                if term.op == "add"
                else a - b
                if term.op == "sub"
                else a * (b if term.op == "mul" else _inverse(b))
            )
        if term.op == "neg":
            return -self.ratio(term.argument)
        if power is not None and power.q == 1 and 0 < abs(power) <= 8:
            base = self.ratio(term.base)
            return (base if power > 0 else _inverse(base)) ** int(abs(power))
        try:
            return self.stand_in(term) if is_aggregate(term) or has_gamma(term) else self.context.normal(term)
        except Rejected:
            return self.stand_in(term)

    def stand_in(self, term: Term) -> Ratio:
        indices = (rational(len(self.stand_ins)), *([variable(self.index)] if self.index in term.free else []))
        return Ratio.of(Atom(self.stand_ins.setdefault(canonical(term), Term("entry", indices, _STAND_IN))))

    def written(self, term: Term) -> Term:
        originals = {stand_in: original for original, stand_in in self.stand_ins.items()}
        return fold(term, lambda part, args: Term(part.op, tuple(args), part.label), originals)

    def expanded(self, term: Term) -> Term:
        try:
            return self.written(self.ratio(term).term)
        except Rejected:
            return term

    def moves(self, poly: Poly) -> bool:
        return any(self.index in atom.term.free for atom, _ in poly.generators)

    def vector(self, value: Ratio) -> Vector:
        """The denominator's moving part goes with the monomials."""
        below = tuple(pair for pair in value.bottom if self.moves(pair[0]))
        still = Ratio(Poly.ONE, tuple(pair for pair in value.bottom if pair not in below))
        found: Vector = {}
        for degrees, number in value.top.raw.terms():
            moving, fixed = Ratio(Poly.ONE, below), still.times(number)
            for (atom, root), degree in zip(value.top.generators, degrees):
                power = Ratio.of(atom, root) ** int(degree)
                moving, fixed = (moving * power, fixed) if self.index in atom.term.free else (moving, fixed * power)
            found[moving.term] = found.get(moving.term, Ratio.of(0)) + fixed
        return {monomial: coefficient for monomial, coefficient in found.items() if not coefficient.is_zero}

    def monomials(self, term: Term) -> list[tuple[Term, Term]]:
        """Pairs of a coefficient and a monomial."""
        return [(self.written(c.term), self.written(unit)) for unit, c in self.vector(self.ratio(term)).items()]

    def vectors(self, terms: Sequence[Term]) -> list[Vector]:
        """Over one denominator, so that a linear relation between the terms is one between the vectors."""
        values = [self.ratio(term) for term in terms]
        common: dict[Poly, int] = {}
        for base, power in (pair for value in values for pair in value.bottom if self.moves(pair[0])):
            common[base] = max(power, common.get(base, 0))
        return [self.vector(value * Ratio(expand(in_order(common)))) for value in values]

    def expressed(self, basis: Sequence[Term], targets: Sequence[Term]) -> Iterator[tuple[int, dict[int, Ratio]]]:
        """Each of the basis and the targets, by position, that is a combination of earlier members of the basis."""
        try:
            rows: list[tuple[Term, Vector, dict[int, Ratio]]] = []
            for place, vector in enumerate(self.vectors([*basis, *targets])):
                recipe: dict[int, Ratio] = {}
                for pivot, row, made_of in rows:
                    if pivot in vector:
                        multiple = vector[pivot] * _inverse(row[pivot])
                        vector, recipe = _less(vector, multiple, row), _less(recipe, -multiple, made_of)
                if not vector:
                    yield place, recipe
                elif place < len(basis):
                    pivot = min(vector, key=lambda unit: (vector[unit].number is None, -unit.size))
                    rows.append((pivot, vector, _less({place: Ratio.of(1)}, Ratio.of(1), recipe)))
        except Rejected:
            return

    def cleared(self, recipe: dict[int, Ratio]) -> tuple[Term, dict[int, Term]]:
        """A common denominator, and the coefficients times it."""
        bases = {base for coefficient in recipe.values() for base, _ in coefficient.bottom}
        powers = {base: max(dict(c.bottom).get(base, 0) for c in recipe.values()) for base in bases}
        scale = Ratio(expand(in_order(powers)))
        return self.written(scale.term), {place: self.written((c * scale).term) for place, c in recipe.items()}


def _less(a: dict[K, Ratio], multiple: Ratio, b: dict[K, Ratio]) -> dict[K, Ratio]:
    found = a | {place: a.get(place, Ratio.of(0)) - multiple * value for place, value in b.items()}
    return {place: value for place, value in found.items() if not value.is_zero}
