"""Replay certificates and everything beneath them. They may come from a stranger: nothing in them is believed."""

import errno
import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from proofcheck.certificate.folder import Folder, contents
from proofcheck.certificate.listing import SUFFIX, ListedRow, load_listing
from proofcheck.certificate.schema import lemmas_named, loads
from proofcheck.certificate.verdicts import confirm
from proofcheck.claims.result import Result, location
from proofcheck.kernel.errors import Rejected, require
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import deep_recursion

from .links.records import recalled
from .schedule import Task, in_order
from .workers import Stopped, Workers, available_cores

SECONDS = 60.0

Needs = dict[Path, dict[str, Path]]  # for each file, the file of each of its lemmas


@deep_recursion()
def verify(
    *paths: str | os.PathLike[str], timeout: float | None = None, jobs: int | None = None, beneath: bool = False
) -> list[Result]:
    """The result of each certificate, or of each one in a folder; with `beneath`, of their lemmas too.

    A certificate that does not replay has the verdict "rejected", and a reason. A folder gives its sources' rows in
    their order, those without a certificate too.
    """
    places = list(dict.fromkeys(map(Path, paths)))
    asked = list(dict.fromkeys(file for place in places for file in _files(place)))
    data, needs, refusals = _gather(asked)
    listed = {file: row for place in places if place.is_dir() for file, row in _listed(Folder(place), refusals).items()}

    def task(path: Path, lemmas: list[Result]) -> Task:
        if path in refusals:
            return _rejected(path, refusals[path])
        found = dict(zip(needs[path], lemmas))
        try:
            return (yield from workers.awaited(_replayed, path, data.pop(path), found, seconds=timeout or SECONDS))
        except Stopped as error:
            return _rejected(path, str(error))

    with Workers(min(jobs or available_cores(), len(needs))) as workers:
        results = dict(in_order({path: list(files.values()) for path, files in needs.items()}, workers.jobs, task))
    damaged = [_rejected(path, reason) for path, reason in refusals.items() if path not in needs]
    rows = [
        _as_listed(results[file], row, file) if file in results else _without_verdict(row)
        for file, row in listed.items()
    ]
    return rows + [results[path] for path in (needs if beneath else asked) if path not in listed] + damaged


def _files(path: Path) -> list[Path]:
    if not path.exists():
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(path))
    return Folder(path).files() if path.is_dir() else [path]


def _listed(folder: Folder, refusals: dict[Path, str]) -> dict[Path, ListedRow]:
    """The rows of a folder's sources, by the files that their certificates would have. It adds to `refusals`."""
    rows: dict[Path, ListedRow] = {}
    for path in folder.files(SUFFIX):
        try:
            rows |= {folder.path_of(row.name): row for row in load_listing(contents(path)).rows}
        except (OSError, Rejected) as error:
            refusals[path] = _why(error)
    for file, row in rows.items():
        if row.outcome and file.exists():
            refusals[file] = f"it is out of date: its source lists this row as {row.outcome}"
    return rows


def _as_listed(result: Result, row: ListedRow, file: Path) -> Result:
    if result.verdict == "rejected":
        return result
    if row.link and result.certificate and result.statement:  # the listing has the link, and not its premises
        is_its_own = result.certificate.context_digest == row.link.context_digest
        is_its_own &= row.text.partition(" for ")[0] == show(result.statement.claim).partition(" for ")[0]
    else:
        is_its_own = result.text == row.text
    if result.name == row.name and is_its_own:
        return _with_remarks(result, row)
    return _rejected(file, f"it is not the certificate of the row that its source lists: {row.text}")


def listed_row(folder: Folder, name: str) -> Result | None:
    """What a folder says of a row that has no certificate."""
    row = _listed(folder, {}).get(folder.path_of(name))
    return None if row is None else _without_verdict(row)


def _without_verdict(row: ListedRow) -> Result:
    reason = row.reason if row.outcome else "it has no certificate: no run has reached it, or the file was removed"
    result = Result(
        name=row.name,
        verdict=row.outcome or "skipped",
        text=row.text,
        file=row.file,
        line=row.line,
        main=row.main,
        reason=reason,
        waived=row.waived and row.outcome == "skipped",
        quoted=row.outcome is not None,
        witness=row.witness if row.outcome == "suspect" else None,
    )
    return _with_remarks(result, row)


def _with_remarks(result: Result, row: ListedRow) -> Result:
    try:
        return recalled(result, row.link)
    except Rejected as error:
        return Result(name=row.name, verdict="rejected", file=row.file, reason=f"its listing is damaged: {error}")


def _gather(asked: Iterable[Path]) -> tuple[dict[Path, bytes], Needs, dict[Path, str]]:
    """Each file's bytes, the files of its lemmas, and why some cannot be replayed at all."""
    data: dict[Path, bytes] = {}
    needs: Needs = {}
    refusals: dict[Path, str] = {}
    folder, waiting = cache(Folder), list(asked)
    for path in waiting:
        if path in needs:
            continue
        try:
            data[path] = contents(path)
        except (OSError, Rejected) as error:
            data[path], refusals[path] = b"", _why(error)
        beside = {name: folder(path.parent).path_of(name) for name in lemmas_named(data[path])}
        needs[path] = {name: file for name, file in beside.items() if file.exists()}
        waiting += needs[path].values()
    while cycle := _cycle(needs):
        for path in cycle:
            needs[path], refusals[path] = {}, f"its lemmas form a cycle: {' -> '.join(p.stem for p in cycle)}"
    return data, needs, refusals


def _why(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)


def _cycle(needs: Needs) -> list[Path]:
    try:
        TopologicalSorter({path: files.values() for path, files in needs.items()}).prepare()
    except CycleError as error:
        return list(reversed(error.args[1]))
    return []


def _replayed(path: Path, data: bytes, lemmas: Mapping[str, Result]) -> Result:
    try:
        certificate = loads(data)
        for name, lemma in lemmas.items():  # `confirm` would refuse these too, but could not say why
            require(lemma.verdict != "rejected", f"its lemma {name} is rejected ({lemma.reason[-300:]})")
            require(lemma.name == name, f"the file of its lemma {name} holds the certificate of {lemma.name}")
        return replace(Result.of(confirm(certificate, lemmas)), quoted=True)
    except Rejected as error:
        return _rejected(path, str(error))
    except MemoryError:
        raise
    except Exception as error:  # whatever makes the kernel stumble is no evidence
        return _rejected(path, f"it cannot be replayed: {location(error)}")


def _rejected(path: Path, reason: str) -> Result:
    return Result(name=path.stem, verdict="rejected", file=str(path), reason=reason)
