"""Equals in place of equals, inside entries, sums, indicators and whatever else algebra does not look into."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import combinations

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal, said_to_be_defined
from proofcheck.kernel.language.operators import REAL
from proofcheck.kernel.language.terms import (
    ZERO,
    Term,
    bind,
    body_at,
    fresh_variable,
    is_binder,
    is_opaque,
    rebuilt,
    relation,
    substitute,
    subterms,
)
from proofcheck.prove.plans import Draft, attempt
from proofcheck.symbolic.simplify import normal_form

from .facts import innermost, opened
from .matching import arguments, matched, same_shape
from .prover import Limits, Prover, new_index
from .scalars import already_known
from .shapes import atoms, canonical, outer_parts

MAX_PAIRS = 12


def equal(prover: Prover, goal: Goal) -> Proof | None:
    """Prove a == b, perhaps under `all` and guards, by descending to the places in which the two sides differ."""
    claim, again = goal.conclusion, partial(equal, prover)
    if proof := already_known(goal):
        return proof
    if claim.op == "all":
        return attempt(goal, "fix", new_index(goal, claim.index), by=again)
    if claim.op == "implies":
        return attempt(goal, "suppose", by=again)
    if claim.op != "chain" or claim.sign != "==" or said_to_be_defined(claim):
        return prover.pointwise(goal)
    if proof := prover.plainly(goal):
        return proof
    if same_shape(*claim.sides) and (proof := attempt(goal, "congruent", by=again)):
        return proof
    draft = prover.draft(goal)
    inner = not (is_opaque(claim.left) and is_opaque(claim.right)) and _identify(prover, draft, list(atoms(claim)))
    return draft.close(prover.plainly) if inner else None


def equate(prover: Prover, draft: Draft, a: Term, b: Term) -> bool:
    """Add a == b."""
    return a is b or draft.have(relation(a, "==", b), partial(equal, prover))


# Rewriting


def mapped(term: Term, change: Callable[[Term], Term | None], avoiding: Iterable[Term] = ()) -> Term:
    """With the outermost parts changed, also under binders, whose indices are renamed away from some terms."""
    if (new := change(term)) is not None:
        return new
    if not is_binder(term):
        return rebuilt(term, (mapped(arg, change, avoiding) for arg in term.args))
    index = fresh_variable(term.index, term, *avoiding)
    body = mapped(body_at(term, index), change, avoiding)
    domain = mapped(term.domain, change, avoiding)
    is_same = body is body_at(term, index)
    return rebuilt(term, (domain, term.body)) if is_same else bind(term.op, index.name, domain, body)


def rewritten(term: Term, *equations: Term) -> Term:
    """With each equation's right side for its left, in one pass. They may stand under `all`. It only proposes."""

    def change(part: Term) -> Term | None:
        for bound, link in map(opened, equations):
            names = frozenset(index.name for index, _ in bound)
            if (values := matched(link.left, part, names)) is not None and link.right.free & names <= values.keys():
                return substitute(link.right, values)
        return None

    return mapped(term, change, equations)


def rewrite(prover: Prover, draft: Draft, term: Term, *equations: Term) -> Term | None:
    """Add that the term equals its rewritten form, and return that. The equations follow from the hypotheses."""
    new = rewritten(term, *equations)
    return new if equate(prover, draft, term, new) else None


# Finding the parts that are equal


@lru_cache(maxsize=1 << 12)
def _symbols(term: Term) -> frozenset[str]:
    return term.free | {part.name for part in subterms(term) if part.op == "entry"}


@lru_cache(maxsize=1 << 8)
def _equated(hypotheses: tuple[Term, ...]) -> list[frozenset[str]]:
    """For each equation, the variables and families that stand in it outside any sum."""
    found = []
    for clause in hypotheses:
        for link in outer_parts(innermost(clause)):
            if link.op == "chain" and "==" in link.signs and link.left is not link.right:
                found.append(frozenset(atom.name for atom in atoms(link) if atom.op in ("variable", "entry")))
    return found


def may_be_equal(goal: Goal, a: Term, b: Term) -> bool:
    """Whether they differ only in places that algebra, or an equation among the hypotheses, may reconcile."""
    if canonical(a) is canonical(b):
        return True
    if _may_be_congruent(goal, a, b):
        return True
    if a.sort != REAL or b.sort != REAL:
        return False
    if (gap := normal_form(a - b)) is ZERO:
        return True
    names = {atom.name for atom in atoms(gap) if atom.op in ("variable", "entry")}
    equations = [each for each in _equated(goal.hypotheses) if each & names]
    return bool(names) and (names <= frozenset().union(*equations) or any(each <= _symbols(gap) for each in equations))


def _may_be_congruent(goal: Goal, a: Term, b: Term) -> bool:
    return same_shape(a, b) and all(may_be_equal(goal, x, y) for x, y in arguments(a, b))


def _alike(goal: Goal, own: list[Term], others: Iterable[Term]) -> Iterator[tuple[Term, Term]]:
    """Pairs of opaque parts, at least one of them among `own`, whose arguments may be equal."""
    distinct = {canonical(part): part for part in reversed([*own, *others]) if part.args}
    wanted = set(map(canonical, own))
    for a, b in combinations(reversed(distinct.values()), 2):
        if wanted & {canonical(a), canonical(b)} and _may_be_congruent(goal, a, b):
            yield a, b


def _identify(prover: Prover, draft: Draft, own: list[Term], others: Iterable[Term] = ()) -> bool:
    def by_arguments(goal: Goal) -> Proof | None:
        return attempt(goal, "congruent", by=partial(equal, prover))

    before = draft.goal
    for (a, b), _ in zip(_alike(before, own, others), range(MAX_PAIRS)):
        draft.have(relation(a, "==", b), by_arguments)
    return draft.goal != before


def by_congruence(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """Identify the conclusion's opaque parts with each other, and with those of the facts."""
    own = [atom for atom in atoms(draft.goal.conclusion) if atom.args and limits.works_on(atom)]
    if not own:
        return None
    facts = [fact.term for fact in prover.offers(draft.goal) if fact.term.op == "chain" and not fact.only_defines]
    trial = draft.fork()
    found = _identify(prover, trial, own, (atom for fact in facts for atom in atoms(fact)))
    return trial.close(prover.scalar) if found else None
