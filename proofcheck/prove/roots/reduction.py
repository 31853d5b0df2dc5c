"""The steps in their order. They are taken until the goal is rational, and a sum of squares ends the proof."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice

import numpy as np

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import Term, subterms
from proofcheck.prove.goal_state import GoalState, SearchState, names_of
from proofcheck.prove.plans import Draft, Move, keep
from proofcheck.prove.squares.prover import prove_polynomial
from proofcheck.prove.squares.scope import is_polynomial

from .cloud import Region
from .means import Holder, geometric_mean
from .powers import raisings, rationalised, variables_as_powers
from .radicals import has_roots, is_root
from .setting import Setting, Step
from .sides import by_shape
from .tangents import Tangents

MAX_STEPS = 3  # in a row
MAX_TERMS, MAX_DEGREE = 1500, 26  # of the numerator of a goal
# Tangents and weights take turns, each up to the next of these costs, which are about degrees.
COSTS = ((2, 9), (5, 25), (12, 25))


class Reduction:
    """The rational goals that imply a given one. They are found when needed, and kept for a greater effort."""

    def __init__(self, goal: Goal, search: SearchState) -> None:
        self.goal, self.search = goal, search
        self._regions: dict[tuple[Term, ...], Region] = {}
        self._found: list[Step] = []
        self._proved: list[Step] = []
        self._coming = self._to_rational(goal, 0, _steps)

    def moves(self, effort: int, most: int) -> Iterator[Move]:
        """The holes of their plans are side conditions, and cases in which a weight vanishes."""
        for step in islice(self.steps(), most):
            if step not in self._proved and (proof := prove_polynomial(step.goal, self.search, effort)):
                self._proved.append(step)
                with suppress(Rejected):
                    if plan := Draft(self.goal, step.plan(proof)).filled(self._side):
                        yield Move(plan, weight=-40)

    def steps(self) -> Iterator[Step]:
        yield from self._found
        while step := _next(self._coming):
            self._found.append(step)
            yield step

    def _side(self, goal: Goal) -> Proof | None:
        return by_shape(goal, self._alone)

    def _alone(self, goal: Goal) -> Proof | None:
        """A tangent's bound mostly needs no hypothesis on other variables, and is far easier without."""
        if not is_polynomial(goal):
            return None
        if goal.conclusion is self.goal.conclusion:
            return prove_polynomial(goal, self.search, 0)
        own = tuple(
            h for h in goal.hypotheses if h.free <= goal.conclusion.free and (len(h.free) == 1 or self._is_fact(h))
        )
        if own != goal.hypotheses and (proof := Draft(goal, keep(own)).close(self._bound)):
            return proof
        return self._bound(goal)

    def _is_fact(self, hypothesis: Term) -> bool:
        return hypothesis in self.search.facts

    def _bound(self, goal: Goal) -> Proof | None:
        """Each of its sides has at most one radical."""
        if not any(part.free and is_root(part) for part in subterms(goal.conclusion)):
            return prove_polynomial(goal, self.search, 1)
        step = _next(self._to_rational(goal, MAX_STEPS - 1, _raisings))
        proof = step and prove_polynomial(step.goal, self.search, 1)
        return Draft(goal, step.plan(proof)).close(self._side) if step and proof else None

    def _setting(self, goal: Goal) -> Setting:
        given = tuple(h for h in goal.hypotheses if not self._is_fact(h))
        if given not in self._regions:
            self._regions[given] = Region(given, sorted(names_of(self.goal)))
        return Setting(goal, self._regions[given], self.search)

    def _to_rational(self, goal: Goal, depth: int, ways: Callable[[Setting, int], Iterator[Step]]) -> Iterator[Step]:
        with suppress(Rejected, np.linalg.LinAlgError):
            setting = self._setting(goal)
            if not setting.seems_true or (signs := setting.signs_for([setting.f])) is None:
                return
            setting.goal = signs.goal
            top, bottom = setting.ratio.top, dict(setting.ratio.bottom)
            self.search.spend(len(top) / 50)
            if len(top) > MAX_TERMS:
                return
            if depth and not any(map(has_roots, (top, *bottom))):
                yield from [signs] if top.raw.total_degree() <= MAX_DEGREE else []
            elif depth < MAX_STEPS:
                for step in ways(setting, depth):
                    yield from map(signs.then(step).then, self._to_rational(step.goal, depth + 1, ways))


def _next(steps: Iterator[Step]) -> Step | None:
    with np.errstate(all="ignore"):  # points on the boundary give infinities and NaN, which are passed over
        return next(steps, None)


def _raisings(setting: Setting, _: int) -> Iterator[Step]:
    return raisings(setting)


def _steps(setting: Setting, depth: int) -> Iterator[Step]:
    """Those that lose nothing come first, if they leave fewer radicals."""
    if step := rationalised(setting):
        yield step
    count = sum(not it.roots.constant for it in setting.radicals or ())
    powers = variables_as_powers(GoalState(setting.goal, setting.search))
    of_sums = any(atom.radicand and not atom.constant for atom, _ in setting.ratio.top.generators)
    is_enough = setting.radicals is None or count != 1 and not of_sums
    yield from [powers] if powers and is_enough else []
    if setting.radicals is not None:
        yield from raisings(setting) if count <= 2 else ()
        yield from _bounds(setting)
        yield from raisings(setting) if 2 < count <= 4 and not depth else ()
    yield from [powers] if powers and not is_enough else []


def _bounds(setting: Setting) -> Iterator[Step]:
    tangents, sums = Tangents(setting), [Holder(setting, side) for side in (1, -1)]
    for turn, (of_tangents, of_weights) in enumerate(COSTS):
        yield from tangents.steps(of_tangents)
        yield from geometric_mean(setting) if not turn else ()
        for holder in sums:
            yield from holder.steps(of_weights)
