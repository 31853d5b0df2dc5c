"""Sums over tuples, by their last entry and by induction on their length."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal, said_to_be_defined
from proofcheck.kernel.language.terms import ONE, ZERO, Term, bind, body_at, call, relation, subterms, total, variable
from proofcheck.prove.plans import Draft, attempt, instance
from proofcheck.prove.sums.prover import Limits, Prover, new_index
from proofcheck.prove.sums.scalars import already_known
from proofcheck.prove.sums.shapes import aggregates_in, canonical, integer_value, ordered, replaced
from proofcheck.symbolic.simplify import normal_form

from .members import known_from
from .reduction import equal, plainly_holds, reduced

MAX_LENGTH = 6  # of the tuples whose sums are written out
MAX_VALUES = 6  # of a last entry, for its sum to be written out


def _sums_over_tuples(goal: Goal, limits: Limits) -> list[Term]:
    sums = (term for term in aggregates_in(goal.conclusion) if term.op == "sum" and limits.works_on(term))
    return [term for term in sums if term.domain.op == "tuples"]


def _few_values(domain: Term) -> list[Term] | None:
    """The members of a short range, spelled as the rule `unroll` spells them."""
    count = integer_value(domain.upper - domain.lower + 1) if domain.op == "range" else None
    return [domain.lower + k if k else domain.lower for k in range(count)] if count and count <= MAX_VALUES else None


# The last entry


def by_shorter_tuples(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """Where the tuples are short, or a little longer than others that the goal speaks of."""

    def is_wanted(term: Term) -> bool:
        parts = subterms(draft.goal.conclusion, *draft.goal.hypotheses)
        lengths = {ZERO, *(part.right for part in parts if part.op == "tuples")}
        return any(0 < (integer_value(term.domain.right - other) or 0) <= MAX_LENGTH for other in lengths)

    return _by_splitting(prover, draft, limits, is_wanted)


def by_last_entry(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """Where the terms name the last entry."""

    def is_wanted(term: Term) -> bool:
        return call("at", variable(term.index), term.domain.right) in subterms(term.body)

    return _by_splitting(prover, draft, limits.without("last entry"), is_wanted)


def _by_splitting(prover: Prover, draft: Draft, limits: Limits, is_wanted: Callable[[Term], bool]) -> Proof | None:
    if not (terms := _sums_over_tuples(draft.goal, limits)):
        return None
    start, known = draft.fork(), known_from(draft.goal.hypotheses)
    chosen = [
        term for term in terms if plainly_holds(relation(term.domain.right, "==", ZERO), known) or is_wanted(term)
    ]
    for term in chosen if "counting" not in limits.spent else ():
        _add_count(prover, start, term.domain)
    trial = Draft(start.goal)
    values = {canonical(term): value for term in chosen if (value := _split(prover, trial, term))}
    # The facts that give these values would only be in the way.
    goal = Goal(start.goal.hypotheses, replaced(draft.goal.conclusion, values))
    if not values or (proof := prover.prove(goal, limits.without("length"))) is None:
        return None
    trial.have(goal.conclusion, lambda _: Proof("weaken", (goal.hypotheses,), (proof,)))
    return start.close(lambda _: trial.close(prover.scalar))


def _split(prover: Prover, draft: Draft, term: Term) -> Term | None:
    """Add the sum's value, as a sum over all entries but the last."""
    known, length = known_from(draft.goal.hypotheses), term.domain.right
    is_empty = plainly_holds(relation(length, "==", ZERO), known)
    rule = ("no_entries", term) if is_empty else ("last_entry", term, normal_form(length - 1))
    if not draft.apply(*rule, by=prover.plainly):
        return None
    value = draft.goal.hypotheses[-1].right
    if not is_empty and (entries := _few_values(term.domain.left)):
        written = bind("sum", value.index, value.domain, total([body_at(value.body, entry) for entry in entries]))
        if not draft.have(relation(value, "==", written), partial(_by_unrolling, prover, len(entries))):
            return None
        value = written
    simpler = reduced(value, known)
    return simpler if simpler is value or draft.have(relation(value, "==", simpler), partial(equal, prover)) else None


def _by_unrolling(prover: Prover, count: int, goal: Goal) -> Proof | None:
    """Two sums are equal, since the terms of one are short sums that the other writes out."""

    def each(left: Goal) -> Proof | None:
        if left.conclusion.op == "all":
            return attempt(left, "fix", new_index(left, left.conclusion.index), by=each)
        draft, inner = Draft(left), left.conclusion.left
        if inner.op == "sum" and prover.define(draft, inner):
            draft.apply("unroll", inner, count, by=prover.plainly)
        return draft.close(lambda last: already_known(last) or prover.plainly(last))

    return attempt(goal, "congruent", by=each)


def _add_count(prover: Prover, draft: Draft, tuples: Term) -> None:
    """Add the number of the tuples that are one shorter: a term that the last entry adds is counted so many times."""
    entries, length = tuples.left, normal_form(tuples.right - 1)
    if entries.op != "range" or not length.free:
        return
    n, size = new_index(draft.goal, "n"), normal_form(entries.upper - entries.lower + 1)
    count = relation(bind("sum", "w", call("tuples", entries, n), ONE), "==", size**n)
    ends = [h for h in known_from(draft.goal.hypotheses) if h.op != "member" and h.free <= entries.free]
    general = Goal((), count).assuming(*ends, call("integer", n), relation(n, ">=", ZERO))
    if proof := attempt(general, "induction", n, ZERO, by=prover.within(Limits().aside("counting", "length"))):
        draft.follow(
            instance(general, {n.name: length}), lambda left: proof if left == general else prover.plainly(left)
        )


# Induction on the length


def by_closed_form(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """Where the sum over the tuples has no other to be compared with, induction is the likeliest way."""
    if len(terms := _sums_over_tuples(draft.goal, limits)) != 1:
        return None
    facts = [fact for fact in draft.start.hypotheses if not said_to_be_defined(fact)]
    alike = [part for part in subterms(draft.goal.conclusion, *facts) if terms[0].domain in part.args]
    return by_length(prover, draft, limits) if alike == terms else None


def by_length(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    goal, inner = draft.start, prover.within(limits.aside("length", "induction"))
    for n in dict.fromkeys(term.domain.right for term in _sums_over_tuples(goal, limits)):
        for start in _starts(goal, n) if n.op == "variable" and not limits.under else ():
            if proof := attempt(goal, "induction", n, start, by=inner):
                return proof
    return None


def _starts(goal: Goal, n: Term) -> Iterator[Term]:
    """The lower bounds that the hypotheses put on n, the latest first."""
    for low, sign, high in (ordered(h) for h in reversed(goal.hypotheses) if h.op == "chain"):
        if high is n and sign == "<=" and n.name not in low.free:
            yield low
