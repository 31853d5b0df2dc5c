"""Normal forms as functions of one variable: their parts, their coefficients and their partial fractions."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from proofcheck.kernel.algebra.context import Context
from proofcheck.kernel.algebra.polynomials import Atom, Poly, expand, factor
from proofcheck.kernel.algebra.ratios import Ratio
from proofcheck.kernel.algebra.signs import NULL
from proofcheck.kernel.errors import Rejected, require
from proofcheck.kernel.language.terms import Term, substitute

MAX_DEGREE = 60


class Part(NamedTuple):
    """A rational function of the variable, times a factor that holds whatever else depends on it."""

    rational: Ratio
    factor: Ratio

    @property
    def whole(self) -> Ratio:
        return self.rational * self.factor


class Fraction(NamedTuple):
    """weight/(x + offset)^order"""

    weight: Ratio
    offset: Ratio
    order: int


class Forms:
    """Its methods raise `SignNeeded` where they divide by something that may be 0."""

    def __init__(self, context: Context, x: Term) -> None:
        self.context, self.variable, self.x = context, x, Ratio.of(Atom(x))
        self.normal = context.normal

    def moves(self, form: Ratio | Poly) -> bool:
        return self.variable.name in form.term.free

    def at(self, form: Ratio, value: Term) -> Ratio:
        return self.normal(substitute(form.term, {self.variable.name: value}))

    def slope(self, form: Ratio) -> Ratio:
        return self.context.slope(form, self.variable.name)

    def over(self, top: Ratio, bottom: Ratio) -> Ratio:
        return top * self.context.inverse(bottom)

    def multiple(self, form: Ratio, unit: Ratio) -> Ratio:
        """As `over`, but a unit that cancels may have zeros."""
        if (top := form.top.over(unit.top)) is None:
            return self.over(form, unit)
        return Ratio(top, form.bottom) * Ratio(expand(unit.bottom))

    def growth(self, form: Ratio) -> Ratio:
        """The logarithmic derivative, which does not ask whether a constant factor is 0."""
        require(not form.is_zero, "0 has no logarithm")
        powers = [*factor(form.top)[1], *((base, -power) for base, power in form.bottom)]
        moving = [(Ratio(base), power) for base, power in powers if self.moves(base)]
        return sum((self.over(self.slope(base), base).times(power) for base, power in moving), Ratio.ZERO)

    def constant_factor(self, form: Ratio) -> Ratio:
        """The factors of a form other than 0 that do not move."""
        above = tuple((base, power) for base, power in factor(form.top)[1] if not self.moves(base))
        return Ratio(expand(above), tuple((base, power) for base, power in form.bottom if not self.moves(base)))

    def is_zero(self, form: Ratio) -> bool:
        return form.is_zero or self.context.sign(form.top) == NULL

    def _is_polynomial(self, poly: Poly) -> bool:
        moving = [(atom.term, root) for atom, root in poly.generators if self.variable.name in atom.term.free]
        return moving in ([], [(self.variable, 1)])

    def is_rational(self, form: Ratio) -> bool:
        return all(map(self._is_polynomial, (form.top, *(base for base, _ in form.bottom))))

    def coefficients(self, form: Ratio) -> list[Ratio] | None:
        """By rising degree, if it is a polynomial. The last is not plainly 0."""
        if not self._is_polynomial(form.top) or any(self.moves(base) for base, _ in form.bottom):
            return None
        found = [Ratio(c) * Ratio(Poly.ONE, form.bottom) for c in form.top.coefficients(Atom(self.variable))]
        while found and self.is_zero(found[-1]):
            found.pop()
        return found

    def denominator(self, form: Ratio) -> Ratio:
        """The factors of the bottom that move."""
        result = Ratio.ONE
        for base, power in form.bottom:
            result = result * Ratio(base) ** power if self.moves(base) else result
        return result

    def monomials(self, form: Ratio) -> list[Ratio]:
        return [Ratio(monomial.times(c)) * Ratio(Poly.ONE, form.bottom) for c, monomial in form.top.monomials()]

    def parts(self, form: Ratio) -> list[Part]:
        """With different factors. They add up to the form."""
        found: dict[Ratio, Ratio] = {}
        for monomial in self.monomials(form):
            part = self._apart(monomial)
            found[part.factor] = found.get(part.factor, Ratio.ZERO) + part.rational
        return [Part(rational, other) for other, rational in found.items() if not rational.is_zero]

    def _apart(self, monomial: Ratio) -> Part:
        number, powers = next(monomial.top.monomials())
        rational, other = Ratio.of(number), Ratio.ONE
        for (atom, root), degree in zip(powers.generators, map(int, powers.raw.degrees())):
            if self.variable.name not in atom.term.free:
                rational *= Ratio.of(atom, root) ** degree
            elif atom.term is self.variable:
                rational *= self.x ** (degree // root)
                other *= Ratio.of(atom, root) ** (degree % root)
            else:
                other *= Ratio.of(atom, root) ** degree
        for base, power in monomial.bottom:
            below = Ratio(Poly.ONE, ((base, power),))
            rational, other = (rational * below, other) if self._is_polynomial(base) else (rational, other * below)
        return Part(rational, other)

    def reduced(self, polynomial: Ratio, image: Callable[[Ratio], Ratio]) -> tuple[Ratio, Ratio]:
        """Polynomials q and r with polynomial = image(q) + r, for a linear map. r has the least degree that shows."""
        degree = len(self.coefficients(polynomial) or ())
        require(degree <= MAX_DEGREE, "the degree is too high")
        by_length = {}
        for power in (self.x**m for m in reversed(range(degree + 2))):
            if (found := self.coefficients(mapped := image(power))) is None:
                raise Rejected("the map does not give polynomials")
            by_length[len(found)] = power, mapped, found[-1] if found else Ratio.ZERO
        quotient = Ratio.ZERO
        while (rest := self.coefficients(polynomial)) and len(rest) in by_length:
            power, mapped, leading = by_length.pop(len(rest))
            weight = self.over(rest[-1], leading)
            quotient, polynomial = quotient + weight * power, polynomial - weight * mapped
        return quotient, Ratio.ZERO if rest == [] else polynomial

    def fractions(self, rational: Ratio) -> tuple[list[Fraction], Ratio]:
        """The partial fractions at the linear factors of the bottom, and what is left."""
        found = []
        while pole := next(self._poles(rational), None):
            base, order = pole
            constant, slope = (Ratio(c) for c in base.coefficients(Atom(self.variable)))
            offset = self.over(constant, slope)
            weight = self.at(rational * Ratio(base) ** order, (-offset).term)
            found.append(Fraction(self.over(weight, slope**order), offset, order))
            rational = rational - weight * Ratio(Poly.ONE, ((base, order),))
            require(len(found) <= MAX_DEGREE, "the poles do not go away")
        return found, rational

    def _poles(self, rational: Ratio) -> Iterator[tuple[Poly, int]]:
        return ((base, n) for base, n in rational.bottom if len(base.coefficients(Atom(self.variable))) == 2)
