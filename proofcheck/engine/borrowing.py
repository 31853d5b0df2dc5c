"""The built-in lemmas that a proof turns out to use. None is trusted: each is replayed, or else proved afresh."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from proofcheck.certificate.schema import loads
from proofcheck.claims.result import Result
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.replay import LEMMA_RULES

from .declarations import Lemmas
from .items import Item, lemmas_of
from .renewal import Earlier, renewed

# The suite's certificates are installed inside the package, and stand beside it in a checkout.
_PACKAGE = Path(__file__).parents[1]
_SHELVES = (_PACKAGE / "certificates", _PACKAGE.parent / "certificates")


def lemmas_in(*proofs: Proof | None) -> list[str]:
    seen, pending = set[Proof](), list(filter(None, proofs))
    while pending:
        if (proof := pending.pop()) not in seen:
            seen.add(proof)
            pending += proof.children
    return sorted({str(proof.arguments[0]) for proof in seen if proof.rule in LEMMA_RULES})


def shelved(lemma: Item) -> Earlier:
    """The proof of a built-in lemma that comes with the package."""
    found = []
    for shelf in _SHELVES:
        with suppress(OSError, Rejected):
            found.append(loads((shelf / f"{lemma.name}.json").read_bytes()))
    return Earlier([certificate for certificate in found if certificate.verdict == "proved"])


class Borrower:
    def __init__(self, examine: Callable[[Item, Lemmas], Result]) -> None:
        self.examine = examine
        self.results: dict[str, Result] = {}  # each after those that it uses

    def borrow(self, lemma: Item) -> Result:
        if lemma.name not in self.results:
            beneath = {used.name: self.borrow(used) for used in lemmas_of(lemma)}
            kept = renewed(lemma, beneath, shelved(lemma), 0)
            self.results[lemma.name] = self.examine(lemma, beneath) if kept is None else kept
        return self.results[lemma.name]
