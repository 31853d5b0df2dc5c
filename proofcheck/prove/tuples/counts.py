"""A sum of integers is an integer, as the number of a tuple's ones is."""

from __future__ import annotations

from functools import partial

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.conditions import for_all, well_formed
from proofcheck.kernel.language.terms import Term, body_at, call, is_finite_aggregate, relation, written_out
from proofcheck.kernel.rules.aggregates import over
from proofcheck.prove.plans import Draft, attempt
from proofcheck.prove.sums.congruence import equate
from proofcheck.prove.sums.prover import Prover, new_index
from proofcheck.prove.sums.scalars import already_known
from proofcheck.prove.sums.shapes import aggregates_in, outer_parts

from .reduction import restated


def add_integrality(prover: Prover, draft: Draft) -> None:
    """For the sums that the conclusion wants to be integers, or rounds, or puts in a binomial coefficient."""
    for part in outer_parts(draft.goal.conclusion):
        for term in aggregates_in(part) if part.op in ("integer", "floor", "binomial") else ():
            if is_finite_aggregate(term) and term.domain.op == "range":
                draft.have(call("integer", term), partial(_by_partial_sums, prover, term))


def _by_partial_sums(prover: Prover, term: Term, goal: Goal) -> Proof | None:
    draft, m, (first, last) = Draft(goal), new_index(goal, "m"), term.domain.args
    each = for_all(term.index, term.domain, call("integer", term.body))
    partial_sums = for_all(m.name, call("range", first - 1, last), call("integer", over(term, first, m)))

    def by_induction(left: Goal) -> Proof | None:
        if m.name not in left.conclusion.free:
            return prover.plainly(left)
        return attempt(left, "induction", m, first - 1, by=partial(_one_more, prover, m))

    # With few hypotheses, the induction is the same one wherever this sum turns up.
    ends = [*well_formed(term.domain), relation(first - 1, "<=", last)]
    proved = (
        draft.have(each, prover.plainly)
        and all(draft.have(need, prover.plainly) for need in ends)
        and draft.apply("weaken", tuple(dict.fromkeys([*ends, each])), by=prover.plainly)
        and draft.have(partial_sums, lambda left: attempt(left, "fix", m, by=by_induction))
        and draft.apply("specialise", partial_sums, (last,), by=prover.plainly)
    )
    return draft.close(already_known) if proved else None


def _one_more(prover: Prover, m: Term, goal: Goal) -> Proof | None:
    """The first partial sum is empty, and each later one has one term more than the sum up to m."""
    draft, whole = Draft(goal), goal.conclusion.argument
    if not is_finite_aggregate(whole):
        return prover.plainly(goal)
    first, last = whole.domain.args
    if m.name in last.free:
        parts = [over(whole, first, m), body_at(whole, last)]
        written = (
            draft.apply("specialise", goal.hypotheses[-1], (), by=prover.plainly)
            and prover.define(draft, whole)
            and draft.apply("peel", whole, last, by=prover.plainly)
            and equate(prover, draft, over(whole, first, last - 1), parts[0])
        )
    else:
        parts, written = [], prover.define(draft, whole) and draft.apply("unroll", whole, 0, by=prover.plainly)
    value = written_out(whole.op, parts)
    return draft.close(lambda left: restated(left, [value], prover.plainly, prover.plainly)) if written else None
