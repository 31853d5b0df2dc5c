"""Probability spaces that meet conditions which only a proof can confirm."""

from collections.abc import Iterator

from proofcheck.kernel.language.terms import Statement

from .candidates import Candidate


def candidates(statement: Statement, seed: int, seconds: float) -> Iterator[Candidate]:
    return iter(())
