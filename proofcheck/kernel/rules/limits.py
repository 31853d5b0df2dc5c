"""Rules for limits and derivatives, and the comparison that limits share with series and integrals.

A limit is a real number. A function's needs a body that is defined near the point, though not at it; a sequence's
needs one that is defined at every index.
"""

from proofcheck.kernel.algebra.limits import Expander, SequenceExpander, limit
from proofcheck.kernel.errors import Rejected, require
from proofcheck.kernel.goals import Goal, a_count, a_real, defined, one_of, some_pairs
from proofcheck.kernel.language.conditions import definedness, for_all, inside, well_formed
from proofcheck.kernel.language.functions import definition, derivative, literal
from proofcheck.kernel.language.operators import DOMAIN, INFINITE
from proofcheck.kernel.language.terms import (
    FALSE,
    MINUS_OO,
    ONE,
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
    subterms,
)

from .aggregates import shared_domain
from .calculus import MAX_LENGTH
from .sums import Combination, weighted

ABOVE, BELOW = 1, -1  # the side from which a point is approached; oo is approached from below
_CONTINUOUS = {"variable", "neg", "add", "sub", "mul", "div", "abs", "min", "max", "gamma"}  # and what has a slope


def everywhere_defined(binder: Term) -> list[Term]:
    """That its domain is well formed, and its body is defined all over it."""
    each = [for_all(binder.index, binder.domain, need) for need in definedness(binder.body)]
    return [*well_formed(binder.domain), *each]


def equivalent(goal: Goal, term: Term, other: Term, given: int, needs: list[Term]) -> list[Goal]:
    """For two terms that are equal once either is defined. That is shown of the first if `given` is 0."""
    return goal.forward([defined((term, other)[a_count(given, 1)]), *needs], relation(term, "==", other))


def continuity(f: Term, name: str) -> list[Term]:
    """Conditions such that f is continuous in the variable, on the set where they hold."""
    needs = definedness(f)
    for part in subterms(f):
        if name not in part.free or part.op in _CONTINUOUS or part.operator.slope:
            continue
        if part.op == "pow":  # 0^y jumps at y = 0
            needs += [relation(part.base, ">", ZERO)] if name in part.exponent.free else []
        elif part.op == "rel_entr":  # it has no limit at (0, 0)
            needs.append(relation(part.right, ">", ZERO))
        elif defining := definition(part):
            needs += continuity(defining, name)
        else:
            raise Rejected(f"{part.op} is not known to be continuous in {name}")
    return needs


def approach(end: Term, side: int) -> Term:
    return call("towards" if end.sort == INFINITE else "from_above" if side == ABOVE else "from_below", end)


def end_and_side(domain: Term) -> tuple[Term, int]:
    """Of a limit from one side, at infinity, or of a sequence."""
    end = OO if domain.op == "onwards" else domain.argument
    require(domain.op != "towards" or end.sort == INFINITE, "a limit from both sides is taken one side at a time")
    return end, ABOVE if domain.op == "from_above" or end is MINUS_OO else BELOW


def tends_to(domain: Term, x: Term, f: Term, end: Term) -> Term:
    """That f tends to the end; if that is infinite, only that |f| tends to oo."""
    if end.sort == INFINITE:
        return relation(bind("limit", x.name, domain, ONE / f), "==", ZERO)
    return relation(bind("limit", x.name, domain, f), "==", end)


def near(domain: Term, cut: Term) -> tuple[Term, list[Term]]:
    """The points between the cut and the end that is approached, and conditions which say that there are some."""
    if domain.op == "onwards":
        return call("onwards", a_real(cut)), []
    end, side = end_and_side(domain)
    lower, upper = (end, a_real(cut)) if side == ABOVE else (a_real(cut), end)
    return interval(lower, upper), [] if end.sort == INFINITE else [relation(lower, "<", upper)]


def expansion(goal: Goal, term: Term, length: int) -> list[Goal]:
    """A limit is read off an expansion. There is none if an unbounded scale leads, with a non-zero coefficient."""
    end, side = end_and_side(one_of(term, "limit").domain)
    require(a_count(length, MAX_LENGTH) > 0, "an expansion has a term")
    x, is_sequence = fresh_variable(term.index, term), term.domain.op == "onwards"
    kind = SequenceExpander if is_sequence else Expander
    expander = kind(goal.context, x.name, None if end.sort == INFINITE else end, side, length)
    value, unbounded = limit(expander, body_at(term, x))
    if unbounded:
        return goal.forward([defined(term), relation(value, "!=", ZERO)], FALSE)
    return goal.forward(everywhere_defined(term) if is_sequence else [], relation(term, "==", value))


def continuous(goal: Goal, term: Term, cut: Term) -> list[Goal]:
    """A function that is continuous from a point up to the cut tends to its value at that point."""
    domain = one_of(one_of(term, "limit").domain, "from_above", "from_below")
    beside, needs = near(domain, cut)
    closed = interval(beside.lower, beside.upper, ("<=", "<") if domain.op == "from_above" else ("<", "<="))
    needs += [for_all(term.index, closed, need) for need in continuity(term.body, term.index)]
    return goal.forward(needs, relation(term, "==", body_at(term, domain.argument)))


def both_sides(goal: Goal, term: Term, given: int) -> list[Goal]:
    """There is a limit at a point just if those from above and from below agree. It is given, if `given` is 0."""
    point = a_real(one_of(one_of(term, "limit").domain, "towards").argument)
    above, below = (bind("limit", term.index, approach(point, side), term.body) for side in (ABOVE, BELOW))
    need = relation(above, "==", below) if a_count(given, 1) else defined(term)
    return goal.forward([need], relation(term, "==", above), relation(term, "==", below))


def subsequence(goal: Goal, term: Term, points: Term) -> list[Goal]:
    """A limit is also that along any sequence of points which approach the end. `points` is the limit of those."""
    end, side = end_and_side(one_of(term, "limit").domain)
    indices, n = one_of(one_of(points, "limit").domain, "onwards"), fresh_variable(points.index, term, points)
    point = body_at(points, n)
    along = bind("limit", n.name, indices, body_at(term, point))
    each = inside(point, term.domain) if term.domain.op == "onwards" else []
    if end.sort == INFINITE:
        each.append(relation(point, ">" if end is OO else "<", ZERO))
    else:
        each.append(relation(point, ">" if side == ABOVE else "<", end))
    needs = [*(for_all(n.name, indices, need) for need in each), tends_to(indices, n, point, end)]
    return equivalent(goal, term, along, 0, [*needs, *everywhere_defined(along)])


def comparison(goal: Goal, term: Term, lower: Combination, upper: Combination, cut: Term | None) -> list[Goal]:
    """If a body lies between those of two combinations, the series or integral converges, and lies between them.

    For a series that is Cauchy's criterion. A limit needs the bounds only beyond the cut; but they must have one value,
    unless the limit is itself among them, and so is shown to be defined.
    """
    op = one_of(term, "series", "integral", "limit").op
    low, high = (
        tuple((a_real(weight), one_of(part, op)) for weight, part in some_pairs(bound, "a weight and a term"))
        for bound in (lower, upper)
    )
    weights, parts = [weight for weight, _ in low + high], [part for _, part in low + high]
    domain, x = shared_domain([term, *parts], weights)
    needs = definedness(*weights, *parts)
    if term.op == "limit":
        needs += everywhere_defined(term) if domain.sort == DOMAIN else []
        needs += [] if low == high or term in parts else [relation(weighted(low), "==", weighted(high))]
        domain, not_empty = near(domain, a_real(cut))
        needs += not_empty

    def between(least: Term, value: Term, most: Term) -> Term:
        return relation(value, "==", most) if low == high else Term("chain", (least, value, most), ("<=", "<="))

    needs.append(for_all(x.name, domain, between(weighted(low, x), body_at(term, x), weighted(high, x))))
    return goal.forward(needs, between(weighted(low), term, weighted(high)))


def difference_quotient(goal: Goal, term: Term, given: int) -> list[Goal]:
    """The derivative at a is the limit of (f(x) - f(a))/(x - a)."""
    point, x = a_real(one_of(term, "derivative").domain.argument), fresh_variable(term.index, term)
    quotient = (body_at(term, x) - body_at(term, point)) / (x - point)
    return equivalent(goal, term, bind("limit", x.name, term.domain, quotient), given, [])


def differentiate(goal: Goal, term: Term) -> list[Goal]:
    """The rules of differentiation hold wherever the function and their result are both defined."""
    point = a_real(one_of(term, "derivative").domain.argument)
    # They drop the base of a power 0, and would not see that it is undefined just beside the point.
    require(all(part.op != "pow" or literal(part.exponent) != 0 for part in subterms(term.body)), "a power is 0")
    slope = substitute(derivative(term.body, term.index), {term.index: point})
    return goal.forward(definedness(point, body_at(term, point), slope), relation(term, "==", slope))
