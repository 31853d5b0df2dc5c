"""When a goal is tried as a sum of squares."""

from collections.abc import Iterator

from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import subterms
from proofcheck.prove.goal_state import GoalState
from proofcheck.prove.plans import Move

from .prover import is_polynomial, prove_polynomial

# The steps that other moves get before each effort. What is easy is proved before a solver is loaded.
PATIENCE = (0, 4, 15, 80)
PATIENCE_BELOW = 30  # for a goal that other moves have left
MAX_GOALS = 4  # of those, for each link that the search was given


def square_moves(state: GoalState, effort: int = 1) -> Iterator[Move]:
    if proof := prove_polynomial(state.goal, state.search, effort):
        yield Move(proof, weight=-20)


def square_tiers(state: GoalState) -> Iterator[tuple[float, Iterator[Move]]]:
    """Each with its patience."""
    goal, originals = state.goal, state.search.originals
    if not originals or len(goal.conclusion.free) + bool(goal.hypotheses) < 2 or not is_polynomial(goal):
        return
    if goal.conclusion is originals[0] and len(goal.hypotheses) >= len(originals) - 1 and _is_first(state):
        if _is_curved(goal):
            for effort, patience in enumerate(PATIENCE):
                yield patience, square_moves(state, effort)
    elif len(goal.conclusion.free) > 1 and is_polynomial(Goal((), originals[0])):
        yield PATIENCE_BELOW, _while_few(state)


def _is_first(state: GoalState) -> bool:
    """Whether it is the goal that the search was given."""
    return [h for h in state.hypotheses if h.op == "chain"] == state.search.originals[1:]


def _is_curved(goal: Goal) -> bool:
    """Whether it has several variables, and is not plainly linear in them."""
    parts = list(subterms(goal.conclusion, *goal.hypotheses))
    products = (p for p in parts if p.op in ("mul", "div", "pow") and p.free)
    is_linear = all(p.op != "pow" and not p.right.free or p.op == "mul" and not p.left.free for p in products)
    return not is_linear and sum(part.op == "variable" for part in parts) > 1


def _while_few(state: GoalState) -> Iterator[Move]:
    search = state.search
    if search.squared[search.originals[0]] < MAX_GOALS:
        search.squared[search.originals[0]] += 1
        yield from square_moves(state, 1)
