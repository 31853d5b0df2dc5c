"""The methods for a problem about forms, in their order."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from math import comb, factorial
from typing import NamedTuple

from proofcheck.kernel.algebra.rings import factors_of
from proofcheck.kernel.algebra.signs import ANY
from proofcheck.prove.goal_state import SearchState

from .forms import Form, Problem
from .orderings import by_ordering, choices
from .shapes import Shape
from .short import by_completing_squares, by_means, by_short_squares
from .solutions import Factored, Plain, Solution
from .substitutions import by_ratios, by_slack

MAX_MONOMIALS = 6000  # of the degree of an identity
MAX_DEPTH = 5  # of orders within orders
MAX_REMEMBERED = 300  # outcomes


class Limits(NamedTuple):
    entries: int  # in the Gram matrices of a semidefinite programme
    numbers: int  # in its equations
    extra: int  # the degree of the multiplier
    orders: int  # that no symmetry exchanges
    terms: int  # of the target, in all orders together
    cones: int  # in orders within orders


LIMITS = (  # for each effort
    Limits(0, 0, 0, 6, 3000, 0),
    Limits(5000, 150_000, 1, 24, 6000, 30),
    Limits(18_000, 1_200_000, 2, 24, 15_000, 80),
    Limits(50_000, 6_000_000, 4, 120, 25_000, 160),
)

Method = Callable[[Problem], Solution | None]

_remembered: dict[tuple[str, str], Solution | None] = {}  # each effort repeats the lower ones


def solve(problem: Problem, search: SearchState, effort: int) -> Solution | None:
    def any_way(rest: Problem) -> Solution | None:
        if rest.fails:
            return None
        loose = rest.loosened()
        is_loose = (rest.cutting or rest.equations) and rest.target and not loose.fails
        for lower in range(effort + 1):
            for each in [loose, rest] if is_loose else [rest]:
                if found := next(filter(None, _Methods(search, lower).attempts(each)), None):
                    return found
        return None

    return _factored(problem, any_way)


def _plain(problem: Problem) -> Solution | None:
    holds = problem.is_plainly_positive if problem.strict else problem.is_plain
    return Plain(replace(problem, sides=(), equations=())) if holds(problem.target) else None


def _factored(problem: Problem, method: Method) -> Solution | None:
    """Factors whose sign is plain are set aside first."""
    if (found := _plain(problem)) or not problem.target:
        return found or method(problem)
    known: list[tuple[Form, int]] = []
    rest = problem.target
    for base, power in factors_of(problem.target)[1]:
        if not _plain(replace(problem, target=base)):
            power = 0 if problem.strict else power - power % 2
        if power:
            known.append((base, power))
            rest /= base**power
    if not known or rest.is_constant() and rest.leading_coefficient() < 0:
        return method(problem)
    smaller = replace(problem, target=rest)
    found = _plain(smaller) or method(smaller)
    return found and Factored(replace(found.problem, target=problem.target), known, found)


def _once(name: str, problem: Problem, method: Callable[[], Solution | None]) -> Solution | None:
    if (name, problem.key) not in _remembered:
        found = method()
        if len(_remembered) >= MAX_REMEMBERED:
            _remembered.clear()
        _remembered[name, problem.key] = found
    return _remembered[name, problem.key]


class _Methods:
    def __init__(self, search: SearchState, effort: int) -> None:
        self.search, self.effort, self.limits = search, effort, LIMITS[effort]
        self.cones_left = self.limits.cones

    def attempts(self, problem: Problem) -> Iterator[Solution | None]:
        """The cheapest first, and among those the ones whose proofs are the shortest."""
        if self.effort == 0:
            yield _once("short", problem, lambda: by_short_squares(problem, self.search))
            yield by_completing_squares(problem)
            yield _once("orders", problem, lambda: self._ordered(problem, _plain))
            return
        again = partial(solve, search=self.search, effort=self.effort)
        yield self._squares(problem, 0) if self.effort == 1 else None
        yield by_ratios(problem, again)
        yield by_slack(problem, again)
        yield self._ordered(problem, partial(self._cone, extra=0))
        yield self._means(problem)
        yield self._squares(problem, 0)
        yield _once(f"deep {self.effort}", problem, lambda: self._deeper(problem, MAX_DEPTH))
        for extra in range(1, self.limits.extra + 1):
            yield self._squares(problem, extra)
            yield self._ordered(problem, partial(self._cone, extra=extra)) if extra < self.effort else None

    def _means(self, problem: Problem) -> Solution | None:
        return _once("means", problem, lambda: by_means(problem, self.search))

    def _squares(self, problem: Problem, extra: int) -> Solution | None:
        shape = Shape(problem, extra)
        count = comb(shape.degree + problem.size - 1, shape.degree)
        if count > MAX_MONOMIALS or extra % 2 and set(problem.signs) == {ANY} and not problem.sides:
            return None
        if (key := (f"squares {extra}", problem.key)) in _remembered:
            return _remembered[key]
        self.search.spend(count / 1000, algebra=False)
        entries = sum(len(family.halves) ** 2 for family in shape.families)
        if entries > self.limits.entries or entries * count / len(problem.symmetries) > self.limits.numbers:
            return None
        from .gram import by_any_squares  # an easy statement does not wait for NumPy

        return _once(key[0], problem, lambda: by_any_squares(shape, self.search))

    def _ordered(self, problem: Problem, method: Method, last_only: bool = False) -> Solution | None:
        def charged(cone: Problem) -> Solution | None:
            self.search.spend(0.01 + len(cone.target) / 1000, algebra=False)
            return method(cone)

        most = min(self.limits.orders * len(problem.symmetries), LIMITS[-1].orders)
        few = [units for units in choices(problem) if factorial(len(units)) <= most][-1 if last_only else 0 :]
        return next(filter(None, (by_ordering(problem, units, charged, self.limits.terms) for units in few)), None)

    def _cone(self, problem: Problem, extra: int) -> Solution | None:
        return _factored(problem, lambda it: None if it.fails else self._means(it) or self._squares(it, extra))

    def _deeper(self, problem: Problem, depth: int) -> Solution | None:
        """Orders within orders."""

        def within(cone: Problem) -> Solution | None:
            self.cones_left -= 1
            if self.cones_left < 0 or cone.target(*[1] * cone.size) < 0:
                return None
            return _plain(cone) or self._means(cone) or self._deeper(cone, depth - 1)

        is_orthant = not problem.equations and not problem.cutting and ANY not in problem.signs
        return self._ordered(problem, within, last_only=True) if depth and is_orthant else None
