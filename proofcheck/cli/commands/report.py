"""proofcheck report"""

import shlex
from argparse import Namespace
from pathlib import Path

from proofcheck.certificate.folder import write_whole
from proofcheck.claims.result import UNDECIDED, InputError
from proofcheck.engine import verification
from proofcheck.engine.workers import available_cores
from proofcheck.report.advice import find_repairs
from proofcheck.report.collection import SIGNATURE, Collection
from proofcheck.report.terminal import Terminal, harmless
from proofcheck.report.triage.repairs import with_constants

from . import as_json, refuse_a_source, say, status

_REPAIRING = 20.0  # seconds, for all the refuted claims together


def main(arguments: Namespace) -> int:
    targets = {kind: Path(file) for kind in ("html", "latex") if (file := getattr(arguments, kind)) is not None}
    wanted = shlex.join(word for kind, path in targets.items() for word in (f"--{kind}", str(path)))
    refuse_a_source(Path(arguments.folder), f"proofcheck report certificates {wanted or '--html FILE'}")
    if not targets:
        raise InputError("say what to write: --html FILE, --latex FILE, or both")
    if len({path.resolve() for path in targets.values()}) < len(targets):
        raise InputError("--html and --latex name the same file")
    for path in targets.values():
        _check_replaceable(path)
    folder = Path(arguments.folder)
    results = verification.verify(folder, timeout=arguments.timeout, jobs=arguments.jobs, beneath=True)
    if not results:
        say(f"{folder} holds no certificate, so nothing was written")
        return UNDECIDED
    seconds = min(arguments.timeout or _REPAIRING, _REPAIRING)
    collection = Collection(list(with_constants(results, seconds, arguments.seed)), folder.resolve().name)
    collection.repairs = find_repairs(collection.failures, seconds, arguments.seed)
    for kind, path in targets.items():
        write_whole(path, _written(kind, collection, arguments).encode())
    if arguments.json:
        print(*map(as_json, results), sep="\n")
    else:
        print(Terminal().summary(results), harmless(f"Wrote {' and '.join(map(str, targets.values()))}."), sep="\n")
    return status(results, arguments)


def _written(kind: str, collection: Collection, arguments: Namespace) -> str:
    if kind == "latex":
        from proofcheck.report.appendix import appendix

        return appendix(collection, arguments.title)
    from proofcheck.report.html.page import page

    jobs, seconds = arguments.jobs or available_cores(), arguments.timeout or verification.SECONDS
    return page(collection, arguments.title, jobs, seconds)


def _check_replaceable(path: Path) -> None:
    """`--latex paper.tex` must not cost anyone their paper."""
    if not path.exists():
        return
    if path.is_file():
        with path.open("rb") as file:
            if not (start := file.read(80)) or SIGNATURE.encode() in start:
                return
    raise InputError(f"{path} is not a report of proofcheck's: move it, or choose another name")
