"""proofcheck run"""

import sys
from argparse import Namespace
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from proofcheck import sources
from proofcheck.certificate import digest
from proofcheck.certificate.folder import Folder, write_whole
from proofcheck.claims.claim import Claim
from proofcheck.claims.result import InputError, Result
from proofcheck.engine import runner
from proofcheck.engine.runner import Item, Options, RowClaim
from proofcheck.engine.workers import Workers, available_cores
from proofcheck.report.terminal import Terminal, harmless, progress
from proofcheck.sources.python import read_python

from . import as_json, say, status


def main(arguments: Namespace) -> int:
    options = Options(arguments.timeout, arguments.seed, out=Folder(arguments.out))
    paths = {Path(file).resolve(): Path(file) for file in arguments.files}.values()
    files = {path: _read(path, arguments.side, arguments.root) for path in paths}
    everything = _with_corrections([claim for claims in files.values() for claim in claims] if files else _suite())
    runner.prepare(everything, options.out)
    claims = runner.with_lemmas(_chosen(everything, arguments.only))
    terminal = Terminal.on(sys.stdout)
    row = as_json if arguments.json else terminal.row
    if claims and not arguments.json:
        print(terminal.heading(), flush=True)
    known: dict[Item, Result] = {}
    results: list[Result] = []  # printed in the claims' order, whatever the order in which they end
    jobs = min(arguments.jobs or available_cores(), len(claims))
    with Workers(jobs, claims) as workers, progress(len(claims), sys.stderr) as advance:
        for _ in runner.run(claims, options.among(everything), workers, known):
            printed = len(results)
            while len(results) < len(claims) and claims[len(results)] in known:
                results.append(known[claims[len(results)]])
            advance([row(result) for result in results[printed:]])
    if not arguments.json:
        print(f"\n{terminal.summary(results)}")
    for path, its_claims in files.items():
        _offer_side_file(
            path, [claim for claim in its_claims if claim in known and known[claim].verdict == "skipped"], arguments
        )
    return status(results, arguments)


def _suite() -> list[Item]:
    from proofcheck.lemmas import suite

    return suite()


def _read(path: Path, side: str | None, root: str | None) -> list[Item]:
    if path.suffix == ".py":
        return read_python(path)
    if path.suffix.lower() not in (".claims", ".tex"):
        raise InputError(f"{path}: expected a .py, .claims or .tex file (for one statement, use `proofcheck check`)")
    return [
        RowClaim(row) for row in sources.read_file(path, Path(side) if side else None, Path(root) if root else None)
    ]


def _with_corrections(claims: list[Item]) -> list[Item]:
    claims = runner.with_lemmas(claims)
    return runner.with_lemmas(claims + [c.corrected_by for c in claims if isinstance(c, Claim) and c.corrected_by])


def _offer_side_file(paper: Path, skipped: list[Item], arguments: Namespace) -> None:
    """Write a form for the hypotheses that a paper's links lack. An earlier form may have been filled in, and stays."""
    if not (form := sources.offer_side_file(claim.row for claim in skipped if isinstance(claim, RowClaim))):
        return
    path = Path(arguments.out, f"{paper.stem}.proofcheck")
    if path.exists() and path.read_bytes() != form.encode():
        path = path.with_name(f"{paper.stem}-{digest(form)[:8]}.proofcheck")
    if not path.exists():
        write_whole(path, form.encode())
    message = f"Some links need hypotheses: fill in {path}, and run again with --side {path}"
    print(harmless(message), file=sys.stderr if arguments.json else sys.stdout)


def _chosen(claims: list[Item], patterns: Sequence[str] | None) -> list[Item]:
    for pattern in patterns or ():
        if not any(fnmatchcase(claim.name, pattern) for claim in claims):
            say(f"no claim's name matches {pattern}")
    return [claim for claim in claims if any(fnmatchcase(claim.name, pattern) for pattern in patterns or "*")]
