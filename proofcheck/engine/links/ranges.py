"""The values that a symbol may take, as far as numbers bound it."""

from __future__ import annotations

import math
from functools import lru_cache
from random import Random
from typing import NamedTuple

from proofcheck.kernel.language.functions import literal
from proofcheck.kernel.language.terms import Term

_VALUES = ("variable", "entry", "apply")
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "=="}
_AT_AN_END = 0.12  # the share of draws that take a closed end


class Range(NamedTuple):
    low: float = -math.inf
    high: float = math.inf
    open_low: bool = False
    open_high: bool = False
    whole: bool = False

    def __and__(self, other: Range) -> Range:
        low, open_low = max((self.low, self.open_low), (other.low, other.open_low))
        high, closed_high = min((self.high, not self.open_high), (other.high, not other.open_high))
        if whole := self.whole or other.whole:
            low = low if math.isinf(low) else math.floor(low) + 1 if open_low else math.ceil(low)
            high = high if math.isinf(high) else math.floor(high) if closed_high else math.ceil(high) - 1
            return Range(low, high, whole=whole)
        return Range(low, high, open_low, not closed_high)

    @property
    def is_empty(self) -> bool:
        return self.low > self.high or self.low == self.high and (self.open_low or self.open_high)

    @property
    def is_bounded(self) -> bool:
        """On one side at least."""
        return math.isfinite(self.low) or math.isfinite(self.high)

    def holds(self, value: float) -> bool:
        above = value > self.low if self.open_low else value >= self.low
        below = value < self.high if self.open_high else value <= self.high
        return above and below and (not self.whole or value == round(value))

    def outside(self) -> Range:
        """Of a range with one end. Any real number will do for what is not an integer."""
        if math.isfinite(self.low) == math.isfinite(self.high):
            return Range()
        if math.isfinite(self.low):
            return Range(high=self.low, open_high=not self.open_low)
        return Range(low=self.high, open_low=not self.open_high)

    @property
    def ends(self) -> list[float]:
        """Those that belong to it."""
        both = ((self.high, self.open_high), (self.low, self.open_low))
        return [end for end, is_open in both if math.isfinite(end) and not is_open]

    def draw(self, random: Random, size: float) -> float:
        """An integer is a small one, since it may be the length of a sum."""
        low, high = self.low, self.high
        if self.whole:
            count = random.choice((0, 1, 1, 2, 2, 3))
            return float(min(low + count, high) if math.isfinite(low) else min(high, 2) - count)
        if self.is_bounded and random.random() < _AT_AN_END and (ends := self.ends):
            return random.choice(ends)
        if math.isfinite(low) and math.isfinite(high):
            return low + (high - low) * random.uniform(0.02, 0.98)
        step = size * random.uniform(0.2, 1.8)
        return (
            low + step if math.isfinite(low) else high - step if math.isfinite(high) else random.choice((step, -step))
        )


def key_of(symbol: Term) -> str:
    """A paper may have both x and x[k], and a range for only one of them."""
    return symbol.name if symbol.op == "variable" else f"{symbol.name}[]"


@lru_cache(maxsize=1 << 12)
def range_in(condition: Term) -> tuple[Term, Range] | None:
    """The symbol and its range, if the condition says no more than that. It may do so for all values of an index."""
    while condition.op == "all":
        condition = condition.body
    if condition.op == "integer" and condition.argument.op in _VALUES:
        return condition.argument, Range(whole=True)
    if condition.op != "chain" or len(condition.sides) > 2 or condition.sign == "!=":
        return None
    left, sign, right = condition.left, condition.sign, condition.right
    for symbol, way, bound in ((left, sign, right), (right, _MIRRORED[sign], left)):
        if symbol.op in _VALUES and (number := literal(bound)) is not None and number.height_bits() < 1000:
            end = int(number.p) / int(number.q)
            low, high = -math.inf if "<" in way else end, math.inf if ">" in way else end
            return symbol, Range(low, high, way == ">", way == "<")
    return None
