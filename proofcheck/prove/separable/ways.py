"""The ways to take a sum or a product apart, in their order."""

from __future__ import annotations

from collections.abc import Iterator

from proofcheck.prove.goal_state import GoalState
from proofcheck.prove.plans import Move, Plan

from .bounds import separation
from .jensen import jensen
from .logarithms import bases, from_logarithms, in_logarithms


def first_plan(state: GoalState, fewest: int) -> Plan | None:
    """One that leaves nothing but goals about single parts."""
    return separation(state, fewest) or jensen(state, 2, exactly=True)


def later_moves(state: GoalState, fewest: int) -> Iterator[Move]:
    if plan := first_plan(state, fewest):
        yield Move(plan, weight=-10)
    elif _is_product(state, fewest) and (
        plan := first_plan(GoalState(in_logarithms(state.goal), state.search), fewest)
    ):
        yield Move(from_logarithms(state.goal, plan), weight=-10)
    elif plan := jensen(state, fewest, exactly=False):
        yield Move(plan)


def _is_product(state: GoalState, fewest: int) -> bool:
    own = bases(state.goal)
    return sum(bool(base.free) for base in own) >= fewest and all(state.sampled_sign(base) == 1 for base in own)
