"""Wordings for sums, integrals, quantifiers and induction."""

from __future__ import annotations

from dataclasses import replace

from proofcheck.kernel.language.terms import Term, relation, variable
from proofcheck.kernel.translation.surroundings import OUTCOME, OUTCOMES
from proofcheck.report.prose import Paragraph, line, listed, say

from .narrator import Narrator, Wording
from .outline import Node, is_definedness
from .words_logic import closing, onwards, stating


def _beneath_fixing(node: Node) -> Node:
    while node.rule == "fix":
        node = node.children[-1]
    return node


def termwise(node: Node, narrator: Narrator) -> list[Paragraph]:
    left, sign, right = node.arguments
    binder = (left + right)[0][1]
    verb, index = ("Integrating" if binder.op == "integral" else "Summing"), variable(binder.index)
    bodies = [child for child in node.children[:-1] if child.goal.conclusion.op == "all"]
    bodies = [child for child in bodies if not is_definedness(child.goal.conclusion)]
    others = narrator.sides(child for child in node.children[:-1] if child not in bodies)
    if not bodies or bodies[0].routine:
        general = replace(node, needs=frozenset(h for h in node.needs - node.children[-1].needs if h.op == "all"))
        if cited := replace(narrator, recent=frozenset()).citations(bodies[0] if bodies else general):
            return stating(node, narrator, say("By {}, term by term,", cited), others)
        if not bodies or sign == "==" or not (left and right):
            return stating(node, narrator, say("By linearity," if sign == "==" else "Term by term,"), others)
    each = _beneath_fixing(bodies[0])
    index = bodies[0].arguments[0] if bodies[0].rule == "fix" else index
    told = line("For each {} we have {}:", index, narrator.stated(each), children=narrator.apart(each))
    return [told, *stating(node, narrator, say("{} over {},", verb, index), others)]


def fix(node: Node, narrator: Narrator) -> list[Paragraph]:
    if node.routine:
        return closing(node, narrator)
    members: list[Term | str] = []
    while node.rule == "fix":
        index, domain = node.arguments[0], node.goal.conclusion.domain
        members.append("an outcome" if (index, domain) == (OUTCOME, OUTCOMES) else Term("member", (index, domain)))
        node = node.children[-1]  # its other goals say that a range's ends are integers
    return [line("Fix {}.", listed(members)), *narrator.tell(node)]


def suppose(node: Node, narrator: Narrator) -> list[Paragraph]:
    if node.routine:
        return closing(node, narrator)
    return [line("Suppose that {}.", node.goal.conclusion.guard), *onwards(node, narrator)]


def specialise(node: Node, narrator: Narrator) -> list[Paragraph]:
    """An instance of a general fact is cited as that fact."""
    hypothesis, values = node.arguments
    if node.routine:
        return closing(node, narrator)
    source, sides = narrator.sources.get(hypothesis), narrator.sides(node.children[:-1], "It applies, as {}:")
    if sides:
        at = say(" at {}", listed(values)) if values else []
        return stating(node, narrator, say("By {}{},", source or "the hypotheses", at), sides)
    known = replace(narrator.knowing(node.facts, source), recent=narrator.recent) if source else narrator
    return known.tell(node.children[-1])


def induction(node: Node, narrator: Narrator) -> list[Paragraph]:
    (n, start), (*sides, base, step) = node.arguments, node.children
    supposed = [h for h in step.needs if h is node.goal.conclusion or _consequence(h) is node.goal.conclusion]
    inner = replace(
        narrator, subject=None, sources={**narrator.sources, **dict.fromkeys(supposed, say("the induction hypothesis"))}
    )
    return [
        line("By induction on {}.", n, children=narrator.sides(sides)),
        Paragraph(say("Base, {}.", relation(n, "==", start)), narrator.apart(base), "case"),
        Paragraph(say("From {} to {}.", n, n + 1), inner.apart(step), "case"),
    ]


def _consequence(condition: Term) -> Term:
    return _consequence(condition.consequence) if condition.op == "implies" else condition


WORDINGS: dict[str, Wording] = {
    **dict.fromkeys(["summable", "domains", "count"], onwards),
    **{wording.__name__: wording for wording in (termwise, fix, suppose, specialise, induction)},
}
