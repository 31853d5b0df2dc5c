"""Estimates of integrals, series, limits and extrema, from samples. A ball's radius is a guess at its error.

They only say where to look for a proof: a narrow spike fools them. NaN stands for whatever seems to have no value.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache, partial, reduce
from itertools import accumulate, pairwise

from flint import arb, fmpq

from proofcheck.kernel.errors import TooLarge
from proofcheck.kernel.language.operators import INFINITE
from proofcheck.kernel.language.terms import Term, is_binder, subterms, variable
from proofcheck.numeric.driver import Driver
from proofcheck.numeric.with_arb import ARB, NAN

BITS = 256  # the precision at which all of this is to be called
STEPS, REACH = 12, 50  # quadrature takes the nodes t = j/STEPS for |j| <= REACH
TERMS = 64  # of a series, that are added up
DIFFERENCES = 20  # of the next terms, that correct the integral of the rest
MOST_TERMS = 2100  # of a finite sum
Function = Callable[[arb], arb]


def _within(value: arb, error: arb) -> arb:
    return value + arb(0, abs(error).upper()) if error.is_finite() else NAN


@cache
def _nodes(every: int) -> list[tuple[arb, arb]]:
    """Pairs u = exp(pi sinh(t)) and du: the double exponential rule on (0, oo)."""
    ts = [arb(j * every) / STEPS for j in range(-(REACH // every), REACH // every + 1)]
    return [(u := (arb.pi() * t.sinh()).exp().mid(), u * arb.pi() * t.cosh() * every / STEPS) for t in ts]


def _placed(a: arb | None, b: arb | None, u: arb) -> tuple[arb, arb]:
    """The point of the interval that goes with u in (0, oo), and its slope. None is an infinite end."""
    if a is None:
        return (b - u, arb(1)) if b is not None else ((root := u.sqrt()) - 1 / root, (root + 1 / root) / (2 * u))
    return (a + u, arb(1)) if b is None else (a + (b - a) * u / (1 + u), (b - a) / (1 + u) ** 2)


def _integral(f: Function, a: arb | None, b: arb | None, every: int = 1) -> arb:
    """Half of the nodes show the error. If the outermost still count, the integral seems to diverge."""
    terms = [f(x) * slope * weight for u, weight in _nodes(every) for x, slope in [_placed(a, b, u)]]
    terms = [term.mid() if term.is_finite() else NAN for term in terms]
    whole, size, ends = sum(terms), sum(map(abs, terms)), abs(terms[0]) + abs(terms[-1])
    if ends > size / 100:
        return NAN
    return _within(whole, abs(whole - 2 * sum(terms[::2])) + 10 * ends + size / 10**30)


def _series(f: Function, start: arb) -> arb:
    terms = [f(start + k) for k in range(TERMS)]
    sums, last = list(accumulate(terms)), max(abs(term).mid() for term in terms[-4:])
    if not sums[-1].is_finite() or last * 10**18 <= abs(sums[-1]).mid() and abs(f(start + 10**4)) <= last:
        return _within(sums[-1], last * 10)
    if not abs(f(start + 10**12)).mid() < max(abs(term).mid() for term in terms) / 10:
        return NAN
    if all(a * b < 0 for a, b in pairwise(terms[-20:])):  # the means of neighbours converge quickly
        sums = sums[-12:]
        while len(sums) > 2:
            sums = [(a + b) / 2 for a, b in pairwise(sums)]
        return _within(sums[1], sums[1] - sums[0])
    return sums[-1] + _integral(f, start + TERMS, None) + _gregory([f(start + TERMS + k) for k in range(DIFFERENCES)])


@cache
def _gregory_coefficient(n: int) -> fmpq:
    """Of x^n in x/ln(1 + x)."""
    return sum((_gregory_coefficient(n - k) * (-1) ** (k + 1) / (k + 1) for k in range(1, n + 1)), fmpq(int(n == 0)))


def _gregory(values: list[arb]) -> arb:
    """By how much a tail exceeds its integral, from the differences of its first terms, for as long as they shrink."""
    corrections: list[arb] = []
    while values and (len(corrections) < 3 or abs(corrections[-1]) < abs(corrections[-2])):
        corrections.append(values[0] * _gregory_coefficient(len(corrections) + 1))
        values = [b - a for a, b in pairwise(values)]
    return _within(sum(corrections[:-1]), 2 * corrections[-1])


def _settled(values: list[arb]) -> arb:
    """The limit of three values that come ever closer."""
    first, second = values[1] - values[0], values[2] - values[1]
    if abs(second).mid() * 10**20 <= abs(values[2]).mid() + 1 or abs(second).mid() < abs(first).mid() * 0.8:
        return _within(values[2], 4 * second)
    return NAN


def _largest(f: Function, points: list[arb], is_whole: bool) -> arb:
    """The best of the points, which is then improved between its neighbours."""
    values = list(map(f, points))
    if not values or not all(value.is_finite() for value in values) or any(value > 10**25 for value in values):
        return NAN
    place = max(range(len(points)), key=lambda place: values[place].mid())
    low, high, best = points[max(place - 1, 0)], points[min(place + 1, len(points) - 1)], values[place]
    for _ in range(0 if is_whole else 30):
        left, right = ((2 * low + high) / 3).mid(), ((low + 2 * high) / 3).mid()
        at_left, at_right = f(left), f(right)
        low, high = (low, right) if at_left.mid() > at_right.mid() else (left, high)
        best = best.max(at_left).max(at_right)
    return _within(best, (1 + abs(best)) / 10**9)


class Estimator(Driver[arb]):
    """`budget` has an item for each value of a body that may still be worked out."""

    def __init__(self, budget: Iterator[object], values: dict[Term, arb] | None = None) -> None:
        super().__init__(ARB, dict(values or {}))
        self.budget, self.values = budget, values or {}

    def _at(self, binder: Term, value: arb) -> arb:
        if next(self.budget, None) is None:
            raise TooLarge("the estimates take too long")
        return Estimator(self.budget, self.values | {variable(binder.index): value})(binder.body)

    def _ends(self, domain: Term) -> list[arb | None]:
        return [None if end.sort == INFINITE else self(end) for end in domain.args]

    def _members(self, domain: Term) -> list[arb]:
        """All of a range, and some of any other domain, in order."""
        if domain.op in ("range", "onwards"):
            first = self(domain.lower)
            if domain.op == "onwards":
                return [first + k for k in (*range(40), *(3**n for n in range(4, 80, 5)))]
            length = (self(domain.upper) - first + 1).unique_fmpz()
            if length is None or length > MOST_TERMS:
                raise TooLarge("the range is too long")
            return [first + k for k in range(int(length))]
        a, b = self._ends(domain)
        inner = [] if a is not None and b is not None and a >= b else [_placed(a, b, u)[0] for u, _ in _nodes(2)]
        is_empty = a is not None and b is not None and a > b
        lower, upper = ([end] * (sign == "<=" and not is_empty) for end, sign in zip((a, b), domain.signs))
        return [*lower, *(inner[::-1] if a is None and b is not None else inner), *upper]

    def _compute(self, term: Term) -> arb:
        if not is_binder(term) or term.domain.op in ("space", "subset", "tuples"):
            return super()._compute(term)
        f, domain = partial(self._at, term), term.domain
        match term.op:
            case "integral":
                return self._integral(f, domain)
            case "series":
                return _series(f, self(domain.lower))
            case "limit":
                return self._limit(f, domain, has_binder=any(map(is_binder, subterms(term.body))))
            case "derivative":
                point = self(domain.argument)
                return self._limit(lambda x: (f(x) - f(point)) / (x - point), domain)
            case "sum" | "prod":
                operation = arb.__add__ if term.op == "sum" else arb.__mul__
                return reduce(operation, map(f, self._members(domain)), arb(term.op == "prod"))
            case "all" | "exists":
                truths = [f(member) for member in self._members(domain)]
                return reduce(ARB["and" if term.op == "all" else "or"], truths, arb(term.op == "all"))
        sign = 1 if term.op in ("sup", "maximum") else -1
        return sign * _largest(lambda x: sign * f(x), self._members(domain), domain.op != "interval")

    def _integral(self, f: Function, domain: Term) -> arb:
        a, b = self._ends(domain)
        if a is not None and b is not None and a > b:
            return arb(0)
        at_ends = [f(end) for end, sign in zip((a, b), domain.signs) if sign == "<="]
        if not all(value.is_finite() for value in at_ends):
            return NAN
        return arb(0) if a is not None and a == b else _integral(f, a, b, every=3 if self.values else 1)

    def _limit(self, f: Function, domain: Term, has_binder: bool = False) -> arb:
        sizes = (2**6, 2**8, 2**10) if has_binder else (2**16, 2**32, 2**48)
        if domain.op == "onwards":
            return _settled([f(self(domain.lower) + size + place % 2) for place, size in enumerate(sizes)])
        (end,) = self._ends(domain)
        if end is None:
            return _settled([f(arb(size if domain.argument.op == "infinity" else -size)) for size in sizes])
        sides = {"towards": (1, -1), "from_above": (1,), "from_below": (-1,)}[domain.op]
        found = [_settled([f(end + arb(side) / size) for size in sizes]) for side in sides]
        return found[0].union(found[-1]) if found[0].overlaps(found[-1]) else NAN
