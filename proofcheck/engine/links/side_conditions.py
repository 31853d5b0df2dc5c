"""The conditions that nobody writes: a symbol is positive, a count is 1, 2, 3, ..., and both sides have a value.

They depend on the link's terms and not on its sign, so a link and its negation are tried under the same ones.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from flint import fmpq

from proofcheck.certificate.schema import PROVIDED
from proofcheck.kernel.goals import defined
from proofcheck.kernel.language.conditions import conjunction, inside
from proofcheck.kernel.language.functions import literal
from proofcheck.kernel.language.terms import (
    ONE,
    ZERO,
    Statement,
    Term,
    call,
    links,
    rebuilt,
    relation,
    subterms,
    variable,
)
from proofcheck.kernel.translation.names import RANDOM_KINDS, Kinds
from proofcheck.kernel.translation.orders import has_order
from proofcheck.prove.sums.shapes import beneath_guards
from proofcheck.sources import Row
from proofcheck.sources.occurrences import Scope, indices_of, occurrences

from .premises import Premise
from .ranges import Range, key_of, range_in
from .shapes import MOMENTS, distinct, factors, guards_of, likeness, names, operators, symbols, throughout, values_in

Bound = tuple[str, Term]
POSITIVE, AT_LEAST_ONE, ABOVE_ONE, BELOW_ONE = (">", ZERO), (">=", ONE), (">", ONE), ("<", ONE)
_WEAKER = {ABOVE_ONE: AT_LEAST_ONE, AT_LEAST_ONE: POSITIVE, POSITIVE: (">=", ZERO), BELOW_ONE: ("<=", ONE)}
_VALUES = ("variable", "entry", "apply")
_MAY_NOT_EXIST = ("sup", "inf", "maximum", "minimum", "series", "integral", "limit", "derivative")
_CODE = "code_of"  # the number by which a named set knows a vector
_OUTSIDE = re.compile(r"\\not ?\\?in|\\setminus|outside|not (?:be |lie )?in|not belong|infeasible|unconstrained")
_CONFIDENCE = variable("delta")  # as in ln(1/delta)
_INDEX_ARITHMETIC = frozenset({"variable", "number", "add", "sub", "mul"})


def is_count(name: str) -> bool:
    """Whether it is a letter that usually counts something."""
    return bool(re.fullmatch(r"[dkmntKMNT](_.*|\d*)", name))


def _is_index(name: str) -> bool:
    return is_count(name) or bool(re.fullmatch(r"[hijls](_.*|\d*)", name))


class SideConditions:
    def __init__(self, claim: Term, premises: list[Premise], kinds: Kinds, row: Row) -> None:
        """Nothing is supplied for a name that the user has declared, and no sign for one that may be any real."""
        self.claim, self.kinds, self.row = claim, kinds, row
        self.promised = {premise.condition for premise in premises if premise.role == "kind"}
        self.declared, self.unsigned = frozenset(row.declared), frozenset(row.unsigned)
        self.stated = [premise.condition for premise in premises]
        self.ranges: dict[str, Range] = {}
        for symbol, allowed in filter(None, (range_in(it) for it in self.stated)):
            if symbol.op == "variable" or allowed.low < allowed.high:  # x[0] == 1 gives x no range
                self.ranges[key_of(symbol)] = self.ranges.get(key_of(symbol), Range()) & allowed
        equations = [link for link in map(beneath_guards, self.stated) if link.op == "chain" and link.signs == ("==",)]
        self.defined = {key_of(link.left) for link in equations if link.left.op in _VALUES}
        self.stepped = {key_of(it.left) for it in equations if it.left.op in _VALUES and it.right.op in ("add", "sub")}
        self.wanted: dict[str, list[Bound]] = {}  # for each symbol whose sign bears on whether a side has a value
        self.counts: dict[str, None] = {}
        self.others: list[Term] = []
        self.necessary: set[str] = set()  # the symbols that must be positive for a side to have a value

    def all(self) -> list[Premise]:
        for part, scope in occurrences(self.claim):
            self._for_a_value(part, scope)
            self._note_weights(part, scope)
        for term in (self.claim, *self.stated):
            self._note_counts(term)
        places: dict[str, list[Term]] = {name: [defined(variable(name))] for name in self.counts}
        for place in places_in([self.claim, *self.stated]):
            places.setdefault(key_of(beneath_guards(place).left), []).append(place)
        found = [call("integer", variable(name)) for name in self.counts if name not in self.declared]
        spoken = names(self.claim).union(*(names(beneath_guards(it)) for it in self.stated))
        for key, its_places in places.items():
            symbol = beneath_guards(its_places[0]).left
            if symbol.op == "entry" and symbol.name not in spoken:  # its sign only tells when some fact applies
                continue
            if self._is_free(symbol) and (key in self.wanted or self._is_plain(symbol)):
                found += [_restated(its_places, *bound) for bound in self._bounds(key)]
        supplied = {it: Premise(it, PROVIDED) for it in (*found, *distinct(self.others))}
        places_of_points = (*self._index_ranges(), *self._named_terms(), *self._memberships())
        for condition in (*places_of_points, *self._adapted(), *self._positive_denominators()):
            supplied.setdefault(condition, Premise(condition, PROVIDED, is_optional=True))
        return [premise for condition, premise in supplied.items() if condition not in self.stated]

    def is_necessary(self, premise: Premise) -> bool:
        """Whether a side has no value without it, which a model might miss."""
        is_positive = premise.bound in [(key, Range(0, open_low=True)) for key in self.necessary]
        return premise.role == PROVIDED and (is_positive or premise.condition in self.others)

    def _is_free(self, symbol: Term) -> bool:
        """Whether the text gives it no range."""
        is_number = not self.kinds.has(symbol, "vector", "event", "filtration", "discrete") and symbol.name != _CODE
        is_ranged = self.ranges.get(key_of(symbol), Range()).is_bounded or key_of(symbol) in self.defined
        return is_number and not is_ranged and symbol.name not in self.declared | self.unsigned

    def _is_plain(self, symbol: Term) -> bool:
        """A random variable, or the value of a function, is not taken to be positive just because that would help."""
        return symbol.op != "apply" and not self.kinds.has(symbol, *RANDOM_KINDS)

    def _bounds(self, key: str) -> list[Bound]:
        wanted = self.wanted.get(key, [])
        if ABOVE_ONE in wanted:
            return [ABOVE_ONE]
        if AT_LEAST_ONE in wanted or key in self.counts or self.ranges.get(key, Range()).whole:
            return [AT_LEAST_ONE]
        return [POSITIVE, BELOW_ONE] if BELOW_ONE in wanted else [POSITIVE]

    def _want(self, symbol: Term, *bounds: Bound) -> None:
        if symbol.op in _VALUES:
            self.wanted.setdefault(key_of(symbol), []).extend(bounds)

    def _note_weights(self, part: Term, scope: Scope) -> None:
        """In a sum of p(x)*f(x), the first factor may be a weight, even if it is a function's value or random."""
        if part.op in ("sum", "integral", "series") and len(product := factors(part.body)) > 1:
            self._want(product[0][1])

    def _note_counts(self, term: Term) -> None:
        is_order = has_order(Statement(self.claim))
        for part, scope in occurrences(term):
            if part.op in ("range", "onwards", "entry", "factorial", "binomial") or is_order and part.op == "O":
                plain = (arg for arg in part.args if part.op == "O" or operators(arg) <= _INDEX_ARITHMETIC)
                for name in sorted({name for arg in plain for name in arg.free} - {*indices_of(scope)}):
                    fits = _is_index(name) if part.op == "entry" else is_count(name) or part.op != "O"
                    if fits and not self.kinds.has(variable(name), "vector", *RANDOM_KINDS):
                        self.counts[name] = None
            elif part.op == "ln" and part.argument.op == "div" and part.argument.right is _CONFIDENCE:
                self._want(_CONFIDENCE, BELOW_ONE)
            elif part.op == "ln" and part.argument.op == "variable" and is_count(part.argument.name):
                self._want(part.argument, ABOVE_ONE if is_order else AT_LEAST_ONE)

    # What a fact needs before it applies

    def _index_ranges(self) -> Iterator[Term]:
        """A link about x[t] is meant for the t of which the facts about x speak."""
        own = {name for symbol, _ in symbols(self.claim) if symbol.args for name in symbol.free}
        own &= self.claim.free - self.declared
        for condition in self.stated:
            is_written = condition not in self.promised
            while condition.op in ("all", "implies"):
                if condition.op == "all" and condition.index in own and condition.domain.op in ("range", "space"):
                    yield from inside(variable(condition.index), condition.domain)
                elif condition.op == "implies" and is_written and self._bounds_an_index(condition.guard, own):
                    yield condition.guard
                condition = condition.args[1]

    def _named_terms(self) -> Iterator[Term]:
        """Beside a sum or a maximum of the x[i], the j of x[j] is one of the i, unless the text places it."""
        placed = {side for it in self.stated if it.op in ("chain", "member") and not range_in(it) for side in it.args}
        entries = [(it, scope) for it, scope in symbols(self.claim) if it.op == "entry" and len(it.args) == 1]
        for term, scope in entries:
            index, domain = scope[-1] if scope else ("", term)
            if term.left.label != index or domain.op != "range" or not domain.free <= self.claim.free:
                continue
            for j in (it.left for it, around in entries if it.name == term.name and not around):
                if j.label in ("i", "j", "k") and j not in placed and j.name not in domain.free | self.declared:
                    yield from inside(j, domain)

    def _memberships(self) -> Iterator[Term]:
        """An optimum, an estimate or an iterate lies in the set of which a fact speaks, unless the text places it."""
        if any(map(_OUTSIDE.search, self.row.unread)):
            return
        said = [*self.stated, *(it for fact in self.row.facts if not fact.general for it in fact.statement.conditions)]
        said = [it.argument if it.op == "not" else it for it in said]
        parts = [part for it in (self.claim, *self.stated) for part, _ in symbols(it)]
        points = {it for it, _ in symbols(self.claim) if it.op in ("variable", "entry") and it.free <= self.claim.free}
        points -= {_decoded(it.left) for it in said if it.op == "member"}
        points -= {_decoded(part.args[-1]) for part in parts if _is_projection(part)}
        for guard in (guard for condition in self.stated for guard in guards_of(condition)):
            if guard.op != "member" or guard.right.op != "space" or (point := _decoded(guard.left)) not in points:
                continue
            if _is_feasible(point, guard.right) and key_of(point) not in self.stepped | self.declared:
                yield guard

    def _bounds_an_index(self, guard: Term, indices: set[str]) -> bool:
        is_range = guard.op == "chain" and guard.label != ("==",) and guard.free <= self.counts.keys()
        is_about_one = any(side.op == "variable" and side.name in indices for side in guard.args)
        return (is_range and guard.size <= 5 or guard.op == "member") and is_about_one

    def _positive_denominators(self) -> Iterator[Term]:
        """An inequality may need to know more of a denominator than that it is not 0."""
        for condition in distinct(self.others) if "==" not in self.claim.signs else ():
            if (link := beneath_guards(condition)).label == ("!=",) and link.left.op in ("add", "sub"):
                yield _restated([condition], *POSITIVE)

    def _adapted(self) -> Iterator[Term]:
        """What a link takes out of a conditional mean is known by then."""
        for within, outside in (self.claim.sides[:2], self.claim.sides[1::-1]):
            for mean, scope in occurrences(within):
                if mean.op == "E" and mean.args[1:] and self.kinds.has(given := mean.right.left, "filtration"):
                    free = _unconditioned(outside)
                    taken = [it for it, _ in symbols(mean.left) if it in free and self.kinds.has(it, *RANDOM_KINDS)]
                    taken = [it for it in taken if _is_no_later(it, given)]
                    yield from (throughout(scope, call("measurable", it, given)) for it in taken if it is not mean.left)

    # That both sides have a value

    def _for_a_value(self, part: Term, scope: Scope) -> None:
        power = literal(part.exponent) if part.op == "pow" else None
        if part.op == "div" or power is not None and power.q == 1 and power < 0:
            self._need(part.right if part.op == "div" else part.base, "!=", scope)
        elif part.op in ("ln", "log2") or part.op == "pow" and (power is None or power.q != 1 and power < 0):
            self._need(part.left, ">", scope)
        elif part.op == "sqrt" or power is not None and power.q != 1:
            self._need(part.left, ">=", scope)
        elif part.op in ("E", "P", "Var") and part.right.op == "group" and part.right.left.sort == "c":
            self.others.append(throughout(scope, relation(call("P", part.right.left), ">", ZERO)))
        elif part.op == "prod" and part.body.op == "sub" and part.body.left is ONE:
            self._want(part.body.right, *[BELOW_ONE] * (part.body.right.op == "entry"))
        elif part.op in _MAY_NOT_EXIST and not is_explicit(part) and part.domain.op != "range":
            self.others.append(throughout(scope, defined(part)))

    def _need(self, term: Term, sign: str, scope: Scope) -> None:
        """The term is to be positive, not negative or not 0. A product is if each of its factors is."""
        for power, factor in factors(term):
            its_sign = ">" if power < 0 and sign == ">=" else sign
            if names(factor) <= {*indices_of(scope), *self.declared} or factor.op in ("exp", "factorial"):
                continue
            if factor.op == "pow" and literal(factor.exponent) is None:  # its own base is seen to
                continue
            if factor.op in ("sqrt", "pow"):
                is_square = factor.op == "pow" and literal(factor.exponent) == 2
                if its_sign != ">=" or not (is_square or factor.op == "sqrt"):
                    self._need(factor.left, "!=" if is_square else ">" if factor.op == "sqrt" else its_sign, scope)
            elif factor.op in _VALUES and self._is_free(factor) and (self._is_plain(factor) or its_sign != "!="):
                self._want(factor)
                self.necessary.update([key_of(factor)] if its_sign != ">=" else [])
            else:
                self._note_ends(factor, its_sign)
                is_size = factor.op in ("norm", "abs", "size", "P", "Var")
                if not (is_size and its_sign == ">="):
                    self.others.append(throughout(scope, relation(factor, ">" if is_size else its_sign, ZERO)))

    def _note_ends(self, factor: Term, sign: str) -> None:
        """ln(K) is positive for K > 1, and ln(1/delta) and 1 - gamma are for what is below 1."""
        is_logarithm = factor.op in ("ln", "log2")
        if is_logarithm and factor.argument.op == "variable":
            self._want(factor.argument, AT_LEAST_ONE if sign == ">=" else ABOVE_ONE)
        elif is_logarithm and factor.argument.op == "div" or factor.op == "sub" and factor.left is ONE:
            small = (factor.argument if is_logarithm else factor).right
            small = small.base if small.op == "pow" else small
            if small.op in _VALUES and not is_count(small.name):
                self._want(small, BELOW_ONE)


def _is_no_later(symbol: Term, past: Term) -> bool:
    """Whether each of its times is plainly at most that of the past. An index such as i is no time."""
    if past.op != "entry":
        return True
    now, lead = _stepped(past.left)
    for entry in (part for part in subterms(symbol) if part.op == "entry"):
        times = [it for it in entry.args if it.free & now.free or it.free - set("aij") or not (it.free or now.free)]
        times = [it for it in times if it.free & now.free] or times
        if not all(start is now and steps <= lead for start, steps in map(_stepped, times)):
            return False
    return True


def _stepped(time: Term) -> tuple[Term, fmpq]:
    """t - 1 as t and -1."""
    if (value := literal(time)) is not None:
        return ZERO, value
    if time.op in ("add", "sub") and (step := literal(time.right)) is not None:
        start, steps = _stepped(time.left)
        return start, steps + (step if time.op == "add" else -step)
    return time, fmpq(0)


def _decoded(term: Term) -> Term:
    """The vector that stands as an index or as a member; or else the term itself."""
    is_code = term.label == _CODE or term.op == "list" and len(term.args) == 1
    return _decoded(term.left) if is_code else term


def _is_projection(term: Term) -> bool:
    return bool(term.args and re.match(r"Pi|[Pp]roj|P_", term.name))


def _is_feasible(point: Term, named: Term) -> bool:
    """Whether its name says so: x^* in any set, and x_t or an x with an accent in the set X."""
    letter, *marks = (word for word in point.name.split("_") if word != "bf")
    return "star" in marks or bool(marks or point.args) and letter.lower() == named.name.partition("_")[0].lower()


def _unconditioned(term: Term) -> set[Term]:
    """The parts that stand in no conditional mean, and in no mean that holds none."""
    if term.op in MOMENTS and (term.right.op == "group" or "group" not in operators(term)):
        return set()
    return {term}.union(*map(_unconditioned, term.args))


def is_explicit(binder: Term) -> bool:
    """Whether no unknown family or set has a say in it, so that whether it exists is part of what the link claims."""
    parts = [symbol for symbol, _ in symbols(binder)]
    return all(part.op == "variable" or part.op != "space" and binder.index not in part.free for part in parts)


def places_in(terms: Iterable[Term]) -> list[Term]:
    """`symbol == symbol` for each number that is computed with, under the quantifiers that it needs."""
    found = (throughout(scope, defined(symbol)) for term in terms for symbol, scope in values_in(term))
    return list(distinct(found))


def _restated(places: list[Term], sign: str, bound: Term) -> Term:
    """One condition, with that bound in place of each `symbol == symbol`."""

    def restated(place: Term) -> Term:
        if place.op == "all":
            return rebuilt(place, (place.domain, restated(place.body)))
        return relation(place.left, sign, bound)

    return conjunction(map(restated, dict.fromkeys(places)))


def weakened(premise: Premise) -> Premise | None:
    """The next weaker bound on the same symbols."""
    parts = links(premise.condition)
    link = beneath_guards(parts[0])
    weaker = _WEAKER.get((link.sign, link.right)) if link.op == "chain" else None
    return weaker and premise._replace(condition=_restated(parts, *weaker))


def narrowed(premise: Premise, terms: list[Term]) -> Premise | None:
    """A bound on a family, said only of the entries that these terms use."""
    parts = links(premise.condition)
    link = beneath_guards(parts[0])
    if premise.role != PROVIDED or not premise.bound or link.op != "chain" or link.left.op == "variable":
        return premise
    used = {likeness(_restated([place], link.sign, link.right)) for place in places_in(terms)}
    kept = [part for part in parts if likeness(part) in used]
    return premise._replace(condition=conjunction(kept)) if kept else None
