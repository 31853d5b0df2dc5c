"""Proving an inequality between means: put it in normal form, and gather facts until it follows from them."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal, defined
from proofcheck.kernel.language.conditions import always_defined
from proofcheck.kernel.language.terms import ONE, ZERO, Term, bind, body_at, is_scalar, relation, variable
from proofcheck.prove.plans import Draft
from proofcheck.prove.sums.prover import Limits
from proofcheck.prove.sums.scalars import already_known
from proofcheck.prove.sums.shapes import aggregates_in, isolated, ordered, outer_parts
from proofcheck.symbolic.simplify import collected

from . import inequalities, tails
from .clerk import Clerk
from .comparison import by_tower
from .conclusion import from_facts, linearly
from .enclosures import bound_mean, enclose
from .expansion import Expander
from .inequalities import Facts
from .martingales import averaged_hypotheses
from .moments import Moments
from .recall import Clause, about, clauses
from .shapes import has_mean, is_mean, key, means_in, put
from .steps import aside, is_plainly, under


def by_normal_form(clerk: Clerk, draft: Draft, limits: Limits, searching: bool = True) -> Proof | None:
    """Rewrite both sides. If that is not enough, and `searching`, go on from there."""
    link, expander, side_work = draft.goal.conclusion, Expander(clerk, draft.goal), aside(draft)
    left, right = (expander(side_work, side) for side in link.sides)

    def search(goal: Goal) -> Proof | None:
        return clerk.quickly(goal) or (_Search(clerk, expander, link, limits).solve(goal) if searching else None)

    # The equations would only be in the search's way, so it is told no more than that the new sides are defined.
    parts = [part for side in (left, right) for part in (*aggregates_in(side), side) if not always_defined(part)]
    for part in parts:
        if not already_known(Goal(draft.goal.hypotheses, defined(part))) and (
            part in aggregates_in(part) or _has_a_domain(part)
        ):
            clerk.keep(draft, side_work, defined(part))
    if not draft.have(relation(left, link.sign, right), search):
        return None
    sides = link.left, *(expander(draft, side) for side in link.sides), link.right
    return draft.close(clerk) if clerk.chain(draft, *sides, signs=("==", link.sign, "=="), sign=link.sign) else None


def _has_a_domain(term: Term) -> bool:
    return not always_defined(put(term, dict.fromkeys(aggregates_in(term), variable("x"))))


def _is_about_constants(clause: Clause) -> bool:
    """As 0 <= p is, when each member of a family has the law Bernoulli(p)."""
    return bool(clause.bound) and is_scalar(clause.link) and clause.link.free.isdisjoint(dict(clause.bound))


class _Search:
    """For the normal form of a link."""

    def __init__(self, clerk: Clerk, expander: Expander, link: Term, limits: Limits) -> None:
        self.clerk, self.expander, self.link, self.limits = clerk, expander, link, limits
        self.written: list[Term] = []  # the hypotheses about its means, as they are stated

    def solve(self, goal: Goal) -> Proof | None:
        clerk, draft = self.clerk, self.clerk.prover.draft(goal)
        side_work = aside(draft)
        self.written = self._hypotheses(side_work)
        facts = [self.expander.relation(side_work, fact) for fact in self.written]
        facts = [fact for fact in facts if key(fact.left) is not key(fact.right) and clerk.keep(draft, side_work, fact)]
        if facts and (proof := draft.close(partial(from_facts, clerk, facts=facts))):
            return proof
        is_new = key(goal.conclusion) is not key(self.link)
        if is_new and not clerk.depth("outcomes") and (proof := by_tower(clerk, clerk.prover.draft(goal), self.limits)):
            return proof
        if not means_in(goal.conclusion) and aggregates_in(goal.conclusion) and (proof := self._by_chernoff(draft)):
            return proof
        if not means_in(goal.conclusion) or not all(map(is_mean, aggregates_in(goal.conclusion))):
            sums = [term for term in aggregates_in(goal.conclusion) if term.op == "sum" and has_mean(term.body)]
            facts += [fact for term in sums for fact in self._summed(draft, term)]
            if proof := draft.close(partial(from_facts, clerk, facts=facts)) or self._handed_over(draft.fork()):
                return proof
        means = means_in(self.link, goal.conclusion, *self.written, *facts)
        for law in dict.fromkeys(mean.domain for mean in means_in(goal.conclusion) if self.limits.works_on(mean)):
            moments = Moments(clerk, draft, self.expander, [mean for mean in means if mean.domain is law])
            moments.base += facts
            if proof := self._gather(moments) or self._split(moments):
                return proof
        return None

    def _hypotheses(self, draft: Draft) -> list[Term]:
        """Those about means that share a variable with the conclusion."""
        offered = about(self.expander.stated, self.link, "chain")
        offered = [fact for fact in offered if has_mean(fact.term) and not fact.only_defines]
        taken = [fact.term for fact in offered if self.clerk.take(draft, fact)]
        constants = [clause.at({}) for clause in clauses(self.expander.stated, "chain") if _is_about_constants(clause)]
        taken += [fact.term for fact in constants if self.clerk.take(draft, fact)]
        return taken + list(averaged_hypotheses(self.clerk, draft, self.expander.stated, self.link))

    def _by_chernoff(self, draft: Draft) -> Proof | None:
        """The tail of a named law has become an integral or a series, which may have no closed form."""
        if len(means := means_in(self.link)) != 1 or "tails" in self.limits.spent:
            return None
        moments, by = (
            Moments(self.clerk, draft.fork(), self.expander, means),
            self.clerk.prover.within(self.limits.without("tails")),
        )
        attempts = (
            self._conclude(moments.draft, [], facts) for facts in tails.chernoff(moments, self.link, by) if facts
        )
        return next(filter(None, attempts), None)

    def _handed_over(self, draft: Draft) -> Proof | None:
        """The general search goes into sums and products of means."""
        if key(draft.goal.conclusion) is key(self.link):
            return None
        return draft.close(self.clerk.prover.within(self.limits.without("means", "shapes of means")))

    def _methods(self, moments: Moments) -> list[Callable[[Moments], Facts]]:
        if "deeper facts" in self.limits.spent:
            return [inequalities.comparisons, inequalities.variances, inequalities.cauchy_schwarz]
        by = self.clerk.prover.within(self.limits.without("tails"))
        chernoff = [] if "tails" in self.limits.spent else [partial(tails.chernoff, link=self.link, by=by)]
        return [
            inequalities.vanishing,
            inequalities.symmetries,
            partial(inequalities.multipliers, link=self.link, hypotheses=self.written),
            tails.unions,
            tails.markov,
            *chernoff,
            tails.excesses,
            tails.cantelli,
            inequalities.cauchy_schwarz,
            inequalities.variances,
            inequalities.kinks,
            inequalities.chords,
            inequalities.associations,
            inequalities.jensen,
            inequalities.parabolas,
            partial(inequalities.tangents_to, link=self.link),
            inequalities.comparisons,
            inequalities.cells,
        ]

    def _gather(self, moments: Moments) -> Proof | None:
        """Each new fact is tried with the plainest ones, and then all of them together."""
        clerk, draft, found = self.clerk, moments.draft, list[Term]()
        moments.add_bounds(moments.everything)
        if proof := draft.close(partial(from_facts, clerk, facts=moments.base)):
            return proof
        for method in self._methods(moments):
            with suppress(Rejected):
                for facts in method(moments) if not clerk.prover.exhausted else ():
                    new = [fact for fact in facts if key(fact) not in map(key, moments.base + found)]
                    found += new
                    if new and (proof := self._conclude(draft.fork(), moments.base, facts)):
                        return proof
        if not found or "deeper facts" in self.limits.spent:
            return None
        solvers = (partial(method, clerk, facts=moments.base + found) for method in (from_facts, linearly))
        return next(filter(None, map(draft.close, solvers)), None)

    def _conclude(self, draft: Draft, base: list[Term], new: list[Term]) -> Proof | None:
        """A fact that brings in a sum of means needs what the hypotheses say of that sum's terms."""
        sums = [term for term in aggregates_in(*new) if term.op == "sum" and has_mean(term.body)]
        facts = [*base, *new, *(fact for term in sums for fact in self._summed(draft, term))]
        proof = draft.close(partial(from_facts, self.clerk, facts=facts))
        if proof or not sums or self.limits.thrifty:
            return proof
        return self._by_its_bound(draft, new[0], facts)

    def _summed(self, draft: Draft, term: Term) -> list[Term]:
        """The hypotheses about each of the means in a sum, and the bounds on it, added up."""
        clerk, (index, inner), found = self.clerk, under(draft, term), []
        member = body_at(term, index)
        offered = [fact for fact in about(self.expander.stated, member, "chain") if has_mean(fact.term)]
        links = [
            fact.term
            for fact in offered
            if fact.term.sign[0] in "<>" and index.name in fact.term.free and clerk.take(inner, fact)
        ]
        if not links and is_mean(member) and (end := enclose(clerk, inner, member).high):
            links = [relation(member, "<=", end)] if bound_mean(clerk, inner, member, end, 1) else []
        for link in links:
            (low, _, high), side_work = ordered(link), aside(draft)
            whole, claim = bind("sum", index.name, term.domain, high - low), relation(ZERO, "<=", high - low)
            fits = clerk.linearly(inner, link, claim) and clerk.keep_for_all(
                side_work, index, term.domain, inner, claim
            )
            if fits and clerk.apply(side_work, "termwise", (), "<=", ((ONE, whole),)):
                fact = self.expander.relation(side_work, relation(ZERO, "<=", whole))
                found += [fact] * clerk.keep(draft, side_work, fact)
        return found

    def _by_its_bound(self, draft: Draft, fact: Term, facts: list[Term]) -> Proof | None:
        """Put the fact's bound for the conclusion's one mean, and leave the sums to the general search."""
        means, (low, _, high) = means_in(draft.goal.conclusion), ordered(fact)
        if len(means) != 1 or (bound := isolated(high - low, means[0], ZERO)) is None:
            return None
        self.clerk.have(draft, fact)
        trial, claim = draft.fork(), put(draft.goal.conclusion, {means[0]: collected(bound)})
        if not trial.have(claim, self.clerk.prover.within(self.limits.aside("means", "induction"))):
            return None
        return trial.close(partial(from_facts, self.clerk, facts=[*facts, claim]))

    def _split(self, moments: Moments) -> Proof | None:
        """A tangent to a root needs the means to be positive, and where one is 0, much else vanishes with it."""
        draft, means = moments.draft, [mean for mean in means_in(self.link) if mean.domain is moments.law]
        signs = {mean: [is_plainly(draft, relation(mean, sign, ZERO)) for sign in (">=", ">")] for mean in means}
        doubtful = [mean for mean in means if signs[mean] == [True, False] and mean.body.op != "ind"]
        has_roots = any(
            part.op in ("sqrt", "pow", "rel_entr", "ln") and has_mean(part) for part in outer_parts(self.link)
        )
        if not has_roots or not 2 <= len(doubtful) <= 3 or self.limits.thrifty:
            return None
        for mean in doubtful:
            if self.clerk.apply(draft, "split", mean, ("<=", ">"), by=partial(self._vanishes, moments, means)):
                moments.base.append(relation(mean, ">", ZERO))
        self.clerk.forget_failures()
        attempts = (
            self._conclude(draft.fork(), moments.base, new)
            for new in inequalities.tangents_to(moments, self.link)
            if new
        )
        return next(filter(None, attempts), None)

    def _vanishes(self, moments: Moments, means: list[Term], goal: Goal) -> Proof | None:
        """The case in which the last hypothesis says that a mean is 0."""
        if goal.conclusion is not moments.draft.goal.conclusion:
            return self.clerk(goal)
        case = Moments(self.clerk, Draft(goal), self.expander, means)
        facts = [goal.hypotheses[-1], *moments.base, *(fact for new in inequalities.vanishing(case) for fact in new)]
        return case.draft.close(partial(from_facts, self.clerk, facts=facts))
