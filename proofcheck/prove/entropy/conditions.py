"""The conditions of the lemmas on entropy, which are all of a few kinds and need no search."""

from __future__ import annotations

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal, said_to_be_defined
from proofcheck.kernel.language.terms import Term, bind, body_at, call, entry, relation, variable
from proofcheck.kernel.translation.probability import LEAST_CHANCE
from proofcheck.kernel.translation.surroundings import OUTCOME, OUTCOMES
from proofcheck.prove.plans import EVIDENT, Draft, attempt, is_evident
from proofcheck.prove.sums.prover import Limits, Prover, new_index
from proofcheck.prove.sums.scalars import already_known

MU = Term("space", (), "mu")


def is_least_chance(condition: Term) -> bool:
    return condition.op == "all" and condition.body.op == "chain" and condition.body.right is LEAST_CHANCE


def _is_product_rule(link: Term) -> bool:
    return link.op == "chain" and link.left.op == "integral" and link.left.body.op == link.right.op == "mul"


def _substitution(values: dict[str, Term]) -> tuple[tuple[Term, Term], ...]:
    """In the lemmas, a, b, c and d are variables on the space of mu, and p is a family of probabilities."""
    patterns = {name: entry(name, OUTCOME) for name in "abcd"} | {"p": entry("p", variable("k"))}
    pairs = [(patterns.get(name) or variable(name), value) for name, value in values.items()]
    return (MU, OUTCOMES), (variable("eps"), LEAST_CHANCE), *pairs


class Citer:
    """Cites lemmas under the goal's first hypotheses alone, so that a condition that recurs is proved once."""

    def __init__(self, prover: Prover, start: Goal) -> None:
        self.prover, self.start = prover, start
        self._proofs: dict[Term, Proof | None] = {}

    def cite(self, draft: Draft, name: str, values: dict[str, Term]) -> bool:
        return draft.apply("family_lemma", name, _substitution(values), by=self.condition)

    def condition(self, goal: Goal) -> Proof | None:
        if known := already_known(goal):
            return known
        if goal.conclusion not in self._proofs:
            try:
                proof = self._proved(Goal(self.start.hypotheses, goal.conclusion))
            except Rejected:
                proof = None
            self._proofs[goal.conclusion] = proof and Proof("weaken", (self.start.hypotheses,), (proof,))
        return self._proofs[goal.conclusion]

    def _routine(self, goal: Goal) -> Proof | None:
        return self.prover.prove(goal, Limits().without("entropies", "theorems", "literal theorems"))

    def _proved(self, goal: Goal) -> Proof | None:
        if is_least_chance(goal.conclusion):
            return self._least_chance(goal)
        inner = goal.conclusion
        while inner.op == "all":
            inner = inner.body
        if _is_product_rule(inner):
            return self._factorised(goal)
        if inner.op != "implies":
            return self._routine(goal)
        plain = Goal((), goal.conclusion)
        proof = self._determined(plain, with_search=False)
        return Proof("weaken", ((),), (proof,)) if proof else self._determined(goal, with_search=True)

    def _least_chance(self, goal: Goal) -> Proof | None:
        """Fewer variables take their values at least as often as all of them do."""
        x, draft = new_index(goal, "x"), self.prover.draft(goal)
        finest = next(filter(is_least_chance, goal.hypotheses))
        fine, coarse = (body_at(body_at(it, x).left, OUTCOME).argument.left for it in (finest, goal.conclusion))
        if not (draft.apply("fix", x, by=self._routine) and draft.apply("specialise", finest, (x,), by=already_known)):
            return None
        substitution = _substitution({"d": fine, "a": coarse, "x": x})
        if not draft.apply("family_lemma", "coarser-chance", substitution, by=self._proved_here):
            return None
        facts = draft.goal.hypotheses[len(goal.hypotheses) :]
        return draft.close(lambda last: attempt(last, "weaken", facts, by=self.prover.scalar))

    def _factorised(self, goal: Goal) -> Proof | None:
        """Independent variables take two given values together with the product of the chances."""
        draft = self.prover.draft(goal)
        if not draft.apply("fix", new_index(goal, "x"), by=self._routine):
            return None
        both = body_at(draft.goal.conclusion.left, OUTCOME)
        events = call("independent", *(bind("mapping", OUTCOME.name, OUTCOMES, event) for event in both.args))
        return draft.close(self._plain) if draft.apply("factorise", events, by=self._routine) else None

    def _proved_here(self, goal: Goal) -> Proof | None:
        return already_known(goal) or self._proved(goal)

    def _determined(self, goal: Goal, with_search: bool) -> Proof | None:
        """For any two outcomes at which some tuples agree, another does."""
        draft = self.prover.draft(goal)
        while draft.goal.conclusion.op == "all":
            draft.apply("fix", new_index(draft.goal, draft.goal.conclusion.index), by=already_known)
        known = len(draft.goal.hypotheses)
        if not draft.apply("suppose", by=already_known):
            return None
        if not all(self._entry_by_entry(draft, link.left, link.right) for link in draft.goal.hypotheses[known:]):
            return None
        return draft.close(lambda last: self._agree(last, with_search))

    def _entry_by_entry(self, draft: Draft, a: Term, b: Term) -> bool:
        """Equal tuples have equal entries."""
        for place, (x, y) in enumerate(zip(a.args, b.args), 1) if a.op == "list" else ():
            looked_up = relation(call("at", a, place), "==", call("at", b, place))
            by_congruence = attempt(Goal((relation(a, "==", b),), looked_up), "congruent", by=self._plain)
            if by_congruence is None:
                return False
            steps = (
                Proof("weaken", ((relation(a, "==", b),),), (by_congruence,)),
                Proof("weaken", ((looked_up,),), (EVIDENT,)),
            )
            draft.have(relation(x, "==", y), lambda _, fact=looked_up, then=steps: Proof("have", (fact,), then))  # type: ignore[misc]
            if not self._entry_by_entry(draft, x, y):
                return False
        return True

    def _plain(self, goal: Goal) -> Proof | None:
        return already_known(goal) or (EVIDENT if is_evident(goal) else None)

    def _agree(self, goal: Goal, with_search: bool) -> Proof | None:
        link = goal.conclusion
        if known := already_known(goal):
            return known
        if link.left.op == link.right.op == "list" and not said_to_be_defined(link):
            return attempt(goal, "congruent", by=lambda part: self._agree(part, with_search))
        return self._plain(goal) or (self._routine(goal) if with_search else None)
