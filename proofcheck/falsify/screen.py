"""The screen: thousands of points at a time in NumPy, to choose where high precision is worth spending."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from flint import arb

from proofcheck.kernel.language.terms import Term, rational
from proofcheck.numeric.coordinates import Position
from proofcheck.numeric.program import run
from proofcheck.numeric.regions import CompiledRegion, Region
from proofcheck.numeric.with_numpy import NUMPY, TINY, ULP, Array

BATCH = 4096
COARSENESS = 2.0**10
CHAINS, TRIALS, ROUNDS = 40, 16, 7


class Start(NamedTuple):
    objective: int
    slack: float  # an upper bound
    position: Position


@lru_cache(maxsize=1)
def _pool() -> Array:
    """Coordinates to draw from. The first half holds moderate ones and the ends, the second ever more extreme ones."""
    random, part = np.random.default_rng(0), 2048
    sign = random.choice((-1, 1), part)
    ends, plain = sign * np.inf, sign * np.log(random.choice((1, 1, 1, 2, 3, 4, 9), part)) * (1 + 1e-12)
    moderate = [random.normal(0, 1.6, 5 * part), random.normal(0, 3, part), ends, plain]
    extreme = [random.normal(0, 2, 2 * part), random.normal(0, 6, 2 * part), ends, plain]
    extreme += [sign * 700 ** random.uniform(0.3, 1, part), sign * 10 ** random.uniform(-12, 0, part)]
    return np.concatenate(moderate + extreme)


def _stretched(s: Array, low: Array, high: Array, integer: bool) -> Array:
    """As `Interval.at`. An end may be missing everywhere (None) or at some points (infinite)."""
    if low is None and high is None:
        return np.rint(np.sinh(s)) if integer else np.sinh(s)
    if low is None or high is None:
        end, side = (high, -1) if low is None else (low, 1)
        distance = np.exp(side * s)
        value = end + side * (np.floor(distance) if integer else distance * np.where(end == 0, 1, abs(end)))
        return value if np.isfinite(end).all() else np.where(np.isinf(end), _stretched(s, None, None, integer), value)
    share = (high - low + integer) / (1 + np.exp(abs(s)))
    share = np.floor(share) if integer else share
    value = np.where(s < 0, low + share, high - share)
    if np.isfinite(high - low).all():
        return value
    value = np.where(np.isinf(low), _stretched(s, None, high, integer), value)
    return np.where(np.isinf(high) & np.isfinite(low), _stretched(s, low, None, integer), value)


class Screen:
    def __init__(self, region: Region, objectives: Sequence[Term], seed: int) -> None:
        self.region, self.compiled, self.random = (
            region,
            CompiledRegion(region, NUMPY),
            np.random.default_rng(abs(seed)),
        )
        self.steps, self.objectives = self.compiled.program.compile(objectives)
        self.points = 0

    def draw(self, number: int) -> Array:
        """A row of coordinates for each axis."""
        pool, axes = _pool(), self.region.axes
        places = self.random.integers(0, len(pool) // 2, (len(axes), number), dtype=np.int32)
        places[:, number // 2 :] += len(pool) // 2
        rows = pool[places]
        for index, axis in enumerate(axes):
            np.clip(rows[index], *(side * (np.inf if axis.closed(side) else 700) for side in (-1, 1)), out=rows[index])
            rows[index][abs(rows[index]) == 700] /= 40
            if index:  # on and near the diagonals
                rows[index, ::8] = rows[self.random.integers(index), ::8]
                rows[index, ::16] += self.random.normal(0, 0.003, -(-number // 16))
        return rows

    def measure(self, rows: Array, exact: bool = False) -> tuple[Array, Array]:
        """Upper bounds on each objective, infinite outside the conditions; and which points are undefined."""
        compiled, number = self.compiled, rows.shape[1]
        self.points += number
        with np.errstate(all="ignore"):
            registers = compiled.program.registers(53)
            for row, (steps, bounds, slot, integer) in zip(rows, compiled.stages):
                run(steps, registers)
                ends = _ends([(registers[a][0], registers[b][0], strict) for a, b, strict in bounds], integer)
                registers[slot] = row if exact else _stretched(row, *ends, integer), np.float64(0)
            run(compiled.formula_steps + compiled.condition_steps + compiled.link_steps + self.steps, registers)
            inside, defined = np.ones(number, bool), np.ones(number, bool)
            for slot, sign in compiled.conditions:
                gap, error = registers[slot]
                inside &= gap > 0 if sign == ">" else gap != 0 if sign == "!=" else gap >= -error
                inside &= gap <= error if sign == "==" else True
            for slot, _ in compiled.links:
                defined &= np.isfinite(registers[slot][0])
            slacks = np.array([np.where(inside, _rounded_up(*registers[slot]), np.inf) for slot in self.objectives])
            slacks[~np.isfinite(slacks)] = np.inf
        return slacks, inside & ~defined

    def sample(self, number: int) -> tuple[Array, Array, Array]:
        rows = [self.draw(min(BATCH, number)) for _ in range(-(-number // BATCH))]
        slacks, undefined = zip(*map(self.measure, rows))
        return np.hstack(rows), np.hstack(slacks), np.hstack(undefined)

    def skim(self, number: int) -> list[Position]:
        """The most moderate of some random positions that seem to fail, with no refinement."""
        rows, slacks, _ = self.sample(number)
        return [_position(rows[:, k]) for k in _most_moderate(rows, slacks.min(0) < 0)]

    def search(self, number: int) -> tuple[list[Position], list[Start]]:
        """Positions that seem to fail already, and the best of each valley of each objective."""
        rows, slacks, undefined = self.sample(number)
        suspects = [_position(rows[:, k]) for bad in (slacks.min(0) < 0, undefined) for k in _most_moderate(rows, bad)]
        share = max(CHAINS // len(slacks), 6)
        chains = [(objective, k) for objective, slack in enumerate(slacks) for k in self._seeds(rows, slack)[:share]]
        if not chains:
            return suspects, []
        objectives, columns = np.array(chains).T
        rows, slack = self._refined(rows[:, columns], objectives, slacks[objectives, columns])
        distinct = [
            mine[k] for objective in range(len(slacks)) if len(mine := np.flatnonzero(objectives == objective))
            for k, gap in zip(*_valleys(rows[:, mine], slack[mine])) if gap > 0.01
        ]  # fmt: skip
        return suspects, [Start(int(objectives[k]), float(slack[k]), _position(rows[:, k])) for k in distinct]

    def scan(self, firsts: list[int], side: int) -> list[Position]:
        """For a region of integers: the points of a cube that seem to fail, then the closest calls."""
        rows = np.indices([side] * len(firsts)).reshape(len(firsts), -1) + np.array(firsts, float)[:, None]
        parts = np.array_split(rows, 1 + rows.shape[1] // BATCH, axis=1)
        slacks, undefined = map(np.hstack, zip(*(self.measure(part, exact=True) for part in parts)))
        picks = [*np.flatnonzero(slacks.min(0) < 0)[:3], *np.flatnonzero(undefined)[:2], *slacks.argmin(1)]
        return [[rational(int(value)) for value in rows[:, k]] for k in dict.fromkeys(picks)]

    def _seeds(self, rows: Array, slack: Array) -> Array:
        """Low points, each as far as can be from any lower one."""
        order = np.argsort(slack, kind="stable")[: np.isfinite(slack).sum()]
        moderate = order[_extremeness(rows[:, order]) < 5]
        few = np.unique(
            np.concatenate(
                [
                    order[:30],
                    order[: len(order) // 2][:: len(order) // 120 + 1],
                    moderate[:40],
                    moderate[:: len(moderate) // 130 + 1],
                ]
            )
        )
        return few[_valleys(rows[:, few], slack[few])[0]] if len(few) else few

    def _refined(self, rows: Array, objectives: Array, slack: Array) -> tuple[Array, Array]:
        """Each chain keeps the best of some random steps, which shrink from one round to the next."""
        length, number = rows.shape
        chains = np.arange(number)
        for turn in range(ROUNDS + min(length, 8)):
            size = 10 ** self.random.uniform(-1.5, 0.2, (number, TRIALS)) * 0.7**turn * length**0.5
            steps = self.random.standard_normal((length, number, TRIALS)) * size
            steps *= self.random.random(steps.shape) < max(0.5, 1.2 / length)
            trials = rows[:, :, None] + steps * (1 + np.minimum(abs(rows), 700) / 8)[:, :, None]
            values = self.measure(trials.reshape(length, -1))[0].reshape(-1, number, TRIALS)[objectives, chains]
            best = values.argmin(1)
            better = values[chains, best] < slack
            rows, slack = np.where(better, trials[:, chains, best], rows), np.where(better, values[chains, best], slack)
        return rows, slack


def _rounded_up(value: Array, error: Array) -> Array:
    """An upper bound, on a grid so much coarser than the error that a processor's last bits seldom change a ranking."""
    step = np.ldexp(COARSENESS, np.frexp(error + ULP * abs(value) + TINY)[1])
    bound = value + error
    return np.minimum(np.ceil(bound / step) * step, np.where(bound < 0, -TINY, np.inf))


def _ends(bounds: list[tuple[Array, Array, bool]], integer: bool) -> tuple[Array, Array]:
    ends: list[Array] = [None, None]
    for value, direction, strict in bounds:
        for place, side in enumerate((1, -1)):  # an upper bound is a lower bound of -x
            if np.any(applies := (side * direction > 0) & np.isfinite(value)):
                end = side * value
                end = (np.floor(end + 1e-9) + 1 if strict else np.ceil(end - 1e-9)) if integer else end
                end = np.where(applies, end, -np.inf)
                ends[place] = end if ends[place] is None else np.maximum(ends[place], end)
    return ends[0], None if ends[1] is None else -ends[1]


def _extremeness(rows: Array) -> Array:
    return np.where(np.isinf(rows), 1, abs(rows)).max(0, initial=0)


def _most_moderate(rows: Array, chosen: Array) -> Array:
    columns = np.flatnonzero(chosen)
    return columns[np.argsort(_extremeness(rows[:, columns]), kind="stable")[:3]]


def _valleys(rows: Array, slack: Array) -> tuple[Array, Array]:
    """The points in order of their distance from the nearest lower one, and those distances."""
    order = np.argsort(slack, kind="stable")
    places = np.where(np.isinf(rows), 1.3 * np.sign(rows), np.tanh(np.arcsinh(rows) / 2.5))[:, order]
    squares = sum((row[:, None] - row) ** 2 for row in places.astype(np.float32))
    gaps = np.sqrt(np.where(np.tri(len(order), k=-1, dtype=bool), squares, np.inf).min(1))
    ranking = np.argsort(-gaps, kind="stable")
    return order[ranking], gaps[ranking]


def _position(column: Array) -> Position:
    # Single precision hides the last bits, in which NumPy's functions differ between processors.
    return [arb(float(s)) for s in column.astype(np.float32)]
