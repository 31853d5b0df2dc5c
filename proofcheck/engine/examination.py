"""One claim to one result: look for evidence within the time limit, then let the kernel say what it shows."""

from __future__ import annotations

import time
from dataclasses import replace
from typing import Any

from proofcheck.certificate.conclusion import USABLE
from proofcheck.certificate.encoding import encode_point, encode_proof, encode_term
from proofcheck.certificate.schema import Certificate
from proofcheck.certificate.verdicts import conclude, judge_clauses
from proofcheck.claims.claim import Assumption, Claim
from proofcheck.claims.result import Result, location
from proofcheck.kernel.errors import TooLarge
from proofcheck.kernel.evidence import Evidence
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import Statement, links
from proofcheck.kernel.points import judge
from proofcheck.kernel.translation.orders import has_order
from proofcheck.syntax import ReadError, Reading

from .borrowing import Borrower, lemmas_in
from .declarations import AuthorError, Lemmas, declare, failure
from .inquiry import AT_POINT, Inquiry, instances_of
from .orders import OrderInquiry
from .renewal import attempt_on
from .settings import Settings
from .steps import Fault


def examine(claim: Claim | Assumption, lemmas: Lemmas, settings: Settings) -> Result:
    """Check a claim in this process. `lemmas` holds the results of those that it uses."""
    try:
        if isinstance(claim, Assumption):
            return _examine_assumption(claim, settings)
        inquiry = (OrderInquiry if has_order(claim.statement) else Inquiry)(claim, lemmas, settings)
        inquiry.gather()
        return _result_of(inquiry)
    except (ReadError, AuthorError) as error:
        return failure(claim, "error", str(error))
    except (TooLarge, RecursionError) as error:
        return unproved(claim, lemmas, f"it is too large: {error}")
    except MemoryError:
        raise
    except Exception as error:
        return failure(claim, "fault", str(error) if isinstance(error, Fault) else location(error))


def unproved(claim: Claim | Assumption, lemmas: Lemmas, reason: str) -> Result:
    """The result of a claim for which no evidence was gathered."""
    if isinstance(claim, Assumption):
        return failure(claim, "unproved", reason)
    return _concluded(declare(claim, lemmas, reason=reason), lemmas)


def _concluded(certificate: Certificate, lemmas: Lemmas) -> Result:
    return Result.of(conclude(certificate, lemmas))


def _examine_assumption(assumption: Assumption, settings: Settings) -> Result:
    checked, witness = [], None
    for point in instances_of(assumption):
        checked.append(", ".join(f"{key} = {show(value)}" for key, value in point.items() if "[" not in key))
        outcome = judge_clauses(assumption.clauses, point).outcome
        if outcome == "unclear":
            raise AuthorError(f"instance {len(checked)} lacks a value, or the clauses cannot be decided on it")
        if outcome == "outside":
            witness = point
            break
    record = {"seed": settings.seed, "instances": checked}
    return _concluded(declare(assumption, {}, point=encode_point(witness), falsification=record), {})


def _result_of(inquiry: Inquiry) -> Result:
    borrower = Borrower(lambda lemma, used: examine(lemma, used, Settings(inquiry.share(1), inquiry.settings.seed)))
    evidence = inquiry.evidence()
    result = _replayed(inquiry, evidence if _borrow(inquiry, evidence, borrower) else Evidence())
    if result.result == "pass" and inquiry.given is not None and evidence.point != inquiry.given:
        inquiry.reason = f"its witness is wrong: there {AT_POINT[judge(inquiry.statement, inquiry.given).outcome]}"
        inquiry.open_goal = None
        result = _replayed(inquiry, Evidence())
    return replace(result, borrowed=tuple(borrower.results.values()))


def _borrow(inquiry: Inquiry, evidence: Evidence, borrower: Borrower) -> bool:
    """Check the library's lemmas that the evidence uses, which the search took on trust."""
    for name in lemmas_in(evidence.proof, evidence.checks):
        if name not in inquiry.lemmas:
            inquiry.lemmas[name] = lemma = borrower.borrow(inquiry.library.claims[name])
            if lemma.verdict != "proved":
                inquiry.reason = f"the built-in lemma {name}, which would prove it, is {lemma.verdict}"
                return False
    return True


def _replayed(inquiry: Inquiry, evidence: Evidence) -> Result:
    fields: dict[str, Any] = {"falsification": inquiry.record, "point": encode_point(evidence.point)}
    if evidence.proof is not None:
        fields["terms"], fields["proof"] = encode_proof(evidence.proof)
    if evidence.checks is not None:
        fields["check_terms"], fields["checks"] = encode_proof(evidence.checks)
    fields |= _account(inquiry) if evidence == Evidence() else {}
    result = _concluded(declare(inquiry.claim, inquiry.lemmas, steps=inquiry.steps, **fields), inquiry.lemmas)
    if result.verdict in USABLE and (loose := [step.label for step in result.steps if not step.proved]):
        raise Fault(f"the search proved {loose[0]}, yet that is no goal of the proof")
    return replace(result, smallest_slack=inquiry.smallest_slack if result.open_goal and not inquiry.reason else None)


def _account(inquiry: Inquiry) -> dict[str, Any]:
    """How far a search got that found no evidence."""
    goal, reason, seconds = inquiry.open_goal, inquiry.reason, inquiry.settings.seconds
    undecided = not reason or reason.endswith("is not proved")
    if inquiry.out_of_time and undecided:
        reason = f"{reason or 'no proof and no counterexample were found'} before time ran out"
    open_goal = [encode_term(term) for term in (goal.conclusion, *goal.hypotheses)] if goal else []
    starved = inquiry.out_of_time and time.monotonic() - time.process_time() - inquiry.idle > seconds / 4
    return {
        "reason": reason,
        "open_goal": open_goal,
        "attempt": None if starved else attempt_on(inquiry.claim, seconds),
    }


def examine_links(reading: Reading, settings: Settings) -> tuple[Result, ...]:
    """Each link as a statement of its own, sharing the time between them."""
    chain = reading.statement
    parts, deadline, results = links(chain.claim), time.monotonic() + settings.seconds, []
    for place, link in enumerate(parts):
        claim = Claim(f"link-{place + 1}", reading._replace(statement=Statement(link, chain.conditions)))
        seconds = (deadline - time.monotonic()) / (len(parts) - place)
        results.append(examine(claim, {}, replace(settings, seconds=seconds)))
    return tuple(results)
