"""The attack on random variables: many small spaces at plain points, a few in depth, and then longer ones."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import TypeVar

from proofcheck.kernel.language.terms import Term, subterms
from proofcheck.numeric.evaluator import Evaluator
from proofcheck.numeric.problem import Problem
from proofcheck.numeric.random_terms import declared
from proofcheck.numeric.regions import region_of
from proofcheck.symbolic.simplify import folded

from .layouts import Plan
from .simple import Shapes, try_simple
from .stages import WORK, Attack

T = TypeVar("T")
COPIES, REPEATS = Plan(own=True, tied=True), Plan(tied=True)  # independent copies of one law; one variable, repeated
SKIMMED = 512
SIZES = (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 20, 40, 80)  # above the least


class TableAttack(Attack):
    """An attack that also makes the choices which the sizes leave open: the space, and the values of indices."""

    def round(self, shapes: Shapes, effort: int) -> None:
        if effort == 0:
            self.brief_round(shapes)
            return
        if not shapes.core.is_random:
            super().round(shapes, effort)
            self.try_drawn(shapes, WORK * effort // 4)
            return
        small = [self.try_plain(problem) for problem in self.within(WORK * effort * 3 // 2, shapes.small(3 + effort))]
        self.try_drawn(shapes, WORK * effort)
        if effort > 1 and len(declared(self.statement, "discrete")) > 3:
            self.try_drawn(shapes, WORK * effort, Plan(reach="gates"))
        seen = set()
        for problem in self.within(WORK * effort, (problem for problem in small if problem.keys)):
            self.try_in_depth(problem, WORK // 4, effort)
            seen.add(problem)
        for plan in (COPIES, REPEATS) if shapes else ():
            longer = (problem for problem in _longer(shapes, plan) if problem not in seen)
            for problem in self.within(WORK * effort // (1 if plan is COPIES else 4), longer):
                self.try_in_depth(problem, WORK // 10, 0)

    def brief_round(self, shapes: Shapes) -> None:
        """For what is proved already: a few of the smallest problems, and one descent in the first that has room."""
        small = [self.try_plain(problem) for problem in self.within(WORK // 4, shapes.small(3))]
        self.try_drawn(shapes, WORK // 10)
        for problem in [problem for problem in small if problem.keys][:1]:
            self.screen(Evaluator(region_of(problem), self.tally), WORK // 10)

    def within(self, work: int, items: Iterable[T]) -> Iterator[T]:
        """Until that much more work is done. The next item is not even made then."""
        limit = self.tally.work + work
        for item in items:
            yield item
            if self.tally.work >= limit:
                return

    def try_plain(self, problem: Problem) -> Problem:
        """The plainest values, and a few hundred others in floats."""
        from .screen import Screen

        evaluator = Evaluator(region_of(problem), self.tally)
        try_simple(self, evaluator, 1000)
        if evaluator.region.axes:
            slacks = [link.slack() for link in problem.links]
            suspects = Screen(evaluator.region, slacks, self.random.getrandbits(32)).skim(SKIMMED)
            self.screened += SKIMMED
            self.tally.spend(15 * evaluator.cost)
            for position in suspects:
                self.evaluate(evaluator, position)
        return problem

    def try_drawn(self, shapes: Shapes, work: int, plan: Plan | None = None) -> None:
        for problem in self.within(work, shapes.drawn(self.random, 1000, plan)):
            self.tally.spend(300)
            if problem:
                self.try_plain(problem)

    def try_in_depth(self, problem: Problem, work: int, effort: int) -> None:
        """A tail bound is worst where its event only just includes an outcome, so those places come first."""
        jumps = _jumps(problem)
        faces = dict.fromkeys([*jumps[:1], *jumps[-1:], *self.random.sample(jumps, min(len(jumps), effort + 1))])
        regions = [region_of(problem, (jump,)) for jump in faces]
        for region in dict.fromkeys([*regions, region_of(problem)]):
            evaluator = Evaluator(region, self.tally)
            try_simple(self, evaluator, 500)
            self.screen(evaluator, work // (1 + len(regions)))
        if effort > 1:
            self.search_problem(problem, work, effort)


def _jumps(problem: Problem) -> list[Term]:
    """The terms at whose zeros an event of the claim gains or loses an outcome."""
    relations = (part for part in subterms(*(link.gap for link in problem.links)) if part.op == "chain")
    return list(dict.fromkeys(folded(link.left - link.right) for link in relations if link.free))


def _longer(shapes: Shapes, plan: Plan) -> Iterator[Problem]:
    """With all sizes growing together, for as long as the table is not too large."""
    sizes = (shapes.above_least([size] * len(shapes.evaluator.region.axes)) for size in SIZES)
    problems = (shapes.problem(shape, 25_000, plan) for shape in sizes if shape is not None)
    return filter(None, takewhile(lambda problem: problem is not None, problems))
