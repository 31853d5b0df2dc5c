"""Points whose outcome needs a proof, because a condition or the claim speaks of infinitely many values."""

from collections.abc import Iterator, Mapping
from itertools import chain, dropwhile, takewhile

from proofcheck.falsify.candidates import Candidate
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Point, Proof
from proofcheck.kernel.language.operators import APPROACH, LAW
from proofcheck.kernel.language.terms import Statement, subterms
from proofcheck.kernel.replay import goals_at
from proofcheck.prove.search import prove_goals

_QUICK_STEPS = 150


def needs_checks(statement: Statement) -> bool:
    infinite = ("interval", "onwards", "oriented", "function")
    parts = subterms(statement.claim, *statement.conditions)
    return any(part.op in infinite or part.sort in (APPROACH, LAW) for part in parts)


def proposed(statement: Statement, seed: int, seconds: float, examples: bool) -> Iterator[Candidate]:
    """Either the examples, or the points at which the statement seems to fail."""
    from proofcheck.falsify import functions, infinite, laws

    select = takewhile if examples else dropwhile
    return chain.from_iterable(
        select(lambda candidate: candidate.outcome == "admissible", source.candidates(statement, seed, seconds))
        for source in (functions, laws, infinite)
    )


def readings_of(point: Point, expected: str, statement: Statement) -> list[Candidate]:
    """What an author's witness may be meant to show."""
    count = len(statement.claim.signs)
    if expected == "refuted":
        return [Candidate(point, "violated", place) for place in range(count)]
    if expected == "undefined":
        return [Candidate(point, "undefined", place) for place in range(count + 1)]
    return [Candidate(point, "admissible")]


def confirmed(
    statement: Statement, candidate: Candidate, library: Mapping[str, Statement], seconds: float
) -> Proof | None:
    """A proof that the point is what it seems to be. It gets part of the time, since the next may be easier."""
    try:
        goals = goals_at(statement, *candidate)
    except Rejected:
        return None
    for steps in (_QUICK_STEPS, None):
        if proof := prove_goals(goals, {}, seconds / 3, steps=steps, library=library).proof:
            return Proof(candidate.outcome, (candidate.place,), proof.children)
    return None
