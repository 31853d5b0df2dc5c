"""The automatic search for goals with families, sums and integrals."""

from collections.abc import Mapping

from ...kernel.evidence import Proof
from ...kernel.goals import Goal
from ...kernel.terms import Statement
from ..search import Attempt
from . import nested, ranges, tangents, telescopes, termwise
from .prover import EFFORTS, Prover, Tactics

TACTICS = Tactics(
    nested.define,
    [
        ("alignment", ranges.by_alignment),
        ("terms", termwise.by_terms),
        ("linearity", termwise.by_linearity),
        ("exchange", nested.by_exchange),
        ("signs", termwise.by_signs),
        ("tangents", tangents.by_tangents),
        ("induction", ranges.by_induction),
        ("expansion", nested.by_expansion),
        ("single terms", termwise.by_single_terms),
        ("pairs", termwise.by_pairs),
        ("vanishing", termwise.by_vanishing),
        ("tangents", tangents.by_tangents),
        ("telescoping", telescopes.by_telescoping),
        ("cases", ranges.by_cases),
        ("both sides", termwise.by_both_sides),
    ],
)


def sums_prover(lemmas: Mapping[str, Statement], seconds: float, blind: bool = False) -> Prover:
    return Prover(TACTICS, lemmas, seconds, blind)


def prove_goals(
    goals: list[Goal], lemmas: Mapping[str, Statement], seconds: float, blind: bool, steps: int | None
) -> Attempt:
    """With a limit on the steps, it is one pass in which each scalar goal gets few of them."""
    prover, proofs = sums_prover(lemmas, seconds, blind), []
    for goal in goals:
        if (proof := prover.solve(goal, EFFORTS if steps is None else EFFORTS[:1])) is None:
            return Attempt(None, goal)
        proofs.append(proof)
    return Attempt(Proof("links", (), tuple(proofs)))
