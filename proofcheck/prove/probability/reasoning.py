"""Proving an inequality between means: put it in normal form, and gather facts until it follows from them."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import ONE, ZERO, Term, bind, body_at, relation, subterms
from proofcheck.prove.plans import Draft
from proofcheck.prove.sums.prover import Limits
from proofcheck.prove.sums.shapes import aggregates_in, isolated, ordered
from proofcheck.symbolic.simplify import collected

from . import inequalities, tails
from .clerk import Clerk, is_plainly, under
from .comparison import by_tower
from .conclusion import from_facts, linearly
from .expansion import Expander
from .inequalities import Facts
from .martingales import averaged_hypotheses
from .moments import Moments
from .recall import about
from .shapes import has_mean, is_mean, key, means_in, put


def by_normal_form(clerk: Clerk, draft: Draft, limits: Limits, searching: bool = True) -> Proof | None:
    """Rewrite both sides. If that is not enough, and `searching`, go on from there."""
    link, expander = draft.goal.conclusion, Expander(clerk, draft.goal)
    left, right = (expander(draft, side) for side in link.sides)

    def search(goal: Goal) -> Proof | None:
        return clerk.quickly(goal) or (_Search(clerk, expander, link, limits).solve(goal) if searching else None)

    if not draft.have(relation(left, link.sign, right), search):
        return None
    fits = clerk.chain(draft, link.left, left, right, link.right, signs=("==", link.sign, "=="), sign=link.sign)
    return draft.close(clerk) if fits else None


class _Search:
    """For the normal form of a link."""

    def __init__(self, clerk: Clerk, expander: Expander, link: Term, limits: Limits) -> None:
        self.clerk, self.expander, self.link, self.limits = clerk, expander, link, limits

    def solve(self, goal: Goal, splitting: bool = True) -> Proof | None:
        clerk, draft = self.clerk, self.clerk.prover.draft(goal)
        written = self._hypotheses(draft)
        facts = [self.expander.relation(draft, fact) for fact in written]
        facts = [fact for fact in facts if key(fact.left) is not key(fact.right)]
        if facts and (proof := draft.close(partial(from_facts, clerk, facts=facts))):
            return proof
        is_new = key(goal.conclusion) is not key(self.link)
        if is_new and not clerk.depth("outcomes") and (proof := by_tower(clerk, clerk.prover.draft(goal), self.limits)):
            return proof
        is_scalar_now = all(map(is_mean, aggregates_in(goal.conclusion)))
        if not is_scalar_now and (proof := self._handed_over(draft.fork())):
            return proof
        means = means_in(self.link, goal.conclusion, *written, *facts)
        for law in dict.fromkeys(
            mean.domain for mean in means_in(self.link, goal.conclusion) if self.limits.works_on(mean)
        ):
            moments = Moments(clerk, draft, self.expander, [mean for mean in means if mean.domain is law])
            if proof := self._gather(moments, facts) or (self._split(moments) if splitting else None):
                return proof
        return self._handed_over(draft) if is_scalar_now else None

    def _hypotheses(self, draft: Draft) -> list[Term]:
        """Those about means that share a variable with the conclusion."""
        offered = about(self.expander.stated, self.link, "chain")
        offered = [fact for fact in offered if has_mean(fact.term) and not fact.only_defines]
        taken = [fact.term for fact in offered if self.clerk.take(draft, fact)]
        return taken + list(averaged_hypotheses(self.clerk, draft, self.expander.stated, self.link))

    def _handed_over(self, draft: Draft) -> Proof | None:
        """The general search goes into sums and products of means."""
        if key(draft.goal.conclusion) is key(self.link):
            return None
        return draft.close(self.clerk.prover.within(self.limits.without("means", "shapes of means")))

    def _methods(self, moments: Moments) -> list[Callable[[Moments], Facts]]:
        if "deeper facts" in self.limits.spent:
            return [inequalities.variances, inequalities.cauchy_schwarz]
        by = self.clerk.prover.within(self.limits.without("tails"))
        chernoff = [] if "tails" in self.limits.spent else [partial(tails.chernoff, link=self.link, by=by)]
        return [
            inequalities.vanishing,
            inequalities.symmetries,
            inequalities.kinks,
            tails.unions,
            tails.excesses,
            tails.markov,
            *chernoff,
            inequalities.variances,
            tails.cantelli,
            inequalities.cauchy_schwarz,
            inequalities.chords,
            inequalities.jensen,
            partial(inequalities.tangents_to, link=self.link),
            inequalities.parabolas,
            inequalities.associations,
            inequalities.comparisons,
            inequalities.cells,
        ]

    def _gather(self, moments: Moments, given: list[Term]) -> Proof | None:
        """Each new fact is tried with the plainest ones, and then all of them together."""
        clerk, draft = self.clerk, moments.draft
        base = [
            fact
            for fact in dict.fromkeys([*given, *moments.bounds(moments.everything)])
            if aggregates_in(fact) or fact.free
        ]
        found: list[Term] = []
        if proof := draft.close(partial(from_facts, clerk, facts=base)):
            return proof
        for method in self._methods(moments):
            with suppress(Rejected):
                for facts in method(moments) if not clerk.prover.exhausted else ():
                    new = [fact for fact in facts if key(fact) not in map(key, base + found)]
                    found += new
                    if new and (proof := self._conclude(draft, base, new)):
                        return proof
        if not found or "deeper facts" in self.limits.spent:
            return None
        everything = base + found
        return draft.close(partial(from_facts, clerk, facts=everything)) or draft.close(
            partial(linearly, clerk, facts=everything)
        )

    def _conclude(self, draft: Draft, base: list[Term], new: list[Term]) -> Proof | None:
        """A fact that brings in a sum of means needs what the hypotheses say of that sum's terms."""
        sums = [term for term in aggregates_in(*new) if term.op == "sum" and has_mean(term.body)]
        facts = [*base, *new, *(fact for term in sums for fact in self._summed(draft, term))]
        proof = draft.close(partial(from_facts, self.clerk, facts=facts))
        if proof or not sums or self.limits.thrifty:
            return proof
        return self._by_its_bound(draft, new[0], facts)

    def _summed(self, draft: Draft, term: Term) -> list[Term]:
        """The hypotheses about each of the means in a sum, added up."""
        index, inner = under(draft, term)
        found = []
        for fact in about(self.expander.stated, body_at(term, index), "chain"):
            low, sign, high = ordered(fact.term)
            if (
                sign in ("<", "<=")
                and index.name in fact.term.free
                and has_mean(fact.term)
                and self.clerk.take(inner, fact)
            ):
                whole, claim = bind("sum", index.name, term.domain, high - low), relation(ZERO, "<=", high - low)
                if (
                    self.clerk.linearly(inner, fact.term, claim)
                    and self.clerk.keep_for_all(draft, index, term.domain, inner, claim)
                    and self.clerk.apply(draft, "termwise", (), "<=", ((ONE, whole),))
                ):
                    found.append(self.expander.relation(draft, relation(ZERO, "<=", whole)))
        return found

    def _by_its_bound(self, draft: Draft, fact: Term, facts: list[Term]) -> Proof | None:
        """Put the fact's bound for the conclusion's one mean, and leave the sums to the general search."""
        means, (low, _, high) = means_in(draft.goal.conclusion), ordered(fact)
        if len(means) != 1 or (bound := isolated(high - low, means[0], ZERO)) is None:
            return None
        trial, claim = draft.fork(), put(draft.goal.conclusion, {means[0]: collected(bound)})
        if not trial.have(claim, self.clerk.prover.within(self.limits.aside("means", "induction"))):
            return None
        return trial.close(partial(from_facts, self.clerk, facts=[*facts, claim]))

    def _split(self, moments: Moments) -> Proof | None:
        """A tangent may need a mean to be positive, and where that mean is 0, much else vanishes with it."""
        draft = moments.draft
        has_roots = any(
            part.op in ("sqrt", "pow", "rel_entr", "ln")
            for part in subterms(self.link)
            if has_mean(part) and not is_mean(part)
        )
        means = [mean for mean in means_in(self.link) if mean.domain is moments.law and mean.body.op != "ind"]
        doubtful = [
            m
            for m in means
            if is_plainly(draft, relation(m, ">=", ZERO)) and not is_plainly(draft, relation(m, ">", ZERO))
        ]
        if not has_roots or not 2 <= len(doubtful) <= 3 or self.limits.thrifty:
            return None
        for mean in doubtful:

            def vanishes(goal: Goal, mean: Term = mean) -> Proof | None:
                if goal.conclusion is not draft.goal.conclusion:
                    return self.clerk(goal)
                case = Moments(self.clerk, Draft(goal), self.expander, means)
                facts = [
                    relation(mean, "<=", ZERO),
                    *case.bounds(case.bodies),
                    *(f for own in inequalities.vanishing(case) for f in own),
                ]
                return case.draft.close(partial(from_facts, self.clerk, facts=facts))

            if self.clerk.apply(draft, "split", mean, ("<=", ">"), by=vanishes):
                continue
        signs = [h for h in draft.goal.hypotheses if h.op == "chain" and h.left in doubtful and h.sign == ">"]
        base = [*signs, *moments.bounds(moments.bodies)]
        self.clerk.forget_failures()
        for facts in inequalities.tangents_to(moments, self.link) if signs else ():
            if facts and (proof := draft.close(partial(from_facts, self.clerk, facts=base + facts))):
                return proof
        return None
