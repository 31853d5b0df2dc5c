"""The attack on a statement: rounds of growing effort, and the record of them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from proofcheck.kernel.evidence import Point
from proofcheck.kernel.language.terms import Statement, deep_recursion, subterms
from proofcheck.numeric.problem import Problem

from .simple import Shapes
from .tables import TableAttack

_DRAWN = {  # what the attack draws for a statement that has each operator
    "random": "tables of outcomes",
    "event": "tables of outcomes",
    "discrete": "tables of outcomes",
    "independent": "independent variables",
    "independent_family": "independent variables",
    "filtration": "filtrations",
    "vector": "vectors",
    "tuples": "tuples",
}


@dataclass(frozen=True)
class AttackResult:
    point: Point | None  # confirmed by the kernel: a violation, or else an undefined point
    record: dict[str, Any]  # what was asked for, which is the same on every machine
    complete: bool  # the clock did not cut it short
    counts: dict[str, int]  # what was done; the last bits of a processor's floating point can change these
    smallest_slack: float | None  # the least gap seen between two sides, as a share of the size of their summands
    # The relations in which the point was found, and their unknowns.
    origin: tuple[Problem, Point] | None = field(default=None, repr=False, compare=False)


@deep_recursion()
def attack(
    statement: Statement,
    seed: int = 0,
    seconds: float = 10,
    thorough: bool = False,
    suspects: Sequence[Point] = (),
    effort: int = 1,
) -> AttackResult:
    """Look for a point where a statement fails. `thorough` adds mpmath and Hypothesis; `effort` scales the rest.

    Effort 0 is a brief cross-check of something that the kernel has proved.
    """
    search = TableAttack(statement, seed, seconds)
    shapes = None
    with search.running():
        shapes = Shapes(statement, search.tally)
        for suspect in suspects[:20]:
            search.follow(shapes, suspect)
        for level in sorted({min(1, effort), effort}):
            search.round(shapes, level)
        if thorough:
            search.second_opinion(shapes, seed, effort)
    tally = search.tally
    record: dict[str, Any] = {"seed": seed, "effort": effort, "thorough": thorough}
    if kinds := _kinds_in(statement):  # none, if the statement was too large or not finite
        record["drawn"] = kinds if shapes is not None and any(shapes.known.values()) else []
    digits = int(tally.bits * math.log10(2))
    counts = {"screened": search.screened, "points": tally.points, "examples": tally.examples, "precision": digits}
    return AttackResult(search.point, record, not search.stopped, counts, search.smallest_slack, search.origin)


def _kinds_in(statement: Statement) -> list[str]:
    """What an instance of it holds, beyond numbers."""
    operators = {part.op for part in subterms(statement.claim, *statement.conditions)}
    return list(dict.fromkeys(kind for op, kind in _DRAWN.items() if op in operators))
