"""Semidefinite programmes: is a target a non-negative combination of some columns, plus sums of squares?

A sharp inequality leaves only singular solutions, which no rounding hits. Clarabel's solution has the greatest rank,
so its kernel is that of every solution. We recognise that kernel's rational entries, restrict the problem to the face
that it defines, and round there.
"""

from collections.abc import Collection, Iterator, Sequence
from types import SimpleNamespace
from typing import Any, NamedTuple

import clarabel
import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from .exact import Solutions, Square, Vector, combined, coordinates, simplest_between, squares

Array = NDArray[np.float64]
Block = Sequence[Sequence[Vector]]  # symmetric: at (i, j), the product of the i-th and j-th things to be squared
Basis = list[list[fmpq]]  # of the part of a block that is in use

MAX_SOLVES = 12  # for one decomposition
_SOLVED = ("Solved", "AlmostSolved", "InsufficientProgress", "MaxIterations", "NumericalError")


# In floats


def _sparse(matrix: Array) -> SimpleNamespace:
    """What Clarabel reads of a compressed-column matrix. SciPy's own class takes longer to load than most solves."""
    columns, rows = np.nonzero(matrix.T)
    starts = np.searchsorted(columns, np.arange(matrix.shape[1] + 1)).tolist()
    entries = {"data": matrix[rows, columns].tolist(), "indices": rows.tolist(), "indptr": starts}
    return SimpleNamespace(shape=matrix.shape, has_canonical_format=True, **entries)


def minimise(costs: Array, zero: Array, non_negative: Array, matrices: Sequence[Array] = ()) -> Array | None:
    """The x of least cost at which some affine functions are 0, non-negative and positive semidefinite.

    The last axis of each array holds the coefficients of x, and then the constant. None means that there seems to
    be no such x, or no least one. An answer may be inaccurate.
    """
    parts = [zero, non_negative]
    cones = [clarabel.ZeroConeT(len(zero)), clarabel.NonnegativeConeT(len(non_negative))]
    for matrix in (matrix for matrix in matrices if len(matrix)):
        rows, columns = np.tril_indices(len(matrix))
        parts.append(matrix[rows, columns] * np.where(rows == columns, 1, np.sqrt(2))[:, None])
        cones.append(clarabel.PSDTriangleConeT(len(matrix)))
    affine, settings = np.vstack(parts), clarabel.DefaultSettings()
    if not np.isfinite(affine).all():
        return None
    settings.verbose, settings.max_threads, settings.chordal_decomposition_enable = False, 1, False
    settings.tol_feas = settings.tol_gap_abs = settings.tol_gap_rel = 1e-11
    no_quadratic = SimpleNamespace(
        shape=(len(costs),) * 2, has_canonical_format=True, data=[], indices=[], indptr=[0] * (len(costs) + 1)
    )
    try:
        solver = clarabel.DefaultSolver(no_quadratic, costs, _sparse(-affine[:, :-1]), affine[:, -1], cones, settings)
        solution = solver.solve()
    except BaseException as error:  # a failed eigendecomposition is a Rust panic, which is no Exception
        if type(error).__name__ != "PanicException":
            raise
        return None
    found = np.array(solution.x)
    return found if str(solution.status) in _SOLVED and np.isfinite(found).all() else None


# Exactly


class Decomposition(NamedTuple):
    weights: dict[int, fmpq]  # of the columns, by position; none is 0
    squares: list[list[Square]]  # for each block


def decomposition(
    target: Vector, columns: Sequence[Vector], blocks: Sequence[Block], free: Collection[int] = ()
) -> Decomposition | None:
    """The target, exactly, as weights times columns plus squares from each block. None if none was found.

    Only the weights of the `free` columns may be negative.
    """
    whole = [[[fmpq(int(i == j)) for j in range(len(block))] for i in range(len(block))] for block in blocks]
    faces = [_Face(target, dict(enumerate(columns)), free, blocks, whole)]
    for _ in range(MAX_SOLVES):
        if not faces:
            break
        face = faces.pop()
        if (point := face.centre()) is not None:
            if found := face.rounded(point):
                return found
            faces += reversed(list(face.smaller(point)))
    return None


class _Face:
    """The problem with some of the columns, and a subspace of each block.

    Its unknowns are the columns' weights, and then the lower triangle of a matrix for each block.
    """

    def __init__(
        self,
        target: Vector,
        columns: dict[int, Vector],
        free: Collection[int],
        blocks: Sequence[Block],
        bases: list[Basis],
    ) -> None:
        self.target, self.columns, self.free, self.blocks, self.bases = target, columns, free, blocks, bases
        self.vectors = list(columns.values())
        self.places: list[Any] = []  # for each block, the position of each entry among the unknowns
        for block, basis in zip(blocks, bases):
            places = np.zeros((len(basis), len(basis)), int)
            for i, j in zip(*np.tril_indices(len(basis))):
                places[i, j] = places[j, i] = len(self.vectors)
                self.vectors.append(_product(block, basis[i], basis[j], 1 if i == j else 2))
            self.places.append(places)
        self.signed = [k for k, place in enumerate(columns) if place not in free]

    def centre(self) -> Array | None:
        """With no cost, an interior-point method ends well inside the set of solutions."""
        rows, unknowns = coordinates(self.target, *self.vectors), np.eye(len(self.vectors), len(self.vectors) + 1)
        equations = np.zeros((len(rows), len(self.vectors) + 1))
        for k, vector in enumerate([*self.vectors, self.target]):
            equations[[rows[key] for key in vector], k] = [float(value) for value in vector.values()]
        equations[:, -1] *= -1
        if not self.vectors:
            return np.zeros(0)
        matrices = [unknowns[places] for places in self.places]
        return minimise(np.zeros(len(self.vectors)), equations, unknowns[self.signed], matrices)

    def rounded(self, point: Array) -> Decomposition | None:
        order = np.argsort(-abs(point), kind="stable")  # the largest unknowns can best absorb the errors
        solutions = Solutions(self.target, [self.vectors[k] for k in order])
        for denominator in (2, 12, 120, 5040, 720_720, 10**9) if solutions.exist else ():
            guess = [fmpq(round(float(point[k]) * denominator), denominator) for k in order]
            values = dict(zip(order.tolist(), solutions.near(guess)))
            found = [squares([[values[k] for k in row] for row in places.tolist()]) for places in self.places]
            if all(values[k] >= 0 for k in self.signed) and None not in found:
                weights = {place: values[k] for k, place in enumerate(self.columns) if values[k]}
                return Decomposition(weights, [_lifted(each or [], basis) for each, basis in zip(found, self.bases)])
        return None

    def smaller(self, point: Array) -> Iterator["_Face"]:
        """The faces that the point may lie on, likeliest first."""
        spectra = [np.linalg.eigh(point[places]) for places in self.places]
        sizes = np.concatenate([point[self.signed], *(values for values, _ in spectra)])
        seen = [(list(self.columns), self.bases)]
        for threshold, error in _thresholds(sizes):
            columns = {
                place: vector
                for k, (place, vector) in enumerate(self.columns.items())
                if place in self.free or point[k] > threshold
            }
            bases = [
                [_in_basis(line, basis) for line in _rational_rows(vectors[:, values > threshold].T, error)]
                for (values, vectors), basis in zip(spectra, self.bases)
            ]
            if (list(columns), bases) not in seen:
                seen.append((list(columns), bases))
                yield _Face(self.target, columns, self.free, self.blocks, bases)


def _thresholds(sizes: Array) -> Iterator[tuple[float, float]]:
    """Where the widest gaps part what is 0 from what is not, each with some errors that the kernel may have."""
    scale = max(1.0, float(sizes.max(initial=0)))
    levels = np.sort(np.append(np.maximum(sizes, 1e-10 * scale), scale))
    gaps = [k for k in np.argsort(levels[:-1] / levels[1:], kind="stable") if levels[k] < 1e-3 * scale]
    for k in gaps[:2]:
        for error in (1e-4, 1e-6, 3e-3):
            yield float(np.sqrt(levels[k]) * np.sqrt(levels[k + 1])), error


def _rational_rows(rows: Array, error: float) -> Basis:
    """A rational basis of nearly the same space. Its echelon form is unique, so there the entries are simple."""
    rows = rows.copy()
    for k in range(len(rows)):
        i, j = divmod(int(np.argmax(abs(rows[k:]))), rows.shape[1])
        rows[[k, k + i]] = rows[[k + i, k]]
        pivot = rows[k] / rows[k, j]
        rows -= np.outer(rows[:, j], pivot)
        rows[k] = pivot
    return [[simplest_between(value - error, value + error) for value in row] for row in rows.tolist()]


def _product(block: Block, left: list[fmpq], right: list[fmpq], times: int) -> Vector:
    return combined((times * a * b, block[i][j]) for i, a in enumerate(left) if a for j, b in enumerate(right) if b)


def _in_basis(line: list[fmpq], basis: Basis) -> list[fmpq]:
    return [sum((a * b for a, b in zip(line, column)), fmpq(0)) for column in zip(*basis)]


def _lifted(found: list[Square], basis: Basis) -> list[Square]:
    return [(weight, _in_basis(line, basis)) for weight, line in found]
