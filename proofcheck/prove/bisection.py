"""The search for a bisection of a box on whose pieces interval arithmetic proves the goal."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from flint import arb, ctx

from ..kernel.boxes import Box, Pieces, halves
from ..kernel.errors import Rejected
from ..kernel.evidence import Proof
from ..kernel.functions import derivative
from ..kernel.intervals import Encloser, Interval
from ..kernel.terms import Term, rational, variable
from .plans import Move, split
from .samples import Table
from .site import Site
from .splitting import simple_between

BITS = 128
DEEPEST = 56  # halvings of one side


def _width(side: tuple[arb, arb]) -> float:
    return float(side[1] - side[0]) if side[0].is_finite() and side[1].is_finite() else float("inf")


class _Watched(Pieces):
    """Remembers how much each side of the last box added to the uncertainty."""

    effects: dict[Term, float]

    def settled(self, box: Box) -> bool:
        self.effects = {}
        return super().settled(box)

    def mean_value_bound(self, box: Box, enclose: Encloser) -> arb:
        bound = super().mean_value_bound(box, enclose)
        for x in self.moving:
            low, high = enclose(derivative(self.f, x.label))
            self.effects[x] = _width(box[x]) * _width((low, high)) * (1 if low < 0 < high else 0.1)
        return bound

    def side_to_cut(self, box: Box, unknowns: tuple[Term, ...], counts: list[int]) -> int:
        """The side that matters most; but hypotheses are not weighed, so with them no side may fall far behind."""
        open_sides = [k for k, x in enumerate(unknowns) if _width(box[x]) > 1e-17 * abs(float(box[x][0]))] or [0]
        oldest = min(open_sides, key=counts.__getitem__)
        if not self.effects or max(counts) - counts[oldest] >= (2 if self.conditions else 8):
            return oldest
        return max(open_sides, key=lambda k: self.effects.get(unknowns[k], 0))


class Bisection:
    """A depth-first bisection that can be taken up again where it stopped."""

    def __init__(self, site: Site) -> None:
        names = site.goal.conclusion.free.union(*(h.free for h in site.hypotheses if h.op == "chain"))
        self.guide, self.unknowns = site.guide, tuple(map(variable, sorted(names)))
        self.pieces, self.cuts = _Watched(site.goal, self.unknowns), list[str]()
        self.pending = [(self.pieces.whole, [0] * len(names))]
        self.hopeless = not 0 < len(names) <= 8

    def run(self, most: int, depth: int) -> Proof | Box | None:
        """A proof, or a tiny piece that would not settle, or None after `most` more pieces."""
        with ctx.workprec(BITS), suppress(Rejected):
            for _ in range(0 if self.hopeless else most):
                self.guide.spend((1 + len(self.unknowns)) * self.pieces.f.size / 3000)
                box, counts = self.pending[-1]
                if self.pieces.settled(box):
                    self.cuts.append(".")
                    self.pending.pop()
                    if not self.pending:
                        return Proof("bisect", (self.unknowns, BITS, "".join(self.cuts)))
                    continue
                k = self.pieces.side_to_cut(box, self.unknowns, counts)
                if counts[k] >= depth:
                    self.hopeless = depth >= DEEPEST or len(self.unknowns) > 1
                    return box
                counts = [count + (j == k) for j, count in enumerate(counts)]
                self.pending[-1:] = [(half, counts) for half in reversed(halves(box, self.unknowns[k]))]
                self.cuts.append(str(k))
        return None


def has_margin(site: Site, term: Term) -> bool:
    """Whether the box is bounded, and the samples stay clear of 0, as bisection in several variables needs."""
    names = sorted(term.free)
    if any(_width(site.context.range(variable(name))) > 1e6 for name in names):
        return False
    values = sorted(float(v) for v in site.samples(term) if v.is_finite())
    return site.guide.blind or bool(values) and values[0] > 1e-5 * values[len(values) // 2]


def box_rounds(site: Site, term: Term) -> Iterator[Iterator[Move]]:
    """Rounds of one bisection, for as long as it may still succeed."""
    if not term.free or len(term.free) > 1 and not has_margin(site, term):
        return
    bisection = Bisection(site)
    yield _round(site, term, bisection, 150, 20)
    for _ in range(400):
        if not bisection.hopeless:
            yield _round(site, term, bisection, 400, DEEPEST if len(term.free) == 1 else 20)


def _round(site: Site, term: Term, bisection: Bisection, most: int, depth: int) -> Iterator[Move]:
    """In one variable, a failure shows where the goal is tight: at an end, or at a point that may be rational."""
    found = bisection.run(most, depth)
    if isinstance(found, Proof):
        yield Move(found)
    elif found is not None and len(term.free) == 1:
        x = variable(min(term.free))
        (low, high), width = found[x], _width(found[x])
        site.guide.suspect({x.label: (low + high) / 2})
        site.stuck_end = next((side for side, end in zip((1, -1), site.context.range(x)) if _beside(found[x], end)), 0)
        if site.stuck_end:
            bisection.hopeless |= _vanishes_or_explodes(term, x, site.context.range(x)[site.stuck_end < 0])
        elif width < 1e-3:
            at = simple_between(float(low) - 100 * width, float(high) + 100 * width)
            if at.q < 1000 and Table({x: [arb(at)]}, 1)(term)[0].contains(0):
                bisection.hopeless = True
                yield Move(split(x - rational(at)), weight=0)
                return
            yield from _round(site, term, bisection, 600, DEEPEST) if depth < DEEPEST else ()
        if site.stuck_end and not bisection.hopeless and depth < DEEPEST:
            yield from _round(site, term, bisection, 300, DEEPEST)


def _beside(piece: Interval, end: arb) -> bool:
    if end.is_finite():
        return bool(abs(end - piece[0]) < 3000 * _width(piece) < 1e300)
    return bool(piece[1] > 1e4 if end > 0 else piece[0] < -1e4)


def _vanishes_or_explodes(term: Term, x: Term, end: arb) -> bool:
    return not end.is_finite() or not Table({x: [end * arb(1, 1e-18)]}, 1)(term)[0] > 0
