"""Automatic use of proved lemmas: find instances whose special terms occur in the claim."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from proofcheck.kernel.algebra.polynomials import OPAQUE
from proofcheck.kernel.algebra.signs import NULL, difference
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Argument
from proofcheck.kernel.language.terms import EXTENDED, FUNCTIONS, Statement, Term, links, substitute, subterms

from .abstraction import forget
from .bounding import use_fact
from .goal_state import Site
from .plans import Move, Plan, pairs

_SPECIAL = ("kl", "h", "rel_entr", "binomial", "factorial", "gamma", "erf", "erfc")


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


def _seems_true(site: Site, link: Term) -> bool:
    if link.label == ("!=",):
        return bool(site.seen(difference(link)[0]))
    return link.op == "integer" or link.op == "chain" and not site.samples.failures(link)


def _applicable(site: Site, terms: list[Term]) -> Iterator[tuple[tuple[Argument, ...], list[Term]]]:
    """The arguments of each lemma step whose conditions seem to hold, and the links that it gives."""
    for name, lemma in site.guide.lemmas.items():
        if EXTENDED in lemma.conditions or any(part.op in OPAQUE for part in subterms(lemma.claim)):
            continue
        for chosen, values in {pairs(values): values for values in instances(lemma, terms)}.items():
            conditions = [substitute(link, values) for condition in lemma.conditions for link in links(condition)]
            if all(_seems_true(site, condition) for condition in conditions):
                yield (name, chosen), links(substitute(lemma.claim, values))


def lemma_abstractions(site: Site) -> Iterator[Move]:
    """Know nothing of a special function's value but what one lemma says of it. The plainer the bound, the better."""
    calls = [part for part in subterms(site.goal.conclusion, *site.hypotheses) if part.op in _SPECIAL and part.free]
    if (key := (site.goal.conclusion, *calls)) in site.guide.abstracted:
        return  # a case of a goal to which this was offered
    site.guide.abstracted.add(key)
    for arguments, facts in _applicable(site, calls):
        named = [part for part in subterms(*facts) if part in calls]
        others = [part for part in subterms(*facts) if part.op in FUNCTIONS and part.free and part not in named]
        if all(part.op not in _SPECIAL for part in others):
            site.guide.spend(0.2)
            with suppress(Rejected):
                if plan := forget(site, site.goal.assuming(*facts), named):
                    yield Move(Plan("lemma", arguments, (plan,)), weight=2 * len(others) - 3 + facts[0].size / 10)


def lemma_moves(site: Site) -> Iterator[Move]:
    terms = [part for part in subterms(*site.guide.originals) if part.free and part.free <= site.goal.conclusion.free]
    for arguments, facts in _applicable(site, terms):
        for link in facts:
            with suppress(Rejected):
                gap, allowed = difference(link)
                if len(fact := site.context.normal(gap).top):
                    yield from use_fact(site, fact, Plan("lemma", arguments), allowed == NULL)
