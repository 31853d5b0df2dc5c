"""Short papers from the text to the verdicts, many of them with a trap."""

import re
from pathlib import Path

import pytest

from proofcheck.engine.items import RowClaim
from proofcheck.engine.links.examination import examine_link
from proofcheck.engine.runner import built_in_lemmas
from proofcheck.engine.settings import Settings

_, *PARTS = re.split(r"(?m)^== (.*)\n", Path(__file__).with_name("papers.txt").read_text(encoding="utf-8"))
SETTLED, FLAGGED = {"proved", "conditional"}, {"refuted", "undefined", "suspect"}
ALLOWED = {"settled": SETTLED, "flagged": FLAGGED, "spared": SETTLED | {"skipped"}, "doubted": FLAGGED | {"skipped"}}


def verdict(row):
    if not row.statement:
        return "error" if row.error else "skipped"
    return examine_link(RowClaim(row, Path("p.tex")), [], Settings(library=built_in_lemmas), False).verdict


@pytest.mark.parametrize("paper", PARTS[1::2], ids=PARTS[::2])
def test_each_link_gets_what_its_comment_says(read, paper):
    rows, lines = read(paper), paper.splitlines()
    assert {row.line for row in rows} == {number for number, line in enumerate(lines, 1) if " % " in line}
    for row in rows:
        assert verdict(row) in ALLOWED[lines[row.line - 1].rpartition(" % ")[2]], row.text
