"""Reading formulas. Nothing here is trusted: what was read is always echoed by the kernel's printer."""

from .errors import ReadError
from .reader import Let, names_in, read_conditions, read_let, read_statement, read_term

__all__ = ["Let", "ReadError", "names_in", "read_conditions", "read_let", "read_statement", "read_term"]
