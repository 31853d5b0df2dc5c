"""Local minimisation at high precision: Newton's method where it works, and line searches where it does not."""

from __future__ import annotations

from collections.abc import Callable, Collection
from random import Random
from typing import Any

from flint import arb, ctx

from proofcheck.kernel.language.terms import Term, rational

from .coordinates import HIGH, Position, is_moderate
from .evaluator import Evaluator
from .with_arb import ONE_BALL, ZERO_BALL, constant, fraction, magnitude

Objective = Callable[[Position, int], arb]  # a position and the bits of accuracy wanted; HIGH where there is no value
BLOCK = 7  # Newton's method moves at most this many coordinates at a time
GOLDEN = arb(0.381966)
FAR = 1e14  # no coordinate goes further


class Descent:
    """Walks downhill until the value is below `floor`, or a round gains less than `tolerance` of it."""

    def __init__(
        self, evaluator: Evaluator, objective: Objective, start: Position, floor: arb, tolerance: float = 0.02
    ) -> None:
        self.evaluator, self.objective, self.floor, self.tolerance = evaluator, objective, floor, tolerance
        self.position: list[Any] = list(start)
        self.accuracy = 40 - magnitude(arb(tolerance))
        self.value = objective(self.position, self.accuracy)
        self.stride = ONE_BALL  # the length of the last Newton step
        self.gain = ONE_BALL  # of the last round
        self.strides: dict[int, arb] = {}  # of the last line search along each axis

    def run(self, work: int, frozen: Collection[int] = ()) -> Descent:
        self.limit = self.evaluator.tally.work + work
        moving = [k for k, s in enumerate(self.position) if isinstance(s, arb) and s.is_finite() and k not in frozen]
        whole = self._pin_integers(moving)
        real, random = [k for k in moving if k not in whole], Random(0)
        with ctx.workprec(512 + 12 * self.evaluator.problem.digits + self.evaluator.spare_bits):
            while not self.finished:
                before, origin = self.value, self.position
                block = real if len(real) <= BLOCK else random.sample(real, BLOCK)
                smooth = bool(block) and self._newton(block)
                if not smooth or whole:
                    for index in whole if smooth else whole + block:
                        self._along_axis(index, index in whole)
                    if len(real) > 1 and self.value < before:  # down the valley that the zigzag suggests
                        self._along({k: self.position[k] - origin[k] for k in real}, ONE_BALL)
                self.gain = before - self.value
                if not self.gain > abs(self.value) * self.tolerance:
                    break
        return self

    @property
    def finished(self) -> bool:
        return not self.floor < self.value < HIGH or self.evaluator.tally.work > self.limit

    def _pin_integers(self, moving: list[int]) -> list[int]:
        """Integers of moderate size move by whole steps."""
        whole = [index for index in moving if self.evaluator.region.axes[index].integer]
        placed = (self.evaluator.place(self.position) if whole else None) or []
        whole = [index for index in whole if placed and abs(placed[index].value) < 1e40]
        for index in whole:
            self.position[index] = rational(fraction(placed[index].value).floor())
        return whole

    def _moved(self, shifts: dict[int, arb], factor: arb | int = 1) -> Position:
        position = list(self.position)
        for index, shift in shifts.items():
            if isinstance(old := position[index], Term):
                position[index] = rational((fraction(constant(old) + shift * factor) * 2 + 1).floor() // 2)
            else:
                position[index] = (old + shift * factor).mid()
        return position

    def _try(self, position: Position) -> arb:
        return self.objective(position, self.accuracy) if is_moderate(position, FAR) else HIGH

    def _newton(self, block: list[int]) -> bool:
        """Take one step. False if the value does not behave like a smooth function here."""
        scale = min([self.stride, ONE_BALL, *(abs(s) for k in block if not (s := self.position[k]).is_zero())])
        # The differences must also resolve the floor of a valley, whose curvature is about the last gain.
        h = arb(2) ** min(magnitude(scale) - 34, max(magnitude(self.gain) - 12, -200))
        accuracy = self.accuracy - 2 * magnitude(h)

        def at(*shifted: tuple[int, arb]) -> arb:
            return self.objective(self._moved(dict(shifted)), accuracy)

        here, up, down = at(), [at((k, h)) for k in block], [at((k, -h)) for k in block]
        slope = [((a - b) / (2 * h)).mid() for a, b in zip(up, down)]
        curvature = [[ZERO_BALL] * len(block) for _ in block]
        for i, k in enumerate(block):
            curvature[i][i] = ((up[i] - 2 * here + down[i]) / h**2).mid()
            for j in range(i):
                mixed = at((k, h), (block[j], h)) - up[i] - up[j] + here
                curvature[i][j] = curvature[j][i] = (mixed / h**2).mid()
        step = _downhill(curvature, slope, 16 * h)
        size = max(map(abs, step))
        if not all(part.is_finite() for part in step) or size.is_zero():
            return False
        promised = -sum(a * b for a, b in zip(slope, step))
        reach = 4 + max(abs(self.position[k]) for k in block)
        before = self.value
        factor = self._advance(dict(zip(block, step)), min(ONE_BALL, (reach / size).mid()))
        self.stride = (size * factor).mid() if factor > 0 else self.stride
        return bool(factor > 0.1 and before - self.value > promised / 8)

    def _advance(self, shifts: dict[int, arb], factor: arb) -> arb:
        """Shorten a step until it gains, or lengthen it while it does. Returns the factor taken."""
        for attempt in range(8):
            if (value := self._try(self._moved(shifts, factor))) < self.value:
                break
            factor /= 2 ** (attempt + 1)
        else:
            return ZERO_BALL
        while attempt == 0 and value > self.floor and (further := self._try(self._moved(shifts, 2 * factor))) < value:
            factor, value, gain = 2 * factor, further, value - further
            if gain < abs(value) * self.tolerance / 100:
                break
        self.position, self.value = self._moved(shifts, factor), value
        return factor

    def _along_axis(self, index: int, whole: bool) -> None:
        here = self.position[index]
        if whole:
            self._along({index: ONE_BALL}, self.strides.get(index) or (abs(constant(here)) / 8 + 1).mid(), least=1)
            self.strides[index] = abs(constant(self.position[index]) - constant(here)).mid() + 1
        else:
            stride = self.strides.get(index, min(self.stride, ONE_BALL) / 8)
            self._along({index: ONE_BALL}, stride)
            self.strides[index] = max(abs(self.position[index] - here).mid(), stride / 16)

    def _along(self, shifts: dict[int, arb], stride: arb, least: int = 0) -> None:
        """Bracket a minimum on a line, then close in by golden sections."""
        if self.finished:
            return

        def at(t: arb) -> tuple[arb, arb]:
            t = (t + 0.5).mid().floor() if least else t.mid()
            return t, self._try(self._moved(shifts, t))

        a, b, c = at(-stride), (ZERO_BALL, self.value), at(stride)
        a, c = (c, a) if a[1] < c[1] else (a, c)
        while c[1] < b[1] and b[1] > self.floor and self.evaluator.tally.work < self.limit:
            a, b, c = b, c, at(c[0] + 2 * (c[0] - b[0]))
        while b[1] > self.floor and abs(c[0] - a[0]) > 2 * least and self.evaluator.tally.work < self.limit:
            rises = [end[1] - b[1] for end in (a, c) if end[1] < HIGH]
            if rises and not max(rises) > abs(b[1]) * self.tolerance / 4 or abs(c[0] - a[0]) < stride * 1e-60:
                break
            a, c = (c, a) if abs(a[0] - b[0]) > abs(c[0] - b[0]) else (a, c)
            probe = at(b[0] + GOLDEN * (c[0] - b[0]))
            a, b, c = (b, probe, c) if probe[1] < b[1] else (a, b, probe)
        if b[1] < self.value:
            self.position, self.value = self._moved(shifts, b[0]), b[1]


def _downhill(curvature: list[list[arb]], slope: list[arb], noise: arb) -> list[arb]:
    """Newton's step by elimination, with each pivot made positive so that the step leads downhill."""
    rows = [[*row, -g] for row, g in zip(curvature, slope)]
    for i, row in enumerate(rows):
        # A flat direction has a pivot that is all rounding; it must not fling the point away.
        row[i] = max(abs(row[i]), abs(curvature[i][i]) * noise, abs(row[-1]) / 64).mid()
        row[i] = ONE_BALL if row[i].is_zero() else row[i]
        for below in rows[i + 1 :]:
            ratio = below[i] / row[i]
            below[i:] = [(x - ratio * y).mid() for x, y in zip(below[i:], row[i:])]
    step: list[arb] = []
    for i, row in reversed(list(enumerate(rows))):
        step.insert(0, ((row[-1] - sum(x * y for x, y in zip(row[i + 1 : -1], step))) / row[i]).mid())
    return step
