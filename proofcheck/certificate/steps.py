"""Written steps, tied to the proof: a step counts as proved only if the replay met it as a goal."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

from proofcheck.kernel.algebra.normal import opaque_form
from proofcheck.kernel.assumptions import granting
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.conditions import inside
from proofcheck.kernel.language.operators import KINDS
from proofcheck.kernel.language.terms import EXTENDED, Statement, Term, call, links, relation
from proofcheck.kernel.replay import LEMMA_RULES, Replayed
from proofcheck.kernel.translation.core import Translation, core_of
from proofcheck.kernel.translation.surroundings import OUTCOME, OUTCOMES
from proofcheck.kernel.translation.vectors import COORDINATE, COORDINATES

# What these rules add to their last goal follows from the hypotheses before it. Any other new hypothesis is supposed.
_DERIVING = ("have", "specialise", *LEMMA_RULES)
_ANY_PLACE = (*inside(OUTCOME, OUTCOMES), *inside(COORDINATE, COORDINATES))  # a step is shown at any one of them


@dataclass(frozen=True, eq=False)
class _Hypothesis:
    condition: Term
    derived_from: tuple[_Hypothesis, ...] | None = None  # None if it is merely supposed


class Shown:
    """Each conclusion that a replayed proof reached, with the hypotheses under which it did."""

    def __init__(self, statement: Statement, replayed: Replayed, clauses: Mapping[str, Iterable[Term]] = {}) -> None:
        """`clauses` are those of the assumptions under which the statement was proved."""
        self.statement, self.granted = statement, granting(statement, clauses)
        self.given = {hypothesis for goal, _ in replayed.roots for hypothesis in goal.hypotheses}
        self.under: dict[Term, list[tuple[_Hypothesis, ...]]] = defaultdict(list)
        self._translations: dict[frozenset[Term], Translation] = {}
        for goal, hypotheses in _goals(replayed):
            self.under[opaque_form(as_relation(goal.conclusion))].append(hypotheses)

    def suppositions(self, step: Statement) -> tuple[Term, ...] | None:
        """What the proof of a step supposes beyond its conditions and the claim's; None if there is no such proof."""
        try:
            claim, conditions = self._translated(step)
        except Rejected:
            return None
        known = set(map(opaque_form, self.given.union(_ANY_PLACE, *map(links, conditions))))
        needed: list[Term] = []
        for link in links(claim):
            link = opaque_form(call("extended_link", link) if EXTENDED in step.conditions else link)
            if link not in known:
                if link not in self.under:
                    return None
                fewest = min((_supposed(hypotheses, known) for hypotheses in self.under[link]), key=len)
                needed += fewest
        return tuple(dict.fromkeys(needed))

    def _translated(self, step: Statement) -> tuple[Term, list[Term]]:
        """Its names must mean what they do in the claim. A condition may serve at every outcome, or at the one."""
        declared, defined = _naming(step, *KINDS), _naming(step, "definition")
        if declared != _naming(self.statement, *KINDS) or not defined >= _naming(self.statement, "definition"):
            raise Rejected("a step has names of its own")
        if defined not in self._translations:
            self._translations[defined] = Translation(self.granted, defined)
        translation, conditions = self._translations[defined], []
        if translation.core.generated != core_of(self.granted).generated:  # they are known by their numbers alone
            raise Rejected("a step's definitions change what is conditioned on")
        for condition in set(step.conditions).difference(declared, defined, self.statement.conditions):
            conditions.append(translation.condition(condition, step.conditions))
            with suppress(Rejected):
                conditions.append(translation.term(condition, step.conditions))
        return translation.term(step.claim, step.conditions), conditions


def _naming(statement: Statement, *ops: str) -> frozenset[Term]:
    return frozenset(condition for condition in statement.conditions if condition.op in ops)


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
        if opaque_form(hypothesis.condition) not in known:
            reached += [earlier for earlier in hypothesis.derived_from or () if earlier not in seen]
            seen.update(hypothesis.derived_from or ())
    return [h.condition for h in reached if h.derived_from is None and opaque_form(h.condition) not in known]


def as_relation(conclusion: Term) -> Term:
    """A step is a relation, so `t integer` is written floor(t) == t."""
    if conclusion.op == "integer":
        return relation(call("floor", *conclusion.args), "==", *conclusion.args)
    return conclusion
