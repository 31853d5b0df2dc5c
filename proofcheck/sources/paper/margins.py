"""A relation beside a step is either the range of a variable, which is assumed, or a reason, which is checked."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence

from proofcheck.syntax.layout import Chain
from proofcheck.syntax.nodes import Node, at, descend, split
from proofcheck.syntax.pieces import SIGNS, holds
from proofcheck.syntax.symbols import LAYOUT, key, suggest

IsBounded = Callable[[str, int], bool]  # whether a directive speaks of this symbol at this place


def take_reasons(chains: Sequence[Chain], display: Sequence[Node], is_bounded: IsBounded) -> Iterator[Chain]:
    """Take out of the conditions those that no `for` or `if` announces, and that give no variable its range."""
    in_order = sorted(range(len(display)), key=lambda index: display[index].start)
    for chain in chains:
        signs = [node for node in chain.nodes if node.kind in SIGNS]
        unannounced = {bounds[0].start for bounds in chain.ranges}
        conditions, reasons = [], []
        for group in chain.conditions:
            index = in_order[bisect_right(in_order, group[0].start, key=lambda index: display[index].start) - 1]
            outer, clauses = display[index], [part for part in split(group, {"COMMA", "AND"}) if holds(part, *SIGNS)]
            is_aside = outer.kind == "BRACKET" and outer.start < group[0].start and not holds(outer.children, "FOR")
            in_margin = _is_in_margin(display, index)
            # Beside one step of several, a relation can only be that step's reason.
            is_of_a_step = len(signs) > 1 and (in_margin or group[0].start < signs[-1].start)
            is_reason = is_of_a_step or not all(_is_range(clause, in_margin, is_bounded) for clause in clauses)
            if clauses and is_reason and (is_aside or group[0].start in unannounced):
                reasons += clauses
            else:
                conditions.append(group)
        taken = {node.start for reason in reasons for node in reason}
        chain.conditions, chain.ranges = conditions, [it for it in chain.ranges if it[-1].start not in taken]
        yield from (Chain(reason, conditions=conditions, doubt=chain.doubt) for reason in reasons)


def _is_in_margin(display: Sequence[Node], index: int) -> bool:
    while at(display, index - 1).kind in LAYOUT - {"COLUMN"}:
        index -= 1
    return at(display, index - 1).kind == "COLUMN"


def _is_range(clause: Sequence[Node], in_margin: bool, is_bounded: IsBounded) -> bool:
    """As `0 < x < 1` or `k <= n`. In the margin it must bound by numbers a symbol that has no range yet."""
    sides = [[node for node in side if node.kind != "BAR"] for side in split(clause, SIGNS)]
    letters = [key([node]) for node in descend(clause) if node.kind == "NAME" and node.text not in ("e", "pi")]
    alone = [side[0] for side in sides if len(side) == 1 and letters.count(key(side)) == 1]
    if not in_margin:
        return bool(alone)
    return len(letters) == 1 and any(not is_bounded(suggest([symbol]), symbol.start) for symbol in alone)
