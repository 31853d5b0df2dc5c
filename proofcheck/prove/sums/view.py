"""The sums that bear on a goal, and a look at their bodies."""

from __future__ import annotations

from functools import cached_property

from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import ONE, Term, call
from proofcheck.kernel.rules.binders import body_at, for_all, inside

from .facts import Fact, is_size
from .prover import Prover, Scope, new_index
from .script import Script
from .shapes import Space, families_in, key, keys, ordered, space_of, summand, sums_in
from .spans import Formal


class View:
    def __init__(self, prover: Prover, goal: Goal, scope: Scope) -> None:
        self.prover, self.goal = prover, goal
        self.own = [term for term in sums_in(goal.conclusion) if scope.works_on(term)]
        self.facts: list[Fact] = []  # relations that hold sums
        if self.own or not scope.under:
            self._gather()
        free_standing = [inner for term in self.own for inner in sums_in(term.args[1]) if term.label not in inner.free]
        self.sums = sums_in(*self.own, *free_standing, *(fact.term for fact in self.facts))

    def _gather(self) -> None:
        """Follow shared unknowns and families outwards from the conclusion."""
        offered = [fact for fact in self.prover.offers(self.goal) if fact.term.op == "chain" and not fact.only_defines]
        reach, families = set(keys(self.goal.conclusion)), set(families_in(self.goal.conclusion))
        clauses = [families_in(h) for h in self.goal.hypotheses if h.op == "all" and h not in self.prover.ignored]
        for _ in range(2):
            near = families.union(*(names for names in clauses if names & families and len(names) <= 4))
            for fact in offered:
                shared = any(not is_size(self.goal, atom) for atom in keys(fact.term) & reach)
                counts = any(not families_in(term) and self._is_akin(term) for term in sums_in(fact.term))
                akin = any(families_in(term) and families_in(term) <= near for term in sums_in(fact.term))
                related = sums_in(fact.term) and (shared or akin or counts)
                if related and fact not in self.facts and self.prover.take(Script(self.goal), fact):
                    self.facts.append(fact)
            reach.update(*(keys(fact.term) for fact in self.facts))
            families.update(*(families_in(fact.term) for fact in self.facts))

    def _is_akin(self, term: Term) -> bool:
        others = sums_in(*self.own, *(fact.term for fact in self.facts))
        return any(space_of(term) == space_of(other) or summand(term) is summand(other) for other in others)

    @cached_property
    def spaces(self) -> list[Space]:
        return list(dict.fromkeys(map(space_of, self.sums)))

    def over(self, space: Space) -> list[Term]:
        """The sums over one space, the simplest first, with the count of its members if that is known."""
        found = [term for term in self.sums if space_of(term) == space]
        count = Term(space[0], (space[1], ONE), found[0].label)
        if space[1].op == "range" and key(count) not in map(key, found):
            found.append(count)
        return sorted(found, key=lambda term: term.size)


class Member:
    """An arbitrary member of a sum's domain, with what is known there."""

    def __init__(self, prover: Prover, goal: Goal, terms: list[Term]) -> None:
        self.domain = terms[0].args[0]
        self.index = new_index(
            Goal((*goal.hypotheses, *(Term("integer", (t,)) for t in terms)), goal.conclusion), terms[0].label
        )
        self.bodies = [body_at(term, self.index) for term in terms]
        there = goal.assuming(*inside(self.index, self.domain))
        offered = [fact.term for fact in prover.offers(there, self.bodies) if fact.term.op in ("chain", "integer")]
        self.facts = [term for term in offered if self.index.label in term.free and term not in there.hypotheses]
        signs = [term for term in offered if term.size < 12 and not sums_in(term)]
        self.formal = Formal(Goal(tuple(signs), goal.conclusion).context, self.index.label)

    def bounds(self, term: Term) -> tuple[list[Term], list[Term]]:
        """What the facts put below and above the term, and does not depend on the index."""
        found: tuple[list[Term], list[Term]] = [], []
        for low, sign, high in (ordered(fact) for fact in self.facts if fact.op == "chain"):
            if sign != "!=" and key(high) is key(term) and self.index.label not in low.free:
                found[0].append(low)
            if sign != "!=" and self.index.label not in high.free and key(low) in (key(term), call("abs", key(term))):
                found[1].append(high)
                found[0].extend([-high] if low.op == "abs" and term.op != "abs" else [])
        return found

    def everywhere(self, condition: Term) -> Term:
        return for_all(self.index.label, self.domain, condition)
