"""Recognising vectors in the kernel's terms, where they are written by their coordinates."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from proofcheck.kernel.algebra.context import Context
from proofcheck.kernel.algebra.polynomials import Poly
from proofcheck.kernel.algebra.signs import NON_NEGATIVE
from proofcheck.kernel.goals import Goal, said_to_be_defined
from proofcheck.kernel.language.terms import (
    TWO,
    ZERO,
    Term,
    fold,
    is_aggregate,
    is_binder,
    is_scalar,
    rebuilt,
    subterms,
)
from proofcheck.kernel.translation.vectors import COORDINATES, DIMENSION, function_of, is_property
from proofcheck.prove.sums.shapes import families_in
from proofcheck.symbolic.simplify import normal_form


def over_coordinates(term: Term, op: str = "sum") -> bool:
    return term.op == op and term.domain is COORDINATES


def is_average(term: Term) -> bool:
    """Whether it is a sum or an integral, other than over the coordinates."""
    return term.op in ("sum", "integral") and not over_coordinates(term)


@lru_cache(maxsize=1 << 10)
def with_plain_times(term: Term) -> Term:
    """With x[t] for x[t - 1 + 1], which within a mean the kernel does not see to be the same."""

    def visit(part: Term, args: list[Term]) -> Term:
        return rebuilt(part, [normal_form(arg) if part.op == "entry" and is_scalar(arg) else arg for arg in args])

    return fold(term, visit) if term.op == "integral" else term


def squared_vector(term: Term) -> Term | None:
    """The v of a sum of v^2 over the coordinates, with the sum's own index in it."""
    if not over_coordinates(term):
        return None
    body = term.body
    return body.left if body.op == "pow" and body.right is TWO or body.op == "mul" and body.left is body.right else None


@lru_cache(maxsize=1 << 13)
def has_vectors(term: Term) -> bool:
    return term is COORDINATES or any(map(has_vectors, term.args))


def is_ours(goal: Goal) -> bool:
    """Whether the conclusion speaks of vectors, or of a function that has some property."""
    functions = {function_of(h) for h in goal.hypotheses if is_property(h)}
    return has_vectors(goal.conclusion) or any(name.lstrip("∇") in functions for name in families_in(goal.conclusion))


def coordinate_in(goal: Goal) -> Term | None:
    """A variable of the conclusion that stands for any coordinate."""
    ends = (h for h in goal.hypotheses if h.op == "chain" and h.right is DIMENSION and h.left.op == "variable")
    return next((h.left for h in ends if h.left.name in goal.conclusion.free), None)


def outside_binders(term: Term) -> Iterator[Term]:
    """The parts that hold no index bound within the term, inner ones first."""
    bound = {part.index for part in subterms(term) if is_binder(part)} - term.free
    return (part for part in subterms(term) if part.free.isdisjoint(bound))


@lru_cache(maxsize=1 << 13)
def _is_light(hypothesis: Term) -> bool:
    if hypothesis.op not in ("chain", "integer"):
        return False
    if hypothesis.op == "integer" or said_to_be_defined(hypothesis) or not any(map(is_aggregate, subterms(hypothesis))):
        return True
    if ZERO in hypothesis.sides and hypothesis.size < 400 and not any(part.op == "at" for part in subterms(hypothesis)):
        return True
    return not has_vectors(hypothesis)


def light(hypotheses: tuple[Term, ...]) -> tuple[Term, ...]:
    """Those that normal forms need: facts about parameters, signs, and what is defined. The rest slow algebra down."""
    return tuple(filter(_is_light, hypotheses))


class _Hopeful(Context):
    """It grants what is proved later, if it is needed: sums are defined, and squared norms are not negative."""

    __slots__ = ()

    def is_defined(self, aggregate: Term) -> bool:
        return True

    def sign(self, poly: Poly) -> int:
        is_square = poly.generator is not None and squared_vector(poly.generator[0].term)
        return super().sign(poly) & NON_NEGATIVE if is_square else super().sign(poly)


@lru_cache(maxsize=1 << 9)
def _hopeful(hypotheses: tuple[Term, ...]) -> Context:
    return _Hopeful(_hopeful(hypotheses[:-1]), hypotheses[-1]) if hypotheses else _Hopeful()


def hopeful(hypotheses: tuple[Term, ...]) -> Context:
    return _hopeful(tuple(h for h in light(hypotheses) if not said_to_be_defined(h)))
