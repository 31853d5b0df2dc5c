"""Macros expanded as TeX would expand them. No TeX is run: whatever is not known here stays as it was written."""

from .expansion import Expansion
from .machine import MAX_EXPANSION, RUNAWAY
from .meanings import Macros
from .tokens import END, Stream, Token, scan, spell

__all__ = ["END", "MAX_EXPANSION", "RUNAWAY", "Expansion", "Macros", "Stream", "Token", "scan", "spell"]
