"""What was found out about a link, before it is replayed or written down."""

from dataclasses import dataclass, field

from proofcheck.kernel.evidence import Evidence, Point
from proofcheck.kernel.language.terms import Statement, Term

from .premises import Premise


@dataclass(frozen=True)
class Finding:
    """With evidence, the kernel's replay gives the verdict. Without, it is suspect if there is a point, or skipped."""

    reason: str = ""
    statement: Statement | None = None  # the link, for its declarations and then the premises
    premises: list[Premise] = field(default_factory=list)
    evidence: Evidence | None = None
    point: Point | None = None
    comes_down_to: Term | None = None
    needs: tuple[Term, ...] = ()
    repairs: tuple[Term, ...] = ()
