"""A proof about random variables, vectors or tuples, in a few lines: its key facts, and the tools for the rest.

The search's own proof of such a goal is mostly bookkeeping, which no reader would follow.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from flint import fmpq

from proofcheck.kernel.goals import said_to_be_defined
from proofcheck.kernel.language.terms import ZERO, Term, is_aggregate, relation, subterms
from proofcheck.kernel.replay import LEMMA_RULES
from proofcheck.kernel.translation.surroundings import OUTCOME
from proofcheck.kernel.translation.vectors import COORDINATES, is_property
from proofcheck.report.prose import Link, Paragraph, Sentence, line, listed, say
from proofcheck.symbolic.simplify import products_in, sum_of
from proofcheck.syntax.folding import Folding, is_bookkeeping
from proofcheck.syntax.printed import is_trivial

from .narrator import Narrator, conditions
from .outline import SPLITS, Node, general_part
from .phrases import PHRASES

_MOST_FACTS, _MOST_TOOLS, _LONGEST = 6, 6, 110  # the last is in nodes of a folded fact
_TOOLS = {
    **dict.fromkeys([*SPLITS, "either", "decide"], "cases"),
    **dict.fromkeys(["monotone", "hill", "critical"], "calculus"),
    **dict.fromkeys(["regroup", "regroup_family"], "independence"),
    **dict.fromkeys(["bisect", "bisect_models"], "interval arithmetic"),
    "induction": "induction",
}
_COMMON = ("linearity", "comparing term", "comparing outcome", "comparing coordinate")  # in nearly every proof
_UNSAID = ("atoms", "absolute", "dominated", "indicator", "entries", "assemble", "spell_out")


class _Place(NamedTuple):
    node: Node
    supposed: tuple[Term, ...] | None  # on the way here; None where the variables are not those of the sketch's goal


def _places(node: Node, supposed: tuple[Term, ...] | None, seen: set[Node]) -> Iterator[_Place]:
    """The steps that matter, each after those that it rests on."""
    if node in seen or node.routine and not node.children:
        return
    seen.add(node)
    for place, child in enumerate(node.children):
        if node.forward and child is node.children[-1]:
            yield _Place(node, supposed)
            yield from _places(child, supposed, seen)
            return
        is_apart = (
            node.rule in ("induction", "eliminate") or node.rule == "instance" and place < general_part(node.arguments)
        )
        new = node.supposed[place]
        yield from _places(child, None if supposed is None or is_apart else (*supposed, *new), seen)
    yield _Place(node, supposed)


def _tool(node: Node, folding: Folding) -> Sentence:
    if node.rule in LEMMA_RULES:
        return [Link(node.arguments[0])]
    if node.rule == "specialise" and is_property(node.arguments[0]) and (stated := folding.stated(node.arguments[0])):
        return say("the condition {}", stated)
    if node.rule == "termwise":
        left, sign, right = node.arguments
        domain = (left + right)[0][1].domain
        each = "coordinate" if domain is COORDINATES else "outcome" if _is_random(node.facts, domain) else "term"
        return ["linearity" if sign == "==" else f"comparing {each} by {each}"]
    words = _TOOLS.get(node.rule) or (PHRASES[node.rule].in_brief if node.rule in PHRASES else "")
    return [words] if words and node.rule not in _UNSAID and not node.routine else []


def _is_random(facts: Sequence[Term], domain: Term) -> bool:
    integrals = (part for part in subterms(*facts) if part.op == "integral" and part.domain is domain)
    return any(integral.index.startswith(OUTCOME.name) for integral in integrals)


def _key_facts(node: Node, folding: Folding) -> list[Term]:
    """Those of the facts that a step gives which are worth a line."""
    if not node.forward:
        return []
    is_key = node.rule in LEMMA_RULES or node.rule in PHRASES and PHRASES[node.rule].is_key
    is_key |= node.rule == "specialise" and is_property(node.arguments[0])
    is_key |= node.rule == "termwise" and node.arguments[1] != "=="
    facts = [fact for fact in node.facts if is_key and not is_bookkeeping(fact)]
    if node.rule == "termwise":
        facts = [fact for fact in map(_with_positive_terms, facts) if ZERO not in fact.sides or _says_more(fact)]
    return [fact for fact in facts if _is_readable(folded := folding.term(fact)) and not is_trivial(folded)]


def _with_positive_terms(link: Term) -> Term:
    """The rule writes 0 <= b + -1*a, and a reader a <= b."""
    parts = products_in(link.left - link.right, fmpq(1))
    left = sum_of((number, powers) for number, powers in parts if number > 0)
    return relation(left, link.sign, sum_of((-number, powers) for number, powers in parts if number < 0))


def _says_more(link: Term) -> bool:
    """Than that a mean or a sum of squares has a sign."""
    side = link.right if link.left is ZERO else link.left
    return not (is_aggregate(side) and side.body.op in ("pow", "ind", "abs"))


def _is_readable(folded: Term) -> bool:
    is_core = any(part.op in ("space", "mapping") and part.label[0] in "Ωω" for part in subterms(folded))
    return folded.size <= _LONGEST and not is_core and said_to_be_defined(folded) is None


class Sketches(NamedTuple):
    folding: Folding

    def tools(self, nodes: Sequence[Node]) -> list[Sentence]:
        """Every lemma that the proofs use, and the first few other tools."""
        seen: set[Node] = set()
        found: list[Sentence] = []
        for place in (place for node in nodes for place in _places(node, (), seen)):
            if (tool := _tool(place.node, self.folding)) and tool not in found:
                found.append(tool)
        words = [word for word, *rest in found if isinstance(word, str) and not rest]
        named = [tool for tool in found if tool[0] not in words]
        telling = [word for word in words if not word.startswith(_COMMON)]
        common = [word for word in words if word not in telling][-1:]  # the last one used is the outermost
        return [*named, *(say(word) for word in telling[:_MOST_TOOLS] + common)]

    def sketch(self, node: Node, narrator: Narrator) -> list[Paragraph]:
        told: dict[Node, Paragraph] = {}
        said = {node.goal.conclusion}
        for step, supposed in _places(node, (), set()):
            facts = [fact for fact in _key_facts(step, self.folding) if fact not in said]
            if (
                facts
                and supposed is not None
                and len(told) < _MOST_FACTS
                and (words := self._line(step, facts, supposed))
            ):
                said.update(facts)
                told[step] = words
        named = [_tool(step, self.folding) for step in told]
        others = [tool for tool in self.tools([node]) if tool not in named]
        reasons = listed([*others, *narrator.cited(node.needs)] or ["algebra"])
        return [
            *told.values(),
            line("The claim follows by {}." if told or narrator.recent else "This follows by {}.", reasons),
        ]

    def _line(self, step: Node, facts: list[Term], supposed: Sequence[Term]) -> Paragraph | None:
        """A fact is stated with all that is supposed where it stands, or else not at all."""
        given = [h for h in supposed if not is_bookkeeping(h) and not self.folding.is_granted(h)]
        if len(given) > 3 or not all(_is_readable(self.folding.term(h)) for h in given):
            return None
        opening = PHRASES[step.rule].opening if step.rule in PHRASES else say("By {},", _tool(step, self.folding))
        if step.rule == "termwise":
            opening = str(_tool(step, self.folding)[0]).removeprefix("comparing ").capitalize() + ","
        return line("{} {}{}.", opening, listed(facts), say(", where {}", conditions(given)) if given else [])
