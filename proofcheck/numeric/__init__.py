"""Evaluating terms at points, and reaching the points that meet some conditions. Nothing here is trusted.

driver, program, with_*          the value of a term, in Arb, NumPy or mpmath
facts, problem                   a statement as relations between finitely many real unknowns
regions, coordinates             its conditions solved for one variable after another
evaluator, mpmath_evaluator      the problem at a position in such a region
descent, faces                   local minimisation there
numbers, closed_forms            from a value back to a short exact term
"""
