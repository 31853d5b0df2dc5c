"""The pieces of a formula, from token to tree."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import Term

from .errors import ReadError

TOUCHING, SPACED, SET_APART = range(3)  # what stands before a token: nothing, a blank, or a command such as \,

_OPERANDS = ("NAME", "WORD", "NUMBER", "BRACKET", "FRACTION", "BINOMIAL", "ROOT")
ENDS_OPERAND = frozenset({*_OPERANDS, "SUP", "SUB", "BANG", "POSITIVE_PART", "BAD"})
STARTS_OPERAND = frozenset({*_OPERANDS, "FUNCTION", "OPERATOR", "RADICAL", "BAR", "FORM"})


class Node(NamedTuple):
    """A token (its kind in capitals) or a rule of the grammar, with its place in the text.

    A token that cannot be read has the kind BAD and the reason as its note. It is refused only when it reaches the
    parser, so it does no harm in a side remark, a subscript or an opaque term.
    """

    kind: str
    text: str
    start: int
    end: int
    children: Sequence[Node] = ()
    note: str = ""
    gap: int = SPACED

    def become(self, kind: str, text: str = "", children: Sequence[Node] = (), note: str = "") -> Node:
        return Node(kind, text, self.start, self.end, children, note, self.gap)

    def refused(self, reason: str) -> Node:
        return self.become("BAD", self.text, self.children, reason)


NOTHING = Node("", "", 0, 0)


def at(nodes: Sequence[Node], index: int) -> Node:
    return nodes[index] if 0 <= index < len(nodes) else NOTHING


def descend(nodes: Iterable[Node]) -> Iterator[Node]:
    """Every node at any depth, in reading order."""
    stack = list(nodes)[::-1]
    while stack:
        yield (node := stack.pop())
        if node.children:
            stack.extend(reversed(node.children))


def levels(parts: Iterable[Sequence[Node]]) -> Iterator[Sequence[Node]]:
    """Each run of nodes that stand side by side, at any depth."""
    for part in parts:
        yield part
        yield from (node.children for node in descend(part) if node.children)


def within(nodes: Iterable[Node], change: Callable[[Sequence[Node]], Sequence[Node]]) -> list[Node]:
    """The nodes, with the children of each changed."""
    return [node._replace(children=change(node.children)) if node.children else node for node in nodes]


def split(nodes: Iterable[Node], kinds: Container[str]) -> list[list[Node]]:
    parts: list[list[Node]] = [[]]
    for node in nodes:
        if node.kind in kinds:
            parts.append([])
        else:
            parts[-1].append(node)
    return parts


def members(bracket: Node) -> Sequence[Node]:
    """Of a bracket that has been parsed."""
    return bracket.children[1:-1:2]


def error(reason: str, first: Node, last: Node | None = None) -> ReadError:
    return ReadError(reason, first.start, (last or first).end)


def ambiguous(one: Term | str, other: Term | str, first: Node, last: Node) -> ReadError:
    readings = [reading if isinstance(reading, str) else show(reading) for reading in (one, other)]
    return error(f"this could mean {readings[0]} or {readings[1]}; write the one you mean", first, last)
