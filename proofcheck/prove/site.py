"""A goal together with what the search knows about it: its context, its samples, and its hypotheses as polynomials."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property, lru_cache
from math import log2
from typing import NamedTuple, Protocol

from ..kernel.context import Context, context_of
from ..kernel.errors import Rejected
from ..kernel.goals import Goal
from ..kernel.polynomials import Atom, Poly, expand, factor
from ..kernel.signs import STRICT, difference, power_signs, product_signs, sign_of
from ..kernel.terms import Statement, Term, subterms
from .samples import Samples
from .solving import linear_parts, names_in


class Guide(Protocol):
    """What moves may ask of the search."""

    blind: bool
    lemmas: Mapping[str, Statement]
    originals: list[Term]  # the links that the search was first given, before any normal form
    divisors: dict[Poly, Poly]  # the denominator that a polynomial once stood over
    tidied: set[tuple[tuple[Term, ...], frozenset[str]]]

    def samples(self, hypotheses: tuple[Term, ...]) -> Samples: ...
    def seems_false(self, goal: Goal) -> bool: ...
    def spend(self, steps: float) -> None: ...


class Constraint(NamedTuple):
    """A hypothesis, as the signs of a polynomial that has lost its factors of known sign."""

    link: Term
    poly: Poly
    allowed: int


@lru_cache(maxsize=1 << 10)
def constraints_of(hypotheses: tuple[Term, ...]) -> tuple[Constraint, ...]:
    found, context = [], context_of(hypotheses)
    for i, link in enumerate(hypotheses):
        with suppress(Rejected):
            gap, allowed = difference(link)
            before = context_of(hypotheses[:i])
            try:
                top = before.normal(gap).top
            except Rejected:
                top = context.normal(gap).top
            if top.generators:
                sign, core = open_part(before, top)
                found.append(Constraint(link, core, product_signs(allowed, sign)))
    return tuple(found)


def open_part(context: Context, poly: Poly) -> tuple[int, Poly]:
    """The sign of the factors whose sign is known, and the product of the others."""
    number, factors = factor(poly)
    sign, rest = sign_of(number), []
    for base, power in factors:
        if (signs := power_signs(context.sign(base), power)) in STRICT:
            sign = product_signs(sign, signs)
        else:
            rest.append((base, power))
    return sign, expand(tuple(rest))


@lru_cache(maxsize=1 << 12)
def atom_weight(atom: Atom) -> float:
    if atom.constant or atom.term.op == "variable":
        return 0
    nested = sum(part.op not in _ARITHMETIC and bool(part.free) for part in subterms(atom.term))
    return 4 * max(nested, 1) + log2(atom.term.size) + 2 * (len(atom.term.free) - 1)


_ARITHMETIC = ("variable", "add", "sub", "mul", "div", "neg", "pow")


def weight(poly: Poly) -> float:
    """A rough measure of how hard a polynomial's sign is: variables first, then other atoms, then length."""
    atoms = sum(atom_weight(atom) + 2 * (root > 1 and not atom.constant) for atom, root in poly.generators)
    return (
        14 * len(names_in(poly))
        + atoms
        + 3 * log2(1 + len(poly))
        + len(poly) / 12
        + log2(2 + int(poly.raw.total_degree()))
    )


class Site:
    def __init__(self, goal: Goal, guide: Guide) -> None:
        self.goal, self.guide, self.context = goal, guide, goal.context
        self.hypotheses = goal.hypotheses
        self.stuck_end = 0  # in one variable: 1 or -1 if bisection got stuck at the lower or the upper end

    @cached_property
    def samples(self) -> Samples:
        return self.guide.samples(self.hypotheses)

    @cached_property
    def constraints(self) -> tuple[Constraint, ...]:
        return constraints_of(self.hypotheses)

    @cached_property
    def poly(self) -> Poly:
        """The numerator of what is to be shown non-negative."""
        return self.context.normal(difference(self.goal.conclusion)[0]).top

    @cached_property
    def relation(self) -> str:
        return self.goal.inequality()[1]

    @property
    def strict(self) -> bool:
        return self.relation == ">"

    @cached_property
    def names(self) -> list[str]:
        """The conclusion's variables, highest ranked first."""
        return sorted(names_in(self.poly), key=lambda name: -self.context.ranks.get(name, 1000))

    @cached_property
    def curved(self) -> list[Constraint]:
        """The hypotheses that are not a plain bound on their highest variable."""
        return [
            c
            for c in self.constraints
            if not self.is_bound(c, max(names_in(c.poly), key=self.context.ranks.__getitem__, default=""))
        ]

    def is_bound(self, constraint: Constraint, name: str) -> bool:
        parts = linear_parts(constraint.poly, name) if name else None
        return parts is not None and self.context.sign(parts[1]) in STRICT

    def seen(self, term: Term, samples: Samples | None = None) -> int | None:
        """The sign at the samples: 1, -1, 0 if none shows one, None if both appear. A blind search takes the majority."""
        signs = (samples or self.samples).signs(term)
        if 1 in signs and -1 in signs:
            return (1 if sum(signs) >= 0 else -1) if self.guide.blind else None
        return 1 if 1 in signs else -1 if -1 in signs else 0

    def without(self, *dropped: Term) -> tuple[Term, ...]:
        return tuple(h for h in self.hypotheses if h not in dropped)
