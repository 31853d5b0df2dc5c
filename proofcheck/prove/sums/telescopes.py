"""Bounds on a sum of an explicit function, by the differences of its closed form or of its antiderivative."""

from __future__ import annotations

from functools import lru_cache

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.functions import HALF
from proofcheck.kernel.language.terms import ONE, TWO, Term, relation, substitute, variable
from proofcheck.kernel.rules import logic, sums
from proofcheck.kernel.rules.binders import body_at, inside
from proofcheck.prove.search import needs_sums
from proofcheck.symbolic.simplify import normal_form

from .prover import Prover, Scope, new_index
from .ranges import ends, moved, over_ranges
from .script import Script
from .shapes import families_in, sums_in
from .termwise import compare
from .view import Member, View

MAX_HEAD = 12  # terms that are added up exactly before the rest is bounded
MAX_SIZE = 60


@lru_cache(maxsize=256)
def _primitives(term: Term) -> list[tuple[Term, str]]:
    """Functions F for which F(t) - F(t - 1) may equal or bound the body, each with a relation to try."""
    from .primitives import antiderivative, closed_form

    body, t = term.args[1], variable(term.label)
    if exact := closed_form(body, term.label):
        return [(exact, "==")]
    if (area := antiderivative(body, term.label)) is None:  # terms that halve add up to twice the first
        return [(-TWO * body_at(term, t + 1), "<=")]
    shifted = [substitute(area, {t.label: t + offset}) for offset in (ONE, HALF)]
    return [(each, sign) for each in (area, *shifted, area + body / 2) for sign in ("<=", ">=")]


def _summands(term: Term, index: str) -> list[Term]:
    """The parts that depend on the index and are added up, without their constant factors."""
    moving = [arg for arg in term.args if index in arg.free]
    scaled = len(moving) == 1 and (term.op == "mul" or term.op == "div" and moving[0] is term.args[0])
    if term.op in ("add", "sub", "neg", "chain") or scaled:
        return [part for arg in moving for part in _summands(arg, index)]
    return [term]


def by_differences(prover: Prover, script: Script, scope: Scope) -> Proof | None:
    """Where a body or a hypothesis holds both F(t) and F(t - 1), the sum of their differences is known."""
    trial = script.fork()
    for term in over_ranges(View(prover, script.goal, scope).own):
        member = Member(prover, script.goal, [term])
        t = member.index
        for source in (*member.bodies, *member.facts):
            parts = _summands(source, t.label)
            present = {member.formal.expanded(part) for part in parts}
            for part in parts:
                if families_in(part) and member.formal.expanded(substitute(part, {t.label: t - 1})) in present:
                    trial.apply(sums.telescope, Term("sum", (member.domain, part), t.label), by=prover.plainly)
    if trial.goal == script.goal:
        return None
    return trial.close(prover.within(scope.aside("differences", "induction")))


def _explicit(term: Term) -> bool:
    body = term.args[1]
    return term.label in body.free and not families_in(body) and not sums_in(body) and body.size <= MAX_SIZE


def by_telescoping(prover: Prover, script: Script, scope: Scope) -> Proof | None:
    """Use every closed form there is. For the last sum that has none, take ever more terms exactly."""
    trial, open_sums = script.fork(), []
    for term in over_ranges(sums_in(script.goal.conclusion)):
        for primitive, sign in _primitives(term) if _explicit(term) and scope.works_on(term) else ():
            if sign == "==" and _compared(prover, trial, term, primitive, sign):
                break
            open_sums += [term] * (term not in open_sums)
    if trial.goal != script.goal and (proof := trial.close(prover.scalar)):
        return proof
    for term in open_sums[:-1]:
        for primitive, sign in _primitives(term)[:4]:
            _compared(prover, trial, term, primitive, sign)
    return _by_tails(prover, trial, open_sums[-1]) if open_sums else None


def _by_tails(prover: Prover, script: Script, term: Term) -> Proof | None:
    tail: Term | None = term
    for _ in range(MAX_HEAD):
        if tail is None or prover.exhausted:
            break
        for primitive, sign in _primitives(term):
            trial = script.fork()
            if _promising(prover, trial.goal, tail, primitive, sign) and _compared(
                prover, trial, tail, primitive, sign
            ):
                return trial.close(prover.scalar)
        tail = _without_first(prover, script, tail)
    return None


def _promising(prover: Prover, goal: Goal, term: Term, primitive: Term, sign: str) -> bool:
    """Whether the bound seems to hold term by term, and would be enough."""
    holder, t = Term("sum", (term.args[0], primitive), term.label), new_index(goal, term.label)
    plain = Goal(tuple(h for h in goal.hypotheses if not needs_sums(h) and h.op != "finite"), goal.conclusion)
    each = relation(body_at(term, t), sign, body_at(holder, t) - body_at(holder, t - 1))
    if prover.scalars.seems_false(Goal(plain.assuming(*inside(t, term.args[0])).hypotheses, each)):
        return False
    change = body_at(holder, ends(term)[1]) - body_at(holder, ends(term)[0] - 1)
    return prover.scalar(goal.assuming(relation(term, sign, change))) is not None


def _compared(prover: Prover, script: Script, term: Term, primitive: Term, sign: str) -> bool:
    """Add how the sum compares with the change in the primitive."""
    trial = script.fork()
    if not trial.apply(sums.telescope, Term("sum", (term.args[0], primitive), term.label), by=prover.plainly):
        return False
    differences = trial.goal.hypotheses[-1].args[0]
    low, high = (differences, term) if sign == ">=" else (term, differences)
    if not compare(prover, trial, ((-ONE, low), (ONE, high)), sign.replace(">", "<")):
        return False
    script.adopt(trial)
    return True


def _without_first(prover: Prover, script: Script, term: Term) -> Term | None:
    """Deal with the case in which the sum is empty, then peel its first term off."""
    first, last = ends(term)

    def if_empty(goal: Goal) -> Proof | None:
        case = Script(goal)
        if goal.conclusion is script.goal.conclusion:
            case.apply(sums.unroll, term, 0, by=prover.plainly)
        return case.close(prover.plainly)

    rest = sums.over(term, normal_form(first + 1), last)
    if (
        script.apply(logic.gap, normal_form(last - first + 1), by=if_empty)
        and script.apply(sums.peel, term, first, by=prover.plainly)
        and moved(prover, script, sums.over(term, first + 1, last), rest.args[0])
    ):
        return rest
    return None
