"""The ways into the proof search."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from proofcheck.kernel.algebra.polynomials import OPAQUE
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Point, Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import Statement, Term, subterms
from proofcheck.kernel.replay import goals_of

from .engine import Search


@dataclass
class Attempt:
    proof: Proof | None = None
    open_goal: Goal | None = None  # a goal that stayed open
    suspects: list[Point] = field(default_factory=list)  # points at which the statement may fail


def needs_sums(*terms: Term) -> bool:
    return any(part.op in (*OPAQUE, "all", "implies") for part in subterms(*terms))


def prove(
    statement: Statement,
    lemmas: Mapping[str, Statement] | None = None,
    seconds: float = 5.0,
    blind: bool = False,
    aim: str = "statement",
    steps: int | None = None,
) -> Attempt:
    """Look for a proof of the statement, or of another aim of `kernel.replay.goals_of`."""
    search, proofs = Search(lemmas or {}, seconds, steps, blind), []
    try:
        goals = goals_of(statement, aim)
    except Rejected:
        return Attempt()
    if needs_sums(statement.claim, *statement.conditions):
        from .sums import prove_goals

        return prove_goals(goals, lemmas or {}, seconds, blind, steps)
    for goal in goals:
        if (proof := search.solve(goal)) is None:
            return Attempt(None, search.open_goal, search.suspects)
        proofs.append(proof)
    return Attempt(Proof("links", (), tuple(proofs)))
