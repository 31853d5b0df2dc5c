"""A quick slice of the campaign, and checks that the campaign can fail."""

import subprocess
import sys

import pytest

from proofcheck.kernel import replay
from proofcheck.kernel.algebra.intervals import _TOTAL, add
from proofcheck.kernel.language.terms import relation, variable
from proofcheck.kernel.rules import logic, series
from proofcheck.kernel.translation import outcomes
from proofcheck.kernel.translation.core import core_of
from proofcheck.prove.search import prove
from proofcheck.syntax import read_statement
from tests.soundness import calculus, mutants, statements
from tests.soundness.sections import SECTIONS
from tests.soundness.steps import MAKERS
from tests.soundness.trials import run

WRONG = statements.labelled(statements.SCALAR_FILES + statements.SUM_FILES, "false", "undefined")
SEARCHING = ("spoiled_statement", "spoiled_sum", "random_statement", "forgery", "spoiled_model", "random_model")


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * (name in SEARCHING)) for name in SECTIONS]
)
def test_a_slice_finds_no_fault(name):
    trial, size = SECTIONS[name]
    tally = run(trial, count := max(size // 200, 5))
    assert tally.faults == []
    assert tally.outcomes["refused"] < count


@pytest.mark.slow
@pytest.mark.parametrize("case", WRONG, ids=[case["id"] for case in WRONG])
def test_the_blind_search_proves_no_false_or_undefined_case(case):
    assert prove(read_statement(case["statement"]), seconds=0.5, blind=True, steps=5).proof is None


def test_every_rule_is_applied_at_random():
    assert {*MAKERS, *calculus.MAKERS} == {*replay.RULES, *replay.LEMMA_RULES} - {"extend"}  # no oracle has infinities


def test_a_rule_of_analysis_that_asks_too_little_is_found(monkeypatch):
    monkeypatch.setitem(replay.RULES, "terms_vanish", lambda goal, term: series.terms_vanish(goal, term)[1:])
    monkeypatch.setattr(calculus, "MAKERS", {"terms_vanish": calculus.MAKERS["terms_vanish"]})
    assert run(calculus.analysis_step, 30).faults


def test_a_fact_that_is_wrongly_granted_is_found(monkeypatch):
    monkeypatch.setattr(outcomes, "facts_of_filtration", lambda _: [relation(variable("c"), ">", 0)])
    core_of.cache_clear()
    faults = run(SECTIONS["granted"][0], 10).faults
    core_of.cache_clear()
    assert faults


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
