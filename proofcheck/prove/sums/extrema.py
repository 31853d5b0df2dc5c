"""Maxima and suprema, minima and infima. Each bounds its terms; a finite one is a term, and any is the best bound."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, partial

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal, defined
from proofcheck.kernel.language.conditions import finite, inside
from proofcheck.kernel.language.operators import FALLING
from proofcheck.kernel.language.terms import ZERO, Term, bind, body_at, call, is_opaque, rational, relation, subterms
from proofcheck.kernel.rules import extrema as rules
from proofcheck.kernel.rules.extrema import SIDE
from proofcheck.prove.plans import Draft
from proofcheck.symbolic.simplify import collected, without_sign

from .facts import is_size, plain_members
from .members import at_best_members, is_explicit, is_member, limit_of, open_ends, some_member, turning_points
from .prover import Limits, Prover, new_index
from .relevant import Member
from .scalars import already_known
from .shapes import aggregates_in, canonical, canonical_atoms, isolated, ordered
from .termwise import by_restating, by_sides

MAX_EXTREMA = 5
BOTH = frozenset({1, -1})


@lru_cache(maxsize=1 << 12)
def _extrema_in(term: Term) -> tuple[Term, ...]:
    return tuple(part for part in aggregates_in(term) if part.op in SIDE)


def _is_upper(extremum: Term) -> bool:
    return SIDE[extremum.op] == "<="


def _is_finite(goal: Goal, extremum: Term) -> bool:
    try:
        return all(need in goal.hypotheses for need in finite(extremum.domain))
    except Rejected:
        return False


def _directions(term: Term, part: Term) -> frozenset[int]:
    """Whether the term seems to rise (1) or to fall (-1) with the part, if each factor has the sign that it shows."""
    if is_opaque(term) or not term.args:
        return frozenset({1} if canonical(term) is canonical(part) else ())
    signs = [1] * len(term.args)
    if term.op in ("neg", "sub") or term.operator.direction == FALLING:
        signs[-1] = -1
    elif term.op in ("mul", "div"):
        left, right = (without_sign(arg)[0] for arg in term.args)
        signs = [right, left if term.op == "mul" else -left]
    found = frozenset(sign * each for sign, arg in zip(signs, term.args) for each in _directions(arg, part))
    return BOTH if found and term.op == "abs" else found


def _needs_bounding(link: Term, extremum: Term) -> bool:
    """Whether a maximum must be shown to be small, or a minimum large. Its terms alone cannot show that."""
    low, sign, high = ordered(link)
    return sign in ("==", "!=") or (1 if _is_upper(extremum) else -1) in _directions(low - high, extremum)


# Definedness


def define(prover: Prover, draft: Draft, term: Term) -> bool:
    if term.op not in SIDE:
        return False
    if _is_finite(draft.goal, term):
        return draft.have(defined(term), partial(_has_a_term, prover, term))
    trial = draft.fork()
    if member := some_member(prover, trial, term):
        for bound in _bounds(prover, trial, term):
            if trial.apply("tightest", term, member, bound, by=prover.pointwise):
                draft.adopt(trial)
                return True
    return False


def _has_a_term(prover: Prover, extremum: Term, goal: Goal) -> Proof | None:
    draft = prover.draft(goal)
    member = some_member(prover, draft, extremum)
    found = member is not None and draft.apply("attained", extremum, member, by=prover.pointwise)
    return draft.close(already_known) if found else None


def _bounds(prover: Prover, draft: Draft, extremum: Term) -> Iterator[Term]:
    """Values that may bound its terms, the best first."""
    goal, side = draft.goal, int(_is_upper(extremum))
    if is_explicit(extremum.body, extremum.index):
        points = [
            x for x in turning_points(goal, extremum, extremum.body) if is_member(prover, goal, x, extremum.domain)
        ]
        limits = [bind("limit", extremum.index, end, extremum.body) for end, _ in open_ends(extremum.domain)]
        values = [collected(body_at(extremum, x)) for x in points]
        values += filter(None, (limit_of(prover, draft.fork(), limit) for limit in limits))
        yield from (values := list(dict.fromkeys(values)))
        yield from [call("max" if side else "min", *values)] if len(values) > 1 else []
    if extremum.domain.op == "interval":  # a peak outside the domain is still a bound
        points = turning_points(goal, extremum, extremum.body)
        yield from (body_at(extremum, x) for x in points if x not in plain_members(extremum.domain))
    member = Member(prover, goal, [extremum])
    (body,) = member.bodies
    yield from member.bounds(body)[side]
    yield from (corner for corner in member.corners(body) if member.index.name not in corner.free)
    with suppress(Rejected):
        end = goal.assuming(*inside(member.index, member.domain), *member.facts).context.range(body)[side]
        if abs(end) < 10**9:
            yield rational(int(end.mid().floor().unique_fmpz()) + (2 if side else -1))


# Relations


def _clause(extremum: Term) -> Term:
    """That it bounds each of its terms."""
    return rules.extreme(Goal((), defined(extremum)), extremum)[-1].hypotheses[-1]


def _bearing(prover: Prover, goal: Goal) -> list[Term]:
    """The conclusion's extrema, and those of the facts that share an unknown or a family with it."""
    found = list(_extrema_in(goal.conclusion))
    if any(_mentions_extremum(h) for h in goal.hypotheses):
        reach = _symbols(goal, goal.conclusion)
        facts = [fact for fact in prover.offers(goal) if not fact.only_defines and fact.term.op == "chain"]
        found += [part for fact in facts if _symbols(goal, fact.term) & reach for part in _extrema_in(fact.term)]
    return aggregates_in(*found)[:MAX_EXTREMA]


@lru_cache(maxsize=1 << 12)
def _mentions_extremum(term: Term) -> bool:
    return any(part.op in SIDE for part in subterms(term))


def _symbols(goal: Goal, term: Term) -> set[Term | str]:
    unknowns = {atom for atom in canonical_atoms(term) if not is_size(goal, atom)}
    return {*unknowns, *(part.name for part in subterms(term) if part.op == "entry")}


def _add_bounds(prover: Prover, draft: Draft, extremum: Term) -> bool:
    """Add that it bounds its terms, and the sign that any one of them gives it."""
    if not (prover.define(draft, extremum) and draft.apply("extreme", extremum, by=prover.plainly)):
        return False

    def from_a_term(goal: Goal) -> Proof | None:
        there = prover.draft(goal)
        member = some_member(prover, there, extremum)
        is_used = member is not None and there.apply("specialise", _clause(extremum), (member,), by=prover.plainly)
        return there.close(prover.plainly) if is_used else None

    sign = SIDE[extremum.op]
    any(draft.have(relation(ZERO, each, extremum), from_a_term) for each in (sign[0], sign))
    return True


def _add_inner_bounds(prover: Prover, draft: Draft, extremum: Term) -> None:
    """A supremum of suprema bounds the inner terms too, at each member that the conclusion speaks of."""
    if extremum.body.op not in SIDE or _is_upper(extremum.body) != _is_upper(extremum):
        return
    members = [h.left for h in draft.goal.hypotheses if h.op == "member" and h.right is extremum.domain]
    for member in (it for it in members if it.free <= draft.goal.conclusion.free):
        inner = body_at(extremum, member)
        if draft.apply("specialise", _clause(extremum), (member,), by=prover.plainly):
            draft.apply("extreme", inner, by=prover.plainly)


def _attain(prover: Prover, draft: Draft, extrema: list[Term], others: list[Term]) -> dict[Term, Term]:
    """Name a member at which each is attained, and compare the others' terms there. Returns the terms, by key."""
    table = {}
    for extremum in extrema:
        member = new_index(draft.goal, "k")
        fact = rules.attained(draft.goal, extremum, None)[-1].hypotheses[-1]

        def attained(goal: Goal, extremum: Term = extremum) -> Proof | None:
            there = prover.draft(goal)
            return there.close(already_known) if there.apply("attained", extremum, None, by=prover.plainly) else None

        if fact.op == "exists" and draft.apply("obtain", fact, member, by=attained):
            table[canonical(extremum)] = body_at(extremum, member)
            for other in others:
                if canonical(other) is not canonical(extremum):
                    draft.apply("specialise", _clause(other), (member,), by=prover.plainly)
    return table


def by_extrema(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """Leave in the draft that each bounds its terms. Where that cannot be enough, it is one of them."""
    link, extrema = draft.goal.conclusion, _bearing(prover, draft.goal)
    before = draft.goal
    extrema = [term for term in extrema if _clause(term) in before.hypotheses or _add_bounds(prover, draft, term)]
    for term in extrema:
        _add_inner_bounds(prover, draft, term)
    if draft.goal != before and (proof := draft.close(prover.scalar)):
        return proof
    for term in extrema:
        if is_explicit(term.body, term.index) and (proof := at_best_members(prover, draft, _clause(term))):
            return proof
        if term in _extrema_in(link) and (proof := _at_the_optimum(prover, draft, limits, term)):
            return proof
    hard = [term for term in _extrema_in(link) if _needs_bounding(link, term) and link.left is not link.right]
    hard = [term for term in hard if _is_finite(draft.goal, term)]
    trial = draft.fork()
    if not (table := _attain(prover, trial, hard, extrema)):
        return None
    return trial.close(prover.scalar) or by_restating(prover, trial, limits.without("attaining", "induction"), table)


def _at_the_optimum(prover: Prover, draft: Draft, limits: Limits, term: Term) -> Proof | None:
    """Where the index stands inside sums, the term at a turning point needs the whole search."""
    if is_explicit(term.body, term.index) or _needs_bounding(draft.goal.conclusion, term):
        return None
    points = turning_points(draft.goal, term, term.body)
    for point in (
        point for point in points if point not in plain_members(term.domain) and term.domain.op == "interval"
    ):
        trial, table = draft.fork(), {canonical(term): body_at(term, point)}
        is_used = trial.apply("specialise", _clause(term), (point,), by=prover.plainly)
        if is_used and (proof := by_restating(prover, trial, limits.without("induction"), table)):
            return proof
    return None


def by_attaining(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """Every finite extremum in sight is one of its terms, and the others are compared at any one member."""
    extrema, trial = [t for t in _bearing(prover, draft.goal) if _clause(t) in draft.goal.hypotheses], draft.fork()
    _attain(prover, trial, [term for term in extrema if _is_finite(draft.goal, term)], extrema)
    for term in (term for term in extrema if not _is_finite(draft.goal, term)):
        member = some_member(prover, trial, term)
        for other in extrema if member else ():
            trial.apply("specialise", _clause(other), (member,), by=prover.plainly)
    if trial.goal == draft.goal:
        return None
    return trial.close(prover.within(limits.aside("attaining", "extrema", "induction")))


def by_least_bound(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """A supremum is at most what the conclusion allows it if each of its terms is. That also shows it to be defined."""
    link = draft.goal.conclusion
    extrema = [term for term in _extrema_in(link) if not _is_finite(draft.goal, term)]
    if extrema and (proof := by_sides(prover, draft, limits)):
        return proof
    hard = [term for term in extrema if _needs_bounding(link, term)] if link.left is not link.right else []
    for term in hard:
        trial, bound = draft.fork(), isolated(link.left - link.right, term, ZERO)
        if bound is None or relation(term, SIDE[term.op], bound) in draft.goal.hypotheses:
            continue
        for other in aggregates_in(bound):
            prover.define(trial, other)
        # A supremum that is known to be defined has a term, even if none can be named.
        is_defined, solver = prover.mention(trial, term), prover.within(limits.without("induction"))
        member = None if is_defined else some_member(prover, trial, term)
        if (
            (is_defined or member)
            and trial.apply("tightest", term, member, bound, by=solver)
            and (proof := trial.close(solver))
        ):
            return proof
    return None
