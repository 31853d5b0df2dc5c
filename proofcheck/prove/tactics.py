"""One prover for every goal that is not scalar, from the tactics of each subject."""

from collections import ChainMap
from collections.abc import Mapping, Sequence

from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import Statement
from proofcheck.kernel.translation.core import core_of

from .analysis import strategies as analysis
from .binomials import strategies as binomials
from .entropy import strategies as entropy
from .library import scalar_lemmas
from .probability import strategies as probability
from .sums import strategies as sums
from .sums.prover import Prover, Tactics
from .theorems import strategies as theorems
from .tuples import strategies as tuples
from .vectors import strategies as vectors

_SUBJECTS = (
    entropy.TACTICS,
    binomials.TACTICS,
    theorems.TACTICS,
    vectors.TACTICS,
    probability.TACTICS,
    analysis.TACTICS,
    tuples.TACTICS,
    sums.TACTICS,
)
TACTICS = Tactics(*([tactic for tactics in kind for tactic in tactics] for kind in zip(*_SUBJECTS)))


def general_prover(
    lemmas: Mapping[str, Statement],
    seconds: float,
    blind: bool = False,
    library: Mapping[str, Statement] = {},
    widely: bool = False,
    about: Sequence[Goal] | None = None,
) -> Prover:
    """The tactics may cite anything in the library. The scalar search tries its lemmas only if it looks `widely`."""
    cited = {name: core_of(lemma).statement for name, lemma in lemmas.items()}
    prover = Prover(TACTICS, scalar_lemmas(library, about) | cited if widely else cited, seconds, blind)
    prover.lemmas = ChainMap(lemmas, library)  # type: ignore[arg-type]  # it is only read
    return prover
