"""The command, run as a user runs it."""

import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
COMMAND = [sys.executable, "-m", "proofcheck"]


def environment(**variables):
    return os.environ | {"PYTHONPATH": str(ROOT)} | variables


def proofcheck(*words, cwd=None, before=None, **variables):
    """`before` is Python code to run first in the same process. With it or a variable, Python is started afresh."""
    words = list(map(str, words))
    if before or variables or sys.platform != "linux":
        start = [sys.executable, "-c", f"{before}\nimport proofcheck.cli\nraise SystemExit(proofcheck.cli.main())"]
        words = [*(start if before else COMMAND), *words]
        done = subprocess.run(words, cwd=cwd, env=environment(**variables), capture_output=True, encoding="utf-8")
    else:
        done = _forked(words, cwd)
    assert "Traceback" not in done.stderr, done.stderr
    return done


def _forked(words, cwd):
    """A process of its own that has the libraries loaded already, which saves a second on each command."""
    import sympy  # noqa: F401

    from proofcheck import cli
    from proofcheck.cli.commands import check, explain, report, run, verify  # noqa: F401
    from proofcheck.falsify import instances, screen  # noqa: F401

    def command():
        os.chdir(cwd or ".")
        for name, number, file in (("stdout", 1, out), ("stderr", 2, err)):
            os.dup2(file.fileno(), number)
            setattr(sys, name, open(number, "w", encoding="utf-8", closefd=False))  # noqa: SIM115
        sys.argv[1:] = words
        sys.exit(cli.main())

    with tempfile.TemporaryFile("a+", encoding="utf-8") as out, tempfile.TemporaryFile("a+", encoding="utf-8") as err:
        process = multiprocessing.get_context("fork").Process(target=command)
        process.start()
        process.join()
        out.seek(0), err.seek(0)
        return subprocess.CompletedProcess(words, process.exitcode, out.read(), err.read())


def rows(done):
    """The output of --json, by name."""
    return {row["name"]: row for row in map(json.loads, done.stdout.splitlines())}


def verdicts(done):
    return {name: row["verdict"] for name, row in rows(done).items()}


def files(folder, pattern="*"):
    return {path.name: path.read_bytes() for path in folder.glob(pattern)}


def certificates(folder):
    return files(folder, "*.json")
