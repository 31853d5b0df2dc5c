"""Which moves to try on a goal, in tiers. A later tier is only computed once the search can afford it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain
from math import inf
from typing import NamedTuple

from ..kernel.errors import Rejected
from ..kernel.extended import extend
from ..kernel.normal import SignNeeded
from ..kernel.signs import NON_ZERO, NULL, difference
from ..kernel.terms import Term, relation
from . import bounding, changes, tidying
from .bisection import box_rounds
from .ends import dominant_term, flat_end
from .library import lemma_abstractions, lemma_moves
from .plans import EVIDENT, Move, Plan, have, keep
from .site import Site
from .slopes import Slope, guarded, plain_slopes, slope_moves
from .splitting import coarse_splits, factorise, open_ends, settle, tight_splits


class Tier(NamedTuple):
    patience: float  # the effort that earlier moves get before these are computed
    moves: Iterable[Move]


def tiers(site: Site) -> Iterator[Tier]:
    conclusion = site.goal.conclusion
    if conclusion.op == "extended_link":
        yield Tier(0, _extended(site))
    elif conclusion.op == "integer":
        yield Tier(0, [Move(plan)] if (plan := tidying.use_equation(site)) else [])
    elif conclusion.op == "chain":
        if plan := tidying.name_opaque_terms(site) or tidying.use_equation(site) or tidying.tidy(site):
            yield Tier(0, [Move(plan, weight=0, exact=plan.rule != "instance")])
            yield Tier(inf, ())
        yield from _reading(site)


def _extended(site: Site) -> Iterable[Move]:
    if plan := tidying.use_equation(site):
        return [Move(plan, weight=0)]
    try:
        extend(site.goal)
    except SignNeeded as need:
        return settle(site, need)
    return [Move(Plan("extend", ()), weight=0)]


def _reading(site: Site) -> Iterator[Tier]:
    """First the kernel must be able to read the hypotheses and the conclusion."""
    context, (f, allowed) = site.context, difference(site.goal.conclusion)
    inequality = allowed not in (NULL, NON_ZERO)
    boxes = box_rounds(site, f) if inequality else iter(())
    if site.goal.conclusion in site.guide.originals or context.unread:
        yield Tier(0, chain(changes.abstractions(site), lemma_abstractions(site)))
        yield Tier(15, ())
    if context.unread:
        readable = site.without(*context.unread)
        yield Tier(0, [Move(keep(readable), weight=-4, doubtful=True), *_signs_for_hypotheses(site, readable)])
        yield Tier(400, ())
    try:
        ratio = context.normal(f)
    except Rejected as error:
        moves = settle(site, error) if isinstance(error, SignNeeded) else tidying.contradictions(site)
        yield Tier(0, chain(next(boxes, ()), moves))
        yield from _later_rounds(boxes, 0)
        return
    if not site.samples.size or ratio.constant:
        yield Tier(
            0,
            chain(
                tidying.contradictions(site),
                tidying.straighten(site),
                changes.integer_moves(site),
                changes.floors(site),
            ),
        )
        if ratio.constant:
            return
        yield Tier(10, ())
    if not inequality:
        yield Tier(0, _equation(site, allowed))
    elif (moves := factorise(site)) is None:
        yield from _attack(site)
    elif len(f.free) > 1 and (site.goal.conclusion in site.guide.originals or 2 * f.size < ratio.term.size):
        yield Tier(0, chain(next(boxes, ()), moves))  # enclosures are often better before a term is multiplied out
        yield from _later_rounds(boxes, 0)
    else:
        yield Tier(0, moves)
        yield from _later_rounds(boxes if site.goal.conclusion in site.guide.originals else iter(()), 30)


def _later_rounds(boxes: Iterator[Iterator[Move]], start: float) -> Iterator[Tier]:
    return (Tier(start + 8 * k, moves) for k, moves in enumerate(boxes, 1))


def _signs_for_hypotheses(site: Site, readable: tuple[Term, ...]) -> Iterable[Move]:
    for link in reversed(site.context.unread):
        try:
            site.context.normal(difference(link)[0] if link.op == "chain" else link.args[0])
        except SignNeeded as need:
            return settle(site, need, site.guide.samples(readable))
        except Rejected:
            continue
    return []


def _equation(site: Site, allowed: int) -> Iterator[Move]:
    f = site.poly.term
    if allowed == NULL:
        yield Move(have([relation(f, ">=", 0), relation(f, "<=", 0)], EVIDENT), weight=0)
    elif side := site.seen(f):
        yield Move(have([relation(f, ">" if side > 0 else "<", 0)], EVIDENT), weight=0)
    else:
        yield from settle(site, SignNeeded(site.poly, NON_ZERO))


def _attack(site: Site) -> Iterator[Tier]:
    """The goal is one irreducible polynomial."""
    turning, several, boxes = list[Slope](), len(site.names) > 1, box_rounds(site, site.poly.term)
    waves = any(atom.term.op in ("sin", "cos") for atom, _ in site.poly.generators)
    yield Tier(0, chain(changes.floors(site), tidying.drop_hypotheses(site)))
    yield Tier(12, chain(plain_slopes(site), next(boxes, ()), tidying.straighten(site), lemma_moves(site)))
    if not several:
        yield Tier(4, open_ends(site))
        yield Tier(100, guarded(site, flat_end(site)))
    shapes = chain(tight_splits(site), bounding.inversions(site), guarded(site, bounding.envelopes(site)))
    yield Tier(4 if several else 25, chain(shapes, changes.clear_roots(site)))
    yield Tier(
        2,
        chain(
            slope_moves(site, turning),
            bounding.termwise(site) if several or waves else (),
            () if several else dominant_term(site),
            bounding.use_hypotheses(site),
            changes.integer_moves(site),
            tidying.contrapositions(site) if site.curved else (),
        ),
    )
    hills = (move for slope in turning for move in guarded(site, slope.hill()))
    yield Tier(10, chain(changes.changes(site), hills, bounding.standard_bounds(site) if several else ()))
    yield Tier(
        30,
        chain(
            next(boxes, ()),
            () if several else chain(bounding.standard_bounds(site), bounding.termwise(site)),
            () if site.curved else tidying.contrapositions(site),
            coarse_splits(site),
            (move for slope in turning if several for move in guarded(site, slope.critical())),
        ),
    )
    yield from _later_rounds(boxes, 40)
