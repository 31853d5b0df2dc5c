"""Points at which unknown functions are given by formulas.

Each function is a simple shape in the first coordinate, scaled to the stated constants, plus the parabola that strong
convexity asks for. So it has its properties by construction, and only the other values are searched for.
"""

from __future__ import annotations

import time
from collections.abc import Iterator
from itertools import islice, product
from typing import NamedTuple

from proofcheck.kernel.language.terms import (
    ONE,
    ZERO,
    Statement,
    Term,
    call,
    fresh,
    links,
    rational,
    relation,
    substitute,
    subterms,
    total,
    variable,
)
from proofcheck.kernel.translation.core import Translation
from proofcheck.kernel.translation.vectors import DIMENSION, PROPERTIES, gradient_name
from proofcheck.symbolic.simplify import build

from .candidates import Candidate

MAX_CHOICES = 40  # of shapes for all the functions together
MAX_EXAMPLES = 2
U = variable("u")


class Shape(NamedTuple):
    value: Term
    slope: Term
    traits: str  # convex; smooth, with the constant 1; lipschitz, with the constant 1; increasing


_POSITIVE, _CLIPPED = call("max", U, 0), call("max", -ONE, call("min", U, 1))
_HUBER, _STEP = _CLIPPED * (U - _CLIPPED / 2), call("ind", relation(U, ">", 0))
_RAMP, _BEYOND = call("min", _POSITIVE, 1), call("max", U - 1, 0)
SHAPES = [
    Shape(ZERO, ZERO, "convex smooth lipschitz increasing"),
    Shape(U**2 / 2, U, "convex smooth"),
    Shape(U, ONE, "convex smooth lipschitz increasing"),
    Shape(-(U**2) / 2, -U, "smooth"),
    Shape(_HUBER, _CLIPPED, "convex smooth lipschitz"),
    Shape(call("abs", U), _STEP * 2 - 1, "convex lipschitz"),
    Shape(_POSITIVE**2 / 2, _POSITIVE, "convex smooth increasing"),
    Shape(_POSITIVE, _STEP, "convex lipschitz increasing"),
    Shape(-call("abs", U), ZERO, "lipschitz"),
    Shape(call("min", U, 0), ZERO, "lipschitz increasing"),
    Shape(-U, -ONE, "convex smooth lipschitz"),
    Shape(U * call("abs", U) / 2, call("abs", U), "smooth increasing"),
    Shape(-_HUBER, -_CLIPPED, "smooth lipschitz"),
    Shape(_RAMP * (U - _RAMP / 2), _RAMP, "convex smooth lipschitz increasing"),
    Shape(_BEYOND**2 / 2, _BEYOND, "convex smooth increasing"),
    Shape(_RAMP, ZERO, "lipschitz increasing"),
    Shape(_STEP, ZERO, "increasing"),
]


class Function(NamedTuple):
    name: str
    arity: int
    on_vectors: bool
    stated: dict[str, list[Term]]  # for each property, its constants as they are written

    @property
    def shapes(self) -> list[Shape]:
        needed = {"convex" if name == "strongly_convex" else name for name in self.stated}
        return [shape for shape in SHAPES if needed <= {*shape.traits.split()}]


class _Family:
    """Formulas for the functions in one dimension. `loose` adds a scale, a tilt and a height, to be searched for."""

    def __init__(self, statement: Statement, translation: Translation, dimension: int, loose: bool) -> None:
        self.statement, self.translation, self.dimension, self.loose = statement, translation, dimension, loose
        self.taken = {part.label for part in subterms(statement.claim, *statement.conditions) if part.label}
        self.fixed = {DIMENSION.name: rational(dimension)} if translation.vectors.conditions else {}
        # The shapes are flat at 0, and a search seldom solves an equation across their kinks.
        self.conditions = [] if loose else [relation(z, "==", ZERO) for z in _stationary_points(statement)[:1]]
        self.spare: list[str] = []

    def _unknown(self, stem: str) -> Term:
        self.spare.append(fresh(stem, self.taken | {*self.spare}))
        unknown = variable(self.spare[-1])
        self.conditions.append(relation(unknown, "==", unknown))
        return unknown

    def _scales(self, function: Function, shape: Shape) -> tuple[Term, Term]:
        """The curvature of the parabola, and the largest multiple of the shape that may be added to it."""
        least, smooth, steepest = (function.stated.get(name, []) for name in ("strongly_convex", "smooth", "lipschitz"))
        curvature = _joined("max", least) if least else ZERO
        self.conditions += [relation(curvature, "<=", most) for most in smooth if least]
        limits = steepest + [build("sub", most, curvature) for most in smooth if shape.slope.free]
        scale = _joined("min", limits) if limits else ONE
        if self.loose and shape.value is not ZERO:
            part = self._unknown("scale")
            self.conditions += [relation(part, ">", 0), *([relation(part, "<=", 1)] if limits else [])]
            scale = build("mul", part, scale)
        return self.translation.term(curvature), self.translation.term(scale)

    def add(self, function: Function, shape: Shape) -> None:
        curvature, scale = self._scales(function, shape)
        tilts = self.loose and function.stated.keys().isdisjoint(["lipschitz", "increasing"])
        tilt, height = self._unknown("tilt") if tilts else ZERO, self._unknown("height") if self.loose else ZERO
        x, k, *others = (
            fresh(stem, curvature.free | scale.free)
            for stem in ("x", "k", *(f"t{n}" for n in range(1, function.arity)))
        )
        entries = (
            [call("at", variable(x), n + 1) for n in range(self.dimension)] if function.on_vectors else [variable(x)]
        )
        value, slope = (build("mul", scale, substitute(term, {U.name: entries[0]})) for term in shape[:2])
        parabola = build("div", build("mul", curvature, total([entry**2 for entry in entries])), rational(2))
        value = build("add", build("add", build("add", parabola, value), build("mul", tilt, entries[0])), height)
        self.fixed[f"{function.name}[{', '.join([x, *others])}]"] = value
        if not function.stated.keys().isdisjoint(["convex", "strongly_convex", "smooth"]):
            slope, is_wide = build("add", slope, tilt), len(entries) > 1
            first = build("mul", call("ind", relation(variable(k), "==", 1)), slope) if is_wide else slope
            own = build("mul", curvature, call("at", variable(x), variable(k)) if is_wide else entries[0])
            key = (
                f"{gradient_name(function.name)}[{x}, {k}]"
                if function.on_vectors
                else f"{gradient_name(function.name)}[{x}]"
            )
            self.fixed[key] = build("add", own, first)

    def proposals(self, seed: int, seconds: float, example: bool, effort: int) -> Iterator[Candidate]:
        from .proposals import proposals

        statement = Statement(self.statement.claim, (*self.statement.conditions, *self.conditions))
        for found in proposals(statement, self.fixed, seed, seconds, example, effort):
            yield found._replace(point={key: value for key, value in found.point.items() if key not in self.spare})


def _stationary_points(statement: Statement) -> list[Term]:
    zeros = [c.left for c in statement.conditions if c.op == "chain" and c.signs == ("==",) and c.right is ZERO]
    slopes = [term.argument if term.op == "norm" else term for term in zeros]
    return [slope.argument for slope in slopes if slope.op == "grad" and slope.argument.op == "variable"]


def _joined(op: str, terms: list[Term]) -> Term:
    return call(op, *terms) if terms[1:] else terms[0]


def _functions(statement: Statement, translation: Translation) -> list[Function]:
    core = translation.core.written
    arities = {part.name: len(part.args) for part in subterms(core.claim, *core.conditions) if part.op == "entry"}
    stated = [link for condition in statement.conditions for link in links(condition) if link.op in PROPERTIES]
    functions = []
    for name in (name for name in translation.kinds.named("function") if name in arities):
        constants: dict[str, list[Term]] = {}
        for link in (link for link in stated if link.name == name):
            constants.setdefault(link.op, []).extend(link.args)
        functions.append(Function(name, arities[name], name in translation.vectors.on_vectors, constants))
    return functions


def candidates(statement: Statement, seed: int, seconds: float) -> Iterator[Candidate]:
    """Examples and then violations, each with the simplest shapes and the lowest dimension first."""
    if not any(link.op == "function" for condition in statement.conditions for link in links(condition)):
        return
    translation, deadline = Translation(statement), time.monotonic() + seconds
    functions = _functions(statement, translation)
    choices = sorted(
        islice(product(*(enumerate(function.shapes) for function in functions)), 5000),
        key=lambda choice: sum(rank for rank, _ in choice),
    )[:MAX_CHOICES]

    def found(example: bool, rounds: list[tuple[int, bool, int]]) -> Iterator[Candidate]:
        for (dimension, loose, effort), choice in product(rounds, choices):
            if (left := deadline - time.monotonic()) > 0 and (dimension == 1 or translation.vectors.conditions):
                family = _Family(statement, translation, dimension, loose)
                for function, (_, shape) in zip(functions, choice):
                    family.add(function, shape)
                yield from family.proposals(seed, left / 4, example, effort)

    yield from islice(found(True, [(1, False, 0), (1, True, 0), (2, False, 0), (3, True, 0)]), MAX_EXAMPLES)
    yield from found(False, [(1, False, 0), (2, False, 0), (1, False, 1), (1, True, 1), (2, True, 1), (3, False, 1)])
