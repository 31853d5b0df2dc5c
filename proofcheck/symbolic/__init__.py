"""Simplifying and solving. Nothing here is trusted: it only proposes."""
