"""Hypotheses that tie an entry to the next one: signs by induction, sums of their steps, and potentials."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache, partial

from proofcheck.kernel.algebra.context import context_of
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.conditions import for_all
from proofcheck.kernel.language.terms import ONE, ZERO, Term, bind, call, relation, substitute, variable
from proofcheck.kernel.rules.extrema import SIDE
from proofcheck.prove.plans import Draft, attempt
from proofcheck.symbolic.simplify import normal_form

from .facts import innermost
from .linear_algebra import FormalAlgebra
from .matching import expanded
from .prover import Limits, Prover, new_index
from .ranges import induction, over_ranges
from .relevant import Member
from .shapes import aggregates_in, atoms, canonical, canonical_atoms, families_in, in_atom, isolated, ordered, replaced
from .telescopes import add_differences
from .termwise import compare


@lru_cache(maxsize=1 << 10)
def _steps(term: Term, index: str) -> list[tuple[Term, Term]]:
    """The entries that occur together with the one before, each with that one."""
    entries = {canonical(atom): atom for atom in atoms(term) if atom.op == "entry" and index in atom.free}
    earlier = ((atom, canonical(substitute(atom, {index: variable(index) - 1}))) for atom in entries.values())
    return [(atom, entries[key]) for atom, key in earlier if key in entries]


def _recurrences(prover: Prover, goal: Goal) -> Iterator[Term]:
    """Those over a range that have a family in common with the conclusion."""
    for clause in goal.hypotheses:
        is_plain = clause.op == "all" and clause.body.op == "chain" and clause.domain.op in ("range", "onwards")
        if is_plain and clause not in prover.ignored and _steps(clause.body, clause.index):
            yield from [clause] * bool(families_in(clause) & families_in(goal.conclusion))


def add_signs(prover: Prover, draft: Draft) -> bool:
    """That a sequence which starts positive stays so, if no hypothesis says it. This may make a sum defined."""
    before = draft.goal
    for clause in _recurrences(prover, before):
        for later, _ in _steps(clause.body, clause.index):
            said = (innermost(h) for h in draft.goal.hypotheses if h.op == "all")
            if not any(families_in(link) == {later.name} and len(atoms(link)) == 1 for link in said):
                first, *last = clause.domain.args
                domain = call(clause.domain.op, normal_form(first - 1), *last)
                facts = (for_all(clause.index, domain, relation(later, sign, ZERO)) for sign in (">", ">="))
                any(draft.have(fact, partial(_along, prover)) for fact in facts)
    return draft.goal != before


def _along(prover: Prover, goal: Goal) -> Proof | None:
    t, start = new_index(goal, goal.conclusion.index), goal.conclusion.domain.lower

    def at_member(left: Goal) -> Proof | None:
        return attempt(left, "induction", t, start, by=prover.plainly) if t.name in left.conclusion.free else None

    return attempt(goal, "fix", t, by=lambda left: at_member(left) or prover.plainly(left))


def define(prover: Prover, draft: Draft, term: Term) -> bool:
    is_finite = term.op in ("sum", "prod")
    return is_finite and add_signs(prover, draft) and draft.apply("summable", term, by=prover.pointwise)


def by_signs(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    trial = draft.fork()
    found = not limits.under and "induction" not in limits.spent and add_signs(prover, trial)
    return trial.close(prover.within(limits.without("invariants"))) if found else None


def by_summing(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """Add a recurrence up, although the conclusion has no such sum. An extremum then bounds the terms that remain."""
    link = draft.goal.conclusion
    for clause in _recurrences(prover, draft.goal) if not limits.under else ():
        (low, sign, high), trial = ordered(clause.body), draft.fork()
        is_new = all(term.domain is not clause.domain for term in over_ranges(aggregates_in(link)))
        if clause.domain.op != "range" or sign == "!=" or not is_new:
            continue
        whole = bind("sum", clause.index, clause.domain, high - low)
        if add_differences(prover, trial, whole) and compare(
            prover, trial, ((ONE, whole),), "==" if sign == "==" else "<="
        ):
            for term in (term for term in aggregates_in(link) if term.op in SIDE and term.domain is clause.domain):
                terms, ones = (bind("sum", term.index, term.domain, body) for body in (term.body, ONE))
                side = ONE if SIDE[term.op] == "<=" else -ONE
                compare(prover, trial, ((side * term, ones), (-side, terms)), "<=")
            if proof := trial.close(prover.within(limits.aside("summing", "differences", "induction"))):
                return proof
    return None


def _carried(member: Member) -> Iterator[Term]:
    """The part of the body, or of a bound on it, that the next term is meant to cancel."""
    (body,), t = member.bodies, member.index.name
    links = [fact.left - fact.right for fact in member.facts if fact.op == "chain" and _steps(fact, t)]
    moving = [atom for atom in atoms(body) if atom.op == "entry" and t in atom.free]
    solved = [(atom, value) for link in links for atom in moving if (value := isolated(link, atom, ZERO))]
    for bound in [body, *(replaced(body, {canonical(atom): value}) for atom, value in solved)]:
        parts = [weight * item for later, _ in _steps(bound, t) for weight, item in _parts_with(bound, later, t)]
        if parts:
            yield expanded(sum(parts[1:], parts[0]))


def _parts_with(term: Term, later: Term, index: str) -> list[tuple[Term, Term]]:
    """The monomials in which the entry stands without the one before it."""
    earlier = canonical(substitute(later, {index: variable(index) - 1}))
    parts = FormalAlgebra(context_of(()), index).monomials(term)
    return [
        pair
        for pair in parts
        if canonical(later) in canonical_atoms(pair[1]) and earlier not in canonical_atoms(pair[1])
    ]


def by_potential(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """Induction on a stronger claim, which keeps the last term's share: -d[T + 1]/eta[T] in gradient descent."""
    goal, (low, sign, high) = draft.goal, ordered(draft.goal.conclusion)
    sums = [term for term in over_ranges(aggregates_in(low - high)) if term.op == "sum" and families_in(term)]
    for term in sums if sign in ("<", "<=") and not limits.under and "induction" not in limits.spent else ():
        weights, member = in_atom(low - high, term).pairs, Member(prover, goal, [term])
        for carried in _carried(member) if len(weights) == 1 else ():
            share = weights[0][0] * substitute(carried, {member.index.name: term.domain.upper})
            stronger, trial = relation(low - share, sign, high), draft.fork()
            is_enough = prover.plainly(Goal(goal.hypotheses, relation(share, "<=", ZERO)))
            if is_enough and trial.have(stronger, partial(_by_induction, prover, limits, term.domain.upper.free)):
                return trial.close(prover.scalar)
    return None


def _by_induction(prover: Prover, limits: Limits, names: frozenset[str], goal: Goal) -> Proof | None:
    """What is said of the last entries alone would be asked of each earlier one, so it is dropped."""
    kept = tuple(h for h in goal.hypotheses if not (h.op == "chain" and families_in(h) and h.free & names))
    return attempt(goal, "weaken", kept, by=partial(induction, prover, limits=limits))
