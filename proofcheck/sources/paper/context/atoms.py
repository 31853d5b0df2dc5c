"""Single relations and properties, and the symbols in them. Nothing is read as a term yet."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

from proofcheck.syntax.nodes import Node, at, descend
from proofcheck.syntax.symbols import key

AS_WRITTEN = frozenset(
    [r"\sim", r"\perp", r"\preceq", r"\succeq", r"\prec", r"\succ", r"\preccurlyeq", r"\succcurlyeq"]
)  # left to the notation
INDICES = frozenset({"i", "j", "k", "t", "s", "l", "ell", "tau"})
COMPARISONS = frozenset({"<", "<=", "==", ">=", ">", "!="})
# The signs of an atom that say no more than: this symbol is new, it is of some sort, or something was not understood.
NAMED, SORT, UNREAD = "named", "sort", "unread"
_RUNNING = re.compile(r"[a-z]|ell|tau")

Nodes = Sequence[Node]


@dataclass(frozen=True, eq=False)
class Atom:
    """One relation; or one property, such as `integer` or `convex`, of what is on its left."""

    sign: str
    left: Nodes
    right: Nodes = ()
    defines: bool = False  # its sign is :=, or one of its kin
    every: frozenset[str] = frozenset()  # the letters for all of whose values it is said
    ranges: tuple["Atom", ...] = field(default=())  # and the conditions under which it is

    @cached_property
    def names(self) -> list[Node]:
        return [node for node in descend([*self.left, *self.right]) if node.kind == "NAME" and node.text != "e"]

    @cached_property
    def letters(self) -> frozenset[str]:
        """Its symbols without their subscripts."""
        return frozenset(node.text for node in self.names)

    @cached_property
    def running(self) -> frozenset[str]:
        """The letters in its subscripts that usually run."""
        return INDICES.intersection(node.text for name in self.names for node in descend(name.children))

    @cached_property
    def free(self) -> frozenset[str]:
        """Its letters, but for those over which it sums or takes a maximum, and those of its "for all"."""
        nodes = list(descend([*self.left, *self.right]))
        scripts = [it for before, it in pairwise(nodes) if it.kind == "SUB" and _may_bind(before)]
        return self.letters - self.every - {script.children[0].text for script in scripts if script.children}

    @cached_property
    def symbols(self) -> frozenset[str]:
        return frozenset(map(symbol_of, self.names))

    @cached_property
    def subject(self) -> str:
        """The symbol that it is about, if one stands alone on a side."""
        sides = (self.left, self.right) if self.sign in COMPARISONS else (self.left,)
        return next((symbol_of(side[0]) for side in sides if is_head(side)), "")

    @cached_property
    def head(self) -> str:
        """What it would define, if it is an equation with a name or f(x) on its left that is not on its right."""
        if self.sign != "==" or not is_head(self.left):
            return ""
        again = any(key([node]) == key(self.left[:1]) for node in descend(self.right) if node.kind == "NAME")
        if again and (not self.left[1:] or key(self.left) in key(self.right)):
            return ""
        return symbol_of(self.left[0]) + re.sub(r"[^\W\d]\w*", "", key(self.left[1:]))

    @cached_property
    def spelling(self) -> str:
        return f"{key(self.left)} {self.sign} {key(self.right)}"

    @property
    def is_numeric(self) -> bool:
        """Whether it compares one symbol with a number."""
        return bool(self.subject) and not all(map(has_names, (self.left, self.right)))

    def under(self, every: frozenset[str], ranges: Sequence["Atom"]) -> "Atom":
        return replace(self, every=self.every | every, ranges=(*self.ranges, *ranges)) if every or ranges else self


def _may_bind(node: Node) -> bool:
    return node.kind in ("BIG_SUM", "FUNCTION", "OPERATOR") and not node.text.endswith(("_bb", "nabla", "partial"))


def has_names(nodes: Nodes) -> bool:
    return any(node.kind == "NAME" and node.text not in ("e", "pi") for node in descend(nodes))


def symbol_of(name: Node) -> str:
    """x_t and x_{t+1} are one symbol, a family. C_1 and C_2 are two."""
    scripts = [
        "." if any(part.kind == "NAME" and _RUNNING.fullmatch(part.text) for part in descend([it])) else key([it])
        for it in name.children
    ]
    return "".join([name.text, *scripts])


def is_head(side: Nodes) -> bool:
    """Whether it is a name, perhaps with a superscript that is an index and with arguments that are names."""
    if (
        at(side, 0).kind != "NAME"
        or side[0].text in ("e", "pi")
        and not side[0].children
        and at(side, 1).kind != "BRACKET"
    ):
        return False
    rest = side[1:]
    if at(rest, 0).kind == "SUP" and has_names(rest[:1]):
        rest = rest[1:]
    if len(rest) == 1 and rest[0].kind == "BRACKET":
        return all(node.kind not in ("PLUS", "MINUS", "FRACTION", "TIMES") for node in rest[0].children)
    return not rest


def number(value: int, place: Node) -> list[Node]:
    return [place.become("NUMBER", str(value))]


def put(nodes: Nodes, index: str, value: Nodes) -> list[Node]:
    """With a value in place of a letter."""
    if len(nodes) == 1 and nodes[0].text == index and not nodes[0].children:
        return list(value)
    is_sum = not is_head(value) and len(value) > 1
    result: list[Node] = []
    for node in nodes:
        if node.kind == "NAME" and node.text == index and not node.children:
            if is_sum and result and result[-1].kind == "NAME":  # or else k n would become the call k(n - 1)
                result.append(node.become("TIMES", "*"))
            result.append(node.become("BRACKET", "()", value) if is_sum else value[0]._replace(gap=node.gap))
            result += () if is_sum else value[1:]
        else:
            result.append(node._replace(children=put(node.children, index, value)))
    return result
