"""proofcheck run"""

import sys
from argparse import Namespace
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from proofcheck import sources
from proofcheck.certificate.folder import Folder, write_whole
from proofcheck.certificate.schema import digest
from proofcheck.claims.claim import Claim
from proofcheck.claims.result import BAD_INPUT, FAULT, InputError, Result
from proofcheck.engine import runner
from proofcheck.engine.bookkeeping import Books, note_unread
from proofcheck.engine.items import Item, RowClaim, Source, is_built_in, refuse_repeats, sources_of, with_lemmas
from proofcheck.engine.ownership import is_listed
from proofcheck.engine.runner import Options
from proofcheck.engine.workers import Workers, available_cores
from proofcheck.report.overview import needing_attention, overview
from proofcheck.report.terminal import Terminal, harmless, progress
from proofcheck.report.triage.form import form
from proofcheck.report.triage.screen import alert, screen
from proofcheck.report.triage.sorting import Triage, is_flagged, is_link
from proofcheck.sources.python import read_python
from proofcheck.syntax import ReadError

from . import as_json, say, status

MOST_REPAIRED = 5  # no more failures than this fit on the screen


def main(arguments: Namespace) -> int:
    options, folder = Options(arguments.timeout, arguments.seed, fresh=arguments.fresh), Folder(arguments.out)
    paths = {Path(file).resolve(): Path(file) for file in arguments.files}.values()
    files = {path: _read(path, arguments, folder) for path in paths}
    everything = _with_twins([claim for claims in files.values() for claim in claims] if files else _suite())
    claims = with_lemmas(_chosen(everything, arguments.only))
    books = Books(folder, claims, sources_of(files, everything) if files else [Source(None, everything, whole=False)])
    known = _check(claims, options.among(everything, books), books, arguments)
    books.close()
    for path, its_claims in files.items():
        _offer_side_file(path, its_claims, known, arguments)
    for source in books.abandoned():
        say(f"{folder.path} still speaks for {source}, which is gone; `proofcheck run {source}` withdraws that")
    for path in (gone := [path for path in files if not path.exists()]):
        say(f"{path}: there is no such file, so its certificates were withdrawn from {folder.path}")
    found = status([known[claim] for claim in claims], arguments)
    return BAD_INPUT if gone and found != FAULT else found


def _check(claims: list[Item], options: Options, books: Books, arguments: Namespace) -> dict[Item, Result]:
    """Rows are printed in the claims' order, whatever the order in which they end."""
    terminal = Terminal.on(sys.stdout)
    row = as_json if arguments.json else terminal.row
    every_row = arguments.json or arguments.verbose
    if claims and every_row and not arguments.json:
        print(terminal.heading(), flush=True)
    known: dict[Item, Result] = {}
    results: list[Result] = []
    jobs = min(arguments.jobs or available_cores(), len(claims))
    with Workers(jobs, claims) as workers, progress(len(claims), sys.stderr) as advance:
        for _ in runner.run(claims, options, workers, known, books):
            printed = len(results)
            while len(results) < len(claims) and claims[len(results)] in known:
                results.append(known[claims[len(results)]])
            new = results[printed:]
            advance(list(map(row, new)) if every_row else [alert(it, terminal) for it in new if is_flagged(it)])
    if not arguments.json:
        print("\n" * (every_row or any(map(is_flagged, results))) + _ending(results, terminal, arguments))
    return known


def _ending(results: Sequence[Result], terminal: Terminal, arguments: Namespace) -> str:
    """A paper's links get the triage, and all other claims the overview."""
    if any(is_link(result) and result.verdict == "refuted" for result in results):
        from proofcheck.constants.repairs import REPAIR_SECONDS
        from proofcheck.report.triage.repairs import with_constants

        results = list(with_constants(results, REPAIR_SECONDS, arguments.seed))
    triage, others = Triage(results), [result for result in results if not is_link(result)]
    screens = [_overview(others, terminal, arguments)] if others or not triage.links else []
    if triage.links:
        screens.append(screen(triage, terminal, arguments.out))
    return "\n\n".join(screens)


def _overview(results: Sequence[Result], terminal: Terminal, arguments: Namespace) -> str:
    repairs = {}
    if troubled := needing_attention(results)[:MOST_REPAIRED]:
        from proofcheck.constants.repairs import REPAIR_SECONDS
        from proofcheck.report.advice import find_repairs

        repairs = find_repairs(troubled, min(arguments.timeout or REPAIR_SECONDS, REPAIR_SECONDS), arguments.seed)
    return overview(results, terminal, repairs, arguments.out)


def _suite() -> list[Item]:
    from proofcheck.lemmas import suite

    return suite()


def _read(path: Path, arguments: Namespace, folder: Folder) -> list[Item]:
    """A source that is gone or cannot be read must not go on passing in the folder."""
    if path.suffix != ".py" and path.suffix.lower() not in (".claims", ".tex"):
        raise InputError(f"{path}: expected a .py, .claims or .tex file (for one statement, use `proofcheck check`)")
    if not path.exists() and is_listed(folder, path):
        return []
    side, root = (Path(given) if given else None for given in (arguments.side, arguments.root))
    if root and not path.resolve().is_relative_to(root.resolve()):
        raise InputError(f"{path} is not under --root {root}")
    try:
        if path.suffix == ".py":
            refuse_repeats(with_lemmas(claims := read_python(path)))
            return claims
        return [RowClaim(row, path) for row in sources.read_file(path, side, root)]
    except (ReadError, InputError, PermissionError) as error:
        note_unread(folder, path, error=str(error))
        raise


def _with_twins(claims: list[Item]) -> list[Item]:
    claims = with_lemmas(claims)
    own = [claim for claim in claims if isinstance(claim, Claim) and not is_built_in(claim)]
    return with_lemmas(claims + [twin for claim in own for twin in claim.twins])


def _offer_side_file(paper: Path, claims: list[Item], known: Mapping[Item, Result], arguments: Namespace) -> None:
    """Write a form for the hypotheses that a paper's links lack. An earlier form may have been filled in, and stays."""
    if not (text := form(Triage(known[claim] for claim in claims if claim in known))):
        return
    path = Path(arguments.out, f"{paper.stem}.proofcheck")
    if path.exists() and path.read_bytes() != text.encode():
        path = path.with_name(f"{paper.stem}-{digest(text)[:8]}.proofcheck")
    if not path.exists():
        write_whole(path, text.encode())
    message = f"To answer the questions, fill in {path}, and run again with --side {path}"
    print(harmless(message), file=sys.stderr if arguments.json else sys.stdout)


def _chosen(claims: list[Item], patterns: Sequence[str] | None) -> list[Item]:
    for pattern in patterns or ():
        if not any(fnmatchcase(claim.name, pattern) for claim in claims):
            say(f"no claim's name matches {pattern}")
    return [claim for claim in claims if any(fnmatchcase(claim.name, pattern) for pattern in patterns or "*")]
