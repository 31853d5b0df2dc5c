"""Pairing brackets and bars."""

from collections.abc import Iterator, Sequence

from .errors import MAX_NESTING, MAX_PARTS, ReadError, past_limit
from .nodes import ENDS_OPERAND, STARTS_OPERAND, Node, at, error

PAIRS = frozenset({"()", "[]", "{}", "⁅⁆", "||", "‖‖", "⌊⌋", "⌈⌉", "⟨⟩", "⟦⟧"})
GROUPING = frozenset({"()", "[]", "{}", "⁅⁆"})
_STARTS_INDEX = ("NAME", "WORD", "NUMBER", "MINUS", "OPEN", "FUNCTION", "BINDER")
_DEEPEST_BARS = 8
_BETWEEN_FORMULAS = frozenset({"RELATION", "COMMA", "AND", "OR", "IN", "GIVEN"})


def nest(tokens: Sequence[Node]) -> list[Node]:
    """Gather each pair of brackets, matching or not, into one BRACKET. One left over becomes UNPAIRED."""
    levels: list[list[Node]] = [[]]
    for token in _turn_intervals(tokens):
        if token.children:
            token = token._replace(children=nest(token.children))
        if token.kind == "OPEN":
            if len(levels) > MAX_NESTING:
                raise error(past_limit("the nesting of brackets", MAX_NESTING), token)
            levels.append([token])
        elif token.kind == "CLOSE" and len(levels) > 1:
            opener, *inside = levels.pop()
            levels[-1].append(_bracket(opener, inside, token))
        else:
            levels[-1].append(token._replace(kind="UNPAIRED") if token.kind == "CLOSE" else token)
    return levels[0] + [node for level in levels[1:] for node in (level[0]._replace(kind="UNPAIRED"), *level[1:])]


def _bracket(opener: Node, inside: Sequence[Node], closer: Node) -> Node:
    pair = opener.text + closer.text
    if pair == "||" and len(inside) == 1 and inside[0].text == "||" and inside[0].kind == "BRACKET":
        pair, inside = "‖‖", inside[0].children  # ||x|| is a norm
    return Node("BRACKET", pair, opener.start, closer.end, inside, "", opener.gap)


def _turn_intervals(tokens: Sequence[Node]) -> Iterator[Node]:
    """Write ]0,1[ as (0,1)."""
    depth = 0  # of brackets since an interval began
    for index, token in enumerate(tokens):
        if at(tokens, index - 1).kind == "IN" and token.text in ("(", "[", "]"):
            token, depth = token.become("OPEN", token.text.replace("]", "(")), 0
        elif not depth:
            yield token
            continue
        elif depth == 1 and token.text == "[" and at(tokens, index + 1).kind not in _STARTS_INDEX:
            token = token.become("CLOSE", ")")
        depth += (token.kind == "OPEN") - (token.kind == "CLOSE")
        yield token


def pair_bars(nodes: Sequence[Node]) -> list[Node]:
    """Make brackets of the bars at this level, which must pair in just one way."""
    if all(node.kind != "BAR" for node in nodes):
        return list(nodes)
    opens = _facing(nodes)
    levels: list[list[Node]] = [[]]
    for index, node in enumerate(nodes):
        if node.kind != "BAR":
            levels[-1].append(node)
        elif index in opens:
            levels.append([node])
        else:
            opener, *inside = levels.pop()
            levels[-1].append(_bracket(opener, inside, node))
    return levels[0]


def with_given(nodes: Sequence[Node]) -> list[Node]:
    """With the bar of E(|X| | Y) marked: the only one on both sides of which the others pair up."""
    bars = [place for place, node in enumerate(nodes) if node.kind == "BAR" and node.text == "|"]
    if len(bars) % 2 == 0 or len(bars) > MAX_PARTS:
        return list(nodes)
    fit = [place for place in bars[::2] if can_pair(nodes[:place]) and can_pair(nodes[place + 1 :])]
    if len(fit) != 1:
        raise error(
            "it is unclear which bar means 'given'; write abs() for the others", nodes[bars[0]], nodes[bars[-1]]
        )
    return [*nodes[: fit[0]], nodes[fit[0]].become("GIVEN", "|"), *nodes[fit[0] + 1 :]]


def can_pair(nodes: Sequence[Node]) -> bool:
    try:
        return bool(pair_bars(nodes))
    except ReadError:
        return False


def _facing(nodes: Sequence[Node]) -> frozenset[int]:
    """The places of the bars that open. Two ways to reach each state are enough to show an ambiguity."""
    states: dict[tuple[int, bool], list[frozenset[int]]] = {(0, False): [frozenset()]}  # by depth and "just closed"
    bars = [node for node in nodes if node.kind == "BAR"]
    if len(bars) > MAX_PARTS:
        raise error(past_limit("the number of bars side by side", MAX_PARTS) + "; use abs()", bars[0])
    for index, node in enumerate(nodes):
        if node.kind in _BETWEEN_FORMULAS:
            states = {state: ways for state, ways in states.items() if not state[0]}
        if node.kind != "BAR":
            continue
        before, moved = at(nodes, index - 1), dict[tuple[int, bool], list[frozenset[int]]]()
        for (depth, closed), ways in states.items():
            after_operand = closed if before.kind == "BAR" else before.kind in ENDS_OPERAND
            after_operand &= not (before.kind in ("SUB", "SUP") and at(nodes, index - 2).kind == "FUNCTION")
            if after_operand and depth:
                moved.setdefault((depth - 1, True), []).extend(ways)
            if not (after_operand and depth) or node.text == "|" and at(nodes, index + 1).kind in STARTS_OPERAND:
                moved.setdefault((depth + 1, False), []).extend(way | {index} for way in ways)
        states = {state: ways[:2] for state, ways in moved.items() if state[0] <= _DEEPEST_BARS}
    ways = states.get((0, True), [])
    if not ways:
        raise error("the bars do not pair up", bars[0], bars[-1])
    if len(ways) > 1:
        first, second = (_sketch(nodes, way) for way in ways)
        raise error(f"the bars could pair as {first} or as {second}; write abs()", bars[0], bars[-1])
    return ways[0]


def _sketch(nodes: Sequence[Node], opens: frozenset[int]) -> str:
    places = [index for index, node in enumerate(nodes) if node.kind == "BAR"]
    words = [
        ("abs(" if index in opens else ")") if nodes[index].kind == "BAR" else nodes[index].text
        for index in range(places[0], places[-1] + 1)
    ]
    return " ".join(words).replace("( ", "(").replace(" )", ")")
