"""Leaving aside what is said of other random variables. In a long proof that is most of the hypotheses."""

from __future__ import annotations

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal, said_to_be_defined
from proofcheck.kernel.language.terms import Term, relation, total
from proofcheck.prove.plans import Draft
from proofcheck.prove.sums.prover import Limits, Prover
from proofcheck.symbolic.simplify import addends

from .shapes import random_names

MIN_SIZE = 120  # of the hypotheses that would be left aside, for that to be worth a try
MAX_GOALS = 60  # scalar ones, for the try


def _cancelled(link: Term) -> Term:
    """Without the summands that a step carries along on both sides."""
    left, right = map(addends, link.sides)
    for part in list(left):
        if part in right:
            left.remove(part)
            right.remove(part)
    is_shorter = left and right and len(left) < len(addends(link.left))
    return relation(total(left), link.sign, total(right)) if is_shorter else link


def by_focus(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    goal = draft.goal
    if limits != Limits() or goal.conclusion.op != "chain" or said_to_be_defined(goal.conclusion):
        return None
    link = _cancelled(goal.conclusion)
    kept = tuple(h for h in goal.hypotheses if random_names(h) <= random_names(link))
    if sum(h.size for h in goal.hypotheses if h not in kept) < MIN_SIZE:
        return None
    most, prover.most_goals = prover.most_goals, min(prover.most_goals, len(prover.scalars.screened) + MAX_GOALS)
    try:
        proof = prover.prove(Goal(kept, link), limits.without("focus"))
    finally:
        prover.most_goals = most
    trial = draft.fork()
    shown = proof is not None and trial.have(link, lambda _: Proof("weaken", (kept,), (proof,)))
    return trial.close(prover.plainly) if shown else None
