"""Sums within sums, and showing that sums and integrals are defined."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain

from proofcheck.kernel.algebra.context import context_of
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.conditions import always_defined
from proofcheck.kernel.language.terms import (
    ONE,
    ZERO,
    Term,
    bind,
    body_at,
    call,
    fresh,
    fresh_variable,
    is_finite_aggregate,
    relation,
    variable,
)
from proofcheck.kernel.rules import sums
from proofcheck.kernel.rules.sums import Combination, weighted
from proofcheck.prove.plans import Draft
from proofcheck.symbolic.simplify import build

from .facts import innermost, is_size
from .linear_algebra import FormalAlgebra
from .products import add_product_sign
from .prover import Limits, Prover
from .relevant import Member, RelevantSums
from .shapes import (
    Space,
    aggregates_in,
    atoms,
    canonical,
    canonical_atoms,
    has_sum_over,
    is_additive,
    ordered,
    over_space,
    replaced,
    space_of,
)
from .termwise import add_sign, by_restating, compare, conclusion_bound, stated_bounds

MAX_MONOMIALS = 6


def define(prover: Prover, draft: Draft, term: Term) -> bool:
    if not is_finite_aggregate(term) and term.op not in ("integral", "tuple"):
        return False
    for inner in aggregates_in(term.body):
        if term.index not in inner.free and prover.define(draft, inner) and _divides(term.body, inner):
            _add_sign(prover, draft, inner)
    if term.op != "integral":
        return draft.apply("summable", term, by=prover.pointwise) or (
            _sign_parameters(prover, draft, term) and draft.apply("summable", term, by=prover.pointwise)
        )
    return any(method(prover, draft, term) for method in (_by_exchange, _by_domination, _by_fubini))


def _add_sign(prover: Prover, draft: Draft, term: Term) -> bool:
    if term.op == "prod":
        return add_product_sign(prover, draft, term)
    return is_additive(term) and add_sign(prover, draft, term)


def _sign_parameters(prover: Prover, draft: Draft, term: Term) -> bool:
    """Find the signs of the sums that the body's variables stand for, as Z may for a normalising constant."""
    names = {atom for atom in atoms(term.body) if atom.op == "variable" and not is_size(draft.goal, atom)}
    related = aggregates_in(*(h for h in draft.goal.hypotheses if h.op == "chain" and names & canonical_atoms(h)))
    return any([_add_sign(prover, draft, other) for other in related])  # noqa: C419


def _divides(body: Term, inner: Term) -> bool:
    """Whether the body may be undefined for some values of an inner sum."""
    return not always_defined(replaced(body, {canonical(inner): variable("z")})) and not any(
        part is inner for _, part in over_space(body, space_of(inner)).pairs
    )


def _by_exchange(prover: Prover, draft: Draft, integral: Term) -> bool:
    """The integral of a finite sum is defined if each term's is. Other inner sums are dealt with for later use."""
    domain, body = integral.args
    for inner in aggregates_in(body):
        if inner.op == "sum" and integral.index in inner.free - inner.domain.free:
            index = variable(fresh(inner.index, inner.free | domain.free))
            each = bind("integral", integral.index, domain, body_at(inner, index))
            trial, outside = draft.fork(), bind("sum", index.name, inner.domain, each)
            if prover.define(trial, outside) and trial.apply("exchange", outside, by=prover.plainly):
                draft.adopt(trial)
    return any(canonical(integral) in canonical_atoms(h) for h in draft.goal.hypotheses if h.op == "chain")


def _by_domination(prover: Prover, draft: Draft, integral: Term) -> bool:
    offered = [fact for fact in prover.offers(draft.goal, [integral]) if fact.term.op == "chain"]
    known = sorted(
        (t for t in aggregates_in(*(f.term for f in offered)) if space_of(t) == space_of(integral)), key=_size
    )
    known = [t for t in known if canonical(t) is not canonical(integral) and prover.mention(draft.fork(), t)]
    member = Member(prover, draft.goal, [*known, integral])
    trial, found = draft.fork(), []
    for side in (0, 1):
        for bound in chain(_bounds(member, known, side), _further_bounds(prover, draft.goal, member, integral, side)):
            low, high = (weighted(bound, member.index), member.bodies[-1])[:: -1 if side else 1]
            attempt = trial.fork()
            if all(prover.define(attempt, term) for _, term in bound) and attempt.have(
                member.everywhere(relation(low, "<=", high)), prover.pointwise
            ):
                found.append(bound)
                break
        else:
            return False
    if not trial.apply("dominated", integral, *found, by=prover.pointwise):
        return False
    draft.adopt(trial)
    return True


def _size(term: Term) -> int:
    return term.size


def _bounds(member: Member, known: list[Term], side: int) -> Iterator[Combination]:
    """Combinations of integrable functions that may lie below (side 0) or above (side 1) the last body."""
    *bodies, body = member.bodies
    pairs = [ordered(fact) for fact in member.facts if fact.op == "chain" and fact.left is not fact.right]
    links = [(low, high) for low, _, high in pairs]
    for place, recipe in member.formal.expressed(bodies, [body, *stated_bounds(member, side)]):
        if place >= len(bodies):
            yield tuple((member.formal.written(weight.term), known[k]) for k, weight in recipe.items())
    yield ()
    sign = ONE if side else -ONE
    yield from (((sign, term),) for term in known)
    constants = [end for link in links for end in link if member.index.name not in end.free and end is not ZERO]
    yield from (((constant, term),) for constant in dict.fromkeys(constants) for term in known[:2])
    yield tuple((sign, term) for term in known)


def _further_bounds(prover: Prover, goal: Goal, member: Member, integral: Term, side: int) -> Iterator[Combination]:
    """With integrals that no hypothesis names: the body multiplied out, or a stated bound that is a sum."""
    mass = bind("integral", integral.index, integral.domain, ONE)
    corners = [corner for corner in member.corners(member.bodies[-1]) if member.index.name not in corner.free]
    if len(corners) > 1 and _is_offered(prover, goal, mass):
        yield ((call("max" if side else "min", *corners), mass),)
    pairs = _expanded(integral, _positive(goal)) if integral.body.free - {integral.index} else ()
    if pairs and all(term.size < integral.size for _, term in pairs):
        yield pairs
    for body in stated_bounds(member, side):
        if any(inner.op == "sum" for inner in aggregates_in(body)) and not aggregates_in(integral.body):
            yield ((ONE, bind("integral", member.index.name, member.domain, body)),)
    if (bound := conclusion_bound(prover, goal, integral)) and all(_is_offered(prover, goal, t) for _, t in bound):
        yield bound


def _is_offered(prover: Prover, goal: Goal, term: Term) -> bool:
    return any(canonical(term) in canonical_atoms(fact.term) for fact in prover.offers(goal, [term]))


def _in_the_other_order(term: Term) -> Term | None:
    """Two integrals, one straight inside the other, in the other order."""
    if term.op != "integral" or term.body.op != "integral" or term.index in term.body.domain.free:
        return None
    y = fresh_variable(term.body.index, term.body, term.domain, variable(term.index))
    return bind("integral", y.name, term.body.domain, bind("integral", term.index, term.domain, body_at(term.body, y)))


def by_fubini(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    for term in filter(limits.works_on, aggregates_in(draft.goal.conclusion)):
        trial, other = draft.fork(), _in_the_other_order(term)
        if other is None or not trial.apply("fubini", term, by=prover.pointwise):
            continue
        if proof := by_restating(prover, trial, limits.aside("fubini"), {canonical(term): other}):
            return proof
    return None


def _by_fubini(prover: Prover, draft: Draft, integral: Term) -> bool:
    other = _in_the_other_order(integral)
    is_given = other is not None and _is_offered(prover, draft.goal, other)
    return is_given and draft.apply("fubini", other, by=prover.pointwise)


def _turned(term: Term, space: Space) -> tuple[Term, Term] | None:
    """A sum as one whose body is a sum over the space, and the sum of the rest of its body."""
    domain, body = term.args
    if term.op != "sum" or term.index in space[1].free:
        return None
    body = replaced(
        body, {canonical(inner): _fronted(inner, space) for inner in aggregates_in(body) if space_of(inner) != space}
    )
    pairs, rest = over_space(body, space)
    if not pairs:
        return None
    index = variable(fresh(pairs[0][1].index, body.free | {term.index}))
    inner = bind(space[0], index.name, space[1], weighted(pairs, index))
    return bind("sum", term.index, domain, inner), rest if rest is ZERO else bind("sum", term.index, domain, rest)


def _exchanged(term: Term) -> Term:
    return sums.exchange(Goal((), relation(ZERO, "==", ZERO)), term)[-1].hypotheses[-1].right


def _fronted(term: Term, space: Space) -> Term:
    turned = _turned(term, space)
    return term if turned is None else build("add", _exchanged(turned[0]), turned[1])


def _bring_forward(prover: Prover, draft: Draft, term: Term, space: Space) -> Term | None:
    """Show that the sum is one over the space, plus a rest, and return that."""
    if (turned := _turned(term, space)) is None:
        return None
    nested, rest = turned
    pairs = ((-ONE, term), (ONE, nested), *(((ONE, rest),) if rest is not ZERO else ()))
    if canonical(nested) is not canonical(term) and not compare(prover, draft, pairs, "=="):
        return None
    if not (prover.define(draft, nested) and draft.apply("exchange", nested, by=prover.plainly)):
        return None
    return _fronted(term, space)


def by_exchange(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """Bring the same space to the front of every sum."""
    relevant = RelevantSums(prover, draft.goal, limits)
    inner = [space_of(part) for term in relevant.own for part in aggregates_in(term.body) if is_additive(part)]
    for space in sorted(
        dict.fromkeys(relevant.spaces + inner),
        key=lambda space: not all(has_sum_over(term, space) for term in relevant.own),
    ):
        moving = [
            term for term in relevant.own or relevant.sums if limits.works_on(term) and has_sum_over(term.body, space)
        ]
        others = [term for term in moving if space_of(term) != space]
        for chosen in [others] if others else [[term] for term in moving]:
            trial = draft.fork()
            inside = (
                limits.without if all(has_sum_over(term, space) for term in relevant.own) and others else limits.aside
            )("exchange", "expansion")
            table = {canonical(term): new for term in chosen if (new := _bring_forward(prover, trial, term, space))}
            if table and (proof := by_restating(prover, trial, inside, table)):
                return proof
    return None


def _positive(goal: Goal) -> frozenset[str]:
    """The families that a clause says are positive, somewhere at least."""
    links = [ordered(link) for h in goal.hypotheses if h.op == "all" and (link := innermost(h)).op == "chain"]
    return frozenset(high.name for low, sign, high in links if low is ZERO and sign == "<" and high.op == "entry")


def _expanded(term: Term, positive: frozenset[str] = frozenset()) -> Combination:
    """A sum as a combination of sums of monomials. Roots and logarithms come apart over the positive families."""
    domain, body = term.domain, multiplied_out(term.body, positive)
    signs = tuple(relation(atom, ">", ZERO) for atom in atoms(body) if atom.op == "entry" and atom.name in positive)
    parts = FormalAlgebra(context_of(signs), term.index).monomials(body)
    return tuple((weight, bind(term.op, term.index, domain, unit)) for weight, unit in parts)


def multiplied_out(term: Term, positive: frozenset[str] = frozenset()) -> Term:
    """With each sum or integral written as a combination of those of monomials."""
    return replaced(
        term, {canonical(t): weighted(_expanded(t, positive)) for t in aggregates_in(term) if is_additive(t)}
    )


def by_expansion(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """Multiply out the inner sums, so that what does not depend on their index comes out of them."""
    trial, table = draft.fork(), {}
    for term in filter(limits.works_on, aggregates_in(draft.goal.conclusion)):
        if is_additive(term) and any(term.index not in inner.domain.free for inner in aggregates_in(term.body)):
            pairs = _expanded(term, _positive(draft.goal))
            if canonical(weighted(pairs)) is not canonical(term) and compare(
                prover, trial, ((-ONE, term), *pairs), "=="
            ):
                table[canonical(term)] = weighted(pairs)
    return by_restating(prover, trial, limits.without("expansion"), table) if table else None


def by_monomials(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """Multiply out the bodies, which brings in sums that the statement does not name."""
    trial = draft.fork()
    for term in filter(limits.works_on, aggregates_in(draft.goal.conclusion)):
        if term.op == "sum" and not aggregates_in(term.body) and 1 < len(pairs := _expanded(term)) <= MAX_MONOMIALS:
            compare(prover, trial, ((-ONE, term), *pairs), "==")
    if trial.goal == draft.goal:
        return None
    return trial.close(prover.within(limits.without("monomials", "terms", "induction", "single terms", "both sides")))
