"""A rational function in place of each radical. It touches the radical wherever the goal is tight.

With a polynomial of degree 1 this is a tangent plane. Over a sum of powers of the variables, it is isolated fudging.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from math import lcm
from typing import NamedTuple

import numpy as np
from flint import fmpq

from proofcheck.kernel.algebra.polynomials import Atom, Poly
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.functions import derivative
from proofcheck.kernel.language.terms import ONE, ZERO, Term, rational, relation
from proofcheck.numeric.with_numpy import Array
from proofcheck.prove.plans import Plan
from proofcheck.symbolic.simplify import build

from .cloud import FAINT, TIGHT
from .fitting import Orbit, deepest, images, monomials, orbits, polynomials, roundings, solutions, unit, values_of
from .radicals import Powers, sum_of, written
from .setting import Setting, Step
from .shapes import degree, denominator, near_roots, oriented, times

MAX_DEGREE, MAX_ORBITS, MAX_SHAPES, MAX_ZEROS = 3, 30, 16, 24


class Shape(NamedTuple):
    cost: int
    factors: list[Powers]
    degrees: list[int]


class Tangents:
    """Each radical t gets a bound: a constant, times some factors, times a polynomial that is fitted."""

    def __init__(self, setting: Setting) -> None:
        added, taken = setting.with_sign(1), setting.with_sign(-1)
        self.setting, self.sides = setting, [1] * len(added) + [-1] * len(taken)
        self.terms, self.k = [it.term for it in (*added, *taken)], lcm(*(it.order for it in (*added, *taken)))
        self.powers = [oriented(it.power(self.k), setting.cloud)[1] for it in (*added, *taken)]
        plain = [it for it in setting.radicals or () if it.roots.constant]
        self.rest = sum_of([it.term for it in plain])
        is_possible = len(self.terms) >= 2 and len(self.terms) + len(plain) == len(setting.radicals or ())
        slack = setting.cloud.slack(setting.goal.conclusion)
        zeros = np.unique(setting.cloud.points[slack <= TIGHT].round(13), axis=0, return_index=True)[1]
        self.zeros = setting.cloud.only(np.flatnonzero(slack <= TIGHT)[zeros[:: 1 + len(zeros) // MAX_ZEROS]])
        self.cloud = setting.cloud.only(slack > FAINT)
        self._untried = self._shapes()[:MAX_SHAPES] if is_possible else []

    def steps(self, cost: int) -> Iterator[Step]:
        """With the bounds that cost less, and have not been tried."""
        while self._untried and self._untried[0].cost < cost:
            if (bounds := self._fitted(self._untried.pop(0))) and (step := self.setting.signs_for(bounds)):
                yield step.then(self._step(step.goal, bounds))

    def _step(self, goal: Goal, bounds: list[Term]) -> Step:
        gaps = [term - bound if side > 0 else bound - term for side, term, bound in zip(self.sides, self.terms, bounds)]
        left = sum_of([*(bound if side > 0 else -bound for side, bound in zip(self.sides, bounds)), self.rest])
        each: Plan | None = None
        for gap in gaps:
            each = Plan("parts", (gap,), (None, each))
        if self.setting.sign == ">" and not self.cloud.signs(left).any():  # then a bound has to be strict
            weak = Goal(goal.hypotheses, relation(left, ">=", ZERO))
            return Step(weak, lambda rest: Plan("parts", (sum_of(gaps),), (each, Plan("parts", (left,), (rest, None)))))
        remaining = Goal(goal.hypotheses, relation(left, self.setting.sign, ZERO))
        return Step(remaining, lambda rest: Plan("parts", (left,), (rest, each)))

    def _shapes(self) -> list[Shape]:
        """If the goal is homogeneous, each bound has the degree of its radical."""
        found, unknowns = [], [Poly.of(Atom(x)) for x in self.cloud.unknowns]
        below = [{sum((x**d for x in unknowns), Poly.ZERO): -1} for d in (1, 2)] * int(self.setting.region.signed.all())
        for own in near_roots(self.powers, self.k):
            for factors in ([times(it, shared) for it in own] for shared in ({}, *below)):
                if self.setting.is_homogeneous:
                    exact = [Fraction(degree(whole), self.k) - degree(it) for whole, it in zip(self.powers, factors)]
                    levels = [list(map(int, exact))] if all(d in range(MAX_DEGREE + 1) for d in exact) else []
                else:
                    levels = [[d] * len(own) for d in (1, 2)]
                cost = degree(denominator(factors)) + max(0, *map(degree, factors))
                found += [Shape(cost + max(level), factors, level) for level in levels]
        return sorted(found, key=lambda shape: shape.cost)

    def _fitted(self, shape: Shape) -> list[Term] | None:
        fixed = [written(fmpq(1), it) for it in shape.factors]
        quotients = [term / it for term, it in zip(self.terms, fixed)]
        if (constant := self._constant(quotients)) is None:
            return None
        variables, is_homogeneous = range(len(self.cloud.unknowns)), self.setting.is_homogeneous
        spaces = [monomials(variables, [d] if is_homogeneous else range(d + 1)) for d in shape.degrees]
        basis = orbits(spaces, images(self.setting, self.terms))
        if len(basis) > MAX_ORBITS or (span := solutions(self._touching(basis, quotients, constant))) is None:
            return None
        rows = self._inequalities(basis, [constant * it for it in fixed])
        self.setting.search.spend(0.5, algebra=False)
        if not span[-1].any() or (vector := deepest(rows @ span, span[-1])) is None:
            return None
        for *numbers, common in (span @ whole for whole in roundings(vector)):
            if common > 0 and (rows @ [*numbers, common] >= -1e-11 * common).all():
                exact = [fmpq(int(number), int(common)) for number in numbers]
                found = polynomials(basis, len(fixed), exact, self.cloud.unknowns)
                return [build("mul", build("mul", constant, it), poly.term) for it, poly in zip(fixed, found)]
        return None

    def _constant(self, quotients: list[Term]) -> Term | None:
        """The root of a small number, whose rational multiples the polynomials can reach at the simplest zero."""
        values = np.array([self.zeros(it) for it in quotients]).T
        values = values[np.isfinite(values).all(axis=1) & values.any(axis=1)]
        for number in range(1, 100 if self.k > 1 else 2):
            for row in values[:4] / number ** (1 / self.k):
                if all(abs(Fraction(x).limit_denominator(500) - x) < 1e-11 for x in row):
                    return build("pow", rational(number), rational(fmpq(1, self.k)))
        return None if len(values) else ONE

    def _touching(self, basis: list[Orbit], quotients: list[Term], constant: Term) -> Array:
        """At each zero, the polynomials have the quotients' values, and their slopes in the variables that are free."""
        zeros, region = self.zeros, self.setting.region

        def rows(of_basis: Array, terms: list[Term]) -> Array:
            return np.dstack([of_basis, -np.array([zeros(term / constant) for term in terms])])

        found = [rows(values_of(basis, len(quotients), zeros.points), quotients).reshape(-1, len(basis) + 1)]
        for k, x in enumerate(zeros.unknowns):
            is_free = (region.low[k] < zeros.points[:, k]) & (zeros.points[:, k] < region.high[k])
            slopes = rows(
                values_of(basis, len(quotients), zeros.points, k), [derivative(it, x.name) for it in quotients]
            )
            found.append(slopes[:, is_free].reshape(-1, len(basis) + 1))
        every = np.vstack(found)
        return unit(every[np.isfinite(every).all(axis=1) & (abs(every).max(axis=1) > FAINT)])

    def _inequalities(self, basis: list[Orbit], fixed: list[Term]) -> Array:
        """Each bound is on the safe side of its radical, and the goal still holds with all of them."""
        sides = np.array(self.sides)[:, None, None]
        bounds = values_of(basis, len(fixed), self.cloud.points) * np.array([*map(self.cloud, fixed)])[:, :, None]
        own = sides * np.dstack([-bounds, np.array([*map(self.cloud, self.terms)])])
        rows = np.vstack([*own, np.column_stack([(sides * bounds).sum(axis=0), self.cloud(self.rest)])])
        return unit(rows[np.isfinite(rows).all(axis=1)])
