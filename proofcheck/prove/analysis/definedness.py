"""That an integral, a series, a limit or a derivative is defined."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal, defined
from proofcheck.kernel.language.terms import Term
from proofcheck.prove.plans import Draft
from proofcheck.prove.sums.prover import Prover

from .closed_forms import work_on
from .convergence import show_convergence
from .work import CaseNeeded, Work, by_cases


def _converges(prover: Prover, goal: Goal) -> Proof | None:
    term, open_case = goal.conclusion.left, None
    for method in (show_convergence, Work.value) if term.op in ("integral", "series") else (Work.value,):
        work = work_on(prover, goal)
        try:
            method(work, term)
            return work.known(goal.conclusion).proofs[0]
        except Rejected:
            continue
        except CaseNeeded as need:
            open_case = open_case or need
    if open_case:
        raise open_case
    return None


def define(prover: Prover, draft: Draft, term: Term) -> bool:
    """With its value, if it has one closed form at all points."""
    with suppress(Rejected, CaseNeeded):
        work = work_on(prover, draft.goal)
        work.find(work, term).add_to(draft)
        return True
    return draft.have(defined(term), partial(by_cases, prover, run=partial(_converges, prover)))
