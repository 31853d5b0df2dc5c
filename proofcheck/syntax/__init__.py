"""Reading formulas. Nothing here is trusted: what was read is always echoed by the kernel's printer."""

from .errors import ReadError
from .reader import (
    Reading,
    declared_in,
    opaque_in,
    read_claim,
    read_conditions,
    read_let,
    read_statement,
    read_step,
    read_term,
)
from .scope import Let, names_in

__all__ = [
    "Let",
    "ReadError",
    "Reading",
    "declared_in",
    "names_in",
    "opaque_in",
    "read_claim",
    "read_conditions",
    "read_let",
    "read_statement",
    "read_step",
    "read_term",
]
