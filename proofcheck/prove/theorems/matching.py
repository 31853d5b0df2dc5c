"""Values for a theorem's symbols that turn one of its terms into a given one."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from proofcheck.kernel.algebra.normal import opaque_form
from proofcheck.kernel.language.terms import ONE, Term, body_at, entry, fresh_variable, is_binder, substitute, variable
from proofcheck.kernel.rules.families import Instantiation
from proofcheck.prove.sums.shapes import unquantified

Symbol = tuple[str, str]  # "variable", "entry" or "space", and a name


class Values(NamedTuple):
    """Each symbol's pattern, such as X[i, ω], with what is put for it."""

    pairs: Mapping[Symbol, tuple[Term, Term]] = {}

    def put(self, pattern: Term, value: Term) -> Values:
        return Values({**self.pairs, (pattern.op, pattern.name): (pattern, value)})

    def has(self, symbol: Term) -> bool:
        return (symbol.op, symbol.name) in self.pairs

    @property
    def substitution(self) -> tuple[tuple[Term, Term], ...]:
        return tuple(self.pairs.values())

    def at(self, term: Term) -> Term:
        """A term of the theorem, with the values put in."""
        put = Instantiation(self.substitution)
        return put.instance(term, put.variables).term


def symbols_in(term: Term, bound: frozenset[str] = frozenset()) -> Iterator[Term]:
    """Its free variables, entries and spaces."""
    if term.op in ("entry", "space") or term.op == "variable" and term.name not in bound:
        yield term
    for place, arg in enumerate(term.args):
        yield from symbols_in(arg, bound | {term.index} if is_binder(term) and place == 1 else bound)


class Matcher(NamedTuple):
    """`unknown` holds the symbols that may take values; None stands for all."""

    unknown: frozenset[Symbol] | None = None
    bound: frozenset[str] = frozenset()  # the indices around this place, which both terms now call by the same names

    def __call__(self, pattern: Term, term: Term, values: Values) -> Iterator[Values]:
        if self._is_unknown(pattern) and pattern.sort == term.sort:
            yield from self._symbol(pattern, term, values)
        elif is_binder(pattern):
            yield from self._binder(pattern, term, values)
        elif pattern.op == "chain" and term.op == "chain" and len(pattern.sides) == len(term.sides) == 2:
            yield from self._relation(pattern, term, values)
        elif (pattern.op, pattern.label, len(pattern.args)) == (term.op, term.label, len(term.args)):
            yield from self._each(pattern.args, term.args, values)
            if pattern.op in ("add", "mul", "and"):
                yield from self._each(pattern.args, term.args[::-1], values)

    def _is_unknown(self, term: Term) -> bool:
        is_symbol = term.op in ("entry", "space") or term.op == "variable" and term.name not in self.bound
        return is_symbol and (self.unknown is None or (term.op, term.name) in self.unknown)

    def _each(self, patterns: tuple[Term, ...], terms: tuple[Term, ...], values: Values) -> Iterator[Values]:
        if not patterns:
            yield values
            return
        for more in self(patterns[0], terms[0], values):
            yield from self._each(patterns[1:], terms[1:], more)

    def _relation(self, pattern: Term, term: Term, values: Values) -> Iterator[Values]:
        """A strict relation serves for the weak one, and either may be turned round."""
        turned = term.sign.translate(str.maketrans("<>", "><"))
        for sign, sides in ((term.sign, term.sides), (turned, term.sides[::-1])):
            if pattern.sign in (sign, sign + "=") or sign == "==" and "=" in pattern.sign:
                yield from self._each(pattern.sides, sides, values)

    def _symbol(self, symbol: Term, term: Term, values: Values) -> Iterator[Values]:
        indices = [index.name for index in symbol.indices if index.op == "variable" and index.name in self.bound]
        if values.has(symbol):
            known = Values({key: pair for key, pair in values.pairs.items() if key[1] not in self.bound})
            if opaque_form(known.at(symbol)) is opaque_form(term):
                yield values
        elif len(set(indices)) == len(symbol.indices) and (term.free & self.bound) <= set(indices):
            yield values.put(symbol, term)
        elif symbol.op == "space" == term.op and len(symbol.indices) == len(term.indices):  # F[t - 1, ω], by its name
            places = tuple(variable(f"place{k}") for k in range(len(term.indices)))
            yield values.put(Term("space", places, symbol.name), Term("space", places, term.name))
        elif symbol.op == "entry" == term.op and len(symbol.indices) == len(term.indices):  # p[t, w[t]], likewise
            places = tuple(variable(f"place{k}") for k in range(len(term.indices)))
            renamed = values.put(entry(symbol.name, *places), entry(term.name, *places))
            yield from self._each(symbol.indices, term.indices, renamed) if self.unknown is None else ()

    def _binder(self, pattern: Term, term: Term, values: Values) -> Iterator[Values]:
        if not is_binder(term):
            return
        i = fresh_variable(f"{pattern.index}_", pattern, term, *map(variable, self.bound))
        inner, wanted, body = self._replace(bound=self.bound | {i.name}), body_at(pattern, i), body_at(term, i)
        is_sum_for_integral = (pattern.op, term.op) == ("integral", "sum") and self._is_unknown(pattern.domain)
        if pattern.op != term.op and not is_sum_for_integral:
            return
        for more in self(pattern.domain, term.domain, values):
            if not is_sum_for_integral:
                yield from inner(wanted, body, more)
                continue
            for weight, rest in _weights_in(body):
                for weighed in inner(entry(pattern.domain.name, *pattern.domain.indices, i), weight, more):
                    yield from inner(wanted, rest, weighed)


def _weights_in(summand: Term) -> Iterator[tuple[Term, Term]]:
    """The ways to read a sum as an integral: a weight, and what is integrated."""
    yield ONE, summand
    if summand.op == "mul":
        yield from ((a, b) for a, b in (summand.args, summand.args[::-1]) if a.op == "entry")


def opened(condition: Term, *around: Term) -> tuple[list[tuple[Term, Term]], Term]:
    """With the indices under names that are not in use."""
    return unquantified(condition, lambda binder, outer: fresh_variable(binder.index, binder, *around, *outer))


def said_about(hypotheses: tuple[Term, ...], subject: Term) -> Iterator[tuple[Term, Term]]:
    """Instances of the hypotheses that speak of the term, each with its part that is the term. They are guesses."""
    for hypothesis in hypotheses:
        indices, fact = opened(hypothesis, subject)
        match = Matcher(frozenset(("variable", index.name) for index, _ in indices))
        for part in dict.fromkeys(_outer_parts(fact)):
            for values in match(part, subject, Values()) if part.op == subject.op else ():
                put = {pattern.name: value for pattern, value in values.substitution}
                if {index.name for index, _ in indices} & fact.free <= put.keys():
                    yield substitute(fact, put), substitute(part, put)
                    break


def _outer_parts(term: Term) -> Iterator[Term]:
    yield term
    for arg in () if is_binder(term) or term.op in ("entry", "ind") else term.args:
        yield from _outer_parts(arg)
