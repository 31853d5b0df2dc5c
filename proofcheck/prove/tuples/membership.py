"""Showing that a value is a tuple of a given kind, that two tuples are equal, and that a set of them has a member."""

from __future__ import annotations

from functools import partial

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import ONE, Term, bind, call, fresh_variable, rational, relation
from proofcheck.kernel.rules.extrema import SIDE, extreme
from proofcheck.prove.plans import Draft, Solver, attempt
from proofcheck.prove.sums.facts import plain_members
from proofcheck.prove.sums.prover import Limits, Prover, new_index
from proofcheck.prove.sums.scalars import already_known
from proofcheck.prove.sums.shapes import aggregates_in
from proofcheck.symbolic.simplify import normal_form

from .members import BUILT, add_entries, add_length, home_of, length_of, locate, whole_of
from .reduction import builds_a_tuple, by_reducing, restated


def by_membership(prover: Prover, goal: Goal) -> Proof | None:
    if goal.conclusion.op != "member":
        return None
    draft, (value, domain) = Draft(goal), goal.conclusion.args
    if builds_a_tuple(value) and (proof := by_reducing(prover, goal, prover.plainly)):
        return proof
    if value.op == "at" and locate(prover, draft, value) and (proof := draft.close(already_known)):
        return proof
    if domain.op != "tuples" or not _spell_out(prover, draft, value, domain.right):
        return None
    assembled = draft.apply("assemble", value, domain, by=partial(_entrywise, prover, value, prover.pointwise))
    return draft.close(already_known) if assembled else None


def _spelled(value: Term, length: Term) -> Term:
    i = fresh_variable("i", value, length)
    return bind("tuple", i.name, call("range", ONE, length), call("at", value, i))


def _spell_out(prover: Prover, draft: Draft, value: Term, length: Term) -> bool:
    """Add that the value is the tuple of its entries, with this spelling of their number."""

    def solve(goal: Goal) -> Proof | None:
        inner = Draft(goal)
        if value.op in BUILT:
            spelled = add_length(prover, inner, value) and inner.apply("spell_out", value, length, by=by_length)
            return inner.close(already_known) if spelled else None
        if (home := home_of(value, goal.hypotheses)) is None or not add_entries(prover, inner, value):
            return None
        own = [_spelled(value, home.right), goal.conclusion.right]
        return inner.close(lambda left: already_known(left) or restated(left, own, already_known, same_ends))

    def by_length(goal: Goal) -> Proof | None:
        return by_reducing(prover, goal, prover.plainly) or prover.plainly(goal)

    def same_ends(goal: Goal) -> Proof | None:
        return attempt(goal, "congruent", by=prover.plainly)

    return draft.have(relation(value, "==", _spelled(value, length)), solve)


def _entrywise(prover: Prover, value: Term, by: Solver, goal: Goal) -> Proof | None:
    """For a goal about every entry of a tuple. Those that are written out are taken one by one."""
    if goal.conclusion.op != "all":
        return prover.plainly(goal)
    index = new_index(goal, goal.conclusion.index)

    def solve(left: Goal) -> Proof | None:
        breaks = _breaks(value, goal) if index.name in left.conclusion.free else []
        return _at_each(prover, breaks, index, by, left)

    return attempt(goal, "fix", index, by=solve)


def _breaks(value: Term, goal: Goal) -> list[Term]:
    """The places after which another piece of the tuple begins, in falling order."""
    if value.op == "append" and (length := length_of(value.left, goal.hypotheses)):
        return [length, *_breaks(value.left, goal)]
    return [rational(place) for place in range(len(value.args) - 1, 0, -1)] if value.op == "list" else []


def _at_each(prover: Prover, breaks: list[Term], index: Term, by: Solver, goal: Goal) -> Proof | None:
    if not breaks:
        inner = partial(_with_strategies, prover, by)
        return goal.conclusion.op != "all" and by_reducing(prover, goal, inner) or inner(goal)

    def case(left: Goal) -> Proof | None:
        if left.conclusion is not goal.conclusion:
            return by(left)
        if relation(index - breaks[0], "<=", 0) in left.hypotheses:
            return _at_each(prover, breaks[1:], index, by, left)
        draft = Draft(left)  # the piece has this one entry
        draft.apply("eliminate", index, normal_form(breaks[0] + 1), by=prover.plainly)
        return draft.close(partial(_at_each, prover, [], index, by))

    return attempt(goal, "gap", index - breaks[0], by=case)


def _with_strategies(prover: Prover, by: Solver, goal: Goal) -> Proof | None:
    """The condition of a subset may be about sums."""
    return by(goal) or prover.prove(goal, Limits().aside("induction", "length"))


def by_extensionality(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """Tuples of one length are equal if their entries are."""
    conclusion, trial = draft.goal.conclusion, draft.fork()
    lengths = [length_of(side, draft.goal.hypotheses) for side in conclusion.sides]
    if conclusion.sign != "==" or lengths[0] is None or lengths[1] is None:
        return None
    if not all(_spell_out(prover, trial, side, lengths[0]) for side in conclusion.sides):
        return None
    pieced = max(conclusion.sides, key=lambda side: len(_breaks(side, draft.goal)))

    def same_entries(goal: Goal) -> Proof | None:
        return attempt(goal, "congruent", by=partial(_entrywise, prover, pieced, prover.pointwise))

    spelled = [_spelled(side, lengths[0]) for side in conclusion.sides]
    return trial.close(lambda goal: restated(goal, spelled, already_known, same_entries))


def by_constant_tuples(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """A maximum over tuples is at least its term at a constant one."""
    extrema = [term for term in aggregates_in(draft.goal.conclusion) if _is_over_tuples(term)]
    trial, routine = draft.fork(), partial(_with_strategies, prover, prover.pointwise)
    for term in extrema if not limits.under else ():
        clause = extreme(draft.goal, term)[-1].hypotheses[-1]
        if trial.apply("extreme", term, by=prover.plainly):
            for member in plain_members(term.domain):
                trial.apply("specialise", clause, (member,), by=routine)
    return trial.close(prover.within(limits.aside("constant tuples"))) if trial.goal != draft.goal else None


def _is_over_tuples(term: Term) -> bool:
    return term.op in SIDE and whole_of(term.domain).op == "tuples"


def define(prover: Prover, draft: Draft, term: Term) -> bool:
    """A tuple of defined entries is defined, and so is a maximum over a finite set of tuples that has a member."""
    if term.op == "tuple":
        return draft.apply("summable", term, by=prover.pointwise)
    if not _is_over_tuples(term):
        return False

    def solve(goal: Goal) -> Proof | None:
        inner = Draft(goal)
        members = plain_members(term.domain)
        found = any(
            inner.apply("attained", term, member, by=partial(_with_strategies, prover, prover.pointwise))
            for member in members
        )
        return inner.close(already_known) if found else None

    return draft.have(relation(term, "==", term), solve)
