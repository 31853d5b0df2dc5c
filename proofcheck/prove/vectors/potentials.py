"""Potentials whose differences may bound the terms of a sum over time, as |x[t] - u|^2 does for regret."""

from __future__ import annotations

from collections.abc import Iterator

from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import (
    ONE,
    Term,
    bind,
    body_at,
    call,
    fold,
    is_binder,
    is_scalar,
    rebuilt,
    substitute,
    subterms,
    variable,
)
from proofcheck.kernel.translation.vectors import COORDINATES
from proofcheck.prove.sums.facts import indices_in
from proofcheck.prove.sums.prover import new_index
from proofcheck.prove.sums.shapes import atoms
from proofcheck.symbolic.simplify import build, normal_form

from .coordinates import over_coordinates

MAX_POTENTIALS = 5


def differences_of(potential: Term) -> Term:
    """The sum that the rule `telescope` makes of this one."""
    before = body_at(potential, variable(potential.index) - 1)
    return bind("sum", potential.index, potential.domain, potential.body - before)


def _stepped(binder: Term) -> set[str]:
    """The families that its body takes at two times."""
    if not is_binder(binder) or binder.domain.op not in ("range", "onwards") or binder.domain is COORDINATES:
        return set()
    pairs = [(name, index) for (name, place), index in indices_in(binder.body) if place == 0 and is_scalar(index)]
    names = [name for name, index in pairs if binder.index in index.free]
    return {name for name in names if names.count(name) > 1}


def rounds_before(goal: Goal) -> list[Term]:
    """The times from the start of a recurrence up to an iterate of which the conclusion speaks."""
    found = []
    for clause in goal.hypotheses:
        times = [
            index for (name, place), index in indices_in(goal.conclusion) if place == 0 and name in _stepped(clause)
        ]
        found += [call("range", clause.domain.lower, normal_form(time - 1)) for time in times if time.free]
    return found


def _moved(term: Term, families: set[str], old: Term, new: Term) -> Term:
    """With the families taken at a new time in place of the old one."""

    def visit(part: Term, args: list[Term]) -> Term:
        is_then = part.op == "entry" and part.name in families and normal_form(args[0]) is old
        return rebuilt(part, (new, *args[1:]) if is_then else args)

    return fold(term, visit)


def _distances(sums: list[Term], families: set[str], t: Term, k: Term) -> Iterator[Term]:
    """From each iterate to each fixed vector that the terms hold."""
    bodies = [body_at(term, t) for term in sums]
    inner = [body_at(p, k) for p in subterms(*bodies) if over_coordinates(p) or over_coordinates(p, "tuple")]
    vectors = [v for v in dict.fromkeys(v for body in inner for v in atoms(body)) if v.op == "entry" and k in v.args]
    for x in (v for v in vectors if v.name in families and v.args[0] is t):
        yield from (bind("sum", k.name, COORDINATES, (x - u) ** 2) for u in vectors if t.name not in u.free)


def potentials(goal: Goal, domain: Term, sums: list[Term], k: Term) -> Iterator[tuple[Term, Term, Term]]:
    """Each as the argument of `telescope`, with the sum of its differences and what that comes to."""
    families = {name for binder in (*goal.hypotheses, *sums) for name in _stepped(binder)}
    if domain.op != "range" or not families:
        return
    t, ends = new_index(goal, "t"), [normal_form(domain.lower), normal_form(domain.upper + 1)]
    stated = [part for link in (goal.conclusion, *goal.hypotheses) if link.op == "chain" for part in atoms(link)]
    if any(term.body.op == "sqrt" for term in sums):
        stated += [call("sqrt", part) for part in stated if over_coordinates(part)]
    found = [moved for part in stated for end in ends if (moved := _moved(part, families, end, t)) is not part]
    found = list(dict.fromkeys(found)) or list(_distances(sums, families, t, k))
    for potential in [build("mul", factor, each) for factor in _growth(goal, t, domain, bool(sums)) for each in found][
        :MAX_POTENTIALS
    ]:
        term = bind("sum", t.name, domain, substitute(potential, {t.name: t + 1}))
        yield term, differences_of(term), body_at(term, domain.upper) - body_at(term, domain.lower - 1)


def _growth(goal: Goal, t: Term, domain: Term, has_sums: bool) -> list[Term]:
    """Factors for a potential. It grows with time where the steps shrink as 1/t, or the last iterate is bounded."""
    clauses = [h for h in goal.hypotheses if _stepped(h)]
    divisors = [(h.index, part.right) for h in clauses for part in subterms(h.body) if part.op == "div"]
    age = normal_form(t - domain.lower)
    if any(variable(index) in atoms(divisor) for index, divisor in divisors):
        return [age, t * age, ONE]
    return [ONE] if has_sums else [ONE, age]
