"""Bounds like Jensen's. If one body is w*phi(g/w), for two others w and g, it lies between phi's tangents and chords.

The tangent at the ratio of the sums of g and w gives the inequalities of Gibbs, Jensen, Cauchy and Schwarz, and kin.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.functions import derivative
from proofcheck.kernel.language.terms import (
    ONE,
    ZERO,
    Term,
    relation,
    substitute,
)
from proofcheck.kernel.rules.sums import Combination, weighted
from proofcheck.prove.plans import EVIDENT, Draft
from proofcheck.prove.plans import pairs as assignments
from proofcheck.symbolic.simplify import build, normal_form

from .linear_algebra import FormalAlgebra
from .prover import Limits, Prover, new_index
from .relevant import Member, RelevantSums
from .shapes import Space, aggregates_in, atoms, canonical, families_in, isolated, ordered, over_space, replaced
from .termwise import compare, count, value_of

MAX_BODIES = 6


class Curve(NamedTuple):
    """The target's body is weight*phi(moment/weight), as far as one can tell."""

    target: Combination
    weight: Term
    moment: Term
    phi: Term
    z: Term
    bounds: tuple[list[Term], list[Term]]  # below and above moment/weight, term by term

    def less_line(self, at: Term, slope: Term, formal: FormalAlgebra) -> Combination:
        """The target less the line with this slope through phi's graph."""
        weights = (formal.expanded(substitute(w, {self.z.name: at})) for w in (self.z * slope - self.phi, -slope))
        return (*self.target, *zip(weights, (self.weight, self.moment)))


def by_tangents(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    relevant = RelevantSums(prover, draft.goal, limits)
    for space in relevant.spaces if not limits.under and any(map(families_in, relevant.sums)) else ():
        for curve in _curves(prover, relevant, space):
            if prover.exhausted:
                return None
            for line in (_tangent, _chord):
                if line(prover, draft, curve) and (proof := draft.close(prover.scalar)):
                    return proof
            if proof := _unless_degenerate(prover, draft, curve, limits):
                return proof
    return None


def _unless_degenerate(prover: Prover, draft: Draft, curve: Curve, limits: Limits) -> Proof | None:
    """A chord needs two ends that differ. Where they may not, that is a case of its own."""
    width = curve.bounds[1][0] - curve.bounds[0][0] if all(curve.bounds) else ZERO
    if not width.free or prover.plainly(Goal(draft.goal.hypotheses, relation(width, ">", ZERO))):
        return None
    wide = prover.draft(draft.goal.assuming(relation(width, ">", ZERO)))
    if not _chord(prover, wide, curve) or (proof := wide.close(prover.scalar)) is None:
        return None
    trial = draft.fork()
    narrow = trial.apply("split", width, ("<=", ">"), by=prover.within(limits.aside("tangents", "induction")))
    return trial.finish(proof) if narrow else None


def _curves(prover: Prover, relevant: RelevantSums, space: Space) -> Iterator[Curve]:
    terms = relevant.over(space)[:MAX_BODIES]
    member, z = Member(prover, relevant.goal, terms), new_index(relevant.goal, "ratio")
    low, _, high = ordered(relevant.goal.conclusion)
    together = over_space(high - low, space).pairs
    targets: list[Combination] = [((ONE, term),) for term in reversed(terms) if term.body is not ONE]
    if len(together) > 1 and not aggregates_in(*(weight for weight, _ in together)):
        targets.insert(0, together)
    positive = FormalAlgebra(
        Goal((*_parameters(relevant.goal), relation(z, ">", ZERO)), relevant.goal.conclusion).context
    )
    body = dict(zip(terms, member.bodies))
    for weight, moment in sorted(permutations(terms, 2), key=lambda two: (two[0].size + two[1].size, two[0].size)):
        for target in targets:
            if not {canonical(weight), canonical(moment)} & {canonical(term) for _, term in target}:
                ratio = body[moment] if body[weight] is ONE else member.formal.expanded(body[moment] / body[weight])
                if phi := _profile(member, weighted(target, member.index) / body[weight], ratio, z, positive):
                    bounds = member.bounds(ratio)
                    if not all(bounds) and body[weight] is not ONE:
                        bounds = member.ratio_bounds(body[moment], body[weight])
                    yield Curve(target, weight, moment, phi, z, bounds)


def _parameters(goal: Goal) -> list[Term]:
    return [h for h in goal.hypotheses if h.op == "chain" and all(atom.op == "variable" for atom in atoms(h))]


def _profile(member: Member, f: Term, ratio: Term, z: Term, positive: FormalAlgebra) -> Term | None:
    """The function phi with f = phi(ratio), if solving for one entry finds it."""
    moving = [atom for atom in atoms(f + ratio) if member.index.name in atom.free]
    for atom in moving:
        if (solution := isolated(ratio, atom, z)) is not None:
            general = replaced(f, {canonical(atom): solution})
            one, other = (
                positive.expanded(replaced(general, {canonical(a): value for a in moving}))
                for value in (ONE, ONE + ONE)
            )
            if z.name in one.free and _alike(one, other, z):
                return one
    return None


def _alike(one: Term, other: Term, z: Term) -> bool:
    """Whether two functions of z agree at a point, or at least are not plainly different there."""
    gap = substitute(one - other, {name: ONE / (k + 3) for k, name in enumerate(sorted((one - other).free))})
    try:
        low, high = Goal((), relation(z, "==", z)).context.range(gap)
    except Rejected:
        return False
    return not (low > 0 or high < 0)


def _one_side(prover: Prover, draft: Draft, curve: Curve, at: Term, slope: Term) -> bool:
    """Add that the target lies above the line, or below it."""
    above = curve.less_line(
        at, slope, FormalAlgebra(Goal(tuple(_parameters(draft.goal)), draft.goal.conclusion).context)
    )
    below = tuple((build("mul", -ONE, weight), term) for weight, term in above)
    return any(compare(prover, draft, side, "<=") for side in (above, below))


def _chord(prover: Prover, draft: Draft, curve: Curve) -> bool:
    if not all(curve.bounds):
        return False
    low, high = (side[0] for side in curve.bounds)
    rise = substitute(curve.phi, {curve.z.name: high}) - substitute(curve.phi, {curve.z.name: low})
    return _one_side(prover, draft, curve, low, rise / (high - low))


def _tangent(prover: Prover, draft: Draft, curve: Curve) -> bool:
    """The tangent at moment/weight. Where it can be, it is proved for any point z, which is the simpler goal."""
    trial, z = draft.fork(), curve.z
    if not all(count(prover, trial, term) or prover.define(trial, term) for term in (curve.weight, curve.moment)):
        return False
    known = RelevantSums(prover, trial.goal, Limits()).facts
    top, bottom = (value_of(known, term) or term for term in (curve.moment, curve.weight))
    at = normal_form(top / bottom)

    def plain(link: Term) -> bool:
        return prover.plainly(Goal(trial.goal.hypotheses, substitute(link, {z.name: at}))) is not None

    conditions = [link for link in (relation(z, ">", ZERO), relation(z, "<", ONE)) if plain(link)]
    if not conditions and not plain(relation(bottom, ">", ZERO)):
        return False
    try:
        slope = derivative(curve.phi, z.name)
    except Rejected:
        return False
    inner = Draft(trial.goal.assuming(*conditions))
    general = bool(at.free or aggregates_in(at)) and _one_side(prover, inner, curve, z, slope)
    if (
        _put(prover, trial, inner, z, at)
        if general
        else not aggregates_in(at) and _one_side(prover, trial, curve, at, slope)
    ):
        draft.adopt(trial)
        return True
    return False


def _put(prover: Prover, draft: Draft, inner: Draft, z: Term, at: Term) -> bool:
    """The inner draft's last fact holds for every z, so for this one."""
    conditions, fact = inner.start.hypotheses, inner.goal.hypotheses[-1]
    proof = inner.finish(EVIDENT)

    def by(goal: Goal) -> Proof | None:
        return proof if goal == Goal(conditions, fact) else prover.plainly(goal)

    return draft.apply("instance", conditions, fact, assignments({z.name: at}), by=by)
