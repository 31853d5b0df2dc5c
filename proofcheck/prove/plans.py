"""Plans: the first few steps of a proof, with holes where the search goes on."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from proofcheck.kernel.algebra.signs import ALLOWED, ANY, SPELLED
from proofcheck.kernel.evidence import Argument, Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import Statement, Term, relation, variable
from proofcheck.kernel.replay import subgoals

EVIDENT = Proof("evident")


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


def unfold(
    goal: Goal, plan: Plan | Proof | None, lemmas: Mapping[str, Statement], holes: list[Goal]
) -> Plan | Proof | None:
    """Run a plan through the kernel. Returns it with every hole written out, and lists the holes' goals."""
    if plan is None:
        holes.append(goal)
    if not isinstance(plan, Plan):
        return plan
    left = subgoals(goal, Proof(plan.rule, plan.arguments), lemmas)
    rest = [None] * (len(left) - len(plan.then)) + list(plan.then)
    return plan._replace(then=tuple(unfold(child, step, lemmas, holes) for child, step in zip(left, rest)))


def fill(plan: Plan | Proof | None, proofs: Iterator[Proof]) -> Proof:
    if isinstance(plan, Plan):
        return Proof(plan.rule, plan.arguments, tuple(fill(step, proofs) for step in plan.then))
    return plan or next(proofs)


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
    return relation(link.args[0], SPELLED[ANY & ~ALLOWED[link.label[0]]], link.args[1])
