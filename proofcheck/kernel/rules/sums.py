"""Rules for sums and integrals, which are linear and monotone.

An integral is defined when its body is defined everywhere and integrable. Families are Borel functions. Measures are
sigma-finite, and a family mu[t] of them is a sigma-finite kernel. So every term is measurable in its variables: for an
inner integral this is part of Tonelli's theorem, which fails for general measures.
"""

from proofcheck.kernel.errors import require
from proofcheck.kernel.goals import Goal, a_real, defined, one_of, some_pairs
from proofcheck.kernel.language.conditions import definedness, finite, for_all, inside, well_formed
from proofcheck.kernel.language.terms import (
    ONE,
    ZERO,
    Term,
    bind,
    body_at,
    call,
    fresh,
    fresh_variable,
    relation,
    total,
    variable,
)

from .aggregates import range_of, shared_domain

Combination = tuple[tuple[Term, Term], ...]  # pairs of a weight and a sum or an integral


def _a_combination(argument: object) -> Combination:
    pairs = some_pairs(argument, "a weight and a sum")
    return tuple((a_real(weight), one_of(term, "sum", "integral")) for weight, term in pairs)


def weighted(combination: Combination, index: Term | None = None) -> Term:
    """The combination itself, or that of the bodies at an index."""
    parts = [(weight, term if index is None else body_at(term, index)) for weight, term in combination]
    return total([part if weight is ONE else weight * part for weight, part in parts])


def _all_defined(combination: Combination) -> list[Term]:
    return [condition for weight, term in combination for condition in definedness(weight, term)]


def dominated(goal: Goal, term: Term, lower: Combination, upper: Combination) -> list[Goal]:
    """A measurable function that lies between two integrable ones is integrable."""
    bounds = _a_combination(lower) + _a_combination(upper)
    integrals = [one_of(term, "integral"), *(integral for _, integral in bounds)]
    measure, x = shared_domain(integrals, [weight for weight, _ in bounds])
    between = Term("chain", (weighted(lower, x), body_at(term, x), weighted(upper, x)), ("<=", "<="))
    return goal.forward([*_all_defined(bounds), for_all(x.name, measure, between)], defined(term))


def absolute(goal: Goal, term: Term) -> list[Goal]:
    """An integrable function has an integrable absolute value."""
    size = bind("integral", one_of(term, "integral").index, term.domain, call("abs", term.body))
    return goal.forward([defined(term)], defined(size))


def negligible(goal: Goal, term: Term, other: Term) -> list[Goal]:
    """If f >= 0 has the integral 0, it is 0 almost everywhere. So is any g that is 0 wherever f is."""
    measure, x = shared_domain([one_of(term, "integral"), one_of(other, "integral")])
    f, g = body_at(term, x), body_at(other, x)
    everywhere = [relation(f, ">=", 0), *definedness(g), call("implies", relation(f, "==", 0), relation(g, "==", 0))]
    needs = [relation(term, "==", 0), *(for_all(x.name, measure, need) for need in everywhere)]
    return goal.forward(needs, relation(other, "==", 0))


def termwise(goal: Goal, left: Combination, sign: str, right: Combination) -> list[Goal]:
    """A linear relation between the bodies holds between the sums, or the integrals."""
    both = _a_combination(left) + _a_combination(right)
    terms = [term for _, term in both]
    domain, i = shared_domain(terms, [weight for weight, _ in both])
    needs = [*_all_defined(both), for_all(i.name, domain, relation(weighted(left, i), sign, weighted(right, i)))]
    require(sign in ("<", "<=", "=="), "this relation does not pass through")
    if sign == "<":  # it stays strict only if there is a term, or the measure is not 0
        needs.append(relation(bind(terms[0].op, i.name, domain, ONE), ">", ZERO))
    return goal.forward(needs, relation(weighted(left), sign, weighted(right)))


def one_term(goal: Goal, term: Term, member: Term) -> list[Goal]:
    """A sum of non-negative terms is at least each of them."""
    one_of(term, "sum")
    non_negative = for_all(term.index, term.domain, relation(ZERO, "<=", term.body))
    needs = [defined(term), *inside(a_real(member), term.domain), non_negative]
    return goal.forward(needs, relation(body_at(term, member), "<=", term))


def only_term(goal: Goal, term: Term, member: Term) -> list[Goal]:
    """A sum is one of its terms if all the others are 0."""
    i = fresh_variable(one_of(term, "sum").index, term, a_real(member))
    vanishes = call("implies", relation(i, "!=", member), relation(body_at(term, i), "==", ZERO))
    needs = [defined(term), *inside(member, term.domain), for_all(i.name, term.domain, vanishes)]
    return goal.forward(needs, relation(term, "==", body_at(term, member)))


def restrict(goal: Goal, term: Term) -> list[Goal]:
    """A sum over {x in D: c} is the sum over D with the factor ind(c), if that one is defined."""
    subset = one_of(one_of(term, "sum").domain, "subset")
    i = fresh_variable(term.index, term)
    whole = bind("sum", i.name, subset.domain, call("ind", body_at(subset, i)) * body_at(term, i))
    return goal.forward([defined(whole)], relation(term, "==", whole))


def fubini(goal: Goal, outer: Term) -> list[Goal]:
    """Two integrals change places if the absolute value has an iterated integral, and no inner one is undefined."""
    inner = one_of(one_of(outer, "integral").body, "integral")
    require(outer.index not in inner.domain.free, "the inner domain depends on the outer index")
    y = fresh_variable(inner.index, inner, outer.domain, variable(outer.index))
    f = body_at(inner, y)
    absolute = bind("integral", outer.index, outer.domain, bind("integral", y.name, inner.domain, call("abs", f)))
    other_inner = bind("integral", outer.index, outer.domain, f)
    needs = [defined(outer), defined(absolute), for_all(y.name, inner.domain, defined(other_inner))]
    return goal.forward(needs, relation(outer, "==", bind("integral", y.name, inner.domain, other_inner)))


def exchange(goal: Goal, outer: Term) -> list[Goal]:
    """A finite sum of sums, or of integrals, over one fixed domain may be taken inside."""
    inner = one_of(one_of(outer, "sum").body, "sum", "integral")
    require(outer.index not in inner.domain.free, "the inner domain depends on the outer index")
    index = fresh(inner.index, inner.free | outer.domain.free | {outer.index})
    inside_sum = bind("sum", outer.index, outer.domain, body_at(inner, variable(index)))
    # An empty outer sum is defined whatever the inner domain is, so that domain is asked about on its own.
    needs = [defined(outer), *well_formed(inner.domain)]
    if inner.op == "sum":
        needs += finite(inner.domain)
    return goal.forward(needs, relation(outer, "==", bind(inner.op, index, inner.domain, inside_sum)))


def count(goal: Goal, term: Term) -> list[Goal]:
    """The range a..b has b - a + 1 members, if b >= a - 1."""
    domain = range_of(one_of(term, "sum"))
    require(term.body is ONE, "not a sum of ones")
    size = domain.upper if domain.lower is ONE else domain.upper - domain.lower + 1
    needs = [*well_formed(domain), relation(domain.lower, "<=", domain.upper + 1)]
    return goal.forward(needs, relation(term, "==", size))


def telescope(goal: Goal, term: Term) -> list[Goal]:
    """With F the body of the term, the sum of F(i) - F(i - 1) over a..b is F(b) - F(a - 1), if b >= a - 1."""
    domain = range_of(one_of(term, "sum"))
    differences = bind("sum", term.index, domain, term.body - body_at(term, variable(term.index) - 1))
    change = body_at(term, domain.upper) - body_at(term, domain.lower - 1)
    needs = [*definedness(differences, change), relation(domain.lower, "<=", domain.upper + 1)]
    return goal.forward(needs, relation(differences, "==", change))
