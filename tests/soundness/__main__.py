"""Attack the kernel, and print what happened as a Markdown table. The exit status is 1 if a fault was found."""

import argparse
import platform
import resource
import subprocess
import sys
from collections import Counter, defaultdict

from . import mutants
from .sections import SECTIONS
from .trials import Tally, run


def read_options():
    parser = argparse.ArgumentParser(
        prog="python -m tests.soundness",
        description=__doc__,
        epilog="sections:\n" + "\n".join(f"  {name:18} {trial.__doc__}" for name, (trial, _) in SECTIONS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("sections", nargs="*", metavar="SECTION", help="those below, and mutants; default: all")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, help="trials in each section, in place of its full size")
    parser.add_argument("--first", type=int, default=0, help="start at this trial, to repeat a fault")
    options = parser.parse_args()
    if unknown := set(options.sections) - {*SECTIONS, "mutants"}:
        parser.error(f"no such section: {', '.join(sorted(unknown))}")
    return options


def run_mutants():
    """In a process of its own, which has not imported the real kernel."""
    done = subprocess.run([sys.executable, "-m", mutants.__name__], cwd=mutants.ROOT, stdout=subprocess.PIPE, text=True)
    lines, usage = done.stdout.splitlines(), resource.getrusage(resource.RUSAGE_CHILDREN)
    faults = [line for line in lines if line.startswith(("SURVIVED", "STALE"))]
    faults += ["it did not finish"] * bool(done.returncode)
    return Tally(Counter(line.split()[0] for line in lines), faults, usage.ru_utime + usage.ru_stime)


def print_rules(by_rule):
    if by_rule:
        print("\n| Rule | Accepted | Refused |\n|---|--:|--:|")
    for rule, counts in sorted(by_rule.items()):
        print(f"| `{rule}` | {counts.total() - counts['refused']:,} | {counts['refused']:,} |")


def main():
    options, failed, by_rule = read_options(), False, defaultdict(Counter)
    print(f"Seed {options.seed}, Python {platform.python_version()}, {platform.machine()}\n")
    print("| Section | Trials | Outcomes | Faults | CPU seconds |\n|---|--:|---|--:|--:|")
    for name in options.sections or [*SECTIONS, "mutants"]:
        if name == "mutants":
            tally = run_mutants()
        else:
            trial, size = SECTIONS[name]
            tally = run(trial, options.count or size, options.seed, options.first)
        outcomes = "; ".join(f"{count:,} {outcome}" for outcome, count in tally.outcomes.most_common())
        cells = f"`{name}`", f"{tally.outcomes.total():,}", outcomes, len(tally.faults), f"{tally.seconds:.0f}"
        print("|", " | ".join(map(str, cells)), "|", flush=True)
        sys.stderr.writelines(f"{name}, {fault}\n" for fault in tally.faults)
        failed |= bool(tally.faults)
        for rule, counts in tally.by_rule.items():
            by_rule[rule] += counts
    print_rules(by_rule)
    return int(failed)


raise SystemExit(main())
