"""The two sides of a relation that fails, in one form, so that the eye can compare them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from flint import arb, ctx, fmpq

RATIONAL = re.compile(r"-?[0-9]+(/[1-9][0-9]*)?")
_SMALL = 12  # fractions with no larger a part compare at a glance
_FEWEST_DIGITS, _MOST_DIGITS, _SPARE_DIGITS = 4, 24, 2


class Side(NamedTuple):
    shown: str  # a whole number, a fraction or a decimal
    is_rounded: bool = False
    exact: str = ""  # the fraction, if it is shown rounded


def in_one_form(sides: Sequence[str]) -> list[Side]:
    """`sides` are exact values or enclosures. Decimals have a few more digits than it takes to tell them apart."""
    with suppress(ValueError):  # a row with no certificate may give any text for its sides
        return _in_one_form(sides)
    return list(map(Side, sides))


def _in_one_form(sides: Sequence[str]) -> list[Side]:
    exact = [fmpq(side) if RATIONAL.fullmatch(side) else None for side in sides]
    if _compare_at_a_glance(exact):
        return list(map(Side, sides))
    with ctx.workprec(256):
        values = [arb(side) if value is None else arb(value) for side, value in zip(sides, exact)]
        if not all(value.is_finite() for value in values):
            return [_decimal(*its, _FEWEST_DIGITS + _SPARE_DIGITS) for its in zip(sides, values, exact)]
        for digits in range(_FEWEST_DIGITS, _MOST_DIGITS):
            if len({value.str(digits, radius=False) for value in values}) > 1:
                return [_decimal(*its, digits + _SPARE_DIGITS) for its in zip(sides, values, exact)]
    return list(map(Side, sides))


def _compare_at_a_glance(exact: Sequence[fmpq | None]) -> bool:
    values = [value for value in exact if value is not None]
    if len(values) < len(exact):
        return False
    left, right = values
    return left * right <= 0 or left.q == right.q or all(max(abs(value.p), value.q) <= _SMALL for value in values)


def _decimal(side: str, value: arb, exact: fmpq | None, digits: int) -> Side:
    if not value.is_finite() or exact is not None and exact.q == 1 and len(side) <= digits + 1:
        return Side(side)
    if value.contains(0):
        return Side("0", True)
    shown = value.str(digits, radius=False)
    if large := re.fullmatch(r".*e\+([0-9]|1[0-4])", shown):  # all of a moderate whole part is written out
        return _decimal(side, value, exact, int(large[1]) + 2)
    if exact is not None and "e" not in shown and Fraction(shown) == Fraction(side):
        return Side(shown.rstrip("0").rstrip("."))
    return Side(shown, True, side * (exact is not None and len(side) <= _MOST_DIGITS))
