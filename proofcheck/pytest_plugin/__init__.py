"""Claims as pytest items. Every pytest run loads this file, so the rest of proofcheck waits until there is a claim."""

from __future__ import annotations

from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("proofcheck").addoption
    add("--proofcheck-out", metavar="DIR", help="write the claims' certificates into this folder")
    add("--proofcheck-timeout", type=float, metavar="SECONDS", help="for each claim (10; a Claim: 120)")
    add("--proofcheck-seed", type=int, default=0, metavar="N", help="of the search for counterexamples (0)")
    add("--proofcheck-fresh", action="store_true", help="search anew, even where a certificate still replays")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix == ".claims" and (file_path.name.startswith("test_") or parent.session.isinitpath(file_path)):
        from .items import ClaimsFile

        return ClaimsFile.from_parent(parent, path=file_path)
    return None


@pytest.fixture(scope="session")
def proofcheck_result(pytestconfig: pytest.Config) -> object:
    """A function from a Claim to its Result. Each claim is checked once in a session, however often it is asked for."""
    from .session import Session

    return Session.of(pytestconfig).result


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report(collector: pytest.Collector) -> Generator[None, object, None]:
    report = (yield).get_result()  # type: ignore[attr-defined]
    is_module = type(collector) is pytest.Module
    has_claims = is_module and report.passed and "__claims__" in vars(collector.obj)  # type: ignore[attr-defined]
    if has_claims:
        from proofcheck.claims.origin import listed_in

        from .items import items_of

        report.result.extend(items_of(collector, listed_in(vars(collector.obj))))  # type: ignore[attr-defined]
    if collector.config.getoption("proofcheck_out"):
        from .session import Session

        session = Session.of(collector.config)  # even if no file is left, as the folder may speak for deleted ones
        is_claims_file = isinstance(collector, pytest.File) and collector.path.suffix == ".claims"
        if is_module or is_claims_file:
            session.collected(collector.path, has_claims or is_claims_file, report.outcome)


def pytest_terminal_summary(terminalreporter: Any) -> None:
    reports = [report for reports in terminalreporter.stats.values() for report in reports]
    if verdicts := [verdict for report in reports for verdict in getattr(report, "proofcheck", ())]:
        from .items import summary

        for line in summary(verdicts):
            terminalreporter.write_line(line)
