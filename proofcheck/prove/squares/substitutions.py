"""Ways to be rid of a curved condition, each of which leaves problems on an orthant."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from math import prod
from operator import sub

from flint import fmpq

from proofcheck.kernel.algebra.rings import at_fraction, coefficients_in
from proofcheck.kernel.algebra.signs import POSITIVE

from .forms import Form, Problem, degree, ring_of, terms_of
from .solutions import Piece, Plain, Rewritten, Solution

MAX_DEGREE = 48

Solver = Callable[[Problem], Solution | None]


def by_ratios(problem: Problem, solve: Solver) -> Rewritten | None:
    """Under a*b*c == 1, put a = x/y, b = y/z and c = z/x. Any number of factors, and any product, will do."""
    if len(problem.equations) != 1 or len(problem.equations[0]) != 2 or set(problem.signs) != {POSITIVE}:
        return None
    (equation,), count, gens = problem.equations, problem.size - 1, problem.ring.gens()
    (power, a), (others, b) = sorted(terms_of(equation).items(), key=lambda term: -max(term[0]))
    if count < 2 or max(power) != count or list(others) != [int(not k) for k in power] or a * b > 0:
        return None
    one, ratios = gens[power.index(count)], [k for k in range(problem.size) if others[k]]
    root = fmpq((-a / b).p.root(count), (-a / b).q.root(count))
    units = [root] * (count - 1) + [-a / b / root ** (count - 1)]  # all alike, if the product is a perfect power
    terms: dict[tuple[int, ...], fmpq] = {}
    for powers, number in terms_of(problem.target).items():
        own = [powers[k] for k in ratios]
        key = tuple(map(sub, own, [own[-1], *own]))
        terms[key] = terms.get(key, 0) + number * prod(map(pow, units, own))
    if not (terms := {key: number for key, number in terms.items() if number}):
        return None
    least = [min(0, *column) for column in zip(*terms)]
    target = ring_of(count).from_dict({tuple(map(sub, key, least)): number for key, number in terms.items()})
    if degree(target) > MAX_DEGREE or not (found := solve(Problem(target, problem.strict, (POSITIVE,) * count))):
        return None
    # With 1 for the last new coordinate, each of the others is a product of old ones.
    values = [prod((gens[k] / root for k in ratios[i:-1]), start=one**i) for i in range(count)]
    scale = prod((value**-power for value, power in zip(values, least)), start=one**0)
    lift = one ** degree(problem.target)
    cofactor = (scale * problem.target - lift * target.compose(*values, ctx=problem.ring)) / equation
    positive = Plain(Problem(scale, True, problem.signs))
    return Rewritten(replace(problem, sides=()), positive, [Piece((lift,), values, found)], [cofactor])


def _solved_for_power(problem: Problem, form: Form) -> Iterator[tuple[int, int, fmpq, Form]]:
    """Each way to write a form as c*(y^n - value), for a positive coordinate y: its place, n, c and the value."""
    for k in (k for k, sign in enumerate(problem.signs) if sign == POSITIVE and form.degrees()[k] > 1):
        rest, *between, slope = coefficients_in(form, k)
        if rest and not any(between) and slope.is_constant():
            yield k, len(between) + 1, slope.leading_coefficient(), -rest / slope.leading_coefficient()


def by_slack(problem: Problem, solve: Solver) -> Rewritten | None:
    """Under a side such as a*b*c >= 1, a target that is a polynomial in the 1 of that side is expanded in its slack.

    Each coefficient is a problem of its own, and the first is the case of equality.
    """
    if problem.strict or problem.equations or len(problem.cutting) != 1:
        return None
    (side,), ring = problem.cutting, problem.ring
    for k, n, slope, value in _solved_for_power(problem, side):
        parts = coefficients_in(problem.target, k)
        if any(part for place, part in enumerate(parts) if place % n) or not problem.is_plain(value):
            continue
        # For Y = y^n and the slack S: either Y = value + S, or else Y = value*Y/(Y + S) with value = Y + S.
        y, top = ring.gen(k), len(parts[::n]) - 1
        shifted = at_fraction(parts[::n], *((value + y, y**0) if slope > 0 else (value, 1 + y)))
        pieces, scale = [], y**0 if slope > 0 else value**top
        for power, coefficient in enumerate(coefficients_in(shifted, k)):
            if (found := solve(Problem(coefficient / abs(slope) ** power, False, problem.signs))) is None:
                break
            pieces.append(Piece((y ** (0 if slope > 0 else n * (top - power)), *[side] * power), None, found))
        else:
            if positive := solve(Problem(scale, True, problem.signs)):
                return Rewritten(problem, positive, pieces, [])
    return None
