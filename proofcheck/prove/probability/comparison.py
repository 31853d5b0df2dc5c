"""Proving a relation between means: outcome by outcome, in normal form, or under a finer conditional law."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import defined
from proofcheck.kernel.language.terms import ONE, ZERO, Term, body_at, relation, subterms, variable
from proofcheck.kernel.rules.sums import weighted
from proofcheck.prove.plans import Draft
from proofcheck.prove.sums.prover import Limits
from proofcheck.prove.sums.shapes import Linear, branches, linear, ordered
from proofcheck.symbolic.simplify import build

from .clerk import Clerk
from .conditioning import conditionally, finer_laws
from .independence import iterated
from .linearity import average
from .recall import about
from .shapes import is_mean, key, like, mean_of, means_in, multiplied_out, polynomial, put
from .steps import aside, conditional, new_index


def _linear_gaps(link: Term) -> Iterator[Linear]:
    """The larger side less the smaller, as a combination of the means under one law."""
    low, _, high = ordered(link)
    for law in dict.fromkeys(mean.domain for mean in means_in(link)):
        for gap in (build("sub", high, low), multiplied_out(high - low)):
            pairs, rest = linear(gap, partial(_is_under, law))
            if pairs and all(mean.domain is not law for mean in means_in(rest, *(weight for weight, _ in pairs))):
                yield Linear(pairs, rest)
                break


def _is_under(law: Term, term: Term) -> bool:
    return is_mean(term) and term.domain is law


def by_outcomes(clerk: Clerk, draft: Draft, limits: Limits, deeply: bool = False) -> Proof | None:
    """A relation that is linear in the means holds if it holds between their bodies."""
    link, found = draft.goal.conclusion, False
    sign = ordered(link)[1]
    for form in branches(link) if sign != "!=" else ():
        for gap in _linear_gaps(form):
            if fact := average(clerk, draft, gap.pairs, gap.rest, sign, clerk.deeply if deeply else clerk.pointwise):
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


def by_outcomes_deeply(clerk: Clerk, draft: Draft, limits: Limits) -> Proof | None:
    """The same with a search, at each outcome, into the sums and means that the bodies hold."""
    means = means_in(draft.goal.conclusion)
    has_any = any(part.operator.binds and mean.index in part.free for mean in means for part in subterms(mean.body))
    return by_outcomes(clerk, draft, limits, deeply=True) if has_any else None


def by_stated_tower(clerk: Clerk, draft: Draft, limits: Limits) -> Proof | None:
    """A hypothesis compares the conditional mean of one side's body with the other side's body."""
    link = draft.goal.conclusion
    for mean, other in (link.sides, link.sides[::-1]) if all(map(is_mean, link.sides)) else ():
        outcome = new_index(draft, mean, other)
        for fact in about(draft.goal.hypotheses, body_at(mean, outcome), "chain"):
            for inner in (own for own in fact.term.sides if is_mean(own) and own.domain.args[-1:] == (outcome,)):
                is_stated = key(body_at(inner, outcome)) is key(body_at(mean, outcome)) and not fact.only_defines
                if is_stated and key(body_at(other, outcome)) in map(key, fact.term.sides):
                    return _by_tower(clerk, draft.fork(), limits, inner.domain, mean, other)
    return None


def _by_tower(clerk: Clerk, draft: Draft, limits: Limits, law: Term, mean: Term, other: Term) -> Proof | None:
    """For a conclusion whose sides are these two means."""
    link = draft.goal.conclusion
    sign = link.sign if link.left is mean else link.sign.translate(str.maketrans("<>", "><"))
    fits = clerk.apply(
        draft, "tower", conditional(mean.domain, law), mean, sign, other, by=partial(conditionally, clerk, limits)
    )
    return draft.close(clerk) if fits and clerk.linearly(draft, relation(mean, sign, other), link) else None


def by_tower(clerk: Clerk, draft: Draft, limits: Limits) -> Proof | None:
    """The gap is the mean of something whose conditional mean is not negative."""
    link = draft.goal.conclusion
    for gap in _linear_gaps(link) if link.sign in ("<=", ">=", "==") and "tower" not in limits.spent else ():
        whole = like(gap.pairs[0][1], weighted(gap.pairs, variable(gap.pairs[0][1].index)))
        for law in finer_laws(clerk, draft, whole) if not _has_a_sum_as_factor(whole) else ():
            if proof := _by_tower_on_gap(clerk, draft.fork(), limits, law, gap):
                return proof
    return None


def _has_a_sum_as_factor(mean: Term) -> bool:
    """Its terms belong to different rounds, so the normal form had better take it apart first."""
    return any(base.op == "sum" for _, monomial in polynomial(mean.body, mean.index) for base, _ in monomial.powers)


def _by_tower_on_gap(clerk: Clerk, draft: Draft, limits: Limits, law: Term, gap: Linear) -> Proof | None:
    link, zero, inner = draft.goal.conclusion, like(gap.pairs[0][1], ZERO), aside(draft)
    if not (found := _as_one_mean(clerk, inner, gap, zero)) or not clerk.keep(draft, inner, defined(found[0])):
        return None
    (mean, value), sign = found, "==" if link.sign == "==" else ">="
    fits = draft.have(relation(mean, sign, zero), lambda goal: _by_tower(clerk, Draft(goal), limits, law, mean, zero))
    fits = (
        fits
        and _as_one_mean(clerk, draft, gap, zero) == found
        and clerk.apply(draft, "termwise", ((ONE, zero),), "==", ())
    )
    fits = fits and clerk.chain(draft, value, mean, zero, ZERO, signs=("==", sign, "=="), sign=sign)
    return draft.close(clerk) if fits and clerk.linearly(draft, relation(value, sign, ZERO), link) else None


def by_freezing(clerk: Clerk, draft: Draft, limits: Limits) -> Proof | None:
    """Average over one independent variable first, and compare at each value of the others."""
    link = draft.goal.conclusion
    for mean in means_in(link) if "freezing" not in limits.spent and not limits.under else ():
        for trial, whole, _ in iterated(clerk, draft, mean):
            left, right = (put(side, {mean: whole}) for side in link.sides)
            if trial.have(
                relation(left, link.sign, right), lambda goal: by_outcomes_deeply(clerk, Draft(goal), limits)
            ):
                fits = clerk.chain(
                    trial, link.left, left, right, link.right, signs=("==", link.sign, "=="), sign=link.sign
                )
                return trial.close(clerk) if fits else None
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
            trial, "tonelli", fact, low, found[0], by=lambda goal: conditionally(clerk, limits, goal)
        ) and clerk.chain(trial, low, *found, high, signs=("<=", "==", "=="), sign="<="):
            return trial.close(clerk)
    return None
