"""The constant with which a refuted link would hold."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import replace

from proofcheck.claims.result import Result
from proofcheck.constants.repairs import REPAIR_SECONDS, each_repair

from .sorting import is_link


def with_constants(results: Iterable[Result], seconds: float, seed: int) -> Iterator[Result]:
    """For as many as the time allows. That repair comes before a change of sign, which is seldom what was meant."""
    deadline = time.monotonic() + seconds
    for result in results:
        left = min(deadline - time.monotonic(), REPAIR_SECONDS)
        found = each_repair(result, left, seed, ["constants"]) if is_link(result) and left > 0 else ()
        mended = tuple(repair.result.statement.claim for repair in found if repair.result.statement)
        yield replace(result, repairs=tuple(dict.fromkeys((*mended, *result.repairs)))) if mended else result
