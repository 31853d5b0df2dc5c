"""The lemmas that a search may use unasked. Each is read only when it is wanted, since most searches want few."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property

from proofcheck.claims.claim import Claim
from proofcheck.kernel.language.terms import EXTENDED, Statement, is_scalar
from proofcheck.kernel.translation.core import core_of

_NOT_SCALAR = re.compile(r"\[|\bin\b|\b(random|event|discrete|vector|function)\b")


class Library(Mapping[str, Statement]):
    def __init__(self, load: Callable[[], Sequence[Claim]]) -> None:
        self._load = load

    @cached_property
    def claims(self) -> dict[str, Claim]:
        return {claim.name: claim for claim in self._load()}

    def __getitem__(self, name: str) -> Statement:
        return self.claims[name].statement

    def __iter__(self) -> Iterator[str]:
        return iter(self.claims)

    def __len__(self) -> int:
        return len(self.claims)

    def __bool__(self) -> bool:
        return self._load is not tuple

    def __contains__(self, name: object) -> bool:
        return name in self.claims

    def written_with(self, pattern: re.Pattern[str]) -> list[str]:
        """The names of those whose text has this in it."""
        return [name for name, claim in self.claims.items() if pattern.search(str(claim.text))]


def scalar_lemmas(library: Mapping[str, Statement]) -> dict[str, Statement]:
    """With their definitions written out."""
    others = set(library.written_with(_NOT_SCALAR)) if isinstance(library, Library) else set()
    found = {name: core_of(library[name]).statement for name in library if name not in others}
    return {
        name: it for name, it in found.items() if is_scalar(it.claim, *it.conditions) and EXTENDED not in it.conditions
    }
