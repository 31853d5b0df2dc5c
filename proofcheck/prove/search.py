"""The search itself: follow the most promising move, and allow ever more departures from it."""

from __future__ import annotations

import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from flint import ctx

from ..kernel.errors import Rejected
from ..kernel.evidence import Point, Proof
from ..kernel.goals import Goal
from ..kernel.normal import Undefined
from ..kernel.polynomials import Poly
from ..kernel.replay import goals_of
from ..kernel.signs import NULL, difference
from ..kernel.terms import Statement, Term
from .plans import EVIDENT, Move, Plan, fill, unfold
from .samples import BITS, Samples
from .site import Site, open_part, weight
from .strategy import Tier, tiers
from .tidying import is_evident

MAX_DEPTH = 70
NEVER = 1000


class OutOfBudget(Exception):
    pass


@dataclass
class Attempt:
    proof: Proof | None = None
    open_goal: Goal | None = None  # a goal that stayed open
    suspects: list[Point] = field(default_factory=list)  # points at which the statement may fail


class Option(NamedTuple):
    plan: Plan | Proof | None
    holes: list[Goal]
    cost: int


@dataclass
class Node:
    tiers: Iterator[Tier] | None
    options: list[Option] = field(default_factory=list)
    failed_at: int = -1  # the largest allowance that was not enough
    tier: int = 0


class Search:
    """Budgets count steps, so that results repeat; the clock is a backstop. `blind` turns the screening of goals off."""

    def __init__(
        self, lemmas: Mapping[str, Statement], seconds: float, steps: int | None = None, blind: bool = False
    ) -> None:
        self.lemmas, self.blind = lemmas, blind
        self.deadline, self.steps_left = time.monotonic() + seconds, float("inf") if steps is None else steps
        self.originals: list[Term] = []
        self.divisors: dict[Poly, Poly] = {}
        self.tidied: set[tuple[tuple[Term, ...], frozenset[str]]] = set()
        self.open_goal: Goal | None = None
        self._samples: dict[tuple[Term, ...], Samples] = {}
        self._proofs: dict[Goal, Proof | None] = {}
        self._nodes: dict[Goal, Node] = {}
        self._path: list[Goal] = []

    def spend(self, steps: float) -> None:
        self.steps_left -= steps
        if self.steps_left < 0 or time.monotonic() > self.deadline:
            raise OutOfBudget

    def samples(self, hypotheses: tuple[Term, ...]) -> Samples:
        if hypotheses not in self._samples:
            self._samples[hypotheses] = Samples(hypotheses)
        return self._samples[hypotheses]

    def seems_false(self, goal: Goal) -> bool:
        if self.blind or goal.conclusion.op != "chain" or not (samples := self.samples(goal.hypotheses)).size:
            return False
        gap, allowed = difference(goal.conclusion)
        values = samples(gap)
        if samples.failures(goal.conclusion):
            return True
        return not allowed & NULL and all(value.is_finite() and value.contains(0) for value in values)

    def solve(self, goal: Goal, most: int = NEVER - 1) -> Proof | None:
        """A proof of the goal with at most `most` departures from the first choice, if the budget allows."""
        self.originals = [goal.conclusion, *(h for h in goal.hypotheses if h.op == "chain")]
        self._path, self.open_goal = [], goal
        with ctx.workprec(BITS):
            try:
                for allowance in range(min(most, 40) + 1):
                    if (proof := self._solve(goal, allowance)) or self._nodes[goal].failed_at == NEVER:
                        return proof
            except OutOfBudget:
                self._nodes.clear()  # their generators were cut short
        return None

    def _closed(self, goal: Goal) -> Proof | None:
        if goal not in self._proofs:
            self._proofs[goal] = EVIDENT if is_evident(goal) else None
        return self._proofs[goal]

    def _solve(self, goal: Goal, allowance: int) -> Proof | None:
        if proof := self._closed(goal):
            return proof
        if goal not in self._nodes:
            self._nodes[goal] = Node(tiers(Site(goal, self)))
        node = self._nodes[goal]
        if node.failed_at >= allowance or goal in self._path or len(self._path) > MAX_DEPTH:
            return None
        self._path.append(goal)
        proof = self._proofs[goal] = self._try_options(goal, node, allowance)
        self._path.pop()
        if proof is None:
            node.failed_at = NEVER if node.tiers is None and not any(map(self._alive, node.options)) else allowance
        return proof

    def _alive(self, option: Option) -> bool:
        return all(hole not in self._nodes or self._nodes[hole].failed_at < NEVER for hole in option.holes)

    def _try_options(self, goal: Goal, node: Node, allowance: int) -> Proof | None:
        rank = index = 0
        while (toll := min((rank + 1) // 2, 2 + rank // 8)) <= allowance:
            if index == len(node.options):
                if not self._grow(goal, node):
                    break
                continue
            option, index = node.options[index], index + 1
            left = allowance - toll - option.cost
            if self._alive(option) and left >= 0 and all(self._solve(hole, left) for hole in self._in_order(option)):
                return fill(option.plan, (self._proofs[hole] or EVIDENT for hole in option.holes))
            rank += self._alive(option) and not any(hole in self._path for hole in option.holes)
        return None

    def _in_order(self, option: Option) -> list[Goal]:
        """Goals that have failed before come first, since they are likely to fail again."""
        return sorted(option.holes, key=lambda hole: -self._nodes[hole].failed_at if hole in self._nodes else 1)

    def _grow(self, goal: Goal, node: Node) -> bool:
        """Add the next tier's options, best first. False if there is none left."""
        self.spend(0.25)
        scored: list[tuple[float, Option]] = []
        try:
            tier = next(node.tiers, None) if node.tiers else None
            if tier is None:
                node.tiers = None
                return False
            known = {tuple(option.holes) for option in node.options}
            for move in tier:
                if (found := self._weigh(goal, move)) and tuple(found[1].holes) not in known:
                    known.add(tuple(found[1].holes))
                    scored.append(found)
                    if all(self._proofs.get(hole) for hole in found[1].holes):
                        scored[-1] = (-NEVER, found[1]._replace(cost=0))
                        break
        except Rejected:
            pass  # a limit of the kernel was reached; keep what there is
        node.options += [option for _, option in sorted(scored, key=lambda pair: pair[0])]
        return True

    def _weigh(self, goal: Goal, move: Move) -> tuple[float, Option] | None:
        self.spend(0.1)
        holes: list[Goal] = []
        try:
            plan = unfold(goal, move.plan, self.lemmas, holes)
            pending = [hole for hole in holes if not self._proofs.get(hole)]
            if goal in pending or any(self.seems_false(hole) for hole in pending if hole.hypotheses in self._samples):
                return None
            pending = [hole for hole in pending if not self._closed(hole)]
            if (
                move.weight is not None
                and move.weight <= 0
                and len(pending) <= 1
                and isinstance(move.plan, Plan)
                and move.plan.rule != "weaken"
            ):
                return move.weight, Option(plan, holes, 0)
            if any(
                self.seems_false(hole)
                for hole in pending
                if hole.conclusion is not goal.conclusion or move.plan.rule == "weaken"
            ):
                return None
        except Rejected:
            return None
        if move.weight is not None:
            return move.weight, Option(plan, holes, int(move.weight > self._weight(goal) + 4))
        weights = sorted(map(self._weight, pending), reverse=True) or [0]
        total = (
            weights[0] + sum(weights[1:]) / 3
            if not isinstance(plan, Plan) or plan.rule not in ("split", "gap")
            else sum(weights[:2])
        )
        excess = weights[0] - self._weight(goal)
        return total + move.bias, Option(plan, holes, 0 if excess < 0 else 1 if excess < 15 else 2)

    def _weight(self, goal: Goal) -> float:
        if goal.conclusion.op != "chain":
            return 10
        f = difference(goal.conclusion)[0]
        try:
            top = goal.context.normal(f).top
            return weight(open_part(goal.context, top)[1]) if len(top) else NEVER
        except Undefined:
            return NEVER
        except Rejected:
            return 14 * len(f.free) + 20 + f.size / 8


def prove_goal(goal: Goal, lemmas: Mapping[str, Statement], seconds: float, steps: int | None = None) -> Attempt:
    search = Search(lemmas, seconds, steps)
    proof = search.solve(goal)
    return Attempt(proof, None if proof else search.open_goal)


def prove(
    statement: Statement,
    lemmas: Mapping[str, Statement] | None = None,
    seconds: float = 5.0,
    blind: bool = False,
    aim: str = "statement",
    steps: int | None = None,
) -> Attempt:
    """Look for a proof of the statement, or of another aim of `kernel.replay.goals_of`."""
    search, proofs = Search(lemmas or {}, seconds, steps, blind), []
    try:
        goals = goals_of(statement, aim)
    except Rejected:
        return Attempt()
    for goal in goals:
        if (proof := search.solve(goal)) is None:
            return Attempt(None, search.open_goal)
        proofs.append(proof)
    return Attempt(Proof("links", (), tuple(proofs)))
