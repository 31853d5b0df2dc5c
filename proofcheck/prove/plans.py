"""Building proofs. A plan names a few rules; a draft takes plans through the kernel, and keeps the goals they leave."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from typing import NamedTuple

from proofcheck.kernel.algebra.signs import ALLOWED, ANY, SPELLED
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Argument, Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import Statement, Term, links, relation, variable
from proofcheck.kernel.replay import subgoals
from proofcheck.kernel.rules.logic import evident

EVIDENT = Proof("evident")
Solver = Callable[[Goal], Proof | None]


class Plan(NamedTuple):
    """A rule with its arguments. `then` goes on with the last goals that it leaves; None, or nothing, is a hole."""

    rule: str
    arguments: tuple[Argument, ...]
    then: tuple[Plan | Proof | None, ...] = ()


class Move(NamedTuple):
    """A plan worth trying. Moves are ranked by the weight of the goals that they leave, plus `bias`."""

    plan: Plan | Proof
    bias: float = 0
    weight: float | None = None  # stands for the goals' weight, where the move's merit only shows a step later
    doubtful: bool = False  # the same conclusion is left under fewer hypotheses
    exact: bool = False  # if the last goal that it leaves is false, so is the goal


class Draft:
    """A proof with holes, whose rules have been through the kernel. Work goes on at the last hole, `goal`."""

    def __init__(self, goal: Goal, plan: Plan | Proof | None = None, lemmas: Mapping[str, Statement] = {}) -> None:
        """Raises `Rejected` if the plan does not apply."""
        self.start, self.lemmas = goal, lemmas
        self.holes: list[Goal] = []
        self._plan = self._unfolded(goal, plan, self.holes)

    @property
    def goal(self) -> Goal:
        return self.holes[-1]

    def _unfolded(self, goal: Goal, plan: Plan | Proof | None, holes: list[Goal]) -> Plan | Proof | None:
        """The plan with every hole written out. Their goals are added to `holes`."""
        if plan is None:
            holes.append(goal)
        if plan is EVIDENT:  # a move may only hope so: equal values can have different normal forms
            evident(goal)
        if not isinstance(plan, Plan):
            return plan
        left = subgoals(goal, Proof(plan.rule, plan.arguments), self.lemmas)
        rest = [None] * (len(left) - len(plan.then)) + list(plan.then)
        return plan._replace(then=tuple(self._unfolded(child, step, holes) for child, step in zip(left, rest)))

    def fork(self) -> Draft:
        """A copy to try something on. `adopt` keeps the outcome."""
        return copy(self)

    def adopt(self, other: Draft) -> None:
        self.holes, self._plan = other.holes, other._plan

    def follow(self, plan: Plan, by: Solver) -> bool:
        """Go on with a plan, and prove all that it leaves but the last goal. If that fails, nothing has changed."""
        return self._graft(Draft(self.goal, plan, self.lemmas), by)

    def apply(self, rule: str, *arguments: Argument, by: Solver) -> bool:
        """The same for one rule, which may not apply. One that would add nothing is left out of the proof."""
        try:
            step = Draft(self.goal, Plan(rule, arguments), self.lemmas)
        except Rejected:
            return False
        return step.goal == self.goal or self._graft(step, by)

    def have(self, fact: Term, by: Solver) -> bool:
        return all(link in self.goal.hypotheses for link in links(fact)) or self.apply("have", fact, by=by)

    def _graft(self, step: Draft, by: Solver) -> bool:
        if (proofs := _solved(step.holes[:-1], by)) is None:
            return False
        earlier = [None] * (len(self.holes) - 1)
        self._plan = _filled(self._plan, iter([*earlier, _filled(step._plan, iter([*proofs, None]))]))
        self.holes = [*self.holes[:-1], step.goal]
        return True

    def filled(self, by: Solver) -> Plan | Proof | None:
        """The plan, with proofs in the holes for which there are any."""
        return _filled(self._plan, map(by, self.holes))

    def finish(self, *proofs: Proof) -> Proof:
        """With a proof for each hole."""
        proof = _filled(self._plan, iter(proofs))
        assert isinstance(proof, Proof)
        return proof

    def close(self, by: Solver) -> Proof | None:
        proofs = _solved(self.holes, by)
        return None if proofs is None else self.finish(*proofs)


def _filled(plan: Plan | Proof | None, parts: Iterator[Plan | Proof | None]) -> Plan | Proof | None:
    """With the next of the parts in each hole. What has no hole left becomes a proof."""
    if not isinstance(plan, Plan):
        return plan or next(parts)
    then = tuple([_filled(step, parts) for step in plan.then])
    proofs = tuple([step for step in then if isinstance(step, Proof)])
    return Proof(plan.rule, plan.arguments, proofs) if len(proofs) == len(then) else plan._replace(then=then)


def _solved(goals: Sequence[Goal], by: Solver) -> list[Proof] | None:
    proofs = []
    for goal in goals:
        if (proof := by(goal)) is None:
            return None
        proofs.append(proof)
    return proofs


def attempt(
    goal: Goal, rule: str, *arguments: Argument, by: Solver, lemmas: Mapping[str, Statement] = {}
) -> Proof | None:
    """Apply a rule, and prove all that it leaves."""
    try:
        draft = Draft(goal, Plan(rule, arguments), lemmas)
    except Rejected:
        return None
    return draft.close(by)


def is_evident(goal: Goal) -> bool:
    try:
        return not evident(goal)
    except Rejected:
        return False


# Plans that are often wanted


def have(facts: Sequence[Term], then: Plan | Proof | None = None) -> Plan:
    """Prove the facts in turn, then go on. With no facts, there must be a plan to go on with."""
    if not facts and isinstance(then, Plan):
        return then
    return Plan("have", (facts[0],), (have(facts[1:], then) if facts[1:] else then,))


def keep(hypotheses: Iterable[Term], then: Plan | Proof | None = None) -> Plan:
    return Plan("weaken", (tuple(dict.fromkeys(hypotheses)),), (then,))


def split(term: Term, relations: tuple[str, ...] = ("<", "==", ">")) -> Plan:
    return Plan("split", (term, relations))


def pairs(values: Mapping[str, Term]) -> tuple[Argument, ...]:
    return tuple((variable(name), value) for name, value in sorted(values.items()))


def instance(general: Goal, values: Mapping[str, Term], then: Plan | Proof | None = None) -> Plan:
    return Plan("instance", (general.hypotheses, general.conclusion, pairs(values)), (then,))


def negated(link: Term) -> Term:
    return relation(link.left, SPELLED[ANY & ~ALLOWED[link.sign]], link.right)
