"""The base in which a paper takes `log`."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from .prose import Prose

_ARGUMENT = r"(?:\((?:\\cdot |[a-z])\)|[a-z])?"
_LOG = rf"\$\\log {_ARGUMENT}\$"
_EQUATION = re.compile(
    rf"\$\\log {_ARGUMENT}(?::?=|\\equiv |\\coloneqq )(?:\\ln |\\log _\{{?(2|10|e)\}}?){_ARGUMENT}\$"
    rf"|{_LOG} (?:for|means|denotes|stands for|to mean|to denote|is) \$(?:\\ln |\\log _\{{?(2|10|e)\}}?){_ARGUMENT}\$"
)
_ABOUT_LOG = re.compile(
    rf"{_LOG}|\b(?:all|our|every) (?:the )?(?:\S+ )?log(?:arithm)?s?\b|\bbase of (?:the |all )?log"
    r"|\blog(?:arithm)?s?\b(?: \w+){0,5}? (?:are|is|will|shall)\b"
    r"|\b(?:use|take|with|assume)\b(?: \S+){0,4}? logarithms\b",
    re.IGNORECASE,
)
_BASE = re.compile(
    r"\bbase(?:[- ]| of (?:the |all )?\S*log[^.]{0,20}? (?:is|be) (?:always )?)"
    r"\$?(two|ten|e|[0-9]+|\\\w+|[b-z](?=\$))(?!\w)"
    r"|\b(binary|natural|decimal|common)\b(?= log| ?[^ \w]| (?:ones?|unless|throughout|here|and|in|base)\b| *$)",
    re.IGNORECASE,
)
_HEDGED = re.compile(r"\b(?:if|not|were|any|respectively)\b(?! (?:\w+ed|otherwise)\b)", re.IGNORECASE)
_NAMES = {"two": "2", "binary": "2", "bits": "2", "ten": "10", "decimal": "10", "common": "10"}
_NAMES |= {"natural": "e", "nats": "e"}


class Base(NamedTuple):
    name: str  # e, 2, 10, or whatever else the paper says
    is_sure: bool


class Bases:
    def __init__(self, prose: Prose) -> None:
        text = prose.text
        self.stated = [(match.start(), match[1] or match[2] or "e") for match in _EQUATION.finditer(text)]
        self.of_exp_too = False
        for start, sentence in _sentences_on_log(text):
            for name in _bases_in(sentence):
                self.stated.append((start, name))
                self.of_exp_too |= name != "e" and "exp" in sentence
        self.stated.sort()
        units = {_NAMES[unit] for unit in re.findall(r"\b(?:in|[0-9]\$?) (bits|nats)\b", text)}
        self.hinted = units.pop() if len(units) == 1 and (prose.says("entrop") or prose.says("information")) else "e"

    def at(self, place: int) -> Base:
        """The base that was stated last, or else next. Failing that, the unit of information is a hint."""
        if not self.stated:
            return Base(self.hinted, False)
        name = self.stated[max(bisect_right(self.stated, place, key=lambda entry: entry[0]) - 1, 0)][1]
        return Base(name, all(name == other for _, other in self.stated))


def _sentences_on_log(text: str) -> Iterator[tuple[int, str]]:
    end = 0
    for mention in re.finditer(rf"\b[Ll]og(?:arithm|s\b)|{_LOG}", text):
        if (place := mention.start()) >= end:
            start = place - len(re.split(r"[.;\n]", text[max(place - 200, 0) : place])[-1])
            end = place + len(re.split(r"[.;\n]", text[place : place + 200])[0])
            yield start, " ".join(text[start:end].split())


def _bases_in(sentence: str) -> Iterator[str]:
    """What a sentence says that the base of log is. It may speak of ln and lg too."""
    for clause in re.split(r"(?:,? (?:and|while|whereas|but)|,) (?=(?:\w+ ){0,3}\$\\(?:l[ng]|log) )", sentence):
        words = [(match[1] or match[2]).lower() for match in _BASE.finditer(clause)]
        names = {_NAMES.get(word, word) for word in words}
        is_of_another = re.search(r"\\l[ng] |\\log _|\$LN", clause) and not re.search(_LOG, clause)
        if len(names) == 1 and _ABOUT_LOG.search(clause) and not is_of_another and not _HEDGED.search(sentence):
            yield names.pop()
