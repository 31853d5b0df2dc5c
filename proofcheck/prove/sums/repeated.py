"""Nested sums of a term that is free of the inner indices, over ranges that may be empty."""

from __future__ import annotations

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import ONE, ZERO, Term, bind, call, relation
from proofcheck.prove.plans import Draft, attempt

from .prover import Limits, Prover, new_index
from .shapes import aggregates_in, canonical, replaced
from .termwise import by_restating, compare, count


def by_repeated_terms(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """Write each such sum as its term times the number of its members."""
    trial, table = draft.fork(), {}
    for term in filter(limits.works_on, aggregates_in(draft.goal.conclusion)):
        if _flattens(term) and _add_value(prover, trial, term):
            table[canonical(term)] = _counted(term)
    return by_restating(prover, trial, limits.aside("repeated terms"), table) if table else None


def _flattens(term: Term) -> bool:
    """Whether it holds sums, and counting removes them all."""
    return term.op == "sum" and bool(aggregates_in(term.body)) and not aggregates_in(_counted(term.body))


def _repeats(term: Term) -> bool:
    return term.op == "sum" and term.domain.op == "range" and term.index not in term.body.free


def _size(domain: Term) -> Term:
    return domain.upper - domain.lower + 1


def _counted(term: Term) -> Term:
    if _repeats(term):
        return _counted(term.body) * call("max", ZERO, _size(term.domain))
    if term.op == "sum":
        return bind("sum", term.index, term.domain, _counted(term.body))
    table = {canonical(inner): _counted(inner) for inner in aggregates_in(term) if inner.op == "sum"}
    return replaced(term, table) if table else term


def _add_values(prover: Prover, draft: Draft, term: Term) -> bool:
    return all(_add_value(prover, draft, part) for part in aggregates_in(term) if _counted(part) is not part)


def _add_value(prover: Prover, draft: Draft, term: Term) -> bool:
    """Add that the sum equals its counted form."""

    def inside(goal: Goal) -> Proof | None:
        if goal.conclusion.op != "all":
            return prover.plainly(goal)
        return attempt(goal, "fix", new_index(goal, goal.conclusion.index), by=at_member)

    def at_member(goal: Goal) -> Proof | None:
        inner = Draft(goal)
        return inner.close(prover.plainly) if _add_values(prover, inner, goal.conclusion) else None

    if not _repeats(term):
        other = _counted(term)
        sides = ((ONE, term),), "==", ((ONE, other),)
        return prover.define(draft, term) and prover.define(draft, other) and draft.apply("termwise", *sides, by=inside)
    ones = bind("sum", term.index, term.domain, ONE)
    return (
        _add_values(prover, draft, term.body)
        and _add_size(prover, draft, ones)
        and (term.body is ONE or compare(prover, draft, ((-ONE, term), (term.body, ones)), "=="))
        and draft.have(relation(term, "==", _counted(term)), prover.plainly)
    )


def _add_size(prover: Prover, draft: Draft, ones: Term) -> bool:
    size = _size(ones.domain)

    def in_case(goal: Goal) -> Proof | None:
        case = Draft(goal)
        if not count(prover, case, ones):
            compare(prover, case, ((ONE, ones),), "==")
        return case.close(prover.plainly)

    fact = relation(ones, "==", call("max", ZERO, size))
    return prover.define(draft, ones) and draft.have(
        fact, lambda goal: attempt(goal, "split", size, ("<", ">="), by=in_case)
    )
