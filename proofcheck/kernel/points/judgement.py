"""What a point shows about a statement, and what it leaves to be proved."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count, takewhile

from proofcheck.kernel.algebra.context import context_of
from proofcheck.kernel.algebra.intervals import Unclear
from proofcheck.kernel.algebra.normal import Undefined
from proofcheck.kernel.errors import Rejected, require
from proofcheck.kernel.evidence import Point
from proofcheck.kernel.language.operators import LAW
from proofcheck.kernel.language.terms import EXTENDED, FALSE, TRUE, Statement, Term, deep_recursion, links, rebuilt
from proofcheck.kernel.rules.extended import Value, check_conditions, evaluate
from proofcheck.kernel.translation.core import Core, core_of

from .constants import compares, value_text
from .tables import Table
from .valuation import Scope, Valuation, is_constant, perhaps_not_reached


@dataclass(frozen=True)
class Judgement:
    outcome: str  # "holds", "violated", "undefined", "outside" (a condition is not met) or "unclear"
    link: Term | None = None  # the link that is violated or undefined, or the condition that is not met
    sides: tuple[str, ...] = ()  # of a violated link: exact values or enclosures
    subterm: Term | None = None  # the part that is undefined
    admissible: bool = False  # the conditions are met, though the outcome is "unclear"


def draws(point: Point) -> bool:
    """Whether some variable is drawn from a named law. Only then may an expectation fail to be finite."""
    return any(value.sort == LAW for value in point.values())


def _valuation(core: Core, point: Point, parameters: Iterable[Term] = ()) -> Valuation:
    return Table(core, point, parameters) if core.is_random else Valuation(point, parameters)


class _Clauses:
    """An assumption about all real u is checked at the values u[1], u[2], ... that the point gives."""

    def __init__(self, at: Valuation) -> None:
        self.at, self.sampled = at, False

    def met(self, clause: Term, scope: Scope) -> Term:
        if clause.op != "all" or clause.domain.op != "reals":
            return self.at.met(clause, scope)
        keys = list(takewhile(self.at.point.__contains__, (f"{clause.index}[{k}]" for k in count(1))))
        require(bool(keys), f"the point gives no value to {clause.index}[1]")
        self.sampled = True
        self.at.count_summands(len(keys))
        truths = (self.met(clause.body, scope | {clause.index: self.at.point[key]}) for key in keys)
        return next((truth for truth in truths if truth is not TRUE), TRUE)


@deep_recursion()
def judge(statement: Statement, point: Point) -> Judgement:
    """Every outcome but "unclear" is certain, except that an assumption about all reals is only met at some."""
    try:
        core = core_of(statement)
        at = _valuation(core, point)
        if EXTENDED in statement.conditions:
            check_conditions(core.written)
        clauses, all_are_met = _Clauses(at), True
        for link in _links_of(core.written.conditions):
            if (truth := clauses.met(link, {})) is FALSE:
                return Judgement("outside", link)
            all_are_met &= truth is TRUE
        require(all_are_met, "a condition needs a proof")
    except Rejected:
        return Judgement("unclear")
    try:
        judgement = _judge_claim(statement, core, at)
        require(not clauses.sampled or judgement.outcome == "holds", "sampled conditions refute nothing")
        return judgement
    except Rejected:
        return Judgement("unclear", admissible=not draws(point))


def _links_of(conditions: Iterable[Term]) -> list[Term]:
    return [link for condition in conditions for link in links(condition) if link is not EXTENDED]


def _judge_claim(statement: Statement, core: Core, at: Valuation) -> Judgement:
    """A claim is violated only at a point where all of its sides are defined. It is named as the author wrote it."""
    violated = []
    for written, link in zip(links(statement.claim), links(core.written.claim)):
        try:
            left, right = _sides(link, at, EXTENDED in statement.conditions)
            if not compares(left, link.sign, right):
                violated.append((written, (left, right)))
        except Undefined as error:
            require(not draws(at.point), "it may be undefined on a null set only")
            return Judgement("undefined", written, subterm=at.sources.get(error.term or link, _blamed(error, written)))
    if not violated:
        return Judgement("holds")
    written, sides = violated[0]
    return Judgement("violated", written, tuple(map(value_text, sides)))


def _blamed(error: Undefined, link: Term) -> Term:
    """An empty maximum names itself. For an undefined range, the whole link is named."""
    return error.term if error.term and error.term.operator.binds else link


def _sides(link: Term, at: Valuation, extended: bool) -> list[Value]:
    sides = [at.term(side, {}) for side in link.sides]
    if not all(map(is_constant, sides)):
        for side in filter(is_constant, sides):
            at.check_defined(side)
        raise Unclear("the claim needs a proof")
    return [evaluate(side, context_of(())) if extended else side for side in sides]


@deep_recursion()
def left_to_prove(
    statement: Statement, point: Point, parameters: Iterable[Term] = ()
) -> tuple[list[Term], Term | None]:
    """The conditions that the point does not plainly meet, and the claim, each with the point's values put in.

    They hold no variables but the parameters. The claim is None if it cannot be written out.
    """
    require(EXTENDED not in statement.conditions, "an extended statement is judged at a point without a proof")
    core = core_of(statement)
    with perhaps_not_reached():
        at = _valuation(core, point, parameters)
        conditions = [truth for link in _links_of(core.written.conditions) if (truth := at.met(link, {})) is not TRUE]
    try:
        sides = [at.term(side, {}) for side in core.written.claim.sides]
        require(all(side.op != "list" for side in sides), "a tuple is not a number")
    except Rejected:
        return conditions, None
    return conditions, rebuilt(core.written.claim, sides)
