"""Check many claims: in dependency order, each within hard limits, keeping a folder of certificates true."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePath
from typing import Self

from proofcheck.certificate.folder import Folder
from proofcheck.claims.claim import Assumption, Claim, Origin
from proofcheck.claims.result import USABLE, InputError, Result
from proofcheck.kernel.language.terms import subterms
from proofcheck.sources import Row

from .declarations import declare, failure, is_built_in, lemmas_of, misreading
from .examination import examine, unproved
from .schedule import in_order
from .settings import CLAIM_SECONDS, STATEMENT_SECONDS, Settings
from .workers import Workers

Item = Claim | Assumption

MAX_SECONDS = 10**6
_SEARCH_SHARE = 0.9  # of the time limit; the rest is for the replay


class RowClaim(Claim):
    """A row of a .claims or .tex file, which may have any name and may hold no statement."""

    row: Row

    def __init__(self, row: Row) -> None:
        super().__init__("row", row.statement or row.text)
        vars(self).update(name=row.name, origin=Origin("", row.file, row.line), row=row)


@dataclass(frozen=True)
class Options:
    timeout: float | None = None  # for each claim
    seed: int = 0
    thorough: bool = True
    out: Folder | None = None
    taken: frozenset[str] = frozenset()  # names under which no built-in lemma may be borrowed

    def __post_init__(self) -> None:
        if self.timeout is not None and not 0 < self.timeout <= MAX_SECONDS:
            raise InputError(f"the timeout is in seconds, above 0 and up to {MAX_SECONDS:,}, not {self.timeout}")

    def among(self, claims: Iterable[Item]) -> Self:
        return replace(self, taken=self.taken.union(claim.name for claim in claims if not is_built_in(claim)))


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


def prepare(claims: Sequence[Item], out: Folder | None) -> None:
    """Before any is checked: remove the certificates of those that have changed, and refuse a repeated name."""
    if out:
        out.path.mkdir(parents=True, exist_ok=True)
        _remove_stale(claims, out)
        _remove_moved(claims, out)
    _refuse_repeats(claims)


def _refuse_repeats(claims: Iterable[Item]) -> None:
    named: dict[str, Item] = {}
    for claim in claims:
        if (other := named.setdefault(claim.name, claim)) is not claim:
            raise InputError(f"two claims are named {claim.name}: {_place(other)} and {_place(claim)}")


def _place(claim: Item) -> str:
    return "a built-in lemma" if is_built_in(claim) else f"{claim.origin.file}:{claim.origin.line}"


def _remove_stale(claims: Sequence[Item], out: Folder) -> None:
    current: set[Item] = set()
    for claim in claims:
        if (old := out.existing(claim.name)) is None:
            continue
        new = declare(claim, {}) if _unchecked(claim) is None else None
        same = new and all(getattr(old, key) == getattr(new, key) for key in ("tree", "expect", "derivation_digest"))
        if same and current.issuperset(lemmas_of(claim)):
            current.add(claim)
        else:
            out.remove(claim.name)


def _remove_moved(claims: Sequence[Item], out: Folder) -> None:
    """A row that is named after its line gets another name when a line is added above it."""
    if files := {claim.row.file for claim in claims if isinstance(claim, RowClaim)}:
        for old in out.others(claim.name for claim in claims):
            stem = re.escape(PurePath(old.file).stem)
            if old.file in files and re.fullmatch(rf"(.*-)?{stem}-{old.line}(\.\d+)?", old.name):
                out.remove(old.name)


def run(claims: Sequence[Item], options: Options, workers: Workers, known: dict[Item, Result]) -> Iterator[Item]:
    """Check the claims, which come with all their lemmas, yielding each once its result is in `known` and on disk."""

    def start(claim: Item, lemmas: list[Result]) -> Future[Result] | Result:
        if (result := known[claim] if claim in known else _unchecked(claim)) is not None:
            return result
        seconds = options.timeout or (STATEMENT_SECONDS if isinstance(claim, RowClaim) else CLAIM_SECONDS)
        settings = Settings(seconds * _SEARCH_SHARE, options.seed, options.thorough)
        if not claim.origin.module.startswith("proofcheck.lemmas"):
            settings = replace(settings, library=partial(built_in_lemmas, options.taken))
        return workers.submit(examine, claim, _by_name(lemmas), settings, seconds=seconds)

    def stopped(claim: Item, lemmas: list[Result], reason: str) -> Result:
        return unproved(claim, _by_name(lemmas), reason)

    for claim, result in in_order({claim: lemmas_of(claim) for claim in claims}, workers.jobs, start, stopped):
        if claim not in known:
            known[claim] = result = _excused(claim, result)
            if options.out:
                record(result, options.out)
        yield claim


def check(claim: Item, options: Options, workers: Workers, known: dict[Item, Result]) -> Result:
    """One claim, after those of its lemmas that are not yet `known`."""
    claims = with_lemmas([claim])
    _refuse_repeats(claims)
    for _ in run(claims, options, workers, known):
        pass
    return known[claim]


def _by_name(lemmas: Iterable[Result]) -> Mapping[str, Result]:
    return {lemma.name: lemma for lemma in lemmas}


def _unchecked(claim: Item) -> Result | None:
    """The result of a claim that gives the engines nothing to work on."""
    if isinstance(claim, RowClaim) and claim.row.statement is None:
        return failure(claim, "error" if claim.row.error else "skipped", claim.row.error or claim.row.skipped)
    return failure(claim, "error", reason) if (reason := misreading(claim)) else None


def _excused(claim: Item, result: Result) -> Result:
    if isinstance(claim, RowClaim) and (reason := claim.row.excuse(result.verdict)):
        return replace(result, verdict="skipped", reason=reason, certificate=None)
    return result


def record(result: Result, out: Folder) -> None:
    """Write a result's certificate after those of the lemmas that it borrowed; if it has none, remove the old one."""
    for lemma in result.borrowed:
        old = out.existing(lemma.name)
        if old and old.statement != lemma.text:
            raise FileExistsError(f"{out.path} has a claim {lemma.name} other than the built-in lemma of that name")
        if lemma.certificate and not (old and old.verdict in USABLE):
            out.write(lemma.certificate)
    if result.certificate:
        out.write(result.certificate)
    else:
        out.remove(result.name)


def built_in_lemmas(taken: frozenset[str] = frozenset()) -> list[Claim]:
    """The scalar lemmas of the built-in suite, but for those whose certificates would need a name that is taken."""
    from proofcheck.lemmas import suite

    return [
        claim
        for claim in suite()
        if isinstance(claim, Claim)
        and claim.expected == "proved"
        and taken.isdisjoint(lemma.name for lemma in with_lemmas([claim]))
        and _is_scalar(claim)
    ]


def _is_scalar(claim: Claim) -> bool:
    parts = subterms(claim.statement.claim, *claim.statement.conditions)
    return not any(part.op in ("sum", "integral", "all", "entry", "extended") for part in parts)
