"""What an author declares about a claim, before there is any evidence."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from proofcheck.certificate import Certificate, digest
from proofcheck.certificate.encoding import encode_statement, encode_term
from proofcheck.claims.claim import Assumption, Claim
from proofcheck.claims.result import Result
from proofcheck.kernel.errors import Rejected, TooLarge


class AuthorError(Exception):
    """The author's own code or values are at fault."""


def declare(claim: Claim | Assumption, lemmas: Mapping[str, Result], **evidence: Any) -> Certificate:
    """A certificate without a verdict, for `verdicts.conclude` to complete."""
    fields: dict[str, Any] = {
        "statement": "",
        "verdict": "unproved",
        "result": "fail",
        "witness": None,
        "assumptions": [],
    }
    fields |= dict(falsification={}, proof=[], **_described(claim))
    if isinstance(claim, Assumption):
        tree = [encode_term(clause) for clause in claim.clauses]
        fields |= {"tree": tree, "reason": claim.reason, "cited": claim.cited, "fixed": list(claim.fixed)}
    else:
        written = (claim.let, claim.derivation, claim.using, None if callable(claim.witness) else claim.witness)
        fields |= {
            "tree": encode_statement(claim.statement),
            "correction": claim.corrected_by.name if claim.corrected_by else "",
            "derivation_digest": digest(repr(written))[:16] if any(written[1:]) else "",
        }
    uses = {name: digest(lemma.text) for name, lemma in sorted(lemmas.items()) if lemma.statement or lemma.clauses}
    return Certificate(format=1, uses=uses, **fields | evidence)


def _described(claim: Claim | Assumption) -> dict[str, Any]:
    expect = "assumed" if isinstance(claim, Assumption) else claim.expected
    fields: dict[str, Any] = {"name": claim.name, "expect": expect, "note": claim.note, "source": claim.step}
    module, file, line = claim.origin
    if not is_built_in(claim):
        fields |= {"file": os.path.basename(file) if module else file, "line": line}  # a row's file is relative already
    return fields


def lemmas_of(claim: Claim | Assumption) -> tuple[Claim | Assumption, ...]:
    return claim.uses if isinstance(claim, Claim) else ()


def is_built_in(claim: Claim | Assumption) -> bool:
    return claim.origin.module.startswith("proofcheck.")


def failure(claim: Claim | Assumption, verdict: str, reason: str) -> Result:
    """A result with no certificate."""
    typed = claim.text if isinstance(claim.text, str) else ""
    return Result(verdict=verdict, reason=reason, text=typed, **_described(claim))


@contextmanager
def authors_code(what: str) -> Iterator[None]:
    try:
        yield
    except (TooLarge, MemoryError):
        raise
    except Exception as error:
        raise AuthorError(f"{what}: {type(error).__name__}: {error}") from error


def misreading(claim: Claim | Assumption) -> str:
    """Why a claim's statement, or an assumption beneath it, cannot be read; empty if it can."""
    try:
        _ = claim.clauses if isinstance(claim, Assumption) else claim.granted
    except (ValueError, TypeError, Rejected) as error:
        return str(error)
    return ""
