"""What a clause is to later links, for how long, and for which indices."""

import re

from proofcheck.sources.rows import Role
from proofcheck.syntax.nodes import descend

from .atoms import INDICES, has_names, is_head
from .clauses import Clause
from .environments import Part
from .moods import HYPOTHETICAL, Mood
from .sayings import Reach, indices_of, parameters_of

_STANDING = re.compile(
    r"\b(?:throughout|from now on|henceforth|in the sequel|in what follows|always|standing assumption"
    r"|(?:in|of) (?:this|the) (?:paper|chapter|thesis|work|notes?|article|book))\b"
)
_PASSING = frozenset("abcijkmnstuvxyz")  # letters that soon stand for something else
_TRIES_A_VALUE = re.compile(r"(?:\w+,? )?(?:taking|setting|putting|letting|choosing)\b")
_SETTLES_A_CASE = re.compile(r"\b(?:trivial\w*|nothing to|done|obvious\w*|clear|immediate|evident|vacuous\w*)\b")
_SUBSTITUTES = re.compile(
    r"\b(?:appl(?:y|ying|ied)|us(?:e|ing)|by|from|invoking)\b[^$#]{0,40}@[^$#]{0,20}\b(?:with|to) \$"
)
_EXAMPLE = re.compile(r"\b(?:for (?:example|instance)|eg|say|special case|in particular|in our experiments?)\b")


def role_of(clause: Clause) -> Role:
    if clause.atom.head and (clause.mood in (Mood.LET, Mood.WHERE) or clause.atom.defines):
        return "definition"
    if clause.mood in HYPOTHETICAL or clause.mood == Mood.MENTION:
        return "hypothesis"
    return "link" if clause.insert.display and clause.mood != Mood.REASON else "reason"


def reach_of(clause: Clause, part: Part, is_setting: bool) -> Reach:
    """`is_setting` if its section sets the scene for the whole paper."""
    mood, text = clause.mood, clause.sentence.text
    if mood in (Mood.IF, Mood.FOR):
        return _reach_of_a_condition(clause, part)
    if part == Part.ALGORITHM and clause.atom.head in INDICES:  # as in "for t = 1 to T"
        return Reach.SENTENCE
    if mood == Mood.LET and clause.atom.head in _PASSING and clause.atom.is_numeric and _TRIES_A_VALUE.match(text):
        return Reach.SENTENCE
    if mood in (Mood.LET, Mood.WHERE) and _SUBSTITUTES.search(text):
        return Reach.SENTENCE
    if mood == Mood.MENTION or mood in HYPOTHETICAL and _EXAMPLE.search(text):
        return Reach.SECTION if part == Part.STATEMENT else Reach.PARAGRAPH
    if mood == Mood.SUPPOSE and part == Part.PROOF and re.search(r"\b(?:first|case)\b", text):
        return Reach.PARAGRAPH
    return _reach_in_text(clause, is_setting) if part == Part.TEXT else Reach.SECTION


def _reach_of_a_condition(clause: Clause, part: Part) -> Reach:
    atom, text = clause.atom, clause.sentence.text
    counts = clause.mood == Mood.FOR and atom.subject in INDICES and atom.sign in ("integer", ">=", "<=")
    if counts and part in (Part.TEXT, Part.ALGORITHM):
        return Reach.SECTION  # t goes on counting the same rounds
    if clause.role.follows or part == Part.ASSUMPTION:
        return Reach.SENTENCE
    goes_on = part in (Part.PROOF, Part.STATEMENT) and not _SETTLES_A_CASE.search(text)
    return (
        Reach.PARAGRAPH
        if goes_on or "#" in text or re.search(r"^\W*case\b|\b(?:let|define|set)\b", text)
        else Reach.SENTENCE
    )


def _reach_in_text(clause: Clause, is_setting: bool) -> Reach:
    atom, text, role = clause.atom, clause.sentence.text, role_of(clause)
    if role in ("link", "reason") or not atom.letters:
        return Reach.SECTION if clause.insert.display else Reach.PARAGRAPH
    if "section" in text:
        return Reach.SECTION
    if _STANDING.search(text):
        return Reach.CHAPTER if "chapter" in text else Reach.PAPER
    if clause.mood == Mood.SUPPOSE and "suppose" in text and not is_setting:
        return Reach.HEADING
    if is_setting or role != "definition":
        return Reach.CHAPTER if is_setting else Reach.SECTION
    if atom.head in _PASSING:
        return Reach.HEADING if atom.is_numeric else Reach.SECTION
    return Reach.SECTION if atom.is_numeric else Reach.CHAPTER


def indices_meant(clause: Clause, part: Part) -> frozenset[str]:
    """A bound on x_t is one on every x_t, unless it is a case, or may be the hypothesis of an induction."""
    atom = clause.atom
    if role_of(clause) == "definition":
        return indices_of(atom) & {node.text for node in descend(atom.left)} | parameters_of(atom)
    if clause.mood in (Mood.IF, Mood.FOR) or clause.mood == Mood.SUPPOSE and part in (Part.PROOF, Part.STATEMENT):
        return frozenset()
    is_function = clause.mood == Mood.LET and is_head(atom.left) and not has_names(atom.right) and atom.sign != "=="
    return indices_of(atom) | (parameters_of(atom) if is_function and atom.left[1:] else frozenset())
