"""Where to split a region: at a guessed zero of the goal, at a closed end, or at a landmark."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from flint import fmpq

from proofcheck.kernel.algebra.polynomials import Atom, Poly, factor
from proofcheck.kernel.algebra.ratios import Ratio
from proofcheck.kernel.algebra.signs import ANY, NULL
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.terms import ONE, PI, TWO, ZERO, Term, rational, variable
from proofcheck.prove.goal_state import GoalState
from proofcheck.prove.plans import Move, Plan, split
from proofcheck.prove.weights import own_weight, weight
from proofcheck.symbolic.polynomials import generators_with, quotient, variables_in
from proofcheck.symbolic.solve import zeros


class Zero(NamedTuple):
    gap: Poly  # vanishes there
    size: int  # of the value guessed
    inside: bool  # of the region, rather than on its edge


def _guesses(state: GoalState, poly: Poly, name: str) -> Iterator[Term]:
    """Values of a variable at which an expression is likely to vanish."""
    bounds = state.context.given.get((Atom(variable(name)), 1), ())
    yield from (quotient(bound.top, bound.bottom) for bound in bounds if not bound.strict)
    yield from (ZERO, ONE, ONE / 2, -ONE, TWO)
    if any(atom.term.op in ("sin", "cos") for atom, _ in poly.generators):
        yield from (PI * rational(fmpq(k, 12)) for k in (-12, -6, -4, -3, -2, 2, 3, 4, 6, 8, 9, 12, 15, 18, 24))
    for other in map(variable, variables_in(poly)):
        if other.name != name:
            yield from (other, ONE - other, -other, ONE / other)
    for equation in list(dict.fromkeys(_landmarks(state, poly, name)))[:16]:
        yield from zeros(state.context, equation, name)[:2]


def _landmarks(state: GoalState, poly: Poly, name: str) -> Iterator[Poly]:
    """Where an atom takes a simple value, two atoms agree, or an atom's coefficient vanishes."""
    earlier: list[tuple[bool, Ratio]] = []
    with suppress(Rejected):
        for atom, _ in poly.generators:
            if atom.radicand or atom.term.op in ("ln", "exp", "sin", "atan", "erfc"):
                at_one = atom.radicand is not None or atom.term.op == "ln"
                inner = Ratio(atom.radicand) if atom.radicand else state.context.normal(atom.term.argument)
                gaps = [inner - Ratio.of(int(at_one)), *(inner - other for kind, other in earlier if kind == at_one)]
                yield from (gap.top for gap in gaps if name in variables_in(gap.top))
                earlier.append((at_one, inner))
        gammas = [atom.term for atom, _ in generators_with(poly, name) if atom.term.op in ("lngamma", "polygamma")]
        yield from (state.context.normal(a.argument - b.argument).top for a, b in combinations(gammas, 2))
    for atom, _ in generators_with(poly, name):
        if atom.term.op != "variable":
            yield from (c for c in poly.coefficients(atom) if name in variables_in(c))


def _vanishes(state: GoalState, poly: Poly, x: Term, value: Term) -> bool:
    count = 0
    for row in state.samples.tame[:4]:
        (found,) = state.samples.moved(x, value, [row]).values(poly)
        if found.is_finite() and not found.contains(0):
            return False
        count += found.is_finite() and bool(found.rad() < 1e-9)
    return count > 0


def zeros_of(state: GoalState, poly: Poly) -> Iterator[Zero]:
    """Values of one variable, within reach, at which the polynomial vanishes whatever the others are."""
    tried = set()
    for x in map(variable, state.by_rank(variables_in(poly))):
        state.search.spend(0.1 + len(poly) / 200)
        for value in dict.fromkeys(_guesses(state, poly, x.name)):
            with suppress(Rejected):
                if _vanishes(state, poly, x, value) and len(gap := state.context.normal(x - value).top):
                    gap = gap.primitive()[1]
                    signs = state.context.sign(gap)
                    crossed = signs == ANY and (state.search.blind or state.sampled_sign(gap) is None)
                    if gap not in tried and (crossed or signs & NULL and signs not in (NULL, ANY)):
                        tried.add(gap)
                        yield Zero(gap, value.size, crossed)


def tight_splits(state: GoalState) -> Iterator[Move]:
    for zero in zeros_of(state, state.poly):
        if zero.inside and zero.size < 40:
            yield Move(split(zero.gap.term), weight=own_weight(state) - 25 + zero.size)


def open_ends(state: GoalState) -> Iterator[Move]:
    """Take a closed end apart, so that later moves may divide by what vanishes there."""
    for constraint in state.constraints:
        if constraint.allowed & NULL and state.context.sign(constraint.poly) & NULL and constraint not in state.curved:
            yield Move(split(constraint.poly.term), weight=own_weight(state) - 14)
            return


def coarse_splits(state: GoalState) -> Iterator[Move]:
    """With nothing better to do, split where atoms change their behaviour, or in the middle."""
    gaps = []
    for x in map(variable, state.names):
        gaps += [base for landmark in _landmarks(state, state.poly, x.name) for base, _ in factor(landmark)[1]]
        values = [value for value in (ZERO, ONE, ONE / 2, *map(variable, state.names)) if value is not x]
        gaps += [state.context.normal(x - value).top.primitive()[1] for value in values]
    for gap in dict.fromkeys(gaps):
        if len(gap) <= 4 and state.context.sign(gap) == ANY and state.sampled_sign(gap) is None:
            yield Move(split(gap.term), weight=own_weight(state) + weight(gap) / 4)


def simple_between(low: float, high: float) -> fmpq:
    """A rational with a small denominator between two numbers."""
    middle = Fraction(low) / 2 + Fraction(high) / 2
    near = next((q for k in range(40) if low <= (q := middle.limit_denominator(2**k)) <= high), middle)
    return fmpq(near.numerator, near.denominator)


def cut(state: GoalState, x: Term, at: fmpq) -> Plan:
    if state.context.is_integer(Ratio.of(Atom(x))):
        return Plan("gap", (x - rational(at.floor()),))
    return split(x - rational(at))


def end_cuts(state: GoalState, term: Term | Poly, worth: float, wanted: int = 0) -> Iterator[Move]:
    """In one variable: cut off a stretch along which the term keeps its sign, at the end where bisection is stuck."""
    x, side = variable(state.names[0]), state.stuck_end
    rows = [
        (float(at), sign) for at, sign in zip(state.samples(x), state.samples.signs(term)) if sign and abs(at) < 1e300
    ]
    rows.sort(reverse=side < 0)
    change = next((i for i, (_, sign) in enumerate(rows) if sign != rows[0][1]), 0)
    if side and change >= 2 and wanted in (0, rows[0][1]):
        a, b = sorted((rows[max(change - 4, 0)][0], rows[change - 1][0]))
        if a < b:
            yield Move(cut(state, x, simple_between(a, b)), weight=worth + 8 * (1 - change / len(rows)))
