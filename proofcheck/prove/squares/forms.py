"""A polynomial goal as a form: a homogeneous polynomial in coordinates, most of which are not negative.

The coordinates are the gaps of the linear hypotheses, so that a simplex or an ordered cone becomes an orthant.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from itertools import combinations, islice
from math import lcm
from typing import NamedTuple

from flint import fmpq, fmpq_mat, fmpq_mpoly, fmpq_mpoly_ctx

from proofcheck.kernel.algebra.polynomials import Atom, Poly
from proofcheck.kernel.algebra.signs import NON_NEGATIVE, NON_POSITIVE, NULL, among
from proofcheck.kernel.language.terms import ONE, ZERO, Term, rational
from proofcheck.prove.goal_state import GoalState
from proofcheck.symbolic.simplify import build

MAX_UNKNOWNS = 8
MAX_DEGREE = 40
MAX_BASES = 200


class Problem(NamedTuple):
    """To show that `target >= 0`, where the `sides` are not negative and the `equations` are 0. All are forms."""

    coordinates: list[Term]
    signed: int  # so many of the coordinates, which come first, are not negative
    target: fmpq_mpoly
    sides: list[fmpq_mpoly]
    equations: list[fmpq_mpoly]

    def factors(self, exponents: Sequence[int]) -> list[Term]:
        pairs = zip(self.coordinates, exponents)
        return [build("pow", y, rational(int(power))) for y, power in pairs if power and y is not ONE]

    def term(self, form: fmpq_mpoly) -> Term:
        result = ZERO
        for exponents, number in sorted(form.terms(), key=lambda pair: pair[1] < 0):
            piece = product([rational(abs(number)), *self.factors(exponents)])
            result = build("add" if number > 0 else "sub", result, piece)
        return result


def product(factors: Sequence[Term]) -> Term:
    return reduce(lambda a, b: build("mul", a, b), factors, ONE)


def degree(form: fmpq_mpoly) -> int:
    return int(form.total_degree())


def _ring(size: int) -> fmpq_mpoly_ctx:
    return fmpq_mpoly_ctx.get(("y", size), "lex")


def _roots(polys: Sequence[Poly]) -> dict[Atom, int]:
    """Each atom, also under a radical, with the root of it of which all that occur are powers."""
    roots: dict[Atom, int] = {}
    pending = list(polys)
    while pending:
        for atom, root in pending.pop().generators:
            pending += [atom.law.value] if atom.law and atom not in roots else []
            roots[atom] = lcm(roots.get(atom, 1), root)
    return roots


def _plain(poly: Poly, roots: dict[Atom, int]) -> fmpq_mpoly:
    """With an unknown for each root, and a last one that is not yet used."""
    ring = _ring(len(roots) + 1)
    unknowns = dict(zip(roots, ring.gens()))
    values = [unknowns[atom] ** (roots[atom] // root) for atom, root in poly.generators]
    return poly.raw.compose(*values, ctx=ring) if values else ring.constant(poly.number or 0)


def _homogeneous(poly: fmpq_mpoly) -> fmpq_mpoly:
    """The last unknown stands for 1."""
    top = degree(poly)
    return poly.context().from_dict({(*powers[:-1], top - sum(powers)): number for powers, number in poly.terms()})


def _row(linear: fmpq_mpoly) -> list[fmpq]:
    return [linear.derivative(k).leading_coefficient() for k in range(linear.context().nvars())]


def _independent(forms: Sequence[fmpq_mpoly]) -> list[fmpq_mpoly]:
    kept: list[fmpq_mpoly] = []
    for form in forms:
        if fmpq_mat([_row(each) for each in (*kept, form)]).rank() > len(kept):
            kept.append(form)
    return kept


def _without_one(form: fmpq_mpoly, equation: fmpq_mpoly) -> fmpq_mpoly | None:
    """If the equation gives a power of the last unknown, and the form has only powers of that: with it put in."""
    ring, power = form.context(), degree(equation)
    one = ring.gens()[-1] ** power
    value = one - equation / (equation[one.monoms()[0]] or 1)
    if value.degrees()[-1] > 0 or any(powers[-1] % power for powers in form.monoms()):
        return None
    pieces = (ring.term(number, (*powers[:-1], 0)) * value ** (powers[-1] // power) for powers, number in form.terms())
    return sum(pieces, ring.constant(0))


def problem_of(state: GoalState) -> Problem | None:
    """None if it is too large, or has atoms other than variables and roots."""
    hypotheses = [c for c in state.constraints if all(_is_plain(atom) for atom in _roots([c.poly]))]
    roots = _roots([state.poly, *(c.poly for c in hypotheses)])
    if not 2 <= len(roots) <= MAX_UNKNOWNS or not all(map(_is_plain, roots)):
        return None
    *unknowns, one = _ring(len(roots) + 1).gens()
    values = [Poly.of(atom, root) for atom, root in roots.items()]
    sides, equations = [], []
    for poly, allowed in [*((c.poly, c.allowed) for c in hypotheses), *((v, state.context.sign(v)) for v in values)]:
        form = _homogeneous(_plain(poly, roots))
        if allowed == NULL:
            equations.append(form)
        elif among(allowed, NON_NEGATIVE) or among(allowed, NON_POSITIVE):
            sides.append(form if among(allowed, NON_NEGATIVE) else -form)
    for (atom, root), unknown in zip(roots.items(), unknowns):
        if atom.law:
            equations.append(_homogeneous(unknown ** (root * atom.law.power) - _plain(atom.law.value, roots)))
    target = _homogeneous(_plain(state.poly, roots))
    for equation in equations:
        forms = [_without_one(form, equation) for form in (target, *sides, *equations) if form is not equation]
        if (kept := [form for form in forms if form is not None]) and len(kept) == len(forms):
            target, sides, equations = kept[0], kept[1 : len(sides) + 1], kept[len(sides) + 1 :]
            break
    if not 2 <= degree(target) <= MAX_DEGREE:
        return None
    given = Problem([*(value.term for value in values), ONE], 0, target, [*sides, one], equations)
    return _in_gaps(given)


def _is_plain(atom: Atom) -> bool:
    return atom.term.op == "variable" or atom.radicand is not None


def _in_gaps(given: Problem) -> Problem:
    """With linear sides as coordinates, and without the coordinates that are not used."""
    ring, forms = given.target.context(), [given.target, *given.sides[:-1], *given.equations]
    used = [y for k, y in enumerate(ring.gens()) if any(form.degrees()[k] > 0 for form in forms)]
    linear = [side for side in given.sides if degree(side) == 1 and (len(side) > 1 or side in used or -side in used)]
    linear = [side for k, side in enumerate(linear) if side not in linear[:k]]
    choices = islice(combinations(linear, len(_independent(linear))), MAX_BASES)
    basis = max((_independent(choice) for choice in choices), key=lambda it: (len(it), _implied(it, linear)))
    signed, basis = len(basis), _independent([*basis, *used])
    inverse = fmpq_mat([_row(form) for form in _independent([*basis, *ring.gens()])]).inv()
    new = _ring(len(basis))
    old = [sum((y * inverse[i, j] for j, y in enumerate(new.gens())), new.constant(0)) for i in range(ring.nvars())]
    target, *others = (form.compose(*old, ctx=new) for form in forms)
    sides, equations = others[: len(given.sides) - 1], others[len(given.sides) - 1 :]
    sides = [side for side in sides if not is_plainly_positive(side, signed) and not side.is_zero()]
    return Problem([given.term(form) for form in basis], signed, target, sides, equations)


def _implied(basis: list[fmpq_mpoly], linear: list[fmpq_mpoly]) -> int:
    """How many of the linear forms are non-negative combinations of the basis."""
    if not basis:
        return 0
    reduced, _ = fmpq_mat([_row(form) for form in (*basis, *linear)]).transpose().rref()
    return sum(all(reduced[i, len(basis) + j] >= 0 for i in range(len(basis))) for j in range(len(linear)))


def is_plainly_positive(form: fmpq_mpoly, signed: int) -> bool:
    """Whether no term of it can be negative."""
    return all(number > 0 and not any(power % 2 for power in powers[signed:]) for powers, number in form.terms())
