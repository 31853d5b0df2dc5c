"""Small linear programmes in exact arithmetic, which take less time to solve than NumPy takes to load."""

from collections.abc import Collection, Sequence

from flint import fmpq, fmpq_mat

from .exact import Vector, coordinates

MAX_PIVOTS = 4  # for each row; this also ends a cycle
ARTIFICIAL = 10**18  # the cost of the columns that the method starts from


def small_combination(
    target: Vector, columns: Sequence[Vector], free: Collection[int], costs: Sequence[fmpq]
) -> dict[int, fmpq] | None:
    """As `linear.combination`, by the simplex method on a full tableau."""
    rows = coordinates(target, *columns)
    signed = [*((place, 1) for place in range(len(columns))), *((place, -1) for place in free)]
    height, width = len(rows), len(signed)
    tableau = fmpq_mat(height + 1, width + 1)  # the last row has the reduced costs, and the last column the weights
    turns = {key: -1 if target.get(key, 0) < 0 else 1 for key in rows}
    for j, (vector, sign) in enumerate([*((columns[place], sign) for place, sign in signed), (target, 1)]):
        entries = {rows[key]: sign * turns[key] * value for key, value in vector.items()}
        entries[height] = (costs[signed[j][0]] if j < width else 0) - ARTIFICIAL * sum(entries.values())
        for i, value in entries.items():
            tableau[i, j] = value
    basis: dict[int, int] = {}  # the column of each row that has lost its artificial one
    for _ in range(MAX_PIVOTS * height if width else 0):
        j = min(range(width), key=lambda j: tableau[height, j])
        limiting = [i for i in range(height) if tableau[i, j] > 0]
        if tableau[height, j] >= 0 or not limiting:
            break
        i = min(limiting, key=lambda i: (tableau[i, width] / tableau[i, j], i in basis))
        tableau, basis[i] = _pivoted(tableau, i, j), j
    if any(tableau[i, width] for i in range(height) if i not in basis):
        return None
    return {signed[j][0]: signed[j][1] * tableau[i, width] for i, j in basis.items() if tableau[i, width]}


def _pivoted(tableau: fmpq_mat, i: int, j: int) -> fmpq_mat:
    height, width, pivot = tableau.nrows(), tableau.ncols(), tableau[i, j]
    column = fmpq_mat(height, 1, [(tableau[k, j] - (k == i)) / pivot for k in range(height)])
    return tableau - column * fmpq_mat(1, width, [tableau[i, k] for k in range(width)])
