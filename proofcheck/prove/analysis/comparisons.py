"""Bounds on an integral or a series with no closed form, from others that have one or that the goal speaks of."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from flint import fmpq

from proofcheck.kernel.algebra.signs import NON_NEGATIVE, NON_POSITIVE, difference
from proofcheck.kernel.errors import Rejected, require
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.functions import derivative
from proofcheck.kernel.language.operators import REAL
from proofcheck.kernel.language.terms import (
    ONE,
    ZERO,
    Term,
    bind,
    body_at,
    call,
    is_scalar,
    rational,
    relation,
    substitute,
    variable,
)
from proofcheck.kernel.rules.sums import Combination, weighted
from proofcheck.prove.plans import Draft
from proofcheck.prove.sums.prover import Limits, Prover, new_index
from proofcheck.prove.sums.shapes import aggregates_in, canonical, in_atom, isolated, linear, space_of, summand
from proofcheck.symbolic.simplify import build, normal_form
from proofcheck.symbolic.solve import isolate

from .closed_forms import Step, first_that_serves, work_on
from .forms import Forms
from .integrals import by_antiderivative, interior
from .kinds import analytic_parts, is_analytic, is_explicit
from .limits import cuts_for, is_two_sided
from .majorants import alternates, simpler_bodies, without_oscillation
from .numerical import add_bounds
from .series import between_differences, telescoping
from .work import Region, Work, by_cases

LOWER, UPPER = 1, -1  # the sign with which a term enters `gap >= 0`, if that kind of bound on it is wanted


def _compare(work: Work, term: Term, bound: Combination, side: int) -> None:
    """The term is defined already, so it is its own bound on the other side."""
    itself = ((ONE, term),)
    arguments = (bound, itself) if side == LOWER else (itself, bound)
    for cut in cuts_for(term) if term.op == "limit" else [None]:
        with work.trying():
            work.use("comparison", term, *arguments, cut)
            return
    raise Rejected("the bodies do not compare")


def _with_body(work: Work, term: Term, body: Term, sides: tuple[int, ...]) -> None:
    """Compare with a body that has a closed form, or with its negative."""
    region = Region(work, term, term.domain)
    body, found = body_at(bind(term.op, term.index, term.domain, body), region.x), False
    for side in sides:
        for weight in (ONE, -ONE) if side == LOWER and len(sides) == 2 else (ONE,):
            if region.holds(relation(build("mul", weight, body), "<=" if side == LOWER else ">=", region.body)):
                bound = () if body is ZERO else ((weight, region.with_body(body)),)
                for _, other in bound:
                    work.value(other)
                _compare(work, term, bound, side)
                found = True
                break
    require(found, "the bodies do not compare")


# Bounds that the goal itself suggests


def _along_an_end(term: Term, bound: Term, place: int) -> Term | None:
    """The bound as a function of that end, written in the index."""
    end, index = term.domain.args[place], variable(term.index)
    if end.sort != REAL or term.index in bound.free - end.free:
        return None
    for name in sorted(end.free & bound.free - (term.body.free - {term.index})):
        if (value := isolate(end, name, index)) is not None:
            return substitute(bound, {name: value})
    return None


def _by_slope(work: Work, term: Term, primitive: Term, place: int, side: int) -> None:
    """A bound that holds for every position of an end often does so because its slope bounds the body."""
    if term.op == "series":
        _compare(work, term, ((ONE, telescoping(work, bind("limit", term.index, term.domain, primitive))),), side)
        return
    primitive = primitive if place else -primitive
    inner = interior(term)
    other = bind("integral", term.index, inner.domain, derivative(primitive, term.index))
    work.note(other, by_antiderivative(Region(work, other, other.domain), primitive))
    if inner is not term:
        work.use("split_interval", term, None, 0)
    _compare(work, inner, ((ONE, other),), side)


def _by_integral_test(work: Work, term: Term, offset: int, convex: int) -> None:
    """On the series that starts that much later, or earlier."""
    start = normal_form(term.domain.lower + rational(offset))
    other = bind("series", term.index, call("onwards", start), term.body) if offset else term
    if offset:
        whole, member, given = (term, start, 0) if offset > 0 else (other, term.domain.lower, 1)
        work.value(work.gives("series_tail", whole, member, given).right.left)
        work.use("series_tail", whole, member, given)
    work.use("integral_test", other, convex, 0)
    with work.trying():
        work.value(*filter(is_analytic, aggregates_in(work.last.right)))


def _by_constant_factor(work: Work, term: Term) -> None:
    """If the parameters only make a factor, the rest is a number."""
    require(bool(term.free) and not term.domain.free and is_scalar(term.body), "it is no multiple of a number")
    region = Region(work, term, interior(term).domain if term.op == "integral" else term.domain)
    f = region.normal(region.body)
    weight = Forms(work.context, region.x).constant_factor(f)
    number = region.with_body(region.normal(region.body / weight.term).term)
    require(not number.free, "it is no multiple of a number")
    add_bounds(work.prover, work.draft, number, fmpq(1, 2**18))
    work.use("comparison", term, ((weight.term, number),), ((weight.term, number),), None)


def squeeze(work: Work, term: Term) -> None:
    """A sequence between one that tends to 0 and its negative."""
    region = Region(work, term, term.domain)
    for other in map(region.with_body, simpler_bodies(region)):
        with work.trying():
            require(work.value(other) is ZERO, "it does not tend to 0")
            work.use("comparison", term, ((-ONE, other),), ((ONE, other),), term.domain.lower)
            return
    raise Rejected("no majorant tends to 0")


def _term_by_term(work: Work, claim: Term, term: Term) -> None:
    """The claim's own relation between the aggregates that share the term's domain."""
    gap, _ = difference(claim)
    pairs = linear(gap, lambda part: is_analytic(part) and space_of(part) == space_of(term)).pairs
    own = [weight for weight, part in pairs if canonical(part) is canonical(term)]
    require(len(own) == 1 and len(pairs) > 1, "there is nothing to compare")
    others = tuple((-weight / own[0], part) for weight, part in pairs if canonical(part) is not canonical(term))
    sides = _sides(work, claim, term)
    for side in sides:
        with work.trying():
            _compare(work, term, others, side)


def _sides(work: Work, claim: Term, term: Term) -> tuple[int, ...]:
    """Which bounds on the term may help."""
    gap, _ = difference(claim)
    pairs, rest = in_atom(gap, term)
    with suppress(Rejected):
        if len(pairs) == 1 and claim.sign not in ("==", "!=") and term not in aggregates_in(rest):
            weight = work.context.normal(pairs[0][0])
            for side, signs in ((LOWER, NON_NEGATIVE), (UPPER, NON_POSITIVE)):
                if work.context.has_sign(weight, signs):
                    return (side,)
    return LOWER, UPPER


def _steps(work: Work, goal: Goal, term: Term) -> Iterator[Step]:
    claim, sides = goal.conclusion, _sides(work, goal.conclusion, term)
    yield partial(_term_by_term, claim=claim, term=term)
    for other in analytic_parts(goal):
        if other is not term and space_of(other) == space_of(term):
            yield from (partial(_compare, term=term, bound=((ONE, other),), side=side) for side in sides)
    yield partial(by_linearity, term=term)
    if term.op == "limit" and term.domain.op == "onwards":
        yield partial(squeeze, term=term)
    if term.op == "limit" or claim.sign == "==":
        return
    yield partial(_by_constant_factor, term=term)
    if term.op == "series" and alternates(term.body):  # Leibniz's estimate
        yield partial(between_differences, term=term, centre=term.body / 2, spread=without_oscillation(term.body) / 2)
    bound = isolated(difference(claim)[0], term, ZERO)
    if bound is not None and not aggregates_in(bound):
        for place in range(len(term.domain.args)):
            if primitive := _along_an_end(term, bound, place):
                yield from (partial(_by_slope, term=term, primitive=primitive, place=place, side=s) for s in sides)
    if term.op == "series" and is_explicit(term):
        for offset, convex in ((0, 0), (-1, 0), (0, 1), (1, 0), (1, 1), (3, 1)):
            yield partial(_by_integral_test, term=term, offset=offset, convex=convex)
    region = Region(work, term, term.domain)
    bodies = [ZERO, *map(region.in_index, simpler_bodies(region))]
    if bound is not None and term.op == "integral" and all(end.sort == REAL for end in term.domain.args):
        bodies += [bound / (term.domain.upper - term.domain.lower)] if term.index not in bound.free else []
    yield from (partial(_with_body, term=term, body=body, sides=sides) for body in bodies)


def _by_comparison(prover: Prover, limits: Limits, goal: Goal) -> Proof | None:
    terms = [term for term in aggregates_in(goal.conclusion) if is_analytic(term) and limits.works_on(term)]
    terms = [term for term in terms if term.op != "derivative" and not is_two_sided(term)]
    steps = (step for term in terms for step in _steps(work_on(prover, goal), goal, term))
    return first_that_serves(prover, goal, steps, hasty=True)


def by_comparison(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    return draft.close(partial(by_cases, prover, run=partial(_by_comparison, prover, limits), depth=2))


# Convergence


def dominate(work: Work, term: Term) -> None:
    """Show that the term is defined, since its body lies between others that converge."""
    with work.trying():
        by_linearity(work, term)
        return
    region = Region(work, term, term.domain)
    for other in [*map(region.with_body, simpler_bodies(region)), *_others(work, term)]:
        above = body_at(other, region.x)
        for lower in ((), ((-ONE, other),)):
            below = weighted(lower, region.x)
            if region.holds(relation(region.body, "<=", above)) and region.holds(relation(below, "<=", region.body)):
                with work.trying():
                    require(work.prover.define(work.draft, other), "the majorant diverges")
                    work.use("comparison", term, lower, ((ONE, other),), None)
                    return
    raise Rejected("no majorant was found")


def _others(work: Work, term: Term) -> list[Term]:
    """Those over the same domain that are known to be defined."""
    parts = analytic_parts(work.draft.goal, merely_defined=True)
    return [part for part in parts if space_of(part) == space_of(term) and canonical(part) is not canonical(term)]


def by_linearity(work: Work, term: Term) -> None:
    x = new_index(work.draft.goal, term.index)
    by_body = {canonical(body_at(other, x)): other for other in _others(work, term)}
    pairs, rest = linear(body_at(term, x), lambda part: canonical(part) in by_body)
    require(bool(pairs) and all(x.name not in weight.free for weight, _ in pairs), "it is no combination of others")
    parts = tuple((weight, by_body[canonical(part)]) for weight, part in pairs)
    if rest is not ZERO:
        parts += ((ONE, bind(term.op, x.name, term.domain, rest)),)
        work.value(parts[-1][1])
    work.use("comparison", term, parts, parts, cuts_for(term)[0] if term.op == "limit" else None)


# One body over several domains


def by_pieces(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """Split each integral or series where another with its body starts or ends."""
    terms = [term for term in analytic_parts(draft.goal) if term.op in ("integral", "series")]
    work = work_on(prover, draft.goal, hasty=True)
    for term in terms:
        alike = [other for other in terms if other.op == term.op and summand(other) is summand(term)]
        if len(alike) > 1:
            split_at(work, term, [end for other in alike for end in other.domain.args if end.sort == REAL])
    if work.draft.goal.hypotheses == draft.goal.hypotheses:
        return None
    for piece in analytic_parts(work.draft.goal):
        with work.trying():
            _compare(work, piece, (), LOWER)
    proof = prover.prove(Goal(work.draft.goal.hypotheses, draft.goal.conclusion), limits.aside("pieces"))
    return proof and draft.finish(work.draft.finish(proof))


def split_at(work: Work, term: Term, points: list[Term]) -> None:
    for point in points:
        if point not in term.domain.args:
            with work.trying():
                work.use("series_tail" if term.op == "series" else "split_interval", term, point, 0)
                for piece in filter(is_analytic, work.last.right.args):
                    split_at(work, piece, [other for other in points if other is not point])
                return
    if term.op == "integral" and interior(term) is not term:
        work.use("split_interval", term, None, 0)
