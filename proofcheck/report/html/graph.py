"""The dependency graph, in rows of limited width, with each claim above the lemmas that it uses."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from statistics import fmean

Uses = Mapping[str, Sequence[str]]

WIDTH = 900
NODE_HEIGHT, ROW_HEIGHT = 22, 52
_FULL = 0.92  # of a row; the rest lets boxes move towards their neighbours
_GAP, _LETTER, _LONGEST = 10, 6.7, 30


@dataclass(eq=False)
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
    uses = _reduced(uses)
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


def _reduced(uses: Uses) -> dict[str, list[str]]:
    """Without the edges that a longer path implies."""
    beneath: dict[str, set[str]] = {}
    direct = {}
    for name in TopologicalSorter(uses).static_order():
        deeper = set[str]().union(*(beneath[lemma] for lemma in uses[name]))
        beneath[name], direct[name] = deeper.union(uses[name]), [lemma for lemma in uses[name] if lemma not in deeper]
    return {name: direct[name] for name in uses}


def _rows(uses: Uses, boxes: Mapping[str, Box]) -> list[list[Box]]:
    """From the top down. A lemma comes as soon after its last user as there is room, and a theorem comes late."""
    users, depth = users_of(uses), depths(uses)
    waiting = {name: len(users[name]) for name in uses}
    tops = sorted((name for name in uses if not users[name]), key=lambda name: (-depth[name], name))
    ready: list[str] = []
    rows: list[list[Box]] = []
    while ready or tops:
        level = max(depth[name] for name in ready + tops[:1])
        row: list[Box] = []
        due = [name for name in tops if depth[name] >= level]
        for name in [*(name for name in ready if depth[name] == level), *due, *ready]:
            if boxes[name] not in row and (not row or _width([*row, boxes[name]]) <= _FULL * WIDTH):
                row.append(boxes[name])
        for box in row:
            (ready if users[box.name] else tops).remove(box.name)
            for lemma in uses[box.name]:
                waiting[lemma] -= 1
                ready += [lemma] * (not waiting[lemma])
        rows.append(row)
    return rows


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
