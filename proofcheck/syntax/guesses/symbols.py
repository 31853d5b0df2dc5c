"""The symbols of a term."""

from collections.abc import Collection, Iterable, Iterator

from proofcheck.kernel.language.operators import LAW
from proofcheck.kernel.language.terms import (
    Term,
    is_binder,
)

MOMENTS = ("E", "P", "Var", "Cov")


def is_named(term: Term, names: Collection[str]) -> bool:
    return term.op in ("variable", "entry") and term.name in names


def symbols(term: Term, stop: Collection[str] = (), bound: frozenset[str] = frozenset()) -> Iterator[Term]:
    """Those that stand for values, and so are no index, limit of a sum or parameter of a law."""
    if term.op in ("variable", "entry"):
        yield from [term] * (term.name not in bound)
    elif is_binder(term) and term.op not in stop:
        yield from symbols(term.body, stop, bound | {term.index})
    elif term.op not in stop and term.sort != LAW:
        for arg in term.args:
            yield from symbols(arg, stop, bound)


def names_of(terms: Iterable[Term], stop: Collection[str] = ()) -> list[str]:
    return list(dict.fromkeys(symbol.name for term in terms for symbol in symbols(term, stop)))
