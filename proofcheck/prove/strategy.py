"""Which moves to try on a goal, in tiers. A later tier is only computed once the search can afford it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain

from ..kernel.errors import Rejected
from ..kernel.extended import extend
from ..kernel.normal import SignNeeded
from ..kernel.signs import NON_ZERO, NULL, difference
from ..kernel.terms import relation
from . import bounding, changes, tidying
from .bisection import box_moves
from .library import lemma_moves
from .plans import EVIDENT, Move, Plan, have, keep
from .site import Site
from .slopes import Slope, guarded, slope_moves
from .splitting import coarse_splits, factorise, settle, tight_splits

Tier = Iterable[Move]


def tiers(site: Site) -> Iterator[Tier]:
    conclusion = site.goal.conclusion
    if conclusion.op == "extended_link":
        yield _extended(site)
    elif conclusion.op == "integer":
        yield [Move(plan)] if (plan := tidying.use_equation(site)) else []
    elif conclusion.op == "chain":
        if plan := tidying.name_opaque_terms(site) or tidying.use_equation(site) or tidying.tidy(site):
            yield [Move(plan, weight=0)]
        else:
            yield from _reading(site)


def _extended(site: Site) -> Tier:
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
    if context.unread:
        readable = site.without(*context.unread)
        yield [Move(keep(readable), weight=-1), *_signs_for_hypotheses(site, readable)]
    try:
        ratio = context.normal(f)
    except SignNeeded as need:
        boxed = inequality and len(f.free) == 1 and not context.unread
        yield chain(box_moves(site, f, 1) if boxed else (), settle(site, need))
        yield from (box_moves(site, f, effort) for effort in (2, 16) if inequality)
        return
    except Rejected:
        yield from (box_moves(site, f, effort) for effort in (1, 16) if inequality)
        yield tidying.contradictions(site)
        return
    if not site.samples.size or ratio.constant:
        yield chain(
            tidying.contradictions(site), tidying.straighten(site), changes.integer_moves(site), changes.floors(site)
        )
        if ratio.constant:
            return
    if not inequality:
        yield _equation(site, allowed)
    elif (moves := factorise(site)) is not None:
        original = site.goal.conclusion in site.guide.originals or f.size < ratio.term.size
        yield chain(box_moves(site, f, 1) if original and len(f.free) > 1 else (), moves)
        yield from (box_moves(site, f, effort) for effort in (4, 64) if original)
    else:
        yield from _attack(site)


def _signs_for_hypotheses(site: Site, readable: tuple[object, ...]) -> Tier:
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
    f, turning = site.poly.term, list[Slope]()
    yield chain(changes.floors(site), tidying.drop_hypotheses(site))
    yield chain(box_moves(site, f, 1), tidying.straighten(site), tight_splits(site))
    yield chain(
        bounding.inversions(site),
        bounding.envelopes(site),
        bounding.termwise(site) if len(site.names) > 1 else (),
        bounding.use_hypotheses(site),
        lemma_moves(site),
        slope_moves(site, turning),
        (move for slope in turning for move in guarded(site, slope.hill())),
        changes.changes(site) if len(site.names) > 1 else (),
        changes.integer_moves(site),
        tidying.contrapositions(site) if site.curved else (),
    )
    yield chain(
        box_moves(site, f, 8),
        bounding.standard_bounds(site),
        bounding.termwise(site) if len(site.names) == 1 else (),
        changes.changes(site) if len(site.names) == 1 else (),
        tidying.contrapositions(site) if not site.curved else (),
        coarse_splits(site),
    )
    yield (move for slope in turning if len(site.names) > 1 for move in guarded(site, slope.critical()))
    yield box_moves(site, f, 64)
