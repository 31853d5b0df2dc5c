"""The sign of a polynomial, from some facts.

Atoms are ranked, and each is bounded by lower ones only. So a sign can be read off one atom at a time, from the
highest down. Every step holds point by point: the ranks, and the choice among bounds, only affect what is found.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from math import inf
from typing import Any

from flint import ctx

from proofcheck.kernel.language.terms import Term

from .bounds import LOWER, UPPER, Bound, BoundedEncloser, bound_at, excess, infinite_bound, natural_bounds
from .intervals import Interval
from .normal import Algebra, Undefined
from .polynomials import Atom, Factors, Generator, Poly, between, expand, factor
from .ranges import PRECISIONS, constant_sign
from .ratios import Ratio
from .signs import (
    ANY,
    NO_SIGN,
    NON_NEGATIVE,
    NON_ZERO,
    NULL,
    POSITIVE,
    SINGLE,
    STRICT,
    among,
    power_signs,
    product_signs,
    sign_of,
)
from .special import special_form
from .trigonometry import is_alternating_sign

# Beyond these sizes, a polynomial is not compared with the bounds on its highest atom.
MAX_COEFFICIENTS = 200
MAX_BOUNDED_TERMS = 400

# The level of a term is the highest rank among its variables, which count from 0. Below them come:
NO_VARIABLE = -1  # as in p[1]
CONSTANT = -2  # as in ln(2)


@dataclass
class Facts:
    """What holds at every point of a context."""

    signs: dict[Poly, int] = field(default_factory=dict)  # of primitive polynomials
    bounds: dict[Generator, tuple[Bound, ...]] = field(default_factory=dict)  # the latest first
    integers: frozenset[Ratio] = frozenset()
    defined: frozenset[Term] = frozenset()  # aggregates, each in its `opaque_form`
    ranks: dict[str, int] = field(default_factory=dict)  # variables, in the order of their first mention

    def copy(self) -> Facts:
        return replace(self, signs=dict(self.signs), bounds=dict(self.bounds), ranks=dict(self.ranks))


class Deduction(Algebra):
    """Answers questions from its facts, which are its parent's and perhaps more. It remembers finished answers only."""

    __slots__ = ("_parent", "_facts", "_lowest_new_level", "_forms", "_signs", "_best_bounds", "_encloser")

    def __init__(self, parent: Deduction | None) -> None:
        self._parent = parent
        self._facts: Facts = parent._facts.copy() if parent else Facts()
        # The new facts say nothing of terms below this level, so the parent answers for those. That is sound at any
        # level, since what holds under fewer hypotheses holds here too.
        self._lowest_new_level = inf
        self._forget_answers()

    def _forget_answers(self) -> None:
        """They stay true when a fact is added, but better ones may then be found."""
        self._forms: dict[Term, Ratio] = {}
        self._signs: dict[Poly, int] = {}
        self._best_bounds: dict[tuple[Generator, int], tuple[Bound, ...]] = {}
        self._encloser = BoundedEncloser(self._facts.bounds)

    # Ranks

    def _level(self, term: Term) -> int:
        """A variable that no hypothesis mentions ranks above all those that one does."""
        ranks = self._facts.ranks
        level, unmentioned = NO_VARIABLE, len(ranks)
        for name in term.free:
            if (rank := ranks.get(name, unmentioned)) > level:
                level = rank
        return level

    def _level_of_polynomial(self, poly: Poly) -> int:
        return max([self._level(atom.term) for atom, _ in poly.generators])

    def rank(self, atom: Atom) -> tuple[Any, ...]:
        """A sort key. A function ranks above its argument."""
        return CONSTANT if atom.constant else self._level(atom.term), atom.order

    def highest(self, poly: Poly) -> Generator:
        return max(poly.generators, key=lambda generator: self.rank(generator[0]))

    # What the algebra asks for

    def normal(self, term: Term) -> Ratio:
        form = self._forms.get(term)
        if form is None:
            try:
                if self._parent and self._level(term) < self._lowest_new_level:
                    form = self._parent.normal(term)
                else:
                    form = self._worked_out(term)
            except Undefined as error:
                error.term = error.term or term  # the innermost term that has no value
                raise
            self._forms[term] = form
        return form

    def special(self, op: str, args: list[Ratio]) -> Ratio:
        return special_form(self, op, args)

    def range(self, term: Term) -> Interval:
        with ctx.workprec(PRECISIONS[0]):
            return self._encloser(term)

    def is_defined(self, aggregate: Term) -> bool:
        return aggregate in self._facts.defined

    def is_integer(self, value: Ratio) -> bool:
        """It is given as one, or is a polynomial in integers with integer coefficients."""
        if value in self._facts.integers:
            return True
        if value.bottom or not value.top.has_integer_coefficients:
            return False
        return all(root == 1 and self._is_integer_atom(atom) for atom, root in value.top.generators)

    def _is_integer_atom(self, atom: Atom) -> bool:
        return atom.term.op in ("floor", "ind") or is_alternating_sign(atom) or Ratio.of(atom) in self._facts.integers

    # Signs

    def sign(self, poly: Poly) -> int:
        if (number := poly.number) is not None:
            return sign_of(number)
        signs = self._signs.get(poly)
        if signs is None:
            content, primitive = poly.primitive()
            if content != 1:
                signs = product_signs(sign_of(content), self.sign(primitive))
            elif self._parent and self._level_of_polynomial(poly) < self._lowest_new_level:
                signs = self._parent.sign(poly)
            else:
                signs = self._sign_of_primitive(poly)
            self._signs[poly] = signs
        return signs

    def _sign_of_primitive(self, poly: Poly) -> int:
        given = self._facts.signs.get(poly, ANY)
        if given in SINGLE:
            return given
        if poly.constant and (numerical := constant_sign(poly)) != ANY:
            return numerical
        number, factors = factor(poly)
        if factors == ((poly, 1),):
            deduced = self._sign_from_bounds(poly)
        else:
            deduced = product_signs(sign_of(number), self._sign_of_product(factors))
        # If the two have no sign in common, the context has no point, and any answer is right.
        return (given & deduced) or given

    def _sign_of_product(self, factors: Factors) -> int:
        """Signs multiply. And a fact may speak of the product of just those factors that have no strict sign."""
        of_strict, of_others, others = POSITIVE, POSITIVE, []
        for base, power in factors:
            signs = power_signs(self.sign(base), power)
            if signs in STRICT:
                of_strict = product_signs(of_strict, signs)
            else:
                of_others = product_signs(of_others, signs)
                others.append((base, power))
        if len(others) > 1:
            of_others &= self._facts.signs.get(expand(tuple(others)), ANY)
        return product_signs(of_strict, of_others)

    def _sign_from_bounds(self, poly: Poly) -> int:
        """The highest generator lies between each lower and each upper bound, so every such pair narrows the signs."""
        generator = self.highest(poly)
        atom, root = generator
        coefficients, signs = poly.coefficients(atom), ANY
        if len(coefficients) > MAX_COEFFICIENTS or len(poly) > MAX_BOUNDED_TERMS:
            return ANY
        lows, highs = self.bounds(generator, LOWER), self.bounds(generator, UPPER)
        for low in lows:
            for high in highs:
                if low.is_finite or high.is_finite:
                    signs &= self._sign_between(coefficients, low, high)
                if signs in SINGLE or signs == NO_SIGN:
                    return signs
        # Even powers only show their sign on each side of 0.
        is_curved_and_small = len(coefficients) > 2 and len(poly.generators) <= 3
        if is_curved_and_small and self.sign(Poly.of(atom, root)) == ANY:
            signs &= self._sign_either_side_of_zero(coefficients, lows[-1], highs[-1])
        return signs

    def _sign_either_side_of_zero(self, coefficients: list[Poly], low: Bound, high: Bound) -> int:
        """At each point, either the generator is below 0 or it is at least 0."""
        below = self._sign_between(coefficients, low, bound_at(UPPER, Ratio.ZERO, strict=True))
        if below == ANY:
            return ANY
        return below | self._sign_between(coefficients, bound_at(LOWER, Ratio.ZERO, strict=False), high)

    def _sign_between(self, coefficients: list[Poly], low: Bound, high: Bound) -> int:
        """The signs of a polynomial p of degree n in a generator that lies between a/b and c/d, not both infinite.

        The generator is then (a s + c t)/(b s + d t) for some s, t >= 0, and the denominator is positive. Clearing it
        turns p into a sum of terms w[k] s^(n - k) t^k, each of which is 0 or has the sign of its weight w[k].
        """
        weights = between(coefficients, (low.top, low.bottom), (high.top, high.bottom))
        signs_of_weights, signs = {}, NO_SIGN
        for k in sorted(range(len(weights)), key=lambda k: len(weights[k])):  # the short ones are the cheapest
            signs_of_weights[k] = self.sign(weights[k])
            signs |= signs_of_weights[k] & NON_ZERO
            if signs == NON_ZERO:  # terms of opposite signs may add up to anything
                return ANY
        # The terms share a sign, so their sum is 0 only where all of them are. Inside, s and t are positive, and any
        # strict weight prevents that. At the lower end only the first term is left, and at the upper only the last.
        non_zero_inside = any(weight in STRICT for weight in signs_of_weights.values())
        non_zero_at_low = low.strict or signs_of_weights[0] in STRICT
        non_zero_at_high = high.strict or signs_of_weights[len(weights) - 1] in STRICT
        return signs if non_zero_inside and non_zero_at_low and non_zero_at_high else signs | NULL

    # Bounds

    def bounds(self, generator: Generator, side: int) -> tuple[Bound, ...]:
        """A few of the best bounds on that side. There is at least one, which may be infinite."""
        best = self._best_bounds.get((generator, side))
        if best is None:
            best = self._best_bounds[generator, side] = self._choose_bounds(generator, side)
        return best

    def _choose_bounds(self, generator: Generator, side: int) -> tuple[Bound, ...]:
        """Of the bounds that no other plainly improves, the latest two and a constant one."""
        given = [bound for bound in self._facts.bounds.get(generator, ()) if bound.side == side]
        kept: list[Bound] = []
        for bound in given + natural_bounds(self, generator, side):
            if not any(self._implies(other, bound) for other in kept):
                kept = [other for other in kept if not self._implies(bound, other)] + [bound]
        constants = [bound for bound in kept[2:] if bound.is_constant]
        return tuple(kept[:2] + constants[:1]) or (infinite_bound(side),)

    def _implies(self, a: Bound, b: Bound) -> bool:
        """Whether one bound is plainly as tight as another on the same side."""
        gain = self.sign(excess(a, b).times(a.side))
        return among(gain, POSITIVE if b.strict and not a.strict else NON_NEGATIVE)
