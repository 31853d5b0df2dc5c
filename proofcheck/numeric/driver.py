"""The one walk from a term to its value, in any arithmetic.

An arithmetic is a table of functions, by operator. It needs the primitive ones only: the driver takes the others from
their definitions, and writes a finite binder out as its record says. It also has these entries:

    number            the value of a rational
    nan               what stands for "no value"
    if_positive       (value, test): the value where test > 0, and NaN elsewhere
    if_non_negative   the same for test >= 0
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Generic, TypeVar

from proofcheck.kernel.algebra.signs import difference
from proofcheck.kernel.language.functions import definition, domain_conditions, literal
from proofcheck.kernel.language.terms import Term, body_at, deep_recursion, rational, written_out

Value = TypeVar("Value")
Arithmetic = Mapping[str, Callable[..., Any]]
MOST_TERMS = 1000  # of a binder that is written out here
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
            for arg in args[2:]:  # of min or max
                value = self.apply(term, function, value, arg)
            return value
        if meaning := definition(term):
            return self._within_domain(term, self(meaning))
        if meaning := _in_full(term):
            return self(meaning)
        return self.apply(term, self.arithmetic["nan"])

    def _within_domain(self, term: Term, value: Value) -> Value:
        """A definition may have a value where its function has none, as that of kl has at (0, 0)."""
        for link in domain_conditions(term):
            test = self.arithmetic["if_non_negative" if "=" in link.sign else "if_positive"]
            value = self.apply(term, test, value, self(difference(link)[0]))
        return value


def _in_full(term: Term) -> Term | None:
    """A binder over a short range with written ends, term by term. `problem.py` writes out the others."""
    if term.operator.written_out is None or term.domain.op != "range":
        return None
    first, last = literal(term.domain.lower), literal(term.domain.upper)
    if first is None or last is None or first.q != 1 or last.q != 1 or last - first >= MOST_TERMS:
        return None
    return written_out(term.op, [body_at(term, rational(k)) for k in range(int(first), int(last) + 1)])
