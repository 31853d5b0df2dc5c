"""The part of a fitted function that is taken from the radical which it stands for: some of its factors."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice, product

from flint import fmpq

from proofcheck.kernel.algebra.polynomials import Poly
from proofcheck.kernel.algebra.ratios import Ratio

from .cloud import Cloud
from .radicals import Powers, powers_in

MAX_CHOICES = 27


def oriented(ratio: Ratio, cloud: Cloud) -> tuple[fmpq, Powers]:
    """The size of a ratio, as a number and powers of factors that are positive if they have a sign."""
    number, powers = powers_in(ratio)
    return abs(number), {base.times(cloud.sign(base.term) or 1): power for base, power in powers.items()}


def degree(powers: Powers) -> int:
    return sum(int(base.raw.total_degree()) * power for base, power in powers.items())


def denominator(products: Sequence[Powers]) -> Powers:
    """The least common one."""
    return {base: max(0, *(-each.get(base, 0) for each in products)) for powers in products for base in powers}


def times(a: Powers, b: Powers, power: int = 1) -> Powers:
    return {base: a.get(base, 0) + power * b.get(base, 0) for base in a | b}


def near_roots(products: Sequence[Powers], k: int) -> Iterator[list[Powers]]:
    """The k-th root of each product holds its factors to fractional powers, which are rounded up, down, or to 0.

    Factors that look alike are treated alike, which keeps any symmetry.
    """

    def kind(base: Poly, power: int) -> tuple[int, ...]:
        return power, degree({base: 1}), len(base)

    kinds = {kind(*pair): None for powers in products for pair in powers.items()}
    options = [dict.fromkeys([-(-power // k), power // k, 0]) for power, *_ in kinds]
    for choice in islice(product(*options), MAX_CHOICES):
        chosen = dict(zip(kinds, choice))
        yield [{base: chosen[kind(base, power)] for base, power in powers.items()} for powers in products]
