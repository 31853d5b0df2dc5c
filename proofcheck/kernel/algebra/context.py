"""What a list of hypotheses plainly implies about signs.

Every answer is a function of the hypotheses alone, never of what was asked before, so replay agrees with search.
Atoms are ranked, each is bounded by lower ones only, and a sign is read off one atom at a time.
"""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache
from math import inf
from typing import Any, NamedTuple

from flint import arb, ctx, fmpq

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.functions import MONOTONE, OPEN_RANGES
from proofcheck.kernel.language.terms import BINDERS, PI, Term, subterms

from . import intervals
from .intervals import INF, LINE, Encloser, Interval
from .normal import R1, Undefined, opaque_form
from .polynomials import NOUGHT, UNITY, Atom, Generator, Poly, between, expand, factor, power_term
from .ratios import Ratio
from .signs import (
    ANY,
    NEGATIVE,
    NON_NEGATIVE,
    NON_POSITIVE,
    NON_ZERO,
    NULL,
    POSITIVE,
    STRICT,
    among,
    difference,
    flipped,
    power_signs,
    product_signs,
    sign_of,
)
from .special import Special

PRECISIONS = (64, 256, 1024, 8192)


class Bound(NamedTuple):
    """A generator lies above (side 1) or below (side -1) top/bottom, where bottom is positive."""

    side: int
    top: Poly
    bottom: Poly
    strict: bool


def _bound(side: int, value: Ratio, strict: bool) -> Bound:
    return Bound(side, value.top, expand(value.bottom), strict)


_ENDLESS = {side: Bound(side, Poly.of(-side), NOUGHT, True) for side in (1, -1)}


@lru_cache(maxsize=1 << 12)
def constant_sign(poly: Poly) -> int:
    for bits in PRECISIONS:
        with ctx.workprec(bits):
            low, high = Encloser({}, where_defined=True)(poly.term)
        if low > 0 or high < 0:
            return POSITIVE if low > 0 else NEGATIVE
    return ANY


def mentioned_sums(term: Term) -> set[Term]:
    """The sums and integrals that have a value wherever the term has one."""
    if term.op in BINDERS:
        return mentioned_sums(term.args[0]) | (set() if term.op == "all" else {opaque_form(term)})
    return set().union(*map(mentioned_sums, term.args))


@lru_cache(maxsize=1 << 11)
def context_of(hypotheses: tuple[Term, ...]) -> Context:
    return Context(context_of(hypotheses[:-1]), hypotheses[-1]) if hypotheses else Context()


class Context(Special):
    def __init__(self, parent: Context | None = None, hypothesis: Term | None = None) -> None:
        self.facts: dict[Poly, int] = dict(parent.facts) if parent else {}  # by primitive polynomial
        self.given: dict[Generator, tuple[Bound, ...]] = dict(parent.given) if parent else {}
        self.ranks: dict[str, int] = dict(parent.ranks) if parent else {}
        self.integers: frozenset[Ratio] = parent.integers if parent else frozenset()
        self.defined = parent.defined if parent else frozenset()
        self.unread: tuple[Term, ...] = parent.unread if parent else ()  # hypotheses that wait for a sign
        self.impossible: bool = parent.impossible if parent else False
        self.parent = parent
        self.news = inf  # the hypothesis says nothing of terms whose variables all rank below this
        self._forget()
        if hypothesis is not None and hypothesis.op in ("chain", "integer") and not self.impossible:
            self._assume(hypothesis)

    def _forget(self) -> None:
        self.forms = {}
        self._signs: dict[Poly, int] = {}
        self._bounds: dict[tuple[Generator, int], list[Bound]] = {}
        self._encloser = _Ranges(self)

    # Learning from hypotheses

    def _assume(self, hypothesis: Term) -> None:
        for part in subterms(hypothesis):
            if part.op == "variable":
                self.ranks.setdefault(part.label, len(self.ranks))
            elif part.op in BINDERS:
                self.defined |= mentioned_sums(hypothesis)
        self.news = -1 if self.parent and self.defined != self.parent.defined else inf
        waiting, self.unread = (hypothesis, *self.unread), ()
        for condition in waiting:
            try:
                self._read(condition)
            except Undefined:
                self.impossible = True
            except Rejected:
                self.unread += (condition,)

    def _read(self, condition: Term) -> None:
        if condition.op == "chain":
            gap, allowed = difference(condition)
            self._learn(self.normal(gap).top, allowed)
            return
        value = self.normal(condition.args[0])
        fraction = value - self.special("floor", [value])
        self.impossible |= fraction.constant and self.sign(fraction.top) == POSITIVE
        self.integers |= {value}
        self.news = min(self.news, self._level(value.term.free))
        self._forget()

    def _learn(self, poly: Poly, allowed: int) -> None:
        known = self.sign(poly)
        self.impossible |= not known & allowed
        if self.impossible or not poly.generators:
            return
        allowed &= known
        number, factors = factor(poly)
        if not allowed & NULL:
            for base, _ in factors if len(factors) > 1 or factors[0][1] > 1 else ():
                self._record(base, self.sign(base) & NON_ZERO)
        allowed, open_factors = product_signs(allowed, sign_of(number)), []
        for base, power in factors:
            if (signs := power_signs(self.sign(base), power)) in STRICT and len(factors) > 1:
                allowed = product_signs(allowed, signs)
            else:
                open_factors.append((base, power))
        if len(open_factors) == 1 and (open_factors[0][1] % 2 or allowed == NULL):
            self._record(open_factors[0][0], allowed)
        elif open_factors:
            self._record(expand(tuple(open_factors)), allowed)

    def _record(self, poly: Poly, allowed: int) -> None:
        """Keep a fact, and keep it as a bound too if it is new and linear in its highest atom."""
        self.impossible |= not allowed
        if self.impossible or not poly.generators:
            return
        known = self.sign(poly)
        number, primitive = poly.primitive()
        allowed = product_signs(allowed & known, sign_of(number))
        self.facts[primitive] = allowed
        self.news = min(self.news, self._poly_level(primitive))
        if product_signs(known, sign_of(number)) == allowed:
            return
        generator = self.highest(primitive)
        rest, *slopes = primitive.coefficients(generator[0])
        found = []
        if len(slopes) == 1 and (direction := self.sign(slopes[0])) in STRICT:
            turn, gap = (1 if direction == POSITIVE else -1), product_signs(allowed, direction)
            sides = [side for side, signs in ((1, NON_NEGATIVE), (-1, NON_POSITIVE)) if among(gap, signs)]
            found = [Bound(side, rest.times(-turn), slopes[0].times(turn), not gap & NULL) for side in sides]
        earlier = self.given.get(generator, ())
        self.given[generator] = (*found, *earlier)
        self._forget()
        for new in found:  # a lower bound is at most an upper one, which says something of lower atoms
            for old in [bound for bound in earlier if bound.side != new.side][:3]:
                room = (old.top * new.bottom - new.top * old.bottom).times(new.side)
                self._learn(room, POSITIVE if new.strict or old.strict else NON_NEGATIVE)

    # Answering

    def is_integer(self, value: Ratio) -> bool:
        if value in self.integers:
            return True
        whole = not value.bottom and all(number.q == 1 for number in value.top.raw.coeffs())
        return whole and all(
            root == 1 and (atom.term.op in ("floor", "pow") or Ratio.of(atom) in self.integers)  # pow is (-1)^n
            for atom, root in value.top.generators
        )

    def guess_floor(self, x: Ratio) -> int | None:
        for bits in PRECISIONS if x.constant else PRECISIONS[:1]:
            with ctx.workprec(bits):
                low, high = Encloser({}, where_defined=True)(x.term) if x.constant else self._encloser(x.term)
                if high - low < 2 and abs(low) < arb(2) ** (bits - 2):
                    return int(low.floor().unique_fmpz())
        return None

    def range(self, term: Term) -> Interval:
        """An enclosure of the term wherever it is defined in the context."""
        with ctx.workprec(PRECISIONS[0]):
            return self._encloser(term)

    def _level(self, names: frozenset[str]) -> int:
        return max([self.ranks.get(name, len(self.ranks)) for name in names], default=-1)

    def _poly_level(self, poly: Poly) -> int:
        return max([self._level(atom.term.free) for atom, _ in poly.generators])

    def normal(self, term: Term) -> Ratio:
        if (form := self.forms.get(term)) is not None:
            return form
        if self.parent and self._level(term.free) < self.news:  # what fewer hypotheses give is right here too
            form = self.forms[term] = self.parent.normal(term)
            return form
        return super().normal(term)

    def rank(self, atom: Atom) -> tuple[Any, ...]:
        return -2 if atom.constant else self._level(atom.term.free), atom.order

    def highest(self, poly: Poly) -> Generator:
        return max(poly.generators, key=lambda generator: self.rank(generator[0]))

    def sign(self, poly: Poly) -> int:
        if (number := poly.number) is not None:
            return sign_of(number)
        if (signs := self._signs.get(poly)) is None:
            number, primitive = poly.primitive()
            if number != 1:
                signs = product_signs(sign_of(number), self.sign(primitive))
            elif self.parent and self._poly_level(poly) < self.news:
                signs = self.parent.sign(poly)
            else:
                signs = self._primitive_sign(poly)
            self._signs[poly] = signs
        return signs

    def _primitive_sign(self, poly: Poly) -> int:
        signs = self.facts.get(poly, ANY)
        if signs in (NEGATIVE, NULL, POSITIVE):
            return signs
        if poly.constant and (found := constant_sign(poly)) != ANY:
            return found
        number, factors = factor(poly)
        if factors == ((poly, 1),):
            found = self._sign_between_bounds(poly)
        else:
            found, unknown = sign_of(number), []
            for base, power in factors:
                if (part := power_signs(self.sign(base), power)) in STRICT:
                    found = product_signs(found, part)
                else:
                    unknown.append((base, power, part))
            together = POSITIVE
            for _, _, part in unknown:
                together = product_signs(together, part)
            if len(unknown) > 1:
                together &= self.facts.get(expand(tuple((base, power) for base, power, _ in unknown)), ANY)
            found = product_signs(found, together)
        return signs & found or signs  # no sign at all means no point at all, and then any answer is right

    def _sign_between_bounds(self, poly: Poly) -> int:
        generator = self.highest(poly)
        coefficients, signs = poly.coefficients(generator[0]), ANY
        if len(coefficients) > 200 or len(poly) > 400:
            return ANY
        for low in self.bounds(generator, 1):
            for high in self.bounds(generator, -1):
                if len(low.bottom) or len(high.bottom):
                    signs &= self._sign_between(coefficients, low, high)
                if signs in (0, NEGATIVE, NULL, POSITIVE):
                    return signs
        if len(coefficients) > 2 and len(poly.generators) <= 3 and self.sign(Poly.of(*generator)) == ANY:
            below = self._sign_between(coefficients, low, Bound(-1, NOUGHT, UNITY, True))
            if below != ANY:  # even powers only show their sign on each side of 0
                signs &= below | self._sign_between(coefficients, Bound(1, NOUGHT, UNITY, False), high)
        return signs

    def _sign_between(self, coefficients: list[Poly], low: Bound, high: Bound) -> int:
        """The points between a/b and c/d are (a s + c t)/(b s + d t), with s, t >= 0 and not both 0.

        Clearing the denominator leaves a form in s and t, whose coefficients' signs decide.
        """
        parts = between(coefficients, (low.top, low.bottom), (high.top, high.bottom))
        signs, found = 0, {}
        for k in sorted(range(len(parts)), key=lambda k: len(parts[k])):
            found[k] = self.sign(parts[k])
            signs |= found[k] & NON_ZERO
            if signs == NON_ZERO:
                return ANY
        # A strict lower bound makes t > 0, a strict upper one s > 0. At a closed end, one coefficient is all there is.
        needed = [k for k, strict in ((0, low.strict), (len(parts) - 1, high.strict)) if not strict]
        strict = all(found[k] in STRICT for k in needed) and any(part in STRICT for part in found.values())
        return signs if strict else signs | NULL

    def bounds(self, generator: Generator, side: int) -> list[Bound]:
        """Of the bounds on that side which no other plainly improves, the latest two and a constant one."""
        if (kept := self._bounds.get((generator, side))) is None:
            kept = []
            for bound in (*self.given.get(generator, ()), *self._natural_bounds(generator, side)):
                if bound.side == side and not any(self._as_good(other, bound) for other in kept):
                    kept = [other for other in kept if not self._as_good(bound, other)] + [bound]
            kept = kept[:2] + [bound for bound in kept[2:] if bound.top.constant and bound.bottom.constant][:1]
            kept = self._bounds[generator, side] = kept or [_ENDLESS[side]]
        return kept

    def _as_good(self, a: Bound, b: Bound) -> bool:
        gain = self.sign((a.top * b.bottom - b.top * a.bottom).times(a.side))
        return among(gain, POSITIVE if b.strict and not a.strict else NON_NEGATIVE)

    def _natural_bounds(self, generator: Generator, side: int) -> list[Bound]:
        (atom, root), found = generator, []
        if root == 1 and atom.term.op in ("variable", "entry", "sum", "integral"):
            return []
        with suppress(Rejected):
            found = [bound for bound in self._landmarks(atom, root) if bound.side == side]
        end = self.range(power_term(atom, 1, root))[side < 0]
        if end.is_zero() or end.is_finite() and 2.0**-200 < abs(end) < 2.0**200:
            found.append(Bound(side, Poly.of(end.fmpq()), UNITY, False))
        return found

    def _landmarks(self, atom: Atom, root: int) -> list[Bound]:
        """Exact bounds on a generator, from where its argument lies."""
        op = atom.term.op
        if root > 1:
            inner = Poly.of(atom)
            return self._compared(self.sign(inner) & NON_NEGATIVE, NOUGHT) + self._compared(
                self.sign(inner - UNITY), UNITY
            )
        if op == "pow":  # (-1)^n
            return [Bound(side, Poly.of(-side), UNITY, False) for side in (1, -1)]
        if op not in MONOTONE and op not in ("floor", "sin", "cos"):
            return []
        x = self.normal(atom.term.args[0])
        if op == "floor":
            return [_bound(1, x - R1, True), _bound(-1, x, False)]
        if op in ("sin", "cos"):
            return self._wave_bounds(x + self.normal(PI / 2) if op == "cos" else x)
        found = [
            _bound(s, self.normal(end), True) for s, end in zip((1, -1), OPEN_RANGES.get(op, ())) if end is not None
        ]
        direction, values = MONOTONE[op]
        for point, value in values:
            gap = self.sign((x - Ratio.of(point)).top)
            found += self._compared(gap if direction > 0 else flipped(gap), self.normal(value).top)
        return found

    def _wave_bounds(self, angle: Ratio) -> list[Bound]:
        """Between neighbouring multiples of pi/2, the sine moves strictly from one of 0, 1, 0, -1 to the next."""
        quarter, found = self.normal(PI / 2), []
        start = self.guess_floor(angle * self.inverse(quarter.times(4)) + Ratio.of(fmpq(1, 1000)))
        for k in () if start is None else range(4 * start, 4 * start + 7):
            after = self.sign((angle - quarter.times(k)).top)
            for width in (2, 4) if among(after, NON_NEGATIVE) else ():
                before = self.sign((quarter.times(k + width) - angle).top)
                strict = after == before == POSITIVE
                if among(before, NON_NEGATIVE) and k % 2 == 0 and width == 2:  # between two zeros
                    found.append(Bound(1 if k % 4 == 0 else -1, NOUGHT, UNITY, strict))
                elif strict and k % 2:  # between two peaks, or two troughs, or one of each
                    peak = 1 if k % 4 == 1 else -1
                    found += [Bound(-end, Poly.of(end), UNITY, True) for end in ((peak,) if width == 4 else (1, -1))]
        return found

    @staticmethod
    def _compared(signs: int, value: Poly) -> list[Bound]:
        """The bounds on a generator whose difference from the value has these signs."""
        sides = [side for side, allowed in ((1, NON_NEGATIVE), (-1, NON_POSITIVE)) if among(signs, allowed)]
        return [Bound(side, value, UNITY, not signs & NULL) for side in sides]


class _Ranges(Encloser):
    """Enclosures that use the context's bounds on variables and other atoms."""

    def __init__(self, context: Context) -> None:
        super().__init__({}, where_defined=True)
        self.given = {atom.term: bounds for (atom, root), bounds in context.given.items() if root == 1}

    def compute(self, term: Term) -> Interval:
        found = super().compute(term)
        for bound in self.given.get(term, ()):
            low, high = self(bound.top.term / bound.bottom.term)
            found = intervals.meet(found, (low, INF) if bound.side > 0 else (-INF, high))
        return found if found[0] <= found[1] else LINE
