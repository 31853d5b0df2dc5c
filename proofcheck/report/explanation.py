"""All that there is to say about one result, for every kind of report."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from flint import arb, ctx, fmpq

from proofcheck.certificate.conclusion import USABLE, StepResult
from proofcheck.certificate.encoding import decode_point, decode_term
from proofcheck.claims.result import Result, location
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Point
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import Statement, Term, links, rational, variable
from proofcheck.kernel.points import judge
from proofcheck.syntax import read_term

from .hints import hints
from .narration.open_goals import what_was_not_shown
from .narration.outline import is_definedness
from .narration.proofs import narrate
from .prose import Formula, Link, Paragraph, Sentence, counted, flowing, formula, in_a_row, line, listed, say
from .terminal import instances_tried, quoted, step_named

_MOST_VALUES = 24
_RATIONAL = re.compile(r"-?\d+(/\d+)?")


@dataclass(frozen=True)
class Explanation:
    result: Result
    finding: list[Paragraph]  # the verdict, and what it means here
    proof: list[Paragraph]
    advice: list[Paragraph]  # for an unproved claim
    attack: list[Paragraph]  # the written steps, and the searches that the certificate reports


def explain(result: Result, lemmas: Mapping[str, Result]) -> Explanation:
    """`result` has been replayed, and `lemmas` holds the results of those that it uses."""
    return Explanation(result, finding(result), proof(result, lemmas), advice(result), attack(result))


def proof(result: Result, lemmas: Mapping[str, Result]) -> list[Paragraph]:
    """One proof that cannot be put into words must not cost a reader the whole report."""
    try:
        return narrate(result, lemmas)
    except MemoryError:
        raise
    except Exception as error:
        return untold(f"it failed with {location(error)}, which is a bug in proofcheck")


def untold(why: str) -> list[Paragraph]:
    return [line("The proof has replayed, but could not be written out: {}.", why)]


def stated(result: Result) -> tuple[list[Term], Sequence[Term]]:
    """The claim and its conditions. An assumption's claims are its clauses."""
    if result.statement:
        return [result.statement.claim], result.statement.conditions
    return list(result.clauses.get(result.name, ())), ()


def finding(result: Result) -> list[Paragraph]:
    match result.verdict:
        case "proved":
            lemmas = say(", using {}", listed(map(Link, result.uses))) if result.uses else []
            return [line("Proved at every point that meets the conditions{}.", lemmas)]
        case "conditional":
            lemmas = [Link(name) for name in result.uses if name not in result.assumptions]
            using = say(", using {}", listed(lemmas)) if lemmas else []
            return [line("Proved if {} {}{}.", listed(map(Link, result.assumptions)), _hold(result), using)]
        case "assumed":
            cited = result.certificate is not None and result.certificate.cited
            return [
                line(
                    "{}, not proved here. The author's reason: {}",
                    "Cited" if cited else "Assumed",
                    quoted(result.reason),
                )
            ]
        case "refuted" | "undefined":
            return _failure(result)
        case "vacuous":
            return [line("No point meets the conditions{}.", _assuming(result))]
        case "unproved":
            return _unproved(result)
    return [line("{}: {}", result.verdict.capitalize(), _reason(result))]


def _assuming(result: Result) -> Sentence:
    return say(", if {} {}", listed(map(Link, result.rests_on)), _hold(result)) if result.rests_on else []


def _reason(result: Result) -> str:
    return f"the author's run says {quoted(result.reason)}" if result.quoted and result.reason else result.reason


def _hold(result: Result) -> str:
    return "holds" if len(result.assumptions) == 1 else "hold"


def _failure(result: Result) -> list[Paragraph]:
    point, statement = result.evidence.point, result.granted
    if point is None:  # a link of a chain from `check`, which has no certificate of its own
        return [line("{}.", result.verdict.capitalize())]
    if statement is None:
        return [line("An instance breaks the clause {}{}.", result.link, _at(point))]
    told = [_failing(statement, point)]
    if result.verdict == "undefined":
        proved = line("It is proved wherever it is defined{}.", _assuming(result))
        told.append(proved if result.wherever_defined else line("Elsewhere it is open."))
    if result.correction:
        told.append(line("Its author's correction is {}.", Link(result.correction)))
    return flowing(told)


def _failing(statement: Statement, point: Point) -> Paragraph:
    judgement = judge(statement, point)
    if judgement.subterm is not None:
        return line("{} has no value{}.", judgement.subterm, _at(point))
    link = judgement.link if len(links(statement.claim)) > 1 else None
    what = say("The link {} is false", link) if link else say("False")
    return line("{}{}: the left side is {} and the right side is {}.", what, _at(point), *_sides(judgement.sides))


def _sides(sides: Sequence[str]) -> list[Sentence]:
    """Exact values as they are, and enclosures to a few more digits than it takes to tell them apart."""
    with ctx.workprec(256):
        values = [arb(fmpq(side)) if _RATIONAL.fullmatch(side) else arb(side) for side in sides]
        spellings = ([value.str(digits, radius=False) for value in values] for digits in range(4, 24))
        digits = next((k + 6 for k, (left, right) in enumerate(spellings) if left != right), None)
        return [
            say("{}", rational(fmpq(side)))
            if _RATIONAL.fullmatch(side)
            else [f"about {value.str(digits, radius=False)}" if digits and value.is_finite() else side]
            for side, value in zip(sides, values)
        ]


def _at(point: Point) -> Sentence:
    values: list[Formula | str] = [formula("{} = {}", _symbol(key), value) for key, value in point.items()]
    if len(values) > _MOST_VALUES:
        values[_MOST_VALUES:] = [f"and {len(values) - _MOST_VALUES} more"]
    return say(" at {}", listed(values, ", ")) if values else []


def _symbol(key: str) -> Term | Formula:
    """A point's key, `x` or `p[1, 2]`. A certificate may hold others, which are set as plain text."""
    try:
        return read_term(key) if "[" in key else variable(key)
    except (ValueError, Rejected):
        return Formula(ascii(key), "?")


def _unproved(result: Result) -> list[Paragraph]:
    told = [line("Not proved: {}.", _reason(result) or "no proof and no counterexample were found")]
    if step := result.failed_step:
        name = step_named(result, step)
        told.append(line("{} says {}.", name[:1].upper() + name[1:], _with_conditions(step)))
        if (written := result.as_written(step)) and (point := decode_point(written.point)) is not None:
            told.append(_failing(step.statement, point))
    return told


def _with_conditions(step: StepResult) -> Sentence:
    given = in_a_row(step.statement.conditions)
    return say("{} for {}", step.statement.claim, given) if given else say("{}", step.statement.claim)


def advice(result: Result) -> list[Paragraph]:
    """The goal that stayed open, and what might close it."""
    if result.verdict != "unproved" or result.statement is None or result.certificate is None:
        return []
    if (step := result.failed_step) and step.witness is not None:
        return [line("Correct that step. The claim itself may still be true.")]
    if result.reason.startswith("its lemma"):
        return [line("Prove that lemma first.")]
    if result.reason.startswith("it does not follow from what is stated"):
        return [line("Write those terms out as sums or integrals, or state more of what is known about them.")]
    terms = [decode_term(node) for node in result.certificate.open_goal]
    if result.reason.startswith(("it follows", "its witness")):
        return [line("Give the claim a witness={} that meets its conditions.", "{...}")]
    statement = step.statement if step else result.statement
    goal = Goal(tuple(terms[1:]), terms[0]) if terms else Goal(statement.conditions, statement.claim)
    given = in_a_row([h for h in goal.hypotheses if not is_definedness(h) and h not in _clauses(result)])
    opened = line("The goal that stayed open is {}{}.", goal.conclusion, say(" for {}", given) if given else [])
    if lack := what_was_not_shown(goal.conclusion):
        opened = line("{}.", lack)
    whole = Goal(statement.conditions, statement.claim)
    return [opened, line("What may help:", children=hints(whole))]


def _clauses(result: Result) -> set[Term]:
    return {clause for clauses in result.clauses.values() for clause in clauses}


def attack(result: Result) -> list[Paragraph]:
    """The written steps are replayed. A search cannot be, so the rest is only what the author's run reports."""
    if isinstance(result.falsification.get("instances"), list):
        words = instances_tried(result)
        return [line("{}.", words[:1].upper() + words[1:])]
    return flowing([*_steps_replayed(result), *_reported(result)])


def _steps_replayed(result: Result) -> list[Paragraph]:
    if result.verdict not in USABLE or not result.steps:
        return []
    proved = sum(step.proved for step in result.steps)
    told = [line("The replay proved {}.", counted(proved, "written step"))] if proved else []
    if loose := len(result.steps) - proved:
        told.append(line("Not checked, as they are no part of its proof: {} of its written steps.", str(loose)))
    return told


def _reported(result: Result) -> list[Paragraph]:
    if result.certificate is None or result.verdict not in (*USABLE, "unproved"):
        return []
    written = [step for step, found in zip(result.certificate.steps, result.steps) if found.proved]
    efforts = ["a search for a counterexample"] if result.falsification.keys() - {"seed"} else []
    if attacked := sum(step.falsification is not None for step in written):
        efforts.append(f"an attack on {counted(attacked, 'step')}")
    if confirmed := sum(step.sympy == "confirmed" for step in written):
        efforts.append(f"SymPy's agreement on {counted(confirmed, 'identity step')}")
    return [line("The author's run also reports {}; that is not replayed.", listed(efforts))] if efforts else []
