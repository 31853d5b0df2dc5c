"""Wordings for alternatives, witnesses, equal parts and independence: the rules that replace a goal by others."""

from __future__ import annotations

from dataclasses import replace

from proofcheck.kernel.language.conditions import negation
from proofcheck.kernel.language.terms import Term, body_at, relation, variable
from proofcheck.report.prose import Paragraph, Sentence, Tag, line, say

from .narrator import Narrator, Wording
from .outline import Node
from .words_logic import closing


def _in_cases(node: Node, narrator: Narrator, conditions: list[Term]) -> list[Paragraph]:
    if node.routine:
        return [line("This is immediate in each case.")]
    sides, cases = node.children[: -len(conditions)], node.children[-len(conditions) :]
    inner = replace(narrator, recent=frozenset())
    blocks = [
        Paragraph(say("Case {}.", condition), replace(inner, case=(condition,)).tell(case), "case")
        for condition, case in zip(conditions, cases)
    ]
    return [*narrator.sides(sides), *blocks]


def either(node: Node, narrator: Narrator) -> list[Paragraph]:
    return _in_cases(node, narrator, list(node.arguments[0].args))


def decide(node: Node, narrator: Narrator) -> list[Paragraph]:
    return _in_cases(node, narrator, [node.arguments[0], negation(node.arguments[0])])


def _reducing(node: Node, narrator: Narrator, sentence: Sentence) -> list[Paragraph]:
    return [Paragraph(sentence), *narrator.sides(node.children)]


def choose(node: Node, narrator: Narrator) -> list[Paragraph]:
    return _reducing(node, narrator, say("The alternative {} holds.", node.goal.conclusion.args[node.arguments[0]]))


def exhibit(node: Node, narrator: Narrator) -> list[Paragraph]:
    taken = relation(variable(node.goal.conclusion.index), "==", node.arguments[0])
    return _reducing(node, narrator, say("Take {}.", taken))


def obtain(node: Node, narrator: Narrator) -> list[Paragraph]:
    (fact, member), tag = node.arguments, Tag()
    told = line("Take {} with {}{}.", Term("member", (member, fact.domain)), body_at(fact, member), tag)
    rest = narrator.knowing(node.facts, tag).tell(node.children[-1])
    return [*narrator.sides(node.children[:-1], "First, {}:"), told, *rest]


def congruent(node: Node, narrator: Narrator) -> list[Paragraph]:
    return closing(node, narrator) if node.routine else _reducing(node, narrator, say("The sides agree part by part."))


def regroup(node: Node, narrator: Narrator) -> list[Paragraph]:
    return _reducing(node, narrator, say("Functions of disjoint groups of independent variables are independent."))


WORDINGS: dict[str, Wording] = {it.__name__: it for it in (either, decide, choose, exhibit, obtain, congruent, regroup)}
WORDINGS["regroup_family"] = regroup
