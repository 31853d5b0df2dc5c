"""All that there is to say about one result, for every kind of report."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from proofcheck.certificate.conclusion import USABLE, StepResult
from proofcheck.claims.result import Result, location
from proofcheck.constants.repairs import Repair
from proofcheck.kernel.evidence import Evidence
from proofcheck.kernel.goals import a_count, a_real
from proofcheck.kernel.language.terms import TRUE, Statement, Term, bind, call, links
from proofcheck.kernel.points import judge
from proofcheck.syntax.folding import Folding
from proofcheck.syntax.printed import as_printed
from proofcheck.syntax.witnesses import Witness, described, proved_at

from .advice import advice
from .definedness import elsewhere, is_defined_nowhere
from .narration.proofs import narrate
from .premises import as_read, both_sides, premises
from .prose import (
    Formula,
    Link,
    Paragraph,
    Sentence,
    capitalised,
    counted,
    flowing,
    formula,
    in_a_row,
    line,
    listed,
    say,
)
from .selection import is_probe
from .terminal import EVERYWHERE, FINITE, instances_tried, past_the_threshold, quoted, step_named, writes_expectations

_MOST_VALUES = 24
_SHORT = 20  # nodes of conditions that fit on a line together


@dataclass(frozen=True)
class Explanation:
    result: Result
    finding: list[Paragraph]  # the verdict, and what it means here
    proof: list[Paragraph]
    advice: list[Paragraph]  # for a claim that fails
    attack: list[Paragraph]  # the written steps, and the searches that the certificate reports


def explain(result: Result, lemmas: Mapping[str, Result], repairs: Sequence[Repair] = ()) -> Explanation:
    """`result` has been replayed, and `lemmas` holds the results of those that it uses."""
    return Explanation(result, finding(result), proof(result, lemmas), advice(result, repairs), attack(result))


def proof(result: Result, lemmas: Mapping[str, Result]) -> list[Paragraph]:
    """One proof that cannot be put into words must not cost a reader the whole report."""
    try:
        return [] if is_defined_nowhere(result) else narrate(result, lemmas)
    except MemoryError:
        raise
    except Exception as error:
        return untold(f"it failed with {location(error)}, which is a bug in proofcheck")


def untold(why: str) -> list[Paragraph]:
    return [line("The proof has replayed, but could not be written out: {}.", why)]


class Stated(NamedTuple):
    claims: Sequence[Term]  # an assumption's are its clauses
    limits: Sequence[Term] = ()  # as T -> oo
    conditions: Sequence[Term] = ()
    definitions: Sequence[Term] = ()


def stated(result: Result) -> Stated:
    """As it is printed: no index is also free in another part, and the integers are declared together."""
    if result.statement is None:
        return Stated(as_printed(Statement(TRUE, result.clauses.get(result.name, ()))).conditions)
    printed = as_printed(result.statement)
    claim, conditions = printed.claim, _merged(printed.conditions)
    integers = [it for it in conditions if it.op == "integer"]
    parts: dict[str, list[Term]] = {"tends": [], "": [], "definition": []}
    for condition in conditions:
        if len(integers) < 2 or condition not in integers:
            parts.get(condition.op, parts[""]).append(condition)
        elif condition is integers[0]:
            parts[""].append(call("and", *integers))
    return Stated([claim], *parts.values())


def _merged(conditions: Sequence[Term]) -> list[Term]:
    """Short conditions in a row under the same quantifiers share them."""
    merged: list[Term] = []
    for condition in conditions:
        both = _together(merged[-1], condition) if merged and condition.op == "all" else None
        merged[len(merged) - bool(both) :] = [both or condition]
    return merged


def _together(first: Term, second: Term, inside: bool = False) -> Term | None:
    if first.op == second.op == "all" and (first.index, first.domain) == (second.index, second.domain):
        body = _together(first.body, second.body, inside=True)
        return body and bind("all", first.index, first.domain, body)
    plain = all(it.op not in ("all", "implies", "or") for it in (first, second))
    if inside and plain and first.size + second.size <= _SHORT:
        return call("and", *(first.args if first.op == "and" else [first]), second)
    return None


def _provisos(result: Result) -> Sentence:
    """The constant of an O(.), and what is taken to be finite."""
    words: Sentence = [f", {FINITE}"] if writes_expectations(result) else []
    if result.constant and (evidence := result.evidence.proof):
        past = in_a_row(past_the_threshold(result))
        words += say(", with the constant {}{}", a_real(evidence.arguments[0]), say(" for {}", past) if past else [])
    return words


def finding(result: Result) -> list[Paragraph]:
    said = [line("{}.", capitalised(clause)) for clause in premises(result)]
    return flowing([*_verdict(result), *said, *_twin(result)])


def _twin(result: Result) -> list[Paragraph]:
    if is_probe(result):
        return [line("This is no slip: its author gives it to show a limit of {}.", Link(result.probes))]
    if result.correction and result.verdict in USABLE:
        return [line("It is true, but its author finds it too weak; the correction is {}.", Link(result.correction))]
    return [line("Its author's correction is {}.", Link(result.correction))] * bool(result.correction)


def _verdict(result: Result) -> list[Paragraph]:
    match result.verdict:
        case "proved" | "conditional" if result.given or result.provided:
            return [line("Proved{}{}.", " on a condition" * bool(result.provided), _provisos(result))]
        case "suspect":
            return [
                line("Suspect: {}.", as_read(result)),
                *[line("{}.", capitalised([_reason(result)]))] * bool(result.reason),
            ]
        case "proved":
            lemmas = say(", using {}", listed(map(Link, result.uses))) if result.uses else []
            return [line("Proved{}{}{}.", f" {EVERYWHERE}" * (not result.threshold), _provisos(result), lemmas)]
        case "conditional":
            lemmas = [Link(name) for name in result.uses if name not in result.assumptions]
            using = say(", using {}", listed(lemmas)) if lemmas else []
            assumptions = listed(map(Link, result.assumptions))
            return [line("Proved if {} {}{}{}.", assumptions, _hold(result), _provisos(result), using)]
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
    stop = "." * ("\n" not in result.reason and not result.reason.endswith("."))
    return [line("{}: {}{}", result.verdict.capitalize(), _reason(result), stop)]


def _assuming(result: Result) -> Sentence:
    return say(", if {} {}", listed(map(Link, result.rests_on)), _hold(result)) if result.rests_on else []


def _reason(result: Result) -> str:
    return f"the author's run says {quoted(result.reason)}" if result.quoted and result.reason else result.reason


def _hold(result: Result) -> str:
    return "holds" if len(result.assumptions) == 1 else "hold"


def _failure(result: Result) -> list[Paragraph]:
    point, statement = result.evidence.point, result.granted
    if point is None:  # a link of a chain or of a paper, which has no certificate of its own
        return [line("{}{}.", result.verdict.capitalize(), say(": {}", as_read(result)) if result.witness else [])]
    if statement is None:
        return [line("An instance breaks the clause {}{}.", result.link, _at(described(Statement(TRUE), point)))]
    told = _failing(statement, result.evidence, result)
    if result.verdict == "undefined":
        told.append(line("{}{}.", capitalised([elsewhere(result)]), _assuming(result)))
    return told


def _failing(statement: Statement, evidence: Evidence, failure: Result | StepResult) -> list[Paragraph]:
    point = described(statement, evidence.point or {})
    at = _at(point) + [", on the outcomes below"[not point.values :]] * bool(point.tables)
    checks, sides, chain = evidence.checks, statement.claim.sides, links(statement.claim)
    if checks is None:
        judgement = judge(statement, evidence.point or {})
        link, undefined = judgement.link, judgement.subterm
    else:
        place = a_count(checks.arguments[0], len(chain))
        link, undefined = (None, sides[place]) if checks.rule == "undefined" else (chain[place % len(chain)], None)
    what = say("The link {} is false", link) if link and len(chain) > 1 else say("False")
    if undefined is not None:
        told = line("{} has no value{}.", Folding(statement).term(undefined), at)
    elif failure.sides:
        told = line("{}{}: {}.", what, at, both_sides(failure.sides))
    elif denial := proved_at(statement, evidence):
        told = line("{}{}. It is proved there that {}.", what, at, denial)
    else:
        told = line("{}{}, as the certificate proves.", what, at)
    remarks = [
        line("{}.", remark[0].upper() + remark[1:] if remark.startswith(("a ", "the ")) else remark)
        for remark in point.remarks
    ]
    return [told, *(Paragraph([], kind="table", table=table) for table in point.tables), *remarks]


def _at(point: Witness) -> Sentence:
    values: list[Formula | str] = [Formula(*value) for value in point.values]
    if len(values) > _MOST_VALUES:
        values[_MOST_VALUES:] = [f"and {len(values) - _MOST_VALUES} more"]
    at = say(" at {}", listed(values, ", ")) if values else []
    return say(" with any constant {}, 2, ...,{}", formula("{} = 1", point.constant), at) if point.constant else at


def _unproved(result: Result) -> list[Paragraph]:
    told = [line("Not proved: {}.", _reason(result) or "no proof and no counterexample were found")]
    if step := result.failed_step:
        name = step_named(result, step)
        told.append(line("{} says {}.", name[:1].upper() + name[1:], _with_conditions(step)))
        if (evidence := result.against(step)).point is not None:
            told += _failing(step.statement, evidence, step)
    return told


def _with_conditions(step: StepResult) -> Sentence:
    given = in_a_row([condition for condition in step.statement.conditions if condition.op != "definition"])
    return say("{} for {}", step.statement.claim, given) if given else say("{}", step.statement.claim)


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
    if confirmed := sum(step.sympy in ("confirmed", "follows") for step in written):
        efforts.append(f"SymPy's agreement on {counted(confirmed, 'identity step')}")
    if evaluated := sum(step.sympy == "instances" for step in written):
        efforts.append(f"SymPy's evaluation of small instances of {counted(evaluated, 'identity step')}")
    return [line("The author's run also reports {}; that is not replayed.", listed(efforts))] if efforts else []
