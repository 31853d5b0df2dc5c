"""The old place of a name that `tests/benchmarks/rates.py` imports."""

from proofcheck.sampling.regions import region_of

chart_of = region_of
