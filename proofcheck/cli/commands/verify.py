"""proofcheck verify"""

import sys
from argparse import Namespace
from pathlib import Path

from proofcheck.engine import verification
from proofcheck.report.terminal import Terminal

from . import as_json, refuse_a_source, status


def main(arguments: Namespace) -> int:
    for path in arguments.paths:
        refuse_a_source(Path(path), "proofcheck verify certificates")
    results = verification.verify(*arguments.paths, timeout=arguments.timeout, jobs=arguments.jobs)
    terminal = Terminal.on(sys.stdout)
    if arguments.json:
        lines = list(map(as_json, results))
    else:
        lines = [terminal.heading(), *map(terminal.row, results), "", terminal.summary(results)]
    sys.stdout.writelines(f"{line}\n" for line in lines)
    return status(results, arguments)
