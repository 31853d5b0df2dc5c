"""Proof search. Nothing here is trusted: the kernel replays whatever it finds."""
