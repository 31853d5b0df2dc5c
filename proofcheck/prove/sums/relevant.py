"""The sums that bear on a goal, and a look at their bodies."""

from __future__ import annotations

from functools import cached_property
from itertools import islice, product

from proofcheck.kernel.algebra.signs import NEGATIVE, STRICT
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.conditions import for_all, inside
from proofcheck.kernel.language.terms import (
    ONE,
    Term,
    bind,
    body_at,
    call,
)
from proofcheck.prove.plans import Draft

from .facts import Fact, innermost, is_size
from .linear_algebra import FormalAlgebra
from .prover import Limits, Prover, new_index
from .shapes import (
    Space,
    aggregates_in,
    atoms,
    canonical,
    canonical_atoms,
    families_in,
    is_additive,
    ordered,
    replaced,
    space_of,
    summand,
)

MAX_CORNERS = 8


class RelevantSums:
    """The conclusion's binders are `named`, and its sums are `own`. `aggregates` and `sums` add those of `facts`."""

    def __init__(self, prover: Prover, goal: Goal, limits: Limits) -> None:
        self.prover, self.goal = prover, goal
        self.named = [term for term in aggregates_in(goal.conclusion) if limits.works_on(term)]
        self.own = list(filter(is_additive, self.named))
        self.facts: list[Fact] = []  # relations that hold sums
        if self.named or not limits.under:
            self._gather()
        free_standing = [
            inner for term in self.own for inner in aggregates_in(term.body) if term.index not in inner.free
        ]
        self.aggregates = aggregates_in(*self.named, *free_standing, *(fact.term for fact in self.facts))
        self.sums = list(filter(is_additive, self.aggregates))

    def _gather(self) -> None:
        """Follow shared unknowns and families outwards from the conclusion."""
        offered = [fact for fact in self.prover.offers(self.goal) if fact.term.op == "chain" and not fact.only_defines]
        reach, families = set(canonical_atoms(self.goal.conclusion)), set(families_in(self.goal.conclusion))
        clauses = [families_in(h) for h in self.goal.hypotheses if h.op == "all" and h not in self.prover.ignored]
        if not self.named:  # a clause may tie the conclusion's unknowns to families
            own = {atom for atom in reach if not is_size(self.goal, atom)}
            tied = (h for h in self.goal.hypotheses if h.op == "all" and own & canonical_atoms(innermost(h)))
            families.update(*(families_in(h) for h in tied if h not in self.prover.ignored))
        for _ in range(2):
            near = families.union(*(names for names in clauses if names & families and len(names) <= 4))
            for fact in offered:
                shared = any(not is_size(self.goal, atom) for atom in canonical_atoms(fact.term) & reach)
                counts = any(not families_in(term) and self._is_akin(term) for term in aggregates_in(fact.term))
                akin = any(families_in(term) and families_in(term) <= near for term in aggregates_in(fact.term))
                related = aggregates_in(fact.term) and (shared or akin or counts)
                if related and fact not in self.facts and self.prover.take(Draft(self.goal), fact):
                    self.facts.append(fact)
            reach.update(*(canonical_atoms(fact.term) for fact in self.facts))
            families.update(*(families_in(fact.term) for fact in self.facts))

    def _is_akin(self, term: Term) -> bool:
        others = aggregates_in(*self.named, *(fact.term for fact in self.facts))
        return any(space_of(term) == space_of(other) or summand(term) is summand(other) for other in others)

    @cached_property
    def spaces(self) -> list[Space]:
        return list(dict.fromkeys(map(space_of, self.sums)))

    def over(self, space: Space) -> list[Term]:
        """The sums over one space, the simplest first, with the count of its members if that is known."""
        found = [term for term in self.sums if space_of(term) == space]
        count = bind(space[0], found[0].index, space[1], ONE)
        if space[1].op == "range" and canonical(count) not in map(canonical, found):
            found.append(count)
        return sorted(found, key=lambda term: term.size)


class Member:
    """An arbitrary member of a sum's domain, with what is known there."""

    def __init__(self, prover: Prover, goal: Goal, terms: list[Term]) -> None:
        self.domain = terms[0].domain
        self.index = new_index(goal, terms[0].index, *terms)
        self.bodies = [body_at(term, self.index) for term in terms]
        there = goal.assuming(*inside(self.index, self.domain))
        offered = [fact.term for fact in prover.offers(there, self.bodies) if fact.term.op in ("chain", "integer")]
        self.facts = [term for term in offered if self.index.name in term.free and term not in there.hypotheses]
        signs = [term for term in offered if term.size < 12 and not aggregates_in(term)]
        self.formal = FormalAlgebra(Goal(tuple(signs), goal.conclusion).context, self.index.name)

    def bounds(self, term: Term) -> tuple[list[Term], list[Term]]:
        """What the facts put below and above the term, and does not depend on the index."""
        found: tuple[list[Term], list[Term]] = [], []
        for low, sign, high in (ordered(fact) for fact in self.facts if fact.op == "chain"):
            if sign != "!=" and canonical(high) is canonical(term) and self.index.name not in low.free:
                found[0].append(low)
            if (
                sign != "!="
                and self.index.name not in high.free
                and canonical(low) in (canonical(term), call("abs", canonical(term)))
            ):
                found[1].append(high)
                found[0].extend([-high] if low.op == "abs" and term.op != "abs" else [])
        return found

    def corners(self, term: Term) -> list[Term]:
        """The term with bounds put for its entries and sums that vary, in every way."""
        moving = [atom for atom in atoms(term) if self.index.name in atom.free and atom is not self.index]
        choices = islice(product(*(sum(self.bounds(atom), []) for atom in moving)), MAX_CORNERS)
        return [replaced(term, dict(zip(map(canonical, moving), ends))) for ends in choices if moving]

    def ratio_bounds(self, top: Term, bottom: Term) -> tuple[list[Term], list[Term]]:
        """The same for a quotient, from the facts that are linear in its two parts."""
        found: tuple[list[Term], list[Term]] = [], []
        gaps = [high - low for low, sign, high in (ordered(f) for f in self.facts if f.op == "chain") if "<" in sign]
        for place, recipe in self.formal.expressed([top, bottom], gaps):
            if place > 1 and len(recipe) == 2 and (sign := self.formal.context.sign(recipe[0].top)) in STRICT:
                bound = self.formal.written((-recipe[1]).term) / self.formal.written(recipe[0].term)
                found[sign == NEGATIVE].append(self.formal.expanded(bound))
        return found

    def everywhere(self, condition: Term) -> Term:
        return for_all(self.index.name, self.domain, condition)
