"""Relations that speak of every point: a subgradient, the order of matrices, and a property of each f_i."""

from proofcheck.kernel.language.terms import ZERO, Term, call, relation
from proofcheck.syntax.nodes import Node, at, error

from .reader import Reader
from .runs import Nodes, is_bracket
from .symbols import transposed

MATRIX_ORDERS = {"\\preceq": "<=", "\\preccurlyeq": "<=", "⪯": "<=", "\\succeq": ">=", "\\succcurlyeq": ">=", "⪰": ">="}
STRICT_ORDERS = {"\\prec": "<=", "≺": "<=", "\\succ": ">=", "≻": ">="}  # as facts, these give the weak ones
POINTS = ("any_x", "any_y")  # a fact holds for all values of these


def _point(place: Node, name: str) -> Node:
    return place.become("NAME", name)


def _at(function: Node, name: str) -> list[Node]:
    return [function, function.become("BRACKET", "()", [_point(function, name)])]


def matrix_order(reader: Reader, left: Term, sign: str, right: Term, place: Node) -> Term:
    """A is below B if x^T A x <= x^T B x for an arbitrary x."""
    if not any(map(reader.letters.prose.says, ("matri", "operator"))):
        raise error(place.note, place)
    x = reader.term([_point(place, POINTS[0])])
    one, other = (side if side is ZERO else transposed(reader, x) * side * x for side in (left, right))
    return relation(one, sign, other)


def subgradient(reader: Reader, member: Nodes, nodes: Nodes) -> Term | None:
    """The meaning of g \\in \\partial f(x)."""
    if len(nodes) != 3 or nodes[0].text != "\\partial" or nodes[1].kind != "NAME" or not is_bracket(at(nodes, 2)):
        return None
    function, other = reader.with_function(nodes[1]), reader.term([_point(nodes[0], POINTS[0])])
    slope = call("dot", reader.term(member), other - reader.term(nodes[2].children))
    return relation(function.term(_at(nodes[1], POINTS[0])), ">=", function.term(nodes[1:]) + slope)


def of_each(reader: Reader, function: Node, name: str, constant: Term | None) -> list[Term]:
    """That f_i is convex, smooth or the like. The language has these properties only for a single function."""
    reader = reader.with_function(function)
    x, y = (reader.term([_point(function, point)]) for point in POINTS)
    at_x, at_y = (reader.term(_at(function, point)) for point in POINTS)
    nabla = function.become("OPERATOR", "nabla")
    slope_x, slope_y = (reader.term([nabla, *_at(function, point)]) for point in POINTS)
    tangent, distance = at_x + call("dot", slope_x, y - x), call("norm", y - x)
    match name, constant:
        case "convex", _:
            return [relation(at_y, ">=", tangent)]
        case "strongly_convex", Term() as mu:
            return [relation(at_y, ">=", tangent + mu / 2 * distance**2)]
        case "smooth", Term() as bound:
            change = relation(call("norm", slope_y - slope_x), "<=", bound * distance)
            return [relation(at_y, "<=", tangent + bound / 2 * distance**2), change]
        case "lipschitz", Term() as bound:
            return [relation(call("abs", at_y - at_x), "<=", bound * distance)]
    return []
