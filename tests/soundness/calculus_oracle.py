"""Integrals, series, limits and derivatives by numerical experiment, with the meanings that docs/analysis.md gives.

It is for tame terms only: poles, kinks and edges lie at multiples of 1/2. Values within TIE of each other are equal.
"""

import math
import operator
from functools import lru_cache
from itertools import accumulate, pairwise

import numpy
from mpmath import fp, mp

from .oracle import SIGNS, NoValue, Unsure, need

mp = mp.clone()
mp.prec = 300  # for limits, where terms cancel
TIE, ACCURACY = 1e-5, 1e-7
SPECIAL = [k / 2 for k in range(-8, 9)]
GAUSS = [list(zip(*(column.tolist() for column in numpy.polynomial.legendre.leggauss(n)))) for n in (8, 12)]
DOMAINS = {
    "div": lambda x, y: y != 0,
    "pow": lambda x, y: x > 0 or y == 0 or (y > 0 if x == 0 else y == int(y)),
    "ln": lambda x: x > 0,
    "sqrt": lambda x: x >= 0,
    "asin": lambda x: abs(x) <= 1,
    "acos": lambda x: abs(x) <= 1,
    "atanh": lambda x: abs(x) < 1,
    "gamma": lambda x: x > 0 or x != int(x),
    "factorial": lambda x: x > -1 or x != int(x),
    "lngamma": lambda x: x > 0,
    "polygamma": lambda _, x: x > 0,
}
ARITHMETIC = {"add": operator.add, "sub": operator.sub, "mul": operator.mul, "div": operator.truediv}
ARITHMETIC |= {"neg": operator.neg, "abs": abs, "min": min, "max": max, "floor": math.floor, "ceil": math.ceil}
ARITHMETIC |= {"pow": lambda x, y: x ** (int(y) if y == int(y) else y)}
RENAMED = {"ln": "log", "lngamma": "loggamma", "polygamma": "psi"}


def value(term, at, context=fp):
    op = term.op
    if op == "variable":
        return context.mpf(at[term.label])
    if op == "number":
        return context.mpf(int(term.label.p)) / int(term.label.q)
    if op in ("pi", "e"):
        return +getattr(context, op)
    if op in ("infinity", "minus_infinity"):
        return math.inf if op == "infinity" else -math.inf
    if op == "ind":
        return float(_holds(term.args[0], at))
    if op in BINDERS:
        return _bound(term, tuple((name, at[name]) for name in sorted(term.free)), context)
    return _apply(op, [value(arg, at, context) for arg in term.args], context)


def _apply(op, args, context):
    need(op not in DOMAINS or DOMAINS[op](*args))
    if op in ("polygamma", "atanh", "asinh", "erfc", "lngamma") and context is fp:
        return float(_apply(op, args, mp))
    if op == "polygamma":
        args[0] = int(args[0])
    if op not in ARITHMETIC and op != "ln" and abs(args[-1]) > 1e40:
        raise Unsure
    try:
        found = (ARITHMETIC.get(op) or getattr(context, RENAMED.get(op, op)))(*args)
    except (OverflowError, AttributeError):
        raise Unsure from None
    if context is fp and (not math.isfinite(found) or op == "exp" and not found):
        raise Unsure
    return found


@lru_cache(maxsize=1000)
def _bound(term, point, context):
    at = dict(point)
    return BINDERS[term.op](term.args[0], lambda x, c=context: value(term.args[1], at | {term.label: x}, c), at)


def _settled(values):
    """The limit of a sequence whose steps shrink like a few geometric ones. Steps that do not shrink have none."""
    steps = [b - a for a, b in pairwise(values)]
    sizes = list(map(abs, steps))
    if max(sizes[-2:]) <= ACCURACY * (1 + abs(values[-1])) / 100:
        return values[-1]
    ratios = [b / a if a else math.inf for a, b in pairwise(sizes[-5:])]
    swings = sum(a * b < 0 for a, b in pairwise(steps)) > 3 and max(sizes[-5:]) > max(0.05, max(sizes) / 5)
    need(min(ratios) < 0.99999 and not swings)
    if max(ratios) > 0.85:
        raise Unsure
    guesses = [row[-1] for row in mp.shanks(list(map(mp.mpf, values[-9:]))) if len(row) % 2 == 0]
    if len(guesses) < 2 or abs(guesses[-1] - guesses[-2]) > ACCURACY * (1 + abs(guesses[-1])):
        if max(ratios) - min(ratios) > 1e-7:
            raise Unsure
        return values[-1] + steps[-1] * steps[-1] / (steps[-2] - steps[-1])
    return float(guesses[-1])


def _same(values):
    need(all(_compare(values[0], other) == 0 for other in values))
    return values[0]


def _compare(x, y):
    gap = abs(x - y) / (1 + min(abs(x), abs(y)))
    if TIE < gap < 10 * TIE:
        raise Unsure
    return 0 if gap <= TIE else 1 if x > y else -1


def _whole(term, at):
    found = value(term, at)
    need(found == int(found))
    return int(found)


def _near(f, end, side):
    distances = [mp.mpf(0.7) / 4**k for k in range(8, 21)]
    return float(_settled([f(-side / d if math.isinf(end) else end + side * d, mp) for d in distances]))


def _limit(approach, f, at):
    if approach.op == "onwards":
        first = _whole(approach.args[0], at)
        for n in range(first, first + 12):
            f(float(n))
        return _same([float(_settled([f(mp.mpf(2**k + odd), mp) for k in range(3, 12)])) for odd in (0, 1)])
    end = value(approach.args[0], at)
    sides = {"from_above": [1], "from_below": [-1], "towards": [1, -1]}[approach.op]
    return _same([_near(f, end, side) for side in ([-1 if end > 0 else 1] if math.isinf(end) else sides)])


def _derivative(approach, f, at):
    end = value(approach.args[0], at)
    here = f(mp.mpf(end), mp)
    return _same([_near(lambda x, _: (f(x, mp) - here) / (x - end), end, side) for side in (1, -1)])


def _sum(domain, f, at):
    first, last = (_whole(end, at) for end in domain.args)
    if last - first > 5000:
        raise Unsure
    terms = [f(float(k), fp) for k in range(first, last + 1)]
    if max(map(abs, terms), default=0) > 1e100:
        raise Unsure
    return math.fsum(terms)


def _series(domain, f, at):
    first, terms = _whole(domain.args[0], at), []
    while len(terms) <= 2048 - first:
        terms.append(f(float(first + len(terms)), fp))
        if len(terms) > 24 and max(map(abs, terms[-8:])) < 1e-15:
            return math.fsum(terms)
        need(len(terms) < 24 or abs(terms[-1]) < 1e25)
    sums = list(accumulate(terms))
    return _same([_settled([sums[2**k - odd - first] for k in range(3, 12)]) for odd in (0, 1)])


def _ends(interval, at):
    return [value(end, at) for end in interval.args]


def points_of(domain, at):
    """Enough members of a domain to show where a tame condition fails."""
    if domain.op in ("range", "onwards"):
        first = _whole(domain.args[0], at)
        last = _whole(domain.args[1], at) if domain.op == "range" else first + 30
        return [float(k) for k in range(first, min(last, first + 60) + 1)]
    if domain.op != "interval":
        raise Unsure
    low, high = _ends(domain, at)
    near = [end + side * 3.0**-k for end in (low, high) for side in (1, -1) for k in range(1, 8)]
    inside = {x for x in [k / 16 for k in range(-80, 81)] + near + [7, -7, 15, -15, 40, -40] if low < x < high}
    closed = {end for end, sign in zip((low, high), domain.label) if sign == "<=" and math.isfinite(end)}
    return sorted(inside | closed if low < high or low == high and "<" not in domain.label else ())


def _gauss(f, low, high):
    """The integrals of f and of its absolute value over a piece on which it is smooth."""
    middle, radius = (low + high) / 2, abs(high - low) / 2
    rough, fine = ([radius * weight * f(middle + radius * x, fp) for x, weight in rule] for rule in GAUSS)
    if abs(sum(rough) - sum(fine)) > 1e-6 * (1 + sum(map(abs, fine))):
        if radius < abs(middle) / 200:
            raise Unsure
        return tuple(map(operator.add, _gauss(f, low, middle), _gauss(f, middle, high)))
    return sum(fine), sum(map(abs, fine))


def _towards(f, start, end):
    """From a point to an end where anything may happen, in shells that shrink or grow geometrically."""
    shells = []
    for k in range(13):
        far = [start + math.copysign(3**j - 1, end) for j in (k, k + 1)]
        shells.append(_gauss(f, *(far if math.isinf(end) else [end + (start - end) / 3**j for j in (k, k + 1)])))
        if k > 2 and shells[-1][1] < 1e-11:
            return math.fsum(shell[0] for shell in shells)
        need(shells[-1][1] < 1e30)
    signed, absolute = (list(accumulate(column)) for column in zip(*shells))
    _settled(absolute)
    return _settled(signed)


def _over(f, low, high):
    cuts = [low, *(x for x in SPECIAL if low < x < high), high]
    halves = []
    for a, b in pairwise(cuts) if low < high else ():
        middle = b - 1 if math.isinf(a) else a + 1 if math.isinf(b) else (a + b) / 2
        halves += [_towards(f, middle, a), _towards(f, middle, b)]
    return math.fsum(halves)


def _integral(domain, f, at):
    low, high = _ends(domain, at)
    if domain.op == "oriented":
        for x in SPECIAL:
            if min(low, high) < x < max(low, high):
                f(x, fp)
        return _over(f, low, high) - _over(f, high, low)
    for x in points_of(domain, at):
        f(x, fp)
    return _over(f, low, high)


BINDERS = {"integral": _integral, "series": _series, "sum": _sum, "limit": _limit, "derivative": _derivative}


def _holds(condition, at):
    op, args = condition.op, condition.args
    if op == "chain":
        sides = [value(side, at) for side in args]
        is_exact = not any(side.op in BINDERS for side in args) and min(map(abs, sides)) == 0
        signs = [(x > y) - (x < y) if is_exact and abs(x - y) > 1e-13 else _compare(x, y) for x, y in pairwise(sides)]
        return all(found in SIGNS[sign] for found, sign in zip(signs, condition.label))
    if op == "integer":
        return value(args[0], at) % 1 == 0
    if op == "all":
        return all(holds(args[1], at | {condition.label: x}) for x in points_of(args[0], at))
    if op == "implies":
        return not holds(args[0], at) or holds(args[1], at)
    if op in ("and", "or"):
        return (all if op == "and" else any)(holds(part, at) for part in args)
    raise Unsure


def holds(condition, at):
    """Whether the condition is defined and seems true."""
    try:
        return _holds(condition, at)
    except NoValue:
        return False
