"""When a goal is tried as an inequality between radicals."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from proofcheck.kernel.language.functions import literal
from proofcheck.kernel.language.terms import subterms
from proofcheck.prove.goal_state import GoalState, names_of
from proofcheck.prove.plans import Move

from .radicals import is_root

if TYPE_CHECKING:
    from .reduction import Reduction

PATIENCE = 8  # the steps that other moves get first
MANY = 3  # roots of more than a variable, with which those moves seldom help
# More patience; an effort of the search for squares; and how many rational goals get it.
LATER = ((30, 2, 2), (60, 1, 12), (90, 3, 1))
MAX_VARIABLES = 6
_RATIONAL = ("variable", "number", "add", "sub", "neg", "mul", "div", "chain", "integer")


def has_radicals(state: GoalState) -> bool:
    """Whether it is an inequality in a few variables, with roots of them, and with no other function."""
    link = state.goal.conclusion
    if link.op != "chain" or link.sign in ("==", "!=") or not 2 <= len(link.free) <= MAX_VARIABLES:
        return False
    parts = [part for part in subterms(link, *state.hypotheses) if part.op not in _RATIONAL]
    is_algebraic = all(is_root(part) or part.op == "pow" and literal(part.exponent) is not None for part in parts)
    return (
        is_algebraic
        and any(part.free and is_root(part) for part in parts)
        and len(names_of(state.goal)) <= MAX_VARIABLES
    )


def root_tiers(state: GoalState) -> Iterator[tuple[float, Iterator[Move]]]:
    """Each with its patience. What is easy is proved before NumPy is loaded."""

    @cache
    def reduction() -> "Reduction":
        from .reduction import Reduction

        return Reduction(state.goal, state.search)

    def moves(effort: int, most: int) -> Iterator[Move]:
        yield from reduction().moves(effort, most)

    if state.is_given and has_radicals(state):
        of_sums = sum(is_root(part) and part.args[0].size > 1 for part in subterms(state.goal.conclusion) if part.free)
        yield PATIENCE if of_sums < MANY else 1, moves(1, 4)
        yield from ((patience, moves(effort, most)) for patience, effort, most in LATER)
