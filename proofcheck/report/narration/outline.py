"""A replayed proof cut down to what is worth telling: no reordering, no definedness, and no fact that goes unused."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal, said_to_be_defined
from proofcheck.kernel.language.terms import (
    Statement,
    Term,
    is_opaque,
    links,
    substitute,
    subterms,
)
from proofcheck.kernel.replay import LEMMA_RULES, subgoals
from proofcheck.kernel.rules import logic
from proofcheck.kernel.translation.surroundings import OUTCOME
from proofcheck.prove.plans import is_evident
from proofcheck.syntax.folding import is_bookkeeping

SPLITS = ("split", "gap")
# A step by one of these goes without saying if all beneath it do.
_QUIET = frozenset(
    [*SPLITS, "mentioned", "renamed", "transitive", "have", "eliminate", "product", "extend"]
    + ["fix", "suppose", "specialise", "summable", "domains", "count"]
    + ["congruent", "indicator", "either", "decide", "entries", "assemble", "spell_out", "atoms"]
)
# These may use any hypothesis.
_READING_SIGNS = frozenset({"monotone", "hill", "critical", "bisect", "bisect_models", "extend"})


@dataclass(frozen=True, eq=False)
class Node:
    goal: Goal
    rule: str
    arguments: tuple[Any, ...] = ()
    children: tuple[Node, ...] = ()
    needs: frozenset[Term] = frozenset()  # the hypotheses that it uses
    routine: bool = True
    forward: bool = False  # its last goal is the old one with new facts
    supposed: tuple[tuple[Term, ...], ...] = ()  # the hypotheses that each of its goals adds
    holds_written: bool = False  # one of the author's steps is proved here or beneath

    @property
    def facts(self) -> list[Term]:
        """Of a forward step: the new facts that the rest of the proof uses."""
        rest = self.children[-1]
        return [fact for fact in rest.goal.hypotheses if fact in rest.needs and fact not in self.goal.hypotheses]

    @property
    def impossible(self) -> bool:
        """Whether it only shows that the hypotheses plainly cannot hold."""
        if self.rule == "evident":
            return self.goal.conclusion not in self.goal.hypotheses and self.goal.context.impossible
        if self.rule in SPLITS:
            return self.routine and all(case.impossible for case in self.children[1:])
        return self.routine and (self.forward or self.rule == "eliminate") and self.children[-1].impossible


def is_definedness(condition: Term) -> bool:
    while condition.op in ("all", "implies"):
        condition = condition.body if condition.op == "all" else condition.consequence
    return said_to_be_defined(condition) is not None


def _is_measurability(condition: Term) -> bool:
    """That a term has one value at two outcomes which are not told apart."""
    while condition.op == "all":
        if condition.domain.op == "space" and condition.domain.args and condition.index.startswith(OUTCOME.name):
            body = condition.body
            if body.op == "chain" and body.signs == ("==",):
                return substitute(body.left, {condition.index: condition.domain.args[-1]}) is body.right
        condition = condition.body
    return False


def beneath_factoring(node: Node) -> Node:
    """The goal that is left once factors of plain sign are taken out."""
    hard = [child for child in node.children if not child.routine]
    single = node.rule == "product" and len(hard) == 1 and node.children[0].routine
    return beneath_factoring(hard[0]) if single else node


class Outliner:
    def __init__(self, lemmas: Mapping[str, Statement], written: frozenset[Term], clauses: frozenset[Term]) -> None:
        """The `written` facts are the author's steps, which are kept even where the kernel could do without them."""
        self.lemmas, self.written, self.clauses = lemmas, written, clauses
        self.derived: set[Term] = set()
        self.done: dict[tuple[Goal, Proof], Node] = {}

    def node(self, goal: Goal, proof: Proof) -> Node:
        if (goal, proof) not in self.done:
            self.done[goal, proof] = self._node(goal, proof)
        return self.done[goal, proof]

    def _node(self, goal: Goal, proof: Proof) -> Node:
        if is_bookkeeping(goal.conclusion) or _is_measurability(goal.conclusion) and proof.rule != "have":
            return Node(goal, "mentioned")
        if proof.rule == "evident":
            return Node(goal, "evident", needs=self._used_by_evident(goal))
        left = subgoals(goal, proof, self.lemmas) if proof.children else []
        if proof.rule == "weaken":
            return self.node(left[0], proof.children[0])
        if forward := _is_forward(goal, proof.rule, left):
            facts = set(left[-1].hypotheses).difference(goal.hypotheses)
            self.derived |= facts
            rest = self.node(left[-1], proof.children[-1])
            if facts.isdisjoint(rest.needs) and not self._is_written(proof):
                return rest
        if proof.rule == "instance":  # what was doubtful stays so under its new name
            values = logic.assignments(proof.arguments[2])
            self.derived.update(h for h in left[0].hypotheses if self._is_doubtful(substitute(h, values)))
        children = list(map(self.node, left, proof.children))
        if proof.rule == "instance":
            children = _without_idle_conditions(proof, children)
        quiet = (
            proof.rule in _QUIET
            and not self._is_written(proof)
            or proof.rule == "instance"
            and only_names(goal, proof.arguments)
        )
        needs = self._used_directly(goal, proof) | _inherited(goal, proof, children)
        if proof.rule in LEMMA_RULES:  # that a lemma rests on an assumption is said of the lemma
            needs -= self.clauses - children[-1].needs
        routine = quiet and all(child.routine for child in children)
        supposed = tuple(tuple(h for h in its.hypotheses if h not in goal.hypotheses) for its in left)
        written = self._is_written(proof) and proof.arguments[0] is not goal.conclusion
        written |= any(child.holds_written for child in children)
        return Node(goal, proof.rule, proof.arguments, tuple(children), needs, routine, forward, supposed, written)

    def _is_written(self, proof: Proof) -> bool:
        return proof.rule == "have" and proof.arguments[0] in self.written

    def _is_doubtful(self, hypothesis: Term) -> bool:
        """Whether it is worth asking if a step needs it. Plain bounds on variables are never cited."""
        return not is_definedness(hypothesis) and (hypothesis in self.derived or has_opaque_part(hypothesis))

    def _used_by_evident(self, goal: Goal) -> frozenset[Term]:
        """Drop one derived fact after another, for as long as the conclusion stays evident."""
        if goal.conclusion in goal.hypotheses:
            return frozenset([goal.conclusion])
        kept = tuple(hypothesis for hypothesis in goal.hypotheses if hypothesis.op in ("chain", "integer"))
        doubtful = [h for h in kept if self._is_doubtful(h)]
        for dropped in [doubtful, *([fact] for fact in reversed(doubtful))] if doubtful else []:
            fewer = tuple(hypothesis for hypothesis in kept if hypothesis not in dropped)
            if len(fewer) < len(kept) and is_evident(Goal(fewer, goal.conclusion)):
                kept = fewer
        return frozenset(hypothesis for hypothesis in kept if not is_definedness(hypothesis))

    def _used_directly(self, goal: Goal, proof: Proof) -> frozenset[Term]:
        """Rules leave no goal for what is a hypothesis word for word, so ask what they would leave without any."""
        if proof.rule in _READING_SIGNS:
            return frozenset(goal.hypotheses)
        named = tuple(hypothesis for hypothesis in goal.hypotheses if hypothesis in proof.arguments)
        if hasattr(logic, proof.rule) or proof.rule == "lemma":
            return frozenset()
        asked = {left.conclusion for left in subgoals(Goal(named, goal.conclusion), proof, self.lemmas)}
        return frozenset(h for h in goal.hypotheses if (h in asked or h in named) and not is_definedness(h))


def _is_forward(goal: Goal, rule: str, left: Sequence[Goal]) -> bool:
    """Read off the goals, so that a new rule need not be listed. Those named can only seem to keep the goal."""
    if not left or rule in (*SPLITS, "eliminate", "induction"):
        return False
    return left[-1].conclusion is goal.conclusion and set(goal.hypotheses) <= set(left[-1].hypotheses)


def has_opaque_part(term: Term) -> bool:
    return any(map(is_opaque, subterms(term)))


def only_names(goal: Goal, arguments: Sequence[Any]) -> bool:
    """Whether an instance only gives short names to parts of the goal."""
    values = logic.assignments(arguments[2])
    same = substitute(arguments[1], values) is goal.conclusion
    return same or all(value.op == "variable" or has_opaque_part(value) for value in values.values())


def general_part(arguments: Sequence[Any]) -> int:
    """How many of an instance's goals are the links of its general statement."""
    return len(links(arguments[1]))


def _without_idle_conditions(proof: Proof, children: list[Node]) -> list[Node]:
    """An instance need not be shown to meet a condition that the general proof never uses."""
    count, values = general_part(proof.arguments), logic.assignments(proof.arguments[2])
    used = {substitute(condition, values) for general in children[:count] for condition in general.needs}
    met = [side if side.goal.conclusion in used else Node(side.goal, "mentioned") for side in children[count:-1]]
    return [*children[:count], *met, children[-1]]


def _inherited(goal: Goal, proof: Proof, children: Sequence[Node]) -> frozenset[Term]:
    """The hypotheses of the goal that its subproofs use, perhaps with a value put in for a variable."""
    own = children[general_part(proof.arguments) :] if proof.rule == "instance" else children
    used = frozenset[Term]().union(*(child.needs for child in own))
    values: list[dict[str, Term]] = [{}]
    if proof.rule in ("eliminate", "induction"):
        unknown, value = (argument for argument in proof.arguments if isinstance(argument, Term))
        values += [{unknown.name: value}, {unknown.name: unknown + 1}]
    return frozenset(h for h in goal.hypotheses if any(substitute(h, at) in used for at in values))
