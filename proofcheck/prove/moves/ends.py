"""Moves for one variable, at the end of its interval where bisection got stuck."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

from flint import fmpq

from proofcheck.kernel.algebra.polynomials import Poly
from proofcheck.kernel.algebra.ratios import Ratio
from proofcheck.kernel.language.terms import Term, rational, substitute, variable
from proofcheck.prove.goal_state import GoalState
from proofcheck.prove.plans import Move, Plan
from proofcheck.prove.samples import Table
from proofcheck.prove.weights import own_weight

from .slopes import MAX_TERMS, bounds_on, ends_of
from .split_points import simple_between


def _near(x: Term, point: Term, side: int, plan: Plan | None) -> Plan:
    """Split at a point, and follow the plan on the side of the end."""
    return Plan("split", (x - point, (">", "==", "<")[::side]), (plan,))


def flat_end(state: GoalState) -> Iterator[Move]:
    """At an end where f has a zero of high order, differentiate until it is gone; then bisection works nearby."""
    side, context, x = state.stuck_end, state.context, variable(state.names[0])
    if not side or len((ends := ends_of(state, x.name))[side]) != 1:
        return
    (end, is_open), f, order = ends[side][0], Ratio(state.poly), 0
    while context.normal(substitute(f.term, {x.name: end})).is_zero:
        state.search.spend(len(f.top) / 40)
        f, order = context.slope(f, x.name), order + 1
        if order > 24 or len(f.top) > MAX_TERMS:
            return
    at = float(state.samples(end)[0])
    room = min([abs(float(state.samples(other)[0]) - at) / 2 for other, _ in ends[-side]] + [2])
    for width in (room / 2**k for k in range(12) if order):
        points = [state.samples(end)[0] + side * width * k / 8 for k in range(11)]
        if Table({x: points}, 11).sign(f.top) == side**order:
            point = rational(simple_between(*sorted((at + side * width * 0.7, at + side * width))))
            bounds = bounds_on(x, {side: [(end, is_open)], -side: [(point, False)]})
            plan = None
            for _ in range(order):  # the goals are g >= 0 for g = f, side f', f'', ..., and each g rises inwards
                plan = Plan(
                    "monotone", (x, bounds, (), (">" if side > 0 else "<") + "=" * (not is_open), 0), (plan, None)
                )
            yield Move(_near(x, point, side, plan), weight=own_weight(state) - 20)
            return


def _terms(poly: Poly) -> list[Poly]:
    """The polynomial's terms, with those that differ by a constant factor put together."""
    groups: dict[tuple[object, ...], Poly] = {}
    for (degrees, _), (number, monomial) in zip(poly.raw.terms(), poly.monomials()):
        key = tuple(int(degree) for (atom, _), degree in zip(poly.generators, degrees) if not atom.constant)
        groups[key] = groups.get(key, Poly.ZERO) + monomial.times(number)
    return list(groups.values())


def dominant_term(state: GoalState) -> Iterator[Move]:
    """Near an end one positive term may outweigh all the negative ones, and then each is compared with it alone."""
    side, x = state.stuck_end, variable(state.names[0])
    if not side or not 2 < len(terms := _terms(state.poly)) <= 40:
        return
    table = zip(map(float, state.samples(x)), *map(state.samples.values, terms))
    rows = sorted((row for row in table if all(v > 0 or v < 0 for v in row[1:])), key=lambda row: side * row[0])
    if len(rows) < 4:
        return
    top = max(range(len(terms)), key=lambda k: rows[0][k + 1])
    negative = [k for k in range(len(terms)) if rows[0][k + 1] < 0]
    count = 0
    for _, *values in rows:
        signs_stay = all((value < 0) == (k in negative) for k, value in enumerate(values))
        if not signs_stay or not all(values[top] > -2 * len(negative) * values[k] for k in negative):
            break
        count += 1
    if count < 3 or not 0 < len(negative) <= 12:
        return
    shares = [(terms[top].times(fmpq(1, len(negative))) + terms[k]).term for k in negative]
    plan = reduce(lambda rest, share: Plan("parts", (share,), (rest,)), shares[1:], Plan("parts", (shares[0],)))
    if count < len(rows):
        point = rational(simple_between(*sorted((rows[count - 3][0], rows[count - 1][0]))))
        plan = _near(x, point, side, plan)
    yield Move(plan, weight=own_weight(state) - 10)
