"""What to do about a claim that fails, in the terms of the kind of file that it stands in."""

from __future__ import annotations

import time
from collections.abc import Iterable, Sequence
from contextlib import suppress

from proofcheck.claims.result import Result
from proofcheck.constants.repairs import REPAIR_SECONDS, Repair, each_repair
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import FALSE, Statement, Term, is_scalar, links, variable
from proofcheck.kernel.points import judge
from proofcheck.syntax.folding import Folding
from proofcheck.syntax.printed import tidied

from .definedness import is_defined_nowhere, missing_conditions
from .hints import Home, hints, home_of
from .narration.open_goals import is_on_the_way, what_is_missing, what_was_not_shown
from .narration.outline import is_definedness
from .prose import Paragraph, Sentence, capitalised, in_a_row, line, listed, rewritten, say

_HOW_TO_ADD: dict[Home, str] = {
    "python": 'after "for"',
    "claims": 'after "for", in the row or on a line above it',
    "statement": 'after "for"',
    "paper": 'in the paper, or as a "for" line in its side file',
}
_MOST_CONDITIONS = 30  # among which those that contradict one another are looked for


def find_repairs(results: Iterable[Result], seconds: float, seed: int) -> dict[str, list[Repair]]:
    """For as many of the claims that were refuted against expectation as the time allows. A paper's have their own."""
    deadline = time.monotonic() + seconds
    return {
        result.name: list(each_repair(result, min(left, REPAIR_SECONDS), seed))
        for result in results
        if result.verdict == "refuted" and result.result == "fail" and result.written is None
        if (left := deadline - time.monotonic()) > 0
    }


def advice(result: Result, repairs: Sequence[Repair] = ()) -> list[Paragraph]:
    """The goal that stayed open, if one did, and then the remedies."""
    return [*_open_goal(result), *remedies(result, repairs)]


def remedies(result: Result, repairs: Sequence[Repair] = ()) -> list[Paragraph]:
    """Nothing for a claim that passes, or whose reason says it all."""
    if result.result != "fail":
        return []
    home = home_of(result)
    match result.verdict:
        case "unproved":
            return _for_unproved(result, home)
        case "refuted" | "undefined" if result.expect == "assumed":
            return [line("Correct the clause, or the instance that breaks it.")]
        case "refuted" | "undefined" | "vacuous" | "proved" | "conditional" if result.expect not in (
            "proved",
            "conditional",
        ):
            return [line("Check that it says what you meant, or else declare expect={}.", f'"{result.verdict}"')]
        case "proved" | "conditional":
            return [line("Declare expect={}, or leave that out.", f'"{result.verdict}"')]
        case "refuted":
            return _for_refuted(result, repairs, home)
        case "undefined":
            return _for_undefined(result, home)
        case "vacuous":
            return _for_vacuous(result)
        case "suspect":
            about = say(" on {}", listed(result.needs)) if result.needs else []
            wanted = line(
                'If the paper has a hypothesis{} that rules this point out, give it in the side file, after "for".',
                about,
            )
            return [*_nearby(result), wanted]
        case "rejected":
            return [line("Run its source again, with --fresh, to write a new certificate.")]
    return []


def _nearby(result: Result) -> list[Paragraph]:
    return [line("Repair: {} is proved.", link) for link in result.repairs]


def _for_refuted(result: Result, repairs: Sequence[Repair], home: Home) -> list[Paragraph]:
    told = [words for repair in repairs for words in _repaired(result.statement, repair)] + _nearby(result)
    if result.repairs or any(repair.kind != "ends" for repair in repairs):
        return told
    return [*told, line("Correct it, or rule this point out with a condition {}.", _HOW_TO_ADD[home])]


def _repaired(old: Statement | None, repair: Repair) -> list[Paragraph]:
    if old is None or (new := repair.result.statement) is None:
        return []
    if repair.kind == "ends":
        return [line("Between the chain's two ends, {} is {}.", new.claim, repair.result.verdict)]
    added = [it for it in new.conditions if it not in old.conditions]
    dropped = [it for it in old.conditions if it not in new.conditions]
    given = say(" for {}", in_a_row(added)) if added else []
    given += say(" in place of {}", in_a_row(dropped)) if added and dropped else []
    return [line("Repair: {} is proved{}.", "it" if new.claim is old.claim else tidied(new.claim), given)]


def _for_undefined(result: Result, home: Home) -> list[Paragraph]:
    statement, point = result.granted, result.evidence.point
    if statement and point is not None and (part := judge(statement, point).subterm):
        part = Folding(statement).term(part)
        if needs := missing_conditions(part, point):
            indices = sorted(part.free - statement.free)
            wanted = say("{}{}", listed(needs), say(" for each {}", listed(map(variable, indices))) if indices else [])
            if is_defined_nowhere(result):
                return [line("It needs {}, which its conditions rule out: correct those.", wanted)]
            return [line("A missing condition is {}: add it {}.", wanted, _HOW_TO_ADD[home])]
    return [line("Add a condition {}, so that it has a value.", _HOW_TO_ADD[home])]


def _for_vacuous(result: Result) -> list[Paragraph]:
    if result.statement and 1 < len(clashing := _clashing(result.statement.conditions)) < 5:
        return [line("{} cannot hold together: correct one of them.", listed(clashing))]
    return [line("Correct the conditions: as they stand, the claim says nothing.")]


def _clashing(conditions: Sequence[Term]) -> list[Term]:
    """Some that plainly contradict one another, and none that is not needed for that."""
    kept = [it for it in conditions if it.op in ("chain", "integer") and is_scalar(it)][:_MOST_CONDITIONS]

    def clash(some: Sequence[Term]) -> bool:
        with suppress(Rejected):
            return Goal(tuple(link for it in some for link in links(it)), FALSE).context.impossible
        return False

    if not clash(kept):
        return []
    for condition in list(kept):
        if clash(fewer := [it for it in kept if it is not condition]):
            kept = fewer
    return kept


def _for_unproved(result: Result, home: Home) -> list[Paragraph]:
    if result.statement is None:
        return []
    if obstacle := _obstacle(result, home):
        return [Paragraph(obstacle)]
    whole = _goal_of(result, result.statement)
    if result.certificate and is_on_the_way(result, result.stuck_at or whole, result.folding()):
        return [line("Show that in a Have before the step, or make it a condition.")]
    return [line("What may help:", children=hints(whole, home))]


def _obstacle(result: Result, home: Home) -> Sentence:
    """What to do if it was not the search for a proof that fell short."""
    if (step := result.failed_step) and step.witness is not None:
        return say("Correct that step. The claim itself may still be true.")
    if result.reason.startswith("its lemma"):
        return say("Prove that lemma first.")
    if result.reason.startswith("it does not follow from what is stated"):
        return say("Write those terms out as sums or integrals, or state more of what is known about them.")
    if result.reason.startswith(("it follows", "its witness")):
        if home == "python":
            return say("Give the claim a witness={} that meets its conditions.", "{...}")
        return say("Check that its conditions can be met. If so, a Claim in a .py file can name such a point.")
    return []


def _goal_of(result: Result, statement: Statement) -> Goal:
    stuck = step.statement if (step := result.failed_step) else statement
    return Goal(stuck.conditions, stuck.claim)


def _open_goal(result: Result) -> list[Paragraph]:
    if result.verdict != "unproved" or result.statement is None or result.certificate is None:
        return []
    if _obstacle(result, home_of(result)):
        return []
    goal, folding = result.stuck_at or _goal_of(result, result.statement), result.folding()
    lacks = [line("{}.", capitalised(lack)) for lack in what_is_missing(result, goal, folding)]
    if what_was_not_shown(conclusion := folding.conclusion(goal)):
        return lacks
    always, here = folding.conditions(goal)
    clauses = {clause for its in result.clauses.values() for clause in its}
    always = [h for h in always if not is_definedness(h) and h not in clauses]
    given = (
        say(words, in_a_row(its)) if its else []
        for words, its in ((" for {}", always), (", at an outcome where {}", here))
    )
    return [*rewritten([line("The goal that stayed open is {}{}{}.", conclusion, *given)], tidied), *lacks]
