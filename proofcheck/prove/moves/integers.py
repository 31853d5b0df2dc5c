"""Moves that use the gap between neighbouring integers."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from flint import fmpq

from proofcheck.kernel.algebra.polynomials import Atom, Poly
from proofcheck.kernel.algebra.ratios import Ratio
from proofcheck.kernel.algebra.signs import NEGATIVE, POSITIVE
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.terms import call, variable
from proofcheck.prove.goal_state import GoalState
from proofcheck.prove.plans import Move, Plan
from proofcheck.prove.weights import own_weight

from .split_points import cut


def integer_moves(state: GoalState) -> Iterator[Move]:
    for constraint in state.constraints:
        with suppress(Rejected):
            yield from _round(state, constraint.poly)
    for name in sorted(state.context.ranks):
        yield from _enumerate(state, name)
    for atom, _ in state.poly.generators:
        if atom.term.op == "pow":  # (-1)^n
            yield Move(Plan("gap", (atom.term,)), weight=own_weight(state) - 8)


def _round(state: GoalState, poly: Poly) -> Iterator[Move]:
    """A hypothesis that compares an integer with a constant holds with the constant rounded."""
    context = state.context
    moving = sum((unit.times(c) for c, unit in Ratio(poly).pieces() if not unit.constant), Ratio.ZERO)
    if moving.is_zero:
        return
    scale, primitive = moving.top.primitive()
    if context.is_integer(whole := Ratio(primitive)):
        edge = context.normal(call("floor", (whole - Ratio(poly).times(1 / scale)).term))
        for gap in (whole - edge, whole - edge + Ratio.ONE):
            if context.sign(gap.top) & POSITIVE and context.sign((gap - Ratio.ONE).top) & NEGATIVE:
                yield Move(Plan("gap", (gap.term,)), weight=own_weight(state) - 6)


def _enumerate(state: GoalState, name: str) -> Iterator[Move]:
    """Halve a short range; from a long one, take the first value apart."""
    x = variable(name)
    if state.context.is_integer(Ratio.of(Atom(x))):
        low, high = map(float, state.context.range(x))
        if high - low <= 40:
            yield Move(cut(state, x, fmpq(int((low + high) // 2))), weight=own_weight(state) - 12 + (high - low) / 3)
        else:
            end = next((end for end in (low, high - 1) if abs(end) < 1e9), 0)
            yield Move(cut(state, x, fmpq(int(end // 1))), weight=own_weight(state) + 4)
