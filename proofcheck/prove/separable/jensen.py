"""Jensen's inequality: multiples of one function, each replaced by its tangent at the mean of the arguments."""

from __future__ import annotations

from collections.abc import Iterator
from math import prod
from typing import NamedTuple

from proofcheck.kernel.algebra.signs import NON_NEGATIVE, POSITIVE, SPELLED
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.functions import derivative, ln
from proofcheck.kernel.language.terms import ONE, ZERO, Term, rebuilt, relation, substitute, total, variable
from proofcheck.prove.goal_state import GoalState, names_of
from proofcheck.prove.plans import Plan, instance, is_evident
from proofcheck.symbolic.simplify import build, folded, is_negative

from .parts import Summand, added, at_least, factors, summands

_X, _T = variable("x_0"), variable("t_0")


class Multiple(NamedTuple):
    """A summand, as a weight times a function of _X at an argument."""

    summand: Summand
    weight: Term
    argument: Term


def jensen(state: GoalState, fewest: int, exactly: bool) -> Plan | None:
    """`exactly`, the tangents must leave nothing to spare, so that the goal is no more than Jensen's inequality."""
    if names_of(state.goal) & {_X.name, _T.name}:
        return None
    terms, groups = list(summands(state.goal.inequality()[0])), dict[Term, list[Multiple]]()
    for summand in terms:
        for function, multiple in dict(_readings(summand)).items():
            groups.setdefault(function, []).append(multiple)
    for function, multiples in groups.items():
        if len({it.argument for it in multiples}) >= fewest and all(_is_weight(state, it.weight) for it in multiples):
            others = added([it for it in terms if it not in [multiple.summand for multiple in multiples]])
            if plan := _by_tangents(state, function, multiples, others, exactly):
                return plan
    return None


def _is_weight(state: GoalState, term: Term) -> bool:
    return state.sampled_sign(term) == 1


def _readings(summand: Summand) -> Iterator[tuple[Term, Multiple]]:
    """The function is all of it, or one factor. It takes the summand's sign, since weights are not negative."""
    is_taken = is_negative(summand.factor)
    size, own = build("neg", summand.factor) if is_taken else summand.factor, factors(summand.core)
    found = []
    if len(summand.core.free) == 1:
        (name,) = summand.core.free
        found.append((substitute(summand.core, {name: _X}), size, variable(name)))
    for k, factor in enumerate(own):
        if factor.free and (factor.op == "pow" and factor.base.free or len(factor.operator.parameters) == 1):
            weight = folded(prod((*own[:k], *own[k + 1 :]), start=size))
            found.append((rebuilt(factor, (_X, *factor.args[1:])), weight, factor.args[0]))
    for function, weight, argument in found:
        yield -function if is_taken else function, Multiple(summand, weight, argument)


def _by_tangents(state: GoalState, f: Term, multiples: list[Multiple], others: Term, exactly: bool) -> Plan | None:
    whole = folded(total([it.weight for it in multiples]))
    scale = ONE if state.sampled_sign(whole - ONE) == 0 else whole
    mean, tangent = _mean_and_tangent(f, [it._replace(weight=build("div", it.weight, scale)) for it in multiples])
    values = [{_X.name: it.argument, _T.name: mean} for it in multiples]
    left = others + total([it.weight * substitute(tangent, at) for it, at in zip(multiples, values)])
    if state.sampled_sign(left) not in ((0,) if exactly else (0, 1)) or not state.samples.finite_share(left):
        return None
    domain, parameters = _domain(state, [it.argument for it in multiples]), f.free - {_X.name}
    given = [h for h in state.hypotheses if h.free and h.free <= parameters]
    general = Goal((*given, *(substitute(h, {_X.name: _T}) for h in domain), *domain), at_least(f - tangent))
    if state.search.seems_false(general):
        return None
    plan: Plan | None = None
    for it, at in zip(multiples, values):
        gap = substitute(f - tangent, at)
        plan = Plan("parts", (it.weight * gap,), (Plan("product", ((it.weight, gap),), (instance(general, at),)), plan))
    return Plan("parts", (left,), (None, plan))


def _domain(state: GoalState, arguments: list[Term]) -> list[Term]:
    """The bounds that all the arguments have, as conditions on _X."""
    bounds = [h for h in state.hypotheses if h.op == "chain" and len(h.free) == 1 and h.sign not in ("==", "!=")]
    moved = [substitute(h, {min(h.free): _X}) for h in bounds if any(side.op == "variable" for side in h.sides)]
    signs = [relation(_X, SPELLED[sign], ZERO) for sign in (POSITIVE, NON_NEGATIVE)]

    def holds(link: Term) -> bool:
        return all(is_evident(Goal(state.hypotheses, substitute(link, {_X.name: it}))) for it in arguments)

    kept: list[Term] = []
    for link in dict.fromkeys([*moved, *signs]):
        if holds(link) and not is_evident(Goal(tuple(kept), link)):
            kept.append(link)
    return kept


def _mean_and_tangent(f: Term, multiples: list[Multiple]) -> tuple[Term, Term]:
    """The arithmetic mean; but a variable itself is convex in its logarithm, which suits the geometric one."""
    if f is _X:
        first, *rest = (it.argument**it.weight for it in multiples)
        return prod(rest, start=first), _T + _T * (ln(_X) - ln(_T))
    at, mean = {_X.name: _T}, total([build("mul", it.weight, it.argument) for it in multiples])
    return mean, substitute(f, at) + substitute(derivative(f, _X.name), at) * (_X - _T)
