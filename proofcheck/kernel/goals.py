"""Goals: what remains to be proved."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from .algebra.context import Context, context_of
from .algebra.signs import NON_NEGATIVE, POSITIVE, SPELLED, difference
from .errors import Rejected, require, within
from .language.operators import CONDITION, DOMAIN, REAL
from .language.terms import Term, is_binder, links, relation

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
        """The same goal with more hypotheses."""
        added = [link for condition in conditions for link in links(a_condition(condition))]
        return Goal(tuple(dict.fromkeys([*self.hypotheses, *added])), self.conclusion)

    def instead(self, *conditions: Term) -> list[Goal]:
        """The goals of proving these conditions from the same hypotheses."""
        return [Goal(self.hypotheses, link) for condition in conditions for link in links(a_condition(condition))]

    def owing(self, needs: Iterable[Term]) -> list[Goal]:
        """As `instead`, but with no goal twice, and none whose conclusion is a hypothesis word for word."""
        return [goal for goal in dict.fromkeys(self.instead(*needs)) if goal.conclusion not in self.hypotheses]

    def forward(self, needs: Iterable[Term], *facts: Term) -> list[Goal]:
        """A step forward: show what is needed, and then go on with the facts that follow from it."""
        return [*self.owing(needs), self.assuming(*facts)]

    def inequality(self) -> tuple[Term, str]:
        """The conclusion as `f >= 0` or `f > 0`."""
        f, allowed = difference(self.conclusion)
        require(allowed in (POSITIVE, NON_NEGATIVE), "the rule proves inequalities")
        return f, SPELLED[allowed]


def defined(term: Term) -> Term:
    """What is true is defined, so `t == t` says just that t is defined."""
    return relation(a_real(term), "==", term)


def said_to_be_defined(condition: Term) -> Term | None:
    """The t of a condition `t == t`."""
    if condition.op == "chain" and condition.signs == ("==",) and condition.left is condition.right:
        return condition.left
    return None


@lru_cache(maxsize=1 << 12)
def evaluated_parts(whole: Term) -> frozenset[Term]:
    """Parts that have a value wherever the whole has one, or is true.

    A binder is not entered, since its domain may be empty; nor a connective or an indicator, since one part may settle
    it; nor a link in the extended reals, since its sides may be infinite.
    """
    found, pending = set(), [whole]
    while pending:
        if (part := pending.pop()) not in found:
            found.add(part)
            is_strict = part.op in ("chain", "integer", "member") if part.sort == CONDITION else part.op != "ind"
            if is_strict and not is_binder(part):
                pending += part.args
    return frozenset(found)


# A certificate can put anything in a rule's arguments, so rules pass them through these.


def a_condition(argument: object) -> Term:
    if isinstance(argument, Term) and argument.sort == CONDITION:
        return argument
    raise Rejected("expected a condition")


def a_real(argument: object) -> Term:
    if isinstance(argument, Term) and argument.sort == REAL:
        return argument
    raise Rejected("expected a real term")


def a_domain(argument: object) -> Term:
    if isinstance(argument, Term) and argument.sort == DOMAIN:
        return argument
    raise Rejected("expected a domain")


def one_of(argument: object, *ops: str) -> Term:
    if isinstance(argument, Term) and argument.op in ops:
        return argument
    raise Rejected(f"expected a term of this kind: {' or '.join(ops)}")


def a_name(argument: object) -> str:
    if isinstance(argument, Term) and argument.op == "variable":
        return argument.name
    raise Rejected("expected a variable")


def a_list(argument: object) -> tuple[object, ...]:
    if isinstance(argument, tuple):
        return argument
    raise Rejected("expected a list")


def some_pairs(argument: object, what: str) -> list[tuple[object, object]]:
    pairs = [a_list(pair) for pair in a_list(argument)]
    require(all(len(pair) == 2 for pair in pairs), f"expected pairs of {what}")
    return [(pair[0], pair[1]) for pair in pairs]


def a_count(argument: object, most: int) -> int:
    if type(argument) is int and 0 <= argument <= most:
        return argument
    raise Rejected(f"expected a whole number up to {most}")
