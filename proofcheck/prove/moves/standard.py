"""Moves that replace a function by a standard bound on it."""

from __future__ import annotations

from collections.abc import Iterator

from flint import fmpq

from proofcheck.kernel.algebra.polynomials import Atom, Poly
from proofcheck.kernel.algebra.ratios import Ratio
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.functions import asymptotic_sum
from proofcheck.kernel.language.terms import ONE, TWO, ZERO, E, Term, call, relation, substitute, variable
from proofcheck.prove.goal_state import GoalState
from proofcheck.prove.plans import Move, Plan, instance
from proofcheck.prove.weights import own_weight
from proofcheck.symbolic.polynomials import logarithm_groups

from .bounding import two_parts, value_at
from .split_points import end_cuts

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


def _by_exponent(state: GoalState) -> dict[Term, Poly]:
    """The goal's terms, grouped by the exponent of the product of their exponentials."""
    groups: dict[Term, Poly] = {}
    for number, monomial in state.poly.monomials():
        exponent = Ratio.of(0)
        for (atom, root), degree in zip(monomial.generators, monomial.raw.degrees()):
            if atom.term.op == "exp" and not atom.constant:
                exponent += state.context.normal(atom.term.argument).times(fmpq(degree, root))
        groups[exponent.term] = groups.get(exponent.term, Poly.ZERO) + monomial.times(number)
    return groups


def _occurrences(state: GoalState) -> Iterator[tuple[Term, Term]]:
    """Pairs (c, f(u)) such that c f(u) is part of the goal. Logarithms and exponentials are put back together."""
    for c, u in logarithm_groups(state.poly):
        if u.free:
            yield from ((c.term, call("ln", u)), ((-c).term, call("ln", ONE / u)))
    groups = _by_exponent(state) if len(state.poly) <= 40 else {}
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


def _enveloped(state: GoalState, length: int) -> tuple[Term, list[tuple[Term, int]]] | None:
    """The goal with erfc, ln gamma and polygamma replaced by asymptotic sums that err on the safe side."""
    plain, rest, used = state.poly, ZERO, []
    for atom, root in state.poly.generators:
        if atom.term.op in ("erfc", "lngamma", "polygamma") and not atom.constant and root == 1:
            coefficients = plain.coefficients(atom)
            if len(coefficients) != 2 or not (side := state.sampled_sign(coefficients[1])):
                return None
            own = length + (state.sampled_sign(asymptotic_sum(atom.term, length)[1]) != side)
            plain, rest = coefficients[0], rest + coefficients[1].term * asymptotic_sum(atom.term, own)[0]
            used.append((atom.term, own))
    return (plain.term + rest, used) if used else None


def envelopes(state: GoalState) -> Iterator[Move]:
    """Use the shortest asymptotic sums that will do. If they only do far out, cut the rest off for bisection."""
    cuts: list[Move] = []
    for length in range(7):
        if (found := _enveloped(state, length)) is None:
            return
        rest, used = found
        state.search.spend(0.2)
        if state.sampled_sign(rest) in (0, 1) and all(
            state.sampled_sign(function.argument) == 1 for function, _ in used
        ):
            yield Move(_one_by_one(state, Ratio(state.poly), used), bias=-10)
            return
        if len(state.names) == 1 and length >= 1:
            cuts += end_cuts(state, rest, own_weight(state) - 8 + length, wanted=1)
    yield from sorted(cuts, key=lambda move: move.weight or 0)[:1]


def _one_by_one(state: GoalState, f: Ratio, used: list[tuple[Term, int]]) -> Plan:
    (function, length), *others = used
    partial_sum = state.context.normal(asymptotic_sum(function, length)[0])
    rest = value_at(f.top.coefficients(Atom(function)), partial_sum) * Ratio(Poly.ONE, f.bottom)
    then = _one_by_one(state, rest, others) if others else None
    return Plan("parts", (rest.term,), (then, Plan("envelope", (function, length))))
