"""Rules for suprema and infima. A maximum or a minimum is the same over a finite domain.

Each is defined when its domain has a member, and its body is defined all over the domain and bounded on that side.
"""

from proofcheck.kernel.goals import Goal, a_real, defined, one_of
from proofcheck.kernel.language.conditions import definedness, finite, for_all, inside, well_formed
from proofcheck.kernel.language.terms import Term, bind, body_at, fresh_variable, relation

SIDE = {"sup": "<=", "maximum": "<=", "inf": ">=", "minimum": ">="}  # how each term compares with the extremum


def _bounds(extremum: Term, bound: Term) -> Term:
    """That no term passes the bound."""
    i = fresh_variable(extremum.index, extremum, bound)
    return for_all(i.name, extremum.domain, relation(body_at(extremum, i), SIDE[extremum.op], bound))


def _has_terms(extremum: Term, member: Term | None) -> list[Term]:
    """That the extremum is defined; or, given a member, all that this needs but a bound."""
    if member is None:
        return [defined(extremum)]
    domain = extremum.domain
    each = [for_all(extremum.index, domain, need) for need in definedness(extremum.body)]
    is_finite = finite(domain) if extremum.operator.finite else []
    return [*is_finite, *well_formed(domain), *inside(a_real(member), domain), *each]


def extreme(goal: Goal, extremum: Term) -> list[Goal]:
    """No term exceeds the supremum, and none is below the infimum."""
    return goal.forward([defined(one_of(extremum, *SIDE))], _bounds(extremum, extremum))


def tightest(goal: Goal, extremum: Term, member: Term | None, bound: Term) -> list[Goal]:
    """The supremum is at most any upper bound of its terms, and the infimum at least any lower one."""
    needs = [*_has_terms(one_of(extremum, *SIDE), member), _bounds(extremum, a_real(bound))]
    return goal.forward(needs, relation(extremum, SIDE[extremum.op], bound))


def attained(goal: Goal, extremum: Term, member: Term | None) -> list[Goal]:
    """Over a finite domain, the extremum is one of its terms."""
    needs = [*finite(one_of(extremum, *SIDE).domain), *_has_terms(extremum, member)]
    i = fresh_variable(extremum.index, extremum)
    is_a_term = bind("exists", i.name, extremum.domain, relation(body_at(extremum, i), "==", extremum))
    return goal.forward(needs, defined(extremum), is_a_term)
