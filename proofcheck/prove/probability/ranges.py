"""Taking a sum or a product apart at the end of its range."""

from __future__ import annotations

from collections.abc import Callable

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.conditions import for_all
from proofcheck.kernel.language.terms import ONE, Term, body_at, call, relation, substitute, written_out
from proofcheck.kernel.rules.aggregates import over
from proofcheck.prove.plans import Draft, attempt
from proofcheck.symbolic.simplify import normal_form

from .clerk import Clerk
from .shapes import tidy
from .steps import aside, new_name


def shortened(aggregate: Term) -> Term:
    """Without its last term."""
    return tidy(over(aggregate, aggregate.domain.lower, aggregate.domain.upper - 1))


def peeled(clerk: Clerk, draft: Draft, aggregate: Term) -> Term | None:
    """Add that it is its last term joined to the others, and return that."""
    first, last = aggregate.domain.args
    if first is last:
        return unrolled(clerk, draft, aggregate, 1)
    whole = written_out(aggregate.op, [over(aggregate, first, last - 1), body_at(aggregate, last)])
    fits = clerk.apply(draft, "peel", aggregate, last) and clerk.chain(draft, aggregate, whole, tidy(whole))
    return tidy(whole) if fits else None


def unrolled(clerk: Clerk, draft: Draft, aggregate: Term, length: int) -> Term | None:
    """Add that it is its terms, written out, and return them."""
    first = aggregate.domain.lower
    whole = written_out(
        aggregate.op, [body_at(aggregate, call("add", first, k) if k else first) for k in range(length)]
    )
    fits = clerk.apply(draft, "unroll", aggregate, length) and clerk.chain(draft, aggregate, whole, tidy(whole))
    return tidy(whole) if fits else None


Case = Callable[[Goal, Term], Proof | None]  # it is given the start, or the index from which the step is taken


def by_induction(
    clerk: Clerk, draft: Draft, claim_at: Callable[[Term], Term], domain: Term, base: Case, step: Case
) -> bool:
    """Add the claim at the end of a range. The induction starts just before it, where the range is empty."""
    k, start = new_name(draft, "k", claim_at(domain.upper)), normal_form(domain.lower - 1)
    claim = claim_at(k)

    def case(goal: Goal) -> Proof | None:
        if goal.conclusion is substitute(claim, {k.name: start}):
            return base(goal, start)
        return step(goal, k) if goal.conclusion is substitute(claim, {k.name: k + 1}) else clerk(goal)

    def by(goal: Goal) -> Proof | None:
        return attempt(goal, "induction", k, start, by=case) if goal.conclusion is claim else clerk(goal)

    for_each, inner = for_all(k.name, call("range", start, domain.upper), claim), aside(draft)
    fits = clerk.have(inner, relation(start, "<=", domain.upper))
    fits = fits and inner.have(for_each, lambda goal: attempt(goal, "fix", k, by=by))
    return (
        fits
        and clerk.apply(inner, "specialise", for_each, (domain.upper,))
        and clerk.keep(draft, inner, claim_at(domain.upper))
    )


def as_power(clerk: Clerk, draft: Draft, product: Term) -> Term | None:
    """Add that a product of equal factors is a power, and return that."""
    first, factor = product.domain.lower, product.body

    def claim_at(last: Term) -> Term:
        return relation(over(product, first, last), "==", factor ** (last if first is ONE else last - first + 1))

    def base(goal: Goal, start: Term) -> Proof | None:
        inner, (whole, power) = Draft(goal), goal.conclusion.sides
        fits = unrolled(clerk, inner, whole, 0) and clerk.lemma(inner, [], relation(ONE, "==", power), [factor])
        return inner.close(clerk) if fits and clerk.chain(inner, whole, ONE, power) else None

    def step(goal: Goal, k: Term) -> Proof | None:
        inner, (whole, power), before = Draft(goal), goal.conclusion.sides, claim_at(k)
        parts, given = peeled(clerk, inner, whole), [call("integer", k), relation(first - 1, "<=", k)]
        if not (parts and clerk.have(inner, before)):
            return None
        fits = clerk.lemma(inner, given, relation(before.right * factor, "==", power), [factor])
        return inner.close(clerk) if fits and clerk.chain(inner, whole, parts, before.right * factor, power) else None

    return (
        claim_at(product.domain.upper).right
        if by_induction(clerk, draft, claim_at, product.domain, base, step)
        else None
    )
