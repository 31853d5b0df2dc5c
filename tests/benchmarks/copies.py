"""Copies of the built-in suite under new names. Each copy cites only its own lemmas, so ten are ten times the work."""

from copy import deepcopy
from dataclasses import replace

from proofcheck.claims.claim import Assumption, Claim
from proofcheck.claims.origin import Origin
from proofcheck.lemmas import suite


def renamed(lemma: Claim | Assumption, suffix: str, made: dict) -> Claim | Assumption:
    """`made` is deepcopy's memo, so a derivation that is copied picks up the lemmas renamed so far."""
    if id(lemma) not in made:
        changes = {}
        if isinstance(lemma, Claim):
            for cited in (*lemma.uses, *lemma.twins):
                renamed(cited, suffix, made)
            keys = ("derivation", "using", "corrected_by", "sharper", "probes")
            changes = {key: deepcopy(getattr(lemma, key), made) for key in keys}
        made[id(lemma)] = replace(lemma, name=lemma.name + suffix, origin=Origin(__name__, __file__, 1), **changes)
    return made[id(lemma)]


def copies(count: int) -> list[Claim | Assumption]:
    lemmas = suite()
    memos = [{} for _ in range(count // len(lemmas))]
    return [renamed(lemma, f"-copy{place}", made) for place, made in enumerate(memos) for lemma in lemmas]
