"""What the replay of a certificate has shown. None of the author's words are here but the name and the expectation."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from proofcheck.kernel.assumptions import granting
from proofcheck.kernel.evidence import Evidence
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import Statement, Term

from .encoding import decode_point, decode_proof
from .schema import Certificate

USABLE = ("proved", "conditional", "assumed")


@dataclass(frozen=True)
class StepResult:
    """A part of a written derivation. A wrong one has a witness of its own."""

    label: str
    statement: Statement
    failed: bool = False
    proved: bool = False  # the replay met it as a goal
    supposing: tuple[Term, ...] = ()  # what that goal supposed besides, such as an induction hypothesis
    witness: dict[str, str] | None = None
    sides: tuple[str, ...] | None = None
    subterm: str = ""


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Conclusion:
    name: str
    verdict: str
    text: str = ""  # the statement in the strict spelling
    statement: Statement | None = None  # None for an assumption, whose clauses are in `clauses`
    expect: str = "proved"
    digest: str = ""  # of the statement, the verdict and everything beneath them
    witness: dict[str, str] | None = None
    link: str = ""  # the link that fails at the witness
    sides: tuple[str, ...] | None = None  # its two sides there
    subterm: str = ""  # what is undefined there
    wherever_defined: bool = False
    constant: str = ""  # with which a statement with O(.) is proved
    threshold: str = ""  # past which it is, if the statement says `as T -> oo`
    clauses: Mapping[str, tuple[Term, ...]] = field(default_factory=dict)  # of each assumption beneath it, or itself
    uses: Mapping[str, str] = field(default_factory=dict)  # each lemma's digest
    steps: tuple[StepResult, ...] = ()
    certificate: Certificate | None = None

    @property
    def result(self) -> str | None:
        """Whether the verdict is the expected one; a skipped row neither passes nor fails."""
        return None if self.verdict == "skipped" else "pass" if self.verdict == self.expect else "fail"

    @property
    def assumptions(self) -> list[str]:
        return sorted(self.clauses.keys() - {self.name})

    @property
    def rests_on(self) -> list[str]:
        """The assumptions without which the verdict might not hold: a proof may use them, and a point cannot."""
        return self.assumptions if self.verdict in ("conditional", "vacuous") or self.wherever_defined else []

    @property
    def assumed(self) -> dict[str, str]:
        """What each assumption beneath it says."""
        return {name: spelled_clauses(self.clauses[name]) for name in self.assumptions}

    @property
    def granted(self) -> Statement | None:
        """The statement with its assumptions as conditions, which is what the kernel replays."""
        return self.statement and granting(self.statement, self.clauses)

    @property
    def evidence(self) -> Evidence:
        return evidence_in(self.certificate) if self.certificate else Evidence()


def evidence_in(certificate: Certificate) -> Evidence:
    proof = decode_proof(certificate.terms, certificate.proof)
    return Evidence(proof, decode_point(certificate.point), decode_proof(certificate.check_terms, certificate.checks))


def spelled_clauses(clauses: tuple[Term, ...]) -> str:
    return ", ".join(map(show, clauses))
