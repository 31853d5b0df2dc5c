"""The text of a paper with its macros expanded, and what that text says of its own notation."""

import re
from bisect import bisect_right
from collections import deque
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from proofcheck.syntax.macros import Token

SECTION, CHAPTER = "\f", "\v"
_NUMBERING = re.compile(r"\\(?:label|tag) \{[^{}]*\}|\\nonumber |\\notag ")
_PASSAGE = 1_200  # characters before a display that count as its immediate context


class Transcript:
    """Words, and formulas between dollars. A paragraph is a line, and commands outside formulas are dropped."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.length = 0
        self.math = False
        self.words: deque[str] = deque(maxlen=4)

    def _write(self, text: str) -> None:
        self.parts.append(text)
        self.length += len(text)

    def add(self, text: str, math: bool) -> None:
        if math != self.math:
            self.math = math
            self._write("$")
            self.words.append("$")
        if text in ("$", "\\(", "\\)", "\\ensuremath"):
            return
        if math:
            self._write(_in_formula(text))
        elif text == "\\par":
            self._write("\n")
        elif text not in "{}":
            self._write(" " if text[0] == "\\" or text == "~" else text)
            if text.isalpha() or text == ".":
                self.words.append(text.lower())

    def last_words(self) -> str:
        words = " ".join(self.words)
        self.words.clear()
        return words

    def begin_section(self, is_chapter: bool) -> None:
        self.add("\\par", math=False)
        self._write(SECTION + CHAPTER * is_chapter)

    def begin_display(self) -> None:
        self.add(" ", math=False)

    def add_display(self, tokens: Sequence[Token]) -> None:
        formula = "".join([_in_formula(token.text) for token in tokens if token.text[0] not in "$%"])
        self._write(f"${_NUMBERING.sub('', formula)}$ ")


def _in_formula(text: str) -> str:
    """A formula has a blank after each command, and nowhere else."""
    return text.replace("$", "") + " " if text[0] == "\\" else text.strip()


class Definition(NamedTuple):
    start: int
    end: int
    formula: str  # empty if the letter is only given some new meaning here


_OWN_CONSTANTS = {
    "pi": re.compile(r"\\pi (?:[_']|\^\{?(?:\*|\\star|\\ast)|\\in |\([a-z](?:\||\\mid))|[_^]\{?\\pi (?!/)"),
    "e": re.compile(r"(?<![A-Za-z\\])e\\in "),
}
_VARIABLE = r"(?:[A-Za-z]|\\[a-z]+ )"
_DEFINED_AS = r":=|\\coloneqq? |\\triangleq |\\doteq |\\equiv |\\(?:stackrel|overset) \{[^=]{1,25}\}\{?=\}?"
_DEFINES = re.compile(r"(?i)\b(?:define[sd]?|let|set|where|put|denote|write|consider|function)\b[^.$]{0,30}$")


class Prose:
    """A place is an index into the text of a Transcript."""

    def __init__(self, transcript: Transcript) -> None:
        self.text = "".join(transcript.parts)
        self._starts = {mark: [m.start() for m in re.finditer(mark, self.text)] for mark in (SECTION, CHAPTER)}
        self._found: dict[tuple[re.Pattern[str], int], object] = {}
        self._definitions: dict[str, list[Definition]] = {}

    def start_of(self, part: str, place: int) -> int:
        """Of the SECTION or CHAPTER that this place is in, or else of the paper."""
        starts = self._starts.get(part, [])
        return starts[index - 1] if (index := bisect_right(starts, place)) else 0

    def says(self, phrase: str) -> bool:
        return phrase in self._lower

    def says_near(self, word: str, place: int) -> bool:
        return word in self.text[max(place - 200, 0) : place + 300].lower()

    def passage_has(self, pattern: re.Pattern[str], place: int) -> bool:
        """In the immediate context of the display at this place. Each of its links asks, so the answer is kept."""
        if (pattern, place) not in self._found:
            self._found[pattern, place] = pattern.search(self.text, self.passage_start(place), self.sentence_end(place))
        return bool(self._found[pattern, place])

    def passage_start(self, place: int) -> int:
        return max(self.start_of(SECTION, place), place - _PASSAGE)

    def sentence_end(self, place: int) -> int:
        """That of the display at this place, which may go on with "where"."""
        end = self.text.find("$ ", place + 1) + 2
        return end if self.text[end - 3] == "." else end + len(re.split(r"\.\s|\n", self.text[end : end + 300])[0])

    @cached_property
    def _lower(self) -> str:
        return " ".join(self.text.lower().split())

    @cached_property
    def commands(self) -> frozenset[str]:
        """Those in its formulas, each with a blank after it."""
        return frozenset(re.findall(r"\\[A-Za-z]+ ", self.text))

    @cached_property
    def own_constants(self) -> frozenset[str]:
        """Those of pi and e that the paper also uses as symbols of its own: a policy, an edge."""
        return frozenset(name for name, use in _OWN_CONSTANTS.items() if use.search(self.text))

    def definitions(self, letter: str) -> list[Definition]:
        """Each place where a letter such as h is made the name of a function."""
        if letter not in self._definitions:
            name = re.escape(letter)
            pattern = (
                rf"(?<![A-Za-z\\_^{{])(?:{name}|\\(?:mathrm|operatorname|text) \{{{name}\}})(?:\\left )?"
                rf"\((?P<variable>{_VARIABLE}(?:,{_VARIABLE})?)(?:\\right )?\)&?"
                rf"(?:(?P<sure>{_DEFINED_AS})|=)&?(?P<body>[^$]{{0,500}})"
                rf"|\${name}(?::|\\colon |\\in |=)|(?:function|map|mapping|[Ll]et|[Dd]efine) \${name}\$"
                rf"|[Ll]et \${name}\({_VARIABLE}\)\$ (?:be|denote) (?![^.]{{0,30}}(?:[Gg]amma function|entropy))"
            )
            matches = re.finditer(pattern, self.text)
            self._definitions[letter] = list(filter(None, (self._definition(letter, match) for match in matches)))
        return self._definitions[letter]

    def _definition(self, letter: str, match: re.Match[str]) -> Definition | None:
        body = re.sub(r"\\[,;] ", "", match["body"] or "").rstrip(".,;")
        before = self.text[max(match.start() - 60, 0) : match.start()]
        is_whole = before.endswith("$") and self.text[match.end() : match.end() + 1] == "$" and letter + "(" not in body
        is_limited = re.match(r"\$[ ,]*(?:for|if|when|on)\b", self.text[match.end() : match.end() + 12])
        if body and is_whole and not is_limited and (match["sure"] or _DEFINES.search(before[:-1])):
            return Definition(match.start(), match.end(), f"${letter}({match['variable']}) = {body}$")
        return Definition(match.start(), match.end(), "")
