"""Runs of letters in plain text: one name, or a product?"""

import re
from collections import Counter
from collections.abc import Sequence

from .nodes import ENDS_OPERAND, STARTS_OPERAND, TOUCHING, Node, at, descend, split
from .scope import Scope
from .vocabulary import BIG_OPERATORS, GREEK_NAMES, SHORT_GREEK, set_of

SIDES = frozenset({"RELATION", "COMMA", "AND", "OR", "FOR", "IN", "QUALITY"})
_UNREAD_FUNCTIONS = set_of("lg tg ctg sgn sign det tr Tr Re Im gcd lcm Var Cov var cov Pr Ln Log Exp Sin Cos Tan Sqrt")
_GLUED = re.compile(r"([A-Za-z]{0,2}?)(ln|log|exp|sqrt|sin|cos|tan)([A-Za-z]{1,3}|[0-9]+)")
_GLUED_RUN = re.compile(r"((arc|a)?(ln|log|exp|sqrt|sinh?|cosh?|tanh?|cot|sec|erf|abs)[0-9]*([nxyz]|theta))+")


class Words:
    """Decides each run by how the whole statement uses it."""

    def __init__(self, claim: Sequence[Node], conditions: Sequence[Sequence[Node]], scope: Scope, whole: bool) -> None:
        """Only in a `whole` statement can it be seen that nothing is said of a name."""
        self.whole = whole
        everything = list(descend(node for part in (claim, *conditions) for node in part))
        self.known = scope.names | set(scope.lets) | set(scope.kinds)
        self.seen = Counter(node.text for node in everything if node.kind in ("WORD", "NAME"))
        self.writes_stars = any(node.kind == "TIMES" for node in everything) and not any(
            first.kind == "NUMBER" and second.kind == "WORD" for first, second in zip(everything, everything[1:])
        )
        self.alone = self.known | set(self.seen)
        self.in_runs = Counter(letter for run in self.seen if run.isalpha() and not run[3:] for letter in set(run))
        self.declared = {side[0].text for part in conditions for side in split(part, SIDES) if len(side) == 1}
        sides = [side for part in conditions for side in split(part, SIDES)]
        self.bounded = Counter(side[0].text for side in sides if len(side) == 1 and side[0].kind == "WORD")

    def settle(self, nodes: Sequence[Node]) -> list[Node]:
        result: list[Node] = []
        for index, node in enumerate(nodes):
            if node.kind == "SUB" and [part.kind for part in node.children] == ["WORD"]:  # see subscripts.py
                node = node._replace(children=[node.children[0]._replace(kind="NAME", note="plain")])
            elif node.children:
                node = node._replace(children=self.settle(node.children))
            if operator := self._operator(nodes, index, node):
                result += operator
            elif node.kind == "WORD":
                result += self._word(node, at(nodes, index - 1), at(nodes, index + 1))
            elif node.note == "run" and self._is_product(run := node.text.partition("_")[0]):
                result.append(node.refused(f"'{run}' may be one name or a product; write * between the factors"))
            else:
                result.append(node)
        return result

    def _operator(self, nodes: Sequence[Node], index: int, node: Node) -> list[Node]:
        """The tokens for `sum_i`, `max_i`, `lg` or a capital sigma, if it stands before an operand."""
        stem, _, below = node.text.partition("_")
        stem = {"Sigma": "sum", "Pi": "prod"}.get(stem, stem)
        if node.kind not in ("WORD", "NAME") or stem not in BIG_OPERATORS | _UNREAD_FUNCTIONS:
            return []
        after = at(nodes, index + 1 + (at(nodes, index + 1).kind == "SUP") + 2 * (at(nodes, index + 1).kind == "CARET"))
        has_limits = any(part.kind in ("RELATION", "IN") for script in node.children for part in script.children)
        is_said = node.text in self.known or node.text in self.declared
        if not has_limits and (is_said or after.kind not in STARTS_OPERAND - {"BAR"}):
            return []
        if node.text.startswith(("Sigma", "Pi")) and not has_limits:
            reason = f"this could be a variable or a {'sum' if stem == 'sum' else 'product'}; write * or \\{stem}"
            return [node.refused(reason)] if self.whole else []
        if after.kind == "BRACKET" and not (below or node.children):
            return []
        scripts = [node.become("SUB", "_", [node.become("NAME", below)])] if below else node.children
        return [node.become("BIG_SUM" if stem in ("sum", "prod") else "OPERATOR", stem), *scripts]

    def _is_name(self, run: str) -> bool:
        return len(run) == 1 or run in self.known or run in GREEK_NAMES or run in SHORT_GREEK

    def _is_product(self, run: str) -> bool:
        return not self._is_name(run) and run.isalpha() and self.alone.issuperset(run)

    def _word(self, node: Node, before: Node, after: Node) -> list[Node]:
        run, name = node.text, node.become("NAME", node.text, note="plain")
        if self._is_name(run) or after.text == "[]" and after.gap == TOUCHING or before.kind == "IN":
            return [name]
        is_powered = after.kind in ("CARET", "SUP")
        if (
            re.fullmatch("(E|Var|Cov)[U-Zx-z]+", run)
            and (is_powered or run not in self.bounded)
            and not self._is_product(run)
        ):
            return [node.refused(f"'{run}' could be one name or an expectation, which is not read")]
        stands_alone = run in self.declared and before.kind in ("FOR", "AND", "COMMA") and not after.kind
        if self.whole and stands_alone and self.seen[run] == 1:  # as in `with equality if` and `if and only if`
            return [node.refused(f"the word '{run}' is not read; write one statement, and its conditions after 'for'")]
        if run in self.bounded:
            if self._is_product(run) and self.seen[run] == self.bounded[run]:
                return [node.refused(f"'{run}' could be one name or the product {'*'.join(run)}; write the *")]
            return [name]
        powers_e = run[1:] == "e" and run[0] in self.alone and is_powered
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
        if self.whole and (other := self._other_reading(node, before, after)):
            return [node.refused(f"'{run}' could be one name or {other}; for a name add 'for {run} real'")]
        return [name]

    def _other_reading(self, node: Node, before: Node, after: Node) -> str:
        """What else a run may be, if the statement says nothing of it."""
        run = node.text
        if (
            re.fullmatch("x[0-9]+", run)
            and before.kind == "NUMBER"
            and run not in ("x0", "x1")
            and "x1" not in self.seen
        ):
            return f"a product by {run[1:]}, or x^{run[1:]}"
        if re.fullmatch("([A-Za-z]{1,2}[2-9])+[A-Za-z]?", run) or run[:-1] in GREEK_NAMES and run[-1] == "2":
            stem = re.split("[0-9]", run)[0]
            if not {f"{stem}0", f"{stem}1"} & self.alone:  # pasting flattens a power
                return re.sub("([0-9])", r"^\1*", run).rstrip("*")
        if _GLUED_RUN.fullmatch(run):
            return "a function with no brackets"
        if not run.isalpha():
            return ""
        spaced_after = after.kind in STARTS_OPERAND - {"BAR"} and after.gap != TOUCHING
        if self.seen[run] == 1 and (spaced_after or before.kind in ENDS_OPERAND and node.gap != TOUCHING):
            return "a word"
        if len(run) > 3 or after.kind == "BRACKET" or self.writes_stars:
            return ""
        if run[0] == "e" and run[1:] in self.alone:
            return f"e^{run[1:]}, or e*{run[1:]}"
        known = [letter for letter in run if letter in self.alone]
        is_monomial = run.islower() and not run[2:] and after.kind in ("CARET", "SUP")
        is_likely = (
            all(letter in self.alone or self.in_runs[letter] > 1 for letter in run)
            or len(known) >= len(run) - 1
            or is_monomial
        )
        return "*".join(run) if is_likely and run not in ("lhs", "rhs", "LHS", "RHS") else ""
