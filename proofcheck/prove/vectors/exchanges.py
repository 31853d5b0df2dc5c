"""Linearity: moving a fixed vector, or a finite sum, into a mean."""

from __future__ import annotations

from functools import partial

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal, said_to_be_defined
from proofcheck.kernel.language.conditions import for_all
from proofcheck.kernel.language.terms import ONE, Term, bind, body_at, relation, subterms
from proofcheck.kernel.rules.sums import Combination, weighted
from proofcheck.kernel.translation.surroundings import OUTCOMES
from proofcheck.prove.plans import Draft, Solver, attempt
from proofcheck.prove.sums.prover import new_index
from proofcheck.prove.sums.shapes import aggregates_in, over_space, space_of

from .coordinates import is_average
from .steps import A, B, C, Steps, in_turn


def add_combination(steps: Steps, draft: Draft, term: Term, pairs: Combination) -> bool:
    """Add that a sum or an integral is the combination of others that its body is."""
    if not steps.ready(draft, *(part for pair in pairs for part in pair)):
        return False
    if term.op == "integral" and not draft.apply("dominated", term, pairs, pairs, by=steps.routine):
        return False
    return steps.ready(draft, term) and draft.apply("termwise", ((ONE, term),), "==", pairs, by=steps.routine)


def add_exchanged(steps: Steps, draft: Draft, outer: Term, member: Term, pairs: Combination) -> Term | None:
    """At the member, the outer sum's body is this combination. Add `outer == other`, where `other` sums inside."""
    index = new_index(Goal(draft.goal.hypotheses, relation(member, "==", weighted(pairs))), "j")
    inner = bind(pairs[0][1].op, index.name, pairs[0][1].domain, weighted(pairs, index))
    link = relation(inner, "==", body_at(outer, member))
    clause, whole = for_all(member.name, outer.domain, link), bind("sum", member.name, outer.domain, inner)

    def at_member(goal: Goal, by: Solver) -> Proof | None:
        if goal.conclusion.op != "all":
            return steps.routine(goal)
        return attempt(goal, "fix", member, by=in_turn(steps.routine, by, body_at(goal.conclusion, member)))

    def linear(goal: Goal) -> Proof | None:
        step = steps.prover.draft(goal)
        if not add_combination(steps, step, inner, pairs):
            return None
        equal = [relation(A, "==", B), relation(B, "==", C)], relation(A, "==", C)
        return step.close(lambda last: steps.infer(last, *equal, inner, weighted(pairs), link.right))

    def recalled(goal: Goal) -> Proof | None:
        step = steps.prover.draft(goal)
        step.apply("specialise", clause, (member,), by=steps.routine)
        return step.close(steps.routine)

    each = partial(at_member, by=recalled)
    done = (
        draft.have(clause, partial(at_member, by=linear))
        and all(draft.apply("summable", term, by=each) for term in (whole, outer))
        and draft.apply("termwise", ((ONE, whole),), "==", ((ONE, outer),), by=each)
        and draft.apply("exchange", whole, by=steps.routine)
    )
    other, equal = draft.goal.hypotheses[-1].right, ([relation(A, "==", B), relation(A, "==", C)], relation(B, "==", C))
    return other if done and steps.follows(draft, *equal, whole, outer, other) else None


def exchange_means(steps: Steps, draft: Draft) -> bool:
    """Where the conclusion has the mean of a sum's function, as Jensen's does, write each sum of means as a mean."""
    outer, before = aggregates_in(draft.goal.conclusion), draft.goal
    inside = {
        space_of(part) for mean in outer if mean.domain is OUTCOMES for part in subterms(mean) if is_average(part)
    }
    solved = [h.left for h in before.hypotheses if h.op == "chain" and h.sign == "==" and not said_to_be_defined(h)]
    for term in (term for term in outer if term.op == "sum" and space_of(term) in inside and term not in solved):
        member, trial = new_index(draft.goal, "i0"), draft.fork()
        body = over_space(body_at(term, member), ("integral", OUTCOMES))
        pairs = (*body.pairs, (body.rest, bind("integral", "ω", OUTCOMES, ONE)))
        if body.pairs and add_exchanged(steps, trial, term, member, pairs):
            trial.apply("weaken", (*draft.goal.hypotheses, trial.goal.hypotheses[-1]), by=steps.routine)
            draft.adopt(trial)
    return draft.goal != before
