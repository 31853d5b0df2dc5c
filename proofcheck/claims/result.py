"""What became of a claim, and what that means for the exit status."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from proofcheck.certificate.conclusion import Conclusion, StepResult
from proofcheck.certificate.encoding import decode_point, decode_term
from proofcheck.certificate.schema import OWN, PROVIDED, Ground, WrittenStep
from proofcheck.kernel.evidence import Evidence, Point
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import TRUE, Statement, Term
from proofcheck.kernel.points import judge

if TYPE_CHECKING:
    from proofcheck.syntax.folding import Folding

VERDICTS: tuple[str, ...] = ("proved", "conditional", "assumed", "refuted", "undefined", "vacuous", "unproved")
VERDICTS += ("suspect", "skipped", "error")  # of a row in a file, which then has no certificate
VERDICTS += ("rejected", "fault")  # a bad certificate, and a bug here

PASSED, FAILED, BAD_INPUT, UNDECIDED, FAULT = range(5)


class InputError(ValueError):
    """What was asked for cannot be run at all."""


class Given(NamedTuple):
    """A fact of the paper on which the proof of a link rests."""

    condition: Term  # the instance of it that was used
    file: str
    line: int
    text: str  # as typed
    role: str

    @classmethod
    def of(cls, condition: Term, ground: Ground) -> Given:
        return cls(condition, ground.file, ground.line, ground.text, ground.role)

    @property
    def ground(self) -> Ground:
        return Ground(role=self.role, file=self.file, line=self.line, text=self.text)


class Written(NamedTuple):
    """A link as the paper has it."""

    text: str  # as typed
    display: int  # counts the paper's displays, in order
    sides: tuple[str, ...]  # the LaTeX of left, sign and right; empty if the display could not be taken apart
    spelling: Mapping[str, str]  # the author's LaTeX for each name
    stance: str


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Result(Conclusion):
    """What the replay has shown, and the remarks that go with it. It is neither true nor false: compare `.verdict`."""

    file: str = ""
    line: int | None = None
    open_goal: str = ""
    smallest_slack: float | None = None  # the least gap seen between two sides, relative to their size
    reason: str = ""  # why it is unproved, skipped, unreadable, rejected or assumed
    note: str = ""
    source: str = ""  # its place in the paper
    correction: str = ""  # the name of an erratum's twin
    main: int = 0  # its rank among the main results, if its author marks it as one
    sharper: str = ""  # the name of the same claim with a better constant
    probes: str = ""  # the name of the claim of which this one, by failing, shows that it cannot be improved
    falsification: Mapping[str, Any] = field(default_factory=dict)
    waived: bool = False  # it is skipped because a directive says so
    kept: bool = False  # it comes from an earlier run's evidence, with no new search
    quoted: bool = False  # the remarks come from a file that anyone may have written
    borrowed: tuple[Result, ...] = ()  # the built-in lemmas that the search drew on, and theirs
    links: tuple[Result, ...] = ()  # from `check`, for a chain
    written: Written | None = None  # this and the rest are for the links of a paper
    given: tuple[Given, ...] = ()  # of a suspect or refuted link, the facts that rule it out
    provided: tuple[Term, ...] = ()  # the side conditions that the paper does not state
    comes_down_to: Term | None = None  # what would do for an unsettled link, once what its sides share is cancelled
    needs: tuple[Term, ...] = ()  # the symbols or terms about which a hypothesis is missing
    repairs: tuple[Term, ...] = ()  # links close to a failing one that are proved

    @classmethod
    def of(cls, conclusion: Conclusion) -> Result:
        """With its certificate's remarks, but only those that its verdict has a use for."""
        written, remarks = conclusion.certificate, {}
        if written is not None:
            remarks = {key: getattr(written, key) for key in ("file", "line", "note", "source", "falsification")}
            if conclusion.verdict == "unproved" or conclusion.expect == "assumed":
                remarks["reason"] = written.reason
            remarks |= {key: getattr(written, key) for key in ("correction", "main", "sharper", "probes")}
            grounded = list(zip(conclusion.statement.conditions, written.grounds)) if conclusion.statement else []
            remarks["given"] = tuple(Given.of(*pair) for pair in grounded if pair[1].role not in (OWN, PROVIDED))
            remarks["provided"] = tuple(condition for condition, ground in grounded if ground.role == PROVIDED)
        return cls(**vars(conclusion), **remarks)._as_the_author_writes()

    def _as_the_author_writes(self) -> Result:
        """The open goal, and what is undefined, are found in the kernel's core terms."""
        result, goal = self, self.stuck_at
        if goal and self.statement:
            result = replace(result, open_goal=self.folding().spelled(goal))
        if self.subterm and self.granted:
            result = replace(result, subterm=_undefined(self.granted, self.evidence.point) or self.subterm)
        if any(step.subterm for step in self.steps):
            subterms = (step.subterm and _undefined(step.statement, self.against(step).point) for step in self.steps)
            steps = (replace(step, subterm=text or step.subterm) for step, text in zip(self.steps, subterms))
            result = replace(result, steps=tuple(steps))
        return result

    @property
    def stuck_at(self) -> Goal | None:
        """The goal that stayed open, as the kernel has it."""
        if self.verdict != "unproved" or self.certificate is None or not self.certificate.open_goal:
            return None
        conclusion, *hypotheses = map(decode_term, self.certificate.open_goal)
        return Goal(tuple(hypotheses), conclusion)

    def folding(self) -> Folding:
        """The way back from the terms of its proof to those of its statement and steps."""
        from proofcheck.syntax.folding import Folding

        return Folding(self.statement or Statement(TRUE), [step.statement for step in self.steps])

    def as_lemma(self) -> Result:
        """Without the bulk that those who use it need not be sent."""
        return replace(self, certificate=None, steps=(), borrowed=(), falsification={})

    def __bool__(self) -> NoReturn:
        raise TypeError('a Result is neither true nor false: compare its .verdict with "proved"')

    def __repr__(self) -> str:
        return f"<{self.verdict}: {self.text}{f' at {self.witness}' if self.witness else ''}>"

    def _repr_latex_(self) -> str:
        """For Jupyter."""
        from proofcheck.syntax.notebook import failing_at, proved_with, typeset, words

        evidence = self.evidence if self.witness is not None else Evidence()
        remarks = [failing_at(self.witness, self.sides, self.subterm, self.granted, evidence)]
        remarks += [proved_with(self.constant, self.threshold), words(self.reason) * bool(self.reason)]
        remarks += [words(f"assuming {', '.join(self.assumptions)}")] * bool(self.assumptions)
        if step := self.failed_step:
            remarks.append(failing_at(step.witness, step.sides, step.subterm, step.statement, self.against(step)))
        return typeset(self.verdict, self.statement or self.clauses.get(self.name, ()), *remarks)

    @property
    def failed_step(self) -> StepResult | None:
        """The first step with a counterexample, or else the one at which the proof stopped."""
        return min((step for step in self.steps if step.failed), key=lambda step: step.witness is None, default=None)

    def as_written(self, step: StepResult) -> WrittenStep | None:
        """The certificate's own record of a step, which has its line and the attack on it."""
        return self.certificate.steps[self.steps.index(step)] if self.certificate else None

    def against(self, step: StepResult) -> Evidence:
        """The point at which a step is wrong."""
        return Evidence(point=decode_point(written.point) if (written := self.as_written(step)) else None)

    def as_json(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        row = {"name": self.name, "statement": self.text}
        row |= {key: getattr(self, key) for key in ("verdict", "result", "expect", "witness", "assumptions")}
        details = ["file", "line", "link", "sides", "subterm", "open_goal", "smallest_slack", "reason", "correction"]
        details += ["constant", "threshold", "sharper", "probes"]
        extra = {key: value for key in details if (value := getattr(self, key)) not in (None, "")}
        if self.main:
            extra["main"] = self.main
        if self.verdict == "undefined":
            extra["wherever_defined"] = self.wherever_defined
        if step := self.failed_step:
            extra["failed_step"] = {
                "label": step.label,
                "statement": show(step.statement),
                "witness": step.witness,
                "sides": step.sides,
                "line": written.line if (written := self.as_written(step)) else None,
            }
        if self.uses:
            extra |= {"uses": sorted(self.uses), "digest": self.digest}
        if self.assumptions:
            extra["assumed"] = self.assumed
        if self.given or self.written and self.statement:
            extra["given"] = [{"statement": show(x.condition), "file": x.file, "line": x.line} for x in self.given]
        extra |= {key: list(map(show, xs)) for key in ("provided", "needs", "repairs") if (xs := getattr(self, key))}
        if self.comes_down_to:
            extra["comes_down_to"] = show(self.comes_down_to)
        if self.links:
            extra["links"] = [{"statement": x.text, "verdict": x.verdict, "witness": x.witness} for x in self.links]
        return row | extra


def _undefined(statement: Statement, point: Point | None) -> str:
    """The part that has no value, if the point alone shows which."""
    from proofcheck.syntax.folding import Folding

    folding = Folding(statement)
    part = judge(statement, point).subterm if point is not None and folding.translation else None
    return show(folding.term(part)) if part else ""


def exit_status(results: Sequence[Result]) -> int:
    """The worst that happened: a fault, then unreadable input, then a failure, then no decision."""
    checked = [result for result in results if result.verdict != "skipped"]
    failing = {result.verdict for result in checked if result.result == "fail"}
    if failing & {"rejected", "fault"}:
        return FAULT
    if "error" in failing:
        return BAD_INPUT
    if failing - {"unproved", "suspect"}:
        return FAILED
    overlooked = any(result.verdict == "skipped" and not result.waived for result in results)
    return UNDECIDED if failing or overlooked or not checked else PASSED


def location(error: BaseException) -> str:
    """An exception and the line that raised it, in place of a traceback."""
    import traceback

    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({os.path.basename(frame.filename)}, line {frame.lineno})"
