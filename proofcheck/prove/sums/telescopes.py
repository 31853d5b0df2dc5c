"""Bounds on a sum of an explicit function, by the differences of its closed form or of its antiderivative."""

from __future__ import annotations

from functools import lru_cache

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.conditions import inside
from proofcheck.kernel.language.functions import HALF
from proofcheck.kernel.language.terms import (
    ONE,
    TWO,
    Term,
    bind,
    body_at,
    call,
    relation,
    substitute,
    variable,
)
from proofcheck.kernel.rules.aggregates import over
from proofcheck.prove.engine import fits_scalar_search
from proofcheck.prove.plans import Draft
from proofcheck.symbolic.simplify import normal_form

from .matching import same_value
from .prover import Limits, Prover, new_index
from .ranges import ends, moved, over_ranges
from .relevant import Member, RelevantSums
from .shapes import (
    aggregates_in,
    canonical,
    canonical_atoms,
    families_in,
    is_additive,
    ordered,
    outer_parts,
    replaced,
    swapped,
)
from .termwise import by_restating, compare

MAX_HEAD = 12  # terms that are added up exactly before the rest is bounded
MAX_SIZE = 60


@lru_cache(maxsize=256)
def _primitives(term: Term) -> list[tuple[Term, str]]:
    """Functions F for which F(t) - F(t - 1) may equal or bound the body, each with a relation to try."""
    from .primitives import antiderivative, closed_form

    body, t = term.body, variable(term.index)
    if exact := closed_form(body, term.index):
        return [(exact, "==")]
    if (area := antiderivative(body, term.index)) is None:  # terms that halve add up to twice the first
        return [(-TWO * body_at(term, t + 1), "<=")]
    shifted = [substitute(area, {t.name: t + offset}) for offset in (ONE, HALF)]
    return [(each, sign) for each in (area, *shifted, area + body / 2) for sign in ("<=", ">=")]


def _summands(term: Term, index: str) -> list[Term]:
    """The parts that depend on the index and are added up, without their constant factors."""
    moving = [arg for arg in term.args if index in arg.free]
    scaled = len(moving) == 1 and (term.op == "mul" or term.op == "div" and moving[0] is term.left)
    if term.op in ("add", "sub", "neg", "chain") or scaled:
        return [part for arg in moving for part in _summands(arg, index)]
    return [term]


def _without_quotients(member: Member) -> list[Term]:
    """The body and the facts with each logarithm of a quotient as a difference, and the body multiplied out."""
    found = []
    for term in (*member.bodies, *member.facts):
        for part in outer_parts(term):
            if part.op == "ln" and part.argument.op == "div":
                found.append(swapped(term, part, call("ln", part.argument.left) - call("ln", part.argument.right)))
    return found + [
        member.formal.expanded(body) for body in member.bodies if families_in(body) and body.size < MAX_SIZE
    ]


def add_differences(prover: Prover, draft: Draft, term: Term) -> bool:
    before, member = draft.goal, Member(prover, draft.goal, [term])
    t = member.index
    for source in dict.fromkeys([*member.bodies, *member.facts, *_without_quotients(member)]):
        parts = _summands(source, t.name)
        for part in parts if len(parts) > 1 else ():
            earlier = substitute(part, {t.name: t - 1})
            if any(other is not part and same_value(earlier, other) for other in parts):
                draft.apply("telescope", bind("sum", t.name, member.domain, part), by=prover.pointwise)
    return draft.goal != before


def by_differences(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """Where a body or a hypothesis holds both F(t) and F(t - 1), the sum of their differences is known."""
    trial = draft.fork()
    for term in over_ranges(RelevantSums(prover, draft.goal, limits).own):
        add_differences(prover, trial, term)
    if trial.goal == draft.goal:
        return None
    return trial.close(prover.within(limits.aside("differences", "induction")))


def _explicit(term: Term) -> bool:
    body = term.body
    moving = is_additive(term) and term.index in body.free
    return moving and not families_in(body) and not aggregates_in(body) and body.size <= MAX_SIZE


def _summed(term: Term, index: str, choice: int) -> Term:
    """With each explicit sum whose range moves with the index replaced by a closed form, or by a likely bound."""
    table = {}
    for inner in over_ranges(aggregates_in(term)):
        inner_body, (first, last) = _summed(inner.body, index, choice), ends(inner)
        if inner.op != "sum" or aggregates_in(inner_body) or index not in inner.domain.free:
            continue
        if inner.index not in inner_body.free:  # a range that starts late may be empty, and no longer than from 1
            table[canonical(inner)] = inner_body * normal_form(last - first + 1 if choice == 0 else last)
        elif _explicit(plain := bind("sum", inner.index, inner.domain, inner_body)):
            primitive = bind("sum", inner.index, inner.domain, _primitives(plain)[0][0])
            table[canonical(inner)] = body_at(primitive, last) - body_at(primitive, normal_form(first - 1))
    return replaced(term, table)


def by_inner_sums(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """Work out, or bound, the explicit sums within a sum."""
    link = draft.goal.conclusion
    for term in filter(limits.works_on, filter(is_additive, aggregates_in(link))):
        for body in dict.fromkeys(_summed(term.body, term.index, choice) for choice in (0, 1)):
            if body is term.body:
                break
            member = Member(prover, draft.goal, [bind(term.op, term.index, term.domain, body)])
            trial, bound = (
                draft.fork(),
                bind(term.op, member.index.name, term.domain, member.formal.expanded(member.bodies[0])),
            )
            low, high = (term, bound) if canonical(term) in canonical_atoms(ordered(link)[0]) else (bound, term)
            if any(compare(prover, trial, ((-ONE, low), (ONE, high)), sign) for sign in ("==", "<=")):
                return by_restating(prover, trial, limits.without("inner sums"), {canonical(term): bound})
    return None


def by_telescoping(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """Use every closed form there is. For the last sum that has none, take ever more terms exactly."""
    trial, open_sums = draft.fork(), []
    for term in over_ranges(aggregates_in(draft.goal.conclusion)):
        for primitive, sign in _primitives(term) if _explicit(term) and limits.works_on(term) else ():
            if sign == "==" and _compared(prover, trial, term, primitive, sign):
                break
            open_sums += [term] * (term not in open_sums)
    if trial.goal != draft.goal and (proof := trial.close(prover.scalar)):
        return proof
    for term in open_sums[:-1]:
        for primitive, sign in _primitives(term)[:4]:
            _compared(prover, trial, term, primitive, sign)
    return _by_tails(prover, trial, open_sums[-1]) if open_sums else None


def _by_tails(prover: Prover, draft: Draft, term: Term) -> Proof | None:
    tail: Term | None = term
    for _ in range(MAX_HEAD):
        if tail is None or prover.exhausted:
            break
        for primitive, sign in _primitives(term):
            trial = draft.fork()
            if _promising(prover, trial.goal, tail, primitive, sign) and _compared(
                prover, trial, tail, primitive, sign
            ):
                return trial.close(prover.scalar)
        tail = _without_first(prover, draft, tail)
    return None


def _promising(prover: Prover, goal: Goal, term: Term, primitive: Term, sign: str) -> bool:
    """Whether the bound seems to hold term by term, and would be enough."""
    holder, t = bind("sum", term.index, term.domain, primitive), new_index(goal, term.index)
    plain = Goal(tuple(h for h in goal.hypotheses if fits_scalar_search(h)), goal.conclusion)
    each = relation(body_at(term, t), sign, body_at(holder, t) - body_at(holder, t - 1))
    if prover.scalars.seems_false(Goal(plain.assuming(*inside(t, term.domain)).hypotheses, each)):
        return False
    change = body_at(holder, ends(term)[1]) - body_at(holder, ends(term)[0] - 1)
    return prover.scalar(goal.assuming(relation(term, sign, change))) is not None


def _compared(prover: Prover, draft: Draft, term: Term, primitive: Term, sign: str) -> bool:
    """Add how the sum compares with the change in the primitive."""
    trial = draft.fork()
    if not trial.apply("telescope", bind("sum", term.index, term.domain, primitive), by=prover.plainly):
        return False
    differences = trial.goal.hypotheses[-1].left
    low, high = (differences, term) if sign == ">=" else (term, differences)
    if not compare(prover, trial, ((-ONE, low), (ONE, high)), sign.replace(">", "<")):
        return False
    draft.adopt(trial)
    return True


def _without_first(prover: Prover, draft: Draft, term: Term) -> Term | None:
    """Deal with the case in which the sum is empty, then peel its first term off."""
    first, last = ends(term)

    def if_empty(goal: Goal) -> Proof | None:
        case = Draft(goal)
        if goal.conclusion is draft.goal.conclusion:
            case.apply("unroll", term, 0, by=prover.plainly)
        return case.close(prover.plainly)

    rest = over(term, normal_form(first + 1), last)
    if (
        draft.apply("gap", normal_form(last - first + 1), by=if_empty)
        and draft.apply("peel", term, first, by=prover.plainly)
        and moved(prover, draft, over(term, first + 1, last), rest.domain)
    ):
        return rest
    return None
