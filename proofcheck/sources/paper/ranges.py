"""Conditions written in a display. Unlike a directive's, they need not be all the hypotheses, or be meant as any."""

import re
from collections.abc import Iterator, Sequence

from proofcheck.kernel.language.terms import Statement, Term, variable
from proofcheck.sources.rows import Alternative, needing
from proofcheck.sources.symbols import is_unbounded_in, symbols_in
from proofcheck.syntax.layout import Chain

_COUNTS = re.compile(r"(?:[dijklmntKMNT]|ell)(?:_.*)?")
_STRICT = {"<=": "<", ">=": ">"}


def bounded(written: Statement) -> set[str]:
    """The symbols that they give a range. A `where c = ...` gives none."""
    bounds = [term for term in written.conditions if term.op == "chain" and "==" not in term.label]
    return {side.label for bound in bounds for side in bound.args if side.op == "variable"}


def doubt(chain: Chain, written: Statement, directed: frozenset[str]) -> str:
    """Why the link may not be claimed wherever they hold. Directives speak of the `directed` symbols."""
    claim, inside = written.claim, symbols_in(written.claim)
    tied = [names for names in map(symbols_in, written.conditions) if not set(names).isdisjoint(inside)]
    if thresholds := sorted({name for names in tied for name in names} - {*inside, *directed}):
        return needing(thresholds)  # as in "for t >= t_0"
    is_list = chain.ranges or any(group[0].text in ("with", "where") for group in chain.conditions)
    fixes_a_value = claim.label == ("==",) and not all(map(symbols_in, claim.args))
    if is_list and any(fixes_a_value or is_unbounded_in(name, claim) for name in inside if name not in directed):
        return "it may be one of a list of constraints"
    return ""


def alternatives(statement: Statement, written: Sequence[Term], directed: frozenset[str]) -> Iterator[Alternative]:
    """Authors leave it unsaid that n is an integer, and that 0 log 0 is 0."""
    claim, conditions = statement.claim, statement.conditions
    counts = sorted(name for name in claim.free - directed if _COUNTS.fullmatch(name))
    whole = [Term("integer", (variable(name),)) for name in counts]
    if written and not set(whole) <= set(conditions):
        reason = f"it may hold for whole values of {', '.join(counts)}"
        yield Alternative(Statement(claim, (*conditions, *whole)), reason)
    if (inner := tuple(_strict(term) if term in written else term for term in conditions)) != conditions:
        reason = "it may be undefined only at an end of its range, where a limit may be meant"
        yield Alternative(Statement(claim, inner), reason, verdicts=("undefined",))


def _strict(condition: Term) -> Term:
    if condition.op != "chain":
        return condition
    return Term("chain", condition.args, tuple(_STRICT.get(sign, sign) for sign in condition.label))
