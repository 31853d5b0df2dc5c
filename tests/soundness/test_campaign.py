"""A quick slice of the campaign, and checks that the campaign can fail."""

import subprocess
import sys

import pytest

from proofcheck.kernel import replay
from proofcheck.kernel.algebra.intervals import _TOTAL, add
from proofcheck.kernel.rules import logic
from proofcheck.prove.search import prove
from proofcheck.syntax import read_statement
from tests.soundness import mutants, statements
from tests.soundness.sections import SECTIONS
from tests.soundness.steps import MAKERS
from tests.soundness.trials import run

WRONG = statements.labelled(statements.SCALAR_FILES + statements.SUM_FILES, "false", "undefined")
# The oracle has no infinite values, intervals, series or limits.
BEYOND_THE_ORACLE = {"extend"} | {
    *("expansion", "continuous", "both_sides", "subsequence", "comparison", "difference_quotient", "differentiate"),
    *("null_interval", "split_interval", "integrable", "antiderivative", "substitution", "quadrature"),
    *("partial_sums", "series_tail", "series_shift", "series_telescope", "convergent", "terms_vanish"),
    *("integral_test", "classical", "gamma_identity"),
}
SEARCHING = ("spoiled_statement", "spoiled_sum", "random_statement", "forgery")


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * (name in SEARCHING)) for name in SECTIONS]
)
def test_a_slice_finds_no_fault(name):
    trial, size = SECTIONS[name]
    tally = run(trial, size // 200)
    assert tally.faults == []
    assert tally.outcomes["refused"] < size // 200


@pytest.mark.slow
@pytest.mark.parametrize("case", WRONG, ids=[case["id"] for case in WRONG])
def test_the_blind_search_proves_no_false_or_undefined_case(case):
    assert prove(read_statement(case["statement"]), seconds=0.5, blind=True, steps=5).proof is None


def test_every_rule_is_applied_at_random():
    assert MAKERS.keys() == {*replay.RULES, *replay.LEMMA_RULES} - BEYOND_THE_ORACLE


def test_the_page_names_the_rules_that_are_not():
    page = (mutants.ROOT / "docs" / "soundness.md").read_text("utf-8")
    assert not [rule for rule in BEYOND_THE_ORACLE if f"`{rule}`" not in page]


def test_a_wrong_enclosure_is_found(monkeypatch):
    monkeypatch.setitem(_TOTAL, "sub", add)
    assert run(SECTIONS["enclosure"][0], 100).faults


def test_a_wrong_rule_is_found(monkeypatch):
    monkeypatch.setitem(replay.RULES, "have", lambda goal, fact: logic.have(goal, fact)[1:])
    assert run(SECTIONS["rule_application"][0], 200).faults


@pytest.mark.slow
def test_a_kernel_that_accepts_anything_is_found_by_forgeries(monkeypatch):
    monkeypatch.setattr(replay, "check_proof", lambda _, __, lemmas: frozenset(lemmas))
    assert run(SECTIONS["forgery"][0], 40, seed=1).faults


@pytest.mark.slow
def test_mutants_die():
    words = [sys.executable, "-m", mutants.__name__, "logic.weaken"]
    lines = subprocess.run(words, cwd=mutants.ROOT, capture_output=True, text=True, check=True).stdout.splitlines()
    assert lines and all(line.startswith("killed") for line in lines)
