"""A polynomial inequality as a problem about forms: homogeneous polynomials, most of whose coordinates have a sign."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, reduce
from itertools import combinations_with_replacement, permutations, product
from math import factorial, gcd, prod
from random import Random
from typing import NamedTuple, TypeAlias

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from proofcheck.kernel.algebra.signs import ANY, POSITIVE

MAX_SYMMETRIES = 720
MAX_POINTS = 400  # of the grid on which zeros are looked for; six times as many if an equation rules most of them out

Form: TypeAlias = fmpq_mpoly
Powers = tuple[int, ...]
Point = tuple[int, ...]
Permutation = tuple[int, ...]


def ring_of(size: int) -> fmpq_mpoly_ctx:
    return fmpq_mpoly_ctx.get(("y", size), "lex")


def degree(form: Form) -> int:
    return int(form.total_degree())


def terms_of(form: Form) -> dict[Powers, fmpq]:
    return {tuple(map(int, powers)): number for powers, number in form.terms()}


@cache
def monomials(size: int, total: int) -> list[Powers]:
    choices = combinations_with_replacement(range(size), total) if total >= 0 else ()
    return [tuple(map(choice.count, range(size))) for choice in choices]


def content(form: Form) -> fmpq:
    """The positive number that leaves coprime whole coefficients. It is 1 for the form 0."""
    return abs(reduce(fmpq.gcd, form.coeffs(), fmpq(0))) or fmpq(1)


def permuted(form: Form, permutation: Permutation) -> Form:
    """With coordinate permutation[k] in place of coordinate k."""
    return form.compose(*map(form.context().gen, permutation))


def moved(powers: Powers, permutation: Permutation) -> Powers:
    """The same for a monomial."""
    return tuple([power for _, power in sorted(zip(permutation, powers))])


def is_multiple(form: Form, other: Form) -> bool:
    return bool(form * other.leading_coefficient() == other * form.leading_coefficient())


class Side(NamedTuple):
    """A form that is not negative."""

    form: Form
    strict: bool


@dataclass(frozen=True, eq=False)
class Problem:
    """To show that the target is not negative, or if `strict` positive, where the sides and equations hold."""

    target: Form
    strict: bool
    signs: tuple[int, ...]  # of the coordinates: ANY, NON_NEGATIVE or POSITIVE
    sides: tuple[Side, ...] = ()
    equations: tuple[Form, ...] = ()

    @property
    def ring(self) -> fmpq_mpoly_ctx:
        return self.target.context()

    @property
    def size(self) -> int:
        return len(self.signs)

    @cached_property
    def key(self) -> str:
        return repr((self.target, self.strict, self.signs, self.sides, self.equations))

    def is_plain(self, form: Form) -> bool:
        """Whether no term of the form can be negative."""
        free = [k for k, sign in enumerate(self.signs) if sign == ANY]
        has_odd_power = bool(free) and any(powers[k] % 2 for powers in form.monoms() for k in free)
        return all(number > 0 for number in form.coeffs()) and not has_odd_power

    def is_plainly_positive(self, form: Form) -> bool:
        """Whether, besides, one term is never 0."""
        weak = [k for k, sign in enumerate(self.signs) if sign != POSITIVE]
        return self.is_plain(form) and any(not any(powers[k] for k in weak) for powers in form.monoms())

    @cached_property
    def cutting(self) -> list[Form]:
        """The sides that cut something off. The others only say that they are not 0."""
        return [side.form for side in self.sides if not self.is_plain(side.form)]

    @cached_property
    def norm(self) -> Form:
        """It is positive except at the origin."""
        power = 2 if ANY in self.signs else 1
        return sum((y**power for y in self.ring.gens()), self.ring.constant(0))

    def loosened(self) -> Problem:
        """Without its equations, and the sides that cut something off."""
        return replace(self, sides=tuple(side for side in self.sides if self.is_plain(side.form)), equations=())

    def substituted(self, images: Sequence[Form], signs: Sequence[int]) -> Problem:
        """In new coordinates, of which the old ones are these forms. The old signs are kept only if they are news."""
        ring = images[0].context()
        new = Problem(self.target.compose(*images, ctx=ring), self.strict, tuple(signs))
        sides = [Side(image, sign == POSITIVE) for image, sign in zip(images, self.signs) if sign != ANY]
        sides += [Side(side.form.compose(*images, ctx=ring), side.strict) for side in self.sides]
        equations = tuple(equation.compose(*images, ctx=ring) for equation in self.equations)
        return replace(new, sides=new.informative(sides), equations=equations)

    def informative(self, sides: Iterable[Side]) -> tuple[Side, ...]:
        kept: list[Side] = []
        for form, strict in sorted(sides, key=lambda side: not side.strict):
            is_idle = self.is_plainly_positive(form) if strict and self.strict else self.is_plain(form)
            if not is_idle and all(side.form != form / content(form) for side in kept):
                kept.append(Side(form / content(form), strict))
        return tuple(kept)

    # Symmetry

    @cached_property
    def symmetries(self) -> list[Permutation]:
        """A group of permutations of the coordinates that keep the problem, with the identity first."""
        point = [3 + 7 * k * k + k for k in range(self.size)]
        value = self.target(*point)
        likely = (p for p in self._permutations() if self.target(*(point[k] for k in p)) == value)
        return [p for p in likely if self._is_kept_by(p)]

    def _permutations(self) -> list[Permutation]:
        """All that keep each coordinate's sign and degree. If those are too many, only the cyclic shifts."""
        kinds = list(zip(self.signs, self.target.degrees()))
        classes = [[k for k in range(self.size) if kinds[k] == kind] for kind in dict.fromkeys(kinds)]
        is_small = prod(factorial(len(same)) for same in classes) <= MAX_SYMMETRIES
        ways = [list(permutations(c)) if is_small else [(*c[k:], *c[:k]) for k in range(len(c))] for c in classes]
        order = tuple(k for same in classes for k in same)
        return [moved(sum(choice, ()), order) for choice in product(*ways)]

    def _is_kept_by(self, p: Permutation) -> bool:
        return (
            permuted(self.target, p) == self.target
            and all(Side(permuted(form, p), strict) in self.sides for form, strict in self.sides)
            and all(any(is_multiple(permuted(e, p), other) for other in self.equations) for e in self.equations)
        )

    # Points

    @cached_property
    def _low_points(self) -> list[tuple[Point, fmpq]]:
        """The points of a grid in the closed region at which the target is not positive, with its values there."""
        points = _grid(tuple(sign == ANY for sign in self.signs), MAX_POINTS * (6 if self.equations else 1))
        for equation in self.equations:
            points = [point for point in points if not equation(*point)]
        for side in self.cutting:
            points = [point for point in points if side(*point) >= 0]
        return [(point, value) for point in points if (value := self.target(*point)) <= 0]

    @cached_property
    def zeros(self) -> list[Point]:
        """Each square must vanish at these, unless what multiplies it does. Those furthest inside come first."""
        return sorted((point for point, value in self._low_points if not value), key=lambda p: (p.count(0), max(p)))

    @cached_property
    def fails(self) -> bool:
        """Whether it is false at a point of the grid, or next to one."""
        is_orthant = not self.equations and not self.cutting
        return any(
            value < 0 and is_orthant or (value < 0 or self.strict) and self._is_strictly_inside(point)
            for point, value in self._low_points
        )

    def _is_strictly_inside(self, point: Point) -> bool:
        has_signs = all(x > 0 for x, sign in zip(point, self.signs) if sign == POSITIVE)
        return has_signs and all(side.form(*point) > 0 for side in self.sides if side.strict)


@cache
def _grid(are_free: tuple[bool, ...], most: int) -> list[Point]:
    """Points with small coprime coordinates."""
    reach = next((r for r in (6, 4, 3, 2) if prod((1 + free) * r + 1 for free in are_free) <= most), 1)
    points = [p for p in product(*(range(-reach * free, reach + 1) for free in are_free)) if gcd(*p) == 1]
    return points if len(points) <= most else [(1,) * len(are_free), *Random(0).sample(points, most)]
