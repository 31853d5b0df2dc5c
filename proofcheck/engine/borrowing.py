"""The built-in lemmas that a proof turns out to use. None is trusted: each is replayed, or else proved afresh."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from proofcheck.certificate.schema import Certificate, loads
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


def _shelved(name: str) -> Iterator[Certificate]:
    for shelf in _SHELVES:
        with suppress(OSError, Rejected):
            yield loads((shelf / f"{name}.json").read_bytes())


class Borrower:
    def __init__(self, examine: Callable[[Item, Lemmas], Result]) -> None:
        self.examine = examine
        self.results: dict[str, Result] = {}  # each after those that it uses

    def borrow(self, lemma: Item) -> Result:
        if lemma.name not in self.results:
            beneath = {used.name: self.borrow(used) for used in lemmas_of(lemma)}
            proved = [certificate for certificate in _shelved(lemma.name) if certificate.verdict == "proved"]
            kept = renewed(lemma, beneath, Earlier(proved), 0)
            self.results[lemma.name] = self.examine(lemma, beneath) if kept is None else replace(kept, kept=False)
        return self.results[lemma.name]
