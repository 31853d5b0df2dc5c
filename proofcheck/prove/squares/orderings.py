"""Difference substitution: in each order of some coordinates, a form is written in their differences.

That moves the points at which coordinates are equal to the corners of a new orthant, where a zero is plain to see.
Orders that a symmetry exchanges give the same problem.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, permutations
from math import factorial

from proofcheck.kernel.algebra.signs import ANY, NON_NEGATIVE

from .forms import Form, Problem
from .solutions import Cases, Cone, Fork, Solution

Order = tuple[int, ...]  # of coordinates, least first
Solver = Callable[[Problem], Solution | None]


def choices(problem: Problem) -> Iterator[dict[int, int]]:
    """Coordinates that are worth ordering, each with the unit in which it is measured."""
    orbits = [sorted({p[k] for p in problem.symmetries}) for k in range(problem.size)]
    signed = [k for k, sign in enumerate(problem.signs) if sign != ANY and problem.target.degrees()[k] > 0]
    inner = next((point for point in problem.zeros if all(point[k] for k in signed)), (1,) * problem.size)
    for some in dict.fromkeys(map(tuple, [max(orbits, key=len), *([] if problem.equations else [signed])])):
        if len(some) > 1:
            is_symmetric = list(some) in orbits
            yield {k: 1 if is_symmetric else inner[k] for k in some}


def by_ordering(problem: Problem, units: dict[int, int], solve: Solver, most_terms: int) -> Cases | None:
    """The kernel must read the new target once for each order, so there is a limit on its terms in all of them."""
    gens, cones = problem.ring.gens(), dict[Order, Cone]()
    scaled = {k: gens[k] / unit for k, unit in units.items()}
    group = [p for p in problem.symmetries if all(units.get(p[k]) == unit for k, unit in units.items())]
    for order in permutations(units):
        if order in cones:
            continue
        smaller = _in_differences(problem, order, units)
        if len(smaller.target) * factorial(len(units)) > most_terms or (solution := solve(smaller)) is None:
            return None
        for p in group:
            values = [gens[p[k]] for k in range(problem.size)]
            for place, gap in zip(units, _gaps([scaled[p[k]] for k in order])):
                values[place] = gap
            cones.setdefault(tuple(p[k] for k in order), Cone(values, solution))
    first, *others = units
    return Cases(problem, _sorting([first], others, 0, scaled, cones))


def _gaps(rising: Sequence[Form]) -> list[Form]:
    return [rising[0], *(high - low for low, high in pairwise(rising))]


def _in_differences(problem: Problem, order: Order, units: dict[int, int]) -> Problem:
    """The least coordinate and the gaps take the places of those that were ordered."""
    gens = problem.ring.gens()
    images, signs, total = list(gens), list(problem.signs), 0 * gens[0]
    for k, place in zip(order, units):
        total += gens[place]
        images[k], signs[place] = total * units[k], problem.signs[k] if k == order[0] else NON_NEGATIVE
    return problem.substituted(images, signs)


def _sorting(
    order: list[int], rest: list[int], place: int, scaled: dict[int, Form], cones: dict[Order, Cone]
) -> Fork | Cone:
    """Insertion sort, as a tree of comparisons. The next coordinate is known to lie above `place` of the sorted."""
    if not rest:
        return cones[tuple(order)]
    below = _sorting([*order[:place], rest[0], *order[place:]], rest[1:], 0, scaled, cones)
    if place == len(order):
        return below
    return Fork(scaled[rest[0]] - scaled[order[place]], below, _sorting(order, rest, place + 1, scaled, cones))
