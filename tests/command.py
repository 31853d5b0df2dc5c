"""The command, run as a user runs it."""

import json
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
COMMAND = [sys.executable, "-m", "proofcheck"]


def environment(**variables):
    return os.environ | {"PYTHONPATH": str(ROOT)} | variables


def proofcheck(*words, cwd=None, before=None, **variables):
    """`before` is Python code to run first in the same process."""
    start = [sys.executable, "-c", f"{before}\nimport proofcheck.cli\nraise SystemExit(proofcheck.cli.main())"]
    words = [*(start if before else COMMAND), *map(str, words)]
    done = subprocess.run(words, cwd=cwd, env=environment(**variables), capture_output=True, encoding="utf-8")
    assert "Traceback" not in done.stderr, done.stderr
    return done


def rows(done):
    """The output of --json, by name."""
    return {row["name"]: row for row in map(json.loads, done.stdout.splitlines())}


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}
