"""Which strategies are tried, and in what order. Their files are loaded only for a goal that is theirs."""

from functools import partial

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.language.operators import REAL
from proofcheck.kernel.language.terms import FALSE, ONE, Term, bind
from proofcheck.prove.plans import Draft
from proofcheck.prove.sums.prover import Limits, Prover, Strategy, Tactics
from proofcheck.prove.sums.shapes import aggregates_in, atoms

from .kinds import analytic_parts, initial_sums, is_analytic, is_explicit, said_to_have_values


def _define(prover: Prover, draft: Draft, term: Term) -> bool:
    if not is_analytic(term):
        return False
    from .definedness import define

    return define(prover, draft, term)


def _by_closed_forms(prover: Prover, draft: Draft, limits: Limits, hasty: bool) -> Proof | None:
    if not analytic_parts(draft.goal):
        return None
    from .closed_forms import by_closed_forms

    return by_closed_forms(prover, draft, limits, hasty)


def _by_divergence(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    if draft.goal.conclusion is not FALSE or not said_to_have_values(draft.goal):
        return None
    from .divergence import by_divergence

    return by_divergence(prover, draft)


def _by_enclosures(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    if all(term.free for term in analytic_parts(draft.goal)):
        return None
    from .numerical import by_enclosures

    return by_enclosures(prover, draft)


def _by_pieces(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    if len(analytic_parts(draft.goal)) < 2:
        return None
    from .comparisons import by_pieces

    return by_pieces(prover, draft, limits)


def _by_comparison(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    if not any(map(is_analytic, aggregates_in(draft.goal.conclusion))):
        return None
    from .comparisons import by_comparison

    return by_comparison(prover, draft, limits)


def _with_lengths(prover: Prover, draft: Draft, limits: Limits) -> None:
    """The strategies for any measure need its total mass."""
    for term in analytic_parts(draft.goal):
        if term.op == "integral" and not is_explicit(term) and all(end.sort == REAL for end in term.domain.args):
            prover.define(draft, bind("integral", term.index, term.domain, ONE))


def _by_series(prover: Prover, draft: Draft, limits: Limits, with_tail: bool) -> Proof | None:
    claim = draft.goal.conclusion
    terms = [term for term in initial_sums(draft.goal) if limits.works_on(term) and _has_end(claim, term) == with_tail]
    if claim.sign in ("==", "!=") or not terms:
        return None
    from .partial_sums import by_series

    return by_series(prover, draft, limits, terms, with_tail)


def _has_end(claim: Term, term: Term) -> bool:
    """Whether the rest of the claim depends on where the sum stops."""
    return any(atom is not term and atom.free & term.domain.upper.free for atom in atoms(claim))


TACTICS = Tactics(
    define=[_define],
    openings=[Strategy("divergence", _by_divergence), Strategy("closed forms", partial(_by_closed_forms, hasty=True))],
    strategies=[
        Strategy("enclosures", _by_enclosures),
        Strategy("pieces", _by_pieces),
        Strategy("bounds by comparison", _by_comparison, finds_signs=True),
        Strategy("proposed closed forms", partial(_by_closed_forms, hasty=False)),
        Strategy("series", partial(_by_series, with_tail=False)),
        Strategy("lengths", _with_lengths),
    ],
    last_resorts=[Strategy("tails", partial(_by_series, with_tail=True), costly=True)],
)
