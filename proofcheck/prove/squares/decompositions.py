"""A form as a sum of squares, each times some coordinates and sides, plus multiples of the equations."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, combinations_with_replacement, islice, product
from random import Random
from typing import NamedTuple

from flint import fmpq, fmpq_mat, fmpq_mpoly

from proofcheck.prove.goal_state import SearchState
from proofcheck.prove.programmes.exact import Vector

from .forms import Problem, degree

MAX_MONOMIALS = 500  # of the target's degree
MAX_COLUMNS = 6000  # of a linear programme
MAX_ENTRIES = 900  # in the matrices of a semidefinite one
MAX_POINTS = 3000  # at which a zero is looked for
MAX_ZEROS = 100

Powers = tuple[int, ...]
Point = tuple[int, ...]


class Part(NamedTuple):
    """weight*monomial*side*base^2, where the monomial is in coordinates that are not negative."""

    weight: fmpq
    monomial: fmpq_mpoly
    side: fmpq_mpoly
    base: fmpq_mpoly


class Block(NamedTuple):
    """The parts with this monomial and side, whose base is a combination of the basis."""

    monomial: fmpq_mpoly
    side: fmpq_mpoly
    basis: list[fmpq_mpoly]


class Squares(NamedTuple):
    parts: list[Part]
    zeros: list[fmpq_mpoly]  # a multiple of each equation


def _monomials(size: int, total: int) -> list[Powers]:
    choices = combinations_with_replacement(range(size), total) if total >= 0 else ()
    return list(islice((tuple(map(choice.count, range(size))) for choice in choices), 10 * MAX_MONOMIALS))


def zeros_of(problem: Problem) -> list[Point]:
    """Points of the region with small whole coordinates at which the target is 0. Every part must vanish there."""
    size, signed = len(problem.coordinates), problem.signed
    reach = next(r for r in (6, 4, 3, 2, 1, 0) if (r + 1) ** signed * (2 * r + 1) ** (size - signed) <= MAX_POINTS)
    points = product(*(range(0 if k < signed else -reach, reach + 1) for k in range(size)))
    zeros = [
        point
        for point in points
        if any(point)
        and problem.target(*point) == 0
        and all(side(*point) >= 0 for side in problem.sides)
        and all(equation(*point) == 0 for equation in problem.equations)
    ]
    return zeros if len(zeros) <= MAX_ZEROS else Random(0).sample(zeros, MAX_ZEROS)


def _possible(classes: dict[Powers, list[Powers]], support: set[Powers]) -> None:
    """Drop each square that neither the target has, nor a product of two others could cancel."""
    while True:
        crossed = {
            tuple(odd + a + b for odd, a, b in zip(parity, first, second))
            for parity, halves in classes.items()
            for first, second in combinations(halves, 2)
        } | support
        before = sum(map(len, classes.values()))
        for parity, halves in classes.items():
            halves[:] = [half for half in halves if tuple(odd + 2 * a for odd, a in zip(parity, half)) in crossed]
        if sum(map(len, classes.values())) == before:
            return


def blocks_of(problem: Problem) -> list[Block]:
    """With monomials for bases. There is one block for each side and each product of distinct signed coordinates."""
    ring, size, blocks = problem.target.context(), len(problem.coordinates), []
    pairs = [a * b for a, b in combinations(problem.sides, 2)] if len(problem.sides) <= 4 else []
    for side in (ring.constant(1), *problem.sides, *pairs):
        classes: dict[Powers, list[Powers]] = defaultdict(list)
        for powers in _monomials(size, degree(problem.target) - degree(side)):
            if not any(power % 2 for power in powers[problem.signed :]):
                classes[tuple(power % 2 for power in powers)].append(tuple(power // 2 for power in powers))
        if sum(map(len, classes.values())) > MAX_MONOMIALS:
            return []
        if not problem.sides and not problem.equations:
            _possible(classes, {tuple(map(int, powers)) for powers in problem.target.monoms()})
        for parity, halves in classes.items():
            blocks.append(Block(ring.term(1, parity), side, [ring.term(1, half) for half in halves]))
    return [block for block in blocks if block.basis]


def _binding(block: Block, zeros: Sequence[Point]) -> list[Point]:
    return [point for point in zeros if block.monomial(*point) and block.side(*point)]


def _vanishing(block: Block, zeros: Sequence[Point]) -> Block:
    """With a basis of the combinations that vanish at the zeros."""
    if not (points := _binding(block, zeros)):
        return block
    reduced, rank = fmpq_mat([[base(*point) for base in block.basis] for point in points]).rref()
    pivots = [next(j for j in range(len(block.basis)) if reduced[i, j]) for i in range(rank)]
    basis = [
        base - sum(block.basis[pivot] * reduced[i, j] for i, pivot in enumerate(pivots))
        for j, base in enumerate(block.basis)
        if j not in pivots
    ]
    return block._replace(basis=basis)


def _vector(form: fmpq_mpoly) -> Vector:
    return dict(form.terms())


def _multiples(problem: Problem) -> list[tuple[int, fmpq_mpoly]]:
    """Each equation's place, with each of its multiples by a monomial."""
    ring, size = problem.target.context(), len(problem.coordinates)
    return [
        (place, equation * ring.term(1, powers))
        for place, equation in enumerate(problem.equations)
        for powers in _monomials(size, degree(problem.target) - degree(equation))
    ]


def _collected(problem: Problem, weights: dict[int, fmpq]) -> list[fmpq_mpoly]:
    sums = [0 * equation for equation in problem.equations]
    for k, (place, multiple) in enumerate(_multiples(problem)):
        sums[place] += multiple * weights.get(k, 0)
    return [form for form in sums if not form.is_zero()]


def _short_bases(block: Block, zeros: Sequence[Point]) -> Iterator[fmpq_mpoly]:
    """Monomials, and differences of two, that vanish at the zeros."""
    points = _binding(block, zeros)
    inner = max(points, key=lambda point: sum(map(bool, point)), default=None)
    bases = list(block.basis)
    for a, b in combinations(block.basis, 2):
        bases.append(a - b * (a(*inner) / b(*inner) if inner and a(*inner) and b(*inner) else 1))
    return (base for base in bases if not any(base(*point) for point in points[:20]))


def by_short_squares(problem: Problem, blocks: list[Block], zeros: list[Point], search: SearchState) -> Squares | None:
    """A linear programme, which finds what the inequality of the means would give."""
    if sum(len(block.basis) ** 2 for block in blocks) > 2 * MAX_COLUMNS:
        return None
    from proofcheck.prove.programmes.linear import combination

    parts = [Part(fmpq(1), block.monomial, block.side, base) for block in blocks for base in _short_bases(block, zeros)]
    free = [multiple for _, multiple in _multiples(problem)]
    columns = [*free, *(part.monomial * part.side * part.base**2 for part in parts)]
    search.spend(1 + len(columns) / 150, algebra=False)
    weights = combination(_vector(problem.target), list(map(_vector, columns)), range(len(free))) if columns else None
    if weights is None:
        return None
    used = [parts[k - len(free)]._replace(weight=weight) for k, weight in weights.items() if k >= len(free)]
    return Squares(used, _collected(problem, weights))


def by_any_squares(problem: Problem, blocks: list[Block], zeros: list[Point], search: SearchState) -> Squares | None:
    """A semidefinite programme."""
    blocks = [smaller for block in blocks if (smaller := _vanishing(block, zeros)).basis]
    free = [_vector(multiple) for _, multiple in _multiples(problem)]
    entries = len(free) + sum(len(block.basis) * (len(block.basis) + 1) // 2 for block in blocks)
    if not blocks or entries > MAX_ENTRIES:
        return None
    from proofcheck.prove.programmes.semidefinite import decomposition

    search.spend(2 + entries / 8, algebra=False)
    products = [[[_vector(monomial * side * a * b) for b in basis] for a in basis] for monomial, side, basis in blocks]
    if (found := decomposition(_vector(problem.target), free, products, range(len(free)))) is None:
        return None
    parts = [
        Part(weight, monomial, side, sum((base * number for base, number in zip(basis, line)), 0 * side))
        for (monomial, side, basis), squares in zip(blocks, found.squares)
        for weight, line in squares
    ]
    return Squares(parts, _collected(problem, found.weights))
