"""The goals that a derivation leaves to the search, each listed under the label of its step."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import count
from math import inf

from proofcheck.certificate.steps import as_relation
from proofcheck.claims.claim import Claim
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import (
    EXTENDED,
    Statement,
    Term,
)
from proofcheck.prove.sums.prover import EFFORTS, Prover
from proofcheck.prove.tactics import general_prover

from .places import Place

BRIEF_GOALS = 150  # scalar goals, after which a step is looked at for a counterexample
_GAP = Proof("gap in a derivation")  # holds a place after the first failure, in a proof that is thrown away


@dataclass
class Derived:
    proof: Proof | None = None
    steps: list[tuple[str, Statement]] = field(default_factory=list)  # each with its label
    lines: dict[str, int] = field(default_factory=dict)  # where each label's part was written
    ends: dict[str, list[Goal]] = field(default_factory=dict)  # each step as goals, with the facts that lead up to it
    failed_step: str | None = None  # the label of the first step that was not proved
    open_goal: Goal | None = None


class Demands:
    """After the first failure nothing more is proved, but the remaining steps are still read and listed."""

    def __init__(
        self,
        claim: Claim,
        lemmas: Mapping[str, Statement],
        library: Mapping[str, Statement],
        seconds: float,
        is_wrong: Callable[[Statement], bool],
    ) -> None:
        self.is_wrong = cache(is_wrong)
        self.claim, self.lemmas, self.library, self.deadline = claim, lemmas, library, time.monotonic() + seconds
        self.result = Derived()
        self.provers: dict[tuple[frozenset[str], bool], Prover] = {}

    def search(
        self, goal: Goal, place: Place, efforts: Sequence[float], widely: bool = False, most_goals: float = inf
    ) -> Proof | None:
        """With the lemmas that are cited, and with the library's theorems; `widely`, with its scalar lemmas too."""
        names = frozenset(lemma.name for lemma in place.cited if isinstance(lemma, Claim))
        if (names, widely) not in self.provers:
            cited = {name: self.lemmas[name] for name in sorted(names)}
            seconds = self.deadline - time.monotonic()
            self.provers[names, widely] = general_prover(cited, seconds, library=self.library, widely=widely)
        prover = self.provers[names, widely]
        prover.ignored = {c for a in self.claim.assumptions if a not in place.cited for c in a.clauses if c.op == "all"}
        prover.most_goals = len(prover.scalars.screened) + most_goals
        return prover.solve(goal, efforts)

    def settle(self, goal: Goal, place: Place) -> Proof | None:
        """A step that a brief search does not prove may well be false, which is quicker to find out."""
        if proof := self.search(goal, place, EFFORTS[:1], most_goals=BRIEF_GOALS):
            return proof
        step = dict(self.result.steps).get(place.label) if place.listed else None
        if step is not None and self.is_wrong(step):
            return None
        if not self.library:
            return self.search(goal, place, EFFORTS[1:])
        return self.search(goal, place, EFFORTS[1:-1]) or self.search(goal, place, EFFORTS, widely=True)

    def demand(self, goal: Goal, place: Place) -> Proof:
        if self.result.open_goal is None:
            if proof := self.settle(goal, place):
                return proof
            self.result.failed_step, self.result.open_goal = self.list_step(goal.conclusion, place).label or None, goal
        return _GAP

    def list_step(self, condition: Term, place: Place) -> Place:
        """List a step as a statement of its own, which can be attacked. The place that comes back bears its label."""
        if place.listed or not place.label:
            return place
        labels = (f"{place.label} ({k})" if k > 1 else place.label for k in count(1))
        label = next(label for label in labels if label not in self.result.lines)
        self.result.lines[label] = place.line
        claim = place.reader.written(condition.argument if condition.op == "extended_link" else condition)
        if claim and (claim := as_relation(claim)).op == "chain":
            conditions = (*place.conditions, *[EXTENDED] * (condition.op == "extended_link"))
            definitions = place.reader.definitions_for([claim, *conditions])
            self.result.steps.append((label, Statement(claim, (*conditions, *definitions))))
        return replace(place, label=label, listed=True)
