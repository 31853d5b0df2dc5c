"""Prove, refute and certify the steps of mathematical proofs."""
