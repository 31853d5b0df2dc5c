"""The dependency graph, in rows of limited width, with each claim above the lemmas that it uses."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from statistics import fmean

Uses = Mapping[str, Sequence[str]]

WIDTH = 900
NODE_HEIGHT, ROW_HEIGHT = 22, 56
_GAP, _LETTER, _LONGEST = 10, 6.7, 30


@dataclass
class Box:
    name: str
    label: str
    width: float
    x: float = 0  # of its centre
    y: float = 0  # of its top


@dataclass(frozen=True)
class Drawing:
    width: float
    height: float
    boxes: list[Box]
    edges: list[tuple[str, str, str]]  # a claim, its lemma, and the path between them


def drawings(uses: Uses) -> list[Drawing]:
    """One for each connected part that has an edge, the largest first."""
    parts = sorted((part for part in _parts(uses) if len(part) > 1), key=len, reverse=True)
    return [_draw({name: uses[name] for name in part}) for part in parts]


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


def _parts(uses: Uses) -> Iterator[list[str]]:
    users, seen = users_of(uses), set()
    for start in uses:
        part = [start] if start not in seen else []
        seen.add(start)
        for name in part:
            part += (new := [other for other in (*uses[name], *users[name]) if other not in seen])
            seen.update(new)
        yield part


def _rows(uses: Uses, boxes: Mapping[str, Box]) -> list[list[Box]]:
    """From the top down, each lemma goes in the first row beneath all its users that has room for it."""
    users, depth = users_of(uses), depths(uses)
    rows: list[list[Box]] = []
    row_of: dict[str, int] = {}
    for name in sorted(uses, key=lambda name: (-depth[name], name)):
        if not users[name]:  # it will sit just above its lemmas
            place = max(max(depth.values()) - depth[name] - 1, 0) if depth[name] < max(depth.values()) else 0
        else:
            place = 1 + max(row_of[user] for user in users[name])
        rows += [[] for _ in range(place + 1 - len(rows))]
        while rows[place] and _width([*rows[place], boxes[name]]) > WIDTH:
            place += 1
            rows += [[]] * (place == len(rows))
        rows[place].append(boxes[name])
        row_of[name] = place
    return [row for row in rows if row]


def _width(row: Sequence[Box]) -> float:
    return sum(box.width + _GAP for box in row)


def _draw(uses: Uses) -> Drawing:
    labels = {name: name if len(name) <= _LONGEST else name[: _LONGEST - 1] + "…" for name in uses}
    boxes = {name: Box(name, label, round(_LETTER * len(label)) + 14) for name, label in labels.items()}
    rows, users = _rows(uses, boxes), users_of(uses)
    width = max(map(_width, rows))
    width = min(max(width, WIDTH), width * 1.3) if len(uses) > 12 else width
    for place, row in enumerate(rows):
        for box in row:
            box.y = place * ROW_HEIGHT + 2
        _spread(row, {box.name: width / 2 for box in row}, width)
    for sweep in range(12):
        for row in rows[:: 1 if sweep % 2 else -1]:
            _spread(row, {b.name: fmean(boxes[n].x for n in (*uses[b.name], *users[b.name])) for b in row}, width)
    edges = [(name, lemma, _edge(boxes[name], boxes[lemma])) for name in uses for lemma in uses[name]]
    return Drawing(width, (len(rows) - 1) * ROW_HEIGHT + NODE_HEIGHT + 4, list(boxes.values()), edges)


def _spread(row: list[Box], wanted: Mapping[str, float], width: float) -> None:
    """Put each box near the place it wants. Those that would overlap move as one block."""
    row.sort(key=lambda box: wanted[box.name])

    def left(block: Sequence[Box]) -> float:
        start = fmean(wanted[box.name] - _width(block[:k]) - (box.width + _GAP) / 2 for k, box in enumerate(block))
        return min(max(start, 0), width - _width(block))

    blocks: list[list[Box]] = []
    for box in row:
        blocks.append([box])
        while len(blocks) > 1 and left(blocks[-2]) + _width(blocks[-2]) > left(blocks[-1]):
            blocks[-2:] = [blocks[-2] + blocks[-1]]
    for block in blocks:
        start = left(block)
        for k, box in enumerate(block):
            box.x = round(start + _width(block[:k]) + (box.width + _GAP) / 2)


def _edge(claim: Box, lemma: Box) -> str:
    top, bottom = claim.y + NODE_HEIGHT, lemma.y
    bend = min((bottom - top) / 2, 50)
    return f"M{claim.x} {top}C{claim.x} {top + bend:.0f} {lemma.x} {bottom - bend:.0f} {lemma.x} {bottom}"
