"""The command line: its arguments, and how errors and signals end it. The commands are in `commands`."""

import argparse
import gc
import os
import re
import signal
import sys
from collections.abc import Callable
from typing import Any

from proofcheck import __version__

_OPTION = re.compile(r"-h$|--$|--[a-z][a-z-]+(=|$)")
_STATUSES = """exit status: 0 all pass; 1 a claim fails; 2 unreadable input or usage; 3 nothing worse than unproved or
skipped; 4 a certificate is rejected, or an internal fault"""


def main() -> int:
    # A leading space tells argparse that a statement such as -x^2<=0 is no option.
    words = [f" {word}" if word[:1] == "-" and not _OPTION.match(word) else word for word in sys.argv[1:]]
    arguments = _parser().parse_args(words)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))  # so that the workers are stopped too
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    gc.set_threshold(50_000)  # terms and polynomials make many objects and few cycles
    gc.disable()  # until the command's modules are loaded, none of which is garbage
    try:
        from .commands import perform

        return perform(arguments)
    except KeyboardInterrupt:
        print("proofcheck: interrupted", file=sys.stderr)
        return 128 + signal.SIGINT
    except BrokenPipeError:  # the reader has seen enough, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    finally:
        gc.freeze()  # spares a last collection at exit


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "proofcheck", description="Prove, refute and certify the steps of mathematical proofs.", epilog=_STATUSES
    )
    parser.add_argument("--version", action="version", version=f"proofcheck {__version__}")
    _add_shared(parser)
    parser.set_defaults(json=False, timeout=None, jobs=None, seed=0)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, purpose: str) -> Callable[..., Any]:
        sub = commands.add_parser(name, help=purpose, description=purpose, epilog=_STATUSES)
        _add_shared(sub)
        return sub.add_argument

    add = command("run", "check the claims in .py, .claims and .tex files, and write their certificates")
    add("files", nargs="*", metavar="FILE", help="with none, the built-in suite")
    add("--only", action="append", metavar="GLOB", help="only the claims with such a name, and their lemmas")
    add("--out", default="certificates", metavar="DIR", help="the folder for the certificates (%(default)s)")
    add("--fresh", action="store_true", help="search and attack anew, even where a certificate still replays")
    add("--verbose", action="store_true", help="print every row, before the main results and the failures")
    add("--side", metavar="FILE", help="directives for a paper (PAPER.proofcheck, if it exists)")
    add("--root", metavar="DIR", help="let a paper read files anywhere under this folder (the paper's own)")

    add = command("check", "prove or refute one statement, link by link")
    add("statement", type=str.strip, metavar="STATEMENT", help='such as "ln(x) <= x - 1 for x > 0"')
    add("--out", metavar="DIR", help="write its certificate into this folder")

    add = command("best", "find the best value of a constant, and certify it from both sides")
    add("name", type=str.strip, metavar="NAME", help="the constant, such as C")
    add("statement", type=str.strip, metavar="STATEMENT", help='such as "ln(x) <= C*x for x > 0"')
    add("--digits", type=_between(int, 1, 100), default=12, metavar="N", help="of the bracket (%(default)s)")
    add("--out", metavar="DIR", help="write the certificates into this folder")

    add = command("verify", "replay certificates, with no search")
    add("paths", nargs="+", metavar="PATH", help="a certificate, or a folder of them")

    add = command("explain", "show a proof in words and formulas, or what an unproved claim lacks")
    add("claim", type=str.strip, metavar="NAME|CERTIFICATE", help="a claim's name, its certificate, or a statement")
    add("--from", dest="folder", default="certificates", metavar="DIR", help="where NAME is looked for (%(default)s)")

    add = command("report", "replay certificates, and write a page for reviewers or an appendix for the paper")
    add("folder", metavar="DIR", help="the certificates")
    add("--html", metavar="FILE", help="one self-contained page")
    add("--latex", metavar="FILE", help="a section that compiles alone, or inside a paper")
    add("--title", default="Machine-checked claims", metavar="TEXT", help="its heading (%(default)s)")
    return parser


def _add_shared(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("shared options", argument_default=argparse.SUPPRESS).add_argument
    add("--json", action="store_true", help="print one JSON object for each claim, and nothing else")
    add("--timeout", type=_between(float, 0.001, 10**6), metavar="SECONDS", help="for each claim (10; a Claim: 120)")
    add("--jobs", type=_between(int, 1, 1024), metavar="N", help="worker processes (one for each core)")
    add("--seed", type=_between(int, 0, 2**63 - 1), metavar="N", help="of the search for counterexamples (0)")


def _between(kind: Callable[[str], float], least: float, most: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not least <= (value := kind(text)) <= most:
            raise argparse.ArgumentTypeError(f"{text.strip()} is not between {least} and {most}")
        return value

    return number
