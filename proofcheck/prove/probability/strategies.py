"""What probability adds to the search, and the order in which its methods are tried."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal, defined, said_to_be_defined
from proofcheck.kernel.language.terms import Term
from proofcheck.prove.plans import Draft
from proofcheck.prove.sums.prover import Limits, Prover, Strategy, Tactics
from proofcheck.prove.sums.shapes import aggregates_in

from .clerk import Clerk, at_two_outcomes
from .comparison import by_outcomes, by_tonelli, by_tower
from .independence import prove_independence
from .integrability import integrate
from .laws import prove_same_law
from .reasoning import by_normal_form
from .shapes import has_mean, is_law, is_mean


@lru_cache(maxsize=2)
def _clerk_of(prover: Prover) -> Clerk:
    return Clerk(prover, integrate)


@contextmanager
def _at_work(prover: Prover) -> Iterator[Clerk]:
    """What has failed is remembered until the search comes back from the outermost use."""
    clerk = _clerk_of(prover)
    clerk.uses += 1
    try:
        yield clerk
    finally:
        clerk.uses -= 1
        if not clerk.uses:
            clerk.forget_failures()


def define(prover: Prover, draft: Draft, term: Term) -> bool:
    if not is_mean(term):
        return False
    with _at_work(prover) as clerk:
        return clerk.have(draft, defined(term))


def condition(prover: Prover, goal: Goal) -> Proof | None:
    claim = goal.conclusion
    if claim.op not in ("independent", "independent_family", "distributed", "conditional") and (
        claim.op != "member" or not is_law(claim.right)
    ):
        return None
    with _at_work(prover) as clerk:
        if claim.op in ("member", "conditional"):
            return clerk(goal)
        return (prove_same_law if claim.op == "distributed" else prove_independence)(clerk, goal)


def _is_about_means(draft: Draft, limits: Limits) -> bool:
    link = draft.goal.conclusion
    return link.op == "chain" and any(has_mean(term) and limits.works_on(term) for term in aggregates_in(link))


def by_shape(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """Measurability, definedness and equations, which need no search; and bounds that show a mean to be finite."""
    link = draft.goal.conclusion
    is_agreement = link.op == "chain" and link.sign == "==" and at_two_outcomes(*link.sides)
    if not is_agreement and not _is_about_means(draft, limits):
        return None
    with _at_work(prover) as clerk:
        if is_agreement or said_to_be_defined(link):
            return draft.close(clerk)
        if not clerk.define_parts(draft, link):
            return by_tonelli(clerk, draft, limits)
        if proof := draft.close(clerk.quickly):
            return proof
        return by_normal_form(clerk, draft.fork(), limits, searching=False) if link.sign == "==" else None


def by_means(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    if not _is_about_means(draft, limits) or said_to_be_defined(draft.goal.conclusion):
        return None
    with _at_work(prover) as clerk:
        attempts = (method(clerk, draft.fork(), limits) for method in (by_outcomes, by_normal_form, by_tower))
        return next(filter(None, attempts), None)


TACTICS = Tactics(
    define=[define],
    conditions=[condition],
    openings=[Strategy("shapes of means", by_shape, finds_signs=True)],
    strategies=[Strategy("means", by_means)],
)
