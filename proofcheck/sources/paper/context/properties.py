"""Properties that a paper defines itself, as in "f is mu-PL if ...", and the hypotheses that name them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from .atoms import COMPARISONS, Atom
from .clauses import Clause, Reading
from .descriptions import described
from .formulas import nodes_of
from .moods import Mood
from .sentences import PLACEHOLDER

_DEFINES = re.compile(
    r"\$ (?:is|are|satisf(?:y|ies)) (?:called |said to (?:be|satisfy) )?(?:the |an? )?(?:\$ ?- ?)?"
    r"(?P<name>[a-z][a-z -]{1,40}?)(?: \([^)]*\))?(?: (?:with|over|on|for|wrt)\b[^#]{0,80}?)?,? (?:if"
    r"|when)\b(?! and only)"
)
_BEFORE_A_NAME = r"(?:\b(?:be|is|are|and|satisfy|satisfies|satisfying|the|an?) |, |\$ ?- ?)"
_DENIES = re.compile(r"\b(?:not|or|nor|if and only)\b")


class Property(NamedTuple):
    name: str
    letters: frozenset[str]  # of its subject and its parameters
    atoms: Sequence[Atom]


def _letters_in(reading: Reading, end: int | None = None) -> frozenset[str]:
    """Those with which the inline formulas of a sentence start."""
    sentence = reading.sentence
    inserts = sentence.inserts[: len(PLACEHOLDER.findall(sentence.text[:end]))]
    formulas = (nodes_of(insert.tokens) for insert in inserts if not insert.display)
    return frozenset(name for nodes in formulas for name in Atom("", nodes[:1]).letters)


def defined_in(reading: Reading) -> Iterator[Property]:
    """One that the language has is left to the language."""
    if not (match := _DEFINES.search(reading.sentence.text)) or described(match["name"]).is_whole:
        return
    later = reading.sentence.inserts[len(PLACEHOLDER.findall(reading.sentence.text, 0, match.end())) :]
    body = [it for it in reading.clauses if any(it.insert is insert for insert in later) and it.mood != Mood.FOR]
    if body and all(it.atom.sign in COMPARISONS and it.mood != Mood.VOID and not it.role.is_witness for it in body):
        atoms = [clause.atom for clause in body if clause.link or not clause.insert.display]
        named = _letters_in(reading, match.end()) & frozenset().union(*(atom.letters for atom in atoms))
        if named and all(
            named >= {name for name in atom.letters - atom.every if _is_plain(name, atom)} for atom in atoms
        ):
            yield Property(match["name"], named, atoms)


def _is_plain(letter: str, atom: Atom) -> bool:
    """A point such as x^*, or a subscript, may be understood without being named."""
    return "star" not in letter and any(node.text == letter and not node.children for node in [*atom.left, *atom.right])


def supposed_in(reading: Reading, properties: Sequence[Property]) -> Iterator[Clause]:
    """Only in the letters of the definition, since nothing says which other letter plays which part."""
    text = reading.sentence.text
    supposed = [clause for clause in reading.clauses if clause.mood in (Mood.LET, Mood.SUPPOSE) and clause.in_words]
    if not supposed or _DENIES.search(text):
        return
    for known in {known.name: known for known in properties if known.name in text}.values():
        is_named = re.search(rf"{_BEFORE_A_NAME}{re.escape(known.name)}\b", text.partition("then")[0])
        about = [clause for clause in supposed if clause.atom.subject in known.letters]
        if is_named and about and known.letters <= _letters_in(reading):
            yield from (replace(about[0], atom=atom, mood=Mood.SUPPOSE) for atom in known.atoms)
