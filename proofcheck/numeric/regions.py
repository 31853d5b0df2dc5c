"""Regions: ways to reach the points that meet a problem's conditions, one variable after another.

Thin regions and equations defeat rejection. So each variable gets bounds in the earlier ones, or a formula. Those
are only a guess at the set of such points: every condition is still tested at every point.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from proofcheck.kernel.errors import TooLarge
from proofcheck.kernel.language.terms import ONE, PI, ZERO, Term, fresh, variable
from proofcheck.symbolic.simplify import addends, build, folded, summands
from proofcheck.symbolic.solve import solve

from .driver import Arithmetic
from .facts import Fact, guards, vanishes
from .problem import Problem
from .program import Program, Step
from .with_arb import constant


class Bound(NamedTuple):
    value: Term
    direction: Term  # positive for a lower bound, negative for an upper one
    strict: bool

    @property
    def side(self) -> int:
        """-1 for a lower bound, 1 for an upper one, 0 if that depends on the point."""
        sign = None if self.direction.free else constant(self.direction)
        return 0 if sign is None else -1 if sign > 0 else 1 if sign < 0 else 0


class Axis(NamedTuple):
    name: str
    bounds: tuple[Bound, ...]
    integer: bool

    def closed(self, side: int) -> bool:
        """Whether that end may belong to the region."""
        return any(bound.side != -side and (self.integer or not bound.strict) for bound in self.bounds)


@dataclass(frozen=True)
class Region:
    problem: Problem
    axes: tuple[Axis, ...]
    formulas: tuple[tuple[str, Term], ...]  # the other variables, in terms of the axes
    unsolved: tuple[Fact, ...] = field(compare=False)  # inequalities that the bounds do not express
    stands_for: dict[str, str] = field(compare=False)  # for a weight or a switch, the variable that it stands in for

    @property
    def conditions(self) -> list[Fact]:
        """The problem's, and that formulas for integers give integers."""
        whole = [variable(name) for name, _ in self.formulas if name in self.problem.integers]
        return [*self.problem.conditions, *(Fact(build("sin", PI * n), "==") for n in whole)]


class Stage(NamedTuple):
    """What it takes to place one axis."""

    steps: list[Step]
    bounds: list[tuple[int, int, bool]]  # the registers of a bound's value and direction, and whether it is strict
    slot: int  # the variable's register
    integer: bool


class CompiledRegion:
    """A region compiled for one arithmetic: the steps for each axis's bounds, then for everything that follows."""

    def __init__(self, region: Region, arithmetic: Arithmetic) -> None:
        self.program = program = Program(arithmetic)
        self.stages: list[Stage] = []
        for axis in region.axes:
            steps, slots = program.compile([term for bound in axis.bounds for term in (bound.value, bound.direction)])
            bounds = [(slots[2 * k], slots[2 * k + 1], bound.strict) for k, bound in enumerate(axis.bounds)]
            self.stages.append(Stage(steps, bounds, program(variable(axis.name)), axis.integer))
        self.formula_steps, slots = program.compile([value for _, value in region.formulas])
        program.known |= {variable(name): slot for (name, _), slot in zip(region.formulas, slots)}
        self.unknowns = {name: program(variable(name)) for name in region.problem.keys}  # their registers
        self.condition_steps, self.conditions = self._compile(region.conditions)
        self.link_steps, self.links = self._compile(region.problem.links)

    def _compile(self, facts: Sequence[Fact]) -> tuple[list[Step], list[tuple[int, str]]]:
        steps, slots = self.program.compile([fact.gap for fact in facts])
        return steps, [(slot, fact.sign) for slot, fact in zip(slots, facts)]


def regions_of(problem: Problem) -> Iterator[Region]:
    """The most promising region, then those that make other choices where there are any."""
    seen: list[Region] = []
    for branch in (1, 0, -1):
        if (region := region_of(problem, branch=branch)) not in seen:
            seen.append(region)
            yield region


@lru_cache(maxsize=64)
def region_of(problem: Problem, face: tuple[Term, ...] = (), branch: int = 1) -> Region:
    """The points at which the terms of `face` vanish too. `branch` is the sign to take where there is a choice."""
    builder = _Builder(problem, branch)
    try:
        builder.add_switches()
        if branch:
            builder.normalise()
        builder.facts += [Fact(folded(gap, builder.formulas), "==") for gap in face]
        builder.eliminate()
    except TooLarge:
        builder = _Builder(problem, branch)
    axes = builder.axes() if problem.parameter is None else (Axis(problem.parameter, (), False), *builder.axes())
    return Region(problem, axes, tuple(builder.formulas.items()), tuple(builder.unsolved), builder.stands_for)


class _Builder:
    """Turns equations into formulas, and then inequalities into bounds, from the last variable to the first."""

    def __init__(self, problem: Problem, branch: int) -> None:
        self.names = [name for name in problem.keys if name != problem.parameter]
        self.integers, self.branch = problem.integers, branch
        given = [*problem.conditions, *guards(*(fact.gap for fact in problem.conditions))]
        self.facts = list(dict.fromkeys(Fact(folded(gap), sign) for gap, sign in given if sign != "!="))
        self.formulas: dict[str, Term] = {}
        self.stands_for: dict[str, str] = {}
        self.unsolved: list[Fact] = []

    def define(self, formulas: dict[str, Term]) -> None:
        self.names = [name for name in self.names if name not in formulas]
        self.formulas = {name: folded(value, formulas) for name, value in self.formulas.items()} | formulas
        self.facts = [
            fact if fact.gap.free.isdisjoint(formulas) else Fact(folded(fact.gap, formulas), fact.sign)
            for fact in self.facts
        ]

    def add_switches(self) -> None:
        """A variable with two possible values, as in A^2 == A, is chosen by an integer that is 0 or 1."""
        formulas = {}
        for gap, sign in list(self.facts):
            names = self.present(Fact(gap, sign)) if sign == "==" and len(gap.free) == 1 else []
            roots = [root.value for name in names for way in (-1, 1) for root in solve(gap, name, way, True)]
            if len(set(roots)) == 2 and names[0] not in formulas:
                switch = self.stand_in(names[0])
                self.integers |= {switch.name}
                self.facts += [Fact(switch, ">="), Fact(ONE - switch, ">=")]
                self.facts.remove(Fact(gap, sign))
                formulas[names[0]] = folded(roots[0] + (roots[1] - roots[0]) * switch)
        self.define(formulas)

    def stand_in(self, name: str) -> Term:
        """A new axis that takes a variable's place."""
        new = fresh(f"{name}_w", [*self.names, *self.formulas])
        self.names[self.names.index(name)], self.stands_for[new] = new, name
        return variable(new)

    def normalise(self) -> None:
        """Write masses with a given total as weights over their sum, which treats them alike and stays rational."""
        place = 0
        while place < len(self.facts):
            (gap, sign), place = self.facts[place], place + 1
            if sign == "==" and gap.op == "sub":
                for masses, amount in ((gap.left, gap.right), (gap.right, gap.left)):
                    if len(names := self.masses(masses, amount)) > 1:
                        self.weigh(names, masses, amount, place - 1)
                        break

    def masses(self, side: Term, amount: Term) -> list[str]:
        """A non-negative variable that is a factor of each summand, if there are such."""
        positive = {gap.name for gap, sign in self.facts if gap.op == "variable" and sign != "=="}
        positive = positive.intersection(self.names) - self.integers - amount.free - self.stands_for.keys()
        names = [next((x for x in reversed(_factors(piece)) if x in positive), "") for piece in addends(side)]
        if any(len(piece.free.intersection(names)) > 1 for piece in addends(side)):
            return []  # a*b + b*c + c*a does not scale as its variables do
        # The row and column sums of one matrix are better solved as they stand.
        rivals = [gap for gap, sign in self.facts if sign == "==" and gap.free <= positive and gap.free & set(names)]
        return names if len(rivals) < 2 and all(names) and len(set(names)) == len(names) and amount is not ZERO else []

    def weigh(self, names: list[str], side: Term, amount: Term, place: int) -> None:
        weights = {name: self.stand_in(name) for name in names}
        scale = folded(side, weights)
        self.facts[place] = Fact(ZERO, "==")
        self.facts = [Fact(weights.get(gap.name, gap) if gap.op == "variable" else gap, s) for gap, s in self.facts]
        self.define({name: build("div", build("mul", amount, weight), scale) for name, weight in weights.items()})

    def eliminate(self) -> None:
        while equation := next((fact for fact in self.facts if fact.sign == "==" and fact.gap.free), None):
            self.facts.remove(equation)
            if self.formulas and vanishes(equation.gap):  # it follows from the earlier ones
                continue
            shared = Counter(name for gap, sign in self.facts if sign == "==" for name in gap.free)
            ranks = {name: (*self.freedom(name, [equation]), -shared[name]) for name in self.present(equation)}
            for name in sorted(ranks, key=ranks.__getitem__)[::-1]:
                if solutions := solve(equation.gap, name, self.branch or 1, True):
                    self.define({name: solutions[0].value})
                    self.facts += [fact for fact in guards(solutions[0].value) if fact.sign != "!="]
                    break

    def present(self, fact: Fact) -> list[str]:
        return [name for name in self.names if name in fact.gap.free]

    def freedom(self, name: str, facts: Sequence[Fact]) -> tuple[bool, ...]:
        """The freest variable is best left for last: it can follow the others wherever they go."""
        shared = [fact.gap for fact in facts if len(fact.gap.free) > 1]
        alone = all(variable(name) in summands(gap) for gap in shared)
        stated = alone and all(gap.op == "sub" and variable(name) in gap.args for gap in shared)
        return stated, name not in self.integers, alone

    def axes(self) -> tuple[Axis, ...]:
        about: dict[str, list[Fact]] = {name: [] for name in self.names}
        for fact in self.facts:
            for name in fact.gap.free & about.keys():
                about[name].append(fact)

        def rank(name: str) -> tuple[int, ...]:
            shared = [fact for fact in about[name] if len(fact.gap.free) > 1]
            failures = sum(not solve(fact.gap, name, self.branch) for fact in shared)
            stated, real, alone = self.freedom(name, shared)
            return -failures, real, stated, alone

        return tuple([self.axis(name) for name in sorted(self.names, key=rank)[::-1]][::-1])

    def axis(self, name: str) -> Axis:
        """Turn the facts about a variable into its bounds, and keep what they say about the variables before it."""
        mine = [fact for fact in self.facts if name in fact.gap.free]
        self.facts = [fact for fact in self.facts if name not in fact.gap.free]
        bounds: dict[tuple[Term, Term], bool] = {}
        for fact in mine:
            solutions = solve(fact.gap, name, self.branch)
            self.unsolved += [] if solutions else [fact]
            for solution in solutions:
                bounds[solution] = bounds.get(solution, False) or fact.strict
        axis = Axis(name, tuple(Bound(*key, strict) for key, strict in bounds.items()), name in self.integers)
        implied = [
            Fact(build("sub", high.value, low.value), ">" if low.strict or high.strict else ">=")
            for low in axis.bounds
            for high in axis.bounds
            if (low.side, high.side) == (-1, 1)
        ]
        self.facts += [fact for fact in implied[:6] if fact.gap.size < 300 and fact not in self.facts]
        return axis


def _factors(term: Term) -> list[str]:
    if term.op in ("mul", "div"):
        return _factors(term.left) + (_factors(term.right) if term.op == "mul" else [])
    return [term.name] if term.op == "variable" else []
