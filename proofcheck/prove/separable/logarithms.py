"""An inequality between products, as one between sums of logarithms."""

from __future__ import annotations

from collections.abc import Iterator

from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.functions import HALF, ln
from proofcheck.kernel.language.terms import ONE, Term, total
from proofcheck.prove.plans import Plan, have
from proofcheck.symbolic.simplify import build

from .parts import at_least


def _powers(term: Term, exponent: Term) -> Iterator[tuple[Term, Term]]:
    """Bases and exponents, of which the term's power is the product if all the bases are positive."""
    if term.op in ("mul", "div") and term.free:
        yield from _powers(term.left, exponent)
        yield from _powers(term.right, exponent if term.op == "mul" else build("neg", exponent))
    elif term.op in ("pow", "sqrt") and term.free:
        yield from _powers(term.args[0], build("mul", exponent, term.exponent if term.op == "pow" else HALF))
    else:
        yield term, exponent


def _sides(goal: Goal) -> list[list[tuple[Term, Term]]]:
    f = goal.inequality()[0]
    return [list(_powers(side, ONE)) for side in f.args] if f.op == "sub" else []


def bases(goal: Goal) -> list[Term]:
    return list(dict.fromkeys(base for side in _sides(goal) for base, _ in side))


def in_logarithms(goal: Goal) -> Goal:
    larger, smaller = (total([build("mul", exponent, ln(base)) for base, exponent in side]) for side in _sides(goal))
    return Goal(goal.hypotheses, at_least(larger - smaller, goal.inequality()[1]))


def from_logarithms(goal: Goal, plan: Plan) -> Plan:
    """Given a plan for the goal `in_logarithms`."""
    compared = Plan("increasing", ("ln", *goal.inequality()[0].args))
    signs = [at_least(base, ">") for base in bases(goal)]
    return Plan("have", (in_logarithms(goal).conclusion,), (plan, have(signs, compared)))
