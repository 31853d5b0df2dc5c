"""Rules that hold of every binder with a real value, by what its record says of how it is written out.

A finite aggregate, such as a sum, is defined when its domain is finite and its body is defined at every member. Its
operation is associative and commutative, so its terms may be grouped and ordered at will.
"""

from collections.abc import Iterable

from proofcheck.kernel.errors import Rejected, require
from proofcheck.kernel.goals import Goal, a_count, a_real, defined, one_of
from proofcheck.kernel.language.conditions import definedness, finite, for_all, inside, well_formed
from proofcheck.kernel.language.operators import DOMAIN
from proofcheck.kernel.language.terms import (
    ZERO,
    Term,
    bind,
    body_at,
    call,
    fresh,
    is_binder,
    is_finite_aggregate,
    relation,
    variable,
    written_out,
)

MAX_UNROLLED = 1000


def a_finite_aggregate(argument: object) -> Term:
    require(is_finite_aggregate(a_real(argument)), "expected a finite sum or the like")
    return a_real(argument)


def range_of(aggregate: Term) -> Term:
    return one_of(a_finite_aggregate(aggregate).domain, "range")


def over(aggregate: Term, first: Term, last: Term) -> Term:
    """The same aggregate over another range."""
    return bind(aggregate.op, aggregate.index, call("range", first, last), aggregate.body)


def shared_domain(aggregates: list[Term], others: Iterable[Term] = ()) -> tuple[Term, Term]:
    """The one domain of aggregates of one kind, and an index for it that is free in none of them, nor in the others."""
    require(len({(term.op, term.domain) for term in aggregates}) == 1, "the terms do not share a domain")
    taken = {name for term in (*aggregates, *others) for name in term.free}
    return aggregates[0].domain, variable(fresh(aggregates[0].index, taken))


def _body_defined(aggregate: Term) -> list[Term]:
    return [for_all(aggregate.index, aggregate.domain, condition) for condition in definedness(aggregate.body)]


def summable(goal: Goal, term: Term) -> list[Goal]:
    """A finite aggregate of defined terms is defined, and so is a tuple of them."""
    domain = (term if a_real(term).op == "tuple" else a_finite_aggregate(term)).domain
    return goal.forward([*finite(domain), *well_formed(domain), *_body_defined(term)], defined(term))


def domains(goal: Goal, term: Term) -> list[Goal]:
    """A binder that is defined has a well-formed domain, and a body that is defined all over it."""
    if not isinstance(term, Term) or not is_binder(term):
        raise Rejected("expected a binder")
    require(term.domain.sort == DOMAIN, "a limit needs its body near the point only")
    if term.op in ("all", "independent_family"):
        return goal.forward([term], *well_formed(term.domain))
    return goal.forward([defined(term)], *well_formed(term.domain), *_body_defined(term))


def unroll(goal: Goal, term: Term, length: int) -> list[Goal]:
    """An aggregate over a..a + n - 1 is its n terms, and one over a..b has its empty value if b < a."""
    first, last = range_of(term).lower, range_of(term).upper
    members = [first + k if k else first for k in range(a_count(length, MAX_UNROLLED))]
    has_that_length = relation(last, "==", members[-1]) if members else relation(last, "<", first)
    terms = [body_at(term, member) for member in members]
    return goal.forward([defined(term), has_that_length], relation(term, "==", written_out(term.op, terms)))


def peel(goal: Goal, term: Term, member: Term) -> list[Goal]:
    """An aggregate is made of the terms before a member of its range, that member's term, and the terms after it."""
    first, last = range_of(term).lower, range_of(term).upper
    needs = [defined(term), *inside(a_real(member), term.domain)]
    parts = [body_at(term, member)]
    if member is not first:
        parts.insert(0, over(term, first, member - 1))
    if member is not last:
        parts.append(over(term, member + 1, last))
    return goal.forward(needs, relation(term, "==", written_out(term.op, parts)))


def reindex(goal: Goal, term: Term, domain: Term, offset: Term, mirrored: int) -> list[Goal]:
    """The same terms, taken at i + offset, or at offset - i if `mirrored`, as i runs over another range."""
    old, new = range_of(term), one_of(domain, "range")
    index = fresh(term.index, term.free | a_real(offset).free)

    def moved(value: Term) -> Term:
        if mirrored:
            return offset - value
        return value if offset is ZERO else value + offset

    # With an integer offset, the move is a bijection of the new range onto the old one if it takes ends to ends.
    start, end = (old.upper, old.lower) if a_count(mirrored, 1) else (old.lower, old.upper)
    ends_fit = [relation(moved(new.lower), "==", start), relation(moved(new.upper), "==", end)]
    reindexed = bind(term.op, index, new, body_at(term, moved(variable(index))))
    return goal.forward([defined(term), call("integer", offset), *ends_fit], relation(term, "==", reindexed))
