"""Goals: what remains to be proved."""

from __future__ import annotations

from typing import NamedTuple

from .algebra.context import Context, context_of
from .algebra.signs import NON_NEGATIVE, POSITIVE, SPELLED, difference
from .errors import Rejected, require, within
from .language.terms import Term, links, relation

MAX_HYPOTHESES = 400


class Goal(NamedTuple):
    """At every point where the hypotheses are defined and true, the conclusion is defined and true.

    Each hypothesis, and the conclusion, holds at most one relation.
    """

    hypotheses: tuple[Term, ...]
    conclusion: Term

    @property
    def context(self) -> Context:
        within(len(self.hypotheses), MAX_HYPOTHESES, "the number of hypotheses")
        return context_of(self.hypotheses)

    def assuming(self, *conditions: Term) -> Goal:
        added = [link for condition in conditions for link in links(a_condition(condition))]
        return Goal(tuple(dict.fromkeys([*self.hypotheses, *added])), self.conclusion)

    def instead(self, *conditions: Term) -> list[Goal]:
        """The goals of proving these conditions from the same hypotheses."""
        return [Goal(self.hypotheses, link) for condition in conditions for link in links(a_condition(condition))]

    def inequality(self) -> tuple[Term, str]:
        """The conclusion as `f >= 0` or `f > 0`."""
        f, allowed = difference(self.conclusion)
        require(allowed in (POSITIVE, NON_NEGATIVE), "the rule proves inequalities")
        return f, SPELLED[allowed]


def defined(term: Term) -> Term:
    return relation(a_real(term), "==", term)


# A certificate can put anything in a rule's arguments, so rules pass them through these.


def a_condition(argument: object) -> Term:
    if isinstance(argument, Term) and argument.sort == "c":
        return argument
    raise Rejected("expected a condition")


def a_real(argument: object) -> Term:
    if isinstance(argument, Term) and argument.sort == "r":
        return argument
    raise Rejected("expected a real term")


def a_name(argument: object) -> str:
    if isinstance(argument, Term) and argument.op == "variable":
        return str(argument.label)
    raise Rejected("expected a variable")


def a_list(argument: object) -> tuple[object, ...]:
    if isinstance(argument, tuple):
        return argument
    raise Rejected("expected a list")


def a_count(argument: object, most: int) -> int:
    if type(argument) is int and 0 <= argument <= most:
        return argument
    raise Rejected(f"expected a whole number up to {most}")
