"""Most goals that the strategies try are false or undefined, and plainly so."""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache
from math import inf

from proofcheck.falsify.layouts import PLANS
from proofcheck.falsify.search import FAILURES, PointSearch
from proofcheck.falsify.simple import Shapes, simple_positions
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import Statement, Term, subterms
from proofcheck.kernel.points import judge
from proofcheck.numeric.coordinates import Position
from proofcheck.numeric.evaluator import Evaluator
from proofcheck.numeric.regions import region_of

from .shapes import aggregates_in

_FINITE = ("entry", "sum", "prod", "range", "all", "maximum", "minimum")
WORK = 4000  # of the evaluator, for one goal


@lru_cache(maxsize=1 << 12)
def fails_at_a_glance(goal: Goal) -> bool:
    """As `falsify.glance`, but no one will read the point, so no time goes into making it simple."""
    search = PointSearch(Statement(goal.conclusion, goal.hypotheses), 0, inf)
    with search.running():
        for problem in Shapes(search.statement, search.tally).small(3, plans=PLANS[:3]):
            evaluator = Evaluator(region_of(problem), search.tally)
            for position in simple_positions(evaluator, search.random, max(3, WORK // (2 * evaluator.cost))):
                status = evaluator.evaluate(position).status
                is_doubtful = status in FAILURES or status != "outside" and not position
                if status == "violated" or is_doubtful and _is_failure(search, evaluator, position) or search.point:
                    return True
    return search.point is not None


@lru_cache(maxsize=1 << 12)
def _is_finite(term: Term) -> bool:
    """Whether it speaks of nothing but families and their sums over ranges."""
    return all(part.operator.scalar or part.op in _FINITE for part in subterms(term))


def fails_with_sums(goal: Goal) -> bool:
    """For a comparison of two terms that themselves hold sums, on which each strategy would be tried in vain."""
    is_fit = aggregates_in(goal.conclusion) and all(map(_is_finite, (goal.conclusion, *goal.hypotheses)))
    with suppress(Rejected):
        return bool(is_fit) and fails_at_a_glance(goal)
    return False


def _is_failure(search: PointSearch, evaluator: Evaluator, position: Position) -> bool:
    """The kernel is asked, since a tie or a missing value may come from a lack of precision."""
    exact = [value for value in position if isinstance(value, Term)]
    if len(exact) < len(position):
        search.evaluate(evaluator, position)
        return False
    with suppress(Rejected):
        return judge(search.statement, evaluator.problem.point(evaluator.exact(exact))).outcome in FAILURES
    return False
