"""The values of limits and derivatives."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TypeVar

from proofcheck.kernel.algebra.context import Context
from proofcheck.kernel.algebra.limits import Expander, Limit, SequenceExpander, TooShort, limit
from proofcheck.kernel.errors import Rejected, require
from proofcheck.kernel.language.operators import INFINITE
from proofcheck.kernel.language.terms import ONE, ZERO, Term, bind, call, rational, relation, variable
from proofcheck.kernel.rules.limits import ABOVE, BELOW, approach, end_and_side, near
from proofcheck.prove.sums.shapes import aggregates_in, ordered
from proofcheck.symbolic.simplify import build

from .bodies import explicit_body
from .work import CaseNeeded, Region, Work

T = TypeVar("T")
LENGTHS = (2, 4, 7, 12)


class Unbounded(Rejected):
    """The expansion shows that there is no limit."""


def is_two_sided(term: Term) -> bool:
    return term.domain.op == "towards" and term.domain.argument.sort != INFINITE


def one_sided(term: Term) -> list[Term]:
    return [bind("limit", term.index, approach(term.domain.argument, side), term.body) for side in (ABOVE, BELOW)]


def expanded(work: Work, term: Term, read: Callable[[Expander, Term], T]) -> tuple[T, int]:
    """What is read off the shortest expansion of a limit's body that tells, and that length."""
    end, side = end_and_side(term.domain)
    kind = SequenceExpander if term.domain.op == "onwards" else Expander
    at = None if end.sort == INFINITE else end
    for length in LENGTHS:

        def compute(context: Context, length: int = length) -> T:
            return read(kind(context, term.index, at, side, length), term.body)

        with suppress(TooShort):
            return work.signed(compute), length
    raise Rejected("no expansion is long enough")


def leading(work: Work, term: Term) -> tuple[Limit, int]:
    return expanded(work, term, limit)


def cuts_for(term: Term) -> list[Term]:
    """Of ever smaller neighbourhoods."""
    end, side = end_and_side(term.domain)
    if term.domain.op == "onwards":
        return [build("add", term.domain.lower, rational(steps)) for steps in (0, 1, 3, 100)]
    if end.sort == INFINITE:
        return [rational(-side * size) for size in (1, 1000)]
    cuts = [build("add", end, rational(side) / size) for size in (2, 1024)]
    return [end + call("abs", end) * side / 2, *cuts] if end.free else cuts


def _cuts_within(hypotheses: tuple[Term, ...], term: Term) -> Iterator[Term]:
    """Halfway to each bound that is stated for the point, since the body may diverge beyond it."""
    end, side = end_and_side(term.domain)
    for link in hypotheses if end.op == "variable" and term.domain.op != "onwards" else ():
        if link.op == "chain" and link.sign in ("<", ">"):
            small, _, large = ordered(link)
            point, bound = (small, large) if side == ABOVE else (large, small)
            if point is end:
                yield (end + bound) / 2
            elif small is call("abs", end):
                yield (end + large * side) / 2


def simpler_limit(work: Work, term: Term) -> Iterator[tuple[Term, Term]]:
    """Limits whose bodies agree with this one's beyond a cut, each with the cut."""
    for cut in [*_cuts_within(work.given, term), *cuts_for(term)]:
        domain, not_empty = near(term.domain, cut)
        region = Region(work, term, domain)
        body = region.body
        with work.trying():
            require(all(map(work.shows, not_empty)), "the cut may be at the end")
            body = explicit_body(region)
            body = region.normal(body).term if body is region.body else body
        if body is not region.body:
            yield region.with_body(body), cut


def is_partial_sum(term: Term) -> bool:
    body = term.body
    if term.domain.op != "onwards" or body.op != "sum" or body.domain.op != "range":
        return False
    return body.domain.upper is variable(term.index) and term.index not in body.body.free | body.domain.lower.free


def limit_value(work: Work, term: Term) -> Term:
    if is_two_sided(term):
        above, below = one_sided(term)
        work.value(above), work.value(below)
        work.use("both_sides", term, 1)
        return above
    if is_partial_sum(term):
        with work.trying():
            series = bind("series", term.body.index, call("onwards", term.body.domain.lower), term.body.body)
            work.value(series)
            work.use("partial_sums", series, term.domain.lower, 0)
            require(work.draft.have(relation(term, "==", series), work.prover.scalar), "it is another limit")
            return series
    open_case = None
    try:
        (value, unbounded), length = leading(work, term)
    except Rejected:
        pass
    except CaseNeeded as need:
        open_case = need
    else:
        if unbounded and not work.order(ZERO, value**2):
            raise Rejected("the leading coefficient is 0")
        if unbounded:
            raise Unbounded
        work.use("expansion", term, length)
        return work.last.right
    return _by_continuity(work, term) or _by_simpler_body(work, term, open_case)


def _by_continuity(work: Work, term: Term) -> Term | None:
    if term.domain.op in ("from_above", "from_below") and not aggregates_in(term.body):
        for cut in cuts_for(term):
            with work.trying():
                work.use("continuous", term, cut)
                return work.last.right
    return None


def _by_simpler_body(work: Work, term: Term, open_case: CaseNeeded | None) -> Term:
    for other, cut in simpler_limit(work, term):
        with work.trying():
            work.value(other)
            work.use("comparison", term, ((ONE, other),), ((ONE, other),), cut)
            return other
    raise open_case or Rejected("no limit was found")


def derivative_value(work: Work, term: Term) -> Term:
    if not aggregates_in(term.body):
        with work.trying():
            work.use("differentiate", term)
            return work.last.right
    quotient = work.gives("difference_quotient", term, 1).right
    work.value(quotient)
    work.use("difference_quotient", term, 1)
    return quotient
