"""A theorem with values for its symbols, and the library's theorems by what their text holds."""

from __future__ import annotations

import re
from collections import ChainMap
from collections.abc import Mapping
from typing import NamedTuple

from proofcheck.kernel.language.terms import Statement, Term
from proofcheck.kernel.rules.families import instantiate
from proofcheck.kernel.translation.core import core_of
from proofcheck.kernel.translation.surroundings import OUTCOMES
from proofcheck.prove.library import Library
from proofcheck.prove.plans import Draft, Solver

from .matching import Values


class Instance(NamedTuple):
    name: str
    values: Values

    def claim(self, lemmas: Mapping[str, Statement]) -> Term:
        return instantiate(core_of(lemmas[self.name]).statement, self.values.substitution)[1]

    def cite(self, draft: Draft, by: Solver) -> bool:
        return draft.apply("family_lemma", self.name, self.values.substitution, by=by)


def instance_of(name: str, pairs: Mapping[Term, Term], measure: Term) -> Instance:
    """Under a measure, which may be a conditional law."""
    values = Values() if measure is OUTCOMES else Values().put(OUTCOMES, measure)
    for pattern, value in pairs.items():
        values = values.put(pattern, value)
    return Instance(name, values)


def written_with(lemmas: Mapping[str, Statement], pattern: re.Pattern[str]) -> list[str]:
    """Those that are cited, and those of the library whose text has this in it."""
    if isinstance(lemmas, ChainMap):
        return list(dict.fromkeys(name for part in lemmas.maps for name in written_with(part, pattern)))
    return lemmas.written_with(pattern) if isinstance(lemmas, Library) else list(lemmas)
