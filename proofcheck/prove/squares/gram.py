"""Any squares, by a semidefinite programme for their Gram matrices. This file loads NumPy."""

from __future__ import annotations

from collections.abc import Callable
from math import exp, lgamma, log, prod
from operator import add
from typing import Any

import numpy as np
from flint import fmpz_mat

from proofcheck.prove.goal_state import SearchState
from proofcheck.prove.programmes.cancelling import cancelling
from proofcheck.prove.programmes.exact import Line, Vector, null_space
from proofcheck.prove.programmes.faces import Block

from .forms import Permutation, Point, Powers, moved, terms_of
from .shapes import Family, Shape, shifted
from .solutions import Squares

MAX_ZEROS = 60  # for one family


def by_any_squares(shape: Shape, search: SearchState) -> Squares | None:
    blocks, owners = [], []
    for family in shape.families:
        search.spend(len(family.halves) ** 2 / 1500, algebra=False)
        if bases := [basis for basis in _bases(shape, family) if basis]:
            products = _products(shape, family)
            blocks += [Block(products, basis) for basis in bases]
            owners += [family] * len(bases)
    wanted = [place for place, family in enumerate(owners) if family.is_positive]
    free = [vector for *_, vector in shape.free]
    search.spend(len(free) ** 2 / 20_000, algebra=False)
    found = cancelling(blocks, free, wanted, _sizes(shape), lambda steps: search.spend(steps, algebra=False))
    if found is None:
        return None
    ring = shape.problem.ring
    squares = [(owners[k], w, ring.from_dict(dict(zip(owners[k].halves, line)))) for k, w, line in found.squares]
    return shape.solution(squares, found.weights)


def _products(shape: Shape, family: Family) -> list[list[Vector]]:
    sums = [[tuple(map(add, a, b)) for b in family.halves] for a in family.halves]
    terms = terms_of(family.product)
    vectors = {powers: shape.vector(shifted(terms, powers)) for powers in {it for row in sums for it in row}}
    return [[vectors[powers] for powers in row] for row in sums]


def _bases(shape: Shape, family: Family) -> list[list[Line]]:
    """Combinations of the monomials that vanish where they must, parted into those that a swap keeps and negates."""
    halves = family.halves
    order = sorted(range(len(halves)), key=lambda k: -_log_multinomial(halves[k]))  # the largest make the best pivots
    spaces = [[[int(i == k) for i in range(len(halves))] for k in order]]
    for swap in _commuting_swaps(shape.stabiliser(family)) if len(halves) > 1 else ():
        places = {half: k for k, half in enumerate(halves)}
        if all(moved(half, swap) in places for half in halves):
            images = [places[moved(half, swap)] for half in halves]
            spaces = [_signed(space, images, sign) for space in spaces for sign in (1, -1)]
    zeros = shape.binding(family)[:MAX_ZEROS]
    return [_vanishing(space, halves, zeros) for space in spaces if space]


def _commuting_swaps(group: list[Permutation]) -> list[Permutation]:
    """Permutations of order 2 that commute, none of which is a product of the others."""
    chosen, spanned = list[Permutation](), [group[0]]
    for p in group:
        if p not in spanned and _then(p, p) == group[0] and all(_then(p, q) == _then(q, p) for q in chosen):
            chosen.append(p)
            spanned += [_then(p, q) for q in spanned]
    return chosen


def _then(p: Permutation, q: Permutation) -> Permutation:
    return tuple(q[k] for k in p)


def _signed(space: list[Line], images: list[int], sign: int) -> list[Line]:
    """The part of a space that a swap multiplies by the sign. Its lines have disjoint supports, and so will these."""
    found: dict[tuple[bool, ...], Line] = {}
    for line in space:
        new = [x + sign * line[image] for x, image in zip(line, images)]
        if any(new):
            found.setdefault(tuple(map(bool, new)), [x // max(map(abs, new)) for x in new])
    return list(found.values())


def _vanishing(space: list[Line], halves: list[Powers], zeros: list[Point]) -> list[Line]:
    if not zeros:
        return space
    values = fmpz_mat([[prod(map(pow, point, half)) for half in halves] for point in zeros])
    lines = null_space(values * fmpz_mat(space).transpose())
    return [list(map(int, line)) for line in (fmpz_mat(lines) * fmpz_mat(space)).tolist()] if lines else []


def _log_multinomial(powers: Powers) -> float:
    return lgamma(sum(powers) + 1) - sum(lgamma(power + 1) for power in powers)


def _sizes(shape: Shape) -> Callable[[Any], float]:
    """How large a coefficient may be expected to be: a fit to the target's, by a power of the multinomial one."""
    terms = terms_of(shape.problem.target)
    known = np.array([[_log_multinomial(powers), *powers] for powers in terms]).reshape(-1, shape.problem.size + 1)
    logs = np.array([log(abs(int(number.p))) - log(int(number.q)) for number in terms.values()])
    logs -= logs.mean() if terms else 0
    known -= known.mean(axis=0) if terms else 0
    power, *slopes = np.linalg.solve(known.T @ known + 2 * np.eye(known.shape[1]), known.T @ logs).tolist()
    power = min(max(power, 0), 1.5)
    middle = power * _log_multinomial((shape.degree // shape.problem.size,) * shape.problem.size)
    middle += sum(slopes) * shape.degree / shape.problem.size
    return lambda powers: exp(power * _log_multinomial(powers) + sum(a * b for a, b in zip(slopes, powers)) - middle)
