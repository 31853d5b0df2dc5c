"""Means under named laws, roughly: nested integrals and series on fixed grids in NumPy, which mind no jump or kink."""

from __future__ import annotations

import numpy as np

from proofcheck.kernel.language.operators import REAL
from proofcheck.kernel.language.terms import Term, fold, variable

from .driver import Driver
from .with_numpy import NUMPY, Array, WithError

NODES = {0: 1, 1: 6000, 2: 400, 3: 60}  # by the depth of nesting
SERIES_LENGTH = 150  # a longer one would overflow in its factorials
_NO_ERROR = np.float64(0)


class _Integrator(Driver[WithError]):
    """Each bound index has an axis of its own, the innermost first."""

    def __init__(self, nodes: int, indices: dict[Term, WithError], depth: int = 0) -> None:
        super().__init__(NUMPY, dict(indices))
        self.nodes, self.indices, self.depth = nodes, indices, depth

    def _compute(self, term: Term) -> WithError:
        if term.op not in ("integral", "series") or term.domain.op == "space":
            return super()._compute(term)
        places, weights = self._grid(term.domain)
        inner = _Integrator(self.nodes, self.indices | {variable(term.index): (places, _NO_ERROR)}, self.depth + 1)
        parts = np.nan_to_num(inner(term.body)[0] * weights, nan=0, posinf=np.inf, neginf=-np.inf)  # far out, inf*0
        size = abs(parts).sum(0)
        converges = (size < 1e100) & (abs(parts[-1]) <= 0.02 * size)
        return np.where(converges, parts.sum(0), np.nan), _NO_ERROR

    def _grid(self, domain: Term) -> tuple[Array, Array]:
        """The midpoint rule, after a change of variable that crowds the nodes where laws have their mass."""
        ends: list[Array] = [self(end)[0] if end.sort == REAL else None for end in domain.args]
        low, high = ends[0], ends[-1]
        count = SERIES_LENGTH if domain.op == "onwards" else self.nodes
        steps = np.arange(count, dtype=float).reshape(-1, *[1] * self.depth)
        if domain.op == "onwards":
            return low + steps, np.ones_like(steps)
        share = (steps + 0.5) / count
        if low is not None and high is not None:
            angle, half = np.pi * share, (high - low) / 2
            return low + half * (1 - np.cos(angle)), half * np.pi * np.sin(angle) / count
        if low is None and high is None:
            return np.sinh(10 * share - 5), 10 * np.cosh(10 * share - 5) / count
        end, side = (low, 1) if high is None else (high, -1)
        return end + side * np.sinh(4 * share) ** 2, 4 * np.sinh(8 * share) / count


def rough_value(term: Term) -> tuple[float, float]:
    """Of a term without variables, and a guess at the error. NaN if it seems to diverge, or is nested too deeply."""
    depth = fold(term, lambda part, inner: max(inner, default=0) + (part.op in ("integral", "series")))
    if depth not in NODES:
        return np.nan, np.nan
    with np.errstate(all="ignore"):
        fine, *coarse = (_Integrator(NODES[depth] * share // 100 + 1, {})(term) for share in (100, 77, 59))
    return float(fine[0]), float(fine[1] + max(abs(fine[0] - value) for value, _ in coarse))
