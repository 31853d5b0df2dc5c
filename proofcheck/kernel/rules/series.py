"""Rules for a series, which is the limit of its partial sums. Each of its terms is defined."""

from proofcheck.kernel.goals import Goal, a_count, a_real, defined, one_of
from proofcheck.kernel.language.conditions import definedness, for_all, inside, well_formed
from proofcheck.kernel.language.functions import derivative
from proofcheck.kernel.language.terms import (
    OO,
    ZERO,
    Term,
    bind,
    body_at,
    call,
    fresh_variable,
    interval,
    relation,
    substitute,
    variable,
)

from .limits import equivalent


def partial_sums(goal: Goal, term: Term, start: Term, given: int) -> list[Goal]:
    """A series is the limit of its partial sums, whichever of them comes first."""
    n = fresh_variable("n", one_of(term, "series"), a_real(start))
    up_to_n = bind("sum", term.index, call("range", term.domain.lower, n), term.body)
    sequence = bind("limit", n.name, call("onwards", start), up_to_n)
    return equivalent(goal, term, sequence, given, well_formed(sequence.domain))


def series_tail(goal: Goal, term: Term, member: Term, given: int) -> list[Goal]:
    """A series is the sum of its terms before a member, and the series from that member on."""
    domain = one_of(term, "series").domain
    head = bind("sum", term.index, call("range", domain.lower, a_real(member) - 1), term.body)
    tail = bind("series", term.index, call("onwards", member), term.body)
    return equivalent(goal, term, head + tail, given, inside(member, domain))


def series_shift(goal: Goal, term: Term, start: Term, given: int) -> list[Goal]:
    """The same terms, numbered from another start."""
    k = fresh_variable(one_of(term, "series").index, term, a_real(start))
    shifted = bind("series", k.name, call("onwards", start), body_at(term, k + (term.domain.lower - start)))
    return equivalent(goal, term, shifted, given, [*well_formed(term.domain), *well_formed(shifted.domain)])


def series_telescope(goal: Goal, term: Term, given: int) -> list[Goal]:
    """For the limit of F(k) over a..oo: the series of F(k) - F(k + 1) is F(a) less that limit."""
    domain = one_of(one_of(term, "limit").domain, "onwards")
    differences = bind("series", term.index, domain, term.body - body_at(term, variable(term.index) + 1))
    return equivalent(goal, differences, body_at(term, domain.lower) - term, given, [])


def convergent(goal: Goal, term: Term, power: Term) -> list[Goal]:
    """A series converges if its n-th term is O(n^-p) for some p > 1."""
    k = fresh_variable(one_of(term, "series").index, term, a_real(power))
    scaled = bind("limit", k.name, term.domain, body_at(term, k) * (k - term.domain.lower + 1) ** power)
    return goal.forward([relation(power, ">", 1), defined(scaled)], defined(term))


def terms_vanish(goal: Goal, term: Term) -> list[Goal]:
    """The terms of a convergent series tend to 0."""
    terms = bind("limit", one_of(term, "series").index, term.domain, term.body)
    return goal.forward([defined(term)], relation(terms, "==", ZERO))


def integral_test(goal: Goal, term: Term, convex: int, given: int) -> list[Goal]:
    """If f >= 0 falls on [a, oo), its series and integral converge together, and the series is larger by 0 to f(a).

    If f is also convex, the trapezium over [k, k + 1] exceeds the integral by 0 to (f'(k + 1) - f'(k))/8. So the
    series is larger by f(a)/2 to f(a)/2 - f'(a)/8.
    """
    x, f, a = one_of(term, "series").index, term.body, term.domain.lower
    area, slope = bind("integral", x, interval(a, OO, ("<=", "<")), f), derivative(f, x)
    shape = [relation(f, ">=", ZERO), relation(slope, "<=", ZERO)]
    least, most = area, area + body_at(term, a)
    if a_count(convex, 1):
        shape.append(relation(derivative(slope, x), ">=", ZERO))
        least = area + body_at(term, a) / 2
        most = least - substitute(slope, {x: a}) / 8
    needs = [*definedness((term, area)[a_count(given, 1)]), *well_formed(term.domain)]
    needs += [for_all(x, area.domain, need) for need in shape]
    return goal.forward(needs, Term("chain", (least, term, most), ("<=", "<=")))
