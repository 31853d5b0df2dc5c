"""One short spelling for each polynomial in a goal, so that its model is computed once however it was written."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress

from proofcheck.kernel.algebra.polynomials import Poly, factor
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.functions import literal
from proofcheck.kernel.language.terms import ZERO, Term, fold, fresh, rational, rebuilt, relation, variable
from proofcheck.prove.goal_state import names_of
from proofcheck.prove.plans import Draft, Plan, instance, keep
from proofcheck.symbolic.simplify import build

MIN_GOAL, MIN_SIZE = 500, 12  # a shorter goal, or a shorter part of one, gains too little


def respelled(goal: Goal, spellings: Mapping[Term, Term]) -> Goal:
    known = dict(spellings)
    conclusion, *hypotheses = (fold(link, rebuilt, known) for link in (goal.conclusion, *goal.hypotheses))
    return Goal((), conclusion).assuming(*hypotheses)


def spelling_plan(goal: Goal, spellings: Mapping[Term, Term], proof: Proof) -> Plan | Proof:
    """From a proof of the respelled goal. Each part is named, and its name is then eliminated."""
    if not spellings:
        return proof
    names: dict[Term, Term] = {}
    for part in spellings:
        names[part] = variable(fresh("p", names_of(goal) | {name.name for name in names.values()}))
    general = respelled(goal, names).assuming(*(relation(names[part], "==", new) for part, new in spellings.items()))
    plan = keep(respelled(goal, spellings).hypotheses, proof)
    for part, new in spellings.items():
        plan = Plan("eliminate", (names[part], new), (plan,))
    use = instance(general, {name.name: part for part, name in names.items()})
    owed = len(Draft(goal, use).holes) - 1
    return use._replace(then=(plan, *[None] * owed))


def respellings(goal: Goal) -> dict[Term, Term]:
    """For each largest part that is a polynomial in the variables, an equal one."""
    found: dict[Term, Term] = {}
    plain: dict[Term, bool] = {}
    pending, seen = [goal.conclusion, *goal.hypotheses] if goal.conclusion.size >= MIN_GOAL else [], set()
    while pending:
        if (term := pending.pop()) in seen or not term.free or term.size < MIN_SIZE:
            continue
        seen.add(term)
        if fold(term, _is_plain, plain) and (spelling := _spelling(goal, term)):
            found[term] = spelling
        else:
            pending += term.args
    return found


def _is_plain(term: Term, args: list[bool]) -> bool:
    """Whether it may well be a polynomial, as sqrt(x)^2 is."""
    if term.op == "pow":
        return literal(term.exponent) in (2, 3, 4) and (args[0] or term.base.op == "sqrt" and term.base.size <= 2)
    if term.op == "div":
        return args[0] and literal(term.right) is not None
    return term.op in ("add", "sub", "neg", "mul", "number", "variable") and all(args)


def _spelling(goal: Goal, term: Term) -> Term | None:
    with suppress(Rejected):
        ratio = goal.context.normal(term)
        if not ratio.bottom and all(atom.term.op == "variable" and root == 1 for atom, root in ratio.top.generators):
            number, factors = factor(ratio.top)
            spelling = rational(number)
            for base, power in factors:
                spelling = build("mul", spelling, build("pow", _nested(base), rational(power)))
            return spelling if spelling.size < 2 * term.size else None
    return None


def _nested(poly: Poly) -> Term:
    """By Horner's rule, in one variable after another."""
    if poly.number is not None:
        return rational(poly.number)
    (atom, _), result = poly.generators[0], ZERO
    for coefficient in reversed(poly.coefficients(atom)):
        result = build("add", build("mul", atom.term, result), _nested(coefficient))
    return result
