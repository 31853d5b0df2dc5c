"""The rules for integrals over intervals, series, limits and derivatives."""

from collections.abc import Callable

from proofcheck.kernel.goals import Goal

from . import classical, integrals, limits, quadrature, series

RULES: tuple[Callable[..., list[Goal]], ...] = (
    limits.expansion,
    limits.continuous,
    limits.both_sides,
    limits.subsequence,
    limits.comparison,
    limits.difference_quotient,
    limits.differentiate,
    integrals.split_interval,
    integrals.integrable,
    integrals.antiderivative,
    integrals.substitution,
    series.partial_sums,
    series.series_tail,
    series.series_shift,
    series.series_telescope,
    series.convergent,
    series.terms_vanish,
    series.integral_test,
    quadrature.quadrature,
    classical.classical,
    classical.gamma_identity,
)
