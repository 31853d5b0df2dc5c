"""That an integral, a series, a limit or a derivative has no value: from its having one, 0 > 0 follows."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from flint import fmpq

from proofcheck.kernel.algebra.context import context_of
from proofcheck.kernel.algebra.normal import SignNeeded
from proofcheck.kernel.errors import Rejected, require
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal, defined
from proofcheck.kernel.language.conditions import for_all
from proofcheck.kernel.language.functions import derivative, ln
from proofcheck.kernel.language.operators import INFINITE, REAL
from proofcheck.kernel.language.terms import (
    FALSE,
    ONE,
    PI,
    TWO,
    ZERO,
    Term,
    bind,
    body_at,
    call,
    fresh_variable,
    rational,
    subterms,
    variable,
)
from proofcheck.prove.engine import fits_scalar_search
from proofcheck.prove.plans import EVIDENT, Draft, attempt, is_evident
from proofcheck.prove.sums.prover import Prover, new_index
from proofcheck.prove.sums.shapes import aggregates_in
from proofcheck.symbolic.simplify import normal_form
from proofcheck.symbolic.solve import isolate

from .closed_forms import work_on
from .convergence import show_convergence, towards_ends
from .integrals import own_antiderivative, proposed_antiderivatives, zeros_of
from .kinds import is_explicit, said_to_have_values
from .limits import cuts_for, is_two_sided, leading, one_sided, simpler_limit
from .series import decomposed
from .work import CaseNeeded, Region, Work

_SOME_POINTS = [fmpq(n, 2) for n in (0, 2, -2, 1, -1, 4, -4, 200, -200)]


def refute(work: Work, term: Term) -> None:
    """The term is known to be defined. Add 0 > 0."""
    for method in _METHODS[term.op]:
        with work.trying():
            method(work, term)
            require(work.draft.have(FALSE, partial(_absurd, work)), "there is no contradiction")
            return
    raise Rejected("it is not shown to diverge")


def _absurd(work: Work, goal: Goal) -> Proof | None:
    return EVIDENT if is_evident(goal) else work.linearly(goal)


# Limits


def _is_unbounded(work: Work, term: Term) -> None:
    (_, unbounded), length = leading(work, term)
    require(unbounded, "it has a limit")
    work.use("expansion", term, length)


def _simpler_one_diverges(work: Work, term: Term) -> None:
    for other, cut in simpler_limit(work, term):
        work.use("comparison", other, ((ONE, term),), ((ONE, term),), cut)
        _is_unbounded(work, other)
        return
    raise Rejected("there is no simpler body")


def _sides_differ(work: Work, term: Term) -> None:
    require(is_two_sided(term), "it has one side")
    work.use("both_sides", term, 0)
    for side in one_sided(term):
        with work.trying():
            refute(work, side)
            return
        work.value(side)


def _phases(term: Term) -> Iterator[list[Term]]:
    """Sequences of points, along each of which some wave in the body stands still."""
    n, x = fresh_variable("n", term, variable(term.index)), term.index
    if term.domain.op == "onwards":
        start = normal_form(term.domain.lower + call("abs", term.domain.lower))
        yield [bind("limit", n.name, call("onwards", 1), start + TWO * n + r) for r in (0, 1)]
        return
    for wave in (part for part in subterms(term.body) if part.op in ("sin", "cos") and x in part.free):
        for sign in (1, -1):
            points = [isolate(wave.argument, x, (TWO * PI * n + PI * r / 2) * sign) for r in (0, 1)]
            if None not in points:
                yield [bind("limit", n.name, call("onwards", 100), point) for point in filter(None, points)]


def _oscillates(work: Work, term: Term) -> None:
    for sequences in _phases(term):
        with work.trying():
            for points in sequences:
                along = work.gives("subsequence", term, points).right
                work.use_with_limits("subsequence", term, points)
                with work.trying():
                    work.value(along)
                    continue
                _simpler_one_diverges(work, along)
                break
            return
    raise Rejected("it does not oscillate")


def _of_quotient(work: Work, term: Term) -> None:
    work.use("difference_quotient", term, 0)
    if not work.draft.goal.context.impossible:
        refute(work, work.last.right)


# Integrals and series


def _doubtful_points(region: Region) -> Iterator[Term]:
    """Members at which the body may be undefined."""
    yield from (end for end in region.domain.args if end.sort == REAL)
    for part in subterms(region.body):
        try:
            context_of(region.hypotheses).normal(part) if part.sort == REAL else None
        except SignNeeded as need:
            yield from zeros_of(region, need.poly)
        except Rejected:
            continue
    yield from map(rational, _SOME_POINTS)
    if all(end.sort == REAL for end in region.domain.args):
        yield (region.domain.lower + region.domain.args[-1]) / 2


def _has_a_pole(work: Work, term: Term) -> None:
    everywhere = for_all(term.index, term.domain, defined(term.body))
    for point in dict.fromkeys(_doubtful_points(Region(work, term, term.domain))):
        if Goal(work.given, FALSE).assuming(defined(body_at(term, point))).context.impossible:
            with work.trying():
                work.use("domains", term)
                work.use("specialise", everywhere, (point,))
                return
    raise Rejected("the body seems to be defined")


def _primitives(region: Region) -> Iterator[Term]:
    with suppress(Rejected):
        yield own_antiderivative(region)
    yield from proposed_antiderivatives(region)


def _diverges_with(work: Work, term: Term, primitive: Term) -> None:
    work.use("antiderivative", term, primitive, None)
    for end in work.last.right.args:
        with work.trying():
            refute(work, end)
            return
    raise Rejected("both limits may exist")


def _antiderivative_diverges(work: Work, term: Term) -> None:
    region = Region(work, term, term.domain)
    for primitive in _primitives(region):
        with work.trying():
            _diverges_with(work, term, region.in_index(primitive))
            return
    raise Rejected("no antiderivative diverges")


def _an_end_diverges(work: Work, term: Term) -> None:
    """Near an end, |f| is at least c/|x - end|, or c/|x| far out; or else f has a plain antiderivative there."""
    x = variable(term.index)
    for place, end in enumerate(term.domain.args):
        outwards, other = 1 if place else -1, term.domain.args[1 - place]
        if end.sort == INFINITE:
            distance, cut = x * outwards, rational(1000 * outwards) + (other if other.sort == REAL else ZERO)
        else:
            length = ONE if other.sort == INFINITE else call("abs", end - other)
            distance, cut = (end - x) * outwards, end - length * outwards / 1000
        with work.trying():
            cut = work.normal(cut).term
            work.use("split_interval", term, cut, 0)
            piece = work.last.right.args[place]
            with work.trying():
                _above_a_harmonic(work, piece, distance)
                return
            with work.trying():
                _has_harmonic_waves(work, piece, distance)
                return
            _antiderivative_diverges(work, piece)
            return
    raise Rejected("no end is shown to diverge")


def _above_a_harmonic(work: Work, term: Term, distance: Term) -> None:
    below = bind(term.op, term.index, term.domain, ONE / (distance * 1000))
    for sign in (ONE, -ONE):
        with work.trying():
            work.use("comparison", below, (), ((sign, term),), None)
            (_antiderivative_diverges if term.op == "integral" else _differences_diverge)(work, below)
            return
    raise Rejected("the body is not that large")


def _has_harmonic_waves(work: Work, term: Term, distance: Term) -> None:
    """If 1000 |f| >= w^2/|x| for a steady wave w. With s' = w^2 - 1/2, that is (ln|x|/2 + s/|x|)' + O(1/x^2)."""
    x = term.index
    wave = next((part for part in subterms(term.body) if part.op in ("sin", "cos") and x in part.free), None)
    if wave is None or (speed := work.normal(derivative(wave.argument, x)).term).free:
        raise Rejected("there is no steady wave")
    swing = call("sin", wave.argument * 2) / (speed * (-4 if wave.op == "sin" else 4))
    primitive = ln(distance) / 2 + swing / distance
    bodies = (derivative(primitive, x), wave**2 / distance, ONE / (call("abs", speed) * distance**2))
    slope, square, error = (bind("integral", x, term.domain, body) for body in bodies)
    work.use("absolute", term)
    work.use("comparison", square, (), ((rational(1000), work.last.left),), None)
    work.value(error)
    work.use("comparison", slope, ((ONE, square), (-ONE, error)), ((ONE, square), (ONE, error)), None)
    _diverges_with(work, slope, primitive)


def _terms_stay(work: Work, term: Term) -> None:
    work.use("terms_vanish", term)
    terms = work.last.left
    with work.trying():
        work.value(terms)
        return
    refute(work, terms)


def _differences_diverge(work: Work, term: Term) -> None:
    region = Region(work, term, term.domain)
    found = decomposed(region)
    limit = region.with_body(found.primitive, "limit")
    differences = work.gives("series_telescope", limit, 0).left
    work.use("comparison", differences, ((ONE, term),), ((ONE, term),), None)
    work.use("series_telescope", limit, 0)
    refute(work, limit)


def _tail_diverges(work: Work, term: Term) -> None:
    start = normal_form(call("abs", term.domain.lower) + 100)
    work.use("series_tail", term, start, 0)
    tail = work.last.right.right
    with work.trying():
        _above_a_harmonic(work, tail, variable(term.index))
        return
    work.use("integral_test", tail, 0, 0)
    (integral,) = aggregates_in(work.last.right)
    _antiderivative_diverges(work, integral)


def _has_no_bound(work: Work, term: Term) -> None:
    """Towards an end, 1/f tends to 0, though 1 <= sup/f there."""
    work.use("extreme", term)
    bounds_all, x = work.last, new_index(work.draft.goal, term.index)

    def at_member(goal: Goal) -> Proof | None:
        if goal.conclusion.op == "all":
            return attempt(goal, "fix", x, by=at_member)
        draft = Draft(goal)
        if x.name in goal.conclusion.free:
            draft.apply("specialise", bounds_all, (x,), by=work.solve)
        return draft.close(work.solve)

    for end in towards_ends(term):
        one, inverse = (bind("limit", term.index, end.domain, body) for body in (ONE, ONE / term.body))
        with work.trying():
            require(work.value(inverse) is ZERO and work.value(one) is ONE, "the body is bounded there")
            arguments = one, ((ONE, one),), ((term, inverse),)
            if any(work.draft.apply("comparison", *arguments, cut, by=at_member) for cut in cuts_for(end)):
                return
    raise Rejected("the body seems to be bounded")


_METHODS: dict[str, list[Callable[[Work, Term], None]]] = {
    "limit": [_sides_differ, _is_unbounded, _simpler_one_diverges, _oscillates],
    "sup": [_has_a_pole, _has_no_bound],
    "inf": [_has_a_pole, _has_no_bound],
    "derivative": [_of_quotient],
    "integral": [_has_a_pole, _antiderivative_diverges, _an_end_diverges],
    "series": [_has_a_pole, _terms_stay, _differences_diverge, _tail_diverges],
}


def _by_divergence(prover: Prover, goal: Goal) -> Proof | None:
    plain = Goal(tuple(filter(fits_scalar_search, goal.hypotheses)), FALSE)
    for term in filter(is_explicit, said_to_have_values(goal)):
        with suppress(Rejected, CaseNeeded):
            (show_convergence if term.op in ("integral", "series") else Work.value)(work_on(prover, plain, True), term)
            continue
        with suppress(Rejected, CaseNeeded):
            refute(work := work_on(prover, goal), term)
            return work.draft.finish(EVIDENT)
    return None


def by_divergence(prover: Prover, draft: Draft) -> Proof | None:
    return draft.close(partial(_by_divergence, prover))
