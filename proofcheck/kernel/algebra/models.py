"""Taylor models: a polynomial on the cube [-1, 1]^n and a bound on its error, for many pieces of a box at once.

Arrays have a column for each piece. Only IEEE arithmetic in doubles is used. Fewer than 2^10 operations go into any
number that one step computes, so rounding changes it by less than ROUNDING times the size of what went in, and
underflow by less than UNDERFLOW. Each step adds both to its error. After an overflow the error is not finite.
"""

from __future__ import annotations

from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np

DEGREE = 3
ROUNDING, UNDERFLOW = 2.0**-40, 2.0**-300

Array = Any  # of doubles
Monomial = tuple[int, ...]  # the numbers of its variables, in order: (0, 0, 2) is t0^2 t2
Monomials = tuple[Monomial, ...]  # by degree, from the constant


class Model:
    """At each point t of the cube, the value is within `error` of the sum of the coefficients times the monomials."""

    def __init__(self, monomials: Monomials, coefficients: Array, error: Array, operands: Array) -> None:
        """There is a row of coefficients for each monomial, and then one of zeros. `operands` is what went in."""
        self.monomials, self.coefficients = monomials, coefficients
        self.error = error + ROUNDING * (error + operands) + UNDERFLOW
        sizes = abs(coefficients)
        self.sizes = [sizes[rows].sum(axis=0) for rows in _by_degree(monomials)]  # bound the terms of each degree
        self.size = sum(self.sizes[1:], self.sizes[0])

    @staticmethod
    def constant(value: Array, error: Array) -> Model:
        return Model(((),), np.array([value, np.zeros_like(value)]), error, abs(value))

    @staticmethod
    def between(number: int, low: Array, high: Array) -> Model:
        """Runs from low to high as the variable with this number runs from -1 to 1."""
        zero = np.zeros_like(low)
        coefficients = np.array([(low + high) / 2, (high - low) / 2, zero])
        return Model(((), (number,)), coefficients, zero, abs(low) + abs(high))

    def times(self, number: Array) -> Model:
        return Model(self.monomials, self.coefficients * number, self.error * abs(number), self.size * abs(number))

    def __neg__(self) -> Model:
        return self.times(-1.0)

    def __add__(self, other: Model) -> Model:
        monomials, mine, theirs = _union(self.monomials, other.monomials)
        coefficients = self.coefficients[mine] + other.coefficients[theirs]
        return Model(monomials, coefficients, self.error + other.error, self.size + other.size)

    def __mul__(self, other: Model) -> Model:
        """The terms whose degree passes DEGREE go into the error."""
        monomials, mine, theirs = _products(self.monomials, other.monomials)
        coefficients = self.coefficients[mine[0]] * other.coefficients[theirs[0]]
        for left, right in zip(mine[1:], theirs[1:]):
            coefficients += self.coefficients[left] * other.coefficients[right]
        error = self.error * (other.size + other.error) + self.size * other.error
        for (j, a), (k, b) in product(enumerate(self.sizes), enumerate(other.sizes)):
            if j + k > DEGREE:
                error = error + a * b
        return Model(monomials, coefficients, error, self.size * other.size)

    def reach(self) -> Array:
        """An upper bound of the absolute value."""
        return (self.size + self.error) * (1 + ROUNDING)

    def least(self) -> Array:
        """A lower bound, or NaN. Each variable's own terms a t + b t^2 are taken together, and any other alone."""
        rows = dict(zip(self.monomials, self.coefficients))
        least = rows.pop(()) - self.error - ROUNDING * (self.error + self.size)
        for square in [monomial for monomial in rows if len(monomial) == 2 and monomial[0] == monomial[1]]:
            a, b = abs(rows.pop(square[:1], 0.0)), rows.pop(square)
            least = least + np.where(2 * b > a, -a * (a / b) / 4, b - a)  # at the vertex, or else at an end
        return least - sum(map(abs, rows.values())) - UNDERFLOW


def _in_order(monomials: set[Monomial]) -> Monomials:
    return tuple(sorted(monomials, key=lambda monomial: (len(monomial), monomial)))


@lru_cache(maxsize=1 << 12)
def _by_degree(monomials: Monomials) -> list[slice]:
    """The rows of each degree."""
    starts = [sum(len(monomial) < degree for monomial in monomials) for degree in range(len(monomials[-1]) + 2)]
    return list(map(slice, starts, starts[1:]))


@lru_cache(maxsize=1 << 12)
def _union(a: Monomials, b: Monomials) -> tuple[Monomials, Array, Array]:
    """The monomials of a sum, and their rows in each operand. Row -1 is that of the zeros."""
    monomials = _in_order({*a, *b})
    mine, theirs = ([side.index(m) if m in side else -1 for m in monomials] + [-1] for side in (a, b))
    return monomials, np.array(mine), np.array(theirs)


@lru_cache(maxsize=1 << 12)
def _products(a: Monomials, b: Monomials) -> tuple[Monomials, Array, Array]:
    """The monomials of a product, and for each a column of the pairs of rows that give it, filled up with zeros."""
    pairs: dict[Monomial, list[tuple[int, int]]] = {}
    for (i, left), (j, right) in product(enumerate(a), enumerate(b)):
        if len(left) + len(right) <= DEGREE:
            pairs.setdefault(tuple(sorted(left + right)), []).append((i, j))
    monomials, most = _in_order(set(pairs)), max(map(len, pairs.values()))
    columns = [*(pairs[monomial] for monomial in monomials), []]
    mine, theirs = np.array([column + [(-1, -1)] * (most - len(column)) for column in columns]).transpose()
    return monomials, mine, theirs
