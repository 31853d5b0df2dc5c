"""A claim in one or two variables, evaluated in floats over a window. It only illustrates: no verdict rests on it."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

import numpy as np

from proofcheck.kernel.evidence import Point
from proofcheck.kernel.language.terms import Statement, is_scalar, links, substitute, variable
from proofcheck.kernel.replay import goals_of
from proofcheck.numeric.facts import fact_of
from proofcheck.numeric.problem import unroll
from proofcheck.numeric.program import Program, run
from proofcheck.numeric.regions import region_of
from proofcheck.numeric.with_arb import constant
from proofcheck.numeric.with_numpy import NUMPY

from .svg import Array, Axis

_TESTS = {
    ">": lambda value, error: value > 0,
    ">=": lambda value, error: value >= -error,
    "==": lambda value, error: abs(value) <= 4 * error,
    "!=": lambda value, error: value != 0,
}


class Values(NamedTuple):
    """NaN wherever the conditions fail or there is no value."""

    sides: list[Array]
    slack: Array  # of the tightest link; negative where the claim fails


class PlotGrid:
    def __init__(self, statement: Statement) -> None:
        """The statement has no sums. A variable that an equation determines is eliminated."""
        problem = unroll(statement, {})
        region = region_of(problem, branch=0)
        self.statement, self.integers = statement, problem.integers
        own = all(value.free <= statement.free for _, value in region.formulas)  # a region may bring in new variables
        self.formulas = dict(region.formulas) if own else {}
        self.names = [name for name in problem.keys if name not in self.formulas]
        self.links, self.conditions = list(map(fact_of, links(statement.claim))), region.conditions
        terms = [*statement.claim.sides, *(fact.gap for fact in (*self.links, *self.conditions))]
        self.program = Program(NUMPY)
        self.slots = self.program.compile(map(variable, self.names))[1]
        self.steps, self.results = self.program.compile(substitute(term, self.formulas) for term in terms)

    def values(self, *coordinates: Array) -> Values:
        shape = np.broadcast_shapes(*map(np.shape, coordinates))
        registers = self.program.registers(53)
        for slot, values in zip(self.slots, coordinates):
            registers[slot] = np.broadcast_to(values, shape), np.float64(0)
        run(self.steps, registers)
        found = iter(registers[slot] for slot in self.results)
        sides = [next(found)[0] for _ in self.statement.claim.sides]
        gaps = [(link.sign, gap, error) for link, (gap, error) in zip(self.links, found)]
        inside = reduce(
            np.logical_and, (_TESTS[fact.sign](*next(found)) for fact in self.conditions), np.ones(shape, bool)
        )
        slacks = [-abs(gap) if sign == "==" else abs(gap) if sign == "!=" else gap for sign, gap, _ in gaps]
        slack, error = reduce(np.minimum, slacks), reduce(np.fmax, (error for _, _, error in gaps))
        sharp = error <= 1e-7 * reduce(np.fmax, map(abs, sides)) + 1e-12
        slack = np.where(
            abs(slack) <= error, np.where(sharp, 0, np.nan), slack
        )  # rounding is neither failure nor a tie

        def masked(values: Array) -> Array:
            return np.where(inside & np.isfinite(values), values, np.nan)

        return Values(list(map(masked, sides)), masked(slack))

    def place(self, point: Point) -> list[float]:
        return [float(constant(point[name])) for name in self.names]

    def window(self, around: Sequence[float]) -> list[Axis] | None:
        """The first of some growing windows that holds the point and a fair part of the region."""
        context = goals_of(self.statement)[0].context
        ranges = [[float(end) for end in context.range(variable(name))] for name in self.names]
        for span in (1, 8, 100, 10**4):
            axes = [self._axis(name, low, high, at, span) for name, (low, high), at in zip(self.names, ranges, around)]
            if all(1e-12 * abs(axis.high) < axis.high - axis.low < 1e300 for axis in axes):
                grids = np.meshgrid(*(axis.grid(41) for axis in axes))
                inside = np.isfinite(self.values(*grids).sides[0])
                if inside.mean() > 0.06:
                    return [_cropped(axis, grid[inside], at) for axis, grid, at in zip(axes, grids, around)]
        return None

    def _axis(self, name: str, low: float, high: float, at: float, span: float) -> Axis:
        whole = name in self.integers
        span *= 20 if whole else 4
        if math.isinf(low) and math.isinf(high):
            low, high = -(reach := max(0.75 * span, 1.5 * abs(at))), reach
        elif math.isinf(high):
            high = max(low + max(span, abs(low)) - (low if whole and 0 < low < 5 else 0), at + (at - low) / 2)
        elif math.isinf(low):
            low = min(high - max(span, abs(high)), at - (high - at) / 2)
        axis = Axis(round(low), round(high), name, whole=True) if whole else Axis(_plain(low), _plain(high), name)
        if axis.low >= 0 and 0 < at < axis.high / 500 and at > 1e-300 and not whole:
            return replace(axis, low=max(axis.low, at / 1000), logarithmic=True)
        return replace(axis, logarithmic=axis.low > 0 and axis.high > 500 * axis.low)

    def tight(self, axes: Sequence[Axis], count: int) -> list[Array]:
        """The coordinates of points where the slack is 0: its dips along each line of a grid, followed down."""
        grids = np.meshgrid(*(axis.grid(count) for axis in axes), indexing="ij")
        slack = self.values(*grids).slack
        tolerance = 1e-13 * np.nanmedian(abs(slack))
        found = [[grid[slack == 0] for grid in grids]]
        for dip in self._dips(axes, grids, np.nan_to_num(slack, nan=np.inf)):
            low = self.values(*dip).slack <= tolerance
            at = [values[low] for values in dip]
            kept = np.isfinite(self.values(*(np.round(values, 9) for values in at)).slack)  # not an open end
            found.append([values[kept] for values in at])
        return [np.concatenate(values) for values in zip(*found)]

    def _dips(self, axes: Sequence[Axis], grids: Sequence[Array], slack: Array) -> Iterator[list[Array]]:
        for along in (k for k, axis in enumerate(axes) if not axis.whole):
            heights, *places = (np.moveaxis(values, along, 0) for values in (slack, *grids))
            dips = (heights[1:-1] < heights[:-2]) & (heights[1:-1] <= heights[2:]) & (heights[1:-1] > 0)
            if not dips.any():
                continue
            at = [values[1:-1][dips][:, None] for values in places]
            reach = (places[along][2:] - places[along][1:-1])[dips][:, None]
            for _ in range(11):
                tries = at[along] + reach * np.linspace(-1, 1, 33)
                around = self.values(*at[:along], tries, *at[along + 1 :]).slack
                at[along] = np.take_along_axis(tries, np.nan_to_num(around, nan=np.inf).argmin(1)[:, None], 1)
                reach = reach / 16
            yield [values[:, 0] for values in at]


def _cropped(axis: Axis, inside: Array, at: float) -> Axis:
    """Without a wide margin in which the conditions never hold."""
    low, high, margin = min(inside.min(), at), max(inside.max(), at), (axis.high - axis.low) / 40
    if axis.logarithmic or axis.whole or high - low > 24 * margin:
        return axis
    return replace(axis, low=max(axis.low, low - margin), high=min(axis.high, high + margin))


def _plain(end: float) -> float:
    """An end of an enclosure, without the rounding that widened it."""
    return float(f"{end:.13g}")


def can_draw(statement: Statement) -> bool:
    terms = (statement.claim, *statement.conditions)
    return 0 < len(statement.free) <= 4 and sum(term.size for term in terms) < 2000 and is_scalar(*terms)
