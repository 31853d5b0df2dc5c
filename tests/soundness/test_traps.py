"""Statements on which reasoning that is right for finite models goes wrong. "Unproved" is always allowed."""

from pathlib import Path

import pytest

from proofcheck import check
from proofcheck.kernel.language.terms import FALSE
from proofcheck.kernel.replay import goals_of
from proofcheck.syntax import ReadError, read_statement

LINES = Path(__file__).with_name("traps.txt").read_text("utf-8").splitlines()
TRAPS = [line.split(": ", 1) for line in LINES if line[:1] not in ("", "#")]
RIGHT = {"true": ["proved"], "false": ["refuted"], "undefined": ["undefined"], "unclaimed": []}
TOO_MANY_NULL_SETS = "uncountably many"


@pytest.mark.slow
@pytest.mark.parametrize("truth, text", TRAPS)
def test_a_trap_gets_no_wrong_verdict(truth, text):
    try:
        read_statement(text)
    except ReadError as refusal:
        assert TOO_MANY_NULL_SETS in refusal.reason
    else:
        assert check(text, timeout=1).verdict in ("unproved", *RIGHT[truth])


def test_an_infinite_mean_in_the_claim_does_not_make_the_conditions_contradictory():
    infinite, finite = (read_statement(f"E({f}) <= 5 for X random, X ~ Exponential(1)") for f in ("exp(X)", "X"))
    assert goals_of(infinite, "vacuous") == goals_of(finite, "vacuous")
    assert goals_of(infinite, "vacuous")[0].conclusion is FALSE
