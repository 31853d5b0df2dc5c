"""Small random models in floating point. They only say which statement is worth handing to the prover.

A vector is a complex number, a set has two or three members, and an outcome is a few tossed coins. A symbol gets its
value when it is first read, so an unknown function costs no more than the points at which it is used.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Mapping
from copy import copy
from functools import cache
from random import Random
from typing import Any, NamedTuple

from proofcheck.kernel.language.terms import Term
from proofcheck.kernel.translation.names import RANDOM_KINDS, Kinds
from proofcheck.sources.occurrences import occurrences

from .ranges import Range
from .shapes import MOMENTS, operators, symbols

Cell = tuple[str, Hashable, int]  # a name, its indices, and the coins that it has seen
CORRECTION = "+"  # the name of what is added to a probability or an entropy, so that it can meet an equation

_SIZES = (0.15, 0.4, 1, 1, 1, 2, 5)
_MOST_SPENT = 1_400_000
_STRAYING = 0.6  # the share of a family's entries that leave their range, when some are to
_BY_INDEX = -1  # each member of the family has a coin of its own


def _key_of(cell: Cell) -> str:
    return f"{cell[0]}[]" if cell[1] else cell[0]


class Stray(NamedTuple):
    """A symbol that is to break a condition, to see whether the condition is needed."""

    name: str
    range: Range


class World:
    """What all the models of one link share: the kinds of its symbols."""

    def __init__(self, declarations: Iterable[Term], terms: Iterable[Term]) -> None:
        self.kinds = Kinds(declarations)
        self.random = frozenset(self.kinds.named(*RANDOM_KINDS))
        self.vectors, self.events = frozenset(self.kinds.named("vector")), frozenset(self.kinds.named("event"))
        self.few_valued = set(self.kinds.named("discrete"))
        self.coins = 2 if self.random else 0
        self.varies = cache(self.kinds.varies)
        self.spent = self.limit = 0  # in parts of terms, evaluated under sums and means
        self.lengths: set[str] = set()  # the variables in the ends of ranges
        self.sizes = list(_SIZES)
        for term in terms:
            self.lengths.update(name for part, _ in occurrences(term) if part.op == "range" for name in part.free)
            if self.random:
                self._note(term)

    def _note(self, term: Term) -> None:
        """What is conditioned on, or said to equal something in an event, must repeat its values."""
        if not operators(term).isdisjoint(("P", "H", "I", "independent_family", "independent")):
            self.coins = 3
        for moment, _ in occurrences(term):
            for part, _ in occurrences(moment) if moment.op in (*MOMENTS, "ind") else ():
                if part.op == "number" and 5 < part.value < 10**4:  # or the event might never happen
                    self.sizes += [float(part.value.floor())] * 2
                is_given = part.op == "group" and part.left.sort != "c"
                if is_given or part.op == "chain" and part.signs in (("==",), ("!=",)):
                    self.few_valued.update(symbol.name for symbol, _ in symbols(part))

    def allow(self, work: int) -> None:
        """For one more question, but within what a link may cost in all."""
        self.limit = min(self.spent + work, _MOST_SPENT)

    def coins_for(self, conditions: Iterable[Term]) -> dict[str, int]:
        """Variables that are to be independent read different coins."""
        coins: dict[str, int] = {}
        for condition in conditions:
            parts = [condition.body] if condition.op == "independent_family" else condition.args
            for place, part in enumerate(parts):
                for name in sorted({symbol.name for symbol, _ in symbols(part)} & self.random):
                    is_family = (
                        condition.op == "independent_family" or coins.get(name, 1 << place % 3) != 1 << place % 3
                    )
                    coins[name] = _BY_INDEX if is_family else 1 << place % 3
        return coins


class Model:
    def __init__(
        self, world: World, random: Random, ranges: Mapping[str, Range], coins: Mapping[str, int], stray: Stray | None
    ) -> None:
        self.world, self.random, self.ranges, self.coins, self.stray = world, random, ranges, coins, stray
        self.cells: dict[Cell, Any] = {}
        self.sets: dict[Hashable, list[Hashable]] = {}
        self.sizes: dict[str, float] = {}
        heads = [random.uniform(0.2, 0.8) for _ in range(world.coins)]
        self.chances = [
            math.prod(p if outcome >> coin & 1 else 1 - p for coin, p in enumerate(heads))
            for outcome in range(1 << world.coins)
        ]
        self.reveals = random.choice((0, 0, 1, 2)), random.choice((3, 9, 9))  # when a filtration shows each coin
        self.may_correct = True
        # The state of an evaluation.
        self.bound: dict[str, Any] = {}
        self.outcome = 0
        self.read: list[Cell] = []
        self.glimpsed: list[Cell] = []  # read inside an event, so that a small change has no effect
        self.work = 0

    def fork(self, may_correct: bool) -> Model:
        """A claim is not to be broken by a correction, which could break the very laws of probability."""
        other = copy(self)
        other.cells, other.sets, other.may_correct = dict(self.cells), dict(self.sets), may_correct
        return other

    def value(self, name: str, indices: tuple[Hashable, ...] = ()) -> Any:
        cell = (name, indices, self._seen(name, indices) if name in self.world.random else 0)
        self.read.append(cell)
        if (value := self.cells.get(cell)) is None:
            value = self.cells[cell] = self.draw(cell)
        return value

    def gradient(self, function: str, point: Any, key: Hashable) -> Any:
        self.read.append(cell := (f"∇{function}", key, 0))
        if cell not in self.cells:
            self.cells[cell] = self._vector(cell[0]) if isinstance(point, complex) else self.draw(cell)
        return self.cells[cell]

    def correction(self, key: Hashable) -> float:
        self.read.append(cell := (CORRECTION, key, 0))
        return float(self.cells.setdefault(cell, 0.0))

    def members(self, key: Hashable) -> list[Hashable]:
        if key not in self.sets:
            self.sets[key] = [1.0 + place for place in range(self.random.choice((2, 2, 3)))]
        return self.sets[key]

    def _seen(self, name: str, indices: tuple[Hashable, ...]) -> int:
        if (coins := self.coins.get(name)) is None:
            return self.outcome
        if coins == _BY_INDEX:
            coins = 1 << int(sum(index for index in indices if isinstance(index, float))) % 3
        return self.outcome & coins

    def _size(self, name: str) -> float:
        if name not in self.sizes:
            self.sizes[name] = self.random.choice(self.world.sizes if name in self.world.random else _SIZES)
        return self.sizes[name]

    def _vector(self, name: str) -> complex:
        return self._size(name) * complex(self.random.uniform(-1, 1), self.random.uniform(-1, 1))

    @property
    def is_extreme(self) -> bool:
        """Whether rounding could decide a comparison in it."""
        return any(value and not 1e-5 < abs(value) < 1e6 for value in self.cells.values())

    def range_of(self, cell: Cell) -> Range:
        return self.ranges.get(_key_of(cell), Range())

    def draw(self, cell: Cell) -> Any:
        world, random, (name, indices, _) = self.world, self.random, cell
        if name in world.events:
            return float(random.random() < 0.5)
        if name in world.vectors:
            return random.choice((1j, 0.6 - 0.3j)) if name in world.few_valued else self._vector(name)
        allowed = self.range_of(cell)
        if self.stray and self.stray.name == _key_of(cell) and (not indices or random.random() < _STRAYING):
            return self.stray.range.draw(random, self._size(name))
        if name in world.few_valued and (values := [value for value in (1.0, 2.0, 0.0) if allowed.holds(value)][:2]):
            return random.choice(values) if values[1:] or random.random() < 0.5 else allowed.draw(random, 1)
        if allowed.whole and _BY_INDEX in self.coins.values() and math.isfinite(allowed.low):  # coins are few
            allowed &= Range(high=allowed.low + 1)
        return allowed.draw(random, self._size(name))
