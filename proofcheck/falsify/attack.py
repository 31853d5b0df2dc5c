"""The attack on a statement: rounds of growing effort, and the record of them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from proofcheck.kernel.evidence import Point
from proofcheck.kernel.language.terms import Statement, deep_recursion

from .simple import Shapes
from .tables import TableAttack


@dataclass(frozen=True)
class AttackResult:
    point: Point | None  # confirmed by the kernel: a violation, or else an undefined point
    record: dict[str, Any]  # what was asked for, which is the same on every machine
    complete: bool  # the clock did not cut it short
    counts: dict[str, int]  # what was done; the last bits of a processor's floating point can change these
    smallest_slack: float | None  # the least gap seen between two sides, as a share of the size of their summands


@deep_recursion()
def attack(
    statement: Statement,
    seed: int = 0,
    seconds: float = 10,
    thorough: bool = False,
    suspects: Sequence[Point] = (),
    effort: int = 1,
) -> AttackResult:
    """Look for a point where a statement fails. `thorough` adds mpmath and Hypothesis; `effort` scales the rest."""
    search = TableAttack(statement, seed, seconds)
    with search.running():
        shapes = Shapes(statement, search.tally)
        for suspect in suspects[:20]:
            search.follow(shapes, suspect)
        for level in sorted({1, effort}):
            search.round(shapes, level)
        if thorough:
            search.second_opinion(shapes, seed)
    tally = search.tally
    record = {"seed": seed, "effort": effort, "thorough": thorough}
    digits = int(tally.bits * math.log10(2))
    counts = {"screened": search.screened, "points": tally.points, "examples": tally.examples, "precision": digits}
    return AttackResult(search.point, record, not search.stopped, counts, search.smallest_slack)
