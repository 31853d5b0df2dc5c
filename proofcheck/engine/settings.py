"""How hard to try."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from proofcheck.claims.claim import Claim

STATEMENT_SECONDS = 10.0  # for a statement on its own, or in a .claims or .tex file
CLAIM_SECONDS = 120.0  # for a Claim, whose derivation may have many steps


@dataclass(frozen=True)
class Settings:
    seconds: float = STATEMENT_SECONDS
    seed: int = 0
    thorough: bool = False  # attack the claim and each step even when proved, and ask SymPy about identities
    library: Callable[[], Sequence[Claim]] = tuple  # lemmas to search with, called if a quick try without them fails
