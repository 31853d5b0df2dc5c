"""Automatic use of proved lemmas: find instances whose special terms occur in the claim."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from ..kernel.errors import Rejected
from ..kernel.signs import NULL, difference
from ..kernel.terms import EXTENDED, FUNCTIONS, Statement, Term, links, substitute, subterms
from .bounding import use_fact
from .plans import Move, Plan, pairs
from .site import Site


def _match(pattern: Term, term: Term, values: dict[str, Term]) -> bool:
    if pattern.op == "variable":
        return values.setdefault(pattern.label, term) is term
    same = (pattern.op, pattern.label, len(pattern.args)) == (term.op, term.label, len(term.args))
    return same and all(_match(p, t, values) for p, t in zip(pattern.args, term.args))


def instances(lemma: Statement, terms: list[Term]) -> Iterator[dict[str, Term]]:
    """Values of the lemma's variables that make a side, or its most telling function call, occur among the terms."""
    calls = [part for part in subterms(lemma.claim) if part.op in FUNCTIONS and part.free]
    patterns = [
        *sorted(calls, key=lambda part: -len(part.free))[:2],
        *(side for side in lemma.claim.args if side.size > 4),
    ]
    for pattern in dict.fromkeys(patterns):
        for term in terms:
            values: dict[str, Term] = {}
            if term.op == pattern.op and _match(pattern, term, values) and values.keys() == lemma.free:
                yield values


def lemma_moves(site: Site) -> Iterator[Move]:
    terms = [part for part in subterms(*site.guide.originals) if part.free and part.free <= site.goal.conclusion.free]
    for name, lemma in site.guide.lemmas.items():
        for values in [] if EXTENDED in lemma.conditions else {pairs(v): v for v in instances(lemma, terms)}.values():
            conditions = [substitute(link, values) for c in lemma.conditions for link in links(c)]
            if any(
                c.op not in ("chain", "integer") or c.op == "chain" and site.samples.failures(c) for c in conditions
            ):
                continue
            for link in links(substitute(lemma.claim, values)):
                with suppress(Rejected):
                    gap, allowed = difference(link)
                    if len(fact := site.context.normal(gap).top):
                        arguments = (name, pairs(values))
                        yield from use_fact(
                            site, fact, lambda plan, a=arguments: Plan("lemma", a, (plan,)), allowed == NULL
                        )
