"""Repairs: true statements near a refuted one, each proved before it is offered."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from proofcheck.claims.claim import Claim
from proofcheck.claims.result import Result
from proofcheck.engine.examination import examine
from proofcheck.engine.runner import Options
from proofcheck.engine.settings import Settings
from proofcheck.engine.workers import Stopped, Workers
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Point, Proof
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import Statement, deep_recursion, links, relation
from proofcheck.kernel.points import judge
from proofcheck.kernel.translation.orders import has_order
from proofcheck.numeric.evaluator import OutOfTime

from .bracketing import LIBRARY
from .neighbours import Neighbours

REPAIR_SECONDS = 4.0  # on the clock, as a backstop
# Processor seconds for each kind. Counting those keeps a busy machine from finding less than an idle one.
_ALLOWANCES = {"ends": 1.0, "constants": 1.5, "relations": 0.7, "ranges": 1.0}


@dataclass(frozen=True)
class Repair:
    kind: str  # "ends", "constants", "relations" or "ranges"
    text: str  # such as "holds with 4*ln(2) in place of 2"
    result: Result  # of the changed statement: proved, except that a chain's ends may have any verdict


def repairs(result: Result, *, timeout: float = REPAIR_SECONDS, seed: int = 0) -> list[Repair]:
    """For a refuted result, the repairs that can be found and proved in `timeout` seconds: at most one of each kind."""
    return list(each_repair(result, Options(timeout).timeout or 0, seed))


def each_repair(
    result: Result, seconds: float, seed: int, kinds: Iterable[str] = tuple(_ALLOWANCES)
) -> Iterator[Repair]:
    deadline, point = time.monotonic() + seconds, result.evidence.point
    if result.verdict != "refuted" or result.statement is None or point is None or has_order(result.statement):
        return
    checks = result.evidence.checks
    with Workers() as workers:
        for kind in kinds:
            left, repair = deadline - time.monotonic(), None
            if left > 0.05 and (kind != "ends" or len(result.statement.claim.signs) > 1):
                with suppress(Stopped):
                    repair = workers.call(
                        _repair, kind, result.statement, point, checks, seed, 0.8 * left, seconds=left
                    )
            if repair is not None:
                yield repair


class _Allowance:
    def __init__(self, processor_seconds: float, seconds: float) -> None:
        self.processor_seconds, self.seconds = processor_seconds, seconds
        self.start, self.processor_start = time.monotonic(), time.process_time()

    def left(self) -> float:
        """The seconds on the clock that it will last, at the pace so far."""
        waited, used = time.monotonic() - self.start, time.process_time() - self.processor_start
        return min(self.seconds - waited, (self.processor_seconds - used) * (waited + 0.01) / (used + 0.01))


@deep_recursion()
def _repair(
    kind: str, statement: Statement, point: Point, checks: Proof | None, seed: int, seconds: float
) -> Repair | None:
    allowance, place = _Allowance(_ALLOWANCES[kind], seconds), _broken(statement, point, checks)
    if kind == "ends":
        return _ends(statement, Settings(min(seconds / 3, 3 * _ALLOWANCES[kind]), seed, library=LIBRARY))
    with suppress(OutOfTime, Rejected):
        for text, changed in (
            getattr(Neighbours(statement, point, place, seed, allowance.left), kind)() if place is not None else ()
        ):
            if (left := allowance.left()) <= 0:
                break
            if (
                result := examine(Claim("repair", changed), {}, Settings(0.7 * left, seed, library=LIBRARY))
            ).verdict == "proved":
                return Repair(kind, text, result)
    return None


def _broken(statement: Statement, point: Point, checks: Proof | None) -> int | None:
    """The place of the link that fails. A refutation that needed a proof names it."""
    if checks is not None:
        return int(str(checks.arguments[0]))
    link, written = judge(statement, point).link, links(statement.claim)
    return written.index(link) if link in written else None


def _ends(chain: Statement, settings: Settings) -> Repair | None:
    """What a chain would say of its first and last terms, if its links all point one way."""
    signs = set(chain.claim.signs) - {"=="}
    if len({sign[0] for sign in signs}) > 1:
        return None
    claim = relation(chain.claim.left, min(signs, key=len, default="=="), chain.claim.right)
    result = examine(Claim("ends", replace(chain, claim=claim)), {}, settings)
    outcome = {"proved": "still compare", "refuted": "do not compare either"}.get(result.verdict, "were not settled")
    return Repair("ends", f"the two ends {outcome}: {show(claim)} is {result.verdict}", result)
