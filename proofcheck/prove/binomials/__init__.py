"""Sums of binomial coefficients, by the lemmas of `proofcheck.lemmas.binomials`."""
