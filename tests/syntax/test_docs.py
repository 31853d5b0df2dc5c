"""The examples on the pages about the language and for referees."""

import os
import re
import sys

import pytest

from proofcheck.kernel.language.printer import show
from proofcheck.syntax import ReadError, read_statement
from tests.command import ROOT
from tests.test_guide import BLOCK, follow

LANGUAGE = (ROOT / "docs/language.md").read_text(encoding="utf-8")


def table(heading):
    body = LANGUAGE.partition(f"| Typed | {heading} |\n|---|---|\n")[2].partition("\n\n")[0]
    return [re.fullmatch(r"\| `(.*)` \| `(.*)` \|", line).groups() for line in body.split("\n")]


@pytest.mark.parametrize("text", LANGUAGE.partition("```text\n")[2].partition("\n```")[0].split("\n"))
def test_the_strict_spelling_is_the_echo(text):
    assert show(read_statement(text)) == text


@pytest.mark.parametrize("typed, reading", table("Read as"))
def test_what_you_may_type(typed, reading):
    assert show(read_statement(typed)) == reading


@pytest.mark.parametrize("typed, message", table("Refused with"))
def test_what_is_refused(typed, message):
    with pytest.raises(ReadError, match=re.escape(message)):
        read_statement(typed)


def test_the_guide_for_referees(tmp_path):
    guide = (ROOT / "docs/referees.md").read_text(encoding="utf-8")
    (paper,) = (block for language, block in BLOCK.findall(guide) if language == "latex")
    (tmp_path / "paper.tex").write_text(paper, encoding="utf-8")
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    assert follow(guide, tmp_path, {"PATH": path, "PYTHONPATH": str(ROOT)}) == guide.count("\n$ ")
