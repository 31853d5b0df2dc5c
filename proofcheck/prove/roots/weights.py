"""Weights for Hölder's inequality. It is an equality where they are proportional to the terms, so they must be so where
the goal is tight, and nearly so where it has little to spare.

For terms t, weights w and a power k that makes each t^k rational, the sum of the terms lies between

    the k-th root of (sum of w)^(k + 1)/(sum of w^(k + 1)/t^k), and
    the k-th root of (sum of w)^(k - 1)*(sum of t^k/w^(k - 1)).
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from flint import fmpq

from proofcheck.kernel.language.terms import Term
from proofcheck.numeric.with_numpy import Array

from .cloud import FAINT, TIGHT
from .fitting import Orbit, images, independent, monomials, orbits, polynomials, roundings, solutions, values_of
from .radicals import Powers, Radical, written
from .setting import Setting
from .shapes import degree, denominator, near_roots, oriented, times

MAX_DEGREE = 3  # of the polynomial in a weight
MAX_ORBITS, MAX_ROUNDS = 30, 25


class Shape(NamedTuple):
    """Each weight is a product of factors of its term, times a polynomial that is to be fitted."""

    cost: float  # about the degree of the goal that is left
    factors: list[Powers]
    degrees: list[int]
    homogeneous: bool


class Weighing:
    """Bounds a sum from below (side 1) or from above (side -1), so that it still compares with `rest`."""

    def __init__(self, setting: Setting, radicals: list[Radical], k: int, side: int, rest: Term) -> None:
        self.setting, self.k, self.side, self.terms = setting, k, side, [it.term for it in radicals]
        self.exponent = side * k + 1  # that of w in the second sum
        self.numbers, self.powers = zip(*(oriented(it.power(k), setting.cloud) for it in radicals))
        self.symmetries = images(setting, self.terms)
        values = np.array([setting.cloud(term) for term in self.terms]).clip(0)
        slack = side * np.log(values.sum(axis=0) / abs(setting.cloud(rest)))
        self.is_possible = not (slack < -FAINT).any()
        usable = np.isfinite(values).all(axis=0) & ((abs(slack) <= TIGHT) | (slack > FAINT))
        self.cloud, self.values, self.slack = setting.cloud.only(usable), values[:, usable], slack[usable].clip(0, 5)
        self.shares, self.tight = self.values / self.values.sum(axis=0), self.slack <= TIGHT

    def shapes(self) -> list[Shape]:
        """The cheapest first."""
        found = []
        # A factor that all the terms share is of no use in their weights.
        unshared = [{b: p for b, p in it.items() if any(o.get(b) != p for o in self.powers)} for it in self.powers]
        for factors in near_roots(unshared, self.k):
            own = list(map(degree, factors))
            for extra in range(MAX_DEGREE + 1):
                level = [max(own) + extra - each for each in own]
                if max(level) <= MAX_DEGREE:
                    found.append(Shape(self._cost(factors, level), factors, level, True))
                if extra and not self.setting.is_homogeneous:
                    level = [extra] * len(own)
                    found.append(Shape(self._cost(factors, level) + 1, factors, level, False))
        return sorted(found, key=lambda shape: shape.cost)

    def _cofactors(self, factors: list[Powers]) -> list[Powers]:
        """The second sum's terms, but for their numbers and polynomials."""
        return [
            {base: self.exponent * mine.get(base, 0) - self.side * power for base, power in powers.items()}
            for mine, powers in zip(factors, self.powers)
        ]

    def _cost(self, factors: list[Powers], degrees: list[int]) -> float:
        first = {base: power * abs(self.exponent) for base, power in denominator(factors).items()}
        second, top = denominator(self._cofactors(factors)), max(degree(it) + d for it, d in zip(factors, degrees))
        if self.side > 0:
            below = degree({base: max(first.get(base, 0), second.get(base, 0)) for base in first | second})
            return below + self.exponent * top + max(degrees) / 10
        return degree(first) + degree(second) - self.exponent * sum(degrees) + max(degrees) / 10

    def fitted(self, shape: Shape) -> tuple[list[Term], list[Term]] | None:
        """The weights, and the terms of the second sum."""
        variables, count = range(len(self.cloud.unknowns)), len(self.terms)
        spaces = [monomials(variables, [d] if shape.homogeneous else range(d, -1, -1)) for d in shape.degrees]
        basis, cofactors = orbits(spaces, self.symmetries), self._cofactors(shape.factors)
        if len(basis) > MAX_ORBITS:
            return None
        fixed = np.array([self.cloud(written(fmpq(1), it)) for it in shape.factors])
        others = np.array([self.cloud(written(c**-self.side, it)) for c, it in zip(self.numbers, cofactors)])
        if (found := _Fit(self, basis, fixed, others).coefficients()) is None:
            return None
        weights, seconds = [], []
        for k, poly in enumerate(polynomials(basis, count, [fmpq(int(c)) for c in found], self.cloud.unknowns)):
            if not len(poly):
                return None
            number, own = (poly.number, {}) if poly.number else (fmpq(1), {poly: 1})
            weights.append(written(number, times(shape.factors[k], own)))
            second = number**self.exponent * self.numbers[k] ** -self.side
            seconds.append(written(second, times(cofactors[k], own, self.exponent)))
        return weights, seconds


class _Fit:
    """Makes the greatest share of the slack that the bound loses at any point small, by Lawson's iteration."""

    def __init__(self, weighing: Weighing, basis: list[Orbit], fixed: Array, others: Array) -> None:
        self.weighing, self.fixed, self.others = weighing, fixed, others
        self.polynomials = values_of(basis, len(fixed), weighing.cloud.points)
        weights = self.polynomials * fixed[:, :, None]
        weights = np.nan_to_num(weights / abs(weights).max(axis=(0, 2))[:, None], posinf=0, neginf=0)
        self.totals = weights.sum(axis=0)
        self.errors = weights - weighing.shares[:, :, None] * self.totals  # 0 if they are proportional to the terms
        self.columns = independent(weights.reshape(-1, len(basis))[::7])

    def losses(self, coefficients: Array) -> Array:
        """At each point, as a share of the slack."""
        it, polynomials = self.weighing, (self.polynomials @ coefficients).clip(0)
        total, second = (polynomials * self.fixed).sum(axis=0), (self.others * polynomials**it.exponent).sum(axis=0)
        lost = it.side * np.log(it.values.sum(axis=0)) + (np.log(second) - it.exponent * np.log(total)) / it.k
        return np.nan_to_num(lost / np.where(it.tight, FAINT, it.slack), posinf=1e9, neginf=0).clip(0)

    def coefficients(self) -> Array | None:
        """Whole numbers. If the best ones make a weight negative, the most negative one is left out."""
        columns = self.columns
        while columns and (span := self._exact_at_zeros(columns)) is not None:
            if (fit := self._best(span)) is None:
                return None
            if (found := self._rounded(span, *fit)) is not None:
                return found
            best = span @ fit[0]
            if best.min() >= 0 or len(columns) + 2 <= len(self.columns):
                break
            columns = [k for k in columns if k != best.argmin()]
        return None

    def _exact_at_zeros(self, columns: list[int]) -> Array | None:
        rows = np.nan_to_num(self.errors[:, self.weighing.tight][:, :, columns]).reshape(-1, len(columns))
        span = solutions(rows)
        return None if span is None else np.eye(self.errors.shape[2])[:, columns] @ span

    def _best(self, span: Array) -> tuple[Array, float] | None:
        """The loss is about a variance, so each round is a weighted least-squares fit."""
        it, loose = self.weighing, ~self.weighing.tight
        rows = self.errors[:, loose] @ span / np.sqrt((it.shares[:, loose] + 1e-9) * it.slack[loose])[:, :, None]
        totals, attention = self.totals[loose] @ span, np.ones(loose.sum()) / max(loose.sum(), 1)
        scales, best = np.ones(len(totals)), None
        for turn in range(MAX_ROUNDS if span.shape[1] > 1 else 1):
            it.setting.search.spend(0.03, algebra=False)
            weighted = np.nan_to_num(rows * (np.sqrt(attention) / scales)[:, None]).reshape(-1, span.shape[1])
            gram = weighted.T @ weighted
            vector = np.linalg.solve(
                gram + (1e-13 * gram.trace() + 1e-30) * np.eye(len(gram)), attention / scales @ totals
            )
            losses = self.losses(span @ vector)[loose]
            if best is None or losses.max(initial=0) < best[1]:
                best = vector, losses.max(initial=0)
            if turn >= 4 and attention @ losses.clip(0, 100) > 2 or best[1] < 0.05:
                break
            scales = abs(totals @ vector)
            scales = np.maximum(scales, 1e-3 * np.median(scales) + 1e-300)
            attention = attention * (0.05 + losses.clip(0, 5))
            attention /= attention.sum()
        return best if best and np.isfinite(best[0]).all() and best[0].any() else None

    def _rounded(self, span: Array, vector: Array, loss: float) -> Array | None:
        """The shortest that are nearly as good. Rounding may also hit a condition that the fit only came close to."""
        fallback = None
        for whole in roundings(vector) if loss < 20 else ():
            coefficients = span @ whole
            if (self.polynomials @ coefficients < -1e-12).any():
                continue
            if (worst := self.losses(coefficients).max()) <= min((1 + 2 * loss) / 3, 1):
                return coefficients / np.gcd.reduce(coefficients.astype(int))
            if worst <= 1 + 1e-5 and fallback is None:
                fallback = coefficients / np.gcd.reduce(coefficients.astype(int))
        return fallback
