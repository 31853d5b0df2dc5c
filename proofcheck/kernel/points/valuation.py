"""The value of a term, and the truth of a condition, at a point.

A point's values are put in, and finite binders are written out. A binder over an infinite domain stays, so what comes
back may still need a proof. A tuple comes back as the list of its entries.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from itertools import product

from proofcheck.kernel.algebra.intervals import Unclear
from proofcheck.kernel.algebra.normal import Undefined
from proofcheck.kernel.algebra.signs import NEGATIVE
from proofcheck.kernel.errors import Rejected, require, within
from proofcheck.kernel.evidence import Point
from proofcheck.kernel.goals import evaluated_parts
from proofcheck.kernel.language.conditions import always_defined, negation
from proofcheck.kernel.language.operators import CONDITION, DOMAIN, LAW, REAL
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Term,
    bind,
    call,
    fresh_variable,
    is_binder,
    links,
    rational,
    rebuilt,
    relation,
    subterms,
    written_out,
)

from .constants import compares, rational_value, sign_of_constant

MAX_SUMMANDS = 100_000
MAX_DIMENSION = 64  # of the tuples that are listed, or whose entries are named one by one
Scope = dict[str, Term]  # the values of the bound indices around a term
FORMULA_KEY = re.compile(r"([^\[]+)\[([A-Za-z]\w*(?:, [A-Za-z]\w*)*)\]")  # a key such as f[x], whose value is in x
_EXTREMA = {"maximum": "max", "sup": "max", "minimum": "min", "inf": "min"}


@lru_cache(maxsize=1 << 14)
def is_constant(term: Term) -> bool:
    """Whether it is a number, given by functions of numbers alone."""
    return not term.free and term.operator.scalar and all(map(is_constant, term.args))


def _is_explicit(value: Term) -> bool:
    return all(map(_is_explicit, value.args)) if value.op == "list" else is_constant(value)


def simplest(value: Term) -> Term:
    """The one way to write a rational, or a tuple of them."""
    return rebuilt(value, map(simplest, value.args)) if value.op == "list" else rational(rational_value(value))


def key_of(name: str, indices: Sequence[Term]) -> str:
    return f"{name}[{', '.join(show(simplest(index)) for index in indices)}]" if indices else name


@contextmanager
def perhaps_not_reached() -> Iterator[None]:
    """Around a part that need not have a value, such as the body of a binder whose domain may be empty."""
    try:
        yield
    except Undefined:
        raise Unclear("a part is undefined, and it may not count") from None


class Valuation:
    """Each method raises `Undefined` if there is certainly no value, and another `Rejected` if it cannot tell."""

    def __init__(self, point: Point, parameters: Iterable[Term] = ()) -> None:
        """`parameters` are variables that the point's values may hold, and that stay as they are."""
        self.point, self.parameters = point, {parameter.name: parameter for parameter in parameters}
        self.summands = 0
        self.sources: dict[Term, Term] = {}  # for each constant made here, the term that it came from
        self.formulas: dict[tuple[str, int], tuple[list[str], Term]] = {}
        self._binders: dict[tuple[Term, ...], Term] = {}
        for key, value in point.items():
            if formula := FORMULA_KEY.fullmatch(key):
                names = formula[2].split(", ")
                self.formulas[formula[1], len(names)] = names, value
            self._check_value(value, {*self.parameters, *(names if formula else ())})

    def _check_value(self, value: Term, variables: set[str]) -> None:
        speaks_of_others = any(part.op in ("entry", "space") or part.operator.shorthand for part in subterms(value))
        fits = value.sort in (REAL, LAW) and value.free <= variables and not speaks_of_others
        require(fits, "a point's values are real terms without variables")
        if not value.free and value.sort == REAL:
            with perhaps_not_reached():
                self.check_defined(value)

    def check_defined(self, value: Term) -> None:
        require(_is_explicit(value), "a value is not a plain number")
        for number in value.args if value.op == "list" else ():
            self.check_defined(number)
        if value.op != "list":
            sign_of_constant(value)

    def count_summands(self, more: int) -> None:
        self.summands += more
        within(self.summands, MAX_SUMMANDS, "the number of summands at a point")

    # Terms

    def look_up(self, name: str, indices: Sequence[Term] = ()) -> Term:
        if formula := self.formulas.get((name, len(indices))):
            return self._by_formula(*formula, indices)
        require(all(map(_is_explicit, indices)), f"the point gives no formula for {name}")
        key = key_of(name, indices)
        require(key in self.point and self.point[key].sort == REAL, f"the point gives no value to {key}")
        return self.point[key]

    def _by_formula(self, names: list[str], formula: Term, indices: Sequence[Term]) -> Term:
        """A family has a value at any indices, so a formula that has none there says nothing."""
        with perhaps_not_reached():
            value = self.term(formula, dict(zip(names, indices)))
            if _is_explicit(value):
                self.check_defined(value)
        return self._needing(value, indices)

    def _needing(self, value: Term, parts: Iterable[Term]) -> Term:
        """The value, as a term that is defined only where the parts are."""
        for part in parts:
            if _is_explicit(part):
                self.check_defined(part)
            elif part.op == "list":
                value = self._needing(value, part.args)
            elif not always_defined(part) and part not in evaluated_parts(value):
                value = _arithmetic(call("add", value, ZERO * part))
        return value

    def term(self, term: Term, scope: Scope) -> Term:
        if term.op == "variable":
            return scope.get(term.name) or self.parameters.get(term.name) or self.look_up(term.name)
        if term.op == "ind":
            truth = self.truth(term.argument, scope)
            return ONE if truth is TRUE else ZERO if truth is FALSE else call("ind", truth)
        if is_binder(term):
            key = (term, *(scope.get(name, term) for name in sorted(term.free)))
            if key not in self._binders:
                self._binders[key] = self.aggregate(term, scope)
            return self._binders[key]
        args = [self.term(arg, scope) for arg in term.args]
        if term.op == "entry":
            return self.look_up(term.name, args)
        if term.op in ("at", "length", "append"):
            return self._of_tuple(term, args)
        result = rebuilt(term, args) if term.op == "list" else _arithmetic(rebuilt(term, args))
        self.sources[result] = term
        return result

    def _of_tuple(self, term: Term, args: list[Term]) -> Term:
        whole, last = args[0], args[-1]
        if whole.op != "list" or term.op == "at" and last.free:
            require(not is_constant(whole), "a number has no entries")
            return rebuilt(term, args)
        if term.op == "append":
            return call("list", *whole.args, last)
        if term.op == "length":
            return self._needing(rational(len(whole.args)), whole.args)
        place = rational_value(last)
        require(place.q == 1 and 1 <= place <= len(whole.args), "a tuple has no such entry")
        return self._needing(whole.args[int(place) - 1], whole.args)

    def aggregate(self, binder: Term, scope: Scope) -> Term:
        if (members := self.members(binder.domain, scope)) is None:
            return self._kept(binder, scope)
        values = [self.term(binder.body, scope | {binder.index: member}) for member in members]
        if binder.op == "tuple":
            return call("list", *values)
        require(all(value.op != "list" for value in values), "a tuple is not a number")
        if binder.op in _EXTREMA:
            if not values:
                raise _undefined(binder)
            return call(_EXTREMA[binder.op], *values) if values[1:] else values[0]
        if binder.op == "integral":
            values = [self.weight(binder.domain, member, scope) * value for member, value in zip(members, values)]
        return written_out(binder.op, values)

    def _kept(self, binder: Term, scope: Scope) -> Term:
        """A binder whose domain cannot be listed. One over short tuples of reals becomes one for each entry."""
        domains = [binder.domain]
        is_split = binder.op in ("all", "exists", "sup", "inf") and _holds_vectors(binder.domain)
        if is_split:
            domains = [binder.domain.left] * self._length(binder.domain, scope)
            within(len(domains), MAX_DIMENSION, "the dimension at a point")
        indices: list[Term] = []
        for _ in domains:
            indices.append(fresh_variable("u", *scope.values(), *self.parameters.values(), *indices))
        inner = scope | {binder.index: call("list", *indices) if is_split else indices[0]}
        with perhaps_not_reached():
            body = self.truth(binder.body, inner) if binder.body.sort == CONDITION else self.term(binder.body, inner)
        require(body.op != "list" or binder.op == "tuple", "a tuple is not a number")
        for index, domain in zip(reversed(indices), domains):
            body = bind(binder.op, index.name, self._kept_domain(domain, scope), body)
        return body

    def _kept_domain(self, domain: Term, scope: Scope) -> Term:
        require(domain.op not in ("space", "reals"), "this domain must be listed")
        if domain.op == "subset":
            return self._kept(domain, scope)
        parts = [self._kept_domain(arg, scope) if arg.sort == DOMAIN else self.term(arg, scope) for arg in domain.args]
        return _arithmetic(rebuilt(domain, parts))

    # Domains

    def members(self, domain: Term, scope: Scope) -> list[Term] | None:
        """None if they are too many to list. A named space is 1, 2, ..., up to the size that the point gives it."""
        match domain.op:
            case "range":
                ends = [self.term(end, scope) for end in domain.args]
                return self._range(*ends) if all(map(is_constant, ends)) else None
            case "space":
                size = self.look_up(domain.name, [self.term(index, scope) for index in domain.indices])
                require((number := rational_value(size)).q == 1 and number >= 0, "the size of a set is a whole number")
                return self._range(ONE, size)
            case "tuples" if (entries := self.members(domain.left, scope)) is not None:
                return self._tuples(entries, domain, scope)
            case "subset" if (candidates := self.members(domain.domain, scope)) is not None:
                truths = [self.truth(domain.body, scope | {domain.index: member}) for member in candidates]
                require(all(truth in (TRUE, FALSE) for truth in truths), "it is not plain what a subset holds")
                return [member for member, truth in zip(candidates, truths) if truth is TRUE]
        return None

    def _tuples(self, entries: list[Term], domain: Term, scope: Scope) -> list[Term] | None:
        if not is_constant(self.term(domain.right, scope)) or (length := self._length(domain, scope)) > MAX_DIMENSION:
            return None
        if (size := len(entries) ** length * max(length, 1)) > MAX_SUMMANDS:
            return None
        self.count_summands(size)
        return [call("list", *chosen) for chosen in product(entries, repeat=length)]

    def _range(self, lower: Term, upper: Term) -> list[Term] | None:
        first, last = rational_value(lower), rational_value(upper)
        if first.q != 1 or last.q != 1:
            raise Undefined
        if last - first >= MAX_SUMMANDS:
            return None
        self.count_summands(max(0, int(last - first + 1)))
        return list(map(rational, range(int(first), int(last) + 1)))

    def _length(self, tuples: Term, scope: Scope) -> int:
        length = rational_value(self.term(tuples.right, scope))
        if length.q != 1 or length < 0:
            raise Undefined
        return int(length)

    def weight(self, measure: Term, member: Term, scope: Scope) -> Term:
        weight = self.look_up(measure.name, [*(self.term(index, scope) for index in measure.indices), member])
        require(is_constant(weight) and not sign_of_constant(weight) & NEGATIVE, "a measure's weights are non-negative")
        return weight

    # Conditions

    def truth(self, condition: Term, scope: Scope) -> Term:
        """TRUE, FALSE, or a condition that is true where this one is, and false where it is."""
        match condition.op:
            case "chain" if len(condition.sides) == 2:
                return self.relation(
                    self.term(condition.left, scope), condition.sign, self.term(condition.right, scope)
                )
            case "chain" | "and" | "or":
                parts = links(condition) if condition.op == "chain" else condition.args
                return self.joined("or" if condition.op == "or" else "and", ((part, scope) for part in parts))
            case "integer":
                return self.truth(relation(call("floor", condition.argument), "==", condition.argument), scope)
            case "not":
                truth = self.truth(condition.argument, scope)
                return FALSE if truth is TRUE else TRUE if truth is FALSE else negation(truth)
            case "implies":
                return self._implication(condition, scope)
            case "member":
                value, members = self.term(condition.left, scope), self.members(condition.right, scope)
                if members is None or not _is_explicit(value):
                    return call("member", value, self._kept_domain(condition.right, scope))
                self.check_defined(value)
                return TRUE if any(self.relation(value, "==", member) is TRUE for member in members) else FALSE
            case "all" | "exists":
                if (members := self.members(condition.domain, scope)) is None:
                    return self._kept(condition, scope)
                each = ((condition.body, scope | {condition.index: member}) for member in members)
                return self.joined("and" if condition.op == "all" else "or", each)
        raise Rejected("not a condition that a point can meet")

    def relation(self, left: Term, sign: str, right: Term) -> Term:
        if "list" in (left.op, right.op) and _is_explicit(left) and _is_explicit(right):
            require(left.op == right.op and sign in ("==", "!="), "a tuple is only equal or unequal to another")
            self.check_defined(call("list", left, right))
            pairs = zip(left.args, right.args)
            same = len(left.args) == len(right.args) and all(self.relation(a, "==", b) is TRUE for a, b in pairs)
            return TRUE if same == (sign == "==") else FALSE
        require(sign in ("==", "!=") or "list" not in (left.op, right.op), "tuples have no order")
        if is_constant(left) and is_constant(right):
            return TRUE if compares(left, sign, right) else FALSE
        return relation(left, sign, right)

    def joined(self, op: str, parts: Iterable[tuple[Term, Scope]]) -> Term:
        """One false part settles an `and`, and one true part an `or`, even if another is undefined."""
        settling, neutral = (FALSE, TRUE) if op == "and" else (TRUE, FALSE)
        unsettled, undefined = [], None
        for part, scope in parts:
            try:
                truth = self.truth(part, scope)
            except Undefined as error:
                undefined = undefined or error
                continue
            if truth is settling:
                return settling
            unsettled += [truth] if truth is not neutral else []
        if undefined:
            raise Unclear("a part is undefined, and it may not count") if unsettled else undefined
        return call(op, *unsettled) if unsettled[1:] else unsettled[0] if unsettled else neutral

    def met(self, condition: Term, scope: Scope) -> Term:
        """As `truth`, but FALSE if it is undefined."""
        with suppress(Undefined):
            return self.truth(condition, scope)
        return FALSE

    def _implication(self, implication: Term, scope: Scope) -> Term:
        guard = self.met(implication.guard, scope)
        if guard in (TRUE, FALSE):
            return self.truth(implication.consequence, scope) if guard is TRUE else TRUE
        # This asks for more than the implication does, where the guard is undefined. That may be a formula's fault.
        with perhaps_not_reached():
            return call("or", negation(guard), self.truth(implication.consequence, scope))


def _arithmetic(term: Term) -> Term:
    require(all(arg.op != "list" for arg in term.args), "a tuple is not a number")
    return term


def _holds_vectors(domain: Term) -> bool:
    return domain.op == "tuples" and domain.left.op == "interval"


def _undefined(term: Term) -> Undefined:
    error = Undefined()
    error.term = term
    return error
