"""Taking a sum or a product apart at the end of its range."""

from __future__ import annotations

from proofcheck.kernel.language.terms import Term, body_at, call, written_out
from proofcheck.kernel.rules.aggregates import over
from proofcheck.prove.plans import Draft

from .clerk import Clerk
from .shapes import tidy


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
