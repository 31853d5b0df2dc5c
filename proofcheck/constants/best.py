"""The best value of a constant: the search finds its place, and the kernel certifies a value on each side."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NoReturn

from flint import arb, ctx, fmpq

from proofcheck.certificate.folder import Folder
from proofcheck.certificate.schema import digest
from proofcheck.claims.claim import Claim
from proofcheck.claims.result import FAILED, FAULT, PASSED, UNDECIDED, InputError, Result
from proofcheck.engine import runner
from proofcheck.engine.checks import needs_checks
from proofcheck.engine.runner import Options
from proofcheck.engine.workers import Stopped, Workers
from proofcheck.kernel.evidence import Point
from proofcheck.kernel.language.operators import KINDS
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import Statement, Term, deep_recursion, subterms
from proofcheck.kernel.points import judge
from proofcheck.kernel.translation.orders import has_order
from proofcheck.numeric.numbers import roundings
from proofcheck.numeric.with_arb import constant
from proofcheck.syntax.scope import Doubt

from .bracketing import search_for
from .candidates import on_grid
from .threshold import Findings, Threshold, at_value

BEST_SECONDS = 20.0
BRIEF_SECONDS = 1.0  # for a proof that is unlikely to exist
MAX_DIGITS = 100
_DIRECTIONS = {1: "min", -1: "max"}  # by the side on which the statement holds
FAILING = ("refuted", "undefined")


@dataclass(frozen=True)
class Bracket:
    """One end of the valid set. `holds` and `fails` are the statement's results at two neighbouring values."""

    direction: str  # "min" if larger values work, "max" if smaller ones do
    value: str | None  # a decimal estimate; None if the search did not close in on it
    closed_form: str | None  # a guess, unless `closed_form_verdict` is "proved"
    closed_form_verdict: str | None
    holds_at: str | None
    holds: Result | None
    fails_at: str | None
    fails: Result | None
    proved_at: str | None  # `holds_at`, or else a looser value at which a proof was found
    proved: Result | None
    attained: str | None  # "interior", "end" or "limit"
    tight_at: dict[str, str]

    def as_json(self) -> dict[str, Any]:
        row = {key: value for key, value in vars(self).items() if key not in ("holds", "fails", "proved")}
        return row | {
            "verdict": "unproved" if self.holds is None else self.holds.verdict,
            "witness": None if self.fails is None else self.fails.witness,
        }


_NO_BRACKET = Bracket("", None, None, None, None, None, None, None, None, None, None, {})


@dataclass(frozen=True, repr=False)
class Best:
    """What is known of the values of a constant for which a statement holds.

    `valid` is "half-line", "other" (an interval, or several pieces), "all", "none" or "unknown". That shape is what the
    search saw; only the `results` are certified. The attributes of the first bracket can be read off this object.
    """

    constant: str
    statement: Statement
    valid: str
    brackets: tuple[Bracket, ...] = ()  # the end of greatest interest first
    whole: Result | None = None  # "all": the statement with the constant free; "none": at the largest value tried
    refuted_at: tuple[str, ...] = ()  # "none": the values tried
    reason: str = ""

    def __bool__(self) -> NoReturn:
        raise TypeError('a Best is neither true nor false: compare its .verdict with "proved"')

    def __getattr__(self, name: str) -> Any:
        if name not in Bracket.__dataclass_fields__:
            raise AttributeError(f"a Best has no attribute {name!r}")
        return getattr(self.brackets[0], name) if self.brackets else None

    def __repr__(self) -> str:
        found = f"{self.direction} {self.closed_form or self.value}" if self.brackets else self.valid
        return f"<best {self.constant}: {found}, {self.verdict}>"

    @property
    def verdict(self) -> str:
        """Of the statement at `holds_at`; if there is none, at every value or at those tried."""
        result = self.brackets[0].holds if self.brackets else self.whole
        return "unproved" if result is None else result.verdict

    @property
    def results(self) -> list[Result]:
        found = [result for end in self.brackets for result in (end.holds, end.fails, end.proved)] + [self.whole]
        return [result for result in dict.fromkeys(found) if result is not None]

    @property
    def status(self) -> int:
        if any(result.verdict == "fault" for result in self.results):
            return FAULT
        if self.verdict == "proved":
            return UNDECIDED if self.brackets and (self.fails is None or self.value is None) else PASSED
        return UNDECIDED if self.verdict == "unproved" else FAILED

    def as_json(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        first = self.brackets[0].as_json() if self.brackets else dict.fromkeys(_NO_BRACKET.as_json())
        row = {"name": self.constant, "statement": show(self.statement), **first, "verdict": self.verdict}
        row |= {"result": "pass" if self.status == PASSED else "fail", "assumptions": [], "valid": self.valid}
        if self.whole is not None:
            row["witness"] = self.whole.witness
        extra = {"other_ends": [end.as_json() for end in self.brackets[1:]], "refuted_at": self.refuted_at}
        return row | {key: value for key, value in (extra | {"reason": self.reason}).items() if value}


def best(
    name: str,
    statement: Any,
    *,
    digits: int = 12,
    timeout: float | None = None,
    seed: int = 0,
    out: str | os.PathLike[str] | None = None,
) -> Best:
    """The least or greatest value of the constant `name` for which a statement holds, certified from both sides.

    `timeout` is in seconds, for the whole search. With `out`, the certificates are written into that folder.
    Raises ValueError if the statement cannot be read, has opaque terms or O(.), or does not hold the constant.
    """
    options, folder = Options(timeout, seed), None if out is None else Folder(out)
    read = _read(statement if isinstance(statement, Claim) else Claim("statement", statement))
    if name not in read.free:
        raise InputError(f"{name} is not a variable of {show(read)}")
    if kinds := [part.op for part in subterms(*read.conditions) if part.op in KINDS and part.name == name]:
        raise InputError(f"{name} is declared `{kinds[0]}`, and a best constant is a real number")
    if not 1 <= digits <= MAX_DIGITS:
        raise InputError(f"the number of digits is between 1 and {MAX_DIGITS}, not {digits}")
    if folder:
        folder.path.mkdir(parents=True, exist_ok=True)
    with Workers() as workers:
        found = _Certifier(name, read, digits, Examiner(workers, seed, options.timeout or BEST_SECONDS)).run()
    if folder:
        for result in found.results:
            runner.record(result, folder)
    return found


def _read(claim: Claim) -> Statement:
    """Opaque terms may be related in ways that the statement does not say, so no value can be refuted through them."""
    if has_order(claim.statement):
        raise InputError("O(.) hides a constant of its own: write that constant out, and ask for its best value")
    if doubts := [text for text in claim.opaque.values() if isinstance(text, Doubt)]:
        raise InputError(f"there is no best constant to find while {doubts[0]}")
    if claim.opaque:
        raise InputError(
            f"there is no best constant to find while the meaning of {', '.join(claim.opaque.values())} is unknown: "
            "write each in the language, or as a plain variable with the conditions that it meets"
        )
    return claim.statement


class Examiner:
    """Checks one statement after another within one time limit."""

    def __init__(self, workers: Workers, seed: int, seconds: float) -> None:
        self.workers, self.seed, self.deadline = workers, seed, time.monotonic() + seconds

    def share(self, fraction: float) -> float:
        return max(0.001, (self.deadline - time.monotonic()) * fraction)

    def check(self, statement: Statement, fraction: float, witness: Point | None = None) -> Result:
        expect = None if witness is None else "refuted"
        claim = Claim(digest(show(statement))[:16], statement, witness=witness, expect=expect)
        return runner.check(claim, Options(self.share(fraction), self.seed, thorough=False), self.workers, {})


def _estimate(value: fmpq, digits: int) -> str:
    with ctx.workprec(4 * digits + 64):
        return show(roundings(arb(value), digits)[0])


@deep_recursion()
def _find_thresholds(statement: Statement, name: str, seed: int, seconds: float, digits: int) -> Findings:
    return search_for(statement, name, seed, seconds, digits, rounds=6).run()


def _interest(threshold: Threshold) -> tuple[bool, bool, fmpq]:
    """First comes the largest positive threshold beyond which the statement is false, and not just undefined."""
    return threshold.of_domain, threshold.value <= 0, -abs(threshold.value)


class _Certifier:
    """Has the thresholds found in a worker, and then the statement checked on both sides of each."""

    def __init__(self, name: str, statement: Statement, digits: int, examiner: Examiner) -> None:
        self.name, self.statement, self.digits, self.examiner = name, statement, digits, examiner

    def run(self) -> Best:
        examiner, found = self.examiner, Best(self.name, self.statement, "unknown")
        try:
            arguments = self.statement, self.name, examiner.seed, examiner.share(0.7), self.digits
            findings = examiner.workers.call(_find_thresholds, *arguments, seconds=examiner.share(0.9))
        except Stopped as error:
            return replace(found, reason=str(error))
        if findings.thresholds:
            thresholds = sorted(findings.thresholds, key=_interest)
            brackets = [self.bracket(end, 1 if end is thresholds[-1] else 0.7) for end in thresholds]
            valid = "other" if len(thresholds) > 1 else "half-line" if findings.complete else "unknown"
            return replace(found, valid=valid, brackets=tuple(brackets))
        if not findings.complete:
            return replace(found, reason="stopped at the time limit")
        if not findings.failures:
            whole = examiner.check(self.statement, 1)
            return replace(found, valid="unknown" if whole.verdict in FAILING else "all", whole=whole)
        for fails, holds, side in findings.changes[:1]:  # what looks like growth without bound may be a slow limit
            if (proved := self.at(holds, min(0.3, BRIEF_SECONDS / examiner.share(1)))).verdict == "proved":
                refuted = self.at(fails, 1, findings.failures[fails])
                sides = (show(holds), proved, show(fails), refuted, show(holds), proved)
                bracket = Bracket(_DIRECTIONS[side], None, None, None, *sides, None, {})
                return replace(
                    found, valid="half-line" if len(findings.changes) == 1 else "unknown", brackets=(bracket,)
                )
        if not findings.none_holds:
            return replace(found, reason="it fails for some values, but the search found no end to them")
        tried = sorted(findings.failures, key=lambda value: constant(value).mid())
        whole = self.at(tried[-1], 1, findings.failures[tried[-1]])
        return replace(found, valid="none", whole=whole, refuted_at=tuple(map(show, tried)))

    def at(self, value: Term, fraction: float, witness: Point | None = None) -> Result:
        return self.examiner.check(at_value(self.statement, self.name, value), fraction, witness)

    def bracket(self, threshold: Threshold, fraction: float) -> Bracket:
        form = threshold.closed_forms[0] if threshold.closed_forms else None
        results = self.results_around(threshold, form, fraction)
        # A longer search may refute a value that had seemed to hold, and then the threshold lies further on.
        failing = [value for value, result in results.items() if result.verdict in FAILING and value is not form]
        settled = threshold.settled and set(failing) <= {*self.values_to_refute(threshold)}
        proved = next((value for value, result in results.items() if result.verdict == "proved"), None)
        settled &= proved not in self.values_to_refute(threshold)  # or else an estimate has misplaced it
        sharp = [value for value in (form, threshold.holds_at) if value in results]
        near = [value for value in sharp if results[value].verdict not in FAILING]
        holds = near[0] if settled and near and proved not in near else proved
        form = form if settled or form is proved else None

        def certified(value: Term | None) -> tuple[str | None, Result | None]:
            return (None, None) if value is None else (show(value), results[value])

        return Bracket(
            _DIRECTIONS[threshold.side],
            _estimate(threshold.value, self.digits) if settled else None,
            None if form is None else show(form),
            None if form is None else results[form].verdict,
            *certified(holds),
            *certified(failing[-1] if failing else None),
            *certified(proved),
            threshold.tightness.kind if settled and threshold.tightness else None,
            threshold.tightness.places if settled and threshold.tightness else {},
        )

    def results_around(self, threshold: Threshold, form: Term | None, fraction: float) -> dict[Term, Result]:
        """The refutation on one side, and on the other ever looser values until one is proved."""
        results: dict[Term, Result] = {}
        for value in self.values_to_refute(threshold) if threshold.witness is not None else ():
            results[value] = self.at(value, 0.3, threshold.witness)
            if results[value].verdict not in ("unproved", "proved"):
                break
        for value, share in self.values_to_prove(threshold, form):
            # A counterexample that one check found by luck must not be lost on the next.
            known = [result.evidence.point for result in results.values() if result.verdict in FAILING]
            statement = at_value(self.statement, self.name, value)
            witness = next((point for point in known if point and judge(statement, point).outcome == "violated"), None)
            results[value] = self.examiner.check(statement, share * fraction, witness)
            if results[value].verdict in ("proved", "vacuous", "fault"):
                break
        return results

    def values_to_refute(self, threshold: Threshold) -> list[Term]:
        """The sharpest first. A refutation that needs a proof, as of a series, may not reach every digit."""
        places = [
            digits
            for digits in ((6, 2) if threshold.settled else (2, 1))
            if digits < self.digits and needs_checks(self.statement)
        ]
        return [*dict.fromkeys([threshold.fails_at, *(on_grid(threshold.value, n, -threshold.side) for n in places)])]

    def values_to_prove(self, threshold: Threshold, form: Term | None) -> Iterator[tuple[Term, float]]:
        """The sharpest first, each with its share of the time that is left."""
        if form is not None:
            yield form, 0.5
        if threshold.settled and threshold.holds_at is not form:
            yield threshold.holds_at, 0.8
        places = [digits for digits in ((4, 2, 1, 0) if threshold.settled else (2, 1, 0)) if digits < self.digits]
        looser = dict.fromkeys(threshold.looser or (on_grid(threshold.value, n, threshold.side) for n in places))
        yield from ((value, 0.5) for value in looser if value not in (form, threshold.holds_at))
