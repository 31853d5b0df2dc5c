"""What a list of hypotheses plainly implies: normal forms, signs, enclosures and limits."""
