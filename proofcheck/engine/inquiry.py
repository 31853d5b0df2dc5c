"""The search for evidence about one claim, within its time limit."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Any

from proofcheck import falsify
from proofcheck.certificate.conclusion import USABLE
from proofcheck.certificate.schema import WrittenStep
from proofcheck.certificate.verdicts import is_plain, spelled, usable_statements
from proofcheck.claims.claim import Assumption, Claim, exact_point
from proofcheck.falsify.candidates import Candidate
from proofcheck.falsify.paths import far_points
from proofcheck.kernel.evidence import Evidence, Point, Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import relation, variable
from proofcheck.kernel.points import judge
from proofcheck.prove.library import Library
from proofcheck.prove.search import LongSearch, prove
from proofcheck.syntax.scope import Doubt

from .checks import confirmed, needs_checks, proposed, readings_of
from .declarations import Lemmas, authors_code
from .settings import Settings
from .steps import Fault, StepExaminer

QUICK_STEPS = 40  # of the prover, before the falsifier has its turn; a count, so that results repeat
SIDE_STEPS = 250  # for a proof that is not the main one, whose absence must not depend on the clock
LAST_EFFORT = 6  # of the falsifier, once the prover has given up
MOST_INSTANCES = 10  # tried as the example of a conditional claim that names none

_RULED_OUT = {  # the points that cannot exist beside a proof with each aim
    "statement": ("violated", "undefined"),
    "wherever-defined": ("violated",),
    "vacuous": ("violated", "undefined", "holds"),
}
AT_POINT = {
    "holds": "the statement holds",
    "violated": "the statement is false",
    "undefined": "the statement is undefined",
    "outside": "the conditions are not met",
    "unclear": "a value is missing, or the statement cannot be decided",
}


def instances_of(assumption: Assumption) -> list[Point]:
    with authors_code(f"the instances of {assumption.name}"):
        return [exact_point(values) for values in assumption.instances()] if assumption.instances else []


class Inquiry:
    """The evidence gathered so far about one claim, and the order in which it is sought."""

    def __init__(self, claim: Claim, lemmas: Lemmas, settings: Settings) -> None:
        self.claim, self.statement, self.settings = claim, claim.granted, settings
        self.lemmas = {used.name: lemmas[used.name] for used in claim.uses}
        self.attackable = is_plain(self.statement)  # the falsifier cannot meet a clause that is about all reals
        self.deadline = time.monotonic() + settings.seconds
        self.idle = time.monotonic() - time.process_time()  # grows while the machine gives this process no time
        self.points: dict[str, Point] = {}  # the first with each of the kernel's outcomes
        self.proofs: dict[str, Proof] = {}  # by the prover's aim
        self.suspects: Sequence[Point] = ()
        self.open_goal: Goal | None = None
        self.steps: list[WrittenStep] = []
        self.checks: dict[str, Proof] = {}  # of the points whose outcome needed a proof
        self.library = Library(settings.library)
        self.record: dict[str, Any] = {"seed": settings.seed}
        self.smallest_slack: float | None = None
        self.given: Point | None = None  # the author's witness
        self.reason = ""  # why no proof will be accepted
        self.out_of_time = False  # the clock stopped a search

    def gather(self) -> None:
        self.look()
        if failed := [name for name, lemma in self.lemmas.items() if lemma.verdict not in USABLE]:
            self.reason = f"its lemma {failed[0]} is {self.lemmas[failed[0]].verdict}"
            self.attack(0.5)
        elif self.claim.derivation or self.claim.using:
            self.follow_derivation()
        else:
            self.search()
        for aim in self.proofs:
            for outcome in filter(self.points.__contains__, _RULED_OUT[aim]):
                point = spelled(self.points[outcome])
                raise Fault(f"the search proved it ({aim}), yet at {point} {AT_POINT[outcome]}")

    def share(self, fraction: float) -> float:
        """That much of the time that is left."""
        return max(0.0, self.deadline - time.monotonic()) * fraction

    @contextmanager
    def clocked(self, seconds: float) -> Iterator[None]:
        end = time.monotonic() + seconds
        yield
        self.out_of_time |= time.monotonic() >= end

    def note(self, point: Point | None) -> None:
        if point is not None:
            judgement = judge(self.statement, point)
            self.points.setdefault("holds" if judgement.admissible else judgement.outcome, point)

    def consider(self, candidates: Iterable[Candidate], seconds: float) -> None:
        """Take the first whose outcome the kernel accepts, if need be with a proof."""
        with self.clocked(seconds):
            deadline = time.monotonic() + seconds
            for candidate in candidates:
                outcome = "holds" if candidate.outcome == "admissible" else candidate.outcome
                self.note(candidate.point)
                left = deadline - time.monotonic()
                if outcome not in self.points and (checks := confirmed(self.statement, candidate, self.library, left)):
                    self.points[outcome], self.checks[outcome] = candidate.point, checks
                if outcome in self.points or time.monotonic() > deadline:
                    return

    def look(self) -> None:
        """The author's point, and the simplest ones."""
        with authors_code(f"the witness of {self.claim.name}"):
            self.given = self.claim.point
            self.note(self.given)
        if self.given is not None and judge(self.statement, self.given).outcome == "unclear":
            self.consider(readings_of(self.given, self.claim.expected, self.statement), self.share(0.3))
        if self.attackable and "violated" not in self.points:
            self.note(falsify.glance(self.statement, self.settings.seed))
            if self.perhaps_vacuous:
                self.note(falsify.find_example(self.statement, self.settings.seed))
            if self.perhaps_vacuous and needs_checks(self.statement):
                self.consider(
                    proposed(self.statement, self.settings.seed, self.share(0.3), examples=True), self.share(0.3)
                )
        if self.perhaps_vacuous:
            self.try_instances()

    def try_instances(self) -> None:
        """The assumptions' own instances, with values found for any other variables of the claim."""
        statement = self.claim.statement
        for instances in islice(zip(*filter(None, map(instances_of, self.claim.assumptions))), MOST_INSTANCES):
            point = {key: value for instance in instances for key, value in instance.items()}
            if not statement.free <= point.keys():
                pins = [relation(variable(name), "==", point[name]) for name in sorted(statement.free & point.keys())]
                pinned = replace(statement, conditions=(*pins, *statement.conditions))
                point = {**(falsify.find_example(pinned, self.settings.seed) or {}), **point}
            self.note(point)

    @property
    def aim(self) -> str:
        return "wherever-defined" if "undefined" in self.points else "statement"

    @property
    def settled(self) -> bool:
        proved = "statement" in self.proofs and "holds" in self.points
        return proved or "violated" in self.points or bool(self.proofs.keys() & {"vacuous", "wherever-defined"})

    @property
    def perhaps_vacuous(self) -> bool:
        return not self.points.keys() & {"holds", "violated", "undefined"}

    def search(self) -> None:
        if self.perhaps_vacuous:
            self.prove("vacuous", self.share(0.2), QUICK_STEPS // 2)
        self.prove(self.aim, self.share(0.5), QUICK_STEPS)
        if self.settings.thorough or not self.settled:
            self.attack(0.5 if self.settings.thorough else 0.3)
        if self.perhaps_vacuous:
            self.prove("vacuous", self.share(0.5))
        if self.aim == "wherever-defined":
            self.prove(self.aim, self.share(0.4), SIDE_STEPS)
        elif not self.settled:
            self.prove("statement", self.share(0.8))
        if not self.settled and "statement" not in self.proofs:
            self.attack(0.9, LAST_EFFORT)

    @cached_property
    def main_search(self) -> LongSearch:
        return LongSearch(self.statement, self.library)

    def prove(self, aim: str, seconds: float, steps: int | None = None) -> None:
        if self.settled or aim in self.proofs:
            return
        with self.clocked(seconds):
            if aim == "statement":
                attempt = self.main_search.turn(seconds, steps)
            else:
                attempt = prove(self.statement, seconds=seconds, aim=aim, steps=steps)
        if attempt.proof is not None:
            self.proofs[aim] = attempt.proof
        elif aim != "vacuous":
            self.open_goal, self.suspects = attempt.open_goal, attempt.suspects

    def attack(self, fraction: float, effort: int = 1) -> None:
        if not self.attackable or "violated" in self.points:
            return
        first = effort == 1  # the clock may cut the last one short, so that is recorded only if it hits
        seed, thorough, suspects = self.settings.seed, first and self.settings.thorough, () if first else self.suspects
        found = falsify.attack(self.statement, seed, self.share(fraction), thorough, suspects, effort)
        if first or found.point is not None and "undefined" not in self.points:
            self.record, self.smallest_slack = found.record, found.smallest_slack
        self.out_of_time |= not found.complete
        self.note(found.point)
        if first and "violated" not in self.points and "statement" not in self.proofs:
            self.consider(far_points(self.statement, seed), self.share(0.5))
        if first and "violated" not in self.points and "statement" not in self.proofs and needs_checks(self.statement):
            seconds = self.share(0.5)
            self.consider(proposed(self.statement, seed, seconds, examples=False), seconds)

    def follow_derivation(self) -> None:
        from proofcheck.prove.derivation import derive

        witness = None if self.given == self.points.get("outside") else self.given
        examiner = StepExaminer(self.claim, self.settings, self.share, witness)
        with self.clocked(seconds := self.share(0.6)):
            derived = derive(self.claim, usable_statements(self.lemmas), seconds, self.library, examiner.is_wrong)
        self.open_goal = derived.open_goal
        if derived.proof is not None:
            self.proofs["statement"] = derived.proof
        if self.settings.thorough or not self.settled:
            self.attack(0.3)
        examiner.proved = derived.proof is not None
        self.steps = [
            examiner.examine(label, step, label == derived.failed_step, derived.ends.get(label, ()))
            for label, step in derived.steps
        ]
        if wrong := [step for step in self.steps if step.failed]:
            for step in wrong:
                step.line = derived.lines.get(step.label)
            self.reason = "; ".join(f"{s.label} is {'not proved' if s.point is None else 'wrong'}" for s in wrong)
            if derived.proof is not None:
                raise Fault(f"the search proved {wrong[0].label}, yet it fails at {wrong[0].point}")
        elif derived.failed_step:  # it states no relation, so it is not among the steps
            self.reason = f"{derived.failed_step}, on line {derived.lines[derived.failed_step]}, is not proved"
        if self.perhaps_vacuous and self.attackable:
            self.prove("vacuous", self.share(0.5), SIDE_STEPS)
        if self.aim == "wherever-defined":
            self.prove(self.aim, self.share(0.5), SIDE_STEPS)

    def evidence(self) -> Evidence:
        if self.claim.opaque and self.points.keys() & {"violated", "undefined"}:
            self.reason, self.open_goal = self.reason or _through_opaque(self.claim.opaque), None
            return Evidence()
        if "violated" in self.points:
            return Evidence(None, self.points["violated"], self.checks.get("violated"))
        if "undefined" in self.points:
            return Evidence(self.proofs.get("wherever-defined"), self.points["undefined"], self.checks.get("undefined"))
        if "vacuous" in self.proofs:
            return Evidence(self.proofs["vacuous"])
        if "statement" in self.proofs and not self.reason:
            if "holds" in self.points:
                return Evidence(self.proofs["statement"], self.points["holds"], self.checks.get("holds"))
            self.reason = "it follows from its conditions, but no point was found that meets them: name a witness"
        return Evidence()


def _through_opaque(opaque: Mapping[str, str]) -> str:
    if doubts := [text for text in opaque.values() if isinstance(text, Doubt)]:
        return f"it fails as it is read, but {doubts[0]}"
    terms = ", ".join(list(opaque.values())[:5])
    return f"it does not follow from what is stated about {terms}, whose meaning is outside the language"
