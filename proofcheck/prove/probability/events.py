"""The indicator of an event, as a polynomial in those of simpler events."""

from __future__ import annotations

from functools import partial

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.conditions import negation
from proofcheck.kernel.language.terms import ONE, ZERO, Term, bind, body_at, call, is_scalar, links, relation
from proofcheck.kernel.rules import aggregates
from proofcheck.prove.plans import Draft, attempt, is_evident
from proofcheck.prove.sums.prover import Limits
from proofcheck.prove.sums.shapes import atoms

from .clerk import Clerk
from .recall import clauses
from .shapes import is_random, product, put
from .steps import new_index, under

_TURNED = str.maketrans("<>", "><")


def _flag(event: Term) -> Term:
    return call("ind", event)


def simpler(clerk: Clerk, draft: Draft, flag: Term) -> Term | None:
    """Add that the indicator equals the result. In the end only relations with >, >= and == are left.

    An event about a whole family is taken apart only if the family may be independent.
    """
    event = flag.argument
    with_families = bool(clauses(draft.goal.hypotheses, "independent_family"))
    if event.op == "all" and event.domain.op == "range" and with_families:
        return _as_product(clerk, draft, flag)
    if event.op == "chain" and len(event.sides) == 2:
        value = _of_relation(draft, event, with_families)
    elif event.op in ("chain", "and"):
        value = product(map(_flag, event.args if event.op == "and" else links(event)))
    elif event.op == "or":
        value = ONE - product(ONE - _flag(part) for part in event.args)
    else:
        value = ONE - _flag(negation(event)) if event.op == "exists" and with_families else None
    return value if value and draft.have(relation(flag, "==", value), partial(_by_cases, clerk)) else None


def _by_cases(clerk: Clerk, goal: Goal) -> Proof | None:
    """For an equation between indicators. Where one relation decides all the others, no search is needed."""
    flags = [atom.argument for atom in atoms(goal.conclusion) if atom.op == "ind"]

    def case(left: Goal) -> Proof | None:
        if left.conclusion is not goal.conclusion:
            return clerk(left)
        draft = Draft(left)
        for event in flags[1:]:
            any(clerk.apply(draft, "indicator", event, value, by=clerk.quickly) for value in (1, 0))
        return draft.close(clerk.quickly)

    is_simple = all(event.op == "chain" and len(event.sides) == 2 for event in flags)
    proof = attempt(goal, "decide", flags[0], by=case) if is_simple else None
    return proof or clerk.prover.prove(goal, Limits(spent=frozenset({"means", "induction"}), thrifty=True))


def _of_relation(draft: Draft, event: Term, with_families: bool) -> Term | None:
    left, right = event.sides
    if is_scalar(event):
        cases = (ONE, event), (ZERO, negation(event))
        return next((value for value, own in cases if is_evident(Goal(draft.goal.hypotheses, own))), None)
    if is_random(right) and not is_random(left):
        return _flag(relation(right, event.sign.translate(_TURNED), left))
    if left.op in ("max", "min", "maximum", "minimum") and event.sign[0] in "<>" and not is_random(right):
        is_any = (left.op[:3] == "max") == (event.sign[0] == ">")
        if not left.operator.binds:
            return _flag(call("or" if is_any else "and", *(relation(arg, event.sign, right) for arg in left.args)))
        if with_families and left.index not in right.free:
            each = relation(left.body, event.sign, right)
            return _flag(bind("exists" if is_any else "all", left.index, left.domain, each))
    return ONE - _flag(negation(event)) if event.sign in ("<", "<=", "!=") and is_random(event) else None


def _as_product(clerk: Clerk, draft: Draft, flag: Term) -> Term | None:
    event = flag.argument
    value = bind("prod", event.index, event.domain, _flag(event.body))
    fact = relation(flag, "==", value)

    def case(goal: Goal) -> Proof | None:
        if goal.conclusion is not fact:
            return clerk(goal)
        inner = Draft(goal)
        number = ONE if relation(flag, "==", ONE) in goal.hypotheses else ZERO
        shown = (_all_ones if number is ONE else _has_a_zero)(clerk, inner, event, value)
        return inner.close(clerk) if shown and clerk.chain(inner, flag, number, value) else None

    fits = clerk.define(draft, value) and draft.have(fact, lambda goal: attempt(goal, "decide", event, by=case))
    return value if fits else None


def _all_ones(clerk: Clerk, draft: Draft, event: Term, value: Term) -> bool:
    i, inner = under(draft, value)
    fits = clerk.apply(inner, "indicator", body_at(event, i), 1)
    fits = fits and clerk.keep_for_all(draft, i, value.domain, inner, relation(body_at(value, i), "==", ONE))
    return fits and clerk.apply(draft, "factorwise", (value,), "==", ())


def _has_a_zero(clerk: Clerk, draft: Draft, event: Term, value: Term) -> bool:
    i = new_index(draft, value)
    parts = aggregates.peel(Goal((), event), value, i)[-1].hypotheses[-1].right
    fits = clerk.apply(draft, "obtain", negation(event), i) and clerk.apply(draft, "indicator", body_at(event, i), 0)
    return (
        fits
        and clerk.apply(draft, "peel", value, i)
        and clerk.chain(draft, value, parts, put(parts, {body_at(value, i): ZERO}), ZERO)
    )
