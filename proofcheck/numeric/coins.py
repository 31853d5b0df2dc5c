"""A finite probability space of coins. Each random variable reads a few, and a filtration reveals them in turn."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from proofcheck.kernel.language.terms import Term

NEVER = math.inf


@dataclass(eq=False)
class Coin:
    faces: int
    time: float = NEVER  # at which a filtration reveals it
    law: str = ""  # coins of one law have the same unknown chances; one with none is fair
    parents: tuple[Coin, ...] = ()  # its chances depend on what these show, and they are revealed no later

    @property
    def lineage(self) -> list[Coin]:
        """Its ancestors, the earliest first, and itself."""
        found: dict[Coin, None] = {}
        for parent in reversed(self.parents):
            found = found if parent in found else dict.fromkeys(parent.lineage) | found
        return [*found, self]


class Variable(NamedTuple):
    """One random variable, such as X[2]. The coordinates of a random vector make one."""

    name: str
    indices: tuple[Term, ...]


Reading = tuple[tuple[Coin, ...], ...]  # a variable is a function of what each group shows: its faces' sum, cyclically


class Layout(Protocol):
    """Which variable reads which coins."""

    tied: bool  # the members of a family take the same values
    symmetric: bool  # a variable is x or -x with equal chances, and 0 on a third face

    def reading(self, variable: Variable) -> Reading: ...

    def merged(self, variable: Variable, place: int) -> int:
        """Which of its values a variable takes, from the place of what it reads among all that it might."""

    def time(self, coin: Coin, filtration: str) -> float: ...


class Untossed(Exception):
    """A value depends on a coin that this outcome leaves open."""

    def __init__(self, outcome: Outcome, coin: Coin) -> None:
        self.outcome, self.coin = outcome, coin


@dataclass(eq=False)
class Outcome:
    """The faces of the coins that have been looked at. So a mean over n variables costs only what its body reads."""

    faces: dict[Coin, int] = field(default_factory=dict)
    given: tuple[Outcome, str, int] | None = None  # it agrees with that outcome, on what F[t] has revealed
    first: bool = False  # every coin shows its first face

    def face(self, coin: Coin, layout: Layout) -> int:
        if coin in self.faces or self.first:
            return self.faces.get(coin, 0)
        if self.given and layout.time(coin, self.given[1]) <= self.given[2]:
            return self.given[0].face(coin, layout)
        for parent in coin.parents:
            self.face(parent, layout)
        raise Untossed(self, coin)

    def showing(self, coin: Coin, face: int) -> Outcome:
        return Outcome(self.faces | {coin: face}, self.given)
