"""Replayed proofs, in words and formulas."""
