"""Replay certificates and everything beneath them. They may come from a stranger: nothing in them is believed."""

import errno
import os
from collections.abc import Iterable
from concurrent.futures import Future
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from proofcheck.certificate import lemmas_named, loads
from proofcheck.certificate.folder import contents, file_name
from proofcheck.certificate.verdicts import confirm
from proofcheck.claims.result import Result, location
from proofcheck.kernel.errors import Rejected, require

from .schedule import in_order
from .workers import Workers, available_cores

SECONDS = 60.0


def verify(
    *paths: str | os.PathLike[str], timeout: float | None = None, jobs: int | None = None, beneath: bool = False
) -> list[Result]:
    """The result of each certificate, or of each one in a folder; with `beneath`, of their lemmas too.

    A certificate that does not replay has the verdict "rejected", and a reason.
    """
    asked = list(dict.fromkeys(file for path in paths for file in _files(Path(path))))
    data, needs, refusals = _gather(asked)

    def start(path: Path, lemmas: list[Result]) -> Future[Result] | Result:
        if path in refusals:
            return _rejected(path, refusals[path])
        found = dict(zip(needs[path], lemmas))
        return workers.submit(_replayed, path, data.pop(path), found, seconds=timeout or SECONDS)

    with Workers(min(jobs or available_cores(), len(needs))) as workers:
        results = dict(in_order(needs, workers.jobs, start, lambda path, _, why: _rejected(path, why)))
    return [results[path] for path in (needs if beneath else asked)]


def _files(path: Path) -> list[Path]:
    if not path.exists():
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(path))
    return sorted(file for file in path.iterdir() if file.suffix == ".json") if path.is_dir() else [path]


def _gather(asked: Iterable[Path]) -> tuple[dict[Path, bytes], dict[Path, list[Path]], dict[Path, str]]:
    """Each file's bytes, the files of its lemmas, and why some cannot be replayed at all."""
    data: dict[Path, bytes] = {}
    needs: dict[Path, list[Path]] = {}
    refusals: dict[Path, str] = {}
    waiting = list(asked)
    for path in waiting:
        if path in needs:
            continue
        try:
            data[path] = contents(path)
        except (OSError, Rejected) as error:
            data[path], refusals[path] = b"", getattr(error, "strerror", None) or str(error)
        beside = [path.with_name(file_name(name)) for name in lemmas_named(data[path])]
        needs[path] = [file for file in beside if file.exists()]
        waiting += needs[path]
    while cycle := _cycle(needs):
        for path in cycle:
            needs[path], refusals[path] = [], f"its lemmas form a cycle: {' -> '.join(p.stem for p in cycle)}"
    return data, needs, refusals


def _cycle(needs: dict[Path, list[Path]]) -> list[Path]:
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        return list(reversed(error.args[1]))
    return []


def _replayed(path: Path, data: bytes, lemmas: dict[Path, Result]) -> Result:
    try:
        certificate = loads(data)
        for file, lemma in lemmas.items():
            require(lemma.verdict != "rejected", f"its lemma {file.stem} is rejected ({lemma.reason[-300:]})")
            require(file.name == file_name(lemma.name), f"{file.name} holds the certificate of {lemma.name}")
        return confirm(certificate, {lemma.name: lemma for lemma in lemmas.values()})
    except Rejected as error:
        return _rejected(path, str(error))
    except MemoryError:
        raise
    except Exception as error:  # whatever makes the kernel stumble is no evidence
        return _rejected(path, f"it cannot be replayed: {location(error)}")


def _rejected(path: Path, reason: str) -> Result:
    return Result(name=path.stem, verdict="rejected", file=str(path), reason=reason)
