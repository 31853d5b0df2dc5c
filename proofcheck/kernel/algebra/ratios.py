"""Rational functions of atoms. The denominator is kept in factors, each positive wherever the ratio is used."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import ClassVar

from flint import fmpq

from proofcheck.kernel.language.terms import Term

from .polynomials import Atom, Factors, Poly, expand, in_order


@dataclass(frozen=True)
class Ratio:
    """top/bottom. As the bottom is positive, a ratio has the sign of its top."""

    top: Poly
    bottom: Factors = ()

    ZERO: ClassVar[Ratio]
    ONE: ClassVar[Ratio]

    @staticmethod
    def of(value: fmpq | int | Atom, root: int = 1) -> Ratio:
        """A number, or a root of an atom."""
        return Ratio(Poly.of(value, root))

    @property
    def number(self) -> fmpq | None:
        """The rational that this ratio is, if it is one."""
        return None if self.bottom else self.top.number

    @property
    def is_zero(self) -> bool:
        return len(self.top) == 0

    @property
    def constant(self) -> bool:
        return self.top.constant and all(base.constant for base, _ in self.bottom)

    @cached_property
    def term(self) -> Term:
        powers = [base.term if power == 1 else base.term**power for base, power in self.bottom]
        return self.top.term / reduce(Term.__mul__, powers) if powers else self.top.term

    def __add__(self, other: Ratio) -> Ratio:
        if self.bottom == other.bottom:
            return _cancelled(self.top + other.top, dict(self.bottom))
        mine, theirs = dict(self.bottom), dict(other.bottom)
        common = {base: max(mine.get(base, 0), theirs.get(base, 0)) for base in mine | theirs}
        return _cancelled(self._top_over(common) + other._top_over(common), common)

    def _top_over(self, multiple: Mapping[Poly, int]) -> Poly:
        """What the top becomes over this multiple of the bottom."""
        mine = dict(self.bottom)
        missing = {base: power - mine.get(base, 0) for base, power in multiple.items()}
        return self.top * expand(tuple((base, power) for base, power in missing.items() if power))

    def __neg__(self) -> Ratio:
        return Ratio(-self.top, self.bottom)

    def __sub__(self, other: Ratio) -> Ratio:
        return self + -other if self.bottom or other.bottom else Ratio(self.top - other.top)

    def __mul__(self, other: Ratio) -> Ratio:
        bottom = dict(self.bottom)
        for base, power in other.bottom:
            bottom[base] = bottom.get(base, 0) + power
        return _cancelled(self.top * other.top, bottom)

    def times(self, number: fmpq | int) -> Ratio:
        return Ratio(self.top.times(number), self.bottom if number != 0 else ())

    def __pow__(self, n: int) -> Ratio:
        """For n >= 0. A negative power needs signs, which only a context knows."""
        return _cancelled(self.top**n, {base: power * n for base, power in self.bottom})

    def pieces(self) -> list[tuple[fmpq, Ratio]]:
        """The ratio as a sum of numbers times units. A unit is a ratio with one product of powers on top.

        The factors of the bottom that are sums are first divided out as far as they go: (x + 2)/(x + 1) is
        1 + 1/(x + 1).
        """
        sums = tuple((base, power) for base, power in self.bottom if len(base) > 1)
        others = tuple((base, power) for base, power in self.bottom if len(base) == 1)
        quotient, remainder = divmod(self.top, expand(sums)) if sums else (self.top, Poly.ZERO)
        return _term_by_term(quotient, others) + _term_by_term(remainder, self.bottom)


Ratio.ZERO, Ratio.ONE = Ratio(Poly.ZERO), Ratio(Poly.ONE)


def _term_by_term(top: Poly, bottom: Factors) -> list[tuple[fmpq, Ratio]]:
    return [(number, _cancelled(monomial, dict(bottom))) for number, monomial in top.monomials()]


def _cancelled(top: Poly, bottom: dict[Poly, int]) -> Ratio:
    """top/bottom, less each factor that divides the top. It uses up `bottom`."""
    if not bottom or len(top) == 0:
        return Ratio(top)
    for base, _ in in_order(bottom):
        while bottom[base] and (quotient := top.over(base)) is not None:
            top = quotient
            bottom[base] -= 1
    return Ratio(top, in_order(bottom))
