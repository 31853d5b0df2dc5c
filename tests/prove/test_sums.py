"""The automatic search on statements with sums."""

import json
from pathlib import Path

import pytest

from proofcheck.claims.claim import exact_point
from proofcheck.kernel.points import judge
from proofcheck.prove.search import prove
from proofcheck.syntax import read_statement
from tests.prove.library import is_proved_without_lemmas

FILES = [Path(__file__).parents[1] / "cases" / name for name in ("sums.jsonl", "more_sums.jsonl")]
CASES = {case["id"]: case for file in FILES for case in map(json.loads, file.read_text(encoding="utf-8").splitlines())}

OUT_OF_REACH = {"alternating", "basel", "confidence-levels", "pinsker-all-alphabets"}
SLOW = {"bounded-rewards", "kl-below-log-chi-square", "log-over-t", "log-potential", "triangle-swap"}  # benchmarked


def sampled(truth, every):
    """Each case with this label. Only a sample of them runs unless the slow tests are asked for."""
    names = [name for name, case in CASES.items() if case["truth"] == truth and name not in OUT_OF_REACH | SLOW]
    return [pytest.param(name, marks=[pytest.mark.slow] * bool(k % every)) for k, name in enumerate(names)]


@pytest.mark.parametrize("name", sampled("true", 4))
def test_a_true_statement_is_proved(name):
    assert is_proved_without_lemmas(CASES[name]["statement"])


@pytest.mark.parametrize("name", sampled("false", 8))
def test_the_blind_search_proves_no_false_statement(name):
    statement = read_statement(CASES[name]["statement"])
    assert judge(statement, exact_point(CASES[name]["witness"])).outcome == "violated"
    assert prove(statement, seconds=0.5, blind=True).proof is None
