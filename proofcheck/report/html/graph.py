"""What rests on what, drawn for one result at a time.

Each claim has a row to itself, above the lemmas that it uses. Lines run down lanes in the margin, and a lane is held
for as long as a line is in it, so no line can pass behind a claim. The drawing grows downwards, and fits any screen.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from itertools import count
from typing import NamedTuple

Uses = Mapping[str, Sequence[str]]

CELL = 10  # the width of a lane and the height of a row, in the units of a path; the style sheet stretches both
MOST_ROWS = 4000  # in all of a page's drawings


class Row(NamedTuple):
    name: str
    lane: int  # of its dot
    clear: int  # the first lane to the right of all the lines in this row, where the name can start


class Edge(NamedTuple):
    claim: str
    lemma: str
    path: str


@dataclass(frozen=True)
class Drawing:
    rows: list[Row]  # the result first
    edges: list[Edge]

    @property
    def lanes(self) -> int:
        return max(row.clear for row in self.rows)


def drawings(uses: Uses, first: Sequence[str] = ()) -> list[Drawing]:
    """The ancestry of each of `first`, and then of each claim that nothing uses, the largest first."""
    beneath, users = _beneath(uses), users_of(uses)
    direct = {name: _direct(lemmas, beneath) for name, lemmas in uses.items()}
    tops = sorted((name for name in uses if not users[name]), key=lambda name: -len(beneath[name]))
    drawn, room = [], MOST_ROWS
    for top in dict.fromkeys([*first, *tops]):
        if 0 < len(beneath[top]) < room:
            ancestry = {name: direct[name] for name in uses if name == top or name in beneath[top]}
            drawn.append(_draw(ancestry, _in_order(top, ancestry, beneath)))
            room -= len(ancestry)
    return drawn


def depths(uses: Uses) -> dict[str, int]:
    """The length of the longest path down from each."""
    found: dict[str, int] = {}
    for name in TopologicalSorter(uses).static_order():
        found[name] = 1 + max((found[lemma] for lemma in uses[name]), default=-1)
    return found


def users_of(uses: Uses) -> dict[str, list[str]]:
    users: dict[str, list[str]] = {name: [] for name in uses}
    for name, lemmas in uses.items():
        for lemma in lemmas:
            users[lemma].append(name)
    return users


def _beneath(uses: Uses) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for name in TopologicalSorter(uses).static_order():
        found[name] = set(uses[name]).union(*(found[lemma] for lemma in uses[name]))
    return found


def _direct(lemmas: Sequence[str], beneath: Mapping[str, set[str]]) -> list[str]:
    """Without those that lie beneath another of them."""
    return [lemma for lemma in lemmas if not any(lemma in beneath[other] for other in lemmas)]


def _in_order(top: str, uses: Uses, beneath: Mapping[str, set[str]]) -> list[str]:
    """Depth first, each lemma as soon as its last user is placed. Short branches go first, which frees their lanes."""
    waiting = {name: len(users) for name, users in users_of(uses).items()}
    order, ready = [], [top]
    while ready:
        order.append(name := ready.pop())
        for lemma in sorted(uses[name], key=lambda lemma: (len(beneath[lemma]), lemma), reverse=True):
            waiting[lemma] -= 1
            if not waiting[lemma]:
                ready.append(lemma)
    return order


def _draw(uses: Uses, order: Sequence[str]) -> Drawing:
    """A claim's own lemmas branch off the line beneath it. A shared lemma has a lane, which each of its users joins."""
    place, users = {name: k for k, name in enumerate(order)}, users_of(uses)
    lane: dict[str, int] = {}
    held: dict[int, int] = {}  # the lanes in use, each with the last row that needs it
    rows = []
    for here, name in enumerate(order):
        held = {taken: last for taken, last in held.items() if last >= here}
        if name not in lane:
            lane[name] = _free_lane(held, users[name], lane, here)
        own = [place[lemma] for lemma in uses[name] if len(users[lemma]) == 1]
        held[lane[name]] = max(own, default=here)
        for lemma in uses[name]:
            if len(users[lemma]) > 1 and lemma not in lane:
                lane[lemma] = _first_free(held, count())
                held[lane[lemma]] = place[lemma]
        rows.append(Row(name, lane[name], max(held) + 1))
    dots = {name: (CELL * lane[name] + CELL // 2, CELL * place[name] + CELL // 2) for name in order}
    edges = [
        Edge(name, lemma, _path(dots[name], dots[lemma], shared=len(users[lemma]) > 1))
        for name in order
        for lemma in uses[name]
    ]
    return Drawing(rows, edges)


def _first_free(held: Mapping[int, int], lanes: Iterable[int]) -> int:
    return next(lane for lane in lanes if lane not in held)


def _free_lane(held: Mapping[int, int], users: Sequence[str], lane: Mapping[str, int], here: int) -> int:
    """For a claim with at most one user. The last of that user's lemmas goes on in the same lane."""
    if not users:
        return 0
    trunk = lane[users[0]]
    return trunk if held[trunk] == here else _first_free(held, count(trunk))


def _path(claim: tuple[int, int], lemma: tuple[int, int], shared: bool) -> str:
    """Across and then down into a shared lemma; down and then across into any other."""
    (x, y), (to_x, to_y) = claim, lemma
    if x == to_x:
        return f"M{x} {y}V{to_y}"
    turn, drop = (7 if to_x > x else -7), 4
    if shared:
        return f"M{x} {y}H{to_x - turn}Q{to_x} {y} {to_x} {y + drop}V{to_y}"
    return f"M{x} {y}V{to_y - drop}Q{x} {to_y} {x + turn} {to_y}H{to_x}"
