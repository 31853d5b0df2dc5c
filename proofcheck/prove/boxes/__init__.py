"""Strict inequalities on boxes in several variables, by Taylor models."""
