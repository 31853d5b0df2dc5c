"""What is needed of the conditions before a sum is split or an equation is used: signs, and membership."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations

import sympy

from .formal import Expression, conjuncts, head, put, size

LONGEST = 40  # a longer condition is not read


class Facts:
    def __init__(self, conditions: Iterable[Expression]) -> None:
        # What is known of an index is filed under it. It holds inside its sum only, since the range may be empty.
        self.gaps: dict[Expression, list[Expression]] = {None: []}  # each is at least 0
        self.non_zero: set[Expression] = set()
        self.integers: set[Expression] = set()
        self.domains: dict[Expression, Expression] = {}  # of each member
        self.universal: list[Expression] = []
        self.laws: set[str] = set()  # the conditional laws, whose mass is 1
        found = [part for condition in conditions for part in conjuncts(condition) if size(part) < LONGEST]
        for condition in sorted(found, key=lambda it: {"integer": 0, "all:": 1}.get(head(it), 2)):
            self.note(condition)

    def note(self, condition: Expression, index: Expression = None) -> None:
        kind, args = head(condition), condition.args
        if index is not None and not condition.has(index):
            return
        if kind == "integer":
            self.integers.add(args[0])
        elif kind == "member":
            self.note_member(*args)
        elif kind == "and":
            for part in args:
                self.note(part, index)
        elif kind == "all:" and head(args[2]) == "conditional:":
            self.laws.add(head(args[2].args[2]))
        elif kind == "all:" and index is None and head(args[2]) in ("integer", "and", ">", ">="):
            self.universal.append(condition)
        elif kind in (">", ">=", "!="):
            gap = sympy.expand(args[0], power_exp=False)
            if kind != ">=":
                self.non_zero |= {gap, -gap}
            if kind != "!=":
                self.gaps.setdefault(index, []).append(gap - 1 if kind == ">" and self.is_integer(gap) else gap)

    def note_member(self, index: Expression, domain: Expression) -> None:
        self.domains[index] = domain
        if head(domain) == "range":
            self.integers.add(index)
            self.gaps[index] = [index - domain.args[0], domain.args[1] - index]
        for own, where, body in (condition.args for condition in self.universal):
            if self.is_member(index, where):
                self.note(put(body, own, index), index)

    def is_integer(self, value: Expression) -> bool:
        terms = value.as_coefficients_dict().items()
        return all(number.is_Integer and (unit == 1 or unit in self.integers) for unit, number in terms)

    def is_member(self, value: Expression, domain: Expression) -> bool:
        if head(domain) == "reals":  # but not for an index that is bound in a standard form
            return not any(symbol.name.startswith("#") for symbol in value.free_symbols)
        if self.domains.get(value) == domain:
            return True
        if head(domain) not in ("range", "onwards") or not self.is_integer(value):
            return False
        low, *high = domain.args
        return self.is_non_negative(value - low) and all(self.is_non_negative(end - value) for end in high)

    def is_positive(self, value: Expression) -> bool:
        if value.is_positive or value in self.non_zero:
            return self.is_non_negative(value)
        return self.is_non_negative(value - 1)

    def is_non_negative(self, value: Expression) -> bool:
        """Plainly so, or as a sum of at most three of the gaps."""
        if value.is_nonnegative or value.is_number:
            return bool(value.is_nonnegative)
        if value.is_Pow:
            return self.is_non_negative(value.base)
        if head(value) == "ind" or (value.is_Mul or value.is_Add) and all(map(self.is_non_negative, value.args)):
            return True
        value = value.as_content_primitive()[1]
        gaps = [gap for index, own in self.gaps.items() if index is None or value.has(index) for gap in own]
        near = [gap for gap in gaps if _units(gap) & _units(value)]
        near += [gap for gap in gaps if gap not in near and any(_units(gap) & _units(it) for it in near)]
        near = list(dict.fromkeys(gap.as_content_primitive()[1] for gap in near))[:8]
        choices = (chosen for count in (1, 2, 3) for chosen in combinations(near, count))
        rests = (value - sum(it) for it in choices if _units(value) <= frozenset().union(*map(_units, it)))
        return any(rest.is_Rational and rest >= 0 for rest in rests)


@lru_cache(maxsize=4096)
def _units(value: Expression) -> frozenset[Expression]:
    return frozenset(value.as_coefficients_dict()) - {sympy.S.One}
