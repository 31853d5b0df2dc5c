"""A relation beside a step is either the range of a variable, which is assumed, or a reason, which is checked."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence

from proofcheck.syntax.layout import Chain, arrange
from proofcheck.syntax.nodes import Node, at, descend, split
from proofcheck.syntax.pieces import SIGNS, holds
from proofcheck.syntax.symbols import LAYOUT, key, suggest

_BECAUSE = ("since", "because", "as", "using", "by")
IsBounded = Callable[[str, int], bool]  # whether a directive speaks of this symbol at this place


def take_reasons(chains: Sequence[Chain], display: Sequence[Node], is_bounded: IsBounded) -> Iterator[Chain]:
    """Take out of the conditions those that no `for` or `if` announces, and that give no variable its range."""
    yield from _reasons_in_words(display)
    in_order = sorted(range(len(display)), key=lambda index: display[index].start)
    for chain in chains:
        signs = [node for node in chain.nodes if node.kind in SIGNS]
        unannounced = {bounds[0].start for bounds in chain.ranges}
        conditions, reasons, rules = [], [], {}
        for group in chain.conditions:
            index = in_order[bisect_right(in_order, group[0].start, key=lambda index: display[index].start) - 1]
            outer, clauses = display[index], [part for part in split(group, {"COMMA", "AND"}) if holds(part, *SIGNS)]
            is_aside = outer.kind == "BRACKET" and outer.start < group[0].start and not holds(outer.children, "FOR")
            in_margin = _is_in_margin(display, index)
            # Beside one step of several, a relation can only be that step's reason.
            is_of_a_step = len(signs) > 1 and (in_margin or group[0].start < signs[-1].start)
            is_reason = is_of_a_step or not all(_is_range(clause, in_margin, is_bounded) for clause in clauses)
            if outer.kind == "BRACKET" and outer.start < group[0].start and _is_rule(outer.children, is_of_a_step):
                rules[outer.start] = outer.children
            elif clauses and is_reason and (is_aside or group[0].start in unannounced):
                reasons += clauses
            else:
                conditions.append(group)
        taken = {node.start for reason in reasons for node in reason}
        chain.conditions, chain.ranges = conditions, [it for it in chain.ranges if it[-1].start not in taken]
        yield from (Chain(reason, conditions=conditions, doubt=chain.doubt) for reason in reasons)
        yield from (rule for nodes in rules.values() for rule in arrange(nodes, typed=False))


def _is_rule(aside: Sequence[Node], is_of_a_step: bool) -> bool:
    """Whether this is a reason with conditions of its own, as in (e^x >= 1 + x for all x)."""
    first, *conditions = split(aside, {"FOR"})
    return bool(conditions) and holds(first, *SIGNS) and (is_of_a_step or not _bounds_a_symbol(first))


def _reasons_in_words(display: Sequence[Node]) -> Iterator[Chain]:
    """`since e^x >= 1 + x`, up to the end of its cell. A bound on one symbol only recalls a hypothesis."""
    for cell in split(display, {"ROW", "COLUMN", "QUAD"}):
        while cell and cell[-1].kind in ("COMMA", "PERIOD"):
            cell.pop()
        words = cell[0].children if len(cell) == 1 else cell
        claim = split(words[1:], {"FOR"})[0]
        is_plain = holds(claim, "RELATION") and not holds(claim, "REMARK", "FILLER", "AND", "LOGIC", "COLON")
        if is_plain and words[0].kind == "REMARK" and words[0].text.lower() in _BECAUSE and not _bounds_a_symbol(claim):
            yield from arrange(words[1:], typed=False)


def _bounds_a_symbol(clause: Sequence[Node]) -> bool:
    sides = [[node for node in side if node.kind != "BAR"] for side in split(clause, {"COMMA", *SIGNS})]
    letters = [key([letter]) for letter in _letters(clause)]
    return any(len(side) == 1 and letters.count(key(side)) == 1 for side in sides)


def _letters(clause: Sequence[Node]) -> list[Node]:
    return [node for node in descend(clause) if node.kind == "NAME" and node.text not in ("e", "pi")]


def _is_in_margin(display: Sequence[Node], index: int) -> bool:
    while at(display, index - 1).kind in LAYOUT - {"COLUMN"}:
        index -= 1
    return at(display, index - 1).kind == "COLUMN"


def _is_range(clause: Sequence[Node], in_margin: bool, is_bounded: IsBounded) -> bool:
    """As `0 < x < 1` or `k <= n`. In the margin it must bound by numbers a symbol that has no range yet."""
    if not _bounds_a_symbol(clause):
        return False
    letters = _letters(clause)
    return not in_margin or len(letters) == 1 and not is_bounded(suggest(letters), letters[0].start)
