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
from proofcheck.kernel.language.terms import ONE, ZERO, Term, relation, substitute
from proofcheck.kernel.rules import logic
from proofcheck.kernel.rules.sums import Combination, weighted
from proofcheck.prove.plans import EVIDENT
from proofcheck.prove.plans import pairs as assignments
from proofcheck.symbolic.simplify import build, normal_form

from .prover import Prover, Scope, new_index
from .script import Script
from .shapes import Space, atoms, families_in, isolated, key, ordered, over_space, replaced, sums_in
from .spans import Formal
from .termwise import compare, count, value_of
from .view import Member, View

MAX_BODIES = 6


class Curve(NamedTuple):
    """The target's body is weight*phi(moment/weight), as far as one can tell."""

    target: Combination
    weight: Term
    moment: Term
    phi: Term
    z: Term
    bounds: tuple[list[Term], list[Term]]  # below and above moment/weight, term by term

    def less_line(self, at: Term, slope: Term, formal: Formal) -> Combination:
        """The target less the line with this slope through phi's graph."""
        weights = (formal.expanded(substitute(w, {self.z.label: at})) for w in (self.z * slope - self.phi, -slope))
        return (*self.target, *zip(weights, (self.weight, self.moment)))


def by_tangents(prover: Prover, script: Script, scope: Scope) -> Proof | None:
    view = View(prover, script.goal, scope)
    for space in view.spaces if not scope.under and any(map(families_in, view.sums)) else ():
        for curve in _curves(prover, view, space):
            if prover.exhausted:
                return None
            for line in (_tangent, _chord):
                if line(prover, script, curve) and (proof := script.close(prover.scalar)):
                    return proof
    return None


def _curves(prover: Prover, view: View, space: Space) -> Iterator[Curve]:
    terms = view.over(space)[:MAX_BODIES]
    member, z = Member(prover, view.goal, terms), new_index(view.goal, "ratio")
    low, _, high = ordered(view.goal.conclusion)
    together = over_space(high - low, space).pairs
    targets: list[Combination] = [((ONE, term),) for term in reversed(terms) if term.args[1] is not ONE]
    if len(together) > 1 and not sums_in(*(weight for weight, _ in together)):
        targets.insert(0, together)
    positive = Formal(Goal((*_parameters(view.goal), relation(z, ">", ZERO)), view.goal.conclusion).context)
    body = dict(zip(terms, member.bodies))
    for weight, moment in sorted(permutations(terms, 2), key=lambda two: (two[0].size + two[1].size, two[0].size)):
        for target in targets:
            if not {key(weight), key(moment)} & {key(term) for _, term in target}:
                ratio = body[moment] if body[weight] is ONE else member.formal.expanded(body[moment] / body[weight])
                if phi := _profile(member, weighted(target, member.index) / body[weight], ratio, z, positive):
                    yield Curve(target, weight, moment, phi, z, member.bounds(ratio))


def _parameters(goal: Goal) -> list[Term]:
    return [h for h in goal.hypotheses if h.op == "chain" and all(atom.op == "variable" for atom in atoms(h))]


def _profile(member: Member, f: Term, ratio: Term, z: Term, positive: Formal) -> Term | None:
    """The function phi with f = phi(ratio), if solving for one entry finds it."""
    moving = [atom for atom in atoms(f + ratio) if member.index.label in atom.free]
    for atom in moving:
        if (solution := isolated(ratio, atom, z)) is not None:
            general = replaced(f, {key(atom): solution})
            one, other = (
                positive.expanded(replaced(general, {key(a): value for a in moving})) for value in (ONE, ONE + ONE)
            )
            if z.label in one.free and _alike(one, other, z):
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


def _one_side(prover: Prover, script: Script, curve: Curve, at: Term, slope: Term) -> bool:
    """Add that the target lies above the line, or below it."""
    above = curve.less_line(at, slope, Formal(Goal(tuple(_parameters(script.goal)), script.goal.conclusion).context))
    below = tuple((build("mul", -ONE, weight), term) for weight, term in above)
    return any(compare(prover, script, side, "<=") for side in (above, below))


def _chord(prover: Prover, script: Script, curve: Curve) -> bool:
    if not all(curve.bounds):
        return False
    low, high = (side[0] for side in curve.bounds)
    rise = substitute(curve.phi, {curve.z.label: high}) - substitute(curve.phi, {curve.z.label: low})
    return _one_side(prover, script, curve, low, rise / (high - low))


def _tangent(prover: Prover, script: Script, curve: Curve) -> bool:
    """The tangent at moment/weight. Where it can be, it is proved for any point z, which is the simpler goal."""
    trial, z = script.fork(), curve.z
    if not all(count(prover, trial, term) or prover.define(trial, term) for term in (curve.weight, curve.moment)):
        return False
    known = View(prover, trial.goal, Scope()).facts
    top, bottom = (value_of(known, term) or term for term in (curve.moment, curve.weight))
    at = normal_form(top / bottom)

    def plain(link: Term) -> bool:
        return prover.plainly(Goal(trial.goal.hypotheses, substitute(link, {z.label: at}))) is not None

    conditions = [link for link in (relation(z, ">", ZERO), relation(z, "<", ONE)) if plain(link)]
    if not conditions and not plain(relation(bottom, ">", ZERO)):
        return False
    try:
        slope = derivative(curve.phi, z.label)
    except Rejected:
        return False
    inner = Script(trial.goal.assuming(*conditions))
    general = bool(at.free or sums_in(at)) and _one_side(prover, inner, curve, z, slope)
    if _put(prover, trial, inner, z, at) if general else not sums_in(at) and _one_side(prover, trial, curve, at, slope):
        script.adopt(trial)
        return True
    return False


def _put(prover: Prover, script: Script, inner: Script, z: Term, at: Term) -> bool:
    """The inner script's last fact holds for every z, so for this one."""
    conditions, fact = inner.start.hypotheses, inner.goal.hypotheses[-1]
    proof = inner.around(EVIDENT)

    def by(goal: Goal) -> Proof | None:
        return proof if goal == Goal(conditions, fact) else prover.plainly(goal)

    return script.apply(logic.instance, conditions, fact, assignments({z.label: at}), by=by)
