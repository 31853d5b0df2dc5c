"""From the solution of a problem about forms back to the goal from which it was read."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count

from proofcheck.kernel.algebra.signs import NULL, POSITIVE, SPELLED
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import ONE, ZERO, Term, relation, variable
from proofcheck.prove.plans import EVIDENT, Plan, is_evident

from .forms import degree
from .reading import Derived, Reading
from .solutions import Solution
from .summands import Step, Summand, added, divided, multiplied, null, written
from .writing import Writer


def proof_of(goal: Goal, reading: Reading, solution: Solution, taken: frozenset[str]) -> Step:
    """For a goal whose gap is the polynomial that was read. The `taken` names are not used for new letters."""
    unknowns, problem = reading.unknowns, solution.problem
    writer = Writer([written(form, unknowns) for form in reading.coordinates], goal.hypotheses, _letters(taken))
    step = _with_equations(reading, (writer.term(problem.target), writer.step(solution)))
    for fact in reversed(reading.facts):
        if problem.sides or problem.equations or _is_coordinate(fact, reading):
            link = relation(written(fact.form, unknowns), SPELLED[fact.signs], ZERO)
            if not is_evident(Goal(goal.hypotheses, link)):
                step = Plan("have", (link,), (_derivation(fact, reading), step))
    return step


def _letters(taken: frozenset[str]) -> Iterator[Term]:
    names = (letter + (f"_{k}" if k else "") for k in count() for letter in "uvwpqrst")
    return (variable(name) for name in names if name not in taken)


def _is_coordinate(fact: Derived, reading: Reading) -> bool:
    return degree(fact.form) == 1 and any((fact.form % form).is_zero() for form in reading.coordinates)


def _nulls(derived: Derived, reading: Reading, sign: int) -> list[Summand]:
    used = ((e, q) for e, q in zip(reading.equations, derived.cofactors) if q)
    return [null(written(e, reading.unknowns), written(q * sign, reading.unknowns)) for e, q in used]


def _derivation(fact: Derived, reading: Reading) -> Step:
    """Of a condition in which an equation was used up."""
    if fact.signs != NULL:
        own = multiplied([(written(form, reading.unknowns), EVIDENT) for form in (fact.scale, fact.origin)])
        return added([own, *_nulls(fact, reading, 1)])
    term = written(fact.form, reading.unknowns)
    step: Step = EVIDENT
    for sign, symbol in ((1, ">="), (-1, "<=")):
        step = Plan("have", (relation(term, symbol, ZERO),), (added(_nulls(fact, reading, sign)), step))
    return step


def _with_equations(reading: Reading, solved: Summand) -> Step:
    """The polynomial differs from the problem's target by the equations that were used up, and by a factor."""
    target, nulls = reading.target, _nulls(reading.target, reading, -1)
    step = added([solved, *nulls]) if nulls else solved[1]
    if (scale := written(target.scale, reading.unknowns)) is ONE:
        return step
    return added([divided((scale, EVIDENT), written(target.origin, reading.unknowns), target.signs == POSITIVE, step)])
