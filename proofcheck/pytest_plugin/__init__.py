"""Claims as pytest items. Every pytest run loads this file, so the rest of proofcheck waits until there is a claim."""

from __future__ import annotations

from collections.abc import Generator
from pathlib import Path

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("proofcheck").addoption
    add("--proofcheck-out", metavar="DIR", help="write the claims' certificates into this folder")
    add("--proofcheck-timeout", type=float, metavar="SECONDS", help="for each claim (10; a Claim: 120)")
    add("--proofcheck-seed", type=int, default=0, metavar="N", help="of the search for counterexamples (0)")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix == ".claims" and (file_path.name.startswith("test_") or parent.session.isinitpath(file_path)):
        from .items import ClaimsFile

        return ClaimsFile.from_parent(parent, path=file_path)
    return None


@pytest.fixture(scope="session")
def proofcheck_result(pytestconfig: pytest.Config) -> object:
    """A function from a Claim to its Result. Each claim is checked once in a session, however often it is asked for."""
    from .items import Session

    return Session.of(pytestconfig).result


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report(collector: pytest.Collector) -> Generator[None, object, None]:
    report = (yield).get_result()  # type: ignore[attr-defined]
    if type(collector) is pytest.Module and report.passed and hasattr(collector.obj, "__claims__"):
        from .items import items_of

        report.result.extend(items_of(collector, collector.obj.__claims__))
