"""That an integral, a series, a limit or a derivative is defined."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from proofcheck.kernel.errors import Rejected, require
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal, defined
from proofcheck.kernel.language.operators import REAL
from proofcheck.kernel.language.terms import Term
from proofcheck.prove.plans import Draft
from proofcheck.prove.sums.prover import Prover
from proofcheck.prove.sums.scalars import already_known
from proofcheck.prove.sums.shapes import aggregates_in, summand
from proofcheck.symbolic.simplify import normal_form

from .closed_forms import first_that_serves, work_on
from .comparisons import by_linearity, dominate, split_at, squeeze
from .convergence import show_convergence
from .integrals import interior
from .kinds import analytic_parts, is_analytic, is_explicit
from .majorants import alternates, without_oscillation
from .series import between_differences
from .work import CaseNeeded, Work, by_cases


def _by_leibniz(work: Work, term: Term) -> None:
    """For f = +-g, where g falls to 0 from some term on, f - (f(k) - f(k + 1))/2 is within (g(k) - g(k + 1))/2 of 0."""
    require(term.op == "series" and alternates(term.body), "the terms do not alternate")
    parts = work.gives("series_tail", term, start := normal_form(term.domain.lower + 20), 1).right
    work.use("summable", parts.left)
    between_differences(work, parts.right, term.body / 2, without_oscillation(term.body) / 2)
    work.use("series_tail", term, start, 1)


def _by_pieces(work: Work, term: Term) -> None:
    """A part of an integral or a series that is known to be defined."""
    for other in analytic_parts(work.draft.goal, True):
        if other.op == term.op and summand(other) is summand(term):
            split_at(work, other, [end for end in term.domain.args if end.sort == REAL])
    if term.op == "integral" and interior(term) is not term:
        work.use("split_interval", term, None, 1)
    require(already_known(Goal(work.draft.goal.hypotheses, defined(term))) is not None, "it is no such part")


def _by_integral_test(work: Work, term: Term) -> None:
    require(term.op == "series" and is_explicit(term), "not an explicit series")
    start = normal_form(term.domain.lower + 20)
    head, tail = work.gives("series_tail", term, start, 1).right.args
    for area in filter(is_analytic, aggregates_in(work.gives("integral_test", tail, 0, 1).right)):
        work.value(area)
    work.use("integral_test", tail, 0, 1)
    work.use("summable", head)
    work.use("series_tail", term, start, 1)


def _converges(prover: Prover, goal: Goal) -> Proof | None:
    term = goal.conclusion.left
    methods: list[Callable[..., object]] = [Work.value, by_linearity]
    if term.op in ("integral", "series"):
        methods = [show_convergence, _by_leibniz, _by_pieces, Work.value, _by_integral_test, dominate]
    elif term.domain.op == "onwards":
        methods.append(squeeze)
    return first_that_serves(prover, goal, (partial(method, term=term) for method in methods))


def define(prover: Prover, draft: Draft, term: Term) -> bool:
    """With its value, if it has one closed form at all points."""
    with suppress(Rejected, CaseNeeded):
        work = work_on(prover, draft.goal, hasty=True)
        work.find(work, term).add_to(draft)
        return True
    return draft.have(defined(term), partial(by_cases, prover, run=partial(_converges, prover)))
