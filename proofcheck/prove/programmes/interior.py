"""How far inside the semidefinite cone a linear space reaches: a primal-dual interior-point method, in floats.

For block-diagonal matrices of order N and a linear map A, it minimises t subject to A(Y - t I) = 0, tr Y = N and
Y >= 0. So t < 0 gives a definite solution of A(X) = 0, t = 0 only singular ones, and t > 0 none. Both this problem
and its dual have plain interior points, whatever A is.

The steps are Mehrotra's, in the scaling of Nesterov and Todd. Only the row space of A matters, so each step is an
orthogonal projection, and the gap falls to about 1e-13. Clarabel stops sooner, loads SciPy, and factorises a matrix
with a row for each entry of a block where this has one for each equation.
"""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

MAX_ITERATIONS = 45
LEAST_GAP = 3e-14
NOISE = 1e-12  # a value of t this small may be 0
STEP = 0.95  # of the way to the cone's boundary


class Centre(NamedTuple):
    blocks: list[Array]  # X if it is definite. Otherwise Y, on the central path and near the singular solutions
    is_definite: bool
    earlier: list[Array]  # Y, when the gap was some hundred times as wide


class _Layout:
    """Matrices as flat vectors. Neighbouring blocks of one order are stacked, so that NumPy takes them at once."""

    def __init__(self, orders: Sequence[int]) -> None:
        self.shapes = [(len(list(same)), order, order) for order, same in groupby(orders)]
        self.ends = np.cumsum([0, *(np.prod(shape) for shape in self.shapes)]).tolist()
        self.identities = [np.broadcast_to(np.eye(shape[1]), shape) for shape in self.shapes]

    def stacks(self, flat: Array) -> list[Array]:
        parts = zip(self.ends, self.ends[1:], self.shapes)
        return [flat[..., start:end].reshape(*flat.shape[:-1], *shape) for start, end, shape in parts]

    def flat(self, stacks: Sequence[Array]) -> Array:
        return np.concatenate([stack.reshape(*stack.shape[:-3], -1) for stack in stacks], axis=-1)


def _transposed(stack: NDArray[Any]) -> Array:
    return stack.swapaxes(-1, -2)


class _Path:
    """The current pair is Y = G D G' and S = G'^-1 D G^-1, with D diagonal. The rows are kept in that scaling too."""

    def __init__(self, layout: _Layout, rows: Array, slack: list[Array]) -> None:
        self.layout, self.rows, self.scalings = layout, rows, list(layout.identities)
        self.move_to(layout.identities, slack)

    def move_to(self, primal: list[Array], dual: list[Array]) -> None:
        self.diagonals, rows = [], []
        for k, (x, s, part) in enumerate(zip(primal, dual, self.layout.stacks(self.rows))):
            left = np.linalg.cholesky(x)
            _, diagonal, turn = np.linalg.svd(_transposed(np.linalg.cholesky(s)) @ left)
            change = left @ _transposed(turn) / np.sqrt(diagonal)[:, None, :]
            self.scalings[k] = self.scalings[k] @ change
            self.diagonals.append(diagonal)
            rows.append(_transposed(change) @ part @ change)
        self.rows = self.layout.flat(rows)
        self.gap = sum(float((diagonal**2).sum()) for diagonal in self.diagonals)

    def primal(self) -> list[Array]:
        return [(g * d[:, None, :]) @ _transposed(g) for g, d in zip(self.scalings, self.diagonals)]

    def advance(self, order: int) -> None:
        inverse = np.linalg.inv(np.linalg.cholesky(self.rows @ self.rows.T))
        if abs(inverse).max() * abs(self.rows).max() > 300:  # otherwise they are still nearly orthonormal
            self.rows, inverse = inverse @ self.rows, np.eye(len(inverse))
        here = [d[:, :, None] * one for d, one in zip(self.diagonals, self.layout.identities)]
        dx, ds = self._split([-d for d in here], inverse)
        a, b = min(1, self._room(dx)), min(1, self._room(ds))
        reached = sum(float(((d + a * x) * (d + b * s)).sum()) for d, x, s in zip(here, dx, ds))
        aim = max((reached / self.gap) ** 2, 0.02) * self.gap / order
        wanted = [
            (2 * aim * one - 2 * d * d - x @ s - s @ x) / (diagonal[:, :, None] + diagonal[:, None, :])
            for one, d, diagonal, x, s in zip(self.layout.identities, here, self.diagonals, dx, ds)
        ]
        dx, ds = self._split(wanted, inverse)
        a, b = min(1, STEP * self._room(dx)), min(1, STEP * self._room(ds))
        self.move_to([d + a * x for d, x in zip(here, dx)], [d + b * s for d, s in zip(here, ds)])

    def _split(self, total: list[Array], inverse: Array) -> tuple[list[Array], list[Array]]:
        """Into a primal step, orthogonal to the rows, and a dual step in their span."""
        whole = rest = self.layout.flat(total)
        for _ in range(2):  # the second pass takes out the first one's error
            rest = rest - inverse.T @ (inverse @ (self.rows @ rest)) @ self.rows
        primal = [(stack + _transposed(stack)) / 2 for stack in self.layout.stacks(rest)]
        return primal, [stack - x for stack, x in zip(self.layout.stacks(whole), primal)]

    def _room(self, steps: list[Array]) -> float:
        """The longest step that stays in the cone."""
        relative = (step / np.sqrt(d[:, :, None] * d[:, None, :]) for step, d in zip(steps, self.diagonals))
        return 1 / max(1e-9, *(-float(np.linalg.eigvalsh(step).min()) for step in relative))


def centre(rows: Array, orders: Sequence[int], on_step: Callable[[], None]) -> Centre | None:
    """None if only 0 seems to solve the equations. The rows are orthonormal, and list each block's entries in turn."""
    layout, order = _Layout(orders), sum(orders)
    identity = layout.flat(layout.identities)
    image = rows @ identity
    if np.linalg.norm(image) < NOISE:
        return Centre(_unstacked(layout.identities), True, [])
    # One combination of the rows measures t. The others are orthogonal to the identity.
    cost = image @ rows / (image @ image)
    others = np.linalg.qr(image[:, None], mode="complete")[0][:, 1:].T @ rows
    slack = layout.stacks(cost + 2 * np.linalg.norm(cost) * identity)
    path = _Path(layout, np.vstack([others, identity / np.sqrt(order)]), slack)
    history: list[tuple[float, list[Array]]] = []
    for _ in range(MAX_ITERATIONS):
        on_step()
        try:
            path.advance(order)
        except np.linalg.LinAlgError:  # the precision has run out
            break
        t = float(cost @ layout.flat(point := path.primal()))
        if not t - path.gap <= 100 * NOISE:  # or it is no number
            return None
        if t < -NOISE and path.gap < -t:
            return Centre(_unstacked([y - t * one for y, one in zip(point, layout.identities)]), True, [])
        history.append((path.gap, point))
        if path.gap < LEAST_GAP:
            break
    wider = [point for gap, point in history if gap > 300 * history[-1][0]]
    return Centre(_unstacked(history[-1][1]), False, _unstacked(wider[-1])) if wider else None


def _unstacked(stacks: Sequence[Array]) -> list[Array]:
    return [block for stack in stacks for block in stack]
