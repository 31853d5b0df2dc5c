"""Prove, refute and certify the steps of mathematical proofs."""

from importlib import import_module

TYPE_CHECKING = False  # importing `typing` or anything else here would slow every pytest run, claims or none
if TYPE_CHECKING:
    from proofcheck.api import check as check
    from proofcheck.claims.claim import Assumption as Assumption
    from proofcheck.claims.claim import Cases as Cases
    from proofcheck.claims.claim import Claim as Claim
    from proofcheck.claims.claim import Have as Have
    from proofcheck.claims.claim import Induction as Induction
    from proofcheck.claims.claim import Obtain as Obtain
    from proofcheck.claims.claim import Step as Step
    from proofcheck.claims.result import Result as Result
    from proofcheck.constants.best import best as best
    from proofcheck.constants.repairs import repairs as repairs
    from proofcheck.engine.verification import verify as verify
    from proofcheck.syntax import ReadError as ReadError

__version__ = "0.2.0.dev0"

_HOMES = {
    **dict.fromkeys(["Assumption", "Cases", "Claim", "Have", "Induction", "Obtain", "Step"], "claims.claim"),
    "ReadError": "syntax",
    "Result": "claims.result",
    "best": "constants.best",
    "check": "api",
    "repairs": "constants.repairs",
    "verify": "engine.verification",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'proofcheck' has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
