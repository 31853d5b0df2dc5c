"""Measure proofcheck's reach and speed, and print the figures as Markdown."""

import argparse
import os
import platform
import shlex
import sys
import tempfile
import time
from importlib.metadata import version
from pathlib import Path

from . import interfaces, provers, reach, speed, subjects
from .measure import CASES, Bench, Broken, duration

USUAL = {
    "reach": reach.reach,
    "startup": speed.startup,
    "screen": speed.screen,
    "suite": speed.suite,
    "claims": interfaces.claims,
    "paper": interfaces.paper,
    "best": interfaces.best,
    **subjects.SECTIONS,
}
SECTIONS = USUAL | {"tenfold": interfaces.tenfold, "provers": provers.provers}


def case_file(text: str) -> Path:
    for path in (Path(text), CASES / f"{text}.jsonl"):
        if path.is_file():
            return path
    raise argparse.ArgumentTypeError(f"{text} is neither a file nor the name of one in tests/cases")


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("it must be at least 1")
    return int(text)


def read_options(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m tests.benchmarks",
        description=__doc__,
        epilog="sections:\n" + "\n".join(f"  {name:11} {section.__doc__}" for name, section in SECTIONS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("sections", nargs="*", metavar="SECTION", default=list(USUAL), help=f"default: {' '.join(USUAL)}")
    add("--cases", action="append", type=case_file, help="a case file or its name; repeatable (default: literature)")
    add("--timeout", type=float, default=5, help="seconds for each case and tool (default: 5)")
    add("--jobs", type=positive, default=2, help="cases at a time, and workers for `run` (default: 2)")
    add("--sample", type=int, default=60, help="cases of each file given to the peers; 0 for all (default: 60)")
    add(
        "--size",
        type=positive,
        default=20,
        help="claims or links in the small inputs; a subject gets a tenth (default: 20)",
    )
    add("--repeats", type=positive, default=7, help="runs behind each start-up time (default: 7)")
    add("--list-open", action="store_true", help="name the cases that proofcheck leaves open")
    options = parser.parse_args(words)
    if unknown := [name for name in options.sections if name not in SECTIONS]:
        parser.error(f"no section is called {unknown[0]}; choose from {', '.join(SECTIONS)}")
    options.cases = options.cases or [case_file("literature")]
    return options


def machine() -> str:
    listing = Path("/proc/cpuinfo")
    lines = listing.read_text().splitlines() if listing.exists() else []
    cpu = next((line.split(": ", 1)[1] for line in lines if line.startswith("model name")), platform.machine())
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    libraries = ", ".join(f"{name} {version(name)}" for name in ("python-flint", "sympy", "hypothesis", "mpmath"))
    return f"{cpu}, {cores} cores, {platform.system()}, Python {platform.python_version()}, {libraries}"


def show(block: str) -> None:
    print(block, end="\n\n", flush=True)


def main(words: list[str]) -> int:
    """The status is 1 if proofcheck gave a wrong answer or a command failed. A missed target is only shown."""
    options, status = vars(read_options(words)), 0
    show(f"`{shlex.join(['python', '-m', 'tests.benchmarks', *words])}` on {machine()}.")
    for name in options.pop("sections"):
        show(f"## {name.capitalize()}")
        start = time.perf_counter()
        with tempfile.TemporaryDirectory() as folder:
            bench = Bench(Path(folder), **options)
            try:
                for block in SECTIONS[name](bench):
                    show(block)
            except Broken as error:
                bench.fault(f"{name}: {error}")
                show("**This section failed.**")
        status |= bool(bench.faults)
        print(f"({name} took {duration(time.perf_counter() - start)})", file=sys.stderr)
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
