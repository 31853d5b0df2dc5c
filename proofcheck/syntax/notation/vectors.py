"""Norms, inner products and gradients. Only the Euclidean norm is read, and no matrix."""

from collections.abc import Collection, Sequence

from proofcheck.syntax.keywords import form
from proofcheck.syntax.nodes import Node, at, descend, error, split, within
from proofcheck.syntax.opaque import after_scripts
from proofcheck.syntax.scope import Scope
from proofcheck.syntax.symbols import key, letters_in
from proofcheck.syntax.vocabulary import set_of

_TRANSPOSES = set_of(r"\top \intercal ⊤")


def with_products(parts: Sequence[Sequence[Node]], scope: Scope) -> list[list[Node]]:
    enclosed = [node for part in parts for node in descend(part) if node.text in ("‖‖", "⟨⟩")]
    vectors = letters_in(enclosed) | {name for name in scope.kinds if scope.has(name, "vector")}

    def rewritten(nodes: Sequence[Node]) -> list[Node]:
        return _with_transposes(_with_forms(within(nodes, rewritten)), vectors, scope)

    return list(map(rewritten, parts))


def _with_forms(nodes: list[Node]) -> list[Node]:
    for place in reversed(range(len(nodes))):
        node, end = nodes[place], after_scripts(nodes, place + 1)
        below = [key(script.children) for script in nodes[place + 1 : end] if script.kind == "SUB"]
        powers = [script for script in nodes[place + 1 : end] if script.kind == "SUP"]
        if node.text == "‖‖" and below in ([], ["2"]):
            nodes[place:end] = [*form("norm", node, node.children), *powers]
        elif node.text == "⟨⟩" and not below and len(halves := split(node.children, {"COMMA"})) == 2:
            nodes[place : place + 1] = form("dot", node, *halves)
        elif node.text == "nabla" and at(nodes, place + 1).kind == "NAME" and at(nodes, place + 2).text == "()":
            whole = node._replace(end=nodes[place + 2].end)
            word, bracket = form("grad", whole, [nodes[place + 1]], nodes[place + 2].children)
            nodes[place : place + 3] = word._replace(note="nabla"), bracket
    return nodes


def _with_transposes(nodes: list[Node], vectors: Collection[str], scope: Scope) -> list[Node]:
    """x^T y is an inner product if T is set apart from the letters, or x is known as a vector."""
    nodes = [part for node in nodes for part in _without_label(node)]
    for place in reversed([place for place, node in enumerate(nodes) if place and node.kind in ("CARET", "SUP")]):
        size = 2 if nodes[place].kind == "CARET" else 1
        raised = nodes[place + 1 : place + 2] if size == 2 else nodes[place].children
        start = place - 1 - (at(nodes, place - 2).kind == "FORM")
        left = nodes[start:place]
        is_vector = left[0].text == "grad" or left[0].kind != "FORM" and not letters_in(left).isdisjoint(vectors)
        is_letter = key(raised) == "T" and (raised[0].note == "upright" or is_vector)
        if not (key(raised) in _TRANSPOSES or is_letter) or left[-1].kind not in ("NAME", "BRACKET"):
            continue
        first = place + size
        end = first + 1 + (at(nodes, first).kind == "FORM")
        right, before = nodes[first:end], at(nodes, start - 1)
        if not right or right[-1].kind not in ("NAME", "BRACKET"):
            continue
        is_applied = left[0].kind == "BRACKET" and before.kind in ("NAME", "FUNCTION")
        is_applied &= len(left[0].children) == 1 or scope.has(before.text, "function") or left[0].text != "()"
        if is_applied or at(nodes, end).kind in ("NAME", "BRACKET", "SUP", "CARET"):
            reason = "it is unclear which two vectors are multiplied, and matrices are not read; write dot(x, y)"
            raise error(reason, left[0], right[-1])
        nodes[start:end] = form("dot", left[0], left, right)
    return nodes


def _without_label(node: Node) -> list[Node]:
    """An upright T has been taken for a part of the symbol."""
    script = at(node.children, len(node.children) - 1)
    is_transpose = node.kind == "NAME" and script.kind == "SUP" and key(script.children) == "T"
    return [node._replace(children=node.children[:-1]), script] if is_transpose else [node]
