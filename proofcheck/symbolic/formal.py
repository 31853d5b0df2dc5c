"""Any term of the kernel as a SymPy expression. What SymPy has no word for is a function of which it knows nothing."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import combinations
from typing import Any

import sympy

from proofcheck.kernel.language.functions import definition
from proofcheck.kernel.language.operators import REAL
from proofcheck.kernel.language.terms import Term, fold, links
from proofcheck.syntax.symbolic import TO_SYMPY

Expression = Any


def unknown(name: str, *args: Expression) -> Expression:
    return sympy.Function(name, real=True)(*args)


def head(expression: Expression) -> str:
    """The name of an unknown function, and "" for anything else."""
    return str(expression.func.__name__) if isinstance(expression, sympy.core.function.AppliedUndef) else ""


def is_binder(expression: Expression) -> bool:
    """Then its arguments are an index, a domain and a body."""
    return head(expression).endswith(":")


def formal(term: Term) -> Expression:
    return fold(term, _formal)


def _formal(term: Term, args: list[Expression]) -> Expression:
    op = term.op
    if op == "number":
        return sympy.Rational(int(term.value.p), int(term.value.q))
    if op == "variable":
        return sympy.Symbol(term.name, real=True)
    if term.operator.binds:
        return unknown(f"{'sum' if op == 'integral' else op}:", sympy.Symbol(term.index, real=True), *args)
    if op == "chain":
        parts = [_relation(a, sign, b) for a, sign, b in zip(args, term.signs, args[1:])]
        return parts[0] if len(parts) == 1 else unknown("and", *parts)
    if op in ("kl", "h") or op not in TO_SYMPY and not term.label and definition(term):
        return fold(definition(term), _formal, dict(zip(term.args, args)))  # type: ignore[arg-type]
    if op in TO_SYMPY and term.sort == REAL and op not in ("ind", "min", "max") and "infinity" not in op:
        return TO_SYMPY[op](*args)
    return unknown(op if term.label is None else f"{op} {term.label}", *args)


def _relation(a: Expression, sign: str, b: Expression) -> Expression:
    """As the sign of a difference."""
    return unknown(sign.replace("<", ">"), b - a if sign[0] == "<" else a - b)


class Facts:
    """What is needed of the conditions before a sum is split or a hypothesis is used: signs, and membership."""

    def __init__(self, conditions: Iterable[Term]) -> None:
        self.gaps: list[Expression] = []  # each is at least 0
        self.ranges: dict[Expression, list[Expression]] = {}  # the same, for each index
        self.integers: set[Expression] = set()
        self.members: set[tuple[Expression, Expression]] = set()
        found = [link for condition in conditions for link in links(condition) if link.size < 30]
        self.integers.update(formal(link.argument) for link in found if link.op == "integer")
        for link in found:
            if link.op == "member":
                self.note_member(*map(formal, link.args))
            elif link.op == "chain" and head(relation := formal(link)) in (">", ">="):
                gap = sympy.expand(relation.args[0])
                self.gaps.append(gap - 1 if head(relation) == ">" and self.is_integer(gap) else gap)

    def note_member(self, index: Expression, domain: Expression) -> None:
        self.members.add((index, domain))
        if head(domain) == "range":
            self.integers.add(index)
            self.ranges[index] = [index - domain.args[0], domain.args[1] - index]

    def is_integer(self, value: Expression) -> bool:
        terms = value.as_coefficients_dict().items()
        return all(number.is_Integer and (unit == 1 or unit in self.integers) for unit, number in terms)

    def is_member(self, value: Expression, domain: Expression) -> bool:
        if head(domain) != "range" or (value, domain) in self.members:
            return (value, domain) in self.members
        low, high = domain.args
        return self.is_integer(value) and self.is_non_negative(value - low) and self.is_non_negative(high - value)

    def is_non_negative(self, value: Expression) -> bool:
        """Plainly so, or as a sum of at most three of the gaps."""
        if value.is_nonnegative or value.is_number:
            return bool(value.is_nonnegative)
        if value.is_Pow:
            return self.is_non_negative(value.base)
        if (value.is_Mul or value.is_Add) and all(map(self.is_non_negative, value.args)):
            return True
        value = value.as_content_primitive()[1]
        # What is known of an index holds inside its sum only, since the range may be empty.
        gaps = self.gaps + [gap for index, own in self.ranges.items() if value.has(index) for gap in own]
        near = [gap for gap in gaps if gap.free_symbols & value.free_symbols]
        near += [gap for gap in gaps if gap not in near and any(gap.free_symbols & it.free_symbols for it in near)]
        near = [gap.as_content_primitive()[1] for gap in near[:8]]
        rests = (value - sum(chosen) for count in (1, 2, 3) for chosen in combinations(near, count))
        return any(rest.is_Rational and rest >= 0 for rest in rests)
