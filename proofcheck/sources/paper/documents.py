"""A LaTeX document as a stream of displays, directives and environments. It is only read: no TeX is run."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import deque
from collections.abc import Iterator
from os.path import realpath
from pathlib import Path
from typing import NamedTuple

from proofcheck.sources.rows import MAX_FILE_SIZE, read_text
from proofcheck.syntax.commands import DISPLAYS
from proofcheck.syntax.errors import ReadError, past_limit
from proofcheck.syntax.macros import MAX_EXPANSION, RUNAWAY, Expansion, Macros, Token, scan, spell
from proofcheck.syntax.vocabulary import set_of

MAX_INPUTS = 2_000
MAX_UNCLOSED = 20  # in one file; each costs a search to its end
_INPUTS = set_of(r"\input \include \subfile \import \subimport \usepackage \RequirePackage")
_STATEMENTS = set_of("theorem lemma proposition corollary claim fact thm lem prop cor restatable")
_ASIDES = ("rem", "rmk", "example", "note", "def", "ass")  # theorem-like, but no proof is theirs


class Sources:
    """Every text read for one paper, laid end to end, so that one number gives a file, a line and a column."""

    def __init__(self) -> None:
        self.starts: list[int] = []
        self.files: list[tuple[str, str, list[int]]] = []
        self.size = 0

    def add(self, name: str, text: str) -> int:
        self.starts.append(self.size)
        self.files.append((name, text, [match.start() for match in re.finditer("\n", text)]))
        self.size += len(text) + 1
        return self.starts[-1]

    def locate(self, offset: int) -> tuple[str, int]:
        index = bisect_right(self.starts, offset) - 1
        name, _, breaks = self.files[index]
        return name, bisect_right(breaks, offset - self.starts[index] - 1) + 1

    def excerpt(self, start: int, end: int) -> str:
        """The text between two places, on one line and without its comments."""
        index = bisect_right(self.starts, start) - 1
        start, end = start - self.starts[index], min(end, start + 2_000) - self.starts[index]
        text = " ".join(re.sub(r"(?<!\\)%.*", "", self.files[index][1][start:end]).split())
        return text + "}" * (text.count("{") - text.count("}"))


class Event(NamedTuple):
    """One of: display, directive, label, begin, end, section, unread (a part that was not followed) and error."""

    kind: str
    place: Token
    text: str = ""  # a name, a directive or a reason; for a display, the words before it
    tokens: list[Token] = []


class Document:
    def __init__(self, path: Path) -> None:
        self.path, self.folder = path, path.parent.resolve()
        self.sources, self.macros = Sources(), Macros()
        self.statements = set(_STATEMENTS)
        self.open_files: list[Path] = []
        self.packages: set[Path] = set()
        self.words: deque[str] = deque(maxlen=4)
        self.ended = False

    def events(self) -> Iterator[Event]:
        return self._file(self.path.resolve(), self.path.name)

    def _file(self, path: Path, name: str) -> Iterator[Event]:
        text = read_text(path)
        offset = self.sources.add(name, text)
        self.open_files.append(path)
        expansion = Expansion(scan(text, offset), self.macros)
        for _ in range(MAX_UNCLOSED):
            try:
                yield from self._walk(iter(expansion), expansion)
                break
            except ReadError as error:  # an argument that is never closed: reading goes on after its brace
                yield Event("error", Token("", max(error.start, offset), error.end), error.reason)
        else:
            reason = past_limit("the number of unclosed arguments", MAX_UNCLOSED) + ", so the rest was not read"
            yield Event("error", Token("", offset + len(text), offset + len(text)), reason)
        self.open_files.pop()

    def _walk(self, tokens: Iterator[Token], expansion: Expansion) -> Iterator[Event]:
        stream, inline = expansion.stream, False
        for token in tokens:
            text = token.text
            if text[0] not in "\\$%":
                if text.isalpha() and not inline or text == ".":
                    self.words.append(text.lower())
            elif text[0] == "%":
                yield Event("directive", token, text[1:])
            elif text == "$" and (inline or stream.peek().text != "$"):
                inline = not inline
                self.words.append("$")
            elif text in ("$", "\\["):
                yield self._display(token, "$" if text == "$" and stream.take() else "\\]", tokens, expansion)
            elif text in ("\\begin", "\\end"):
                name = spell(stream.argument())
                inline &= not self._is_block(name)  # an odd dollar does not spoil the rest of the paper
                yield from self._environment(token, name, tokens, expansion)
            elif text == "\\label":
                yield Event("label", token, spell(stream.argument()))
            elif text in ("\\section", "\\chapter", "\\appendix"):
                yield Event("section", token)
            elif text in ("\\newtheorem", "\\declaretheorem"):
                stream.accept("*"), stream.optional()
                if not (name := spell(stream.argument())).lower().startswith(_ASIDES):
                    self.statements.add(name)
            elif text in _INPUTS:
                yield from self._input(token, expansion)
            elif text == RUNAWAY:
                yield Event("unread", token, past_limit("the number of tokens that this macro makes", MAX_EXPANSION))
            elif text == "\\endinput":
                stream.rest.clear()
            if self.ended:
                return

    def _is_block(self, environment: str) -> bool:
        """Whether this environment can never be part of a formula."""
        name = environment.rstrip("*")
        return name in DISPLAYS or name in self.statements or name in ("proof", "document")

    def _environment(self, token: Token, name: str, tokens: Iterator[Token], expansion: Expansion) -> Iterator[Event]:
        stream, stem = expansion.stream, name.rstrip("*")
        if name == "document":  # it is no scope, and a subfile has one of its own
            self.ended = token.text == "\\end" and len(self.open_files) == 1
        elif token.text == "\\end":
            yield Event("end", token, stem)
        elif stem in DISPLAYS or stem == "empheq":
            if stem in ("alignat", "xalignat", "IEEEeqnarray", "empheq"):
                stream.optional(), stream.argument()
            yield self._display(token, name, tokens, expansion)
        else:
            title = stream.optional() if is_proof(stem) else None
            yield Event("begin", token, stem, title or [])

    def _display(self, opener: Token, closer: str, tokens: Iterator[Token], expansion: Expansion) -> Event:
        stream, depth = expansion.stream, 0
        inside = [opener._replace(text=text) for text in ("\\begin", "{", closer, "}") if closer.startswith("multline")]
        lead = " ".join(self.words)
        self.words.clear()
        for token in tokens:
            depth += (token.text == "{") - (token.text == "}")
            if token.text == closer == "\\]":
                break
            if token.text == closer == "$" and depth <= 0 and stream.peek().text == "$":
                stream.take()
                break
            if token.text in ("\\begin", "\\end"):
                name = stream.argument()
                if token.text == "\\end" and spell(name) == closer:
                    break
                if self._is_block(spell(name)):
                    stream.put_back([token, token._replace(text="{"), *name, token._replace(text="}")])
                    return Event("error", opener, "this display is never closed")
                inside += [token, token._replace(text="{"), *name, token._replace(text="}")]
            else:
                inside.append(token)
        else:
            return Event("error", opener, "this display is never closed")
        return Event("display", opener, lead, inside)

    def _input(self, command: Token, expansion: Expansion) -> Iterator[Event]:
        stream = expansion.stream
        stream.optional()
        if stream.upcoming().text == "{":
            words = stream.argument() + (stream.argument() if "import" in command.text else [])
        else:
            words = list(iter(lambda: stream.take() if stream.peek().text.strip() else None, None))
        written = spell(list(Expansion(words, self.macros))).strip('"')
        suffix = {"\\usepackage": ".sty", "\\RequirePackage": ".sty"}.get(command.text)
        for name in written.split(",") if suffix else [written]:
            try:
                path = self._find(name.strip(), suffix or ".tex")
            except (OSError, ValueError) as reason:
                if not suffix:  # a package that is not beside the paper belongs to TeX, and is not needed
                    yield Event("unread", command, f"{name} was not read: {reason}")
                continue
            if path not in self.packages:
                self.packages |= {path} if suffix else set()
                try:
                    events = self._file(path, path.relative_to(self.folder).as_posix())
                    yield from (event for event in events if not suffix or event.kind == "directive")
                except (OSError, ReadError) as reason:
                    yield Event("unread", command, f"{name} was not read: {getattr(reason, 'strerror', reason)}")

    def _find(self, name: str, suffix: str) -> Path:
        if len(self.sources.files) > MAX_INPUTS or self.sources.size > MAX_FILE_SIZE or len(self.open_files) > 20:
            raise ValueError("the paper passes the limits on the number, depth and total size of its files")
        for folder in (self.folder, self.open_files[-1].parent):
            for path in (folder / f"{name}{suffix}", folder / name):
                path = Path(realpath(path))
                if not path.is_relative_to(self.folder):
                    raise ValueError("it is outside the paper's folder")
                if path in self.open_files:
                    raise ValueError("it includes itself")
                if path.is_file():
                    return path
        raise ValueError("there is no such file")


def is_proof(environment: str) -> bool:
    return "proof" in environment.lower() or environment in ("pf", "prf")
