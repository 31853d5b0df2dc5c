"""A supremum is at least its term at any point of its domain. That is stated at the points that the link names."""

from collections.abc import Iterator
from itertools import islice

from proofcheck.kernel.language.conditions import inside, provided
from proofcheck.kernel.language.terms import Term, body_at, is_binder, relation, variable
from proofcheck.kernel.rules.extrema import SIDE
from proofcheck.sources.occurrences import indices_of, occurrences
from proofcheck.sources.paper.notation.dependence import MOMENTS, SYMBOLS

from .norms import Property
from .shapes import Shapes
from .walks import parts_of, throughout

_MOST_POINTS = 2  # for one extremum


def bounds_of(relation_: Term, claim: Term, shapes: Shapes) -> Iterator[Property]:
    """For the extrema of a relation, which is the claim itself or a fact."""
    for extremum, binders in occurrences(relation_):
        if extremum.op not in SIDE or binders and relation_ is not claim or _averages(extremum):
            continue
        for point in islice(_points(extremum, claim, {*indices_of(binders)}, shapes), _MOST_POINTS):
            guards = [it for it in inside(point, extremum.domain) if it.op != "chain" or it.left is not it.right]
            bound = provided(guards, relation(body_at(extremum, point), SIDE[extremum.op], extremum))
            yield throughout(binders, bound), "an extremum bounds each of its terms"


def _averages(extremum: Term) -> bool:
    """What holds of the mean at each point may fail at a point that is itself random."""
    return any(part.op in MOMENTS and extremum.index in part.free for part in parts_of(extremum.body))


def _points(extremum: Term, claim: Term, bound: set[str], shapes: Shapes) -> Iterator[Term]:
    """What the claim has, outside its extrema, in the place of the index."""
    index = variable(extremum.index)
    if not shapes.is_array(index) and extremum.domain.op in ("interval", "reals"):
        return  # the prover finds such points by itself
    patterns = [it for it in parts_of(extremum.body) if it.op in (*SYMBOLS, "dot", "norm") and index.name in it.free]
    targets = list(_outside_extrema(claim))
    found = (_put_for(index, pattern, target) for pattern in patterns if pattern.args for target in targets)
    for point in dict.fromkeys(filter(None, found)):
        if point.free <= claim.free | bound and shapes.is_array(point) == shapes.is_array(index):
            yield point


def _outside_extrema(term: Term) -> Iterator[Term]:
    if term.op not in SIDE:
        yield term
        yield from (part for arg in term.args for part in _outside_extrema(arg))


def _put_for(index: Term, pattern: Term, target: Term) -> Term | None:
    """The one term that makes the pattern the target."""
    if pattern is index:
        return target if target.sort == index.sort else None
    if (pattern.op, pattern.label, len(pattern.args)) != (target.op, target.label, len(target.args)):
        return None
    pairs = list(zip(pattern.args, target.args))
    if is_binder(pattern) or any(a is not b for a, b in pairs if index.name not in a.free):
        return None
    found = {_put_for(index, a, b) for a, b in pairs if index.name in a.free}
    return found.pop() if len(found) == 1 else None
