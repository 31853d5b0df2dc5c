"""Moves that replace a function by a standard bound on it."""

from __future__ import annotations

from collections.abc import Iterator

from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import ONE, TWO, E, Term, call, relation, substitute, variable
from proofcheck.prove.goal_state import GoalState
from proofcheck.prove.plans import Move, instance
from proofcheck.symbolic.polynomials import logarithm_groups

from .bounding import two_parts
from .inverting import by_exponent

t = variable("t")
_POSITIVE, _ABOVE_0, _BELOW_0 = relation(t, ">", 0), relation(t, ">=", 0), relation(t, "<=", 0)
_ABOVE_1, _BELOW_1 = relation(t, ">=", 1), relation(t, "<=", 1)

# For each function of t: how it compares with something simpler, and where.
# These are hints, not axioms: the search proves each one that it uses.
BOUNDS: dict[str, list[tuple[str, Term, tuple[Term, ...]]]] = {
    "ln": [
        ("<=", t - 1, (_POSITIVE,)),
        (">=", ONE - ONE / t, (_POSITIVE,)),
        ("<=", t / E, (_POSITIVE,)),
        ("<=", TWO * call("sqrt", t) - 2, (_POSITIVE,)),
        (">=", TWO * (t - 1) / (t + 1), (_ABOVE_1,)),
        ("<=", TWO * (t - 1) / (t + 1), (_POSITIVE, _BELOW_1)),
        ("<=", (t - ONE / t) / 2, (_ABOVE_1,)),
        (">=", (t - ONE / t) / 2, (_POSITIVE, _BELOW_1)),
        (">=", t - 1 - (t - 1) ** 2 / 2, (_ABOVE_1,)),
        ("<=", t - 1 - (t - 1) ** 2 / 2, (_POSITIVE, _BELOW_1)),
        ("<=", t - 1 - (t - 1) ** 2 / 2 + (t - 1) ** 3 / 3, (_POSITIVE,)),
    ],
    "exp": [
        (">=", ONE + t, ()),
        (">=", E * t, ()),
        ("<=", ONE / (ONE - t), (relation(t, "<", 1),)),
        (">=", ONE + t + t**2 / 2, (_ABOVE_0,)),
        ("<=", ONE + t + t**2 / 2, (_BELOW_0,)),
        (">=", ONE + t + t**2 / 2 + t**3 / 6, ()),
        ("<=", ONE + t + t**2, (_BELOW_1,)),
    ],
    "sin": [("<=", t, (_ABOVE_0,)), (">=", t - t**3 / 6, (_ABOVE_0,))],
    "cos": [(">=", ONE - t**2 / 2, ()), ("<=", ONE - t**2 / 2 + t**4 / 24, ())],
    "atan": [("<=", t, (_ABOVE_0,)), (">=", t / (ONE + t**2), (_ABOVE_0,)), (">=", t - t**3 / 3, (_ABOVE_0,))],
    "erfc": [("<=", call("exp", -(t**2)), (_ABOVE_0,))],
}


def _occurrences(state: GoalState) -> Iterator[tuple[Term, Term]]:
    """Pairs (c, f(u)) such that c f(u) is part of the goal. Logarithms and exponentials are put back together."""
    for c, u in logarithm_groups(state.poly):
        if u.free:
            yield from ((c.term, call("ln", u)), ((-c).term, call("ln", ONE / u)))
    groups = by_exponent(state, state.poly) if len(state.poly) <= 40 else {}
    for exponent, part in groups.items() if len(groups) <= 4 else ():
        for function in (call("exp", state.context.normal(exponent - o).term) for o in groups if o is not exponent):
            yield part.term / function, function
    for atom, _ in state.poly.generators:
        line = state.poly.coefficients(atom)
        if atom.term.op in ("sin", "cos", "atan", "erfc") and not atom.constant and len(line) == 2:
            yield line[1].term, atom.term


def standard_bounds(state: GoalState) -> Iterator[Move]:
    for coefficient, function in _occurrences(state):
        side, at = state.sampled_sign(coefficient), {t.name: function.argument}
        for sign, bound, conditions in BOUNDS[function.op] if side else ():
            if (sign == ">=") == (side == 1) and not any(state.samples.failures(substitute(c, at)) for c in conditions):
                general = Goal(conditions, relation(call(function.op, t), sign, bound))
                rest = state.poly.term - coefficient * (function - substitute(bound, at))
                yield from two_parts(state, rest, instance(general, at), bias=4)
