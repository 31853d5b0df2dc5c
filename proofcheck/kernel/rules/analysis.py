"""The rules for integrals over intervals, series, limits and derivatives."""

from collections.abc import Callable

from proofcheck.kernel.goals import Goal

RULES: tuple[Callable[..., list[Goal]], ...] = ()
