"""The things that a paper says, how long each lasts, and which of them a later one replaces."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from proofcheck.sources.rows import Role
from proofcheck.syntax.macros import Token, spell
from proofcheck.syntax.nodes import at, descend
from proofcheck.syntax.symbols import key

from . import moods
from .atoms import COMPARISONS, INDICES, NAMED, SORT, UNREAD, Atom, symbol_of
from .clauses import Clause
from .moods import Mood
from .outline import Insert
from .sentences import PLACEHOLDER, Sentence

_ASSIGNS = ("\\gets", "\\leftarrow")  # as in x <- 2x, after which nothing that was said of x holds
_JOINT = ("independent", "iid", "pairwise", "independent_of")  # said of each symbol in it
MAX_IN_FORCE = 900
_TURN = re.compile(r"\b(?:now|next|instead|finally|otherwise|conversely|other hand)\b(?!.*\b(?:also|further|addition))")


class Reach(IntEnum):
    """What ends a saying, if the end of its environment has not."""

    SENTENCE = 0
    PARAGRAPH = 1
    HEADING = 2
    SECTION = 3
    CHAPTER = 4
    PAPER = 5


@dataclass(eq=False)
class Saying:
    clause: Clause
    role: Role
    reach: Reach
    under: tuple["Saying", ...]  # the hypotheses and definitions that were in force
    order: int  # in the paper
    hides: frozenset["Saying"] = frozenset()
    indices: frozenset[str] = frozenset()  # for all of which it is meant, though no word says so
    is_local: bool = False  # it was said in a statement or a proof, or as a case
    is_standing: bool = False  # it is one of the paper's numbered assumptions
    is_premise: bool = False  # of a statement, or a standing assumption

    @property
    def atom(self) -> Atom:
        return self.clause.atom

    def generalise(self, indices: frozenset[str]) -> None:
        self.indices = indices
        for name in ("fixed", "subjects"):
            vars(self).pop(name, None)

    @cached_property
    def cases(self) -> list["Saying"]:
        """Those in which it was said."""
        return [saying for saying in self.under if saying.is_case]

    @cached_property
    def fixed(self) -> frozenset[str]:
        """The letters that it is about: not those for all of whose values it holds."""
        return self.atom.free - self.indices

    @cached_property
    def subjects(self) -> frozenset[str]:
        """Those of them that are more than indices, if any are."""
        return self.fixed - self.atom.running or self.fixed

    @cached_property
    def spelling(self) -> str:
        """Two hypotheses that are spelled alike are the same. One that was not understood has its words."""
        if self.atom.sign != UNREAD or not self.clause.in_words:
            return self.atom.spelling
        opening = re.split(r", |\bthen\b", self.clause.sentence.text)[0]
        inserts = self.clause.sentence.inserts[: len(PLACEHOLDER.findall(opening))]
        is_there = any(insert is self.clause.insert for insert in inserts) and not self.clause.role.follows
        is_there |= not self.atom.letters and opening.startswith(("if ", "on the event "))
        return f"{self.atom.spelling} {opening} {[spell(it.tokens) for it in inserts]}" if is_there else str(self.order)

    @property
    def is_assumed(self) -> bool:
        return self.role in ("hypothesis", "definition") and self.clause.mood != Mood.MENTION

    @property
    def is_case(self) -> bool:
        return self.clause.mood == Mood.IF


class Directed(NamedTuple):
    """What the directives in force have said."""

    mentioned: frozenset[str] = frozenset()  # the symbols to which they give ranges
    defined: frozenset[str] = frozenset()
    sayings: Sequence[Saying] = ()  # whatever they say in the paper's own notation


def directed_saying(atom: Atom, directive: Token, defines: bool, place: int) -> Saying:
    mood = Mood.LET if defines else Mood.SUPPOSE
    role = moods.Role(mood, "", follows=False, is_cued=True)
    clause = Clause(atom, mood, Insert([directive], place), Sentence("", []), role)
    indices = parameters_of(atom) if defines else indices_of(atom)
    return Saying(
        clause, "definition" if defines else "hypothesis", Reach.PAPER, (), 0, indices=indices, is_standing=True
    )


def indices_of(atom: Atom) -> frozenset[str]:
    """Those that no sum or quantifier of its own runs over."""
    return atom.running & atom.free


def parameters_of(atom: Atom) -> frozenset[str]:
    """The t of x_t = ..., and the x of f(x) = ... Not the B of C_B, which is a label."""
    name, *rest = atom.left
    running = {node.text for node in descend(name.children) if node.kind == "NAME"} & (INDICES | set("nmah"))
    raised = {node.text for part in rest if part.kind == "SUP" for node in descend([part])} & INDICES
    given = [node for part in rest if part.kind == "BRACKET" for node in part.children if node.kind == "NAME"]
    return frozenset(running | raised | {node.text for node in given if not node.children and "star" not in node.text})


class InForce:
    """In the order of their saying. One that is hidden comes back when what hides it lapses."""

    def __init__(self) -> None:
        self.all: list[Saying] = []
        self._visible: tuple[Saying, ...] | None = ()
        self._assumed: tuple[Saying, ...] | None = ()

    @property
    def visible(self) -> tuple[Saying, ...]:
        if self._visible is None:
            hidden = frozenset().union(*(saying.hides for saying in self.all if saying.hides))
            self._visible = tuple(dict.fromkeys(saying for saying in self.all if saying not in hidden))
        return self._visible

    @property
    def assumed(self) -> tuple[Saying, ...]:
        if self._assumed is None:
            self._assumed = tuple(saying for saying in self.visible if saying.is_assumed)
        return self._assumed

    def add(self, saying: Saying) -> None:
        self.all.append(saying)
        self._visible = None if saying.hides or self._visible is None else (*self._visible, saying)
        if saying.hides or saying.is_assumed:
            self._assumed = None

    def replace(self, sayings: Iterable[Saying]) -> None:
        self.all, self._visible, self._assumed = list(sayings), None, None

    def forget_the_oldest(self) -> None:
        """So that the time for a link does not grow with the paper. Definitions and standing assumptions go last."""
        if len(self.all) > MAX_IN_FORCE:
            old, recent = self.all[: -MAX_IN_FORCE // 2], self.all[-MAX_IN_FORCE // 2 :]
            self.replace(
                [*[it for it in old if it.is_assumed and it.reach > Reach.SECTION][-MAX_IN_FORCE // 3 :], *recent]
            )

    def lapse(self, start: int, ends: Callable[[Saying], bool]) -> None:
        """Among those from this place on."""
        if any(map(ends, self.all[start:])):
            self.replace([*self.all[:start], *(saying for saying in self.all[start:] if not ends(saying))])


def replaced_by(clause: Clause, role: Role, earlier: Sequence[Saying]) -> frozenset[Saying]:
    """What no longer holds of a symbol once it is defined, or brought in, anew."""
    subject = clause.atom.subject
    if not subject:
        return frozenset()
    return _of_its_subject(clause, role, earlier) | _of_its_parameter(clause, earlier)


def _of_its_parameter(clause: Clause, earlier: Sequence[Saying]) -> frozenset[Saying]:
    """The L of "let f be L-smooth" is any number, whatever it was defined to be in another section."""
    atom = clause.atom
    if atom.sign not in ("smooth", "strongly_convex", "lipschitz") or len(atom.right) != 1:
        return frozenset()
    name = symbol_of(atom.right[0])
    return frozenset(old for old in earlier if old.role == "definition" and old.atom.head == name and not old.is_local)


def _of_its_subject(clause: Clause, role: Role, earlier: Sequence[Saying]) -> frozenset[Saying]:
    atom, subject = clause.atom, clause.atom.subject
    about = [old for old in earlier if subject in old.atom.symbols and old.clause.sentence is not clause.sentence]
    if atom.sign == UNREAD and (at(atom.right, 0).text in _ASSIGNS or "line to line" in clause.sentence.text):
        return frozenset(about)
    if role == "definition":
        same = {old for old in about if old.atom.head == atom.head and _is_same_place(old.atom, atom)}
        numbers = {old for old in about if old.atom.subject == subject and old.atom.is_numeric and atom.is_numeric}
        return _with_dependents(same | {old for old in numbers if old.role == "link"}, about)
    if clause.mood in (Mood.LET, Mood.FOR) and not atom.left[1:]:
        return _anew(atom, about)
    if clause.mood in (Mood.SUPPOSE, Mood.IF) and atom.sign in COMPARISONS:  # "now suppose that x > 1"
        return _with_dependents({old for old in about if _is_rival(old, clause)}, about)
    if atom.head and atom.is_numeric and not atom.left[1:]:
        return _with_dependents({old for old in about if old.atom.head == atom.head and old.atom.is_numeric}, about)
    return frozenset()


def _is_same_place(old: Atom, new: Atom) -> bool:
    """A definition "if x > 0" does not replace one "if x < 0"."""
    guards = [{it.spelling for it in atom.ranges} for atom in (old, new) if atom.ranges and not atom.every]
    return len(guards) < 2 or guards[0] == guards[1]


def _with_dependents(replaced: set[Saying], about: Sequence[Saying]) -> frozenset[Saying]:
    """A claim keeps the old definition as its condition. Another definition or a hypothesis that uses it cannot."""
    definitions = {old for old in replaced if old.role == "definition"}
    return frozenset(replaced | {old for old in about if old.is_assumed and not definitions.isdisjoint(old.under)})


def _anew(atom: Atom, about: Sequence[Saying]) -> frozenset[Saying]:
    is_family = "." in atom.subject
    own = {old for old in about if old.atom.subject == atom.subject or old.atom.sign in _JOINT and not is_family}
    own = {old for old in own if old.reach < Reach.PAPER}
    if is_family and atom.sign in (NAMED, SORT, UNREAD):  # "let x_t be the iterates" only recalls them
        return frozenset()
    if atom.sign in (NAMED, UNREAD) and atom.subject[0].isupper():  # and so does "let R be the regret"
        own = {old for old in own if old.role != "definition" or old.atom.is_numeric}
    introduced = {old for old in own if old.is_assumed}
    stale = {old for old in about if old.role in ("link", "reason") and introduced.isdisjoint(old.under)}
    stale = {old for old in stale if atom.subject not in old.atom.every | old.indices and atom.sign != SORT}
    return _with_dependents(introduced, about) | stale


def _is_rival(old: Saying, new: Clause) -> bool:
    """Whether the old one is a supposition or a value that the new one may contradict."""
    mine, theirs = old.atom, new.atom
    if mine.subject != theirs.subject or not (mine.right and theirs.right):
        return False
    if old.role == "definition":
        return mine.is_numeric
    is_turn = bool(_TURN.search(new.sentence.text))
    return old.clause.mood == Mood.SUPPOSE and not old.is_premise and (is_turn or _compare_alike(mine, theirs))


def _compare_alike(one: Atom, other: Atom) -> bool:
    return {key(one.left), key(one.right)} == {key(other.left), key(other.right)} or "==" in (one.sign, other.sign)
