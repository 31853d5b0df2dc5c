"""The one worker, folder and set of results that a session's claims share."""

from __future__ import annotations

from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from proofcheck.certificate.folder import Folder
from proofcheck.claims.result import InputError, Result
from proofcheck.engine import runner
from proofcheck.engine.bookkeeping import Books, note_unread
from proofcheck.engine.items import Item, sources_of, with_lemmas
from proofcheck.engine.ownership import is_gone, is_listed, source_path
from proofcheck.engine.runner import Options
from proofcheck.engine.workers import Workers
from proofcheck.kernel.language.terms import deep_recursion
from proofcheck.report.terminal import harmless


class Session:
    """A plugin that exists only once a claim has been collected, or a folder is asked for."""

    def __init__(self, config: pytest.Config) -> None:
        out, timeout, seed, fresh = (
            config.getoption(f"proofcheck_{key}") for key in ("out", "timeout", "seed", "fresh")
        )
        try:
            self.options = Options(timeout, seed, fresh=fresh)
        except InputError as error:
            raise pytest.UsageError(str(error)) from None
        writes = out and not config.getoption("collectonly")
        self.folder = Folder(config.invocation_params.dir / out) if writes else None
        self.books: Books | None = None
        self.files: list[Path] = []
        self.claims: list[Item] = []
        self.known: dict[Item, Result] = {}
        self.reported = 0  # of the known results
        self.workers: Workers | None = None

    @classmethod
    def of(cls, config: pytest.Config) -> Session:
        session = config.pluginmanager.get_plugin("proofcheck-session")
        if not isinstance(session, cls):
            config.pluginmanager.register(session := cls(config), "proofcheck-session")
        return session

    def collected(self, path: Path, has_claims: bool, outcome: str) -> None:
        """A file that has lost its claims, or is no longer loaded, must not go on passing in the folder."""
        listed = self.folder and is_listed(self.folder, path)
        if self.folder and listed and outcome == "failed":
            note_unread(self.folder, path, error="pytest could not collect it")
        elif self.folder and listed and outcome == "skipped":
            note_unread(self.folder, path, skipped="pytest skipped the whole file")
        elif has_claims or listed:
            self.files.append(path)

    def _deleted(self, folder: Folder, config: pytest.Config) -> list[Path]:
        """The folder's sources that this session would have collected, had they still been there."""
        searched = [(config.invocation_params.dir / place).resolve() for place in config.args]
        patterns = [*config.getini("python_files"), "test_*.claims"]
        gone = [source_path(folder, source) for source in folder.listings() if is_gone(folder, source)]
        return [path for path in gone if any(map(path.is_relative_to, searched)) and any(map(path.match, patterns))]

    @pytest.hookimpl(tryfirst=True)  # before pytest-xdist lets another worker start writing
    @deep_recursion()
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        """With a folder, names must differ across modules, and no old certificate may outlive an early stop."""
        self.claims = with_lemmas(self.claims)
        try:
            if self.folder:
                files = self.files + self._deleted(self.folder, session.config)
                self.books = Books(self.folder, self.claims, sources_of(files, self.claims))
        except (InputError, OSError) as error:
            raise pytest.UsageError(harmless(str(error))) from None
        self.options = self.options.among(self.claims, self.books)

    @deep_recursion()
    def result(self, claim: Item) -> Result:
        if claim not in self.claims:  # made inside a test: the worker has not seen it
            self.claims = with_lemmas([*self.claims, claim])
            self.options = self.options.among(self.claims, self.books)
            self._stop_worker()
        self.workers = self.workers or Workers(1, self.claims)
        books = self.books
        if self.folder and not (books and claim in books.declared):
            books = Books(self.folder, with_lemmas([claim]))
        return runner.check(claim, self.options, self.workers, self.known, books)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self) -> Generator[None, Any, None]:
        """New verdicts travel with the report, since under pytest-xdist another process writes the summary."""
        report = (yield).get_result()
        if results := list(self.known.values())[self.reported :]:
            keys = ("name", "verdict", "expect", "text", "file", "line")
            report.proofcheck = [{key: getattr(result, key) for key in keys} for result in results]
            self.reported += len(results)

    def pytest_sessionfinish(self) -> None:
        self._stop_worker()
        if self.books:
            self.books.close()

    def _stop_worker(self) -> None:
        if self.workers:
            self.workers.close()
        self.workers = None
