"""Random numbers, points, terms, and hypotheses that are true at a given point."""

from contextlib import suppress
from fractions import Fraction
from random import Random

from flint import fmpq

from proofcheck.kernel.language.operators import OPERATORS
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import PI, E, Term, call, rational, relation, variable
from proofcheck.syntax import read_term

from . import oracle
from .oracle import NoValue, Unsure

X, Y, N = map(variable, "xyn")
_NUMBERS = "0 0 0 1 1 1 -1 -1 2 2 -2 3 4 1/2 1/2 -1/2 1/3 1/4 3/4 3/2 -3/2"
_EXPONENTS = "2 2 2 3 4 -1 -1 -2 0 1/2 1/2 -1/2 1/3 3/2 2/3 1/101"
PLAIN, EXPONENTS = list(map(Fraction, _NUMBERS.split())), list(map(read_term, _EXPONENTS.split()))
COMMON = ["add", "sub", "mul", "div", "pow"] * 3 + ["ln", "exp", "sqrt"] * 2 + ["mul", "neg", "sin", "cos"]
SMOOTH = [*COMMON, "atan", "erfc", "tanh", "asinh", "gamma", "asin", "cosh", "cbrt", "Phi"]
FUNCTIONS = [name for name, operator in OPERATORS.items() if operator.is_function]
EVERY = [*COMMON, *COMMON, *FUNCTIONS, "abs", "abs"]


class Fault(Exception):
    """The kernel and the oracle disagree."""


def expect(condition, complaint, *details):
    if not condition:
        raise Fault("; ".join([complaint, *map(described, details)]))


def described(thing):
    if isinstance(thing, dict):
        return "at " + ", ".join(f"{key} = {value}" for key, value in thing.items())
    if isinstance(thing, tuple | list):
        return f"({', '.join(map(described, thing))})"
    return show(thing) if isinstance(thing, Term) else str(thing)


def written(number):
    return rational(fmpq(number.numerator, number.denominator))


def as_terms(point):
    return {key: written(value) for key, value in point.items()}


def number(draw, extreme=0.1):
    """Mostly ends, poles and small fractions; sometimes huge, tiny, or very near one of those."""
    if draw.random() < extreme:
        size = Fraction(10) ** draw.choice([-30, -12, -3, -3, 2, 3, 9, 30])
        return draw.choice([0, 0, 1, draw.choice(PLAIN)]) + draw.choice([1, 1, -1]) * size
    if draw.random() < 0.6:
        return draw.choice(PLAIN)
    return Fraction(draw.randint(-25, 60), draw.choice([4, 7, 10, 60]))


def point(draw, extreme=0.1):
    x = number(draw, extreme)
    y = draw.choice([x, 1 - x]) if draw.random() < 0.15 else number(draw, extreme)
    return {"x": x, "y": y, "n": Fraction(draw.randint(-2, 6))}


class Model(dict):
    """A point that makes up the entries of families, and the sizes of sets, as they are asked for."""

    def __init__(self, values, seed):
        super().__init__(values)
        self.seed = seed

    def __missing__(self, key):
        draw = Random(f"{self.seed} {key}")
        self[key] = Fraction(draw.randint(0, 3)) if key in ("X", "mu") else abs(draw.choice(PLAIN))
        if key.startswith("a[") and draw.random() < 0.3:
            self[key] *= -1
        return self[key]

    def __or__(self, values):
        return Model({**self, **values}, self.seed)


def term(draw, depth, leaves=(X, X, X, Y, N), ops=EVERY):
    if depth <= 0 or draw.random() < 0.1:
        if draw.random() < 0.65:
            return draw.choice(leaves)
        if draw.random() < 0.2:
            return draw.choice([PI, PI, PI / 2, PI / 3, PI / 4, PI / 6, E])
        return written(number(draw, 0.02))
    op = draw.choice(ops)
    first = term(draw, depth - 1, leaves, ops)
    if op == "pow" and draw.random() < 0.75:
        return first ** draw.choice(EXPONENTS)
    if op == "polygamma":
        return call(op, draw.randint(0, 2), first)
    if op == "neg" or OPERATORS[op].arity == 1:
        return call(op, first)
    return call(op, *draw.sample([first, term(draw, depth - draw.randint(1, 2), leaves, ops)], 2))


def true_relation(draw, left, right, at):
    """Raises the oracle's exceptions if the sides cannot be compared at the point."""
    sign = oracle.sign(oracle.value(left - right, at))
    return relation(left, draw.choice([name for name, signs in oracle.SIGNS.items() if sign in signs]), right)


def bounds(draw, name, at, strict=0.5):
    """None, one or two bounds on a variable, each met at the point, often only just."""
    found = []
    for side in (1, -1):
        if draw.random() < 0.7:
            ends = [end for end in (at[name], *PLAIN, at[name] - side) if side * (at[name] - end) >= 0]
            end = draw.choice(sorted(ends, key=lambda end: abs(end - at[name]))[:8])
            pair = (written(end), variable(name))[::side]
            found.append(relation(pair[0], "<" if end != at[name] and draw.random() < strict else "<=", pair[1]))
    return found


def hypotheses(draw, at, ops=EVERY):
    found = [bound for name in at if "[" not in name for bound in bounds(draw, name, at)]
    found += [call("integer", N)] * (draw.random() < 0.8)
    for _ in range(draw.choice([0, 0, 1, 1, 2])):
        with suppress(NoValue, Unsure):
            found.append(true_relation(draw, term(draw, draw.randint(0, 2), ops=ops), term(draw, 1, ops=ops), at))
    draw.shuffle(found)
    return tuple(dict.fromkeys(found))


def nearby(x, side, digits):
    """A short fraction just above (side 1) or below (side -1) a value."""
    middle = oracle.approximately(x)
    if not (middle == 0 or 1e-60 < abs(middle) < 1e60):
        raise Unsure
    unit = Fraction(10) ** (int(oracle.mp.log10(abs(middle) or 1)) - digits)
    return (int(oracle.mp.nint(middle / unit.numerator * unit.denominator)) + side) * unit
