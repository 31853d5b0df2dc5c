"""Small steps that need no search: terms are defined, and a conclusion is a sum of non-negative parts."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from proofcheck.kernel.algebra.normal import DefinitionNeeded, SignNeeded
from proofcheck.kernel.algebra.signs import difference
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal, defined
from proofcheck.kernel.language.terms import LINE, ONE, ZERO, Term, call, relation, substitute, variable
from proofcheck.kernel.translation.vectors import DIMENSION
from proofcheck.prove.plans import EVIDENT, Draft, Plan, Solver, attempt, is_evident, pairs
from proofcheck.prove.sums.congruence import equate
from proofcheck.prove.sums.prover import Prover, new_index
from proofcheck.prove.sums.scalars import already_known
from proofcheck.prove.sums.shapes import atoms, canonical_atoms

from .coordinates import has_vectors, light, squared_vector, with_plain_times

A, B, C, D = map(variable, "abcd")  # of the general facts that `infer` applies
Part = tuple[Term, Term]  # a multiplier and a hypothesis; for a multiple of a square, the hypothesis is `v == v`


def evidently(goal: Goal) -> Proof | None:
    """At once, or from the light hypotheses."""
    kept = light(goal.hypotheses)
    if (proof := already_known(goal)) or not is_evident(Goal(kept, goal.conclusion)):
        return proof
    return EVIDENT if kept == goal.hypotheses else Proof("weaken", (kept,), (EVIDENT,))


def in_turn(first: Solver, last: Solver, conclusion: Term) -> Solver:
    """`last` for the goals that have this conclusion, and `first` for the others."""
    return lambda goal: last(goal) if goal.conclusion is conclusion else first(goal)


def first_proof(attempts: Iterable[Callable[[], Proof | None]]) -> Proof | None:
    """One that needs no cases, if there is one. Or else the simplest `SignNeeded` is raised."""
    needs = []
    for one in attempts:
        try:
            if proof := one():
                return proof
        except SignNeeded as need:
            needs.append(need)
    if needs:
        raise min(needs, key=lambda need: len(need.poly))
    return None


class Steps:
    def __init__(self, prover: Prover) -> None:
        self.prover = prover

    def routine(self, goal: Goal) -> Proof | None:
        """An identity, a sign of some parameters, or that a term is defined."""
        if proof := already_known(goal):
            return proof
        if goal.conclusion.op == "all":
            return attempt(goal, "fix", new_index(goal, goal.conclusion.index), by=self.routine)
        if goal.conclusion.op not in ("chain", "integer"):
            return self.prover.plainly(goal)
        draft = self.prover.draft(goal)
        if not self.ready(draft, *goal.conclusion.args):
            return None
        return draft.close(evidently) or draft.close(self._by_scalars)

    def _by_scalars(self, goal: Goal) -> Proof | None:
        """From the light hypotheses, and those that say nothing of vectors that the conclusion does not speak of."""
        own, kept = canonical_atoms(goal.conclusion), light(goal.hypotheses)
        links = [h for h in goal.hypotheses if h.op == "chain" and h not in kept]
        kept += tuple(h for h in links if own.issuperset(filter(has_vectors, canonical_atoms(h))))
        return attempt(goal, "weaken", kept, by=self.prover.plainly)

    def absurd(self, goal: Goal) -> Proof | None:
        """The light hypotheses cannot all hold, once it is said that squared norms are not negative."""
        draft = Draft(goal)
        for term in (part for h in light(goal.hypotheses) for part in atoms(h)):
            self.not_negative(draft, term)
        return draft.close(evidently)

    def ready(self, draft: Draft, *terms: Term) -> bool:
        """Add light facts until the terms have normal forms, or lack nothing but a sign that is not routine."""
        for term in terms:
            while (lack := _lack(draft.goal, term)) is not None:
                before = draft.goal
                if isinstance(lack, DefinitionNeeded) and not self.define(draft, lack.term):
                    return False
                for atom, _ in lack.poly.generators if isinstance(lack, SignNeeded) else ():
                    self.not_negative(draft, atom.term)
                if draft.goal == before:
                    break
        return True

    def define(self, draft: Draft, term: Term) -> bool:
        if draft.have(defined(term), already_known):
            return True
        if term.op in ("sum", "tuple") and term.domain.op == "range":
            return draft.apply("summable", term, by=self.routine)
        if (plain := with_plain_times(term)) is not term and self.define(draft, plain):
            equate(self.prover, draft, plain, term)
        return self.prover.define(draft, term) and draft.have(defined(term), already_known)

    def not_negative(self, draft: Draft, term: Term) -> None:
        """If it is a squared norm, say so."""
        if squared_vector(term) and not evidently(Goal(draft.goal.hypotheses, relation(ZERO, "<=", term))):
            draft.apply("termwise", (), "<=", ((ONE, term),), by=self.routine)

    def general(self, goal: Goal) -> Proof | None:
        """A small fact about reals. There are few of them, so each is proved once."""
        if goal not in _GENERAL and (proof := EVIDENT if is_evident(goal) else self.prover.solve(goal)):
            _GENERAL[goal] = proof
        return _GENERAL.get(goal)

    def infer(self, goal: Goal, conditions: Sequence[Term], claim: Term, *values: Term) -> Proof | None:
        """The conclusion is the claim, with the values for a, b, c, d. The conditions are hypotheses, or routine."""
        general, at = Goal(tuple(conditions), claim), dict(zip("abcd", values))

        def each(left: Goal) -> Proof | None:
            return self.general(left) if left == general else self.routine(left)

        return attempt(goal, "instance", general.hypotheses, claim, pairs(at), by=each)

    def follows(self, draft: Draft, conditions: Sequence[Term], claim: Term, *values: Term) -> bool:
        """As `infer`, but the claim becomes a hypothesis."""
        fact = substitute(claim, dict(zip("abcd", values)))
        return draft.have(fact, lambda goal: self.infer(goal, conditions, claim, *values))

    def added_up(self, goal: Goal, parts: Sequence[Part]) -> Proof | None:
        """The gap between the sides is identically the sum of the parts. If it is strict, so is the first part."""
        if not parts:
            return self.routine(goal)
        (multiplier, fact), sign = parts[0], goal.inequality()[1]
        if fact.left is fact.right and fact.sign == "==":
            conditions, product = [relation(C, ">=", ZERO)], C * A**2
        else:
            link = relation(A, fact.sign, B)
            conditions = [link] if fact.sign == "==" else [relation(C, sign, ZERO), link]
            product = C * difference(link)[0]
        values = (*fact.sides, multiplier)
        draft = Draft(goal, Plan("parts", (substitute(product, dict(zip("abc", values))),)))
        first = self.infer(draft.holes[0], conditions, relation(product, sign, ZERO), *values)
        rest = first and self.added_up(draft.goal, parts[1:])
        return draft.finish(first, rest) if first and rest else None

    def are_vectors(self, draft: Draft, *points: Term) -> bool:
        """That tuples of coordinates are among the points at which a function's properties hold."""
        for point in (point for point in points if point.op == "tuple"):
            space = call("tuples", LINE, DIMENSION)
            if not (self.define(draft, point) and draft.have(call("member", point, space), self._is_a_tuple)):
                return False
        return True

    def _is_a_tuple(self, goal: Goal) -> Proof | None:
        draft, (point, space) = Draft(goal), goal.conclusion.args
        spelled = draft.apply("spell_out", point, DIMENSION, by=self.routine)
        return (
            draft.close(already_known) if spelled and draft.apply("assemble", point, space, by=self.routine) else None
        )


_GENERAL: dict[Goal, Proof] = {}


def _lack(goal: Goal, term: Term) -> Rejected | None:
    try:
        Goal(light(goal.hypotheses), goal.conclusion).context.normal(term)
    except Rejected as error:
        return error
    return None
