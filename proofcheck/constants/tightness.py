"""Where a statement is tight at its best constant, in words and numbers that a person would use."""

from __future__ import annotations

from typing import NamedTuple

from flint import arb, ctx

from proofcheck.falsify.witness import simple_values
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import Term
from proofcheck.numeric.closed_forms import closed_forms
from proofcheck.numeric.coordinates import HIGH, LOW, Position, replaced
from proofcheck.numeric.evaluator import Placed
from proofcheck.numeric.numbers import length, roundings, shortened
from proofcheck.numeric.with_arb import constant
from proofcheck.symbolic.simplify import folded
from proofcheck.symbolic.solve import solve

from .worst_case import SPARE_BITS, WorstCase

FAR = 20  # a coordinate beyond this is on its way to a limit


class Tightness(NamedTuple):
    kind: str  # "interior", "end" or "limit"
    places: dict[str, str]  # for each variable, "= 1/2", "~ 0.640014" or "-> inf"
    solved: list[Term]  # the constant, solved for at that point if it is exact


def tightness(worst: WorstCase, digits: int) -> Tightness:
    evaluator, position = worst.evaluator, _plainest(worst, 10.0**-digits)
    placed = (evaluator.place(worst.with_constant(position, worst.t)) or [])[1:]
    places = {axis.name: _described(x, axis.integer) for x, axis in zip(placed, evaluator.region.axes[1:])}
    if all(sign != "->" for sign, _ in places.values()) and _constant_drops_out(worst, position):
        places = {name: ("->", value) for name, (_, value) in places.items()}
    keys = evaluator.problem.keys
    shown = {key: f"= {show(value)}" for key, value in evaluator.problem.shape.items()} | {
        keys[name]: f"{sign} {value if isinstance(value, str) else show(value)}"
        for name, (sign, value) in places.items()
        if name in keys
    }
    at_end = any(end is not None and end.overlaps(x.value) for x in placed for end in x.interval)
    kind = "limit" if any(sign == "->" for sign, _ in places.values()) else "end" if at_end else "interior"
    exact = {name: value for name, (sign, value) in places.items() if sign == "=" and isinstance(value, Term)}
    return Tightness(kind, shown, _solved(worst, exact))


def _described(x: Placed, integer: bool) -> tuple[str, Term | str]:
    far = isinstance(x.coordinate, arb) and FAR < abs(x.coordinate) < HIGH
    upper = isinstance(x.coordinate, arb) and x.coordinate > 0
    if (value := x.interval[int(upper)] if far else x.value) is None:
        return "->", "inf" if upper else "-inf"
    forms = roundings(value, 30)[:1] if integer else [form for form in closed_forms(value, 11) if length(form) < 20]
    return "->" if far else "=" if forms else "~", (forms or roundings(value, 7))[0]


def _plainest(worst: WorstCase, loss: float) -> Position:
    """Give each variable a plain value or an end, or else send it to its limit, if the case stays as bad."""

    def as_bad(position: Position) -> bool:
        with ctx.workprec(SPARE_BITS):
            return bool(worst.reach(position, 120) > worst.t - loss)

    position = worst.movable(worst.position)
    for index, axis in enumerate(worst.evaluator.region.axes[1:] if len(position) < 7 else ()):
        placed, s = worst.evaluator.place(worst.with_constant(position, worst.t)), position[index]
        options: Position = [*simple_values(axis, placed[index + 1].interval)[:3]] if placed else []
        options += [end for end, side in ((LOW, -1), (HIGH, 1)) if axis.closed(side)]
        options += [s.sgn() * (FAR + 1)] if isinstance(s, arb) and 3 < abs(s) < FAR + 1 else []
        position = next(filter(as_bad, (replaced(position, index, option) for option in options)), position)
    return position


def _constant_drops_out(worst: WorstCase, position: Position) -> bool:
    """Whether the constant has ceased to matter here, as on the diagonal of Pinsker's inequality."""
    gaps = [worst.probe(position, worst.t + shift).slack for shift in (-0.01, 0.01)]
    return all(gap is not None and abs(gap) < 1e-14 * abs(worst.value) for gap in gaps)


def _solved(worst: WorstCase, exact: dict[str, Term]) -> list[Term]:
    if worst.gap is None or len(exact) < len(worst.position):
        return []
    gap = folded(folded(worst.gap, dict(worst.evaluator.region.formulas)), exact)
    if not gap.free:
        return []
    roots = [root.value for branch in (1, -1) for root in solve(gap, worst.name, branch, True)]
    return [shortened(root) for root in roots if abs(constant(root) - worst.value) < 1e-15 * abs(worst.value)]
