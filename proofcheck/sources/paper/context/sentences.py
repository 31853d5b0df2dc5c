"""Passages to sentences."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .outline import CITATION, DISPLAY, INLINE, Insert, Passage

PLACEHOLDER = re.compile(f"[{re.escape(INLINE + DISPLAY + CITATION)}]")
_ABBREVIATION = re.compile(
    r"(?i)\b(?:i\. ?i\. ?d|[ie]\. ?[eg]|w\. ?r\. ?t|w\. ?l\. ?o\. ?g|w\. ?h\. ?p|w\. ?p|r\. ?v|s\. ?t|a\. ?s|[lr]\.h\.s"
    r"|cf|eqs?|eqn|ineq|thm|lem|prop|def|cor|sec|fig|alg|resp|vs|al)\.(?!(?-i:\s+(?:Then|We|The|Let|If|For)\b))"
)
# A blank line before a display, or before the rest of its sentence, parts nothing.
_FALSE_BREAK = re.compile(r"(?<=[^.\s])\s*\n\s*(?=#)|(?<=#)\s*\n\s*(?=[a-z])|(?<=:)\s*\n")
_END = re.compile(r"\s*\n\s*|(?<=[.?!])[)'\"]*\s+|(?<=#)\s*(?=[A-Z][a-z ])|(?<=\.)(?=[A-Z][a-z]|#)")
_TITLE = re.compile(r"\s*\[(?!\W*Case\b)[^]#]*\]")  # of an environment or an item
_AFTER_THE_STOP = frozenset(
    [
        r"\\",
        r"\,",
        r"\;",
        r"\:",
        r"\!",
        r"\quad",
        r"\qquad",
        r"\nonumber",
        r"\notag",
        r"\qedhere",
        r"\enspace",
        r"{",
        r"}",
        r"&",
        r"~",
    ]
)


class Sentence(NamedTuple):
    words: str  # with one character for each insert
    inserts: list[Insert]
    opens_paragraph: bool = False

    @property
    def text(self) -> str:
        return self.words.lower()

    @property
    def gaps(self) -> list[str]:
        """The words before each insert, and after the last."""
        return PLACEHOLDER.split(self.text)


def sentences_of(passage: Passage) -> Iterator[Sentence]:
    title = found[0] if (found := _TITLE.match(passage.text)) else ""
    own = passage.inserts[len(PLACEHOLDER.findall(title)) :]
    inserts = iter(own)
    text = PLACEHOLDER.sub(lambda sign: sign[0] + _punctuation(next(inserts)), passage.text[len(title) :])
    text = _FALSE_BREAK.sub(" ", _ABBREVIATION.sub(lambda match: re.sub("[. ]", "", match[0]), text))
    inserts, start, opens = iter(own), 0, False
    for end in (*_END.finditer(text), None):
        if words := " ".join(text[start : end.start() if end else None].split()):
            yield Sentence(words, [next(inserts) for _ in PLACEHOLDER.findall(words)], opens)
            opens = False
        if end:
            start, opens = end.end(), opens or "\n" in end[0]


def _punctuation(insert: Insert) -> str:
    """The stop or comma that was typed inside a formula's end."""
    tokens = insert.tokens
    end = len(tokens) - 1
    while end >= 0:
        text = tokens[end].text
        if text == "}" and (opener := _closing_command(insert, end)) is not None:
            end = opener
        elif text.strip() and text not in _AFTER_THE_STOP and text[0] != "%":
            is_delimiter = end > 0 and tokens[end - 1].text in ("\\right", ".")
            return f"{text} " if text in ".,;" and not is_delimiter else ""
        end -= 1
    return ""


def _closing_command(insert: Insert, brace: int) -> int | None:
    r"""Where the \label{...} or \end{...} starts that this brace closes."""
    for index in range(brace - 1, max(brace - 30, 0), -1):
        if insert.tokens[index].text == "{":
            return index - 1 if insert.tokens[index - 1].text in ("\\label", "\\end", "\\tag") else None
    return None
