"""What each command means at a point of a document: groups, and branches between which nothing here can choose."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from .tokens import Token, characters, spell


class Parameter(NamedTuple):
    """One argument of a macro. arguments.py has the kinds."""

    kind: str
    marks: tuple[str, ...] = ()  # the tokens that delimit it
    default: Sequence[Token] | None = None


class Macro(NamedTuple):
    body: Sequence[Token]
    parameters: tuple[Parameter, ...] = ()
    long: bool = True  # an argument may hold a blank line
    protected: bool = False  # \edef leaves it alone
    quoted: bool = False  # the body is a piece of the document, and keeps its own lines


class Counter(NamedTuple):
    value: int | None  # None if it is not known


class Unclear(NamedTuple):
    """A command with one of several meanings, or with a meaning that was not read."""

    options: tuple[Meaning, ...]
    reason: str


# A string is what that token means before any definition: \let\old\le gives \old the meaning "\\le".
Meaning = Macro | Counter | Unclear | str


def is_same(one: Meaning, other: Meaning) -> bool:
    """As \\ifx compares them."""
    if isinstance(one, Macro) and isinstance(other, Macro):
        is_close = _letters(one) == _letters(other)  # a quick first look
        return one is other or is_close and _outline(one) == _outline(other)
    return type(one) is type(other) and one == other


def _letters(macro: Macro) -> str:
    return spell(macro.body).replace(" ", "")


def _outline(macro: Macro) -> tuple[object, ...]:
    parameters = [(kind, marks, default and characters(default)) for kind, marks, default in macro.parameters]
    return characters(macro.body), parameters, macro.long, macro.protected


def either(options: Sequence[Meaning], reason: str) -> Meaning:
    """The meaning of a command that has one of these."""
    distinct: list[Meaning] = []
    for option in options:
        for plain in option.options or [option] if isinstance(option, Unclear) else [option]:
            if not any(is_same(plain, other) for other in distinct):
                distinct.append(plain)
    return distinct[0] if len(distinct) == 1 else Unclear(tuple(distinct[:8]), reason)


class Group(NamedTuple):
    kind: str  # {, \begingroup, $, \[ or the name of an environment
    math: bool
    start: int
    outer: dict[str, Meaning]  # what the names that were defined in it meant before


class Macros:
    """The definitions in force, and whatever else the files of one document share."""

    def __init__(self) -> None:
        self.defined: dict[str, Meaning] = {}
        self.groups = [Group("", False, 0, {})]
        self.doubts: list[str] = []  # for each branch being read, why it may not be typeset
        self.changes: list[dict[str, Meaning]] = []  # and what the names that it changed meant before
        self.guesses = 0  # how many such branches there have been
        self.spent = 0
        self.packages: set[str] = set()
        self.named: set[str] = set()  # by \csname, which makes an undefined command \relax
        self.incomplete = False  # something that was not read may have defined any command
        self.has_file: Callable[[str], bool | None] = lambda name: None

    def meaning(self, name: str) -> Meaning:
        return self.defined.get(name, name)

    def define(self, name: str, meaning: Meaning, everywhere: bool = False) -> None:
        if everywhere:
            for group in self.groups:
                group.outer.pop(name, None)
        elif len(self.groups) > 1:
            self.groups[-1].outer.setdefault(name, self.meaning(name))
        self.assign(name, meaning)

    def assign(self, name: str, meaning: Meaning) -> None:
        """Change a meaning with no regard to groups."""
        if self.changes:
            self.changes[-1].setdefault(name, self.meaning(name))
        if meaning == name:
            self.defined.pop(name, None)
        else:
            self.defined[name] = meaning

    @property
    def math(self) -> bool:
        return self.groups[-1].math

    @property
    def doubt(self) -> str:
        return self.doubts[0] if self.doubts else ""

    def enter(self, kind: str, place: Token, math: bool | None = None) -> None:
        self.groups.append(Group(kind, self.math if math is None else math, place.start, {}))

    def leave(self, kind: str) -> None:
        """End the innermost group of this kind, if there is one, and any that were left open inside it."""
        if self.groups[-1].kind == kind or any(group.kind == kind for group in self.groups):
            while self.leave_innermost() != kind:
                pass

    def leave_innermost(self) -> str:
        group = self.groups.pop()
        for name, meaning in group.outer.items():
            self.assign(name, meaning)
        return group.kind

    def begin_branch(self, reason: str) -> None:
        self.doubts.append(reason)
        self.changes.append({})
        self.guesses += 1

    def end_branch(self) -> dict[str, Meaning]:
        """Take back the definitions of the branch, and return them."""
        before = self.changes[-1]
        outcome = {name: self.meaning(name) for name in before}
        for name, meaning in before.items():
            self.assign(name, meaning)
        self.changes.pop()
        self.doubts.pop()
        return outcome

    def join(self, outcomes: Sequence[dict[str, Meaning]], reason: str) -> None:
        """One of these sets of definitions was made. A name on which they differ is unclear from here on."""
        for name in {name for outcome in outcomes for name in outcome}:
            self.assign(name, either([outcome.get(name, self.meaning(name)) for outcome in outcomes], reason))
