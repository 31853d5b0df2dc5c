"""Applying the library's theorems about sums and random variables."""
