"""Claims and files of claims as pytest's items and collectors, and what is said of them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pytest

from proofcheck import sources
from proofcheck.claims.result import InputError, Result
from proofcheck.engine.items import Item, RowClaim, with_lemmas
from proofcheck.report.terminal import Terminal, details, harmless, one_line, tally
from proofcheck.syntax import ReadError

from .session import Session


class ClaimItem(pytest.Item):
    def __init__(self, *, claim: Item, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.claim = claim
        self.extra_keyword_matches.add("proofcheck")
        Session.of(self.config).claims.append(claim)

    def runtest(self) -> None:
        session = Session.of(self.config)
        try:
            result = session.result(self.claim)
        except (InputError, OSError) as error:
            raise pytest.fail.Exception(harmless(str(error)), pytrace=False) from None
        self.user_properties += [("verdict", result.verdict), ("statement", harmless(result.text))]
        self.user_properties += [("assumptions", ", ".join(result.rests_on))] if result.rests_on else []
        if result.verdict == "skipped":
            pytest.skip(harmless(result.reason))
        if result.result == "fail":
            lemmas = [session.known[lemma] for lemma in with_lemmas([self.claim])[:-1]]
            pytest.fail(_explained(result, lemmas), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, max(self.claim.origin.line - 1, 0), self.name


def _explained(result: Result, lemmas: Iterable[Result]) -> str:
    lines = [f"{result.verdict}, expected {result.expect}", Terminal().labelled("read as", [harmless(result.text)])]
    lines += details(result)
    return "\n".join(lines + [Terminal().row(lemma) for lemma in lemmas if lemma.result == "fail"])


def items_of(parent: pytest.Collector, claims: Iterable[Item]) -> list[ClaimItem]:
    return [ClaimItem.from_parent(parent, name=harmless(claim.name), claim=claim) for claim in claims]


class ClaimsFile(pytest.File):
    def collect(self) -> list[ClaimItem]:
        try:
            return items_of(self, [RowClaim(row, self.path) for row in sources.read_file(self.path)])
        except (ReadError, OSError) as error:
            raise self.CollectError(harmless(str(error))) from None


def summary(verdicts: Iterable[Mapping[str, Any]]) -> list[str]:
    """The counts and the assumptions. A lemma that several of pytest-xdist's workers have checked counts once."""
    results = list({tuple(fields.values()): Result(**fields) for fields in verdicts}.values())
    assumed = {result.name: result.text for result in results if result.verdict == "assumed"}
    lines = [tally(results)] + [f"assumed, not proved: {', '.join(sorted(assumed))}"] * bool(assumed)
    return [one_line(f"proofcheck: {line}") for line in lines]
