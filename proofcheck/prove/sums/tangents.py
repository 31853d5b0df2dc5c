"""Bounds like Jensen's. If one body is w*phi(g/w), for two others w and g, it lies on one side of phi's tangents.

The tangent at the ratio of the sums of g and w gives the inequalities of Gibbs, Jensen, Cauchy and Schwarz, and kin.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

from ...kernel import logic
from ...kernel.errors import Rejected
from ...kernel.evidence import Proof
from ...kernel.functions import derivative
from ...kernel.goals import Goal
from ...kernel.sums import Combination, weighted
from ...kernel.terms import ONE, ZERO, Term, relation, substitute
from ..plans import EVIDENT
from ..plans import pairs as assignments
from .prover import Prover, Scope, new_index
from .script import Script
from .shapes import Space, atoms, families_in, isolated, key, ordered, over_space, replaced, sums_in, tidy, times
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

    def tangent(self, at: Term, formal: Formal) -> Combination:
        """The target less the tangent plane."""
        slope = derivative(self.phi, self.z.label)
        weights = (formal.tidy(substitute(w, {self.z.label: at})) for w in (self.z * slope - self.phi, -slope))
        return (*self.target, *zip(weights, (self.weight, self.moment)))


def by_tangents(prover: Prover, script: Script, scope: Scope) -> Proof | None:
    view = View(prover, script.goal, scope)
    for space in view.spaces if not scope.index and any(map(families_in, view.sums)) else ():
        for curve in _curves(prover, view, space):
            if prover.out_of_time:
                return None
            if _touch(prover, script, view, curve) and (proof := script.close(prover.scalar)):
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
                f = weighted(target, member.index)
                if phi := _profile(member, f / body[weight], body[moment] / body[weight], z, positive):
                    yield Curve(target, weight, moment, phi, z)


def _parameters(goal: Goal) -> list[Term]:
    return [h for h in goal.hypotheses if h.op == "chain" and all(atom.op == "variable" for atom in atoms(h))]


def _profile(member: Member, f: Term, ratio: Term, z: Term, positive: Formal) -> Term | None:
    """The function phi with f = phi(ratio), if solving for one entry finds it."""
    ratio = ratio.args[0] if ratio.args[1] is ONE else member.formal.tidy(ratio)
    moving = [atom for atom in atoms(f + ratio) if member.index.label in atom.free]
    for atom in moving:
        if (solution := isolated(ratio, atom, z)) is not None:
            general = replaced(f, {key(atom): solution})
            one, other = (
                positive.tidy(replaced(general, {key(a): value for a in moving})) for value in (ONE, ONE + ONE)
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


def _touch(prover: Prover, script: Script, view: View, curve: Curve) -> bool:
    """Add the bound that the tangent at moment/weight gives."""
    trial = script.fork()
    count(prover, trial, curve.weight), count(prover, trial, curve.moment)
    if not all(prover.define(trial, term) for term in (curve.weight, curve.moment)):
        return False
    known = View(prover, trial.goal, Scope()).facts
    top, bottom = (value_of(known, term) or term for term in (curve.moment, curve.weight))
    at = tidy(top / bottom)
    positive = prover.plainly(Goal(trial.goal.hypotheses, relation(at, ">", ZERO))) is not None
    if not positive and prover.plainly(Goal(trial.goal.hypotheses, relation(bottom, ">", ZERO))) is None:
        return False
    conditions = [relation(curve.z, ">", ZERO)] * positive
    general = bool(at.free or sums_in(at))
    inner = Script(trial.goal.assuming(*conditions)) if general else trial
    formal = Formal(Goal((*_parameters(view.goal), *conditions), view.goal.conclusion).context)
    try:
        above = curve.tangent(curve.z if general else at, formal)
    except Rejected:
        return False
    below = tuple((times(-ONE, weight), term) for weight, term in above)
    if not any(compare(prover, inner, side, "<=") for side in (above, below)):
        return False
    if general and not _put(prover, trial, inner, curve.z, at):
        return False
    script.adopt(trial)
    return True


def _put(prover: Prover, script: Script, inner: Script, z: Term, at: Term) -> bool:
    """The inner script's last fact holds for every z, so for this one."""
    conditions, fact = inner.start.hypotheses, inner.goal.hypotheses[-1]
    proof = inner.around(EVIDENT)

    def by(goal: Goal) -> Proof | None:
        return proof if goal == Goal(conditions, fact) else prover.plainly(goal)

    return script.apply(logic.instance, conditions, fact, assignments({z.label: at}), by=by)
