"""The attack on random variables: many small spaces at plain points, a few in depth, and then longer ones."""

from __future__ import annotations

from itertools import takewhile

from proofcheck.numeric.evaluator import Evaluator
from proofcheck.numeric.problem import Problem
from proofcheck.numeric.regions import region_of

from .layouts import Plan
from .simple import Shapes, try_simple
from .stages import WORK, Attack

LONG = (Plan(own=True, tied=True), Plan(tied=True))  # independent copies of one law, or one variable repeated


class TableAttack(Attack):
    def round(self, shapes: Shapes, effort: int) -> None:
        if not shapes.core.is_random:
            super().round(shapes, effort)
            self.try_drawn(shapes, WORK * effort // 4)
            return
        limit = self.tally.work + WORK * effort
        problems = list(takewhile(lambda problem: self.try_plain(problem) < limit, shapes.small(3 + effort)))
        self.try_drawn(shapes, WORK * effort)
        limit = self.tally.work + WORK * effort * 2
        for problem in problems:
            if self.tally.work < limit:
                self.search_problem(problem, WORK // 3, effort)
        limit = self.tally.work + WORK * effort
        for size in range(3, 10) if shapes else ():
            for plan in LONG:
                longer = shapes.sized([size] * len(shapes.evaluator.region.axes), 30_000, plan)
                if self.tally.work < limit and longer:
                    self.search_problem(longer, WORK // 3, 1)

    def try_plain(self, problem: Problem) -> int:
        """Returns the work done so far."""
        try_simple(self, Evaluator(region_of(problem), self.tally), 3000)
        return self.tally.work

    def try_drawn(self, shapes: Shapes, work: int) -> None:
        limit = self.tally.work + work
        for problem in takewhile(lambda _: self.tally.work < limit, shapes.drawn(self.random, 1000)):
            self.tally.spend(300)
            if problem:
                self.try_plain(problem)
