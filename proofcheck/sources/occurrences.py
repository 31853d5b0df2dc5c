"""The parts of a term, each with the binders around it."""

from functools import lru_cache
from typing import NamedTuple

from proofcheck.kernel.language.terms import Term, is_binder

Scope = tuple[tuple[str, Term], ...]  # the binders around a place, from the outside: each index with its domain


class Occurrence(NamedTuple):
    term: Term
    scope: Scope


@lru_cache(maxsize=1 << 13)
def occurrences(term: Term) -> tuple[Occurrence, ...]:
    """Each part of a term, with the binders around it. A part comes before its own parts."""
    found = [Occurrence(term, ())]
    if is_binder(term):
        frame = (term.index, term.domain)
        found += occurrences(term.domain)
        found += [Occurrence(part, (frame, *scope)) for part, scope in occurrences(term.body)]
    else:
        found += [occurrence for arg in term.args for occurrence in occurrences(arg)]
    return tuple(dict.fromkeys(found))


def indices_of(scope: Scope) -> list[str]:
    return [index for index, _ in scope]
