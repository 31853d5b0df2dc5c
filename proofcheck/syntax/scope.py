"""What is known before a formula is read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from proofcheck.kernel.language.terms import E, Statement, Term, fresh, subterms

from .nodes import Node
from .symbols import key, suggest


class Let(NamedTuple):
    """`let eta = ...`, `let f(x) = ...` or `let L[w, t] = ...`."""

    name: str
    parameters: tuple[str, ...]
    body: Term
    is_family: bool = False


class Symbol(NamedTuple):
    """A decorated symbol or opaque term, and the place where it was first seen."""

    name: str
    start: int
    end: int
    is_opaque: bool


class Symbols:
    """The names given so far to decorated symbols and opaque terms. Two that print differently never share one."""

    def __init__(self) -> None:
        self.by_key: dict[str, Symbol] = {}
        self.by_name: dict[str, Symbol] = {}

    def name(self, nodes: Sequence[Node]) -> str:
        if (spelling := key(nodes)) not in self.by_key:
            stem, is_opaque = suggest(nodes), [node.kind for node in nodes] != ["NAME"]
            if "_" not in stem and nodes[0].kind != "NAME" and (nodes[0].note != "upright" or not stem[1:]):
                stem = f"term_{stem}"  # (I) is not the variable I
            name = fresh(f"{stem}_v", self.by_name) if stem in self.by_name else stem
            self.by_key[spelling] = self.by_name[name] = Symbol(name, nodes[0].start, nodes[-1].end, is_opaque)
        return self.by_key[spelling].name


@dataclass(frozen=True)
class Scope:
    names: frozenset[str] = frozenset()  # a family is there as "p[]" too
    lets: Mapping[str, Let] = field(default_factory=dict)
    log_base: Term = E
    in_paper: bool = False  # then a term that cannot be evaluated is opaque, even with no condition of its own
    symbols: Symbols = field(default_factory=Symbols)  # shared by all the formulas of a file


def names_in(*things: Term | Statement) -> frozenset[str]:
    """Every variable, index, family and set that is named. A family p is also there as "p[]"."""
    terms = [term for it in things for term in ((it,) if isinstance(it, Term) else (it.claim, *it.conditions))]
    named = [term for term in subterms(*terms) if isinstance(term.label, str)]
    return frozenset([term.label for term in named] + [f"{term.label}[]" for term in named if term.op == "entry"])
