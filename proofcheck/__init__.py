"""Prove, refute and certify the steps of mathematical proofs."""

from importlib import import_module

TYPE_CHECKING = False  # importing `typing` or anything else here would slow every pytest run, claims or none
if TYPE_CHECKING:
    from .api import check as check
    from .claim import Assumption as Assumption
    from .claim import Cases as Cases
    from .claim import Claim as Claim
    from .claim import Have as Have
    from .claim import Induction as Induction
    from .claim import Step as Step
    from .constants import best as best
    from .repairing import repairs as repairs
    from .result import Result as Result
    from .syntax import ReadError as ReadError
    from .verification import verify as verify

__version__ = "0.1.0"

_HOMES = {
    **dict.fromkeys(["Assumption", "Cases", "Claim", "Have", "Induction", "Step"], "claim"),
    "ReadError": "syntax",
    "Result": "result",
    "best": "constants",
    "check": "api",
    "repairs": "repairing",
    "verify": "verification",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'proofcheck' has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
