"""From a certificate's evidence to its verdict. Checking and verifying both end here, and nothing here searches."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from msgspec import structs

from proofcheck.kernel.assumptions import granting
from proofcheck.kernel.errors import Rejected, require
from proofcheck.kernel.evidence import Point
from proofcheck.kernel.language.operators import APPROACH, DOMAIN, KINDS
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.subscripts import check_subscripts
from proofcheck.kernel.language.terms import OWN_LETTERS, ZERO, Statement, Term, relation, subterms
from proofcheck.kernel.points import Judgement, judge
from proofcheck.kernel.replay import Replayed, replay
from proofcheck.kernel.translation.orders import explicit

from .conclusion import USABLE, Conclusion, StepResult, evidence_in, spelled_clauses
from .encoding import decode_point, decode_statement, decode_term
from .schema import PROVIDED, Certificate, WrittenStep, digest
from .steps import Shown

Lemmas = Mapping[str, Conclusion]

_RECOMPUTED = ("statement", "verdict", "result", "witness", "assumptions", "steps", "digest")


def confirm(certificate: Certificate, lemmas: Lemmas) -> Conclusion:
    """Replay a certificate, and reject it if it says anything other than what its evidence shows."""
    conclusion = conclude(certificate, lemmas)
    for key in _RECOMPUTED:
        said, found = getattr(certificate, key), getattr(conclusion.certificate, key)
        if said != found:
            detail = "" if key == "steps" else f": it says {said!r}, but the evidence gives {found!r}"
            raise Rejected(f"its `{key}` is wrong{detail}")
    if certificate.format > 1 and conclusion.verdict in USABLE:
        for step in conclusion.steps:
            require(step.proved, f"its written step {step.label!r} is no part of its proof")
    return conclusion


def conclude(certificate: Certificate, lemmas: Lemmas) -> Conclusion:
    """Replay the evidence. The conclusion's certificate has every recomputed field filled in."""
    used = _lemmas_of(certificate, lemmas)
    found = _of_assumption(certificate) if certificate.expect == "assumed" else _of_claim(certificate, used)
    require(found.verdict not in USABLE or not any(step.failed for step in found.steps), "one of its steps failed")
    uses = {name: lemma.digest for name, lemma in sorted(used.items())}
    found = replace(
        found,
        expect=certificate.expect,
        witness=spelled(decode_point(certificate.point)) if found.verdict in ("refuted", "undefined") else None,
        uses=uses,
        digest=digest(json.dumps([found.text, found.verdict, uses], separators=(",", ":"))),
    )
    return replace(found, certificate=_completed(certificate, found))


def _lemmas_of(certificate: Certificate, lemmas: Lemmas) -> Lemmas:
    """The very lemmas that it was made with. Format 1 pins only their statements, and not what lies beneath those."""
    for name, pinned in certificate.uses.items():
        require(name in lemmas and lemmas[name].name == name, f"its lemma {name} is missing")
        found = digest(lemmas[name].text) if certificate.format == 1 else lemmas[name].digest
        require(found == pinned, f"its lemma {name}, or something beneath that, has changed since it was used")
    return {name: lemmas[name] for name in certificate.uses}


def _completed(certificate: Certificate, found: Conclusion) -> Certificate:
    tied = certificate.format > 1  # format 1 has no digest, and does not say which steps are proved
    steps = [
        structs.replace(
            written,
            statement=show(step.statement),
            witness=step.witness,
            proved=tied and step.proved,
            supposing=list(map(show, step.supposing)) if tied else [],
        )
        for written, step in zip(certificate.steps, found.steps)
    ]
    verdict = {key: getattr(found, key) for key in ("verdict", "result", "witness", "assumptions")}
    return structs.replace(
        certificate, statement=found.text, digest=found.digest if tied else "", steps=steps, **verdict
    )


def _of_claim(certificate: Certificate, used: Lemmas) -> Conclusion:
    statement, evidence = decode_statement(certificate.tree), evidence_in(certificate)
    require(is_plain(statement), "its statement is not in the language of claims")
    has_grounds = bool(certificate.grounds or certificate.context_digest)
    require(not has_grounds or len(certificate.grounds) == len(statement.conditions), "a condition has no ground")
    is_provided = any(ground.role == PROVIDED for ground in certificate.grounds)
    clauses: dict[str, tuple[Term, ...]] = {}
    for name, lemma in used.items():
        require(
            evidence.proof is evidence.checks is None or lemma.verdict in USABLE, f"its lemma {name} is {lemma.verdict}"
        )
        for assumption, its_clauses in lemma.clauses.items():
            require(clauses.setdefault(assumption, its_clauses) == its_clauses, f"{assumption} names two assumptions")
    require(certificate.name not in clauses, "it has the name of one of its assumptions")
    finding = replay(granting(statement, clauses), evidence, usable_statements(used))
    if finding.verdict in ("refuted", "undefined"):  # these rest on no assumption, so none may change a meaning
        require(not _redeclared(statement, clauses), "an assumption declares a name that the statement does not")
    # Only a proof of the claim itself vouches for steps: any other starts from more than the claim's conditions.
    proved = explicit(statement, *finding.constants) if finding.constants else statement
    vouching = finding.replayed if finding.verdict == "proved" and certificate.steps else Replayed()
    shown = Shown(proved, vouching, clauses)
    return Conclusion(
        name=certificate.name,
        verdict="conditional" if (clauses or is_provided) and finding.verdict == "proved" else finding.verdict,
        text=show(statement),
        statement=statement,
        clauses=clauses,
        wherever_defined=finding.verdict == "undefined" and finding.wherever_defined,
        steps=tuple(_of_step(step, shown) for step in certificate.steps),
        **_failure(finding.judgement),
        **_constants(statement, finding.constants),
    )


def _redeclared(statement: Statement, clauses: Mapping[str, tuple[Term, ...]]) -> bool:
    parts = set(subterms(statement.claim, *statement.conditions))
    added = (part for some in clauses.values() for part in subterms(*some) if part.op in KINDS and part not in parts)
    return not {part.name for part in added}.isdisjoint(part.label for part in parts if isinstance(part.label, str))


def _constants(statement: Statement, certified: tuple[Term, ...]) -> dict[str, Any]:
    has_threshold = any(condition.op == "tends" for condition in statement.conditions)
    return dict(zip(("constant", "threshold") if has_threshold else ("constant",), map(show, certified)))


def is_plain(statement: Statement) -> bool:
    """Whether an author could have typed it. No point can show that a condition on all the reals is met."""
    parts = list(subterms(statement.claim, *statement.conditions))
    is_made_up = any(isinstance(part.label, str) and part.label[0] in OWN_LETTERS for part in parts)
    seems_endless = any(part.sort in (DOMAIN, APPROACH) and "oo" in part.free for part in parts)  # a variable oo
    return not is_made_up and not seems_endless and all(part.operator.in_claims for part in parts)


def _of_assumption(certificate: Certificate) -> Conclusion:
    clauses, point = tuple(map(decode_term, certificate.tree)), decode_point(certificate.point)
    require(bool(clauses) and all(clause.sort == "c" for clause in clauses), "an assumption is a list of conditions")
    check_subscripts(*clauses)
    require(
        not (certificate.uses or certificate.proof or certificate.checks or certificate.steps),
        "an assumption has no proof",
    )
    require(bool(certificate.reason), "an assumption needs a reason")
    broken = None if point is None else judge_clauses(clauses, point).link
    require(point is None or broken is not None, "its witness does not falsify it")
    return Conclusion(
        name=certificate.name,
        verdict="assumed" if broken is None else "refuted",
        text=spelled_clauses(clauses),
        clauses={certificate.name: clauses},
        link="" if broken is None else show(broken),
    )


def judge_clauses(clauses: tuple[Term, ...], point: Point) -> Judgement:
    """An instance that breaks a clause is "outside", and that clause is the `link`."""
    return judge(Statement(relation(ZERO, "<=", ZERO), clauses), point)


def _of_step(step: WrittenStep, shown: Shown) -> StepResult:
    statement, point = decode_statement(step.tree), decode_point(step.point)
    failure = {} if point is None else _failure(judge(statement, point))
    require(point is None or bool(failure) and step.failed, f"the witness against {step.label!r} is wrong")
    supposing = shown.suppositions(statement) if shown.under and _reads_as_it_is(statement) else None
    return StepResult(
        step.label,
        statement,
        failed=step.failed,
        proved=supposing is not None,
        supposing=supposing or (),
        witness=spelled(point),
        sides=failure.get("sides"),
        subterm=failure.get("subterm", ""),
    )


def _reads_as_it_is(statement: Statement) -> bool:
    try:
        check_subscripts(statement.claim, *statement.conditions)
    except Rejected:
        return False
    return True


def _failure(judgement: Judgement | None) -> dict[str, Any]:
    """The fields of a conclusion that say what went wrong at a point; none if nothing did."""
    if judgement and judgement.outcome == "violated" and judgement.link:
        return {"link": show(judgement.link), "sides": judgement.sides or None}
    if judgement and judgement.outcome == "undefined" and judgement.subterm:
        return {"subterm": show(judgement.subterm)}
    return {}


def usable_statements(lemmas: Lemmas) -> dict[str, Statement]:
    """What the kernel may take as known. An assumption is not among them: it enters as conditions."""
    return {name: granted for name, lemma in lemmas.items() if lemma.verdict in USABLE and (granted := lemma.granted)}


def spelled(point: Point | None) -> dict[str, str] | None:
    return None if point is None else {key: show(value) for key, value in point.items()}
