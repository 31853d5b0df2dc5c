"""Moves that use the gap between neighbouring integers."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from flint import fmpq

from proofcheck.kernel.algebra.polynomials import Atom, Poly
from proofcheck.kernel.algebra.ratios import Ratio
from proofcheck.kernel.algebra.signs import NEGATIVE, NON_NEGATIVE, POSITIVE, STRICT
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.terms import call, variable
from proofcheck.prove.goal_state import GoalState
from proofcheck.prove.plans import EVIDENT, Move, Plan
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


def tightened(state: GoalState) -> list[Move]:
    """Among integers, a < b says that a + 1 <= b. That must be said before their being integers is forgotten."""
    context, plan = state.context, None
    if any(atom.term.args and not atom.constant for atom, _ in state.poly.generators):
        for _, poly, allowed in state.constraints:
            gap = Ratio(poly.primitive()[1])
            if allowed in STRICT and context.is_integer(gap) and (signs := context.sign(gap.top)) in STRICT:
                gap = gap if signs == POSITIVE else -gap
                if context.sign((gap - Ratio.ONE).top) & NEGATIVE:
                    plan = Plan("gap", (gap.term,), (EVIDENT, EVIDENT, plan))
    return [Move(plan, weight=own_weight(state) - 50, exact=True)] if plan else _remainders(state)


def _remainders(state: GoalState) -> list[Move]:
    """A whole gap that can only be 0, 1 or 2, as n - 2*floor(n/2) can, is taken value by value."""
    context = state.context
    for constraint in state.linking if any(atom.term.op != "variable" for atom, _ in state.poly.generators) else ():
        gap = Ratio(constraint.poly.primitive()[1])
        gap = gap if context.has_sign(gap, NON_NEGATIVE) else -gap
        is_short = context.sign(gap.top) == NON_NEGATIVE and context.has_sign(Ratio.of(2) - gap, NON_NEGATIVE)
        if is_short and context.is_integer(gap):
            return [Move(Plan("gap", (gap.term,)), weight=own_weight(state) - 50)]
    return []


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
