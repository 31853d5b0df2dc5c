"""A goal with its cloud and its radicals, and the steps that lead from one such goal to the next."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import permutations
from typing import NamedTuple

import numpy as np

from proofcheck.kernel.algebra.normal import SignNeeded
from proofcheck.kernel.algebra.polynomials import factor
from proofcheck.kernel.algebra.ratios import Ratio
from proofcheck.kernel.algebra.signs import NON_ZERO, NULL, STRICT
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import ZERO, Term, relation, substitute
from proofcheck.numeric.with_numpy import Array
from proofcheck.prove.goal_state import SearchState
from proofcheck.prove.plans import Plan, is_evident
from proofcheck.prove.separable.parts import summands

from .cloud import FAINT, Cloud, Region
from .radicals import Radical, radicals_of, sum_of

MAX_SIGNS = 12
Permutation = tuple[int, ...]


class Step(NamedTuple):
    """The goal that is left, and how a plan for it becomes one for the goal before."""

    goal: Goal
    plan: Callable[[Plan | Proof], Plan | Proof]

    def then(self, other: Step) -> Step:
        return Step(other.goal, lambda rest: self.plan(other.plan(rest)))


def no_step(goal: Goal) -> Step:
    return Step(goal, lambda rest: rest)


def term_by_term(terms: list[Term]) -> Plan | None:
    """That a sum is not negative. Over a common denominator, that would be hard to see."""
    return Plan("parts", (terms[-1],), (None, term_by_term(terms[:-1]))) if len(terms) > 1 else None


class Setting:
    def __init__(self, goal: Goal, region: Region, search: SearchState) -> None:
        self.goal, self.region, self.search = goal, region, search
        self.f, self.sign = goal.inequality()

    @cached_property
    def cloud(self) -> Cloud:
        self.search.spend(2, algebra=False)
        return self.region.around(self.goal.conclusion)

    @cached_property
    def seems_true(self) -> bool:
        return len(self.cloud) >= 30 and not (self.cloud.signs(self.f) < 0).any()

    @cached_property
    def ratio(self) -> Ratio:
        return self.goal.context.normal(self.f)

    @cached_property
    def radicals(self) -> list[Radical] | None:
        """Like ones are merged, unless that gives one which changes its sign, and the goal's own terms do not."""
        merged = radicals_of(self.ratio)
        if merged is None or self._have_signs(merged):
            return merged
        own = [radicals_of(self.goal.context.normal(it.term)) or [] for it in summands(self.f)]
        apart = [it for radicals in own for it in radicals if not it.roots.constant]
        is_better = all(own) and self._have_signs(apart)
        return [*apart, *(it for it in merged if it.roots.constant)] if is_better else merged

    def _have_signs(self, radicals: list[Radical]) -> bool:
        return all(it.roots.constant or self.cloud.sign(it.term) for it in radicals)

    def holds(self, link: Term) -> bool:
        """At the points of the cloud. It is a quick test, since they are not chosen for this inequality."""
        return not (self.cloud.slack(link) < -FAINT).any()

    def with_sign(self, side: int) -> list[Radical]:
        """The radicals that are not rational and are added (1) or subtracted (-1), each made positive."""
        own = [it for it in self.radicals or () if not it.roots.constant and self.cloud.sign(it.term) == side]
        return own if side > 0 else [-it for it in own]

    def rest(self, radicals: list[Radical], side: int) -> Term:
        """What their sum is compared with: the goal is side*(sum - rest) >= 0."""
        others = [it for it in self.radicals or () if (it if side > 0 else -it) not in radicals]
        return sum_of([(-it if side > 0 else it).term for it in others])

    @cached_property
    def symmetries(self) -> list[Permutation]:
        """The permutations of the variables that seem to keep the goal and the region."""
        cloud = self.generic
        every = list(permutations(range(len(cloud.unknowns))))[:720]
        moved = Cloud(cloud.unknowns, np.vstack([cloud.points[:, order] for order in every]))
        same = np.isclose(moved(self.f), np.tile(cloud(self.f), len(every)), rtol=1e-8, atol=0)
        kept = (same & self.region.inside(moved, closure=True)).reshape(len(every), len(cloud)).all(axis=1)
        return [order for order, is_kept in zip(every, kept) if is_kept] if len(cloud) else every[:1]

    @cached_property
    def is_homogeneous(self) -> bool:
        """Whether scaling the variables seems to keep the region, and to multiply the goal by a number."""
        scaled = Cloud(self.generic.unknowns, 3 * self.generic.points)
        growth = scaled(self.f) / self.generic(self.f)
        return bool(self.region.inside(scaled, closure=True).all() and np.allclose(growth, growth[:1], rtol=1e-6))

    @cached_property
    def generic(self) -> Cloud:
        """A few points with no special property."""
        points, slack = self.cloud.points, self.cloud.slack(self.goal.conclusion)
        distinct = (np.diff(np.sort(abs(points)), prepend=0) > 0.01 * abs(points).max(axis=1)[:, None]).all(axis=1)
        return self.cloud.only(np.flatnonzero(distinct & (slack > 1e-5))[-200::25])

    def signs_for(self, terms: Iterable[Term], positive: Iterable[Term] = ()) -> Step | None:
        """The same goal, with the signs that the kernel needs to read the terms, and with some terms positive."""
        step: Step | None = no_step(self.goal)
        for term in terms:
            for _ in range(MAX_SIGNS):
                if step is None or (need := _sign_needed(step.goal, term)) is None:
                    break
                step = self._with_sign_of(step, need)
        for term in positive:
            if step and not is_evident(Goal(step.goal.hypotheses, relation(term, ">", ZERO))):
                step = self._granted(step, term, strictly=True)
        return step

    def _with_sign_of(self, step: Step, need: SignNeeded) -> Step | None:
        """One more factor gets a sign."""
        context, strictly = step.goal.context, not need.wanted & NULL
        factors = sorted(factor(need.poly)[1], key=lambda pair: pair[1] % 2 == 0)
        for base, _ in factors:
            if (signs := context.sign(base)) not in STRICT and (strictly or signs & NON_ZERO == NON_ZERO):
                if base.generator and base.generator[1] > 1:  # a root vanishes with its radicand
                    return self._granted(step, base.generator[0].term, strictly)
                side = self.cloud.sign(base.term)
                return self._granted(step, base.times(side).term, strictly) if side else None
        return None

    def _granted(self, step: Step, term: Term, strictly: bool) -> Step:
        """The term is not negative. If it may be 0 and must not be, that case is taken apart."""
        zeros = self._members.points[self._members.signs(term) == 0]
        vanishes = len(zeros) > 0
        fact = relation(term, ">=" if vanishes and not strictly else ">", ZERO)
        self.search.facts.add(fact)
        if not (vanishes and strictly):
            return step.then(Step(step.goal.assuming(fact), lambda rest: Plan("have", (fact,), (rest,))))
        weak = [k for k, signed in enumerate(self.region.signed) if signed and (self._members.points[:, k] == 0).any()]
        faces = self._by_faces(fact, weak, zeros)
        return step.then(Step(step.goal.assuming(fact), lambda rest: Plan("split", (term, ("<=", ">")), (faces, rest))))

    @cached_property
    def _members(self) -> Cloud:
        """Points of the region itself, and not only of its closure."""
        cloud = Cloud(self.region.unknowns, np.vstack([self.cloud.points, self.region.origin]))
        return cloud.only(self.region.inside(cloud))

    def _by_faces(self, fact: Term, weak: list[int], zeros: Array) -> Plan | None:
        """Where the fact fails, some variables are mostly 0, and the goal is then easy. On other faces it holds."""
        if not len(zeros):
            return Plan("have", (fact,))
        if not weak:
            return None
        x, on_face = self.region.unknowns[weak[0]], zeros[:, weak[0]] == 0
        there = self._by_faces(substitute(fact, {x.name: ZERO}), weak[1:], zeros[on_face])
        elsewhere = self._by_faces(fact, weak[1:], zeros[~on_face])
        return Plan("split", (x, ("<=", ">")), (Plan("eliminate", (x, ZERO), (there,)), elsewhere))


def _sign_needed(goal: Goal, term: Term) -> SignNeeded | None:
    try:
        goal.context.normal(term)
    except SignNeeded as need:
        return need
    return None
