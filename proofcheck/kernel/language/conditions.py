"""What conditions and domains mean: negation, membership, and when a term or a domain is well formed.

A condition is true, false or undefined. It is false where its negation is true.
"""

from collections.abc import Iterable
from functools import lru_cache

from proofcheck.kernel.errors import Rejected, require

from .operators import REAL
from .terms import TRUE, ZERO, Statement, Term, bind, body_at, call, fresh_variable, links, relation, subterms

_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}
_DEFINED_EVERYWHERE = frozenset(
    {"number", "variable", "pi", "e", "entry", "add", "sub", "mul", "neg"}
    | {"list", "at", "length", "append", "ind", "chain", "and", "or"}
)


# Building conditions


def for_all(index: str, domain: Term, condition: Term) -> Term:
    return bind("all", index, domain, condition)


def conjunction(conditions: Iterable[Term]) -> Term:
    parts = list(conditions)
    return call("and", *parts) if len(parts) > 1 else parts[0] if parts else TRUE


def provided(guards: Iterable[Term], condition: Term) -> Term:
    """The condition, wherever the guards hold."""
    for guard in reversed(list(guards)):
        condition = call("implies", guard, condition)
    return condition


def negation(condition: Term) -> Term:
    """De Morgan's laws, down to relations. So `a and b` is false where one part is, even if the other is undefined."""
    match condition.op:
        case "chain" if len(condition.sides) == 2:
            return relation(condition.left, _OPPOSITE[condition.sign], condition.right)
        case "chain":
            return call("or", *map(negation, links(condition)))
        case "integer":
            return relation(call("floor", condition.argument), "!=", condition.argument)
        case "member":
            return call("not", condition)
        case "not":
            return condition.argument
        case "and" | "or":
            return call("or" if condition.op == "and" else "and", *map(negation, condition.args))
        case "implies":
            return call("and", condition.guard, negation(condition.consequence))
        case "all" | "exists":
            other = "exists" if condition.op == "all" else "all"
            return bind(other, condition.index, condition.domain, negation(condition.body))
    raise Rejected(f"`{condition.operator.spelled or condition.op}` cannot be negated")


def decidable(condition: Term) -> list[Term]:
    """Conditions which see to it that this one is true or false: all of its parts are defined."""
    match condition.op:
        case "chain" | "integer":
            return definedness(*condition.args)
        case "member":
            return [*definedness(condition.left), *well_formed(condition.right)]
        case "and" | "or" | "not" | "implies":
            return [need for part in condition.args for need in decidable(part)]
        case "all" | "exists":
            index, domain = condition.index, condition.domain
            return [*well_formed(domain), *(for_all(index, domain, need) for need in decidable(condition.body))]
    raise Rejected(f"`{condition.operator.spelled or condition.op}` is not an event")


def agreement(a: Term, b: Term) -> Term:
    """That two values are equal. Tuples of one shape are compared entry by entry."""
    if a.op == b.op == "list" and len(a.args) == len(b.args):
        return conjunction(map(agreement, a.args, b.args))
    if a.op == b.op == "tuple" and a.domain is b.domain:
        i = fresh_variable(a.index, a, b)
        return for_all(i.name, a.domain, agreement(body_at(a, i), body_at(b, i)))
    return relation(a, "==", b)


# Definedness


def _is_whole_number(term: Term) -> bool:
    return term.op == "number" and term.value.q == 1


@lru_cache(maxsize=1 << 12)
def always_defined(term: Term) -> bool:
    """Whether it is plainly a polynomial in variables, entries and the indicators of relations between such terms."""
    if term.op == "div":
        return term.right.op == "number" and term.right.value != 0 and always_defined(term.left)
    if term.op == "pow":
        return _is_whole_number(term.exponent) and always_defined(term.base)
    return term.op in _DEFINED_EVERYWHERE and all(map(always_defined, term.args))


def definedness(*terms: Term) -> list[Term]:
    """Conditions which say that the terms are defined."""
    return [relation(term, "==", term) for term in terms if not always_defined(term)]


def _integrality(*terms: Term) -> list[Term]:
    return [call("integer", term) for term in terms if not _is_whole_number(term)]


# Domains. A named space is a set of reals, perhaps empty, with a measure.


def well_formed(domain: Term) -> list[Term]:
    """Conditions which say that a domain has a meaning, such as that a range has integer ends."""
    match domain.op:
        case "range" | "onwards":
            return _integrality(*domain.args)
        case "tuples":
            entries, length = domain.args
            natural = [] if _is_whole_number(length) else [call("integer", length), relation(length, ">=", ZERO)]
            return [*well_formed(entries), *natural]
        case "subset":
            decided = definedness(call("ind", domain.body))
            return [*well_formed(domain.domain), *(for_all(domain.index, domain.domain, need) for need in decided)]
    return definedness(*(arg for arg in domain.args if arg.sort == REAL))


def _base(domain: Term) -> Term:
    """The domain from which tuples and subsets were made."""
    return _base(domain.args[0]) if domain.op in ("tuples", "subset") else domain


def finite(domain: Term) -> list[Term]:
    """Conditions which say that a well-formed domain is finite. A range always is, and an interval is refused."""
    base = _base(domain)
    require(base.op in ("range", "space"), "expected a finite domain")
    return [Term("finite", (), base.name)] if base.op == "space" else []


def is_countable(domain: Term, finite_sets: frozenset[str]) -> bool:
    base = _base(domain)
    return base.op in ("range", "onwards") or base.op == "space" and base.name in finite_sets


def inside(value: Term, domain: Term) -> list[Term]:
    """Conditions which say that the value is a member of the domain."""
    match domain.op:
        case "range":
            return [call("integer", value), relation(domain.lower, "<=", value), relation(value, "<=", domain.upper)]
        case "onwards":
            return [call("integer", value), relation(domain.lower, "<=", value)]
        case "interval" | "reals":
            ends = zip((domain.lower, value), domain.signs, (value, domain.upper)) if domain.args else ()
            return [relation(a, sign, b) for a, sign, b in ends if a.sort == b.sort] or definedness(value)
        case "subset":
            return [*inside(value, domain.domain), body_at(domain, value)]
    require(domain.op in ("space", "tuples"), "expected a set")
    return [call("member", value, domain)]


def finite_sets(*terms: Term) -> frozenset[str]:
    """A named set is finite if a sum or the like runs over it, or over tuples or subsets of it."""
    domains = [part.args[0] for part in subterms(*terms) if part.operator.finite or part.op == "size"]
    return frozenset(base.name for base in map(_base, domains) if base.op == "space")


def hypotheses_of(statement: Statement) -> tuple[Term, ...]:
    """A statement's conditions, and what it leaves unsaid: which of its sets are finite."""
    sets = finite_sets(statement.claim, *statement.conditions)
    return (*statement.conditions, *(Term("finite", (), name) for name in sorted(sets)))
