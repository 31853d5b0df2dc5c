"""A statement at one exact point."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, takewhile

from flint import ctx, fmpq

from .algebra.context import PRECISIONS, context_of
from .algebra.intervals import Encloser, Unclear, ball
from .algebra.normal import Undefined
from .algebra.signs import ALLOWED, ANY, NEGATIVE, NULL, POSITIVE, among
from .errors import Rejected, require, within
from .evidence import Point
from .language.printer import show
from .language.terms import EXTENDED, Statement, Term, call, deep_recursion, links, rational, relation, subterms, total
from .rules.extended import check_conditions, evaluate, infinite_gap

MAX_SUMMANDS = 100_000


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
            if low > 0 or high < 0 or low == high:
                return POSITIVE if low > 0 else NEGATIVE if high < 0 else NULL
        if bits == PRECISIONS[1]:  # probably a tie, which only algebra can settle
            context = context_of(())
            try:
                return context.sign(context.normal(term).top)
            except Undefined:
                raise
            except Rejected:
                continue
    raise Unclear("the value is not known to be defined")


def value_text(term: Term) -> str:
    """A short exact value, or else an enclosure."""
    with suppress(Rejected):
        number = context_of(()).normal(term).number if term.size < 2000 else None
        if number is not None and number.height_bits() < 70:
            return str(number)
    for bits in PRECISIONS:
        with ctx.workprec(2 * bits):
            value = ball(Encloser({}, where_defined=True)(term))
            if value.rel_accuracy_bits() > 100:
                break
    return str(value.str(25))


class Grounder:
    """Puts a point's values into terms, and writes sums out, which leaves terms without variables."""

    def __init__(self, point: Point) -> None:
        self.point, self.summands = point, 0
        self.sampled = False  # whether a clause about all reals was checked, which can only be at some of them
        self.sources: dict[Term, Term] = {}
        for value in point.values():
            closed = all(part.op not in ("variable", "entry", "sum", "integral") for part in subterms(value))
            require(closed and value.sort == "r", "a point's values are real terms without variables")
            try:
                sign_of_constant(value)
            except Undefined:
                raise Rejected("a point's values are defined") from None

    def value(self, name: str, indices: list[Term]) -> Term:
        key = f"{name}[{', '.join(show(rational(self.exact(index))) for index in indices)}]" if indices else name
        require(key in self.point, f"the point gives no value to {key}")
        return self.point[key]

    def exact(self, term: Term) -> fmpq:
        if (number := context_of(()).normal(term).number) is None:
            raise Unclear("an index is not plainly rational")
        return number

    def members(self, binder: Term, scope: dict[str, Term]) -> Iterator[tuple[Term | None, dict[str, Term]]]:
        """For each member of a binder's domain: its weight if it is integrated over, and the scope inside."""
        domain = binder.args[0]
        ends = [self.ground(arg, scope) for arg in domain.args]
        first, last = map(self.exact, ends if domain.op == "range" else [rational(1), self.value(domain.label, ends)])
        if domain.op == "range" and (first.q != 1 or last.q != 1):
            raise Undefined
        require(last.q == 1 and (domain.op == "range" or last >= 0), "the size of a set is a whole number")
        self.summands += max(0, int(last - first + 1))
        within(self.summands, MAX_SUMMANDS, "the number of summands at a point")
        for member in map(rational, range(int(first), int(last) + 1)):
            weight = self.value(domain.label, [*ends, member]) if binder.op == "integral" else None
            require(weight is None or not sign_of_constant(weight) & NEGATIVE, "a measure's weights are non-negative")
            yield weight, scope | {binder.label: member}

    def ground(self, term: Term, scope: dict[str, Term]) -> Term:
        if term.op == "variable":
            return scope.get(term.label) or self.value(term.label, [])
        if term.op in ("sum", "integral"):
            values = [(weight, self.ground(term.args[1], inner)) for weight, inner in self.members(term, scope)]
            return total([value if weight is None else weight * value for weight, value in values])
        args = [self.ground(arg, scope) for arg in term.args]
        if term.op == "entry":
            return self.value(term.label, args)
        self.sources[result := Term(term.op, tuple(args), term.label)] = term
        return result

    def holds(self, link: Term, scope: dict[str, Term], extended: bool = False) -> bool:
        """Raises `Undefined`, or `Rejected` if it cannot tell."""
        if link.op == "all" and link.args[0].op == "reals":
            return all(self.holds(link.args[1], scope | {link.label: value}) for value in self.samples(link.label))
        if link.op == "implies":
            return not self.meets(link.args[0], scope) or self.holds(link.args[1], scope)
        if link.op == "all":
            return all(self.holds(link.args[1], inner) for _, inner in self.members(link, scope))
        if link.op == "integer":
            return self.holds(relation(call("floor", link.args[0]), "==", link.args[0]), scope)
        require(link.op == "chain" and len(link.args) == 2, "not a condition that a point can meet")
        left, right = self.sides(link, scope, extended)
        if isinstance(left, Term) and isinstance(right, Term):
            signs = sign_of_constant(left - right)
        else:
            signs = infinite_gap(left, right)
            for side in (left, right):
                if isinstance(side, Term):
                    sign_of_constant(side)  # the finite side must be defined
        allowed = ALLOWED[link.label[0]]
        if not among(signs, allowed) and not among(signs, ANY & ~allowed):
            raise Unclear("the sides are too close to compare")
        return among(signs, allowed)

    def meets(self, link: Term, scope: dict[str, Term]) -> bool:
        with suppress(Undefined):
            return self.holds(link, scope)
        return False

    def samples(self, name: str) -> list[Term]:
        """The values u[1], u[2], ... at which an assumption about all real u is checked."""
        keys = list(takewhile(self.point.__contains__, (f"{name}[{k}]" for k in count(1))))
        require(bool(keys), f"the point gives no value to {name}[1]")
        self.sampled, self.summands = True, self.summands + len(keys)
        within(self.summands, MAX_SUMMANDS, "the number of summands at a point")
        return [self.point[key] for key in keys]

    def sides(self, link: Term, scope: dict[str, Term], extended: bool) -> list[Term | int]:
        sides = [self.ground(side, scope) for side in link.args]
        return [evaluate(side, context_of(())) if extended else side for side in sides]


@deep_recursion()
def judge(statement: Statement, point: Point) -> Judgement:
    """Every outcome but "unclear" is certain, except that an assumption about all reals is only met at some."""
    try:
        grounder = Grounder(point)
        if EXTENDED in statement.conditions:
            check_conditions(statement)
        judgement = _unmet(statement, grounder) or _judge_claim(statement, grounder)
        require(not grounder.sampled or judgement.outcome in ("holds", "outside"), "sampled conditions refute nothing")
        return judgement
    except Rejected:
        return Judgement("unclear")


def _unmet(statement: Statement, grounder: Grounder) -> Judgement | None:
    for link in (link for condition in statement.conditions if condition is not EXTENDED for link in links(condition)):
        if not grounder.meets(link, {}):
            return Judgement("outside", link)
    return None


def _judge_claim(statement: Statement, grounder: Grounder) -> Judgement:
    """A claim is violated only at a point where all of its sides are defined."""
    extended, outcomes = EXTENDED in statement.conditions, {}
    for link in links(statement.claim):
        try:
            outcomes[link] = grounder.holds(link, {}, extended)
        except Undefined as error:
            return Judgement("undefined", link, subterm=grounder.sources.get(error.term or link, link))
    for link, holds in outcomes.items():
        if not holds:
            sides = grounder.sides(link, {}, extended)
            return Judgement(
                "violated", link, tuple(value_text(s) if isinstance(s, Term) else "-inf"[s > 0 :] for s in sides)
            )
    return Judgement("holds")
