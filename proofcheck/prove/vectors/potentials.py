"""Potentials whose differences may bound the terms of a sum over time, as |x[t] - u|^2 does for regret."""

from __future__ import annotations

from collections.abc import Iterator

from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import ONE, Term, bind, body_at, fold, rebuilt, substitute, subterms, variable
from proofcheck.kernel.translation.vectors import COORDINATES, is_property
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


def _stepped(goal: Goal) -> set[str]:
    """The families that some hypothesis takes at two times."""
    found = set()
    for clause in (
        h for h in goal.hypotheses if h.op == "all" and h.domain.op in ("range", "onwards") and not is_property(h)
    ):
        pairs = [pair for pair in indices_in(clause.body) if clause.index in pair[1].free and pair[0][1] == 0]
        found |= {
            place[0]
            for place, index in pairs
            if index.op != "tuple" and any(p == place and i is not index for p, i in pairs)
        }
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
    if domain.op != "range" or not (families := _stepped(goal)):
        return
    t, ends = new_index(goal, "t"), [normal_form(domain.lower), normal_form(domain.upper + 1)]
    stated = [part for link in (goal.conclusion, *goal.hypotheses) if link.op == "chain" for part in atoms(link)]
    found = [moved for part in stated for end in ends if (moved := _moved(part, families, end, t)) is not part]
    found = list(dict.fromkeys(found)) or list(_distances(sums, families, t, k))
    for potential in [build("mul", factor, each) for factor in _growth(goal, t, domain) for each in found][
        :MAX_POTENTIALS
    ]:
        term = bind("sum", t.name, domain, substitute(potential, {t.name: t + 1}))
        yield term, differences_of(term), body_at(term, domain.upper) - body_at(term, domain.lower - 1)


def _growth(goal: Goal, t: Term, domain: Term) -> list[Term]:
    """Factors for a potential: where the steps shrink as 1/t, it grows as t."""
    clauses = [h for h in goal.hypotheses if h.op == "all" and h.domain.op == "range" and h.domain is not COORDINATES]
    divisors = [(h.index, part.right) for h in clauses for part in subterms(h.body) if part.op == "div"]
    if domain.lower is ONE and any(variable(index) in atoms(divisor) for index, divisor in divisors):
        return [t - 1, t * (t - 1), ONE]
    return [ONE]
