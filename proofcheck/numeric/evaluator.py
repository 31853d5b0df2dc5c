"""A problem evaluated at a position in a region, in ball arithmetic, at whatever precision that takes."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from flint import arb, ctx

from proofcheck.kernel.evidence import Point
from proofcheck.kernel.language.terms import Term
from proofcheck.symbolic.simplify import build, folded

from .coordinates import HIGH, LOW, Coordinate, Interval, Position
from .numbers import shortened
from .program import Step, run
from .regions import CompiledRegion, Region
from .with_arb import ARB, constant, magnitude

MAX_BITS = 24_000
_OVERFLOWING = {ARB[name] for name in ("exp", "sinh", "cosh", "erfc")}


class OutOfTime(Exception):
    """The clock, which is only a backstop, has run out."""


@dataclass
class Tally:
    """What a search has cost. `work` is counted, not timed, so that runs repeat; a unit is about a microsecond."""

    deadline: float
    work: int = 0
    points: int = 0  # evaluated in ball arithmetic
    examples: int = 0  # drawn by Hypothesis
    bits: int = 0  # the highest precision

    def spend(self, work: int) -> None:
        self.work += work
        if time.monotonic() > self.deadline:
            raise OutOfTime


class Evaluation(NamedTuple):
    # "holds", "violated", "tie" (in a strict link), "undefined", "outside" or "unknown". Only the kernel is certain.
    status: str
    value: arb | None = None  # of the objective, if it has one


class Placed(NamedTuple):
    """One variable at a position."""

    coordinate: Coordinate
    value: arb
    interval: Interval


Chooser = Callable[[int, Interval], Coordinate]


class Evaluator(CompiledRegion):
    """Says whether the conditions and the links hold at a position, and counts the work."""

    def __init__(self, region: Region, tally: Tally, spare_bits: int = 0) -> None:
        super().__init__(region, ARB)
        self.region, self.problem, self.tally, program = region, region.problem, tally, self.program
        self.spare_bits = spare_bits
        self.objectives: dict[Term, tuple[list[Step], list[int]]] = {}
        self.cost = 12 + program.size * 3 // 5 + 4 * len(region.axes) + len(self.conditions) // 2
        self.bits = 128  # where the last evaluation ended is a good place for the next to start
        tally.spend(30 * program.size)

    def place_each(self, choose: Chooser, bits: int = 256) -> list[Placed] | None:
        """Let `choose` give each coordinate once its interval is known."""
        placed: list[tuple[Coordinate, Interval]] = []

        def noted(index: int, interval: Interval) -> Coordinate:
            placed.append((choose(index, interval), interval))
            return placed[-1][0]

        self.tally.spend(self.cost)
        with ctx.workprec(bits):
            registers = self._fill_registers(noted, bits)
        if registers is None:
            return None
        return [Placed(s, registers[stage.slot], interval) for (s, interval), stage in zip(placed, self.stages)]

    def place(self, position: Sequence[Coordinate]) -> list[Placed] | None:
        return self.place_each(lambda index, _: position[index], self.most_bits(position))

    def values(self, position: Sequence[Coordinate], bits: int) -> dict[str, arb] | None:
        """The value of each of the problem's unknowns, whether or not they meet the conditions."""
        self.tally.spend(self.cost)
        with ctx.workprec(bits):
            registers = self._fill_registers(lambda index, _: position[index], bits)
        return None if registers is None else {name: registers[slot] for name, slot in self.unknowns.items()}

    def position_near(self, values: Mapping[str, arb], bits: int) -> list[arb] | None:
        """The inverse of `values`. A value beyond its bounds is taken to the nearer one."""

        def choose(index: int, interval: Interval) -> Coordinate:
            axis = self.region.axes[index]
            value = values[self.region.stands_for.get(axis.name, axis.name)]
            if interval.excludes(value):
                return LOW if interval.low is not None and value < interval.low else HIGH
            return interval.coordinate(value, axis.integer)

        placed = self.place_each(choose, bits)
        return None if placed is None else [variable.coordinate for variable in placed]

    def position_of(self, point: Point) -> Position:
        """A position that leads to a point, with the middle of its interval for any variable that is missing."""
        keys = [self.problem.keys[self.region.stands_for.get(axis.name, axis.name)] for axis in self.region.axes]
        return [point[key] if key in point and not point[key].free else arb(0) for key in keys]

    def movable(self, position: Sequence[Coordinate]) -> Position | None:
        """The same point, with every exact value turned into a coordinate that can move."""
        if (placed := self.place(position)) is None:
            return None
        with ctx.workprec(self.most_bits(position)):
            return [
                interval.coordinate(value, axis.integer) if isinstance(given, Term) else given
                for (given, value, interval), axis in zip(placed, self.region.axes)
            ]

    def _fill_registers(self, choose: Chooser, bits: int) -> list[arb] | None:
        registers = self.program.registers(bits)
        for index, (steps, bounds, slot, integer) in enumerate(self.stages):
            run(steps, registers)
            interval = Interval.within([(registers[a], registers[b], strict) for a, b, strict in bounds], integer)
            given = choose(index, interval)
            registers[slot] = constant(given, bits) if isinstance(given, Term) else interval.at(given, integer)
            if not registers[slot].is_finite():
                return None
        run(self.formula_steps, registers)
        return registers

    def most_bits(self, position: Sequence[Coordinate]) -> int:
        """The precision at which sides that still agree are taken to be equal."""
        depth = max(map(_depth, position), default=0)
        depth = depth if depth < MAX_BITS // 4 else 50  # no precision would tell such a value from its end
        return min(512 + self.spare_bits + 256 * ((12 * self.problem.digits + 10 * depth) // 256), MAX_BITS)

    def evaluate(self, position: Sequence[Coordinate], objective: Term | None = None, accuracy: int = 8) -> Evaluation:
        """The status at a position, and the value of `objective` to `accuracy` bits."""
        if objective is not None and objective not in self.objectives:
            self.objectives[objective] = self.program.compile([objective], optional=True)
        bits, most, before = max(self.bits // 2, 128 if accuracy < 80 else 256), 0, ctx.prec
        self.tally.points += 1
        try:
            while True:
                ctx.prec = bits
                self.tally.spend(int(self.cost * (1 + (bits / 700) ** 1.5)))
                evaluation, settled = self._evaluate(position, objective, accuracy, bits)
                if settled or bits >= (most := most or self.most_bits(position) + accuracy // 64 * 64):
                    self.bits, self.tally.bits = min(bits, 1024), max(self.tally.bits, bits)
                    return evaluation
                bits = min(most, 2 * bits if bits < 1024 else 4 * bits)
        finally:
            ctx.prec = before

    def _evaluate(
        self, position: Sequence[Coordinate], objective: Term | None, accuracy: int, bits: int
    ) -> tuple[Evaluation, bool]:
        registers = self._fill_registers(lambda index, _: position[index], bits)
        if registers is None:
            return Evaluation("outside"), True
        run(self.condition_steps, registers)
        status, sure = _status(self.conditions, registers)
        met = status == "holds"
        if not met and objective is None:
            return Evaluation("outside"), status == "violated"
        run(self.link_steps, registers)
        if met:
            status, decided = _status(self.links, registers)
            status = self._why_no_value(registers) if status == "undefined" else status
            settled = status == "violated" and sure or status == "holds" and (decided or objective is not None)
        else:
            status, settled = "outside", status == "violated"
        if objective is None:
            return Evaluation(status), settled
        steps, (slot,) = self.objectives[objective]
        run(steps, registers)
        value = registers[slot]
        if value.is_finite() and (value.is_zero() or value.rel_accuracy_bits() >= accuracy):
            return Evaluation(status, value.mid()), settled
        if value.rel_accuracy_bits() >= 4:
            return Evaluation(status, value.mid()), False
        vanishes = value.is_finite() and abs(value) < arb(2) ** (-bits // 2)
        return Evaluation(status, arb(0) if vanishes else None), False

    def _why_no_value(self, registers: list[arb]) -> str:
        """Whether a link has no value because it is undefined, or because numbers got out of hand."""
        for function, a, b, result in self.link_steps:
            if not registers[result].is_finite():
                args = [registers[slot] for slot in (a, b) if slot >= 0]
                moderate = all(arg.rad() < 1e-30 and abs(arg) < 1e30 or arg < 0 for arg in args[-1:])
                return (
                    "undefined" if function not in _OVERFLOWING and (moderate or not args[0].is_finite()) else "unknown"
                )
        return "undefined"

    def exact(self, position: Sequence[Term]) -> dict[str, Term]:
        """Every variable's value at a position whose coordinates are all exact."""
        values = {axis.name: value for axis, value in zip(self.region.axes, position)}
        return values | {name: shortened(folded(formula, values)) for name, formula in self.region.formulas}

    def ends(self, index: int, position: Sequence[Coordinate]) -> list[Term]:
        """The exact bounds of an axis, when the coordinates before it are exact."""
        values = {axis.name: value for axis, value in zip(self.region.axes, position) if isinstance(value, Term)}
        axis = self.region.axes[index]
        ends = [folded(bound.value, values) for bound in axis.bounds if bound.value.free <= values.keys()]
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
        return int(term.value.height_bits())
    value = constant(term)
    return min(
        max([abs(magnitude(value)) if value != 0 and value.is_finite() else 0, *map(_exact_depth, term.args)]), 10**5
    )


def _status(facts: list[tuple[int, str]], registers: list[arb]) -> tuple[str, bool]:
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
