"""One prover for every goal that is not scalar, from the tactics of each subject."""

from collections.abc import Mapping

from proofcheck.kernel.language.terms import Statement

from .analysis import strategies as analysis
from .probability import strategies as probability
from .sums import strategies as sums
from .sums.prover import Prover, Tactics
from .theorems import strategies as theorems
from .tuples import strategies as tuples
from .vectors import strategies as vectors

_SUBJECTS = (theorems.TACTICS, vectors.TACTICS, probability.TACTICS, analysis.TACTICS, tuples.TACTICS, sums.TACTICS)
TACTICS = Tactics(*([tactic for tactics in kind for tactic in tactics] for kind in zip(*_SUBJECTS)))


def general_prover(lemmas: Mapping[str, Statement], seconds: float, blind: bool = False) -> Prover:
    return Prover(TACTICS, lemmas, seconds, blind)
