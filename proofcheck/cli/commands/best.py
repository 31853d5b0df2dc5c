"""`proofcheck best`."""

import json
import sys
from argparse import Namespace

from proofcheck.constants.best import best
from proofcheck.report.constants import describe
from proofcheck.report.terminal import Terminal


def main(arguments: Namespace) -> int:
    options = {key: getattr(arguments, key) for key in ("digits", "timeout", "seed", "out")}
    found = best(arguments.name, arguments.statement, **options)
    print(json.dumps(found.as_json()) if arguments.json else describe(found, Terminal.on(sys.stdout)), flush=True)
    return found.status
