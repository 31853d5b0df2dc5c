"""Sums such as that of E(X[i]*X[j]) over j, whose terms are simple except where two indices meet."""

from __future__ import annotations

from collections.abc import Callable
from itertools import combinations

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.conditions import inside
from proofcheck.kernel.language.terms import (
    ONE,
    Term,
    bind,
    body_at,
    call,
    rational,
    relation,
    subterms,
    total,
    variable,
)
from proofcheck.prove.plans import EVIDENT, Draft, attempt, is_evident

from .clerk import Clerk
from .shapes import is_mean, is_outcome, key, multiplied_out, put
from .steps import aside, new_index

Rewrite = Callable[[Draft, Term], Term]


def partners(clerk: Clerk, draft: Draft, term: Term) -> list[Term]:
    """The distinct members of a sum's domain that are indices of random variables in the same mean as its own is."""
    found: list[Term] = []
    for mean in filter(is_mean, subterms(term.body)):
        entries = [part for part in subterms(mean) if part.op == "entry" and is_outcome(part.args[-1])]
        indices = [index for entry in entries for index in entry.args[:-1]]
        if variable(term.index) in indices:
            found += [index for index in indices if term.index not in index.free and index.free <= term.free]

    def holds(*conditions: Term) -> bool:
        return all(clerk(Goal(draft.goal.hypotheses, condition)) for condition in conditions)

    found = [index for index in dict.fromkeys(found) if holds(*inside(index, term.domain))]
    return found if holds(*(relation(a, "!=", b) for a, b in combinations(found, 2))) else []


def off_diagonal(clerk: Clerk, draft: Draft, term: Term, others: list[Term], rewrite: Rewrite) -> Term | None:
    """A sum whose terms are shown to be the same as this one's wherever the index is none of the others."""
    j = new_index(draft, term)
    body, guards = body_at(term, j), [relation(j, "!=", other) for other in others]
    inner = aside(draft, *inside(j, term.domain), *guards)
    usual = rewrite(inner, body)
    if usual is body and len(others) == 1:
        usual = _on_both_sides(clerk, inner, j - others[0], body, rewrite)
    fits = usual is not body and clerk.keep_for_all(draft, j, term.domain, inner, relation(body, "==", usual), guards)
    return bind("sum", j.name, term.domain, usual) if fits else None


def _on_both_sides(clerk: Clerk, draft: Draft, gap: Term, body: Term, rewrite: Rewrite) -> Term:
    """What the body comes to both before and after the other index, as with martingale differences."""
    sides = [
        aside(draft, relation(gap, sign, 0), relation(gap, f"{sign}=", end)) for sign, end in (("<", -1), (">", 1))
    ]
    first = rewrite(sides[0], body)
    second = first is not body and rewrite(sides[1], body)
    if not second or key(multiplied_out(first)) is not key(multiplied_out(second)):
        return body
    fact = relation(body, "==", first)
    clerk.chain(sides[1], body, second, first)

    proofs = {side.start.hypotheses[-2]: (side.start.hypotheses[-1], clerk.finished(side, fact)) for side in sides}

    def case(goal: Goal) -> Proof | None:
        if goal.conclusion is not fact or goal.hypotheses[-1] not in proofs:
            return clerk(goal) if goal.conclusion is not fact else EVIDENT if is_evident(goal) else None
        (tighter, proof), inner = proofs[goal.hypotheses[-1]], Draft(goal)
        return inner.finish(proof) if proof and clerk.have(inner, tighter) else None

    return first if draft.have(fact, lambda goal: attempt(goal, "split", gap, ("<", "==", ">"), by=case)) else body


def with_diagonal(clerk: Clerk, draft: Draft, term: Term, others: list[Term], usual: Term) -> Term | None:
    """The sum of the usual terms, and what each exceptional one adds."""
    j = variable(usual.index)
    extras = [body_at(term, other) - body_at(usual, other) for other in others]
    spikes = [
        bind("sum", j.name, term.domain, call("ind", relation(j, "==", a)) * extra) for a, extra in zip(others, extras)
    ]
    for other, extra, spike in zip(others, extras, spikes):
        if not (
            clerk.define_parts(draft, extra)
            and clerk.apply(draft, "only_term", spike, other, by=lambda goal: _vanishing(clerk, goal))
        ):
            return None
        here = relation(other, "==", other)
        if not (
            clerk.apply(draft, "indicator", here, 1)
            and clerk.chain(draft, spike, body_at(spike, other), ONE * extra, extra)
        ):
            return None
    parts = tuple((ONE, own) for own in (usual, *spikes))

    def by(goal: Goal) -> Proof | None:
        return clerk.opened(goal, lambda left: _case(clerk, left, others, term))

    if not clerk.apply(draft, "termwise", ((ONE, term),), "==", parts, by=by):
        return None
    value = total([usual, *extras])
    return value if clerk.chain(draft, term, total([usual, *spikes]), value) else None


def _flags(link: Term) -> list[Term]:
    """The indicators that compare two indices."""
    return [
        part
        for part in subterms(link)
        if part.op == "ind" and part.argument.op == "chain" and all(not side.args for side in part.argument.sides)
    ]


def _vanishing(clerk: Clerk, goal: Goal) -> Proof | None:
    return clerk.opened(goal, lambda left: _valued(clerk, left))


def _valued(clerk: Clerk, goal: Goal) -> Proof | None:
    """Put in the values of the indicators that compare indices, which the hypotheses settle."""
    link, draft = goal.conclusion, Draft(goal)
    if link.op != "chain" or link.left is link.right:
        return clerk(goal)
    table = {}
    for flag in _flags(link):
        value = int(flag.argument.left is flag.argument.right)
        if clerk.apply(draft, "indicator", flag.argument, value):
            table[flag] = rational(value)
    left, right = (put(side, table) for side in link.sides)
    return draft.close(clerk) if clerk.chain(draft, link.left, left, right, link.right) else None


def _case(clerk: Clerk, goal: Goal, others: list[Term], term: Term) -> Proof | None:
    """At one index: it is one of the others, or none of them."""
    link = goal.conclusion
    if link.op != "chain" or link.left is link.right or not (flags := _flags(link)):
        return clerk(goal)
    j = next(flag.argument.left for flag in flags if flag.argument.right in others)
    if not (waiting := [other for other in others if relation(j, "!=", other) not in goal.hypotheses]):
        draft, usual = Draft(goal), link.right
        for _ in others:
            usual = usual.left
        fits = clerk.have(draft, relation(usual, "==", usual), relation(link.left, "==", usual))
        fits = fits and draft.have(relation(usual, "==", link.right), lambda left: _valued(clerk, left))
        return draft.close(clerk) if fits and clerk.chain(draft, link.left, usual, link.right) else None
    meeting = relation(j, "==", waiting[0])

    def by(left: Goal) -> Proof | None:
        if meeting in left.hypotheses:
            return attempt(
                left,
                "eliminate",
                j,
                waiting[0],
                by=lambda last: clerk(last) if last.conclusion is meeting else _valued(clerk, last),
            )
        return _case(clerk, left, others, term)

    return attempt(goal, "decide", meeting, by=by)
