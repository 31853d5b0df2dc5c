"""A finite sum of non-negative terms is at most their series, and any is its series less a tail."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

from proofcheck.kernel.errors import Rejected, require
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.language.terms import ONE, ZERO, Term, bind, body_at, call, relation
from proofcheck.prove.plans import Draft, Solver
from proofcheck.prove.sums.congruence import equate
from proofcheck.prove.sums.prover import Limits, Prover
from proofcheck.prove.sums.shapes import canonical

from .closed_forms import work_on
from .convergence import show_convergence
from .work import CaseNeeded, Known, Work, by_values, with_values


def _split_series(work: Work, term: Term) -> tuple[Term, Term]:
    """The whole series and its tail, whose difference is the sum."""
    first, last = term.domain.args
    series = bind("series", term.index, call("onwards", first), term.body)
    try:
        show_convergence(work, series)
    except CaseNeeded:
        require(work.prover.define(work.draft, series), "the series diverges")
    head, tail = work.gives("series_tail", series, last + 1, 0).right.args
    work.use("series_tail", series, last + 1, 0)
    require(equate(work.prover, work.draft, term, head), "the sums differ")
    return series, tail


def _below_its_series(work: Work, term: Term, strictly: bool) -> Known:
    series, tail = _split_series(work, term)
    if strictly := strictly and work.shows(relation(body_at(term, tail.domain.lower), ">", ZERO)):
        work.use("series_tail", tail, tail.domain.lower + 1, 0)
        next_term, tail = work.last.right.args
        work.value(next_term)
    work.use("comparison", tail, (), ((ONE, tail),), None)
    return work.known(relation(term, "<" if strictly else "<=", series), work.linearly)


def _by_whole_series(prover: Prover, draft: Draft, term: Term, by: Solver) -> Proof | None:
    claim, trial = draft.goal.conclusion, draft.fork()
    known = _below_its_series(work_on(prover, draft.goal), term, strictly="=" not in claim.sign)
    of_series = with_values(claim, {canonical(term): known.fact.right})
    if known.fact.sign == "<":
        of_series = relation(of_series.left, claim.sign + "=", of_series.right)
    require(trial.have(of_series, by), "the whole series is too large")
    known.add_to(trial)
    return trial.close(prover.scalar)


def _by_tail(prover: Prover, draft: Draft, term: Term, by: Solver) -> Proof | None:
    work, trial = work_on(prover, draft.goal, hasty=True), draft.fork()
    series, tail = _split_series(work, term)
    work.known(relation(term, "==", series - tail), work.linearly).add_to(trial)
    kept = (*draft.goal.hypotheses, relation(series - tail, "==", series - tail))
    require(trial.have(kept[-1], prover.scalar), "the tail is not defined")
    return trial.close(partial(by_values, kept=kept, values={canonical(term): series - tail}, by=by))


def by_series(prover: Prover, draft: Draft, limits: Limits, terms: list[Term], with_tail: bool) -> Proof | None:
    names = {tactic.name for tactic in (*prover.tactics.strategies, *prover.tactics.last_resorts)}
    by = prover.within(limits._replace(spent=frozenset(names - {"enclosures", "bounds by comparison"})))
    for term in terms:
        with suppress(Rejected, CaseNeeded):
            if proof := (_by_tail if with_tail else _by_whole_series)(prover, draft, term, by):
                return proof
    return None
