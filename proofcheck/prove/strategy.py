"""Which moves to try on a goal, in tiers. A later tier is only computed once the search can afford it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from heapq import merge
from itertools import chain
from math import inf
from typing import NamedTuple

from proofcheck.kernel.algebra.normal import SignNeeded
from proofcheck.kernel.algebra.signs import NON_NEGATIVE, NON_ZERO, NULL, difference
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.terms import Term, relation
from proofcheck.kernel.rules.extended import extend

from .goal_state import GoalState
from .moves import abstraction, bounding, changes, elimination, hypotheses, linear, split_points
from .moves.bisection import box_rounds
from .moves.constants import vanishing_logarithms
from .moves.ends import dominant_term, flat_end
from .moves.gammas import envelopes, has_gammas, neighbours
from .moves.integers import integer_moves, tightened
from .moves.inverting import inversions, invert_hypotheses, logarithms_first
from .moves.library import lemma_abstractions, lemma_moves
from .moves.outcomes import outcome_by_outcome
from .moves.slopes import Slope, plain_slopes, slope_moves
from .moves.splitting import either_branch, factorise, guarded, settle
from .moves.standard import standard_bounds
from .plans import EVIDENT, Move, Plan, have, keep
from .roots.tier import root_tiers
from .separable.tier import separable_tiers
from .squares.tier import square_tiers

Rounds = Iterator[Iterator[Move]]


class Tier(NamedTuple):
    patience: float  # the steps that earlier moves get before these are computed
    moves: Iterable[Move]


def _tier(patience: float, *sources: Iterable[Move]) -> Tier:
    return Tier(patience, chain(*sources))


def tiers(state: GoalState) -> Iterator[Tier]:
    """Some methods take the goal as it stands, since the other moves may spoil a symmetry."""
    whole = (map(Tier._make, method(state)) for method in (square_tiers, root_tiers, separable_tiers))
    return merge(*whole, _general(state), key=lambda tier: tier.patience)


def _general(state: GoalState) -> Iterator[Tier]:
    op = state.goal.conclusion.op
    if plan := (abstraction.name_opaque_terms(state) if op == "chain" else None):
        yield _tier(0, [Move(plan, weight=0)])
    elif plan := elimination.use_equation(state) or (elimination.reduce_hypotheses(state) if op == "chain" else None):
        yield _tier(0, [Move(plan, weight=0, exact=True)])
    if op == "extended_link" and not plan:
        yield _tier(0, _extended(state))
    elif op == "chain":
        yield _tier(inf if plan else 0)  # the rest is for when that move leads nowhere
        yield from _reading(state)


def _extended(state: GoalState) -> Iterable[Move]:
    try:
        extend(state.goal)
    except SignNeeded as need:
        return settle(state, need)
    return [Move(Plan("extend", ()), weight=0)]


def _reading(state: GoalState) -> Iterator[Tier]:
    """First the kernel must be able to read the hypotheses and the conclusion."""
    f, allowed = difference(state.goal.conclusion)
    boxes = box_rounds(state, f) if allowed not in (NULL, NON_ZERO) else iter(())
    if (is_original := state.goal.conclusion in state.search.originals) or state.context.unread:
        repetitions = abstraction.repetitions(state) if is_original else ()
        yield _tier(0, repetitions, abstraction.abstractions(state), state.with_lemmas(lemma_abstractions))
        yield _tier(15)
    if state.context.unread:
        readable = state.without(*state.context.unread)
        yield _tier(0, [Move(keep(readable), weight=-4, doubtful=True)], _signs_for_hypotheses(state, readable))
        yield _tier(400)
    try:
        state.context.normal(f)
    except Rejected as error:
        moves = settle(state, error) if isinstance(error, SignNeeded) else hypotheses.contradictions(state)
        yield _tier(0, next(boxes, ()), moves, either_branch(state))
        yield from _later(boxes, 0)
    else:
        yield from _reducing(state, f, allowed, boxes)


def _signs_for_hypotheses(state: GoalState, readable: tuple[Term, ...]) -> Iterable[Move]:
    for link in reversed(state.context.unread):
        try:
            state.context.normal(difference(link)[0] if link.op == "chain" else link.argument)
        except SignNeeded as need:
            return settle(state, need, state.search.samples(readable))
        except Rejected:
            continue
    return []


def _reducing(state: GoalState, f: Term, allowed: int, boxes: Rounds) -> Iterator[Tier]:
    """Then the goal is brought down to single polynomials, unless its region seems empty."""
    ratio, original = state.context.normal(f), state.goal.conclusion in state.search.originals
    if len(state.linking) > 1:
        yield _tier(0, guarded(state, linear.combinations(state)), guarded(state, linear.cancellations(state)))
    if original and allowed == NON_NEGATIVE and (halves := list(outcome_by_outcome(state))):
        yield _tier(0, halves)
        yield _tier(100)
    if not state.samples.size or ratio.constant:
        solved = hypotheses.straighten(state)
        yield _tier(0, hypotheses.contradictions(state), solved, integer_moves(state), abstraction.floors(state))
        if ratio.constant:
            yield from _constant(state, allowed)
            return
        yield _tier(10)
    if allowed in (NULL, NON_ZERO):
        yield _tier(0, _equation(state, allowed))
    elif (moves := factorise(state)) is None:
        yield from _attack(state) if state.names else ()  # an entry such as p[1] is an unknown with no variable
    elif len(f.free) > 1 and (original or 2 * f.size < ratio.term.size):
        yield _tier(0, next(boxes, ()), moves)  # enclosures are often better before a term is multiplied out
        yield from _later(boxes, 0)
    else:
        yield _tier(0, moves)
        yield from _later(boxes, 30) if original else ()


def _constant(state: GoalState, allowed: int) -> Iterator[Tier]:
    if any(atom.term.op == "ln" for atom, _ in state.poly.generators) and allowed != NON_ZERO:
        yield _tier(0, _equation(state, allowed) if allowed == NULL else vanishing_logarithms(state))


def _later(boxes: Rounds, start: float) -> Iterator[Tier]:
    return (_tier(start + 8 * k, moves) for k, moves in enumerate(boxes, 1))


def _equation(state: GoalState, allowed: int) -> Iterator[Move]:
    f = state.poly.term
    if allowed == NULL:
        yield Move(have([relation(f, ">=", 0), relation(f, "<=", 0)], EVIDENT), weight=0)
    elif side := state.sampled_sign(f):
        yield Move(have([relation(f, ">" if side > 0 else "<", 0)], EVIDENT), weight=0)
    else:
        yield from settle(state, SignNeeded(state.poly, NON_ZERO))


def _attack(state: GoalState) -> Iterator[Tier]:
    """The goal is one irreducible polynomial. Moves that are cheap or safe come first."""
    boxes = box_rounds(state, state.poly.term)
    if moves := tightened(state) or logarithms_first(state):
        yield _tier(0, moves)
        yield _tier(100)
    elif has_gammas(state):
        yield _tier(0, guarded(state, envelopes(state, lowered=True)), guarded(state, neighbours(state)))
        yield _tier(25)
    yield _tier(0, abstraction.floors(state), hypotheses.drop_hypotheses(state), changes.one_period(state))
    yield _tier(0, hypotheses.box_an_ellipsoid(state), guarded(state, bounding.use_up_hypotheses(state)))
    yield _tier(12, plain_slopes(state), next(boxes, ()), hypotheses.straighten(state), state.with_lemmas(lemma_moves))
    shapes = (
        split_points.tight_splits(state),
        inversions(state),
        guarded(state, envelopes(state)),
        changes.clear_roots(state),
    )
    yield from (_in_several if len(state.names) > 1 else _in_one)(state, chain(*shapes), boxes)
    yield from _later(boxes, 40)


def _in_one(state: GoalState, shapes: Iterable[Move], boxes: Rounds) -> Iterator[Tier]:
    turning: list[Slope] = []
    waves = any(atom.term.op in ("sin", "cos") for atom, _ in state.poly.generators)
    yield _tier(4, split_points.open_ends(state))
    yield _tier(100, guarded(state, flat_end(state)))
    yield _tier(25, shapes)
    yield _tier(
        2,
        slope_moves(state, turning),
        dominant_term(state),
        bounding.termwise(state) if waves else (),
        _with_hypotheses(state),
    )
    yield _tier(10, changes.changes(state), _hills(state, turning))
    yield _tier(
        30, next(boxes, ()), standard_bounds(state), bounding.termwise(state), split_points.coarse_splits(state)
    )


def _in_several(state: GoalState, shapes: Iterable[Move], boxes: Rounds) -> Iterator[Tier]:
    turning, changed = list[Slope](), changes.changes(state)
    if all(constraint.allowed & NULL for constraint in state.constraints):  # on a closed box, enclosures come first
        yield _tier(4, next(boxes, ()))
    yield _tier(4, shapes, invert_hypotheses(state), _if_symmetric(state, changed))
    yield _tier(2, slope_moves(state, turning), bounding.termwise(state), _with_hypotheses(state))
    yield _tier(10, changed, _hills(state, turning), standard_bounds(state))
    critical = (move for slope in turning for move in guarded(state, slope.critical()))
    yield _tier(
        30, next(boxes, ()), hypotheses.contrapositions(state, False), split_points.coarse_splits(state), critical
    )


def _if_symmetric(state: GoalState, moves: Iterator[Move]) -> Iterator[Move]:
    yield from moves if changes.has_symmetry(state) else ()


def _with_hypotheses(state: GoalState) -> Iterable[Move]:
    return chain(bounding.use_hypotheses(state), integer_moves(state), hypotheses.contrapositions(state, True))


def _hills(state: GoalState, turning: list[Slope]) -> Iterator[Move]:
    return (move for slope in turning for move in guarded(state, slope.hill()))
