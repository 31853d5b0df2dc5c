"""Claims to results: in dependency order, in worker processes, within hard limits."""
