"""A statement at one exact point."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, takewhile

from flint import ctx, fmpq

from .algebra.context import context_of
from .algebra.intervals import Encloser, Unclear, ball
from .algebra.normal import Undefined
from .algebra.ranges import PRECISIONS
from .algebra.signs import ALLOWED, NEGATIVE, NULL, POSITIVE, among
from .errors import Rejected, require, within
from .evidence import Point
from .language.operators import REAL
from .language.printer import show
from .language.terms import (
    EXTENDED,
    Statement,
    Term,
    call,
    deep_recursion,
    is_aggregate,
    is_finite_aggregate,
    is_scalar,
    links,
    rational,
    relation,
    subterms,
    written_out,
)
from .rules.extended import INFINITY, Value, check_conditions, evaluate, infinite_gap

MAX_SUMMANDS = 100_000
Indices = dict[str, Term]  # the values of the bound indices in scope


@dataclass(frozen=True)
class Judgement:
    outcome: str  # "holds", "violated", "undefined", "outside" (a condition is not met) or "unclear"
    link: Term | None = None  # the link that is violated or undefined, or the condition that is not met
    sides: tuple[str, ...] = ()  # of a violated link: exact values or enclosures
    subterm: Term | None = None  # the part that is undefined


def sign_of_constant(term: Term) -> int:
    """The possible signs of a term without variables. Raises `Undefined` if it certainly has no value."""
    for bits in PRECISIONS:
        with ctx.workprec(2 * bits), suppress(Unclear):
            low, high = Encloser({})(term)
            if low > 0:
                return POSITIVE
            if high < 0:
                return NEGATIVE
            if low == high:
                return NULL
        if bits == PRECISIONS[1]:  # probably a tie, which only algebra can settle; it tries the higher precisions too
            context = context_of(())
            try:
                return context.sign(context.normal(term).top)
            except Undefined:
                raise
            except Rejected:
                continue
    raise Unclear("the value is not known to be defined")


def value_text(value: Value) -> str:
    """A short exact value, or else an enclosure."""
    if not isinstance(value, Term):
        return "inf" if value == INFINITY else "-inf"
    with suppress(Rejected):
        number = context_of(()).normal(value).number if value.size < 2000 else None
        if number is not None and number.height_bits() < 70:
            return str(number)
    for bits in PRECISIONS:
        with ctx.workprec(2 * bits):
            enclosure = ball(Encloser({}, where_defined=True)(value))
            if enclosure.rel_accuracy_bits() > 100:
                break
    return str(enclosure.str(25)).replace("±", "+/-")  # the host may have asked flint for Unicode


def _rational_value(term: Term) -> fmpq:
    if (number := context_of(()).normal(term).number) is None:
        raise Unclear("an index is not plainly rational")
    return number


class _AtPoint:
    """Puts a point's values into terms and writes their binders out, which leaves terms without variables."""

    def __init__(self, point: Point) -> None:
        self.point = point
        self.summands = 0
        self.sampled = False  # whether a clause about all reals was checked, which can only be at some of them
        self.sources: dict[Term, Term] = {}  # for each constant made here, the term that it came from
        for value in point.values():
            is_constant = value.sort == REAL and not value.free and is_scalar(value)
            require(is_constant, "a point's values are real terms without variables")
            try:
                sign_of_constant(value)
            except Undefined:
                raise Rejected("a point's values are defined") from None

    def look_up(self, name: str, indices: Sequence[Term] = ()) -> Term:
        key = name
        if indices:
            key += f"[{', '.join(show(rational(_rational_value(index))) for index in indices)}]"
        require(key in self.point, f"the point gives no value to {key}")
        return self.point[key]

    def count_summands(self, more: int) -> None:
        self.summands += more
        within(self.summands, MAX_SUMMANDS, "the number of summands at a point")

    def members(self, domain: Term, scope: Indices) -> Iterator[Term]:
        """At a point, a named space is 1, 2, ..., up to the size that the point gives it."""
        if domain.op == "range":
            first, last = (_rational_value(self.constant(end, scope)) for end in (domain.lower, domain.upper))
            if first.q != 1 or last.q != 1:
                raise Undefined
        else:
            first, last = 1, _rational_value(self.look_up(domain.name, self.indices(domain, scope)))
            require(last.q == 1 and last >= 0, "the size of a set is a whole number")
        self.count_summands(max(0, int(last - first + 1)))
        return map(rational, range(int(first), int(last) + 1))

    def samples(self, name: str) -> list[Term]:
        """The values u[1], u[2], ... at which an assumption about all real u is checked."""
        keys = list(takewhile(self.point.__contains__, (f"{name}[{k}]" for k in count(1))))
        require(bool(keys), f"the point gives no value to {name}[1]")
        self.sampled = True
        self.count_summands(len(keys))
        return [self.point[key] for key in keys]

    def weight(self, measure: Term, member: Term, scope: Indices) -> Term:
        weight = self.look_up(measure.name, [*self.indices(measure, scope), member])
        require(not sign_of_constant(weight) & NEGATIVE, "a measure's weights are non-negative")
        return weight

    def indices(self, symbol: Term, scope: Indices) -> list[Term]:
        return [self.constant(index, scope) for index in symbol.indices]

    def constant(self, term: Term, scope: Indices) -> Term:
        """The term at the point."""
        if term.op == "variable":
            return scope.get(term.name) or self.look_up(term.name)
        if term.op == "entry":
            return self.look_up(term.name, self.indices(term, scope))
        if is_aggregate(term):
            return written_out(term.op, [self.term_of(term, i, scope) for i in self.members(term.domain, scope)])
        result = Term(term.op, tuple([self.constant(arg, scope) for arg in term.args]), term.label)
        self.sources[result] = term
        return result

    def term_of(self, aggregate: Term, member: Term, scope: Indices) -> Term:
        """What one member contributes: to an integral, with its weight."""
        inner = scope | {aggregate.index: member}
        if is_finite_aggregate(aggregate):
            return self.constant(aggregate.body, inner)
        return self.weight(aggregate.domain, member, scope) * self.constant(aggregate.body, inner)

    def holds(self, link: Term, scope: Indices, extended: bool = False) -> bool:
        """Raises `Undefined`, or `Rejected` if it cannot tell."""
        if link.op == "all":
            members = self.samples(link.index) if link.domain.op == "reals" else self.members(link.domain, scope)
            return all(self.holds(link.body, scope | {link.index: member}) for member in members)
        if link.op == "implies":
            # Samples can show that a condition on all the reals fails, but not that it holds, as a guard must.
            require(all(part.op != "reals" for part in subterms(link.guard)), "a guard is never sampled")
            return not self.meets(link.guard, scope) or self.holds(link.consequence, scope)
        if link.op == "integer":
            return self.holds(relation(call("floor", link.argument), "==", link.argument), scope)
        require(link.op == "chain" and len(link.sides) == 2, "not a condition that a point can meet")
        signs, allowed = _signs_of_gap(*self.sides(link, scope, extended)), ALLOWED[link.sign]
        if signs & allowed and not among(signs, allowed):
            raise Unclear("the sides are too close to compare")
        return among(signs, allowed)

    def meets(self, condition: Term, scope: Indices) -> bool:
        """Whether it is defined and true."""
        with suppress(Undefined):
            return self.holds(condition, scope)
        return False

    def sides(self, link: Term, scope: Indices, extended: bool) -> list[Value]:
        sides = [self.constant(side, scope) for side in link.sides]
        return [evaluate(side, context_of(())) if extended else side for side in sides]


def _signs_of_gap(left: Value, right: Value) -> int:
    if isinstance(left, Term) and isinstance(right, Term):
        return sign_of_constant(left - right)
    for side in (left, right):
        if isinstance(side, Term):
            sign_of_constant(side)  # the finite side must be defined
    return infinite_gap(left, right)


@deep_recursion()
def judge(statement: Statement, point: Point) -> Judgement:
    """Every outcome but "unclear" is certain, except that an assumption about all reals is only met at some."""
    try:
        at = _AtPoint(point)
        if EXTENDED in statement.conditions:
            check_conditions(statement)
        judgement = _unmet_condition(statement, at) or _judge_claim(statement, at)
        require(not at.sampled or judgement.outcome in ("holds", "outside"), "sampled conditions refute nothing")
        return judgement
    except Rejected:
        return Judgement("unclear")


def _unmet_condition(statement: Statement, at: _AtPoint) -> Judgement | None:
    for condition in statement.conditions:
        for link in links(condition):
            if link is not EXTENDED and not at.meets(link, {}):
                return Judgement("outside", link)
    return None


def _judge_claim(statement: Statement, at: _AtPoint) -> Judgement:
    """A claim is violated only at a point where all of its sides are defined."""
    extended = EXTENDED in statement.conditions
    violated = []
    for link in links(statement.claim):
        try:
            if not at.holds(link, {}, extended):
                violated.append(link)
        except Undefined as error:
            return Judgement("undefined", link, subterm=at.sources.get(error.term or link, link))
    if not violated:
        return Judgement("holds")
    return Judgement("violated", violated[0], tuple(map(value_text, at.sides(violated[0], {}, extended))))
