"""What is known before a formula is read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ..kernel.terms import E, Statement, Term, subterms


class Let(NamedTuple):
    """`let eta = ...`, `let f(x) = ...` or `let L[w, t] = ...`."""

    name: str
    parameters: tuple[str, ...]
    body: Term
    is_family: bool = False


class Symbol(NamedTuple):
    """A decorated symbol or opaque term, and the place where it was first seen."""

    key: str
    start: int
    end: int
    opaque: bool


@dataclass(frozen=True)
class Scope:
    names: frozenset[str] = frozenset()  # a family is there as "p[]" too
    lets: Mapping[str, Let] = field(default_factory=dict)
    log_base: Term = E
    in_paper: bool = False  # then a term that cannot be evaluated is opaque, even with no condition of its own
    symbols: dict[str, Symbol] = field(default_factory=dict)  # grows as a file is read, so two never share a name


def names_in(*things: Term | Statement) -> frozenset[str]:
    """Every variable, index, family and set that is named. A family p is also there as "p[]"."""
    terms = [term for it in things for term in ((it,) if isinstance(it, Term) else (it.claim, *it.conditions))]
    named = [term for term in subterms(*terms) if isinstance(term.label, str)]
    return frozenset([term.label for term in named] + [f"{term.label}[]" for term in named if term.op == "entry"])
