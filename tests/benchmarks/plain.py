"""The property test that an author would write without proofcheck: Hypothesis floats, evaluated in mpmath.

`python -m tests.benchmarks.plain STATEMENT` prints its verdict. It can refute, and never prove.
"""

import json
import operator
import sys
from contextlib import suppress
from dataclasses import dataclass

from hypothesis import HealthCheck, Phase, assume, given, settings
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable
from mpmath import mp

from proofcheck.kernel.language.terms import Statement, Term, fold, links, subterms
from proofcheck.syntax import read_statement

EXAMPLES = 1000
DIGITS = 50
SECOND_LOOK_DIGITS = 1500  # floats span 600 orders of magnitude, so 50 digits alone accuse true statements
TOLERANCE = 1e-40  # for rounding, relative to the larger side or to 1


def rel_entr(a, b):
    return a * mp.ln(a / b) if a else mp.zero


OPERATIONS = {name: getattr(operator, name) for name in ("add", "sub", "mul", "neg", "pow", "abs")} | {
    "div": operator.truediv,
    "min": min,
    "max": max,
    "log2": lambda x: mp.log(x, 2),
    "rel_entr": rel_entr,
    "kl": lambda p, q: rel_entr(p, q) + rel_entr(1 - p, 1 - q),
    "h": lambda p: -rel_entr(p, 1) - rel_entr(1 - p, 1),
}
COMPARISONS = {
    "<=": operator.le,
    "<": operator.lt,
    ">=": operator.ge,
    ">": operator.gt,
    "==": operator.eq,
    "!=": operator.ne,
}


class Counterexample(Exception):
    """The statement fails at the point drawn."""


@dataclass
class Outcome:
    verdict: str = "unproved"
    drawn: int = 0  # points tried, whether or not they met the conditions


def evaluate(term: Term, point: dict):
    def visit(node: Term, args: list):
        if node.op == "number":
            return mp.mpf(int(node.label.p)) / int(node.label.q)
        if node.op == "variable":
            return point[node.label]
        value = (OPERATIONS.get(node.op) or getattr(mp, node.op))(*args)
        if not hasattr(value, "_mpf_") or not mp.isfinite(value):
            raise ValueError("not a real number")
        return value

    return fold(term, visit)


def meets(link: Term, point: dict) -> bool:
    sides = [evaluate(side, point) for side in link.args]
    return mp.isint(*sides) if link.op == "integer" else COMPARISONS[link.label[0]](*sides)


def clearly_fails(link: Term, point: dict) -> bool:
    left, right = (evaluate(side, point) for side in link.args)
    return not COMPARISONS[link.label[0]](left, right) and abs(left - right) > TOLERANCE * max(1, abs(left), abs(right))


def bounds(unknown: Term, conditions: list[Term], point: dict) -> tuple:
    """The tightest bounds that the conditions state in terms of the variables drawn so far; None for no bound."""
    lower, upper = [], []
    for link in conditions:
        if link.op == "chain" and link.label != ("!=",):
            small, large = link.args[::-1] if ">" in link.label[0] else link.args
            for side, other, found in ((large, small, lower), (small, large, upper)):
                if side is unknown and other.free <= point.keys():
                    if link.label == ("==",):
                        return (evaluate(other, point),) * 2
                    found.append(evaluate(other, point))
    return max(lower, default=None), min(upper, default=None)


def draw_value(data: st.DataObject, unknown: Term, conditions: list[Term], point: dict):
    low, high = bounds(unknown, conditions, point)
    if low is not None and low == high:
        return low
    assume(all(end is None or abs(end) < sys.float_info.max for end in (low, high)))
    if Term("integer", (unknown,)) in conditions:
        strategy, ends = st.integers, [None if x is None else int(f(x)) for f, x in ((mp.ceil, low), (mp.floor, high))]
    else:
        strategy, ends = finite_floats, [None if x is None else float(x) + 0.0 for x in (low, high)]
    assume(None in ends or ends[0] <= ends[1])
    return mp.mpf(data.draw(strategy(*ends)))


def finite_floats(low: float | None, high: float | None) -> st.SearchStrategy[float]:
    return st.floats(low, high, allow_nan=False, allow_infinity=False)


def attack(statement: Statement) -> Outcome:
    outcome = Outcome()
    parts = list(subterms(*statement.conditions, statement.claim))
    if any(part.sort == "d" or part.op in ("entry", "extended") for part in parts):
        return outcome
    conditions = [link for condition in statement.conditions for link in links(condition)]
    defined = {link.args[0] for link in conditions if link.label == ("==",)}
    unknowns = sorted((part for part in parts if part.op == "variable"), key=lambda part: part in defined)

    @settings(
        max_examples=EXAMPLES,
        derandomize=True,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(st.data())
    def holds(data: st.DataObject) -> None:
        outcome.drawn += 1
        point = {}

        def fails() -> bool:
            return any(clearly_fails(link, point) for link in links(statement.claim))

        try:
            for unknown in unknowns:
                point[unknown.label] = draw_value(data, unknown, conditions, point)
            assume(all(meets(link, point) for link in conditions))
            failed = fails() and mp.workdps(SECOND_LOOK_DIGITS)(fails)()
        except (ArithmeticError, ValueError, MemoryError):
            assume(False)
        if failed:
            outcome.verdict = "refuted"
            raise Counterexample

    with mp.workdps(DIGITS), suppress(Counterexample, Unsatisfiable):
        holds()
    return outcome


if __name__ == "__main__":
    print(json.dumps({"verdict": attack(read_statement(sys.argv[1])).verdict}))
