"""Where in a derivation something stands, and which hypotheses it has there."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from proofcheck.claims.claim import Assumption, Citation, Claim, Instance, Part
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import (
    Term,
    subterms,
)
from proofcheck.kernel.translation.surroundings import OUTCOME
from proofcheck.prove.plans import Draft, Plan

from .wording import Reader

Hypotheses = tuple[Term, ...]


@dataclass(frozen=True)
class Place:
    """Where in a derivation something stands."""

    reader: Reader
    conditions: tuple[Term, ...]  # as they are written: the claim's, and those of the cases and indices around here
    label: str = ""
    line: int = 0
    listed: bool = False  # a step with this label is among the results already
    cited: frozenset[Claim | Assumption] = frozenset()  # what the search may draw on by itself
    chain: tuple[Term, ...] = ()  # the links so far
    pointwise: bool = False  # something is supposed of the outcome in hand, so facts are about that one alone
    ends: list[Goal] = field(default_factory=list, compare=False)  # where the fact in hand is reached, in each case

    def fact(self, written: Term) -> Term:
        is_event = all(part.op not in ("measurable", "independent", "distributed") for part in subterms(written))
        return self.reader.term(written) if self.pointwise and is_event else self.reader.fact(written)

    def supposing(self, *facts: Term) -> Place:
        return replace(self, pointwise=self.pointwise or any(OUTCOME.name in fact.free for fact in facts))

    def under(self, label: str, *conditions: Term) -> Place:
        place = replace(self, reader=self.reader.knowing(*conditions), conditions=self.conditions + conditions)
        return replace(place, label=f"{self.label}, {label}" if self.label else label, listed=False) if label else place

    def at(self, part: Part) -> Place:
        return replace(self, line=part.origin.line)

    def one_of(self, kind: str, number: int, total: int) -> Place:
        """One of several things gets a number of its own."""
        return self.under(f"{kind} {number}") if total > 1 else self

    def citing(self, using: Sequence[Citation]) -> Place:
        lemmas = {item.lemma if isinstance(item, Instance) else item for item in using}
        return replace(self, cited=self.cited | {one for one in lemmas if isinstance(one, Assumption) or one in using})


def add_fact(draft: Draft, fact: Term, proofs: Sequence[Proof]) -> None:
    """Even one that is a hypothesis already, since each written step is to be a goal of the proof."""
    draft.follow(Plan("have", (fact,), (*proofs, None)), lambda _: None)


def without(hypotheses: Hypotheses, index: Term) -> Hypotheses:
    return tuple(hypothesis for hypothesis in hypotheses if index.name not in hypothesis.free)


def keeping(hypotheses: Hypotheses, kept: Hypotheses, proof: Proof) -> Proof:
    return proof if kept == hypotheses else Proof("weaken", (kept,), (proof,))
