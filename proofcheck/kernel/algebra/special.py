"""Normal forms of the trigonometric functions, erfc, floor and the gamma family."""

from __future__ import annotations

from abc import abstractmethod
from math import factorial

from flint import fmpq, fmpz

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.functions import HALF, MONOTONE, polygamma_order
from proofcheck.kernel.language.terms import ONE, PI, TWO, ZERO, call, rational

from .normal import R0, R1, Algebra, SignNeeded, Undefined
from .polynomials import UNITY, Atom
from .ratios import Ratio
from .signs import NEGATIVE, NON_NEGATIVE, NON_POSITIVE, NULL, POSITIVE, among

MAX_SHIFT = 64
_SINES = {0: ZERO, 2: HALF, 3: TWO**HALF / 2, 4: rational(3) ** HALF / 2, 6: ONE}  # of k pi/12


def _atom(op: str, *args: Ratio) -> Ratio:
    return Ratio.of(Atom(call(op, *(arg.term for arg in args))))


def _constant_part(x: Ratio) -> fmpq:
    return next((number for number, unit in x.pieces() if unit == R1), fmpq(0))


def _turned(a: tuple[Ratio, Ratio], b: tuple[Ratio, Ratio]) -> tuple[Ratio, Ratio]:
    """The sine and cosine of a sum of two angles."""
    return a[0] * b[1] + a[1] * b[0], a[1] * b[1] - a[0] * b[0]


class Special(Algebra):
    @abstractmethod
    def guess_floor(self, x: Ratio) -> int | None:
        """An integer at or just below x, if x varies little. Nothing relies on it."""

    def special(self, op: str, args: list[Ratio]) -> Ratio:
        x = args[-1]
        match op:
            case "sin" | "cos":
                return self._sine_and_cosine(x)[op == "cos"]
            case "asin" | "atan" | "erfc":
                return self._odd(op, x)
            case "floor":
                return self._floor(x)
            case "gamma":
                return self._gamma(x)
            case "lngamma":
                logarithm, rest = self._gamma_parts(x)
                return logarithm + self.ln(rest)
            case "polygamma":
                return self._polygamma(polygamma_order(args[0].term), x)
            case "binomial":
                return self._binomial(*args)
        raise Rejected(f"{op} has no normal form")

    def _odd(self, op: str, x: Ratio) -> Ratio:
        """asin, atan and erfc - 1 are odd."""
        for point, value in MONOTONE[op][1]:
            if x.number == point:
                return self.normal(value)
        if x.top.primitive()[0] > 0:
            return _atom(op, x)
        return Ratio.of(2 if op == "erfc" else 0) - _atom(op, -x)

    def _sine_and_cosine(self, angle: Ratio) -> tuple[Ratio, Ratio]:
        pieces = angle.pieces()
        result = R0, R1
        for number, unit in pieces if len(pieces) <= 4 else [(fmpq(1), angle)]:
            sine, cosine = self._multiple(abs(number), unit)
            result = _turned(result, (sine if number > 0 else -sine, cosine))
        return result

    def _multiple(self, number: fmpq, unit: Ratio) -> tuple[Ratio, Ratio]:
        half_turns = unit.times(number) * self.inverse(self.normal(PI))
        if half_turns.number is not None:
            twelfths = 12 * half_turns.number
            whole, part = divmod(int(twelfths.floor()), 12)
            if twelfths.q == 1 and abs(6 - part) in _SINES:
                sine, cosine = self.normal(_SINES[6 - abs(6 - part)]), self.normal(_SINES[abs(6 - part)])
                return sine.times((-1) ** (whole % 2)), cosine.times((-1) ** (whole % 2 + (part > 6)))
        elif self.is_integer(half_turns):
            odd = half_turns.times(1 / number)
            if not self.is_integer(odd) or number.q != 1:
                odd, number = half_turns, fmpq(1)
            return R0, Ratio.of(Atom((-ONE) ** odd.term, (2, UNITY))) if number.p % 2 else R1
        copies = int(number.p) if number.p <= 8 and (unit.term.op in ("asin", "atan") or not unit.constant) else 1
        single, result = self._plain_angle(unit.times(number / copies)), (R0, R1)
        for _ in range(copies):
            result = _turned(result, single)
        return result

    def _plain_angle(self, angle: Ratio) -> tuple[Ratio, Ratio]:
        if angle.term.op in ("asin", "atan"):
            x = angle.term.args[0]
            cosine = (ONE - x**2) ** HALF if angle.term.op == "asin" else (ONE + x**2) ** -HALF
            return self.normal(x if angle.term.op == "asin" else x * cosine), self.normal(cosine)
        cosine_atom = _atom("cos", angle)
        return Ratio.of(Atom(call("sin", angle.term), (2, UNITY - cosine_atom.top**2))), cosine_atom

    def _floor(self, x: Ratio) -> Ratio:
        if self.is_integer(x):
            return x
        if x.number is not None:
            return Ratio.of(fmpq(x.number.floor()))
        for k in () if (guess := self.guess_floor(x)) is None else (guess, guess + 1):
            rest = x - Ratio.of(k)
            if among(self.sign(rest.top), NON_NEGATIVE) and self.sign((rest - R1).top) == NEGATIVE:
                return Ratio.of(k)
        whole = sum((unit.times(number.floor()) for number, unit in x.pieces() if self.is_integer(unit)), R0)
        return _atom("floor", x) if whole.is_zero else whole + self._floor(x - whole)

    def _shifted(self, x: Ratio) -> tuple[Ratio, int]:
        """A positive b and an integer k with x = b + k, such that arguments an integer apart share their b."""
        k = int(_constant_part(x).ceil()) - 1
        for shift in range(k, min(k, 0) - 2, -1) if abs(k) <= MAX_SHIFT else (0,):
            if self.sign((x - Ratio.of(shift)).top) == POSITIVE:
                return x - Ratio.of(shift), shift
        if self.sign(x.top) & POSITIVE and self.sign(x.top) != POSITIVE:
            raise SignNeeded(x.top, POSITIVE)
        raise Rejected("gamma is only followed where its argument is positive, or a known step below that")

    def _gamma(self, x: Ratio) -> Ratio:
        logarithm, rest = self._gamma_parts(x)
        return self.exp(logarithm) * rest

    def _gamma_parts(self, x: Ratio) -> tuple[Ratio, Ratio]:
        """a and b with gamma(x) = exp(a) b, by gamma(x + 1) = x gamma(x)."""
        if self.sign(x.top) == NULL or self.is_integer(x) and among(self.sign(x.top), NON_POSITIVE):
            raise Undefined
        if x.number is not None and x.number.q == 1 and x.number <= 20_000:
            return R0, Ratio.of(fmpq(fmpz.fac_ui(int(x.number) - 1)))
        base, shift = self._shifted(x)
        logarithm, rest = (R0, self.normal(PI**HALF)) if base.term is HALF else (_atom("lngamma", base), R1)
        for j in range(min(shift, 0), max(shift, 0)):
            rest = rest * (base + Ratio.of(j) if shift > 0 else self.inverse(base + Ratio.of(j)))
        return logarithm, rest

    def _polygamma(self, order: int, x: Ratio) -> Ratio:
        """The n-th polygamma function grows by (-1)^n n!/x^(n+1) from x to x + 1."""
        base, shift = self._shifted(x)
        steps = sum((self.inverse(base + Ratio.of(j)) ** (order + 1) for j in range(min(shift, 0), max(shift, 0))), R0)
        return _atom("polygamma", Ratio.of(order), base) + steps.times((-1) ** (order + (shift < 0)) * factorial(order))

    def _binomial(self, n: Ratio, k: Ratio) -> Ratio:
        if self.is_integer(k):
            if self.sign(k.top) == NEGATIVE:
                return R0
            if self.is_integer(n) and among(self.sign(n.top), NON_NEGATIVE) and self.sign((n - k).top) == NEGATIVE:
                return R0
            self.ask(k.top, NON_NEGATIVE)
        try:
            above = self._gamma(n + R1)
        except Undefined:
            self.ask(k.top, NON_NEGATIVE)  # otherwise k may be a negative integer, which gives 0
            raise
        if self.is_integer(n) and self.is_integer(k):
            self.ask(n.top, NON_NEGATIVE)
            self.ask((n - k).top, NON_NEGATIVE)
        try:
            return above * self.inverse(self._gamma(k + R1) * self._gamma(n - k + R1))
        except Undefined:  # a pole below the line may be read as a zero, so claim nothing
            raise Rejected("binomial is not followed at a pole of its denominator") from None
