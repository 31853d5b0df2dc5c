"""Vectors and unknown functions.

A vector is its coordinates x[κ], for κ in 1..δ. A function is a family, whose index is a number or the tuple of a
vector's coordinates. Its gradient is another family, of which only the function's stated properties say anything.
"""

from proofcheck.kernel.language.conditions import conjunction, for_all, provided
from proofcheck.kernel.language.operators import CONDITION, REAL
from proofcheck.kernel.language.terms import (
    LINE,
    TWO,
    ZERO,
    Term,
    bind,
    call,
    entry,
    is_binder,
    links,
    rebuilt,
    relation,
    subterms,
    variable,
)

from .names import Kinds, expect

DIMENSION, COORDINATE = variable("δ"), variable("κ")
COORDINATES = call("range", 1, DIMENSION)
PROPERTIES = ("convex", "strongly_convex", "smooth", "lipschitz", "increasing")
_WITH_GRADIENT = PROPERTIES[:3]
_LINEAR_BINDERS = ("sum", "integral", "series", "limit", "derivative")
_TAKE_VALUES = ("group", "measurable", "independent", "independent_family", "distributed", "list", "tuple")


def gradient_name(function: str) -> str:
    return f"∇{function}"


def is_property(hypothesis: Term) -> bool:
    """Whether it is one of the inequalities that a function's properties come to. No author can write their index."""
    return hypothesis.op == "all" and hypothesis.index == Pair.x.name


def function_of(inequality: Term) -> str:
    """The name of the function that such an inequality is about."""
    entries = (part for part in subterms(inequality) if part.op == "entry" and part.args[:1] == (Pair.x,))
    return next(entries).name.removeprefix(gradient_name(""))


def _over_coordinates(op: str, term: Term) -> Term:
    return bind(op, COORDINATE.name, COORDINATES, term)


class Vectors:
    def __init__(self, kinds: Kinds, *terms: Term) -> None:
        """`terms` are those of the statement, with definitions written out."""
        self.kinds, self.on_vectors = kinds, set[str]()
        self.with_gradient = {term.name for whole in terms for term in links(whole) if term.op in _WITH_GRADIENT}
        self.loose_gradients: list[Term] = []
        self.described = {part.name for part in subterms(*terms) if part.op in PROPERTIES}
        self.vector_places = set[tuple[str, int]]()  # a function's name, and the place of a later argument
        for part in subterms(*terms):  # inner applications come first
            if part.op in ("apply", "grad") and self.is_vector(part.args[0]):
                self.on_vectors.add(part.name)
            if part.op == "apply":
                self.vector_places |= {(part.name, k) for k, arg in enumerate(part.args[1:]) if self.is_vector(arg)}

    @property
    def conditions(self) -> list[Term]:
        return [call("integer", DIMENSION), relation(DIMENSION, ">=", 1)] if self.kinds.named("vector") else []

    def is_vector(self, term: Term) -> bool:
        if term.op in ("variable", "entry"):
            return self.kinds.has(term, "vector")
        if term.op == "grad":
            return term.name in self.on_vectors or self.is_vector(term.argument)
        if term.op in ("add", "sub", "mul", "div", "neg", "E"):
            return any(self.is_vector(arg) for arg in term.args if arg.sort == REAL)
        return term.op in _LINEAR_BINDERS and self.is_vector(term.body)

    def coordinate(self, term: Term) -> Term:
        """Of a vector, at κ. The number 0 may stand for the zero vector."""
        if term is ZERO:
            return term
        expect(self.is_vector(term), "a vector is needed, and this is a number", term)
        match term.op:
            case "variable" | "entry":
                return entry(term.name, *map(self.plain, term.args), COORDINATE)
            case "grad":
                return self._gradient(term, COORDINATE)
            case "add" | "sub" | "neg":
                return rebuilt(term, map(self.coordinate, term.args))
            case "mul" if self.is_vector(term.right):
                return self.plain(term.left) * self.coordinate(term.right)
            case "mul" | "div" | "E":
                return rebuilt(term, (self.coordinate(term.left), *map(self.plain, term.args[1:])))
        return rebuilt(term, (self.plain(term.domain), self.coordinate(term.body)))

    def value(self, term: Term) -> Term:
        """A number as it is, and a vector as a tuple."""
        is_vector = term.sort == REAL and self.is_vector(term)
        return _over_coordinates("tuple", self.coordinate(term)) if is_vector else self.plain(term)

    def plain(self, term: Term) -> Term:
        """Anything but a vector."""
        expect(term.sort != REAL or not self.is_vector(term), "a number is needed, and this is a vector", term)
        match term.op:
            case "dot" if any(map(self.is_vector, term.args)):
                return _over_coordinates("sum", self.coordinate(term.left) * self.coordinate(term.right))
            case "dot":
                return self.plain(term.left) * self.plain(term.right)
            case "norm" if self.is_vector(term.argument):
                return call("sqrt", _over_coordinates("sum", self.coordinate(term.argument) ** 2))
            case "norm":
                return call("abs", self.plain(term.argument))
            case "pow" if term.base.op == "norm" and term.exponent is TWO and self.is_vector(term.base.argument):
                return self.plain(term.base).argument  # a sum of squares needs no root to be taken and undone
            case "apply":
                return entry(term.name, *self._arguments(term))
            case "grad":
                return self._gradient(term)
            case "chain" if term.signs == ("!=",) and any(map(self.is_vector, term.sides)):
                return relation(
                    self.plain(call("norm", term.left if term.right is ZERO else term.left - term.right)), ">", 0
                )
            case "chain" if any(map(self.is_vector, term.sides)):
                return _over_coordinates("all", self.equation(term))
            case _ if term.op in PROPERTIES:
                return self._property(term)
        expect(not self.kinds.has(term, "function"), f"{term.label} is a function, and needs an argument", term)
        self._check_parts(term)
        each = self.value if term.op in _TAKE_VALUES else self.plain
        return rebuilt(term, (self.plain(term.domain), each(term.body)) if is_binder(term) else map(each, term.args))

    def _check_parts(self, term: Term) -> None:
        if term.op == "distributed":
            alike = self.is_vector(term.left) == self.is_vector(term.right)
            expect(alike, "a vector can only have the law of another vector", term)
        # That one family is no gradient would not deny the property, which says that some family is.
        doubted = () if term.op in ("and", "all") else (term.guard,) if term.op == "implies" else term.args
        for part in subterms(*(arg for arg in doubted if arg.sort == CONDITION)):
            expect(
                part.op not in _WITH_GRADIENT, "this can be a condition, but not be denied or be an alternative", part
            )

    def equation(self, chain: Term) -> Term:
        """Between vectors, at κ."""
        expect(set(chain.signs) == {"=="}, "vectors have no order; compare them by ==, or compare their norms", chain)
        return rebuilt(chain, map(self.coordinate, chain.sides))

    def _arguments(self, term: Term) -> list[Term]:
        self._check_function(term)
        first, *others = term.args
        expect(not others or term.name not in self.described, "only a function of one argument has properties", term)
        takes_vectors = term.name in self.on_vectors
        same_kind = first is ZERO or self.is_vector(first) == takes_vectors
        expect(same_kind, f"{term.name} is applied both to vectors and to numbers", term)
        point = _over_coordinates("tuple", self.coordinate(first)) if takes_vectors else self.plain(first)
        later = [
            _over_coordinates("tuple", self.coordinate(arg))
            if (term.name, k) in self.vector_places
            else self.value(arg)
            for k, arg in enumerate(others)
        ]
        return [point, *later]

    def _check_function(self, term: Term) -> None:
        expect(self.kinds.has(variable(term.name), "function"), f"{term.name} is not declared as a function", term)
        is_fixed = term.op == "apply" or not self.kinds.is_random(variable(term.name))
        expect(is_fixed, "a random function has no stated properties and no gradient", term)

    def _gradient(self, term: Term, *coordinate: Term) -> Term:
        arguments = self._arguments(term)
        if term.name not in self.with_gradient:
            self.loose_gradients.append(term)
        return entry(gradient_name(term.name), *arguments, *coordinate)

    def _property(self, term: Term) -> Term:
        """An inequality between the function's values at any two points."""
        self._check_function(term)
        pair = Pair(term.name, term.name in self.on_vectors)
        if term.op == "increasing":
            expect(not pair.are_vectors, "only a function of a number is increasing", term)
            return pair.always(provided([relation(pair.x, "<=", pair.y)], relation(pair.rise, ">=", 0)))
        if term.op == "convex":
            return pair.always(relation(pair.above_tangent, ">=", 0))
        c = self.plain(term.argument)
        if term.op == "strongly_convex":
            return pair.always(relation(pair.above_tangent, ">=", c * pair.distance_squared / 2))
        if term.op == "lipschitz":
            return conjunction(
                [relation(c, ">=", 0), pair.always(relation(pair.rise**2, "<=", c**2 * pair.distance_squared))]
            )
        # The two parabolas say that the family is the gradient. That it is Lipschitz then follows, and is said too.
        bend = c * pair.distance_squared / 2
        between = Term("chain", (-bend, pair.above_tangent, bend), ("<=", "<="))
        lipschitz = relation(pair.gradient_change_squared, "<=", c**2 * pair.distance_squared)
        return conjunction([relation(c, ">=", 0), pair.always(between), pair.always(lipschitz)])


class Pair:
    """A function at two arbitrary points, x and y."""

    x, y = variable("δx"), variable("δy")

    def __init__(self, function: str, are_vectors: bool) -> None:
        self.are_vectors = are_vectors
        at = [COORDINATE] if are_vectors else []
        x, y = (call("at", point, *at) if at else point for point in (self.x, self.y))
        slope_x, slope_y = (entry(gradient_name(function), point, *at) for point in (self.x, self.y))
        self.rise = entry(function, self.y) - entry(function, self.x)
        self.above_tangent = self.rise - self._summed(slope_x * (y - x))
        self.distance_squared = self._summed((y - x) ** 2)
        self.gradient_change_squared = self._summed((slope_y - slope_x) ** 2)

    def _summed(self, term: Term) -> Term:
        return _over_coordinates("sum", term) if self.are_vectors else term

    def always(self, condition: Term) -> Term:
        points = call("tuples", LINE, DIMENSION) if self.are_vectors else LINE
        return for_all(self.x.name, points, for_all(self.y.name, points, condition))
