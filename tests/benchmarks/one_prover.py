"""`python -m tests.benchmarks.one_prover TOOL SECONDS STATEMENT` prints one tool's verdict, and the time that it took.

Each tool's clock starts once its libraries are loaded and it has proved one easy statement.
"""

import json
import re
import signal
import sys
import time
from importlib import import_module

from proofcheck import check
from proofcheck.kernel.algebra.signs import NEGATIVE, NULL, POSITIVE, difference
from proofcheck.kernel.language.terms import links
from proofcheck.syntax import read_statement

from .smtlib import Encoding, Unsupported

WARM_UP = "x^4 + y^4 + 2 >= 4*x*y"
GRACE = 1  # seconds past the limit, after which the process is ended


def by_proofcheck(text: str, seconds: float) -> str:
    try:
        return check(text, timeout=seconds).verdict
    except ValueError:
        return "refused"


def by_triples(text: str, seconds: float) -> str:
    """It reads `>` as `>=`, is not told of `!=` or of integers, and cannot refute. Its certificates are not checked."""
    from triples import sum_of_squares

    from proofcheck.syntax.symbolic import to_sympy

    statement, deadline = read_statement(text), time.monotonic() + seconds
    given = [difference(link) for whole in statement.conditions for link in links(whole) if link.op == "chain"]
    inequalities = [to_sympy(gap) for gap, allowed in given if allowed & POSITIVE and not allowed & NEGATIVE]
    equations = [to_sympy(gap) for gap, allowed in given if allowed == NULL]
    for gap, allowed in map(difference, links(statement.claim)):
        for side in [gap, -gap] if allowed == NULL else [gap]:
            left = max(deadline - time.monotonic(), 0)
            if allowed & NEGATIVE or sum_of_squares(to_sympy(side), inequalities, equations, time_limit=left) is None:
                return "unproved"
    return "proved"


def by_z3(text: str, seconds: float) -> str:
    import z3

    try:
        script = "\n".join(Encoding(read_statement(text)).commands)
    except Unsupported:
        return "unproved"
    if re.search(r"\b(exp|sin|cos|pi)\b", script):  # it has no theory of these
        return "unproved"
    solver = z3.Solver() if re.search(r"\b(Int|to_int|is_int)\b", script) else z3.SolverFor("QF_NRA")
    solver.set(timeout=int(1000 * seconds))
    solver.from_string(script)
    return {"unsat": "proved", "sat": "refuted"}.get(str(solver.check()), "unproved")


TOOLS = {
    "proofcheck": (by_proofcheck, ("numpy", "highspy", "clarabel")),
    "triples": (by_triples, ("numpy", "scipy.sparse", "scipy.optimize", "clarabel")),
    "z3": (by_z3, ()),
}


def main(tool: str, seconds: float, text: str) -> dict:
    decide, libraries = TOOLS[tool]
    for name in libraries:
        import_module(name)
    if decide(WARM_UP, 60) != "proved":
        raise SystemExit(f"{tool} does not prove {WARM_UP}")
    signal.setitimer(signal.ITIMER_REAL, seconds + GRACE)
    start = time.perf_counter()
    try:
        verdict = decide(text, seconds)
    except Exception:  # a peer may raise anything on a statement outside its language
        if tool == "proofcheck":
            raise
        verdict = "unproved"
    return {"verdict": verdict, "seconds": time.perf_counter() - start}


if __name__ == "__main__":
    print(json.dumps(main(sys.argv[1], float(sys.argv[2]), sys.argv[3])))
