"""Which strategies are tried, and in what order."""

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal, said_to_be_defined
from proofcheck.kernel.language.terms import Term, subterms
from proofcheck.kernel.translation.vectors import is_property
from proofcheck.prove.plans import Draft
from proofcheck.prove.sums.prover import Limits, Prover, Strategy, Tactics

from .coordinates import coordinate_in, is_average, is_ours, over_coordinates
from .steps import Steps


def _search(prover: Prover, draft: Draft) -> Proof | None:
    if draft.goal.conclusion.op != "chain" or draft.goal.conclusion.sign == "!=":
        return None
    from .search import Search  # it loads NumPy and the solver

    return draft.close(Search(prover).prove)


def by_multipliers(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """Of the goals about one coordinate, only an equation between vectors that is itself the claim."""
    if coordinate_in(draft.goal):
        return _search(prover, draft) if not limits.under and draft.goal.conclusion.label == ("==",) else None
    if not is_ours(draft.goal):
        return None
    if (proof := _search(prover, draft)) is None and limits == Limits() and _is_likely_false(prover, draft.goal):
        prover.most_goals = -1  # end the brief first pass, so that the search for counterexamples has its turn
    return proof


def _is_likely_false(prover: Prover, goal: Goal) -> bool:
    """On a function's values at a few points, the other strategies seldom succeed where the multipliers fail."""
    is_brief = prover.most_goals < float("inf") and not said_to_be_defined(goal.conclusion)
    return is_brief and any(map(is_property, goal.hypotheses)) and not any(map(is_average, subterms(goal.conclusion)))


def by_consequences(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """A claim about numbers alone may follow from what is said of vectors and functions."""
    speaks = any(
        is_property(h) or h.op == "chain" and is_ours(draft.goal._replace(conclusion=h)) for h in draft.goal.hypotheses
    )
    is_new = limits == Limits() and not is_ours(draft.goal) and not coordinate_in(draft.goal)
    return _search(prover, draft) if is_new and speaks else None


def define(prover: Prover, draft: Draft, term: Term) -> bool:
    return (over_coordinates(term) or over_coordinates(term, "tuple")) and Steps(prover).define(draft, term)


TACTICS = Tactics(
    define=[define],
    openings=[Strategy("multipliers", by_multipliers, finds_signs=True)],
    strategies=[Strategy("multipliers", by_consequences)],
)
