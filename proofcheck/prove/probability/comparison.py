"""Proving a relation between means: outcome by outcome, in normal form, or under a finer conditional law."""

from __future__ import annotations

from collections.abc import Iterator

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import ONE, ZERO, Term, relation, variable
from proofcheck.kernel.rules.sums import weighted
from proofcheck.prove.plans import Draft
from proofcheck.prove.sums.prover import Limits
from proofcheck.prove.sums.shapes import Linear, branches, linear, ordered
from proofcheck.symbolic.simplify import build

from .clerk import Clerk, conditional, new_index
from .conditioning import finer_laws
from .linearity import average
from .shapes import is_mean, like, mean_of, means_in


def _linear_gaps(link: Term) -> Iterator[Linear]:
    """The larger side less the smaller, as a combination of the means under one law."""
    low, _, high = ordered(link)
    for law in dict.fromkeys(mean.domain for mean in means_in(link)):
        gap = linear(build("sub", high, low), lambda part: is_mean(part) and part.domain is law)  # noqa: B023
        inner = means_in(gap.rest, *(weight for weight, _ in gap.pairs))
        if gap.pairs and all(mean.domain is not law for mean in inner):
            yield gap


def by_outcomes(clerk: Clerk, draft: Draft, limits: Limits) -> Proof | None:
    """A relation that is linear in the means holds if it holds between their bodies."""
    link, found = draft.goal.conclusion, False
    sign = ordered(link)[1]
    for form in branches(link) if sign != "!=" else ():
        for gap in _linear_gaps(form):
            if fact := average(clerk, draft, gap.pairs, gap.rest, sign, clerk.pointwise):
                found = True
                if form is link and clerk.linearly(draft, fact, link):
                    return draft.close(clerk)
    return draft.close(clerk.prover.scalar) if found else None


def _as_one_mean(clerk: Clerk, draft: Draft, gap: Linear, like_this: Term) -> tuple[Term, Term] | None:
    """A mean that is shown to equal the combination, and the combination as it is written there."""
    outcome = new_index(draft, like_this, gap.rest, *(part for pair in gap.pairs for part in pair))
    mean = mean_of(build("add", weighted(gap.pairs, outcome), gap.rest), outcome, like_this.domain)
    if not (one := clerk.mass(draft, mean.domain)):
        return None
    pairs = (*gap.pairs, (gap.rest, one))
    value = weighted(gap.pairs) + gap.rest * ONE if gap.pairs else gap.rest * ONE
    fits = clerk.apply(draft, "termwise", ((ONE, mean),), "==", pairs) and clerk.chain(
        draft, mean, weighted(pairs), value
    )
    return (mean, value) if fits else None


def _conditionally(clerk: Clerk, limits: Limits, goal: Goal) -> Proof | None:
    def solve(left: Goal) -> Proof | None:
        link = left.conclusion
        if link.op != "chain" or link.left is link.right or not any(mean.domain.args for mean in means_in(link)):
            return clerk.sign(left) if link.op == "chain" and link.left is not link.right else clerk(left)
        return clerk.prover.prove(left, limits._replace(under="").aside("induction", "tower"))

    return clerk.opened(goal, solve)


def by_tower(clerk: Clerk, draft: Draft, limits: Limits) -> Proof | None:
    """The gap is the mean of something whose conditional mean is not negative."""
    link = draft.goal.conclusion
    sign = ordered(link)[1]
    for gap in _linear_gaps(link) if sign in ("<=", "==") and "tower" not in limits.spent else ():
        whole = like(gap.pairs[0][1], weighted(gap.pairs, variable(gap.pairs[0][1].index)))
        for law in finer_laws(clerk, draft, whole):
            trial = draft.fork()
            if not (found := _as_one_mean(clerk, trial, gap, whole)):
                break
            (mean, value), zero = found, like(whole, ZERO)
            arguments = conditional(mean.domain, law), mean, ">=" if sign == "<=" else sign, zero
            if clerk.apply(trial, "tower", *arguments, by=lambda goal: _conditionally(clerk, limits, goal)):
                clerk.apply(trial, "termwise", ((ONE, zero),), "==", ())
                signs = ("==", arguments[2], "==")
                if clerk.chain(trial, value, mean, zero, ZERO, signs=signs, sign=arguments[2]) and clerk.linearly(
                    trial, relation(value, arguments[2], ZERO), link
                ):
                    return trial.close(clerk)
    return None


def by_tonelli(clerk: Clerk, draft: Draft, limits: Limits) -> Proof | None:
    """Bound the mean of something positive, not yet known to be finite, by way of its conditional mean."""
    link = draft.goal.conclusion
    low, sign, high = ordered(link)
    if sign != "<=" or not is_mean(low) or not clerk.define_parts(draft, high):
        return None
    gap = linear(high, lambda part: is_mean(part) and part.domain is low.domain)
    for law in finer_laws(clerk, draft, low):
        trial = draft.fork()
        if not (found := _as_one_mean(clerk, trial, gap, low)):
            break
        fact = conditional(low.domain, law)
        if clerk.apply(
            trial, "tonelli", fact, low, found[0], by=lambda goal: _conditionally(clerk, limits, goal)
        ) and clerk.chain(trial, low, *found, high, signs=("<=", "==", "=="), sign="<="):
            return trial.close(clerk)
    return None
