"""What rests on what, drawn for one result at a time.

A drawing is an outline: each claim has a row, and its lemmas hang beneath it, one level further in. A lemma with
several users is repeated under each and unfolded under one. So no line crosses another or passes behind a claim, and
the drawing grows downwards, which suits any screen.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from graphlib import TopologicalSorter
from typing import NamedTuple

Uses = Mapping[str, Sequence[str]]

MOST_ROWS = 4000  # in all of a page's drawings


class Row(NamedTuple):
    name: str
    level: int
    rise: int  # how many rows above it its user stands
    repeated: bool  # its lemmas are under another of its rows


def drawings(uses: Uses, first: Sequence[str] = ()) -> list[list[Row]]:
    """The ancestry of each of `first`, and then of each claim that nothing uses, the largest first."""
    beneath, users = _beneath(uses), users_of(uses)

    def size(name: str) -> int:
        return len(beneath[name])

    # Short branches go first, so that a claim's lemmas stay near it.
    direct = {name: sorted(_direct(lemmas, beneath), key=size) for name, lemmas in uses.items()}
    tops = sorted((name for name in uses if not users[name]), key=size, reverse=True)
    drawn, room = [], MOST_ROWS
    for top in dict.fromkeys([*first, *tops]):
        if 0 < size(top) < room:
            drawn.append(_outline(top, direct))
            room -= len(drawn[-1])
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


def _outline(top: str, uses: Uses) -> list[Row]:
    home = _nearest_users(top, uses)
    rows: list[Row] = []
    waiting = [(top, 0)]  # each with the row of its user
    while waiting:
        name, above = waiting.pop()
        here = len(rows)
        repeated = here > 0 and home[name] != rows[above].name
        rows.append(Row(name, rows[above].level + 1 if here else 0, here - above, repeated))
        if not repeated:
            waiting += [(lemma, here) for lemma in reversed(uses[name])]
    return rows


def _nearest_users(top: str, uses: Uses) -> dict[str, str]:
    """For each claim beneath `top`, the user by which it is reached soonest."""
    home: dict[str, str] = {}
    reached = [top]
    for name in reached:
        new = [lemma for lemma in uses[name] if lemma not in home]
        home |= dict.fromkeys(new, name)
        reached += new
    return home
