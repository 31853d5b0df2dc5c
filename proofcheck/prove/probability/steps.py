"""Building proofs from small steps: side work, chains and scalar lemmas, with a memory of what has been shown."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Argument, Proof
from proofcheck.kernel.goals import Goal, defined
from proofcheck.kernel.language.conditions import always_defined, for_all, inside, provided
from proofcheck.kernel.language.functions import literal
from proofcheck.kernel.language.terms import (
    ONE,
    TRUE,
    Term,
    bind,
    fresh,
    fresh_variable,
    is_aggregate,
    is_scalar,
    rebuilt,
    relation,
    variable,
)
from proofcheck.kernel.translation.surroundings import OUTCOME
from proofcheck.prove.plans import EVIDENT, Draft, Solver, attempt, is_evident, pairs
from proofcheck.prove.sums.facts import Fact
from proofcheck.prove.sums.prover import Prover
from proofcheck.prove.sums.scalars import already_known
from proofcheck.prove.sums.shapes import atoms, ordered

from .shapes import (
    is_law,
    law_at,
    mean_of,
    means_in,
    multiplied_out,
)

LEMMA_STEPS = 150  # of the scalar search, for a small general fact that is expected to hold
_LEMMAS: dict[Goal, Proof] = {}  # scalar facts that many proofs share


def aside(draft: Draft, *assumptions: Term) -> Draft:
    """A draft for side work, so that only its result joins the hypotheses."""
    return Draft(Goal(draft.goal.hypotheses, TRUE).assuming(*assumptions), lemmas=draft.lemmas)


def new_name(draft: Draft, stem: str, *terms: Term) -> Term:
    stem = OUTCOME.name if stem.startswith(OUTCOME.name) else stem
    return fresh_variable(stem, *draft.goal.hypotheses, draft.goal.conclusion, *terms)


def new_index(draft: Draft, binder: Term, *terms: Term) -> Term:
    return new_name(draft, OUTCOME.name if is_law(binder.domain) else binder.index, binder, *terms)


def under(draft: Draft, binder: Term, *terms: Term) -> tuple[Term, Draft]:
    """A new member of the binder's domain, and a draft for side work there."""
    index = new_index(draft, binder, *terms)
    return index, aside(draft, *inside(index, binder.domain))


def conditional(whole: Term, part: Term) -> Term:
    """That the law `part`, as its outcome varies, is a conditional law of `whole`."""
    outcome = variable(fresh(OUTCOME.name, whole.free | part.free))
    return bind("conditional", outcome.name, whole, law_at(part, outcome))


def plain_hypotheses(goal: Goal) -> tuple[Term, ...]:
    """Those about constants and indices."""
    return tuple(h for h in goal.hypotheses if h.op in ("chain", "integer") and is_scalar(h))


def is_plainly(draft: Draft, link: Term) -> bool:
    return is_evident(Goal(draft.goal.hypotheses, link))


class Steps(ABC):
    """A solver that remembers, with the steps that add a fact to a draft and leave their routine goals to it."""

    def __init__(self, prover: Prover) -> None:
        self.prover = prover
        self._nesting: Counter[str] = Counter()
        self._proved: dict[Term, list[tuple[tuple[Term, ...], Proof]]] = {}
        self._failed: set[tuple[Term, frozenset[Term]]] = set()

    @abstractmethod
    def _by_shape(self, goal: Goal) -> Proof | None:
        """For a goal that has not been met before."""

    @contextmanager
    def nested(self, work: str) -> Iterator[int]:
        """Counts how many pieces of one kind of work are waiting for each other."""
        self._nesting[work] += 1
        try:
            yield self._nesting[work]
        finally:
            self._nesting[work] -= 1

    def depth(self, work: str) -> int:
        return self._nesting[work]

    def forget_failures(self) -> None:
        self._failed = set()

    def __call__(self, goal: Goal) -> Proof | None:
        if proof := already_known(goal) or self._remembered(goal):
            return proof
        # The facts about plain means that are added on the way seldom help, and would defeat the memory.
        case = goal.conclusion, frozenset(h for h in goal.hypotheses if _is_assumption(h))
        if case in self._failed or self.prover.exhausted:
            return None
        self.prover.work += 1
        self._failed.add(case)  # this also stops the work from going round in a circle
        with suppress(Rejected):
            proof = self._by_shape(goal)
        if proof is not None:
            self._failed.discard(case)
            self._proved.setdefault(goal.conclusion, []).append((goal.hypotheses, proof))
        return proof

    def _remembered(self, goal: Goal) -> Proof | None:
        for hypotheses, proof in self._proved.get(goal.conclusion, ()):
            if {*hypotheses} <= {*goal.hypotheses}:
                return proof if hypotheses == goal.hypotheses else Proof("weaken", (hypotheses,), (proof,))
        return None

    def have(self, draft: Draft, *facts: Term) -> bool:
        return all(draft.have(fact, self) for fact in facts)

    def define(self, draft: Draft, *terms: Term) -> bool:
        """See to it that the terms are known to be defined."""
        needs = [defined(term) for term in terms if not always_defined(term)]
        return all(already_known(Goal(draft.goal.hypotheses, need)) or draft.have(need, self) for need in needs)

    def define_parts(self, draft: Draft, *terms: Term) -> bool:
        """Those that algebra treats as unknowns."""
        parts = [atom for term in terms for atom in atoms(term) if is_aggregate(atom) or atom.op == "ind"]
        return self.define(draft, *parts)

    def apply(self, draft: Draft, rule: str, *arguments: Argument, by: Solver | None = None) -> bool:
        return draft.apply(rule, *arguments, by=by or self)

    def take(self, draft: Draft, fact: Fact) -> bool:
        return fact.take(draft, self)

    def keep(self, draft: Draft, side_work: Draft, fact: Term) -> bool:
        """Add a fact that the side work has reached."""
        proof = self.finished(side_work, fact)
        return proof is not None and draft.have(fact, lambda _: _since(side_work, draft, proof))

    def remember(self, side_work: Draft, fact: Term) -> bool:
        """Keep its proof, so that it can be added later wherever the side work's hypotheses hold."""
        if proof := self.finished(side_work, fact):
            self._proved.setdefault(fact, []).append((side_work.start.hypotheses, proof))
        return proof is not None

    def finished(self, side_work: Draft, fact: Term) -> Proof | None:
        last = self(Goal(side_work.goal.hypotheses, fact))
        return last and side_work.finish(last)

    def keep_for_all(
        self, draft: Draft, index: Term, domain: Term, side_work: Draft, fact: Term, guards: Sequence[Term] = ()
    ) -> bool:
        """The same for side work at an arbitrary member of a domain that meets the guards."""
        if (proof := self.finished(side_work, fact)) is None:
            return False
        proof = _since(side_work, draft, proof)
        for _ in guards:
            proof = Proof("suppose", (), (proof,))
        claim = for_all(index.name, domain, provided(guards, fact))

        def by(goal: Goal) -> Proof | None:
            return proof if goal.conclusion is claim.body else self(goal)

        return draft.have(claim, lambda goal: attempt(goal, "fix", index, by=by))

    def chain(self, draft: Draft, *sides: Term, signs: Sequence[str] = (), sign: str = "==") -> bool:
        """Add how the ends of a chain compare. Its links are equations, unless `signs` says otherwise."""
        steps = [(b, own) for a, b, own in zip(sides, sides[1:], signs or ["=="] * len(sides)) if a is not b]
        if not steps:
            return self.have(draft, relation(sides[0], sign, sides[-1]))
        chain = Term("chain", (sides[0], *(side for side, _ in steps)), tuple(own for _, own in steps))
        return draft.have(relation(sides[0], sign, sides[-1]), lambda goal: attempt(goal, "transitive", chain, by=self))

    def lemma(self, draft: Draft, conditions: Sequence[Term], claim: Term, parts: Sequence[Term]) -> bool:
        """Add a claim that follows from the conditions whatever numbers these parts stand for."""
        kept = dict.fromkeys(part for part in parts if literal(part) is None)
        names = {part: variable(f"x_{place}") for place, part in enumerate(kept)}
        *given, general = (_with(term, names) for term in (*conditions, claim))
        return self.instance(draft, given, general, {name.name: part for part, name in names.items()})

    def instance(self, draft: Draft, given: Sequence[Term], claim: Term, values: dict[str, Term]) -> bool:
        """Prove a scalar statement, or look its proof up, and add an instance of it."""
        goal = Goal((), claim).assuming(*given)
        if not (proof := self.scalar_lemma(goal, LEMMA_STEPS)):
            return False
        arguments = goal.hypotheses, claim, pairs(values)
        return draft.apply("instance", *arguments, by=lambda left: proof if left == goal else self(left))

    def scalar_lemma(self, goal: Goal, steps: float) -> Proof | None:
        """A proof that cites no lemma serves in any later search too."""
        if goal not in _LEMMAS and is_scalar(goal.conclusion, *goal.hypotheses):
            proof = EVIDENT if is_evident(goal) else self.prover.scalars.search.solve(goal, steps)
            if proof is not None and all(step not in ("lemma", "family_lemma") for step in _rules(proof)):
                _LEMMAS[goal] = proof
            return proof
        return _LEMMAS.get(goal)

    def equate(self, draft: Draft, known: Term, other: Term, by: Solver | None = None) -> bool:
        """Two means or sums, of which the first is defined, are equal because their bodies are."""

        def by_bodies(goal: Goal) -> Proof | None:
            return attempt(goal, "congruent", by=lambda left: self.opened(left, by or self))

        return known is other or draft.have(relation(known, "==", other), by_bodies)

    def linearly(self, draft: Draft, fact: Term, claim: Term) -> bool:
        """Add a relation whose gap is a multiple of a fact's, by a number that is positive for an inequality."""
        if claim in draft.goal.hypotheses:
            return True
        gaps = [high - low for low, _, high in map(ordered, (fact, claim))]
        if literal(ratio := multiplied_out(gaps[1] / gaps[0])) is None:
            return False
        inner = aside(draft)
        same = relation(gaps[1], "==", ratio * gaps[0])
        parts = [*fact.sides, *claim.sides]
        return (
            self.have(inner, same) and self.lemma(inner, [fact, same], claim, parts) and self.keep(draft, inner, claim)
        )

    def mass(self, draft: Draft, law: Term) -> Term | None:
        """The mean of 1, which is shown to be 1."""
        one = mean_of(ONE, variable(fresh(OUTCOME.name, law.free)), law)
        return one if self.have(draft, relation(one, "==", ONE)) else None

    def opened(self, goal: Goal, by: Solver) -> Proof | None:
        """Fix the conclusion's indices and suppose its guards, and hand over what is left."""
        conclusion = goal.conclusion
        if conclusion.op == "implies":
            return attempt(goal, "suppose", by=lambda left: self.opened(left, by))
        if conclusion.op != "all":
            return by(goal)
        return attempt(goal, "fix", new_index(Draft(goal), conclusion), by=lambda left: self.opened(left, by))


def _since(side_work: Draft, draft: Draft, proof: Proof) -> Proof:
    """The side work's proof, without whatever the draft has gained since that work began."""
    start, now = side_work.start.hypotheses, draft.goal.hypotheses
    return proof if start[: len(now)] == now else Proof("weaken", (start,), (proof,))


def _rules(proof: Proof) -> set[str]:
    seen, pending = {proof}, [proof]
    while pending:
        new = {*pending.pop().children} - seen
        seen |= new
        pending += new
    return {step.rule for step in seen}


def _is_assumption(hypothesis: Term) -> bool:
    return hypothesis.op != "chain" or not (means := means_in(hypothesis)) or any(mean.domain.args for mean in means)


def _with(term: Term, names: dict[Term, Term]) -> Term:
    if term in names or not term.args:
        return names.get(term, term)
    return rebuilt(term, (_with(arg, names) for arg in term.args))
