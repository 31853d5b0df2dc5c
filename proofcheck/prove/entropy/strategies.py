"""Which strategies are tried, and in what order."""

from proofcheck.prove.sums.prover import Strategy, Tactics

from .shannon import by_shannon, define

TACTICS = Tactics(define=[define], strategies=[Strategy("entropies", by_shannon)])
