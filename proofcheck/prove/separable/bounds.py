"""Each part against its least value, less a multiple of its share in a condition; or against a tangent at a mean."""

from __future__ import annotations

from contextlib import suppress
from math import isfinite, prod

from flint import fmpq

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.functions import derivative, literal, ln
from proofcheck.kernel.language.terms import ONE, ZERO, Term, rational, substitute, total, variable
from proofcheck.prove.goal_state import GoalState
from proofcheck.prove.moves.split_points import simple_between
from proofcheck.prove.plans import Plan, is_evident
from proofcheck.symbolic.simplify import build, folded, normal_form

from .coupling import Coupling, bounded, multipliers
from .minima import TOLERANCE, exact_least, least, number
from .parts import Part, Summand, X, added, adding_up, at_least, for_part, parts_of, summands

MAX_JOINT = 3  # variables in one part
_T = variable("t")


def separation(state: GoalState, fewest: int) -> Plan | None:
    """If the goal falls into at least so many parts, and they seem to be enough."""
    goal = state.goal
    terms = list(summands(goal.inequality()[0]))
    wide = [h for h in goal.hypotheses if len(h.free) >= min(fewest, MAX_JOINT + 1) and h.op == "chain"]
    own = [h for h in goal.hypotheses if h not in wide]
    with suppress(Rejected, ArithmeticError, ValueError):
        if len(parts := parts_of(terms, [], own)) < fewest:
            return _at_a_mean(state, terms, own, fewest)
        if plan := _against_least(state, terms, parts, None, ZERO):
            return plan
        for coupling in filter(None, map(Coupling.of, wide)):
            parts = bounded(parts_of(terms, list(summands(coupling.gap)), own), coupling)
            for multiplier in multipliers(parts, coupling):
                if plan := _against_least(state, terms, parts, coupling, multiplier):
                    return plan
    return None


def _against_least(
    state: GoalState, terms: list[Summand], parts: list[Part], coupling: Coupling | None, multiplier: Term
) -> Plan | None:
    side = 1 if number(multiplier) >= 0 else -1
    if coupling and not (isfinite(number(multiplier)) and coupling.allows(side)):
        return None
    constant = added([it for it in terms if not it.core.free]) - multiplier * (coupling.constant if coupling else ZERO)
    patterns = [part.pattern for part in parts]
    state.search.spend(len(set(patterns)) / 5, algebra=False)
    if (bounds := _bounds(patterns, multiplier, constant)) is None:
        return None
    facts: list[tuple[Term, Term, Plan | None]] = []
    for part, pattern in zip(parts, patterns):
        claim = at_least(build("sub", _lagrangian(pattern, multiplier), bounds[pattern]), state.relation)
        facts.append((ONE, substitute(claim, part.renaming), for_part(part, claim)))
    if coupling:
        facts.append((build("mul", rational(side), multiplier), *coupling.fact(side)))
    return adding_up(state.goal, [it.core for it in (*terms, *summands(coupling.gap if coupling else ZERO))], facts)


def _lagrangian(part: Part, multiplier: Term) -> Term:
    return build("sub", part.term, build("mul", multiplier, part.share))


def _bounds(patterns: list[Part], multiplier: Term, constant: Term) -> dict[Part, Term] | None:
    """A lower bound for each. What the goal has to spare is shared out, so that rationals will do if there is any."""
    found = {it: least(_lagrangian(it, multiplier), it.hypotheses) for it in dict.fromkeys(patterns)}
    spare = (number(constant) + sum(found[it].value for it in patterns)) / len(patterns)
    if not isfinite(spare) or spare < -TOLERANCE:
        return None
    if len(found) == 1:
        return {patterns[0]: normal_form(folded(-constant / len(patterns)))}
    if spare > 100 * TOLERANCE:
        return {it: rational(simple_between(low.value - spare, low.value - spare / 2)) for it, low in found.items()}
    exact = {it: exact_least(_lagrangian(it, multiplier), it.hypotheses, low) for it, low in found.items()}
    return {it: bound for it, bound in exact.items() if bound} if all(exact.values()) else None


def _at_a_mean(state: GoalState, terms: list[Summand], own: list[Term], fewest: int) -> Plan | None:
    """Jensen's inequality: multiples of one function of each variable, against other terms that hold all of them."""
    single = [it for it in terms if len(it.core.free) == 1]
    parts = parts_of(single, [], [h for h in own if len(h.free) == 1])
    if len(parts) < fewest or len(single) != len(parts):
        return None
    shapes = {part._replace(term=it.core).pattern for part, it in zip(parts, single)}
    weights = [weight for it in single if (weight := literal(it.factor))]
    if len(shapes) != 1 or len(weights) < len(parts) or len({weight > 0 for weight in weights}) != 1:
        return None
    shape, whole = shapes.pop(), sum(weights, fmpq(0))
    f = shape.term if whole > 0 else -shape.term
    mean, tangent = _mean_and_tangent(f, [variable(part.names[0]) for part in parts], [w / whole for w in weights])
    claim, given = at_least(f - tangent), [substitute(h, {X.name: _T}) for h in shape.hypotheses]
    left = added([it for it in terms if it not in single]) + rational(abs(whole)) * substitute(f, {X.name: mean})
    is_enough = is_evident(Goal(state.hypotheses, at_least(left, state.relation)))
    if not is_enough or state.search.seems_false(Goal((*shape.hypotheses, *given), claim)):
        return None
    plan: Plan | None = None
    for part, weight in zip(parts, weights):
        gap = substitute(claim.left, part.renaming | {_T.name: mean})
        use = for_part(part, claim, {_T.name: mean}, given)
        plan = Plan(
            "parts", (rational(abs(weight)) * gap,), (Plan("product", ((rational(abs(weight)), gap),), (use,)), plan)
        )
    return Plan("parts", (left,), (None, plan))


def _mean_and_tangent(f: Term, unknowns: list[Term], weights: list[fmpq]) -> tuple[Term, Term]:
    """The arithmetic mean; but a variable itself is convex in its logarithm, which suits the geometric one."""
    if f is X:
        first, *rest = (x ** rational(weight) for x, weight in zip(unknowns, weights))
        return prod(rest, start=first), _T + _T * (ln(X) - ln(_T))
    at = {X.name: _T}
    mean = total([rational(weight) * x for x, weight in zip(unknowns, weights)])
    return mean, substitute(f, at) + substitute(derivative(f, X.name), at) * (X - _T)
