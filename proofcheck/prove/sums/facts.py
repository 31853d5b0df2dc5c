"""What the hypotheses offer a goal: themselves, their instances, and the domains of the sums that they mention.

An offer costs nothing until it is taken up, so a proof holds only the instances that it needs.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from proofcheck.kernel.evidence import Argument
from proofcheck.kernel.goals import Goal, defined
from proofcheck.kernel.language.conditions import always_defined, for_all, inside, well_formed
from proofcheck.kernel.language.terms import (
    Term,
    body_at,
    fresh,
    is_aggregate,
    is_binder,
    links,
    variable,
)
from proofcheck.prove.plans import Draft, Solver
from proofcheck.symbolic.simplify import normal_form

from .shapes import aggregates_in, canonical_atoms, families_in

MAX_INSTANCES = 24  # of one hypothesis
Place = tuple[str, int]  # a family, and the position of one of its indices


class Fact(NamedTuple):
    term: Term
    source: Fact | None = None  # None for a hypothesis
    rule: str = "specialise"
    arguments: tuple[Argument, ...] = ()

    def take(self, draft: Draft, by: Solver) -> bool:
        """Make it a hypothesis."""
        if self.term in draft.goal.hypotheses:
            return True
        trial = draft.fork()
        if self.source is None or not (self.source.take(trial, by) and trial.apply(self.rule, *self.arguments, by=by)):
            return False
        draft.adopt(trial)
        return True

    @property
    def only_defines(self) -> bool:
        return self.term.op == "chain" and self.term.left is self.term.right


@lru_cache(maxsize=1 << 14)
def indices_in(term: Term) -> tuple[tuple[Place, Term], ...]:
    """The indices of entries and spaces, and the ends of sums, that hold no index bound within the term."""
    found = [pair for arg in term.args for pair in indices_in(arg)]
    if is_binder(term):
        found = [*indices_in(term.domain), *(p for p in indices_in(term.body) if term.index not in p[1].free)]
        if is_aggregate(term) and term.domain.op == "range":
            name = f"{term.op} of " + " ".join(sorted(families_in(term.body)))
            found += [((name, position), end) for position, end in enumerate(term.domain.args) if end.free]
    elif term.op in ("entry", "space"):
        found += [((term.name, position), index) for position, index in enumerate(term.indices)]
    return tuple(dict.fromkeys(found))


@lru_cache(maxsize=1 << 10)
def _opened(clause: Term) -> tuple[list[tuple[Term, Term]], Term]:
    """The indices of a clause, under names of their own, with their domains; and its innermost condition."""
    bound: list[tuple[Term, Term]] = []
    while clause.op in ("all", "implies"):
        if clause.op == "all":
            bound.append((variable(fresh("bound", clause.free) + "_" * len(bound)), clause.domain))
        clause = body_at(clause, bound[-1][0]) if clause.op == "all" else clause.consequence
    return bound, clause


def innermost(clause: Term) -> Term:
    return _opened(clause)[1]


def _choices(clause: Term, seen: Collection[tuple[Place, Term]], goal: Goal) -> Iterator[tuple[Term, ...]]:
    """Values of the clause's indices that make it speak of entries that the goal speaks of."""
    bound, condition = _opened(clause)
    names, options, matched = {index.name for index, _ in bound}, [], False
    for index, domain in bound:
        values = []
        for place, pattern in indices_in(condition):
            if index.name in pattern.free and not (offset := normal_form(pattern - index)).free & names:
                values += [
                    value if pattern is index else normal_form(value - offset) for at, value in seen if at == place
                ]
        matched |= bool(values)
        options.append(list(dict.fromkeys(values)) or _members(goal, domain))
    if matched or not families_in(condition) or not bound:
        yield from islice(product(*options), MAX_INSTANCES)
    elif (
        len(bound) == 1 and bound[0][1].op == "range" and all(a.op != "entry" for a in canonical_atoms(goal.conclusion))
    ):
        shared = canonical_atoms(condition) & canonical_atoms(
            goal.conclusion
        )  # any one member may say something about a parameter
        yield from [(bound[0][1].lower,)] if any(not is_size(goal, atom) for atom in shared) else []


def _members(goal: Goal, domain: Term) -> list[Term]:
    declared = [h.args[0] for h in goal.hypotheses if h.op in ("member", "integer") and domain.op != "reals"]
    return [value for value in declared if all(need in goal.hypotheses for need in inside(value, domain))]


def _instances(clause: Fact, values: tuple[Term, ...]) -> Iterator[Fact]:
    term, remaining = clause.term, list(values)
    while term.op == "implies" or remaining:
        term = term.consequence if term.op == "implies" else body_at(term, remaining.pop(0))
    return (Fact(link, clause, "specialise", (clause.term, values)) for link in links(term))


def _domains(fact: Fact) -> Iterator[Fact]:
    for term in [fact.term] if fact.term.op == "all" else aggregates_in(fact.term) if fact.term.op == "chain" else []:
        domain, body = term.args
        implied = well_formed(domain)
        if term.op != "all" and not always_defined(body):
            implied.append(for_all(term.index, domain, defined(body)))
        yield from (Fact(condition, fact, "domains", (term,)) for condition in implied)


def offers(goal: Goal, ignored: Collection[Term], about: Iterable[Term] = ()) -> list[Fact]:
    """The hypotheses, and what they plainly say about the conclusion and about some other terms."""
    found = {h: Fact(h) for h in goal.hypotheses if h not in ignored}
    subjects = [goal.conclusion, *about]
    near = frozenset().union(*map(canonical_atoms, subjects))
    subjects += [
        h
        for h in found
        if h.op == "chain" and any(atom in near for atom in canonical_atoms(h) if not is_size(goal, atom))
    ]
    seen = dict.fromkeys(pair for term in subjects for pair in indices_in(term))
    for _ in range(2):
        pending = list(found.values())
        for fact in pending:
            new = list(_domains(fact))
            if fact.term.op in ("all", "implies"):
                new += [one for values in _choices(fact.term, seen, goal) for one in _instances(fact, values)]
            pending += [one for one in new if found.setdefault(one.term, one) is one]
        # Only new families are followed up, or x[t + 1] would lead on to x[t + 2] for ever.
        places = {place for place, _ in seen}
        instances = [fact.term for fact in found.values() if fact.source and fact.term.op == "chain"]
        if not (more := [pair for term in instances for pair in indices_in(term) if pair[0] not in places]):
            break
        seen |= dict.fromkeys(more)
    return list(found.values())


def is_size(goal: Goal, atom: Term) -> bool:
    """Whole numbers such as N occur everywhere, so sharing one does not relate two facts."""
    return atom.op == "variable" and Term("integer", (atom,)) in goal.hypotheses


def layers(goal: Goal, facts: list[Fact], opaque: tuple[str, ...]) -> Iterator[list[Fact]]:
    """Ever larger sets of the facts, as they lie further from the conclusion."""
    facts = [fact for fact in facts if fact.term.op in ("chain", "integer")]
    reach, chosen = set(canonical_atoms(goal.conclusion, opaque)), None
    if not reach:  # a contradiction is wanted, most likely with the latest hypothesis
        yield []
        reach.update(*(canonical_atoms(h, opaque) for h in goal.hypotheses[-3:]))
    while True:
        inner = _within(facts, reach, opaque)
        if (useful := _useful(goal, inner, opaque)) != chosen:
            yield (chosen := useful)
        reach.update(*(canonical_atoms(fact.term, opaque) for fact in inner))
        links_out = {atom for atom in reach if not is_size(goal, atom)} or reach
        wider = reach.union(
            *(canonical_atoms(fact.term, opaque) for fact in facts if canonical_atoms(fact.term, opaque) & links_out)
        )
        if wider == reach:
            return
        reach = wider


def _within(facts: list[Fact], reach: set[Term], opaque: tuple[str, ...]) -> list[Fact]:
    """The facts that are tied to these atoms and bring in nothing more than variables."""
    near = [
        fact
        for fact in facts
        if all(atom in reach or atom.op == "variable" for atom in canonical_atoms(fact.term, opaque))
    ]
    reach = set(reach)
    while True:
        tied = [fact for fact in near if canonical_atoms(fact.term, opaque) & reach]
        size = len(reach)
        reach.update(*(canonical_atoms(fact.term, opaque) for fact in tied))
        if len(reach) == size:
            return tied


def _useful(goal: Goal, facts: list[Fact], opaque: tuple[str, ...]) -> list[Fact]:
    """Without the facts that an atom found nowhere else can always satisfy."""
    facts = [fact for fact in facts if not (fact.only_defines and _total(fact.term.left, opaque))]
    while True:
        uses = [
            atom for term in (goal.conclusion, *(fact.term for fact in facts)) for atom in canonical_atoms(term, opaque)
        ]
        kept = [fact for fact in facts if _gives_domain(fact, opaque) or not _loose(fact.term, uses, opaque)]
        if len(kept) == len(facts):
            return kept
        facts = kept


def _gives_domain(fact: Fact, opaque: tuple[str, ...]) -> bool:
    return (
        fact.only_defines
        or "rel_entr" not in opaque
        and len(canonical_atoms(fact.term, (*opaque, "rel_entr")) - canonical_atoms(fact.term)) > 0
    )


def _total(term: Term, opaque: tuple[str, ...]) -> bool:
    if term.op in ("add", "sub", "mul", "neg"):
        return all(_total(arg, opaque) for arg in term.args)
    return term.op in opaque or not term.args or not canonical_atoms(term, opaque)


def _loose(term: Term, uses: list[Term], opaque: tuple[str, ...]) -> bool:
    if term.op in ("chain", "add", "sub", "neg"):
        return any(_loose(arg, uses, opaque) for arg in term.args)
    return term.op in opaque and uses.count(next(iter(canonical_atoms(term, opaque)))) == 1
