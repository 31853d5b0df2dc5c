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
from .bisection import box_moves
from .library import lemma_moves
from .plans import EVIDENT, Move, Plan, have, keep
from .site import Site
from .slopes import Slope, flat_end, guarded, plain_slopes, slope_moves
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
    if site.goal.conclusion in site.guide.originals or context.unread:
        yield Tier(0, changes.abstractions(site))
        yield Tier(15, ())
    if context.unread:
        readable = site.without(*context.unread)
        yield Tier(0, [Move(keep(readable), weight=-12, doubtful=True), *_signs_for_hypotheses(site, readable)])
        yield Tier(400, ())
    try:
        ratio = context.normal(f)
    except SignNeeded as need:
        yield Tier(0, chain(box_moves(site, f, 1) if inequality else (), settle(site, need)))
        yield from (Tier(10 * effort, box_moves(site, f, effort)) for effort in (4, 64) if inequality)
        return
    except Rejected:
        yield Tier(0, chain(box_moves(site, f, 4) if inequality else (), tidying.contradictions(site)))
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
    elif (moves := factorise(site)) is not None:
        original = site.goal.conclusion in site.guide.originals or 2 * f.size < ratio.term.size
        yield Tier(0, chain(box_moves(site, f, 1) if original and len(f.free) > 1 else (), moves))
        yield from (Tier(4 * effort, box_moves(site, f, effort)) for effort in (4, 64) if original)
    else:
        yield from _attack(site)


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
    f, turning, several = site.poly.term, list[Slope](), len(site.names) > 1
    yield Tier(0, chain(changes.floors(site), tidying.drop_hypotheses(site)))
    yield Tier(12, chain(plain_slopes(site), box_moves(site, f, 1), tidying.straighten(site), lemma_moves(site)))
    if not several:
        yield Tier(4, open_ends(site))
        yield Tier(100, guarded(site, flat_end(site)))
    yield Tier(
        4 if several else 25,
        chain(tight_splits(site), bounding.inversions(site), guarded(site, bounding.envelopes(site))),
    )
    yield Tier(
        2,
        chain(
            slope_moves(site, turning),
            bounding.termwise(site) if several else (),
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
            box_moves(site, f, 8),
            () if several else chain(bounding.standard_bounds(site), bounding.termwise(site)),
            () if site.curved else tidying.contrapositions(site),
            coarse_splits(site),
            (move for slope in turning if several for move in guarded(site, slope.critical())),
        ),
    )
    yield Tier(150, box_moves(site, f, 64))
