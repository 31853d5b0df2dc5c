"""Runs of letters in plain text: one name, or a product?"""

import re
from collections import Counter
from collections.abc import Sequence

from .nodes import TOUCHING, Node, at, descend, split
from .scope import Scope
from .vocabulary import GREEK_NAMES

SIDES = frozenset({"RELATION", "COMMA", "AND", "IN", "QUALITY"})
_GLUED = re.compile(r"([A-Za-z]{0,2}?)(ln|log|exp|sqrt|sin|cos|tan)([A-Za-z]{1,3}|[0-9]+)")


class Words:
    """Decides each run by how the whole statement uses it."""

    def __init__(self, claim: Sequence[Node], conditions: Sequence[Sequence[Node]], scope: Scope) -> None:
        everything = list(descend(node for part in (claim, *conditions) for node in part))
        self.known = scope.names | set(scope.lets)
        self.seen = Counter(node.text for node in everything if node.kind in ("WORD", "NAME"))
        self.alone = self.known | set(self.seen)
        sides = [side for part in conditions for side in split(part, SIDES)]
        self.bounded = Counter(side[0].text for side in sides if len(side) == 1 and side[0].kind == "WORD")

    def settle(self, nodes: Sequence[Node]) -> list[Node]:
        result: list[Node] = []
        for index, node in enumerate(nodes):
            if node.children:
                node = node._replace(children=self.settle(node.children))
            if node.kind == "WORD":
                result += self._word(node, at(nodes, index - 1), at(nodes, index + 1))
            elif node.note == "run" and self._is_product(run := node.text.partition("_")[0]):
                result.append(node.refused(f"'{run}' may be one name or a product; write * between the factors"))
            else:
                result.append(node)
        return result

    def _is_name(self, run: str) -> bool:
        return len(run) == 1 or run in self.known or run in GREEK_NAMES or run in ("eps", "lam")

    def _is_product(self, run: str) -> bool:
        return not self._is_name(run) and run.isalpha() and self.alone.issuperset(run)

    def _word(self, node: Node, before: Node, after: Node) -> list[Node]:
        run, name = node.text, node.become("NAME", node.text, note="plain")
        if self._is_name(run) or after.text == "[]" and after.gap == TOUCHING or before.kind == "IN":
            return [name]
        if run in self.bounded:
            if self._is_product(run) and self.seen[run] == self.bounded[run]:
                return [node.refused(f"'{run}' could be one name or the product {'*'.join(run)}; write the *")]
            return [name]
        powers_e = run[1:] == "e" and run[0] in self.alone and after.kind in ("CARET", "SUP")
        if self._is_product(run) or powers_e:
            return [
                Node("NAME", letter, start, start + 1, (), "split", TOUCHING if start > node.start else node.gap)
                for start, letter in enumerate(run, node.start)
            ]
        glued = _GLUED.fullmatch(run)
        if glued and (glued[3].isdigit() or glued[3] in self.alone or self.alone.issuperset(glued[3])):
            reading = f"{glued[1]}{'*' * bool(glued[1])}{glued[2]}({glued[3]})"
            return [node.refused(f"'{run}' could be one name or {reading}; write the brackets")]
        for cut in range(1, min(len(run), 12)):
            if all(part in self.alone or part == "pi" for part in (run[:cut], run[cut:])):
                return [node.refused(f"'{run}' could be one name or {run[:cut]}*{run[cut:]}; write the *")]
        stray = len(run) > 3 and run.isalpha() and run.islower() and self.seen[run] == 1
        if stray and node.gap != TOUCHING and before.kind in ("WORD", "NAME", "NUMBER", "BRACKET", "SUP"):
            return [node.refused(f"'{run}' could be a word or a factor; for a factor write *{run}")]
        return [name]
