"""Indicators and extrema have the same values in each arithmetic."""

import math

import numpy as np
import pytest
from flint import arb, ctx
from mpmath import mp

from proofcheck.kernel.language.terms import variable
from proofcheck.numeric.driver import Driver
from proofcheck.numeric.with_arb import ARB
from proofcheck.numeric.with_mpmath import MPMATH
from proofcheck.numeric.with_numpy import NUMPY
from proofcheck.syntax import read_term


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("ind(x > 2) + 2*ind(x > 3) + 4*ind(x >= 3) + 8*ind(x < 3) + 16*ind(x <= 3)", 21),
        ("ind(x/3 + x/7 == 10/7) + 2*ind(x/3 + x/7 != 10/7)", 1),  # a tie, which rounding hides
        ("ind(1 < x < 3) + 2*ind(1 < x <= 3)", 2),
        ("ind(x > 2 or ln(-x) > 0)", 1),
        ("ind(x > 4 and ln(-x) > 0)", 0),
        ("ind(x > 2 and ln(-x) > 0)", math.nan),
        ("ind(exists(i in 1..3, i == x)) + 2*ind(all(i in 1..3, i < x))", 1),
        ("max(i in 1..4, i*(x - i)) + min(i in 2..2, i)", 4),
        ("max(i in 1..0, x)", math.nan),
    ],
)
def test_values(text, value):
    term, x = read_term(text), variable("x")
    with np.errstate(all="ignore"), mp.workdps(50), ctx.workprec(256):
        values = [
            Driver(ARB, {x: arb(3)})(term),
            Driver(MPMATH, {x: mp.mpf(3)})(term),
            Driver(NUMPY, {x: (np.float64(3), np.float64(0))})(term)[0],
        ]
    assert list(map(float, values)) == pytest.approx([value] * 3, nan_ok=True)
