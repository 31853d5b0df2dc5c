"""Scales: the positive functions of X by which growth is measured as X tends to infinity.

A scale is exp(c1 m1 + c2 m2 + ...), kept as its pairs (m, c). Each power c is free of X. Each growth m tends to
infinity, and is either a scale itself, or a whole number k that stands for the logarithm of X taken k + 1 times.
So X^2/ln(X) = exp(2 ln(X) - ln(ln(X))) has the pairs (0, 2) and (1, -1), and exp(X) has the one pair (X, 1).
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import cmp_to_key, lru_cache
from typing import TypeAlias

from flint import fmpq

from proofcheck.kernel.errors import require
from proofcheck.kernel.language.printer import show

from .normal import Algebra
from .ratios import Ratio
from .signs import NULL

Growth: TypeAlias = "int | Scale"
Scale: TypeAlias = tuple[tuple[Growth, Ratio], ...]

FLAT: Scale = ()  # the function 1
X: Scale = ((0, Ratio.ONE),)


def scale_of(powers: Mapping[Growth, Ratio]) -> Scale:
    """In a standard order, so that equal scales are equal tuples."""
    growths = sorted((growth for growth, power in powers.items() if not power.is_zero), key=_spelling)
    return tuple((growth, powers[growth]) for growth in growths)


@lru_cache(maxsize=1 << 10)
def _spelling(growth: Growth) -> str:
    return str(growth if isinstance(growth, int) else [(_spelling(inner), show(power.term)) for inner, power in growth])


def as_scale(growth: Growth) -> Scale:
    """An iterated logarithm is exp of the next one."""
    return ((growth + 1, Ratio.ONE),) if isinstance(growth, int) else growth


def as_growth(scale: Scale) -> Growth:
    """For a scale that tends to infinity: the converse of `as_scale`, so that each growth has one spelling."""
    (growth, power), *others = scale
    if not others and isinstance(growth, int) and growth > 0 and power == Ratio.ONE:
        return growth - 1
    return scale


@lru_cache(maxsize=1 << 12)
def product(a: Scale, b: Scale) -> Scale:
    powers = dict(a)
    for growth, power in b:
        powers[growth] = powers.get(growth, Ratio.ZERO) + power
    return scale_of(powers)


def raised(scale: Scale, exponent: fmpq | int) -> Scale:
    return scale_of({growth: power.times(exponent) for growth, power in scale})


class ScaleOrder:
    """Tells which of two scales is larger. It refuses unless the answer is the same at every point of the context."""

    def __init__(self, context: Algebra) -> None:
        self.context = context
        self._compared: dict[tuple[Scale, Scale], int] = {}

    def compare(self, a: Scale, b: Scale) -> int:
        """1, 0 or -1 as a/b tends to infinity, is 1, or tends to 0."""
        if a == b:
            return 0
        if (a, b) not in self._compared:
            self._compared[a, b] = self._direction(product(a, raised(b, -1)))
        return self._compared[a, b]

    def _direction(self, scale: Scale) -> int:
        """The fastest growth in the exponent swamps the others, so the strict sign of its power decides."""
        powers = {growth: power for growth, power in scale if self.context.sign(power.top) != NULL}
        require(bool(powers), "two scales are written differently but equal")
        fastest = max(powers, key=cmp_to_key(self._compare_growths))
        return self.context.side(powers[fastest].top, strictly=True)

    def _compare_growths(self, a: Growth, b: Growth) -> int:
        if isinstance(a, int) and isinstance(b, int):
            return b - a  # the fewer logarithms, the faster
        return self.compare(as_scale(a), as_scale(b))
