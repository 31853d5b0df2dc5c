"""A whole LaTeX paper, as one row for each link of each display."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from proofcheck.claims.result import location
from proofcheck.kernel.language.terms import TWO, E, rational
from proofcheck.sources.rows import Row, named_apart, read_text
from proofcheck.syntax import ReadError
from proofcheck.syntax.macros import Token, spell
from proofcheck.syntax.nodes import Node
from proofcheck.syntax.scope import Scope

from .context.facts import Facts
from .context.outline import cited_in, labels_in
from .context.quotes import span_of
from .context.scopes import Scopes
from .directives import PaperContext
from .documents import Document
from .events import Display, Event, is_proof
from .links import Link, links_of, unseen_relation
from .prose import Prose
from .side_file import Section, SideFile
from .statements import Surroundings, row_of, typed

# The text may state the base of log anywhere, or nowhere. So directives are read in each, and the choice comes last.
_BASES = {"e": E, "2": TWO, "10": rational(10)}
READER_BUG = "it was not read, because of a bug in proofcheck"
_Contexts = tuple[PaperContext, ...]


class _Pending(NamedTuple):
    """A link that waits for the rest of the text."""

    link: Link
    row: Row
    contexts: _Contexts
    place: int  # in the prose


@dataclass
class _Environment:
    name: str
    contexts: _Contexts
    labels: frozenset[str] = frozenset()
    directives: list[Token] = field(default_factory=list)  # its own, for a proof to inherit


def read_paper(path: Path, side_file: Path | None = None, root: Path | None = None) -> list[Row]:
    if side_file is None and path.with_suffix(".proofcheck").is_file():
        side_file = path.with_suffix(".proofcheck")
    return named_apart(_Paper(path, side_file, root).read())


def _stopped_by(error: Exception) -> str:
    return f"{READER_BUG}: {location(error)}"


class _Paper:
    def __init__(self, path: Path, side_file: Path | None, root: Path | None) -> None:
        self.document = Document(path, root)
        self.sources = self.document.files.sources
        text = read_text(side_file) if side_file else ""
        self.side = SideFile(text, self.sources.add(side_file.name if side_file else "", text), path.name)
        scope = Scope(in_paper=True)
        self.open = [_Environment("", tuple(PaperContext(replace(scope, log_base=base)) for base in _BASES.values()))]
        self.statement: _Environment | None = None  # the last one stated and not yet proved
        self.labelled: dict[str, _Environment] = {}
        self.with_side: dict[tuple[_Contexts, tuple[Section, ...]], _Contexts] = {}
        self.last_side: Sequence[Node] = ()
        self.rows: list[Row | _Pending] = []
        self.complaints: set[int] = set()
        self.links: dict[int, list[Link]] = {}  # of each display, by its identity
        self.displays: list[Display] = []

    def read(self) -> list[Row]:
        for event in self.document.events():
            self._meet(event)
        for section in self.side.sections:
            if not section.used and section.heading.text:
                self._complain(section.heading, f"[{section.heading.text}] covers no link: give lines or a label")
            elif not section.used:
                self._complain(section.directives[0], "the paper has no link for this to apply to")
        paper = Surroundings(self.sources, Prose(self.document.transcript))
        self.document.outline.finish()
        scopes = Scopes(self.document.outline.items, self.links, self.document.titles)
        self.rows += [replace(self._row(0, 0), skipped=f"a sentence: {_stopped_by(it)}") for it in scopes.faults]

        known: dict[PaperContext, Facts] = {}

        def facts_under(context: PaperContext, place: int) -> Facts:
            if context not in known:
                known[context] = Facts(
                    scopes, self.sources, lambda place: paper.notation(place, context), context.directed(place)
                )
                for saying, reason in known[context].unreadable:
                    self._complain(saying.clause.insert.tokens[0], reason)
            return known[context]

        def finished(pending: _Pending) -> Row:
            link, row, contexts, place = pending
            by_base = dict(zip(_BASES, contexts))
            context = by_base.get(paper.bases.at(place).name, contexts[0])
            row = row_of(link, row, by_base, paper, place)
            row = replace(row, declared=context.declared)
            if setting := scopes.settings.get(id(link)):
                row = facts_under(context, place).added_to(row, setting)
            return typed(row, paper, place, context)

        def contained(pending: _Pending) -> Row:
            try:
                return finished(pending)
            except Exception as error:  # one odd formula must not cost the whole paper
                return replace(pending.row, skipped=_stopped_by(error))

        # An error in a directive that is found meanwhile joins the end of the rows.
        return [it if isinstance(it, Row) else contained(it) for it in self.rows]

    def _meet(self, event: Event) -> None:
        inner = self.open[-1]
        match event.kind:
            case "display" if event.display:
                self._display(event.place, event.display)
            case "directive":
                directive = Token(event.text, event.place.start + 1, event.place.end)
                inner.contexts = self._obey(inner.contexts, directive)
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
                self._skip(self._row(event.place.start, event.place.end), event.text, inner.contexts, inner.labels)
            case "error":
                self._complain(event.place, event.text)

    def _row(self, start: int, end: int, sign: int | None = None) -> Row:
        file, line = self.sources.locate(start if sign is None else sign)
        name = f"{file.removesuffix('.tex').replace('../', '').replace('/', '-')}-{line}"
        return Row(name, file, line, self.sources.excerpt(start, end), display=len(self.displays))

    def _skip(self, row: Row, reason: str, contexts: _Contexts, labels: frozenset[str]) -> None:
        waiver = self._with_side_file(row, contexts, labels)[0].skip
        self.rows.append(replace(row, skipped=waiver or reason, waived=bool(waiver)))

    def _complain(self, place: Token, message: str) -> None:
        if place.start not in self.complaints:
            self.complaints.add(place.start)
            self.rows.append(replace(self._row(place.start, place.end), error=message))

    def _obey(self, contexts: _Contexts, directive: Token) -> _Contexts:
        macros = self.document.macros
        try:
            return tuple(context.following(directive, macros) for context in contexts)
        except ReadError as error:
            self._complain(directive, str(error))
            return tuple(context.without("{}:{}".format(*self.sources.locate(directive.start))) for context in contexts)

    def _with_side_file(self, row: Row, contexts: _Contexts, labels: frozenset[str]) -> _Contexts:
        sections = self.side.covering(row.file, row.line, labels)
        if (contexts, sections) not in self.with_side:
            extended = contexts
            for directive in (directive for section in sections for directive in section.directives):
                extended = self._obey(extended, directive)
            self.with_side[contexts, sections] = extended
        return self.with_side[contexts, sections]

    def _begin(self, event: Event) -> None:
        new = _Environment(event.text, self.open[-1].contexts, self.open[-1].labels)
        if is_proof(event.text):
            cited = cited_in(event.title)
            of_another = cited and spell(event.title).lower().startswith(("proof", "of"))
            if proved := self.labelled.get(cited[0]) if of_another else self.statement:
                new.labels |= proved.labels
                for directive in proved.directives:
                    new.contexts = self._obey(new.contexts, directive)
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

    def _display(self, opener: Token, display: Display) -> None:
        self.displays.append(display)
        contexts, tokens = self.open[-1].contexts, display.tokens
        labels = self.open[-1].labels | set(labels_in(tokens))
        waiting = [Token(token.text[1:], token.start + 1, token.end) for token in tokens if token.text[0] == "%"]
        whole = self._row(opener.start, tokens[-1].end if tokens else opener.end)

        def is_bounded(symbol: str, place: int) -> bool:
            context = self._with_side_file(self._row(place, place), contexts, labels)[0]
            return symbol in context.mentioned or symbol in context.scope.lets

        try:
            links = sorted(links_of(display, self.last_side, is_bounded), key=lambda link: link.sign.start)
            reason = "" if links else unseen_relation(display)
        except ReadError as error:
            links, reason = [], error.reason
        except Exception as error:
            links, reason = [], _stopped_by(error)
        self.links[id(display)] = links
        if reason:
            self._skip(whole, reason, contexts, labels)
        for link in links:
            while waiting and self.sources.locate(waiting[0].start) <= self.sources.locate(link.sign.start):
                contexts = self._obey(contexts, waiting.pop(0))
            self._link(link, contexts, labels)
        for directive in waiting:
            self._obey(contexts, directive)
        is_sure = not (display.doubt or display.unclear)
        self.last_side = next((link.right for link in reversed(links) if is_sure and not link.is_reason), ())

    def _link(self, link: Link, contexts: _Contexts, labels: frozenset[str]) -> None:
        row = self._row(*span_of(link), link.sign.start)
        contexts = self._with_side_file(row, contexts, labels)
        if waiver := contexts[0].skip:
            self.rows.append(replace(row, skipped=waiver, waived=True))
        else:
            self.rows.append(_Pending(link, row, contexts, self.document.transcript.length))
