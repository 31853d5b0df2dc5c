"""Files to claims."""

from .rows import Row

__all__ = ["Row"]
