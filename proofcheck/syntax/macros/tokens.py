"""TeX's own tokens, and the ways in which a command takes them."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from proofcheck.syntax.errors import MAX_NESTING, ReadError, past_limit

_BLANK = r"(?:[^\S\n]|[\u200b\u2060\ufeff])"
_TOKEN = re.compile(
    rf"""(?P<plain>[A-Za-z]+|[0-9]+|[$(),.=^_{{}}](?![\u0300-\u036f])|[ ](?!\s))  # most tokens, so first
      | \\begin\s*\{{(?P<verbatim>verbatim\*?|Verbatim|lstlisting|minted|filecontents\*?)\}}
            (?s:.*?)(?:\\end\s*\{{(?P=verbatim)\}}|\Z)
      | \\verb\*?(?P<fence>[^A-Za-z\s*@}}]).*?(?:(?P=fence)|$) | \\(?:url|href)\{{[^{{}}\n]*\}}
      | %(?:[%~]|{_BLANK})*(?i:proofcheck)(?:(?:~|{_BLANK})*[:：]|(?={_BLANK}+(?:for|let|log|skip)\b))(?P<directive>.*)
      | %.*\n?[ \t]*
      | (?P<paragraph>(?:[^\S\n]*+\n|(?<=\n))[^\S\n]*+\n\s*)
      | (?P<space>\s+)
      | (?P<token>\\[A-Za-z@]+|\\(?s:.)|.[\u0300-\u036f]*)""",
    re.VERBOSE | re.MULTILINE,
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
        (start, end), kind = match.span(), match.lastgroup
        start, end = offset + start, offset + end
        if kind in ("plain", "token", "space"):
            tokens.append(Token(" " if kind == "space" else match[0], start, end))
        elif kind == "paragraph":
            tokens.append(Token("\\par", start, end))
        elif kind == "directive":
            tokens.append(Token("%" + match["directive"], end - len(match["directive"]) - 1, end))
    return tokens


def spell(tokens: Sequence[Token]) -> str:
    return "".join([token.text for token in tokens]).strip()


def placed(texts: Iterable[str], place: Token) -> list[Token]:
    """Tokens that stand in no file, and are reported at the place of the command that made them."""
    return [Token(text, place.start, place.end) for text in texts]


def is_word(text: str) -> bool:
    """Whether this is a command made of letters, after which TeX sees no blank."""
    return text[:1] == "\\" and (text[1:2].isalpha() or text[1:2] == "@")


def characters(tokens: Sequence[Token]) -> tuple[str, ...]:
    """The tokens as TeX counts them: runs apart, and no blank after a command."""
    stream = Stream(tokens)
    return tuple(token.text for token in iter(stream.single, END))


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

    def first_of(self, token: Token) -> Token:
        """The first character of a run that was just taken. The others are put back."""
        if len(token.text) > 1 and token.text.isascii() and token.text.isalnum():
            self.rest.append(Token(token.text[1:], min(token.start + 1, token.end), token.end))
            return Token(token.text[0], token.start, token.start + 1)
        return token

    def single(self) -> Token:
        """One character, or one command with the blank after it."""
        token = self.first_of(self.take())
        if is_word(token.text) and self.peek().text == " " and self.peek().start <= token.end:
            self.rest.pop()
        return token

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
        return self.until("}", token) if token.text == "{" else [self.first_of(token)]

    def optional(self) -> list[Token] | None:
        return self.until("]", self.take()) if self.upcoming().text == "[" else None
