"""Terms that are the same but for their spelling, as F[k + 1 - 1] and F[k] are, and patterns that match them."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache, partial

from proofcheck.kernel.algebra.context import context_of
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.operators import REAL
from proofcheck.kernel.language.terms import (
    ONE,
    ZERO,
    Term,
    body_at,
    fresh_variable,
    is_binder,
    is_opaque,
    relation,
    substitute,
    variable,
)
from proofcheck.prove.plans import Draft, Solver, attempt

from .linear_algebra import FormalAlgebra
from .shapes import atoms, canonical, families_in, replaced

ARITHMETIC = ("add", "sub", "neg", "mul", "div")


def expanded(term: Term) -> Term:
    return FormalAlgebra(context_of(())).expanded(term)


def same_shape(a: Term, b: Term) -> bool:
    return a.op == b.op and bool(a.args) and len(a.args) == len(b.args) and (is_binder(a) or a.label == b.label)


def arguments(a: Term, b: Term, *around: Term) -> list[tuple[Term, Term]]:
    """Of two terms of the same shape, in pairs. Bodies are taken at one new index."""
    if not is_binder(a):
        return list(zip(a.args, b.args))
    i = fresh_variable("i", a, b, *around)
    return [(a.domain, b.domain), (body_at(a, i), body_at(b, i))]


@lru_cache(maxsize=1 << 14)
def same_value(a: Term, b: Term) -> bool:
    """Whether algebra, also inside binders and indicators, turns one into the other."""
    if canonical(a) is canonical(b):
        return True
    if a.sort != b.sort or families_in(a) != families_in(b):
        return False
    if same_shape(a, b) and all(same_value(x, y) for x, y in arguments(a, b)):
        return True
    if a.sort != REAL or is_opaque(a) and is_opaque(b):
        return False
    return expanded(respelled(a, spellings(a, atoms(b))) - b) is ZERO


def spellings(term: Term, models: Iterable[Term]) -> tuple[tuple[Term, Term], ...]:
    """Each opaque part of the term that is one of the models in another spelling, with that model."""
    keys = {canonical(model): model for model in models if model.args}
    parts = (part for part in atoms(term) if part.args and canonical(part) not in keys)
    found = ((part, next((m for m in keys.values() if _may_be(part, m)), None)) for part in parts)
    return tuple((part, model) for part, model in found if model is not None)


def _may_be(a: Term, b: Term) -> bool:
    return a.op == b.op and (a.op != "entry" or a.name == b.name and a.depth > 4) and same_value(a, b)


def respelled(term: Term, pairs: Iterable[tuple[Term, Term]]) -> Term:
    return replaced(term, {canonical(part): model for part, model in pairs})


def by_spelling(by: Solver, goal: Goal) -> Proof | None:
    """Prove that two terms with the `same_value` are equal. `by` does the algebra and the definedness."""
    claim, again = goal.conclusion, partial(by_spelling, by)
    if claim.op == "all":
        return attempt(goal, "fix", fresh_variable(claim.index, claim, *goal.hypotheses), by=again)
    if claim.op != "chain" or canonical(claim.left) is canonical(claim.right):
        return by(goal)
    if is_opaque(claim.left) and same_shape(*claim.sides):
        return attempt(goal, "congruent", by=again)
    draft = Draft(goal)
    inner = all(draft.have(relation(a, "==", b), again) for a, b in spellings(claim.left, atoms(claim.right)))
    return draft.close(by) if inner else None


def matched(pattern: Term, term: Term, names: frozenset[str]) -> dict[str, Term] | None:
    """Values of the names that give the pattern the term's value. x[t + 1] matches x[s], and l*x matches -x."""
    return _match(pattern, term, names, {}, frozenset())


def _match(
    pattern: Term, term: Term, names: frozenset[str], values: dict[str, Term], bound: frozenset[str]
) -> dict[str, Term] | None:
    """No value may hold one of the indices that are `bound` around the two."""
    if not (unknown := (pattern.free & names) - values.keys()):
        return values if same_value(substitute(pattern, values), term) else None
    if pattern.op == "variable":
        return values | {pattern.name: term} if term.sort == REAL and bound.isdisjoint(term.free) else None
    found = values if same_shape(pattern, term) else None
    pairs = arguments(pattern, term, *values.values(), *map(variable, bound)) if found is not None else []
    inner = bound | (pairs[1][0].free - pattern.free if pairs and is_binder(pattern) else set())
    for a, b in pairs:
        found = None if found is None else _match(a, b, names, found, inner)
    if found is None and len(unknown) == 1 and pattern.op in ARITHMETIC and term.sort == REAL:
        (name,) = unknown
        value = _solved(substitute(pattern, values), name, term)
        return values | {name: value} if value is not None and bound.isdisjoint(value.free) else None
    return found


@lru_cache(maxsize=1 << 12)
def _solved(pattern: Term, name: str, term: Term) -> Term | None:
    """For a pattern that is linear in the name."""
    if families_in(pattern) - families_in(term) or any(name in atom.free for atom in atoms(pattern) if atom.args):
        return None
    start, end = (substitute(pattern, {name: at}) for at in (ZERO, ONE))
    value = expanded((term - start) / (end - start))
    return value if expanded(end - start) is not ZERO and same_value(substitute(pattern, {name: value}), term) else None
