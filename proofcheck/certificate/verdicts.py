"""From a certificate's evidence to its verdict. Checking and verifying both end here, and nothing here searches."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from msgspec import structs

from proofcheck.claims.result import USABLE, Result, StepResult, evidence_in
from proofcheck.kernel.assumptions import granting
from proofcheck.kernel.errors import Rejected, require
from proofcheck.kernel.evidence import Point
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import ZERO, Statement, Term, relation, subterms
from proofcheck.kernel.points import Judgement, judge
from proofcheck.kernel.replay import replay

from . import Certificate, WrittenStep, digest
from .encoding import decode_point, decode_statement, decode_term

Lemmas = Mapping[str, Result]

# Only proofs and assumptions may hold these: no point can show that a condition on all the reals is met.
_INTERNAL = ("reals", "implies", "member", "finite", "extended_link")
_DECLARED = ("expect", "file", "line", "uses", "reason", "note", "source", "correction", "falsification")
_RECOMPUTED = ("statement", "verdict", "result", "witness", "assumptions", "steps")


def confirm(certificate: Certificate, lemmas: Lemmas) -> Result:
    """Replay a certificate, and reject it if it says anything other than what its evidence shows."""
    result = conclude(certificate, lemmas)
    for key in _RECOMPUTED:
        said, found = getattr(certificate, key), getattr(result.certificate, key)
        if said != found:
            detail = "" if key == "steps" else f": it says {said}, but the evidence gives {found}"
            raise Rejected(f"its `{key}` is wrong{detail}")
    return result


def conclude(certificate: Certificate, lemmas: Lemmas) -> Result:
    """Replay the evidence. The result's certificate has every recomputed field filled in."""
    for name, expected in certificate.uses.items():
        require(name in lemmas, f"its lemma {name} is missing")
        require(digest(lemmas[name].text) == expected, f"its lemma {name} has changed since it was used")
    used = {name: lemmas[name] for name in certificate.uses}
    found = (_of_assumption if certificate.expect == "assumed" else _of_claim)(certificate, used)
    steps = tuple(map(_of_step, certificate.steps))
    require(found.verdict not in USABLE or not any(step.failed for step in steps), "one of its steps failed")
    result = replace(
        found,
        witness=spelled(decode_point(certificate.point)) if found.verdict in ("refuted", "undefined") else None,
        steps=steps,
        open_goal=_spelled_goal([decode_term(node) for node in certificate.open_goal]),
        **{key: getattr(certificate, key) for key in _DECLARED},
    )
    complete = structs.replace(
        certificate,
        statement=result.text,
        **{key: getattr(result, key) for key in ("verdict", "result", "witness", "assumptions")},
        steps=[
            structs.replace(written, statement=show(step.statement), witness=step.witness)
            for written, step in zip(certificate.steps, steps)
        ],
    )
    return replace(result, certificate=complete)


def _of_claim(certificate: Certificate, used: Lemmas) -> Result:
    statement, evidence = decode_statement(certificate.tree), evidence_in(certificate)
    require(is_plain(statement), "its statement is not in the language of claims")
    clauses: dict[str, tuple[Term, ...]] = {}
    for name, lemma in used.items():
        require(evidence.proof is None or lemma.verdict in USABLE, f"its lemma {name} is {lemma.verdict}")
        for assumption, its_clauses in lemma.clauses.items():
            require(clauses.setdefault(assumption, its_clauses) == its_clauses, f"{assumption} names two assumptions")
    require(certificate.name not in clauses, "it has the name of one of its assumptions")
    finding = replay(granting(statement, clauses), evidence, usable_statements(used))
    return Result(
        name=certificate.name,
        verdict="conditional" if clauses and finding.verdict == "proved" else finding.verdict,
        text=show(statement),
        statement=statement,
        clauses=clauses,
        wherever_defined=finding.verdict == "undefined" and finding.wherever_defined,
        **_failure(finding.judgement),
    )


def is_plain(statement: Statement) -> bool:
    """Whether an author could have typed it."""
    return not any(term.op in _INTERNAL for term in subterms(statement.claim, *statement.conditions))


def _of_assumption(certificate: Certificate, used: Lemmas) -> Result:
    clauses, point = tuple(map(decode_term, certificate.tree)), decode_point(certificate.point)
    require(bool(clauses) and all(clause.sort == "c" for clause in clauses), "an assumption is a list of conditions")
    require(not (used or certificate.proof or certificate.steps), "an assumption has no proof")
    require(bool(certificate.reason), "an assumption needs a reason")
    broken = None if point is None else judge_clauses(clauses, point).link
    require(point is None or broken is not None, "its witness does not falsify it")
    return Result(
        name=certificate.name,
        verdict="assumed" if broken is None else "refuted",
        text=", ".join(map(show, clauses)),
        clauses={certificate.name: clauses},
        link="" if broken is None else show(broken),
    )


def judge_clauses(clauses: tuple[Term, ...], point: Point) -> Judgement:
    """An instance that breaks a clause is "outside", and that clause is the `link`."""
    return judge(Statement(relation(ZERO, "<=", ZERO), clauses), point)


def _of_step(step: WrittenStep) -> StepResult:
    statement, point = decode_statement(step.tree), decode_point(step.point)
    failure = {} if point is None else _failure(judge(statement, point))
    require(point is None or bool(failure) and step.failed, f"the witness against {step.label} is wrong")
    return StepResult(
        step.label,
        statement,
        step.failed,
        spelled(point),
        failure.get("sides"),
        failure.get("subterm", ""),
        step.sympy,
        step.falsification,
    )


def _failure(judgement: Judgement | None) -> dict[str, Any]:
    """The fields of a result that say what went wrong at a point; none if nothing did."""
    if judgement and judgement.outcome == "violated" and judgement.link:
        return {"link": show(judgement.link), "sides": judgement.sides}
    if judgement and judgement.outcome == "undefined" and judgement.subterm:
        return {"subterm": show(judgement.subterm)}
    return {}


def usable_statements(lemmas: Lemmas) -> dict[str, Statement]:
    """What the kernel may take as known. An assumption is not among them: it enters as conditions."""
    return {name: granted for name, lemma in lemmas.items() if lemma.verdict in USABLE and (granted := lemma.granted)}


def spelled(point: Point | None) -> dict[str, str] | None:
    return None if point is None else {key: show(value) for key, value in point.items()}


def _spelled_goal(terms: list[Term]) -> str:
    return " for ".join(filter(None, (", ".join(map(show, part)) for part in (terms[:1], terms[1:]))))
