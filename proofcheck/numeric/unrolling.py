"""Binders written out at fixed sizes, with an unknown for each entry of a family.

A tuple becomes the list of its entries. An unknown whose value must be known now, as that of an index must, is pinned
to a small number that the conditions so far allow.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import product
from random import Random
from typing import TypeVar

from flint import fmpq

from proofcheck.kernel.errors import Rejected, require, within
from proofcheck.kernel.evidence import Point
from proofcheck.kernel.language.conditions import always_defined, inside, negation
from proofcheck.kernel.language.functions import HALF, literal
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Statement,
    Term,
    call,
    is_aggregate,
    links,
    rational,
    rebuilt,
    relation,
    substitute,
    subterms,
    variable,
    written_out,
)
from proofcheck.kernel.points.valuation import FORMULA_KEY
from proofcheck.symbolic.simplify import folded

from .driver import EXTREMA
from .with_arb import constant

T = TypeVar("T")
Scope = dict[str, Term]  # the values of the bound indices around a term

NO_VALUE = ONE / ZERO
UNDEFINED = relation(NO_VALUE, ">", 0)
PINS = [
    *map(rational, (0, 1, 2, 3, -1, 4, 5, 6, 7)),
    HALF,
    rational(fmpq(3, 2)),
    rational(-2),
    rational(10),
    rational(100),
]
# Into an interval that is only sampled.
STEPS = [rational(fmpq(text)) for text in ("1", "1/2", "3", "1/10", "10", "1/100000", "40", "200")]


class NotFinite(Rejected):
    """A binder runs over a domain that cannot be listed."""


class Choices:
    """Answers to the questions that a statement leaves open. These are the plainest: each option in its turn."""

    def pick(self, options: Sequence[T], turn: int = 0) -> T:
        return options[turn % len(options)]


class RandomChoices(Choices):
    def __init__(self, random: Random) -> None:
        self.random = random

    def pick(self, options: Sequence[T], turn: int = 0) -> T:
        return self.random.choice(options)


def formulas_in(point: Point) -> dict[tuple[str, int], tuple[list[str], Term]]:
    """The families that a point gives by keys such as f[x]: by name and number of indices, those and the formula."""
    found = [(match[1], match[2].split(", "), point[key]) for key in point if (match := FORMULA_KEY.fullmatch(key))]
    return {(name, len(indices)): (indices, formula) for name, indices, formula in found}


@lru_cache(maxsize=1 << 13)
def decided(condition: Term) -> Term:
    """TRUE or FALSE for a written-out condition that is plainly so, and otherwise the condition."""
    if condition.op == "chain" and condition.left is condition.right and always_defined(condition.left):
        return TRUE if condition.sign in ("==", "<=", ">=") else FALSE
    if condition.free:
        return condition
    truth = constant(condition)
    return TRUE if truth == 1 else FALSE if truth == 0 else condition


def joined(op: str, parts: Iterable[Term]) -> Term:
    """An `and` or an `or`. It takes no more parts once one has settled it."""
    settling, neutral = (FALSE, TRUE) if op == "and" else (TRUE, FALSE)
    unsettled: dict[Term, None] = {}
    for part in parts:
        if part is settling:
            return settling
        if part is not neutral:
            unsettled[part] = None
    return call(op, *unsettled) if len(unsettled) > 1 else next(iter(unsettled), neutral)


def compared(left: Term, sign: str, right: Term) -> Term:
    if "list" not in (left.op, right.op):
        return decided(relation(left, sign, right))
    require(left.op == right.op and sign in ("==", "!="), "a tuple is only equal or unequal to another")
    if len(left.args) != len(right.args):
        return FALSE if sign == "==" else TRUE
    return joined("and" if sign == "==" else "or", (compared(a, sign, b) for a, b in zip(left.args, right.args)))


class Unroller:
    """Each method raises `Rejected` if there would be too many summands, and `NotFinite` if there is no end to them."""

    def __init__(self, statement: Statement, shape: Point, limit: int, choices: Choices) -> None:
        """`shape` gives sizes, indices, and any formulas for families."""
        self.sizes, self.limit, self.count, self.choices = shape, limit, 0, choices
        self.formulas = formulas_in(shape)
        self.fixed = {name: value for name, value in shape.items() if name in statement.free}
        self.shape = self.fixed | {key: value for key, value in shape.items() if FORMULA_KEY.fullmatch(key)}
        parts = subterms(*statement.conditions, statement.claim)
        names = [part.name for part in parts if part.op == "variable" and part.name in statement.free]
        self.keys = {name: name for name in names if name not in shape}  # for each unknown, its key in a point
        self.stem = "x" + "_" * max(map(len, statement.free), default=0)  # longer than any variable's name
        self.unknowns: dict[str, Term] = {}  # by key
        self.tuples: dict[str, Term] = {}  # the variables that are tuples, as lists of unknowns
        self.weights: list[Term] = []
        self.given: dict[Term, None] = {}  # the conditions so far
        self.pinned: dict[str, Term] = {}
        self.sampling = False  # a condition on infinitely many values is taken at a few
        self.steps = STEPS
        self._turns: Counter[str] = Counter()
        self._listed: dict[tuple[Term, ...], list[Term] | None] = {}

    def count_summands(self, more: int) -> None:
        self.count += more
        within(self.count, self.limit, "the number of summands")

    # Unknowns

    def unknown(self, key: str) -> Term:
        if key not in self.unknowns:
            self.unknowns[key] = variable(f"{self.stem}{len(self.unknowns)}")
            self.keys[self.unknowns[key].name] = key
        return self.unknowns[key]

    def key(self, name: str, indices: Sequence[Term]) -> str:
        return f"{name}[{', '.join(show(self.exact(index)) for index in indices)}]" if indices else name

    def entry(self, name: str, indices: Sequence[Term]) -> Term:
        if formula := self.formulas.get((name, len(indices))):
            return self.term(formula[1], self.fixed | dict(zip(formula[0], indices)))
        return self.unknown(self.key(name, indices))

    def exact(self, term: Term) -> Term:
        """A rational, or a list of them, in its one spelling."""
        if term.op == "list":
            return rebuilt(term, map(self.exact, term.args))
        value = literal(term)
        if value is None:
            value = literal(folded(term, {name: self.pin(name) for name in self.keys if name in term.free}))
        require(value is not None, "an index is not plainly rational")
        return rational(value)

    def pin(self, name: str, options: Sequence[Term] = PINS) -> Term:
        if name not in self.pinned:
            about = [link for link in self.given if name in link.free and link.free - {name} <= self.pinned.keys()]
            allowed = [
                value
                for value in options
                if all(decided(substitute(link, self.pinned | {name: value})) is not FALSE for link in about)
            ]
            require(bool(allowed), "no small number meets the conditions on an index")
            self.pinned[name] = self.choose_value(name, allowed)
        return self.pinned[name]

    def choose_value(self, name: str, allowed: Sequence[Term]) -> Term:
        family = self.keys[name].partition("[")[0]
        self._turns[family] += 1
        return self.choices.pick(allowed[:3], self._turns[family] - 1)

    # Domains

    def members(self, domain: Term, scope: Scope) -> list[Term] | None:
        """None if the domain is undefined, as a range is whose ends are not whole."""
        if domain.op == "range":
            return self._range(*(self.term(end, scope) for end in domain.args))
        if domain.op == "space":
            require(domain.name in self.sizes, "the outcomes are not listed")
            key = self.key(domain.name, [self.term(index, scope) for index in domain.indices])
            return self._range(ONE, self.shape.setdefault(key, self.sizes[domain.name]))
        if domain.op not in ("tuples", "subset"):
            raise NotFinite("a point cannot list this domain")
        if (place := (domain, *(scope.get(name, domain) for name in sorted(domain.free)))) not in self._listed:
            self._listed[place] = self._tuples(domain, scope) if domain.op == "tuples" else self._subset(domain, scope)
        self.count_summands(len(self._listed[place] or ()))
        return self._listed[place]

    def _range(self, lower: Term, upper: Term) -> list[Term] | None:
        first, last = (literal(self.exact(end)) for end in (lower, upper))
        assert first is not None and last is not None
        if first.q != 1 or last.q != 1:
            return None
        self.count_summands(max(0, int(last - first + 1)))
        return list(map(rational, range(int(first), int(last) + 1)))

    def _length(self, tuples: Term, scope: Scope) -> int | None:
        length = self.exact(self.term(tuples.right, scope))
        if length.op != "number":
            return None
        within(int(length.value), 100, "the length of the tuples")
        return int(length.value)

    def _tuples(self, domain: Term, scope: Scope) -> list[Term] | None:
        entries, length = self.members(domain.left, scope), self._length(domain, scope)
        if entries is None or length is None:
            return None
        within(self.count + len(entries) ** length, self.limit, "the number of summands")
        return [call("list", *chosen) for chosen in product(entries, repeat=length)]

    def _subset(self, domain: Term, scope: Scope) -> list[Term] | None:
        if (candidates := self.members(domain.domain, scope)) is None:
            return None
        truths = [self.settled(self.truth(domain.body, scope | {domain.index: member})) for member in candidates]
        if not all(truth in (TRUE, FALSE) for truth in truths):
            return None
        return [member for member, truth in zip(candidates, truths) if truth is TRUE]

    def settled(self, truth: Term) -> Term:
        """With its unknowns pinned."""
        if not truth.free:
            return truth
        return decided(substitute(truth, {name: self.pin(name) for name in self.keys if name in truth.free}))

    def scopes(self, binder: Term, scope: Scope) -> list[Scope] | None:
        """The scope inside a binder, for each member of its domain."""
        members = self.members(binder.domain, scope)
        return None if members is None else [scope | {binder.index: member} for member in members]

    # Terms

    def term(self, term: Term, scope: Scope) -> Term:
        if not term.args:
            return (scope.get(term.name) or self.tuples.get(term.name, term)) if term.op == "variable" else term
        if term.op == "ind":
            truth = self.truth(term.argument, scope)
            return ONE if truth is TRUE else ZERO if truth is FALSE else call("ind", truth)
        if is_aggregate(term):
            return self.aggregate(term, scope)
        args = [self.term(arg, scope) for arg in term.args]
        if term.op == "entry":
            return self.entry(term.name, args)
        return self._of_tuple(term.op, args) if term.op in ("at", "length", "append") else self.applied(term, args)

    def applied(self, term: Term, args: list[Term]) -> Term:
        return Term(term.op, tuple(args), term.label)

    def _of_tuple(self, op: str, args: list[Term]) -> Term:
        whole, last = args[0], args[-1]
        require(whole.op == "list", "a number has no entries")
        if op != "at":
            return call("list", *whole.args, last) if op == "append" else rational(len(whole.args))
        place = self.exact(last)
        require(place.op == "number" and 1 <= place.value <= len(whole.args), "a tuple has no such entry")
        return whole.args[int(place.value) - 1]

    def aggregate(self, binder: Term, scope: Scope) -> Term:
        if (scopes := self.scopes(binder, scope)) is None:
            return NO_VALUE
        values = [self._contribution(binder, scope, inner) for inner in scopes]
        if binder.op == "tuple":
            return call("list", *values)
        return self.gathered(binder.op, values)

    def gathered(self, op: str, values: list[Term]) -> Term:
        if op not in EXTREMA:
            return written_out(op, values)
        values = list(dict.fromkeys(values))
        return call(EXTREMA[op], *values) if values[1:] else values[0] if values else NO_VALUE

    def _contribution(self, binder: Term, outer: Scope, inner: Scope) -> Term:
        """Of one member: the body there, times its weight if the domain is a measure."""
        if binder.op != "integral":
            return self.term(binder.body, inner)
        measure = binder.domain
        weight = self.entry(measure.name, [*(self.term(arg, outer) for arg in measure.indices), inner[binder.index]])
        self.weights.append(weight)
        return weight * self.term(binder.body, inner)

    # Conditions

    def truth(self, condition: Term, scope: Scope) -> Term:
        """TRUE, FALSE, or relations joined by `and` and `or`."""
        match condition.op:
            case "chain" if len(condition.sides) == 2:
                return self.compared(
                    self.term(condition.left, scope), condition.sign, self.term(condition.right, scope)
                )
            case "chain":
                return joined("and", (self.truth(link, scope) for link in links(condition)))
            case "and" | "or":
                return joined(condition.op, (self.truth(part, scope) for part in condition.args))
            case "integer":
                return self.truth(relation(call("floor", condition.argument), "==", condition.argument), scope)
            case "not":
                truth = self.truth(condition.argument, scope)
                return FALSE if truth is TRUE else TRUE if truth is FALSE else negation(truth)
            case "implies":
                guard = self.truth(condition.guard, scope)
                if guard is not TRUE and not guard.free:  # it is false or undefined
                    return TRUE
                consequence = self.truth(condition.consequence, scope)
                return consequence if guard is TRUE else joined("or", [negation(guard), consequence])
            case "member":
                parts = self._membership(self.term(condition.left, scope), condition.right, scope)
                return joined("and", (self.truth(part, {}) for part in parts))
            case "all" | "exists":
                if (scopes := self.scopes(condition, scope)) is None:
                    return UNDEFINED
                each = (self.truth(condition.body, inner) for inner in scopes)
                return joined("and" if condition.op == "all" else "or", each)
        raise Rejected("not a condition that a point can meet")

    def compared(self, left: Term, sign: str, right: Term) -> Term:
        return compared(left, sign, right)

    def _membership(self, value: Term, domain: Term, scope: Scope) -> Iterator[Term]:
        """The written-out conditions which say that a value is in a domain."""
        if domain.op == "subset":
            yield from self._membership(value, domain.domain, scope)
            yield from self.conditions(domain.body, scope | {domain.index: value})
        elif domain.op == "tuples":
            fits = value.op == "list" and len(value.args) == self._length(domain, scope)
            for entry in value.args if fits else ():
                yield from self._membership(entry, domain.left, scope)
            yield TRUE if fits else FALSE
        elif domain.op == "space":
            yield from inside(value, call("range", ONE, len(self.members(domain, scope) or ())))
        else:
            yield from inside(value, rebuilt(domain, (self.term(end, scope) for end in domain.args)))

    def declare_tuple(self, name: str, domain: Term) -> None:
        """A variable that is said to lie in a set of tuples gets an unknown for each entry."""
        if self.keys.pop(name, None):
            self.tuples[name] = self._arbitrary(name, domain)

    def _arbitrary(self, key: str, domain: Term) -> Term:
        if domain.op == "subset":
            return self._arbitrary(key, domain.domain)
        if domain.op != "tuples":
            return self.unknown(key)
        length = self._length(domain, self.fixed) or 0
        self.count_summands(length)
        return call("list", *(self._arbitrary(f"{key}[{k + 1}]", domain.left) for k in range(length)))

    def conditions(self, condition: Term, scope: Scope) -> Iterator[Term]:
        """Relations, alternatives and `integer`s, which together say the same."""
        if condition.op == "and" or condition.op == "chain" and len(condition.sides) > 2:
            for link in links(condition):
                yield from self.conditions(link, scope)
        elif condition.op == "all":
            yield from self._for_each(condition, scope)
        elif condition.op == "implies":
            guard = self.truth(condition.guard, scope)
            for link in self.conditions(condition.consequence, scope) if guard is TRUE or guard.free else ():
                yield link if guard is TRUE else joined("or", [negation(guard), link])
        elif condition.op == "member":
            yield from self._membership(self.term(condition.left, scope), condition.right, scope)
        elif condition.op in ("chain", "integer") and (link := self.term(condition, scope)).left.op != "list":
            yield link
        else:
            truth = self.truth(condition, scope)
            yield from truth.args if truth.op == "and" else [truth]

    def _for_each(self, condition: Term, scope: Scope) -> Iterator[Term]:
        if self.formulas and condition.domain.op == "interval":
            raise NotFinite("a formula is chosen to meet such conditions")
        if self.sampling and condition.domain.op in ("interval", "onwards"):
            scopes: list[Scope] | None = [
                scope | {condition.index: value} for value in self._samples(condition.domain, scope)
            ]
        else:
            scopes = self.scopes(condition, scope)
        if scopes is None:
            yield UNDEFINED
        for inner in scopes or ():
            yield from self.conditions(condition.body, inner)

    def _samples(self, domain: Term, scope: Scope) -> list[Term]:
        """A few members of an interval, or the first of a..oo."""
        self.count_summands(len(self.steps))
        ends = [self.term(end, scope) for end in domain.args]
        if domain.op == "onwards":
            return [folded(ends[0] + k) for k in range(4)]
        finite = [end for end in ends if end.op not in ("infinity", "minus_infinity")]
        closed = [end for end, sign in zip(ends, domain.signs) if sign == "<="]
        if len(finite) == 2:
            return closed + [ends[0] + (ends[1] - ends[0]) * folded(step / (step + 1)) for step in self.steps]
        if finite:
            return closed + [folded(ends[0] + step if finite[0] is ends[0] else ends[1] - step) for step in self.steps]
        return [ZERO, *self.steps, *(folded(-step) for step in self.steps)]
