"""A condition on a sum or a product of all the variables, and the multiple of it that separates the goal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import sinh
from typing import NamedTuple

from flint import fmpq

from proofcheck.kernel.algebra.context import context_of
from proofcheck.kernel.algebra.signs import NEGATIVE, POSITIVE, difference
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.functions import derivative, literal, ln
from proofcheck.kernel.language.terms import ZERO, Term, rational, relation, substitute, total, variable
from proofcheck.prove.plans import Plan
from proofcheck.symbolic.simplify import build, folded, normal_form
from proofcheck.symbolic.solve import zeros

from .minima import ends_of, least, number, simple_near
from .parts import Part, X, factors, summands

MAX_PATTERNS = 6  # among the parts, if the multiplier has to be searched for


class Coupling(NamedTuple):
    """The gap has one of the allowed signs."""

    gap: Term
    allowed: int
    logarithms: bool = False  # it was taken from a product

    @staticmethod
    def of(link: Term) -> Coupling | None:
        """None if it is no sum, and no product, of terms in one variable each."""
        gap, allowed = difference(link)
        if allowed & POSITIVE and allowed & NEGATIVE:
            return None
        if all(len(it.core.free) <= 1 for it in summands(gap)):
            return Coupling(gap, allowed)
        if gap.op == "sub" and all(len(it.free) <= 1 for side in gap.args for it in factors(side)):
            left, right = (total([ln(it) for it in factors(side)]) for side in gap.args)
            return Coupling(left - right, allowed, True)
        return None

    @property
    def constant(self) -> Term:
        return folded(total([it.term for it in summands(self.gap) if not it.core.free]))

    def allows(self, side: int) -> bool:
        """Whether side*gap is never negative."""
        return not self.allowed & (NEGATIVE if side > 0 else POSITIVE)

    def fact(self, side: int) -> tuple[Term, Plan | None]:
        """That, and its plan."""
        link = relation(self.gap if side > 0 else -self.gap, ">=", ZERO)
        return link, Plan("increasing", ("exp", *self.gap.args[::side])) if self.logarithms else None


def bounded(parts: list[Part], coupling: Coupling) -> list[Part]:
    """If the shares are powers of variables with lower bounds, and their sum has an upper bound, so has each."""
    shapes = [_as_power(part.pattern) for part in parts]
    known = [shape for shape in shapes if shape]
    if len(known) < len(parts) or len(sides := {1 if factor > 0 else -1 for factor, *_ in known}) > 1:
        return parts
    if not coupling.allows(-sides.pop()):
        return parts
    floor = sum((factor * low**power for factor, power, low, _ in known), fmpq(0))
    found, opens = [], sum(is_open for *_, is_open in known)
    for part, (factor, power, low, is_open) in zip(parts, known):
        room = normal_form(-(coupling.constant + rational(floor)) / rational(factor) + rational(low**power))
        end = build("pow", room, rational(fmpq(1, power)))
        bound = relation(variable(part.names[0]), "<" if opens > is_open else "<=", end)
        found.append(part._replace(hypotheses=(*part.hypotheses, bound)))
    return found


def _as_power(pattern: Part) -> tuple[fmpq, int, fmpq, bool] | None:
    """c and k if the share is c x^k; and the lower bound of x, which is not negative, and whether it is strict."""
    (factor, core), *others = summands(pattern.share)
    power = 1 if core is X else literal(core.exponent) if core.op == "pow" and core.base is X else None
    lows = [(gap, allowed) for gap, allowed in map(difference, (h for h in pattern.hypotheses if h.op == "chain"))]
    lows = [(gap, allowed) for gap, allowed in lows if gap is X or gap.op == "sub" and gap.left is X]
    if others or power not in (1, 2, 3) or not (c := literal(factor)) or len(lows) != 1 or lows[0][1] & NEGATIVE:
        return None
    low = fmpq(0) if lows[0][0] is X else literal(lows[0][0].right)
    return (c, int(power), low, lows[0][1] == POSITIVE) if low is not None and low >= 0 else None


def multipliers(parts: Sequence[Part], coupling: Coupling) -> Iterator[Term]:
    """The slope of a tangent where all variables are equal, of a chord, and of a tangent at Lagrange's point."""
    patterns = Counter(part.pattern for part in parts)
    first = next((it for it in patterns if it.share.free), None)
    if first is None or any(len(it.names) != 1 for it in patterns):
        return

    def slope_at(x: Term) -> Term:
        return normal_form(folded(derivative(first.term, X.name) / derivative(first.share, X.name), {X.name: x}))

    with suppress(Rejected):
        context = context_of(first.hypotheses)
        equal = total([*(it.share * count for it, count in patterns.items()), coupling.constant])
        yield from map(slope_at, zeros(context, context.normal(equal).top, X.name))
    if len(ends := ends_of(first.hypotheses)) == 2:
        rise, run = (substitute(it, {X.name: ends[0]}) - substitute(it, {X.name: ends[1]}) for it in first[:2])
        yield normal_form(folded(rise / run))
    if len(patterns) <= MAX_PATTERNS:
        best = _lagrange(patterns, number(coupling.constant))
        with suppress(Rejected):
            yield slope_at(
                simple_near(least(first.term - simple_near(best, 10**9) * first.share, first.hypotheses).at, 60)
            )
        yield from (simple_near(best, most) for most in (20, 10**4))


def _lagrange(patterns: Counter[Part], constant: float) -> float:
    """The multiplier with which the parts' least points meet the condition. Their shares rise with it."""
    low, high = -15.0, 15.0
    for _ in range(24):
        middle, gap = (low + high) / 2, constant
        for it, count in patterns.items():
            at = least(it.term - simple_near(sinh(middle), 10**9) * it.share, it.hypotheses).at
            gap += count * number(substitute(it.share, {X.name: simple_near(at, 10**14)}))
        low, high = (low, middle) if gap > 0 else (middle, high)
    return sinh((low + high) / 2)
