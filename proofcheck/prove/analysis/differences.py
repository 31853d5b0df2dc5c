"""A series' terms as differences F(k) - F(k + 1), and multiples of the terms of the classical power series."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from math import factorial
from typing import NamedTuple

from flint import fmpq

from proofcheck.kernel.algebra.ratios import Ratio
from proofcheck.kernel.errors import Rejected, require
from proofcheck.kernel.language.terms import ONE, Term, call, rational, substitute, total
from proofcheck.kernel.rules.classical import formulas

from .forms import Forms, Fraction, Part

MAX_SHIFT = 4
# For each power series in x: how fast its ratio of terms falls, as k^-n, and that ratio's constant in terms of x^m.
_POWER_SERIES = {
    "exp": (1, 1, 1),
    "ln": (0, 1, 1),
    "cosh": (2, 2, fmpq(1, 4)),
    "sinh": (2, 2, fmpq(1, 4)),
    "cos": (2, 2, fmpq(-1, 4)),
    "sin": (2, 2, fmpq(-1, 4)),
    "atanh": (0, 2, 1),
    "atan": (0, 2, -1),
}


class Multiple(NamedTuple):
    """The weight, times the term numbered k + shift of a classical series at x."""

    weight: Term
    name: str
    x: Term
    shift: int


class Decomposition:
    """The body is F(k) - F(k + 1) plus the multiples, where F is the primitive."""

    def __init__(self, forms: Forms, f: Ratio) -> None:
        self.forms = forms
        self.multiples: list[Multiple] = []
        self._primitives: list[Term] = []
        for part in self._aligned(forms.parts(f)):
            self._add(part)

    @property
    def primitive(self) -> Term:
        return total(self._primitives)

    def _shifted(self, form: Ratio, steps: int = 1) -> Ratio:
        return self.forms.at(form, self.forms.variable + steps)

    def _aligned(self, parts: list[Part]) -> list[Part]:
        """Merge each part into one that has its factor a few steps later, as ln(k + 1) is ln(k)'s."""
        for part in parts:
            others = [other for other in parts if other is not part]
            for steps in range(1, MAX_SHIFT if others else 0):
                later = self.forms.parts(self._shifted(part.whole, steps))
                if len(later) == 1 and any(other.factor == later[0].factor for other in others):
                    self._primitives += [self._shifted(part.whole, step).term for step in range(steps)]
                    return self._aligned(self.forms.parts(sum((it.whole for it in others), later[0].whole)))
        return parts

    def _ratio(self, h: Ratio) -> Ratio:
        """h(k + 1)/h(k), with no question about the sign of h."""
        (now,), (later,) = self.forms.parts(h), self.forms.parts(self._shifted(h))[:1]
        require(now.factor == later.factor, "the ratio of successive terms is not rational")
        return self.forms.over(later.rational, now.rational)

    def _add(self, part: Part) -> None:
        forms, ratio = self.forms, self._ratio(part.factor)
        is_plain = ratio.number in (1, -1)
        if not is_plain and self._matches(part):
            return
        fractions, rest = forms.fractions(part.rational)
        require(bool(fractions) or is_plain, "no closed form is known")
        if not rest.is_zero:
            require(self._matches(Part(rest, part.factor)), "no closed form is known")
        for fraction in fractions:
            if is_plain:
                self._primitives.append(part.factor.term * self._polygammas(fraction, ratio == Ratio.ONE))
            else:
                piece = forms.over(fraction.weight, (forms.x + fraction.offset) ** fraction.order)
                require(self._matches(Part(piece, part.factor)), "no closed form is known")

    def _polygammas(self, fraction: Fraction, one_sign: bool) -> Term:
        """The sum of 1/(y + j)^n over j >= 0 is (-1)^n polygamma(n - 1, y)/(n - 1)!, up to a constant if n = 1."""
        weight, offset, n = fraction
        y, scale = (self.forms.x + offset).term, weight.times(fmpq((-1) ** n, factorial(n - 1)))
        if one_sign:
            return scale.term * call("polygamma", n - 1, y)
        even, odd = (call("polygamma", n - 1, half / 2) for half in (y, y + 1))
        return scale.times(fmpq(1, 2**n)).term * (even - odd)

    def _matches(self, part: Part) -> bool:
        """Write the part as a polynomial times a known term h, and telescope all of the polynomial but a constant."""
        forms = self.forms
        own = forms.over(part.factor, forms.denominator(part.rational))
        for h, multiple in self._bases(own):
            (base,) = forms.parts(h)
            polynomial = forms.over(part.rational, base.rational)
            if base.factor != part.factor or forms.coefficients(polynomial) is None:
                continue
            ratio = self._ratio(h)
            v = self._shifted(forms.denominator(ratio), -1)
            q, rest = forms.reduced(polynomial, lambda q: q * v - self._shifted(q * v) * ratio)  # noqa: B023
            if rest.is_zero or multiple and not forms.moves(rest):
                self._primitives += [] if q.is_zero else [(q * v * base.rational).term * base.factor.term]
                self.multiples += [multiple._replace(weight=rest.term)] if multiple and not rest.is_zero else []
                return True
        return False

    def _bases(self, h: Ratio) -> Iterator[tuple[Ratio, Multiple | None]]:
        """h itself, and then the terms of the power series whose ratio of terms behaves as that of h does."""
        yield h, None
        forms, ratio = self.forms, self._ratio(h)
        below = forms.denominator(ratio)
        top, bottom = forms.coefficients(ratio * below), forms.coefficients(below)
        assert top and bottom
        for name, (fall, power, constant) in _POWER_SERIES.items():
            if len(bottom) - len(top) != fall:
                continue
            x = forms.over(top[-1], bottom[-1]).times(1 / fmpq(constant))
            if power == 2 and forms.context.side(x.top, strictly=True) < 0:
                continue
            value, series = forms.normal(x.term ** rational(fmpq(1, power))).term, formulas()[name].left
            for shift in sorted(range(-MAX_SHIFT, MAX_SHIFT + 1), key=abs):
                term = None
                with suppress(Rejected):  # the shift goes back too far
                    term = forms.normal(substitute(series.body, {"x": value, series.index: forms.variable + shift}))
                if term:
                    yield term, Multiple(ONE, name, value, shift)
