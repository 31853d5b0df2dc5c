"""A LaTeX document as a stream of displays, directives and environments. It is only read: no TeX is run."""

import re
from collections.abc import Iterator
from pathlib import Path

from proofcheck.sources.rows import read_text
from proofcheck.syntax.errors import ReadError, past_limit
from proofcheck.syntax.macros import RUNAWAY, Expansion, Macros, Stream, Token, scan, spell
from proofcheck.syntax.macros.expansion import MAX_GROUPS
from proofcheck.syntax.macros.machine import MAX_EXPANSION, MAX_TOTAL_EXPANSION, UNCLEAR, Runaway
from proofcheck.syntax.macros.meanings import Macro
from proofcheck.syntax.macros.packages import LATEX, PACKAGES
from proofcheck.syntax.macros.standard import WELL_KNOWN
from proofcheck.syntax.macros.tokens import END, placed
from proofcheck.syntax.vocabulary import set_of

from .context.outline import HEADINGS, REFERENCES, Outline, names_in, title_of
from .displays import LooseFormulas, is_display, read_display
from .events import Event, is_proof
from .files import Files, NotFound
from .prose import Transcript

MAX_UNCLOSED = 20  # in one file; each costs a search to its end
_INPUTS = set_of(r"\input \@input \@@input \include \subfile \subfileinclude")
_IMPORTS = set_of(r"\import \inputfrom \includefrom \subimport \subinputfrom \subincludefrom")
_LOADERS = dict.fromkeys(set_of(r"\usepackage \RequirePackage \RequirePackageWithOptions"), ".sty")
_LOADERS |= dict.fromkeys(set_of(r"\documentclass \LoadClass \LoadClassWithOptions"), ".cls")
_PARTS_OF_TEX = set_of("glyphtounicode glyphtounicode.tex xy xypic epsf amssym amssym.def pdfcolor")
_STATEMENTS = set_of("theorem lemma proposition corollary claim fact thm lem prop cor restatable")
_BLUEPRINT = set_of(r"\uses \proves")
_STRUCTURE = {*HEADINGS, *REFERENCES, *_BLUEPRINT, "\\item"}
_RESTATABLE = re.compile(r"(?:\[[^]]*\])?\s*\{[^{}]*\}\s*\{(\w+)\}")
_ASIDES = ("rem", "rmk", "example", "note", "def", "ass")  # theorem-like, but no proof is theirs


class Document:
    def __init__(self, path: Path, root: Path | None) -> None:
        self.path, self.files, self.macros = path, Files(path, root), Macros()
        self.macros.has_file = self.files.has
        self.transcript, self.loose = Transcript(), LooseFormulas()
        self.outline = Outline(self.macros)
        self.statements = set(_STATEMENTS)
        self.titles: dict[str, str] = {}  # of the environments that \newtheorem makes
        self.restatable: set[str] = set()  # the commands that state a theorem again
        self.class_options: list[str] = []
        self.only: list[str] | None = None  # the files of \includeonly
        self.in_preamble = False
        self.stop_at = [""]  # for each file that is open, the command before {document} that ends just that file
        self.perhaps_ended = ""  # why TeX may have stopped before this point
        self.box = (0, MAX_GROUPS)  # where the last box was begun, and inside how many groups
        self.ended = self.exhausted = False

    def events(self) -> Iterator[Event]:
        self._load(LATEX)
        return self._file(self.path.resolve(), self.path.name)

    def _load(self, definitions: str) -> None:
        for _ in Expansion(scan(definitions), self.macros, is_document=True):
            pass

    def _file(self, path: Path, name: str, stop_at: str = "") -> Iterator[Event]:
        text = read_text(path)
        offset = self.files.sources.add(name, text)
        self.files.open.append(path)
        self.stop_at.append(stop_at)
        expansion, perhaps_ended = Expansion(scan(text, offset), self.macros, is_document=True), self.perhaps_ended
        for _ in range(MAX_UNCLOSED):
            try:
                yield from self._walk(iter(expansion), expansion)
                break
            except ReadError as error:  # an argument that is never closed: reading goes on after its brace
                yield Event("error", Token("", max(error.start, offset), error.end), error.reason)
        else:
            reason = past_limit("the number of unclosed arguments", MAX_UNCLOSED) + ", so the rest was not read"
            yield Event("error", Token("", offset + len(text), offset + len(text)), reason)
        expansion.abandon_branches()
        yield from self.loose.finish()
        self.perhaps_ended = perhaps_ended
        self.stop_at.pop()
        self.files.open.pop()

    def _walk(self, tokens: Iterator[Token], expansion: Expansion) -> Iterator[Event]:
        for token in tokens:
            text = token.text
            if text[0] not in "\\%":
                self._note(token)
            elif text[0] == "%":
                yield Event("directive", token, text[1:])
            elif text in ("\\begin", "\\end", "\\[") or text.startswith(("\\begin{", "\\end{")):
                yield from self._environment(token, tokens, expansion)
            else:
                yield from self._command(token, expansion)
            if self.ended:
                return

    def _note(self, token: Token) -> None:
        self.transcript.add(token.text, math := self.macros.math)
        if not self.in_preamble:
            self.outline.add(token, self.transcript.length)
        if not (math or self.in_preamble or token.text == " "):
            self.loose.add(token)

    def _command(self, token: Token, expansion: Expansion) -> Iterator[Event]:
        text, stream = token.text, expansion.stream
        if text == "\\label":
            self.outline.note("label", label := spell(stream.argument()))
            yield Event("label", token, label)
        elif text in ("\\section", "\\chapter", "\\appendix"):
            self._structure(token, stream)
            self.transcript.begin_section(is_chapter=text == "\\chapter")
            yield Event("section", token)
        elif (text in _STRUCTURE or text in self.restatable) and not self.macros.math:
            self._structure(token, stream)
        elif text in ("\\newtheorem", "\\declaretheorem"):
            stream.accept("*"), stream.optional()
            if not (name := spell(stream.argument())).lower().startswith(_ASIDES):
                self.statements.add(name)
            if shared := stream.optional():  # a counter that now changes unseen
                self.macros.define(f"\\c@{spell(shared)}", f"\\c@{spell(shared)}", everywhere=True)
            self.titles[name] = spell(stream.argument()) if stream.upcoming().text == "{" else name
        elif text in _INPUTS or text in _IMPORTS:
            yield from self._input(token, expansion)
        elif text in _LOADERS:
            yield from self._packages(token, expansion)
        elif text == "\\includeonly" and not self.macros.doubt:
            self.only = [name.strip().removesuffix(".tex") for name in _name(expansion).split(",")]
        elif text == RUNAWAY and not self.exhausted:
            yield Event("unread", token, self._limit())
        elif text in ("\\setbox", "\\sbox", "\\savebox"):
            self.box = (token.start, len(self.macros.groups))
        elif text == "\\endinput":
            self._end_input(token, stream)
        else:
            self._note(token)
            yield from self.loose.finish() if text == "\\par" else ()

    def _structure(self, command: Token, stream: Stream) -> None:
        """A heading, an item or a reference."""
        text, outline = command.text, self.outline
        self.transcript.add(" ", math=False)
        if text in HEADINGS:
            outline.begin_heading(text)
        elif text == "\\item":
            outline.mark("item")
        elif text in self.restatable:
            outline.mark("restate", text)
        elif text in _BLUEPRINT:
            for label in names_in(spell(stream.argument())):
                outline.note(text[1:], label)
        elif text in REFERENCES:
            stream.accept("*")
            outline.cite(names_in(spell(stream.argument())), command.start, self.transcript.length)

    def _boxed(self) -> str:
        """Some papers hide text by putting it in a box that they never print."""
        start, depth = self.box
        is_boxed = any(group.kind == "{" and 0 <= group.start - start < 30 for group in self.macros.groups[depth:][:1])
        return "it is in a box, which may never be printed" * is_boxed

    def _limit(self) -> str:
        self.exhausted = self.macros.spent > MAX_TOTAL_EXPANSION
        if self.exhausted:
            return past_limit("the work of all macros", MAX_TOTAL_EXPANSION) + ", so none is expanded after this"
        return past_limit("the number of tokens that this macro makes", MAX_EXPANSION)

    def _end_input(self, command: Token, stream: Stream) -> None:
        """TeX still reads the rest of the line."""
        if self.macros.doubt:
            self.perhaps_ended = self.macros.doubt
            return
        locate, kept = self.files.sources.locate, 0
        while stream.rest[kept:] and locate(stream.peek(kept).start) <= locate(command.start):
            kept += 1
        del stream.rest[: len(stream.rest) - kept]

    def _environment(self, token: Token, tokens: Iterator[Token], expansion: Expansion) -> Iterator[Event]:
        command, _, name = token.text.rstrip("}").partition("{")
        if command != "\\[" and not name:
            name = spell([next(tokens, END) for _ in "{ }"][1:2])
        stream, stem = expansion.stream, name.rstrip("*")
        yield from self.loose.finish(closing=command == "\\end")
        if command == "\\[" or command == "\\begin" and is_display(name):
            doubt = self.macros.doubt or self.perhaps_ended or self._boxed()
            event = read_display(token, name, tokens, expansion, self._is_block, self.transcript.last_words(), doubt)
            self.transcript.begin_display()
            if event.display:
                self.outline.add_display(event.display, self.transcript.length)
            yield event
            self.transcript.add_display(event.display.tokens if event.display else [])
        elif name == "document":
            self._document(command, token, expansion)
        elif self.macros.math and not self._is_block(name):
            self.transcript.add(f"{command}{{{name}}}", math=True)
            self.outline.add(token._replace(text="\\matrix"), self.transcript.length)
        elif command == "\\end":
            self.outline.mark("end", stem)
            self.loose.leave(stem)
            yield Event("end", token, stem)
        else:
            if self.macros.math:  # an odd dollar does not spoil the rest of the paper
                self.macros.leave("$")
            self.loose.enter(stem)
            self._begin(stem, stream)
            yield Event("begin", token, stem, _title(stream) if is_proof(stem) else [])

    def _begin(self, name: str, stream: Stream) -> None:
        self.outline.mark("begin", name, title_of(_title(stream)))
        if name == "restatable" and (found := _RESTATABLE.match(spell(stream.rest[:-200:-1]))):
            self.restatable.add(f"\\{found[1]}")
            self.outline.note("label", f"\\{found[1]}")

    def _document(self, command: str, place: Token, expansion: Expansion) -> None:
        if command == self.stop_at[-1]:
            expansion.stream.rest.clear()
        elif command == "\\begin":
            self.in_preamble = False
            for name in _BLUEPRINT:  # they print nothing, and say what a proof rests on
                if _takes_one_argument(self.macros.meaning(name)):
                    self.macros.define(name, name, everywhere=True)
            expansion.push(placed(["\\@begindocumenthook", "\\gdef", "\\@begindocumenthook", "{", "}"], place))
        elif self.macros.doubt:
            self.perhaps_ended = self.macros.doubt
        else:
            self.ended = True

    def _is_block(self, environment: str) -> bool:
        """Whether this environment can never be part of a formula."""
        name = environment.rstrip("*")
        return is_display(name) or name in self.statements or name in ("proof", "document")

    def _input(self, command: Token, expansion: Expansion) -> Iterator[Event]:
        files, first = self.files, []
        expansion.stream.accept("*")
        if command.text in _IMPORTS:
            base = files.imported[-1] if files.imported and command.text.startswith("\\sub") else files.folder
            first = [base / _name(expansion)]
        name = _name(expansion)
        if command.text == "\\include" and self.only is not None and name.removesuffix(".tex") not in self.only:
            yield Event("unread", command, f"{name} was not read: \\includeonly leaves it out")
            return
        depth = len(files.imported)
        try:
            path = files.find(name, ".tex", first)
            files.imported += [path.parent] if command.text.startswith("\\subfile") else first
            yield from self._file(path, files.name(path))
        except (OSError, ReadError) as refusal:
            yield from self._unread(command, name, refusal) if name not in _PARTS_OF_TEX else ()
        del files.imported[depth:]

    def _unread(self, command: Token, name: str, refusal: Exception) -> Iterator[Event]:
        self.macros.incomplete = True
        yield Event("unread", command, f"{name} was not read: {getattr(refusal, 'strerror', refusal)}")

    def _packages(self, command: Token, expansion: Expansion) -> Iterator[Event]:
        stream, suffix = expansion.stream, _LOADERS[command.text]
        options = [option.strip() for option in spell(stream.optional() or []).split(",")]
        names = [name.strip() for name in _name(expansion).split(",")]
        if command.text == "\\documentclass":
            if self.class_options and not self.in_preamble:
                return self._skip_preamble(expansion)
            self.class_options, self.in_preamble = options, True
        if names == ["subfiles"] and suffix == ".cls":
            names, suffix = options[:1], ".tex"  # a part that is read alone takes the preamble of the whole
        for name in filter(None, names):
            if name not in self.macros.packages:
                self.macros.packages.add(name)
                yield from self._package(command, name, suffix, [*self.class_options, *options])

    def _skip_preamble(self, expansion: Expansion) -> None:
        """That of a file which can also be typeset alone."""
        rest = expansion.stream.rest
        while rest and not (rest[-1].text == "\\begin" and spell(rest[:-5:-1]) == "\\begin{document}"):
            rest.pop()
        self.stop_at[-1] = "\\end"

    def _package(self, command: Token, name: str, suffix: str, options: list[str]) -> Iterator[Event]:
        macros = self.macros
        outer = macros.meaning("\\@options")
        macros.define("\\@options", Macro(scan("".join(f"\\@option{{{o}}}" for o in options if o.isalnum()))))
        try:
            path = self.files.find(name, suffix)
            for event in self._file(path, self.files.name(path), stop_at="\\begin"):
                if event.kind in ("directive", "display") or event.kind == "unread" and suffix == ".tex":
                    yield event
        except (OSError, ReadError) as refusal:
            if not isinstance(refusal, NotFound) or "/" in name or suffix == ".tex":
                yield from self._unread(command, name, refusal)
            macros.incomplete |= name not in WELL_KNOWN  # it belongs to TeX
            for freed in [other for other, meaning in macros.defined.items() if meaning == "\\relax"]:
                macros.define(freed, freed)  # as is done so that the package can define it
            self._load(PACKAGES.get(name, ""))
        macros.define("\\@options", outer)


def _takes_one_argument(meaning: object) -> bool:
    return isinstance(meaning, Macro) and len(meaning.parameters) == 1


def _title(stream: Stream) -> list[Token]:
    """The optional argument that comes next. It stays in the stream, since the paper's own environment may take it."""
    try:
        return Stream(stream.rest[:-200:-1]).optional() or []
    except ReadError:
        return []


def _name(expansion: Expansion) -> str:
    """The name of a file, in braces or up to a blank."""
    stream = expansion.stream
    if stream.upcoming().text == "{":
        words = stream.argument()
    else:
        ends = ("", " ", "}", "\\par", "\\relax", "\\else", "\\fi")
        words = list(iter(lambda: END if stream.peek().text in ends else stream.take(), END))
    try:
        name = expansion.text(words)
    except Runaway:
        name = None
    return (spell(words) if name is None or UNCLEAR in name else name).strip('"').replace("\\_", "_")
