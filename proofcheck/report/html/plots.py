"""Plots of a claim: both sides and the slack, with the tight set or the counterexample marked."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from contourpy import contour_generator
from markupsafe import Markup

from proofcheck.claims.result import Result
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Point
from proofcheck.kernel.language.terms import Statement, deep_recursion, relation, variable
from proofcheck.kernel.translation.core import core_of
from proofcheck.report.prose import Sentence, listed, say

from .plot_grid import PlotGrid, can_draw
from .svg import Array, Axis, Canvas, key, number

_LINE, _PLANE = 401, 61  # points along an axis
_TITLES = {True: "The value of both sides", False: "The slack"}  # by whether the claim is an identity
_FAILURES = {"refuted": "counterexample", "undefined": "no value"}


class Plot(NamedTuple):
    svg: Markup
    caption: Sentence
    key: Markup


@deep_recursion()
def plots(result: Result) -> list[Plot]:
    """None for a claim with sums, with more than two free variables, or beyond the range of floats."""
    statement, point = result.statement and _without_names(result.statement), result.evidence.point
    if statement is None or result.assumptions or not can_draw(statement):
        return []
    quiet = warnings.catch_warnings(action="ignore", category=RuntimeWarning)
    with np.errstate(all="ignore"), quiet, suppress(Rejected, OverflowError):
        return _plots(PlotGrid(statement), result.verdict, point if point and statement.free <= point.keys() else None)
    return []


def _without_names(statement: Statement) -> Statement | None:
    """With its definitions written out, which may leave a claim about reals alone."""
    if not any(condition.op == "definition" for condition in statement.conditions):
        return statement
    try:
        return None if (core := core_of(statement)).is_random else core.written
    except Rejected:
        return None


def _plots(claim: PlotGrid, verdict: str, point: Point | None) -> list[Plot]:
    at = claim.place(point) if point else [0.0] * len(claim.names)
    axes = claim.window(at) if len(claim.names) in (1, 2) else None
    if axes is None:
        return []
    draw = _curves if len(axes) == 1 else _slices if any(axis.whole for axis in axes) else _map
    drawn = draw(claim, axes, verdict, at)
    solved = listed(relation(variable(name), "==", value) for name, value in claim.formulas.items())
    return [plot._replace(caption=plot.caption + say(", with {}", solved)) for plot in drawn] if solved else drawn


def _can_be_tight(claim: PlotGrid, verdict: str) -> bool:
    return verdict != "refuted" and any(link.sign == ">=" for link in claim.links)


def _is_identity(claim: PlotGrid, verdict: str) -> bool:
    return verdict == "proved" and all(link.sign == "==" for link in claim.links)


def _curves(claim: PlotGrid, axes: Sequence[Axis], verdict: str, at: Sequence[float]) -> list[Plot]:
    (axis,) = axes
    x = axis.grid(min(_LINE, 60) if axis.whole else _LINE)
    evaluated, marked = claim.values(x), claim.values(np.array(at))
    (tight,) = claim.tight(axes, _LINE) if _can_be_tight(claim, verdict) else [x[:0]]
    words = (
        ["left side", "right side"]
        if len(evaluated.sides) == 2
        else [f"term {k + 1}" for k in range(len(evaluated.sides))]
    )
    panels = [("Both sides" if len(words) == 2 else "The terms of the chain", evaluated.sides, marked.sides, words)]
    if not _is_identity(claim, verdict):
        panels.append(("The slack", [evaluated.slack], [marked.slack], []))
    drawn = []
    for title, curves, heights, names in panels:
        values = np.concatenate([*curves, [] if names else [0]])
        canvas = Canvas(axis, Axis.around(values[np.isfinite(values)]))
        entries = [(f"curve{k % 4}", name) for k, name in enumerate(names)]
        if not names:
            canvas.curve(np.array([axis.low, axis.high]), np.zeros(2), "zero")
        for k, y in enumerate(curves):
            style = f"curve{k % 4}" if names else "slack"
            canvas.dots(x, y, f"small {style}") if axis.whole else canvas.curve(x, y, style)
        if len(tight):
            canvas.dots(tight, _meeting(claim.values(tight).sides) if names else 0 * tight, "tight", apart=9)
            entries.append(("dot tight", "tight"))
        if verdict in _FAILURES:
            height = next((float(h[0]) for h in heights if np.isfinite(h[0])), canvas.up.low)
            canvas.cross(at[0], height if names else min(height, 0) * (verdict == "refuted"))
            entries.append(("cross", _FAILURES[verdict]))
        drawn.append(Plot(canvas.svg(title), [title], key(entries)))
    return drawn


def _meeting(sides: Sequence[Array]) -> Array:
    """The height at which two neighbouring sides meet."""
    stacked = np.array(sides)
    return np.take_along_axis(stacked, abs(np.diff(stacked, axis=0)).argmin(0)[None], 0)[0]


def _slices(claim: PlotGrid, axes: Sequence[Axis], verdict: str, at: Sequence[float]) -> list[Plot]:
    """A curve for each of a few values of an integer."""
    fixed = 0 if axes[0].whole else 1
    axis, name, identity = axes[1 - fixed], axes[fixed].label, _is_identity(claim, verdict)
    x, values = axis.grid(60 if axis.whole else _LINE), axes[fixed].grid(_LINE)

    def heights(value: float, x: Array) -> Array:
        evaluated = claim.values(*((value, x) if fixed == 0 else (x, value)))
        return evaluated.sides[0] if identity else evaluated.slack

    values = [value for value in values if np.isfinite(heights(value, x)).any()]
    if not values:
        return []
    chosen = [at[fixed]] * (verdict in _FAILURES) + [values[min(k, len(values) - 1)] for k in (0, 1, 4, len(values))]
    curves = {value: heights(value, x) for value in sorted(list(dict.fromkeys(chosen))[:4])}
    every = np.concatenate([*curves.values(), [0]])
    canvas, entries = Canvas(axis, Axis.around(every[np.isfinite(every)])), []
    canvas.curve(np.array([axis.low, axis.high]), np.zeros(2), "zero")
    for k, (value, y) in enumerate(curves.items()):
        canvas.dots(x, y, f"small curve{k}") if axis.whole else canvas.curve(x, y, f"curve{k}")
        entries.append((f"{'dot ' * axis.whole}curve{k}", f"{name} = {number(value)}"))
    tight = claim.tight(axes, _PLANE) if _can_be_tight(claim, verdict) else [x[:0], x[:0]]
    if len(places := tight[1 - fixed][np.isin(tight[fixed], list(curves))]):
        canvas.dots(places, 0 * places, "tight", apart=9)
        entries.append(("dot tight", "tight"))
    if verdict in _FAILURES:
        canvas.cross(at[1 - fixed], np.fmin(heights(at[fixed], np.array(at[1 - fixed])), 0))
        entries.append(("cross", _FAILURES[verdict]))
    title = _TITLES[identity]
    return [Plot(canvas.svg(title), [title], key(entries))]


def _map(claim: PlotGrid, axes: Sequence[Axis], verdict: str, at: Sequence[float]) -> list[Plot]:
    x, y = (axis.grid(_PLANE) for axis in axes)
    evaluated = claim.values(*np.meshgrid(_inward(x), _inward(y)))
    identity = _is_identity(claim, verdict)
    heights = evaluated.sides[0] if identity else evaluated.slack
    if not np.isfinite(heights).any():
        return []
    contours, canvas = (
        contour_generator(x, y, np.ma.masked_invalid(heights), fill_type="ChunkCombinedOffset"),
        Canvas(*axes),
    )
    shown = heights[np.isfinite(heights) if identity else heights > 0]
    levels = sorted({float(f"{level:.1g}") for level in np.percentile(shown, [20, 40, 60, 80])}) if len(shown) else []

    def fill(low: float, high: float, style: str) -> None:
        found: Any = contours.filled(low, high)
        (points,), (offsets,) = found
        canvas.area([] if points is None else np.split(points, offsets[1:-1]), style)

    fill(-np.inf, np.inf, "band0")
    for k, level in enumerate(levels, 1):
        fill(level, np.inf, f"band{k}")
    entries = [(f"band{k}", f"≥ {number(level)}") for k, level in enumerate(levels, 1)]
    if not identity and verdict != "proved" and (heights < 0).any():
        fill(-np.inf, -1e-300, "fails")
        entries.append(("fails", "< 0"))
    if _can_be_tight(claim, verdict) and len((tight := claim.tight(axes, _PLANE))[0]):
        canvas.dots(tight[0], tight[1], "tight", apart=8)
        entries.append(("dot tight", "tight"))
    if verdict in _FAILURES:
        canvas.cross(*at)
        entries.append(("cross", _FAILURES[verdict]))
    return [Plot(canvas.svg(_TITLES[identity]), [_TITLES[identity]], key(entries))]


def _inward(grid: Array) -> Array:
    """With its ends moved just inside, so that an open end leaves no blank strip."""
    return np.concatenate([[grid[0] + (grid[1] - grid[0]) / 1e4], grid[1:-1], [grid[-1] - (grid[-1] - grid[-2]) / 1e4]])
