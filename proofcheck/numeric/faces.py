"""The faces that a position lies on. A descent stalls where several meet, though it could go on along them."""

from __future__ import annotations

import math
from collections.abc import Iterator

from flint import arb, ctx

from proofcheck.kernel.language.terms import ZERO, Term, subterms, variable
from proofcheck.symbolic.simplify import build, summands

from .coordinates import HIGH, Position
from .driver import Driver
from .evaluator import Evaluator
from .problem import Problem
from .with_arb import ARB

BITS = 1024
MOST_RELEASED = 8


def _bends(problem: Problem) -> Iterator[Term]:
    """The subterms that are not smooth."""
    parts = subterms(*(fact.gap for fact in (*problem.links, *problem.conditions)))
    return (part for part in parts if part.op in ("abs", "min", "max") and part.free)


def has_corners(problem: Problem) -> bool:
    """Whether something bends, or two inequalities each tie several variables together."""
    shared = [fact for fact in problem.conditions if ">" in fact.sign and len(fact.gap.free) > 1]
    return any(_bends(problem)) or len(shared) > 1


def faces_at(evaluator: Evaluator, position: Position, near: float, inset: Term = ZERO) -> list[Term]:
    """Terms that vanish at a position, to the share `near` of their summands: at bends, and at conditions' boundaries.

    The face of a condition lies `inset` inside it. With no inset, a strict condition has no face.
    """
    if (values := evaluator.values(position, BITS)) is None:
        return []
    value = Driver(ARB, {variable(name): number for name, number in values.items()})

    def vanishes(gap: Term) -> bool:
        pieces = [abs(value(piece)) for piece in summands(gap)]
        size = sum(pieces) if len(pieces) > 1 else arb(1)
        return bool(abs(value(gap)) < near * size + 1e-20)

    faces = []
    with ctx.workprec(BITS):
        for bend in _bends(evaluator.problem):
            if bend.op == "abs":
                faces += [bend.argument] * vanishes(bend.argument)
            else:
                deciding = [arg for arg in bend.args if vanishes(arg - bend)]
                faces += [deciding[0] - other for other in deciding[1:]]
        for fact in evaluator.problem.conditions:
            if (fact.sign == ">=" or fact.sign == ">" and inset is not ZERO) and vanishes(fact.gap):
                faces.append(build("sub", fact.gap, inset))
    return [face for face in dict.fromkeys(faces) if face.free - {evaluator.problem.parameter}]


def subsets_to_try(faces: list[Term]) -> list[tuple[Term, ...]]:
    """As in the active-set method: all the faces, and then all but one."""
    return [tuple(faces), *(tuple(other for other in faces if other is not face) for face in faces[:MOST_RELEASED])]


def carried(position: Position, source: Evaluator, target: Evaluator, most: float = math.inf) -> Position | None:
    """The same point in the coordinates of another region, with none of them larger than `most`.

    Far out, a coordinate has no effect that a descent could see. So one that is to move again must be brought in.
    """
    values = source.values(position, BITS)
    if values is None or (moved := target.position_near(values, BITS)) is None:
        return None
    for index, (s, axis) in enumerate(zip(moved, target.region.axes)):
        side = 1 if s > 0 else -1
        if axis.name == target.problem.parameter:
            continue
        if abs(s) > most:
            moved[index] = arb(side * most)
        elif abs(s) > 60 and axis.closed(side):
            moved[index] = side * HIGH
    return moved
