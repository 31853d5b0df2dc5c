"""Which strategies are tried, and in what order. Their files are loaded only for a goal that is theirs."""

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.language.terms import Term
from proofcheck.prove.plans import Draft
from proofcheck.prove.sums.prover import Limits, Prover, Strategy, Tactics

from .kinds import analytic_parts, is_analytic


def _define(prover: Prover, draft: Draft, term: Term) -> bool:
    if not is_analytic(term):
        return False
    from .definedness import define

    return define(prover, draft, term)


def _by_closed_forms(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    if not analytic_parts(draft.goal):
        return None
    from .closed_forms import by_closed_forms

    return by_closed_forms(prover, draft, limits)


TACTICS = Tactics(
    define=[_define],
    openings=[Strategy("closed forms", _by_closed_forms)],
)
