"""The limits of a typeset sum or integral, rewritten as those of `sum(i in a..b, f)`."""

from collections.abc import Sequence
from itertools import takewhile

from .nodes import Node, at, descend, split
from .pieces import tidy
from .symbols import letters_in, subscript_letters

UNSTATED = "unstated_for_"  # and the index: the set of a sum with no limits, until domains.py settles it
_BINDING = ("max", "min", "sup", "inf", "exists", "tuple", "independent")  # before keywords.py has marked them
_ENDS_BODY = ("PLUS", "MINUS", "RELATION", "COMMA", "AND", "OR")


def completed(nodes: Sequence[Node], whole: bool) -> list[Node]:
    """With one sum for each index, as in a sum over `i, j = 1`. In a `whole` statement, limits may be left out."""
    nodes = [node._replace(children=completed(node.children, whole)) if node.children else node for node in nodes]
    for place in [place for place, node in enumerate(nodes) if node.kind == "BIG_SUM"][::-1]:
        end = place + 1
        while at(nodes, end).kind in ("SUB", "SUP"):
            end += 1
        body = takewhile(lambda node: node.kind not in _ENDS_BODY, nodes[end + 1 :])
        nodes[place:end] = _sums(nodes[place], nodes[place + 1 : end], [*nodes[end : end + 1], *body], whole)
    return nodes


def _sums(sign: Node, scripts: Sequence[Node], body: Sequence[Node], whole: bool) -> list[Node]:
    below = next((script.children for script in scripts if script.kind == "SUB"), ())
    above = [script for script in scripts if script.kind == "SUP"]
    if not above and (pair := _ordered_pair(sign, below)):
        return pair
    count = next((place for place, node in enumerate(below) if node.kind not in ("NAME", "COMMA")), len(below))
    lists, rest = split(below[:count], {"COMMA"}), below[count:]
    if not scripts:
        letters = set[str]().union(*(subscript_letters(node) or () for node in descend(body)))
        lists = [[sign.become("NAME", letter) for letter in letters]]
    if not all(map(_is_index, lists)) or len(lists) == 1 and rest:
        return [sign, *scripts]
    indices = [index for (index,) in lists]
    if rest:
        sums = [[sign, sign.become("SUB", "_", [index, *rest]), *above] for index in indices]
    elif whole and not above and all(_indexes_entries(index, body) for index in indices):
        sets = [
            [index, sign.become("IN", "in"), sign.become("NAME", UNSTATED + index.text, note="whole")]
            for index in indices
        ]
        sums = [[sign, sign.become("SUB", "_", inside)] for inside in sets]
    else:
        return [sign, *scripts]
    return [node for one in sums for node in one] if limits(sums[0][1:]) else [sign, *scripts]


def _ordered_pair(sign: Node, below: Sequence[Node]) -> list[Node]:
    """The sum over `1 <= i < j <= n` as one over `1 <= i <= n` and, inside it, one over `i < j <= n`."""
    sides, signs = split(below, {"RELATION"}), [node for node in below if node.kind == "RELATION"]
    if len(sides) != 4 or not all(map(_is_index, sides[1:3])) or signs[2].text != "<=":
        return []
    outer = [*sides[0], signs[0], *sides[1], signs[2], *sides[3]]
    inner = [*sides[1], signs[1], *sides[2], signs[2], *sides[3]]
    scripts = [sign.become("SUB", "_", inside) for inside in (outer, inner)]
    return [sign, scripts[0], sign, scripts[1]] if all(limits([script]) for script in scripts) else []


def _indexes_entries(index: Node, body: Sequence[Node]) -> bool:
    """Whether any set will do for the index. The `cyc` of a cyclic sum is no index, as the body lacks it."""
    letters = letters_in(body).union(*(subscript_letters(node) or () for node in descend(body)))
    return index.text in letters and _only_indexes(index.text, body)


def _only_indexes(index: str, nodes: Sequence[Node]) -> bool:
    """Whether the index is never a number, as it is in 1/n^2 and x_{i+1}."""
    for place, node in enumerate(nodes):
        is_list = all(part.kind in ("NAME", "COMMA") for part in node.children)
        names_entry = node.kind == "SUB" or node.kind == "BRACKET" and at(nodes, place - 1).kind == "NAME"
        if names_entry and is_list or node.kind == "SUB" and at(nodes, place - 1).kind == "BIG_SUM":
            continue
        if node.kind == "NAME" and node.text == index or not _only_indexes(index, node.children):
            return False
    return True


def limits(scripts: Sequence[Node]) -> list[Node]:
    """`i in DOMAIN` for the scripts of a sum, or nothing if they give no finite range."""
    below = tidy(next((script.children for script in scripts if script.kind == "SUB"), []))
    above = next((script.children for script in scripts if script.kind == "SUP"), [])
    is_infinite = any(node.kind == "INFINITY" for node in (*below, *above))
    if len(below) < 3 or is_infinite or any(node.kind == "BAD" for node in descend(scripts)):
        return []
    signs = [node.text for node in below if node.kind in ("RELATION", "IN", "COMMA", "COLON", "VAGUE", "ROW", "BAR")]
    sides = split(below, {"RELATION", "IN"})
    inside, dots = below[1].become("IN", "in"), below[1].become("DOTS", "..")
    if signs == ["=="] and above and _is_index(sides[0]):
        return [*sides[0], inside, *sides[1], dots, *above]
    if len(signs) == 2 and set(signs) <= {"<", "<="} and not above and _is_index(sides[1]):
        one = below[1].become("NUMBER", "1")
        low = [*sides[0], *([one.become("PLUS", "+"), one] if signs[0] == "<" else [])]
        return [*sides[1], inside, *low, dots, *sides[2], *([one.become("MINUS", "-"), one] if signs[1] == "<" else [])]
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
    after = at(nodes, place + 1)
    is_unmarked = node.text in _BINDING and after.text == "()" and at(after.children, 1).kind == "IN"
    if node.kind == "BIG_SUM":
        bound = limits(nodes[place + 1 : place + 3])
    elif node.kind in ("BINDER", "ALL") or is_unmarked:
        bound = list(after.children)
    elif node.kind == "BRACKET" and at(node.children, 0).text in ("forall", "\\exists", "∃"):
        bound = list(node.children[1:])
    elif node.kind == "OPERATOR" and (integral := measure(nodes, place)):
        bound = integral[0]
    return bound[0].text if bound else ""
