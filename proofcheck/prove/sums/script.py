"""A proof that is built forwards, one fact at a time."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from copy import copy
from typing import Any

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import Term, links
from proofcheck.kernel.rules import logic

Solver = Callable[[Goal], Proof | None]
Rule = Callable[..., list[Goal]]


def solved(goals: Sequence[Goal], by: Solver) -> tuple[Proof, ...] | None:
    proofs = []
    for goal in goals:
        if (proof := by(goal)) is None:
            return None
        proofs.append(proof)
    return tuple(proofs)


def attempt(goal: Goal, rule: Rule, *arguments: Any, by: Solver = lambda _: None) -> Proof | None:
    """Apply a rule, and prove all that it leaves."""
    try:
        left = rule(goal, *arguments)
    except Rejected:
        return None
    children = solved(left, by)
    return None if children is None else Proof(rule.__name__, arguments, children)


class Script:
    """Rules applied in turn, each with all its goals proved but the last, which is `goal`."""

    def __init__(self, goal: Goal) -> None:
        self.start = self.goal = goal
        self.steps: tuple[Proof, ...] = ()

    def fork(self) -> Script:
        return copy(self)

    def adopt(self, other: Script) -> None:
        self.goal, self.steps = other.goal, other.steps

    def record(self, step: Proof, left: Sequence[Goal], by: Solver) -> bool:
        if (children := solved(left[:-1], by)) is None:
            return False
        self.goal, self.steps = left[-1], (*self.steps, Proof(step.rule, step.arguments, children))
        return True

    def apply(self, rule: Rule, *arguments: Any, by: Solver) -> bool:
        """Whether it applied. If not, nothing has changed."""
        try:
            left = rule(self.goal, *arguments)
        except Rejected:
            return False
        return left[-1] == self.goal or self.record(Proof(rule.__name__, arguments), left, by)

    def have(self, fact: Term, by: Solver) -> bool:
        return all(link in self.goal.hypotheses for link in links(fact)) or self.apply(logic.have, fact, by=by)

    def around(self, proof: Proof) -> Proof:
        for step in reversed(self.steps):
            proof = Proof(step.rule, step.arguments, (*step.children, proof))
        return proof

    def close(self, by: Solver) -> Proof | None:
        proof = by(self.goal)
        return None if proof is None else self.around(proof)
