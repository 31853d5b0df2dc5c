"""The search for multipliers at a few values of the parameters, in floats."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from proofcheck.kernel.algebra.ratios import Ratio
from proofcheck.kernel.algebra.signs import difference
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import ZERO, Term, relation, total, variable
from proofcheck.numeric.with_arb import constant
from proofcheck.prove.programmes.semidefinite import Array, minimise
from proofcheck.prove.samples import Samples, Seed, Table
from proofcheck.prove.sums.scalars import generalised
from proofcheck.prove.sums.shapes import OPAQUE, canonical, replaced

TOLERANCE = 2e-7
# Bounds on the scaled multipliers keep out what is feasible only in the limit. The first is the more accurate.
LARGEST = (20.0, 1e4)
SOLVED = 7  # so many of the points get a programme of their own; the others only test finished multipliers


class _Moderate(Samples):
    """The scalar search's points crowd towards the ends. These keep to the middle."""

    def _build(self, seeds: Sequence[Seed]) -> Table:
        return super()._build([tuple(3 * math.tanh(z / 6) for z in seed) for seed in seeds])


class Points:
    """Values of the parameters that meet their conditions, moderate ones first."""

    def __init__(self, conditions: Sequence[Term], parameters: Sequence[Term]) -> None:
        mentions = [relation(parameter, "==", parameter) for parameter in parameters]
        general, values = generalised(Goal((*conditions, *mentions), relation(total(parameters), "==", ZERO)), OPAQUE)
        self._names = {canonical(value): variable(name) for name, value in values.items()}
        self._table = _Moderate(general.hypotheses) if parameters else None
        self._values: dict[Ratio, Array] = {}
        self._rows = list(range(self._table.size if self._table else 1))
        # Near the edge of the region, as where mu is almost L, floats cannot tell what is feasible.
        gaps = [difference(link)[0] for link in conditions if link.op == "chain" and link.sign != "=="]
        logs = [abs(np.log(abs(self._at(term)) + 1e-9)) for term in dict.fromkeys([*parameters, *gaps])]
        sizes = np.max([np.zeros(len(self._rows)), *logs], axis=0)
        order = [int(row) for row in np.argsort(sizes, kind="stable") if np.isfinite(sizes[row])]
        spread = order[: len(order) // 2 : 2]
        self._rows = list(dict.fromkeys(spread + order))
        self.count = len(self._rows)

    def _at(self, term: Term) -> Array:
        column = self._table(replaced(term, self._names)) if self._table else [constant(term)]
        return np.array([float(column[row]) for row in self._rows])

    def __call__(self, ratio: Ratio) -> Array:
        if ratio not in self._values:
            number = ratio.number
            self._values[ratio] = self._at(ratio.term) if number is None else np.full(self.count, float(number))
        return self._values[ratio]


class Programme:
    """Affine functions that must be 0, non-negative, and positive semidefinite. The constant comes last."""

    def __init__(self, zero: Array, signed: Array, matrices: Sequence[Array]) -> None:
        matrices = [_balanced(matrix) for matrix in matrices if matrix.size]
        zero = _by_rows(zero)
        sizes = np.vstack([abs(zero), *(abs(matrix).max(axis=0) for matrix in matrices), np.zeros(zero.shape[1])]).max(
            axis=0
        )
        self.scale = 1 / np.where(sizes > 0, sizes, 1)
        self.zero, self.signed = zero * self.scale, _by_rows(signed * self.scale)
        self.matrices = [matrix * self.scale for matrix in matrices]
        self.width = len(self.scale) - 1

    def _least(self, costs: Array, slack_cost: float, most_slack: float, largest: float) -> Array | None:
        """The unknowns, and then a slack by which each condition but the equations may be missed."""
        width = self.width
        bounds = np.vstack([np.eye(width + 1), -np.eye(width + 1)])
        limits = np.array([*[largest] * width, 0, *[largest] * width, most_slack])
        signed = np.vstack([np.insert(self.signed, width, 1, axis=1), np.column_stack([bounds, limits])])
        signed[len(self.signed) :] /= np.maximum(limits, 1)[:, None]
        matrices = [np.insert(matrix, width, np.eye(len(matrix)), axis=2) for matrix in self.matrices]
        return minimise(np.append(costs, slack_cost), np.insert(self.zero, width, 0, axis=1), signed, matrices)

    def _meets(self, x: Array, tolerance: float) -> bool:
        x = np.append(x, 1)
        values = [-abs(self.zero @ x), self.signed @ x, *(np.linalg.eigvalsh(matrix @ x) for matrix in self.matrices)]
        return bool(np.concatenate(values).min(initial=0) >= -tolerance)

    def is_feasible(self) -> bool:
        if not all(np.isfinite(part).all() for part in (self.zero, self.signed, *self.matrices)):
            return True  # a denominator vanishes at this point, which is a case of its own
        for largest in LARGEST:
            found = self._least(np.zeros(self.width), 1, 100, largest) if self.width else np.zeros(1)
            if found is not None and self._meets(found[:-1], TOLERANCE):
                return True
            if found is not None and found[-1] > 1e-5 and abs(found).max() < 0.9 * largest:
                return False  # the bound was not in the way
        return False

    def cheapest(self, costs: Array) -> Array | None:
        """In the scaled unknowns, which can be compared with each other."""
        answers = (self._least(costs, 0, TOLERANCE / 10, largest) for largest in LARGEST)
        return next((x[:-1] for x in answers if x is not None and self._meets(x[:-1], 100 * TOLERANCE)), None)

    def extent(self, place: int) -> tuple[float, float]:
        """The least and the greatest value of one unknown."""
        ends = [self.cheapest(sign * np.eye(self.width)[place]) for sign in (1, -1)]
        low, high = (np.nan if end is None else end[place] * self.scale[place] / self.scale[-1] for end in ends)
        return float(low), float(high)


def _by_rows(rows: Array) -> Array:
    sizes = abs(rows).max(axis=1, initial=0)
    return np.asarray(rows[sizes != 0] / sizes[sizes != 0, None])


def _balanced(matrix: Array) -> Array:
    """With the things to be squared rescaled, so that the rows are of one size."""
    used = abs(matrix).max(axis=(1, 2)) != 0
    matrix = matrix[used][:, used]
    for _ in range(3 if matrix.size else 0):
        scale = abs(matrix).max(axis=(1, 2)) ** -0.5
        matrix = matrix * np.outer(scale, scale)[:, :, None]
    return matrix if matrix.size else np.zeros((1, 1, matrix.shape[2]))
