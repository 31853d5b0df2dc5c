"""The one walk from a term to its value, in any arithmetic.

An arithmetic is a table of functions, by operator. It needs the primitive ones only: the driver takes the others from
their definitions, and writes a finite binder out as its record says. It also has these entries:

    number            the value of a rational
    nan               what stands for "no value"
    if_positive       (value, test): the value where test > 0, and NaN elsewhere
    if_non_negative   the same for test >= 0
    sign              -1, 0 or 1, with 0 for what rounding cannot tell from it

The value of a condition is 1 where it is true, 0 where it is false, and NaN where it is undefined.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Generic, TypeVar

from proofcheck.kernel.algebra.signs import difference
from proofcheck.kernel.language.conditions import conjunction
from proofcheck.kernel.language.functions import definition, domain_conditions, literal
from proofcheck.kernel.language.terms import (
    FALSE,
    ONE,
    PI,
    TRUE,
    ZERO,
    Term,
    body_at,
    call,
    deep_recursion,
    links,
    rational,
    relation,
    written_out,
)

Value = TypeVar("Value")
Arithmetic = Mapping[str, Callable[..., Any]]
MOST_TERMS = 1000  # of a binder that is written out here
EXTREMA = {"maximum": "max", "sup": "max", "minimum": "min", "inf": "min"}  # over a finite domain
_SHALLOW = 40  # a term no deeper than this needs no room beyond Python's usual recursion limit


class Driver(Generic[Value]):
    """Finds the value of each distinct subterm once. A subclass may record the operations, or run them on lists."""

    def __init__(self, arithmetic: Arithmetic, known: dict[Term, Value] | None = None) -> None:
        self.arithmetic = arithmetic
        self.known = {} if known is None else known  # the variables' values, and then all that have been found

    def __call__(self, term: Term) -> Value:
        if (value := self.known.get(term)) is None:
            if term.depth <= _SHALLOW:
                value = self._compute(term)
            else:
                with deep_recursion():
                    value = self._compute(term)
            self.known[term] = value
        return value

    def apply(self, term: Term, function: Callable[..., Any], *args: Value) -> Value:
        """One operation on at most two values, on the way to the value of `term`."""
        value: Value = function(*args)
        return value

    def new_variable(self, term: Term) -> Value:
        """The value of a variable that was given none."""
        return self.apply(term, self.arithmetic["nan"])

    def _compute(self, term: Term) -> Value:
        if term.op == "variable":
            return self.new_variable(term)
        if term.op == "number":
            return self.apply(term, partial(self.arithmetic["number"], term.value))
        if function := self.arithmetic.get(term.op):
            args = [self(arg) for arg in term.args]
            value = self.apply(term, function, *args[:2])
            for arg in args[2:]:  # of min, max, `and` or `or`
                value = self.apply(term, function, value, arg)
            return value
        if term.op == "ind":
            return self(term.argument)
        if term.op == "chain" and len(term.sides) == 2:
            return self._truth(term)
        if meaning := definition(term):
            return self._within_domain(term, self(meaning))
        if meaning := _in_full(term) if term.operator.binds else _by_relations(term):
            return self(meaning)
        return self.apply(term, self.arithmetic["nan"])

    def _truth(self, link: Term) -> Value:
        def then(op: str, *args: Value) -> Value:
            return self.apply(link, self.arithmetic[op], *args)

        sign = then("sign", self(difference(link)[0]))
        if link.sign in ("==", "!="):
            return then("abs", sign) if link.sign == "!=" else then("sub", self(ONE), then("abs", sign))
        if link.sign in ("<", ">"):
            return then("max", sign, self(ZERO))
        return then("add", then("min", sign, self(ZERO)), self(ONE))

    def _within_domain(self, term: Term, value: Value) -> Value:
        """A definition may have a value where its function has none, as that of kl has at (0, 0)."""
        for link in domain_conditions(term):
            test = self.arithmetic["if_non_negative" if "=" in link.sign else "if_positive"]
            value = self.apply(term, test, value, self(difference(link)[0]))
        return value


def _by_relations(term: Term) -> Term | None:
    """A longer chain, or that a number is whole."""
    if term.op == "integer":
        return relation(call("sin", PI * term.argument), "==", ZERO)
    return conjunction(links(term)) if term.op == "chain" else None


def _in_full(binder: Term) -> Term | None:
    """A binder over a short range with written ends, term by term. `unrolling.py` writes out the others."""
    if binder.domain.op != "range":
        return None
    first, last = literal(binder.domain.lower), literal(binder.domain.upper)
    if first is None or last is None or first.q != 1 or last.q != 1 or last - first >= MOST_TERMS:
        return None
    terms = [body_at(binder, rational(k)) for k in range(int(first), int(last) + 1)]
    if binder.op in EXTREMA:
        return call(EXTREMA[binder.op], terms[0], *terms) if terms else None
    if binder.op in ("all", "exists"):
        op, neutral = ("and", TRUE) if binder.op == "all" else ("or", FALSE)
        return call(op, neutral, neutral, *terms)
    return written_out(binder.op, terms) if binder.operator.written_out else None
