"""The search for goals with sums: logic first, then scalar reasoning, then the strategies that make new facts."""

from __future__ import annotations

import time
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from proofcheck.kernel.algebra.normal import opaque_form
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal, defined, said_to_be_defined
from proofcheck.kernel.language.conditions import always_defined
from proofcheck.kernel.language.terms import (
    FALSE,
    Statement,
    Term,
    fresh_variable,
    is_scalar,
    relation,
)
from proofcheck.kernel.rules import binders
from proofcheck.prove.engine import fits_scalar_search
from proofcheck.prove.plans import EVIDENT, Draft, Solver, attempt

from .facts import Fact, innermost, is_size, layers, offers
from .matching import by_spelling
from .scalars import ScalarSearch, already_known, in_order
from .screen import fails_with_sums
from .shapes import OPAQUE, atoms, canonical, canonical_atoms, doubtful_parts

EFFORTS = (25, 120, 600, float("inf"))  # steps for each scalar goal, in successive passes
DIVERGENCES = (*OPAQUE, "rel_entr", "kl")


class Limits(NamedTuple):
    """What the search may do with a goal."""

    under: str = ""  # the index of an enclosing sum: only the sums that depend on it are worked on
    spent: frozenset[str] = frozenset()  # strategies that are not to be used again
    thrifty: bool = False  # the costly strategies wait for the second pass

    def aside(self, *strategies: str) -> Limits:
        """For an attempt that is one among many."""
        return self.without(*strategies)._replace(thrifty=True)

    def without(self, *strategies: str) -> Limits:
        return self._replace(spent=self.spent.union(strategies))

    def works_on(self, term: Term) -> bool:
        return not self.under or self.under in term.free


PLAIN = Limits(spent=frozenset({"everything"}))
UNDER_A_SUM = "?"  # stands for the index that the next `fix` will name


class Prover:
    def __init__(
        self,
        tactics: Tactics,
        lemmas: Mapping[str, Statement],
        seconds: float,
        blind: bool = False,
    ) -> None:
        self.tactics, self.scalars = tactics, ScalarSearch(lemmas, seconds, blind)
        self.lemmas = lemmas  # as they are written; a `Draft` needs them to cite one
        self.most_goals = float("inf")  # scalar goals; a count, so that results repeat
        self.work, self.most_work = 0, float("inf")  # goals of any kind, by whichever tactic
        self.ignored: Collection[Term] = ()  # hypotheses that are carried along, but not used
        self._proofs: dict[Goal, Proof] = {}
        self._failed: set[tuple[Goal, Limits, int]] = set()
        self._under_way: set[Term] = set()  # terms that are being defined, and facts that are being taken up
        self._taking = 0  # how many offers are being taken up, each for a side condition of the one before

    @property
    def exhausted(self) -> bool:
        search = self.scalars.search
        is_spent = len(self.scalars.screened) > self.most_goals or self.work > self.most_work
        return is_spent or search.spent > search.limit or time.monotonic() > search.deadline

    def solve(self, goal: Goal, efforts: Sequence[float] = EFFORTS) -> Proof | None:
        """Search again with more steps for the scalar goals, for as long as that might help."""
        if fits_scalar_search(*goal.hypotheses, goal.conclusion):
            return already_known(goal) or self.scalars.search.solve(goal, efforts[-1])
        for steps in efforts:
            self.scalars.steps, self.scalars.ran_out = steps, False
            self._failed.clear()
            if (proof := self.prove(goal)) or not self.scalars.ran_out:
                return proof
        return None

    def draft(self, goal: Goal) -> Draft:
        """One that may cite the lemmas."""
        return Draft(goal, lemmas=self.lemmas)

    def within(self, limits: Limits) -> Solver:
        return partial(self.prove, limits=limits)

    def plainly(self, goal: Goal) -> Proof | None:
        return self.prove(goal, PLAIN)

    def pointwise(self, goal: Goal) -> Proof | None:
        """For what a rule about sums leaves."""
        if goal.conclusion.op == "all":
            return self.prove(goal, Limits(UNDER_A_SUM, frozenset({"induction"}), thrifty=True))
        has_cases = said_to_be_defined(goal.conclusion) and any(atom.op == "ind" for atom in atoms(goal.conclusion))
        return self.prove(goal, Limits().aside("induction") if has_cases else PLAIN)

    def prove(self, goal: Goal, limits: Limits = Limits()) -> Proof | None:  # noqa: B008
        if proof := self._proofs.get(goal) or already_known(goal):
            return proof
        if (goal, limits, self._taking) in self._failed or self.exhausted:
            return None
        self.work += 1
        self._failed.add((goal, limits, self._taking))  # also stops a search from going round in a circle
        try:
            proof = self._by_shape(goal, limits)
        except Rejected:  # a limit of the kernel was reached
            return None
        if proof is not None:
            self._proofs[goal] = proof
        return proof

    def _by_shape(self, goal: Goal, limits: Limits) -> Proof | None:
        match goal.conclusion.op:
            case "all":
                index = new_index(goal, goal.conclusion.index)
                inner = limits._replace(under=index.name) if limits.under == UNDER_A_SUM else limits
                return attempt(goal, "fix", index, by=self.within(inner))
            case "implies":
                return attempt(goal, "suppose", by=self.within(limits))
            case "chain" | "integer":
                return self._relation(goal, limits)
        attempts = chain(
            (tactic(self, goal) for tactic in self.tactics.conditions),
            (tactic(self, goal, limits) for tactic in self.tactics.logic),
        )
        return next(filter(None, attempts), None) or self.absurd(goal)

    def _relation(self, goal: Goal, limits: Limits) -> Proof | None:
        draft, side = self.draft(goal), goal.conclusion.left
        only_defines = goal.conclusion is defined(side)
        for prepare in self.tactics.preparations:
            prepare(self, draft)
        if (same := _equal_index(goal)) and draft.apply("eliminate", *same, by=self.scalar):
            return draft.close(self.within(limits._replace(under="") if limits.under == same[0].name else limits))
        if only_defines and self.mention(draft, side):
            return draft.close(already_known)
        if limits != PLAIN and (proof := self._by_one_of(self.tactics.openings, draft, limits)):
            return proof
        if not all(self.define(draft, term) for term in doubtful_parts(goal.conclusion)):
            return None
        if (proof := draft.close(self.scalar)) or limits == PLAIN:
            return proof or draft.close(self.absurd)
        if goal.conclusion.op == "integer":  # a hypothesis may list its values
            attempts = (tactic(self, goal, limits) for tactic in self.tactics.logic)
            return next(filter(None, attempts), None) or self.absurd(goal)
        if limits.under and not self.scalars.search.blind and fails_with_sums(goal):
            return None
        proof = self._by_one_of([*self.tactics.strategies, *self.tactics.last_resorts], draft, limits)
        return proof or draft.close(self.absurd)

    def _by_one_of(self, strategies: Sequence[Strategy], draft: Draft, limits: Limits) -> Proof | None:
        goal = draft.goal
        only_defines = goal.conclusion is defined(goal.conclusion.left)
        for tactic in strategies:
            if tactic.name in limits.spent or only_defines and not tactic.finds_signs or self.exhausted:
                continue
            if tactic.costly and limits.thrifty and self.scalars.steps == EFFORTS[0]:
                self.scalars.ran_out |= any(map(limits.works_on, atoms(goal.conclusion)))
            elif proof := tactic.run(self, draft, limits):
                return proof
        return None

    def absurd(self, goal: Goal) -> Proof | None:
        """The hypotheses may plainly leave no point at all, as when a range is empty."""
        small = tuple(h for h in goal.hypotheses if h.op in ("chain", "integer") and h.size < 12 and is_scalar(h))
        for facts in (small, tuple(h for h in goal.hypotheses if _is_simple(h))):
            if Goal(facts, goal.conclusion).context.impossible:
                return Proof("weaken", (facts,), (EVIDENT,))
        draft, is_ruled_out = self.draft(goal), any(innermost(h) is FALSE for h in goal.hypotheses)
        if is_ruled_out and any(fact.term is FALSE and self.take(draft, fact) for fact in self.offers(goal)):
            return draft.finish(Proof("weaken", ((FALSE,),), (EVIDENT,)))
        return None

    def offers(self, goal: Goal, about: Iterable[Term] = ()) -> list[Fact]:
        """Side conditions get fewer and fewer, or taking up one offer would try all orders of the others."""
        if self._taking > 1:
            return [Fact(h) for h in goal.hypotheses]
        hidden = (h for h in goal.hypotheses if h in self.ignored or self._taking and _is_guarded_relation(h))
        return list(offers(goal, frozenset(hidden), tuple(about)))

    def take(self, draft: Draft, fact: Fact) -> bool:
        """The side conditions of a guarded definition or a respelling are about smaller terms, and keep all offers."""
        if fact.term in draft.goal.hypotheses:
            return True
        if fact.respelling:
            return self._once(fact.term, lambda: self._respell(draft, fact))
        if fact.only_defines and fact.guards:
            return self._once(_origin(fact), lambda: fact.take(draft, self.pointwise))
        self._taking += 1
        try:
            return fact.take(draft, self.plainly)
        finally:
            self._taking -= 1

    def _once(self, key: Term, work: Callable[[], bool]) -> bool:
        """Work that must not be asked for again in the course of itself."""
        if key in self._under_way:
            return False
        self._under_way.add(key)
        try:
            return work()
        finally:
            self._under_way.discard(key)

    def _respell(self, draft: Draft, fact: Fact) -> bool:
        trial, equations = draft.fork(), [relation(part, "==", model) for part, model in fact.respelling]
        if not (fact.source and self.take(trial, fact.source)):
            return False
        rest = partial(self.scalars.from_facts, facts=(*equations, fact.source.term), opaque=OPAQUE)
        if all(trial.have(each, partial(by_spelling, self.pointwise)) for each in equations) and trial.have(
            fact.term, lambda goal: already_known(goal) or rest(goal)
        ):
            draft.adopt(trial)
            return True
        return False

    def mention(self, draft: Draft, term: Term) -> bool:
        """Take up an offer in which the term occurs."""
        facts, part = self.offers(Goal(draft.goal.hypotheses, defined(term))), opaque_form(term)
        facts += [fact.source for fact in facts if fact.respelling and fact.source]
        return any(part in binders.evaluated(fact.term) and self.take(draft, fact) for fact in facts)

    def define(self, draft: Draft, term: Term) -> bool:
        """See to it that a hypothesis mentions the aggregate or the indicator."""
        known = always_defined(term) or already_known(Goal(draft.goal.hypotheses, defined(term)))
        if known or self.mention(draft, term):
            return True
        return self._once(canonical(term), lambda: any(by(self, draft, term) for by in self.tactics.define))

    def scalar(self, goal: Goal) -> Proof | None:
        """Reason with the entries and sums as unknowns."""
        if known := already_known(goal):
            return known
        facts = self.offers(goal)
        for opaque in _opacities(goal, facts):
            tried: list[tuple[Term, ...]] = []
            candidates = list(layers(goal, facts, opaque))
            if len(candidates) > 1 and self.scalars.hopeless(goal, candidates[0], candidates[-1], opaque):
                continue
            for layer in candidates:
                draft = Draft(goal)
                taken = in_order([fact for fact in layer if self.take(draft, fact)], opaque)
                if taken in tried or self.exhausted:
                    continue
                tried.append(taken)
                if proof := draft.close(partial(self.scalars.from_facts, facts=taken, opaque=opaque)):
                    return proof
        return None


class Strategy(NamedTuple):
    """It either finishes the draft's proof, or leaves in the draft whatever facts it could prove."""

    name: str
    run: Callable[[Prover, Draft, Limits], Proof | None]
    costly: bool = False
    finds_signs: bool = False  # so it may help to show that a term is defined


class Tactics(NamedTuple):
    """What one subject adds to the search. Each of these gives up at once on a goal that is not its own."""

    define: Sequence[Callable[[Prover, Draft, Term], bool]] = ()  # each may add a fact that mentions the aggregate
    conditions: Sequence[Callable[[Prover, Goal], Proof | None]] = ()  # for a conclusion that is not a relation
    openings: Sequence[Strategy] = ()  # tried on a relation before its aggregates are shown to be defined
    strategies: Sequence[Strategy] = ()
    last_resorts: Sequence[Strategy] = ()  # tried after the strategies of all subjects
    preparations: Sequence[Callable[[Prover, Draft], None]] = ()  # they add facts to every relation, however plain
    logic: Sequence[Callable[[Prover, Goal, Limits], Proof | None]] = ()  # tried after the `conditions` of all subjects


def new_index(goal: Goal, stem: str, *terms: Term) -> Term:
    """A variable that is free neither in the goal nor in the terms."""
    return fresh_variable(stem, *goal.hypotheses, goal.conclusion, *terms)


def _origin(fact: Fact) -> Term:
    return _origin(fact.source) if fact.source else fact.term


def _is_simple(hypothesis: Term) -> bool:
    """Whether it compares one unknown with a number."""
    if hypothesis.op != "chain" or len(unknowns := atoms(hypothesis)) != 1:
        return False
    return hypothesis.left is not hypothesis.right and hypothesis.size < unknowns[0].size + 6


def _is_guarded_relation(hypothesis: Term) -> bool:
    return hypothesis.op == "implies" and not said_to_be_defined(innermost(hypothesis))


def _equal_index(goal: Goal) -> tuple[Term, Term] | None:
    """A variable within the conclusion's entries or sums, and what a hypothesis says that it equals."""
    hidden = {name for atom in atoms(goal.conclusion) if atom.op != "variable" for name in atom.free}
    links = [h for h in goal.hypotheses if h.op == "chain" and h.size < 10 and is_scalar(h)] if hidden else []
    for link in links:
        if link.sign == "==" or link.sign == "<=" and relation(link.right, "<=", link.left) in links:
            for name, value in (link.sides, link.sides[::-1]):
                if name.op == "variable" and name.name in hidden - value.free and is_size(goal, name):
                    return name, value
    return None


def _opacities(goal: Goal, facts: list[Fact]) -> list[tuple[str, ...]]:
    """A divergence has cases, which are spared if the facts say enough about it as a whole."""
    said = frozenset().union(
        *(canonical_atoms(f.term, DIVERGENCES) for f in facts if f.term.op == "chain" and not f.only_defines)
    )
    asked = canonical_atoms(goal.conclusion, DIVERGENCES) - canonical_atoms(goal.conclusion)
    spoken_of = any(part.op in ("rel_entr", "kl") for part in said)
    return [DIVERGENCES, OPAQUE] if spoken_of and asked <= said else [OPAQUE]
