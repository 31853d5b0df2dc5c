"""From the rows, columns and words of a display, or of a typed statement, to chains and their conditions."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from .nodes import Node, at, descend, split
from .symbols import LAYOUT, key, letters_in

SIGNS = frozenset({"RELATION", "VAGUE"})
_INFIX = SIGNS | {"PLUS", "MINUS", "TIMES", "SLASH", "LATTICE", "IN"}
_UNFINISHED = _INFIX | {"FOR", "QUALITY"}
_BREAKS = LAYOUT | {"COMMA", "PERIOD", "COLON", "AND"}
_REASONS = frozenset("by since because using from as see cf due thanks via a".split())  # a is for a.s. and a.e.
_HEDGES = frozenset("probability large small enough sufficiently otherwise whp w event eventually on".split())


@dataclass
class Chain:
    """Sides and the signs between them, with the conditions written beside them."""

    nodes: list[Node]
    conditions: list[list[Node]] = field(default_factory=list)
    doubt: Node | None = None  # words beside it that restrict it in a way that was not read
    is_condition: bool = False  # it only gives the range of a variable of the chain before it


@dataclass
class _Piece:
    """Tokens with no break among them, and the breaks before them."""

    breaks: list[Node]
    nodes: list[Node]
    continues: bool = False  # it starts with an operator, and so belongs to the formula before it

    def follows(self, *kinds: str) -> bool:
        return any(node.kind in kinds for node in self.breaks)

    def has(self, *kinds: str) -> bool:
        return any(node.kind in kinds for node in self.nodes)


def arrange(nodes: Sequence[Node], typed: bool) -> list[Chain]:
    """The chains. Tokens whose role is unclear stay in the chain before them, where the parser refuses them."""
    rows: list[list[_Piece]] = []
    for piece in _pieces(tidy(nodes)):
        if not rows or piece.follows("ROW") or piece.nodes[0].kind in SIGNS and piece.follows("COLUMN"):
            rows.append([])
        rows[-1].append(piece)
    chains: list[Chain] = []
    opening: list[list[Node]] = []
    for row in rows:
        if not chains and row[0].nodes[0].kind == "FOR":
            cut = _end_of_opening(row, alone=len(rows) > 1)
            opening += _conditions(row[:cut])
            row = row[cut:]
        _read_row(row, chains, typed)
    for chain in chains:
        chain.conditions[:0] = opening
    return chains


def tidy(nodes: Sequence[Node]) -> list[Node]:
    """Drop filler words, and write `t = 1, ..., T` as membership."""
    result: list[Node] = []
    for index, node in enumerate(nodes):
        article = node.text == "a" and node.kind == "REMARK" and at(nodes, index + 1).kind == "QUALITY"
        if node.kind != "FILLER" and not article or at(result, len(result) - 1).kind == "REMARK":
            result.append(node)
    for index in [index for index, node in enumerate(result) if node.kind == "DOTS"][::-1]:
        first, last = index, index + 1
        while index - first < 8 and at(result, first - 1).kind in ("NUMBER", "COMMA"):
            first -= 1
        while at(result, last).kind in ("NUMBER", "NAME", "WORD", "PLUS", "MINUS") or last == index + 1 < len(result):
            last += 1
        if first < index and at(result, first - 1).text == "==" and at(result, first - 2).kind in ("NAME", "WORD"):
            members = result[first]._replace(end=result[last - 1].end).become("BRACKET", "{}", result[first:last])
            result[first - 1 : last] = [result[first - 1].become("IN", "in"), members]
    return result


def _pieces(nodes: Sequence[Node]) -> list[_Piece]:
    """Cut at each new row, remark and `for`, and at each other break that no operator bridges."""
    pieces: list[_Piece] = []
    breaks: list[Node] = []
    for index, node in enumerate(nodes):
        if node.kind in _BREAKS:
            breaks.append(node)
            continue
        current = pieces[-1].nodes if pieces else []
        last, new = at(current, len(current) - 1), _Piece(breaks, [node])
        spaced_only = all(mark.kind in LAYOUT for mark in breaks)
        new.continues = bool(breaks) and (spaced_only or new.follows("ROW")) and _continues(breaks, nodes, index)
        if new.follows("ROW") and last.kind in _INFIX and (last.kind, last.text) == (node.kind, node.text):
            current[-1] = node  # some traditions repeat the sign after a line break
        elif current and spaced_only and last.kind in _UNFINISHED and node.kind != "FOR":
            current.append(node)
        elif node.kind == "FOR" or _is_remark(node) and not _is_remark(at(current, 0)):
            pieces.append(new)
        elif current and (not breaks or new.continues and not new.follows("ROW") and not _is_remark(current[0])):
            current.append(node)
        else:
            pieces.append(new)
        breaks = []
    return pieces


def _continues(breaks: list[Node], nodes: Sequence[Node], index: int) -> bool:
    """Whether the token after a break carries on with the formula before it."""
    if nodes[index].kind != "MINUS":
        return nodes[index].kind in _INFIX or nodes[index].kind == "QUALITY"
    if breaks[-1].kind != "ROW" and any(mark.kind == "ROW" for mark in breaks):
        return True
    # A minus sign that opens a row, or follows a wide space, opens a new formula if that has a relation of its own.
    ahead = index
    while at(nodes, ahead).kind not in ("", "ROW", "FOR", "REMARK", *SIGNS):
        ahead += 1
    return at(nodes, ahead).kind not in SIGNS


def _is_remark(node: Node) -> bool:
    in_brackets = node.kind == "BRACKET" and at(node.children, 0).kind in ("REMARK", "FOR", "FILLER", "AND")
    return node.kind == "REMARK" or in_brackets


def _end_of_opening(row: list[_Piece], alone: bool) -> int:
    """Where the claim starts in `for all x > 0: ...`: after a colon or a wide space, or else at the last comma."""
    for kinds in (("COLON",), ("QUAD", "COLUMN")):
        for index, piece in enumerate(row):
            if index and piece.follows(*kinds) and piece.nodes[0].kind != "FOR" and piece.has(*SIGNS):
                return index
    return len(row) if alone else max(1, len(row) - 1)


def _conditions(pieces: Sequence[_Piece]) -> list[list[Node]]:
    """One list for each `for`, with commas and `and` put back between its clauses."""
    groups: list[list[Node]] = [[]]
    for piece in pieces:
        if groups[-1] and piece.nodes[0].kind != "FOR":
            joint = next((mark for mark in piece.breaks if mark.kind == "AND"), None)
            groups[-1].append(joint or piece.nodes[0].become("COMMA", ","))
        for node in piece.nodes:
            if node.kind == "FOR" and groups[-1]:
                groups.append([])
            if node.kind != "FOR" or piece is pieces[-1] and node is piece.nodes[-1]:
                groups[-1].append(node.refused("a condition is missing here") if node.kind == "FOR" else node)
    return [group for group in groups if group]


def conditions_in(nodes: Sequence[Node]) -> list[list[Node]]:
    return _conditions(_pieces(tidy(nodes)))


def _read_row(row: list[_Piece], chains: list[Chain], typed: bool) -> None:
    for index, piece in enumerate(row):
        first, chain = piece.nodes[0], chains[-1] if chains else None
        if chain and first.kind == "REMARK" and (index or not _states_something(row)):
            # Such a remark has no closing bracket, so it takes the rest of its row.
            end = next((at for at in range(index, len(row)) if row[at].nodes[0].note == "outside"), len(row))
            _note_remark(row[index:end], chain)
            chain.conditions += _conditions(row[end:])
            return
        if chain and (first.kind == "FOR" or index and not typed and _gives_a_range(row[index:], chain)):
            end = next((at for at in range(index + 1, len(row)) if _is_aside(row[at])), len(row))
            chain.conditions += _conditions(row[index:end])
            if first.kind != "FOR":
                chains[-1:-1] = [Chain(other.nodes, is_condition=True) for other in row[index:end]]
            _note_remark(row[end:], chain)
            return
        if chain and (first.kind in SIGNS or piece.continues):
            chain.nodes += piece.nodes
        elif chain and (index or _is_remark(first) and first.kind != "REMARK") and _is_aside(piece):
            _note_remark([piece], chain)
        elif first.kind == "REMARK":  # words that lead into the formula
            words = max(place for place, node in enumerate(piece.nodes) if node.kind in ("REMARK", "FILLER"))
            chains.append(Chain(piece.nodes[words + 1 :], doubt=first))
        elif not chain or piece.has(*SIGNS) or not index and not typed and _leads_on(piece, chain):
            chains.append(Chain(list(piece.nodes)))
        else:
            comma = next((mark for mark in piece.breaks if mark.kind == "COMMA"), None)
            chain.nodes += [comma or first.refused("this neither continues the formula nor is one"), *piece.nodes]


def _states_something(row: Sequence[_Piece]) -> bool:
    return row[0].nodes[0].text.lower() not in _REASONS and any(piece.has(*SIGNS) for piece in row)


def _leads_on(piece: _Piece, chain: Chain) -> bool:
    """Whether a row with no relation is the left side of the rows below, and no further factor of the row above."""
    return piece.follows("COMMA", "PERIOD") or piece.has("IN") or chain.conditions != []


def _is_aside(piece: _Piece) -> bool:
    """A remark, or a tag such as (3), (b) or (x > 0), that is set off from the formula."""
    first = piece.nodes[0]
    if not piece.follows("QUAD", "COLUMN") or len(piece.nodes) > 1:
        return _is_remark(first)
    if first.kind == "BRACKET":
        return _is_remark(first) or len(first.children) == 1 or _Piece([], list(first.children)).has("IN", *SIGNS)
    return first.kind == "REMARK" or first.note == "upright"


def _note_remark(pieces: Sequence[_Piece], chain: Chain) -> None:
    if not pieces:
        return
    first = pieces[0].nodes[0]
    inside = first.children if first.kind == "BRACKET" else [first]
    if first.kind == "BRACKET" and inside[0].kind != "REMARK" and _Piece([], list(inside)).has("IN", *SIGNS):
        chain.conditions += conditions_in(inside)
    elif first.kind == "REMARK" and not pieces[0].breaks and first.text.lower() not in _REASONS:
        chain.nodes.append(first.refused("words inside a formula are not read"))
    elif inside[0].text.lower() not in _REASONS:
        words = descend(node for piece in pieces for node in piece.nodes)
        hedges = (
            node for node in words if node.kind in ("FOR", "LOGIC") or node.kind == "REMARK" and node.text in _HEDGES
        )
        signs = (node for piece in pieces for node in piece.nodes if node.kind in SIGNS)
        chain.doubt = chain.doubt or next(hedges, None) or next(signs, None)


def _gives_a_range(pieces: Sequence[_Piece], chain: Chain) -> bool:
    """Whether what follows a formula on its row, as in `..., \\quad 0 < x < 1`, bounds one of its variables."""
    piece = next((piece for piece in pieces if len(piece.nodes) > 1), pieces[0])
    if pieces[0].follows("AND") or not piece.has("IN", "RELATION") or piece.nodes[0].kind in SIGNS:
        return False
    if piece.has("IN"):
        return True
    known = letters_in(chain.nodes) | {key([node]) for node in descend(chain.nodes)}
    lone = [side[0] for side in split(piece.nodes, SIGNS) if len(side) == 1 and side[0].kind == "NAME"]
    return any(key([node]) in known for node in lone)
