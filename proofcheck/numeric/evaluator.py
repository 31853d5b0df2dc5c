"""A problem read at a position on a chart, in ball arithmetic, at whatever precision that takes."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from flint import arb, ctx

from proofcheck.kernel.evidence import Point
from proofcheck.kernel.language.terms import Term
from proofcheck.symbolic.algebra import build, tidy

from .numbers import shortened
from .program import Step, run
from .regions import Chart, Layout
from .with_arb import BALLS, NAN, UNIT, constant, magnitude

# A coordinate is an exact value (a Term), or a real s that is stretched over the variable's interval: as
# 1/(1 + exp(-s)) between two ends, exp(s) away from one, and sinh(s) if there is none. LOW and HIGH are the ends.
Coordinate: TypeAlias = arb | Term
Position = list[Coordinate]
LOW, HIGH = arb("-inf"), arb("inf")
MAX_BITS = 24_000
_OVERFLOWING = {BALLS[name] for name in ("exp", "sinh", "cosh", "erfc")}


class OutOfTime(Exception):
    """The clock, which is only a backstop, has run out."""


@dataclass
class Tally:
    """What a search has cost. `work` is counted, not timed, so that runs repeat; a unit is about a microsecond."""

    deadline: float
    work: int = 0
    points: int = 0  # read in ball arithmetic
    examples: int = 0  # drawn by Hypothesis
    bits: int = 0  # the highest precision

    def spend(self, work: int) -> None:
        self.work += work
        if time.monotonic() > self.deadline:
            raise OutOfTime


class Interval(NamedTuple):
    """A variable's range, given the earlier ones; None where there is no end."""

    low: arb | None
    high: arb | None

    def excludes(self, value: arb) -> bool:
        return self.low is not None and value < self.low or self.high is not None and value > self.high

    def at(self, s: arb, integer: bool) -> arb:
        low, high = self
        if not s.is_finite():
            end = low if s < 0 else high
            return NAN if end is None else end
        if low is not None and high is not None:
            share = (high - low + integer) / (1 + abs(s).exp())  # measured from the nearer end, to keep its digits
            share = share.mid().floor() if integer else share
            return low + share if s < 0 else high - share
        if low is None and high is None:
            return (s.sinh().mid() + 0.5).mid().floor() if integer else s.sinh()
        end, side = (low, 1) if low is not None else (high, -1)
        distance = (side * s).exp()
        return end + side * (distance.mid().floor() if integer else distance * _unit(end))

    def coordinate(self, value: arb, integer: bool) -> arb:
        """The inverse of `at`."""
        low, high = self
        below, above = (None if end is None else abs(value - end) + integer / 2 for end in self)
        if below is not None and not below > 0 or above is not None and not above > 0:
            return LOW if below is not None and not below > 0 else HIGH
        if below is not None and above is not None:
            return (below / above).log().mid()
        if below is not None:
            return (below / (UNIT if integer else _unit(low))).log().mid()
        return value.asinh().mid() if above is None else -(above / (UNIT if integer else _unit(high))).log().mid()


def _unit(end: arb) -> arb:
    return abs(end) if end != 0 else UNIT


class Reading(NamedTuple):
    # "holds", "violated", "tie" (in a strict link), "undefined", "outside" or "unknown". Only the kernel is certain.
    status: str
    height: arb | None = None  # the value of the aim, if it has one


Chooser = Callable[[int, Interval], Coordinate]


class Gauge(Layout):
    def __init__(self, chart: Chart, tally: Tally, spare_bits: int = 0) -> None:
        super().__init__(chart, BALLS)
        self.chart, self.problem, self.tally, program = chart, chart.problem, tally, self.program
        self.spare_bits = spare_bits
        self.aims: dict[Term, tuple[list[Step], list[int]]] = {}
        self.cost = 12 + program.size * 3 // 5 + 4 * len(chart.axes) + len(self.conditions) // 2
        self.bits = 128  # where the last reading ended is a good place for the next to start
        tally.spend(30 * program.size)

    def walk(self, choose: Chooser, bits: int = 256) -> list[tuple[Coordinate, arb, Interval]] | None:
        """Let `choose` give each coordinate once its interval is known. Returns each with its value and interval."""
        trail: list[tuple[Coordinate, Interval]] = []

        def noted(index: int, interval: Interval) -> Coordinate:
            trail.append((choose(index, interval), interval))
            return trail[-1][0]

        self.tally.spend(self.cost)
        with ctx.workprec(bits):
            registers = self._place(noted, bits)
        if registers is None:
            return None
        return [(c, registers[stage[2]], interval) for (c, interval), stage in zip(trail, self.stages)]

    def survey(self, position: Sequence[Coordinate]) -> list[tuple[Coordinate, arb, Interval]] | None:
        return self.walk(lambda index, _: position[index], self.top(position))

    def position_of(self, point: Point) -> Position:
        """A position that leads to a point, with the middle of its interval for any variable that is missing."""
        keys = [self.problem.keys[self.chart.owners.get(axis.name, axis.name)] for axis in self.chart.axes]
        return [point[key] if key in point and not point[key].free else arb(0) for key in keys]

    def loosened(self, position: Sequence[Coordinate]) -> Position | None:
        """The same point, with every exact value turned into a coordinate that can move."""
        if (trail := self.survey(position)) is None:
            return None
        with ctx.workprec(self.top(position)):
            return [
                interval.coordinate(value, axis.integer) if isinstance(given, Term) else given
                for (given, value, interval), axis in zip(trail, self.chart.axes)
            ]

    def _place(self, choose: Chooser, bits: int) -> list[arb] | None:
        registers = self.program.registers(bits)
        for index, (steps, bounds, slot, integer) in enumerate(self.stages):
            run(steps, registers)
            low = high = None
            for value_slot, direction_slot, strict in bounds:
                value, direction = registers[value_slot], registers[direction_slot]
                if not value.is_finite():
                    continue
                if direction > 0:
                    if integer:
                        value = value.upper().floor() + 1 if strict else value.lower().ceil()
                    low = value if low is None or value > low else low
                elif direction < 0:
                    if integer:
                        value = value.lower().ceil() - 1 if strict else value.upper().floor()
                    high = value if high is None or value < high else high
            interval = Interval(low, high)
            given = choose(index, interval)
            registers[slot] = constant(given, bits) if isinstance(given, Term) else interval.at(given, integer)
            if not registers[slot].is_finite():
                return None
        run(self.formula_steps, registers)
        return registers

    def top(self, position: Sequence[Coordinate]) -> int:
        """The precision at which sides that still agree are taken to be equal."""
        depth = max(map(_depth, position), default=0)
        depth = depth if depth < MAX_BITS // 4 else 50  # no precision would tell such a value from its end
        return min(512 + self.spare_bits + 256 * ((12 * self.problem.digits + 10 * depth) // 256), MAX_BITS)

    def read(self, position: Sequence[Coordinate], aim: Term | None = None, accuracy: int = 8) -> Reading:
        """The status at a position, and the value of `aim` to `accuracy` bits."""
        if aim is not None and aim not in self.aims:
            self.aims[aim] = self.program.compile([aim], optional=True)
        bits, top, before = max(self.bits // 2, 128 if accuracy < 80 else 256), 0, ctx.prec
        self.tally.points += 1
        try:
            while True:
                ctx.prec = bits
                self.tally.spend(int(self.cost * (1 + (bits / 700) ** 1.5)))
                reading, settled = self._read(position, aim, accuracy, bits)
                if settled or bits >= (top := top or self.top(position) + accuracy // 64 * 64):
                    self.bits, self.tally.bits = min(bits, 1024), max(self.tally.bits, bits)
                    return reading
                bits = min(top, 2 * bits if bits < 1024 else 4 * bits)
        finally:
            ctx.prec = before

    def _read(self, position: Sequence[Coordinate], aim: Term | None, accuracy: int, bits: int) -> tuple[Reading, bool]:
        registers = self._place(lambda index, _: position[index], bits)
        if registers is None:
            return Reading("outside"), True
        run(self.condition_steps, registers)
        status, sure = _standing(self.conditions, registers)
        met = status == "holds"
        if not met and aim is None:
            return Reading("outside"), status == "violated"
        run(self.link_steps, registers)
        if met:
            status, decided = _standing(self.links, registers)
            status = self._trouble(registers) if status == "undefined" else status
            settled = status == "violated" and sure or status == "holds" and (decided or aim is not None)
        else:
            status, settled = "outside", status == "violated"
        if aim is None:
            return Reading(status), settled
        steps, (slot,) = self.aims[aim]
        run(steps, registers)
        height = registers[slot]
        if height.is_finite() and (height.is_zero() or height.rel_accuracy_bits() >= accuracy):
            return Reading(status, height.mid()), settled
        if height.rel_accuracy_bits() >= 4:
            return Reading(status, height.mid()), False
        vanishes = height.is_finite() and abs(height) < arb(2) ** (-bits // 2)
        return Reading(status, arb(0) if vanishes else None), False

    def _trouble(self, registers: list[arb]) -> str:
        """Whether a link has no value because it is undefined, or because numbers got out of hand."""
        for function, a, b, result in self.link_steps:
            if not registers[result].is_finite():
                args = [registers[slot] for slot in (a, b) if slot >= 0]
                tame = all(arg.rad() < 1e-30 and abs(arg) < 1e30 or arg < 0 for arg in args[-1:])
                return "undefined" if function not in _OVERFLOWING and (tame or not args[0].is_finite()) else "unknown"
        return "undefined"

    def exact(self, position: Sequence[Term]) -> dict[str, Term]:
        """Every variable's value at a position whose coordinates are all exact."""
        values = {axis.name: value for axis, value in zip(self.chart.axes, position)}
        return values | {name: shortened(tidy(formula, values)) for name, formula in self.chart.formulas}

    def ends(self, index: int, position: Sequence[Coordinate]) -> list[Term]:
        """The exact bounds of an axis, when the coordinates before it are exact."""
        values = {axis.name: value for axis, value in zip(self.chart.axes, position) if isinstance(value, Term)}
        axis = self.chart.axes[index]
        ends = [tidy(bound.value, values) for bound in axis.bounds if bound.value.free <= values.keys()]
        ends = [shortened(end) for end in ends if constant(end).is_finite()]
        return [build(op, end) for end in ends for op in ("floor", "ceil")] if axis.integer else ends


def _depth(coordinate: Coordinate) -> int:
    """Roughly how many bits it takes to tell the value from 0, from 1 and from infinity."""
    if isinstance(coordinate, Term):
        return _exact_depth(coordinate)
    if not coordinate.is_finite():
        return 0
    return int(min(abs(float(coordinate)), 1e5) * 1.5) + max(0, -magnitude(coordinate))


def _exact_depth(term: Term) -> int:
    if term.op == "number":
        return int(term.label.height_bits())
    value = constant(term)
    return min(
        max([abs(magnitude(value)) if value != 0 and value.is_finite() else 0, *map(_exact_depth, term.args)]), 10**5
    )


def _standing(facts: list[tuple[int, str]], registers: list[arb]) -> tuple[str, bool]:
    """The worst status among some facts, and whether none of those that hold is too close to call."""
    status, decided = "holds", True
    for slot, sign in facts:
        gap = registers[slot]
        if gap > 0 and sign != "==" or sign == "!=" and gap < 0:
            continue
        if not gap.is_finite():
            return "undefined", False
        if gap != 0 or gap.is_zero() and sign in (">", "!="):
            status = "violated"
        elif sign in (">", "!=") and status == "holds":
            status = "tie" if gap.rad() < 1e-30 else "unknown"
        else:
            decided = decided and gap.is_zero()
    return status, decided
