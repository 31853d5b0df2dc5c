"""proofcheck explain"""

import json
import re
import sys
from argparse import Namespace
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from tempfile import TemporaryDirectory

from proofcheck.certificate.folder import Folder
from proofcheck.claims.result import InputError, Result
from proofcheck.constants.repairs import REPAIR_SECONDS
from proofcheck.engine import verification
from proofcheck.engine.workers import Stopped, Workers
from proofcheck.report.advice import find_repairs
from proofcheck.report.explanation import Explanation, explain, finding, untold
from proofcheck.report.terminal import Terminal
from proofcheck.report.text import as_text

from . import refuse_a_source, status

_RELATION = re.compile(r"[<>=≤≥≠]|\\[lg]e")


def main(arguments: Namespace) -> int:
    result, *lemmas = _results(arguments)
    repairs = find_repairs([result], arguments.timeout or REPAIR_SECONDS, arguments.seed).get(result.name, [])
    with Workers() as workers:  # a stranger's proof gets no more time to be told than to be replayed
        try:
            by_name, seconds = (
                {lemma.name: lemma.as_lemma() for lemma in lemmas},
                arguments.timeout or verification.SECONDS,
            )
            explanation = workers.call(explain, result, by_name, repairs, seconds=seconds)
        except Stopped as error:
            explanation = Explanation(result, finding(result), untold(str(error)), [], [])
    words = as_text(explanation, Terminal.on(sys.stdout).width)
    print(json.dumps(result.as_json() | {"explanation": words}) if arguments.json else words)
    return status([result], arguments)


def _results(arguments: Namespace) -> list[Result]:
    """The claim and then its lemmas, all replayed from certificates."""

    def replayed(path: Path) -> list[Result]:
        return verification.verify(path, timeout=arguments.timeout, jobs=arguments.jobs, beneath=True)

    wanted = arguments.claim
    refuse_a_source(Path(wanted), "proofcheck explain NAME")
    for path in (Folder(arguments.folder).path_of(wanted), Path(wanted)):
        if len(path.name) < 256 and path.is_file():
            return replayed(path)
    if (row := verification.listed_row(Folder(arguments.folder), wanted)) is not None:
        return [row]
    from proofcheck.api import check

    with TemporaryDirectory() as folder:
        result = check(_claim(wanted, arguments.folder), timeout=arguments.timeout, seed=arguments.seed, out=folder)
        if result.certificate is None:
            return [result]
        first, *lemmas = replayed(Folder(folder).path_of(result.name))
        return [replace(first, name="" if _RELATION.search(wanted) else first.name, quoted=False), *lemmas]


def _claim(wanted: str, folder: str) -> object:
    """A statement stands for itself. Any other word must name a built-in claim."""
    if _RELATION.search(wanted):
        return wanted
    if Path(wanted).is_dir():
        raise InputError(f"{wanted} is a folder: name one certificate, or use `proofcheck report`")
    from proofcheck.lemmas import suite

    built_in = {claim.name: claim for claim in suite()}
    if wanted in built_in:
        return built_in[wanted]
    close = get_close_matches(wanted, [*built_in, *(path.stem for path in Path(folder).glob("*.json"))], 1)
    guess = f"; did you mean {close[0]}?" if close else ""
    raise InputError(f"{wanted} is not a file, a certificate in {folder}, or a built-in claim{guess}")
