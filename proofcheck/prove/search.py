"""The ways into the proof search."""

from __future__ import annotations

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from math import inf

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Point, Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import Statement, deep_recursion
from proofcheck.kernel.replay import goals_of
from proofcheck.kernel.translation.core import core_of

from .engine import Search, fits_scalar_search
from .library import scalar_lemmas
from .plans import Solver


@dataclass
class Attempt:
    proof: Proof | None = None
    open_goal: Goal | None = None  # a goal that stayed open
    suspects: list[Point] = field(default_factory=list)  # points at which the statement may fail


@deep_recursion()
def prove(
    statement: Statement,
    lemmas: Mapping[str, Statement] | None = None,
    seconds: float = 5.0,
    blind: bool = False,
    aim: str = "statement",
    steps: int | None = None,
    library: Mapping[str, Statement] = {},
) -> Attempt:
    """Look for a proof of the statement, or of another aim of `kernel.replay.goals_of`."""
    try:
        goals = goals_of(statement, aim)
    except Rejected:
        return Attempt()
    return prove_goals(goals, lemmas or {}, seconds, blind, steps, library)


@deep_recursion()
def prove_goals(
    goals: list[Goal],
    lemmas: Mapping[str, Statement],
    seconds: float,
    blind: bool = False,
    steps: int | None = None,
    library: Mapping[str, Statement] = {},
) -> Attempt:
    """With a limit on the steps it is a quick try, which leaves out the library's scalar lemmas."""
    if not _are_scalar(goals):
        return _prove_in_general(goals, lemmas, seconds, blind, steps, library)
    scalars = scalar_lemmas(library, goals) if steps is None else {}
    search = Search(scalars | {name: core_of(it).statement for name, it in lemmas.items()}, seconds, steps, blind)
    attempt = _each(goals, search.solve)
    return attempt if attempt.proof else Attempt(None, search.open_goal, search.suspects)


def _are_scalar(goals: list[Goal]) -> bool:
    return all(fits_scalar_search(goal.conclusion, *goal.hypotheses) for goal in goals)


class LongSearch:
    """The search for a proof of one statement. If that is scalar, each turn goes on where the last one stopped."""

    def __init__(self, statement: Statement, library: Mapping[str, Statement]) -> None:
        self.library, self.search, self.has_lemmas = library, Search({}, 0), False
        try:
            self.goals = goals_of(statement, "statement")
        except Rejected:
            self.goals = []

    @deep_recursion()
    def turn(self, seconds: float, steps: int | None = None) -> Attempt:
        """With a limit on the steps, the library is opened once half of them are spent."""
        if not self.goals:
            return Attempt()
        if not _are_scalar(self.goals):
            return _prove_in_general(self.goals, {}, seconds, False, steps, self.library)
        self.search.deadline = time.monotonic() + seconds
        if steps is not None and (attempt := self._until(self.search.spent + steps / 2)).proof:
            return attempt
        if not self.has_lemmas:
            self.search.admit(scalar_lemmas(self.library, self.goals))
            self.has_lemmas = True
        return self._until(inf if steps is None else self.search.spent + steps / 2)

    def _until(self, spent: float) -> Attempt:
        attempt = _each(self.goals, lambda goal: self.search.solve(goal, spent - self.search.spent))
        return attempt if attempt.proof else Attempt(None, self.search.open_goal, self.search.suspects)


def _prove_in_general(
    goals: list[Goal],
    lemmas: Mapping[str, Statement],
    seconds: float,
    blind: bool,
    steps: int | None,
    library: Mapping[str, Statement],
) -> Attempt:
    """With a limit on the steps, it is one pass over about that many scalar goals, each of which gets few."""
    from .sums.prover import EFFORTS  # a scalar statement does not wait for these to load
    from .tactics import general_prover

    prover = general_prover(lemmas, seconds, blind, library, widely=steps is None, about=goals)
    if steps is None:
        return _each(goals, prover.solve)
    prover.most_goals = steps
    return _each(goals, lambda goal: prover.solve(goal, EFFORTS[:1]))


def _each(goals: list[Goal], by: Solver) -> Attempt:
    proofs = []
    for goal in goals:
        if (proof := by(goal)) is None:
            return Attempt(None, goal)
        proofs.append(proof)
    return Attempt(Proof("links", (), tuple(proofs)))
