"""Conclusions that are not relations, and reasoning by cases: on indicators, on `or`, and on what `exists`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import islice

from proofcheck.kernel.algebra.normal import opaque_form
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal, defined
from proofcheck.kernel.language.conditions import negation
from proofcheck.kernel.language.terms import (
    ONE,
    TRUE,
    ZERO,
    Term,
    bind,
    body_at,
    call,
    is_binder,
    is_scalar,
    links,
    relation,
    subterms,
)
from proofcheck.kernel.rules.extrema import SIDE
from proofcheck.prove.plans import EVIDENT, Draft, Solver, attempt, is_evident
from proofcheck.symbolic.simplify import normal_form

from .facts import Fact, candidates, innermost, is_size
from .prover import PLAIN, Limits, Prover, new_index
from .scalars import already_known
from .shapes import aggregates_in, atoms, canonical_atoms, families_in, isolated

MAX_SPLITS = 12  # along one branch
MAX_WITNESSES = 8
CONNECTIVES = ("and", "or", "implies")


# Conclusions


def by_offer(prover: Prover, goal: Goal, limits: Limits) -> Proof | None:
    """The conclusion is an instance of a hypothesis."""
    for fact in prover.offers(goal):
        draft = prover.draft(goal)
        if opaque_form(fact.term) is opaque_form(goal.conclusion) and prover.take(draft, fact):
            return draft.close(already_known)
    return None


def disjunction(prover: Prover, goal: Goal, limits: Limits) -> Proof | None:
    """One part holds throughout; or else one holds wherever the others fail."""
    parts = goal.conclusion.args
    stated = [place for place, part in enumerate(parts) if _is_given(goal, part)]
    for place in stated or range(len(parts)):
        if proof := attempt(goal, "choose", place, by=prover.plainly):
            return proof
    if limits == PLAIN:
        return None
    for last in sorted(range(len(parts)), key=lambda place: -parts[place].size)[:2]:
        draft = prover.draft(goal)
        for place in (place for place in range(len(parts)) if place != last):
            draft.apply("decide", parts[place], by=partial(_chosen, prover, goal.conclusion, place))
        if proof := draft.close(partial(_choosing, last, prover.within(limits))):
            return proof
    return None


def _choosing(place: int, by: Solver, goal: Goal) -> Proof | None:
    return attempt(goal, "choose", place, by=by)


def _chosen(prover: Prover, claim: Term, place: int, goal: Goal) -> Proof | None:
    return _choosing(place, prover.plainly, goal) if goal.conclusion is claim else prover.pointwise(goal)


def existence(prover: Prover, goal: Goal, limits: Limits) -> Proof | None:
    """Try the members that the goal speaks of."""
    members = list(islice(candidates(goal, goal.conclusion), MAX_WITNESSES))
    if proof := _attained(prover, goal):
        return proof
    for each in dict.fromkeys([PLAIN, limits.aside("induction") if limits != PLAIN else PLAIN]):
        for member in members:
            if proof := attempt(goal, "exhibit", member, by=prover.within(each)):
                return proof
    return None


def _exhibiting(member: Term, by: Solver, goal: Goal) -> Proof | None:
    return attempt(goal, "exhibit", member, by=by)


def _attained(prover: Prover, goal: Goal) -> Proof | None:
    """Exhibit the member that attains a finite extremum that the conclusion names."""
    claim = goal.conclusion
    named = [term for term in aggregates_in(claim.body) if term.op in SIDE and claim.index not in term.free]
    for term in named:
        draft = prover.draft(goal)
        if prover.define(draft, term) and draft.apply("attained", term, None, by=prover.plainly):
            k = new_index(draft.goal, claim.index)
            draft.apply("obtain", draft.goal.hypotheses[-1], k, by=prover.plainly)
            if proof := draft.close(partial(_exhibiting, k, prover.pointwise)):
                return proof
    return None


def by_logic(prover: Prover, goal: Goal, limits: Limits) -> Proof | None:
    """For a conclusion that is no relation. The hypotheses may have to be taken case by case."""
    shapes = {"or": [disjunction], "exists": [existence]}.get(goal.conclusion.op, [])
    for each in dict.fromkeys([PLAIN, limits]):
        if each != PLAIN and "logic" not in each.spent and (proof := _in_cases(prover, goal, each)):
            return proof
        if proof := next(filter(None, (method(prover, goal, each) for method in (by_offer, *shapes))), None):
            return proof
    return None


def contradiction(prover: Prover, goal: Goal, condition: Term, by: Solver) -> Proof | None:
    """Any conclusion follows if the condition both holds and fails, for then its indicator is both 1 and 0."""
    draft, values = prover.draft(goal), tuple(relation(call("ind", condition), "==", value) for value in (ZERO, ONE))
    if all(draft.apply("indicator", condition, value, by=by) for value in (0, 1)):
        return draft.finish(Proof("weaken", (values,), (EVIDENT,)))
    return None


# Indicators


def define_indicator(prover: Prover, draft: Draft, term: Term) -> bool:
    if term.op != "ind":
        return False
    decided = draft.have(defined(term), lambda goal: attempt(goal, "decide", term.argument, by=prover.pointwise))
    return decided or settle(prover, draft, term.argument)


def settle(prover: Prover, draft: Draft, condition: Term) -> bool:
    """Add the value of the condition's indicator, if the hypotheses plainly give it."""
    known = _truth(draft.goal, condition)
    values = (1, 0) if known is None else (int(known),)
    return any(draft.apply("indicator", condition, value, by=prover.plainly) for value in values)


def _is_given(goal: Goal, condition: Term) -> bool:
    return all(link in goal.hypotheses for link in links(condition))


def _parts(condition: Term) -> tuple[Term, ...]:
    """Of a connective. An implication is read as an `or`."""
    if condition.op == "implies":
        return negation(condition.guard), condition.consequence
    return condition.args if condition.op in CONNECTIVES else tuple(links(condition))


def _is_compound(condition: Term) -> bool:
    return condition.op in CONNECTIVES or condition.op == "chain" and len(condition.sides) > 2


def _truth(goal: Goal, condition: Term) -> bool | None:
    """As far as it follows from the cases that have been taken, by truth tables."""
    if _is_given(goal, condition):
        return True
    if not _is_compound(condition):
        return False if _is_given(goal, negation(condition)) else None
    values, decisive = [_truth(goal, part) for part in _parts(condition)], condition.op in ("or", "implies")
    return decisive if decisive in values else None if None in values else not decisive


def _open_part(goal: Goal, condition: Term) -> Term:
    """The first of its simple conditions on which its truth still depends."""
    while _is_compound(condition):
        condition = next(part for part in _parts(condition) if _truth(goal, part) is None)
    return condition


def _unvalued(goal: Goal, *terms: Term) -> list[Term]:
    """The conditions of the indicators whose values are not among the hypotheses."""
    flags = dict.fromkeys(atom for term in terms for atom in atoms(term) if atom.op == "ind")
    return [f.argument for f in flags if not any(relation(f, "==", v) in goal.hypotheses for v in (ZERO, ONE))]


# Cases


def _has_logic(goal: Goal) -> bool:
    """Most goals have none, and are not kept waiting."""
    for term in (goal.conclusion, *goal.hypotheses):
        inner = innermost(term)
        if inner.op in ("or", "exists", "and", "not") or any(atom.op == "ind" for atom in atoms(inner)):
            return True
    return any(_guard(goal, h) for h in goal.hypotheses)


def _guard(goal: Goal, clause: Term) -> Term | None:
    """The guard of an implication, if it may well be true in one case and false in another."""
    while clause.op == "all":
        clause = clause.body
    if clause.op != "implies" or clause.guard.op not in ("chain", "and", "or"):
        return None
    parts = atoms(clause.guard)
    is_routine = all(is_size(goal, atom) for atom in parts) and clause.consequence.op == "implies"
    return None if is_routine or aggregates_in(clause.guard) else clause.guard


def _bearing(prover: Prover, goal: Goal, limits: Limits, assumed: tuple[Term, ...]) -> list[Fact]:
    """The offers that share an unknown with the conclusion or with a case, or with an offer that does."""
    facts = [fact for fact in prover.offers(goal, assumed) if limits.works_on(fact.term) and not fact.only_defines]
    reach = _unknowns(goal, goal.conclusion, *assumed)
    found: dict[Fact, None] = {}
    for _ in range(2):
        found |= dict.fromkeys(fact for fact in facts if not reach or _unknowns(goal, fact.term) & reach)
        reach |= _unknowns(goal, *(fact.term for fact in found))
    stated = [fact for fact in facts if fact.source is None and fact.term.op in ("or", "exists")]
    return list(found | dict.fromkeys(stated))


def _unknowns(goal: Goal, *terms: Term) -> set[Term | str]:
    names = {atom for term in terms for atom in canonical_atoms(term) if not is_size(goal, atom)}
    return {*names, *(name for term in terms for name in families_in(term))}


def _is_used(goal: Goal, fact: Term) -> bool:
    """Whether a case of this `or` has been taken, or a member been obtained from this `exists`."""
    if fact.op == "or":
        return any(_truth(goal, part) for part in fact.args)
    members = dict.fromkeys(atom for h in goal.hypotheses if not is_binder(h) for atom in atoms(h) if not atom.args)
    return any(_is_given(goal, body_at(fact, member)) for member in members)


def _edge(prover: Prover, goal: Goal, about: tuple[Term, ...] = ()) -> Term | None:
    """That an index lies just outside the range of a clause which speaks of it, if it may or may not."""
    sizes = tuple(h for h in goal.hypotheses if h.op in ("chain", "integer") and h.size < 12 and is_scalar(h))
    for offer in prover.offers(goal, about):
        clause = offer.source.term if offer.source and offer.values else TRUE
        if clause.op == "all" and clause.domain.op in ("range", "onwards") and families_in(offer.term):
            for end, side in zip(clause.domain.args, (-1, 1)):
                excess = normal_form((offer.values[0] - end) * side)
                names = [atom for atom in atoms(offer.values[0]) if atom.op == "variable"]
                is_near, *is_decided = (is_evident(Goal(sizes, relation(excess, *test))) for test in _EDGE_TESTS)
                if is_near and not any(is_decided) and names and (value := isolated(excess, names[0], ONE)):
                    edge = relation(names[0], "==", normal_form(value))
                    if _truth(goal, edge) is None:
                        return edge
    return None


_EDGE_TESTS = (("<=", ONE), ("<=", ZERO), (">=", ONE))


class _Cases:
    """A tree of cases. Each node tries scalar reasoning, and only a leaf gets the whole search."""

    def __init__(self, prover: Prover, conclusion: Term, limits: Limits, at_edges: bool = False) -> None:
        self.prover, self.conclusion, self.limits, self.at_edges = prover, conclusion, limits, at_edges

    def solve(self, goal: Goal, start: Goal, depth: int = 0) -> Proof | None:
        prover = self.prover
        if goal.conclusion is not self.conclusion:  # what a rule asks besides its cases
            return prover.pointwise(goal)
        if depth and (proof := prover.plainly(goal)):
            return proof
        assumed = tuple(h for h in goal.hypotheses if h not in start.hypotheses)
        draft = prover.draft(goal)
        for rule, *arguments in self._splits(draft, assumed) if depth < MAX_SPLITS and not prover.exhausted else ():
            if draft.goal != goal and (proof := draft.close(prover.plainly)):
                return proof
            below = partial(self.solve, start=start, depth=depth + 1)
            return draft.close(lambda left: attempt(left, rule, *arguments, by=below))  # noqa: B023
        if draft.goal == start:
            return None
        return draft.close(prover.plainly) or draft.close(partial(self._leaf, assumed=assumed))

    def _splits(self, draft: Draft, assumed: tuple[Term, ...]) -> Iterator[tuple[str, Term] | tuple[str, Term, Term]]:
        """Rules to go on with, the best first. What needs no cases is added to the draft on the way."""
        for fact in assumed:
            if fact.op == "exists" and not _is_used(draft.goal, fact):
                yield "obtain", fact, new_index(draft.goal, fact.index)
        yield from self._decisions(draft, _unvalued(draft.goal, self.conclusion))
        for offer in _bearing(self.prover, draft.goal, self.limits, assumed):
            fact = offer.term
            if fact.op in ("or", "exists") and not _is_used(draft.goal, fact) and self.prover.take(draft, offer):
                yield ("either", fact) if fact.op == "or" else ("obtain", fact, new_index(draft.goal, fact.index))
            elif fact.op == "chain" and (conditions := _unvalued(draft.goal, fact)) and self.prover.take(draft, offer):
                yield from self._decisions(draft, conditions)
            elif offer.source and _guard(draft.goal, offer.source.term) and self._is_wanted(draft.goal, fact):
                yield from self._decisions(draft, offer.guards[:1])
        is_early = self.at_edges and len(assumed) <= 2  # one edge may lead to the next for ever
        if (is_early or assumed and not self.at_edges) and (edge := _edge(self.prover, draft.goal, assumed)):
            yield "decide", edge

    def _is_wanted(self, goal: Goal, fact: Term) -> bool:
        """A guard is worth a split only for what speaks of the conclusion's own unknowns."""
        shared = canonical_atoms(fact) & canonical_atoms(self.conclusion)
        return fact not in goal.hypotheses and any(not is_size(goal, atom) for atom in shared)

    def _decisions(self, draft: Draft, conditions: list[Term]) -> Iterator[tuple[str, Term]]:
        """Quantifiers come first, since the members that they give may settle the rest."""
        for condition in sorted(conditions, key=lambda c: not any(p.op in ("all", "exists") for p in subterms(c))):
            while _truth(draft.goal, condition) is None:
                part = _open_part(draft.goal, condition)
                if not any(draft.have(each, self.prover.plainly) for each in (part, negation(part))):
                    yield "decide", part
            settle(self.prover, draft, condition)

    def _leaf(self, goal: Goal, assumed: tuple[Term, ...]) -> Proof | None:
        """The case may also be impossible."""
        prover, whole = self.prover, self.prover.within(self.limits.aside("logic", "induction"))
        taken = [c for c in reversed(assumed) if c.op in ("chain", "all", "not") and not _is_value(c)][:MAX_SPLITS]
        refutations = (contradiction(prover, goal, condition, prover.plainly) for condition in taken)
        if proof := next(filter(None, refutations), None) or prover.prove(goal, self.limits.without("logic")):
            return proof
        hard = (contradiction(prover, goal, c, whole) for c in taken if c.op == "all" or aggregates_in(c))
        return next(filter(None, hard), None) or self._by_counts(goal, assumed)

    def _by_counts(self, goal: Goal, assumed: tuple[Term, ...]) -> Proof | None:
        """A sum of indicators has a term that is 1, or else none of their conditions holds."""
        for term in aggregates_in(self.conclusion):
            if term.op == "sum" and term.body.op == "ind":
                some = bind("exists", term.index, term.domain, term.body.argument)
                if _truth(goal, some) is None and any(aggregates_in(c) for c in assumed if c.op == "chain"):
                    start = Goal(tuple(h for h in goal.hypotheses if h not in assumed), goal.conclusion)
                    return attempt(goal, "decide", some, by=partial(self.solve, start=start, depth=1))
        return None


def _is_value(link: Term) -> bool:
    return link.op == "chain" and link.left.op == "ind" and link.sign == "=="


def _in_cases(prover: Prover, goal: Goal, limits: Limits) -> Proof | None:
    return _Cases(prover, goal.conclusion, limits).solve(goal, goal) if _has_logic(goal) else None


def _comes_first(goal: Goal, limits: Limits) -> bool:
    """Cases would repeat the work on the conclusion's sums, so they wait unless it has indicators of its own."""
    has_sums = any(map(limits.works_on, aggregates_in(goal.conclusion)))
    return not has_sums or bool(_unvalued(goal, goal.conclusion))


def by_cases_first(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    return draft.close(partial(_in_cases, prover, limits=limits)) if _comes_first(draft.goal, limits) else None


def by_edges(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """A recurrence often starts one step late, or ends one step early."""
    goal = draft.goal
    is_local = families_in(goal.conclusion) and not any(map(limits.works_on, aggregates_in(goal.conclusion)))
    if not is_local or not _edge(prover, goal):
        return None
    return draft.close(partial(_Cases(prover, goal.conclusion, limits.without("edges"), True).solve, start=goal))


def by_cases_last(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    return None if _comes_first(draft.goal, limits) else draft.close(partial(_in_cases, prover, limits=limits))
