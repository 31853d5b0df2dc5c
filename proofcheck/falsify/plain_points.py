"""Plain values for a statement's variables, and plain formulas for its families, at which proofs are easy."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product
from random import Random

from flint import ctx, fmpq

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Point
from proofcheck.kernel.language.functions import exp, literal, ln
from proofcheck.kernel.language.terms import (
    ONE,
    PI,
    TRUE,
    TWO,
    ZERO,
    E,
    Statement,
    Term,
    call,
    is_scalar,
    links,
    rational,
    subterms,
    variable,
)
from proofcheck.kernel.points.valuation import Valuation
from proofcheck.kernel.translation.core import core_of
from proofcheck.numeric.with_arb import fraction
from proofcheck.symbolic.simplify import folded

from .estimates import BITS, Estimator
from .simple import find_example

MOST_TRIES = 1500
_WHOLE = [fmpq(n) for n in (1, 2, 0, 3, -1, 5, 10, 4, 30, -2, 100)]
_REAL = [fmpq(*pair) for pair in ((1, 1), (1, 2), (2, 1), (0, 1), (-1, 1), (1, 10), (3, 1), (-1, 2), (9, 10), (10, 1))]
_REAL += [fmpq(*pair) for pair in ((3, 2), (1, 4), (3, 4), (1, 100), (5, 1), (-2, 1), (-9, 10), (-10, 1), (100, 1))]
_UNITS = (ONE, PI, PI**2, E, ln(TWO), call("sqrt", PI), call("sqrt", TWO * PI), ONE / PI)


def _formulas(k: Term) -> list[Term]:
    halving, falling = TWO**-k, ONE / (k**2 + 1)
    shapes = [halving, halving / 2, k, -halving, falling, ONE - k, exp(-k), TWO * k, k**2]
    return [ZERO, ONE, ONE / 2, -ONE, *shapes, halving * call("cos", PI * k), ONE / (call("abs", k) + 1)]


def _choices(statement: Statement) -> dict[str, list[Term]]:
    """For each key. A variable also tries the numbers that the conditions compare it with, and some next to them."""
    found = {}
    for name in sorted(statement.free):
        x = variable(name)
        is_whole = call("integer", x) in statement.conditions
        sides = [side for it in statement.conditions if it.op == "chain" and x in it.sides for side in it.sides]
        edges = [edge for edge in map(literal, sides) if edge is not None]
        steps = (0, 1, -1) if is_whole else (0, fmpq(1, 10), fmpq(-1, 10), fmpq(1, 100), fmpq(-1, 100))
        values = [*(_WHOLE if is_whole else _REAL), *(edge + step for step in steps for edge in edges)]
        own = [it for it in statement.conditions if it.free == {name} and is_scalar(it)]
        found[name] = [value for value in dict.fromkeys(map(rational, values)) if _meets(own, {name: value})]
    for part in subterms(statement.claim, *statement.conditions):
        if part.op == "entry":
            indices = [f"k{place}" for place in range(len(part.indices))]
            found[f"{part.name}[{', '.join(indices)}]"] = _formulas(variable(indices[-1]))
    return found


def _meets(conditions: list[Term], point: Point) -> bool:
    with suppress(Rejected):
        return all(Valuation(point).met(condition, {}) is TRUE for condition in conditions)
    return False


def _recognised(term: Term) -> Term | None:
    """A plain multiple of a well-known constant that seems to be its value."""
    with ctx.workprec(BITS), suppress(Rejected):
        estimate = Estimator(iter(range(5000)))
        for unit in _UNITS if estimate(term).is_finite() else ():
            multiple = estimate(term) / estimate(unit)
            for bottom in (*range(1, 25), 90):
                top = (fraction(multiple * bottom) + fmpq(1, 2)).floor()
                if abs(multiple * bottom - top) < 1e-6:
                    return folded(rational(fmpq(top, bottom)) * unit)
    return None


def _with_equations(point: dict[str, Term], equations: list[tuple[str, Term]]) -> Point:
    for name, term in equations:
        with suppress(Rejected):
            value = Valuation(point).term(term, {})
            point[name] = folded(value) if is_scalar(value) else _recognised(value) or point[name]
    return point


def plain_points(statement: Statement, seed: int) -> Iterator[Point]:
    """The plainest first. A variable that a condition sets equal to a term gets that term's value."""
    statement = core_of(statement).written
    choices, random = _choices(statement), Random(seed)
    sides = [it.sides for whole in statement.conditions for it in links(whole) if it.op == "chain" and it.sign == "=="]
    solved = {x.name: t for a, b in sides for x, t in ((b, a), (a, b)) if x.op == "variable" and x.name not in t.free}
    choices |= {name: [ONE] for name in solved}
    scalar = tuple(filter(is_scalar, statement.conditions))
    if scalar and (example := find_example(Statement(TRUE, scalar), seed)):
        for key in example.keys() & choices.keys() - solved.keys():
            choices[key] = list(dict.fromkeys([example[key], *choices[key]]))
    if not all(choices.values()):
        return
    sizes = [len(values) for values in choices.values()]
    first = sorted(islice(product(*(range(min(size, 3)) for size in sizes)), 81), key=sum)[:30]
    drawn = (tuple(int(size * random.random() ** 1.5) for size in sizes) for _ in range(MOST_TRIES))
    for places in dict.fromkeys([*first, *drawn]):
        point = {key: values[place] for (key, values), place in zip(choices.items(), places)}
        yield _with_equations(point, [*solved.items()])


def neighbours(point: Point) -> Iterator[Point]:
    """With one number a little larger or smaller, and still short."""
    for key, value in point.items():
        if number := literal(value) if "[" not in key else None:
            unit = fmpq(10) ** (len(str(abs(number.p))) - len(str(number.q)) - 2)
            scaled = [(number * factor / unit).floor() * unit for factor in (2, fmpq(1, 2), fmpq(6, 5), fmpq(5, 6))]
            for new in [*scaled, *([number + 1, number - 1] if number.q == 1 else [])]:
                yield {**point, key: rational(new)}
