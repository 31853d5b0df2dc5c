"""Just enough SVG for small plots. A page has hundreds, and each takes a few milliseconds and kilobytes this way."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from markupsafe import Markup, escape

from proofcheck.syntax.vocabulary import GREEK

Array = Any
WIDTH, HEIGHT = 264, 164  # inside the frame
_LEFT, _TOP, _RIGHT, _BOTTOM = 44, 8, 12, 32
_LETTERS = {name: letter for letter, name in GREEK.items()}


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    label: str = ""
    logarithmic: bool = False
    whole: bool = False  # it takes only integer values

    @staticmethod
    def around(values: Array) -> Axis:
        """An axis that shows the values, but does not follow them up a pole."""
        least, low, high, most = np.percentile(values, [0, 4, 96, 100])
        reach = 2 * (high - low) or abs(high) or 1
        low, high = max(least, low - reach), min(most, high + reach)
        margin = (high - low if high - low > 1e-9 * abs(high) else abs(high) or 1) / 16
        return Axis(float(low - margin), float(high + margin))

    def share(self, values: Array) -> Array:
        """How far along the axis the values lie, from 0 to 1."""
        scale = np.log if self.logarithmic else np.asarray
        return (scale(values) - scale(self.low)) / (scale(self.high) - scale(self.low))

    def grid(self, count: int) -> Array:
        ends = (self.low, self.high)
        values = np.geomspace(*ends, count) if self.logarithmic else np.linspace(*ends, count)
        return np.unique(np.rint(values)) if self.whole else values

    def ticks(self) -> list[float]:
        if self.logarithmic:
            first, last = math.ceil(math.log10(self.low)), math.floor(math.log10(self.high))
            return [10.0**power for power in range(first, last + 1, (last - first) // 5 + 1)]
        unit = 10.0 ** math.floor(math.log10((self.high - self.low) / 5))
        step = max(next(k * unit for k in (1, 2, 5, 10, 20) if (self.high - self.low) / (k * unit) <= 5.5), self.whole)
        return [k * step for k in range(math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9) + 1)]


def number(value: float) -> str:
    return f"{value + 0:.4g}".replace("e+0", "e").replace("e+", "e").replace("e-0", "e-").replace("-", "−")


class Canvas:
    """Marks are styled by their CSS class."""

    def __init__(self, across: Axis, up: Axis) -> None:
        self.across, self.up = across, up
        self.clipped: list[str] = []
        self.marks: list[str] = []

    def pixels(self, x: Array, y: Array) -> Array:
        shares = np.column_stack([self.across.share(x), 1 - self.up.share(y)])
        return np.clip(shares, -3, 4) * (WIDTH, HEIGHT)

    def curve(self, x: Array, y: Array, style: str) -> None:
        """A line through the points, with gaps where y is missing."""
        stretches = np.split(self.pixels(x, y), np.flatnonzero(~np.isfinite(y)))
        path = "".join(_path(points[np.isfinite(points[:, 1])]) for points in stretches)
        self.clipped.append(f'<path class="{style}" d="{path}"/>')

    def area(self, outlines: Iterable[Array], style: str) -> None:
        if path := "".join(_path(self.pixels(points[:, 0], points[:, 1])) for points in outlines):
            self.clipped.append(f'<path class="{style}" d="{path}"/>')

    def dots(self, x: Array, y: Array, style: str, apart: float = 0) -> None:
        """Each is a line of no length with round ends. Those within `apart` pixels of an earlier one are left out."""
        kept: list[Array] = []
        for point in self.pixels(x, y):
            visible = -1 <= point[0] <= WIDTH + 1 and -1 <= point[1] <= HEIGHT + 1
            if visible and not (kept and np.hypot(*(np.array(kept) - point).T).min() < apart):
                kept.append(point)
        if kept:
            self.marks.append(f'<path class="dots {style}" d="{"".join(f"M{a:.1f} {b:.1f}h0" for a, b in kept)}"/>')

    def cross(self, x: float, y: float) -> None:
        a, b = np.clip(self.pixels([x], [y])[0], 0, (WIDTH, HEIGHT))
        self.marks.append(f'<path class="cross" d="M{a - 4:.1f} {b - 4:.1f}l8 8m0-8l-8 8"/>')

    def svg(self, description: str) -> Markup:
        box = f"{-_LEFT} {-_TOP} {WIDTH + _LEFT + _RIGHT} {HEIGHT + _TOP + _BOTTOM}"
        return Markup(
            f'<svg class="plot" viewBox="{box}" role="img" aria-label="{escape(description)}">{"".join(self._axes())}'
            f'<svg width="{WIDTH}" height="{HEIGHT}">{"".join(self.clipped)}</svg>'
            f'<rect class="frame" width="{WIDTH}" height="{HEIGHT}"/>{"".join(self.marks)}</svg>'
        )

    def _axes(self) -> Iterator[str]:
        columns = [(tick, WIDTH * self.across.share(tick)) for tick in self.across.ticks()]
        rows = [(tick, HEIGHT * (1 - self.up.share(tick))) for tick in self.up.ticks()]
        lines = [f"M{x:.0f} 0v{HEIGHT + 3}" for _, x in columns] + [f"M-3 {y:.0f}h{WIDTH + 3}" for _, y in rows]
        yield f'<path class="grid" d="{"".join(lines)}"/><g text-anchor="middle">'
        yield from (f'<text x="{x:.0f}" y="{HEIGHT + 14}">{number(tick)}</text>' for tick, x in columns)
        yield f'<text class="name" x="{WIDTH // 2}" y="{HEIGHT + 28}">{_label(self.across)}</text>'
        turn = " rotate(-90)" * (len(_label(self.up)) > 1)
        yield f'<text class="name" transform="translate({10 - _LEFT} {HEIGHT // 2}){turn}">{_label(self.up)}</text></g>'
        yield '<g text-anchor="end">'
        yield from (f'<text x="-6" y="{y + 3:.0f}">{number(tick)}</text>' for tick, y in rows)
        yield "</g>"


def _label(axis: Axis) -> str:
    return escape(_LETTERS.get(axis.label, "ε" if axis.label == "eps" else axis.label))


def _path(points: Array) -> str:
    kept = points[_corners(points, 0, len(points) - 1) + [len(points) - 1]] if len(points) > 1 else []
    return "M" + " ".join(f"{x:.1f} {y:.1f}" for x, y in kept).replace(".0 ", " ") if len(kept) else ""


def _corners(points: Array, first: int, last: int) -> list[int]:
    """Douglas and Peucker's thinning: the points, but for the last, that keep a line within a third of a pixel."""
    if last - first < 2:
        return [first]
    offsets, (dx, dy) = points[first:last] - points[first], points[last] - points[first]
    length = math.hypot(dx, dy)
    distances = abs(offsets[:, 0] * dy - offsets[:, 1] * dx) / length if length else np.hypot(*offsets.T)
    farthest = first + int(distances.argmax())
    return [first] if distances.max() < 0.3 else _corners(points, first, farthest) + _corners(points, farthest, last)


def key(entries: Sequence[tuple[str, str]]) -> Markup:
    """A legend: each mark's class, and its words."""
    return Markup().join(Markup('<span><i class="key {}"></i>{}</span>').format(*entry) for entry in entries)
