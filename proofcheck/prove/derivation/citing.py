"""The lemmas and assumptions that a step names in `using`, added to its hypotheses."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from proofcheck.claims.claim import Assumption, Citation, Claim, Instance
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.conditions import for_all
from proofcheck.kernel.language.terms import (
    EXTENDED,
    Term,
    call,
    links,
    variable,
)
from proofcheck.kernel.rules import binders
from proofcheck.kernel.translation.core import core_of
from proofcheck.kernel.translation.surroundings import OUTCOME, OUTCOMES
from proofcheck.kernel.translation.vectors import COORDINATE, COORDINATES
from proofcheck.prove.plans import Draft
from proofcheck.prove.sums.prover import EFFORTS
from proofcheck.prove.sums.scalars import already_known
from proofcheck.syntax import ReadError

from .citations import Substitution, cite_assumption, cite_lemma, consequence, substitution_for
from .demands import Demands
from .places import Place, add_fact, keeping, without


class Citing(Demands):
    def cite(self, draft: Draft, using: Sequence[Citation], place: Place) -> None:
        demand = partial(self.demand, place=place)
        for item in using:
            if isinstance(item, Claim):  # at its own symbols, if it applies there
                self.cite_as_it_stands(draft, item, place)
            elif isinstance(item, Instance) and isinstance(item.lemma, Assumption):
                cite_assumption(draft, item.lemma, item, place.reader, demand)
            elif isinstance(item, Instance):
                self.cite_instance(draft, item, place)

    def cite_as_it_stands(self, draft: Draft, lemma: Claim, place: Place) -> None:
        statement = self.lemmas[lemma.name]
        if self.result.open_goal is None and EXTENDED not in statement.conditions:
            substitution = substitution_for(lemma.at(), statement, place.reader)
            free = {name for term in (*draft.goal.hypotheses, draft.goal.conclusion) for name in term.free}
            if core_of(statement).statement.claim.free <= free | {pattern.name for pattern, _ in substitution}:
                cite_lemma(draft, lemma.name, substitution, partial(self.search, place=place, efforts=EFFORTS[:2]))

    def cite_instance(self, draft: Draft, item: Instance, place: Place) -> None:
        name, reader, ranges = item.lemma.name, place.reader, []
        if EXTENDED in (lemma := self.lemmas[name]).conditions:
            raise ReadError(f"{name} is stated in the extended reals, so it cannot be used as a lemma")
        for text in item.ranges:
            binder = reader.binder(text)
            ranges.append(reader.term(binder))
            reader = reader.knowing(binder, call("member", variable(binder.index), binder.domain))
        substitution = substitution_for(item, lemma, reader)
        fact = consequence(name, lemma, substitution)
        places = [(COORDINATE, COORDINATES), *[(OUTCOME, OUTCOMES)] * (not place.pointwise)]
        ranges += [for_all(at.name, domain, fact) for at, domain in reversed(places) if at.name in fact.free]
        if ranges:
            self.cite_for_each(draft, ranges, name, substitution, fact, place)
        else:
            cite_lemma(draft, name, substitution, partial(self.demand, place=place))

    def cite_for_each(
        self, draft: Draft, ranges: list[Term], name: str, substitution: Substitution, fact: Term, place: Place
    ) -> None:
        """`ranges` are binders, whose indices the instance may hold."""

        def proof_of(goal: Goal, remaining: list[Term]) -> Proof:
            if not remaining:
                inner = Draft(goal, lemmas=self.lemmas)
                cite_lemma(inner, name, substitution, partial(self.demand, place=place))
                return inner.finish(self.demand(inner.goal, place))
            index = variable(remaining[0].index)
            kept = without(goal.hypotheses, index) if index in (OUTCOME, COORDINATE) else goal.hypotheses
            if any(index.name in hypothesis.free for hypothesis in kept):
                raise ReadError(
                    f"{place.label}: the index {index.name} is also the name of a variable; rename one of them"
                )
            *ends, last = binders.fix(Goal(kept, goal.conclusion), index)
            proofs = (*(self.demand(end, place) for end in ends), proof_of(last, remaining[1:]))
            return keeping(goal.hypotheses, kept, Proof("fix", (index,), proofs))

        for binder in reversed(ranges):
            fact = for_all(binder.index, binder.domain, fact)
        add_fact(draft, fact, [proof_of(goal, ranges) for goal in draft.goal.instead(fact)])
        if len(ranges) == 1 and ranges[0].index == OUTCOME.name and OUTCOME.name in draft.goal.conclusion.free:
            for link in links(fact):
                draft.apply("specialise", link, (OUTCOME,), by=already_known)
