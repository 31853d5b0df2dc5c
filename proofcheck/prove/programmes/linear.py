"""Linear programmes: is a target a non-negative combination of some columns? HiGHS proposes the columns to use."""

from collections.abc import Collection, Sequence
from typing import Any

import highspy
import numpy as np
from flint import fmpq

from .exact import Solutions, Vector, coordinates

MAX_ITERATIONS = 50_000  # a count and no clock, so that results repeat


def combination(
    target: Vector, columns: Sequence[Vector], free: Collection[int] = (), costs: Sequence[float] | None = None
) -> dict[int, fmpq] | None:
    """Exact non-zero weights, by position, with which the columns add up to the target. None if none were found.

    Only the weights of the `free` columns may be negative. The sum of costs times |weights| is least, as far as
    floats can tell; each cost is 1 by default, which favours few columns.
    """
    if not any(target.values()):
        return {}
    places = [*range(len(columns)), *free]  # a free weight is a difference of two
    signed = [*columns, *({key: -value for key, value in columns[place].items()} for place in free)]
    solver = _solved(target, signed, [costs[place] if costs else 1.0 for place in places])
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None
    values, statuses = solver.getSolution().col_value, solver.getBasis().col_status
    basis = [k for k, status in enumerate(statuses) if status == highspy.HighsBasisStatus.kBasic]
    # A true weight may be too small to see, so the whole basis is tried after its visible part.
    for support in ([k for k in basis if values[k] > 1e-9], basis):
        solutions = Solutions(target, [signed[k] for k in support])
        weights = solutions.near([fmpq(0)] * len(support)) if solutions.exist else None
        if weights is not None and all(weight >= 0 for weight in weights):
            return {places[k]: w if k < len(columns) else -w for k, w in zip(support, weights) if w}
    return None


def _solved(target: Vector, columns: Sequence[Vector], costs: Sequence[float]) -> Any:
    rows, model = coordinates(target, *columns), highspy.HighsLp()
    model.num_col_, model.num_row_, model.col_cost_ = len(columns), len(rows), np.array(costs, float)
    model.col_lower_, model.col_upper_ = np.zeros(len(columns)), np.full(len(columns), np.inf)
    model.row_lower_ = model.row_upper_ = np.array([float(target.get(key, 0)) for key in rows])
    model.a_matrix_.start_ = np.cumsum([0, *map(len, columns)])
    model.a_matrix_.index_ = np.array([rows[key] for column in columns for key in column], int)
    model.a_matrix_.value_ = np.array([float(value) for column in columns for value in column.values()])
    solver = highspy.Highs()
    options = {"output_flag": False, "threads": 1, "solver": "simplex", "simplex_iteration_limit": MAX_ITERATIONS}
    for name, value in options.items():
        solver.setOptionValue(name, value)
    solver.passModel(model)
    solver.run()
    return solver
