"""A semidefinite programme on a face of its cone, and the smaller face on which its singular solutions lie."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from flint import fmpq, fmpz_mat

from .exact import Line, Vector, combined, coordinates
from .interior import Array, Centre, centre

SHRINKING = 2.5  # an eigenvalue tends to 0 if it falls by this factor while the gap falls by some hundreds
UNUSED = 1e-9  # a diagonal entry, where the mean is 1
CLEAR_GAP = 20.0  # between the lengths of lattice vectors that lie in a face and of those that only come near it

Table = Sequence[Sequence[Vector]]  # symmetric: at (i, j), the product of the i-th and the j-th of some things


class Block(NamedTuple):
    """Things to be squared. Only the combinations of them that the basis spans are used."""

    products: Table
    basis: list[Line]

    def product(self, left: Line, right: Line) -> Vector:
        pairs = [(j, b) for j, b in enumerate(right) if b]
        return combined((fmpq(a * b), self.products[i][j]) for i, a in enumerate(left) if a for j, b in pairs)


class Face:
    """The equations that say that a matrix for each block, and some multiples of the free columns, add up to 0."""

    def __init__(self, blocks: Mapping[int, Block], free: Sequence[Vector], size: Callable[[Hashable], float]) -> None:
        """`size` says how large each coordinate may be expected to be."""
        self.blocks = dict(sorted(((k, b) for k, b in blocks.items() if b.basis), key=lambda pair: len(pair[1].basis)))
        self.free, self.size = free, size
        self.orders = [len(block.basis) for block in self.blocks.values()]
        distinct = {id(vector): vector for block in self.blocks.values() for row in block.products for vector in row}
        self._keys = coordinates(*distinct.values(), *free)
        self._sizes = np.array([size(key) for key in self._keys])
        self.scales: list[Array] = []  # in floats, each member of a basis is multiplied by one of these
        self.rows = self._independent(np.hstack([self._equations(block) for block in self.blocks.values()]))

    def _table(self, vectors: Sequence[Vector]) -> Array:
        table = np.zeros((len(self._keys), len(vectors)))
        for place, vector in enumerate(vectors):
            for key, value in vector.items():
                table[self._keys[key], place] = float(value)
        return np.asarray(table / self._sizes[:, None])

    def _equations(self, block: Block) -> Array:
        distinct = {id(vector): vector for row in block.products for vector in row}
        places = {identity: place for place, identity in enumerate(distinct)}
        entries = self._table(list(distinct.values()))[:, [[places[id(it)] for it in row] for row in block.products]]
        basis = np.array(block.basis, float)
        entries = basis @ entries @ basis.T
        lengths = np.linalg.norm(np.einsum("kii->ki", entries), axis=0)
        self.scales.append(scale := 1 / np.sqrt(np.where(lengths > 0, lengths, 1)))
        return np.asarray(entries * np.outer(scale, scale)).reshape(len(entries), -1)

    def _independent(self, rows: Array) -> Array:
        """Orthonormal rows that say the same, once the free columns are eliminated."""
        if self.free:
            free = self._table(self.free)
            left, values, _ = np.linalg.svd(free / np.linalg.norm(free, axis=0))
            rows = left[:, int((values > 1e-11 * values[0]).sum()) :].T @ rows
        if not len(rows):
            return rows
        _, values, turn = np.linalg.svd(np.linalg.qr(rows.T, mode="r"), full_matrices=False)
        kept = values > 1e-11 * max(values[0], 1)
        return np.asarray((turn[kept] / values[kept, None]) @ rows)

    @cached_property
    def work(self) -> float:
        """Roughly, the operations in one iteration."""
        height, width = self.rows.shape
        return float(height * (4 * sum(order**3 for order in self.orders) + 2 * height * width))

    def centre(self, on_step: Callable[[], None]) -> Centre | None:
        return centre(self.rows, self.orders, on_step)

    def thinner(self, point: Centre) -> dict[int, Block]:
        """A more cautious guess: the blocks without those members of their bases that are plainly not used."""
        return {
            place: block._replace(basis=[line for line, entry in zip(block.basis, np.diag(y)) if entry > UNUSED])
            for (place, block), y in zip(self.blocks.items(), point.blocks)
        }

    def smaller(self, point: Centre) -> dict[int, Block]:
        """The blocks, each with a basis of the rational vectors that seem to lie in the range of some solution."""
        found = {}
        for (place, block), scale, now, before in zip(self.blocks.items(), self.scales, point.blocks, point.earlier):
            lines = _in_range(now, before, scale)
            found[place] = block._replace(basis=_product(lines, block.basis) if lines else [])
        return found


def _product(left: list[Line], right: list[Line]) -> list[Line]:
    return [list(map(int, line)) for line in (fmpz_mat(left) * fmpz_mat(right)).tolist()]


def _in_range(now: Array, before: Array, scale: Array) -> list[Line]:
    """Whole vectors u for which u' Y^-1 u stays bounded along the central path, as it does in a solution's range.

    Lattice reduction finds them. If the goal is tight at an irrational point, they span less than that range, as they
    must: a rational square that vanishes there vanishes at the conjugate points too.
    """
    values, vectors = np.linalg.eigh(now)
    values = np.maximum(values, 1e-16 * values[-1])
    vanishing = np.flatnonzero((np.linalg.eigvalsh(before) > SHRINKING * values) & (values < 1e-3) | (values < 1e-11))
    rank = len(values) - (int(vanishing[-1]) + 1 if len(vanishing) else 0)
    if rank in (0, len(values)):
        return np.eye(rank, dtype=int).tolist()
    lattice = vectors / np.sqrt(values) / scale[:, None]
    unit = 2.0**30 * np.sqrt(values[-1]) * scale.max()
    reduced, change = fmpz_mat([[int(x) for x in row] for row in (lattice * unit).tolist()]).lll(transform=True)
    lengths = abs(np.diag(np.linalg.qr(np.array(reduced.tolist(), float).T, mode="r")))
    gaps = [lengths[k:].min() / lengths[:k].max() for k in range(1, rank + 1)]
    kept = rank if gaps[-1] > CLEAR_GAP else 1 + int(np.argmax(gaps))
    return [list(map(int, line)) for line in change.tolist()[:kept]] if gaps[kept - 1] > 3 else []
