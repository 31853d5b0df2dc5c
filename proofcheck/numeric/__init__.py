"""The values of terms in Arb, NumPy and mpmath, by one driver. Nothing here is trusted."""
