"""What each part of the notation needs in order to read its own parts."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Self

from proofcheck.kernel.language.terms import RESERVED, Term, variable
from proofcheck.sources.paper.usage import Letters
from proofcheck.syntax.nodes import Node, descend, error, levels
from proofcheck.syntax.scope import Scope
from proofcheck.syntax.symbols import suggest
from proofcheck.syntax.vocabulary import SIGNS, set_of

from .glossary import Entry, Glossary, digest, typeset
from .runs import Nodes, hides_a_constant, letters_in, refusal

# LaTeX's own symbols, which mean the same wherever they stand. An unknown macro may hide anything.
_SYMBOLS = set_of(
    r"\bigcup \bigcap \bigoplus \bigotimes \bigvee \bigwedge \bigsqcup \boxtimes \bot \backslash \varnothing \ominus "
    r"\complement \diamond \bullet \sharp \flat \Box \square \triangle \Re \Im \ker \hom \lg \sqcup \uplus \ni \aleph "
    r"\rightsquigarrow \leftrightarrow \smallsetminus \oslash \vdots \ddots \hbar \imath \jmath \wp \ddagger"
)
_VARYING = set_of(r"± ∓ \pm \mp")
_MOST_LETTERS = 12


@dataclass(frozen=True)
class Reader(ABC):
    letters: Letters
    scope: Scope  # what the directives have said
    glossary: Glossary
    bare: frozenset[str] = frozenset()  # the symbols that this formula has with no bracket after them
    applied: frozenset[str] = frozenset()  # and those that it plainly has as functions
    own: frozenset[str] = frozenset()  # letters such as h, where they are not the usual functions
    bound: frozenset[str] = frozenset()  # the indices around this place
    in_slot: bool = False  # it is an index or an argument of something unknown, and so need not be a number
    doubts: list[str] = field(default_factory=list)  # each says where a convention chose between two readings

    @abstractmethod
    def term(self, nodes: Nodes) -> Term:
        """The value of all these nodes."""

    @abstractmethod
    def event(self, nodes: Nodes) -> Term:
        """The condition that all these nodes state."""

    @abstractmethod
    def factor(self, nodes: Nodes, start: int) -> tuple[Term, int]:
        """The one factor that starts here, and the place after it."""

    @abstractmethod
    def denominator(self, nodes: Nodes, start: int, slash: int) -> tuple[Term, int]:
        """What the product that starts here is divided by, and the place after that."""

    def under(self, indices: Iterable[str]) -> Self:
        names = [*indices]
        return replace(self, bound=self.bound.union(names, (name.removesuffix("_own") for name in names)))

    def with_function(self, name: Node) -> Self:
        """In which this symbol is applied to whatever follows it in brackets."""
        return replace(self, applied=self.applied | {name.text + "_" * bool(name.children)}, own=self.own | {name.text})

    def slot(self, nodes: Nodes) -> Term:
        return (self if self.in_slot else replace(self, in_slot=True)).term(nodes)

    def variables(self, names: Iterable[str]) -> list[Term]:
        return [variable(f"{name}_own" if name in RESERVED else name) for name in names]

    def atom(self, nodes: Nodes, op: str = "entry") -> Term:
        """One unknown for all these nodes, which depends on each of their letters."""
        refuse_what_may_vary(nodes)
        names = [name for name in letters_in(nodes) if name not in ("e", "pi") or name in self.bound]
        if len(names) > _MOST_LETTERS:
            names = [name for name in names if name in self.bound] or names[:_MOST_LETTERS]
        text = typeset(nodes)
        stem = f"{suggest(nodes).split('_')[0][:8]}_{digest(text)}"
        is_matrix = any(_may_be_a_matrix(node.text) for node in descend(nodes) if node.kind in ("NAME", "BAD"))
        entry = Entry(text, nature="atom, perhaps a matrix" if is_matrix else "atom")
        return self.glossary.term(op, stem, self.variables(names), entry)


def _may_be_a_matrix(text: str) -> bool:
    return "_bf" in text or text.partition(" ")[0].endswith(("matrix", "array")) or text == "\\top"


def refuse_what_may_vary(nodes: Nodes) -> None:
    """Two parts that are spelled alike must be equal, which O(1) and f(±1) are not."""
    for run in levels([nodes]):
        for place, node in enumerate(run):
            if hides_a_constant(run, place):
                raise error(f"{node.text.partition('_')[0]}(...) hides a constant in a way that is not read", node)
            is_unknown = node.kind == "BAD" and "macro" in node.note and node.text not in _SYMBOLS
            is_damaged = node.kind == "BAD" and node.text[0] != "\\" and node.text not in ("{}", *SIGNS)
            is_damaged = is_damaged and not node.note.startswith("in LaTeX") or node.note.startswith("a bar that")
            if is_unknown or is_damaged or node.text in _VARYING or node.note.startswith("TeX gives"):
                raise refusal(node)
            if node.kind == "UNPAIRED" or node.kind == "DOTS" and len(run) == 1:
                raise refusal(node)
