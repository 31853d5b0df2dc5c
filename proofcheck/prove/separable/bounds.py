"""Each part against its least value, less a multiple of its share in a condition."""

from __future__ import annotations

from contextlib import suppress
from math import isfinite

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.terms import ONE, ZERO, Term, rational, substitute
from proofcheck.prove.goal_state import GoalState
from proofcheck.prove.moves.split_points import simple_between
from proofcheck.prove.plans import Plan
from proofcheck.symbolic.simplify import build, folded, is_negative, normal_form

from .coupling import Coupling, bounded, multipliers
from .minima import TOLERANCE, exact_least, least, number
from .parts import Part, Summand, added, adding_up, at_least, for_part, parts_of, summands

MAX_JOINT = 3  # variables in one part


def separation(state: GoalState, fewest: int) -> Plan | None:
    """If the goal falls into at least so many parts, and they seem to be enough."""
    goal = state.goal
    terms = list(summands(goal.inequality()[0]))
    wide = [h for h in goal.hypotheses if len(h.free) >= min(fewest, MAX_JOINT + 1) and h.op == "chain"]
    own = [h for h in goal.hypotheses if h not in wide]
    with suppress(Rejected, ArithmeticError, ValueError):
        if len(parts := parts_of(terms, [], own)) < fewest:
            return None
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
        facts.append((normal_form(rational(side) * multiplier), *coupling.fact(side)))
    return adding_up(state.goal, [it.core for it in (*terms, *summands(coupling.gap if coupling else ZERO))], facts)


def _lagrangian(part: Part, multiplier: Term) -> Term:
    if is_negative(multiplier):
        return build("add", part.term, build("mul", normal_form(-multiplier), part.share))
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
