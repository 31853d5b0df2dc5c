"""Rules for sums and integrals.

A sum is defined when its domain is finite and its body is defined at every member. An integral is defined when its
body is defined everywhere and integrable. Families and measures mu[t] are measurable, and so is all built from them.
"""

from proofcheck.kernel.errors import require
from proofcheck.kernel.goals import Goal, a_count, a_list, a_real, defined
from proofcheck.kernel.language.terms import ONE, ZERO, Term, call, fresh, relation, total, variable

from .binders import body_at, definedness, finite, for_all, inside, one_of, owed, well_formed

MAX_UNROLLED = 1000
Combination = tuple[tuple[Term, Term], ...]  # pairs of a weight and a sum or an integral


def _ends(term: Term) -> tuple[Term, ...]:
    return one_of(one_of(term, "sum").args[0], "range").args


def over(term: Term, first: Term, last: Term) -> Term:
    return Term("sum", (call("range", first, last), term.args[1]), term.label)


def weighted(combination: Combination, index: Term | None = None) -> Term:
    """The combination itself, or that of the bodies at an index."""
    parts = [(weight, term if index is None else body_at(term, index)) for weight, term in combination]
    return total([part if weight is ONE else weight * part for weight, part in parts])


def _shared(*combinations: Combination) -> tuple[str, Term, Term]:
    """Whether they are all sums or all integrals, their one domain, and an index that captures nothing."""
    pairs = [pair for combination in combinations for pair in a_list(combination)]
    require(all(len(a_list(pair)) == 2 for pair in pairs), "expected pairs of a weight and a sum")
    terms = [one_of(a_list(pair)[1], "sum", "integral") for pair in pairs]
    require(len({(term.op, term.args[0]) for term in terms}) == 1, "the terms do not share a domain")
    taken = {name for pair in pairs for term in a_list(pair) for name in a_real(term).free}
    return terms[0].op, terms[0].args[0], variable(fresh(terms[0].label, taken))


def summable(goal: Goal, term: Term) -> list[Goal]:
    """A finite sum of defined terms is defined."""
    domain, body = one_of(term, "sum").args
    needs = finite(domain) + well_formed(domain) + [for_all(term.label, domain, need) for need in definedness(body)]
    return [*owed(goal, needs), goal.assuming(defined(term))]


def dominated(goal: Goal, term: Term, lower: Combination, upper: Combination) -> list[Goal]:
    """What lies between two integrable functions is integrable."""
    _, domain, index = _shared(((ONE, one_of(term, "integral")),), lower, upper)
    between = Term("chain", (weighted(lower, index), body_at(term, index), weighted(upper, index)), ("<=", "<="))
    needs = [*definedness(*(part for pair in lower + upper for part in pair)), for_all(index.label, domain, between)]
    return [*owed(goal, needs), goal.assuming(defined(term))]


def domains(goal: Goal, term: Term) -> list[Goal]:
    """What is defined has a well-formed domain, and a body that is defined all over it."""
    domain, body = one_of(term, "sum", "integral", "all").args
    if term.op == "all":
        return [*owed(goal, [term]), goal.assuming(*well_formed(domain))]
    facts = well_formed(domain) + [for_all(term.label, domain, fact) for fact in definedness(body)]
    return [*owed(goal, [defined(term)]), goal.assuming(*facts)]


def termwise(goal: Goal, left: Combination, sign: str, right: Combination) -> list[Goal]:
    """Summing and integrating are linear and monotone. Only a sum with at least one term keeps a strict sign."""
    op, domain, index = _shared(left, right)
    require(sign in ("<=", "==") or sign == "<" and op == "sum", "this relation does not pass through")
    needs = definedness(*(part for pair in left + right for part in pair))
    needs.append(for_all(index.label, domain, relation(weighted(left, index), sign, weighted(right, index))))
    if sign == "<":
        needs.append(relation(Term("sum", (domain, ONE), index.label), ">", ZERO))
    return [*owed(goal, needs), goal.assuming(relation(weighted(left), sign, weighted(right)))]


def one_term(goal: Goal, term: Term, value: Term) -> list[Goal]:
    """A sum of non-negative terms is at least each of them."""
    domain, body = one_of(term, "sum").args
    needs = [defined(term), *inside(a_real(value), domain), for_all(term.label, domain, relation(ZERO, "<=", body))]
    return [*owed(goal, needs), goal.assuming(relation(body_at(term, value), "<=", term))]


def exchange(goal: Goal, term: Term) -> list[Goal]:
    """A finite sum of sums, or of integrals, over one fixed domain may be taken inside."""
    outer, inner = one_of(term, "sum").args
    domain = one_of(inner, "sum", "integral").args[0]
    require(term.label not in domain.free, "the inner domain depends on the outer index")
    index = fresh(inner.label, inner.free | outer.free | {term.label})
    swapped = Term(inner.op, (domain, Term("sum", (outer, body_at(inner, variable(index))), term.label)), index)
    needs = [defined(term), *well_formed(domain), *(finite(domain) if inner.op == "sum" else ())]
    return [*owed(goal, needs), goal.assuming(relation(term, "==", swapped))]


def count(goal: Goal, term: Term) -> list[Goal]:
    """The range a..b has b - a + 1 members, if b >= a - 1."""
    first, last = _ends(term)
    require(term.args[1] is ONE, "not a sum of ones")
    needs = [*well_formed(term.args[0]), relation(first, "<=", last + 1)]
    return [*owed(goal, needs), goal.assuming(relation(term, "==", last if first is ONE else last - first + 1))]


def unroll(goal: Goal, term: Term, length: int) -> list[Goal]:
    """A sum over a..a + n - 1 is its n terms, and one over a..b is 0 if b < a."""
    first, last = _ends(term)
    members = [first + k if k else first for k in range(a_count(length, MAX_UNROLLED))]
    needs = [defined(term), relation(last, "==", members[-1]) if members else relation(last, "<", first)]
    return [*owed(goal, needs), goal.assuming(relation(term, "==", total([body_at(term, i) for i in members])))]


def peel(goal: Goal, term: Term, value: Term) -> list[Goal]:
    """A sum is the terms before a member of its range, that member's term, and the terms after it."""
    first, last = _ends(term)
    needs = [defined(term), *inside(a_real(value), term.args[0])]
    before = [] if value is first else [over(term, first, value - 1)]
    after = [] if value is last else [over(term, value + 1, last)]
    return [*owed(goal, needs), goal.assuming(relation(term, "==", total([*before, body_at(term, value), *after])))]


def reindex(goal: Goal, term: Term, domain: Term, offset: Term, mirrored: int) -> list[Goal]:
    """The same terms, taken at i + offset, or at offset - i, as i runs over another range."""
    old_ends = _ends(term)[:: -1 if a_count(mirrored, 1) else 1]
    index = variable(fresh(term.label, term.free | a_real(offset).free))

    def moved(value: Term) -> Term:
        return offset - value if mirrored else value if offset is ZERO else value + offset

    needs = [relation(moved(new), "==", old) for new, old in zip(one_of(domain, "range").args, old_ends)]
    same = relation(term, "==", Term("sum", (domain, body_at(term, moved(index))), index.label))
    return [*owed(goal, [defined(term), call("integer", offset), *needs]), goal.assuming(same)]


def telescope(goal: Goal, term: Term) -> list[Goal]:
    """With F the body of the term, the sum of F(i) - F(i - 1) over a..b is F(b) - F(a - 1), if all are defined."""
    first, last = _ends(term)
    differences = Term("sum", (term.args[0], term.args[1] - body_at(term, variable(term.label) - 1)), term.label)
    change = body_at(term, last) - body_at(term, first - 1)
    needs = [*definedness(differences, change), relation(first, "<=", last + 1)]
    return [*owed(goal, needs), goal.assuming(relation(differences, "==", change))]
