"""FLINT's polynomials with rational coefficients, in variables that are known only by their places."""

from collections.abc import Sequence
from functools import cache
from math import prod
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from proofcheck.kernel.errors import require, within

Raw = Any  # an fmpq_mpoly

MAX_TERMS = 20_000
MAX_DEGREE = 5_000
MAX_FACTORED_TERMS = 1_500
MAX_FACTORED_DEGREE = 80


@cache
def ring(size: int) -> Any:
    """The ring in that many variables. Its terms are in lexicographic order, so the first variable leads."""
    return fmpq_mpoly_ctx.get(("g", size), "lex")


def coefficients_in(raw: Raw, place: int) -> list[Raw]:
    """The coefficients of 1, g, g^2, ... for the variable g at that place."""
    variable, found = raw.context().gen(place), []
    while not raw.is_zero():
        raw, remainder = divmod(raw, variable)
        found.append(remainder)
    return found


def at_fraction(coefficients: Sequence[Raw], top: Raw, bottom: Raw) -> Raw:
    """p(top/bottom) bottom^n by Horner's rule, for the p of degree n that has these coefficients, lowest first."""
    *lower, result = coefficients
    bottom_power = bottom.context().constant(1)
    for coefficient in reversed(lower):
        work = max(len(result), len(bottom_power)) * max(len(top), len(bottom))
        within(work, 5 * MAX_TERMS, "the work in a substitution")
        bottom_power = bottom_power * bottom
        result = result * top + coefficient * bottom_power
    return result


def factors_of(raw: Raw) -> tuple[fmpq, list[tuple[Raw, int]]]:
    """A number, and factors with their powers. A very large polynomial is left whole."""
    if raw.total_degree() > MAX_FACTORED_DEGREE or len(raw) > MAX_FACTORED_TERMS:
        return fmpq(1), [(raw, 1)]
    number, factors = raw.factor()
    require(number * prod(base**power for base, power in factors) == raw, "a factorisation does not multiply back")
    return number, [(base, int(power)) for base, power in factors]
