"""What the hypotheses say of a tuple: its length, and where its entries lie."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache, partial

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal, said_to_be_defined
from proofcheck.kernel.language.conditions import always_defined, inside, well_formed
from proofcheck.kernel.language.terms import (
    FALSE,
    Term,
    body_at,
    call,
    is_binder,
    is_scalar,
    links,
    rational,
    relation,
)
from proofcheck.prove.plans import Draft, is_evident
from proofcheck.prove.sums.prover import Prover
from proofcheck.prove.sums.scalars import already_known
from proofcheck.prove.sums.shapes import atoms
from proofcheck.symbolic.simplify import normal_form

BUILT = ("tuple", "list", "append")  # the tuples that are written out
Known = tuple[Term, ...]  # the hypotheses that bear on places and lengths


def known_from(hypotheses: Sequence[Term]) -> Known:
    return tuple(filter(_bears_on_places, hypotheses))


@lru_cache(maxsize=1 << 12)
def _bears_on_places(hypothesis: Term) -> bool:
    is_plain = hypothesis.op in ("chain", "integer") and hypothesis.size < 12 and is_scalar(hypothesis)
    return is_plain or hypothesis.op == "member"


def whole_of(domain: Term) -> Term:
    """The domain from which a subset was cut."""
    return whole_of(domain.domain) if domain.op == "subset" else domain


def home_of(value: Term, hypotheses: Sequence[Term]) -> Term | None:
    """The set tuples(D, n) that holds the value, as a hypothesis says of it or of the tuple whose entry it is."""
    for hypothesis in hypotheses:
        if hypothesis.op == "member" and hypothesis.left is value and hypothesis.right.op == "tuples":
            return hypothesis.right
    if value.op == "at" and (outer := home_of(value.left, hypotheses)) and whole_of(outer.left).op == "tuples":
        return whole_of(outer.left)
    return None


def length_of(value: Term, hypotheses: Sequence[Term]) -> Term | None:
    match value.op:
        case "list":
            return rational(len(value.args))
        case "tuple":
            return normal_form(value.domain.upper - value.domain.lower + 1)
        case "append":
            earlier = length_of(value.left, hypotheses)
            return earlier and normal_form(earlier + 1)
    home = home_of(value, hypotheses)
    return home and home.right


def add_entries(prover: Prover, draft: Draft, value: Term) -> bool:
    """Add all that follows from the value's being in its set of tuples."""
    home = home_of(value, draft.goal.hypotheses)
    return home is not None and draft.apply("entries", value, home, by=prover.plainly)


def _by_entries(prover: Prover, value: Term, goal: Goal) -> Proof | None:
    draft = Draft(goal)
    return draft.close(already_known) if add_entries(prover, draft, value) else None


def add_length(prover: Prover, draft: Draft, value: Term) -> bool:
    """Add what the normal form needs to find the length."""
    if value.op == "append":
        return add_length(prover, draft, value.left)
    if value.op in BUILT:
        return value.op == "list" or prover.define(draft, value)

    length = length_of(value, draft.goal.hypotheses)
    return length is not None and draft.have(
        relation(call("length", value), "==", length), partial(_by_entries, prover, value)
    )


def locate(prover: Prover, draft: Draft, entry: Term) -> bool:
    """Add that an entry w[t] lies where the entries of w do. Nothing else is added, since it would be in the way."""
    whole, place = entry.args
    if (home := home_of(whole, draft.goal.hypotheses)) is None:
        return False

    def by_entries(goal: Goal) -> Proof | None:
        inner = Draft(goal)
        if not add_entries(prover, inner, whole):
            return None
        for clause in inner.goal.hypotheses:
            fits = clause.op == "all" and already_known(Goal((body_at(clause, place),), goal.conclusion))
            if fits and inner.apply("specialise", clause, (place,), by=prover.plainly):
                return inner.close(already_known)
        return None

    return all(draft.have(link, by_entries) for fact in inside(entry, home.left) for link in links(fact))


@lru_cache(maxsize=1 << 14)
def _readings(term: Term) -> tuple[Term, ...]:
    """The entries and lengths of tuples that a term computes with, and that hold no index bound within it."""
    if term.op == "entry":  # an index may be any value
        return ()
    found = [part for arg in term.args for part in _readings(arg)]
    if is_binder(term):
        found = [part for part in found if term.index not in part.free]
    return tuple(dict.fromkeys([*found, term] if term.op in ("at", "length") else found))


def add_sizes(prover: Prover, draft: Draft) -> None:
    """If there is a tuple of length n, then n is a whole number, though no condition may say so."""
    for member in draft.goal.hypotheses:
        if member.op == "member" and member.right.op == "tuples" and member.free & draft.goal.conclusion.free:
            for fact in well_formed(member.right):
                if fact.op != "all" and not is_evident(Goal(known_from(draft.goal.hypotheses), fact)):
                    draft.have(fact, partial(_by_entries, prover, member.left))


def add_ranges(prover: Prover, draft: Draft) -> None:
    """Add what is known of the entries and lengths that the conclusion reads, and of those compared with them."""
    side = said_to_be_defined(draft.goal.conclusion)
    own = () if side and always_defined(side) else _readings(draft.goal.conclusion)
    facts = [h for h in draft.goal.hypotheses if h.op == "chain" and any(part in atoms(h) for part in own)]
    if draft.goal.conclusion is FALSE:  # as when no case is left
        facts = [h for h in draft.goal.hypotheses if h.op == "chain"]
    for part in dict.fromkeys([*own, *(other for fact in facts for other in _readings(fact))]):
        if home := home_of(part.left, draft.goal.hypotheses):
            if part.op == "length":
                add_length(prover, draft, part.left)
            elif home.left.op != "space":
                locate(prover, draft, part)
