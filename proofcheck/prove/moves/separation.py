"""A goal in many variables that is a sum of parts with no variable in common is proved part by part."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product
from typing import NamedTuple

from proofcheck.kernel.algebra.context import context_of
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.functions import HALF
from proofcheck.kernel.language.terms import ONE, TWO, ZERO, Term, relation, substitute, variable
from proofcheck.prove.goal_state import GoalState
from proofcheck.prove.plans import Plan, keep
from proofcheck.prove.samples import Table
from proofcheck.symbolic.simplify import build, normal_form

MIN_PARTS = 5  # with fewer, the other moves do as well
MAX_POINTS = 100
SIMPLE = (ZERO, ONE, -ONE, TWO, -TWO, HALF, -HALF)


class Part(NamedTuple):
    term: Term
    hypotheses: tuple[Term, ...]


def separation(state: GoalState) -> Plan | None:
    goal = state.goal
    if len(goal.conclusion.free) < MIN_PARTS or goal.conclusion not in state.search.originals:
        return None
    if goal.conclusion.sign in ("==", "!="):
        return None
    summands = list(_summands(goal.inequality()[0], ONE))
    parts = _parts(summands, goal.hypotheses)
    with suppress(Rejected, ArithmeticError):
        return _peeled(goal, parts, [term for term in summands if not term.free]) if len(parts) >= MIN_PARTS else None
    return None


def _peeled(goal: Goal, parts: list[Part], constants: list[Term]) -> Plan | None:
    """Each part is to stay above its guessed least value, less an equal share of what the goal has to spare."""
    values = [value for part in parts if (value := _least_value(part)) is not None]
    if len(values) < len(parts):
        return None
    share = normal_form(sum([*values, *constants], ZERO) / len(parts))
    plan = keep(goal.hypotheses)
    for part, least in reversed(list(zip(parts, values))):
        plan = Plan("parts", (part.term - normal_form(least - share),), (keep(part.hypotheses), plan))
    return plan


def _summands(term: Term, factor: Term) -> Iterator[Term]:
    """The terms that are added, with constant factors multiplied in."""
    if term.op in ("add", "sub"):
        yield from _summands(term.left, factor)
        yield from _summands(term.right, factor if term.op == "add" else build("neg", factor))
    elif term.op == "neg":
        yield from _summands(term.argument, build("neg", factor))
    elif term.op in ("mul", "div") and not term.right.free:
        yield from _summands(term.left, build(term.op, factor, term.right))
    elif term.op == "mul" and not term.left.free:
        yield from _summands(term.right, build("mul", factor, term.left))
    else:
        yield build("mul", factor, term)


def _parts(summands: list[Term], hypotheses: tuple[Term, ...]) -> list[Part]:
    """Variables belong together if a summand or a hypothesis holds both."""
    groups: list[frozenset[str]] = []
    for names in (term.free for term in (*summands, *hypotheses) if term.free):
        joined = names.union(*(group for group in groups if group & names))
        groups = [*(group for group in groups if not group & names), joined]
    return [
        Part(sum(own[1:], own[0]), tuple(h for h in hypotheses if h.free <= group))
        for group in groups
        if (own := [term for term in summands if term.free & group])
    ]


def _least_value(part: Part) -> Term | None:
    """The least at a few simple points of the closed region."""
    links = [h for h in part.hypotheses if h.op == "chain" and h.sign != "!="]
    closed = [relation(h.left, h.sign[0] + "=", h.right) for h in links]
    names = sorted(part.term.free.union(*(h.free for h in links)))
    ends = [side for h in links for side in h.sides if not side.free]
    choices = dict.fromkeys([*_vertex(part), *ends, *SIMPLE])
    points = list(islice(product(choices, repeat=len(names)), MAX_POINTS))
    constants = Table({}, 1)
    columns = {variable(name): [constants(point[k])[0] for point in points] for k, name in enumerate(names)}
    table = Table(columns, len(points))
    outside, values = {k for link in closed for k in table.failures(link)}, table(part.term)
    inside = [k for k, value in enumerate(values) if value.is_finite() and k not in outside]
    if not inside:
        return None
    return substitute(part.term, dict(zip(names, points[min(inside, key=lambda k: values[k].mid())])))


def _vertex(part: Part) -> list[Term]:
    """Where a quadratic in one variable turns."""
    with suppress(Rejected):
        poly = context_of(part.hypotheses).normal(part.term).top
        if len(poly.generators) == 1 and len(c := poly.coefficients(poly.generators[0][0])) == 3:
            return [normal_form(-c[1].term / (TWO * c[2].term))]
    return []
