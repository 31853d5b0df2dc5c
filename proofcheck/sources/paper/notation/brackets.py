"""What stands in brackets or between bars: a term, a pair, an absolute value or the size of a set."""

from __future__ import annotations

from proofcheck.kernel.language.terms import Term, call
from proofcheck.syntax.nodes import Node
from proofcheck.syntax.pieces import holds

from .glossary import Entry
from .reader import Reader
from .runs import (
    NO_TERMS,
    SIGNS,
    Nodes,
    is_bracket,
    tidied,
    unclear,
)
from .sets import SET_OPERATIONS, domain_of
from .symbols import arguments, directed


def bracketed(reader: Reader, bracket: Node) -> Term:
    inside = tidied(bracket.children)
    if not inside:
        raise unclear("these brackets are empty", bracket)
    if bracket.text == "||":
        if _is_a_set(reader, inside):
            return call("size", domain_of(reader, inside))
        return call("abs", reader.term(inside))
    if bracket.text in ("⌊⌋", "⌈⌉"):
        return call("floor" if bracket.text == "⌊⌋" else "ceil", reader.term(inside))
    if bracket.text == "()" and holds(inside, "COMMA") and not holds(inside, "DOTS", *SIGNS) and reader.in_slot:
        return reader.glossary.term(
            "apply",
            "pair",
            (given := arguments(reader, inside)).terms,
            Entry(f"({given.template})", nature="operation"),
        )
    is_alone = (
        len(inside) == 1
        and bracket.text in ("[]", "{}")
        and (inside[0].kind == "NAME" or reader.in_slot and inside[0].kind == "NUMBER")
    )
    if not is_bracket(bracket) or is_alone or " " in inside[0].text or any(node.kind in NO_TERMS for node in inside):
        return directed(reader, [bracket]) or reader.atom([bracket])
    if len(inside) == 1 and inside[0].note == "upright" and inside[0].text != "e":  # the name of a term, as (I) is
        return reader.atom([bracket])
    return reader.term(inside)


def _is_a_set(reader: Reader, nodes: Nodes) -> bool:
    first = nodes[0]
    if any(node.text in SET_OPERATIONS for node in nodes) or len(nodes) == 1 and first.text == "{}":
        return True
    is_symbol = first.kind == "NAME" and all(node.kind == "SUP" or is_bracket(node) for node in nodes[1:])
    if is_symbol and _is_set(reader, first, surely=bool(nodes[1:]) and "_cal" not in first.text):
        return True
    return bool(nodes[1:] and signs_between_sets(reader, nodes))


def signs_between_sets(reader: Reader, nodes: Nodes) -> list[int]:
    """A + A is not 2A."""
    is_set = [node.kind == "NAME" and not node.children and _is_set(reader, node, surely=True) for node in nodes]
    is_sum = all(known or node.kind in ("PLUS", "MINUS") for node, known in zip(nodes, is_set))
    return [place for place, known in enumerate(is_set) if place and is_sum and not known]


def _is_set(reader: Reader, node: Node, surely: bool = False) -> bool:
    is_set = reader.letters.kind(node.text) == "a set"
    return is_set and reader.letters.is_recent(node.text) if surely else is_set
