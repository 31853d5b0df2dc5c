"""Sums over tuples, by their last entry and by induction on their length."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import (
    ZERO,
    Term,
    call,
    relation,
    subterms,
    variable,
)
from proofcheck.prove.plans import Draft, attempt
from proofcheck.prove.sums.prover import Limits, Prover
from proofcheck.prove.sums.shapes import aggregates_in, canonical, integer_value, ordered, replaced
from proofcheck.symbolic.simplify import normal_form

from .members import known_from
from .reduction import add_reduced, builds_a_tuple, by_reducing, equal, plainly_holds, reduced

MAX_LENGTH = 4  # of the tuples whose sums are written out


def by_reduction(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """Reduce the conclusion; or else the facts, such as an instance of a lemma."""
    if builds_a_tuple(draft.goal.conclusion) and (proof := by_reducing(prover, draft.goal, prover.within(limits))):
        return draft.finish(proof)
    for fact in draft.goal.hypotheses if not limits.under else ():
        if fact.op == "chain" and fact.left is not fact.right and builds_a_tuple(fact):
            add_reduced(prover, draft, fact)
    return None


def _sums_over_tuples(goal: Goal, limits: Limits) -> list[Term]:
    sums = (term for term in aggregates_in(goal.conclusion) if term.op == "sum" and limits.works_on(term))
    return [term for term in sums if term.domain.op == "tuples"]


def _with_values(prover: Prover, draft: Draft, limits: Limits, values: dict[Term, Term]) -> Proof | None:
    """Prove the conclusion with these values for its sums. The facts that give them would only be in the way."""
    goal = Goal(draft.start.hypotheses, replaced(draft.goal.conclusion, values))
    if not values or (proof := prover.prove(goal, limits)) is None:
        return None
    draft.have(goal.conclusion, lambda _: Proof("weaken", (goal.hypotheses,), (proof,)))
    return draft.close(prover.scalar)


def _is_near_shorter(term: Term, goal: Goal) -> bool:
    """Whether its tuples are short, or a little longer than others that the goal speaks of."""
    lengths = [part.right for part in subterms(goal.conclusion, *goal.hypotheses) if part.op == "tuples"]
    return any(0 < (integer_value(term.domain.right - other) or 0) <= MAX_LENGTH for other in (ZERO, *lengths))


def _names_last_entry(term: Term, goal: Goal) -> bool:
    return call("at", variable(term.index), term.domain.right) in subterms(term.body)


def by_shorter_tuples(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    return _split(prover, draft, limits, _is_near_shorter)


def by_last_entry(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    return _split(prover, draft, limits.without("last entry"), _names_last_entry)


def _split(prover: Prover, draft: Draft, limits: Limits, is_wanted: Callable[[Term, Goal], bool]) -> Proof | None:
    """Sum over all entries but the last, and then over that one."""
    if not (terms := _sums_over_tuples(draft.goal, limits)):
        return None
    trial, values, known = Draft(draft.goal), {}, known_from(draft.goal.hypotheses)
    for term in terms:
        length = term.domain.right
        if plainly_holds(relation(length, "==", ZERO), known):
            split = trial.apply("no_entries", term, by=prover.plainly)
        else:
            shorter = normal_form(length - 1)
            split = is_wanted(term, draft.goal) and trial.apply("last_entry", term, shorter, by=prover.plainly)
        if split:
            value = trial.goal.hypotheses[-1].right
            simpler = values[canonical(term)] = reduced(value, known)
            if simpler is not value and not trial.have(relation(value, "==", simpler), partial(equal, prover)):
                return None
    proof = _with_values(prover, trial, limits.without("length"), values)
    return proof and draft.finish(proof)


def _starts(goal: Goal, n: Term) -> Iterator[Term]:
    """The lower bounds that the hypotheses put on n, the latest first."""
    for low, sign, high in (ordered(h) for h in reversed(goal.hypotheses) if h.op == "chain"):
        if high is n and sign == "<=" and n.name not in low.free:
            yield low


def by_length(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """Induction on the length of the tuples."""
    goal, inner = draft.start, prover.within(limits.without("length", "induction"))
    for n in dict.fromkeys(term.domain.right for term in _sums_over_tuples(goal, limits)):
        for start in _starts(goal, n) if n.op == "variable" and not limits.under else ():
            if proof := attempt(goal, "induction", n, start, by=inner):
                return proof
    return None
