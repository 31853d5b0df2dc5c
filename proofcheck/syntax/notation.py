"""Notation that is rewritten as the strict spelling has it."""

from collections.abc import Sequence

from .nodes import Node, at, descend
from .scope import Scope


def with_notation(parts: Sequence[Sequence[Node]], scope: Scope) -> list[list[Node]]:
    return [_rewritten(part, scope) for part in parts]


def _rewritten(nodes: Sequence[Node], scope: Scope) -> list[Node]:
    result = []
    for place, node in enumerate(nodes):
        after = at(nodes, place + 1)
        is_free = node.text not in scope.names and node.text not in scope.lets and node.text not in scope.kinds
        is_random = any(scope.has(part.text, "random", "discrete", "event") for part in descend(after.children))
        is_form = (
            node.kind == "OPERATOR"
            and node.text in ("E", "P")
            or node.kind == "NAME"
            and not node.children
            and (node.text in ("H", "I") and is_random or node.text in ("O", "Omega", "Theta"))
        )
        if is_form and is_free and after.text == "()":
            node = node.become("FORM", node.text)
        result.append(node._replace(children=_rewritten(node.children, scope)) if node.children else node)
    return result
