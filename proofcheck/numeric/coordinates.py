"""Coordinates: one real number for each variable, which says where it lies between its bounds."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from flint import arb

from proofcheck.kernel.language.terms import Term

from .with_arb import NAN, ONE_BALL, ZERO_BALL

# A coordinate is an exact value (a Term), or a real s that is stretched over the variable's interval: as
# 1/(1 + exp(-s)) between two ends, exp(s) away from one, and sinh(s) if there is none. LOW and HIGH are the ends.
Coordinate: TypeAlias = arb | Term
Position = list[Coordinate]
LOW, HIGH = arb("-inf"), arb("inf")


class Interval(NamedTuple):
    """A variable's range, given the earlier ones; None where there is no end."""

    low: arb | None
    high: arb | None

    @staticmethod
    def within(bounds: Iterable[tuple[arb, arb, bool]], integer: bool) -> Interval:
        """From each bound's value, its direction (positive for a lower bound) and whether it is strict."""
        low = high = None
        for value, direction, strict in bounds:
            if not value.is_finite():
                continue
            if direction > ZERO_BALL:
                if integer:
                    value = value.upper().floor() + 1 if strict else value.lower().ceil()
                low = value if low is None or value > low else low
            elif direction < ZERO_BALL:
                if integer:
                    value = value.lower().ceil() - 1 if strict else value.upper().floor()
                high = value if high is None or value < high else high
        return Interval(low, high)

    def excludes(self, value: arb) -> bool:
        return self.low is not None and value < self.low or self.high is not None and value > self.high

    def at(self, s: arb, integer: bool) -> arb:
        """The value at a coordinate."""
        low, high = self
        if not s.is_finite():
            end = low if s < 0 else high
            return NAN if end is None else end
        if low is not None and high is not None:
            parts = ONE_BALL + abs(s).exp()  # the share is measured from the nearer end, to keep its digits
            share = ((high - low + ONE_BALL) / parts).mid().floor() if integer else (high - low) / parts
            return low + share if s < ZERO_BALL else high - share
        if low is None and high is None:
            return (s.sinh().mid() + 0.5).mid().floor() if integer else s.sinh()
        end, distance = (low, s.exp()) if low is not None else (high, (-s).exp())
        distance = distance.mid().floor() if integer else distance * _unit(end)
        return end + distance if low is not None else end - distance

    def coordinate(self, value: arb, integer: bool) -> arb:
        """The inverse of `at`."""
        low, high = self
        below, above = (None if end is None else abs(value - end) + integer / 2 for end in self)
        if below is not None and not below > 0:
            return LOW
        if above is not None and not above > 0:
            return HIGH
        if below is not None and above is not None:
            return (below / above).log().mid()
        if below is not None:
            return (below / (ONE_BALL if integer else _unit(low))).log().mid()
        if above is not None:
            return -(above / (ONE_BALL if integer else _unit(high))).log().mid()
        return value.asinh().mid()


def _unit(end: arb) -> arb:
    """Distances from an end are measured on its own scale."""
    return abs(end) if end != ZERO_BALL else ONE_BALL


def replaced(position: Position, index: int, coordinate: Coordinate) -> Position:
    return [*position[:index], coordinate, *position[index + 1 :]]


def is_moderate(position: Position, most: float) -> bool:
    """Whether no coordinate is larger than `most`, except those that are exact or at an end."""
    return all(isinstance(s, Term) or not most < abs(s) < HIGH for s in position)
