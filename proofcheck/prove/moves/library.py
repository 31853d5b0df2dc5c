"""Automatic use of proved lemmas: find instances whose special terms occur in the claim."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from proofcheck.kernel.algebra.signs import NULL, difference
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Argument
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import (
    EXTENDED,
    Statement,
    Term,
    fresh_variable,
    is_scalar,
    links,
    relation,
    substitute,
    subterms,
)
from proofcheck.prove.goal_state import GoalState
from proofcheck.prove.library import SPECIAL
from proofcheck.prove.plans import Move, Plan, have, keep, pairs
from proofcheck.symbolic.solve import solve

from .abstraction import forget, is_call, replaced
from .bounding import use_fact
from .disguises import coins, divergences, mixtures, softpluses


def _match(pattern: Term, term: Term, values: dict[str, Term]) -> bool:
    if pattern.op == "variable":
        return values.setdefault(pattern.name, term) is term
    same = (pattern.op, pattern.label, len(pattern.args)) == (term.op, term.label, len(term.args))
    return same and all(_match(p, t, values) for p, t in zip(pattern.args, term.args))


@lru_cache(maxsize=1 << 9)
def _patterns(lemma: Statement) -> list[Term]:
    """Those that hold all its variables, of: its first sum with a call, its calls, its sides, a bound on a call."""
    if EXTENDED in lemma.conditions or not is_scalar(lemma.claim):
        return []
    calls = [part for part in subterms(lemma.claim) if is_call(part)]
    whole = [part for part in subterms(lemma.claim) if part.free == lemma.free and part.op == "add"]
    patterns = [
        *[part for part in whole if any(map(is_call, subterms(part)))][:1],
        *sorted(calls, key=lambda part: -len(part.free))[:2],
        *(side for side in lemma.claim.sides if side.size > 4),
        *(link for link in lemma.conditions if link.op == "chain" and link.left.op in SPECIAL),
    ]
    return [pattern for pattern in dict.fromkeys(patterns) if pattern.free == lemma.free]


def instances(lemma: Statement, terms: list[Term]) -> Iterator[dict[str, Term]]:
    """Values of the lemma's variables that make one of its patterns occur among the terms."""
    for pattern in _patterns(lemma):
        for term in terms:
            values: dict[str, Term] = {}
            if term.op == pattern.op and _match(pattern, term, values):
                yield values


def _seems_true(state: GoalState, link: Term) -> bool:
    if link.signs == ("!=",):
        return bool(state.sampled_sign(difference(link)[0]))
    return link.op == "integer" or link.op == "chain" and not state.samples.failures(link)


def _applicable(state: GoalState, terms: list[Term]) -> Iterator[tuple[tuple[Argument, ...], list[Term]]]:
    """The arguments of each lemma step whose conditions seem to hold, and the links that it gives."""
    for name, lemma in state.search.lemmas.items():
        for chosen, values in {pairs(values): values for values in instances(lemma, terms)}.items():
            conditions = [substitute(link, values) for condition in lemma.conditions for link in links(condition)]
            if all(_seems_true(state, condition) for condition in conditions):
                yield (name, chosen), links(substitute(lemma.claim, values))


def lemma_abstractions(state: GoalState) -> Iterator[Move]:
    """Know nothing of a special function's value but what one lemma says of it. The plainer the bound, the better."""
    calls = [part for part in subterms(state.goal.conclusion, *state.hypotheses) if part.op in SPECIAL and part.free]
    if (key := (state.goal.conclusion, *calls)) in state.search.abstracted:
        return  # a case of a goal to which this was offered
    state.search.abstracted.add(key)
    yield from _inversions(state)
    roots = [part for part in subterms(state.goal.conclusion) if part.op == "sqrt"]
    bounds = [relation(part, "<=", part) for part in subterms(*roots) if part in calls]  # for lemmas that invert it
    for arguments, facts in _applicable(state, calls + bounds):
        named = [part for part in subterms(*facts) if part in calls]
        others = [part for part in subterms(*facts) if is_call(part) and part not in named]
        if all(part.op not in SPECIAL for part in others):
            state.search.spend(0.2)
            with suppress(Rejected):
                if plan := forget(state, state.goal.assuming(*facts), named):
                    worth = -8 if bounds and len(facts) > 1 else 2 * len(others) - 3 + facts[0].size / 10
                    yield Move(Plan("lemma", arguments, (plan,)), weight=worth)


def lemma_moves(state: GoalState) -> Iterator[Move]:
    """Subtract a lemma whose pattern is in the statement and has not yet left the goal, or is there in disguise."""
    parts = [part for part in subterms(*state.search.originals) if part.free]
    terms = [part for part in parts if part.free <= state.goal.conclusion.free and _is_still_there(state, part)]
    disguised: list[Term] = []
    with suppress(Rejected):
        disguised += [*coins(state), *mixtures(state), *softpluses(state)]
        disguised += () if any(term.op == "kl" for term in terms) else divergences(state)
    yield from _subtracted(state, [term for term in terms if term not in disguised])
    yield from (move._replace(bias=move.bias - 10) for move in _subtracted(state, disguised))  # no chance likeness


def _subtracted(state: GoalState, terms: list[Term]) -> Iterator[Move]:
    for arguments, facts in _applicable(state, terms) if terms else ():
        for link in facts:
            with suppress(Rejected):
                gap, allowed = difference(link)
                if len(fact := state.context.normal(gap).top):
                    yield from use_fact(state, fact, Plan("lemma", arguments), allowed == NULL)


def _is_still_there(state: GoalState, term: Term) -> bool:
    """Whether the goal has the atoms that a function call stands for."""
    if not is_call(term) or not state.can_read(term):
        return True
    own = {atom for atom, _ in state.poly.generators}
    atoms = [atom for atom, _ in state.context.normal(term).top.generators if atom.term.args and not atom.constant]
    return all(atom in own for atom in atoms)


def _inversions(state: GoalState) -> Iterator[Move]:
    """From a hypothesis such as n*kl(p, q) <= L, keep only what a lemma concludes from kl(p, q) <= c."""
    for link in (h for h in state.hypotheses if h.op == "chain" and h.sign in ("<", "<=", ">", ">=")):
        calls = [part for part in subterms(link) if part.op in SPECIAL and part.free]
        if len(calls) == 1 and (bound := _upper_bound(state, link, calls[0])) is not None:
            given = relation(calls[0], "<=", bound)
            for name, lemma in state.search.lemmas.items():
                for condition in (it for it in lemma.conditions if it.op == "chain" and it.left.op == calls[0].op):
                    values: dict[str, Term] = {}
                    if _match(condition, given, values) and values.keys() == lemma.free:
                        yield from _in_place_of(state, link, name, values, bound)


def _upper_bound(state: GoalState, link: Term, function: Term) -> Term | None:
    t = fresh_variable("t", link)
    solutions = solve(replaced(difference(link)[0], function, t), t.name, 1)
    return solutions[0].value if len(solutions) == 1 and state.sampled_sign(solutions[0].direction) == -1 else None


def _in_place_of(state: GoalState, link: Term, name: str, values: dict[str, Term], bound: Term) -> Iterator[Move]:
    lemma, sign = state.search.lemmas[name], relation(bound, ">=", 0)
    if all(_seems_true(state, substitute(it, values)) for condition in lemma.conditions for it in links(condition)):
        for fact in links(substitute(lemma.claim, values)):
            rest = Goal(state.without(link), state.goal.conclusion).assuming(sign, fact)
            if not state.search.seems_false(rest):
                cited = Plan("lemma", (name, pairs(values)), (keep(rest.hypotheses),))
                yield Move(have([sign], cited), weight=-14, doubtful=True)
