"""Carrying the bounds that the hypotheses state through sums, means and unions of events.

This is the commonest step of a written proof, and needs no search. Events are left as the author spelled them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.conditions import inside
from proofcheck.kernel.language.terms import ONE, Term, bind, body_at, call, links, relation, substitute, total
from proofcheck.kernel.rules.sums import weighted
from proofcheck.prove.plans import Draft, attempt
from proofcheck.prove.sums.facts import Fact
from proofcheck.prove.sums.shapes import OPAQUE, aggregates_in, atoms, canonical_atoms, families_in, linear, ordered
from proofcheck.symbolic.simplify import build, normal_form

from .clerk import Clerk
from .linearity import average
from .recall import clauses, matching
from .shapes import is_mean, is_random, key, like, mean_of
from .steps import aside, new_index, under

MAX_ROUNDS = 7


class Bound(NamedTuple):
    value: Term
    add: Callable[[Clerk, Draft], object]  # the fact that the term is at most the value


def by_carrying(clerk: Clerk, draft: Draft) -> Proof | None:
    """Put bounds for the parts of the smaller side, and for the parts of those. Only what suffices is proved."""
    goal = draft.goal
    low, _, high = ordered(goal.conclusion)
    seen, parts, found = set(map(key, aggregates_in(high))), aggregates_in(low), dict[Term, Bound]()
    for _ in range(MAX_ROUNDS):
        bounds = {part: _bound(draft, part) or _by_terms(part, high) for part in parts if key(part) not in seen}
        if not (new := {part: bound for part, bound in bounds.items() if bound}):
            break
        found |= {relation(part, "<=", bound.value): bound for part, bound in new.items()}
        if _from(clerk, list(found), goal.assuming(*found)):
            return draft.close(partial(_from, clerk, list(found))) if _add_all(clerk, draft, found) else None
        seen.update(map(key, new))
        parts = aggregates_in(*(bound.value for bound in new.values()))
    return None


def _from(clerk: Clerk, facts: list[Term], goal: Goal) -> Proof | None:
    """With the hypotheses about the constants that these speak of."""
    named = canonical_atoms(goal.conclusion).union(*map(canonical_atoms, facts))
    plain = [h for h in goal.hypotheses if h.op in ("chain", "integer") and not aggregates_in(h)]
    kept = [h for h in plain if canonical_atoms(h) <= named]
    return clerk.prover.scalars.from_facts(goal, tuple(dict.fromkeys([*kept, *facts])), OPAQUE)


def _bound(draft: Draft, term: Term) -> Bound | None:
    if stated := next(_stated(draft, term), None):
        return stated
    if term.op == "ind":
        return _of_event(draft, term)
    if term.op == "sum":
        return _of_sum(draft, term)
    return _of_mean(draft, term) if is_mean(term) else None


def _by_terms(term: Term, high: Term) -> Bound | None:
    """A sum of constants that has been reached may be one on the larger side, in another spelling."""
    alike = [other for other in aggregates_in(high) if other.op == "sum" == term.op and other.domain is term.domain]
    if len(alike) != 1 or aggregates_in(term.body, alike[0].body):
        return None
    return Bound(
        alike[0], lambda clerk, draft: clerk.apply(draft, "termwise", ((ONE, term),), "<=", ((ONE, alike[0]),))
    )


def _stated(draft: Draft, term: Term) -> Iterator[Bound]:
    for clause in reversed(clauses(draft.goal.hypotheses, "chain")):
        low, sign, high = ordered(clause.link)
        is_alike = low.op == term.op and families_in(low) == families_in(term)
        if is_alike and low is not high and sign != "!=" and (fact := matching(clause, low, term)):
            yield Bound(ordered(fact.term)[2], partial(_recall, term, fact))


def _recall(term: Term, fact: Fact, clerk: Clerk, draft: Draft) -> bool:
    low, _, high = ordered(fact.term)
    return clerk.take(draft, fact) and clerk.chain(draft, term, low, high, signs=("==", "<="), sign="<=")


def _of_sum(draft: Draft, term: Term) -> Bound | None:
    """A count is at most the number of members, if nothing better is known."""
    i, there = under(draft, term)
    body = body_at(term, i)
    each = (
        _bound(there, body) or _of_addition(there, body) or (Bound(ONE, lambda *_: True) if body.op == "ind" else None)
    )
    if each is None:
        return None
    is_constant = i.name not in each.value.free and term.domain.op == "range"
    weight, larger = (
        (each.value, like(term, ONE)) if is_constant else (ONE, bind("sum", i.name, term.domain, each.value))
    )
    size = normal_form(term.domain.upper - term.domain.lower + 1) if is_constant else larger
    value = build("mul", weight, size)

    def add(clerk: Clerk, draft: Draft) -> bool:
        return (
            _add_for_all(clerk, draft, term, i, each)
            and (not is_constant or clerk.apply(draft, "count", larger))
            and clerk.apply(draft, "termwise", ((ONE, term),), "<=", ((weight, larger),))
            and clerk.chain(draft, term, weighted(((weight, larger),)), value, signs=("<=", "=="), sign="<=")
        )

    return Bound(value, add)


def _of_addition(draft: Draft, term: Term) -> Bound | None:
    bounds = [_bound(draft, arg) or _of_addition(draft, arg) for arg in term.args] if term.op == "add" else []
    found = {relation(arg, "<=", bound.value): bound for arg, bound in zip(term.args, bounds) if bound}
    if not found:
        return None
    value = total([bound.value if bound else arg for arg, bound in zip(term.args, bounds)])

    def add(clerk: Clerk, draft: Draft) -> bool:
        fits = clerk.define_parts(draft, term) and _add_all(clerk, draft, found)
        return fits and draft.have(relation(term, "<=", value), partial(_from, clerk, list(found)))

    return Bound(value, add)


def _add_all(clerk: Clerk, draft: Draft, found: dict[Term, Bound]) -> bool:
    return all(bound.add(clerk, draft) and clerk.have(draft, fact) for fact, bound in found.items())


def _add_for_all(clerk: Clerk, draft: Draft, binder: Term, index: Term, each: Bound) -> bool:
    there, fact = aside(draft, *inside(index, binder.domain)), relation(body_at(binder, index), "<=", each.value)
    return bool(each.add(clerk, there)) and clerk.keep_for_all(draft, index, binder.domain, there, fact)


def _of_mean(draft: Draft, mean: Term) -> Bound | None:
    outcome, there = under(draft, mean)
    body = body_at(mean, outcome)
    if not (each := next(_stated(there, body), None) or (_of_event(there, body) if body.op == "ind" else None)):
        return _exchanged(mean, outcome)
    form = linear(each.value, lambda part: part.operator.opaque and outcome.name in part.free)
    if any(outcome.name in part.free for part in (form.rest, *(weight for weight, _ in form.pairs))):
        return None
    pairs = tuple((weight, mean_of(part, outcome, mean.domain)) for weight, part in form.pairs)
    value = build("add", form.rest, weighted(pairs))

    def add(clerk: Clerk, draft: Draft) -> bool:
        def pointwise(goal: Goal) -> Proof | None:
            return clerk.opened(goal, at_outcome) if goal.conclusion.op == "all" else clerk(goal)

        def at_outcome(goal: Goal) -> Proof | None:
            inner, (at,) = Draft(goal), (h.left for h in goal.hypotheses[-1:])
            known = relation(body_at(mean, at), "<=", substitute(each.value, {outcome.name: at}))
            return inner.close(partial(_from, clerk, [known])) if clerk.have(inner, known) else None

        fits = _add_for_all(clerk, draft, mean, outcome, each)
        fact = average(clerk, draft, ((-ONE, mean), *pairs), form.rest, "<=", pointwise) if fits else None
        return fact is not None and draft.have(relation(mean, "<=", value), partial(_from, clerk, [fact]))

    return Bound(value, add)


def _exchanged(mean: Term, outcome: Term) -> Bound | None:
    body = body_at(mean, outcome)
    if body.op != "sum" or outcome.name in body.domain.free:
        return None
    value = like(body, mean_of(body.body, outcome, mean.domain))

    def add(clerk: Clerk, draft: Draft) -> bool:
        return clerk.apply(draft, "exchange", value) and clerk.chain(
            draft, mean, draft.goal.hypotheses[-1].right, value, sign="<="
        )

    return Bound(value, add)


def _of_event(draft: Draft, flag: Term) -> Bound | None:
    """By an event that a hypothesis says it implies, or by the union bound."""
    event = flag.argument
    if implied := next(_implied(draft, event), None):
        return _where_it_holds(flag, call("ind", implied.term), partial(_include, implied))
    if event.op == "or":
        return _where_it_holds(flag, total([call("ind", part) for part in event.args]), partial(_one_part, event))
    if event.op == "exists" and event.domain.op == "range":
        count = bind("sum", event.index, event.domain, call("ind", event.body))
        return _where_it_holds(flag, count, partial(_one_member, event, count))
    return None


def _implied(draft: Draft, event: Term) -> Iterator[Fact]:
    for clause in reversed(clauses(draft.goal.hypotheses, "chain", "or", "exists")):
        guard = clause.guard
        if guard and is_random(guard) and families_in(guard) == families_in(event):
            yield from filter(None, [matching(clause, guard, event)])


def _where_it_holds(flag: Term, value: Term, show: Callable[[Clerk, Goal], Proof | None]) -> Bound:
    """The value is not negative, and `show` proves that it is at least the indicator where that is 1."""
    fact = relation(flag, "<=", value)

    def case(clerk: Clerk, goal: Goal) -> Proof | None:
        if goal.conclusion is not fact:
            return clerk(goal)
        if relation(flag, "==", ONE) in goal.hypotheses:
            return show(clerk, goal)
        draft = Draft(goal)
        signed = value.op != "sum" or clerk.apply(draft, "termwise", (), "<=", ((ONE, value),))
        return draft.close(partial(_by_values, clerk)) if signed else None

    def add(clerk: Clerk, draft: Draft) -> bool:
        by_cases = partial(case, clerk)
        return clerk.define_parts(draft, value) and draft.have(
            fact, lambda goal: attempt(goal, "decide", flag.argument, by=by_cases)
        )

    return Bound(value, add)


def _by_values(clerk: Clerk, goal: Goal) -> Proof | None:
    """From what the last few hypotheses say of indicators and their sums."""
    return _from(clerk, [h for h in goal.hypotheses[-6:] if h.op == "chain" and _counts(h)], goal)


def _counts(link: Term) -> bool:
    return any(atom.op == "ind" or atom.op == "sum" and atom.body.op == "ind" for atom in atoms(link))


def _holds(clerk: Clerk, draft: Draft, event: Term) -> Proof | None:
    return draft.close(partial(_by_values, clerk)) if clerk.apply(draft, "indicator", event, 1) else None


def _include(implied: Fact, clerk: Clerk, goal: Goal) -> Proof | None:
    draft = Draft(goal)
    return _holds(clerk, draft, implied.term) if clerk.take(draft, implied) else None


def _one_part(event: Term, clerk: Clerk, goal: Goal) -> Proof | None:
    def case(left: Goal) -> Proof | None:
        held = next((part for part in event.args if {*links(part)} <= {*left.hypotheses}), None)
        return _holds(clerk, Draft(left), held) if held and left.conclusion is goal.conclusion else clerk(left)

    return attempt(goal, "either", event, by=case)


def _one_member(event: Term, count: Term, clerk: Clerk, goal: Goal) -> Proof | None:
    draft = Draft(goal)
    member = new_index(draft, event)
    fits = clerk.apply(draft, "obtain", event, member) and clerk.apply(draft, "one_term", count, member)
    return _holds(clerk, draft, body_at(event, member)) if fits else None
