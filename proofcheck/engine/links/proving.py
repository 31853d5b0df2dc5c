"""Evidence for a link from some premises. Budgets count steps, so that a verdict does not depend on the machine."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice

from proofcheck import falsify
from proofcheck.engine.checks import confirmed, proposed
from proofcheck.engine.orders import ladder
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Evidence, Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import Statement, Term, links, rational
from proofcheck.kernel.points import judge
from proofcheck.kernel.replay import goals_of
from proofcheck.kernel.translation.core import Translation, core_of
from proofcheck.kernel.translation.orders import explicit, has_order
from proofcheck.kernel.translation.vectors import COORDINATES
from proofcheck.prove.engine import fits_scalar_search
from proofcheck.prove.search import prove_goals
from proofcheck.prove.sums import strategies as sums
from proofcheck.prove.sums.prover import EFFORTS, Limits, Prover, Strategy
from proofcheck.prove.sums.shapes import aggregates_in
from proofcheck.prove.sums.shortcuts import by_arithmetic, by_equals, by_instances, by_telescopes
from proofcheck.prove.tactics import TACTICS, general_prover

from .premises import Premise
from .shapes import names

BRIEF, SHORT, QUICK, PATIENT = 8, 20, 40, 120  # steps
_BACKSTOP = 4.0  # seconds for one search; the steps run out long before
_WORK = 7  # goals with binders that may be opened, for each step
_MOST_CONSTANTS = 9
_OF_OTHER_SUBJECTS = {it.name for it in (*TACTICS.openings, *TACTICS.strategies, *TACTICS.last_resorts)} - {
    it.name for it in (*sums.TACTICS.openings, *sums.TACTICS.strategies, *sums.TACTICS.last_resorts)
}


def spelled_out(premises: list[Premise]) -> list[Premise]:
    """One for each relation, and none twice. The kernel bounds later unknowns by earlier ones, so ranges come first."""
    ordered = sorted(premises, key=lambda it: (it.condition.op != "integer", not it.bound))
    parts = {link: premise for premise in reversed(ordered) for link in reversed(links(premise.condition))}
    return [premise._replace(condition=link) for link, premise in reversed(parts.items())]


def statement_of(claim: Term, declarations: list[Term], premises: list[Premise]) -> Statement:
    """The declarations of the names in use, and then the premises."""
    conditions = [premise.condition for premise in spelled_out(premises)]
    used = names(claim).union(*map(names, conditions))
    return Statement(claim, (*(it for it in declarations if it.name in used), *conditions))


def is_meaningful(statement: Statement) -> bool:
    try:
        core_of(explicit(statement, rational(1), rational(1)) if has_order(statement) else statement)
    except Rejected:
        return False
    return True


def proof_of(
    statement: Statement, steps: int, library: Mapping[str, Statement] = {}, stones: Sequence[Term] = ()
) -> Proof | None:
    """`stones` are conditions to be proved on the way, if they can be."""
    if not has_order(statement):
        return _searched(goals_of(statement), steps, library, list(_translated(stones, statement)))
    has_threshold = any(condition.op == "tends" for condition in statement.conditions)
    for constant, threshold in islice((it for it in ladder(has_threshold) if it[0] in (1, 10, 1000)), _MOST_CONSTANTS):
        numbers = rational(constant), rational(threshold)
        plain = explicit(statement, *numbers)
        if falsify.glance(plain) is None and (proof := proof_of(plain, steps, library)):
            return Proof("links", numbers, proof.children)
    return None


def _translated(stones: Sequence[Term], statement: Statement) -> Iterator[Term]:
    translation = Translation(statement) if stones else None
    for stone in stones:
        with suppress(Rejected):
            yield from [translation.condition(stone)] if translation else []


def _searched(goals: list[Goal], steps: int, library: Mapping[str, Statement], stones: list[Term]) -> Proof | None:
    if not stones and all(fits_scalar_search(goal.conclusion, *goal.hypotheses) for goal in goals):
        return prove_goals(goals, {}, _BACKSTOP, steps=steps).proof
    prover = general_prover({}, _BACKSTOP, library=library)
    prover.tactics = TACTICS._replace(openings=[Strategy("instances", by_instances), *TACTICS.openings])
    proofs = []
    for goal in goals:
        draft = prover.draft(goal)
        for stone in stones:
            draft.have(stone, partial(_within, prover, steps // 2))
        if (proof := draft.close(partial(_within, prover, steps))) is None:
            return None
        proofs.append(proof)
    return Proof("links", (), tuple(proofs))


def _within(prover: Prover, steps: int, goal: Goal) -> Proof | None:
    """Most links are arithmetic about their sums and means, or put equals for equals, so that comes first."""
    search = prover.scalars.search
    for method in (by_arithmetic, by_equals, by_telescopes, _by_sums, _by_everything):
        prover.most_goals, prover.most_work = len(prover.scalars.screened) + 2 * steps, prover.work + _WORK * steps
        search.limit, prover.scalars.steps = search.spent + steps, EFFORTS[0]
        with suppress(Rejected):
            if proof := method(prover, goal):
                return proof
    return None


def _by_sums(prover: Prover, goal: Goal) -> Proof | None:
    """In a step about a sum over time or over a set, the vectors and the means are mostly passengers."""
    if not any(part.op == "sum" and part.domain is not COORDINATES for part in aggregates_in(goal.conclusion)):
        return None
    prover.most_work = (prover.work + prover.most_work) / 2
    return prover.prove(goal, Limits().aside("induction", *_OF_OTHER_SUBJECTS))


def _by_everything(prover: Prover, goal: Goal) -> Proof | None:
    return prover.solve(goal, EFFORTS[:1])


def with_example(statement: Statement, proof: Proof, seed: int) -> Evidence | None:
    """A proof counts only beside a point that meets the conditions: they might contradict each other."""
    if proof.arguments:
        statement = explicit(statement, *proof.arguments)  # type: ignore[arg-type]
    if (point := falsify.find_example(statement, seed)) is not None:
        judgement = judge(statement, point)
        if judgement.outcome == "holds" or judgement.admissible:
            return Evidence(proof, point)
    for candidate in islice(proposed(statement, seed, _BACKSTOP / 4, examples=True), 3):
        if checks := confirmed(statement, candidate, {}, _BACKSTOP / 4):
            return Evidence(proof, candidate.point, checks)
    return None
