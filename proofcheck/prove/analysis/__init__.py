"""The search for goals with integrals over intervals, series, limits and derivatives."""
