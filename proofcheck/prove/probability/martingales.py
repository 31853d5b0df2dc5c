"""Processes whose conditional means are known round by round."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.conditions import inside
from proofcheck.kernel.language.terms import ONE, Term, body_at, relation, substitute
from proofcheck.prove.plans import Draft
from proofcheck.prove.sums.prover import Limits
from proofcheck.prove.sums.shapes import aggregates_in, ordered
from proofcheck.symbolic.simplify import build

from .clerk import Clerk
from .ranges import by_induction
from .recall import about, clauses
from .shapes import is_mean, is_random, mean_of, means_in, tidy
from .steps import aside, conditional, new_index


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
                    holds = clerk.take(aside(draft, *inside(outcome, mean.domain)), fact)
                    if holds and clerk.apply(draft, "tower", conditional(mean.domain, inner.domain), whole, own, bound):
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
    """Induction on the horizon, for the mean of a process there or of the exponential of a sum up to there."""
    for rounds, factors in _horizons(draft.goal) if "induction" not in limits.spent and not limits.under else ():
        means = [mean for mean in means_in(draft.goal.conclusion) if rounds.upper.name in mean.free]
        if (
            means
            and all(mean.body.op == "exp" or not aggregates_in(mean.body) and mean.body.op != "ind" for mean in means)
            and _Rounds(clerk, limits.without("induction"), draft.goal.conclusion, rounds, factors).prove(draft)
        ):
            return draft.close(clerk)
    return None


class _Rounds(NamedTuple):
    clerk: Clerk
    limits: Limits
    link: Term
    rounds: Term
    factors: list[Term]

    def claim_at(self, last: Term) -> Term:
        return substitute(self.link, {self.rounds.upper.name: last})

    def base(self, goal: Goal, start: Term) -> Proof | None:
        return self.clerk.prover.prove(goal, self.limits.without("tower"))

    def step(self, goal: Goal, k: Term) -> Proof | None:
        """A mean of an exponential is first compared with the one before."""
        prover, draft = self.clerk.prover, self.clerk.prover.draft(goal)
        if not self.clerk.have(draft, self.claim_at(k)):
            return None
        for now, before in zip(means_in(goal.conclusion), means_in(self.claim_at(k))):
            bounds = (relation(now, "<=", build("mul", factor, before)) for factor in (*self.factors, ONE))
            if now.body.op == "exp" and any(draft.have(bound, prover.within(self.limits)) for bound in bounds):
                return draft.close(prover.plainly)
        return draft.close(prover.within(self.limits.without("tower")))

    def prove(self, draft: Draft) -> bool:
        return by_induction(self.clerk, draft, self.claim_at, self.rounds, self.base, self.step)
