"""Written steps, tied to the proof: a step counts as proved only if the replay met it as a goal."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import EXTENDED, Statement, Term, call, links, relation
from proofcheck.kernel.replay import LEMMA_RULES, Replayed

# What these rules add to their last goal follows from the hypotheses before it. Any other new hypothesis is supposed.
_DERIVING = ("have", "specialise", *LEMMA_RULES)


@dataclass(frozen=True, eq=False)
class _Hypothesis:
    condition: Term
    derived_from: tuple[_Hypothesis, ...] | None = None  # None if it is merely supposed


class Shown:
    """Each conclusion that a replayed proof reached, with the hypotheses under which it did."""

    def __init__(self, replayed: Replayed) -> None:
        self.given = {hypothesis for goal, _ in replayed.roots for hypothesis in goal.hypotheses}
        self.under: dict[Term, list[tuple[_Hypothesis, ...]]] = defaultdict(list)
        for goal, hypotheses in _goals(replayed):
            self.under[as_relation(goal.conclusion)].append(hypotheses)

    def suppositions(self, step: Statement) -> tuple[Term, ...] | None:
        """What the proof of a step supposes beyond its conditions and the claim's; None if there is no such proof."""
        known = self.given.union(*map(links, step.conditions))
        needed: list[Term] = []
        for link in links(step.claim):
            link = call("extended_link", link) if EXTENDED in step.conditions else link
            if link not in known:
                if link not in self.under:
                    return None
                fewest = min((_supposed(hypotheses, known) for hypotheses in self.under[link]), key=len)
                needed += fewest
        return tuple(dict.fromkeys(needed))


def _goals(replayed: Replayed) -> Iterator[tuple[Goal, tuple[_Hypothesis, ...]]]:
    """Each goal of the proof, and where its hypotheses came from."""
    pending = [(goal, proof, _inherited(goal, {}, None)) for goal, proof in replayed.roots]
    seen = set()
    while pending:
        goal, proof, hypotheses = pending.pop()
        if (goal, proof) in seen:
            continue
        seen.add((goal, proof))
        yield goal, hypotheses
        earlier, left = {hypothesis.condition: hypothesis for hypothesis in hypotheses}, replayed.left[goal, proof]
        for place, (subgoal, subproof) in enumerate(zip(left, proof.children), 1):
            derived = proof.rule in _DERIVING and place == len(left)
            pending.append((subgoal, subproof, _inherited(subgoal, earlier, hypotheses if derived else None)))


def _inherited(
    goal: Goal, earlier: Mapping[Term, _Hypothesis], derived_from: tuple[_Hypothesis, ...] | None
) -> tuple[_Hypothesis, ...]:
    return tuple(earlier.get(condition) or _Hypothesis(condition, derived_from) for condition in goal.hypotheses)


def _supposed(hypotheses: tuple[_Hypothesis, ...], known: set[Term]) -> list[Term]:
    """The suppositions from which, with the known conditions, all these hypotheses follow."""
    reached, seen = list(hypotheses), set(hypotheses)
    for hypothesis in reached:
        if hypothesis.condition not in known:
            reached += [earlier for earlier in hypothesis.derived_from or () if earlier not in seen]
            seen.update(hypothesis.derived_from or ())
    return [h.condition for h in reached if h.derived_from is None and h.condition not in known]


def as_relation(conclusion: Term) -> Term:
    """A step is a relation, so `t integer` is written floor(t) == t."""
    if conclusion.op == "integer":
        return relation(call("floor", *conclusion.args), "==", *conclusion.args)
    return conclusion
