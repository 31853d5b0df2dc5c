"""Sums of parts that have no variable in common, each proved on its own. See docs/roots.md."""
