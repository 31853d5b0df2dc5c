"""The methods for a problem about forms, in their order."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from math import comb, factorial

from proofcheck.kernel.algebra.rings import factors_of
from proofcheck.kernel.algebra.signs import ANY
from proofcheck.prove.goal_state import SearchState

from .forms import Form, Problem
from .orderings import MAX_ORDERS, by_ordering, choices
from .ratios import by_ratios
from .shapes import Shape
from .short import by_completing_squares, by_means, by_short_squares
from .solutions import Factored, Plain, Solution

MAX_MONOMIALS = 6000  # of the degree of an identity
# For each effort:
MAX_ENTRIES = (0, 5000, 18_000, 50_000)  # in the Gram matrices of a semidefinite programme
MAX_NUMBERS = (0, 150_000, 1_200_000, 6_000_000)  # in its equations
MAX_EXTRA = (0, 1, 2, 4)  # the degree of the multiplier
MAX_CONES = (12, 40, 100, 200)
FEW_ORDERS = 6  # with more that differ, squares make a shorter proof
MAX_REMEMBERED = 300

Method = Callable[[Problem], Solution | None]

_remembered: dict[tuple[str, str], Solution | None] = {}  # a brief search is often followed by a longer one


class Methods:
    def __init__(self, search: SearchState, effort: int) -> None:
        self.search, self.effort = search, effort

    def solve(self, problem: Problem) -> Solution | None:
        return self._factored(problem, self._any_way)

    def _any_way(self, problem: Problem) -> Solution | None:
        if problem.fails:
            return None
        loose = problem.loosened()
        is_loose = (problem.cutting or problem.equations) and problem.target and not loose.fails
        for effort in range(self.effort + 1):
            for each in [loose, problem] if is_loose else [problem]:
                if found := next(filter(None, self._attempts(each, effort)), None):
                    return found
        return None

    def _attempts(self, problem: Problem, effort: int) -> Iterator[Solution | None]:
        if effort == 0:
            yield self._once("short", problem, lambda it: by_short_squares(it, self.search))
            yield by_completing_squares(problem)
            yield self._once("orders", problem, lambda it: self._ordered(it, self._plain, FEW_ORDERS))
            return
        yield self._squares(problem, 0, min(effort, 1))
        yield by_ratios(problem, Methods(self.search, effort).solve)
        yield self._ordered(problem, partial(self._cone, extra=0, effort=effort))
        yield self._means(problem)
        yield self._squares(problem, 0, effort)
        yield self._once(f"deep {effort}", problem, _Descent(self, MAX_CONES[effort]).solve)
        for extra in range(1, MAX_EXTRA[effort] + 1):
            yield self._squares(problem, extra, effort)
            if extra < effort:
                yield self._ordered(problem, partial(self._cone, extra=extra, effort=effort))

    # Single methods

    def _once(self, name: str, problem: Problem, method: Method) -> Solution | None:
        if (name, problem.key) not in _remembered:
            found = method(problem)
            if len(_remembered) >= MAX_REMEMBERED:
                _remembered.clear()
            _remembered[name, problem.key] = found
        return _remembered[name, problem.key]

    def _plain(self, problem: Problem) -> Solution | None:
        self.search.spend(0.01 + len(problem.target) / 2000, algebra=False)
        holds = problem.is_plainly_positive if problem.strict else problem.is_plain
        return Plain(replace(problem, sides=(), equations=())) if holds(problem.target) else None

    def _factored(self, problem: Problem, method: Method) -> Solution | None:
        """Factors whose sign is plain are set aside first."""
        if (found := self._plain(problem)) or not problem.target:
            return found or method(problem)
        known: list[tuple[Form, int]] = []
        rest = problem.target
        for base, power in factors_of(problem.target)[1]:
            if not (problem.is_plainly_positive if problem.strict else problem.is_plain)(base):
                power = 0 if problem.strict else power - power % 2
            if power:
                known.append((base, power))
                rest /= base**power
        if not known or rest.is_constant() and rest.leading_coefficient() < 0:
            return method(problem)
        smaller = replace(problem, target=rest)
        found = self._plain(smaller) or method(smaller)
        return found and Factored(replace(found.problem, target=problem.target), known, found)

    def _means(self, problem: Problem) -> Solution | None:
        return self._once("means", problem, lambda it: by_means(it, self.search))

    def _squares(self, problem: Problem, extra: int, effort: int) -> Solution | None:
        shape = Shape(problem, extra)
        count = comb(shape.degree + problem.size - 1, shape.degree)
        if count > MAX_MONOMIALS or extra % 2 and set(problem.signs) == {ANY} and not problem.cutting:
            return None
        entries = sum(len(family.halves) ** 2 for family in shape.families)
        if entries > MAX_ENTRIES[effort] or entries * count / len(problem.symmetries) > MAX_NUMBERS[effort]:
            return None
        from .gram import by_any_squares  # an easy statement does not wait for NumPy

        return self._once(f"squares {extra}", problem, lambda _: by_any_squares(shape, self.search))

    def _ordered(self, problem: Problem, method: Method, most: int = MAX_ORDERS) -> Solution | None:
        few = (
            units
            for units in choices(problem)
            if factorial(len(units)) <= min(most * len(problem.symmetries), MAX_ORDERS)
        )
        return next(filter(None, (by_ordering(problem, units, method) for units in few)), None)

    def _cone(self, problem: Problem, extra: int, effort: int) -> Solution | None:
        return self._factored(problem, lambda it: self._means(it) or self._squares(it, extra, effort))


class _Descent:
    """Orderings within orderings, of a limited number of cones."""

    def __init__(self, methods: Methods, cones: int) -> None:
        self.methods, self.left = methods, cones

    def solve(self, problem: Problem, depth: int = 5) -> Solution | None:
        if problem.equations or problem.cutting or ANY in problem.signs or depth == 0:
            return None
        units = list(choices(problem))[-1:]
        return by_ordering(problem, units[0], partial(self._cone, depth=depth - 1)) if units else None

    def _cone(self, problem: Problem, depth: int) -> Solution | None:
        self.left -= 1
        if self.left < 0 or problem.target(*[1] * problem.size) < 0:
            return None
        return self.methods._plain(problem) or self.methods._means(problem) or self.solve(problem, depth)
