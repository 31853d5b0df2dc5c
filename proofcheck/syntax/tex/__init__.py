"""LaTeX mathematics, with its macros expanded, to the tokens that plain text gives."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby

from proofcheck.syntax import commands
from proofcheck.syntax.macros import END, Expansion, Macros, Stream, Token, scan, spell
from proofcheck.syntax.nodes import SET_APART, SPACED, Node
from proofcheck.syntax.plain import unusual
from proofcheck.syntax.vocabulary import SIGNS, script, standard

from . import constructs, groups, runs
from .lexer import Lexer, sign

_LENGTH = re.compile(r"[-+]?[0-9.]+ ?(?:mu|pt|em|ex|mm|cm)")


def tokenize(tokens: Sequence[Token], typed: bool) -> list[Node]:
    """`typed` text may mix in the words and functions of plain text, which a paper's displays do not."""
    tokens = _without_kerns(_standardize(tokens))
    short_runs = [token.text for token in tokens if token.text.isalpha() and not runs.is_wordy(token.text)]
    prose = typed and any(token.text in ("$", "\\(") for token in tokens)
    return _read(Lexer(Stream(tokens), _read, set("".join(short_runs)), typed, takes_words=typed, prose=prose))


def tokenize_typed(text: str, macros: Macros | None, offset: int) -> list[Node]:
    return tokenize(list(Expansion(scan(text, offset), macros or Macros())), typed=True)


def _standardize(tokens: Sequence[Token]) -> list[Token]:
    """Replace look-alikes, and write runs of raised or lowered characters as scripts."""
    result: list[Token] = []
    for mark, group in groupby(tokens, lambda token: "" if token.text.isascii() else script(token.text[0])):
        run = list(group)
        if mark:
            text = f"{mark}{{{''.join(map(standard, unicodedata.normalize('NFKC', spell(run))))}}}"
            result += [Token(token.text, run[0].start, run[-1].end) for token in scan(text)]
        else:
            result += [t if t.text.isascii() else t._replace(text="".join(map(standard, t.text))) for t in run]
    return result


def _without_kerns(tokens: list[Token]) -> list[Token]:
    for place in [place for place, token in enumerate(tokens) if token.text in commands.KERNS][::-1]:
        ends = (end for end in range(place + 2, place + 10) if _LENGTH.fullmatch(spell(tokens[place + 1 : end])))
        del tokens[place : next(ends, place)]
    return tokens


def _read(lexer: Lexer) -> list[Node]:
    while (token := lexer.stream.take()) is not END:
        text, place = token.text, Node("", token.text, token.start, token.end, gap=lexer.gap)
        if text == " " or text[0] == "%":
            lexer.gap = max(lexer.gap, SPACED)
        elif text in ("$", "\\(", "\\)", "\\[", "\\]"):
            _switch_mode(lexer, text)
        elif text in commands.SPACES:
            lexer.gap = SET_APART
        elif text[0] == "\\":
            constructs.command(lexer, place)
        elif text.isascii() and text.isalpha():
            runs.letters(lexer, place)
        elif lexer.in_words and text.isdigit():
            lexer.emit(place.become("REMARK", text))
        elif text[0] in "0123456789" and text.isascii() or runs.starts_decimal(lexer, text):
            runs.number(lexer, place)
        else:
            _character(lexer, place)
    return constructs.stacked(lexer.out)


def _switch_mode(lexer: Lexer, text: str) -> None:
    if text == "$" and lexer.stream.peek().text == "$":
        lexer.stream.take()
    opens = lexer.prose if text == "$" else text in ("\\(", "\\[")
    if opens and lexer.prose and lexer.last.kind in ("NAME", "NUMBER", "CLOSE", "SUP", "FRACTION", "ROOT"):
        lexer.emit(lexer.last.become("QUAD", " "))  # $a$ $b$ is two formulas, and no product
    lexer.prose, lexer.gap = not opens, SPACED


def _character(lexer: Lexer, place: Node) -> None:
    text, stream = place.text, lexer.stream
    if text in ("^", "_"):
        groups.script(lexer, place)
    elif text == "{":
        groups.bare_braces(lexer, place, stream.until("}", Token(text, place.start, place.end)))
    elif text == "&":
        lexer.emit(place.become("COLUMN", "&"))
    elif lexer.in_words and text not in "()[],.":
        lexer.emit(place.become("REMARK", text))
    else:
        if text == ":" and stream.peek().text + stream.peek(1).text == ":=":  # as in ::=
            stream.take()
        joins = text != "!" or lexer.typed  # in a paper, n!=1 is printed as a factorial
        while joins and text + stream.peek().text in SIGNS and stream.peek() is not END:
            token = stream.take()
            text, place = text + token.text, place._replace(end=token.end)
        lexer.emit(sign(text, place) if text in SIGNS else unusual(text, place))
