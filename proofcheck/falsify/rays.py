"""Points on an equation that cannot be solved for any one variable, but can along a line through the origin."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product

from proofcheck.kernel.algebra.context import context_of
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Point
from proofcheck.kernel.language.terms import Statement, is_scalar, links, rational, relation, substitute, variable
from proofcheck.kernel.points import judge
from proofcheck.symbolic.simplify import folded
from proofcheck.symbolic.solve import zeros

MOST_RAYS = 20
_COORDINATES = (1, 4, 9)  # squares, so that their roots are rational
_T = variable("t")


def example_on_a_ray(statement: Statement) -> Point | None:
    if not is_scalar(statement.claim, *statement.conditions):
        return None
    return next((point for point in _candidates(statement) if judge(statement, point).outcome == "holds"), None)


def _candidates(statement: Statement) -> Iterator[Point]:
    equations = [it for whole in statement.conditions for it in links(whole) if it.op == "chain" and it.sign == "=="]
    if len(equations) != 1 or len(equations[0].free) < 2:
        return
    names, context = sorted(statement.free), context_of((relation(_T, ">", 0),))
    for direction in islice(product(_COORDINATES, repeat=len(names)), MOST_RAYS):
        ray = {name: rational(size) * _T for name, size in zip(names, direction)}
        with suppress(Rejected):
            gap = context.normal(substitute(equations[0].left - equations[0].right, ray))
            for t in zeros(context, gap.top, _T.name):
                yield {name: folded(value, {_T.name: t}) for name, value in ray.items()}
