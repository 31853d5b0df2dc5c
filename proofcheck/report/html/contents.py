"""Which section of the page holds each claim. None is in two, so a link to a claim has one place to go."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from proofcheck.claims.result import Result
from proofcheck.report.collection import Collection
from proofcheck.report.selection import LIBRARY
from proofcheck.report.triage.sorting import is_link

_MOST_MARKED, _MOST_UNMARKED = 12, 6  # main results at the top; the others are listed, and stay in their groups


class Entry(NamedTuple):
    number: int  # of its group, from 1
    words: str
    size: int


class Contents:
    def __init__(self, collection: Collection) -> None:
        """The view of a paper shows all its links, so none is a main result, and a skipped one needs nothing more."""
        self._placed: set[str] = set()
        self.skipped = [result for result in self._take(collection.skipped) if not is_link(result)]
        main = [result for result in collection.main if result.verdict != "skipped" and not is_link(result)]
        most = _MOST_MARKED if collection.marked else _MOST_UNMARKED
        self.main, self.further = self._take(main[:most]), main[most:]
        self.failures = self._take(collection.failures)
        self.assumptions = self._take(collection.assumptions)
        self.errata = self._take(collection.errata)
        self.probes = self._take(collection.probes)
        groups = ((heading, self._take(results)) for heading, results in collection.groups())
        self.groups = [(heading, results) for heading, results in groups if results]
        self.only_links = all(is_link(result) or result.source == LIBRARY for result in collection.results)
        self.index = self._index() if len(self.groups) > 1 and not self.only_links else []
        self.shown = self._placed - {r.name for r in collection.skipped} | {r.name for r in self.skipped}

    def _take(self, results: Iterable[Result]) -> list[Result]:
        new = [result for result in results if result.name not in self._placed]
        self._placed.update(result.name for result in new)
        return new

    def _index(self) -> list[tuple[str, list[Entry]]]:
        """Headings such as "Fano, step 1" and "Fano, step 2" share a line. So do those with no comma."""
        parts: dict[str, list[Entry]] = {}
        divided = {heading.partition(", ")[0] for heading, _ in self.groups if ", " in heading}
        for number, (heading, results) in enumerate(self.groups, 1):
            part, _, words = heading.partition(", ")
            entry = Entry(number, words or heading or "Other claims", len(results))
            parts.setdefault(part if part in divided else "", []).append(entry)
        return sorted(parts.items(), key=lambda item: not item[0])


def line_of(result: Result) -> str:
    return result.file + (f", line {result.line}" if result.line else "")


def place(result: Result) -> str:
    """In the source; and in the author's file, for a claim that needs mending."""
    return "; ".join(filter(None, (result.source, line_of(result) if result.result == "fail" else "")))
