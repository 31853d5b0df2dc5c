"""Rules for Lebesgue's integral over an interval, which is empty if its ends cross.

The integral is defined when its body is defined on the whole interval, closed ends included, and is absolutely
integrable. Its value does not depend on single points.
"""

from proofcheck.kernel.errors import require
from proofcheck.kernel.goals import Goal, a_count, a_real, defined, one_of
from proofcheck.kernel.language.conditions import definedness, for_all, well_formed
from proofcheck.kernel.language.functions import derivative
from proofcheck.kernel.language.operators import INFINITE
from proofcheck.kernel.language.terms import ONE, ZERO, Term, bind, body_at, call, fresh_variable, interval, relation

from .limits import ABOVE, BELOW, approach, continuity, equivalent, everywhere_defined, tends_to


def ends_of(integral: object) -> tuple[Term, Term]:
    domain = one_of(one_of(integral, "integral").domain, "interval")
    return domain.lower, domain.upper


def _in_order(a: Term, sign: str, b: Term) -> list[Term]:
    """For a lower end and an upper one, which are in order if either is infinite."""
    return [] if INFINITE in (a.sort, b.sort) else [relation(a, sign, b)]


def split_interval(goal: Goal, term: Term, cut: Term | None, given: int) -> list[Goal]:
    """An integral is the sum of those over the open intervals on each side of a cut; with no cut, over its interior."""
    a, b = ends_of(term)
    pieces = [(a, b)] if cut is None else [(a, a_real(cut)), (cut, b)]
    first, *others = (bind("integral", term.index, interval(low, high), term.body) for low, high in pieces)
    needs = [need for low, high in pieces if cut is not None for need in _in_order(low, "<=", high)]
    needs += [] if cut is None else definedness(cut)
    needs += everywhere_defined(term) if a_count(given, 1) else []
    return equivalent(goal, term, sum(others, first), given, needs)


def integrable(goal: Goal, term: Term, lower_power: Term | None, upper_power: Term | None) -> list[Goal]:
    """A continuous function is integrable if, at each end, it is continuous too or is O(an integrable power).

    That is |x - end|^-p with p < 1, or |x|^-p with p > 1 at an infinite end. An end with no power p is included.
    """
    ends, powers = ends_of(term), (lower_power, upper_power)
    x = fresh_variable(term.index, term, *(a_real(power) for power in powers if power is not None))
    f, needs = body_at(term, x), everywhere_defined(term)
    for end, side, power in zip(ends, (ABOVE, BELOW), powers):
        if power is not None:
            distance, sign = (x, ">") if end.sort == INFINITE else (x - end, "<")
            scaled = bind("limit", x.name, approach(end, side), f * call("abs", distance) ** power)
            needs += [relation(power, sign, ONE), defined(scaled)]
    covered = interval(*ends, ("<=" if lower_power is None else "<", "<=" if upper_power is None else "<"))
    return goal.forward([*needs, *(for_all(x.name, covered, need) for need in continuity(f, x.name))], defined(term))


def antiderivative(goal: Goal, term: Term, primitive: Term, sign: str | None) -> list[Goal]:
    """If f is integrable and F' = f inside the interval, the integral is the change in F between its limits.

    F is written in the integral's own index. If f keeps a sign, those limits are enough to make it integrable.
    """
    (a, b), x = ends_of(term), term.index
    at_a, at_b = (bind("limit", x, approach(end, side), a_real(primitive)) for end, side in ((a, ABOVE), (b, BELOW)))
    inside = [*definedness(primitive), relation(derivative(primitive, x), "==", term.body)]
    if sign is None:
        needs = [defined(term)]
    else:
        require(sign in ("<=", ">="), "the body keeps a sign")
        inside.append(relation(term.body, sign, ZERO))
        needs = [defined(at_a), defined(at_b), *everywhere_defined(term)]
    needs += [*_in_order(a, "<", b), *(for_all(x, interval(a, b), need) for need in inside)]
    return goal.forward(needs, relation(term, "==", at_b - at_a))


def substitution(goal: Goal, term: Term, change: Term, slope: str, given: int) -> list[Goal]:
    """Put x = g(u), where g' has a strict sign and g takes ends to ends. `change` is the integral of g over the u."""
    (a, b), (c, d), u = ends_of(term), ends_of(change), fresh_variable(change.index, term, change)
    require(slope in ("<", ">"), "the slope has a strict sign")
    g, domain = body_at(change, u), interval(c, d)
    stretch = derivative(g, u.name)
    needs = [*well_formed(domain), *_in_order(c, "<", d), *(everywhere_defined(term) if a_count(given, 1) else [])]
    needs += [for_all(u.name, domain, need) for need in (*definedness(g), relation(stretch, slope, ZERO))]
    start, finish = (a, b) if slope == ">" else (b, a)  # as g is monotone, an infinite limit has the right sign
    needs += [tends_to(approach(c, ABOVE), u, g, start), tends_to(approach(d, BELOW), u, g, finish)]
    body = body_at(term, g) * (stretch if slope == ">" else -stretch)
    return equivalent(goal, term, bind("integral", u.name, domain, body), given, needs)
