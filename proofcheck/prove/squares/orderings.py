"""Difference substitution: in each order of its coordinates, write a form in their differences.

If no coefficient is then negative, that case is done. Otherwise the differences are ordered in their turn.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate

from flint import fmpq_mpoly

from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import ZERO, Term, relation, variable
from proofcheck.prove.goal_state import SearchState
from proofcheck.prove.plans import EVIDENT, Plan, instance

from .forms import Problem, is_plainly_positive

MAX_COORDINATES = 5
MAX_DEPTH = 4
MAX_CASES = 150
MAX_TERMS = 30_000  # in all cases together


class _Orderings:
    def __init__(self, problem: Problem, search: SearchState) -> None:
        self.search, self.cases, self.terms = search, 0, 0
        self.names = [variable(f"u{k}") for k in range(1, len(problem.coordinates) + 1)]
        self.general = problem._replace(coordinates=self.names)

    def cite(self, form: fmpq_mpoly, values: Sequence[Term], depth: int) -> Plan | None:
        """Show that the form is non-negative on the orthant, and so at these values."""
        self.cases, self.terms = self.cases + 1, self.terms + len(form)
        self.search.spend(len(form) / 400)
        if self.cases > MAX_CASES or self.terms > MAX_TERMS:
            return None
        proof = EVIDENT if is_plainly_positive(form, len(values)) else self._ordered(form, [0], depth)
        if proof is None:
            return None
        goal = Goal(tuple(relation(u, ">=", ZERO) for u in self.names), relation(self.general.term(form), ">=", ZERO))
        plan = instance(goal, {u.name: value for u, value in zip(self.names, values)})
        return plan._replace(then=(proof, *[None] * (2 * len(values) + 1)))

    def _ordered(self, form: fmpq_mpoly, order: list[int], depth: int, place: int = 0) -> Plan | None:
        """`order` lists the first coordinates, least first. The next one is known to lie above `place` of them."""
        if depth == 0 or form(*[1] * len(self.names)) < 0:
            return None
        if (new := len(order)) == len(self.names):
            sums = dict(zip(order, accumulate(form.context().gens())))
            rising = [self.names[k] for k in order]
            gaps = [rising[0], *(high - low for low, high in zip(rising, rising[1:]))]
            return self.cite(form.compose(*(sums[k] for k in range(new))), gaps, depth - 1)
        below = self._ordered(form, [*order[:place], new, *order[place:]], depth)
        if below is None or place == new:
            return below
        above = self._ordered(form, order, depth, place + 1)
        return above and Plan("split", (self.names[new] - self.names[order[place]], ("<=", ">=")), (below, above))


def by_ordering(problem: Problem, search: SearchState) -> Plan | None:
    """A plan that leaves the goal with the fact that the target is not negative. It uses no sides and no equations."""
    if problem.signed < len(problem.coordinates) or problem.signed > MAX_COORDINATES:
        return None
    return _Orderings(problem, search).cite(problem.target, problem.coordinates, MAX_DEPTH)
