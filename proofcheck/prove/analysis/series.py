"""The value of a series, and of a finite sum that telescopes."""

from __future__ import annotations

from contextlib import suppress

from proofcheck.kernel.algebra.polynomials import Poly
from proofcheck.kernel.errors import Rejected, require
from proofcheck.kernel.language.terms import (
    ONE,
    ZERO,
    Term,
    bind,
    call,
    relation,
    substitute,
)
from proofcheck.kernel.rules.sums import weighted
from proofcheck.prove.sums.shapes import integer_value
from proofcheck.symbolic.simplify import normal_form

from .bodies import explicit_body
from .differences import Decomposition, Multiple
from .forms import Forms
from .integrals import zeros_of
from .work import Region, SignChanges, Work

MAX_HEAD = 200


def decomposed(region: Region) -> Decomposition:
    return region.signed(lambda context: Decomposition(Forms(context, region.x), context.normal(region.body)))


def series_value(work: Work, term: Term) -> Term:
    region = Region(work, term, term.domain)
    try:
        if (body := explicit_body(region)) is not region.body:
            combination = [(ONE, region.with_body(body))]
        else:
            found = decomposed(region)
            combination = [_classical(region, multiple) for multiple in found.multiples]
            if found.primitive is not ZERO:
                combination.append((ONE, telescoping(work, region.with_body(found.primitive, "limit"))))
    except SignChanges as change:
        return _from_later(work, term, _past(region, change.poly))
    for _, part in combination:
        work.value(part)
    work.use("comparison", term, tuple(combination), tuple(combination), None)
    return weighted(tuple(combination))


def telescoping(work: Work, limit: Term) -> Term:
    """The series of the differences of the limit's body, with its value."""
    work.value(limit)
    differences, change = work.gives("series_telescope", limit, 1).sides
    work.use("series_telescope", limit, 1)
    work.note(differences, change)
    return differences


def between_differences(work: Work, term: Term, centre: Term, spread: Term) -> tuple[Term, Term]:
    """The terms are the differences of one sequence, give or take those of another. Returns the two series."""
    middle, radius = (telescoping(work, bind("limit", term.index, term.domain, each)) for each in (centre, spread))
    work.use("comparison", term, ((ONE, middle), (-ONE, radius)), ((ONE, middle), (ONE, radius)), None)
    return middle, radius


def _past(region: Region, poly: Poly) -> Term:
    """A later start: the first member at a zero, or just after the start if it is a zero itself."""
    work, start = region.work, region.domain.lower
    for zero in zeros_of(region, poly):
        with suppress(Rejected):
            member = work.normal(call("ceil", zero)).term
            if work.order(start, member):
                return member
            if not work.order(member, start):
                return normal_form(start + 1)
    raise Rejected("the sign changes at an unknown point")


def _from_later(work: Work, term: Term, member: Term) -> Term:
    parts = work.gives("series_tail", term, member, 1).right
    work.value(parts.right)
    _head(work, parts.left)
    work.use("series_tail", term, member, 1)
    return parts


def _head(work: Work, term: Term) -> None:
    """A finite sum stays as it is if it has no closed form, though that seldom helps."""
    with work.trying():
        work.value(term)
        return
    require(not work.hasty and work.shows(relation(term, "==", term)), "the first terms have no sum")


def _classical(region: Region, multiple: Multiple) -> tuple[Term, Term]:
    """The weight, and a series over the region's domain whose value is now known."""
    work, start = region.work, region.domain.lower
    whole = work.classical(multiple.name, (multiple.x,))
    member = normal_form(start + multiple.shift)
    if member is not whole.domain.lower:
        head, tail = work.gives("series_tail", whole, member, 0).right.args
        _head(work, head)
        work.use("series_tail", whole, member, 0)
        work.note(tail, whole - head, by=work.prover.scalar)
        whole = tail
    if member is not start:
        shifted = work.gives("series_shift", whole, start, 0).right
        work.use("series_shift", whole, start, 0)
        work.note(shifted, whole, by=work.prover.scalar)
        whole = shifted
    return multiple.weight, whole


def sum_value(work: Work, term: Term) -> Term:
    require(term.domain.op == "range", "not a range")
    first, last = term.domain.args
    if (length := integer_value(last - first + 1)) is not None and length <= MAX_HEAD:
        work.use("summable", term)
        work.use("unroll", term, max(length, 0))
        return work.last.right
    region = Region(work, term, term.domain)
    if (body := explicit_body(region)) is not region.body:
        work.value(other := region.with_body(body))
        work.use("summable", term)
        work.use("termwise", ((ONE, term),), "==", ((ONE, other),))
        return other
    found = decomposed(onwards := Region(work, term, call("onwards", first)))
    require(not found.multiples, "the sum does not telescope")
    holder = onwards.with_body(-substitute(found.primitive, {onwards.x.name: onwards.x + 1}))
    differences, change = work.gives("telescope", holder).sides
    for each in (term, differences):
        work.use("summable", each)
    work.use("telescope", holder)
    work.note(differences, change)
    work.use("termwise", ((ONE, term),), "==", ((ONE, differences),))
    return differences
