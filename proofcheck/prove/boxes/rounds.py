"""The search for rounds of cuts after which Taylor models settle every piece of a box."""

from __future__ import annotations

import numpy as np

from proofcheck.kernel.algebra.models import Array
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import Term, subterms
from proofcheck.kernel.rules.modelled_pieces import BATCH, Boxes, ModelledPieces
from proofcheck.prove.goal_state import SearchState

MAX_OPEN = 20_000  # pieces in one round
DEEPEST = 20  # halvings of one side
SPARE = 1e-9
TRIALS = 10  # pieces on which each side is tried before a round


class Rounds:
    """A breadth-first bisection. Each round cuts all the pieces that are still open along one side."""

    def __init__(self, goal: Goal, unknowns: tuple[Term, ...], search: SearchState) -> None:
        self.search, self.unknowns = search, unknowns
        self.pieces = ModelledPieces(goal, unknowns)
        self.open, self.words, self.halvings = self.pieces.whole, list[str](), np.zeros(len(unknowns), int)
        self.cost = sum(1 for part in subterms(self.pieces.f, *self.pieces.gaps) if part.free) / 500
        low, high = self.open.low[:, 0], self.open.high[:, 0]
        self.widths = ((high - low) / np.maximum(abs(low), abs(high))).clip(1 / 16, 1)  # relative, within reason
        self.hopeless = False

    def advance(self) -> Proof | None:
        margins = self._margins(self.open)
        # Some room is kept, since another machine may add in another order.
        unsettled = ~(margins > SPARE * margins[np.isfinite(margins)].max(initial=0))
        left = self.open.only(unsettled)
        if not left.number:
            return Proof("bisect_models", (self.unknowns, " ".join([*self.words, "." * len(margins)])))
        side = self._side_to_cut(left, margins[unsettled])
        self.words.append("".join(np.where(unsettled, str(side), ".")))
        self.halvings[side] += 1
        self.open = left.halved(np.full(left.number, side))
        # Many pieces stay without a model only if the box touches a pole or a kink.
        is_smooth = (~(margins > -np.inf)).sum() <= 200 + 4 ** len(self.unknowns)
        self.hopeless = self.open.number > MAX_OPEN or self.halvings[side] > DEEPEST or not is_smooth
        return None

    def _margins(self, boxes: Boxes) -> Array:
        self.search.spend(self.cost * (1 + 2 * boxes.number / BATCH), algebra=False)
        return self.pieces.margins(boxes)

    def _side_to_cut(self, boxes: Boxes, margins: Array) -> int:
        """The one that does most for a few of the pieces; or, if none does much, the widest."""
        widest, sides = int(np.argmax(self.widths / 2.0**self.halvings)), len(self.unknowns)
        modelled = np.flatnonzero(np.isfinite(margins))
        if 2 * len(modelled) < boxes.number or boxes.number < TRIALS:
            return widest
        tried = modelled[np.linspace(0, len(modelled) - 1, TRIALS).astype(int)]
        halves = boxes.only(np.tile(tried, sides)).halved(np.repeat(np.arange(sides), TRIALS))
        after = self._margins(halves).reshape(2, sides, TRIALS)
        with np.errstate(all="ignore"):
            shortfalls = np.nan_to_num(after / margins[tried], nan=1).clip(0, 1).mean(axis=(0, 2))
        return int(np.argmin(shortfalls)) if shortfalls.min() < 0.95 else widest
