"""The things that a run checks, and the sources that they come from."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from proofcheck.claims.claim import Assumption, Claim
from proofcheck.claims.origin import Origin, made_in
from proofcheck.claims.result import InputError
from proofcheck.sources import Row

from .links.records import context_digest

Item = Claim | Assumption


class RowClaim(Claim):
    """A row of a .claims or .tex file, which may have any name and may hold no statement."""

    row: Row
    is_link: bool  # it is from a paper

    def __init__(self, row: Row, source: Path) -> None:
        super().__init__("row", row.statement or row.text, main=row.main)
        vars(self).update(name=row.name, origin=Origin("", row.file, row.line), home=str(source), row=row)
        vars(self).update(is_link=source.suffix.lower() == ".tex")

    @cached_property
    def context_digest(self) -> str:
        return context_digest(self.row) if self.is_link and self.row.statement else ""


@dataclass(frozen=True)
class Source:
    """A file with all the claims that it makes, or the built-in suite, which has no path."""

    path: Path | None
    claims: Sequence[Item]
    whole: bool = True  # False if a run only draws on it, so that the rest of it need not be accounted for


def lemmas_of(claim: Item) -> tuple[Item, ...]:
    return claim.uses if isinstance(claim, Claim) else ()


def is_built_in(claim: Item) -> bool:
    return claim.origin.module.startswith("proofcheck.")


def with_lemmas(claims: Iterable[Item]) -> list[Item]:
    """The claims in their own order, but each after everything beneath it."""
    ordered: dict[Item, None] = {}
    stack = [(claim, False) for claim in reversed(list(claims))]
    while stack:
        claim, finished = stack.pop()
        if finished:
            ordered[claim] = None
        elif claim not in ordered:
            stack += [(claim, True), *((used, False) for used in reversed(lemmas_of(claim)))]
    return list(ordered)


def sources_of(files: Iterable[Path], claims: Iterable[Item]) -> list[Source]:
    """The files that were asked for, and the author's other modules that made some of the claims."""
    asked = {file.resolve(): None for file in files}
    made: dict[Path, list[Item]] = {path: [] for path in asked}
    homes: dict[str, list[Item]] = {}
    for claim in claims:
        homes.setdefault(claim.home, []).append(claim)
    for home, its_claims in homes.items():
        if home and ((path := Path(home).resolve()) in asked or "site-packages" not in path.parts):
            made.setdefault(path, []).extend(its_claims if path in asked else _with_siblings(home, its_claims))
    return [Source(path, its_claims, whole=path in asked) for path, its_claims in made.items()]


def _with_siblings(home: str, claims: list[Item]) -> list[Item]:
    """All that a module makes, in its order. Of two with one name, the one that is used counts."""
    named: Mapping[str, Item] = {claim.name: claim for claim in (*made_in(home), *claims)}
    return list(named.values())


def refuse_repeats(claims: Iterable[Item]) -> None:
    named: dict[str, Item] = {}
    for claim in claims:
        if (other := named.setdefault(claim.name, claim)) is not claim:
            raise InputError(f"two claims are named {claim.name}: {place_of(other)} and {place_of(claim)}")


def place_of(claim: Item) -> str:
    if is_built_in(claim):
        return "a built-in lemma"
    file = Path(claim.home).parent / claim.origin.file if isinstance(claim, RowClaim) else claim.origin.file
    return f"{file}:{claim.origin.line}"
