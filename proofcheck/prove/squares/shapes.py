"""The shape of a sum of squares: which monomials may be squared, times what, up to the problem's symmetries.

The identity sought is multiplier*target = parts + multiples of the equations. It need only hold once each side is added
up over the symmetries, so there is one equation for each orbit of monomials, and one family of parts for each orbit.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import combinations, combinations_with_replacement, islice
from math import prod
from operator import add, ge
from typing import NamedTuple

from flint import fmpq

from proofcheck.kernel.algebra.signs import ANY, POSITIVE
from proofcheck.prove.programmes.exact import Vector

from .forms import Form, Permutation, Point, Powers, Problem, degree, monomials, moved, permuted, terms_of
from .parts import gathered
from .solutions import Part, Squares

MAX_PRODUCTS = 60  # of sides
MAX_POSITIVES = 300


class Family(NamedTuple):
    """The parts with these factors, whose base is a combination of these monomials."""

    factors: tuple[Form, ...]
    product: Form  # of the factors, and of minus the target for a part of the multiplier
    halves: list[Powers]
    multiplies: bool  # it belongs to the multiplier
    is_positive: bool  # its only base is 1, and no factor is ever 0


class Shape:
    """For a multiplier of the `extra` degree. A `sparse` shape has no part that reaches beyond the target's terms."""

    def __init__(self, problem: Problem, extra: int, sparse: bool = False) -> None:
        self.problem, self.extra, self.sparse, self.one = problem, extra, sparse, problem.ring.constant(1)
        self.degree = max(degree(problem.target), 0) + extra
        self._orbits: dict[Powers, Powers] = {}

    # Equations

    def orbit(self, powers: Powers) -> Powers:
        """One monomial that stands for all its images."""
        if powers not in self._orbits:
            self._orbits |= {moved(powers, p): powers for p in self.problem.symmetries}
        return self._orbits[powers]

    def vector(self, terms: Iterable[tuple[Powers, fmpq]]) -> dict[Powers, fmpq]:
        total: dict[Powers, fmpq] = {}
        for powers, number in terms:
            key = self.orbit(powers)
            total[key] = total[key] + number if key in total else number
        return {key: number for key, number in total.items() if number}

    @cached_property
    def free(self) -> list[tuple[Form, Form, Vector]]:
        """Each equation with a monomial that multiplies it, and the product."""
        found = {}
        for equation in self.problem.equations:
            for powers in monomials(self.problem.size, self.degree - degree(equation)):
                monomial = self.problem.ring.term(1, powers)
                if vector := self.vector(terms_of(equation * monomial).items()):
                    found[str(sorted(vector.items()))] = equation, monomial, vector
        return list(found.values())

    # Families

    @cached_property
    def families(self) -> list[Family]:
        problem = self.problem
        parts = list(self._families(self.degree, False))
        if not problem.cutting and not problem.equations:
            parts = _within_reach(parts, problem.target * problem.ring.from_dict(self._any_multiplier))
        elif self.sparse:
            parts = _within_bounds(parts, problem.target, self.extra)
        multipliers = list(self._families(self.extra, True)) if problem.target else []
        positives = self._positives(self.degree, False) if problem.strict else self._positives(self.extra, True)
        return self._one_of_each_orbit([*positives, *multipliers, *parts])

    @property
    def _any_multiplier(self) -> dict[Powers, int]:
        return {powers: 3**k for k, powers in enumerate(monomials(self.problem.size, self.extra))}

    def _family(self, factors: Sequence[Form], halves: list[Powers], multiplies: bool, is_positive: bool) -> Family:
        whole = prod(factors, start=-self.problem.target if multiplies else self.one)
        return Family(tuple(factors), whole, halves, multiplies, is_positive)

    def _families(self, total: int, multiplies: bool) -> Iterator[Family]:
        """One for each product of distinct sides and signed coordinates."""
        problem, leading = self.problem, [next(iter(terms_of(equation))) for equation in self.problem.equations]
        for sides in self._products(total):
            classes: dict[Powers, list[Powers]] = defaultdict(list)
            for powers in monomials(problem.size, total - sum(map(degree, sides))):
                odd, half = tuple([k % 2 for k in powers]), tuple([k // 2 for k in powers])
                has_sign = not any(k and sign == ANY for k, sign in zip(odd, problem.signs))
                # An equation rewrites every multiple of its leading monomial.
                if has_sign and not any(all(map(ge, half, lead)) for lead in leading):
                    classes[odd].append(half)
            for odd, halves in classes.items():
                coordinates = [y for y, k in zip(problem.ring.gens(), odd) if k]
                yield self._family([*coordinates, *sides], halves, multiplies, False)

    def _products(self, total: int) -> list[tuple[Form, ...]]:
        """Of one side, of two, and so on, for as long as they are few."""
        found: list[tuple[Form, ...]] = [()]
        for count in range(1, len(self.problem.cutting) + 1):
            more = [sides for sides in combinations(self.problem.cutting, count) if sum(map(degree, sides)) <= total]
            if not more or count > 1 and len(found) + len(more) > MAX_PRODUCTS:
                break
            found += more
        return found

    def _positives(self, total: int, multiplies: bool) -> Iterator[Family]:
        """Products that are never 0. A strict goal needs one among the parts, and any other in the multiplier."""
        problem, constant = self.problem, [(0,) * self.problem.size]
        coordinates = [y for y, sign in zip(problem.ring.gens(), problem.signs) if sign == POSITIVE]
        others = [side.form for side in problem.sides if side.strict]
        if len(coordinates) < problem.size and (coordinates or multiplies):  # the origin is then a case of its own
            others.insert(0, problem.norm)
        powers = ((form,) * (total // degree(form)) for form in others)
        starts = [(), *powers, *((form,) for form in others), *combinations_with_replacement(others, 2)]
        products = (
            (*rest, *start)
            for start in starts
            if (left := total - sum(map(degree, start))) >= 0
            for rest in islice(combinations_with_replacement(coordinates, left), MAX_POSITIVES // 3)
        )
        return (self._family(factors, constant, multiplies, True) for factors in islice(products, MAX_POSITIVES))

    def _one_of_each_orbit(self, families: list[Family]) -> list[Family]:
        kept, seen = [], set[tuple[str, bool, bool]]()
        for family in families:
            own, kind = prod(family.factors, start=self.one), (family.multiplies, len(family.halves) == 1)
            own *= self.problem.ring.term(1, family.halves[0]) ** 2 if len(family.halves) == 1 else 1
            if family.halves and (str(own), *kind) not in seen:
                seen.update((str(permuted(own, p)), *kind) for p in self.problem.symmetries)
                kept.append(family)
        return kept

    @cached_property
    def entries(self) -> int:
        """In the Gram matrices of all the families."""
        return sum(len(family.halves) ** 2 for family in self.families)

    @property
    def numbers(self) -> int:
        """Roughly, how many a semidefinite programme would hold."""
        rows = len(set(map(self.orbit, monomials(self.problem.size, self.degree))))
        if self.problem.equations:  # their multiples are eliminated first
            return rows * (self.entries + 4 * rows)
        return min(rows, self.entries + len(self.problem.target)) * self.entries

    def binding(self, family: Family) -> list[Point]:
        """The zeros at which each base of the family must vanish."""
        return [point for point in self.problem.zeros if family.product(*point)]

    def stabiliser(self, family: Family) -> list[Permutation]:
        return [p for p in self.problem.symmetries if permuted(family.product, p) == family.product]

    # Solutions

    def solution(self, squares: Iterable[tuple[Family, fmpq, Form]], weights: Mapping[int, fmpq]) -> Squares:
        """From squares and multiples of the equations whose vectors add up to 0."""
        problem, found = self.problem, sorted(squares, key=lambda square: not square[0].is_positive)
        multiplier, parts = (
            gathered(
                problem, [(it.factors, weight, base) for it, weight, base in found if it.multiplies is side], apart
            )
            for side, apart in ((True, not problem.strict and self.extra > 0), (False, problem.strict))
        )
        scale = 1 / (multiplier or parts)[0].coefficient.leading_coefficient()
        multiplier, parts = (
            [it._replace(coefficient=it.coefficient * scale) for it in some] for some in (multiplier, parts)
        )
        if problem.target and not multiplier:  # the region is empty
            multiplier = [Part(self.one * 0, (), self.one, (problem.symmetries[0],))]
        elif self.extra == 0:
            multiplier = []
        return Squares(problem, multiplier, parts, self._cofactors(weights, scale))

    def _cofactors(self, weights: Mapping[int, fmpq], scale: fmpq) -> list[Form]:
        equations = self.problem.equations
        own = [self.one * 0 for _ in equations]
        for place, weight in weights.items():
            equation, monomial, _ = self.free[place]
            own[equations.index(equation)] += monomial * weight * scale
        found = [self.one * 0 for _ in equations]
        for equation, cofactor in zip(equations, own):
            for p in self.problem.symmetries:
                quotients = (divmod(permuted(equation, p), other) for other in equations)
                place, ratio = next((k, q) for k, (q, rest) in enumerate(quotients) if not rest and q.is_constant())
                found[place] += permuted(cofactor, p) * ratio
        return found


def _within_reach(families: list[Family], whole: Form) -> list[Family]:
    """Without each monomial whose square the whole lacks, and no product of two others could cancel."""
    radix = degree(whole) + 1

    def code(powers: Powers) -> int:
        return sum(power * radix**k for k, power in enumerate(powers))

    support = set(map(code, terms_of(whole)))
    offsets = [code(next(iter(terms_of(family.product)))) for family in families]
    kept = [{code(half): half for half in family.halves} for family in families]
    while True:
        reach = support.union(*({odd + a + b for a, b in combinations(own, 2)} for odd, own in zip(offsets, kept)))
        fewer = [{a: half for a, half in own.items() if odd + 2 * a in reach} for odd, own in zip(offsets, kept)]
        if fewer == kept:
            return [family._replace(halves=list(own.values())) for family, own in zip(families, kept)]
        kept = fewer


def _within_bounds(families: list[Family], target: Form, extra: int) -> list[Family]:
    """With no higher degree in any one, two or all but one of the coordinates than a multiple of the target may have.

    Under conditions this is a guess, since such terms could cancel.
    """
    size = target.context().nvars()
    groups = {group for count in (1, 2, size - 1) for group in combinations(range(size), count)}

    def degrees(form: Form) -> list[int]:
        terms = terms_of(form)
        return [max(sum([powers[k] for k in group]) for powers in terms) for group in groups]

    found, most = [], degrees(target)
    for family in families:
        room = [(group, (top + extra - own) // 2) for group, top, own in zip(groups, most, degrees(family.product))]
        halves = [half for half in family.halves if all(sum([half[k] for k in group]) <= top for group, top in room)]
        found.append(family._replace(halves=halves))
    return found


def shifted(terms: Mapping[Powers, fmpq], powers: Powers) -> Iterator[tuple[Powers, fmpq]]:
    """Times a monomial."""
    return ((tuple(map(add, own, powers)), number) for own, number in terms.items())
