"""Asymptotic series: finite sums of coefficients times scales, with an error term."""

from collections.abc import Iterable
from functools import cmp_to_key
from typing import NamedTuple

from .normal import Algebra
from .ratios import Ratio
from .scales import FLAT, Scale, ScaleOrder, product

Summand = tuple[Scale, Ratio]  # a scale and its coefficient, which is free of X but may be 0 at some points


class Series(NamedTuple):
    """The sum of the terms, plus O(error) unless that is None. The scales fall, and the error is the smallest."""

    terms: tuple[Summand, ...]
    error: Scale | None = None

    @property
    def size(self) -> Scale | None:
        """The series is O(size). None means that it is exactly 0."""
        if not self.terms:
            return self.error
        leading_scale, _ = self.terms[0]
        return leading_scale


def single(scale: Scale, coefficient: Ratio) -> Series:
    return Series(((scale, coefficient),))


def constant(value: Ratio) -> Series:
    return Series(()) if value.is_zero else single(FLAT, value)


def big_o(scale: Scale | None) -> Series:
    return Series((), scale)


def negated(series: Series) -> Series:
    return Series(tuple((scale, -coefficient) for scale, coefficient in series.terms), series.error)


class SeriesArithmetic(ScaleOrder):
    """Sums and products of series, cut off after `length` terms."""

    def __init__(self, context: Algebra, length: int) -> None:
        super().__init__(context)
        self.length = length

    def add(self, a: Series, b: Series) -> Series:
        return self.collect([*a.terms, *b.terms], [a.error, b.error])

    def multiply(self, a: Series, b: Series) -> Series:
        """Each factor's error is multiplied by the size of the other factor."""
        pairs = ((a.error, b.size), (b.error, a.size))
        errors = [product(error, size) for error, size in pairs if error is not None and size is not None]
        return self.collect([(product(s, t), c * d) for s, c in a.terms for t, d in b.terms], errors)

    def collect(self, terms: Iterable[Summand], errors: Iterable[Scale | None]) -> Series:
        """The sum of some terms and errors, in any order."""
        by_size = cmp_to_key(self.compare)
        error = max((scale for scale in errors if scale is not None), key=by_size, default=None)
        sums: dict[Scale, Ratio] = {}
        for scale, coefficient in terms:
            if error is None or self.compare(scale, error) > 0:  # the error absorbs the others
                sums[scale] = sums[scale] + coefficient if scale in sums else coefficient
        scales = sorted((scale for scale in sums if not sums[scale].is_zero), key=by_size, reverse=True)
        if len(scales) > self.length:  # the first term to be cut off absorbs the rest, and the old error
            scales, error = scales[: self.length], scales[self.length]
        return Series(tuple((scale, sums[scale]) for scale in scales), error)
