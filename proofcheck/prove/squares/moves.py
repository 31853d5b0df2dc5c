"""The methods in their order, and the proof that a sum of squares gives."""

from __future__ import annotations

from collections.abc import Iterator
from math import prod

from proofcheck.kernel.algebra.signs import difference
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import ONE, TWO, ZERO, Term, rational, relation
from proofcheck.prove.goal_state import GoalState
from proofcheck.prove.moves.inverting import inversions
from proofcheck.prove.plans import EVIDENT, Draft, Move, Plan, is_evident

from .decompositions import Part, Squares, blocks_of, by_any_squares, by_short_squares, zeros_of
from .forms import Problem, problem_of, product
from .orderings import by_ordering

MAX_GOALS = 4  # for each link that the search was given
MAX_MULTIPLIER = 2  # the highest power of the coordinates' sum by which the target is multiplied


def square_moves(state: GoalState) -> Iterator[Move]:
    """One radical is better raised away than kept as an unknown, though that leaves a goal which looks heavy."""
    if sum(atom.radicand is not None and not atom.constant for atom, _ in state.poly.generators) == 1:
        for plan, *_ in inversions(state):
            if isinstance(plan, Plan) and plan.rule == "increasing":
                raised = GoalState(Draft(state.goal, plan).goal, state.search)
                yield from (move._replace(plan=plan._replace(then=(move.plan,))) for move in _as_it_stands(raised))
    yield from _as_it_stands(state)


def _as_it_stands(state: GoalState) -> Iterator[Move]:
    search = state.search
    if search.squared[search.originals[0]] >= MAX_GOALS or (problem := problem_of(state)) is None:
        return
    search.squared[search.originals[0]] += 1
    zeros = zeros_of(problem)
    for multiplier, multiple in _multiples(problem):
        blocks = blocks_of(multiple)
        for method in (by_short_squares, by_any_squares):
            if found := method(multiple, blocks, zeros, search):
                yield from _moves(state, multiple, multiplier, found)
                if not state.strict:
                    return
        if multiplier is ONE and not state.strict and (plan := by_ordering(problem, search)):
            yield Move(plan, weight=-20)
            return


def _multiples(problem: Problem) -> Iterator[tuple[Term, Problem]]:
    """A non-negative form need not be a sum of squares, but some multiple of it may be."""
    unknowns = problem.target.context().gens()
    power = 1 if problem.signed == len(unknowns) else 2
    norm = sum((y**power for y in unknowns[1:]), unknowns[0] ** power)
    yield ONE, problem
    for k in range(1, MAX_MULTIPLIER // power + 1):
        yield product([problem.term(norm)] * k), problem._replace(target=problem.target * norm**k)
    if problem.sides and (signed := [y for y in unknowns[: problem.signed] if problem.term(y) is not ONE]):
        monomial = prod(signed[1:], start=signed[0])
        yield problem.term(monomial), problem._replace(target=problem.target * monomial)


def _factors(problem: Problem, part: Part) -> list[Term]:
    """Each is plainly not negative."""
    base = problem.term(part.base)
    factors = [rational(part.weight), *problem.factors(part.monomial.monoms()[0]), problem.term(part.side)]
    return [factor for factor in (*factors, base if base is ONE else base**TWO) if factor is not ONE]


def _moves(state: GoalState, problem: Problem, multiplier: Term, found: Squares) -> Iterator[Move]:
    """Show that the multiple of the goal's numerator is the sum of the parts, and leave the rest to the search."""
    parts = [_factors(problem, part) for part in found.parts]
    if state.strict:
        parts.sort(key=lambda factors: not is_evident(Goal(state.hypotheses, relation(product(factors), ">", ZERO))))
    plan: Plan | None = None
    for zero in found.zeros:
        plan = Plan("parts", (problem.term(zero),), (None, plan))
    for place, factors in reversed(list(enumerate(parts))):
        sign = relation(product(factors), ">" if state.strict and not place else ">=", ZERO)
        own = EVIDENT if is_evident(Goal(state.hypotheses, sign)) else Plan("product", (tuple(factors),))
        plan = Plan("parts", (product(factors),), (own, plan))
    if multiplier is ONE and not state.context.normal(difference(state.goal.conclusion)[0]).bottom:
        yield Move(plan or EVIDENT, weight=-20)
    else:
        fact = relation(product([multiplier, state.poly.term]), state.relation, ZERO)
        yield Move(Plan("have", (fact,), (plan, None)), weight=-20)
