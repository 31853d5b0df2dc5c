"""The last step: a relation between means follows from some facts about them, whatever numbers the means are."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations_with_replacement

from flint import fmpq

from proofcheck.kernel.algebra.context import context_of
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import (
    ONE,
    ZERO,
    Term,
    body_at,
    is_scalar,
    rational,
    relation,
    substitute,
    total,
    variable,
)
from proofcheck.prove.plans import EVIDENT, Draft, attempt, is_evident, pairs
from proofcheck.prove.sums.linear_algebra import FormalAlgebra
from proofcheck.prove.sums.scalars import already_known, generalised
from proofcheck.prove.sums.shapes import OPAQUE, ordered

from .clerk import Clerk
from .shapes import is_mean, key, like, polynomial
from .steps import plain_hypotheses

MAX_FACTORS = 24  # facts whose products are tried


def from_facts(clerk: Clerk, goal: Goal, facts: Sequence[Term]) -> Proof | None:
    """The facts are hypotheses, or the clerk has their proofs. The hypotheses about constants are used too."""
    if is_evident(goal):
        return EVIDENT
    names = goal.conclusion.free.union(*(fact.free for fact in facts))
    plain = [h for h in plain_hypotheses(goal) if h.free & names]
    general, values = generalised(Goal(tuple(dict.fromkeys([*plain, *facts])), goal.conclusion), OPAQUE)
    central = _covariances(values) if _has_kinks(goal.conclusion) else {}
    equations = [relation(moment, "==", variable(f"{moment.name}_c") + rest) for moment, rest in central.items()]
    general = Goal((*equations, *general.hypotheses), general.conclusion)
    if (proof := _after(clerk, general, equations)) is None:
        return None
    values |= {f"{moment.name}_c": substitute(moment - rest, values) for moment, rest in central.items()}

    def by(left: Goal) -> Proof | None:
        return proof if left == general else clerk(left)

    draft = Draft(goal)
    if not clerk.have(draft, *facts) or not draft.apply(
        "instance", general.hypotheses, general.conclusion, pairs(values), by=by
    ):
        return None
    return draft.close(clerk)


def _has_kinks(link: Term) -> bool:
    return any(part.op in ("sqrt", "abs") and not is_scalar(part) for side in link.sides for part in _outer(side))


def _outer(term: Term) -> list[Term]:
    return [] if term.operator.opaque else [term, *(part for arg in term.args for part in _outer(arg))]


def _covariances(values: dict[str, Term]) -> dict[Term, Term]:
    """For each mean of a product, the product of the means. Variances make simpler unknowns than raw moments do."""
    means = {key(mean): variable(name) for name, mean in values.items() if is_mean(mean)}
    found = {}
    for a, b in combinations_with_replacement([mean for mean in values.values() if is_mean(mean)], 2):
        if a.domain is b.domain and a.size + b.size < 40:
            product = polynomial(a.body * body_at(b, variable(a.index)), a.index)
            whole = key(like(a, product[0][1].term)) if len(product) == 1 else None
            if whole in means and whole not in (key(a), key(b)):
                found[means[whole]] = means[key(a)] * means[key(b)]
    return {moment: rest for moment, rest in found.items() if all(variable(name) not in found for name in rest.free)}


def _after(clerk: Clerk, goal: Goal, equations: list[Term]) -> Proof | None:
    """Put in the equations, and search."""
    if not equations:
        return clerk.prover.scalars.solve(goal)
    return attempt(
        goal,
        "eliminate",
        *equations[0].sides,
        by=lambda left: already_known(left) or _after(clerk, left, equations[1:]),
    )


def linearly(clerk: Clerk, goal: Goal, facts: Sequence[Term]) -> Proof | None:
    """The gap is a combination of those of the facts, and of their products in pairs, by a linear programme."""
    low, sign, high = ordered(goal.conclusion)
    stated = [
        fact for fact in dict.fromkeys([*plain_hypotheses(goal), *facts]) if fact.op == "chain" and fact.sign != "!="
    ]
    links = list(map(ordered, stated))
    gaps, formal = [b - a for a, _, b in links], FormalAlgebra(context_of(()))
    if sign != "<=" or (target := _vector(formal, high - low)) is None:
        return None
    from proofcheck.prove.programmes.linear import combination

    choices = [
        (),
        *((k,) for k in range(len(gaps))),
        *combinations_with_replacement(range(min(len(gaps), MAX_FACTORS)), 2),
    ]
    products = {
        choice: gaps[choice[0]] * gaps[choice[1]] if choice[1:] else gaps[choice[0]] if choice else ONE
        for choice in choices
    }
    columns = {choice: vector for choice, term in products.items() if (vector := _vector(formal, term))}
    free = [place for place, choice in enumerate(columns) if any(links[k][1] == "==" for k in choice)]
    if not (weights := combination(target, list(columns.values()), free)):
        return None
    chosen = {list(columns)[place]: weight for place, weight in weights.items()}
    used = sorted({k for choice in chosen for k in choice})
    signs = [relation(gaps[k], "==" if links[k][1] == "==" else ">=", ZERO) for k in used]
    claim = relation(total([rational(weight) * products[choice] for choice, weight in chosen.items()]), ">=", ZERO)
    draft = Draft(goal)
    fits = all(clerk.have(draft, stated[k]) and clerk.linearly(draft, stated[k], sign) for k, sign in zip(used, signs))
    fits = (
        fits
        and clerk.lemma(draft, signs, claim, [gaps[k] for k in used])
        and clerk.linearly(draft, claim, goal.conclusion)
    )
    return draft.close(clerk) if fits else None


def _vector(formal: FormalAlgebra, term: Term) -> dict[Term, fmpq] | None:
    value = formal.ratio(term)
    return None if value.bottom else {monomial.term: number for number, monomial in value.top.monomials()}
