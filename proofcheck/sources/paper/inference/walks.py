"""Looking through raw terms."""

from collections.abc import Iterator
from functools import lru_cache

from proofcheck.kernel.language.terms import LINE, ONE, Term, bind, subterms
from proofcheck.kernel.translation.vectors import PROPERTIES
from proofcheck.sources.occurrences import Scope
from proofcheck.sources.paper.notation.dependence import SYMBOLS
from proofcheck.sources.paper.notation.glossary import Symbol

Formula = tuple[Term, ...]  # a claim and its conditions


@lru_cache(maxsize=1 << 13)
def parts_of(term: Term) -> tuple[Term, ...]:
    """Each once, and after its own parts."""
    return tuple(subterms(term))


def parts(formula: Formula) -> Iterator[Term]:
    return (part for term in formula for part in parts_of(term))


@lru_cache(maxsize=1 << 13)
def symbols_of(term: Term) -> frozenset[Symbol]:
    found = {Symbol.of(part) for part in parts_of(term) if part.op in SYMBOLS or part.op == "space"}
    described = (part for part in parts_of(term) if part.op in ("grad", *PROPERTIES))
    return frozenset(found.union(Symbol(part.name, "apply", 1) for part in described))


def symbols(formula: Formula) -> frozenset[Symbol]:
    return frozenset[Symbol]().union(*map(symbols_of, formula))


def throughout(binders: Scope, condition: Term) -> Term:
    """For every value of the indices on which it depends."""
    for index, domain in reversed(binders):
        if index in condition.free:
            is_a_set = domain.sort == "d" and domain.op != "oriented"
            condition = bind("all", index, domain if is_a_set else LINE, condition)
    return condition


def factors_of(term: Term) -> list[Term]:
    """In their order. A minus sign is the factor -1, and a denominator stays with its numerator."""
    if term.op == "mul":
        return factors_of(term.left) + factors_of(term.right)
    return [-ONE, *factors_of(term.argument)] if term.op == "neg" and term.argument is not ONE else [term]
