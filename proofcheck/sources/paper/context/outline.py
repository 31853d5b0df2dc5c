"""The running text of a paper, as passages of words and formulas between the marks that give it its structure."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from proofcheck.sources.paper.events import Display
from proofcheck.syntax.macros import Macros, Token, spell
from proofcheck.syntax.vocabulary import set_of

INLINE, DISPLAY, CITATION = "$", "#", "@"  # what stands for each in the text of a passage

HEADINGS = ("\\part", "\\chapter", "\\section", "\\subsection", "\\subsubsection", "\\paragraph", "\\subparagraph")
REFERENCES = set_of(r"\ref \eqref \cref \Cref \autoref \Autoref \vref \Vref \nameref \labelcref \refeq \zcref")
# Their arguments are no part of the sentence in which they stand.
_ASIDES = set_of(
    r"\footnote \footnotetext \caption \index \todo \sidenote \marginnote \thanks \cite \citep \citet \citealp "
    r"\autocite \parencite \textcite \includegraphics \vspace \hspace \Comment \COMMENT \tcp \tcc \lean \color \title"
)
_ALGORITHMIC = {
    **dict.fromkeys(set_of("state statex return for forall foreach while endfor repeat until loop"), ". "),
    **dict.fromkeys(set_of("require input kwin kwdata parameters"), ". Given "),
    **dict.fromkeys(set_of("if elsif elseif eif uif lif else"), ". Branch "),
}
_PLAIN = {"~": " ", "\\par": "\n", "\\\\": " ", INLINE: "", DISPLAY: "", CITATION: "", "{": "", "}": ""}


class Insert(NamedTuple):
    """An inline formula, a display, or a citation of some labels."""

    tokens: Sequence[Token] = ()
    place: int = 0  # in the prose
    display: Display | None = None
    labels: Sequence[str] = ()
    start: int = 0  # of a citation, among the sources


@dataclass
class Passage:
    parts: list[str] = field(default_factory=list)
    inserts: list[Insert] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(self.parts)

    @property
    def labels(self) -> list[str]:
        return [label for insert in self.inserts for label in insert.labels]


class Mark(NamedTuple):
    """One of: begin, end, heading, item, label, restate, and uses or proves, with which blueprints cite."""

    kind: str
    name: str = ""
    title: Passage = Passage()


def _arguments(tokens: Sequence[Token], commands: Container[str]) -> list[str]:
    """The names in the argument of each use of these commands."""
    uses = [index for index, token in enumerate(tokens) if token.text in commands]
    return [name for index in uses for name in names_in(spell(tokens[index + 1 : index + 80]).partition("}")[0])]


def names_in(argument: str) -> list[str]:
    return [name for part in argument.lstrip("*{ ").split(",") if (name := part.strip())]


def labels_in(tokens: Sequence[Token]) -> list[str]:
    return _arguments(tokens, ("\\label",))


def cited_in(tokens: Sequence[Token]) -> list[str]:
    return _arguments(tokens, REFERENCES)


def title_of(tokens: Sequence[Token]) -> Passage:
    """Of an environment, from its optional argument."""
    return Passage([spell(tokens)], [Insert(labels=cited_in(tokens))])


class Outline:
    def __init__(self, macros: Macros) -> None:
        self.macros = macros
        self.items: list[Passage | Mark] = []
        self.passage = Passage()
        self.formula: list[Token] = []
        self.place = 0  # of that formula
        self.depth = 0  # of the groups around it
        self.aside: tuple[Passage, int] | None = None  # the passage that it interrupts, and the depth of that
        self.in_algorithm = False

    def add(self, token: Token, place: int) -> None:
        text, groups = token.text, self.macros.groups
        if self.formula:
            if len(groups) >= self.depth and groups[self.depth - 1].math:
                self.formula.append(token)
                return
            self._end_formula()
        if groups[-1].math:
            self.formula, self.place, self.depth = [token], place, len(groups)
        elif self.aside and len(groups) <= self.aside[1] and text in ("}", "\\par"):
            self._end_aside()
        elif text[0] != "\\" or text in _PLAIN:
            self.passage.parts.append(_PLAIN.get(text, text))
        elif text in _ASIDES:
            self.aside = self.aside or (self.passage, len(groups))
            self.passage = Passage() if self.passage is self.aside[0] else self.passage
        elif self.in_algorithm:
            self.passage.parts.append(". " if text == "\\;" else _ALGORITHMIC.get(text[1:].lower(), " "))
        else:
            self.passage.parts.append(" ")

    def _end_formula(self) -> None:
        first, *rest = self.formula
        self.formula = []
        self._insert(INLINE, Insert(rest if first.text in ("$", "\\(", "{") else [first, *rest], self.place))

    def _end_aside(self) -> None:
        if self.aside:
            self.passage, self.aside = self.aside[0], None

    def _insert(self, sign: str, insert: Insert) -> None:
        if self.formula:
            self._end_formula()
        self.passage.parts.append(sign)
        self.passage.inserts.append(insert)

    def add_display(self, display: Display, place: int) -> None:
        self._insert(DISPLAY, Insert(display.tokens, place, display))

    def cite(self, labels: Sequence[str], start: int, place: int) -> None:
        if not self.macros.math:
            self._insert(CITATION, Insert(place=place, labels=labels, start=start))

    def note(self, kind: str, name: str) -> None:
        """A mark that ends no sentence. It goes before the passage that it stands in."""
        if not self.aside:
            self.items.append(Mark(kind, name))

    def mark(self, kind: str, name: str = "", title: Passage | None = None) -> None:
        if self.aside and len(self.macros.groups) > self.aside[1] and kind != "heading":
            return
        self.finish()
        self.items.append(Mark(kind, name, title or Passage()))
        if name.lower().startswith("algorithm"):
            self.in_algorithm = kind == "begin"

    def begin_heading(self, command: str) -> None:
        """Its title is the argument that comes next."""
        self.mark("heading", command, title := Passage())
        self.aside, self.passage = (self.passage, len(self.macros.groups)), title

    def finish(self) -> None:
        if self.formula:
            self._end_formula()
        self._end_aside()
        if self.passage.inserts or self.passage.text.strip():
            self.items.append(self.passage)
        self.passage = Passage()
