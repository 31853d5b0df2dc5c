"""Automatic use of proved lemmas: find instances whose special terms occur in the claim."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from proofcheck.kernel.algebra.signs import NULL, difference
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Argument
from proofcheck.kernel.language.terms import (
    EXTENDED,
    Statement,
    Term,
    is_scalar,
    links,
    substitute,
    subterms,
)
from proofcheck.prove.goal_state import GoalState
from proofcheck.prove.library import SPECIAL
from proofcheck.prove.plans import Move, Plan, pairs

from .abstraction import forget, is_call
from .bounding import use_fact


def _match(pattern: Term, term: Term, values: dict[str, Term]) -> bool:
    if pattern.op == "variable":
        return values.setdefault(pattern.name, term) is term
    same = (pattern.op, pattern.label, len(pattern.args)) == (term.op, term.label, len(term.args))
    return same and all(_match(p, t, values) for p, t in zip(pattern.args, term.args))


def instances(lemma: Statement, terms: list[Term]) -> Iterator[dict[str, Term]]:
    """Values of the lemma's variables that make a side, or its most telling function call, occur among the terms."""
    calls = [part for part in subterms(lemma.claim) if is_call(part)]
    patterns = [
        *sorted(calls, key=lambda part: -len(part.free))[:2],
        *(side for side in lemma.claim.sides if side.size > 4),
    ]
    for pattern in dict.fromkeys(patterns):
        for term in terms:
            values: dict[str, Term] = {}
            if term.op == pattern.op and _match(pattern, term, values) and values.keys() == lemma.free:
                yield values


def _seems_true(state: GoalState, link: Term) -> bool:
    if link.signs == ("!=",):
        return bool(state.sampled_sign(difference(link)[0]))
    return link.op == "integer" or link.op == "chain" and not state.samples.failures(link)


def _applicable(state: GoalState, terms: list[Term]) -> Iterator[tuple[tuple[Argument, ...], list[Term]]]:
    """The arguments of each lemma step whose conditions seem to hold, and the links that it gives."""
    for name, lemma in state.search.lemmas.items():
        if EXTENDED in lemma.conditions or not is_scalar(lemma.claim):
            continue
        for chosen, values in {pairs(values): values for values in instances(lemma, terms)}.items():
            conditions = [substitute(link, values) for condition in lemma.conditions for link in links(condition)]
            if all(_seems_true(state, condition) for condition in conditions):
                yield (name, chosen), links(substitute(lemma.claim, values))


def lemma_abstractions(state: GoalState) -> Iterator[Move]:
    """Know nothing of a special function's value but what one lemma says of it. The plainer the bound, the better."""
    calls = [part for part in subterms(state.goal.conclusion, *state.hypotheses) if part.op in SPECIAL and part.free]
    if (key := (state.goal.conclusion, *calls)) in state.search.abstracted:
        return  # a case of a goal to which this was offered
    state.search.abstracted.add(key)
    for arguments, facts in _applicable(state, calls):
        named = [part for part in subterms(*facts) if part in calls]
        others = [part for part in subterms(*facts) if is_call(part) and part not in named]
        if all(part.op not in SPECIAL for part in others):
            state.search.spend(0.2)
            with suppress(Rejected):
                if plan := forget(state, state.goal.assuming(*facts), named):
                    yield Move(Plan("lemma", arguments, (plan,)), weight=2 * len(others) - 3 + facts[0].size / 10)


def lemma_moves(state: GoalState) -> Iterator[Move]:
    terms = [
        part for part in subterms(*state.search.originals) if part.free and part.free <= state.goal.conclusion.free
    ]
    for arguments, facts in _applicable(state, terms):
        for link in facts:
            with suppress(Rejected):
                gap, allowed = difference(link)
                if len(fact := state.context.normal(gap).top):
                    yield from use_fact(state, fact, Plan("lemma", arguments), allowed == NULL)
