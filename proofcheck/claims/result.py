"""What became of a claim, and what that means for the exit status."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NoReturn

from proofcheck.certificate import Certificate
from proofcheck.certificate.encoding import decode_point, decode_proof
from proofcheck.kernel.assumptions import granting
from proofcheck.kernel.evidence import Evidence
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import Statement, Term

VERDICTS: tuple[str, ...] = ("proved", "conditional", "assumed", "refuted", "undefined", "vacuous", "unproved")
VERDICTS += ("skipped", "error", "rejected", "fault")  # two kinds of row in a file, a bad certificate, and a bug here
USABLE = ("proved", "conditional", "assumed")

PASSED, FAILED, BAD_INPUT, UNDECIDED, FAULT = range(5)


class InputError(ValueError):
    """What was asked for cannot be run at all."""


@dataclass(frozen=True)
class StepResult:
    """A part of a written derivation. A wrong one has a witness of its own."""

    label: str
    statement: Statement
    failed: bool = False
    witness: dict[str, str] | None = None
    sides: tuple[str, ...] | None = None
    subterm: str = ""
    sympy: str | None = None  # for an identity: "confirmed" or "undecided"
    falsification: dict[str, Any] | None = None


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Result:
    """A verdict, and what a reader needs to understand it. It is neither true nor false: compare `.verdict`."""

    name: str
    verdict: str
    text: str = ""  # the statement as read; for a row that could not be read, as typed
    statement: Statement | None = None  # None for an assumption, whose clauses are in `clauses`
    expect: str = "proved"
    file: str = ""
    line: int | None = None
    witness: dict[str, str] | None = None
    link: str = ""  # the link that fails at the witness
    sides: tuple[str, ...] | None = None  # its two sides there
    subterm: str = ""  # what is undefined there
    wherever_defined: bool = False
    clauses: Mapping[str, tuple[Term, ...]] = field(default_factory=dict)  # of each assumption beneath it, or itself
    uses: Mapping[str, str] = field(default_factory=dict)
    steps: tuple[StepResult, ...] = ()
    open_goal: str = ""
    smallest_slack: float | None = None  # the least gap seen between two sides, relative to their size
    reason: str = ""  # why it is unproved, skipped, unreadable, rejected or assumed
    note: str = ""
    source: str = ""  # its place in the paper
    correction: str = ""  # the name of an erratum's twin
    falsification: Mapping[str, Any] = field(default_factory=dict)
    certificate: Certificate | None = None
    borrowed: tuple[Result, ...] = ()  # the built-in lemmas that the search drew on, and theirs
    links: tuple[Result, ...] = ()  # from `check`, for a chain

    def __bool__(self) -> NoReturn:
        raise TypeError('a Result is neither true nor false: compare its .verdict with "proved"')

    def __repr__(self) -> str:
        return f"<{self.verdict}: {self.text}{f' at {self.witness}' if self.witness else ''}>"

    def _repr_latex_(self) -> str:
        """For Jupyter."""
        from proofcheck.syntax.notebook import failing_at, typeset, words

        remarks = [failing_at(self.witness, self.sides, self.subterm), words(self.reason) * bool(self.reason)]
        remarks += [words(f"assuming {', '.join(self.assumptions)}")] * bool(self.assumptions)
        if step := self.failed_step:
            remarks.append(failing_at(step.witness, step.sides, step.subterm))
        return typeset(self.verdict, self.statement or self.clauses.get(self.name, ()), *remarks)

    @property
    def result(self) -> str | None:
        """Whether the verdict is the expected one; a skipped row neither passes nor fails."""
        return None if self.verdict == "skipped" else "pass" if self.verdict == self.expect else "fail"

    @property
    def assumptions(self) -> list[str]:
        return sorted(self.clauses.keys() - {self.name})

    @property
    def granted(self) -> Statement | None:
        """The statement with its assumptions as conditions, which is what the kernel replays."""
        return self.statement and granting(self.statement, self.clauses)

    @property
    def evidence(self) -> Evidence:
        return evidence_in(self.certificate) if self.certificate else Evidence()

    @property
    def failed_step(self) -> StepResult | None:
        """The first step with a counterexample, or else the one at which the proof stopped."""
        return min((step for step in self.steps if step.failed), key=lambda step: step.witness is None, default=None)

    def as_json(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        row = {"name": self.name, "statement": self.text}
        row |= {key: getattr(self, key) for key in ("verdict", "result", "expect", "witness", "assumptions")}
        details = ["file", "line", "link", "sides", "subterm", "open_goal", "smallest_slack", "reason", "correction"]
        extra = {key: value for key in details if (value := getattr(self, key)) not in (None, "")}
        if self.verdict == "undefined":
            extra["wherever_defined"] = self.wherever_defined
        if step := self.failed_step:
            extra["failed_step"] = {
                "label": step.label,
                "statement": show(step.statement),
                "witness": step.witness,
                "sides": step.sides,
            }
        if self.uses:
            extra["uses"] = sorted(self.uses)
        if self.links:
            extra["links"] = [{"statement": x.text, "verdict": x.verdict, "witness": x.witness} for x in self.links]
        return row | extra


def evidence_in(certificate: Certificate) -> Evidence:
    return Evidence(decode_proof(certificate.terms, certificate.proof), decode_point(certificate.point))


def exit_status(results: Iterable[Result]) -> int:
    """The worst that happened: a fault, then unreadable input, then a failure, then no decision."""
    checked = [result for result in results if result.verdict != "skipped"]
    failing = {result.verdict for result in checked if result.result == "fail"}
    if failing & {"rejected", "fault"}:
        return FAULT
    if "error" in failing:
        return BAD_INPUT
    if failing - {"unproved"}:
        return FAILED
    return UNDECIDED if failing or not checked else PASSED


def location(error: BaseException) -> str:
    """An exception and the line that raised it, in place of a traceback."""
    import traceback

    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({os.path.basename(frame.filename)}, line {frame.lineno})"
