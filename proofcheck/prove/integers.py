"""Moves that use the gap between neighbouring integers."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from flint import fmpq

from proofcheck.kernel.algebra.normal import R0, R1
from proofcheck.kernel.algebra.polynomials import Atom, Poly
from proofcheck.kernel.algebra.ratios import Ratio
from proofcheck.kernel.algebra.signs import NEGATIVE, POSITIVE
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.terms import call, variable

from .goal_state import Site
from .plans import Move, Plan
from .weights import own_weight
from .zeros import cut


def integer_moves(site: Site) -> Iterator[Move]:
    for constraint in site.constraints:
        with suppress(Rejected):
            yield from _round(site, constraint.poly)
    for name in sorted(site.context.ranks):
        yield from _enumerate(site, name)
    for atom, _ in site.poly.generators:
        if atom.term.op == "pow":  # (-1)^n
            yield Move(Plan("gap", (atom.term,)), weight=own_weight(site) - 8)


def _round(site: Site, poly: Poly) -> Iterator[Move]:
    """A hypothesis that compares an integer with a constant holds with the constant rounded."""
    context = site.context
    moving = sum((unit.times(c) for c, unit in Ratio(poly).pieces() if not unit.constant), R0)
    if moving.is_zero:
        return
    scale, primitive = moving.top.primitive()
    if context.is_integer(whole := Ratio(primitive)):
        edge = context.normal(call("floor", (whole - Ratio(poly).times(1 / scale)).term))
        for gap in (whole - edge, whole - edge + R1):
            if context.sign(gap.top) & POSITIVE and context.sign((gap - R1).top) & NEGATIVE:
                yield Move(Plan("gap", (gap.term,)), weight=own_weight(site) - 6)


def _enumerate(site: Site, name: str) -> Iterator[Move]:
    """Halve a short range; from a long one, take the first value apart."""
    x = variable(name)
    if site.context.is_integer(Ratio.of(Atom(x))):
        low, high = map(float, site.context.range(x))
        if high - low <= 40:
            yield Move(cut(site, x, fmpq(int((low + high) // 2))), weight=own_weight(site) - 12 + (high - low) / 3)
        else:
            end = next((end for end in (low, high - 1) if abs(end) < 1e9), 0)
            yield Move(cut(site, x, fmpq(int(end // 1))), weight=own_weight(site) + 4)
