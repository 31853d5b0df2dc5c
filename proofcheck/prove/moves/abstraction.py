"""Moves that turn a subterm into a variable, forgetting all but a few facts about it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

from proofcheck.kernel.algebra.signs import SPELLED, difference
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import (
    Term,
    call,
    fresh,
    is_opaque,
    relation,
    subterms,
    variable,
)
from proofcheck.prove.goal_state import GoalState, names_of
from proofcheck.prove.plans import Move, Plan, instance, keep
from proofcheck.prove.weights import own_weight

MIN_REPEATED = 8  # the size of a repeated term that may be worth a name


def is_call(term: Term) -> bool:
    """Whether it is a function that a claim may name, of something that varies."""
    return term.operator.is_function and term.operator.in_claims and bool(term.free)


def replaced(term: Term, old: Term, new: Term) -> Term:
    if term is old:
        return new
    if not old.free <= term.free:
        return term
    return Term(term.op, tuple(replaced(arg, old, new) for arg in term.args), term.label)


def _generalised(goal: Goal, terms: Sequence[Term]) -> tuple[Goal, dict[str, Term]]:
    taken, values = names_of(goal), dict[str, Term]()
    for term in terms:
        t = variable(fresh("t", taken | values.keys()))
        goal = Goal(tuple(replaced(h, term, t) for h in goal.hypotheses), replaced(goal.conclusion, term, t))
        values[t.name] = term
    return goal, values


def name_opaque_terms(state: GoalState) -> Plan | None:
    """To scalar rules a family's entry or a sum is one more unknown."""
    scalar = [h for h in state.hypotheses if h.op in ("chain", "integer")]
    parts = list(subterms(*scalar, state.goal.conclusion))
    if not any(map(is_opaque, parts)):
        return keep(scalar) if len(scalar) < len(state.hypotheses) else None
    taken, names, values = {part.name for part in parts if part.op == "variable"}, dict[Term, str](), dict[str, Term]()

    def named(term: Term) -> Term:
        if not is_opaque(term):
            return Term(term.op, tuple(map(named, term.args)), term.label)
        if (key := state.context.normal(term).term) not in names:
            names[key] = fresh("w", taken | values.keys())
            values[names[key]] = term
        return variable(names[key])

    conclusion, hypotheses = named(state.goal.conclusion), []
    for hypothesis in scalar:
        with suppress(Rejected):
            hypotheses.append(named(hypothesis))
    return instance(Goal(tuple(hypotheses), conclusion), values)


def forget(state: GoalState, goal: Goal, terms: Sequence[Term]) -> Plan | None:
    """The goal with some terms as plain variables, with their signs if need be, provided that it still seems true."""
    bare, values = _generalised(goal, terms)
    signs = [relation(variable(name), ">=", 0) for name, term in values.items() if state.sampled_sign(term) == 1]
    for general in dict.fromkeys([bare, bare.assuming(*signs)]):
        share = state.search.samples(general.hypotheses).finite_share(difference(general.conclusion)[0])
        if share > 0.9 and not state.search.seems_false(general):
            return instance(general, values)
    return None


def abstractions(state: GoalState) -> Iterator[Move]:
    """Terms that the kernel would open case by case are often mere passengers."""
    links = [state.goal.conclusion, *(h for h in state.hypotheses if h.op == "chain")]
    hard = [part for part in subterms(*links) if is_call(part) and not state.can_read(part)]
    beneath = {part: [other for other in subterms(*part.args) if other in hard] for part in hard}
    outer = [part for part in hard if not any(part in others for others in beneath.values())]
    inner = [part for part in hard if not beneath[part]]
    divergences = [part for part in inner if part.op in ("kl", "h", "rel_entr")]
    for chosen in dict.fromkeys(tuple(terms) for terms in (outer, inner, divergences) if terms):
        if plan := forget(state, state.goal, chosen):
            yield Move(plan, weight=-12)
            return


def _repeated(links: list[Term]) -> list[Term]:
    """The largest parts of the first link that are written more than once, in it or in the others."""
    uses = Counter(arg for part in subterms(*links) for arg in part.args)

    def largest(term: Term) -> list[Term]:
        if term.size < MIN_REPEATED or not term.free:
            return []
        return [term] if uses[term] > 1 else [part for arg in term.args for part in largest(arg)]

    return list(dict.fromkeys(part for side in links[0].sides for part in largest(side)))


def repetitions(state: GoalState) -> Iterator[Move]:
    """A step in a derivation often treats a long term as a whole, as 1 + A <= exp(A) does."""
    conclusion = state.goal.conclusion
    parts = _repeated([conclusion, *(h for h in state.hypotheses if h.op == "chain")])
    if parts and conclusion.left is not conclusion.right and (plan := forget(state, state.goal, parts)):
        yield Move(plan, weight=-12)


def floors(state: GoalState) -> Iterator[Move]:
    """A floor is an integer within 1 of its argument."""
    spelled = {c.link: relation(c.poly.term, SPELLED[c.allowed], 0) for c in state.constraints}
    for part in subterms(state.goal.conclusion, *spelled.values()):
        if part.op == "floor":
            links = [normal if part in set(subterms(normal)) else link for link, normal in spelled.items()]
            facts = [call("integer", part), relation(part.argument - 1, "<", part), relation(part, "<=", part.argument)]
            whole = [h for h in state.hypotheses if h.op == "integer"]
            goal = Goal((), state.goal.conclusion).assuming(*whole, *links, *facts)
            yield Move(instance(*_generalised(goal, [part])), weight=own_weight(state) - 10)
            return
