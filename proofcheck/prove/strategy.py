"""Which moves to try on a goal, in tiers. A later tier is only computed once the search can afford it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain
from math import inf
from typing import NamedTuple

from proofcheck.kernel.algebra.normal import SignNeeded
from proofcheck.kernel.algebra.signs import NON_ZERO, NULL, difference
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.terms import Term, relation
from proofcheck.kernel.rules.extended import extend

from . import abstraction, bounding, changes, hypotheses, tidying, zeros
from .bisection import box_rounds
from .ends import dominant_term, flat_end
from .goal_state import Site
from .integers import integer_moves
from .inverting import inversions, invert_hypotheses
from .library import lemma_abstractions, lemma_moves
from .plans import EVIDENT, Move, Plan, have, keep
from .slopes import Slope, plain_slopes, slope_moves
from .splitting import either_branch, factorise, guarded, settle
from .standard import envelopes, standard_bounds

Rounds = Iterator[Iterator[Move]]


class Tier(NamedTuple):
    patience: float  # the steps that earlier moves get before these are computed
    moves: Iterable[Move]


def _tier(patience: float, *sources: Iterable[Move]) -> Tier:
    return Tier(patience, chain(*sources))


def tiers(site: Site) -> Iterator[Tier]:
    op = site.goal.conclusion.op
    if plan := (abstraction.name_opaque_terms(site) if op == "chain" else None):
        yield _tier(0, [Move(plan, weight=0)])
    elif plan := tidying.use_equation(site) or (tidying.tidy(site) if op == "chain" else None):
        yield _tier(0, [Move(plan, weight=0, exact=True)])
    if op == "extended_link" and not plan:
        yield _tier(0, _extended(site))
    elif op == "chain":
        yield _tier(inf if plan else 0)  # the rest is for when that move leads nowhere
        yield from _reading(site)


def _extended(site: Site) -> Iterable[Move]:
    try:
        extend(site.goal)
    except SignNeeded as need:
        return settle(site, need)
    return [Move(Plan("extend", ()), weight=0)]


def _reading(site: Site) -> Iterator[Tier]:
    """First the kernel must be able to read the hypotheses and the conclusion."""
    context, (f, allowed) = site.context, difference(site.goal.conclusion)
    boxes = box_rounds(site, f) if allowed not in (NULL, NON_ZERO) else iter(())
    if site.goal.conclusion in site.guide.originals or context.unread:
        yield _tier(0, abstraction.abstractions(site), lemma_abstractions(site))
        yield _tier(15)
    if context.unread:
        readable = site.without(*context.unread)
        yield _tier(0, [Move(keep(readable), weight=-4, doubtful=True)], _signs_for_hypotheses(site, readable))
        yield _tier(400)
    try:
        context.normal(f)
    except Rejected as error:
        moves = settle(site, error) if isinstance(error, SignNeeded) else hypotheses.contradictions(site)
        yield _tier(0, next(boxes, ()), moves, either_branch(site))
        yield from _later(boxes, 0)
    else:
        yield from _reducing(site, f, allowed, boxes)


def _signs_for_hypotheses(site: Site, readable: tuple[Term, ...]) -> Iterable[Move]:
    for link in reversed(site.context.unread):
        try:
            site.context.normal(difference(link)[0] if link.op == "chain" else link.args[0])
        except SignNeeded as need:
            return settle(site, need, site.guide.samples(readable))
        except Rejected:
            continue
    return []


def _reducing(site: Site, f: Term, allowed: int, boxes: Rounds) -> Iterator[Tier]:
    """Then the goal is brought down to single polynomials, unless its region seems empty."""
    ratio, original = site.context.normal(f), site.goal.conclusion in site.guide.originals
    if not site.samples.size or ratio.constant:
        solved = hypotheses.straighten(site)
        yield _tier(0, hypotheses.contradictions(site), solved, integer_moves(site), abstraction.floors(site))
        if ratio.constant:
            return
        yield _tier(10)
    if allowed in (NULL, NON_ZERO):
        yield _tier(0, _equation(site, allowed))
    elif (moves := factorise(site)) is None:
        yield from _attack(site)
    elif len(f.free) > 1 and (original or 2 * f.size < ratio.term.size):
        yield _tier(0, next(boxes, ()), moves)  # enclosures are often better before a term is multiplied out
        yield from _later(boxes, 0)
    else:
        yield _tier(0, moves)
        yield from _later(boxes, 30) if original else ()


def _later(boxes: Rounds, start: float) -> Iterator[Tier]:
    return (_tier(start + 8 * k, moves) for k, moves in enumerate(boxes, 1))


def _equation(site: Site, allowed: int) -> Iterator[Move]:
    f = site.poly.term
    if allowed == NULL:
        yield Move(have([relation(f, ">=", 0), relation(f, "<=", 0)], EVIDENT), weight=0)
    elif side := site.seen(f):
        yield Move(have([relation(f, ">" if side > 0 else "<", 0)], EVIDENT), weight=0)
    else:
        yield from settle(site, SignNeeded(site.poly, NON_ZERO))


def _attack(site: Site) -> Iterator[Tier]:
    """The goal is one irreducible polynomial. Moves that are cheap or safe come first."""
    boxes = box_rounds(site, site.poly.term)
    yield _tier(0, abstraction.floors(site), hypotheses.drop_hypotheses(site), changes.one_period(site))
    yield _tier(12, plain_slopes(site), next(boxes, ()), hypotheses.straighten(site), lemma_moves(site))
    shapes = (zeros.tight_splits(site), inversions(site), guarded(site, envelopes(site)), changes.clear_roots(site))
    yield from (_in_several if len(site.names) > 1 else _in_one)(site, chain(*shapes), boxes)
    yield from _later(boxes, 40)


def _in_one(site: Site, shapes: Iterable[Move], boxes: Rounds) -> Iterator[Tier]:
    turning: list[Slope] = []
    waves = any(atom.term.op in ("sin", "cos") for atom, _ in site.poly.generators)
    yield _tier(4, zeros.open_ends(site))
    yield _tier(100, guarded(site, flat_end(site)))
    yield _tier(25, shapes)
    yield _tier(
        2,
        slope_moves(site, turning),
        dominant_term(site),
        bounding.termwise(site) if waves else (),
        _with_hypotheses(site),
    )
    yield _tier(10, changes.changes(site), _hills(site, turning))
    yield _tier(30, next(boxes, ()), standard_bounds(site), bounding.termwise(site), zeros.coarse_splits(site))


def _in_several(site: Site, shapes: Iterable[Move], boxes: Rounds) -> Iterator[Tier]:
    turning, changed = list[Slope](), changes.changes(site)
    yield _tier(4, shapes, invert_hypotheses(site), _if_symmetric(site, changed))
    yield _tier(2, slope_moves(site, turning), bounding.termwise(site), _with_hypotheses(site))
    yield _tier(10, changed, _hills(site, turning), standard_bounds(site))
    critical = (move for slope in turning for move in guarded(site, slope.critical()))
    yield _tier(30, next(boxes, ()), hypotheses.contrapositions(site, False), zeros.coarse_splits(site), critical)


def _if_symmetric(site: Site, moves: Iterator[Move]) -> Iterator[Move]:
    yield from moves if changes.has_symmetry(site) else ()


def _with_hypotheses(site: Site) -> Iterable[Move]:
    return chain(bounding.use_hypotheses(site), integer_moves(site), hypotheses.contrapositions(site, True))


def _hills(site: Site, turning: list[Slope]) -> Iterator[Move]:
    return (move for slope in turning for move in guarded(site, slope.hill()))
