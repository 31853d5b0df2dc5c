"""One claim to one result: look for evidence within the time limit, then let the kernel say what it shows."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice, product
from typing import Any

from proofcheck import falsify
from proofcheck.certificate.conclusion import USABLE
from proofcheck.certificate.encoding import encode_point, encode_proof, encode_term
from proofcheck.certificate.schema import Certificate, WrittenStep
from proofcheck.certificate.verdicts import conclude, is_plain, judge_clauses, spelled, usable_statements
from proofcheck.claims.claim import Assumption, Claim, exact_point
from proofcheck.claims.result import Result, location
from proofcheck.falsify.candidates import Candidate
from proofcheck.kernel.errors import TooLarge
from proofcheck.kernel.evidence import Evidence, Point, Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import Statement, Term, links, rational, relation, variable
from proofcheck.kernel.points import judge
from proofcheck.kernel.translation.orders import explicit, has_order
from proofcheck.prove.library import Library
from proofcheck.prove.search import prove
from proofcheck.syntax import ReadError, Reading

from .borrowing import Borrower, lemmas_in
from .checks import confirmed, needs_checks, proposed, readings_of
from .declarations import AuthorError, Lemmas, authors_code, declare, failure
from .renewal import attempt_on
from .settings import Settings
from .steps import Fault, StepExaminer

QUICK_STEPS = 40  # of the prover, before the falsifier has its turn; a count, so that results repeat
SIDE_STEPS = 250  # for a proof that is not the main one, whose absence must not depend on the clock
LAST_EFFORT = 6  # of the falsifier, once the prover has given up
MOST_INSTANCES = 10  # tried as the example of a conditional claim that names none

DOUBTFUL_CONSTANT = 5  # once an O(.) fails with it, a path is sought along which every constant does
MOST_PATHS = 4

_RULED_OUT = {  # the points that cannot exist beside a proof with each aim
    "statement": ("violated", "undefined"),
    "wherever-defined": ("violated",),
    "vacuous": ("violated", "undefined", "holds"),
}
_AT_POINT = {
    "holds": "the statement holds",
    "violated": "the statement is false",
    "undefined": "the statement is undefined",
    "outside": "the conditions are not met",
    "unclear": "a value is missing, or the statement cannot be decided",
}


def examine(claim: Claim | Assumption, lemmas: Lemmas, settings: Settings) -> Result:
    """Check a claim in this process. `lemmas` holds the results of those that it uses."""
    try:
        if isinstance(claim, Assumption):
            return _examine_assumption(claim, settings)
        kind = _ExaminationOfOrder if has_order(claim.statement) else _Examination
        examination = kind(claim, lemmas, settings)
        examination.gather()
        return examination.concluded()
    except (ReadError, AuthorError) as error:
        return failure(claim, "error", str(error))
    except (TooLarge, RecursionError) as error:
        return unproved(claim, lemmas, f"it is too large: {error}")
    except MemoryError:
        raise
    except Exception as error:
        return failure(claim, "fault", str(error) if isinstance(error, Fault) else location(error))


def unproved(claim: Claim | Assumption, lemmas: Lemmas, reason: str) -> Result:
    """The result of a claim for which no evidence was gathered."""
    if isinstance(claim, Assumption):
        return failure(claim, "unproved", reason)
    return _concluded(declare(claim, lemmas, reason=reason), lemmas)


def _concluded(certificate: Certificate, lemmas: Lemmas) -> Result:
    return Result.of(conclude(certificate, lemmas))


def _instances(assumption: Assumption) -> list[Point]:
    with authors_code(f"the instances of {assumption.name}"):
        return [exact_point(values) for values in assumption.instances()] if assumption.instances else []


def _examine_assumption(assumption: Assumption, settings: Settings) -> Result:
    checked, witness = [], None
    for point in _instances(assumption):
        checked.append(", ".join(f"{key} = {show(value)}" for key, value in point.items() if "[" not in key))
        outcome = judge_clauses(assumption.clauses, point).outcome
        if outcome == "unclear":
            raise AuthorError(f"instance {len(checked)} lacks a value, or the clauses cannot be decided on it")
        if outcome == "outside":
            witness = point
            break
    record = {"seed": settings.seed, "instances": checked}
    return _concluded(declare(assumption, {}, point=encode_point(witness), falsification=record), {})


class _Examination:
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
        self.borrower = Borrower(lambda lemma, beneath: examine(lemma, beneath, Settings(self.share(1), settings.seed)))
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
                raise Fault(f"the search proved it ({aim}), yet at {point} {_AT_POINT[outcome]}")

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
        for instances in islice(zip(*filter(None, map(_instances, self.claim.assumptions))), MOST_INSTANCES):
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

    def prove(self, aim: str, seconds: float, steps: int | None = None) -> None:
        if self.settled or aim in self.proofs:
            return
        library: Mapping[str, Statement] = self.library if aim == "statement" else {}
        with self.clocked(seconds):
            attempt = prove(self.statement, seconds=seconds, aim=aim, steps=steps, library=library)
        if attempt.proof is not None:
            self.proofs[aim] = attempt.proof
        elif aim != "vacuous":
            self.open_goal, self.suspects = attempt.open_goal, attempt.suspects

    def borrow(self, evidence: Evidence) -> bool:
        """Check the library's lemmas that the evidence uses, which the search took on trust."""
        for name in lemmas_in(evidence.proof, evidence.checks):
            if name not in self.lemmas:
                self.lemmas[name] = self.borrower.borrow(self.library.claims[name])
                if self.lemmas[name].verdict != "proved":
                    self.reason = f"the built-in lemma {name}, which would prove it, is {self.lemmas[name].verdict}"
                    return False
        return True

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
        if first and "violated" not in self.points and "statement" not in self.proofs and needs_checks(self.statement):
            seconds = self.share(0.5)
            self.consider(proposed(self.statement, seed, seconds, examples=False), seconds)

    def follow_derivation(self) -> None:
        from proofcheck.prove.derivation import derive

        with self.clocked(seconds := self.share(0.6)):
            derived = derive(self.claim, usable_statements(self.lemmas), seconds, self.library)
        self.open_goal = derived.open_goal
        if derived.proof is not None:
            self.proofs["statement"] = derived.proof
        if self.settings.thorough or not self.settled:
            self.attack(0.3)
        examiner = StepExaminer(self.claim, self.settings, self.share, proved=derived.proof is not None)
        witness = None if self.given == self.points.get("outside") else self.given
        self.steps = [
            examiner.examine(label, step, label == derived.failed_step, witness) for label, step in derived.steps
        ]
        if wrong := [step for step in self.steps if step.failed]:
            for step in wrong:
                step.line = derived.lines.get(step.label)
            self.reason = "; ".join(f"{s.label} is {'not proved' if s.point is None else 'wrong'}" for s in wrong)
            if derived.proof is not None:
                raise Fault(f"the search proved {wrong[0].label}, yet it fails at {wrong[0].point}")
        elif derived.failed_step:
            self.reason = f"{derived.failed_step} is not proved"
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

    def concluded(self) -> Result:
        evidence = self.evidence()
        evidence = evidence if self.borrow(evidence) else Evidence()
        result = self.replayed(evidence)
        if result.result == "pass" and self.given is not None and evidence.point != self.given:
            self.reason = f"its witness is wrong: there {_AT_POINT[judge(self.statement, self.given).outcome]}"
            self.open_goal = None
            return self.replayed(Evidence())
        return result

    def replayed(self, evidence: Evidence) -> Result:
        terms, proof = ([], []) if evidence.proof is None else encode_proof(evidence.proof)
        fields = {"falsification": self.record, "point": encode_point(evidence.point), "terms": terms, "proof": proof}
        if evidence.checks is not None:
            fields["check_terms"], fields["checks"] = encode_proof(evidence.checks)
        fields |= self.account() if evidence == Evidence() else {}
        result = _concluded(declare(self.claim, self.lemmas, steps=self.steps, **fields), self.lemmas)
        if result.verdict in USABLE and (loose := [step.label for step in result.steps if not step.proved]):
            raise Fault(f"the search proved {loose[0]}, yet that is no goal of the proof")
        slack = self.smallest_slack if result.open_goal and not self.reason else None
        return replace(result, smallest_slack=slack, borrowed=tuple(self.borrower.results.values()))

    def account(self) -> dict[str, Any]:
        """How far a search got that found no evidence."""
        goal, reason = self.open_goal, self.reason
        undecided = not reason or reason.endswith("is not proved")
        if self.out_of_time and undecided:
            reason = f"{reason or 'no proof and no counterexample were found'} before time ran out"
        open_goal = [encode_term(term) for term in (goal.conclusion, *goal.hypotheses)] if goal else []
        starved = self.out_of_time and time.monotonic() - time.process_time() - self.idle > self.settings.seconds / 4
        attempt = None if starved else attempt_on(self.claim, self.settings.seconds)
        return {"reason": reason, "open_goal": open_goal, "attempt": attempt}


class _ExaminationOfOrder(_Examination):
    """Of a statement with O(.): the plain statement is examined with ever larger constants, between tries at a path."""

    def gather(self) -> None:
        has_threshold = any(condition.op == "tends" for condition in self.statement.conditions)
        sought_path = False
        for constant, threshold in ladder(has_threshold):
            plain = self.with_constants(rational(constant), rational(threshold))
            if self.settled or not self.share(1):
                return
            if not sought_path and (constant >= DOUBTFUL_CONSTANT or "violated" not in plain.points):
                from proofcheck.falsify.paths import paths

                self.consider(islice(paths(self.statement, self.settings.seed), MOST_PATHS), self.share(0.6))
                sought_path = True
                if self.settled:
                    return

    def with_constants(self, constant: Term, threshold: Term) -> _Examination:
        claim = self.claim.restated(explicit(self.claim.statement, constant, threshold))
        settings = replace(self.settings, seconds=self.share(0.35))
        plain = _Examination(claim, self.lemmas, settings)
        plain.gather()
        if "violated" not in plain.points:
            self.open_goal, self.out_of_time = plain.open_goal, self.out_of_time or plain.out_of_time
        if (found := plain.evidence()).proof and "holds" in plain.points and "statement" in plain.proofs:
            self.proofs["statement"] = Proof("links", (constant, threshold), found.proof.children)
            self.points, self.checks, self.steps, self.record = plain.points, plain.checks, plain.steps, plain.record
        return plain


def ladder(has_threshold: bool) -> list[tuple[int, int]]:
    """Constants and thresholds. A small constant says more, so it may take a larger threshold."""
    constants, thresholds = (1, 2, 3, 5, 10, 100, 10**4, 10**8), (1, 10, 10**3, 10**9) if has_threshold else (1,)
    return sorted(product(constants, thresholds), key=lambda pair: constants.index(pair[0]) + thresholds.index(pair[1]))


def _through_opaque(opaque: Mapping[str, str]) -> str:
    terms = ", ".join(list(opaque.values())[:5])
    return f"it does not follow from what is stated about {terms}, whose meaning is outside the language"


def examine_links(reading: Reading, settings: Settings) -> tuple[Result, ...]:
    """Each link as a statement of its own, sharing the time between them."""
    chain = reading.statement
    parts, deadline, results = links(chain.claim), time.monotonic() + settings.seconds, []
    for place, link in enumerate(parts):
        claim = Claim(f"link-{place + 1}", reading._replace(statement=Statement(link, chain.conditions)))
        seconds = (deadline - time.monotonic()) / (len(parts) - place)
        results.append(examine(claim, {}, replace(settings, seconds=seconds)))
    return tuple(results)
