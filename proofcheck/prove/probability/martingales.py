"""Processes whose conditional means are known round by round."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import ONE, Term, body_at, relation, substitute
from proofcheck.prove.plans import Draft
from proofcheck.prove.sums.prover import Limits
from proofcheck.prove.sums.shapes import ordered
from proofcheck.symbolic.simplify import build

from .clerk import Clerk, conditional, new_index
from .ranges import by_induction
from .recall import about, clauses
from .shapes import is_mean, is_random, mean_of, means_in, tidy


def averaged_hypotheses(clerk: Clerk, draft: Draft, hypotheses: Iterable[Term], link: Term) -> Iterator[Term]:
    """From E(f | F) <= g add E(f) <= E(g), where f shares a variable with a mean in the link."""
    for mean in means_in(link):
        outcome = new_index(draft, mean)
        for fact in about(hypotheses, body_at(mean, outcome), "chain"):
            low, sign, high = ordered(fact.term)
            for inner, other, own in ((low, high, sign), (high, low, sign.replace("<", ">"))):
                if (
                    is_mean(inner)
                    and inner.domain.args[-1:] == (outcome,)
                    and inner is not other
                    and sign in ("<=", "==")
                ):
                    whole, bound = (
                        tidy(mean_of(body, outcome, mean.domain)) for body in (body_at(inner, outcome), other)
                    )
                    if clerk.apply(draft, "tower", conditional(mean.domain, inner.domain), whole, own, bound):
                        yield relation(whole, own, bound)
                    break


def _horizons(goal: Goal) -> Iterator[tuple[Term, list[Term]]]:
    """Ranges of rounds in which a conditional mean is bounded, each with the constants that bound it."""
    found: dict[Term, list[Term]] = {}
    for clause in clauses(goal.hypotheses, "chain"):
        low, _, high = ordered(clause.link)
        if clause.bound and low is not high and any(mean.domain.args for mean in means_in(clause.link)):
            name, rounds = clause.bound[0]
            if rounds.op == "range" and rounds.upper.op == "variable" and rounds.upper.name in goal.conclusion.free:
                is_factor = (
                    is_mean(low) and low.body.op == "exp" and not is_random(high) and high.free <= goal.conclusion.free
                )
                found.setdefault(rounds, []).extend([high] * is_factor)
    return iter(found.items())


def by_rounds(clerk: Clerk, draft: Draft, limits: Limits) -> Proof | None:
    """Induction on the horizon. In the step, a mean of an exponential is first compared with the one before."""
    link = draft.goal.conclusion
    solve = clerk.prover.within(limits.without("induction"))
    for rounds, factors in _horizons(draft.goal) if "induction" not in limits.spent and not limits.under else ():

        def claim_at(last: Term, horizon: Term = rounds.upper) -> Term:
            return substitute(link, {horizon.name: last})

        def step(goal: Goal, k: Term, factors: list[Term] = factors) -> Proof | None:
            inner = clerk.prover.draft(goal)
            if not clerk.have(inner, claim_at(k)):
                return None
            for now, before in zip(means_in(goal.conclusion), means_in(claim_at(k))):
                if now is not before and now.body.op == "exp":
                    any(
                        inner.have(relation(now, "<=", build("mul", factor, before)), solve)
                        for factor in (*factors, ONE)
                    )
            return inner.close(solve)

        if by_induction(clerk, draft, claim_at, rounds, lambda goal, _: solve(goal), step):
            return draft.close(clerk)
    return None
