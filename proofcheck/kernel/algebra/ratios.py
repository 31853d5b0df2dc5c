"""Rational functions of atoms. The denominator is kept in factors, each positive wherever the ratio is used."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, reduce

from flint import fmpq

from proofcheck.kernel.language.terms import Term

from .polynomials import UNITY, Atom, Factors, Poly, expand, in_order


@dataclass(frozen=True)
class Ratio:
    top: Poly
    bottom: Factors = ()

    @staticmethod
    def of(value: fmpq | int | Atom, root: int = 1) -> Ratio:
        return Ratio(Poly.of(value, root))

    @property
    def number(self) -> fmpq | None:
        return None if self.bottom else self.top.number

    @property
    def is_zero(self) -> bool:
        return not len(self.top)

    @property
    def constant(self) -> bool:
        return self.top.constant and all(base.constant for base, _ in self.bottom)

    def __add__(self, other: Ratio) -> Ratio:
        if self.bottom == other.bottom:
            return cancelled(self.top + other.top, dict(self.bottom))
        mine, theirs = dict(self.bottom), dict(other.bottom)
        common = {base: max(mine.get(base, 0), theirs.get(base, 0)) for base in mine | theirs}
        return cancelled(self._top_over(common) + other._top_over(common), common)

    def _top_over(self, common: dict[Poly, int]) -> Poly:
        mine = dict(self.bottom)
        return self.top * expand(tuple((base, k) for base, power in common.items() if (k := power - mine.get(base, 0))))

    def __neg__(self) -> Ratio:
        return Ratio(-self.top, self.bottom)

    def __sub__(self, other: Ratio) -> Ratio:
        return self + -other

    def __mul__(self, other: Ratio) -> Ratio:
        bottom = dict(self.bottom)
        for base, power in other.bottom:
            bottom[base] = bottom.get(base, 0) + power
        return cancelled(self.top * other.top, bottom)

    def times(self, number: fmpq | int) -> Ratio:
        return Ratio(self.top.times(number), self.bottom if number != 0 else ())

    def __pow__(self, n: int) -> Ratio:
        return cancelled(self.top**n, {base: power * n for base, power in self.bottom})

    def pieces(self) -> list[tuple[fmpq, Ratio]]:
        """The ratio as a sum of numbers times ratios that have a single term on top."""
        compound = tuple(pair for pair in self.bottom if len(pair[0]) > 1)
        simple = {base: power for base, power in self.bottom if len(base) == 1}
        whole, rest = divmod(self.top, expand(compound)) if compound else (self.top, UNITY.times(0))
        parts = ((whole, simple), (rest, dict(self.bottom)))
        return [(number, cancelled(unit, dict(bottom))) for top, bottom in parts for number, unit in top.monomials()]

    @cached_property
    def term(self) -> Term:
        powers = [base.term if power == 1 else base.term**power for base, power in self.bottom]
        return self.top.term / reduce(Term.__mul__, powers) if powers else self.top.term


def cancelled(top: Poly, bottom: dict[Poly, int]) -> Ratio:
    if not bottom or not len(top):
        return Ratio(top)
    for base, _ in in_order(bottom):
        while bottom[base] and (quotient := top.over(base)) is not None:
            top, bottom[base] = quotient, bottom[base] - 1
    return Ratio(top, in_order(bottom))
