"""Making a model meet some conditions: each relation that fails is mended by changing one value that it reads."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from proofcheck.kernel.language.terms import Term, links

from .evaluation import CANNOT_SAY, NO_VALUE, alike_outcomes, compare, compiled, is_close, members, set_named
from .models import CORRECTION, Cell, Model
from .ranges import Range

_SWEEPS = 6
_CELLS_TRIED = 5
_SECANT_STEPS = 9
_TIGHT = 0.6  # the share of mended inequalities that are left with no slack, since links fail there first


class Case(NamedTuple):
    """One relation, at some values of the indices around it and at one outcome."""

    condition: Term
    bound: dict[str, Any]
    outcome: int

    def enter(self, model: Model) -> None:
        model.bound, model.outcome, model.read, model.glimpsed, model.work = self.bound, self.outcome, [], [], 0

    def sides(self, model: Model) -> tuple[Any, Any]:
        """Raises one of NO_VALUE where they are undefined."""
        self.enter(model)
        condition = self.condition
        if condition.op == "measurable":  # it has one value on the outcomes that are not told apart
            here = compiled(condition.left)(model)
            model.outcome = alike_outcomes(condition.args[1:], model)[0]
            return here, compiled(condition.left)(model)
        return compiled(condition.left)(model), compiled(condition.right)(model)

    @property
    def sign(self) -> str:
        """Empty if it is no relation between values."""
        return self.condition.sign if self.condition.op == "chain" else "==" * (self.condition.op == "measurable")

    def holds(self, model: Model) -> bool:
        try:
            if self.sign:
                left, right = self.sides(model)
                return compare(left, self.sign, right)
            self.enter(model)
            return bool(compiled(self.condition)(model))
        except NO_VALUE:
            return False


def cases(condition: Term, model: Model, bound: dict[str, Any], outcomes: Sequence[int] = ()) -> Iterator[Case]:
    """The relations that a condition comes to."""
    if condition.op == "all":
        Case(condition, bound, 0).enter(model)
        for member in members(condition.domain, model):
            yield from cases(condition.body, model, bound | {condition.index: member}, outcomes)
    elif condition.op == "implies":
        guards = list(cases(condition.guard, model, bound, outcomes))
        if all(guard.holds(model) for guard in guards):
            yield from cases(condition.consequence, model, bound, outcomes)
        elif _varies(condition.guard, model):
            met = [k for k in range(len(model.chances)) if Case(condition.guard, bound, k).holds(model)]
            yield from cases(condition.consequence, model, bound, met) if met else ()
    elif len(parts := links(condition)) > 1:
        for part in parts:
            yield from cases(part, model, bound, outcomes)
    else:
        each = outcomes or range(len(model.chances)) if _varies(condition, model) else [0]
        yield from (Case(condition, bound, outcome) for outcome in each)


def _varies(condition: Term, model: Model) -> bool:
    return bool(model.world.random) and model.world.varies(condition)


def fit(model: Model, conditions: Sequence[Term], sweeps: int = _SWEEPS) -> Term | None:
    """Change the model until it meets the conditions. Returns one that it could not be made to meet."""
    changes = Counter[Cell]()
    for _ in range(sweeps):
        readers, culprit = Counter[Cell](), None
        for condition in conditions:
            try:
                for case in cases(condition, model, {}):
                    if not case.holds(model):
                        _mend(model, case, readers, changes)
                        culprit = condition
                    readers.update({*model.read, *model.glimpsed})
            except (*NO_VALUE, *CANNOT_SAY):
                return condition
        if culprit is None:
            return None
    return culprit


def _mend(model: Model, case: Case, readers: Counter[Cell], changes: Counter[Cell]) -> None:
    """If it can be, by a value that no earlier relation reads, and that has not been changed before."""
    if case.condition.op == "member" and case.condition.right.op == "space":
        key = set_named(case.condition.right, model)
        model.sets[key] = [*model.members(key), compiled(case.condition.left)(model)]
        return
    if case.condition.op == "integer" and model.read:
        model.cells[model.read[-1]] = float(round(model.cells[model.read[-1]] + 0.5))
        return
    smooth = dict.fromkeys(cell for cell in model.read if cell[0] != CORRECTION or model.may_correct)
    others = dict.fromkeys(model.glimpsed)

    def cost(cell: Cell) -> float:
        is_awkward = cell[0] == CORRECTION or model.range_of(cell).whole
        return 2 * bool(readers[cell]) + 2.5 * is_awkward + changes[cell] + 1.5 * model.random.random()

    tight = "=" in case.sign and model.random.random() < _TIGHT
    for cell in [*sorted(smooth, key=cost)[:_CELLS_TRIED], *sorted(others, key=cost)[:2]]:
        before = model.cells[cell]
        if cell in smooth and _solved(model, case, cell, tight) or _redrawn(model, case, cell):
            changes[cell] += 1
            return
        model.cells[cell] = before
    for cell in smooth:  # no one value can do it, as when the other terms of a sum are too large already
        is_term = (cell[1] or cell[0] in model.world.random) and cell[0] not in model.world.events
        if is_term and model.range_of(cell).low == 0 and not readers[cell]:
            model.cells[cell] /= 4


def _solved(model: Model, case: Case, cell: Cell, tight: bool) -> bool:
    """By the secant method. A vector that is to meet a relation between numbers moves along a line."""
    if case.sign in ("", "!=") or cell[0] in model.world.events:
        return False
    start, allowed = model.cells[cell], model.range_of(cell)
    allowed = allowed._replace(whole=allowed.whole and cell[0] not in model.world.random)  # or no mean could be met
    with suppress(*NO_VALUE, OverflowError, TypeError):
        left, right = case.sides(model)
        slack = (
            0 if tight or case.sign == "==" else model.random.choice((0.01, 0.3, 1)) * min(abs(left - right), 1) + 1e-4
        )
        target = slack if ">" in case.sign else -slack
        direction = start * model.random.choice((1, 1, 1j, 1 + 1j)) + 0.01 if isinstance(start, complex) else 1.0
        s0, gap0, s1 = 0.0, left - right - target, 1.0 if allowed.whole else 0.05 * abs(start / direction) + 1e-3
        for _ in range(_SECANT_STEPS):
            model.cells[cell] = start + s1 * direction
            left, right = case.sides(model)
            gap1 = left - right - target
            if abs(gap1) <= 1e-13 * (abs(left) + abs(right)) + 1e-15 or is_close(gap0, gap1):
                break
            s0, gap0, s1 = s1, gap1, s1 - gap1 * (s1 - s0) / (gap1 - gap0)
        if isinstance(start, complex):
            return case.holds(model)
        for value in _nearby(model.cells[cell], allowed):
            model.cells[cell] = value
            if allowed.holds(value) and case.holds(model):
                return True
    return False


def _nearby(value: float, allowed: Range) -> list[float]:
    """An inequality that cannot be made tight may still be met near an end of the range."""
    if allowed.whole:
        return [float(round(value) + step) for step in (0, 1, -1)]
    return [value] if allowed.holds(value) else [allowed.low + 1e-3 if value <= allowed.low else allowed.high - 1e-3]


def _redrawn(model: Model, case: Case, cell: Cell) -> bool:
    if cell[0] == CORRECTION or cell[0].startswith("∇"):
        return False
    for _ in range(1 if case.sign == "==" else 2):
        model.cells[cell] = model.draw(cell)
        if case.holds(model):
            return True
    return False
