"""Sums over coordinates, back as inner products and norms; and families, back as functions and gradients."""

from __future__ import annotations

from proofcheck.kernel.language.terms import TWO, ZERO, Term, bind, call, entry, fold, rebuilt, variable
from proofcheck.kernel.translation.core import Translation
from proofcheck.kernel.translation.vectors import COORDINATES, Pair, gradient_name

_GRADIENT = gradient_name("")


class Coordinates:
    def __init__(self, translation: Translation) -> None:
        self.kinds, self.on_vectors = translation.kinds, translation.vectors.on_vectors
        self.is_vector = translation.vectors.is_vector
        self.done: dict[Term, Term] = {}

    def folded(self, term: Term) -> Term:
        """Its outcomes are folded already."""
        return fold(term, lambda node, args: self._shorthand(rebuilt(node, args)), self.done)

    def _shorthand(self, term: Term) -> Term:
        if term.op == "entry" and self.kinds.has(term, "function"):
            return Term("apply", term.args, term.name)
        if term.op == "entry" and (function := _function_of(term)) and len(term.args) == 1:
            return term if function in self.on_vectors else Term("grad", term.args, function)
        if term.op == "sqrt" and (square := term.argument).op == "pow":
            return square.base if square.base.op == "norm" and square.exponent is TWO else term
        if term.op not in ("sum", "tuple", "all") or term.domain is not COORDINATES:
            return term
        k, body = term.index, term.body
        if term.op == "sum":
            return self._summed(body, k) or term
        if term.op == "tuple":
            return self.vector(body, k) or term
        sides = [self.vector(side, k) for side in body.sides] if body.op == "chain" and {*body.signs} == {"=="} else []
        return rebuilt(body, filter(None, sides)) if sides and None not in sides else term

    def vector(self, term: Term, k: str) -> Term | None:
        """The vector whose coordinate k this is."""
        if term is ZERO:
            return term
        moving = [arg for arg in term.args if k in arg.free]
        if term.op in ("entry", "at"):
            return self._named(term) if moving == [variable(k)] and moving[0] is term.args[-1] else None
        if term.op in ("add", "sub", "neg"):
            parts = [self.vector(arg, k) for arg in term.args]
            return None if None in parts else rebuilt(term, filter(None, parts))
        if term.op == "sum" and term.index != k and moving == [term.body]:
            body = self.vector(term.body, k)
            return body and bind("sum", term.index, term.domain, body)
        is_linear = term.op == "mul" or term.op in ("div", "E") and moving[:1] == [term.left]
        if is_linear and len(moving) == 1 and (inner := self.vector(moving[0], k)):
            return rebuilt(term, (inner if arg is moving[0] else arg for arg in term.args))
        return None

    def _named(self, coordinate: Term) -> Term | None:
        *indices, _ = coordinate.args
        if coordinate.op == "at":
            return coordinate.left if coordinate.left in (Pair.x, Pair.y) or self.is_vector(coordinate.left) else None
        if (function := _function_of(coordinate)) in self.on_vectors and len(indices) == 1:
            return Term("grad", tuple(indices), function)
        if self.kinds.has(coordinate, "vector"):
            return entry(coordinate.name, *indices) if indices else variable(coordinate.name)
        return None

    def _summed(self, term: Term, k: str) -> Term | None:
        """The sum over k of a quadratic form in the coordinates."""
        if term.op == "pow" and term.exponent is TWO and (vector := self.vector(term.base, k)):
            return call("norm", vector) ** 2
        if term.op == "mul" and (x := self.vector(term.left, k)) and (y := self.vector(term.right, k)):
            return call("norm", x) ** 2 if x is y else call("dot", x, y)
        if term.op in ("add", "sub", "neg"):
            parts = [self._summed(arg, k) for arg in term.args]
            return None if None in parts else rebuilt(term, filter(None, parts))
        moving = [arg for arg in term.args if k in arg.free]
        is_linear = term.op == "mul" or term.op == "div" and moving[:1] == [term.left]
        if is_linear and len(moving) == 1 and (inner := self._summed(moving[0], k)):
            return rebuilt(term, (inner if arg is moving[0] else arg for arg in term.args))
        return None


def _function_of(family: Term) -> str:
    """The function whose gradient it is, if any."""
    return family.name.removeprefix(_GRADIENT) if family.name.startswith(_GRADIENT) else ""
