"""Why a problem's target is not negative. These are plain data, which `writing.py` turns into the kernel's rules."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from .forms import Form, Permutation, Problem


class Part(NamedTuple):
    """coefficient*sides*base^2, added up over some permutations of the coordinates."""

    coefficient: Form  # with no negative term
    sides: tuple[Form, ...]  # or the norm
    base: Form
    images: tuple[Permutation, ...]


@dataclass(frozen=True, eq=False)
class Plain:
    """No term of the target is negative."""

    problem: Problem


@dataclass(frozen=True, eq=False)
class Squares:
    """multiplier*target is the sum of the parts, and of a multiple of each equation.

    The first part is positive if the problem is strict, and otherwise the first of the multiplier is.
    """

    problem: Problem
    multiplier: list[Part]  # none for 1
    parts: list[Part]
    cofactors: list[Form]


@dataclass(frozen=True, eq=False)
class Factored:
    """The target is the product of these powers, each plainly of the right sign, and of a smaller target."""

    problem: Problem
    factors: list[tuple[Form, int]]
    rest: Solution


class Cone(NamedTuple):
    """The target is that of another problem, at these values."""

    values: list[Form]
    solution: Solution


class Fork(NamedTuple):
    """The two cases in which a linear form is at most 0 and at least 0."""

    form: Form
    below: Fork | Cone
    above: Fork | Cone


@dataclass(frozen=True, eq=False)
class Cases:
    problem: Problem
    tree: Fork | Cone


class Piece(NamedTuple):
    """Another problem's target at some values, times sides and plain forms."""

    factors: tuple[Form, ...]
    values: list[Form] | None  # None for the same coordinates
    solution: Solution


@dataclass(frozen=True, eq=False)
class Rewritten:
    """scale*target is the sum of the pieces, and of a multiple of each equation. The scale is positive."""

    problem: Problem
    scale: Solution
    pieces: list[Piece]
    cofactors: list[Form]


Solution = Plain | Squares | Factored | Cases | Rewritten
