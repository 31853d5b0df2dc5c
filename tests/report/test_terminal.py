"""The table, the summary, and an author's text staying text."""

import contextlib
import os
import subprocess
import sys

import pytest

from proofcheck.claims.result import Result, exit_status
from proofcheck.report.terminal import Terminal
from tests.command import COMMAND, environment

HOSTILE = "<script>\\input{x} 100% [bold]../\x1b[2J\x07\r\x9b\u202e"


def results(*verdicts):
    """Those written with a ! are expected."""
    return [
        Result(name=f"c{n}", verdict=verdict.strip("!"), expect=verdict.strip("!") if "!" in verdict else "proved")
        for n, verdict in enumerate(verdicts)
    ]


@pytest.mark.parametrize(
    ("verdicts", "status", "summary"),
    [
        ("proved refuted!", 0, "2 claims: 1 proved, 1 refuted as expected\nAll passed."),
        ("proved skipped", 3, "Nothing fails, but not everything was checked: 1 skipped."),
        ("skipped", 3, "Nothing was checked."),
        ("", 3, "Nothing was checked."),
        ("proved unproved", 3, "FAILED:    c1"),
        ("unproved refuted refuted!", 1, "2 refuted (1 expected), 1 unproved\nFAILED:    c0, c1"),
        ("refuted error", 2, "c0, c1"),
        ("error fault", 4, "c0, c1"),
        ("proved rejected", 4, "c1"),
    ],
)
def test_status_and_summary(verdicts, status, summary):
    assert exit_status(results(*verdicts.split())) == status
    assert Terminal().summary(results(*verdicts.split())).endswith(summary)


def test_the_expected_verdict_stands_beside_the_result():
    erratum = Result(
        name="slip", text="x > 0", verdict="refuted", expect="refuted", witness={"x": "0"}, correction="fix"
    )
    assert [line.split() for line in Terminal().row(erratum).splitlines()] == [
        ["pass", "refuted", "refuted", "slip:", "x", ">", "0"],
        ["false", "at", "x", "=", "0"],
        ["its", "author's", "correction", "is", "fix"],
    ]


def test_a_long_statement_is_wrapped_and_never_cut():
    text = " + ".join(f"x{n}" for n in range(60)) + " > 0"
    lines = Terminal(width=80).row(Result(name="long", text=text, verdict="proved")).splitlines()
    assert max(map(len, lines)) <= 80 and " ".join(" ".join(lines).split()).endswith(text)


def test_hostile_text_stays_text():
    fields = dict.fromkeys(["text", "file", "reason", "correction", "open_goal"], HOSTILE)
    result = Result(name=HOSTILE + "\npass", verdict="unproved", witness={HOSTILE: HOSTILE}, **fields)
    for output in (Terminal().row(result), Terminal().statement(result), Terminal().summary([result])):
        assert output.replace("\n", "").isprintable() and "\npass" not in output
        assert "<script>\\input{x} 100% [bold]../\\x1b[2J" in output


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_on_a_terminal_there_is_colour_and_a_progress_bar(tmp_path):
    (tmp_path / "one.claims").write_text("square: x^2 >= 0")
    ours, theirs = os.openpty()
    variables, seen = environment(TERM="xterm", NO_COLOR=""), b""
    with subprocess.Popen([*COMMAND, "run", "one.claims"], cwd=tmp_path, env=variables, stdout=theirs, stderr=theirs):
        os.close(theirs)
        with contextlib.suppress(OSError):
            while chunk := os.read(ours, 4096):
                seen += chunk
    os.close(ours)
    assert b"0/1" in seen and b"\x1b[32mAll passed." in seen
