"""TeX's own tokens, and macros expanded as text. No TeX is run: whatever is not known here stays as it was written."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .errors import MAX_NESTING, ReadError, past_limit
from .vocabulary import set_of

MAX_EXPANSION = 20_000  # tokens made by one use of a macro
MAX_TOTAL_EXPANSION = 5_000_000  # and by all the uses in a paper
RUNAWAY = "\\runaway macro"  # stands in for an expansion that passed a limit; no file can spell it
_FROZEN = "\0"  # before a command that \let copied, which keeps its meaning if it is redefined later

_TOKEN = re.compile(
    r"""\\begin\s*\{(?P<verbatim>verbatim\*?|Verbatim|lstlisting|minted|comment|filecontents\*?)\}
            (?s:.*?)(?:\\end\s*\{(?P=verbatim)\}|\Z)
      | \\verb\*?(?P<fence>[^A-Za-z\s*]).*?(?:(?P=fence)|$) | \\(?:url|href)\{[^{}\n]*\}
      | %+[ \t]*(?P<directive>(?i:proofcheck)[ \t]*:.*)
      | %.*\n?[ \t]*
      | (?P<space>\s+)
      | (?P<token>\\[A-Za-z@]+|\\(?s:.)|[A-Za-z]+|[0-9]+|.[\u0300-\u036f]*)""",
    re.VERBOSE | re.MULTILINE,
)
_TAKES_ARGUMENTS = dict.fromkeys(set_of(r"\frac \tfrac \dfrac \nicefrac \sfrac \binom \tbinom \dbinom"), 2)
_TAKES_ARGUMENTS |= dict.fromkeys(set_of(r"\sqrt \hat \widehat \bar \overline \tilde \widetilde"), 1)
_COMMANDS = set_of(r"\newcommand \renewcommand \providecommand \DeclareRobustCommand \newrobustcmd")
_TESTS = set_of(
    r"\if \ifx \ifnum \ifdim \ifcase \ifcat \ifodd \ifdefined \ifcsname \ifmmode \ifhmode \ifvmode \ifinner \ifvoid "
    r"\ifpdf \ifxetex \ifluatex"
)
# Style files redefine these in terms of themselves, or of TeX's insides. No formula's meaning depends on that.
_KEPT = set_of(
    r"\tiny \scriptsize \footnotesize \small \normalsize \large \Large \LARGE \huge \Huge \section \chapter \label "
    r"\ref \eqref \cite \tag \qed \qedhere \footnote \begin \end \input \[ \] \\"
)


class Token(NamedTuple):
    """A command, a run of letters or digits, a blank, one other character, or `%` and the text of a directive."""

    text: str
    start: int
    end: int


END = Token("", 0, 0)


def scan(text: str, offset: int = 0) -> list[Token]:
    tokens = []
    for match in _TOKEN.finditer(text):
        start, end = offset + match.start(), offset + match.end()
        if match.lastgroup == "directive":
            body = match["directive"].partition(":")[2]
            tokens.append(Token("%" + body, end - len(body) - 1, end))
        elif match.lastgroup in ("token", "space"):
            tokens.append(Token(match["token"] or " ", start, end))
    return tokens


def spell(tokens: Sequence[Token]) -> str:
    return "".join([token.text for token in tokens]).strip()


class Stream:
    """Tokens read from the front, as TeX reads the arguments of a command."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.rest = list(reversed(tokens))

    def peek(self, ahead: int = 0) -> Token:
        return self.rest[-1 - ahead] if ahead < len(self.rest) else END

    def take(self) -> Token:
        return self.rest.pop() if self.rest else END

    def put_back(self, tokens: Sequence[Token]) -> None:
        self.rest.extend(reversed(tokens))

    def upcoming(self) -> Token:
        """The next token after any blanks, which are dropped."""
        while self.peek().text == " ":
            self.rest.pop()
        return self.peek()

    def accept(self, text: str) -> bool:
        return self.upcoming().text == text and bool(self.take())

    def until(self, closer: str, opener: Token) -> list[Token]:
        """The tokens before the next `closer` outside braces, which is dropped."""
        depth = 0
        for index in range(len(self.rest) - 1, -1, -1):
            text = self.rest[index].text
            if text == closer and not depth:
                inside = self.rest[:index:-1]
                del self.rest[index:]
                return inside
            depth += (text == "{") - (text == "}")
            if depth >= MAX_NESTING:
                raise ReadError(past_limit("the nesting of braces", MAX_NESTING), opener.start, opener.end)
        raise ReadError(f"this '{opener.text}' is never closed", opener.start, opener.end)

    def argument(self) -> list[Token]:
        """A group without its braces, or one character or command."""
        if self.upcoming().text in ("", "}"):
            return []
        token = self.take()
        if token.text == "{":
            return self.until("}", token)
        if len(token.text) > 1 and token.text.isascii() and token.text.isalnum():
            self.rest.append(Token(token.text[1:], min(token.start + 1, token.end), token.end))
            return [Token(token.text[0], token.start, token.start + 1)]
        return [token]

    def optional(self) -> list[Token] | None:
        return self.until("]", self.take()) if self.upcoming().text == "[" else None


class Macro(NamedTuple):
    body: Sequence[Token]
    arity: int = 0
    default: Sequence[Token] | None = None  # of an optional first argument
    sized: bool = False  # a paired delimiter, which may be given a star or a size


class Macros:
    """The definitions in force. As in TeX, one made inside a group or an environment ends with it."""

    def __init__(self) -> None:
        self.defined: dict[str, Macro] = {}
        self.switches = {"\\iftrue": True, "\\iffalse": False}
        self.shadowed: list[dict[str, Macro | None]] = [{}]
        self.spent = 0

    def define(self, name: str, macro: Macro | None, everywhere: bool = False) -> None:
        if name in _KEPT:
            return
        if not everywhere:
            self.shadowed[-1].setdefault(name, self.defined.get(name))
        if macro is None:
            self.defined.pop(name, None)
        else:
            self.defined[name] = macro

    def enter(self) -> None:
        self.shadowed.append({})

    def leave(self) -> None:
        if len(self.shadowed) > 1:
            for name, macro in self.shadowed.pop().items():
                self.define(name, macro, everywhere=True)


class Expansion:
    """Iterates over tokens with every known macro expanded, and every definition obeyed and dropped."""

    def __init__(self, tokens: Sequence[Token], macros: Macros) -> None:
        self.stream, self.macros = Stream(tokens), macros
        self.unread = len(tokens)  # whatever the stream holds beyond these came out of macros
        self.spent = 0
        self.branches: list[bool] = []  # for each open \if, whether it was decided here

    def __iter__(self) -> Iterator[Token]:
        stream, macros = self.stream, self.macros
        while stream.rest:
            if len(stream.rest) <= self.unread:
                self.unread, self.spent = len(stream.rest) - 1, 0
            token = stream.rest.pop()
            if token.text == "{":
                macros.enter()
            elif token.text == "}":
                macros.leave()
            elif token.text[0] == _FROZEN and token.text[1:2] == "\\":
                token = token._replace(text=token.text[1:])
            elif token.text[0] == "\\" and self._obey(token):
                if self.spent > MAX_EXPANSION or self.spent and macros.spent > MAX_TOTAL_EXPANSION:
                    del stream.rest[self.unread :]
                    yield token._replace(text=RUNAWAY)
                continue
            yield token

    def _obey(self, token: Token) -> bool:
        """Act on a command. False if it is left for the reader of the tokens."""
        name = token.text
        if name in ("\\begin", "\\end"):
            return self._environment(token)
        if macro := self.macros.defined.get(name):
            self._expand(token, macro)
            return True
        if name in _TAKES_ARGUMENTS and self.macros.defined and self.stream.upcoming().text != "[":
            self._brace_macros(token)
        return self._define(name) or self._branch(token)

    def _environment(self, token: Token) -> bool:
        self.stream.upcoming()
        name = token.text + spell([self.stream.peek(ahead) for ahead in range(3)])
        if macro := self.macros.defined.get(name):
            self.stream.argument()
            self._expand(token, macro)
            return True
        if token.text == "\\begin":
            self.macros.enter()
        else:
            self.macros.leave()
        return False

    def _expand(self, use: Token, macro: Macro) -> None:
        stream, arguments = self.stream, []
        if macro.sized and not stream.accept("*"):
            stream.optional()
        if macro.default is not None:
            given = stream.optional()
            arguments.append([_moved(token, use) for token in macro.default] if given is None else given)
        arguments += [stream.argument() for _ in range(macro.arity - len(arguments))]
        self.unread = min(self.unread, len(stream.rest))
        if arguments and arguments[-1] and use.end <= arguments[-1][-1].end <= stream.peek().start:
            use = use._replace(end=stream.peek().start)
        result: list[Token] = []
        body = Stream(macro.body)
        while (token := body.take()) is not END and len(result) <= MAX_EXPANSION:
            if token.text == "#" and (number := spell(body.argument())) != "#":
                result += arguments[int(number) - 1] if number in map(str, range(1, len(arguments) + 1)) else []
            else:
                result.append(_moved(token, use))
        # A macro that wraps a page of text is no runaway: each argument may be passed on once for nothing.
        cost = max(1, len(result) - sum(map(len, arguments)))
        self.spent += cost if token is END else MAX_EXPANSION + 1
        self.macros.spent += len(result) + 1
        stream.put_back(result)

    def _brace_macros(self, command: Token) -> None:
        """In \\frac\\a\\b each macro is a whole argument, however long its expansion."""
        tokens: list[Token] = []
        for _ in range(_TAKES_ARGUMENTS[command.text]):
            first = self.stream.upcoming()
            argument = self.stream.argument()
            braced = (
                first.text == "{" or first.text in self.macros.defined and not self.macros.defined[first.text].arity
            )
            tokens += [first._replace(text="{"), *argument, first._replace(text="}")] if braced else argument
        self.unread = min(self.unread, len(self.stream.rest))
        self.stream.put_back(tokens)

    def _define(self, command: str) -> bool:
        stream, macros = self.stream, self.macros
        if command in _COMMANDS:
            name, macro = self._name(), self._signature()
            if command != "\\providecommand" or name not in macros.defined:
                macros.define(name, macro)
        elif command in ("\\newenvironment", "\\renewenvironment"):
            name, macro, ending = self._name(), self._signature(), Macro(stream.argument())
            if any(token.text in ("\\[", "equation", "align", "eqnarray", "gather") for token in macro.body):
                macros.define(f"\\begin{{{name}}}", macro)
                macros.define(f"\\end{{{name}}}", ending)
        elif command in ("\\def", "\\gdef", "\\edef", "\\xdef"):
            macros.define(name := self._name(), self._primitive(name), everywhere=command in ("\\gdef", "\\xdef"))
        elif command in ("\\NewDocumentCommand", "\\RenewDocumentCommand", "\\DeclareDocumentCommand"):
            name, kinds, body = self._name(), spell(stream.argument()).replace(" ", ""), stream.argument()
            macros.define(name, Macro(body, len(kinds)) if set(kinds) <= {"m"} else _unread(name))
        elif command == "\\DeclareMathOperator":
            macros.define(self._name(), Macro([*scan("\\operatorname{"), *stream.argument(), *scan("}")]))
        elif command in ("\\DeclarePairedDelimiter", "\\DeclarePairedDelimiterX"):
            name, count, left, right = self._name(), self._count() or 1, stream.argument(), stream.argument()
            body = stream.argument() if command.endswith("X") else scan("#1")
            macros.define(name, Macro([*scan("\\left"), *left, *body, *scan("\\right"), *right], count, sized=True))
        elif command == "\\let":
            name, _, original = self._name(), stream.accept("="), stream.argument()
            frozen = [Token(_FROZEN * token.text.startswith("\\") + token.text, 0, 0) for token in original]
            macros.define(name, macros.defined.get(spell(original), Macro(frozen)))
        else:
            return False
        return True

    def _name(self) -> str:
        self.stream.accept("*")
        return spell(self.stream.argument())

    def _signature(self) -> Macro:
        count, default = self._count(), self.stream.optional()
        return Macro(self.stream.argument(), count, default)

    def _count(self) -> int:
        digit = spell(self.stream.optional() or [])
        return int(digit) if re.fullmatch("[0-9]", digit) else 0

    def _primitive(self, name: str) -> Macro:
        pattern = []
        while self.stream.peek().text not in ("{", ""):
            pattern.append(self.stream.take())
        body, count = self.stream.argument(), spell(pattern).count("#")
        simple = spell(pattern) == "".join(f"#{number + 1}" for number in range(count))
        return Macro(body, count) if simple else _unread(name)

    def _branch(self, token: Token) -> bool:
        """Follow \\iffalse and the switches of \\newif. Both branches of any other test are read."""
        command, switches = token.text, self.macros.switches
        if command == "\\newif":
            switches[self._name()] = False
        elif (switch := "\\if" + re.sub("(true|false)$", "", command[1:])) in switches and switch[3:] != command[1:]:
            switches[switch] = command.endswith("true")
        elif command in switches:
            if switches[command] or self._skip_branch(token) == "\\else":
                self.branches.append(True)
        elif command in ("\\else", "\\fi") and self.branches:
            if decided := self.branches[-1]:
                command = self._skip_branch(token) if command == "\\else" else command
            if command == "\\fi":
                self.branches.pop()
            return decided
        else:
            if self._is_test(command):
                self.branches.append(False)
            return False
        return True

    def _skip_branch(self, opener: Token) -> str:
        depth = 0
        for ahead in range(len(self.stream.rest)):
            text = self.stream.peek(ahead).text
            if text in ("\\else", "\\fi") and not depth:
                del self.stream.rest[-1 - ahead :]
                return text
            depth += self._is_test(text) - (text == "\\fi")
        raise ReadError(f"this '{opener.text}' has no \\fi", opener.start, opener.end)

    def _is_test(self, command: str) -> bool:
        return command in _TESTS or command in self.macros.switches or command.startswith("\\if@")


def _moved(token: Token, use: Token) -> Token:
    return Token(token.text, use.start, use.end)


def _unread(name: str) -> Macro:
    """A macro whose arguments cannot be told apart here: any formula that uses it is refused."""
    return Macro([Token(f"{name} with special arguments", 0, 0)])
