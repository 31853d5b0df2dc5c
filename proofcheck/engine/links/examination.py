"""One link to one result: the finding's evidence becomes a certificate, and the kernel says what that shows."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import Any

from proofcheck.certificate.encoding import encode_point, encode_proof, encode_statement
from proofcheck.certificate.schema import OWN, PROVIDED, Certificate, Ground
from proofcheck.certificate.verdicts import conclude, spelled
from proofcheck.claims.result import Given, Result, location
from proofcheck.engine.borrowing import Borrower, lemmas_in
from proofcheck.engine.declarations import Lemmas, declare, failure
from proofcheck.engine.examination import examine
from proofcheck.engine.items import RowClaim, with_lemmas
from proofcheck.engine.settings import Settings
from proofcheck.kernel.errors import Rejected, TooLarge
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.points import judge
from proofcheck.prove.library import Library
from proofcheck.sources.rows import Row

from .decision import decide
from .findings import Finding
from .records import as_it_stands, ground_of, moved, written_of

_EVIDENCE = ("tree", "expect", "falsification", "point", "terms", "proof", "check_terms", "checks")
_borrower = Borrower(lambda lemma, used: examine(lemma, used, Settings()))  # each worker replays a lemma once


def examine_link(claim: RowClaim, earlier: list[Certificate], settings: Settings, patiently: bool) -> Result:
    """`patiently`, a link that seems true gets the full search and all of its time."""
    library = Library(settings.library)
    for old in earlier:
        with suppress(Rejected, KeyError):  # a new search is the cure
            if (kept := _renewed(claim, old, library)).verdict == old.verdict:
                return kept
    try:
        finding = decide(claim.row, settings, library, patiently)
        result = _certified(claim, finding, settings.seed, library) if finding.evidence else _bare(claim, finding)
    except (TooLarge, RecursionError) as error:
        return failure(claim, "skipped", f"it is too large: {error}")
    except Rejected as error:
        return failure(claim, "skipped", f"it has no meaning as it was read: {error}")
    except MemoryError:
        raise
    except Exception as error:
        return failure(claim, "fault", location(error))
    return replace(result, comes_down_to=finding.comes_down_to, needs=finding.needs, repairs=finding.repairs)


def _renewed(claim: RowClaim, old: Certificate, library: Library) -> Result:
    fields = {key: getattr(old, key) for key in _EVIDENCE} | {"grounds": [moved(it, claim.row) for it in old.grounds]}
    return as_it_stands(_concluded(claim, list(old.uses), library, fields), claim.row)


def _grounds(finding: Finding, row: Row) -> list[Ground]:
    """One for each condition of the finding's statement."""
    assert finding.statement
    found = [Ground(role=it.role) if it.fact is None else ground_of(row.facts[it.fact]) for it in finding.premises]
    return [Ground(role=OWN)] * (len(finding.statement.conditions) - len(found)) + found


def _certified(claim: RowClaim, finding: Finding, seed: int, library: Library) -> Result:
    assert finding.statement and finding.evidence
    evidence = finding.evidence
    fields: dict[str, Any] = {"tree": encode_statement(finding.statement), "grounds": _grounds(finding, claim.row)}
    fields |= {"falsification": {"seed": seed}, "point": encode_point(evidence.point)}
    fields["expect"] = "conditional" if any(premise.role == PROVIDED for premise in finding.premises) else "proved"
    if evidence.proof is not None:
        fields["terms"], fields["proof"] = encode_proof(evidence.proof)
    if evidence.checks is not None:
        fields["check_terms"], fields["checks"] = encode_proof(evidence.checks)
    result = _concluded(claim, lemmas_in(evidence.proof, evidence.checks), library, fields)
    return replace(result, written=written_of(claim.row))


def _concluded(claim: RowClaim, used: list[str], library: Library, fields: dict[str, Any]) -> Result:
    beneath = {it.name: _borrower.borrow(it) for it in with_lemmas(library.claims[name] for name in used)}
    lemmas: Lemmas = {name: beneath[name] for name in used}
    return replace(Result.of(conclude(declare(claim, lemmas, **fields), lemmas)), borrowed=tuple(beneath.values()))


def _bare(claim: RowClaim, finding: Finding) -> Result:
    """A result with no certificate."""
    row = claim.row
    facts = [(it.condition, ground_of(row.facts[it.fact])) for it in finding.premises if it.fact is not None]
    result = replace(failure(claim, "skipped", finding.reason), given=tuple(Given.of(*fact) for fact in facts))
    if finding.point is None or finding.statement is None:
        return result
    return replace(
        result,
        verdict="suspect",
        provided=tuple(premise.condition for premise in finding.premises if premise.role == PROVIDED),
        witness=spelled(finding.point),
        sides=judge(finding.statement, finding.point).sides or None,
        link=show(finding.statement.claim),
    )
