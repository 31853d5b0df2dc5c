"""An assumption is a list of extra conditions, so whatever rests on it must discharge them like any others.

Its fixed symbols are thereby safe: a lemma with N + 1 put for N asks for the clauses about N + 1, which nobody has.
"""

from collections.abc import Collection, Iterable, Mapping

from .language.terms import Statement, Term, links

REALS = Term("reals")


def closure(clauses: Iterable[Term], given: Iterable[Term], fixed: Collection[str]) -> tuple[Term, ...]:
    """Each clause, for all values of its variables that are not fixed and that meet `given`."""
    guards = [link for condition in given for link in links(condition)]
    closed = []
    for clause in (link for condition in clauses for link in links(condition)):
        universal = clause.free.difference(fixed)
        for guard in reversed(guards):
            if guard.free & universal or guard.free.issubset(fixed):
                clause = Term("implies", (guard, clause))
        for name in sorted(clause.free.difference(fixed), reverse=True):
            clause = Term("all", (REALS, clause), name)
        closed.append(clause)
    return tuple(closed)


def granting(statement: Statement, assumptions: Mapping[str, Iterable[Term]]) -> Statement:
    """What is really proved of a conditional claim: its statement, with the clauses among the conditions."""
    clauses = [clause for name in sorted(assumptions) for clause in assumptions[name]]
    return Statement(statement.claim, (*statement.conditions, *clauses))
