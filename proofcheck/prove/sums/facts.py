"""What the hypotheses offer a goal: themselves, their instances, and the domains of the sums that they mention.

An offer costs nothing until it is taken up, so a proof holds only the instances that it needs.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import islice, product, takewhile
from typing import NamedTuple

from proofcheck.kernel.evidence import Argument
from proofcheck.kernel.goals import Goal, defined
from proofcheck.kernel.language.conditions import always_defined, for_all, inside, well_formed
from proofcheck.kernel.language.operators import DOMAIN, REAL
from proofcheck.kernel.language.terms import (
    ONE,
    RELATIONS,
    ZERO,
    Term,
    bind,
    body_at,
    fresh,
    fresh_variable,
    is_aggregate,
    is_binder,
    links,
    substitute,
    subterms,
    variable,
)
from proofcheck.prove.plans import Draft, Solver
from proofcheck.symbolic.simplify import normal_form

from .matching import matched, respelled, spellings
from .shapes import atoms, canonical, canonical_atoms, doubtful_parts, families_in, unquantified

MAX_INSTANCES = 24  # of one hypothesis
ABOUT_LAWS = ("conditional", "independent", "independent_family", "distributed")
Place = tuple[str, int]  # a family, and the position of one of its indices


class Fact(NamedTuple):
    term: Term
    source: Fact | None = None  # None for a hypothesis
    rule: str = "specialise"
    arguments: tuple[Argument, ...] = ()
    respelling: tuple[tuple[Term, Term], ...] = ()  # pairs of equal parts, in place of a rule; `Prover.take` sees to it

    @property
    def values(self) -> tuple[Term, ...]:
        """At which it is an instance of its source."""
        values = self.arguments[1] if self.rule == "specialise" and self.arguments else ()
        return tuple(value for value in values if isinstance(value, Term)) if isinstance(values, tuple) else ()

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
    def guards(self) -> list[Term]:
        """Of the implications that an instance has passed through."""
        is_instance = self.rule == "specialise" and self.arguments
        return _specialised(self.source.term, self.values)[0] if self.source and is_instance else []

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
    elif term.op in ("at", "length"):
        found += [((term.op, position), index) for position, index in enumerate(term.args)]
    return tuple(dict.fromkeys(found))


@lru_cache(maxsize=1 << 10)
def opened(clause: Term) -> tuple[list[tuple[Term, Term]], Term]:
    """With the indices under names of their own."""
    return unquantified(clause, lambda binder, outer: variable(fresh("bound", binder.free) + "_" * len(outer)))


def innermost(clause: Term) -> Term:
    return opened(clause)[1]


def _values_for(index: Term, term: Term, seen: Collection[tuple[Place, Term]], names: Collection[str]) -> list[Term]:
    """Those that make the term speak of an entry that has been seen."""
    values = []
    for place, pattern in indices_in(term):
        if pattern is index:
            values += [value for at, value in seen if at == place]
        elif index.name in pattern.free and (offset := normal_form(pattern - index)).free.isdisjoint(names):
            values += [normal_form(value - offset) for at, value in seen if at == place]
    return list(dict.fromkeys(values))


def candidates(goal: Goal, binder: Term) -> list[Term]:
    """Members at which a binder's body may be worth a look: the goal's indices, its named members, and the ends."""
    index, domain = fresh_variable("bound", binder), binder.domain
    seen = [pair for term in (goal.conclusion, *reversed(goal.hypotheses)) for pair in indices_in(term)]
    named = _values_for(index, body_at(binder, index), seen, {index.name})
    declared = [h.args[0] for h in reversed(goal.hypotheses) if h.op in ("member", "integer")]
    found = [*members_of(goal, domain)[::-1], *named, *plain_members(domain), *declared]
    return [value for value in dict.fromkeys(found) if _may_be_inside(goal, value, domain)]


def plain_members(domain: Term) -> list[Term]:
    """Its ends, where they belong to it, and a point between them."""
    if domain.op in ("range", "onwards"):
        return list(domain.args)
    if domain.op == "tuples":
        i, places = fresh_variable("i", domain), Term("range", (ONE, domain.right))
        return [bind("tuple", i.name, places, value) for value in plain_members(domain.left)]
    if domain.op != "interval":
        return plain_members(domain.domain) if domain.op == "subset" else [ZERO] * (domain.op == "reals")
    low, high = (end if end.sort == REAL else None for end in domain.args)
    inner = (low + high) / 2 if low and high else low + 1 if low else high - 1 if high else ZERO
    return [*(end for end, sign in zip(domain.args, domain.signs) if sign == "<="), normal_form(inner)]


def _may_be_inside(goal: Goal, value: Term, domain: Term) -> bool:
    """Only a hypothesis can put a value in a named space, or the tuple of which it is an entry."""
    if domain.op != "space" or value.op == "at" or Term("member", (value, domain)) in goal.hypotheses:
        return True
    stated = [h.right.name for h in goal.hypotheses if h.op == "member" and h.left is value and h.right.op == "space"]
    return domain.name in stated or domain.name in _spaces_entered(goal.hypotheses)


@lru_cache(maxsize=1 << 8)
def _spaces_entered(hypotheses: tuple[Term, ...]) -> frozenset[str]:
    """The spaces in which some clause puts a value."""
    parts = subterms(*(innermost(h) for h in hypotheses if h.op in ("all", "implies")))
    return frozenset(part.right.name for part in parts if part.op == "member" and part.right.op == "space")


def _choices(
    clause: Term, seen: Collection[tuple[Place, Term]], subjects: list[Term], goal: Goal
) -> Iterator[tuple[Term, ...]]:
    """Values of the clause's indices that make it speak of entries that the goal speaks of."""
    bound, condition = opened(clause)
    if condition.op in ABOUT_LAWS and condition.op != goal.conclusion.op:
        return
    names = frozenset(index.name for index, _ in bound)
    options = [_values_for(index, condition, seen, names) for index, _ in bound]
    if bound and (whole := matched(condition, goal.conclusion, names)) and len(whole) == len(bound):
        yield tuple(whole[index.name] for index, _ in bound)
    for values, (index, domain) in zip(options, bound):
        if not values and domain.op in ("interval", "reals"):  # such as the l of E(exp(l*X))
            pairs = product(atoms(condition), (atom for term in subjects for atom in atoms(term)))
            found = (matched(a, b, names) for a, b in pairs if a.args and a.op == b.op and index.name in a.free)
            values += dict.fromkeys(each[index.name] for each in found if each)
    if any(options) or not families_in(condition) or not bound:
        for values, (index, domain) in zip(options, bound):
            values += [v for _, inner in bound for v in _values_for(index, inner, seen, names) if v not in values]
            values += [] if values else members_of(goal, domain)
        yield from islice((values for values in product(*options) if _may_fit(goal, bound, values)), MAX_INSTANCES)
    elif (
        len(bound) == 1 and bound[0][1].op == "range" and all(a.op != "entry" for a in canonical_atoms(goal.conclusion))
    ):
        shared = canonical_atoms(condition) & canonical_atoms(
            goal.conclusion
        )  # any one member may say something about a parameter
        yield from [(bound[0][1].lower,)] if any(not is_size(goal, atom) for atom in shared) else []


def _may_fit(goal: Goal, bound: list[tuple[Term, Term]], values: tuple[Term, ...]) -> bool:
    at = {index.name: value for (index, _), value in zip(bound, values)}
    spaces = [(value, domain) for (_, domain), value in zip(bound, values) if domain.op == "space"]
    return all(_may_be_inside(goal, value, substitute(domain, at)) for value, domain in spaces)


def members_of(goal: Goal, domain: Term) -> list[Term]:
    declared = [h.args[0] for h in goal.hypotheses if h.op in ("member", "integer") and domain.op != "reals"]
    return [value for value in declared if all(need in goal.hypotheses for need in inside(value, domain))]


@lru_cache(maxsize=1 << 13)
def _specialised(clause: Term, values: tuple[Term, ...]) -> tuple[list[Term], Term]:
    """The guards on the way, and what the clause says at these values."""
    guards, remaining = [], list(values)
    while clause.op == "implies" or remaining:
        guards += [clause.guard] if clause.op == "implies" else []
        clause = clause.consequence if clause.op == "implies" else body_at(clause, remaining.pop(0))
    return guards, clause


def instances(clause: Fact, values: tuple[Term, ...]) -> list[Fact]:
    said = links(_specialised(clause.term, values)[1])
    return [Fact(link, clause, "specialise", (clause.term, values)) for link in said]


@lru_cache(maxsize=1 << 12)
def _implied(condition: Term) -> list[tuple[Term, Term]]:
    """What the rule `domains` gives, each with the binder that it comes from."""
    found = []
    for term in [condition] if condition.op == "all" else doubtful_parts(condition) if condition.op == "chain" else []:
        if is_binder(term) and term.domain.sort == DOMAIN:
            found += [(need, term) for need in well_formed(term.domain)]
            if term.op != "all" and not always_defined(term.body):
                found.append((for_all(term.index, term.domain, defined(term.body)), term))
    return found


def _is_safer(new: Fact, old: Fact) -> bool:
    """Of two clauses that give w[t - 1] > 0, the one that is taken at t itself is the likelier to apply."""
    is_plain = [all(value.op == "variable" for value in fact.values) for fact in (new, old)]
    return is_plain == [True, False] and bool(new.values)


@lru_cache(maxsize=1 << 9)
def offers(goal: Goal, ignored: frozenset[Term], about: tuple[Term, ...] = ()) -> tuple[Fact, ...]:
    """The hypotheses, and what they plainly say about the conclusion and about some other terms."""
    found = {h: Fact(h) for h in goal.hypotheses if h not in ignored}
    subjects = [goal.conclusion, *about]
    for signs in (RELATIONS, ("==",)):  # what shares an unknown with them, and then the equations that go on from there
        near = {atom for term in subjects for atom in canonical_atoms(term) if not is_size(goal, atom)}
        subjects += [
            h for h in found if h.op == "chain" and h.sign in signs and not near.isdisjoint(canonical_atoms(h))
        ]
    subjects += [h.right for h in found if h.op == "member"]
    seen = dict.fromkeys(pair for term in subjects for pair in indices_in(term))
    for _ in range(2):
        pending = list(found.values())
        for fact in pending:
            new = [Fact(condition, fact, "domains", (binder,)) for condition, binder in _implied(fact.term)]
            if fact.term.op in ("all", "implies"):
                new += [one for values in _choices(fact.term, seen, subjects, goal) for one in instances(fact, values)]
            pending += [one for one in new if found.setdefault(one.term, one) is one]
            found |= {one.term: one for one in new if _is_safer(one, found[one.term])}
        # Only new families are followed up, or x[t + 1] would lead on to x[t + 2] for ever.
        places = {place for place, _ in seen}
        said = [fact.term for fact in found.values() if fact.source and fact.term.op in ("chain", "or", "member")]
        if not (more := [pair for term in said for pair in indices_in(term) if pair[0] not in places]):
            break
        seen |= dict.fromkeys(more)
    entries = [
        pair for fact in found.values() if fact.source and fact.term.op == "chain" for pair in indices_in(fact.term)
    ]
    if further := dict.fromkeys(pair for pair in entries if pair not in seen):  # their bounds lead nowhere else
        for clause in [fact for fact in found.values() if _bounds_one_entry(fact.term)]:
            for values in _choices(clause.term, further, [], goal):
                found |= {one.term: one for one in instances(clause, values) if one.term not in found}
    spelled = [atom for term in subjects for atom in atoms(term) if atom.depth > 2]
    models = sorted(dict.fromkeys(spelled), key=lambda atom: (atom not in atoms(goal.conclusion), atom.size))
    return tuple(_in_spelling(fact, models) for fact in found.values())


@lru_cache(maxsize=1 << 10)
def _bounds_one_entry(clause: Term) -> bool:
    unknowns = [atom for atom in atoms(innermost(clause)) if atom.args]
    return clause.op == "all" and len(unknowns) == 1 and unknowns[0].op == "entry"


def _in_spelling(fact: Fact, models: list[Term]) -> Fact:
    """With its opaque parts spelled as in the conclusion, or else in the shortest way that the goal has."""
    if fact.term.op != "chain" or not doubtful_parts(fact.term):
        return fact
    pairs = tuple(pair for atom in atoms(fact.term) for pair in spellings(atom, _before(atom, models)))
    new = respelled(fact.term, pairs)
    return fact if not pairs or new.left is new.right and not fact.only_defines else Fact(new, fact, respelling=pairs)


def _before(atom: Term, models: list[Term]) -> Iterator[Term]:
    return takewhile(lambda model: canonical(model) is not canonical(atom), models)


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
        terms = (goal.conclusion, *(fact.term for fact in facts))
        uses = Counter(atom for term in terms for atom in canonical_atoms(term, opaque))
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


def _loose(term: Term, uses: Counter[Term], opaque: tuple[str, ...]) -> bool:
    return any(uses[atom] == 1 for atom in _free_standing(term, opaque))


@lru_cache(maxsize=1 << 13)
def _free_standing(term: Term, opaque: tuple[str, ...]) -> frozenset[Term]:
    """The opaque parts that occur once, and are only added or subtracted."""
    if term.op not in ("chain", "add", "sub", "neg"):
        return frozenset([canonical(term)] if term.op in opaque else [])
    counts = Counter(atom for arg in term.args for atom in canonical_atoms(arg, opaque))
    return frozenset(atom for arg in term.args for atom in _free_standing(arg, opaque) if counts[atom] == 1)
