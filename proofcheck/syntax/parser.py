"""Tokens to a tree, by the LALR table that Lark made from grammar.lark."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from .errors import ReadError
from .nodes import NOTHING, Node, at, error

TABLE = Path(__file__).with_name("table.json")


@cache
def _table() -> Any:
    return json.loads(TABLE.read_bytes())


def parse(tokens: Sequence[Node], start: str) -> Node:
    rules, actions = _table()["rules"], _table()["states"]
    first, last = _table()["starts"][start]
    states: list[int] = [first]
    nodes: list[Node] = []
    for index, token in enumerate((*tokens, NOTHING)):
        kind = token.kind or "$END"
        while (action := actions[states[-1]].get(kind, 0)) < 0:
            symbol, length, rule = rules[-action]
            if rule:
                nodes[-length:] = [_join(rule, nodes[-length:])]
            del states[-length:]
            states.append(actions[states[-1]][symbol])
            if states[-1] == last and token is NOTHING:
                return nodes[0]
        if not action:
            raise _complaint(at(tokens, index - 1), token)
        states.append(action)
        nodes.append(token)
    raise AssertionError("the table has no move for the end of the text")


def _join(rule: str, parts: list[Node]) -> Node:
    """As in Lark, a rule named with _ dissolves into its parent, and one marked ? into its only child."""
    children: list[Node] = []
    for part in parts:
        if part.kind[0] != "_":
            children.append(part)
        elif children or not isinstance(part.children, list):
            children.extend(part.children)
        else:
            children = part.children  # a repetition grows in place, or a long sum would take quadratic time
    if rule[0] == "?" and len(children) == 1:
        return children[0]
    return Node(rule.lstrip("?"), "", parts[0].start, parts[-1].end, children, "", parts[0].gap)


def _complaint(before: Node, token: Node) -> ReadError:
    if token.note and token.kind in ("BAD", "VAGUE", "LOGIC"):
        return error(token.note, token)
    if token is NOTHING and before is NOTHING:
        return ReadError("there is no formula here")
    if token is NOTHING and before.kind in ("NAME", "NUMBER", "CLOSE", "END", "BANG", "POSITIVE_PART", "INFINITY"):
        return ReadError("a relation such as <= is missing", before.end, before.end)
    if token.kind in ("", "END", "CLOSE"):
        return error(f"something is missing after '{before.text}'", before)
    if token.kind == "DOTS":
        return error("dots leave terms to be guessed; write a sum such as sum(i in 1..n, x[i])", token)
    if token.kind == "COMMA" and before.kind == "NUMBER":
        return error("unexpected comma: write decimals with a point, and conditions after 'for'", token)
    return error(f"unexpected '{token.text}'", token)
