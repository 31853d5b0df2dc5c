"""Under a*b*c == 1, the substitution a = x/y, b = y/z, c = z/x, which leaves no equation."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from math import prod
from operator import sub

from flint import fmpq

from proofcheck.kernel.algebra.signs import POSITIVE

from .forms import Problem, degree, ring_of, terms_of
from .solutions import Cone, Rewritten, Solution

MAX_DEGREE = 48


def by_ratios(problem: Problem, solve: Callable[[Problem], Solution | None]) -> Rewritten | None:
    """If the one equation gives the product of all coordinates but one, as a power of that one."""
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
    return Rewritten(replace(problem, sides=()), scale, lift, Cone(values, found), cofactor)
