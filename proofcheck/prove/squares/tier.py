"""When a goal is tried as a sum of squares."""

from collections.abc import Iterator

from proofcheck.kernel.language.terms import subterms
from proofcheck.prove.goal_state import GoalState
from proofcheck.prove.plans import Move
from proofcheck.prove.roots.radicals import is_root

from .scope import is_arithmetic, is_curved, is_polynomial

# The steps that other moves get before each effort. What is easy is proved before a solver is loaded.
PATIENCE = {0: 0, 1: 4, 2: 15, 3: 80}
WITH_RADICALS = {0: 0, 1: 10, 2: 100}  # several of them make a large programme, and `roots/` has better ways
FOR_A_CONTRADICTION = {1: 10, 2: 40}
PATIENCE_BELOW = 30  # for a goal that other moves have left
MAX_GOALS = 4  # of those, for each link that the search was given


def square_moves(state: GoalState, effort: int = 1) -> Iterator[Move]:
    from .prover import prove_polynomial  # other statements do not wait for the methods to load

    if proof := prove_polynomial(state.goal, state.search, effort):
        yield Move(proof, weight=-20)


def square_tiers(state: GoalState) -> Iterator[tuple[float, Iterator[Move]]]:
    """Each with its patience."""
    goal, originals = state.goal, state.search.originals
    if state.is_given:
        if is_polynomial(goal) and is_curved(goal):
            radicals = sum(is_root(part) and bool(part.free) for part in subterms(goal.conclusion))
            plan = WITH_RADICALS if radicals > 1 else PATIENCE if goal.conclusion.free else FOR_A_CONTRADICTION
            yield from ((patience, square_moves(state, effort)) for effort, patience in plan.items())
    elif len(goal.conclusion.free) > 1 and originals and is_arithmetic(originals[0]) and is_polynomial(goal):
        yield PATIENCE_BELOW, _while_few(state)


def _while_few(state: GoalState) -> Iterator[Move]:
    search = state.search
    if search.squared[search.originals[0]] < MAX_GOALS:
        search.squared[search.originals[0]] += 1
        yield from square_moves(state)
