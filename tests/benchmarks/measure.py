"""Timing whole processes, and writing the figures as Markdown."""

import json
import math
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CASES = ROOT / "tests" / "cases"
MAXRSS_PER_MB = 10**6 if sys.platform == "darwin" else 10**6 / 1024


class Broken(Exception):
    """A command did not do its work, so its time means nothing."""


@dataclass(frozen=True)
class Run:
    words: tuple[str, ...]
    status: int
    output: str
    errors: str
    seconds: float
    megabytes: float  # the peak resident size of the largest process, workers included

    @property
    def rows(self) -> list[dict]:
        return [json.loads(line) for line in self.output.splitlines()]

    def expect(self, status: int = 0) -> "Run":
        if self.status != status:
            said = (self.errors or self.output).strip()[-600:]
            raise Broken(f"`python {' '.join(self.words)[:200]}` ended with status {self.status}: {said}")
        return self


@dataclass
class Bench:
    """The options of one run, a scratch folder, and what has gone wrong so far."""

    folder: Path
    cases: Sequence[Path]
    timeout: float
    jobs: int
    sample: int
    size: int
    repeats: int
    list_open: bool
    faults: list[str] = field(default_factory=list)

    def python(self, *arguments: object, limit: float = 3600) -> Run:
        """Run Python in the scratch folder, killing it after `limit` seconds."""
        words = tuple(map(str, arguments))
        environment = os.environ | {"PYTHONPATH": str(ROOT)}
        with tempfile.TemporaryFile("w+", encoding="utf-8") as out, tempfile.TemporaryFile("w+") as err:
            start = time.perf_counter()
            child = subprocess.Popen([sys.executable, *words], stdout=out, stderr=err, cwd=self.folder, env=environment)
            watchdog = threading.Timer(limit, child.kill)
            watchdog.daemon = True
            watchdog.start()
            _, status, usage = os.wait4(child.pid, 0)  # unlike Popen.wait, it reports memory
            seconds = time.perf_counter() - start
            child.returncode = os.waitstatus_to_exitcode(status)
            watchdog.cancel()
            out.seek(0)
            err.seek(0)
            return Run(words, child.returncode, out.read(), err.read(), seconds, usage.ru_maxrss / MAXRSS_PER_MB)

    def proofcheck(self, *arguments: object, limit: float = 3600) -> Run:
        return self.python("-m", "proofcheck", *arguments, limit=limit)

    def write(self, name: str, text: str) -> str:
        (self.folder / name).write_text(text, encoding="utf-8")
        return name

    def fault(self, message: str) -> None:
        self.faults.append(message)
        print(message, file=sys.stderr)


def read_cases(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in (header, *rows)]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds < 10 else f"{seconds:.1f} s"


def figure(value: float, form: str, *, most: float = math.inf, least: float = 0) -> str:
    """Its target is named only if it is missed."""
    missed = f"at most {most:,}" if value > most else f"at least {least:,}" if value < least else ""
    return f"**{value:{form}}** (target: {missed})" if missed else f"{value:{form}}"
