"""Runs of nodes, made ready to be read: without layout, with words put together, and cut at their separators."""

import re
from collections.abc import Callable, Sequence

from proofcheck.syntax import ReadError
from proofcheck.syntax.brackets import GROUPING, can_pair, pair_bars
from proofcheck.syntax.nodes import SET_APART, STARTS_OPERAND, TOUCHING, Node, at, descend, error
from proofcheck.syntax.opaque import is_order
from proofcheck.syntax.pieces import holds
from proofcheck.syntax.symbols import LAYOUT, key
from proofcheck.syntax.vocabulary import FUNCTION_NAMES, GREEK_NAMES, set_of

Nodes = Sequence[Node]

SIGNS = frozenset({"RELATION", "VAGUE", "IN"})
NO_TERMS = frozenset({*SIGNS, "REMARK", "FILLER", "QUALITY", "FOR", "AND", "LOGIC", "COMMA", "COLON", "PERIOD"})
OPENS_OPERAND = STARTS_OPERAND | {"BIG_SUM"}
_SHORT_WORDS = set_of("KL TV Tr tr Pr Ex dom vec dim sgn reg err val vol div len det deg gcd var cov")


class Unclear(ReadError):
    """A part whose inside is not understood, though it stands for one value. It becomes an atom."""


def unclear(reason: str, first: Node, last: Node | None = None) -> Unclear:
    return Unclear(reason, first.start, (last or first).end)


def tidied(nodes: Nodes) -> list[Node]:
    result = [_as_word(node) for node in nodes if node.kind not in LAYOUT]
    while result and result[-1].kind in ("PERIOD", "COMMA"):
        result.pop()
    if [node.kind for node in result] == ["SUP", "SLASH", "SUB"]:  # a small fraction that is built by hand
        return [result[1].become("FRACTION", "frac", [half._replace(kind="ARGUMENT") for half in result[::2]])]
    return _with_words(result) if len(result) > 2 else result


def _as_word(node: Node) -> Node:
    """A word that lacks its backslash or its upright font."""
    if node.kind != "BAD" or not node.note.startswith("in LaTeX"):
        return node
    if node.text in FUNCTION_NAMES:
        return node.become("FUNCTION", FUNCTION_NAMES[node.text])
    return node.become("NAME", node.text, note="upright")


def _with_words(nodes: list[Node]) -> list[Node]:
    """The letters of KL(p, q) and of Reg_T(x) are one name."""
    for end in range(len(nodes) - 1, 1, -1):
        if end < len(nodes) and is_bracket(nodes[end]) and _is_letter(nodes[end - 1]):
            start = end - 1
            while nodes[start].gap == TOUCHING and _is_letter(before := at(nodes, start - 1)) and not before.children:
                start -= 1
            word = "".join(node.text for node in nodes[start:end])
            if word in _SHORT_WORDS or len(word) > 3 or len(word) == 3 and (word.istitle() or word.isupper()):
                first = nodes[start]
                nodes[start:end] = [
                    nodes[end - 1]._replace(text=word, start=first.start, note="upright", gap=first.gap)
                ]
    return nodes


def _is_letter(node: Node) -> bool:
    return node.kind == "NAME" and len(node.text) == 1 and not node.note


def is_bracket(node: Node) -> bool:
    return node.kind == "BRACKET" and node.text in GROUPING


def paired(nodes: Nodes) -> list[Node]:
    try:
        return pair_bars(nodes)
    except ReadError as refusal:
        raise Unclear(refusal.reason, refusal.start, refusal.end) from None


def separated(nodes: Nodes, is_separator: Callable[[Node], bool]) -> tuple[list[list[Node]], list[Node]]:
    """The parts, and the nodes between them."""
    parts: list[list[Node]] = [[]]
    for node in nodes:
        if is_separator(node):
            parts.append([])
        else:
            parts[-1].append(node)
    return parts, [node for node in nodes if is_separator(node)]


def with_given(nodes: Nodes) -> list[Node]:
    """With the bar of E[|X| | Y] or of D(P || Q) made a GIVEN, and the other bars paired."""
    bars = [place for place, node in enumerate(nodes) if node.kind == "BAR"]
    if not bars:
        return list(nodes)
    if len(bars) == 2 and bars[0] + 1 == bars[1] and 0 < bars[0] < len(nodes) - 2:
        return [*nodes[: bars[0]], nodes[bars[0]].become("GIVEN", "‖"), *nodes[bars[1] + 1 :]]
    if len(bars) % 2 == 0 or len(bars) > 21:
        return paired(nodes)
    fit = [place for place in bars[::2] if can_pair(nodes[:place]) and can_pair(nodes[place + 1 :])]
    marked = [place for place in fit if nodes[place].note == "mid" or nodes[place].gap == SET_APART]
    if len(fit := marked or fit) != 1:
        raise unclear("it is unclear which bar means 'given'", nodes[bars[0]], nodes[bars[-1]])
    bar = nodes[fit[0]]
    return [*paired(nodes[: fit[0]]), bar.become("GIVEN", bar.text), *paired(nodes[fit[0] + 1 :])]


def scripts_at(nodes: Nodes, place: int) -> tuple[Nodes, Nodes, int]:
    """The subscript and the superscript that start here, in either order, and the place after them."""
    found: dict[str, Nodes] = {}
    while (script := at(nodes, place)).kind in ("SUB", "SUP") and script.kind not in found:
        found[script.kind] = script.children
        place += 1
    return found.get("SUB", ()), found.get("SUP", ()), place


def end_of_summand(nodes: Nodes, start: int) -> int:
    for place in range(start + 1, len(nodes)):
        if nodes[place].kind in ("PLUS", "MINUS") and nodes[place - 1].kind not in ("TIMES", "SLASH", "PLUS", "MINUS"):
            return place
    return len(nodes)


def hides_a_constant(nodes: Nodes, place: int) -> bool:
    """Whether O(...) or one of its kin starts here. Omega(x), Theta(x, y) and omega(t) are the paper's own."""
    if not is_order(nodes, place):
        return False
    inside = at(nodes, scripts_at(nodes, place + 1)[2]).children
    if nodes[place].text not in ("Omega", "Theta", "omega"):
        return True
    is_point = len(inside) == 1 and inside[0].text.partition("_")[0] in ("x", "y", "w", "t", "f", "theta")
    return not (nodes[place].children or holds(inside, "COMMA") or is_point) and (
        nodes[place].text != "omega" or key(inside) == "1"
    )


def letters_in(nodes: Nodes) -> list[str]:
    """In reading order. Those of a matrix, which is kept as text, are among them."""
    found: list[str] = []
    for node in descend(nodes):
        if node.kind == "NAME" and node.note != "upright" or node.kind == "REMARK" and re.fullmatch("[b-z]", node.text):
            found.append(node.text)
        elif node.kind == "BAD" and " " in node.text:
            found += [word.lstrip("\\") for word in node.text.split() if len(word) == 1 or word[1:] in GREEK_NAMES]
    return [letter for letter in dict.fromkeys(found) if letter[:1].isalpha() and letter.isascii()]


def refusal(node: Node) -> ReadError:
    if node.note and node.kind in ("BAD", "VAGUE", "LOGIC"):
        return error(node.note, node)
    if node.kind == "INFINITY":
        return error("infinity is no real number", node)
    if node.kind in ("REMARK", "FILLER", "QUALITY", "FOR", "AND"):
        return error("words inside a formula are not read", node)
    return error(f"unexpected '{node.text}'", node) if node.kind else ReadError("something is missing at its end")
