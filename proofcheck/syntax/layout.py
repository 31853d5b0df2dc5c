"""From the pieces of a display, or of a typed statement, to chains and their conditions."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from . import connectives
from .errors import MAX_PARTS, past_limit
from .nodes import Node, at, descend, error, split
from .pieces import INFIX, REASONS, SIGNS, Piece, cut, holds, is_remark, tidy
from .symbols import key
from .vocabulary import set_of

_CONSEQUENCES = set_of("hence so thus therefore we")
_HEDGES = set_of(
    "probability large small enough sufficiently otherwise whp w event eventually on mod even odd prime false "
    "almost except excluding apart"
)


@dataclass
class Chain:
    """Sides and the signs between them, with the conditions written beside them."""

    nodes: list[Node]
    column: int = -1  # where it starts, if another chain is before it on its row
    conditions: list[list[Node]] = field(default_factory=list)
    doubt: Node | None = None  # words beside it that may restrict it, and were not read
    ranges: list[list[Node]] = field(default_factory=list)  # those conditions that no `for` announced


def arrange(nodes: Sequence[Node], typed: bool) -> list[Chain]:
    """The chains. Tokens whose role is unclear stay in the chain before them, where the parser refuses them."""
    rows: list[list[Piece]] = []
    for piece in cut(nodes):
        if not rows or piece.follows("ROW") or piece.nodes[0].kind in SIGNS and _ends_a_remark(rows[-1], piece):
            rows.append([])
        rows[-1].append(piece)
        if len(rows[-1]) > MAX_PARTS:
            raise error(past_limit("the number of parts in a row", MAX_PARTS), piece.nodes[0])
    display = _Display(typed)
    for row in rows:
        if not display.chains and row[0].nodes[0].kind == "FOR":
            end = _end_of_opening(row, alone=len(rows) > 1)
            if typed and end < len(row) and row[end].follows("AND"):
                raise error("it is unclear where the claim starts; write 'CLAIM for CONDITIONS'", row[end].nodes[0])
            display.opening += _conditions(row[:end])
            row = row[end:]
        display.read(row)
    for chain in display.chains:
        chain.nodes = connectives.in_claim(chain.nodes)
    return display.chains


def conditions_in(nodes: Sequence[Node]) -> list[list[Node]]:
    return _conditions(cut(nodes))


class _Display:
    def __init__(self, typed: bool) -> None:
        self.typed = typed
        self.chains: list[Chain] = []
        self.opening: list[list[Node]] = []  # conditions that come first, and hold for every chain
        self.heading: Node | None = None  # likewise words, such as "subject to"

    def read(self, row: list[Piece]) -> None:
        for index, piece in enumerate(row):
            first, chain = piece.nodes[0], self._owner(piece)
            if first.kind == "REMARK" and (not chain or not index and _states_something(row)):
                self._lead_in(piece)
            elif not chain:
                self._start(piece.nodes)
            elif first.kind == "REMARK":  # with no closing bracket, it takes the rest of its row
                end = next((end for end in range(index, len(row)) if row[end].nodes[0].note == "outside"), len(row))
                _note_remark(row[index:end], chain, self.typed)
                chain.conditions += _conditions(row[end:])
                return
            elif first.kind == "FOR" or index and _gives_a_range(row[index:], chain, self.typed):
                end = next((end for end in range(index + 1, len(row)) if self._ends_conditions(row, end)), len(row))
                chain.conditions += _conditions(row[index:end])
                chain.ranges += [other.nodes for other in row[index:end] if first.kind != "FOR"]
                if end < len(row) and not _is_aside(row[end]):
                    return self.read(row[end:])
                return _note_remark(row[end:], chain, self.typed)
            else:
                self._place(piece, chain, opens_row=not index)

    def _ends_conditions(self, row: list[Piece], index: int) -> bool:
        """They end at a remark, or in a display at a second formula: `A if x > 0, \\quad B if x < 0`."""
        piece, following = row[index], row[index + 1 : index + 2]
        has_its_own = any(other.nodes[0].kind == "FOR" and not other.follows("COMMA") for other in following)
        is_formula = (
            piece.follows("QUAD", "AND", "COLUMN") and piece.nodes[0].kind != "FOR" and holds(piece.nodes, *SIGNS)
        )
        return _is_aside(piece) or not self.typed and is_formula and has_its_own

    def _owner(self, piece: Piece) -> Chain | None:
        """The chain that a piece would continue: the latest one in its own column."""
        if not piece.continues:
            return self.chains[-1] if self.chains else None
        return next((chain for chain in reversed(self.chains) if chain.column < piece.column), None)

    def _start(self, nodes: Sequence[Node], column: int = -1) -> None:
        self.chains.append(Chain(list(nodes), column, list(self.opening), self.heading))

    def _lead_in(self, piece: Piece) -> None:
        """Words before a formula. Unless they only announce it, they may be a term of it."""
        first = piece.nodes[0]
        words = max(place for place, node in enumerate(piece.nodes) if node.kind in ("REMARK", "FILLER"))
        rest = piece.nodes[words + 1 :]
        announced = first.text.lower() in _CONSEQUENCES and rest and rest[0].kind not in INFIX
        self._start(rest if announced else [first.refused("words inside a formula are not read"), *rest])

    def _place(self, piece: Piece, chain: Chain, opens_row: bool) -> None:
        first, has_sign = piece.nodes[0], holds(piece.nodes, *SIGNS)
        if first.kind in SIGNS or piece.continues or first.kind == "MINUS" and _is_left_side(chain):
            chain.nodes += piece.nodes
        elif (not opens_row or is_remark(first)) and _is_aside(piece):
            _note_remark([piece], chain, self.typed)
        elif [node.kind for node in chain.nodes[:2]] == ["BAD"] and chain.nodes[0].text.isalpha():  # only words so far
            self.heading = self.heading or (None if chain.nodes[0].text.lower() in _CONSEQUENCES else chain.nodes[0])
            chain.nodes, chain.doubt = list(piece.nodes), self.heading
        elif has_sign and opens_row and _is_left_side(chain) and not piece.follows("COMMA", "PERIOD"):
            self._start([first.refused("this row may or may not continue the one above"), *piece.nodes])
        elif has_sign or opens_row and not self.typed and _leads_on(piece, chain):
            self._start(piece.nodes, -1 if opens_row else piece.column)
        else:
            comma = next((mark for mark in piece.breaks if mark.kind == "COMMA"), None)
            chain.nodes += [comma or first.refused("this neither continues the formula nor is one"), *piece.nodes]


def _ends_a_remark(row: Sequence[Piece], sign: Piece) -> bool:
    """Whether a relation in a new column resumes the formula. Words that open the row are rather its left side."""
    first = row[0].nodes[0]
    return sign.follows("COLUMN") and (first.kind != "REMARK" or first.text.lower() in REASONS - {"a"})


def _is_left_side(chain: Chain) -> bool:
    return not holds(chain.nodes, "IN", "BAD", *SIGNS)


def _end_of_opening(row: list[Piece], alone: bool) -> int:
    """Where the claim starts in `for all x > 0: ...`: after a colon or a wide space, or else at the last comma."""
    for kinds in (("COLON",), ("QUAD", "COLUMN")):
        for index, piece in enumerate(row):
            if index and piece.follows(*kinds) and piece.nodes[0].kind != "FOR" and holds(piece.nodes, *SIGNS):
                return index
    return len(row) if alone else max(1, len(row) - 1)


def _conditions(pieces: Sequence[Piece]) -> list[list[Node]]:
    """One list for each `for`, which opens it, with commas and `and` put back between its clauses."""
    groups: list[list[Node]] = [[]]
    for piece in pieces:
        if not _is_empty(groups[-1]) and piece.nodes[0].kind != "FOR" and not piece.continues:
            joint = next((mark for mark in piece.breaks if mark.kind == "AND"), None)
            groups[-1].append(joint or piece.nodes[0].become("COMMA", ","))
        for node in piece.nodes:
            if node.kind != "FOR":
                groups[-1].append(node)
            elif node is pieces[-1].nodes[-1]:
                groups.append([node.refused("a condition is missing here")])
            else:  # in `if for all x, ...` the quantifier is inside the condition
                groups.append([node._replace(note="inner") if groups[-1] and _is_empty(groups[-1]) else node])
    return [connectives.in_conditions(group) for group in groups if not _is_empty(group)]


def _is_empty(group: Sequence[Node]) -> bool:
    return all(node.kind == "FOR" for node in group)


def _states_something(row: Sequence[Piece]) -> bool:
    return row[0].nodes[0].text.lower() not in REASONS - {"a"} and any(holds(piece.nodes, *SIGNS) for piece in row)


def _leads_on(piece: Piece, chain: Chain) -> bool:
    """Whether a row with no relation is the left side of the rows below, and no further factor of the row above."""
    return piece.follows("COMMA", "PERIOD") or holds(piece.nodes, "IN") or bool(chain.conditions)


def _is_aside(piece: Piece) -> bool:
    """A remark, or a tag such as (3), (b) or (x > 0), that is set off from the formula."""
    first = piece.nodes[0]
    if len(piece.nodes) > 1 and first.kind == "BRACKET":
        return is_remark(first) and piece.nodes[1].kind == "REMARK"
    if not piece.follows("QUAD", "COLUMN") or len(piece.nodes) > 1:
        return is_remark(first)
    if first.kind == "BRACKET":
        return is_remark(first) or len(first.children) == 1 or holds(first.children, "IN", *SIGNS)
    return first.kind == "REMARK" or first.note == "upright"


def _note_remark(pieces: Sequence[Piece], chain: Chain, typed: bool) -> None:
    if not pieces:
        return
    first = pieces[0].nodes[0]
    inside = first.children if first.kind == "BRACKET" else [first]
    is_reason = inside[0].text.lower() in REASONS
    if first.kind == "BRACKET" and inside[0].kind != "REMARK" and holds(inside, "IN", "FOR", *SIGNS):
        if typed and inside[0].kind != "FOR" and not _bounds_a_variable(inside):
            raise error("this could be a reason or a condition; remove it, or write it after 'for'", first)
        chain.conditions += conditions_in(inside)
        if len(pieces) > 1 and not is_remark(pieces[1].nodes[0]):
            chain.conditions += _conditions(pieces[1:])
    elif not pieces[0].breaks and not is_reason and (first.kind == "REMARK" or len(inside) == 1):
        chain.nodes.append(first.refused("words inside a formula are not read"))
    elif typed and inside[0].text == "a" and inside[0].kind == "REMARK":  # a.e. allows exceptions
        chain.doubt = chain.doubt or first
    elif not is_reason or typed:
        words = descend(node for piece in pieces for node in piece.nodes)
        hedges = (
            node
            for node in words
            if node.kind in ("FOR", "LOGIC", "QUALITY", "IN", *SIGNS) or node.text in _HEDGES and node.kind != "NAME"
        )
        chain.doubt = chain.doubt or next(hedges, None)


def _bounds_a_variable(nodes: Sequence[Node]) -> bool:
    """Whether a note in the margin gives ranges, as (0 < x < 1) does. A relation such as (e^w <= 1 + w) is a reason."""
    for clause in split(tidy(nodes), {"COMMA", "AND", "FOR"}):
        sides = split(clause, {"IN", *SIGNS})
        names = [[key([node]) for node in descend(side) if node.kind in ("NAME", "WORD")] for side in sides]
        alone = [
            found[0] for side, found in zip(sides, names) if found and holds(side, "NAME", "WORD") and not side[1:]
        ]
        is_size = len(sides) == 2 and not all(names) and holds(clause, "BAR")
        if len(sides) > 1 and not is_size and not any(sum(name in found for found in names) == 1 for name in alone):
            return False
    return True


def _gives_a_range(pieces: Sequence[Piece], chain: Chain, typed: bool) -> bool:
    """Whether what follows a formula on its row, as in `..., \\quad 0 < x < 1`, bounds one of its variables."""
    if pieces[0].follows("AND") or pieces[0].continues or typed and not pieces[0].follows("QUAD"):
        return False
    nodes = next((piece.nodes for piece in pieces[:9] if len(piece.nodes) > 1), ())
    if not holds(chain.nodes, *SIGNS) or at(nodes, 0).kind in SIGNS or not holds(nodes, "RELATION"):
        return holds(nodes, "IN")
    here = [key([node]) for node in descend(nodes) if node.kind == "NAME"]
    there = {key([node]) for node in descend(chain.nodes) if node.kind == "NAME"}
    return any(key(side) in there and here.count(key(side)) == 1 for side in split(nodes, SIGNS))
