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
    rf"|{_LOG} (?:[a-z]+ ){{0,3}}(?:for|means?|denotes?|is) \$(?:\\ln |\\log _\{{?(2|10|e)\}}?){_ARGUMENT}\$"
    rf"|\$\\log _\{{?(2|10|e)\}}?{_ARGUMENT}\$ (?:simply |just )?(?:as|to|by) (?:simply |just )?{_LOG}"
)
_ABOUT_LOG = re.compile(
    rf"{_LOG}|\b(?:all|our|every|any) (?:the )?(?:\S+ )?log(?:arithm)?s?\b|\bbase of (?:the |all )?log"
    r"|\blog(?:arithm)?s?\b(?: \w+){0,5}? (?:are|is|will|shall|ha(?:ve|s)|denotes?|means?)\b|^\W*log(?:arithm)?s\b"
    r"|\b(?:use|take|with|assume)\b(?: \S+){0,4}? log(?:arithm)?s\b",
    re.IGNORECASE,
)
_BASE = re.compile(
    r"\bbase(?:[- ]| of (?:the |all )?\S*log[^.]{0,20}? (?:is|be) (?:always )?)"
    r"\$?(two|ten|e|[0-9]+|\\\w+|[b-z](?=\$))(?!\w)"
    r"|\b(binary|dyadic|natural|decimal|common)\b(?= log| ?[^ \w]| (?:ones?|unless|throughout|here|and|in|base)\b| *$)",
    re.IGNORECASE,
)
_STOP = r"[;\n]|(?<!\b[a-z])\.(?![a-z]\.)"  # but not that of w.r.t.
_HEDGED = re.compile(r"\b(?:if|not|were|any(?! log)|respectively)\b(?! (?:\w+ed|otherwise)\b)", re.IGNORECASE)
_MEASURED = re.compile(r"(?:measure|express)[^.]{0,40} in bits\b|\\log [^$]{0,99}\\text \{bits\}")
_NAMES = {"two": "2", "binary": "2", "dyadic": "2", "bits": "2", "ten": "10", "decimal": "10", "common": "10"}
_NAMES |= {"natural": "e", "nats": "e"}


class Base(NamedTuple):
    name: str  # e, 2, 10, or whatever else the paper says
    is_sure: bool


class Bases:
    def __init__(self, prose: Prose) -> None:
        text = prose.text
        self.stated = [(match.start(), match[1] or match[2] or match[3] or "e") for match in _EQUATION.finditer(text)]
        self.of_exp_too = False
        named = set()
        for start, sentence in _sentences_on_log(text):
            for names, is_rule in _bases_in(sentence):
                named |= names
                if is_rule:
                    self.stated.append((start, min(names)))
                    self.of_exp_too |= names != {"e"} and "exp" in sentence
        self.stated.sort()
        units = {_NAMES[unit] for unit in re.findall(r"(?:\bin +|[0-9]\$? +|\\text \{)(bits|nats)\b", text)}
        is_unit = any(map(prose.says, ("entrop", "information"))) or _MEASURED.search(text)
        self.hinted = units.pop() if len(units) == 1 and is_unit else "e"
        if named - {"e", self.hinted}:
            self.hinted = " or ".join(sorted(named | {"e"}))

    def at(self, place: int) -> Base:
        """The base that was stated last, or else next. Failing that, the unit of information is a hint."""
        if not self.stated:
            return Base(self.hinted, False)
        name = self.stated[max(bisect_right(self.stated, place, key=lambda entry: entry[0]) - 1, 0)][1]
        return Base(name, all(name == other for _, other in self.stated))


def _sentences_on_log(text: str) -> Iterator[tuple[int, str]]:
    end = 0
    for mention in re.finditer(rf"\b[Ll]og(?:arithms?|s| is| denotes| means)\b|{_LOG}", text):
        if (place := mention.start()) >= end:
            start = place - len(re.split(_STOP, text[max(place - 200, 0) : place])[-1])
            end = place + len(re.split(_STOP, text[place : place + 200])[0])
            yield start, " ".join(text[start:end].split())


def _bases_in(sentence: str) -> Iterator[tuple[set[str], bool]]:
    """The bases that each clause names for log, and whether it plainly lays one down. It may speak of ln and lg too."""
    sentence = re.sub(r"(?:,|,? and) not (?:base.)?\S+$", "", sentence)
    is_hedged = _HEDGED.search(sentence)
    for clause in re.split(r"(?:,? (?:and|while|whereas|but)|,) (?=(?:\w+ ){0,3}\$\\(?:l[ng]|log) )", sentence):
        words = [(match[1] or match[2]).lower() for match in _BASE.finditer(clause)]
        names = {_NAMES.get(word, word) for word in words}
        is_of_another = re.search(r"\\l[ng] |\\log _|\$LN", clause) and not re.search(_LOG, clause)
        is_about = bool(_ABOUT_LOG.search(clause))
        if names and (not is_of_another or "respectively" in sentence) and (is_about or "base" in clause):
            yield names, len(names) == 1 and is_about and not is_hedged
