"""Multipliers, as rational functions of the parameters, that leave a goal a sum of squares.

Programmes at a few points say which facts are needed. Linear algebra over the rational functions then fixes most
multipliers. Each one that is left is fixed as a person would do it, by making a term cancel or a minor vanish, as
long as the programmes stay feasible.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, islice, product
from typing import NamedTuple

import numpy as np
from flint import fmpq

from proofcheck.kernel.algebra.polynomials import Atom, Poly, factor
from proofcheck.kernel.algebra.ratios import Ratio
from proofcheck.kernel.language.terms import variable
from proofcheck.prove.programmes.cancelling import decomposition
from proofcheck.prove.programmes.exact import Solutions, simplest_between
from proofcheck.prove.programmes.interior import Array

from .algebra import add_to, added, atoms_of, collected, quotient, root_in, size_of, substituted
from .forms import Column, Form, Key
from .sampled import SOLVED, Points, Programme

Block = list[list[Key]]  # the products of some things that may be squared
Matrix = list[list[Ratio]]
MAX_TRIALS = 120  # of equations for the multipliers that linear algebra leaves open
STRICTLY = 3e-3  # the least weight of the strict facts, where the goal is strict


class Problem(NamedTuple):
    goal: Column
    columns: Sequence[Column]
    blocks: Sequence[Block]
    points: Points


def multipliers(problem: Problem) -> Iterator[dict[int, Ratio]]:
    """Choices that seem to serve at every point, by the columns' positions."""
    if (support := _Supports(problem).least()) is None:
        return
    search = _Search(problem, support)
    if (family := search.family()) is None:
        return
    if len(family.open) > 1 and (exact := _by_scaling(problem, support)):
        yield exact
    for found in search.completions(family):
        yield {place: weight for place, weight in zip(support, found.weights) if not weight.is_zero}


class _Supports:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.count = problem, min(SOLVED, problem.points.count)
        forms = [*(column.form for column in problem.columns), problem.goal.form]
        squared = [key for block in problem.blocks for row in block for key in row]
        self.rows = {
            key: row for row, key in enumerate(dict.fromkeys([*squared, *(key for form in forms for key in form)]))
        }
        self.first_other = len(set(squared))
        self.values = np.zeros((self.count, len(self.rows), len(forms)))  # what is left of the goal, at each point
        for place, form in enumerate(forms):
            for key, ratio in form.items():
                self.values[:, self.rows[key], place] = -problem.points(ratio)[: self.count]
        self.values[:, :, -1] *= -1

    def programme(self, point: int, support: list[int]) -> Programme:
        values, signs = self.values[point][:, [*support, -1]], [self.problem.columns[place].sign for place in support]
        signed = np.eye(len(support), len(support) + 1)[[sign != "==" for sign in signs]]
        if self.problem.goal.sign == ">":
            signed = np.vstack([signed, [*(sign == ">" for sign in signs), -STRICTLY]])
        places = [
            np.array([[self.rows[key] for key in row] for row in block], int) for block in self.problem.blocks if block
        ]
        matrices = [values[each] * (1 + np.eye(len(each)))[:, :, None] for each in places]
        return Programme(values[self.first_other :], signed, matrices)

    def least(self) -> list[int] | None:
        """Some columns that are enough at every point, and of which none can be spared."""
        columns, sizes = self.problem.columns, dict[int, float]()
        everything = list(range(len(columns)))
        if not self.count or not all(self.programme(point, everything).is_feasible() for point in range(self.count)):
            return None
        sizes |= {place: 0 for place in everything if columns[place].sign == "=="}
        for point in range(self.count):
            if self.programme(point, list(sizes)).is_feasible():
                continue
            costs = [
                0 if c.sign == "==" else c.cost * (0.1 if k in sizes else 1 + k / 500) for k, c in enumerate(columns)
            ]
            found = self.programme(point, everything).cheapest(np.array(costs, float))
            for least in (1e-3, 1e-6, -np.inf):
                values = np.ones(len(columns)) if found is None else found
                sizes |= {k: max(float(value), sizes.get(k, 0)) for k, value in enumerate(values) if value > least}
                if self.programme(point, list(sizes)).is_feasible():
                    break
        support = sorted(sizes)
        for place in sorted(sizes, key=lambda k: (columns[k].sign == "==", sizes[k] / columns[k].cost ** 4, -k)):
            fewer = [k for k in support if k != place]
            if all(self.programme(point, fewer).is_feasible() for point in range(self.count)):
                support = fewer
        return support


class _Family(NamedTuple):
    """Multipliers, and the matrices that they leave, as affine functions of the open ones."""

    open: tuple[Atom, ...]
    weights: list[Ratio]
    matrices: list[Matrix]

    def where(self, atom: Atom, value: Ratio) -> _Family:
        weights = [substituted(weight, atom, value) for weight in self.weights]
        matrices = [[[substituted(x, atom, value) for x in row] for row in matrix] for matrix in self.matrices]
        return _Family(tuple(other for other in self.open if other is not atom), weights, matrices)

    def solved(self, equation: Poly) -> tuple[Atom, Ratio] | None:
        """If the equation has degree 1 in the open multipliers."""
        parts = collected(Ratio(equation), self.open.__contains__)
        if max(map(len, parts), default=0) != 1:
            return None
        ((atom, _),) = min(filter(None, parts), key=lambda key: size_of(parts[key]))
        return atom, root_in(equation, atom)


class _Search:
    def __init__(self, problem: Problem, support: list[int]) -> None:
        self.problem, self.points, self.trials = problem, problem.points, 0
        self.columns = [problem.columns[place] for place in support]

    def family(self) -> _Family | None:
        """All multipliers with which the monomials that are no products for squaring cancel."""
        atoms = tuple(Atom(variable(f"Θ{k}")) for k in range(len(self.columns)))
        rest: Form = dict(self.problem.goal.form)
        for atom, column in zip(atoms, self.columns):
            add_to(rest, column.form, -Ratio.of(atom))
        matrices = []
        for block in self.problem.blocks:
            used = [k for k, row in enumerate(block) if any(key in rest for key in row)]
            matrices.append([[rest.get(block[i][j], Ratio.ZERO).times(1 + (i == j)) for j in used] for i in used])
        squared = {key for block in self.problem.blocks for row in block for key in row}
        family, equations = (
            _Family(atoms, list(map(Ratio.of, atoms)), matrices),
            [x for key, x in rest.items() if key not in squared],
        )
        while equations := sorted([x for x in equations or _forced(family) if not x.is_zero], key=size_of):
            if (solved := family.solved(equations[0].top)) is None:
                return None
            family, equations = family.where(*solved), [substituted(x, *solved) for x in equations[1:]]
            equations = [x for x in equations if not x.is_zero]
        return family

    def completions(self, family: _Family) -> Iterator[_Family]:
        if not family.open:
            yield from [family] if all(p.is_feasible() for p in self._programmes(family, self.points.count)) else []
            return
        seen = set()
        for choice in self._choices(family):
            if choice not in seen and self.trials < MAX_TRIALS:
                seen.add(choice)
                self.trials += 1
                smaller = family.where(*choice)
                if all(programme.is_feasible() for programme in self._programmes(smaller, SOLVED)):
                    yield from self.completions(smaller)
            if self.trials >= MAX_TRIALS:
                return

    def _affine(self, ratios: list[Ratio], atoms: tuple[Atom, ...]) -> Array:
        """At each point, a row for each ratio."""
        values = np.zeros((self.points.count, len(ratios), len(atoms) + 1))
        for row, ratio in enumerate(ratios):
            for key, part in collected(ratio, atoms.__contains__).items():
                values[:, row, atoms.index(key[0][0]) if key else -1] = self.points(part)
        return values

    def _programmes(self, family: _Family, count: int) -> Iterator[Programme]:
        signs = [column.sign for column in self.columns]
        signed = [weight for weight, sign in zip(family.weights, signs) if sign != "=="]
        if self.problem.goal.sign == ">":
            strict = added(weight for weight, sign in zip(family.weights, signs) if sign == ">")
            signed.append(-Ratio.ONE if strict.is_zero else strict)
        rows = self._affine(signed, family.open)
        matrices = [(len(matrix), self._affine(sum(matrix, []), family.open)) for matrix in family.matrices if matrix]
        for point in range(min(count, self.points.count)):
            yield Programme(rows[point][:0], rows[point], [each[point].reshape(n, n, -1) for n, each in matrices])

    def _choices(self, family: _Family) -> Iterator[tuple[Atom, Ratio]]:
        """Values for an open multiplier: at which an entry vanishes; a minor vanishes or is greatest; or that fit."""
        for order in (1, 2, 3):
            equations = [line for minor in _minors(family, order) for line in _lines(minor.top, family.open)]
            found = filter(None, map(family.solved, dict.fromkeys(equations)))
            yield from islice(sorted(found, key=lambda pair: size_of(pair[1])) if order > 1 else found, 24)
            if order == 2:
                yield from self._fitted(family)
        yield family.open[0], Ratio.ONE  # a contradiction has any scale

    def _fitted(self, family: _Family) -> Iterator[tuple[Atom, Ratio]]:
        """A number, times powers of some factors that the problem holds, that is within reach at every point."""
        low, high = np.array([programme.extent(0) for programme in self._programmes(family, SOLVED)]).T
        ratios = [*family.weights, *(x for matrix in family.matrices for row in matrix for x in row)]
        parts = [part for ratio in ratios for part in collected(ratio, family.open.__contains__).values()]
        bases = dict.fromkeys(base for part in parts for base, _ in (*factor(part.top)[1], *part.bottom))
        plain = sorted(map(Ratio, bases), key=size_of)[:4]
        for powers in sorted(product((0, 1, -1, 2, -2), repeat=len(plain)), key=lambda powers: sum(map(abs, powers))):
            with np.errstate(all="ignore"):
                unit = np.prod(
                    [np.ones(len(low)), *(self.points(x)[: len(low)] ** n for x, n in zip(plain, powers))], axis=0
                )
                least, most = np.minimum(low / unit, high / unit).max(), np.maximum(low / unit, high / unit).min()
            if np.isfinite(most - least) and least <= most:
                value = Ratio.of(simplest_between(float(least), float(most)))
                for base, power in zip(plain, powers):
                    value = value * base**power if power >= 0 else quotient(value, base**-power)
                yield family.open[0], value
                return


def _forced(family: _Family) -> list[Ratio]:
    """A semidefinite matrix has nothing in a row whose diagonal entry is 0."""
    return [x for matrix in family.matrices for k, row in enumerate(matrix) if row[k].is_zero for x in row]


def _minors(family: _Family, order: int) -> Iterator[Ratio]:
    """The principal ones; of order 1, the entries off the diagonal too."""
    for m in family.matrices:
        for rows in combinations(range(len(m)), order):
            i, j, k = rows[0], rows[order // 2], rows[-1]
            if order == 1:
                yield m[i][i]
            elif order == 2:
                yield m[i][i] * m[j][j] - m[i][j] ** 2
            elif len(m) <= 5 and sum(size_of(m[a][b]) for a in rows for b in rows) < 300:
                cross = (m[i][j] * m[j][k] * m[i][k]).times(2)
                yield (
                    m[i][i] * (m[j][j] * m[k][k] - m[j][k] ** 2)
                    + cross
                    - m[j][j] * m[i][k] ** 2
                    - m[k][k] * m[i][j] ** 2
                )
    if order == 1:
        yield from (m[i][j] for m in family.matrices for i, j in combinations(range(len(m)), 2))


def _lines(minor: Poly, atoms: tuple[Atom, ...]) -> Iterator[Poly]:
    """Its factors, and those of its derivatives."""
    if present := [atom for atom, _ in minor.generators if atom in atoms]:
        for poly in (minor, *map(minor.partial, present)):
            yield from (base for base, _ in factor(poly)[1])


# Parameters that only set the units


def _by_scaling(problem: Problem, support: list[int]) -> dict[int, Ratio] | None:
    """If each parameter can be scaled away, solve exactly with all of them at 1, and put their powers back."""
    forms = [problem.goal.form, *(problem.columns[place].form for place in support)]
    ratios = [ratio for form in forms for ratio in form.values()]
    if problem.goal.sign == ">" or any(len(poly) > 1 for r in ratios for poly in (r.top, *dict(r.bottom))):
        return None
    units = [Ratio.ONE] * len(support)
    for atom in dict.fromkeys(atom for ratio in ratios for atom in atoms_of(ratio)):
        powers = _powers(forms, atom)
        if powers is None or any(power.q != 1 for power in powers) or not (problem.points(Ratio.of(atom)) > 0).all():
            return None
        above, below = ([Ratio.of(atom) ** max(sign * int(power), 0) for power in powers] for sign in (1, -1))
        units = [quotient(unit * a, b) for unit, a, b in zip(units, above, below)]
    target, *columns = ({key: _at_one(ratio) for key, ratio in form.items()} for form in forms)
    blocks = [[[{key: 1} for key in row] for row in block] for block in problem.blocks]
    free = [k for k, place in enumerate(support) if problem.columns[place].sign == "=="]
    found = decomposition(target, columns, blocks, free)
    return found and {support[k]: units[k].times(weight) for k, weight in found.weights.items()}


def _at_one(ratio: Ratio) -> fmpq:
    value = ratio.top.raw.coeffs()[0]
    for base, power in ratio.bottom:
        value /= base.raw.coeffs()[0] ** power
    return value


def _degree(ratio: Ratio, atom: Atom) -> fmpq:
    polys = ((ratio.top, 1), *((base, -power) for base, power in ratio.bottom))
    return sum((fmpq(n * (len(p.coefficients(atom)) - 1), dict(p.generators).get(atom, 1)) for p, n in polys), fmpq(0))


def _powers(forms: list[Form], atom: Atom) -> list[fmpq] | None:
    """The power of the atom in each multiplier, if some units for the unknowns make every form homogeneous."""
    degrees = {(place, key): -_degree(x, atom) for place, form in enumerate(forms) for key, x in form.items()}
    columns: dict[object, dict[tuple[int, Key], int]] = {place: {} for place in range(1, len(forms))}
    for term in degrees:
        place, key = term
        parts = [part for pair in key for part in ([pair] if isinstance(pair[1], int) else pair)]
        for part in [*parts, place] if place else parts:
            columns.setdefault(part, {})[term] = columns.get(part, {}).get(term, 0) + 1
    solutions = Solutions(degrees, list(columns.values()))
    return solutions.near([fmpq(0)] * len(columns))[: len(forms) - 1] if solutions.exist else None
