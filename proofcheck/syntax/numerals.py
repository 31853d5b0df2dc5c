"""Numbers in typed text that are not quite numbers: percentages, thousands, and the labels of equations."""

import re
from collections.abc import Sequence

from .errors import MAX_PARTS, ReadError, past_limit
from .nodes import ENDS_OPERAND, STARTS_OPERAND, TOUCHING, Node, at, descend, error
from .pieces import SIGNS
from .vocabulary import ALSO_VARIABLES

_NUMBERED = re.compile(r"([A-Z]\.)?[0-9]+(\.[0-9]+)*(prime)?|[*^]+|star|dagger")
_LETTERED = re.compile(r"[a-d]|i{1,3}|iv|vi{0,3}|[0-9.]+[a-d]|[A-Z][0-9]+")


def whole_numbers(nodes: Sequence[Node], in_a_list: bool = False) -> list[Node]:
    """Read 5% and 1,300,400. Inside brackets a comma separates members, so there thousands are not read."""
    result: list[Node] = []
    index = 0
    while index < len(nodes):
        node, groups = nodes[index], _thousands(nodes, index)
        index += 1
        if node.children:
            node = node._replace(children=whole_numbers(node.children, node.kind in ("BRACKET", "SUB")))
        elif groups and (groups[1:] or "." in groups[0].text) and not in_a_list:
            node = node._replace(text="".join(part.text for part in (node, *groups)), end=groups[-1].end)
            index += 2 * len(groups)
        elif groups and not in_a_list:
            readings = f"{node.text}{groups[0].text} or {node.text}.{groups[0].text}"
            node = node._replace(end=groups[0].end).refused(f"this could mean {readings}; write the one you mean")
            index += 2
        elif in_a_list and _is_tight_comma(nodes, index) and _has_loose_comma(nodes):
            node = node.refused("this comma may be inside a number; write numbers with none, or a space after it")
        elif node.kind == "NUMBER" and at(nodes, index).kind == "PERCENT":
            node = _percentage(nodes, index - 1, result)
            index += 1
        result.append(node.refused("% is read only as a percentage") if node.kind == "PERCENT" else node)
    return result


def _is_tight_comma(nodes: Sequence[Node], index: int) -> bool:
    before, comma, after = (at(nodes, index + step) for step in (-1, 0, 1))
    is_comma = comma.kind == "COMMA" and not comma.note and comma.gap == after.gap == TOUCHING
    return is_comma and before.kind == after.kind == "NUMBER" and before.text.isdigit()


def _has_loose_comma(nodes: Sequence[Node]) -> bool:
    """As in max(x, 0,5). In a list with dots, the numbers are checked to be consecutive."""
    spaced = any(node.kind == "COMMA" and after.gap != TOUCHING for node, after in zip(nodes, nodes[1:]))
    return spaced and all(node.kind not in ("DOTS", "IN") for node in nodes)


def _thousands(nodes: Sequence[Node], index: int) -> list[Node]:
    """The groups of three digits after the number at this place."""
    groups: list[Node] = []
    if re.fullmatch("[1-9][0-9]{0,2}", nodes[index].text):
        while _is_tight_comma(nodes, index + 1) and re.fullmatch(r"[0-9]{3}(\.[0-9]+)?", nodes[index + 2].text):
            index += 2
            groups.append(nodes[index])
    return [] if _is_tight_comma(nodes, index + 1) else groups


def _percentage(nodes: Sequence[Node], index: int, before: Sequence[Node]) -> Node:
    number, following = nodes[index]._replace(end=nodes[index + 1].end), at(nodes, index + 2)
    operator, term = at(before, len(before) - 1), at(before, len(before) - 2)
    if "e" in number.text.lower() or following.kind in STARTS_OPERAND - {"BAR"}:
        return number.refused("% is read only as a percentage; write * after it, and no remainders")
    if operator.kind in ("PLUS", "MINUS") and term.kind in ENDS_OPERAND and term.note != "percent":
        return number.refused(f"this could mean {number.text}/100, or that share of what is before it; write the one")
    return number.become("NUMBER", f"{number.text}e-2", note="percent")


def without_labels(nodes: Sequence[Node]) -> list[Node]:
    """Drop an equation's number, as in `(3) a <= b` and `a <= b (3)`. Nobody brackets a factor so."""
    labels = [place for place, node in enumerate(nodes) if _is_label(node)]
    if len(labels) > MAX_PARTS:
        raise error(past_limit("the number of bracketed numerals side by side", MAX_PARTS), nodes[labels[MAX_PARTS]])
    if _may_end_in_a_label(nodes):
        raise error("this could be a factor or a label; write * before a factor, or remove it", nodes[-1])
    if labels[-2:] == [len(nodes) - 2, len(nodes) - 1] and TOUCHING not in (nodes[-2].gap, nodes[-1].gap):
        raise _unclear(nodes[-2])
    dropped = {place for place in labels if (_is_trailing(nodes, place) if place else _is_leading(nodes))}
    return [node for place, node in enumerate(nodes) if place not in dropped]


def _may_end_in_a_label(nodes: Sequence[Node]) -> bool:
    """Whether the text ends in a bracket such as (AM-GM) or (3-1), which is set apart."""
    last = at(nodes, len(nodes) - 1)
    if last.text != "()" or last.gap == TOUCHING or not _follows_an_operand(nodes, len(nodes) - 1):
        return False
    others = {node.text for node in descend(nodes[:-1])}
    words = [node for node in last.children if node.kind != "MINUS"]
    is_new = all(word.kind == "WORD" and word.text[1:] and others.isdisjoint([word.text, *word.text]) for word in words)
    return is_new and not _is_label(last) or bool(re.fullmatch("[0-9]+-[0-9]+", _label_text(last)))


def _is_leading(nodes: Sequence[Node]) -> bool:
    label, following = nodes[0], at(nodes, 1)
    is_sign = following.kind == "MINUS" and following.gap != TOUCHING == at(nodes, 2).gap
    if following.kind in ("FOR", "QUAD", "COLON"):
        return True
    if not is_sign and following.kind not in STARTS_OPERAND | {"BIG_SUM", "BINDER"}:
        return False
    if following.gap == TOUCHING and following.kind == "BRACKET":
        return False
    if following.gap == TOUCHING or not _is_surely_label(label, nodes, following.start - label.end):
        raise _unclear(label)
    return True


def _is_trailing(nodes: Sequence[Node], place: int) -> bool:
    label, before, following = nodes[place], nodes[place - 1], at(nodes, place + 1)
    if before.kind in ("PERIOD", "COMMA"):
        return following.kind in ("", "FOR", "PERIOD")
    if not _follows_an_operand(nodes, place) or following.kind not in ("", "FOR", "COMMA", "PERIOD", "ROW", *SIGNS):
        return False
    is_last = following.kind not in SIGNS
    if label.gap == TOUCHING:
        if is_last and before.kind == "NUMBER" and "." in before.text:
            raise _unclear(label)
        return False
    if is_last and _is_surely_label(label, nodes, label.start - before.end):
        return True
    if is_last or any(node.kind in SIGNS for node in nodes[:place]):
        raise _unclear(label)
    return False


def _unclear(label: Node) -> ReadError:
    return error("this could be a factor or the number of the equation; write * before a factor, or remove it", label)


def _label_text(bracket: Node) -> str:
    return "".join(node.text for node in bracket.children)


def _is_label(node: Node) -> bool:
    is_flat = node.kind == "BRACKET" and node.text in ("()", "[]") and not any(part.children for part in node.children)
    text = _label_text(node) if is_flat else ""
    return bool(_NUMBERED.fullmatch(text) or _LETTERED.fullmatch(text))


def _follows_an_operand(nodes: Sequence[Node], place: int) -> bool:
    """And not a function, whose argument the bracket would be."""
    head = place - 1
    while at(nodes, head).kind in ("SUB", "SUP") or at(nodes, head - 1).kind == "CARET":
        head -= 1 if nodes[head].kind in ("SUB", "SUP") else 2
    return at(nodes, head).kind in ENDS_OPERAND | {"BAR"} and nodes[head].text not in (*ALSO_VARIABLES, "Gamma")


def _is_surely_label(bracket: Node, nodes: Sequence[Node], space: int) -> bool:
    """(a) may be a variable. With just one space beside it, (2.5) may be a number, and so may the (3) of 6 = 2 (3)."""
    others = list(descend(node for node in nodes if node is not bracket))
    if _LETTERED.fullmatch(text := _label_text(bracket)):
        letter = text.lstrip("0123456789.")[0]
        return all(letter not in node.text for node in others if node.kind in ("NAME", "WORD"))
    is_arithmetic = all(node.kind in ("NUMBER", "BRACKET", "PLUS", "MINUS") or node.text == "==" for node in others)
    return space > 1 or not (re.fullmatch(r"[0-9]+\.[0-9]+", text) or is_arithmetic)
