"""Moves that take logarithms, powers or exponentials of both sides."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from math import gcd

from flint import fmpq

from proofcheck.kernel.algebra.polynomials import Atom, Poly, factor
from proofcheck.kernel.algebra.ratios import Ratio
from proofcheck.kernel.algebra.signs import NON_NEGATIVE, NON_POSITIVE, NON_ZERO, SPELLED, STRICT, among, flipped
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.terms import TWO, Term, call, rational, relation, subterms
from proofcheck.prove.goal_state import GoalState
from proofcheck.prove.plans import Move, Plan, keep, split
from proofcheck.prove.weights import own_weight, weight
from proofcheck.symbolic.polynomials import generators_with, logarithm_groups

from .bounding import two_parts


def by_exponent(state: GoalState, poly: Poly, nested: bool = False) -> dict[Term, Poly]:
    """The terms, grouped by the exponent of the product of their exponentials; if `nested`, of those of functions."""
    atoms = [atom for atom, _ in poly.generators if atom.term.op == "exp" and not atom.constant]
    atoms = [atom for atom in atoms if not nested or any(map(_is_transcendental, subterms(atom.term.argument)))]
    groups: dict[Term, Poly] = {}
    for number, monomial in poly.monomials():
        exponent = Ratio.ZERO
        for (atom, root), degree in zip(monomial.generators, monomial.raw.degrees()):
            if atom in atoms:
                exponent += state.context.normal(atom.term.argument).times(fmpq(degree, root))
        groups[exponent.term] = groups.get(exponent.term, Poly.ZERO) + monomial.times(number)
    return groups


def _is_transcendental(term: Term) -> bool:
    return term.op in ("ln", "lngamma", "exp") and bool(term.free)


def logarithms_first(state: GoalState) -> list[Move]:
    """Two products of factorials or of powers such as n^k are compared by their logarithms."""
    if len(state.poly) > 24 or not any(atom.term.op == "exp" for atom, _ in state.poly.generators):
        return []
    sides = list(by_exponent(state, state.poly, nested=True).values())
    if len(sides) != 2 or {state.sampled_sign(side) for side in sides} != {1, -1}:
        return []
    others = [atom for side in sides for base, _ in factor(side)[1] for atom, _ in base.generators]
    if any(atom.term.op in ("ln", "polygamma", "erfc") and not atom.constant for atom in others):
        return []
    return [move._replace(weight=own_weight(state) - 45) for move in _compare(state, sides[0], sides[1], "ln")]


def inversions(state: GoalState) -> Iterator[Move]:
    for atom, root in state.poly.generators:
        if found := _sides(state.poly, atom, root):
            squared_away = found[2] is TWO and not atom.radicand
            yield from (move._replace(bias=move.bias + 8 * squared_away) for move in _compare(state, *found))
    yield from _exponentiate(state)


def _sides(poly: Poly, atom: Atom, root: int) -> tuple[Poly, Poly, str | Term] | None:
    """The terms without an exponential, a root or a sine, those with it, and the function that undoes it."""
    op, coefficients = atom.term.op, poly.coefficients(atom)
    if (
        atom.constant
        or op == "variable"
        and any(other.term.op == "ln" for other, _ in generators_with(poly, atom.term.name))
    ):
        return None  # squaring would square the logarithm too
    used = [k for k, c in enumerate(coefficients) if len(c)]
    if op != "exp" and (root == 2 or op == "sin"):
        even = sum((c * Poly.of(atom, root) ** k for k, c in enumerate(coefficients) if k % 2 == 0), Poly.ZERO)
        return even, poly - even, TWO
    if len(used) == 2 and (op == "exp" or root > 1):
        function = "ln" if op == "exp" or root > 12 else rational(root // gcd(root, used[1]))
        return coefficients[0], poly - coefficients[0], function
    return None


def invert_hypotheses(state: GoalState) -> Iterator[Move]:
    """Put the same comparison of powers or logarithms in place of a hypothesis with a root or an exponential."""
    for link, poly, allowed in state.linking:
        sign = SPELLED[allowed if among(allowed, NON_NEGATIVE) else flipped(allowed)]
        poly = poly if among(allowed, NON_NEGATIVE) else -poly
        for atom, root in poly.generators if sign in (">", ">=") else ():
            if not (atom.radicand or atom.term.op == "exp") or (found := _sides(poly, atom, root)) is None:
                continue
            a, b, function = found
            if {state.sampled_sign(a), state.sampled_sign(b)} == {1, -1}:
                large, small = (a.term, (-b).term) if state.sampled_sign(a) == 1 else (b.term, (-a).term)
                ends = [
                    side**function if isinstance(function, Term) else call(function, side) for side in (large, small)
                ]
                back = rational(1 / function.value) if isinstance(function, Term) else "exp"
                new = relation(ends[0], sign, ends[1])
                then = (Plan("increasing", (back, *ends)), keep((*state.without(link), new)))
                yield Move(Plan("have", (new,), then), weight=own_weight(state) - 8)
                break


def _compare(state: GoalState, a: Poly, b: Poly, function: str | Term) -> Iterator[Move]:
    """For a goal a + b whose parts have opposite signs, compare their sizes through a function."""
    sides = state.sampled_sign(a), state.sampled_sign(b)
    for part in (part for part, side in zip((a, b), sides) if side is None):
        odd = [g for g, power in factor(part)[1] if power % 2 and state.context.sign(g) & NON_ZERO == NON_ZERO]
        for g in [g for g in odd if state.sampled_sign(g) is None][:1]:
            yield Move(split(g.term), weight=own_weight(state) + weight(g) / 4 - 4)
    if -1 not in sides and None not in sides:
        yield from two_parts(state, a.term)
    elif 1 in sides and (-1 in sides or function != "ln"):
        large, small = (a, -b) if sides[0] == 1 else (b, -a)
        factors = [g for side in (large, small) for g, _ in factor(side)[1]] if function == "ln" else []
        if weak := [g for g in factors if state.context.sign(g) in (NON_NEGATIVE, NON_POSITIVE)]:
            yield Move(split(weak[0].term), weight=own_weight(state) - 2)
            return
        left = [atom for g in factors for atom, _ in g.generators if len(g) > 1 or atom.term.op != "exp"]
        clean = function == "ln" and all(atom.constant or atom.radicand or not atom.term.args for atom in left)
        plan = Plan("increasing", (function, large.term, small.term))
        yield Move(plan, weight=own_weight(state) - 30 if clean else None)  # logarithms differentiate away


def _exponentiate(state: GoalState) -> Iterator[Move]:
    """c ln(u) + r >= 0, with no logarithm in r, becomes a comparison of u with exp(-r/c)."""
    context = state.context
    for c, u in logarithm_groups(state.poly):
        with suppress(Rejected):
            if u.free and context.sign(c) in STRICT:
                size = context.oriented(c)
                f = Ratio(state.poly) * context.inverse(Ratio(size))
                logarithm = context.normal(call("ln", u)).times(1 if size == c else -1)
                rest = logarithm - f
                plain = all(atom.term.op != "ln" or atom.constant for atom, _ in rest.top.generators)
                if plain and len(rest.top) <= 6:
                    inner = Plan("increasing", ("exp", logarithm.term, rest.term))
                    yield Move(Plan("product", ((size.term, f.term),), (inner,)), bias=0 if rest.constant else 8)
