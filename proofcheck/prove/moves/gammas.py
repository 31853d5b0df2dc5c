"""Moves for factorials and their kin, once logarithms are taken: Stirling's series, and the ratio of neighbours.

The tails of erfc have a series of the same kind, and are treated here too.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from proofcheck.kernel.algebra.polynomials import Atom, Poly, factor
from proofcheck.kernel.algebra.ratios import Ratio
from proofcheck.kernel.algebra.signs import NON_NEGATIVE, STRICT, among
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.functions import asymptotic_sum
from proofcheck.kernel.language.terms import ZERO, Term, call, rebuilt, relation, substitute, subterms, variable
from proofcheck.prove.goal_state import GoalState
from proofcheck.prove.plans import EVIDENT, Move, Plan, keep
from proofcheck.prove.weights import own_weight

from .bounding import value_at
from .slopes import ends_of
from .split_points import end_cuts

LONGEST = 6  # terms of a series
MOST_APART = 6  # small values of an integer, for which a series is too crude


class Expansion(NamedTuple):
    """An atom of the goal, through the series of a function from which it differs by elementary terms."""

    atom: Atom
    function: Term
    length: int

    @property
    def value(self) -> Term:
        partial_sum = asymptotic_sum(self.function, self.length)[0]
        if self.function is self.atom.term:
            return partial_sum
        return partial_sum + _step(self.function)


def _step(function: Term) -> Term:
    """f(x + 1) - f(x), for ln gamma or one of its derivatives."""
    x = function.argument
    if function.op == "lngamma":
        return call("ln", x)
    return (-(x**0)) ** function.order * call("factorial", function.order) / x ** (function.order + 1)


def _atoms(poly: Poly, *ops: str) -> list[Atom]:
    return [atom for atom, root in poly.generators if atom.term.op in ops and not atom.constant and root == 1]


def has_gammas(state: GoalState) -> bool:
    """Whether a series would be rid of them all: none is inside another function, and none is of a floor."""
    arguments = [atom.term.argument for atom, _ in state.poly.generators if atom.term.args and not atom.constant]
    is_plain = not any(part.op in ("floor", "lngamma", "polygamma") for part in subterms(*arguments))
    return is_plain and bool(_atoms(state.poly, "lngamma", "polygamma"))


def _lowered(state: GoalState, atom: Atom) -> Term:
    """A bound on n! is written in ln(n), and not in ln(n + 1): so the series is taken at n, where that is possible."""
    if atom.term.op == "erfc":
        return atom.term
    x = state.context.normal(atom.term.argument)
    below = x - Ratio.ONE
    logarithms = {state.context.normal(it.term.argument).top.primitive()[1] for it in _atoms(state.poly, "ln")}
    has_own, has_lower = (len(y.top) and logarithms & {base for base, _ in factor(y.top)[1]} for y in (x, below))
    is_factorial = any(unit == Ratio.ONE and number == 1 for number, unit in x.pieces())
    if not (has_lower or is_factorial and not has_own) or not among(state.context.sign(below.top), NON_NEGATIVE):
        return atom.term
    return rebuilt(atom.term, (*atom.term.args[:-1], below.term))


def _expanded(state: GoalState, functions: dict[Atom, Term], length: int) -> tuple[Term, list[Expansion]] | None:
    """The goal with each function replaced by an asymptotic sum that errs on the safe side."""
    plain, rest, used = state.poly, ZERO, []
    for atom, function in functions.items():
        coefficients = plain.coefficients(atom)
        if len(coefficients) != 2 or not (side := state.sampled_sign(coefficients[1])):
            return None
        own = length + (state.sampled_sign(asymptotic_sum(function, length)[1]) != side)
        used.append(Expansion(atom, function, own))
        plain, rest = coefficients[0], rest + coefficients[1].term * used[-1].value
    return (plain.term + rest, used) if used else None


def envelopes(state: GoalState, lowered: bool = False) -> Iterator[Move]:
    """Use the shortest asymptotic sums that will do. If they only do far out, take the rest apart."""
    atoms = _atoms(state.poly, "erfc", "lngamma", "polygamma")
    functions = {atom: _lowered(state, atom) if lowered else atom.term for atom in atoms}
    cuts: list[Move] = []
    for length in range(LONGEST + 1 if len(state.names) == 1 else 4):
        if (found := _expanded(state, functions, length)) is None:
            return
        rest, used = found
        state.search.spend(0.2)
        signs = [state.samples.signs(function.argument) for function in functions.values()]
        failing = {row for column in signs for row, sign in enumerate(column) if sign != 1}
        if not (failing := failing.union(state.samples.failures(relation(rest, ">=", 0)))):
            yield Move(_one_by_one(state, Ratio(state.poly), used), bias=-10)
            return
        cuts += _small_cases(state, list(functions.values()), failing, own_weight(state) - 20 + length)
        if len(state.names) == 1 and length >= 1:
            cuts += end_cuts(state, rest, own_weight(state) - 8 + length, wanted=1)
    yield from sorted(cuts, key=lambda move: move.weight or 0)[:1]


def _small_cases(state: GoalState, functions: list[Term], failing: set[int], worth: float) -> Iterator[Move]:
    """The series fail only where some whole argument is small, so those cases are taken apart."""
    whole = [f.argument for f in functions if state.context.is_integer(state.context.normal(f.argument))]
    for x in whole:
        values = [float(value) for value in state.samples(x)]
        others = [y for y in whole if y is not x]
        own = [row for row in failing if all(float(state.samples(y)[row]) >= values[row] for y in others)]
        for rows, penalty in ((failing, 0), (own, 6)):
            last = max((values[row] for row in rows), default=MOST_APART + 1)
            if last <= MOST_APART and last < max(values) and last - min(values) < 3 + len(others):
                yield Move(
                    Plan("gap", (x - round(last) if last else x,)), weight=worth + 3 * (last - min(values)) + penalty
                )


def _one_by_one(state: GoalState, f: Ratio, used: list[Expansion]) -> Plan:
    first, *others = used
    rest = value_at(f.top.coefficients(first.atom), state.context.normal(first.value)) * Ratio(Poly.ONE, f.bottom)
    then = _one_by_one(state, rest, others) if others else None
    return Plan("parts", (rest.term,), (then, Plan("envelope", (first.function, first.length))))


def neighbours(state: GoalState) -> Iterator[Move]:
    """Induction, where the factorials cancel from one integer to the next, and the goal seems to grow."""
    context, gammas = state.context, _atoms(state.poly, "lngamma", "polygamma")
    coefficients = state.poly.coefficients(gammas[0])
    if len(coefficients) != 2 or context.sign(coefficients[1]) not in STRICT:
        return
    size = context.oriented(coefficients[1].primitive()[1])
    f = (Ratio(state.poly) * context.inverse(Ratio(size))).term
    for n in map(variable, state.names):
        lows = ends_of(state, n.name)[1] if context.is_integer(Ratio.of(Atom(n))) else []
        with suppress(Rejected):
            if len(lows) == 1 and context.is_integer(context.normal(lows[0][0])):
                start = context.normal(lows[0][0] + int(lows[0][1])).term
                if plan := _induction(state, f, n, start):
                    yield Move(Plan("product", ((size.term, f),), (plan,)), bias=-6)


def _induction(state: GoalState, f: Term, n: Term, start: Term) -> Plan | None:
    about_n = [h for h in state.hypotheses if n.name in h.free]
    following, holds = substitute(f, {n.name: n + 1}), relation(f, state.relation, 0)
    moved = [substitute(h, {n.name: n + 1}) for h in about_n if h.op == "chain"]
    kept = (*state.without(*about_n), call("integer", n), relation(n, ">=", start), *moved)
    step = Goal(tuple(dict.fromkeys(kept)), relation(following, ">=", f))
    if _atoms(step.context.normal(following - f).top, "lngamma", "polygamma") or state.search.seems_false(step):
        return None
    for hypothesis in reversed(about_n):
        holds = call("implies", hypothesis, holds)
    growth = Plan("parts", (f,), (EVIDENT, keep(step.hypotheses)))
    return Plan("induction", (n, start), (Plan("specialise", (holds, ()), (growth,)),))
