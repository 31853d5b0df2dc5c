"""proofcheck check"""

import sys
import time
from argparse import Namespace

from proofcheck import api
from proofcheck.claims.result import Result
from proofcheck.engine.settings import STATEMENT_SECONDS
from proofcheck.report.terminal import Terminal, one_line

from . import as_json, status


def main(arguments: Namespace) -> int:
    deadline = time.monotonic() + (arguments.timeout or STATEMENT_SECONDS)
    result = api.check(arguments.statement, timeout=arguments.timeout, seed=arguments.seed, out=arguments.out)
    print(as_json(result) if arguments.json else Terminal.on(sys.stdout).statement(result), flush=True)
    if result.verdict == "refuted" and not arguments.json:
        _offer_repairs(result, deadline - time.monotonic(), arguments.seed)
    if result.verdict in ("undefined", "vacuous") and not arguments.json:
        _offer_remedies(result)
    return status([result], arguments)


def _offer_remedies(result: Result) -> None:
    from proofcheck.report.advice import remedies
    from proofcheck.report.prose import plain

    for remedy in remedies(result):
        print(Terminal.on(sys.stdout).labelled("to do", [one_line(plain(remedy.pieces))]), flush=True)


def _offer_repairs(result: Result, seconds: float, seed: int) -> None:
    """They follow the refutation, which is already on the screen."""
    from proofcheck.constants.repairs import REPAIR_SECONDS, each_repair

    for repair in each_repair(result, min(seconds / 2, REPAIR_SECONDS), seed):
        label = "ends" if repair.kind == "ends" else "repair"
        print(Terminal.on(sys.stdout).labelled(label, [repair.text]), flush=True)
