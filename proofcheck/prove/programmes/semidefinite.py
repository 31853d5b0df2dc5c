"""Semidefinite programmes with a cost, in floats, by Clarabel."""

from collections.abc import Sequence
from types import SimpleNamespace

import clarabel
import numpy as np

from .interior import Array as Array

_SOLVED = ("Solved", "AlmostSolved", "InsufficientProgress", "MaxIterations", "NumericalError")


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
