"""The search for a bisection of a box on whose pieces interval arithmetic proves the goal."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from flint import arb, ctx

from ..kernel.boxes import Box, Pieces, halves
from ..kernel.errors import Rejected
from ..kernel.evidence import Proof
from ..kernel.functions import derivative
from ..kernel.intervals import Encloser
from ..kernel.terms import Term, rational, variable
from .plans import Move, split
from .samples import Table
from .site import Site
from .splitting import simple_between

BITS = 128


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


def bisect(site: Site, most: int, depth: int) -> Proof | Box | None:
    """A proof, or a tiny piece that would not settle, or None after `most` pieces."""
    names = site.goal.conclusion.free.union(*(h.free for h in site.hypotheses if h.op == "chain"))
    unknowns = tuple(map(variable, sorted(names)))
    if not 0 < len(unknowns) <= 8:
        return None
    pieces, cuts = _Watched(site.goal, unknowns), []
    pending = [(pieces.whole, [0] * len(unknowns))]
    with ctx.workprec(BITS), suppress(Rejected):
        while pending and len(cuts) < most:
            site.guide.spend((1 + len(unknowns)) * pieces.f.size / 4000)
            box, counts = pending.pop()
            if pieces.settled(box):
                cuts.append(".")
                continue
            k = pieces.side_to_cut(box, unknowns, counts)
            if counts[k] >= depth:
                return box
            cuts.append(str(k))
            counts = [count + (j == k) for j, count in enumerate(counts)]
            pending += [(half, counts) for half in reversed(halves(box, unknowns[k]))]
        if not pending:
            return Proof("bisect", (unknowns, BITS, "".join(cuts)))
    return None


def has_margin(site: Site, term: Term) -> bool:
    """Whether the box is bounded, and the samples stay clear of 0, as bisection in several variables needs."""
    names = sorted(term.free)
    if any(_width(site.context.range(variable(name))) > 1e6 for name in names):
        return False
    values = sorted(float(v) for v in site.samples(term) if v.is_finite())
    return site.guide.blind or bool(values) and values[0] > 1e-5 * values[len(values) // 2]


def box_moves(site: Site, term: Term, effort: int) -> Iterator[Move]:
    """In one variable, a failure shows where the goal is tight: at an end, or at a point that may be rational."""
    if len(term.free) != 1:
        found = bisect(site, 60 * effort, 12 + effort // 4) if has_margin(site, term) else None
        yield from [Move(found)] if isinstance(found, Proof) else []
        return
    x, found = variable(min(term.free)), bisect(site, 200 * effort, 20 if effort == 1 else 56)
    if isinstance(found, Proof):
        yield Move(found)
    elif found is not None:
        (low, high), (first, last) = found[x], site.context.range(x)
        width = _width(found[x])
        site.guide.suspect({x.label: (low + high) / 2})
        near = [
            not end.is_finite()
            and abs(low) > 1e4
            and (end > 0) == (low > 0)
            or end.is_finite()
            and width < 1e300
            and abs(end - low) < 300 * width
            for end in (first, last)
        ]
        site.stuck_end = 1 if near[0] else -1 if near[1] else 0
        if not site.stuck_end and width < 1e-3:
            at = simple_between(float(low) - 100 * width, float(high) + 100 * width)
            if at.q < 1000 and Table({x: [arb(at)]}, 1)(term)[0].contains(0):
                yield Move(split(x - rational(at)), weight=0)
