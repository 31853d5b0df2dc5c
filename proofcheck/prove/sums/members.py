"""Finding members of a domain: any one at all, or those at which a quantified inequality says most."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from math import inf

from flint import fmpq

from proofcheck.kernel.algebra.context import context_of
from proofcheck.kernel.algebra.signs import difference
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.conditions import inside
from proofcheck.kernel.language.functions import derivative
from proofcheck.kernel.language.operators import REAL
from proofcheck.kernel.language.terms import (
    ONE,
    PI,
    TRUE,
    ZERO,
    Term,
    bind,
    body_at,
    call,
    fresh_variable,
    is_opaque,
    is_scalar,
    rational,
    relation,
    substitute,
    subterms,
)
from proofcheck.prove.plans import Draft, attempt, is_evident
from proofcheck.symbolic.simplify import collected, folded, normal_form
from proofcheck.symbolic.solve import isolate, zeros

from .facts import Fact, candidates, is_size, plain_members
from .nested import multiplied_out
from .prover import Limits, Prover, new_index
from .shapes import aggregates_in, canonical, canonical_atoms, is_additive, ordered, replaced
from .termwise import compare, value_of

LENGTHS = (2, 4, 8)  # of the expansions from which a limit is read
MAX_TRIED = 6


def is_member(prover: Prover, goal: Goal, value: Term, domain: Term) -> bool:
    return all(map(prover.plainly, goal.owing(inside(value, domain))))


def some_member(prover: Prover, draft: Draft, binder: Term) -> Term | None:
    """Of the binder's domain. If none is at hand, one is obtained, so the draft may gain a variable."""
    domain = binder.domain
    for value in [*plain_members(domain), *candidates(draft.goal, binder)][:MAX_TRIED]:
        if is_member(prover, draft.goal, value, domain):
            return value
    member = new_index(draft.goal, binder.index)
    for fact in draft.goal.hypotheses:
        trial = draft.fork()
        obtained = fact.op == "exists" and trial.apply("obtain", fact, member, by=prover.plainly)
        if obtained and is_member(prover, trial.goal, member, domain):
            draft.adopt(trial)
            return member
    fact = bind("exists", binder.index, domain, TRUE)
    return member if draft.apply("obtain", fact, member, by=partial(_is_inhabited, prover)) else None


def _is_inhabited(prover: Prover, goal: Goal) -> Proof | None:
    """Over an empty domain every sum and integral is 0, which the hypotheses may rule out."""
    fact = goal.conclusion
    stated = aggregates_in(*(h for h in goal.hypotheses if h.op == "chain"))
    sums = [term for term in stated if is_additive(term) and term.domain is fact.domain]

    def case(left: Goal) -> Proof | None:
        if left.conclusion is not fact or fact in left.hypotheses:
            return prover.pointwise(left)
        empty = prover.draft(left)
        for term in sums:
            trial = empty.fork()
            if compare(prover, trial, ((ONE, term),), "==") and (proof := trial.close(prover.absurd)):
                return proof
        return None

    return attempt(goal, "decide", fact, by=case) if sums else None


def by_inhabiting(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """A set on which something adds up to more than 0 has a member, at which the hypotheses may say enough."""
    named = {h.right for h in draft.goal.hypotheses if h.op == "member"}
    stated = aggregates_in(*(h for h in draft.goal.hypotheses if h.op == "chain" and h.left is not h.right))
    for term in {term.domain: term for term in stated if term.domain.op == "space" and not limits.under}.values():
        trial = draft.fork()
        clauses = [h for h in draft.goal.hypotheses if h.op == "all" and h.domain is term.domain]
        counted = any(part.op == "sum" and part.domain is term.domain for part in aggregates_in(draft.goal.conclusion))
        is_wanted = counted or any(_bears_on(draft.goal, clause) for clause in clauses)
        if term.domain not in named and is_wanted and (member := some_member(prover, trial, term)):
            for clause in clauses:
                trial.apply("specialise", clause, (member,), by=prover.plainly)
            if proof := trial.close(prover.within(limits.aside("inhabiting", "induction"))):
                return proof
    return None


# Where an explicit function is least or greatest


def is_explicit(body: Term, index: str) -> bool:
    """Whether the index stands in no entry or sum."""
    return not any(is_opaque(part) and index in part.free for part in subterms(body))


def _critical_points(goal: Goal, binder: Term, f: Term) -> list[Term]:
    x = new_index(goal, binder.index)
    f = body_at(bind("sup", binder.index, binder.domain, f), x)
    values = {fresh_variable(f"c{k}", x, f, *goal.hypotheses): t for k, t in enumerate(aggregates_in(f))}
    f = replaced(f, {canonical(term): name for name, term in values.items()})
    kinks = [part.args[0] - (part.args[1] if part.args[1:] else ZERO) for part in subterms(f) if part.op in _KINKED]
    found = [point for kink in kinks if x.name in kink.free and (point := isolate(kink, x.name, ZERO))]
    context = goal.assuming(*inside(x, binder.domain), *(relation(c, ">", ZERO) for c in values)).context
    with suppress(Rejected):
        slope = derivative(f, x.name)
        try:
            found += zeros(context, context.normal(slope).top, x.name)
        except Rejected:  # a sign is missing
            found += filter(None, [isolate(folded(slope), x.name, ZERO)])
    at = {name.name: term for name, term in values.items()}
    return [substitute(collected(point), at) for point in found if x.name not in point.free]


_KINKED = ("abs", "min", "max")


def _mass(goal: Goal, term: Term) -> Term | None:
    """The value of a sum of ones."""
    if term.body is ONE and term.op == "sum" and term.domain.op == "range":
        return normal_form(term.domain.upper - term.domain.lower + 1)
    return value_of([Fact(h) for h in goal.hypotheses if h.op == "chain"], term) if term.body is ONE else None


def turning_points(goal: Goal, binder: Term, f: Term) -> list[Term]:
    """Where f, a function of the binder's index, may be least or greatest. They need not lie in the domain."""
    if not is_explicit(f, binder.index) and binder.domain.op == "interval":  # as in the sum of (a[i] - x)^2
        f = multiplied_out(f)
        f = replaced(f, {canonical(t): size for t in aggregates_in(f) if (size := _mass(goal, t))})
    points = _critical_points(goal, binder, f) if is_explicit(f, binder.index) else []
    if binder.domain.op in ("range", "onwards"):
        points = [near for point in points for near in (point, call("floor", point), call("floor", point) + 1)]
    return list(dict.fromkeys([*points, *plain_members(binder.domain)]))


def _sampled_points(clause: Term) -> Iterator[Term]:
    """Where the side that varies is best on a grid, if it is a plain function of the index."""
    low, _, high = ordered(clause.body)
    f = low if clause.index in low.free else -high
    if f.free != {clause.index} or not is_scalar(f) or clause.domain.op != "interval" or clause.domain.free:
        return

    def value(x: Term) -> float:
        with suppress(Rejected):
            if all(is_evident(Goal((), need)) for need in inside(x, clause.domain)):
                return float(context_of(()).range(substitute(f, {clause.index: x}))[0])
        return -inf

    if any(part.op in ("sin", "cos") for part in subterms(f)):
        yield collected(max((PI * k / 12 for k in range(-12, 25)), key=value))
    best, step = fmpq(0), fmpq(8)
    for _ in range(5):
        best, step = max((best + k * step for k in range(-10, 11)), key=lambda x: value(rational(x))), step / 10
    yield rational(best)


def open_ends(domain: Term) -> Iterator[tuple[Term, Term]]:
    """The ways to leave the domain, as the domains of limits, each with a member that lies on the way."""
    if domain.op == "onwards":
        yield domain, domain.lower
    for end, sign, side in (
        zip(domain.args, domain.signs, ("from_above", "from_below")) if domain.op == "interval" else ()
    ):
        if sign == "<":
            yield call(side if end.sort == REAL else "towards", end), plain_members(domain)[-1]


def limit_of(prover: Prover, draft: Draft, limit: Term) -> Term | None:
    """Add the value of a limit that can be read off an expansion, and return it."""
    for length in LENGTHS:
        trial = draft.fork()
        if trial.apply("expansion", limit, length, by=prover.pointwise) and trial.goal.hypotheses[-1].left is limit:
            draft.adopt(trial)
            return trial.goal.hypotheses[-1].right
    return None


def _pass_to_limit(prover: Prover, draft: Draft, clause: Term, approach: Term, cut: Term) -> bool:
    """What is never negative has no negative limit."""
    limit = bind("limit", clause.index, approach, difference(clause.body)[0])

    def from_clause(goal: Goal) -> Proof | None:
        if goal.conclusion.op != "all":
            return prover.plainly(goal)
        x = new_index(goal, clause.index)

        def at_member(left: Goal) -> Proof | None:
            there = prover.draft(left)
            there.apply("specialise", clause, (x,), by=prover.plainly)
            return there.close(prover.plainly)

        return attempt(goal, "fix", x, by=at_member)

    trial = draft.fork()
    if limit_of(prover, trial, limit) and trial.apply("comparison", limit, (), ((ONE, limit),), cut, by=from_clause):
        draft.adopt(trial)
        return True
    return False


def at_best_members(prover: Prover, draft: Draft, clause: Term) -> Proof | None:
    """Use an inequality that holds all over a domain where it is tightest, which may be in a limit."""
    gap, together, count = difference(clause.body)[0], draft.fork(), 0
    for member in chain(turning_points(draft.goal, clause, gap), _sampled_points(clause)):
        trial = draft.fork()
        if trial.apply("specialise", clause, (member,), by=prover.plainly):
            if proof := trial.close(prover.scalar):
                return proof
            count += count < MAX_TRIED and together.apply("specialise", clause, (member,), by=prover.plainly)
    if count > 1 and (proof := together.close(prover.scalar)):
        return proof
    for approach, cut in open_ends(clause.domain) if is_explicit(clause.body, clause.index) else ():
        trial = draft.fork()
        if _pass_to_limit(prover, trial, clause, approach, cut) and (proof := trial.close(prover.scalar)):
            return proof
    return None


def _bears_on(goal: Goal, clause: Term) -> bool:
    shared = canonical_atoms(clause.body) & canonical_atoms(goal.conclusion)
    return any(not is_size(goal, atom) and clause.index not in atom.free for atom in shared)


def by_best_members(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """For a hypothesis with a free parameter, such as a learning rate, that is left to be chosen."""
    for clause in draft.goal.hypotheses:
        is_inequality = clause.op == "all" and clause.body.op == "chain" and clause.body.sign not in ("==", "!=")
        is_tunable = is_inequality and clause.index in clause.body.free and is_explicit(clause.body, clause.index)
        is_wanted = is_tunable and clause not in prover.ignored and _bears_on(draft.goal, clause)
        if is_wanted and (proof := at_best_members(prover, draft, clause)):
            return proof
    return None
