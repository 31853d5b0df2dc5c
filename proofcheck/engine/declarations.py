"""What an author declares about a claim, before there is any evidence."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from proofcheck.certificate.encoding import encode_statement, encode_term
from proofcheck.certificate.schema import Certificate, digest
from proofcheck.claims.claim import Assumption, Claim
from proofcheck.claims.result import Result
from proofcheck.kernel.errors import Rejected, TooLarge
from proofcheck.kernel.language.printer import show
from proofcheck.sources.rows import as_text

from .items import Item, RowClaim, is_built_in
from .links.records import written_of

Lemmas = Mapping[str, Result]


class AuthorError(Exception):
    """The author's own code or values are at fault."""


def declare(claim: Item, lemmas: Lemmas, **evidence: Any) -> Certificate:
    """A certificate without a verdict, for `verdicts.conclude` to complete."""
    fields: dict[str, Any] = {"statement": "", "verdict": "unproved", "result": "fail", "witness": None}
    fields |= dict(assumptions=[], falsification={}, proof=[], **_described(claim))
    if isinstance(claim, Assumption):
        tree = [encode_term(clause) for clause in claim.clauses]
        fields |= {"tree": tree, "reason": as_text(claim.reason), "cited": claim.cited, "fixed": list(claim.fixed)}
    else:
        written = (claim.let, claim.derivation, claim.using, None if callable(claim.witness) else claim.witness)
        fields |= {
            "tree": encode_statement(claim.statement),
            "correction": claim.corrected_by.name if claim.corrected_by else "",
            "sharper": claim.sharper.name if isinstance(claim.sharper, Claim) else as_text(claim.sharper or ""),
            "probes": claim.probes.name if claim.probes else "",
            "derivation_digest": digest(repr(written))[:16] if any(written[1:]) else "",
        }
    if isinstance(claim, RowClaim):
        fields["context_digest"] = claim.context_digest
    uses = {name: lemma.digest for name, lemma in sorted(lemmas.items()) if lemma.digest}
    return Certificate(format=2, uses=uses, **fields | evidence)


def fingerprint(certificate: Certificate) -> tuple[str, ...]:
    """Equal for two certificates of the same claim, wherever it stands and whatever it is called."""
    if certificate.context_digest:  # a link's conditions are part of what the search finds
        return (certificate.context_digest,)
    return repr(certificate.tree), certificate.expect, certificate.derivation_digest


def _described(claim: Item) -> dict[str, Any]:
    expect = "assumed" if isinstance(claim, Assumption) else claim.expected
    words = {"name": claim.name, "expect": expect, "note": claim.note, "source": claim.step}
    module, file, line = claim.origin
    if not is_built_in(claim):
        words["file"] = os.path.basename(file) if module else file  # a row's file is relative already
    numbers = {"line": None if is_built_in(claim) else line, "main": int(getattr(claim, "main", 0))}
    return {key: as_text(value) for key, value in words.items()} | numbers


def failure(claim: Item, verdict: str, reason: str) -> Result:
    """A result with no certificate."""
    typed = claim.text if isinstance(claim.text, str) else ""
    waived = isinstance(claim, RowClaim) and claim.row.waived
    result = Result(verdict=verdict, reason=as_text(reason), text=as_text(typed), waived=waived, **_described(claim))
    if not (isinstance(claim, RowClaim) and claim.is_link):
        return result
    statement = claim.row.statement
    text = show(statement) if statement else result.text
    return replace(result, written=written_of(claim.row), statement=statement, text=text)


def uncheckable(claim: Item) -> Result | None:
    """The result of a claim that gives the search nothing to work on."""
    if isinstance(claim, RowClaim) and claim.row.statement is None:
        return failure(claim, "error" if claim.row.error else "skipped", claim.row.error or claim.row.skipped)
    if isinstance(claim, RowClaim) and claim.is_link:
        return None  # a link that has no meaning as it was read is skipped, and no error of its author's
    try:
        _ = claim.clauses if isinstance(claim, Assumption) else claim.granted
    except (ValueError, TypeError, Rejected) as error:
        return failure(claim, "error", str(error))
    return None


@contextmanager
def authors_code(what: str) -> Iterator[None]:
    try:
        yield
    except (TooLarge, MemoryError):
        raise
    except Exception as error:
        raise AuthorError(f"{what}: {type(error).__name__}: {error}") from error
