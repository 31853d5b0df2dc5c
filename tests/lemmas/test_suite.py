"""certificates/ is the output of the built-in suite. `proofcheck run` renews that folder."""

import shutil

import pytest

from proofcheck.lemmas import suite
from tests.command import ROOT, files, proofcheck, rows

FOLDER = ROOT / "certificates"
PASSING = {claim.name: "pass" for claim in suite()}


def results(done):
    return {name: row["result"] for name, row in rows(done).items()}


def test_the_folder_has_each_claim_and_nothing_else_and_replays():
    assert results(proofcheck("verify", "--json", FOLDER)) == PASSING


def test_a_run_needs_no_search_and_changes_no_byte(tmp_path, stop_searching):
    stop_searching()
    copy = shutil.copytree(FOLDER, tmp_path / "certificates")
    assert results(proofcheck("run", "--json", "--out", copy)) == PASSING
    assert files(copy) == files(FOLDER)


@pytest.mark.slow
def test_a_fresh_run_finds_every_verdict_again(tmp_path):
    assert results(proofcheck("run", "--json", "--timeout", 600, "--out", tmp_path)) == PASSING
