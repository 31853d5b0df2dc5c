"""Moves on hypotheses that are not plain bounds: refute one, drop it, or solve it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from proofcheck.kernel.algebra.polynomials import Atom, Poly, factor
from proofcheck.kernel.algebra.signs import NEGATIVE, NON_ZERO, NULL, POSITIVE, STRICT
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import Term, rational, relation, variable
from proofcheck.prove.goal_state import Constraint, GoalState
from proofcheck.prove.plans import EVIDENT, Move, Plan, have, keep, negated, split
from proofcheck.prove.weights import own_weight, weight
from proofcheck.symbolic.polynomials import linear_parts, variables_in
from proofcheck.symbolic.simplify import build
from proofcheck.symbolic.solve import zeros


def _refuting(link: Term, others: tuple[Term, ...]) -> Plan:
    return Plan("have", (negated(link),), (keep(others), EVIDENT))


def contradictions(state: GoalState) -> Iterator[Move]:
    """Refute one hypothesis from the others."""
    for age, link in enumerate(h for h in reversed(state.hypotheses) if h.op == "chain" and h.left is not h.right):
        yield Move(_refuting(link, state.without(link)), bias=4 * age)


def contrapositions(state: GoalState, promising: bool) -> Iterator[Move]:
    """Suppose that the conclusion fails, and refute a hypothesis. That is promising if the latter is harder to use."""
    f, solvable = state.poly.term, any(linear_parts(state.poly, name) for name in state.names)
    fails = negated(relation(f, state.relation, 0))
    for constraint in state.linking:
        harder = constraint in state.curved or solvable and weight(constraint.poly) > weight(state.poly) + 10
        if len(constraint.poly) > 1 and constraint.allowed != NULL and harder == promising:
            opposite = _refuting(constraint.link, (*state.without(constraint.link), fails))
            plan = Plan("split", (f, (state.relation, fails.sign)), (EVIDENT, opposite))
            yield Move(plan, weight=own_weight(state) - 8) if solvable and harder else Move(plan, bias=20)


def drop_hypotheses(state: GoalState) -> Iterator[Move]:
    """Curved hypotheses and integrality are often not needed, and are always in the way."""
    curved = tuple(c.link for c in state.curved if c.allowed != NON_ZERO)
    whole = tuple(h for h in state.hypotheses if h.op == "integer")
    for dropped in dict.fromkeys([curved + whole, curved, whole, *((link,) for link in curved)]):
        rest = Goal(state.without(*dropped), state.goal.conclusion)
        with suppress(Rejected):
            if (
                dropped
                and rest.context.normal(state.poly.term).top == state.poly
                and not state.search.seems_false(rest)
            ):
                yield Move(keep(rest.hypotheses), weight=own_weight(state) - 16)
                return


def box_an_ellipsoid(state: GoalState) -> Iterator[Move]:
    """A hypothesis such as x^2 + 4*y^2 == 4 confines each variable, which no sign of a factor shows."""
    for constraint in state.curved:
        outside = [
            gap for gap in _beyond_the_axes(constraint) if state.context.sign(state.context.normal(gap).top) & POSITIVE
        ]
        plan = None
        for gap in outside:
            absurd = _refuting(constraint.link, (relation(gap, ">", 0),))
            plan = Plan("split", (gap, ("<=", ">")), (plan, absurd))
        if plan:
            yield Move(plan, weight=own_weight(state) - 14)


def _beyond_the_axes(constraint: Constraint) -> Iterator[Term]:
    """x - r and -x - r for each semi-axis r, if the hypothesis says that a sum of squares is at most a constant."""
    terms = {monomial: number for number, monomial in constraint.poly.monomials()}
    constant = terms.pop(Poly.ONE, 0)
    squares = {Poly.of(Atom(x)) ** 2: x for x in map(variable, variables_in(constraint.poly))}
    is_ellipsoid = len(squares) > 1 and terms.keys() == squares.keys() and all(constant * a < 0 for a in terms.values())
    if is_ellipsoid and not constraint.allowed & (NEGATIVE if constant > 0 else POSITIVE):
        for square, x in squares.items():
            radius = build("sqrt", rational(-constant / terms[square]))
            yield from (x - radius, -x - radius)


def straighten(state: GoalState) -> Iterator[Move]:
    """Turn a curved hypothesis into plain bounds, by splitting on a factor or by solving it."""
    own, worth = state.poly.primitive()[1] if len(state.poly) else state.poly, own_weight(state) - 12
    for constraint in state.curved:
        if (constraint.link, own) in state.search.solving:
            continue
        factors = [base for base, _ in factor(constraint.poly)[1]]
        unknown = [base for base in factors if state.context.sign(base) not in (*STRICT, NULL)]
        if len(factors) > 1 and unknown:
            yield Move(split(unknown[0].term), weight=worth)
            return
        if constraint.allowed == NULL or len(variables_in(constraint.poly)) == 1:
            yield from _solved(state, constraint, worth + 2)


def _solved(state: GoalState, constraint: Constraint, worth: float) -> Iterator[Move]:
    samples = state.samples if state.samples.size else state.search.samples(state.without(constraint.link))
    for name in state.by_rank(variables_in(constraint.poly)):
        if parts := linear_parts(constraint.poly, name):  # only the coefficient's sign is missing
            yield Move(split(parts[1].term), weight=worth + 1)
            return
        for value in zeros(state.context, constraint.poly, name):
            if samples.finite_share(value) == 1 and not _decided(state, variable(name) - value):
                yield _beside(state, constraint, variable(name), value, worth + value.size / 10)


def _beside(state: GoalState, constraint: Constraint, x: Term, value: Term, worth: float) -> Move:
    """Prove on which side of a solution x lies if the samples agree on it, and otherwise split there."""
    side = state.sampled_sign(x - value) if state.samples.size else None
    if side is None or side != 0 and constraint.allowed == NULL:
        return Move(split(x - value), weight=worth)
    sign = "==" if side == 0 else (">" if side > 0 else "<") + "=" * bool(constraint.allowed & NULL)
    with suppress(Rejected):
        state.search.solving.add((constraint.link, state.context.normal(x - value).top.primitive()[1]))
    return Move(have([relation(x, sign, value)]), weight=worth - (side == 0))


def _decided(state: GoalState, term: Term) -> bool:
    with suppress(Rejected):
        return state.context.sign(state.context.normal(term).top) & NON_ZERO != NON_ZERO
    return False
