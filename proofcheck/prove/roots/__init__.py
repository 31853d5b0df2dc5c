"""Inequalities with radicals, reduced to rational ones. See docs/roots.md."""
