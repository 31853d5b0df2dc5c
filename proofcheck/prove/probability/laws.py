"""Means that depend only on a variable's law: a named one, another variable's, or its own before conditioning."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal, defined
from proofcheck.kernel.language.laws import law_of
from proofcheck.kernel.language.operators import LAW
from proofcheck.kernel.language.terms import (
    TRUE,
    Term,
    bind,
    body_at,
    call,
    fresh_variable,
    is_scalar,
    relation,
    variable,
)
from proofcheck.kernel.rules import independence
from proofcheck.prove.plans import Draft, attempt
from proofcheck.prove.sums.congruence import equate
from proofcheck.prove.sums.facts import Fact
from proofcheck.prove.sums.scalars import already_known
from proofcheck.symbolic.simplify import folded

from .clerk import Clerk
from .recall import about, clauses, matching
from .shapes import Monomial, key, like, monomial_of, order, put, tidy, variables_in
from .steps import under


def _laws_of(draft: Draft, mean: Term) -> list[Fact]:
    """What is said of the laws of the variables under a mean."""
    found: dict[Term, Fact] = {}
    for clause in clauses(draft.goal.hypotheses, "distributed"):
        for own in variables_in(mean.body, variable(mean.index)):
            mapping = bind("mapping", mean.index, mean.domain, own)
            facts = (matching(clause, side, mapping) for side in clause.link.args)
            found |= {fact.term: fact for fact in facts if fact and mean.index not in fact.term.free - mean.free}
    found = {fact.term: fact for fact in about(draft.goal.hypotheses, mean, "distributed")} | found
    return list(found.values())


def _function_of(mapping: Term, whole: Term, x: Term) -> Term | None:
    """The g for which the body of a mean, or of another mapping, is g of the mapping's value x."""
    if mapping.sort == LAW or key(mapping.domain) is not key(whole.domain):
        return None
    value = body_at(mapping, variable(whole.index))
    table = {part: call("at", x, k) for k, part in enumerate(value.args, 1)} if value.op == "list" else {value: x}
    return None if whole.index in (g := put(whole.body, table)).free else g


def named_law(draft: Draft, mean: Term) -> Term | None:
    """That of the one variable on which the mean's body depends."""
    x = fresh_variable("x", mean)
    facts = (fact.term for fact in _laws_of(draft, mean) if fact.term.right.sort == LAW)
    return next((fact.right for fact in facts if _function_of(fact.left, mean, x)), None)


def has_density(draft: Draft, mean: Term) -> bool:
    return (law := named_law(draft, mean)) is not None and not law_of(law).atoms


def _is_simpler(draft: Draft, new: Term, old: Term) -> bool:
    """Of two variables with one law, the same is always chosen."""
    if new.sort == LAW or new.domain is not old.domain:
        return new.sort == LAW or not new.domain.args

    def rank(mapping: Term) -> tuple[bool, tuple[int, str]]:
        return named_law(draft, bind("integral", mapping.index, mapping.domain, mapping.body)) is None, order(mapping)

    return rank(new) < rank(old)


def _transfer(clerk: Clerk, draft: Draft, mean: Term, fact: Fact, side: int) -> Term | None:
    """Add that the mean, which is of a function of that side of the fact, is the same function's on the other."""
    x = fresh_variable("x", mean, fact.term)
    if (g := _function_of(fact.term.args[side], mean, x)) is None:
        return None
    trial, there = draft.fork(), fact.term.args[1 - side]
    sides = independence.transfer(Goal((), TRUE), fact.term, x, g, 0)[-1].hypotheses[-1].sides
    here, value = sides[side], sides[1 - side]
    is_finite_sum = there.sort == LAW and bool(law_of(there).atoms)
    has_a_mean = already_known(Goal(draft.goal.hypotheses, defined(mean))) and not is_finite_sum
    if not clerk.take(trial, fact) or has_a_mean and not _same(clerk, trial, mean, here):
        return None
    if not clerk.apply(trial, "transfer", fact.term, x, g, side if has_a_mean else 1 - side):
        return None
    final = _written(mean, fact.term.args[side], there) or tidy(
        folded(value) if is_finite_sum and is_scalar(g) else value
    )
    if not (_same(clerk, trial, here, mean) and _same(clerk, trial, value, final)):
        return None
    if not clerk.chain(trial, mean, here, value, final):
        return None
    draft.adopt(trial)
    return final


def _written(mean: Term, old: Term, new: Term) -> Term | None:
    """For tuples, the mean with the new one's entries for the old one's."""
    if new.sort == LAW or not old.body.op == new.body.op == "list":
        return None
    outcome = variable(mean.index)
    body = put(mean.body, dict(zip(body_at(old, outcome).args, body_at(new, outcome).args)))
    return bind("integral", mean.index, new.domain, body)


def _same(clerk: Clerk, draft: Draft, known: Term, other: Term) -> bool:
    return key(known) is key(other) and clerk.chain(draft, known, other) or equate(clerk.prover, draft, known, other)


def transferred(clerk: Clerk, draft: Draft, mean: Term) -> Term | None:
    """The mean under a named law, or with a simpler variable of the same law."""
    facts = sorted(_laws_of(draft, mean), key=lambda fact: fact.term.right.sort != LAW)
    for fact in facts:
        for side, (old, new) in enumerate((fact.term.args, fact.term.args[::-1])):
            if (
                old.sort != LAW
                and _is_simpler(draft, new, old)
                and (value := _transfer(clerk, draft, mean, fact, side))
            ):
                return value
    return None


def mirrored(clerk: Clerk, draft: Draft, mean: Term) -> Iterator[Term]:
    """Equal means from a symmetry, such as X ~ -X or (X, Y) ~ (Y, X)."""
    for fact in _laws_of(draft, mean):
        for side, (old, new) in enumerate((fact.term.args, fact.term.args[::-1])):
            if LAW not in (old.sort, new.sort) and key(old) is not key(new) and not _is_simpler(draft, new, old):
                yield from filter(None, [_transfer(clerk, draft, mean, fact, side)])


def prove_same_law(clerk: Clerk, goal: Goal) -> Proof | None:
    """The same function of two variables with one law, as when f(X) is independent of F[t] because X is."""
    if (proof := clerk.recalled(goal)) or goal.conclusion.right.sort == LAW:
        return proof
    first = goal.conclusion.left
    mean = bind("integral", first.index, first.domain, first.body)
    for fact in _laws_of(Draft(goal), mean):
        draft, x = Draft(goal), fresh_variable("x", mean, fact.term)
        g = _function_of(fact.term.left, mean, x)
        if (
            g
            and clerk.take(draft, fact)
            and clerk.apply(draft, "image", fact.term, x, g)
            and (proof := draft.close(already_known))
        ):
            return proof
    return None


def by_two_values(clerk: Clerk, draft: Draft, mean: Term) -> Term | None:
    """Any function of a variable with two values is a linear one. This parts it from the other variables."""
    monomial = monomial_of(mean) or Monomial()
    for fact in about(draft.goal.hypotheses, mean.body, "or"):
        own, (a, b) = fact.term.args[0].args[0], (part.args[-1] for part in (fact.term.args[0], fact.term.args[-1]))
        is_choice = fact.term is call("or", relation(own, "==", a), relation(own, "==", b)) and own.op == "entry"
        rest = monomial.times(Monomial(((own, -1),))) if (own, 1) in monomial.powers else monomial
        if not is_choice or a.free or b.free or own not in variables_in(rest.term, variable(mean.index)):
            continue
        outcome, inner = under(draft, mean)
        line = ((own - b) * put(mean.body, {own: a}) + (a - own) * put(mean.body, {own: b})) / (a - b)
        link = relation(body_at(mean, outcome), "==", body_at(like(mean, line), outcome))
        value = body_at(like(mean, own), outcome)
        choice = call("or", relation(value, "==", a), relation(value, "==", b))
        if (
            inner.have(choice, clerk.recalled)
            and inner.have(link, partial(_in_each_case, clerk, choice))
            and clerk.keep_for_all(draft, outcome, mean.domain, inner, link)
            and clerk.equate(draft, mean, like(mean, line))
        ):
            return like(mean, line)
    return None


def _in_each_case(clerk: Clerk, choice: Term, goal: Goal) -> Proof | None:
    def case(left: Goal) -> Proof | None:
        draft, (a, b), (own, value) = Draft(left), goal.conclusion.sides, left.hypotheses[-1].sides
        return draft.close(clerk) if clerk.chain(draft, a, put(a, {own: value}), put(b, {own: value}), b) else None

    return attempt(goal, "either", choice, by=case)
