"""Looking entries up wherever they stand, under binders too: append(h, x)[t] is h[t] or x, and prefix(h, n) is h.

`reduced` finds the simpler term, and `equal` follows the same path to prove that it has the same value.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal, defined, said_to_be_defined
from proofcheck.kernel.language.conditions import inside, negation
from proofcheck.kernel.language.operators import REAL
from proofcheck.kernel.language.terms import (
    ONE,
    ZERO,
    Term,
    bind,
    body_at,
    call,
    fresh_variable,
    is_binder,
    is_finite_aggregate,
    is_scalar,
    links,
    rational,
    rebuilt,
    relation,
    substitute,
    subterms,
    variable,
    written_out,
)
from proofcheck.kernel.language.tuples import lookups
from proofcheck.kernel.rules.aggregates import over
from proofcheck.prove.plans import EVIDENT, Draft, Plan, Solver, attempt, instance, is_evident
from proofcheck.prove.sums.prover import Limits, Prover, new_index
from proofcheck.prove.sums.scalars import already_known
from proofcheck.prove.sums.shapes import atoms, doubtful_parts
from proofcheck.symbolic.simplify import normal_form

from .members import BUILT, Known, add_entries, add_length, home_of, known_from, length_of


class Rewrite(NamedTuple):
    value: Term
    justify: Callable[[Prover, Draft], bool]  # adds facts from which the equation is evident


@lru_cache(maxsize=1 << 14)
def builds_a_tuple(term: Term) -> bool:
    return term.op in BUILT or any(map(builds_a_tuple, term.args))


def plainly_holds(condition: Term, known: Known) -> bool:
    return is_evident(Goal(known, _with_lengths(condition, known)))


def _with_lengths(term: Term, known: Known) -> Term:
    if term.op == "length":
        return length_of(term.argument, known) or term
    return rebuilt(term, (_with_lengths(arg, known) for arg in term.args))


# One step, at the top of a term


def _lookup(term: Term, known: Known) -> Rewrite | None:
    for needs, value in lookups(term):
        if all(plainly_holds(need, known) for need in needs):
            return Rewrite(value, partial(_add_for_lookup, term, needs, value))
    return None


def _add_for_lookup(term: Term, needs: list[Term], value: Term, prover: Prover, draft: Draft) -> bool:
    """All that the normal form asks before it looks the value up."""
    if not all(prover.define(draft, part) for part in doubtful_parts(term) + doubtful_parts(value)):
        return False
    if term.op == "at" and term.left.op == "append" and not add_length(prover, draft, term.left):
        return False
    return all(is_evident(Goal(draft.goal.hypotheses, need)) or draft.have(need, prover.plainly) for need in needs)


def _whole_prefix(term: Term, known: Known) -> Rewrite | None:
    """tuple(i in 1..n, h[i]) is h, if h has n entries."""
    whole = term.body.left if term.body.op == "at" and term.body.right is variable(term.index) else None
    if whole is None or term.index in whole.free or term.domain.lower is not ONE:
        return None
    home = home_of(whole, known)
    if home is None or not plainly_holds(relation(home.right, "==", term.domain.upper), known):
        return None
    spelled = bind("tuple", term.index, call("range", ONE, home.right), term.body)

    def justify(prover: Prover, draft: Draft) -> bool:
        same = relation(term, "==", spelled)
        return add_entries(prover, draft, whole) and (term is spelled or draft.have(same, partial(_by_parts, prover)))

    return Rewrite(whole, justify)


def _settled(term: Term) -> Rewrite | None:
    """An indicator of a relation between numbers."""
    condition = term.argument
    if condition.free or condition.op != "chain" or len(condition.sides) > 2 or not is_scalar(condition):
        return None
    for value, fact in ((1, condition), (0, negation(condition))):
        if plainly_holds(fact, ()):
            return Rewrite(rational(value), partial(_add_indicator, condition, value))
    return None


def _add_indicator(condition: Term, value: int, prover: Prover, draft: Draft) -> bool:
    return draft.apply("indicator", condition, value, by=prover.plainly)


def _no_terms(term: Term, known: Known) -> Rewrite | None:
    if not plainly_holds(relation(term.domain.upper, "<", term.domain.lower), known):
        return None
    return Rewrite(written_out(term.op, []), lambda prover, draft: draft.apply("unroll", term, 0, by=prover.plainly))


def _last_apart(term: Term, known: Known) -> Rewrite | None:
    """A sum or a product that runs up to an appended entry is split before it."""
    first, last = term.domain.args
    read = [part.left for part in subterms(term.body) if part.op == "at" and part.right is variable(term.index)]
    ends = [relation(call("length", whole), "==", last) for whole in read if whole.op == "append"]
    is_reached = any(plainly_holds(end, known) for end in ends) and plainly_holds(relation(first, "<=", last), known)
    if not is_reached and last is not first:
        return None
    parts = [body_at(term, last)] if last is first else [over(term, first, last - 1), body_at(term, last)]
    return Rewrite(
        written_out(term.op, parts), lambda prover, draft: draft.apply("peel", term, last, by=prover.plainly)
    )


def _step(term: Term, known: Known) -> Rewrite | None:
    if term.op == "add" and ZERO in term.args:  # as an appended 0 leaves
        return Rewrite(term.left if term.right is ZERO else term.right, lambda prover, draft: True)
    if term.op == "ind":
        return _settled(term)
    if term.op == "tuple":
        return _whole_prefix(term, known)
    if is_finite_aggregate(term) and term.domain.op == "range":
        return _no_terms(term, known) or _last_apart(term, known)
    return _lookup(term, known)


# Whole terms


@lru_cache(maxsize=1 << 12)
def reduced(term: Term, known: Known) -> Term:
    if not builds_a_tuple(term):
        return term
    inner = _parts_reduced(term, known)
    rewrite = _step(inner, known)
    return reduced(rewrite.value, known) if rewrite else inner


def _shortest(term: Term, known: Known) -> Term:
    """With n for n + 1 - 1, which would stand in the way under a binder."""
    return reduced(term, known) if builds_a_tuple(term) else min(term, normal_form(term), key=lambda way: way.size)


def _parts_reduced(term: Term, known: Known) -> Term:
    if term.op == "range":
        return rebuilt(term, (_shortest(end, known) for end in term.args))
    if term.op == "append":
        return call("append", reduced(term.left, known), _shortest(term.right, known))
    if not is_binder(term):
        return rebuilt(term, (reduced(arg, known) for arg in term.args))
    if term.op in ("limit", "derivative", "mapping", "conditional"):
        return term
    index = fresh_variable(term.index, term, *known)
    within = known + known_from([link for fact in inside(index, term.domain) for link in links(fact)])
    body = reduced(body_at(term, index), within)
    domain = _parts_reduced(term.domain, known) if term.domain.op == "range" else reduced(term.domain, known)
    return bind(term.op, term.index, domain, substitute(body, {index.name: variable(term.index)}))


def equal(prover: Prover, goal: Goal) -> Proof | None:
    """Prove `a == b`, where b is what a reduces to. Other goals go to the prover."""
    if goal.conclusion.op == "all":
        return attempt(goal, "fix", new_index(goal, goal.conclusion.index), by=partial(equal, prover))
    term, known = goal.conclusion.left, known_from(goal.hypotheses)
    if goal.conclusion.op != "chain" or goal.conclusion is defined(term) or reduced(term, known) is term:
        return prover.plainly(goal)
    inner = _parts_reduced(term, known)
    if (rewrite := _step(inner, known)) is None:
        return _by_parts(prover, goal)
    draft, stages = Draft(goal), [term, inner, rewrite.value, goal.conclusion.right]
    solvers = [partial(_by_parts, prover), partial(_justified, prover, rewrite), partial(equal, prover)]
    steps = [(relation(a, "==", b), by) for a, b, by in zip(stages, stages[1:], solvers) if a is not b]
    if len(steps) == 1:
        return steps[0][1](goal)
    if not all(draft.have(link, by) for link, by in steps):
        return None
    chain = Term("chain", (term, *(link.right for link, _ in steps)), ("==",) * len(steps))
    return draft.finish(Proof("transitive", (chain,)))


def _by_parts(prover: Prover, goal: Goal) -> Proof | None:
    return already_known(goal) or attempt(goal, "congruent", by=partial(equal, prover))


def _justified(prover: Prover, rewrite: Rewrite, goal: Goal) -> Proof | None:
    draft = Draft(goal)
    if not rewrite.justify(prover, draft):
        return None
    return draft.close(lambda left: EVIDENT if is_evident(left) else prover.plainly(left))


def by_reduction(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """Reduce the conclusion; or else the facts, such as an instance of a lemma."""
    if builds_a_tuple(draft.goal.conclusion) and (proof := by_reducing(prover, draft.goal, prover.within(limits))):
        return draft.finish(proof)
    for fact in draft.goal.hypotheses if not limits.under else ():
        if fact.op == "chain" and fact.left is not fact.right and builds_a_tuple(fact):
            _add_reduced(prover, draft, fact)
    return None


def by_reducing(prover: Prover, goal: Goal, by: Solver) -> Proof | None:
    """Prove a relation, a membership or that a term is an integer, for the reduced terms. None if they are the same."""
    conclusion, known = goal.conclusion, known_from(goal.hypotheses)
    values = [reduced(arg, known) if arg.sort == REAL else arg for arg in conclusion.args]
    return restated(goal, values, partial(equal, prover), by)


def _add_reduced(prover: Prover, draft: Draft, fact: Term) -> None:
    """Add what a relation among the hypotheses says of the reduced terms."""
    known = known_from(draft.goal.hypotheses)
    sides = {side: reduced(side, known) for side in fact.sides}

    def solve(goal: Goal) -> Proof | None:
        inner = Draft(goal)
        same = all(a is b or inner.have(relation(a, "==", b), partial(equal, prover)) for a, b in sides.items())
        return inner.close(prover.scalar) if same else None

    draft.have(rebuilt(fact, map(sides.__getitem__, fact.sides)), solve)


def restated(goal: Goal, values: Sequence[Term], same: Solver, by: Solver) -> Proof | None:
    """Prove that the conclusion's terms have these values, and then the conclusion for the values."""
    old, new, draft = goal.conclusion, rebuilt(goal.conclusion, values), Draft(goal)
    changed = {a: b for a, b in zip(old.args, values) if a is not b}
    if not changed or not all(draft.have(relation(a, "==", b), same) for a, b in changed.items()):
        return None
    if (proof := by(Goal(goal.hypotheses, new))) is None:
        return None
    draft.follow(Plan("have", (new,), (Proof("weaken", (goal.hypotheses,), (proof,)), None)), by)
    return draft.close(partial(_by_substitution, values))


def _by_substitution(values: Sequence[Term], goal: Goal) -> Proof | None:
    """Equals stand for equals in a condition, as they do for variables."""
    olds, news = list(goal.conclusion.args), list(values)
    names: dict[str, Term] = {}
    for place in [place for place, value in enumerate(values) if value is not olds[place]]:
        for side in (olds, news):
            name = fresh_variable("v", goal.conclusion, *values, *map(variable, names))
            names[name.name], side[place] = side[place], name
    equations = [relation(old, "==", new) for old, new in zip(olds, news) if old is not new]
    general, proof = Goal((*equations, rebuilt(goal.conclusion, news)), rebuilt(goal.conclusion, olds)), EVIDENT
    for equation in reversed(equations):
        proof = Proof("eliminate", equation.sides, (EVIDENT, proof))
    return Draft(goal, instance(general, names)).close(lambda left: proof if left == general else already_known(left))


def add_definedness(prover: Prover, draft: Draft) -> None:
    """An entry is defined once the tuples and sums in its indices are."""
    conclusion = draft.goal.conclusion
    for atom in atoms(conclusion) if builds_a_tuple(conclusion) or said_to_be_defined(conclusion) else ():
        parts = doubtful_parts(atom)
        if parts and atom not in parts and all(prover.define(draft, part) for part in parts):
            draft.have(defined(atom), lambda goal: EVIDENT if is_evident(goal) else None)
