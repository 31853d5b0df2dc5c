"""The automatic search for goals with families, sums and integrals."""

from collections.abc import Mapping

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import Statement
from proofcheck.prove.search import Attempt

from . import nested, ranges, tangents, telescopes, termwise
from .prover import EFFORTS, Prover, Strategy, Tactics

TACTICS = Tactics(
    nested.define,
    [
        Strategy("alignment", ranges.by_alignment),
        Strategy("linearity", termwise.by_linearity_alone),
        Strategy("terms", termwise.by_terms),
        Strategy("linearity", termwise.by_linearity),
        Strategy("exchange", nested.by_exchange),
        Strategy("expansion", nested.by_expansion),
        Strategy("differences", telescopes.by_differences),
        Strategy("bounds", termwise.by_bounds),
        Strategy("induction", ranges.by_induction),
        Strategy("signs", termwise.by_signs, finds_signs=True),
        Strategy("telescoping", telescopes.by_telescoping, costly=True),
        Strategy("tangents", tangents.by_tangents, costly=True),
        Strategy("single terms", termwise.by_single_terms, costly=True),
        Strategy("pairs", termwise.by_pairs, costly=True),
        Strategy("vanishing", termwise.by_vanishing, costly=True, finds_signs=True),
        Strategy("tangents", tangents.by_tangents, costly=True),
        Strategy("ends", ranges.by_ends, costly=True),
        Strategy("monomials", nested.by_monomials, costly=True),
        Strategy("cases", ranges.by_cases, costly=True),
        Strategy("both sides", termwise.by_both_sides, costly=True),
    ],
)


def sums_prover(lemmas: Mapping[str, Statement], seconds: float, blind: bool = False) -> Prover:
    return Prover(TACTICS, lemmas, seconds, blind)


def prove_goals(
    goals: list[Goal], lemmas: Mapping[str, Statement], seconds: float, blind: bool, steps: int | None
) -> Attempt:
    """With a limit on the steps, it is one pass over about that many scalar goals, each of which gets few."""
    prover, proofs = sums_prover(lemmas, seconds, blind), []
    prover.most_goals = prover.most_goals if steps is None else steps
    for goal in goals:
        if (proof := prover.solve(goal, EFFORTS if steps is None else EFFORTS[:1])) is None:
            return Attempt(None, goal)
        proofs.append(proof)
    return Attempt(Proof("links", (), tuple(proofs)))
