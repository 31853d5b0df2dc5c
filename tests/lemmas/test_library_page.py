"""docs/library.md states each theorem as its claim does, and leaves none out."""

import re
from dataclasses import replace

import pytest

from proofcheck.kernel.translation.core import core_of
from proofcheck.lemmas import suite
from tests.command import ROOT

PAGE = (ROOT / "docs" / "library.md").read_text(encoding="utf-8")
SUITE = {claim.name: claim for claim in suite()}
ROWS = [re.findall("`(.*?)`", line.replace("\\|", "|")) for line in PAGE.splitlines() if line.startswith("| `")]
SHORT = dict(row for row in ROWS if len(row) == 2)
THEOREMS = {row[0]: f"{row[1]} for {row[2]}" for row in ROWS if len(row) == 3}


def in_full(text):
    return re.sub(r"\b[A-Z]{3,}\b", lambda word: in_full(SHORT[word[0]]), text)


@pytest.mark.parametrize("name", THEOREMS)
def test_a_row_says_what_its_claim_says(name):
    claim = SUITE[name]
    assert core_of(replace(claim, text=in_full(THEOREMS[name])).statement) == core_of(claim.statement)
    assert claim.expected == "proved"


def test_the_definitions_are_those_of_the_claims():
    used = {
        text
        for name, statement in THEOREMS.items()
        for text in SUITE[name].let
        if re.match(r"\w+", text)[0] in re.findall(r"\w+", in_full(statement))
    }
    assert used and all(f"`{text}`" in PAGE for text in used)


def test_every_claim_of_the_library_is_listed_or_is_a_step_of_another():
    library = [claim for claim in SUITE.values() if claim.origin.module.startswith("proofcheck.lemmas.probability.")]
    steps = {used.name for claim in library for used in claim.uses}
    assert {claim.name for claim in library} - steps - THEOREMS.keys() == set()


def test_the_example_runs():
    (example,) = re.findall("```python\n(.*?)```", PAGE, re.DOTALL)
    exec(example, {})
