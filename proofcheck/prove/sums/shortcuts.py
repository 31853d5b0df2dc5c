"""Cheap tries that settle most steps of a paper, before any strategy is given the goal."""

from __future__ import annotations

from functools import partial

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal, said_to_be_defined
from proofcheck.kernel.language.terms import Term, is_scalar
from proofcheck.prove.plans import Draft, attempt

from .facts import innermost
from .matching import arguments, same_shape
from .prover import Limits, Prover, new_index
from .scalars import already_known
from .shapes import OPAQUE, canonical, canonical_atoms, doubtful_parts


def by_arithmetic(prover: Prover, goal: Goal) -> Proof | None:
    """From the hypotheses that are plain relations, with every sum, mean and entry as an unknown."""
    claim = goal.conclusion
    if claim.op != "chain" or said_to_be_defined(claim):
        return None
    links = [h for h in goal.hypotheses if h.op in ("chain", "integer") and not said_to_be_defined(h)]
    reached, facts = canonical_atoms(claim), list[Term]()
    while near := [h for h in links if h not in facts and canonical_atoms(h) & reached]:
        facts += near
        reached = reached.union(*map(canonical_atoms, near))
    draft = prover.draft(goal)
    if not all(prover.define(draft, part) for part in doubtful_parts(claim)):
        return None
    ordered = tuple(sorted((h for h in links if h in facts), key=lambda h: not is_scalar(h)))
    return draft.close(partial(prover.scalars.from_facts, facts=ordered, opaque=OPAQUE))


def by_instances(prover: Prover, draft: Draft, _: Limits) -> Proof | None:
    """An opening for a goal all of whose sums and means the hypotheses speak of, as they do under a sum of bounds."""
    trial, claim = draft.fork(), draft.goal.conclusion
    if said_to_be_defined(claim) or not all(prover.mention(trial, part) for part in doubtful_parts(claim)):
        return None
    return trial.close(prover.scalar)


def by_equals(prover: Prover, goal: Goal) -> Proof | None:
    """An equation whose sides have one shape, and differ only where a hypothesis says that the parts are equal."""
    claim = innermost(goal.conclusion)
    if claim.op != "chain" or claim.sign != "==" or said_to_be_defined(claim):
        return None
    equations = [link for link in map(innermost, goal.hypotheses) if link.op == "chain" and link.sign == "=="]
    sizes = {frozenset(side.size for side in link.sides) for link in equations if link.left is not link.right}
    return _descended(prover, goal) if _may_descend(claim.left, claim.right, sizes, is_top=True) else None


def _may_descend(a: Term, b: Term, sizes: set[frozenset[int]], is_top: bool = False) -> bool:
    """Sizes stand for the equations, since those under a quantifier have other names for their indices."""
    if canonical(a) is canonical(b) or not is_top and frozenset((a.size, b.size)) in sizes:
        return True
    return same_shape(a, b) and all(_may_descend(x, y, sizes) for x, y in arguments(a, b))


def _descended(prover: Prover, goal: Goal) -> Proof | None:
    claim, again = goal.conclusion, partial(_descended, prover)
    if proof := already_known(goal):
        return proof
    if claim.op == "all":
        return attempt(goal, "fix", new_index(goal, claim.index), by=again)
    if claim.op != "chain" or claim.sign != "==" or said_to_be_defined(claim):
        return prover.pointwise(goal)
    proof = attempt(goal, "congruent", by=again) if same_shape(*claim.sides) and claim.left.args else None
    return proof or prover.plainly(goal)
