"""A module for each command, so that none pays for another's imports. Its `main` returns the exit status."""

import gc
import json
import shlex
import sys
from argparse import Namespace
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from proofcheck.claims.result import BAD_INPUT, FAULT, InputError, Result, exit_status, location
from proofcheck.kernel.errors import TooLarge
from proofcheck.kernel.language.terms import deep_recursion
from proofcheck.report.terminal import harmless
from proofcheck.syntax import ReadError


@deep_recursion()
def perform(arguments: Namespace) -> int:
    try:
        command = import_module(f".{arguments.command}", __name__)
        gc.freeze()
        gc.enable()
        return int(command.main(arguments))
    except BrokenPipeError:
        raise
    except OSError as error:
        say(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except (ReadError, InputError, TooLarge) as error:
        say(str(error))
    except Exception as error:
        say(f"internal fault, please report it: {location(error)}")
        return FAULT
    return BAD_INPUT


def say(message: str) -> None:
    print(f"proofcheck: {harmless(message)}", file=sys.stderr)


def refuse_a_source(path: Path, then: str) -> None:
    """For the commands that read certificates. `then` is the one to give once there are some."""
    if path.suffix.lower() in (".py", ".claims", ".tex") and len(path.name) < 256 and path.is_file():
        first = f"proofcheck run {shlex.quote(str(path))}"
        raise InputError(f"{path} is a source, not a certificate: run it first, with `{first}`, and then `{then}`")


def as_json(result: Result) -> str:
    return json.dumps(result.as_json())


def status(results: Sequence[Result], arguments: Namespace) -> int:
    """A fault is never left for a program to notice among its JSON."""
    for result in results:
        if result.verdict in ("fault", "rejected") and arguments.json:
            say(f"{result.name}: {'internal fault' if result.verdict == 'fault' else 'rejected'}: {result.reason}")
    sys.stdout.flush()
    return exit_status(results)
