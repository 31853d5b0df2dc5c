"""Linear algebra over the rationals, on vectors that are stored by their non-zero entries."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from math import gcd
from typing import Any

from flint import fmpq, fmpq_mat, fmpz_mat

Vector = Mapping[Any, fmpq | int]  # the keys name its coordinates, such as monomials
Line = list[int]  # a combination of some things to be squared
Square = tuple[fmpq, list[fmpq]]  # d and v stand for d*(v . z)^2, with d > 0


def coordinates(*vectors: Mapping[Any, Any]) -> dict[Hashable, int]:
    """A row for each key that occurs."""
    return {key: row for row, key in enumerate(dict.fromkeys(key for vector in vectors for key in vector))}


def combined(pairs: Iterable[tuple[fmpq, Vector]]) -> dict[Hashable, fmpq]:
    total: dict[Hashable, fmpq] = {}
    for weight, vector in pairs:
        for key, value in vector.items() if weight else ():
            total[key] = total.get(key, 0) + weight * value
    return {key: value for key, value in total.items() if value}


class Solutions:
    """The weights with which some columns add up to a target. Earlier columns are solved for in terms of later ones."""

    def __init__(self, target: Vector, columns: Sequence[Vector]) -> None:
        rows, self.width = coordinates(target, *columns), len(columns)
        matrix = fmpq_mat(len(rows), self.width + 1)
        for place, vector in enumerate([*columns, target]):
            for key, value in vector.items():
                matrix[rows[key], place] = value
        self.reduced, rank = matrix.rref()
        self.pivots: list[int] = []
        for row in range(rank):
            start = self.pivots[-1] + 1 if self.pivots else 0
            self.pivots.append(next(place for place in range(start, self.width + 1) if self.reduced[row, place]))
        self.exist = self.width not in self.pivots

    def near(self, guess: Sequence[fmpq]) -> list[fmpq]:
        """The solution that agrees with the guess wherever there is a choice."""
        pivots = set(self.pivots)
        weights = [fmpq(0) if place in pivots else value for place, value in enumerate(guess)]
        solved = self.reduced * fmpq_mat(self.width + 1, 1, [*(-weight for weight in weights), 1])
        for row, place in enumerate(self.pivots):
            weights[place] = solved[row, 0]
        return weights


def null_space(matrix: fmpz_mat) -> list[Line]:
    """A basis of whole vectors. Each has one of the later columns, and as few of the earliest as will do."""
    reduced, denominator, rank = matrix.rref()
    rows, found = [list(map(int, row)) for row in reduced.tolist()[:rank]], []
    pivots = {next(j for j, x in enumerate(row) if x): row for row in rows}
    for j in (j for j in range(matrix.ncols()) if j not in pivots):
        line = [-pivots[k][j] if k in pivots else int(denominator) * (k == j) for k in range(matrix.ncols())]
        common = gcd(*line)
        found.append([x // common for x in line])
    return found


def squares(matrix: Sequence[Sequence[fmpq]]) -> list[Square] | None:
    """A symmetric matrix as a sum of squares, or None if it is not positive semidefinite."""
    rest, found = [list(row) for row in matrix], []
    for k in range(len(rest)):
        pivot = rest[k][k]
        if pivot < 0 or pivot == 0 and any(rest[k]):
            return None
        if pivot > 0:
            line = [value / pivot for value in rest[k]]
            found.append((pivot, line))
            rest = [[value - row[k] * step for value, step in zip(row, line)] if row[k] else row for row in rest]
    return found


def simplest_between(low: float, high: float) -> fmpq:
    """The rational of least denominator in a closed interval, and of those the nearest to 0."""
    return _simplest(fmpq(*low.as_integer_ratio()), fmpq(*high.as_integer_ratio()))


def _simplest(low: fmpq, high: fmpq) -> fmpq:
    if low <= 0:
        return fmpq(0) if high >= 0 else -_simplest(-high, -low)
    if low.ceil() <= high:
        return fmpq(low.ceil())
    whole = low.floor()
    return whole + 1 / _simplest(1 / (high - whole), 1 / (low - whole))
