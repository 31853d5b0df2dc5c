"""Simpler bodies that may lie above or below a given one. Which of them do is for the scalar search to say."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, product

from proofcheck.kernel.goals import Goal, defined
from proofcheck.kernel.language.functions import exp, literal
from proofcheck.kernel.language.operators import REAL
from proofcheck.kernel.language.terms import (
    ONE,
    TWO,
    ZERO,
    Term,
    call,
    is_opaque,
    rational,
    rebuilt,
    substitute,
    subterms,
)
from proofcheck.prove.sums.shapes import atoms, canonical, isolated
from proofcheck.symbolic.simplify import build, folded

from .work import Region, with_values

MAX_BODIES = 40


def alternates(body: Term) -> bool:
    return any(part.op == "pow" and literal(part.base) == -1 for part in subterms(body))


def without_oscillation(body: Term) -> Term:
    """With 1 for each sine, cosine and power of -1 that is a factor."""
    if body.op in ("sin", "cos") or body.op == "pow" and literal(body.base) == -1:
        return ONE
    if body.op == "pow" and (base := literal(body.base)) is not None and base < 0:
        return rational(-base) ** body.exponent
    if body.op in ("mul", "div") or body.op == "pow" and not body.exponent.free:
        left, right = body.args
        return call(body.op, without_oscillation(left), without_oscillation(right) if body.op == "mul" else right)
    return without_oscillation(body.argument) if body.op in ("neg", "abs") else body


def _with_bounded_entries(region: Region) -> Iterator[Term]:
    """With what the hypotheses compare each entry with."""
    entries = [atom for atom in atoms(region.body) if atom.op == "entry" and region.x.name in atom.free]
    facts = region.work.prover.offers(Goal(region.hypotheses, defined(region.body)))
    gaps = [fact.term.left - fact.term.right for fact in facts if fact.term.op == "chain" and not fact.only_defines]
    options = []
    for entry in entries:
        plain = [with_values(gap, {canonical(call("abs", entry)): entry}) for gap in gaps]
        options.append(list(dict.fromkeys(filter(None, (isolated(gap, entry, ZERO) for gap in plain)))))
    for values in product(*options):
        yield with_values(region.body, dict(zip(map(canonical, entries), values)))


def _in_place_of(part: Term, region: Region) -> Iterator[Term]:
    """What is often put in place of a part."""
    ends = [end for end in region.domain.args if end.sort == REAL]
    if part.op in ("add", "min", "max"):
        yield from part.args
    if part.op == "sub":
        yield part.left
    if part.op in ("add", "sub") and ONE in part.args:
        yield exp(build("sub", part, ONE))
    if part.op in ("sin", "cos", "ind", "tanh"):
        yield ONE
    if part.op in ("sin", "atan", "tanh", "ln"):
        yield part.argument - 1 if part.op == "ln" else part.argument
    if part.op in ("exp", "cos"):
        yield ONE + part.argument if part.op == "exp" else ONE - part.argument**2 / 2
    if part.op == "factorial":
        yield TWO ** (part.argument - 1)
    if part.op == "pow" and part.base is region.x and region.x.name not in part.exponent.free:
        yield from (region.x * end ** (part.exponent - 1) for end in ends)
        yield region.x
    yield from (substitute(part, {region.x.name: end}) for end in ends)


def _one_change(term: Term, region: Region) -> Iterator[Term]:
    if region.x.name in term.free:
        yield from _in_place_of(term, region)
        for place, arg in enumerate(() if is_opaque(term) else term.args):
            for new in _one_change(arg, region):
                yield rebuilt(term, (*term.args[:place], new, *term.args[place + 1 :]))


def simpler_bodies(region: Region) -> list[Term]:
    if any(atom.op == "entry" and region.x.name in atom.free for atom in atoms(region.body)):
        found = [body for each in _with_bounded_entries(region) for body in (each, without_oscillation(each))]
    else:
        found = [without_oscillation(region.body), *islice(_one_change(region.body, region), 4 * MAX_BODIES)]
    return [body for body in dict.fromkeys(map(folded, found)) if body is not region.body][:MAX_BODIES]
