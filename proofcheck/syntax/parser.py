"""Tokens to a tree, by the LALR table that Lark made from grammar.lark."""

from __future__ import annotations

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from .errors import ReadError

TABLE = Path(__file__).with_name("table.json")


class Node(NamedTuple):
    """A token (its kind in capitals) or a rule of the grammar, with its place in the text."""

    kind: str
    text: str
    start: int
    end: int
    children: Sequence[Node] = ()


@cache
def _table() -> Any:
    return json.loads(TABLE.read_bytes())


def parse(tokens: list[Node], start: str) -> Node:
    rules, actions = _table()["rules"], _table()["states"]
    first, last = _table()["starts"][start]
    states: list[int] = [first]
    nodes: list[Node] = []
    end = tokens[-1].end if tokens else 0
    for token in (*tokens, Node("$END", "", end, end)):
        while (action := actions[states[-1]].get(token.kind, 0)) < 0:
            symbol, length, kind = rules[-action]
            if kind:
                nodes[-length:] = [_join(kind, nodes[-length:])]
            del states[-length:]
            states.append(actions[states[-1]][symbol])
            if states[-1] == last and token.kind == "$END":
                return nodes[0]
        if not action:
            break
        states.append(action)
        nodes.append(token)
    raise ReadError(f"unexpected {token.text!r}" if token.text else "the text ends too soon", token.start, token.end)


def _join(kind: str, parts: list[Node]) -> Node:
    children: list[Node] = []
    for part in parts:
        children.extend(part.children if part.kind[0] == "_" else (part,))
    return Node(kind, "", parts[0].start, parts[-1].end, children)
