"""Points that seem to meet conditions on infinitely many values. The search takes a few; a proof must follow."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress

from flint import fmpq

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Point
from proofcheck.kernel.language.terms import FALSE, TRUE, Statement, Term, deep_recursion, links, rational
from proofcheck.kernel.points import left_to_prove
from proofcheck.numeric.evaluator import Evaluator
from proofcheck.numeric.regions import region_of
from proofcheck.numeric.unrolling import Choices, Unroller, decided, formulas_in

from .candidates import Candidate
from .layouts import PLANS, Plan
from .search import Found
from .simple import Shapes, look_for_example, try_simple
from .tables import TableAttack

FINE_STEPS = [rational(fmpq(7, 6) ** power) for power in range(-24, 24)]


def _seems_met(condition: Term) -> bool:
    """At many more values than the search took, since a proof that is bound to fail costs far more."""
    unroller = Unroller(Statement(TRUE), {}, 1000, Choices())
    unroller.sampling, unroller.steps = True, FINE_STEPS
    with suppress(Rejected):
        return all(decided(link) is not FALSE for link in unroller.conditions(condition, {}))
    return True


class Proposer(TableAttack):
    """Where another search would ask the kernel for its verdict, this one asks only what is left to prove."""

    found: Candidate | None = None

    def __init__(self, statement: Statement, seed: int, seconds: float, example: bool, known: list[Point]) -> None:
        """The `known` points are passed over."""
        super().__init__(statement, seed, seconds, example)
        self.example, self.known = example, known
        self.wanted = {"holds", "violated"} if example else {"violated", "tie"}

    def confirm(self, point: Point) -> bool:
        self.tally.spend(300)
        with suppress(Rejected):
            conditions, claim = left_to_prove(self.statement, point)
            if FALSE in conditions or point in self.known:
                return False
            broken = [place for place, link in enumerate(links(claim) if claim else ()) if decided(link) is FALSE]
            if (self.example or broken) and (formulas_in(point) or all(map(_seems_met, conditions))):
                self.found = Candidate(point, "admissible") if self.example else Candidate(point, "violated", broken[0])
                raise Found
        return False

    def try_plans(self, shapes: Shapes, plans: Sequence[Plan], work: int) -> None:
        for problem in shapes.small(3, 3000, plans):
            try_simple(self, Evaluator(region_of(problem), self.tally), work)


def proposals(
    statement: Statement, fixed: Point, seed: int, seconds: float, example: bool, effort: int = 1
) -> Iterator[Candidate]:
    """At most one example, or one violation, that has the `fixed` values and formulas. An `effort` of 0 is a glance.

    A formula may hold the statement's own variables. Conditions on all the values of its family are not looked at.
    """
    search = Proposer(statement, seed, seconds, example, [])
    with deep_recursion(), search.running():
        if example:
            look_for_example(search, fixed, sampling=True)
        elif effort:
            search.round(Shapes(statement, search.tally, fixed, sampling=True), effort)
        else:
            search.try_plans(Shapes(statement, search.tally, fixed, sampling=True), PLANS[:3], 3000)
    return iter([search.found] if search.found else [])


def plain_proposal(statement: Statement, seed: int, example: bool, plan: Plan, known: list[Point]) -> Candidate | None:
    """A new one at a plain point, where a proof is easiest and sampling is least misleading."""
    search = Proposer(statement, seed, math.inf, example, known)
    with deep_recursion(), search.running():
        search.try_plans(Shapes(statement, search.tally, claim=not example, sampling=True), [plan], 60_000)
    return search.found
