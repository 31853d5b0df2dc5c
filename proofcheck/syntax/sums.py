"""The limits of a typeset sum or integral, rewritten as those of `sum(i in a..b, f)`."""

from collections.abc import Sequence

from .nodes import Node, at, descend, split
from .pieces import tidy


def limits(scripts: Sequence[Node]) -> list[Node]:
    """`i in DOMAIN` for the scripts of a sum, or nothing if they give no finite range."""
    below = tidy(next((script.children for script in scripts if script.kind == "SUB"), []))
    above = next((script.children for script in scripts if script.kind == "SUP"), [])
    if len(below) < 3 or any(node.kind in ("INFINITY", "BAD") for node in descend(scripts)):
        return []
    signs = [node.text for node in below if node.kind in ("RELATION", "IN", "COMMA", "COLON", "VAGUE", "ROW", "BAR")]
    sides = split(below, {"RELATION", "IN"})
    inside, dots = below[1].become("IN", "in"), below[1].become("DOTS", "..")
    if signs == ["=="] and above and _is_index(sides[0]):
        return [*sides[0], inside, *sides[1], dots, *above]
    if signs == ["<=", "<="] and not above and _is_index(sides[1]):
        return [*sides[1], inside, *sides[0], dots, *sides[2]]
    return list(below) if signs == ["in"] and not above and _is_index(sides[0]) else []


def _is_index(nodes: Sequence[Node]) -> bool:
    return len(nodes) == 1 and nodes[0].kind == "NAME"


def measure(nodes: Sequence[Node], index: int) -> tuple[list[Node], int] | None:
    """`x in mu, f` for the integral of f with an upright d mu(x) that starts here, and the place after it."""
    if nodes[index].text != "int" or nodes[index].kind != "OPERATOR" or at(nodes, index + 1).kind in ("SUB", "SUP"):
        return None
    depth = 0
    for place in range(index, len(nodes)):
        node = nodes[place]
        depth += (node.kind == "OPERATOR" and node.text == "int") - (node.note == "upright" and node.text == "d")
        if not depth:
            end = place + 2 + (at(nodes, place + 2).text == "⁅⁆")
            if at(nodes, end).text != "()" or not _is_index(nodes[end].children):
                return None
            domain = [node.become("IN", "in"), *nodes[place + 1 : end], node.become("COMMA", ",")]
            return [*nodes[end].children, *domain, *nodes[index + 1 : place]], end + 1
    return None


def index_of(nodes: Sequence[Node], place: int) -> str:
    """The index that is bound at this place, if any."""
    node, bound = nodes[place], list[Node]()
    if node.kind == "BIG_SUM":
        bound = limits(nodes[place + 1 : place + 3])
    elif node.kind in ("BINDER", "ALL"):
        bound = list(at(nodes, place + 1).children)
    elif node.kind == "BRACKET" and at(node.children, 0).text == "forall":
        bound = list(node.children[1:])
    elif node.kind == "OPERATOR" and (integral := measure(nodes, place)):
        bound = integral[0]
    return bound[0].text if bound else ""
