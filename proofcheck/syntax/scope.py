"""What is known before a formula is read."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from proofcheck.kernel.language.operators import CONDITION, DOMAIN, KINDS
from proofcheck.kernel.language.terms import LINE, TRUE, ZERO, E, Statement, Term, fresh, subterms, variable

from .nodes import Node
from .symbols import is_spelled_in_full, key, suggest

SYMBOLS = ("variable", "entry", "apply", "space")

TUPLES = ("list", "tuple", "append", "prefix")  # the operators that build one


class Symbol(NamedTuple):
    """A decorated symbol or opaque term, and the place where it was first seen."""

    name: str
    start: int
    end: int
    is_opaque: bool
    key: str
    text: str = ""  # as it was typed, if that is known


class Doubt(str):
    """What else a name may be meant as. Like an opaque term, such a name refutes nothing."""


class Let(NamedTuple):
    """`let eta = ...`, `let f(x) = ...` or `let L[w, t] = ...`. It may also define a set or an event."""

    name: str
    parameters: tuple[str, ...]
    body: Term  # with every defined name written out
    is_family: bool = False
    symbols: tuple[Symbol, ...] = ()  # those of its body
    is_typeset: bool = False  # whether it has a typeset sum, whose limits are integers
    written: Term | None = None  # the body with its defined names, if it has any
    is_elsewhere: bool = False  # only its shape is known: the statement that is being spoken of defines it

    @staticmethod
    def of(definition: Term) -> "Let":
        pattern, body = definition.args
        return Let(pattern.name, tuple(arg.name for arg in pattern.args), body, pattern.op in ("entry", "space"))

    @property
    def definition(self) -> Term:
        return Term("definition", (self.at(*map(variable, self.parameters)), self.written or self.body))

    @property
    def free(self) -> frozenset[str]:
        """The variables on which it depends, besides its parameters."""
        return self.body.free.difference(self.parameters)

    def at(self, *arguments: Term) -> Term:
        """The name, with these arguments."""
        op = "variable" if not arguments else "entry" if self.is_family else "apply"
        return Term("space" if self.body.sort == DOMAIN else op, arguments, self.name)


def _shape(definition: Term) -> str:
    """What `names_in` says of a defined name: f:=:r:apply:x for f(x) = ..."""
    pattern, body = definition.args
    return ":".join([pattern.name, "=", body.sort, pattern.op, *(arg.name for arg in pattern.args)])


def defined_in(names: Iterable[str]) -> dict[str, Let]:
    """The definitions that `names_in` has noted."""
    found = {}
    for name, _, sort, op, *parameters in sorted(name.split(":") for name in names if ":=:" in name):
        body = {DOMAIN: LINE, CONDITION: TRUE}.get(sort, ZERO)
        found[name] = Let(name, tuple(parameters), body, op in ("entry", "space"), is_elsewhere=True)
    return found


class Symbols:
    """The names given so far to decorated symbols and opaque terms. Two that print differently never share one."""

    def __init__(self) -> None:
        self.by_key: dict[str, Symbol] = {}
        self.by_name: dict[str, Symbol] = {}
        self.doubts: dict[str, Doubt] = {}  # about the names of the statement that was read last
        self._text, self._offset = "", 0

    def name(self, nodes: Sequence[Node], portable: bool = False) -> str:
        """A `portable` name is this term's alone even among formulas that are read apart, as a claim's parts are."""
        start, end = nodes[0].start, nodes[-1].end
        if (spelling := key(nodes)) not in self.by_key:
            is_opaque = [node.kind for node in nodes] != ["NAME"]
            stem = suggest(nodes, signed=portable and is_opaque and not is_spelled_in_full(nodes))
            if "_" not in stem and nodes[0].kind != "NAME" and (nodes[0].note != "upright" or not stem[1:]):
                stem = f"term_{stem}"  # (I) is not the variable I
            name = fresh(f"{stem}_v", self.by_name) if stem in self.by_name else stem
            self.add(Symbol(name, start, end, is_opaque, spelling))
        if self._text and not self.by_key[spelling].text:
            self.add(self.by_key[spelling]._replace(text=self._text[start - self._offset : end - self._offset]))
        return self.by_key[spelling].name

    def add(self, symbol: Symbol) -> None:
        self.by_key[symbol.key] = self.by_name[symbol.name] = symbol

    def doubt(self, name: str, reason: str) -> None:
        self.doubts.setdefault(name, Doubt(reason))

    @contextmanager
    def quoting(self, text: str, offset: int = 0) -> Iterator[None]:
        """Symbols that are met meanwhile are in this text, and remember how they were typed."""
        outer = self._text, self._offset
        self._text, self._offset = text, offset
        try:
            yield
        finally:
            self._text, self._offset = outer

    def among(self, names: Iterable[str]) -> tuple[Symbol, ...]:
        return tuple(self.by_name[name] for name in sorted(self.by_name.keys() & set(names)))

    def opaque(self, names: Iterable[str]) -> dict[str, str]:
        """Those of the names that stand for opaque terms, with the text of each."""
        return {symbol.name: symbol.text or symbol.key for symbol in self.among(names) if symbol.is_opaque}


@dataclass(frozen=True)
class Scope:
    names: frozenset[str] = frozenset()  # as `names_in` gives them
    lets: Mapping[str, Let] = field(default_factory=dict)
    parameters: frozenset[str] = frozenset()  # of the definition that is being read
    log_base: Term = E
    in_paper: bool = False  # of a directive beside one: a term that cannot be evaluated is then always opaque
    symbols: Symbols = field(default_factory=Symbols)  # shared by all the formulas of a file
    places: dict[Term, Node] = field(default_factory=dict, compare=False)  # where each term was first read
    standing: Callable[[Statement], Statement] | None = None  # adds the hypotheses of a file that bear on a statement
    keeps_opaque: bool = False  # expectations, norms, integrals and the like are unknown numbers

    @property
    def evaluates(self) -> bool:
        """Whether expectations, norms, integrals and the like are read for what they are."""
        return not self.keeps_opaque and not self.in_paper

    @cached_property
    def kinds(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for name, _, kind in (name.partition(":") for name in self.names if name.count(":") == 1):
            found.setdefault(name, set()).add(kind)
        return found

    def has(self, name: str, *kinds: str) -> bool:
        return not self.kinds.get(name, set()).isdisjoint(kinds)

    def declaring(self, kinds: Iterable[tuple[str, str]]) -> "Scope":
        marks = {f"{name}:{kind}" for name, kind in kinds}
        return replace(self, names=self.names | marks) if marks else self

    def names_a_tuple(self, name: str) -> bool:
        """Whether it is defined as one."""
        let = self.lets.get(name)
        return let is not None and not let.parameters and (let.body.op in TUPLES or self.has(name, "tuple"))

    def under(self, index: str) -> "Scope":
        """The scope under a binder, whose index hides a definition of the same name."""
        if index not in self.lets:
            return self
        return replace(self, lets={name: let for name, let in self.lets.items() if name != index})


def names_in(*things: Term | Statement) -> frozenset[str]:
    """Every variable, index, family and set that is named, for reading more text about the same things.

    A family p is also there as "p[]", a declared X as "X:random", and a defined name with its shape.
    """
    terms = [term for it in things for term in ((it,) if isinstance(it, Term) else (it.claim, *it.conditions))]
    named = [term for term in subterms(*terms) if isinstance(term.label, str)]
    families = [f"{term.name}[]" for term in named if term.op == "entry"]
    kinds = [f"{term.name}:{term.op}" for term in named if term.op in KINDS]
    shapes = [_shape(term) for term in terms if term.op == "definition"]
    tuples = [
        f"{term.left.name}:tuple"
        for term in terms
        if term.op == "member" and term.left.op == "variable" and term.right.op in ("tuples", "subset", "space")
    ]
    tuples += [f"{term.left.name}:tuple" for term in terms if term.op == "definition" and term.right.op in TUPLES]
    return frozenset([*(term.name for term in named), *families, *kinds, *tuples, *shapes])
