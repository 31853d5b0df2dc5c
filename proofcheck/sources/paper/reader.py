"""A whole LaTeX paper, as one row for each link of each display."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from proofcheck.sources.directives import Context
from proofcheck.sources.rows import Row, read_text
from proofcheck.syntax import ReadError
from proofcheck.syntax.macros import Token, spell
from proofcheck.syntax.nodes import Node
from proofcheck.syntax.scope import Scope

from .documents import Document, Event, is_proof
from .links import Link, links_of, row_of
from .side_file import Section, SideFile

_PI_AS_A_SYMBOL = re.compile(
    r"\\pi\s*(?:[_']|\^\{?(?:\*|\\star|\\ast)|\\in\b|\([a-z]\s*(?:\||\\mid))|[_^]\{?\\pi\b(?!\s*/)"
)
_E_AS_A_SYMBOL = re.compile(r"(?<![A-Za-z\\])e\s*\\in\b")


@dataclass
class _Environment:
    name: str
    context: Context
    labels: frozenset[str] = frozenset()
    directives: list[Token] = field(default_factory=list)  # its own, for a proof to inherit


def read_paper(path: Path, side_file: Path | None = None) -> list[Row]:
    if side_file is None and path.with_suffix(".proofcheck").is_file():
        side_file = path.with_suffix(".proofcheck")
    return _Paper(path, side_file).read()


class _Paper:
    def __init__(self, path: Path, side_file: Path | None) -> None:
        self.document = Document(path)
        self.sources = self.document.sources
        text = read_text(side_file) if side_file else ""
        self.side = SideFile(text, self.sources.add(side_file.name if side_file else "", text), path.name)
        self.open = [_Environment("", Context(Scope(in_paper=True)))]
        self.statement: _Environment | None = None  # the last one stated and not yet proved
        self.labelled: dict[str, _Environment] = {}
        self.with_side: dict[tuple[Context, tuple[Section, ...]], Context] = {}
        self.last_side: Sequence[Node] = ()
        self.rows: list[Row] = []
        self.names = Counter[str]()
        self.complaints: set[int] = set()
        self.own_letters: dict[int, frozenset[str]] = {}

    def read(self) -> list[Row]:
        for event in self.document.events():
            inner = self.open[-1]
            match event.kind:
                case "display":
                    self._display(event)
                case "directive":
                    directive = Token(event.text, event.place.start + 1, event.place.end)
                    inner.context = self._obey(inner.context, directive)
                    inner.directives.append(directive)
                case "label" if len(self.open) > 1:
                    inner.labels |= {event.text}
                    self.labelled[event.text] = inner
                case "begin":
                    self._begin(event)
                case "end":
                    self._end(event.text)
                case "section":
                    self.statement = None
                case "unread":
                    self.rows.append(replace(self._row(event.place.start, event.place.end), skipped=event.text))
                case "error":
                    self._complain(event.place, event.text)
        for section in self.side.sections:
            if not section.used and section.heading.text:
                self._complain(section.heading, f"[{section.heading.text}] covers no link: give lines or a label")
        return self.rows

    def _row(self, start: int, end: int, sign: int | None = None) -> Row:
        file, line = self.sources.locate(start if sign is None else sign)
        name = f"{file.removesuffix('.tex').replace('/', '-')}-{line}"
        self.names[name] += 1
        name += f".{self.names[name]}" if self.names[name] > 1 else ""
        return Row(name, file, line, self.sources.excerpt(start, end))

    def _complain(self, place: Token, message: str) -> None:
        if place.start not in self.complaints:
            self.complaints.add(place.start)
            self.rows.append(replace(self._row(place.start, place.end), error=message))

    def _obey(self, context: Context, directive: Token) -> Context:
        try:
            return context.obey(directive.text, self.document.macros, directive.start)
        except ReadError as error:
            self._complain(directive, str(error))
            return context.without("{}:{}".format(*self.sources.locate(directive.start)))

    def _begin(self, event: Event) -> None:
        new = _Environment(event.text, self.open[-1].context, self.open[-1].labels)
        if is_proof(event.text):
            cited = _arguments(event.tokens, ("\\ref", "\\cref", "\\Cref", "\\autoref"))
            of_another = cited and spell(event.tokens).lower().startswith(("proof", "of"))
            if proved := self.labelled.get(cited[0]) if of_another else self.statement:
                new.labels |= proved.labels
                for directive in proved.directives:
                    new.context = self._obey(new.context, directive)
            self.statement = None
        self.open.append(new)

    def _end(self, name: str) -> None:
        while any(environment.name == name for environment in self.open[1:]):
            if (closed := self.open.pop()).name == name:
                if name.lower() in self.document.statements or name in self.document.statements:
                    self.statement = closed
                elif is_proof(name):
                    self.statement = None
                return

    def _display(self, event: Event) -> None:
        context = self.open[-1].context
        labels = self.open[-1].labels | set(_arguments(event.tokens, ("\\label",)))
        waiting = [Token(token.text[1:], token.start + 1, token.end) for token in event.tokens if token.text[0] == "%"]
        try:
            links = sorted(links_of(event.tokens, event.text, self.last_side), key=lambda link: link.sign.start)
        except ReadError as error:
            links = []
            self.rows.append(replace(self._row(event.place.start, event.tokens[-1].end), skipped=error.reason))
        for link in links:
            while waiting and self.sources.locate(waiting[0].start) <= self.sources.locate(link.sign.start):
                context = self._obey(context, waiting.pop(0))
            self._link(link, context, labels)
        for directive in waiting:
            self._obey(context, directive)
        self.last_side = links[-1].right if links else ()

    def _link(self, link: Link, context: Context, labels: frozenset[str]) -> None:
        ends = [link.sign, *link.right[-1:], *(node for node in link.left[:1] if node.start <= link.sign.start)]
        row = self._row(min(node.start for node in ends), max(node.end for node in ends), link.sign.start)
        sections = self.side.covering(row.file, row.line, labels)
        if (context, sections) not in self.with_side:
            extended = context
            for directive in (directive for section in sections for directive in section.directives):
                extended = self._obey(extended, directive)
            self.with_side[context, sections] = extended
        self.rows.append(row_of(link, row, self.with_side[context, sections], self.sources, self._own_letters()))

    def _own_letters(self) -> frozenset[str]:
        """Those of pi and e that the paper also uses as symbols of its own: a policy, an edge."""
        for index in range(len(self.own_letters), len(self.sources.files)):
            text = self.sources.files[index][1]
            found = {name for name, use in (("pi", _PI_AS_A_SYMBOL), ("e", _E_AS_A_SYMBOL)) if use.search(text)}
            self.own_letters[index] = self.own_letters.get(index - 1, frozenset()) | found
        return self.own_letters[len(self.own_letters) - 1]


def _arguments(tokens: Sequence[Token], commands: Sequence[str]) -> list[str]:
    """The argument of each use of these commands."""
    uses = [index for index, token in enumerate(tokens) if token.text in commands]
    return [spell(tokens[index + 1 : index + 80]).lstrip("{").partition("}")[0] for index in uses]
