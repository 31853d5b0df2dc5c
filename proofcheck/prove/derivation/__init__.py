"""A written derivation as one proof for the kernel."""

from .demands import Derived
from .writer import derive

__all__ = ["Derived", "derive"]
