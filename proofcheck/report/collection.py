"""Replayed results in the order in which a report shows them."""

from __future__ import annotations

import re
import shlex
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby

from proofcheck.claims.result import InputError, Result
from proofcheck.constants.repairs import Repair

from .advice import advice
from .html.graph import depths, users_of
from .opening import foundations, hypotheses, sharpness
from .prose import Paragraph, counted
from .selection import LIBRARY, is_erratum, is_probe, main_results, with_library_apart

SIGNATURE = "Written by proofcheck report."  # near the top of each file; no file without it is replaced

# How far a claim is checked, from the best to the worst, and what a legend calls it.
STANDINGS = {
    "sound": "Proved, and so is everything beneath it",
    "step": "This step is checked, but an assumption lies beneath it",
    "assumed": "Assumed, not proved",
    "erratum": "Fails, as its author declares",
    "open": "Not proved, or not checked",
    "failed": "Fails, or does not replay",
}


def standing(result: Result) -> str:
    if result.result != "pass":
        return "open" if result.verdict in ("unproved", "skipped") else "failed"
    return {"proved": "sound", "conditional": "step", "assumed": "assumed"}.get(result.verdict, "erratum")


class Collection:
    def __init__(self, results: Sequence[Result], folder: str) -> None:
        """`results` come from `verify`, lemmas included. `folder` is the name under which a reader will have them."""
        if twice := [name for name, count in Counter(result.name for result in results).items() if count > 1]:
            raise InputError(f"two certificates are named {twice[0]}: remove the one that is out of date")
        results = with_library_apart(results)
        self.by_name = {result.name: result for result in results}
        self.uses = {result.name: list(result.uses) for result in results}
        self.users = users_of(self.uses)
        self.command = f"proofcheck verify {shlex.quote('./' * folder.startswith('-') + folder)}"
        self.results = self._in_order(results)
        self.failures = [result for result in self.results if result.result == "fail"]
        self.skipped = [result for result in self.results if result.verdict == "skipped"]
        self.assumptions = [result for result in self.results if standing(result) == "assumed"]
        self.errata = sorted(filter(is_erratum, self.results), key=_place_in_the_source)
        self.probes = list(filter(is_probe, self.results))
        self.main = main_results(self.results)
        self.marked = any(result.main for result in results)  # else they are just the claims that nothing uses
        self.repairs: Mapping[str, Sequence[Repair]] = {}  # of the refuted claims, once someone has looked for them

    def _in_order(self, results: Sequence[Result]) -> list[Result]:
        """As in their files. The built-in claims have none: the parts that others draw on most come first."""
        depth = depths(self.uses)
        part = {result.name: result.source.partition(",")[0] for result in results}
        drawn_on = Counter(part[lemma] for name in part for lemma in self.uses[name] if part[lemma] != part[name])
        height: dict[str, int] = {}
        for result in results:
            kind = _unnumbered(result.source)  # step 1 stays before step 2, whatever rests on what
            height[kind] = max(height.get(kind, 0), depth[result.name])

        def place(r: Result) -> tuple[object, ...]:
            topic = (not r.source, -drawn_on[part[r.name]], part[r.name], height[_unnumbered(r.source)], r.source)
            return r.source == LIBRARY, r.file, r.line or 0, topic, depth[r.name], r.name

        return sorted(results, key=place)

    def lemmas(self, result: Result) -> dict[str, Result]:
        return {name: self.by_name[name] for name in result.uses}

    def sharper(self, result: Result) -> Result | None:
        """The proved claim that its author gives as the same with a better constant."""
        twin = self.by_name.get(result.sharper)
        return twin if twin is not None and standing(twin) in ("sound", "step") else None

    def sharpness(self, result: Result) -> list[Paragraph]:
        return sharpness(result, self.sharper(result), [it for it in self.probes if it.probes == result.name])

    def about(self, result: Result) -> list[Paragraph]:
        """What the opening says under a main result."""
        return [*hypotheses(result), *foundations(result, self.by_name), *self.sharpness(result)]

    def advice(self, result: Result) -> list[Paragraph]:
        return advice(result, self.repairs.get(result.name, ()))

    def groups(self) -> list[tuple[str, list[Result]]]:
        """The claims other than assumptions, errata and probes, under their place in the paper or else their file."""
        claims = [r for r in self.results if standing(r) not in ("assumed", "erratum") and not is_erratum(r)]
        return [(title, list(group)) for title, group in groupby(claims, _title)]

    def resting_on(self, assumption: Result) -> list[Result]:
        return [r for r in self.results if assumption.name in r.rests_on]

    def verdict(self) -> str:
        """One sentence that claims no more than was checked."""
        if count := len(self.failures):
            unchecked = f" Another {len(self.skipped):,} went unchecked." if self.skipped else ""
            verb = "does" if count == 1 else "do"
            return f"{count:,} of {counted(len(self.results), 'claim')} {verb} not pass.{unchecked}"
        if len(self.skipped) == len(self.results):
            return "Nothing was checked."
        gaps = [(len(self.skipped), "skipped row"), (len(self.assumptions), "assumption")]
        if told := [f"the {counted(count, what)}" for count, what in gaps if count]:
            return f"Nothing fails, but not everything is proved: see {' and '.join(told)}."
        return "Every claim has the verdict that its author declares, and nothing is assumed."


def _unnumbered(place: str) -> str:
    return re.sub(r"\d+", "", place)


def _place_in_the_source(result: Result) -> tuple[object, ...]:
    """The built-in errata have no file, and name their line first."""
    return result.file, result.line or 0, [int(number) for number in re.findall(r"\d{1,9}", result.source)[:1]]


def _title(result: Result) -> str:
    return "Certificates that do not replay" if result.verdict == "rejected" else result.source or result.file
