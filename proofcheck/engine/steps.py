"""The attack on each written step of a derivation."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import islice, product
from typing import Any

from proofcheck import falsify
from proofcheck.certificate.encoding import encode_point, encode_statement
from proofcheck.certificate.schema import WrittenStep
from proofcheck.certificate.verdicts import is_plain
from proofcheck.claims.claim import Claim
from proofcheck.falsify.specimens import specimens
from proofcheck.kernel.assumptions import granting
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Point
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.subscripts import check_subscripts
from proofcheck.kernel.language.terms import Statement, rational
from proofcheck.kernel.points import judge
from proofcheck.kernel.translation.core import core_of

from .declarations import AuthorError
from .settings import Settings

_INDICES = range(13)  # tried for a step under `all`, of which a witness says nothing
_MOST_POINTS = 200


class Fault(Exception):
    """Two parts of proofcheck contradict each other."""


class StepExaminer:
    def __init__(
        self, claim: Claim, settings: Settings, share: Callable[[float], float], witness: Point | None
    ) -> None:
        """`share` gives a fraction of the time that is left. `witness` is the author's, unless it is outside."""
        self.claim, self.settings, self.share, self.witness = claim, settings, share, witness
        self.proved = False  # whether the whole derivation went through
        self.clauses = {assumption.name: assumption.clauses for assumption in claim.assumptions}
        self.attackable = is_plain(claim.granted) and not claim.opaque

    def is_wrong(self, step: Statement) -> bool:
        """Whether it fails at the author's point, or at a simple one."""
        if not self.attackable:
            return False
        at_witness = self.witness and _failure_at(step, self.witness)
        return bool(at_witness) or falsify.glance(step, self.settings.seed) is not None

    def examine(self, label: str, statement: Statement, failed: bool, goals: Sequence[Goal]) -> WrittenStep:
        """`goals` are the step in each of its cases, with the facts that lead up to it."""
        try:
            check_subscripts(statement.claim, *statement.conditions)
        except Rejected as error:
            raise AuthorError(f"{label}: {error}") from None
        step = WrittenStep(label=label, statement="", tree=encode_statement(statement), failed=failed)
        granted, point = granting(statement, self.clauses), None
        if self.witness is not None and not self.proved and not self.claim.opaque and (failed or self.attackable):
            point = _failure_at(statement, self.witness)
        if point is None and self.attackable and (failed or self.settings.thorough):
            effort = 0 if self.proved else 1  # the claim itself has had a whole attack
            found = falsify.attack(granted, self.settings.seed, self.share(0.5), self.settings.thorough, effort=effort)
            step.falsification, point = found.record, found.point
        step.point, step.failed = encode_point(point), failed or point is not None
        if self.settings.thorough and not step.failed and set(statement.claim.label) == {"=="}:
            step.sympy = self._second_opinion(label, granted, goals)
        return step

    def _second_opinion(self, label: str, statement: Statement, goals: Sequence[Goal]) -> Any:
        from proofcheck.symbolic.identities import evaluate, is_deduced, rederive

        opinion = rederive(statement)
        if opinion == "undecided" and self.proved and is_deduced(goals):
            return "follows"
        if (
            opinion == "undecided"
            and self.attackable
            and evaluate(specimens(statement, self.settings.seed)) == "confirmed"
        ):
            return "instances"
        if opinion != "contradicted":
            return opinion
        if self.proved and self.attackable and falsify.find_example(statement, self.settings.seed) is not None:
            raise Fault(f"the search proved {label}, yet SymPy finds that its sides differ")
        return "undecided"  # in an empty case, anything holds


def _failure_at(step: Statement, witness: Point) -> Point | None:
    """The author's own point, with small values for the step's indices, if the step fails there."""
    try:
        indices = sorted(core_of(step).written.free - witness.keys())
    except Rejected:
        return None
    for values in islice(product(map(rational, _INDICES), repeat=len(indices)), _MOST_POINTS):
        point = {**witness, **dict(zip(indices, values))}
        if judge(step, point).outcome in ("violated", "undefined"):
            return point
    return None
