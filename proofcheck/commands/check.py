"""proofcheck check"""

import sys
from argparse import Namespace

from .. import api
from ..report.terminal import Terminal
from . import as_json, status


def main(arguments: Namespace) -> int:
    result = api.check(arguments.statement, timeout=arguments.timeout, seed=arguments.seed, out=arguments.out)
    print(as_json(result) if arguments.json else Terminal.on(sys.stdout).statement(result), flush=True)
    return status([result], arguments)
