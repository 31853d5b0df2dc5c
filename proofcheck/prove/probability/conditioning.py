"""Taking out what is known, and the tower rule."""

from __future__ import annotations

from collections.abc import Iterator

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.conditions import inside
from proofcheck.kernel.language.terms import (
    ONE,
    Term,
    bind,
    body_at,
    rebuilt,
    relation,
    substitute,
    subterms,
    total,
    variable,
)
from proofcheck.prove.plans import Draft
from proofcheck.prove.sums.prover import Limits
from proofcheck.prove.sums.shapes import atoms
from proofcheck.symbolic.simplify import build

from .clerk import Clerk
from .ranges import peeled, shortened
from .recall import about
from .shapes import Monomial, is_law, is_mean, law_at, like, mean_of, means_in, monomial_of, tidy
from .steps import aside, conditional, new_index, under


class _Freezer:
    """In a draft with an outcome `near` fixed in the law, puts its centre for it wherever that changes nothing."""

    def __init__(self, clerk: Clerk, draft: Draft, near: Term, centre: Term) -> None:
        self.clerk, self.draft, self.near, self.centre = clerk, draft, near, centre

    def at_centre(self, term: Term) -> Term:
        return substitute(term, {self.near.name: self.centre})

    def is_known(self, term: Term) -> bool:
        return self.clerk.have(self.draft, relation(term, "==", self.at_centre(term)))

    def frozen(self, term: Term) -> Term:
        """Adds that the term equals the result."""
        if self.near.name not in term.free:
            return term
        if term.sort == "r" and self.is_known(term):
            return self.at_centre(term)
        if term.op in ("sum", "prod"):
            return self._frozen_but_last(term)
        if term.op == "entry" or term.operator.binds:
            return term
        new = rebuilt(term, map(self.frozen, term.args))
        return new if term.sort != "r" or self.clerk.chain(self.draft, term, new) else term

    def _frozen_but_last(self, term: Term) -> Term:
        if term.domain.op != "range" or not self.is_known(shortened(term)):
            return term
        parts = peeled(self.clerk, self.draft, term)
        new = parts and self.frozen(parts)
        return new if parts and new and self.clerk.chain(self.draft, term, parts, new) else term


def frozen(clerk: Clerk, draft: Draft, mean: Term) -> Term | None:
    """A conditional mean with the measurable parts of its body made constants.

    What is added is that the two bodies are equal, so either mean is defined if the other is.
    """
    if not mean.domain.args:
        return None
    near, inner = under(draft, mean)
    body = body_at(mean, near)
    new = _Freezer(clerk, inner, near, mean.domain.args[-1]).frozen(body)
    if new is body or not clerk.keep_for_all(draft, near, mean.domain, inner, relation(body, "==", new)):
        return None
    return mean_of(new, near, mean.domain)


def taken_out(clerk: Clerk, draft: Draft, mean: Term) -> Term | None:
    new = frozen(clerk, draft, mean)
    return new if new and clerk.equate(draft, mean, new) else None


def parted(clerk: Clerk, draft: Draft, mean: Term, law: Term) -> tuple[Monomial, Monomial]:
    """The factors of a monomial body that are known to a finer conditional law, and the others."""
    centre, inner = under(draft, mean, law)
    part = law_at(law, centre)
    near = new_index(inner, like(mean, ONE), centre, mean)
    freezer = _Freezer(clerk, aside(inner, *inside(near, part)), near, centre)
    factors = (monomial_of(mean) or Monomial()).factors
    known = [factor for factor in factors if freezer.is_known(body_at(like(mean, factor.term), near))]
    return Monomial().times(*known), Monomial().times(*(factor for factor in factors if factor not in known))


def given(mean: Term, law: Term, body: Term) -> Term:
    """The conditional mean of a body, as a part of the body of another mean."""
    outcome = variable(mean.index)
    near = variable(f"{mean.index}1")
    return bind("integral", near.name, law_at(law, outcome), substitute(body, {mean.index: near}))


def _take_out(clerk: Clerk, goal: Goal, mean: Term, known: Term) -> Proof | None:
    """For E(known*rest | ...) == known*E(rest | ...), which the tower rule leaves."""
    link, draft = goal.conclusion, Draft(goal)
    if link.op != "chain" or link.left is link.right or not is_mean(link.left) or known is ONE:
        return clerk(goal)
    (whole, value), near = link.sides, new_index(draft, link.left)
    factor, rest = value.args
    constant = mean_of(factor * body_at(rest, near), near, rest.domain)
    inner = aside(draft, *inside(near, whole.domain))
    same = relation(body_at(like(mean, known), near), "==", factor)
    bodies = relation(body_at(whole, near), "==", constant.body)
    if not (clerk.have(inner, same) and clerk.keep_for_all(draft, near, whole.domain, inner, bodies)):
        return None
    linear = clerk.equate(draft, whole, constant) and clerk.apply(
        draft, "termwise", ((ONE, constant),), "==", ((factor, rest),)
    )
    return draft.close(clerk) if linear and clerk.chain(draft, whole, constant, value) else None


def tower(clerk: Clerk, draft: Draft, mean: Term, law: Term, known: Term, rest: Term) -> tuple[Term, Term] | None:
    """Add E(known*rest) == E(known*E(rest | law)), with the outer means taken as `mean` is, and return the two."""
    inner = given(mean, law, rest)
    plain, conditioned = (like(mean, factor if known is ONE else known * factor) for factor in (rest, inner))
    fact = conditional(mean.domain, law)

    def by(goal: Goal) -> Proof | None:
        return clerk.opened(goal, lambda left: _take_out(clerk, left, mean, known))

    return (plain, conditioned) if clerk.apply(draft, "tower", fact, plain, "==", conditioned, by=by) else None


def _conditional_factors(mean: Term) -> list[tuple[Term, int]]:
    powers = (monomial_of(mean) or Monomial()).powers
    return [(base, n) for base, n in powers if is_mean(base) and base.domain.args[-1:] == (variable(mean.index),)]


def unconditioned(clerk: Clerk, draft: Draft, mean: Term) -> Term | None:
    """E(Y*E(X | F)) as E(Y*X), for a known Y."""
    factors, monomial = _conditional_factors(mean), monomial_of(mean) or Monomial()
    for inner, _ in factors:
        if sum(abs(n) for other, n in factors if other.domain is inner.domain) != 1 or mean.index in inner.body.free - {
            inner.index
        }:
            continue
        trial, known = draft.fork(), monomial.times(Monomial(((inner, -1),)))
        if not clerk.have(trial, conditional(mean.domain, inner.domain)):
            continue
        if both := tower(clerk, trial, mean, inner.domain, known.term, body_at(inner, variable(mean.index))):
            plain, conditioned = both
            if clerk.equate(trial, conditioned, mean) and clerk.chain(trial, mean, conditioned, plain):
                draft.adopt(trial)
                return plain
    return None


def finer_laws(clerk: Clerk, draft: Draft, mean: Term) -> Iterator[Term]:
    """Conditional laws under which the hypotheses speak of the mean's variables, or that its own body uses."""
    outcome, inner = under(draft, mean)
    body = body_at(mean, outcome)
    lasts = [
        body_at(part, part.domain.upper)
        for part in atoms(body)
        if part.op in ("sum", "prod") and part.domain.op == "range"
    ]
    offered = about(inner.goal.hypotheses, total([body, *lasts]), "chain", "distributed")
    offered = [
        fact for fact in offered if not fact.only_defines and any(_is_at(part, outcome) for part in subterms(fact.term))
    ]
    facts = [fact.term for fact in offered if clerk.take(inner.fork(), fact)]
    laws = [tidy(part) for part in subterms(body, *facts) if _is_at(part, outcome)]
    for law in dict.fromkeys(laws):
        if (
            law.free - {outcome.name} <= _names_in_use(draft, mean)
            and law_at(law, ONE) is not _shape(mean.domain)
            and clerk(Goal(draft.goal.hypotheses, conditional(mean.domain, law)))
        ):
            yield law


def _is_at(law: Term, outcome: Term) -> bool:
    return is_law(law) and law.args[-1:] == (outcome,)


def _names_in_use(draft: Draft, mean: Term) -> frozenset[str]:
    return mean.free.union(*(h.free for h in draft.goal.hypotheses))


def _shape(law: Term) -> Term:
    return law_at(law, ONE) if law.args else law


def conditioned(clerk: Clerk, draft: Draft, mean: Term, law: Term) -> Term | None:
    """E(Y*X) as E(Y*E(X | law)), for a known Y."""
    known, rest = parted(clerk, draft, mean, law)
    trial, whole = draft.fork(), like(mean, build("mul", known.term, rest.term))
    if rest.term is ONE or not clerk.equate(trial, mean, whole):
        return None
    if (both := tower(clerk, trial, mean, law, known.term, rest.term)) and clerk.chain(trial, mean, *both):
        draft.adopt(trial)
        return both[1]
    return None


def has_conditional_factor(mean: Term, law: Term) -> bool:
    return any(_shape(inner.domain) is _shape(law) for inner, _ in _conditional_factors(mean))


def conditionally(clerk: Clerk, limits: Limits, goal: Goal) -> Proof | None:
    """For what `tower` and `tonelli` leave: a relation between conditional means, and some routine goals."""

    def solve(left: Goal) -> Proof | None:
        link = left.conclusion
        if link.op != "chain" or link.left is link.right or not any(mean.domain.args for mean in means_in(link)):
            return clerk.sign(left) if link.op == "chain" and link.left is not link.right else clerk(left)
        return clerk.recalled(left) or clerk.prover.prove(left, limits._replace(under="").aside("induction", "tower"))

    return clerk.opened(goal, solve)
