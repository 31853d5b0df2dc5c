"""cvc5 as a peer: `python -m tests.benchmarks.smt STATEMENT SECONDS` prints its verdict."""

import json
import re
import sys
import time

import cvc5

from proofcheck.kernel.language.terms import Statement
from proofcheck.syntax import read_statement

from .smtlib import Encoding, Unsupported

STRATEGIES = ({}, {"nl-ext-ent-conf": "true", "nl-ext-factor": "true", "nl-ext-rbound": "true"})


def solve(commands: list[str], options: dict[str, str], seconds: float) -> str:
    solver = cvc5.Solver(cvc5.TermManager())
    for key, value in (options | {"tlimit-per": str(max(1, int(1000 * seconds)))}).items():
        solver.setOption(key, value)
    script = "\n".join(commands)
    # The narrower logic turns on cvc5's complete procedure for polynomials.
    logic = "QF_NIRAT" if re.search(r"\b(exp|sin|cos|pi|Int|to_int|is_int)\b", script) else "QF_NRA"
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, f"(set-logic {logic}) {script}", "statement")
    while not (command := parser.nextCommand()).isNull():
        command.invoke(solver, parser.getSymbolManager())
    answer = solver.checkSat()
    return "proved" if answer.isUnsat() else "refuted" if answer.isSat() else "unproved"


def decide(statement: Statement, seconds: float) -> str:
    """The first decision of the strategies, which share the time."""
    try:
        commands = Encoding(statement).commands
    except Unsupported:
        return "unproved"
    deadline = time.monotonic() + seconds
    for place, options in enumerate(STRATEGIES):
        share = (deadline - time.monotonic()) / (len(STRATEGIES) - place)
        if (verdict := solve(commands, options, share)) != "unproved":
            return verdict
    return "unproved"


if __name__ == "__main__":
    print(json.dumps({"verdict": decide(read_statement(sys.argv[1]), float(sys.argv[2]))}))
