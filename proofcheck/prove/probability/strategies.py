"""What probability adds to the search, and the order in which its methods are tried."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal, defined, said_to_be_defined
from proofcheck.kernel.language.terms import ONE, Term, bind, body_at, relation, subterms, variable
from proofcheck.kernel.translation.surroundings import OUTCOME
from proofcheck.prove.plans import Draft
from proofcheck.prove.sums.prover import Limits, Prover, Strategy, Tactics
from proofcheck.prove.sums.scalars import already_known
from proofcheck.prove.sums.shapes import aggregates_in, atoms, outer_parts

from .carrying import by_carrying
from .clerk import Clerk, at_two_outcomes
from .comparison import by_freezing, by_outcomes, by_outcomes_deeply, by_stated_tower, by_tonelli, by_tower
from .conditioning import unconditioned
from .focus import by_focus
from .independence import prove_independence
from .integrability import by_bounds, integrate
from .laws import prove_same_law
from .martingales import by_rounds
from .reasoning import by_normal_form
from .shapes import has_mean, is_law, is_mean, is_outcome, is_random, like, means_in
from .steps import new_name

Method = Callable[[Clerk, Draft, Limits], Proof | None]


@lru_cache(maxsize=2)
def _clerk_of(prover: Prover) -> Clerk:
    return Clerk(prover, integrate)


@contextmanager
def _at_work(prover: Prover) -> Iterator[Clerk]:
    """What has failed is remembered only within one step of the outer search, which may then have learnt more."""
    clerk = _clerk_of(prover)
    with clerk.nested("uses") as depth:
        if depth == 1:
            clerk.forget_failures()
        yield clerk


def define(prover: Prover, draft: Draft, term: Term) -> bool:
    """An integral against any other measure of mass 1 is a mean too, once its index is named as an outcome."""
    if term.op != "integral" or term.domain.op != "space":
        return False
    if not is_mean(term) and not already_known(Goal(draft.goal.hypotheses, relation(like(term, ONE), "==", ONE))):
        return False
    with _at_work(prover) as clerk:
        if is_mean(term):
            return clerk.have(draft, defined(term))
        outcome = new_name(draft, OUTCOME.name, term)
        return by_bounds(clerk, draft, bind(term.op, outcome.name, term.domain, body_at(term, outcome)))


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


def identify(prover: Prover, draft: Draft) -> None:
    link = draft.goal.conclusion
    is_at_two = link.op == "chain" and sum(is_outcome(variable(name)) for name in link.free) > 1
    if is_at_two and not said_to_be_defined(link) and not at_two_outcomes(*link.sides):
        with _at_work(prover) as clerk:
            clerk.identify(draft)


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
            return by_rounds(clerk, draft.fork(), limits) or by_tonelli(clerk, draft, limits)
        for mean in means_in(link) if link.sign == "==" else ():
            if is_mean(mean.body) and mean.body.domain.args:  # the plain tower rule, before anything is multiplied out
                unconditioned(clerk, draft, mean)
        if proof := draft.close(clerk.quickly):
            return proof
        if link.sign != "==":
            return by_stated_tower(clerk, draft, limits)
        return by_outcomes(clerk, draft.fork(), limits) or by_normal_form(clerk, draft.fork(), limits, searching=False)


def by_stated_bounds(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    link = draft.goal.conclusion
    if limits.under or link.op != "chain" or link.sign in ("==", "!="):
        return None
    if not any(has_mean(term) or is_random(term) for term in aggregates_in(link)):
        return None
    with _at_work(prover) as clerk:
        trial = draft.fork()
        return by_carrying(clerk, trial) if clerk.define_parts(trial, link) else None


def by_means(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    link = draft.goal.conclusion
    if not _is_about_means(draft, limits) or said_to_be_defined(link):
        return None
    with _at_work(prover) as clerk:
        methods: list[Method] = [] if link.sign == "==" else [by_outcomes]  # an equation has had that already
        if not (depth := clerk.depth("outcomes")):
            methods += [by_rounds, by_tower, by_normal_form, by_outcomes_deeply, by_freezing]
        elif depth == 1 and (
            len(means_in(link)) <= 1 or not any(is_random(atom) and atom.op == "entry" for atom in atoms(link))
        ):
            methods.append(by_normal_form)  # it is the gap at one outcome, which is far more often false than hard
        else:
            return None
        return next(filter(None, (method(clerk, draft.fork(), limits) for method in methods)), None)


def by_moments_first(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """A rational bound on the tail of a sum comes from moments, so it does not wait for the library's theorems."""
    link = draft.goal.conclusion
    events = [mean.body for mean in means_in(link) if mean.body.op == "ind"] if link.op == "chain" else []
    if not events or not any(part.op == "sum" for part in subterms(*events)):
        return None
    is_rational = all(part.op not in ("exp", "ln", "exists", "maximum") for part in subterms(link))
    return (
        by_means(prover, draft, limits)
        if is_rational and any(part.op == "div" and part.right.free for part in outer_parts(link))
        else None
    )


TACTICS = Tactics(
    define=[define],
    conditions=[condition],
    preparations=[identify],
    openings=[
        Strategy("shapes of means", by_shape, finds_signs=True),
        Strategy("carrying", by_stated_bounds),
        Strategy("focus", by_focus),
        Strategy("means", by_moments_first),
    ],
    strategies=[Strategy("means", by_means)],
)
