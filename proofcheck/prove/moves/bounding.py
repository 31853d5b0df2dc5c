"""Moves that write the goal as the sum of a simpler goal and a piece that is known to be non-negative."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from itertools import product

from flint import fmpq

from proofcheck.kernel.algebra.polynomials import Poly
from proofcheck.kernel.algebra.ratios import Ratio
from proofcheck.kernel.algebra.signs import NON_NEGATIVE, NON_ZERO, NULL, POSITIVE, among
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.terms import Term
from proofcheck.prove.goal_state import GoalState
from proofcheck.prove.plans import Move, Plan, keep
from proofcheck.prove.samples import Table
from proofcheck.symbolic.polynomials import variables_in

from .split_points import simple_between


def two_parts(state: GoalState, rest: Term, bring: Plan | None = None, bias: float = 0) -> Iterator[Move]:
    """The goal as `rest` plus a piece that needs the fact that `bring` adds. Either may be the strict one."""
    piece = state.poly.term - rest
    if state.sampled_sign(rest) in (1, 0) and state.sampled_sign(piece) in (1, 0):
        yield Move(Plan("parts", (rest,), (None, bring)), bias)
        if state.strict:
            yield Move(Plan("parts", (piece,), (bring, None)), bias + 3)


def value_at(coefficients: list[Poly], value: Ratio) -> Ratio:
    return reduce(lambda total, c: total * value + Ratio(c), reversed(coefficients), Ratio.of(0))


def termwise(state: GoalState) -> Iterator[Move]:
    """Replace one generator by a bound, split off the terms that hold it, or complete the square in it."""
    context = state.context
    for generator in state.poly.generators:
        if generator[0].constant and len(state.names) < 2:
            continue
        c = state.poly.coefficients(generator[0])
        values = [(b.top, b.bottom) for side in (1, -1) for b in context.bounds(generator, side) if len(b.bottom)]
        values.append((Poly.ZERO, Poly.ONE))
        vertex = [(c[1].times(fmpq(-1, 2)), c[2])] if len(c) == 3 and context.sign(c[2]) == POSITIVE else []
        for top, bottom in dict.fromkeys(vertex + values):
            with suppress(Rejected):
                value = Ratio(top) * context.inverse(Ratio(bottom))
                if value.number is None or value.number.height_bits() < 30:  # longer ones are rounded enclosures
                    yield from two_parts(state, value_at(c, value).term, bias=0 if (top, bottom) in vertex else 2)


def _cancellations(state: GoalState, fact: Poly, equation: bool) -> Iterator[Ratio]:
    """The goal, less a multiple of the fact that removes a generator or a term which they share."""
    poly, inverse = state.poly, state.context.inverse
    for atom, root in fact.generators:
        if (atom, root) in poly.generators and not atom.constant and len(line := fact.coefficients(atom)) == 2:
            with suppress(Rejected):
                yield value_at(poly.coefficients(atom), Ratio(-line[0]) * inverse(Ratio(line[1])))
    for (a, m), (b, n) in product(poly.monomials(), fact.monomials()) if len(poly) * len(fact) <= 60 else ():
        if n.generators and (m.over(n) is not None or len(poly) <= 4) and (equation or a * b > 0):
            with suppress(Rejected):
                yield Ratio(poly) - Ratio((m * fact).times(a / b)) * inverse(Ratio(n))


def use_fact(state: GoalState, fact: Poly, bring: Plan | None = None, equation: bool = False) -> Iterator[Move]:
    """Given that the fact is non-negative, or is 0 if it is an equation."""
    for rest in dict.fromkeys(_cancellations(state, fact, equation)):
        if len(rest.top) <= 200:
            state.search.spend(0.03)
            yield from two_parts(state, rest.term, bring, bias=3)


def use_hypotheses(state: GoalState) -> Iterator[Move]:
    for _, poly, allowed in state.linking:
        if allowed != NON_ZERO:
            yield from use_fact(state, poly if among(allowed, NON_NEGATIVE) else -poly, equation=allowed == NULL)


def use_up_hypotheses(state: GoalState) -> Iterator[Move]:
    """Subtract such a multiple of a hypothesis that the rest is true without it, as Lagrange would.

    From x <= a*ln(x) + b, what is left to show is then a bound on ln(x) by a tangent.
    """
    for link, poly, allowed in state.linking[-3:]:
        if allowed in (NON_ZERO, NULL) or all(atom.constant or not atom.term.args for atom, _ in poly.generators):
            continue
        fact, others = poly if among(allowed, NON_NEGATIVE) else -poly, state.without(link)
        samples = state.search.samples(others)
        if samples.sign(state.poly) == 1:  # it is not needed at all
            continue
        rests = [*_cancellations(state, fact, False), *_constant_multiples(state.poly, fact, samples)]
        for rest in [rest.term for rest in dict.fromkeys(rests) if len(rest.top) <= 40 and _is_no_wider(state, rest)]:
            state.search.spend(0.03)
            if samples.finite_share(rest) > 0.9 and samples.sign(rest) == 1:
                piece = state.poly.term - rest
                if state.sampled_sign(piece) in (1, 0):
                    yield Move(Plan("parts", (rest,), (keep(others), None)), bias=-4)
                    if state.strict and not allowed & NULL:
                        yield Move(Plan("parts", (piece,), (None, keep(others))), bias=-4)


def _is_no_wider(state: GoalState, rest: Ratio) -> bool:
    return len(variables_in(rest.top)) <= len(state.names)


def _constant_multiples(goal: Poly, fact: Poly, samples: Table) -> Iterator[Ratio]:
    """The goal less the plainest multiple of the fact that leaves it true at all the samples."""
    pairs = [(g, f) for g, f in zip(samples.values(goal), samples.values(fact)) if (g / f).is_finite()]
    least = max((float(g / f) for g, f in pairs if f < 0), default=0.0)
    most = min((float(g / f) for g, f in pairs if f > 0), default=0.0)
    if 1e-9 < least <= most * (1 + 1e-12) < 1e9:
        yield Ratio(goal - fact.times(simple_between(least * (1 - 1e-12), most * (1 + 1e-12))))
