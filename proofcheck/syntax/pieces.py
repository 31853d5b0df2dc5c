"""Cutting a display, or a typed statement, at its rows, columns, punctuation and words."""

from collections.abc import Sequence
from dataclasses import dataclass

from .nodes import TOUCHING, Node, at, levels
from .symbols import LAYOUT
from .vocabulary import set_of

SIGNS = frozenset({"RELATION", "VAGUE"})
INFIX = SIGNS | {"PLUS", "MINUS", "TIMES", "SLASH", "LATTICE", "IN"}
REASONS = set_of("by since because using from see cf due thanks via a")  # a is for a.s. and a.e.
_EVERY = set_of("all any every each")
_UNFINISHED = INFIX | {"FOR", "QUALITY"}
_BREAKS = LAYOUT | {"COMMA", "PERIOD", "COLON", "AND"}


@dataclass
class Piece:
    """Tokens with no break among them, and the breaks before them."""

    breaks: list[Node]
    nodes: list[Node]
    column: int
    continues: bool = False  # it starts with an operator, and so belongs to a formula before it

    def follows(self, *kinds: str) -> bool:
        return holds(self.breaks, *kinds)


def holds(nodes: Sequence[Node], *kinds: str) -> bool:
    return any(node.kind in kinds for node in nodes)


def cut(nodes: Sequence[Node]) -> list[Piece]:
    """Cut at each new row, remark and `for`, and at each other break that no operator bridges."""
    nodes = tidy(nodes)
    pieces: list[Piece] = []
    breaks: list[Node] = []
    column = 0
    for index, node in enumerate(nodes):
        if node.kind in _BREAKS:
            breaks.append(node)
            column = 0 if node.kind == "ROW" else column + (node.kind == "COLUMN")
            continue
        current = pieces[-1].nodes if pieces else []
        last, new_row = at(current, len(current) - 1), holds(breaks, "ROW")
        spaced_only = all(mark.kind in LAYOUT for mark in breaks)
        continues = bool(breaks) and (spaced_only or new_row) and _continues(breaks, nodes, index)
        if node.kind == "BRACKET" and (new_row or not current) and _is_left_side(nodes, index):
            node = node._replace(note="term")
        if new_row and last.kind in INFIX and (last.kind, last.text) == (node.kind, node.text) and last.kind != "MINUS":
            current[-1] = node  # some traditions repeat the sign after a line break
        elif new_row and last.kind == node.kind == "MINUS":
            current.append(node.refused("this minus sign may only repeat the one before the line break"))
        elif current and spaced_only and last.kind in _UNFINISHED and node.kind != "FOR":
            current.append(node)
        elif not current or node.kind == "FOR" or is_remark(node) and not is_remark(current[0]):
            pieces.append(Piece(breaks, [node], column))
        elif not breaks or continues and not new_row and not is_remark(current[0]) and len(breaks) < 2:
            current.append(node)
        else:
            pieces.append(Piece(breaks, [node], column, continues))
        breaks = []
    return pieces


def _continues(breaks: list[Node], nodes: Sequence[Node], index: int) -> bool:
    """Whether the token after a break carries on with the formula before it."""
    if nodes[index].kind != "MINUS":
        return nodes[index].kind in INFIX or nodes[index].kind == "QUALITY"
    if holds(breaks[:-1], "ROW") or breaks[-1].note == "one formula":
        return True
    # A minus sign that opens a row, or follows a wide space, opens a new formula if that has a relation of its own.
    ahead = index
    while at(nodes, ahead).kind not in ("", "ROW", "QUAD", "FOR", "REMARK", *SIGNS):
        ahead += 1
    while at(nodes, ahead).kind in ("QUAD", "COLUMN"):
        ahead += 1
    return at(nodes, ahead).kind not in SIGNS


def _is_left_side(nodes: Sequence[Node], index: int) -> bool:
    """Whether words in brackets that open a row name a term, as in `(II) <= ...`, and give no reason."""
    following = next((node for node in nodes[index + 1 : index + 6] if node.kind not in ("COLUMN", "QUAD")), None)
    return bool(following and following.kind in INFIX) and at(nodes[index].children, 0).text not in REASONS - {"a"}


def is_remark(node: Node) -> bool:
    if node.kind != "BRACKET":
        return node.kind == "REMARK"
    in_words = at(node.children, 0).kind in ("REMARK", "FOR", "FILLER", "AND")
    return in_words and node.note != "term" and not holds(node.children, "COLON")


def tidy(nodes: Sequence[Node]) -> list[Node]:
    """Drop filler words, make `for all` one token, and write `t = 1, ..., T` as membership."""
    result: list[Node] = []
    for index, node in enumerate(nodes):
        before = at(nodes, index - 1)
        follows_a_name = before.text == "is" or before.kind in ("NAME", "WORD") and node.gap != TOUCHING
        article = (
            node.text == "a" and (node.kind == "REMARK" or follows_a_name) and at(nodes, index + 1).kind == "QUALITY"
        )
        if node.kind == "FILLER" and node.text in _EVERY and at(result, len(result) - 1).text == "for":
            result[-1] = result[-1]._replace(text="forall")
        elif node.kind == "FILLER" and _is_operand(nodes, index):
            result.append(node.become("WORD", node.text))
        elif node.kind != "FILLER" and not article or at(result, len(result) - 1).kind == "REMARK":
            result.append(node)
    for index in [index for index, node in enumerate(result) if node.kind == "DOTS"][::-1]:
        first = index
        while index - first < 8 and at(result, first - 1).kind in ("NUMBER", "COMMA"):
            first -= 1
        is_list = first < index and (result[index - 1].kind == "COMMA" or result[first].text.isdigit())
        is_list &= not _names_a_set(at(result, first - 2).text, result)
        if is_list and at(result, first - 1).text == "==" and at(result, first - 2).kind in ("NAME", "WORD"):
            last = index + 1 + (at(result, index + 1).kind == "COMMA")
            while at(result, last).kind in ("NUMBER", "NAME", "WORD", "PLUS", "MINUS"):
                last += 1
            members = result[first]._replace(end=result[last - 1].end).become("BRACKET", "{}", result[first:last])
            result[first - 1 : last] = [result[first - 1].become("IN", "in"), members]
    return _short_lists(result)


def _names_a_set(name: str, nodes: Sequence[Node]) -> bool:
    """As S does in `sum(i in S, ...) where S = 1..n`."""
    pairs = (pair for run in levels([nodes]) for pair in zip(run, run[1:]))
    return name.istitle() and any(
        one.kind == "IN" and other.text == name or one.text in ("size", "tuples") and at(other.children, 0).text == name
        for one, other in pairs
    )


def _is_operand(nodes: Sequence[Node], index: int) -> bool:
    """Whether a word that is usually filler is a name or a product here, as in `an + b`."""
    before, after = at(nodes, index - 1).kind, at(nodes, index + 1).kind
    if "REMARK" in (before, after) or after in ("QUALITY", "FILLER"):
        return False
    is_signed = before in INFIX | {"CARET"} or after in ("PLUS", "TIMES", "SLASH", "CARET", "SUP")
    return is_signed or nodes[index].text in ("an", "number") and before != "QUALITY"


def _short_lists(nodes: list[Node]) -> list[Node]:
    """Write `i = 1, 2, 3` as membership too. With another letter, the comma might be a decimal one."""
    for first in [place for place, node in enumerate(nodes) if node.text == "1"][::-1]:
        last = first
        while at(nodes, last + 1).kind == "COMMA" and at(nodes, last + 2).text == str((last - first) // 2 + 2):
            last += 2
        ends = at(nodes, last + 1).kind in ("", "FOR", *_BREAKS) and at(nodes, last + 2).kind != "NUMBER"
        if last > first and ends and at(nodes, first - 1).text == "==" and at(nodes, first - 2).text in ("i", "j", "k"):
            members = nodes[first].become("BRACKET", "[]", [nodes[last]])._replace(end=nodes[last].end)
            nodes[first - 1 : last + 1] = [nodes[first - 1].become("IN", "in"), members]
    return nodes
