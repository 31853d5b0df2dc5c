"""Whether a fact only says a link, or a goal, again."""

from functools import lru_cache

from proofcheck.kernel.language.terms import Term, links
from proofcheck.sources.symbols import PRIME, fingerprints, symbols_in


def restates(fact: Term, claim: Term) -> bool:
    """Whether the two compare the same things: the differences of their sides are in a fixed ratio."""
    if fact.op != "chain" or claim.op != "chain":
        return False
    return any(
        one is other or _shape(one) and _shape(one) == _shape(other) for one in links(fact) for other in links(claim)
    )


@lru_cache(maxsize=4096)
def _shape(link: Term) -> frozenset[tuple[str, int]]:
    """By what factor the difference of its sides changes when each symbol is moved. One that cancels is left out."""
    if not (difference := fingerprints(link)[link]):
        return frozenset()
    inverse = pow(difference, -1, PRIME)
    factors = ((name, fingerprints(link, name)[link] * inverse % PRIME) for name in symbols_in(link))
    return frozenset(pair for pair in factors if pair[1] != 1)
