"""Moves on hypotheses that are not plain bounds: refute one, drop it, or solve it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from proofcheck.kernel.algebra.polynomials import factor
from proofcheck.kernel.algebra.signs import NON_ZERO, NULL, STRICT
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import Term, relation, variable
from proofcheck.symbolic.polynomials import linear_parts, variables_in
from proofcheck.symbolic.solve import zeros

from .goal_state import Constraint, Site
from .plans import EVIDENT, Move, Plan, have, keep, negated, split
from .weights import own_weight, weight


def _refuting(link: Term, others: tuple[Term, ...]) -> Plan:
    return Plan("have", (negated(link),), (keep(others), EVIDENT))


def contradictions(site: Site) -> Iterator[Move]:
    """Refute one hypothesis from the others."""
    for age, link in enumerate(h for h in reversed(site.hypotheses) if h.op == "chain" and h.args[0] is not h.args[1]):
        yield Move(_refuting(link, site.without(link)), bias=4 * age)


def contrapositions(site: Site, promising: bool) -> Iterator[Move]:
    """Suppose that the conclusion fails, and refute a hypothesis. That is promising if the latter is harder to use."""
    f, solvable = site.poly.term, any(linear_parts(site.poly, name) for name in site.names)
    fails = negated(relation(f, site.relation, 0))
    for constraint in site.linking:
        harder = constraint in site.curved or solvable and weight(constraint.poly) > weight(site.poly) + 10
        if len(constraint.poly) > 1 and constraint.allowed != NULL and harder == promising:
            opposite = _refuting(constraint.link, (*site.without(constraint.link), fails))
            plan = Plan("split", (f, (site.relation, fails.label[0])), (EVIDENT, opposite))
            yield Move(plan, weight=own_weight(site) - 8) if solvable and harder else Move(plan, bias=20)


def drop_hypotheses(site: Site) -> Iterator[Move]:
    """Curved hypotheses and integrality are often not needed, and are always in the way."""
    curved = tuple(c.link for c in site.curved if c.allowed != NON_ZERO)
    whole = tuple(h for h in site.hypotheses if h.op == "integer")
    for dropped in dict.fromkeys([curved + whole, curved, whole, *((link,) for link in curved)]):
        rest = Goal(site.without(*dropped), site.goal.conclusion)
        with suppress(Rejected):
            if dropped and rest.context.normal(site.poly.term).top == site.poly and not site.guide.seems_false(rest):
                yield Move(keep(rest.hypotheses), weight=own_weight(site) - 16)
                return


def straighten(site: Site) -> Iterator[Move]:
    """Turn a curved hypothesis into plain bounds, by splitting on a factor or by solving it."""
    own, worth = site.poly.primitive()[1] if len(site.poly) else site.poly, own_weight(site) - 12
    for constraint in site.curved:
        if (constraint.link, own) in site.guide.solving:
            continue
        factors = [base for base, _ in factor(constraint.poly)[1]]
        unknown = [base for base in factors if site.context.sign(base) not in (*STRICT, NULL)]
        if len(factors) > 1 and unknown:
            yield Move(split(unknown[0].term), weight=worth)
            return
        if constraint.allowed == NULL or len(variables_in(constraint.poly)) == 1:
            yield from _solved(site, constraint, worth + 2)


def _solved(site: Site, constraint: Constraint, worth: float) -> Iterator[Move]:
    samples = site.samples if site.samples.size else site.guide.samples(site.without(constraint.link))
    for name in site.by_rank(variables_in(constraint.poly)):
        if parts := linear_parts(constraint.poly, name):  # only the coefficient's sign is missing
            yield Move(split(parts[1].term), weight=worth + 1)
            return
        for value in zeros(site.context, constraint.poly, name):
            if samples.finite_share(value) == 1 and not _decided(site, variable(name) - value):
                yield _beside(site, constraint, variable(name), value, worth + value.size / 10)


def _beside(site: Site, constraint: Constraint, x: Term, value: Term, worth: float) -> Move:
    """Prove on which side of a solution x lies if the samples agree on it, and otherwise split there."""
    side = site.seen(x - value) if site.samples.size else None
    if side is None or side != 0 and constraint.allowed == NULL:
        return Move(split(x - value), weight=worth)
    sign = "==" if side == 0 else (">" if side > 0 else "<") + "=" * bool(constraint.allowed & NULL)
    with suppress(Rejected):
        site.guide.solving.add((constraint.link, site.context.normal(x - value).top.primitive()[1]))
    return Move(have([relation(x, sign, value)]), weight=worth - (side == 0))


def _decided(site: Site, term: Term) -> bool:
    with suppress(Rejected):
        return site.context.sign(site.context.normal(term).top) & NON_ZERO != NON_ZERO
    return False
