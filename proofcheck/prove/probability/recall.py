"""Finding the instances of the hypotheses that speak of a given term."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from proofcheck.kernel.goals import defined
from proofcheck.kernel.language.conditions import for_all
from proofcheck.kernel.language.terms import (
    ZERO,
    Term,
    body_at,
    is_finite_aggregate,
    links,
    substitute,
    subterms,
    variable,
)
from proofcheck.kernel.translation.surroundings import OUTCOME
from proofcheck.prove.sums.facts import Fact, indices_in
from proofcheck.prove.sums.matching import matched
from proofcheck.prove.sums.shapes import aggregates_in
from proofcheck.symbolic.simplify import normal_form
from proofcheck.symbolic.solve import isolate

from .shapes import has_mean, is_law, is_mean, is_outcome, key, multiplied_out, polynomial, random_names, tidy

MAX_INSTANCES = 12  # of one clause
Values = dict[str, Term]


class Clause(NamedTuple):
    """A hypothesis, or what one plainly implies, with its quantifiers opened and one link of what they hold."""

    source: Fact
    bound: tuple[tuple[str, Term], ...]  # each index, under a name that nothing else has, with its domain
    link: Term
    place: int  # of the link
    guard: Term | None = None  # the innermost one

    def at(self, values: Values) -> Fact:
        """An index that has no value yet takes the first of its range, or the last if it limits another."""
        term, chosen = self.source.term, dict(values)
        if term.op not in ("all", "implies"):
            return self.source
        for name, domain in self.bound:
            is_a_limit = any(later.op == "range" and name in later.upper.free for _, later in self.bound)
            end = domain.args[-is_a_limit] if domain.op in ("range", "onwards") else ZERO
            chosen.setdefault(name, substitute(end, chosen))
        arguments = tuple(chosen[name] for name, _ in self.bound)
        remaining = list(arguments)
        while term.op in ("all", "implies"):
            term = term.consequence if term.op == "implies" else body_at(term, remaining.pop(0))
        return Fact(links(term)[self.place], self.source, "specialise", (self.source.term, arguments))


def _opened(source: Fact) -> Iterator[Clause]:
    term, bound, guard = source.term, list[tuple[str, Term]](), None
    while term.op in ("all", "implies"):
        guard = term.guard if term.op == "implies" else guard
        if term.op == "all":
            bound.append((f"{OUTCOME.name if term.domain.op == 'space' else 'k'}0_bound_{len(bound)}", term.domain))
        term = term.consequence if term.op == "implies" else body_at(term, variable(bound[-1][0]))
    for place, link in enumerate(links(term)):
        yield Clause(source, tuple(bound), link, place, guard)


@lru_cache(maxsize=1 << 12)
def _clauses_of(source: Fact) -> tuple[Clause, ...]:
    """A sum of means that a hypothesis mentions has terms that are all defined."""
    found = list(_opened(source))
    for term in aggregates_in(source.term) if source.term.op == "chain" else ():
        if (is_finite_aggregate(term) or term.op in ("maximum", "minimum")) and has_mean(term.body):
            found += _clauses_of(Fact(for_all(term.index, term.domain, defined(term.body)), source, "domains", (term,)))
    return tuple(found)


def clauses(hypotheses: Iterable[Term], *ops: str) -> list[Clause]:
    """Those whose link is of one of these kinds."""
    return [clause for h in hypotheses for clause in _clauses_of(Fact(h)) if clause.link.op in ops]


def matching(clause: Clause, pattern: Term, term: Term) -> Fact | None:
    """The clause, at the values that make the pattern, which is a part of it, into the term."""
    names = frozenset(dict(clause.bound))
    values = matched(pattern, term, names) if term.op == "conditional" else matched(tidy(pattern), tidy(term), names)
    return None if values is None else clause.at(values)


def stating(hypotheses: Iterable[Term], condition: Term) -> Iterator[Fact]:
    return filter(None, (matching(clause, clause.link, condition) for clause in clauses(hypotheses, condition.op)))


def mentioning(hypotheses: Iterable[Term], aggregate: Term) -> Iterator[tuple[Fact, Term]]:
    """Facts in which it occurs, with its spelling there."""
    for clause in clauses(hypotheses, "chain"):
        for pattern in aggregates_in(clause.link):
            if pattern.op == aggregate.op and (fact := matching(clause, pattern, aggregate)):
                yield from ((fact, own) for own in aggregates_in(fact.term) if key(own) is key(aggregate))


def about(hypotheses: Iterable[Term], subject: Term, *ops: str) -> list[Fact]:
    """Instances that speak of the subject's random variables, at its indices and its outcomes."""
    names, found = random_names(subject), dict[Term, Fact]()
    for clause in clauses(hypotheses, *ops):
        if not names.isdisjoint(random_names(clause.link)):
            options = [_options(clause, name, domain, subject) for name, domain in clause.bound]
            for values in islice(product(*options), MAX_INSTANCES):
                fact = clause.at(dict(zip(dict(clause.bound), values)))
                found.setdefault(fact.term, fact)
    return list(found.values())


def _options(clause: Clause, name: str, domain: Term, subject: Term) -> list[Term]:
    found = [outcome for outcome in map(variable, sorted(subject.free)) if is_outcome(outcome) and domain.op == "space"]
    if is_law(domain):
        return found
    for place, pattern in indices_in(clause.link):
        for value in (value for at, value in indices_in(subject) if at == place and name in pattern.free):
            found.append(normal_form(value - pattern + variable(name)))
    if not found and domain.op == "interval":  # as the l of a bound on the mean of exp(l*X)
        rates = [(own, other) for own in _rates(clause.link) for other in _rates(subject) if name in own.free]
        found = [multiplied_out(rate) for own, other in rates if (rate := isolate(own, name, other))]
    bound = dict(clause.bound).keys()
    return [value for value in dict.fromkeys(found) if value.free.isdisjoint(bound)]


@lru_cache(maxsize=1 << 10)
def _rates(term: Term) -> list[Term]:
    """The coefficients in the exponents under its means."""
    pairs = [pair for mean in subterms(term) if is_mean(mean) for pair in polynomial(mean.body, mean.index)]
    return [rate for _, monomial in pairs for rate, _ in monomial.exponent if rate.free <= term.free]
