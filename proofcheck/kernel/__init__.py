"""The trusted kernel. Anything may search; only a replay here makes a verdict."""
