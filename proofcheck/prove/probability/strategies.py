"""Which strategies are tried, and in what order."""

from proofcheck.prove.sums.prover import Tactics

TACTICS = Tactics()
