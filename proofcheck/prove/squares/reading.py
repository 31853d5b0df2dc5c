"""From a goal to a problem about forms.

The goal is made homogeneous with one more unknown, which stands for 1. Equations that give an unknown are used up,
and that one first, since doing so keeps every symmetry. The gaps of linear conditions then become the coordinates, so
that a simplex, the sides of a triangle and a >= b >= c >= 0 all turn into an orthant.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice
from math import comb, lcm
from typing import NamedTuple

from flint import fmpq, fmpq_mat

from proofcheck.kernel.algebra.polynomials import Atom, Poly
from proofcheck.kernel.algebra.rings import coefficients_in
from proofcheck.kernel.algebra.signs import ANY, NEGATIVE, NON_NEGATIVE, NON_ZERO, NULL, POSITIVE, among, flipped
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import ONE, Term
from proofcheck.prove.goal_state import constraints_of

from .forms import Form, Problem, Side, content, degree, ring_of

MAX_UNKNOWNS = 10
MAX_DEGREE = 60
MAX_CONDITIONS = 24
MAX_TERMS = 5000
MAX_BASES = 200


class Derived(NamedTuple):
    """form = scale*origin + the sum of cofactors times the goal's equations, where the scale is positive."""

    form: Form
    signs: int  # POSITIVE, NON_NEGATIVE or NULL
    origin: Form
    scale: Form
    cofactors: tuple[Form, ...]


class Reading(NamedTuple):
    """All its forms are in the unknowns, but for the problem's, which are in the coordinates."""

    unknowns: list[Term]
    equations: list[Form]  # as the goal gives them
    target: Derived
    facts: list[Derived]  # from which the problem's conditions follow
    coordinates: list[Form]
    problem: Problem


def is_algebraic(atom: Atom) -> bool:
    return atom.term.op == "variable" or atom.radicand is not None and all(map(is_algebraic, _roots([atom.radicand])))


def read(goal: Goal, poly: Poly, idle: Collection[Term]) -> Reading | None:
    """For the goal that this polynomial is not negative. None if it is too large. `idle` hypotheses are left out."""
    strict, given = goal.inequality()[1] == ">", _relevant(goal, poly, idle)
    roots = _roots([poly, *(each for each, _ in given)])
    if len(roots) > MAX_UNKNOWNS or not all(map(is_algebraic, roots)):
        return None
    one, *gens = ring_of(len(roots) + 1).gens()
    values = [Poly.of(atom, root) for atom, root in roots.items()]
    conditions = [(one, POSITIVE), *((y, goal.context.sign(value)) for y, value in zip(gens, values))]
    conditions += [(_homogeneous(_plain(each, roots)), signs) for each, signs in given]
    for (atom, root), y in zip(roots.items(), gens):
        if atom.radicand is not None:
            conditions.append((_homogeneous(y**root - _plain(atom.radicand, roots)), NULL))
    equations = [form for form, signs in conditions if signs == NULL]
    zero = tuple(0 * one for _ in equations)
    facts = [Derived(e, NULL, 0 * one, one**0, tuple(one**0 * (e is it) for it in equations)) for e in equations] + [
        Derived(form, signs, form, one**0, zero) for form, signs in _sides(conditions, strict)
    ]
    whole = _homogeneous(_plain(poly, roots))
    target, facts = _eliminated(Derived(whole, POSITIVE if strict else NON_NEGATIVE, whole, one**0, zero), facts)
    target = _with_whole_numbers(target)
    if degree(target.form) > MAX_DEGREE or len(target.form) > MAX_TERMS:
        return None
    if (found := _in_gaps(target, facts)) is None:
        return None
    return Reading([ONE, *(value.term for value in values)], equations, target, facts, *found)


# Polynomials in unknowns


def _relevant(goal: Goal, poly: Poly, idle: Collection[Term]) -> list[tuple[Poly, int]]:
    """The algebraic hypotheses that are connected with the polynomial, the nearest first, while they are few."""
    pending = [(c.poly, c.allowed, _roots([c.poly])) for c in constraints_of(goal.hypotheses) if c.link not in idle]
    pending = [it for it in pending if it[2] and all(map(is_algebraic, it[2]))]
    atoms, found = set(_roots([poly])), list[tuple[Poly, int]]()
    while near := [it for it in pending if not atoms.isdisjoint(it[2]) or not atoms]:
        pending = [it for it in pending if it not in near]
        for each, signs, own in sorted(near, key=lambda it: len(it[2].keys() - atoms)):
            if len(atoms | own.keys()) <= MAX_UNKNOWNS and len(found) < MAX_CONDITIONS:
                atoms |= own.keys()
                known = goal.context.sign(each)
                found.append((each, signs & known if signs == NON_ZERO else signs))
    return found


def _roots(polys: Sequence[Poly]) -> dict[Atom, int]:
    """Each atom, also under a radical, with the root of it of which all that occur are powers."""
    roots: dict[Atom, int] = {}
    pending = list(polys)
    while pending:
        for atom, root in pending.pop().generators:
            pending += [atom.law.value] if atom.law and atom not in roots else []
            roots[atom] = lcm(roots.get(atom, 1), root)
    return dict(sorted(roots.items(), key=lambda pair: pair[0].order))


def _plain(poly: Poly, roots: dict[Atom, int]) -> Form:
    """With an unknown for each root, after a first one that is not yet used."""
    ring = ring_of(len(roots) + 1)
    unknowns = dict(zip(roots, ring.gens()[1:]))
    values = [unknowns[atom] ** (roots[atom] // root) for atom, root in poly.generators]
    return poly.raw.compose(*values, ctx=ring) if values else ring.constant(poly.number or 0)


def _homogeneous(poly: Form) -> Form:
    """The first unknown stands for 1."""
    top = degree(poly)
    return poly.context().from_dict({(top - sum(powers), *powers[1:]): number for powers, number in poly.terms()})


def _sides(conditions: list[tuple[Form, int]], strict: bool) -> Iterator[tuple[Form, int]]:
    for form, signs in conditions:
        if signs == NON_ZERO and strict and degree(form) <= 2:
            yield form**2, POSITIVE
        elif signs & NON_ZERO in (POSITIVE, NEGATIVE):
            yield (form, signs) if among(signs, NON_NEGATIVE) else (-form, flipped(signs))


# Equations


def _eliminated(target: Derived, facts: list[Derived]) -> tuple[Derived, list[Derived]]:
    gens = target.form.context().gens()
    signs = [next((fact.signs for fact in facts if fact.form == y and fact.signs != NULL), ANY) for y in gens]
    plain = Problem(target.form, False, tuple(signs))
    order = [0, *sorted(range(len(gens) - 1, 0, -1), key=lambda k: signs[k] != ANY)]
    equations = sorted((fact for fact in facts if fact.signs == NULL), key=lambda fact: degree(fact.form))
    for equation in equations:
        for k in order if len(equations) == 1 or degree(equation.form) == 1 else order[1:]:
            if found := _without(k, equation, [target, *(fact for fact in facts if fact is not equation)], plain):
                return _eliminated(found[0], [fact for fact in found[1:] if fact.form or fact.signs == POSITIVE])
    return target, facts


def _without(k: int, equation: Derived, others: list[Derived], plain: Problem) -> list[Derived] | None:
    """If the equation is slope*y^n = value for the k-th unknown y, and the others hold only powers of y^n."""
    y, parts = plain.ring.gen(k), coefficients_in(equation.form, k)
    n, slope = len(parts) - 1, parts[-1]
    if n == 0 or any(parts[1:-1]) or not parts[0] or k > 0 and any(slope.degrees()[1:]):
        return None
    if not plain.is_plainly_positive(slope * (sign := 1 if slope.leading_coefficient() > 0 else -1)):
        return None
    if n > 1:  # all that matters of the sign of y is that of its power
        own = [it for it in others[1:] if it.form in (y, -y) and it.signs != NULL]
        others = [it for it in others if not any(it is each for each in own)]
        if own or n % 2 == 0:
            power = own[0].form ** n if own else y**n
            zero = tuple(0 * y for _ in equation.cofactors)
            others.append(Derived(power, own[0].signs if own else NON_NEGATIVE, power, y**0, zero))
    if any(powers[k] % n for it in others for powers in it.form.monoms()):
        return None
    if comb(max(0, degree(others[0].form)) * max(1, degree(parts[0]) // n) + 2, 2) > MAX_TERMS:
        return None
    return [_put_in(it, k, n, slope * sign, -parts[0] * sign, equation) for it in others]


def _put_in(derived: Derived, k: int, n: int, slope: Form, value: Form, equation: Derived) -> Derived:
    parts = coefficients_in(derived.form, k)[::n]
    if len(parts) <= 1:
        return derived
    if slope.is_constant():
        slope, value = slope**0, value / slope.leading_coefficient()
    form, scale = parts[-1], slope**0
    for part in reversed(parts[:-1]):
        scale *= slope
        form = form * value + part * scale
    quotient = (form - scale * derived.form) / equation.form
    cofactors = tuple(scale * own + quotient * its for own, its in zip(derived.cofactors, equation.cofactors))
    if form and k > 0:
        form /= form.context().gen(0) ** form.term_content().degrees()[0] if not form.is_constant() else 1
        form = form if degree(form) > 0 else form * form.context().gen(0)
    return Derived(form, derived.signs, derived.origin, scale * derived.scale, cofactors)


def _with_whole_numbers(derived: Derived) -> Derived:
    times = content(derived.form).q
    cofactors = tuple(cofactor * times for cofactor in derived.cofactors)
    return derived._replace(form=derived.form * times, scale=derived.scale * times, cofactors=cofactors)


# Coordinates


def _in_gaps(target: Derived, facts: list[Derived]) -> tuple[list[Form], Problem] | None:
    """With linear sides as coordinates, and without the unknowns that are not used."""
    ring, gens = target.form.context(), target.form.context().gens()
    binding = [target.form, *(fact.form for fact in facts if len(fact.form) > 1 or fact.signs == NULL)]
    used = [y for k, y in enumerate(gens) if any(form.degrees()[k] > 0 for form in binding)]
    unused = [k for k, y in enumerate(gens) if y not in used]
    facts = [fact for fact in facts if degree(fact.form) > 0 and all(fact.form.degrees()[k] == 0 for k in unused)]
    if not used:
        return None
    sides: list[Side] = []
    for fact in sorted((fact for fact in facts if fact.signs != NULL), key=lambda fact: fact.signs != POSITIVE):
        if all(side.form != fact.form / content(fact.form) for side in sides):
            sides.append(Side(fact.form / content(fact.form), fact.signs == POSITIVE))
    equations = tuple(fact.form for fact in facts if fact.signs == NULL)
    given = Problem(target.form, target.signs == POSITIVE, (ANY,) * len(gens), tuple(sides), equations)
    gaps = _best_gaps(given, [side.form for side in sides if degree(side.form) == 1])
    coordinates = _independent([*gaps, *used])
    inverse = fmpq_mat([_row(form) for form in _independent([*coordinates, *gens])]).inv()
    new = ring_of(len(coordinates))
    images = [sum((y * inverse[i, j] for j, y in enumerate(new.gens())), new.constant(0)) for i in range(ring.nvars())]
    signs = [POSITIVE if Side(form, True) in sides else NON_NEGATIVE if form in gaps else ANY for form in coordinates]
    problem = given.substituted(images, signs)
    needed = [problem.target, *(side.form for side in problem.sides), *problem.equations]
    kept = [k for k in range(problem.size) if any(form.degrees()[k] > 0 for form in needed)] or [0]
    if len(kept) < problem.size:  # as when the goal depends on differences alone
        small = ring_of(len(kept))
        images = [small.gen(kept.index(k)) if k in kept else small.constant(0) for k in range(problem.size)]
        problem = replace(problem, signs=(ANY,) * problem.size).substituted(images, [signs[k] for k in kept])
    return [coordinates[k] for k in kept], problem


def _best_gaps(given: Problem, linear: list[Form]) -> list[Form]:
    """Independent linear sides that imply as many as possible of the others, and if they can, keep the symmetries."""
    linear.sort(key=lambda form: (len(form), [-x for x in _row(form)]))
    rank = len(_independent(linear))
    if rank == len(linear):
        return linear
    rows = [_row(form) for form in linear]

    def merit(choice: tuple[int, ...]) -> tuple[bool, int]:
        reduced, found = fmpq_mat([*(rows[k] for k in choice), *rows]).transpose().rref()
        if any(reduced[i, i] != 1 for i in range(rank)):
            return False, -1
        implied = sum(all(reduced[i, rank + j] >= 0 for i in range(rank)) for j in range(len(rows)))
        own = [rows[k] for k in choice]
        is_symmetric = all([row[k] for k in p] in own for p in given.symmetries for row in own)
        return is_symmetric or implied == len(rows), implied

    greedy = tuple(linear.index(form) for form in _independent(linear))
    backwards = combinations(range(len(linear) - 1, -1, -1), rank)
    choices = [greedy, *islice(combinations(range(len(linear)), rank), MAX_BASES), *islice(backwards, MAX_BASES)]
    best = max(dict.fromkeys(tuple(sorted(it)) for it in choices), key=merit)
    return [linear[k] for k in best]


def _row(linear: Form) -> list[fmpq]:
    return [linear.derivative(k).leading_coefficient() for k in range(linear.context().nvars())]


def _independent(forms: Sequence[Form]) -> list[Form]:
    """The first that span them all."""
    if not forms:
        return []
    reduced, rank = fmpq_mat([_row(form) for form in forms]).transpose().rref()
    return [forms[next(j for j in range(len(forms)) if reduced[i, j])] for i in range(rank)]
