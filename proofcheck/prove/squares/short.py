"""Short squares, by a linear programme: what the inequality of the means would give, and products of differences."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, combinations_with_replacement
from math import comb, prod, sqrt
from operator import add, sub

from flint import fmpq

from proofcheck.kernel.algebra.signs import ANY
from proofcheck.prove.goal_state import SearchState
from proofcheck.prove.programmes.exact import simplest_between, squares
from proofcheck.prove.programmes.simplex import small_combination

from .forms import Form, Powers, Problem, degree, monomials, terms_of
from .shapes import Family, Shape
from .solutions import Squares

MAX_SMALL_ROWS = 36  # of a programme that is solved exactly, with no NumPy
MAX_SMALL_ENTRIES = 3000
MAX_PAIRS = 1200  # of monomials, from which its columns are made
MAX_MEANS = 4000  # binomials, against the negative terms of a long form
_UNIT = "unit"  # a coordinate of its own, which keeps the positive parts from all being 0


def by_completing_squares(problem: Problem) -> Squares | None:
    """A quadratic form, whatever the conditions."""
    if degree(problem.target) != 2 or problem.strict:
        return None
    slopes, shape = [problem.target.derivative(k) for k in range(problem.size)], Shape(problem, 0)
    found = squares([[row.derivative(k).leading_coefficient() / 2 for k in range(problem.size)] for row in slopes])
    if found is None:
        return None
    unit, plain = (Family((), shape.one, [], multiplies, multiplies) for multiplies in (True, False))
    lines = [(plain, weight, sum(y * x for y, x in zip(problem.ring.gens(), line))) for weight, line in found]
    return shape.solution([(unit, fmpq(1), shape.one), *lines], {})


def by_short_squares(problem: Problem, search: SearchState) -> Squares | None:
    shape = Shape(problem, 0)
    if comb(shape.degree + problem.size - 1, shape.degree) > MAX_SMALL_ROWS * len(problem.symmetries):
        return None
    if shape.entries > MAX_PAIRS:
        return None
    candidates: dict[str, tuple[Family, Form, dict[Powers, fmpq]]] = {}
    for family in shape.families:
        zeros = shape.binding(family)[:12]
        for base in _short_bases(shape, family):
            if not any(base(*point) for point in zeros):
                vector = shape.vector(terms_of(family.product * base**2).items())
                candidates.setdefault(str((family.multiplies, sorted(vector.items()))), (family, base, vector))
    rows = {key for *_, vector in candidates.values() for key in vector}
    entries = len(rows) * (len(candidates) + 2 * len(shape.free))
    search.spend(0.05 + len(candidates) / 200, algebra=False)
    if not 0 < entries <= MAX_SMALL_ENTRIES:
        return None
    search.spend(entries / 2000, algebra=False)
    chosen = list(candidates.values())
    columns = [{**vector, _UNIT: 1} if family.is_positive else vector for family, _, vector in chosen]
    costs = [fmpq(len(base) + 1, 2) for _, base, _ in chosen] + [fmpq(1, 100)] * len(shape.free)
    free = range(len(columns), len(costs))
    weights = small_combination({_UNIT: 1}, [*columns, *(vector for *_, vector in shape.free)], free, costs)
    if weights is None:
        return None
    used = [(chosen[k][0], weight, chosen[k][1]) for k, weight in weights.items() if k not in free]
    return shape.solution(used, {k - len(columns): weight for k, weight in weights.items() if k in free})


def _short_bases(shape: Shape, family: Family) -> Iterator[Form]:
    problem, ring = shape.problem, shape.problem.ring
    inner = next((point for point in problem.zeros if min(point) > 0), (1,) * problem.size)
    singles = [ring.term(1, half) for half in family.halves]
    yield from singles
    for a, b in combinations(singles, 2):
        yield a * b(*inner) - b * a(*inner)
        if ANY in problem.signs:
            yield a * b(*inner) + b * a(*inner)
    if problem.size <= 4 and len(singles) > 2 and shape.degree <= 8:
        gens, total = ring.gens(), sum(family.halves[0])
        pairs = list(combinations(range(problem.size), 2))
        differences = [gens[i] * inner[j] - gens[j] * inner[i] for i, j in pairs]
        products = [(a * b, 2) for a, b in combinations_with_replacement(differences, 2)]
        for whole, count in [*products, (prod(differences), len(differences))]:
            yield from (whole * ring.term(1, powers) for powers in monomials(problem.size, total - count))


def by_means(problem: Problem, search: SearchState) -> Squares | None:
    """On an orthant, each negative term as the middle term of squares of binomials. What is left must be plain."""
    terms = terms_of(problem.target)
    negative = [powers for powers, number in terms.items() if number < 0]
    if ANY in problem.signs or problem.strict or len(negative) * len(terms) > 40 * MAX_MEANS:
        return None
    binomials = [binomial for middle in negative for binomial in _binomials_around(middle, terms)]
    if not binomials or len(binomials) > MAX_MEANS:
        return None
    from proofcheck.prove.programmes.linear import combination

    search.spend(0.5 + len(binomials) / 200, algebra=False)
    # Each row is divided by the target's coefficient, and each column by its middle entry, for the solver's sake.
    columns = [
        {a: 1 / (ratio * terms[a]), middle: 2 / terms[middle], b: ratio / terms[b]} for a, middle, b, ratio in binomials
    ]
    columns = [{key: value * -terms[it[1]] for key, value in column.items()} for column, it in zip(columns, binomials)]
    rows = list(dict.fromkeys([*negative, *(key for column in columns for key in column)]))
    target = {key: 1 if terms[key] > 0 else -1 for key in rows}
    costs = [1.0] * len(columns) + [0.0] * len(rows)
    if (weights := combination(target, [*columns, *({key: 1} for key in rows)], (), costs)) is None:
        return None
    used = [(binomials[k], weight * -terms[binomials[k][1]]) for k, weight in weights.items() if k < len(columns)]
    return _with_the_rest(Problem(problem.target, False, problem.signs), used)


Binomial = tuple[Powers, Powers, Powers, fmpq]  # a, m, b and r stand for x^a/r - 2 x^m + r x^b, where a + b = 2 m


def _binomials_around(middle: Powers, terms: dict[Powers, fmpq]) -> list[Binomial]:
    """The pairs of positive terms whose geometric means are the largest."""
    twice, means = tuple(map(add, middle, middle)), []
    for a, number in terms.items():
        if number > 0 and a > middle and terms.get(b := tuple(map(sub, twice, a)), 0) > 0:
            means.append((number * terms[b], a, b))
    found = []
    for _, a, b in sorted(means, reverse=True)[:12]:
        even = sqrt(float(terms[b] / terms[a]))
        ratios = {simplest_between(low * even, high * even) for low, high in ((0.9, 1.1), (0.4, 0.6), (1.7, 2.5))}
        found += [(a, middle, b, ratio) for ratio in sorted(ratios)]
    return found


def _with_the_rest(problem: Problem, used: list[tuple[Binomial, fmpq]]) -> Squares:
    shape, ring, rest = Shape(problem, 0), problem.ring, problem.target

    def square(powers: Powers, weight: fmpq, base: Form) -> tuple[Family, fmpq, Form]:
        factors = tuple(y for y, power in zip(ring.gens(), powers) if power % 2)
        return Family(factors, shape.one, [], False, False), weight, base

    def half(powers: Powers) -> Form:
        return ring.term(1, tuple(power // 2 for power in powers))

    found = [(Family((), shape.one, [], True, True), fmpq(1), shape.one)]
    for (a, middle, b, ratio), weight in used:
        found.append(square(a, weight / ratio, half(a) - ratio * half(b)))
        rest -= ring.from_dict({a: 1 / ratio, middle: -2, b: ratio}) * weight
    found += [square(powers, number, half(powers)) for powers, number in terms_of(rest).items()]
    return shape.solution(found, {})
