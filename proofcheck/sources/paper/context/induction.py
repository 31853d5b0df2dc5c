"""A hypothesis of an induction that is given in words: "assume that the claim holds for n - 1"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from proofcheck.syntax.nodes import Node, descend, split

from .atoms import COMPARISONS, Atom, Nodes, put
from .clauses import Clause
from .formulas import nodes_of
from .moods import Mood, Role
from .sayings import Saying
from .sentences import PLACEHOLDER, Sentence

_ON = re.compile(r"\binduct(?:ion|ing)? (?:on|over) \$")
_HOLDS = re.compile(
    r"\b(?:suppose|assume|assuming)\b[^$#]*\b(?:holds?|true|valid|proved|shown|established)\b[^$#]{0,20}"
    r"\b(?:for|at|up to|when)(?: some| an?)?(?: step| round| time| iteration| integer| fixed)? \$"
)


def _formula_after(pattern: re.Pattern[str], sentence: Sentence) -> tuple[int, list[Node]]:
    if not (match := pattern.search(sentence.text)):
        return 0, []
    index = len(PLACEHOLDER.findall(sentence.text, 0, match.end())) - 1
    return index, nodes_of(sentence.inserts[index].tokens)


def index_named(sentence: Sentence) -> str:
    """The n of "by induction on n"."""
    nodes = _formula_after(_ON, sentence)[1]
    return nodes[0].text if nodes and nodes[0].kind == "NAME" else ""


def hypotheses_in(sentence: Sentence, index: str, goals: Sequence[Saying]) -> Iterator[Clause]:
    """The goals, at the value of the index for which the sentence supposes them."""
    place, nodes = _formula_after(_HOLDS, sentence)
    signs, sides = [node.text for node in nodes if node.kind == "RELATION"], split(nodes, {"RELATION", "IN"})
    if not nodes or set(signs) & {"<", "<="} or any(node.kind == "COMMA" for node in nodes):
        return
    value = sides[1] if signs[:1] == ["=="] else sides[0]
    letters = [node.text for node in descend(sides[0]) if node.kind == "NAME"]
    index = index or "".join(letters[:1])
    for goal in goals:
        if goal.atom.sign in COMPARISONS and index in goal.atom.letters and value:
            atom = _at(goal.atom, index, value)
            role = Role(Mood.SUPPOSE, "", follows=False, is_cued=True)
            yield Clause(atom, Mood.SUPPOSE, sentence.inserts[place], sentence, role, in_words=True)


def _at(atom: Atom, index: str, value: Nodes) -> Atom:
    """Its ranges on the index are supposed with it."""
    ranges = tuple(_at(bound, index, value) for bound in atom.ranges if bound.subject != index)
    left, right = (put(side, index, value) for side in (atom.left, atom.right))
    return replace(atom, left=left, right=right, every=atom.every - {index}, ranges=ranges)
