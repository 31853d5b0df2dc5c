"""When a goal is taken apart by its variables."""

from collections.abc import Iterator
from contextlib import suppress

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import subterms
from proofcheck.prove.goal_state import GoalState
from proofcheck.prove.plans import EVIDENT, Draft, Move, Solver, is_evident
from proofcheck.prove.roots.radicals import is_root

from .parts import summands

FEW, MANY = 3, 5  # parts
PATIENCE = 10  # the steps that other moves get first, if the parts are few
STEPS = 400  # for each part, if they are many


def _count(goal: Goal) -> int:
    """At least the number of its parts."""
    link = goal.conclusion
    if link.op != "chain" or link.sign in ("==", "!=") or len(link.free) < FEW:
        return 0
    return len({it.core.free for it in summands(goal.inequality()[0]) if 0 < len(it.core.free) < len(link.free)})


def _comes_first(goal: Goal) -> bool:
    """Other moves do badly on many parts, and on a few with functions whose variables one condition ties together."""
    if (count := _count(goal)) < FEW:
        return False
    has_functions = any(
        part.free and (part.operator.is_function or is_root(part)) for part in subterms(goal.conclusion)
    )
    return count >= MANY or has_functions and any(h.free >= goal.conclusion.free for h in goal.hypotheses)


def proof_by_parts(state: GoalState, solve: Solver) -> Proof | None:
    """No normal form of the whole goal is asked for, since it may have exponentially many terms."""
    if _comes_first(state.goal):
        from .ways import first_plan  # an easy statement does not wait for these to load

        with suppress(Rejected):
            if plan := first_plan(state, FEW):
                if proof := Draft(state.goal, plan).close(lambda hole: EVIDENT if is_evident(hole) else solve(hole)):
                    return proof
                state.search.spend(0)  # a part may have used up the budget
    return None


def separable_tiers(state: GoalState) -> Iterator[tuple[float, Iterator[Move]]]:
    link = state.goal.conclusion
    if state.is_given and link.op == "chain" and link.sign not in ("==", "!=") and len(link.free) > 1:
        yield PATIENCE, _moves(state)


def _moves(state: GoalState) -> Iterator[Move]:
    from .ways import later_moves

    yield from later_moves(state, FEW)
