"""Hypothesis draws whole instances (sizes, spaces, filtrations, distributions, channels), and shrinks one that fails.

Every choice is made of booleans. Other draws mix in constants from whichever modules happen to be imported, which
would make runs differ, and they write a cache into the working directory.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from random import Random
from typing import TypeVar

from flint import arb
from hypothesis import Phase, Verbosity, find, settings
from hypothesis import strategies as st
from hypothesis.errors import Flaky, NoSuchExample, Unsatisfiable

from proofcheck.numeric.coordinates import HIGH, LOW, Position
from proofcheck.numeric.evaluator import Evaluator
from proofcheck.numeric.mpmath_evaluator import MpmathEvaluator
from proofcheck.numeric.problem import Problem
from proofcheck.numeric.regions import Axis, region_of
from proofcheck.numeric.unrolling import Choices

from .layouts import choose_plan
from .search import PointSearch
from .simple import Shapes

T = TypeVar("T")
Flip = Callable[[], bool]
Instance = tuple[Evaluator, Position]
SIZES = (0, 1, 2, 3, 1, 2, 4, 7)  # above the least; the small ones twice as often
LEVELS = [0, 1, -1, 2, -2, 3, -3, 0.5, -0.5, 7, -7, 20, -20, 100]  # in steps of ln 2
STYLES = ("flat", "free", "sparse", "peaked", "near", "free", "steep", "same")


def _pick(flip: Flip, options: Sequence[T]) -> T:
    """It shrinks towards the first option."""
    place = 0
    for _ in range((len(options) - 1).bit_length()):
        place = 2 * place + flip()
    return options[place % len(options)]


class Drawn(Choices):
    def __init__(self, flip: Flip) -> None:
        self.flip = flip

    def pick(self, options: Sequence[T], turn: int = 0) -> T:
        return _pick(self.flip, options)


def _end(axis: Axis, side: int) -> arb:
    return (LOW if side < 0 else HIGH) if axis.closed(side) else arb(25 * side)


def _free(flip: Flip, axis: Axis) -> arb:
    level = _pick(flip, [*LEVELS, -math.inf, math.inf])
    return arb(level * math.log(2)) if math.isfinite(level) else _end(axis, 1 if level > 0 else -1)


def _row(flip: Flip, axes: list[Axis], before: list[arb]) -> list[arb]:
    """Coordinates for one distribution or vector. `before` is the last one, which this may equal or nearly equal."""
    style = _pick(flip, STYLES) if len(axes) > 1 else "free"
    if style in ("near", "same") and len(before) == len(axes):
        nudge = 10.0 ** -_pick(flip, (2, 1, 6, 15)) if style == "near" else 0
        return [(s + arb(nudge) * (-1) ** place).mid() for place, s in enumerate(before)]
    if style == "sparse":
        return [_end(axis, -1) if flip() else arb(0) for axis in axes]
    if style in ("peaked", "steep"):
        top, slope = _pick(flip, range(len(axes))), _pick(flip, LEVELS[1:9]) * 2
        return [arb(slope * (abs(k - top) if style == "steep" else 2 * (k != top))) for k in range(len(axes))]
    return [_free(flip, axis) for axis in axes] if style == "free" else [arb(0)] * len(axes)


class Instances:
    """A statement's instances, as a strategy and a test for Hypothesis."""

    def __init__(self, search: PointSearch, shapes: Shapes) -> None:
        self.search, self.shapes = search, shapes
        self.evaluators: dict[Problem, Evaluator] = {}
        self.in_mpmath: dict[Evaluator, MpmathEvaluator] = {}

    def build(self, flip: Flip) -> Instance | None:
        # Writing out a new shape costs more than many points, so several sizes get fewer choices each.
        axes = self.shapes.evaluator.region.axes
        if self.shapes.is_open:
            problem = self._with_choices(flip, [_pick(flip, (0, 1, 1, 2)) for _ in axes])
        else:
            problem = self.shapes.sized([_pick(flip, SIZES if len(axes) == 1 else (1, 2)) for _ in axes], limit=150)
        if problem is None:
            return None
        if problem not in self.evaluators:
            self.evaluators[problem] = evaluator = Evaluator(region_of(problem), self.search.tally)
            self.in_mpmath[evaluator] = MpmathEvaluator(evaluator, [link.slack() for link in problem.links])
        region = self.evaluators[problem].region
        rows: dict[str, list[Axis]] = {}  # P[2, 1], P[2, 2], ... make a row
        for axis in region.axes:
            key = problem.keys[region.stands_for.get(axis.name, axis.name)]
            rows.setdefault(key.rpartition("," if "," in key else "[")[0] or key, []).append(axis)
        coordinates: dict[str, arb] = {}
        row: list[arb] = []
        for members in rows.values():
            row = _row(flip, members, row)
            coordinates |= {axis.name: s for axis, s in zip(members, row)}
        return self.evaluators[problem], [coordinates[axis.name] for axis in region.axes]

    def _with_choices(self, flip: Flip, sizes: list[int]) -> Problem | None:
        """The space and its filtration, which variables read which coins, and the values of any indices."""
        shape, choices = self.shapes.above_least(sizes), Drawn(flip)
        return None if shape is None else self.shapes.variant(shape, 400, choose_plan(choices), choices)

    def fails(self, instance: Instance | None) -> bool:
        """mpmath clears an instance, or else leaves it to the balls, which know their own error."""
        if instance is None:
            return False
        evaluator, position = instance
        evaluator.tally.examples += 1
        slacks = self.in_mpmath[evaluator].values(position)
        if slacks is None or all(
            s > (1e-40 if link.strict else -1e-80) for s, link in zip(slacks, evaluator.problem.links)
        ):
            return False
        return evaluator.evaluate(position).status in self.search.wanted - {"tie"}

    def run(self, examples: int, seed: int) -> None:
        strategy = st.composite(lambda draw: self.build(lambda: draw(st.booleans())))()
        options = settings(
            settings.get_profile("default"),
            max_examples=examples,
            database=None,
            deadline=None,
            derandomize=False,
            phases=(Phase.generate, Phase.shrink),
            verbosity=Verbosity.quiet,
        )
        # The clock may not interrupt Hypothesis, which would take that for a failure; the examples are few.
        tally = self.search.tally
        instance, deadline, tally.deadline = None, tally.deadline, math.inf
        with suppress(NoSuchExample, Unsatisfiable, Flaky):
            instance = find(strategy, self.fails, settings=options, random=Random(seed))
        tally.deadline = deadline
        if instance is not None:
            self.search.evaluate(*instance)
