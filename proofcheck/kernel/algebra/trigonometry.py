"""Normal forms of the sine and the cosine."""

from __future__ import annotations

from typing import NamedTuple

from flint import fmpq

from proofcheck.kernel.language.functions import HALF
from proofcheck.kernel.language.terms import ONE, PI, TWO, ZERO, call, rational

from .normal import Algebra, atom_of
from .polynomials import Atom, Law, Poly
from .ratios import Ratio

MAX_PIECES = 4  # an angle with more pieces is left whole
MAX_COPIES = 8  # the highest multiple of an angle that is multiplied out

# sin(k pi/12), for the k in the first quadrant at which it is simple.
_SINES = {0: ZERO, 2: HALF, 3: TWO**HALF / 2, 4: rational(3) ** HALF / 2, 6: ONE}


class Rotation(NamedTuple):
    """The sine and the cosine of one angle."""

    sine: Ratio
    cosine: Ratio

    def then(self, other: Rotation) -> Rotation:
        """Of the sum of the two angles, by the addition formulas."""
        return Rotation(
            sine=self.sine * other.cosine + self.cosine * other.sine,
            cosine=self.cosine * other.cosine - self.sine * other.sine,
        )

    def backwards(self) -> Rotation:
        """Of minus the angle."""
        return Rotation(-self.sine, self.cosine)


_NO_ROTATION = Rotation(Ratio.ZERO, Ratio.ONE)


def rotation(algebra: Algebra, angle: Ratio) -> Rotation:
    """The sine and the cosine of an angle, from those of its pieces."""
    pieces = angle.pieces()
    if len(pieces) > MAX_PIECES:
        pieces = [(fmpq(1), angle)]
    result = _NO_ROTATION
    for number, unit in pieces:
        piece = _of_multiple(algebra, abs(number), unit)
        result = result.then(piece if number > 0 else piece.backwards())
    return result


def is_alternating_sign(atom: Atom) -> bool:
    """Whether the atom is (-1)^n. Where that is defined, n is an integer, and its value is 1 or -1."""
    return atom.term.op == "pow" and atom.term.base is _MINUS_ONE


_MINUS_ONE = -ONE


def _of_multiple(algebra: Algebra, number: fmpq, unit: Ratio) -> Rotation:
    """Of the angle number*unit, for a positive number."""
    half_turns = unit.times(number) * algebra.inverse(algebra.normal(PI))
    if half_turns.number is not None:
        if exact := _of_rational_half_turns(algebra, half_turns.number):
            return exact
    elif algebra.is_integer(half_turns):
        return Rotation(Ratio.ZERO, _minus_one_to_the(algebra, half_turns, number))
    # The angle p u/q is p copies of u/q. That is of no use for a constant, unless u/q has exact values.
    is_worth_splitting = unit.term.op in ("asin", "atan") or not unit.constant
    copies = int(number.p) if is_worth_splitting and number.p <= MAX_COPIES else 1
    single, result = _of_single_angle(algebra, unit.times(number / copies)), _NO_ROTATION
    for _ in range(copies):
        result = result.then(single)
    return result


def _of_rational_half_turns(algebra: Algebra, half_turns: fmpq) -> Rotation | None:
    """Of the angle half_turns*pi, if the table has it."""
    twelfths = 12 * half_turns
    if twelfths.q != 1:
        return None
    whole_half_turns, k = divmod(int(twelfths), 12)
    reflected = min(k, 12 - k)  # sin(pi - a) = sin(a), and cos(pi - a) = -cos(a)
    if reflected not in _SINES:
        return None
    sine = algebra.normal(_SINES[reflected])
    cosine = algebra.normal(_SINES[6 - reflected])  # cos(a) = sin(pi/2 - a)
    if k > 6:
        cosine = -cosine
    return Rotation(-sine, -cosine) if whole_half_turns % 2 else Rotation(sine, cosine)  # adding pi negates both


def _minus_one_to_the(algebra: Algebra, exponent: Ratio, coefficient: fmpq) -> Ratio:
    """(-1)^exponent, for an integer exponent that was written with this coefficient."""
    rest = exponent.times(1 / coefficient)
    if algebra.is_integer(rest) and coefficient.q == 1:  # for integers c and n, (-1)^(c n) is 1 or (-1)^n
        if coefficient.p % 2 == 0:
            return Ratio.ONE
        exponent = rest
    return Ratio.of(Atom(_MINUS_ONE**exponent.term, Law(2, Poly.ONE)))


def _of_single_angle(algebra: Algebra, angle: Ratio) -> Rotation:
    """asin and atan lie between -pi/2 and pi/2, where the cosine is the non-negative root. Other angles give atoms."""
    if angle.term.op == "asin":
        x = angle.term.argument
        return Rotation(algebra.normal(x), algebra.normal((ONE - x**2) ** HALF))
    if angle.term.op == "atan":
        x = angle.term.argument
        cosine_term = (ONE + x**2) ** -HALF
        return Rotation(algebra.normal(x * cosine_term), algebra.normal(cosine_term))
    cosine = atom_of("cos", angle)
    sine = Atom(call("sin", angle.term), Law(2, Poly.ONE - cosine.top**2))
    return Rotation(Ratio.of(sine), cosine)
