"""Points whose outcome the kernel may accept only with a proof, as when a condition speaks of all the reals."""

from typing import NamedTuple

from proofcheck.kernel.evidence import Point


class Candidate(NamedTuple):
    point: Point
    outcome: str  # what it seems to be: "admissible", "violated" or "undefined"
    place: int = 0  # of the link that is violated, or of the side that is undefined
