"""The old place of a name that `tests/benchmarks/rates.py` imports."""

from proofcheck.sampling.problem import unroll as unroll
