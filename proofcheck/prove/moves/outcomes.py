"""Divergences of two coins are compared one outcome at a time: the goal is G(p, q) + G(1 - p, 1 - q), with G >= 0.

G is homogeneous, so it is a function of p/q alone.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

from flint import arb

from proofcheck.kernel.algebra.context import context_of
from proofcheck.kernel.algebra.signs import difference
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.functions import definition, derivative
from proofcheck.kernel.language.terms import ONE, Term, relation, substitute, subterms, total, variable
from proofcheck.prove.goal_state import GoalState
from proofcheck.prove.plans import EVIDENT, Move, Plan, instance
from proofcheck.prove.samples import Table

_SCALES = (1, 2, 4)
_P, _Q, _OTHER = 1 / 11, 1 / 7, 1.3  # a point at which nothing special happens, also when p and q are 4 times as large


def outcome_by_outcome(state: GoalState) -> Iterator[Move]:
    gap = difference(state.goal.conclusion)[0]
    if state.strict or not any(part.op in ("kl", "h", "ln") for part in subterms(gap)):
        return
    chances = [x for x in map(variable, sorted(gap.free)) if state.context.range(x) == (0, 1)]
    for p, q in combinations(chances if len(chances) <= 3 else (), 2):
        with suppress(Rejected):
            if plan := _halved(state, gap, p, q):
                yield Move(plan, weight=-10)


def _halved(state: GoalState, gap: Term, p: Term, q: Term) -> Plan | None:
    mirror = {p.name: ONE - p, q.name: ONE - q}
    own = [term for term in _summands(gap, {p.name, q.name}) if _scales(term, p, q)]
    shared = [state.sampled_sign(term - substitute(term, mirror)) == 0 for term in own]  # as abs(p - q) is
    if not own:
        return None
    half = total([term / 2 if is_shared else term for term, is_shared in zip(own, shared)])
    free = tuple(h for h in state.hypotheses if h.free.isdisjoint(mirror))
    half = _less_its_tangent(half, p, q, free)
    rest = gap - half - substitute(half, mirror)
    if not state.context.normal(rest).term.free.isdisjoint(mirror) or state.sampled_sign(rest) not in (0, 1):
        return None
    links = [h for h in state.hypotheses if h.op == "chain" and {p.name, q.name} <= h.free]
    linear = [link for link in links if _scales(difference(link)[0], p, q)]
    general = Goal(free, relation(half, ">=", 0)).assuming(relation(p, ">", 0), relation(q, ">", 0), *linear)
    other = Plan("parts", (substitute(half, mirror),), (instance(general, mirror, EVIDENT), None))
    return Plan("parts", (half,), (instance(general, {}, EVIDENT), other))


def _summands(term: Term, names: set[str]) -> list[Term]:
    """With kl and h written out, and with the factors that are free of p and q multiplied in."""
    if term.op in ("kl", "h") and (written := definition(term)):
        return _summands(written, names)
    if term.op in ("add", "sub"):
        right = _summands(term.right, names)
        return _summands(term.left, names) + (right if term.op == "add" else [-part for part in right])
    if term.op == "neg":
        return [-part for part in _summands(term.argument, names)]
    if term.op in ("mul", "div") and term.right.free.isdisjoint(names):
        return [Term(term.op, (part, term.right)) for part in _summands(term.left, names)]
    if term.op == "mul" and term.left.free.isdisjoint(names):
        return [term.left * part for part in _summands(term.right, names)]
    return [term]


def _scales(term: Term, p: Term, q: Term) -> bool:
    """Whether it is s*(A + B*ln(s)) at s*p and s*q, as p*ln(p) is."""
    columns = {variable(name): [arb(_OTHER)] * len(_SCALES) for name in term.free}
    columns |= {p: [arb(_P) * s for s in _SCALES], q: [arb(_Q) * s for s in _SCALES]}
    once, twice, fourfold = Table(columns, len(_SCALES))(term)
    bend = fourfold - 4 * twice + 4 * once
    return bool(bend.is_finite() and bend.contains(0))


def _less_its_tangent(half: Term, p: Term, q: Term, hypotheses: tuple[Term, ...]) -> Term:
    """A linear term only adds a constant to the two halves together. Take the one that makes p = q a double zero."""
    context, at_one = context_of(hypotheses), {p.name: ONE, q.name: ONE}
    try:
        slopes = [context.normal(substitute(derivative(half, x.name), at_one)).term for x in (p, q)]
    except Rejected:  # a corner
        slopes = [context.normal(substitute(half, at_one) / 2).term] * 2
    return half - slopes[0] * p - slopes[1] * q
