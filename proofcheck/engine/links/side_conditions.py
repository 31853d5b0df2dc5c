"""The conditions that nobody writes: a symbol is positive, a count is 1, 2, 3, ..., and both sides have a value.

They depend on the link's terms and not on its sign, so a link and its negation are tried under the same ones.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from proofcheck.kernel.goals import defined
from proofcheck.kernel.language.conditions import conjunction, inside
from proofcheck.kernel.language.functions import literal
from proofcheck.kernel.language.terms import ONE, ZERO, Term, call, links, rebuilt, relation, variable
from proofcheck.kernel.translation.names import RANDOM_KINDS, Kinds

from .premises import PROVIDED, Premise
from .ranges import Range, range_in
from .shapes import (
    ARITHMETIC,
    MOMENTS,
    SYMBOLS,
    Scope,
    factors,
    indices_of,
    innermost,
    names,
    occurrences,
    operators,
    symbols,
    throughout,
)

_WEAKER = {(">", ONE): (">=", ONE), (">=", ONE): (">", ZERO), (">", ZERO): (">=", ZERO), ("<", ONE): ("<=", ONE)}
_VALUES = ("variable", "entry", "apply")
_MAY_NOT_EXIST = ("sup", "inf", "maximum", "minimum", "series", "integral", "limit", "derivative")


class SideConditions:
    def __init__(self, claim: Term, premises: list[Premise], kinds: Kinds, declared: frozenset[str]) -> None:
        """Nothing is supplied for a name that the user has `declared`."""
        self.claim, self.kinds, self.declared = claim, kinds, declared
        self.stated = [premise.condition for premise in premises]
        self.ranges: dict[str, Range] = {}
        for symbol, allowed in filter(None, map(range_in, map(innermost, self.stated))):
            if symbol.op == "variable" or allowed.low < allowed.high:  # x[0] == 1 gives x no range
                self.ranges[symbol.name] = self.ranges.get(symbol.name, Range()) & allowed
        equations = [link for link in map(innermost, self.stated) if link.op == "chain" and link.signs == ("==",)]
        self.defined = {link.left.name for link in equations if link.left.op in _VALUES and link.size > 3}
        self.signs: dict[str, list[tuple[str, Term]]] = {}  # the bounds that are supplied for each name
        self.counts: dict[str, None] = {}
        self.others: list[Term] = []
        self.necessary: set[str] = set()  # the names without whose sign a side has no value

    def all(self) -> list[Premise]:
        for part, scope in occurrences(self.claim):
            self._for_a_value(part, scope)
        everything = [self.claim, *self.stated]
        for term in everything:
            self._note_counts(term)
        places: dict[str, list[Term]] = {}
        for symbol, scope in (occurrence for term in everything for occurrence in symbols(term)):
            if symbol.op in _VALUES and self._is_free(symbol) and (symbol.name in self.signs or self._is_plain(symbol)):
                places.setdefault(symbol.name, []).append(throughout(scope, defined(symbol)))
        found = [call("integer", variable(name)) for name in self.counts if name not in self.declared]
        for name, its_places in places.items():
            found += [_restated(its_places, *bound) for bound in self._bounds(name)]
        found += self.others
        supplied = {it: Premise(it, PROVIDED) for it in found}
        for condition in (*self._index_ranges(), *self._adapted()):
            supplied.setdefault(condition, Premise(condition, PROVIDED, is_instance=True))
        return [premise for condition, premise in supplied.items() if condition not in self.stated]

    def _is_free(self, symbol: Term) -> bool:
        """Whether the text gives it no range."""
        is_number = not self.kinds.has(symbol, "vector", "event", "filtration", "discrete")
        is_ranged = self.ranges.get(symbol.name, Range()).is_bounded
        return is_number and not is_ranged and symbol.name not in self.declared and symbol.name not in self.defined

    def _is_plain(self, symbol: Term) -> bool:
        """A random variable, or the value of a function, is not taken to be positive just because that would help."""
        return symbol.op != "apply" and not self.kinds.has(symbol, *RANDOM_KINDS)

    def _bounds(self, name: str) -> list[tuple[str, Term]]:
        wanted = self.signs.get(name, [])
        is_count = name in self.counts or self.ranges.get(name, Range()).whole
        if (">", ONE) in wanted:
            return [(">", ONE)]
        if (">=", ONE) in wanted or is_count:
            return [(">=", ONE)]
        return [(">", ZERO)] + [("<", ONE)] * (("<", ONE) in wanted)

    def _note_counts(self, term: Term) -> None:
        for part, scope in occurrences(term):
            if part.op in ("range", "onwards", "entry", "factorial", "binomial"):
                plain = (arg for arg in part.args if operators(arg) <= {"variable", "number", "add", "sub", "mul"})
                for name in sorted({name for arg in plain for name in arg.free} - {*indices_of(scope)}):
                    if not self.kinds.has(variable(name), "vector", *RANDOM_KINDS):
                        self.counts[name] = None
            elif part.op == "ln" and part.argument.op == "variable" and is_count(part.argument.name):
                self.signs.setdefault(part.argument.name, []).append((">=", ONE))

    def _index_ranges(self) -> Iterator[Term]:
        """A link about x[t] is meant for the t of which the facts about x speak."""
        for condition in self.stated:
            while condition.op in ("all", "implies"):
                if condition.op == "all" and condition.index in self.claim.free - self.declared:
                    yield from inside(variable(condition.index), condition.domain)
                elif condition.op == "implies" and self._bounds_an_index(condition.guard):
                    yield condition.guard
                condition = condition.args[1]

    def _adapted(self) -> Iterator[Term]:
        """What a link takes out of a conditional mean is known by then."""
        for within, outside in (self.claim.sides[:2], self.claim.sides[1::-1]):
            for mean, scope in occurrences(within):
                if mean.op == "E" and mean.args[1:] and self.kinds.has(given := mean.right.left, "filtration"):
                    free = _unconditioned(outside)
                    taken = [it for it, _ in symbols(mean.left) if it in free and self.kinds.has(it, *RANDOM_KINDS)]
                    yield from (throughout(scope, call("measurable", it, given)) for it in taken if it is not mean.left)

    def _bounds_an_index(self, guard: Term) -> bool:
        if guard.op not in ("chain", "member") or guard.label == ("==",) or not guard.free <= self.counts.keys():
            return False
        indices = {name for symbol, _ in symbols(self.claim) for name in symbol.free if symbol.op == "entry"}
        mine = [side for side in guard.args if side.op == "variable" and side.name in indices & self.claim.free]
        return bool(mine) and guard.size <= 5 and mine[0].name not in self.declared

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
        elif part.op in _MAY_NOT_EXIST and not is_explicit(part) and part.domain.op != "range":
            self.others.append(throughout(scope, defined(part)))

    def _need(self, term: Term, sign: str, scope: Scope) -> None:
        """The term is to be positive, not negative or not 0. A product is if each of its factors is."""
        for power, factor in factors(term):
            its_sign = ">" if power < 0 and sign == ">=" else sign
            if not names(factor) - {*indices_of(scope)} or factor.op in ("exp", "factorial"):
                continue
            if factor.op in ("sqrt", "pow") and (factor.op == "sqrt" or literal(factor.exponent) is not None):
                is_square = factor.op == "pow" and literal(factor.exponent) == 2
                if its_sign != ">=" or not (is_square or factor.op == "sqrt"):
                    self._need(factor.left, "!=" if is_square else ">" if factor.op == "sqrt" else its_sign, scope)
            elif factor.op in _VALUES and self._is_free(factor) and (self._is_plain(factor) or its_sign != "!="):
                self.signs.setdefault(factor.name, [])
                self.necessary.update([factor.name] if its_sign != ">=" else [])
            elif not names(factor) - {*indices_of(scope)} <= self.declared:
                self._note_ends(factor, its_sign)
                is_size = factor.op in ("norm", "abs", "size", "P", "Var")
                if not (is_size and its_sign == ">="):
                    self.others.append(throughout(scope, relation(factor, ">" if is_size else its_sign, ZERO)))

    def _note_ends(self, factor: Term, sign: str) -> None:
        """ln(K) is positive for K > 1, and ln(1/delta) and 1 - gamma are for what is below 1."""
        is_logarithm = factor.op in ("ln", "log2")
        if is_logarithm and factor.argument.op == "variable":
            self.signs.setdefault(factor.argument.name, []).append((">=" if sign == ">=" else ">", ONE))
        elif is_logarithm and factor.argument.op == "div" or factor.op == "sub" and factor.left is ONE:
            small = (factor.argument if is_logarithm else factor).right
            small = small.base if small.op == "pow" else small
            if small.op in _VALUES and not is_count(small.name):
                self.signs.setdefault(small.name, []).append(("<", ONE))


def _unconditioned(term: Term) -> set[Term]:
    """The parts that stand in no conditional mean, and in no mean that holds none."""
    is_mean = term.op in MOMENTS
    if is_mean and (term.right.op == "group" or "group" not in operators(term)):
        return set()
    return {term}.union(*map(_unconditioned, term.args))


def is_count(name: str) -> bool:
    """Whether it is a letter that usually counts something."""
    return bool(re.fullmatch(r"[dkmntKMNT](_.*)?", name))


def is_explicit(binder: Term) -> bool:
    """Whether no unknown family or set has a say in it, so that whether it exists is part of what the link claims."""
    parts = [symbol for symbol, _ in symbols(binder)]
    return all(part.op == "variable" or part.op != "space" and binder.index not in part.free for part in parts)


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
    link = innermost(parts[0])
    if link.op != "chain" or link.left.op not in SYMBOLS or link.right.op not in ARITHMETIC:
        return None
    weaker = _WEAKER.get((link.sign, link.right))
    return weaker and premise._replace(condition=_restated(parts, *weaker))
