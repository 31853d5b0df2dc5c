"""From a definite solution in floats to exact squares."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from math import gcd, lcm
from typing import NamedTuple

import numpy as np
from flint import fmpq, fmpq_mat

from .exact import Line, Solutions, Vector, combined, simplest_between
from .faces import Block, Face
from .interior import Array


class Square(NamedTuple):
    place: int  # of its block
    weight: fmpq
    line: Line


# Short squares, for a linear programme to choose from


def plain_lines(block: Block, matrix: Array, error: float) -> Iterator[Line]:
    """The basis, sums and differences of two of it, and the directions of the matrix, to within a relative error."""
    yield from block.basis
    for (i, a), (j, b) in combinations(enumerate(block.basis), 2):
        yield [x + (y if matrix[i, j] > 0 else -y) for x, y in zip(a, b)]
    for first in range(len(matrix) if len(matrix) <= 5 else 1):
        rest = matrix
        for k in np.roll(np.arange(len(matrix)), -first)[:-1]:
            if rest[k, k] > 0:
                line = rest[k] / abs(rest[k]).max()
                simple = [simplest_between(value - error, value + error) for value in line.tolist()]
                yield _whole((fmpq_mat([simple]) * fmpq_mat(block.basis)).entries())[1]
                rest = rest - np.outer(rest[k], rest[k]) / rest[k, k]


def _whole(line: list[fmpq]) -> tuple[fmpq, Line]:
    """A number, and the coprime integers that it multiplies."""
    unit = fmpq(gcd(*(int(x.p) for x in line)) or 1, lcm(*(int(x.q) for x in line)))
    return unit, [int((x / unit).p) for x in line]


# Any solution


class _Split:
    """A block's matrix as L L' + margin*I, in a basis that gives it a diagonal near 1. Errors go into the margin."""

    def __init__(self, place: int, block: Block, matrix: Array, scale: Array) -> None:
        self.place, self.block = place, block
        powers = np.round(np.log2(np.sqrt(np.diag(matrix)) * scale)).astype(int)
        self.units = [fmpq(2) ** power for power in powers.tolist()]
        self.to_face = np.outer(2.0**powers / scale, 2.0**powers / scale)
        matrix = matrix / self.to_face
        self.level = int(np.floor(np.log2(max(np.linalg.eigvalsh(matrix)[0], 1e-16) * 0.9)))
        self.margin = 2.0**self.level
        self.factor = np.linalg.cholesky(matrix - self.margin * np.eye(len(matrix)))

    def rounded(self, bits: int) -> Array:
        """In multiples of margin/2^bits."""
        return np.asarray(np.round(self.factor * 2.0 ** (bits - self.level)))

    def in_face(self, bits: int) -> Array:
        factor = self.rounded(bits) * 2.0 ** (self.level - bits)
        return np.asarray((factor @ factor.T + self.margin * np.eye(len(factor))) * self.to_face)

    def lines(self, bits: int) -> fmpq_mat:
        rows = [[int(x) * unit for x, unit in zip(row, self.units)] for row in self.rounded(bits).T.tolist()]
        return fmpq_mat(rows) * fmpq_mat(self.block.basis) * fmpq(2) ** (self.level - bits)

    def value(self, bits: int) -> Vector:
        basis = fmpq_mat([[x * unit for x in line] for line, unit in zip(self.block.basis, self.units)])
        lines = self.lines(bits)
        matrix = lines.transpose() * lines + basis.transpose() * basis * fmpq(2) ** self.level
        return combined(zip(matrix.entries(), (vector for row in self.block.products for vector in row)))

    def squares(self, bits: int, errors: dict[tuple[int, int], fmpq]) -> Iterator[Square]:
        """An error e x y is |e|/2 times (x/r +- r y)^2 - (x/r)^2 - (r y)^2, and the margin pays for the last two."""
        basis, units = self.block.basis, self.units
        diagonal = [fmpq(2) ** self.level * unit**2 for unit in units]
        weighted = [(fmpq(1), line) for line in self.lines(bits).tolist()]
        for (i, j), error in errors.items():
            if i == j:
                diagonal[i] += error
                continue
            weight, sign = abs(error) / (2 * units[i] * units[j]), 1 if error > 0 else -1
            weighted.append((weight, [units[i] * x + sign * units[j] * y for x, y in zip(basis[i], basis[j])]))
            diagonal[i] -= weight * units[i] ** 2
            diagonal[j] -= weight * units[j] ** 2
        for weight, line in [*weighted, *((weight, list(map(fmpq, line))) for weight, line in zip(diagonal, basis))]:
            unit, whole = _whole(line)
            if weight and any(whole):
                yield Square(self.place, weight * unit**2, whole)


def _pivots(rows: Array, merits: Array) -> list[int]:
    """As many independent columns as there are rows, greedily by merit times distance from the others' span."""
    squared, chosen = (rows**2).sum(axis=0), list[int]()
    floor, spanned = 1e-11 * squared, np.zeros((len(rows), len(rows)))
    for k in range(len(rows)):
        chosen.append(int(np.argmax(np.where(squared > floor, squared, 0) * merits**2)))
        column = rows[:, chosen[-1]]
        for _ in range(2):
            column = column - spanned.T @ (spanned @ column)
        spanned[k] = column / np.linalg.norm(column)
        squared = squared - (spanned[k] @ rows) ** 2
    return chosen


def rounded(face: Face, matrices: list[Array]) -> tuple[list[Square], dict[int, fmpq]] | None:
    """Squares and weights of the free columns. The Cholesky factors are rounded, and a few entries are solved for."""
    splits = [_Split(*block, x, scale) for block, x, scale in zip(face.blocks.items(), matrices, face.scales)]
    entries = [(split, i, j) for split, order in zip(splits, face.orders) for i in range(order) for j in range(order)]
    room = np.concatenate([(split.margin * split.to_face).ravel() for split in splits])
    pivots = _pivots(face.rows, room * np.array([30.0 if i == j else float(i < j) for _, i, j in entries]))
    inverse, chosen = np.linalg.inv(face.rows[:, pivots]), [entries[pivot] for pivot in pivots]
    for bits in range(0, 40, 2):
        point = np.concatenate([split.in_face(bits).ravel() for split in splits])
        loads: dict[tuple[_Split, int], float] = {}
        for (split, i, j), error in zip(chosen, -inverse @ (face.rows @ point) / room[pivots]):
            for k in {i, j}:
                loads[split, k] = loads.get((split, k), 0) + (-error if i == j else abs(error) / 2)
        if max(loads.values(), default=0) < 0.9:
            return _corrected(face, splits, chosen, bits)
    return None


def _corrected(
    face: Face, splits: list[_Split], chosen: list[tuple[_Split, int, int]], bits: int
) -> tuple[list[Square], dict[int, fmpq]] | None:
    columns = [split.block.product(split.block.basis[i], split.block.basis[j]) for split, i, j in chosen]
    solutions = Solutions(combined((fmpq(-1), split.value(bits)) for split in splits), [*face.free, *columns])
    if not solutions.exist:
        return None
    weights = solutions.near([fmpq(0)] * solutions.width)
    errors: dict[_Split, dict[tuple[int, int], fmpq]] = {split: {} for split in splits}
    for (split, i, j), error in zip(chosen, weights[len(face.free) :]):
        errors[split][i, j] = error
    squares = [square for split in splits for square in split.squares(bits, errors[split])]
    return (squares, dict(enumerate(weights[: len(face.free)]))) if all(it.weight > 0 for it in squares) else None
