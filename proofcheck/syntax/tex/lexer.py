"""The state in which a formula, or one group of it, is being read."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from proofcheck.syntax.macros import Stream, Token
from proofcheck.syntax.nodes import TOUCHING, Node, at
from proofcheck.syntax.symbols import attach
from proofcheck.syntax.vocabulary import SIGNS


@dataclass
class Lexer:
    stream: Stream
    read: Callable[[Lexer], list[Node]]  # reads all of a lexer's stream
    letters: set[str]  # those that are variables somewhere in the formula
    typed: bool  # it is no display of a paper
    takes_words: bool = False  # as typed text does, outside all braces
    prose: bool = False  # outside the dollars of a sentence
    in_text: bool = False  # inside \text
    one_formula: bool = False  # in multline, where every row continues the last
    gap: int = TOUCHING  # before the next token
    out: list[Node] = field(default_factory=list)
    lefts: list[tuple[str, int]] = field(default_factory=list)  # each open \left's delimiter, and its place in `out`

    @property
    def last(self) -> Node:
        return at(self.out, len(self.out) - 1)

    @property
    def in_words(self) -> bool:
        return self.in_text and self.prose

    def emit(self, *nodes: Node) -> None:
        for node in nodes:
            attach(self.out, node)
        self.gap = TOUCHING

    def within(self, tokens: Sequence[Token]) -> Lexer:
        return Lexer(Stream(tokens), self.read, self.letters, self.typed)

    def group(self, tokens: Sequence[Token]) -> list[Node]:
        return self.read(self.within(tokens))


def sign(text: str, place: Node) -> Node:
    kind, standard_text, note = SIGNS[text]
    return place.become(kind, standard_text, note=note)
