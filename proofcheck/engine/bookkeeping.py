"""Keeping a folder true to its sources: what is out of date goes before anything is checked, and each row is listed."""

import os
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from msgspec import structs

from proofcheck import __version__
from proofcheck.certificate.conclusion import USABLE, spelled_clauses
from proofcheck.certificate.folder import BUILT_IN, Folder
from proofcheck.certificate.listing import ListedRow, Listing
from proofcheck.certificate.schema import Certificate, digest
from proofcheck.claims.claim import Claim
from proofcheck.claims.result import Result
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.printer import show
from proofcheck.sources import Row
from proofcheck.sources.rows import as_text

from .declarations import declare, failure, fingerprint, uncheckable
from .items import Item, RowClaim, Source, lemmas_of, refuse_repeats, with_lemmas
from .links.records import as_it_stands, listed, recalled
from .ownership import Owners, is_gone, source_name
from .renewal import Earlier

_ON_ITS_OWN = ""  # stands for the source of a claim that is checked without its file
_NO_VERDICT = ("skipped", "suspect")


class Books:
    """One run's dealings with a folder. Making it refuses any clash, and only then withdraws what is out of date."""

    def __init__(self, folder: Folder, claims: Sequence[Item], sources: Sequence[Source] = ()) -> None:
        """`claims` are those that will be checked, with their lemmas."""
        checked = set(claims)
        folder.rescan()
        self.folder, self.owners = folder, Owners(folder, None if sources else [claim.name for claim in claims])
        self.rows = {source_name(folder, source.path): self._rows_of(source, checked) for source in sources}
        self.source_of = {claim: source for source, rows in self.rows.items() for claim in rows}
        everything = with_lemmas([*claims, *self.source_of])
        refuse_repeats(everything)
        self.declared = {claim: declare(claim, {}) if uncheckable(claim) is None else None for claim in everything}
        self._settle_ownership(sources)
        self.evidence = self._earlier_evidence()
        self.outcomes: dict[str, ListedRow] = {}  # of the rows that have been checked, until they are written
        self.listed = dict(self.owners.rows)
        self.excused = {row.tried: row for row in self.listed.values() if row.tried and row.outcome in _NO_VERDICT}
        self.remarks = {
            row.link.context_digest: row.link for row in self.listed.values() if row.link and row.link.repairs
        }
        self.settled: set[str] = set()
        folder.path.mkdir(parents=True, exist_ok=True)
        self._withdraw_stale()
        self._write_listings(checked)

    def _rows_of(self, source: Source, checked: Collection[Item]) -> list[Item]:
        known = set(self.owners.names_of(source_name(self.folder, source.path)))
        return [claim for claim in source.claims if source.whole or claim in checked or claim.name in known]

    def _settle_ownership(self, sources: Sequence[Source]) -> None:
        for source, (name, rows) in zip(sources, self.rows.items()):
            declared = {claim.name: self.declared[claim] for claim in rows}
            files = {new.file for new in declared.values() if new} | {source.path.name if source.path else ""}
            self.owners.adopt(name, files, declared)
        for claim, certificate in self.declared.items():
            self.owners.refuse_clash(claim, certificate, claim in self.source_of, self.rows)

    def _earlier_evidence(self) -> dict[tuple[str, ...], list[Certificate]]:
        """By fingerprint, since a row that is named after its line changes its name when a line is added above it."""
        found: dict[tuple[str, ...], list[Certificate]] = {}
        aside = [old for source in (*self.rows, _ON_ITS_OWN) for old in self.folder.set_aside(source).values()]
        for old in (*self.owners.certificates.values(), *aside):
            found.setdefault(fingerprint(old), []).append(old)
        return found

    def _withdraw_stale(self) -> None:
        current: set[Item] = set()
        for claim, declared in self.declared.items():
            if self.owners.holds(declared) and current.issuperset(lemmas_of(claim)):
                current.add(claim)
        names = {claim.name: claim for claim in self.declared}
        ours = {name for name, owner in self.owners.of.items() if owner in self.rows} | names.keys()
        stale = {name for name in ours & self.owners.certificates.keys() if names.get(name) not in current}
        stale |= {name for name in ours - stale if self.owners.beneath([name]) & stale}
        for name in sorted(stale | (self._lemmas_left_over(stale, names) if self.rows else set())):
            self.folder.withdraw(name, self.owners.of.get(name, _ON_ITS_OWN))
        self.folder.rescan()
        for name in names:  # in order, so that the same one gets the plain file name whichever is checked first
            self.folder.path_of(name)

    def _lemmas_left_over(self, stale: set[str], names: Iterable[str]) -> set[str]:
        """The built-in lemmas that were there only for the certificates that go."""
        unlisted = {name for name in self.owners.beneath(stale) if name not in self.owners.of}
        lemmas = set(filter(self.owners.is_library, unlisted.difference(names)))
        return lemmas - self.owners.beneath(self.owners.certificates.keys() - stale - lemmas)

    def _write_listings(self, checked: Collection[Item]) -> None:
        for source, old in self.owners.listings.items():
            left = [row for row in old.rows if self.owners.of[row.name] == source]
            if source not in self.rows and len(left) < len(old.rows):
                self._write_listing(source, left)
        for source, claims in self.rows.items():
            self._write_listing(source, [self._first_entry(claim, claim in checked) for claim in claims])

    def _write_listing(self, source: str, rows: list[ListedRow]) -> None:
        self.listed |= {row.name: row for row in rows}
        if rows or not is_gone(self.folder, source):
            self.folder.write_listing(Listing(format=2, source=source, rows=rows))
        else:
            self.folder.listing_path(source).unlink(missing_ok=True)

    def _first_entry(self, claim: Item, checked: bool) -> ListedRow:
        """A row that this run leaves out keeps the outcome that it had."""
        entry = _entry(claim, uncheckable(claim))
        old = None if checked or entry.outcome else self.owners.rows.get(claim.name)
        return old if old and _without_outcome(old) == _without_outcome(entry) else entry

    @property
    def taken(self) -> frozenset[str]:
        """The names under which no built-in lemma may be written here."""
        owned = [name for name, source in self.owners.of.items() if source != BUILT_IN]
        return frozenset(owned).union(name for name, old in self.owners.certificates.items() if old.file)

    def earlier(self, claim: Item) -> Earlier:
        declared, entry = self.declared.get(claim), self.owners.rows.get(claim.name)
        if declared is None or entry and entry.outcome == "fault":  # a fault is looked for again
            return Earlier()
        found = self.evidence.get(fingerprint(declared), [])
        found = sorted(found, key=lambda old: (old.verdict == "unproved", old.name != claim.name))[:3]
        cited = {lemma.name for lemma in lemmas_of(claim)}
        borrows = any(old.uses.keys() - cited for old in found)
        return Earlier(found, self._library() if borrows else {})

    def excused_before(self, claim: Item, seed: int) -> Result | None:
        """A row that failed through no fault of its author's has no certificate, but would only do so again."""
        if not (self.excused and isinstance(claim, RowClaim)):
            return None
        if (old := self.excused.get(_all_that_counts(claim, seed))) is None:
            return None
        result = failure(claim, old.outcome or "skipped", old.reason)
        result = replace(result, text=old.text, statement=claim.statement, witness=old.witness, kept=True)
        try:
            return as_it_stands(recalled(result, old.link), claim.row) if claim.is_link else result
        except Rejected:  # the listing has been tampered with
            return None

    def remarks_before(self, claim: RowClaim, result: Result) -> Result:
        """What was said beside the certificate that a link has kept, such as how to repair it."""
        with suppress(Rejected):
            return as_it_stands(recalled(result, self.remarks.get(claim.context_digest)), claim.row)
        return result

    def _library(self) -> dict[str, Certificate]:
        """The earlier certificates of built-in lemmas, but for those whose names now mean something else."""
        named = {claim.name: declared for claim, declared in self.declared.items()}
        return {
            old.name: old
            for key, olds in self.evidence.items()
            for old in olds
            if not old.file and (old.name not in named or (new := named[old.name]) and fingerprint(new) == key)
        }

    def record(self, claim: Item, result: Result, seed: int, is_final: bool = True) -> None:
        """Unless it `is_final`, another search might end otherwise, as one does that the clock has stopped."""
        owner = self.owners.of.get(claim.name)
        if claim not in self.source_of and owner not in (None, *self.rows, self.owners.home_of(claim)):
            return  # another source has this very claim, and the certificate stays its own
        source = self.source_of.get(claim, _ON_ITS_OWN)
        if result.verdict == "unproved" and result.certificate is None:
            return  # nothing was learnt, so nothing is undone
        if result.verdict == "unproved" and not result.kept or result.certificate is None:
            self.folder.withdraw(claim.name, source)
        write_certificates(result, self.folder)
        entry = _entry(claim, result)
        if isinstance(claim, RowClaim) and result.verdict in _NO_VERDICT and (result.witness or claim.context_digest):
            entry = structs.replace(entry, tried=_all_that_counts(claim, seed) * is_final, witness=result.witness)
        self.outcomes[claim.name] = entry
        if result.verdict not in ("unproved", "error", "fault"):
            self.settled.add(claim.name)

    def flush(self) -> None:
        """Put the outcomes into the listings as they are now, since other processes may be at work on them too."""
        outcomes, self.outcomes = self.outcomes, {}
        if any(self.listed.get(name, row) != row for name, row in outcomes.items()):
            self.listed |= outcomes
            for listing in self.folder.listings().values():
                rows = [outcomes.get(row.name, row) for row in listing.rows]
                self.folder.write_listing(structs.replace(listing, rows=rows))

    def close(self) -> None:
        """Evidence that was set aside is kept only for a claim that has none at present."""
        waiting = {claim.name: new for claim, new in self.declared.items() if claim.name not in self.settled}
        wanted = {fingerprint(new) for new in waiting.values() if new}
        for source in (*self.rows, _ON_ITS_OWN):
            for path, old in self.folder.set_aside(source).items():
                ours = source != _ON_ITS_OWN or old.name in self.settled
                if ours and old.name not in waiting and fingerprint(old) not in wanted:
                    path.unlink(missing_ok=True)

    def abandoned(self) -> list[str]:
        """The other sources of this folder that are no longer there."""
        return [self.owners.described(source) for source in self.folder.listings() if is_gone(self.folder, source)]


def _entry(claim: Item, result: Result | None) -> ListedRow:
    described = failure(claim, "skipped", "")
    text = described.text
    if uncheckable(claim) is None:
        text = show(claim.statement) if isinstance(claim, Claim) else spelled_clauses(claim.clauses)
    entry = ListedRow(name=described.name, file=described.file, line=described.line, text=as_text(text))
    entry = structs.replace(entry, main=described.main)
    if isinstance(claim, RowClaim) and claim.is_link:
        entry = structs.replace(entry, link=listed(described if result is None else result, claim.context_digest))
    if result is None or result.certificate is not None:
        return entry
    outcome: Any = result.verdict
    return structs.replace(entry, outcome=outcome, reason=as_text(result.reason), waived=result.waived)


def _without_outcome(row: ListedRow) -> tuple[object, ...]:
    return row.name, row.file, row.line, row.text, row.waived, row.main, row.link and row.link.context_digest


def _all_that_counts(claim: RowClaim, seed: int) -> str:
    return digest(repr((claim.context_digest or replace(claim.row, name="", file="", line=0), seed, __version__)))[:16]


def write_certificates(result: Result, folder: Folder) -> None:
    """A result's certificate, after those of the lemmas that it borrowed."""
    for lemma in result.borrowed:
        old = folder.existing(lemma.name)
        if old and old.statement != lemma.text and old.file:
            raise FileExistsError(f"{folder.path} has a claim {lemma.name} other than the built-in lemma of that name")
        if lemma.certificate and (lemma.verdict in USABLE or old is None) and not (old and old.digest == lemma.digest):
            folder.write(lemma.certificate)
    if result.certificate:
        folder.write(result.certificate)


def note_unread(folder: Folder, path: Path, *, error: str = "", skipped: str = "") -> None:
    """Withdraw a source's certificates, and list it as one row. A folder is not made just for that."""
    if folder.path.is_dir():
        error = error.replace(f"{path.resolve().parent}{os.sep}", "").replace(str(path), path.name)
        row = Row(source_name(folder, path), path.name, 1, "", skipped=skipped, error=error)
        Books(folder, [], [Source(path, [RowClaim(row, path)])])
