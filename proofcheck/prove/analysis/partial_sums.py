"""A finite sum of non-negative terms is at most their series."""

from __future__ import annotations

from contextlib import suppress

from proofcheck.kernel.errors import Rejected, require
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.language.terms import ONE, ZERO, Term, bind, body_at, call, relation
from proofcheck.prove.plans import Draft
from proofcheck.prove.sums.congruence import equate
from proofcheck.prove.sums.prover import Limits, Prover

from .closed_forms import work_on
from .convergence import show_convergence
from .kinds import initial_sums
from .work import CaseNeeded, Known, Work


def _below_its_series(work: Work, term: Term, strictly: bool) -> Known:
    first, last = term.domain.args
    series = bind("series", term.index, call("onwards", first), term.body)
    try:
        show_convergence(work, series)
    except CaseNeeded:
        require(work.prover.define(work.draft, series), "the series diverges")
    head, tail = work.gives("series_tail", series, last + 1, 0).right.args
    work.use("series_tail", series, last + 1, 0)
    require(equate(work.prover, work.draft, term, head), "the sums differ")
    if strictly := strictly and work.shows(relation(body_at(term, last + 1), ">", ZERO)):
        work.use("series_tail", tail, last + 2, 0)
        next_term, tail = work.last.right.args
        work.value(next_term)
    work.use("comparison", tail, (), ((ONE, tail),), None)
    return work.known(relation(term, "<" if strictly else "<=", series), work.linearly)


def by_series(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    trial, strictly = draft.fork(), "=" not in draft.goal.conclusion.sign
    for term in filter(limits.works_on, initial_sums(draft.goal)):
        with suppress(Rejected, CaseNeeded):
            _below_its_series(work_on(prover, draft.goal), term, strictly).add_to(trial)
    if trial.goal == draft.goal:
        return None
    others = (tactic.name for tactic in (*prover.tactics.strategies, *prover.tactics.last_resorts))
    return trial.close(prover.within(limits.without(*(name for name in others if name != "enclosures"))))
