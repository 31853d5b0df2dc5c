"""The search on statements with vectors and unknown functions. Every proof is replayed."""

import json
import re
from pathlib import Path

import pytest

from proofcheck.kernel.replay import goals_of
from proofcheck.prove.tactics import general_prover
from proofcheck.prove.vectors.search import Search
from proofcheck.syntax import read_statement
from tests.prove.library import is_proved_without_lemmas

TESTS = Path(__file__).parents[2]
CASES = {c["id"]: c for c in map(json.loads, (TESTS / "cases/vectors.jsonl").read_text(encoding="utf-8").splitlines())}
OUT_OF_REACH = {
    *(
        "ball-projection",
        "fista-weights",
        "geometric-rate",
        "hlawka",
        "lipschitz-of-dot",
        "lipschitz-variance",
        "mean-cauchy-schwarz",
    ),
    *("minibatch", "pairwise-distances", "rate-exp", "sgd-rate", "vector-chebyshev"),
}


def sampled(truth, every):
    """Only a sample of them runs unless the slow tests are asked for."""
    names = [name for name, case in CASES.items() if case["truth"] == truth and name not in OUT_OF_REACH]
    return [pytest.param(name, marks=[pytest.mark.slow] * bool(k % every)) for k, name in enumerate(names)]


@pytest.mark.parametrize("name", sampled("true", 3))
def test_a_true_statement_is_proved(name):
    assert is_proved_without_lemmas(CASES[name]["statement"])


@pytest.mark.parametrize("name", sampled("false", 2))
def test_no_multipliers_prove_a_false_statement(name):
    (goal,) = goals_of(read_statement(CASES[name]["statement"]))
    prover = general_prover({}, 120, blind=True)
    prover.scalars.steps = 25  # a blind scalar search of a false goal has no other end
    assert Search(prover).prove(goal) is None


def test_the_examples_of_the_page_run():
    text = (TESTS.parent / "docs/vectors.md").read_text(encoding="utf-8")
    examples = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    assert examples and all("\nassert " in example for example in examples)
    exec("\n".join(examples), {"__name__": "examples"})
