"""The search for goals with families and binders. It reduces them to scalar goals."""
