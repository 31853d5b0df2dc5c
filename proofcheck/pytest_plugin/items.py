"""The items of the pytest plugin, and the one worker and set of results that a session's items share."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pytest

from proofcheck import sources
from proofcheck.certificate.folder import Folder
from proofcheck.claims.result import InputError, Result
from proofcheck.engine import runner
from proofcheck.engine.runner import Item, Options, RowClaim
from proofcheck.engine.workers import Workers
from proofcheck.report.terminal import Terminal, details, harmless, tally
from proofcheck.syntax import ReadError


class Session:
    """A plugin that exists only once a claim has been collected."""

    def __init__(self, config: pytest.Config) -> None:
        out, timeout, seed = (config.getoption(f"proofcheck_{name}") for name in ("out", "timeout", "seed"))
        try:
            self.options = Options(timeout, seed, out=Folder(config.invocation_params.dir / out) if out else None)
        except InputError as error:
            raise pytest.UsageError(str(error)) from None
        self.claims: list[Item] = []
        self.known: dict[Item, Result] = {}
        self.workers: Workers | None = None

    @classmethod
    def of(cls, config: pytest.Config) -> Session:
        session = config.pluginmanager.get_plugin("proofcheck-session")
        if not isinstance(session, cls):
            config.pluginmanager.register(session := cls(config), "proofcheck-session")
        return session

    @pytest.hookimpl(tryfirst=True)  # before pytest-xdist lets another worker start writing
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        """With a folder, names must differ across modules, and no old certificate may outlive an early stop."""
        self.claims = runner.with_lemmas(self.claims)
        self.options = self.options.among(self.claims)
        if self.options.out and not session.config.getoption("collectonly"):
            try:
                runner.prepare(self.claims, self.options.out)
            except (InputError, OSError) as error:
                raise pytest.UsageError(harmless(str(error))) from None

    def result(self, claim: Item) -> Result:
        if claim not in self.claims:  # made inside a test: the worker has not seen it
            self.claims = runner.with_lemmas([*self.claims, claim])
            self.options = self.options.among(self.claims)
            runner.prepare(runner.with_lemmas([claim]), self.options.out)
            self.pytest_sessionfinish()
        self.workers = self.workers or Workers(1, self.claims)
        return runner.check(claim, self.options, self.workers, self.known)

    def pytest_sessionfinish(self) -> None:
        if self.workers:
            self.workers.close()
        self.workers = None

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        results = list(self.known.values())
        if results:
            terminalreporter.write_line(f"proofcheck: {tally(results)}")
        if assumed := [result.name for result in results if result.verdict == "assumed"]:
            terminalreporter.write_line(f"proofcheck: assumed, not proved: {', '.join(assumed)}")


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
        if result.verdict == "skipped":
            pytest.skip(harmless(result.reason))
        if result.result == "fail":
            lemmas = [session.known[lemma] for lemma in runner.with_lemmas([self.claim])[:-1]]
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
            return items_of(self, map(RowClaim, sources.read_file(self.path)))
        except (ReadError, OSError) as error:
            raise self.CollectError(harmless(str(error))) from None
