"""Polynomial inequalities in several variables, by ordering the variables or as sums of squares."""
