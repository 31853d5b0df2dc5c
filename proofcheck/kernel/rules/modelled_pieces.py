"""Many pieces of a box at once, and whether Taylor models settle a goal on each."""

from __future__ import annotations

from contextlib import suppress
from functools import reduce
from typing import NamedTuple

import numpy as np
from flint import ctx

from proofcheck.kernel.algebra.models import Array, Model
from proofcheck.kernel.algebra.signs import NEGATIVE, POSITIVE
from proofcheck.kernel.errors import Rejected, require
from proofcheck.kernel.goals import Goal, one_of
from proofcheck.kernel.language.terms import Term

from .boxes import side_conditions
from .modelling import BITS, Modeller, above

BATCH = 400  # pieces whose models fit in the processor's cache


class Boxes(NamedTuple):
    """A row for each unknown, and a column for each piece."""

    low: Array
    high: Array

    @property
    def number(self) -> int:
        return int(self.low.shape[1])

    def only(self, columns: Array) -> Boxes:
        return Boxes(self.low[:, columns], self.high[:, columns])

    def halved(self, sides: Array) -> Boxes:
        """Each piece along its own side: first all the lower halves, and then the upper ones."""
        is_cut = np.arange(len(self.low))[:, None] == sides
        middle = np.clip((self.low + self.high) / 2, self.low, self.high)
        upper_low, lower_high = np.where(is_cut, middle, self.low), np.where(is_cut, middle, self.high)
        return Boxes(np.hstack([self.low, upper_low]), np.hstack([lower_high, self.high]))


class ModelledPieces:
    """Decides where a goal, `f >= 0` or `f > 0`, holds with a margin."""

    def __init__(self, goal: Goal, unknowns: tuple[Term, ...]) -> None:
        self.f, self.unknowns = goal.inequality()[0], unknowns
        sides, conditions = [goal.context.range(one_of(x, "variable")) for x in unknowns], side_conditions(goal)
        with ctx.workprec(BITS):
            ends = np.array([(-above(-low), above(high)) for low, high in sides])
        require(bool((abs(ends) < 1e100).all() and (ends[:, 0] <= ends[:, 1]).all()), "the box is endless or empty")
        self.whole = Boxes(ends[:, :1], ends[:, 1:])
        self.gaps = [gap for gap, allowed in conditions if not allowed & NEGATIVE]  # none is negative
        self.gaps += [-gap for gap, allowed in conditions if not allowed & POSITIVE]

    def margins(self, boxes: Boxes) -> Array:
        """Where this is positive, the goal holds on the piece."""
        with np.errstate(all="ignore"):
            batches = (boxes.only(slice(start, start + BATCH)) for start in range(0, boxes.number, BATCH))
            return np.concatenate([np.zeros(0), *map(self._margins, batches)])

    def _margins(self, boxes: Boxes) -> Array:
        """Wherever g >= 0 and c >= 0, f is at least f - c g. And if -g is positive, no point meets the hypotheses."""
        sides = enumerate(zip(self.unknowns, boxes.low, boxes.high))
        model = Modeller({x: Model.between(k, low, high) for k, (x, low, high) in sides})
        f = model(self.f)
        margins = [f.least()]
        for gap in self.gaps:
            with suppress(Rejected):
                g = model(gap)
                margins.append(np.where((-g).least() > 0, np.inf, np.nan))
                margins += [(f + g.times(-abs(c))).least() for c in _multipliers(f, g)]
        return reduce(np.fmax, margins)  # which passes over NaN


def _multipliers(f: Model, g: Model) -> list[Array]:
    """Any would do. Each of these cancels one of the linear terms of f."""
    linear = [monomial for monomial in g.monomials if len(monomial) == 1 and monomial in f.monomials]
    return [f.coefficients[f.monomials.index(m)] / g.coefficients[g.monomials.index(m)] for m in linear]


def follow(pieces: ModelledPieces, rounds: list[str]) -> None:
    """Refuses unless the rounds of cuts end in pieces that are all settled."""
    pending, leaves = pieces.whole, []
    for cuts in rounds:
        require(len(cuts) == pending.number, "malformed bisection")
        sides = np.array([-1 if cut == "." else int(cut) for cut in cuts], int)
        leaves.append(pending.only(sides < 0))
        pending = pending.only(sides >= 0).halved(sides[sides >= 0])
    require(pending.number == 0, "the pieces do not cover the box")
    every = Boxes(np.hstack([boxes.low for boxes in leaves]), np.hstack([boxes.high for boxes in leaves]))
    require(bool((pieces.margins(every) > 0).all()), "a piece of the box is not settled")
