"""Probability spaces on which only a proof can confirm a condition, such as one on all the values of a mgf."""

from __future__ import annotations

import time
from collections.abc import Iterator

from proofcheck.kernel.errors import IllTyped
from proofcheck.kernel.evidence import Point
from proofcheck.kernel.language.terms import Statement, subterms
from proofcheck.kernel.translation.core import core_of

from .candidates import Candidate
from .layouts import Plan
from .proposals import plain_proposal

CONSTANT, SIGNS = Plan(faces=1), Plan(own=True, tied=True, symmetric=True)
FOR_VIOLATIONS = (SIGNS, Plan(symmetric=True), CONSTANT, Plan(own=True, tied=True), Plan(faces=3, symmetric=True))


def candidates(statement: Statement, seed: int, seconds: float) -> Iterator[Candidate]:
    """The examples come first."""
    try:
        core = core_of(statement)
    except IllTyped:
        return
    if not core.is_random or any(part.op == "function" for part in subterms(*statement.conditions)):
        return
    deadline = time.monotonic() + seconds
    known: list[Point] = []
    for example, plans in ((True, (CONSTANT, SIGNS, Plan())), (False, FOR_VIOLATIONS)):
        known.clear()
        for plan in plans:
            if time.monotonic() < deadline and (candidate := plain_proposal(statement, seed, example, plan, known)):
                known.append(candidate.point)
                yield candidate
