"""A relation beside a step is either the range of a variable, which is assumed, or a reason, which is checked."""

from collections.abc import Callable, Iterator, Sequence

from proofcheck.syntax.layout import Chain
from proofcheck.syntax.nodes import Node, at, descend, split
from proofcheck.syntax.pieces import SIGNS, holds
from proofcheck.syntax.symbols import LAYOUT, key, suggest

IsBounded = Callable[[str, int], bool]  # whether a directive speaks of this symbol at this place


def take_reasons(chain: Chain, display: Sequence[Node], is_bounded: IsBounded) -> Iterator[Chain]:
    """Take out of a chain's conditions those that no `for` or `if` announces, and that give no variable its range."""
    reasons: list[list[Node]] = []
    for group in list(chain.conditions):
        index = next((index for index, node in enumerate(display) if node.start <= group[0].start < node.end), -1)
        bracket = at(display, index)
        is_aside = bracket.kind == "BRACKET" and bracket.start < group[0].start and not holds(bracket.children, "FOR")
        if not is_aside and not any(bounds[0] is group[0] for bounds in chain.ranges):
            continue
        clauses = [clause for clause in split(group, {"COMMA", "AND"}) if holds(clause, *SIGNS)]
        if not all(_is_range(clause, _is_in_margin(display, index), is_bounded) for clause in clauses):
            chain.conditions.remove(group)
            chain.ranges[:] = [
                bounds for bounds in chain.ranges if not group[0].start <= bounds[0].start < group[-1].end
            ]
            reasons += clauses
    return (Chain(reason, conditions=chain.conditions, doubt=chain.doubt) for reason in reasons)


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
