"""From floats to short rationals, for the coefficients of a fit that must meet some linear conditions exactly."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement
from math import lcm, prod

import highspy
import numpy as np
from flint import fmpq

from proofcheck.kernel.algebra.polynomials import Atom, Poly
from proofcheck.kernel.language.terms import Term
from proofcheck.numeric.with_numpy import Array

from .cloud import Cloud
from .setting import Permutation, Setting

Monomial = tuple[int, ...]  # the numbers of its variables, in order
Orbit = list[tuple[int, Monomial]]  # a monomial in the polynomial with that number, and its images: one coefficient
MAX_DENOMINATOR = 1000


def monomials(variables: Sequence[int], degrees: Sequence[int]) -> list[Monomial]:
    return [monomial for degree in degrees for monomial in combinations_with_replacement(variables, degree)]


def images(setting: Setting, terms: list[Term]) -> list[tuple[Permutation, Permutation]]:
    """Each symmetry of the goal that permutes the terms, and how it does."""
    cloud, found = setting.generic, []
    values = np.array([cloud(term) for term in terms])
    moved = Cloud(cloud.unknowns, np.vstack([cloud.points[:, order] for order in setting.symmetries]))
    after = np.array([moved(term) for term in terms]).reshape(len(terms), len(setting.symmetries), len(cloud))
    for k, order in enumerate(setting.symmetries):
        same = np.isclose(after[:, k, None], values[None], rtol=1e-8, atol=0).all(axis=2)
        if (same.sum(axis=0) == 1).all() and (same.sum(axis=1) == 1).all():
            found.append((order, tuple(same.argmax(axis=1).tolist())))
    return found


def orbits(spaces: list[list[Monomial]], symmetries: list[tuple[Permutation, Permutation]]) -> list[Orbit]:
    """A symmetric goal gets symmetric polynomials, which have fewer coefficients and leave an easier goal."""
    found: dict[frozenset[tuple[int, Monomial]], None] = {}
    for i, space in enumerate(spaces):
        for monomial in space:
            moved = ((places[i], tuple(sorted(order[x] for x in monomial))) for order, places in symmetries)
            found[frozenset([(i, monomial), *moved])] = None
    return [sorted(orbit) for orbit in found]


def values_of(basis: list[Orbit], count: int, points: Array, along: int | None = None) -> Array:
    """By polynomial, point and orbit; or the slopes along one variable."""
    values = np.zeros((count, len(points), len(basis)))
    for k, orbit in enumerate(basis):
        for i, monomial in orbit:
            if along is None:
                values[i, :, k] += points[:, list(monomial)].prod(axis=1)
            elif along in monomial:
                others = np.delete(monomial, monomial.index(along))
                values[i, :, k] += monomial.count(along) * points[:, others].prod(axis=1)
    return values


def polynomials(basis: list[Orbit], count: int, numbers: Sequence[fmpq], unknowns: Sequence[Term]) -> list[Poly]:
    found = [Poly.ZERO] * count
    for number, orbit in zip(numbers, basis):
        for i, monomial in orbit if number else ():
            found[i] += prod((Poly.of(Atom(unknowns[x])) for x in monomial), start=Poly.of(number))
    return found


def independent(rows: Array) -> list[int]:
    """The first columns that span all of them."""
    kept: list[int] = []
    rest = unit(unit(rows).T).T
    for k in range(rest.shape[1]):
        if (length := np.linalg.norm(rest[:, k])) > 1e-7:
            kept.append(k)
            rest = rest - np.outer(rest[:, k], rest[:, k] @ rest) / length**2
    return kept


def unit(rows: Array) -> Array:
    return rows / (np.linalg.norm(rows, axis=-1, keepdims=True) + 1e-300)


def solutions(rows: Array) -> Array | None:
    """Whole vectors, as columns, that span the solutions of rows @ x = 0. None if those seem not to be rational.

    The rows are of size about 1, or else mere rounding.
    """
    size = rows.shape[1]
    _, values, vectors = np.linalg.svd(np.vstack([rows, np.zeros((size, size))]), full_matrices=False)
    if not len(span := vectors[values < 1e-6]):
        return None
    span = np.where(abs(span) < 1e-9, 0, span)
    columns = []
    for vector in np.linalg.solve(span[:, independent(span)[: len(span)]], span):
        exact = [Fraction(x).limit_denominator(MAX_DENOMINATOR) for x in vector]
        if not np.allclose(np.array(exact, float), vector, rtol=0, atol=1e-8):
            return None
        columns.append(np.array(exact, float) * lcm(*(x.denominator for x in exact)))
    return np.rint(columns).T


def deepest(rows: Array, positive: Array) -> Array | None:
    """The point of the cube that is deepest in the cone where no row is negative, and `positive` is positive."""
    rows, size = unit(rows[np.linalg.norm(rows, axis=1) > 1e-11]), len(positive)
    solver = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("threads", 1)  # HiGHS has one pool, whose size all its users must agree on
    solver.addVars(size + 1, np.full(size + 1, -1.0), np.ones(size + 1))
    solver.changeColCost(size, -1)
    solver.addRow(0.02, np.inf, size, np.arange(size), unit(positive))
    for _ in range(60):  # few of the rows matter, so the worst ones are added as they turn up
        solver.run()
        *point, depth = solver.getSolution().col_value
        if depth < -1e-7 or solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            return None
        depths = rows @ point
        if depths.min(initial=1) >= min(depth / 2, depth) - 1e-7:
            return np.array(point)
        for row in rows[np.argsort(depths)[:40:8]]:
            solver.addRow(0, np.inf, size + 1, np.arange(size + 1), np.append(row, -1))
    return None


def roundings(vector: Array) -> Iterator[Array]:
    """Whole vectors in about its direction, shortest first."""
    for size in (*range(1, 21), 24, 30, 36, 48, 60, 100, 200):
        yield np.rint(vector * size / abs(vector).max())
