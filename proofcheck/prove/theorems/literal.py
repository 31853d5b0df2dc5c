"""Theorems of which a sum or a mean stands in the goal just as they write it, but for the names."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.conditions import inside
from proofcheck.kernel.language.terms import Term, links, variable
from proofcheck.kernel.translation.core import Core
from proofcheck.kernel.translation.surroundings import OUTCOMES
from proofcheck.prove.sums.scalars import already_known
from proofcheck.prove.sums.shapes import aggregates_in, ordered

from .estimates import LOWER, UPPER, Estimates
from .matching import Matcher, Symbol, Values, opened, symbols_in

MAX_MATCHES = 3
_match = Matcher()


def _unknown(values: Values, *terms: Term) -> dict[Symbol, Term]:
    symbols = (symbol for term in terms for symbol in symbols_in(term))
    return {(it.op, it.name): it for it in symbols if not values.has(it) and it is not OUTCOMES}


def verbatim(theorem: Core, goal: Goal) -> Iterator[Values]:
    """Values that make the theorem's claim the goal's conclusion."""
    for values in islice(_match(theorem.written.claim, goal.conclusion, Values()), MAX_MATCHES):
        yield from _completed(theorem, goal, values)


def matches(theorem: Core, goal: Goal) -> Iterator[Values]:
    """Values for all of the theorem's symbols. Those that match more of the goal come first."""
    claim, wanted = theorem.written.claim, aggregates_in(goal.conclusion)
    found = dict.fromkeys(it.substitution for it in islice(_some_parts(aggregates_in(claim), wanted, Values()), 30))
    for substitution in islice(sorted(filter(None, found), key=len, reverse=True), MAX_MATCHES):
        values = Values({(pattern.op, pattern.name): (pattern, value) for pattern, value in substitution})
        for side, other in zip(ordered(claim)[::2], ordered(goal.conclusion)[::2]):
            values = next(_match(side, other, values), values) if _unknown(values, side) else values
        yield from _completed(theorem, goal, values)


def _completed(theorem: Core, goal: Goal, values: Values) -> Iterator[Values]:
    """With values for the symbols that only the conditions have, if they can be found."""
    conditions = [link for condition in theorem.written.conditions for link in links(condition)]
    for complete in (_from_hypotheses, _estimated, _by_its_name):
        for condition in conditions:
            if _unknown(values, condition):
                values = complete(condition, goal, values)
    if not _unknown(values, theorem.written.claim, *conditions):
        yield values


def _by_its_name(condition: Term, goal: Goal, values: Values) -> Values:
    """What is still unknown may stand for itself, if that makes the condition a hypothesis."""
    same = values
    for symbol in _unknown(values, condition).values():
        places = tuple(variable(f"place{k}") for k in range(len(symbol.indices)))
        same = same.put(*[Term(symbol.op, places, symbol.name)] * 2)
    return same if already_known(Goal(goal.hypotheses, same.at(condition))) else values


def _some_parts(patterns: list[Term], terms: list[Term], values: Values) -> Iterator[Values]:
    if not patterns:
        yield values
        return
    if not _is_bare(patterns[0]) or values.pairs:
        for term in terms:
            for more in _match(patterns[0], term, values):
                yield from _some_parts(patterns[1:], terms, more)
    yield from _some_parts(patterns[1:], terms, values)


def _is_bare(aggregate: Term) -> bool:
    """Whether it would match anything of its kind."""
    return aggregate.body.op == "entry"


def _from_hypotheses(condition: Term, goal: Goal, values: Values) -> Values:
    """A condition that speaks of something known may stand among the hypotheses."""
    if not any(values.has(symbol) and symbol.op == "entry" for symbol in symbols_in(condition)):
        return values
    return next((more for hypothesis in goal.hypotheses for more in _match(condition, hypothesis, values)), values)


def _estimated(condition: Term, goal: Goal, values: Values) -> Values:
    """A constant that the condition asks to bound something known gets the plainest such bound."""
    symbol, *others = _unknown(values, condition).values()
    if others or symbol.op != "variable":
        return values
    mark = variable("wanted")
    indices, fact = opened(values.put(symbol, mark).at(condition), goal.conclusion, *goal.hypotheses)
    if fact.op != "chain" or mark not in fact.sides or fact.sign == "!=":
        return values
    small, _, large = ordered(fact)
    side, other = (UPPER, small) if large is mark else (LOWER, large)
    if not aggregates_in(other) and not indices:
        return values
    outcome = next((index for index, domain in indices if domain is OUTCOMES), variable("outcome"))
    at = Estimates(goal.assuming(*(it for index, domain in indices for it in inside(index, domain))), OUTCOMES, outcome)
    bound = at.span(other).end(side) if at.is_random(other) else at.bound(other, side)
    is_constant = bound is not None and bound.free.isdisjoint(index.name for index, _ in indices)
    return values.put(symbol, bound) if bound and is_constant else values
