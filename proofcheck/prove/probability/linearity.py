"""Means and sums are linear and monotone, and a finite sum passes through a mean."""

from __future__ import annotations

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import ONE, Term, bind, body_at, fresh_variable, relation, variable
from proofcheck.kernel.rules.sums import Combination, weighted
from proofcheck.prove.plans import Draft, Solver
from proofcheck.symbolic.simplify import build, collected

from .clerk import Clerk
from .shapes import Monomial, combination, is_mean, key, like, monomial_of, polynomial, put


def linear_parts(clerk: Clerk, draft: Draft, aggregate: Term) -> Combination:
    """One for each monomial of its body. Those that are not known to be integrable stay together."""
    pairs = [(weight, like(aggregate, unit.term)) for weight, unit in polynomial(aggregate.body, aggregate.index)]
    if len(pairs) == 1 and pairs[0][1].body is not ONE:
        return tuple(pairs)
    apart = [pair for pair in pairs if clerk.define(draft, pair[1])]
    if not (others := [(weight, part.body) for weight, part in pairs if (weight, part) not in apart]):
        return tuple(apart)
    scale = others[-1][0] if not others[-1][0].free and not others[-1][0].operator.opaque else ONE
    lump = combination((collected(build("div", weight, scale)), body) for weight, body in others)
    return (*apart, (scale, like(aggregate, lump)))


def expanded(clerk: Clerk, draft: Draft, aggregate: Term) -> Term | None:
    """A mean or a sum, as a combination of those of monomials."""
    pairs = linear_parts(clerk, draft, aggregate)
    if len(pairs) == 1 and pairs[0][0] is ONE:
        new = pairs[0][1]
        return new if key(new) is not key(aggregate) and clerk.equate(draft, aggregate, new) else None
    fits = clerk.apply(draft, "termwise", ((ONE, aggregate),), "==", pairs)
    return weighted(pairs) if fits else None


def _scale(clerk: Clerk, goal: Goal) -> Proof | None:
    """For sum(i, c*f) == c*sum(i, f)."""
    draft, link = Draft(goal), goal.conclusion
    if link.op != "chain" or link.left is link.right or link.left.op != "sum" or link.right.op != "mul":
        return clerk(goal)
    return draft.close(clerk) if clerk.apply(draft, "termwise", ((ONE, link.left),), "==", (link.right.args,)) else None


def exchanged(clerk: Clerk, draft: Draft, mean: Term) -> Term | None:
    """The mean of a finite sum times something else, as a sum of means."""
    monomial = monomial_of(mean) or Monomial()
    for base, power in monomial.powers:
        if base.op != "sum" or power < 1 or mean.index in base.domain.free:
            continue
        rest = monomial.times(Monomial(((base, -1),))).term
        i = fresh_variable(base.index, mean, variable(mean.index))
        each = build("mul", rest, body_at(base, i))
        outside, trial = bind("sum", i.name, base.domain, like(mean, each)), draft.fork()
        inside, product = like(mean, bind("sum", i.name, base.domain, each)), like(mean, build("mul", rest, base))
        if not clerk.apply(trial, "exchange", outside):
            continue
        if (
            clerk.equate(trial, inside, product, lambda goal: _scale(clerk, goal))
            and clerk.equate(trial, product, mean)
            and clerk.chain(trial, mean, product, inside, outside)
        ):
            draft.adopt(trial)
            return outside
    return None


def average(clerk: Clerk, draft: Draft, pairs: Combination, rest: Term, sign: str, by: Solver) -> Term | None:
    """From 0 <= (the combination of the bodies) + rest at each outcome, add the same of the means, and return it."""
    trial, one = draft.fork(), None
    if not is_mean(pairs[0][1]) or not (one := clerk.mass(trial, pairs[0][1].domain)):
        return None
    whole = (*pairs, (rest, one))
    if not clerk.apply(trial, "termwise", (), sign, whole, by=by):
        return None
    fact, plain = trial.goal.hypotheses[-1], put(weighted(whole), {one: ONE})
    if fact.right is not weighted(whole) or not clerk.chain(
        trial, fact.left, fact.right, plain, signs=(sign, "=="), sign=sign
    ):
        return None
    draft.adopt(trial)
    return relation(fact.left, sign, plain)
