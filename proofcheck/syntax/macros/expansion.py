"""TeX's main loop: expand, obey each definition, and keep track of groups, environments and formulas."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from proofcheck.syntax.commands import ALIGNMENTS, DECORATIONS, DISPLAYS, STACKED, TEXT, UPRIGHT
from proofcheck.syntax.errors import ReadError, past_limit

from . import choices, conditionals, numbers
from .arguments import BODY, VERBATIM, Mismatch, environment_body
from .definitions import DEFINERS
from .machine import MAX_TOTAL_EXPANSION, RUNAWAY, UNCLEAR, Machine, Runaway, unclear
from .meanings import Counter, Macro, Macros, Meaning, Unclear
from .tokens import END, Token, placed, spell

MAX_GROUPS = 255  # inside one another, as in TeX
_EXPANDABLE = conditionals.EXPANDABLE | choices.EXPANDABLE | numbers.EXPANDABLE
_PREFIXES = ("\\global", "\\long", "\\protected", "\\outer")
_BRACES = {"\\bgroup": "{", "\\egroup": "}"}
_SPECIAL = frozenset("{}$&")
_TEXT = TEXT | {"\\intertext", "\\shortintertext", "\\footnote", "\\tag"}
_WITH_CELLS = DISPLAYS | ALIGNMENTS
_FORMULAS = DISPLAYS | {"empheq", "math"}
# \equation and \endequation are the two halves of an environment.
_HALVES = {
    f"\\{end}{name}{star}": (f"\\{end or 'begin'}", name + star)
    for name in DISPLAYS | ALIGNMENTS - {"math", "split", "array"}
    for end in ("", "end")
    for star in ("", "*")
}
# Their arguments are taken before they are expanded. That of \sqrt is not.
_TAKES_ARGUMENTS = {name: 2 for name in STACKED if name not in ("\\over", "\\choose")}
_TAKES_ARGUMENTS |= dict.fromkeys([*DECORATIONS, *UPRIGHT, *TEXT], 1)


class Expansion(Machine):
    """Iterates over tokens with every known macro expanded, and every definition obeyed and dropped.

    The text of a document also gives `\\[` and `\\]` for `$$`, `\\par` for a blank line, and one token such as
    `\\begin{name}` at each end of an environment that the paper defined. Any other text is one formula.
    """

    def __init__(self, tokens: Sequence[Token], macros: Macros, is_document: bool = False) -> None:
        super().__init__(tokens, macros, _EXPANDABLE)
        self.is_document = is_document
        self.reached = END._replace(start=-1)  # the furthest token of the text that has been taken
        self.prefixes: set[str] = set()
        self.mode_of_argument: bool | None = None

    def __iter__(self) -> Iterator[Token]:
        return self._tokens() if self.is_document else self._formula()

    def _formula(self) -> Iterator[Token]:
        self.macros.enter("a formula", END, math=True)
        groups = self.macros.groups[:]
        try:
            for token in self._tokens():
                if token.text.startswith(UNCLEAR) or self.branches:
                    reason = self.branches[0].reason if self.branches else token.text[len(UNCLEAR) :]
                    raise ReadError(reason, token.start, token.end)
                if not token.text.startswith(("\\begin{", "\\end{")):
                    yield token._replace(text=" ") if token.text == "\\par" else token
        finally:
            self.abandon_branches()
            self.macros.groups[: len(groups)] = groups
            self.macros.leave("a formula")

    def _tokens(self) -> Iterator[Token]:
        defined, rest, branches = self.macros.defined, self.stream.rest, self.branches
        while (token := rest.pop() if rest and not branches else self.take()) is not END:
            if token.start > self.reached.start:
                self.reached, self.spent = token, 0
            text = token.text
            if text[0] != "\\" and text not in _SPECIAL and text not in defined:
                yield token
                continue
            try:
                if text in _SPECIAL and text not in defined:  # the commonest commands, by a shorter way
                    self.prefixes.clear()
                    self.mode_of_argument = self.mode_of_argument if text == "{" else None
                    yield from self._typeset(token)
                else:
                    yield from self._obey(token, defined.get(text, text))
            except Runaway:
                self._drop_expansion()
                yield self.reached._replace(text=RUNAWAY)

    def _drop_expansion(self) -> None:
        """Keep only the text that has not been reached, and each piece of that once."""
        self.abandon_branches()
        self.conditionals[:] = [other for other in self.conditionals if other.opener.start < self.reached.start]
        while self.macros.groups[-1].start == self.reached.start and self.macros.groups[1:]:
            self.macros.leave_innermost()
        if self.spent > 1 or self.macros.spent <= MAX_TOTAL_EXPANSION:  # or else nothing was expanded
            kept = [self.reached]
            for token in reversed(self.stream.rest):
                kept += [token] * (token.start > kept[-1].start)
            self.macros.spent += len(kept)
            self.stream.rest[:] = kept[:0:-1]

    def _obey(self, token: Token, meaning: Meaning) -> Iterator[Token]:
        if self.expand(token, meaning):
            return
        prefixes, self.prefixes = self.prefixes, set()
        if isinstance(meaning, Counter):
            numbers.assign(self, token.text, "\\global" in prefixes)
        elif isinstance(meaning, Unclear):
            self._use_in_doubt(token, meaning)
        elif isinstance(meaning, str):
            self.mode_of_argument = self.mode_of_argument if meaning == "{" else None
            command = Token(_BRACES.get(meaning, meaning), token.start, token.end)
            if meaning in _PREFIXES:
                self.prefixes = prefixes | {meaning}
            elif meaning in DEFINERS:
                self.drop_blank(token)
                DEFINERS[meaning](self, command, prefixes)
            elif meaning in numbers.ASSIGNMENTS:
                numbers.ASSIGNMENTS[meaning](self, command, "\\global" in prefixes)
            elif meaning in ("\\begin", "\\end"):
                yield from self._environment(command)
            elif meaning in _HALVES:
                self.push(placed([_HALVES[meaning][0], "{", _HALVES[meaning][1], "}"], token))
            elif not choices.runs_sometimes(self, command):
                yield from self._typeset(command)

    def _use_in_doubt(self, token: Token, meaning: Unclear) -> None:
        """Read on with the fullest of its meanings, so that no display is lost."""
        macros = [option for option in meaning.options if isinstance(option, Macro)]
        plain = [option for option in meaning.options if isinstance(option, str)]
        fullest = max(macros, key=lambda macro: len(macro.body), default=None)
        opener = next((option for option in plain if option in (*_HALVES, "\\[", "\\]")), None)
        if any(VERBATIM in macro.parameters or BODY in macro.parameters for macro in macros):
            with suppress(Mismatch):
                body = environment_body(BODY, token, self.stream, self.macros)
                self.read_each([body], meaning.reason, or_none=True)
                if not fullest or not fullest.body:
                    return
        # In a formula one is enough. Elsewhere each may define something.
        others = (
            [] if self.macros.math else [macro for macro in macros if macro is not fullest and not macro.parameters]
        )
        reason = meaning.reason if token.text in meaning.reason else f"{token.text} is unclear: {meaning.reason}"
        branches = []
        for index, option in enumerate([*others, opener or fullest or next(iter(plain), "\\relax")]):
            self.macros.define(name := f"{token.text} as {index}", option)
            branches.append([unclear(token, reason), token._replace(text=name)])
        self.read_each(branches, reason, or_none=True)

    def _environment(self, command: Token) -> Iterator[Token]:
        written = self.stream.argument()
        name = self.text(written) or spell(written) or "?"
        is_own = f"\\{name}" in self.macros.defined
        if command.text == "\\end" and (is_own or f"\\end{name}" in self.macros.defined):
            closing = [f"\\end{name}"] * (f"\\end{name}" in self.macros.defined)
            self.push(placed([*closing, f"\\end{{{name}}}"], command))
            return
        if command.text == "\\end":
            self.macros.leave(name)
        elif name != "document":
            self._enter(name, command, name.rstrip("*") in _FORMULAS or None)
        if is_own:
            yield command._replace(text=f"\\begin{{{name}}}")
            self.push(placed([f"\\{name}"], command))
        else:
            yield from placed([command.text, "{", name], command)
            yield Token("}", written[-1].end, written[-1].end + 1) if written else command._replace(text="}")

    def _enter(self, kind: str, place: Token, math: bool | None = None) -> None:
        if math and kind not in ("$", "{"):
            self.macros.leave("$")  # an odd dollar does not spoil the rest of the paper
        if len(self.macros.groups) > MAX_GROUPS:
            if self.macros.groups[-2].start == place.start:
                raise Runaway
            del self.macros.groups[1:]
            raise ReadError(past_limit("the nesting of braces and environments", MAX_GROUPS), place.start, place.end)
        self.macros.enter(kind, place, math)

    def _typeset(self, token: Token) -> Iterator[Token]:
        """Pass a token on, and follow its effect on groups and on the mode."""
        text, macros = token.text, self.macros
        if text in ("{", "\\begingroup"):
            self._enter(text, token, self.mode_of_argument)
            self.mode_of_argument = None
        elif text in ("}", "\\endgroup"):
            macros.leave("{" if text == "}" else "\\begingroup")
        elif text.startswith("\\end{"):
            macros.leave(text[5:-1])
        elif text in ("&", "\\\\") and macros.groups[-1].kind.rstrip("*") in _WITH_CELLS:
            macros.enter(macros.leave_innermost(), END, math=True)  # each cell is a group
        elif text in ("$", "\\(", "\\)", "\\[", "\\]", "\\par") and self.is_document:
            token = self._switch_mode(token)
        elif text in _TEXT or text == "\\ensuremath":
            self.mode_of_argument = text == "\\ensuremath"
        if text in _TAKES_ARGUMENTS and macros.defined and self.stream.upcoming().text != "[":
            self._brace_macros(token)
        if text not in ("\\begingroup", "\\endgroup"):
            yield token

    def _switch_mode(self, token: Token) -> Token:
        macros, text = self.macros, token.text
        innermost = macros.groups[-1].kind
        may_be_double = innermost.rstrip("*") in ("\\[", *DISPLAYS) or not any(group.math for group in macros.groups)
        if text == "$" and self.stream.peek().text == "$" and may_be_double:
            text = "\\]" if macros.math else "\\["
            token = token._replace(text=text, end=self.stream.take().end)
        if text == "\\[":
            self._enter(text, token, math=True)
        elif text == "\\]":
            macros.leave(innermost if innermost.rstrip("*") in DISPLAYS else "\\[")
        elif text in ("\\)", "\\par") or innermost == "$":
            macros.leave("$")
        else:
            self._enter("$", token, math=True)
        return token

    def _brace_macros(self, command: Token) -> None:
        """In \\frac\\a\\b each macro is a whole argument, however long its expansion."""
        count, stream = _TAKES_ARGUMENTS[command.text], self.stream
        if count == 1 and stream.peek().text not in self.macros.defined or self.macros.spent > MAX_TOTAL_EXPANSION:
            return
        tokens: list[Token] = []
        for _ in range(count):
            first = stream.upcoming()
            try:
                argument, meaning = stream.argument(), self.macros.defined.get(first.text)
            except ReadError:  # the reader of the formula will say that the brace is never closed
                self.macros.spent += len(stream.rest)
                tokens.append(first)
                break
            if first.text == "{" or isinstance(meaning, Macro) and not meaning.parameters:
                last = argument[-1].end if argument else first.end
                argument = [first._replace(text="{"), *argument, Token("}", last, last + (first.text == "{"))]
            tokens += argument
        self.macros.spent += len(tokens)
        self.push(tokens)
