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

MAX_MONOMIALS = 4000  # of the degree of an identity
FEW_ENTRIES = 600  # so small a semidefinite programme is not worth thinning
MAX_DEPTH = 5  # of orders within orders
MAX_REMEMBERED = 300  # outcomes


class Limits(NamedTuple):
    entries: int  # in the Gram matrices of a semidefinite programme
    numbers: int  # in its equations
    extra: int  # the degree of the multiplier
    orders: int  # that no symmetry exchanges
    programmes: int  # the same, if each may need a semidefinite programme
    terms: int  # of the target, in all orders together
    cones: int  # in orders within orders


LIMITS = (  # for each effort
    Limits(0, 0, 0, 6, 0, 3000, 0),
    Limits(5000, 150_000, 1, 24, 6, 6000, 30),
    Limits(18_000, 1_200_000, 2, 24, 6, 15_000, 80),
    Limits(50_000, 6_000_000, 4, 120, 24, 25_000, 160),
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
    if found:
        return Factored(replace(found.problem, target=problem.target), known, found)
    return method(problem) if problem.equations else None  # a factor may be 0 wherever the rest is negative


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
            yield _once("orders", problem, lambda: self._ordered(problem, _plain, self.limits.orders))
            return
        again = partial(solve, search=self.search, effort=self.effort)
        yield self._squares(problem, 0) if self.effort == 1 else None
        yield by_ratios(problem, again)
        yield by_slack(problem, again)
        yield self._ordered(problem, lambda cone: _factored(cone, self._means), self.limits.orders)
        yield self._means(problem)
        yield self._squares(problem, 0)
        yield self._ordered(problem, partial(self._cone, extra=0), self.limits.programmes)
        yield _once(f"deep {self.effort}", problem, lambda: self._deeper(problem, MAX_DEPTH))
        for extra in range(1, self.limits.extra + 1):
            yield self._squares(problem, extra)
            if extra < self.effort:
                yield self._ordered(problem, partial(self._cone, extra=extra), self.limits.programmes)

    def _means(self, problem: Problem) -> Solution | None:
        return _once("means", problem, lambda: by_means(problem, self.search))

    def _squares(self, problem: Problem, extra: int) -> Solution | None:
        whole = Shape(problem, extra)
        count = comb(whole.degree + problem.size - 1, whole.degree)
        if count > MAX_MONOMIALS or extra % 2 and set(problem.signs) == {ANY} and not problem.sides:
            return None
        self.search.spend(count / 500, algebra=False)
        if (problem.cutting or problem.equations) and problem.target and whole.entries > FEW_ENTRIES:
            sparse = Shape(problem, extra, sparse=True)
            if 2 * sparse.entries < whole.entries and (found := self._programme(sparse)):
                return found
        return self._programme(whole)

    def _programme(self, shape: Shape) -> Solution | None:
        if shape.entries > self.limits.entries or shape.numbers > self.limits.numbers:
            return None
        from .gram import by_any_squares  # an easy statement does not wait for NumPy

        name = f"squares {shape.extra} {shape.sparse}"
        return _once(name, shape.problem, lambda: by_any_squares(shape, self.search))

    def _ordered(self, problem: Problem, method: Method, orders: int, last_only: bool = False) -> Solution | None:
        def charged(cone: Problem) -> Solution | None:
            self.search.spend(0.01 + len(cone.target) / 1000, algebra=False)
            return method(cone)

        most = min(orders * len(problem.symmetries), LIMITS[-1].orders)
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
        return self._ordered(problem, within, self.limits.orders, last_only=True) if depth and is_orthant else None
