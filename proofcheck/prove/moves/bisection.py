"""The search for a bisection of a box on whose pieces interval arithmetic proves the goal."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from flint import arb, ctx

from proofcheck.kernel.algebra.intervals import Encloser
from proofcheck.kernel.algebra.polynomials import Atom
from proofcheck.kernel.algebra.ratios import Ratio
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.language.functions import derivative
from proofcheck.kernel.language.terms import Term, rational, subterms, variable
from proofcheck.kernel.rules.boxes import Box, Pieces, halves
from proofcheck.prove.boxes.margins import has_margin, width
from proofcheck.prove.boxes.tier import model_moves
from proofcheck.prove.goal_state import GoalState, SeemsFalse
from proofcheck.prove.plans import Move, split
from proofcheck.prove.samples import Table

from .split_points import cut, simple_between

BITS = 128
DEEPEST = 52  # halvings of one side


class _Watched(Pieces):
    """Remembers how much each side of the last box added to the uncertainty."""

    effects: dict[Term, float]

    def settled(self, box: Box) -> bool:
        self.effects = {}
        return super().settled(box)

    def mean_value_bound(self, box: Box, enclose: Encloser) -> arb:
        bound = super().mean_value_bound(box, enclose)
        for x in self.moving:
            low, high = enclose(derivative(self.f, x.name))
            self.effects[x] = width(box[x]) * width((low, high)) * (1 if low < 0 < high else 0.1)
        return bound

    def side_to_cut(self, box: Box, unknowns: tuple[Term, ...], counts: list[int]) -> int:
        """The side that matters most; but hypotheses are not weighed, so with them no side may fall far behind."""
        open_sides = [k for k, x in enumerate(unknowns) if width(box[x]) > 1e-17 * abs(float(box[x][0]))] or [0]
        oldest = min(open_sides, key=counts.__getitem__)
        if not self.effects or max(counts) - counts[oldest] >= (2 if self.conditions else 8):
            return oldest
        return max(open_sides, key=lambda k: self.effects.get(unknowns[k], 0))


class Bisection:
    """A depth-first bisection that can be taken up again where it stopped."""

    def __init__(self, state: GoalState) -> None:
        names = state.goal.conclusion.free.union(*(h.free for h in state.hypotheses if h.op == "chain"))
        self.search, self.unknowns = state.search, tuple(map(variable, sorted(names)))
        self.pieces, self.cuts = _Watched(state.goal, self.unknowns), list[str]()
        self.pending = [(self.pieces.whole, [0] * len(names))]
        self.cost = (1 + len(names)) * sum(1 for _ in subterms(self.pieces.f)) / 1500
        self.hopeless = not 0 < len(names) <= 8

    def unsettled_end(self) -> int:
        """In one variable: 1 or -1 if even a tiny piece at the lower or the upper end does not settle."""
        ((x, ends),) = self.pieces.whole.items()
        with ctx.workprec(BITS):
            for side, end in zip((1, -1), ends):
                inner = (end + side * (1 + abs(end)) * 2.0**-DEEPEST).mid() if end.is_finite() else arb(-side * 1e30)
                if not self.pieces.settled({x: (end, inner) if side > 0 else (inner, end)}):
                    return side
        return 0

    def run(self, most: int) -> Proof | Box | None:
        """A proof, or a tiny piece that would not settle, or None after `most` more pieces."""
        with ctx.workprec(BITS), suppress(Rejected):
            for _ in range(0 if self.hopeless else most):
                self.search.spend(self.cost, algebra=False)
                box, counts = self.pending[-1]
                if self.pieces.settled(box):
                    self.cuts.append(".")
                    self.pending.pop()
                    if not self.pending:
                        return Proof("bisect", (self.unknowns, BITS, "".join(self.cuts)))
                    continue
                k = self.pieces.side_to_cut(box, self.unknowns, counts)
                if counts[k] >= (DEEPEST + 8 if len(self.unknowns) == 1 else 22):
                    self.hopeless = True
                    return box
                counts = [count + (j == k) for j, count in enumerate(counts)]
                self.pending[-1:] = [(half, counts) for half in reversed(halves(box, self.unknowns[k]))]
                self.cuts.append(str(k))
        return None


def box_rounds(state: GoalState, term: Term) -> Iterator[Iterator[Move]]:
    """Rounds of one bisection, for as long as it may still succeed."""
    bisection = Bisection(state)
    if not term.free or bisection.hopeless:
        return
    if len(bisection.unknowns) > 1:
        bounded = all(width(bisection.pieces.whole[variable(name)]) < 1e6 for name in term.free)
        if not bounded or not has_margin(state, term, bisection.unknowns, 0):
            return
        yield _round(state, term, bisection, 12)
        if not has_margin(state, term, bisection.unknowns, 6):
            return
        yield model_moves(state)
    if len(bisection.unknowns) == 1 and (side := bisection.unsettled_end()):
        state.stuck_end = side
        return
    for _ in range(1000):
        if not bisection.hopeless:
            yield _round(state, term, bisection, 300)


def _round(state: GoalState, term: Term, bisection: Bisection, most: int) -> Iterator[Move]:
    """In one variable, a failure shows a point where the goal is tight, and that point may be rational."""
    found = bisection.run(most)
    if isinstance(found, Proof):
        yield Move(found)
    elif found is not None and len(term.free) == 1:
        x = variable(min(term.free))
        middle = ((found[x][0] + found[x][1]) / 2).mid()
        state.search.suspect({x.name: middle})
        there = Table({x: [middle]}, 1)
        if state.context.is_integer(Ratio.of(Atom(x))) and abs(middle) < 1e30:
            yield Move(cut(state, x, middle.floor().fmpq()), weight=0)
        elif there(term)[0] < 0 and len(state.hypotheses) == sum(there.meets(h, 0)[0] for h in state.samples.links):
            if not state.search.blind:
                raise SeemsFalse
        elif abs(middle) < 1e9:
            at = simple_between(float(middle) - 1e-5, float(middle) + 1e-5)
            if at.q < 200 and Table({x: [arb(at)]}, 1)(term)[0].contains(0):
                yield Move(split(x - rational(at)), weight=0)
