"""Looking at a link as its author wrote it: its symbols, its factors, and when two terms are alike."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from functools import lru_cache

from flint import fmpq

from proofcheck.kernel.algebra.normal import opaque_form
from proofcheck.kernel.language.conditions import for_all
from proofcheck.kernel.language.functions import literal
from proofcheck.kernel.language.operators import KINDS
from proofcheck.kernel.language.terms import Term, interval, is_binder, subterms, variable
from proofcheck.kernel.translation.orders import summands
from proofcheck.sources.occurrences import Occurrence, Scope, indices_of, occurrences

SYMBOLS = ("variable", "entry", "apply", "grad", "space")
ARITHMETIC = ("number", "add", "sub", "neg", "mul", "div", "pow")
MOMENTS = ("E", "P", "Var", "Cov", "H", "I")
_IN_ANY_ORDER = ("dot", "min", "max", "and", "or", "group")


@lru_cache(maxsize=1 << 13)
def symbols(term: Term) -> tuple[Occurrence, ...]:
    """The variables, entries, values of unknown functions and named sets. A bound index is none."""
    return tuple(
        Occurrence(part, scope)
        for part, scope in occurrences(term)
        if part.op in SYMBOLS and not (part.op == "variable" and part.name in indices_of(scope))
    )


@lru_cache(maxsize=1 << 13)
def values_in(term: Term) -> tuple[Occurrence, ...]:
    """The symbols that it computes with: those that stand in no index, argument or domain."""
    if term.op in SYMBOLS or term.sort == "d":
        return (Occurrence(term, ()),) if term.op in ("variable", "entry", "apply") else ()
    if not is_binder(term):
        return tuple(dict.fromkeys(occurrence for arg in term.args for occurrence in values_in(arg)))
    inner = [(part, scope) for part, scope in values_in(term.body) if part is not variable(term.index)]
    return tuple(Occurrence(part, ((term.index, term.domain), *scope)) for part, scope in inner)


@lru_cache(maxsize=1 << 13)
def names(term: Term) -> frozenset[str]:
    """Of its symbols, and of what it declares or describes."""
    described = (part.label for part in subterms(term) if isinstance(part.label, str) and not is_binder(part))
    return frozenset(described).difference(part.name for part in subterms(term) if part.op == "variable") | {
        symbol.name for symbol, _ in symbols(term)
    }


@lru_cache(maxsize=1 << 13)
def operators(term: Term) -> frozenset[str]:
    return frozenset([term.op]).union(*map(operators, term.args))


def is_declaration(condition: Term) -> bool:
    return condition.op in KINDS


def throughout(scope: Scope, condition: Term) -> Term:
    """The condition, for every value of the indices on which it depends."""
    for index, domain in reversed(scope):
        if index in condition.free and domain.sort == "d":
            domain = _unoriented(domain)
            condition = for_all(index, domain, condition)
    return condition


def _unoriented(domain: Term) -> Term:
    return interval(domain.lower, domain.upper) if domain.op == "oriented" else domain


def guards_of(condition: Term) -> Iterator[Term]:
    while condition.op in ("all", "implies"):
        yield from [condition.guard] if condition.op == "implies" else []
        condition = condition.args[1]


def factors(term: Term, power: int = 1) -> list[tuple[int, Term]]:
    """Each with 1 if it multiplies, and -1 if it divides."""
    if term.op in ("mul", "div"):
        return factors(term.left, power) + factors(term.right, power if term.op == "mul" else -power)
    return [(power, term)]


@lru_cache(maxsize=1 << 14)
def likeness(term: Term) -> Hashable:
    """The same for terms that differ only in the order of summands and factors, or in the names of bound indices."""
    if is_binder(term):
        return term.op, *map(likeness, opaque_form(term).args)
    if term.op in ("add", "sub", "neg", "mul", "div", "number"):
        weights: dict[Hashable, fmpq] = {}
        for sign, summand in summands(term):
            number, rest = _monomial(summand)
            weights[rest] = weights.get(rest, fmpq(0)) + sign * number
        parts = [(rest, weight.p, weight.q) for rest, weight in weights.items() if weight]
        return parts[0][0] if len(parts) == 1 and parts[0][1:] == (1, 1) else frozenset(parts)
    if term.op == "chain" and term.signs in ((">",), (">=",)):
        return "chain", (term.sign.replace(">", "<"),), (likeness(term.right), likeness(term.left))
    is_symmetric = term.op in _IN_ANY_ORDER or term.op == "chain" and term.signs == ("==",)
    return term.op, term.label, (frozenset if is_symmetric else tuple)(map(likeness, term.args))


def _monomial(term: Term) -> tuple[fmpq, Hashable]:
    """Its numerical factor, and the likeness of the rest."""
    number, rest = fmpq(1), []
    for power, factor in factors(term):
        if (value := literal(factor)) is not None and (value or power > 0):
            number *= value**power
        else:
            rest.append((power, likeness(factor)))
    return number, rest[0][1] if len(rest) == 1 and rest[0][0] == 1 else ("product", frozenset(Counter(rest).items()))


def distinct(terms: Iterable[Term]) -> Iterator[Term]:
    """The first of each likeness."""
    seen: set[Hashable] = set()
    for term in terms:
        if likeness(term) not in seen:
            seen.add(likeness(term))
            yield term
