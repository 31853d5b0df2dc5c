"""Former names. `tidy` is `simplify.folded`; `build` and `summands` are in `simplify`, and `solve` is in `solve`."""

from .simplify import build, summands
from .simplify import folded as tidy
from .solve import solve

__all__ = ["build", "solve", "summands", "tidy"]
