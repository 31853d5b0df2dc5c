"""When a goal is tried by Taylor models, and the proof that they give."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import count

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import Term, subterms, variable
from proofcheck.prove.goal_state import GoalState, names_of
from proofcheck.prove.plans import EVIDENT, Draft, Move, is_evident

from .margins import has_margin, width
from .respelling import respelled, respellings, spelling_plan

MANY = 4  # variables, from which on the mean-value form is too weak
MOST = 8
LONG = 40  # distinct parts of a term, from which on algebra costs more than the models
ENOUGH_HALVINGS = 7  # in few variables: a goal that needs more is likely to be tight, and is better left to algebra
# After so many rounds, or with so many open pieces, it is asked whether the goal is tight: then no round is the last.
TRUSTED_ROUNDS, TRUSTED_PIECES = 24, 1500


def long_box_proof(state: GoalState) -> Proof | None:
    """For a long formula this comes before all else, since merely asking whether it is evident can take seconds."""
    with suppress(Rejected):
        for move in model_moves(state) if _is_long_on_a_box(state) else ():
            return Draft(state.goal, move.plan).close(lambda hole: EVIDENT if is_evident(hole) else None)
    return None


def _is_long_on_a_box(state: GoalState) -> bool:
    link = state.goal.conclusion
    if link.op != "chain" or link.sign in ("==", "!=") or not 2 <= len(link.free) <= MOST:
        return False
    parts, is_many = list(subterms(link)), len(link.free) >= MANY
    has_functions = any(part.free and part.operator.is_function for part in parts)
    if len(parts) < (2 * LONG if not is_many else LONG // 2 if has_functions else LONG):
        return False
    unknowns = _bounded(state)
    if not link.free <= {x.name for x in unknowns}:
        return False
    if len(parts) < LONG and state.context.range(state.goal.inequality()[0])[0] >= 0:
        return False  # one enclosure may do
    return not _seems_tight(state, unknowns, 0 if is_many and len(parts) >= LONG else 6)


def _seems_tight(state: GoalState, unknowns: tuple[Term, ...], rounds: int) -> bool:
    """Side conditions may leave so little of the box that there are no samples."""
    return bool(state.samples.size) and not has_margin(state, state.goal.inequality()[0], unknowns, rounds)


def _bounded(state: GoalState) -> tuple[Term, ...]:
    return tuple(x for x in map(variable, sorted(names_of(state.goal))) if width(state.context.range(x)) < 1e6)


def model_moves(state: GoalState) -> Iterator[Move]:
    if state.goal not in state.search.modelled:
        spellings = respellings(state.goal)
        with suppress(Rejected):
            if proof := _bisection(state, respelled(state.goal, spellings)):
                yield Move(spelling_plan(state.goal, spellings, proof), weight=-20)
        state.search.modelled.add(state.goal)  # not before, since a later turn goes on if the budget ends this one


def _bisection(state: GoalState, goal: Goal) -> Proof | None:
    from .rounds import Rounds  # an easy statement does not wait for NumPy

    unknowns = _bounded(state)
    if not 0 < len(unknowns) <= MOST:
        return None
    rounds, asked = Rounds(goal, unknowns, state.search), False
    for done in count():
        if (proof := rounds.advance()) or rounds.hopeless:
            return proof
        if len(goal.conclusion.free) < MANY and rounds.halvings.max() > ENOUGH_HALVINGS:
            break
        if not asked and (done == TRUSTED_ROUNDS or rounds.open.number > TRUSTED_PIECES):
            asked = True
            if _seems_tight(state, unknowns, 6):
                break
    return None
