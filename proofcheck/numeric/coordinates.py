"""Coordinates: one real number for each variable, which says where it lies between its bounds."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from flint import arb

from proofcheck.kernel.language.terms import Term

from .with_arb import NAN, ONE_BALL

# A coordinate is an exact value (a Term), or a real s that is stretched over the variable's interval: as
# 1/(1 + exp(-s)) between two ends, exp(s) away from one, and sinh(s) if there is none. LOW and HIGH are the ends.
Coordinate: TypeAlias = arb | Term
Position = list[Coordinate]
LOW, HIGH = arb("-inf"), arb("inf")


class Interval(NamedTuple):
    """A variable's range, given the earlier ones; None where there is no end."""

    low: arb | None
    high: arb | None

    def excludes(self, value: arb) -> bool:
        return self.low is not None and value < self.low or self.high is not None and value > self.high

    def at(self, s: arb, integer: bool) -> arb:
        """The value at a coordinate."""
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
    return abs(end) if end != 0 else ONE_BALL


def replaced(position: Position, index: int, coordinate: Coordinate) -> Position:
    return [*position[:index], coordinate, *position[index + 1 :]]


def is_moderate(position: Position, most: float) -> bool:
    """Whether no coordinate is larger than `most`, except those that are exact or at an end."""
    return all(isinstance(s, Term) or not most < abs(s) < HIGH for s in position)
