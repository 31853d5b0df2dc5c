"""When a goal is tried as a sum of squares."""

from collections.abc import Iterator

from proofcheck.kernel.language.terms import subterms
from proofcheck.prove.goal_state import GoalState
from proofcheck.prove.plans import Move

PATIENCE = 30  # steps; what is easy is proved before a solver is loaded
_ARITHMETIC = ("variable", "number", "add", "sub", "neg", "mul", "div", "chain")
_ALGEBRAIC = (*_ARITHMETIC, "pow", "sqrt", "cbrt", "abs", "min", "max")


def is_algebraic(state: GoalState) -> bool:
    """Whether the search was given an inequality with nothing but arithmetic and roots."""
    parts = list(subterms(*state.search.originals[:1]))
    has_fixed_powers = not any(part.op == "pow" and part.exponent.free for part in parts)
    is_inequality = state.goal.conclusion.sign not in ("==", "!=")
    return bool(parts) and is_inequality and has_fixed_powers and all(part.op in _ALGEBRAIC for part in parts)


def late_moves(state: GoalState) -> Iterator[Move]:
    from .moves import square_moves  # an easy statement does not wait for these to load

    yield from square_moves(state)
