"""The automatic search on statements about random variables, with no library."""

import re
from pathlib import Path

import pytest

from proofcheck.kernel.replay import check_proof, goals_of
from proofcheck.prove.search import prove
from proofcheck.syntax import read_statement

HERE = Path(__file__).parent


def cases(name, every):
    """Lines of the form `name: statement`. Only a sample of them runs unless the slow tests are asked for."""
    lines = (HERE / name).read_text(encoding="utf-8").splitlines()
    rows = [line.split(": ", 1) for line in lines if line and not line.startswith("#")]
    return [
        pytest.param(text, id=name, marks=[pytest.mark.slow] * bool(k % every)) for k, (name, text) in enumerate(rows)
    ]


@pytest.mark.parametrize("text", cases("true.txt", 4))
def test_a_true_statement_is_proved(text):
    statement = read_statement(text)
    proof = prove(statement, seconds=120).proof
    assert proof is not None
    assert check_proof(goals_of(statement), proof, {}).uses == frozenset()


@pytest.mark.parametrize("text", cases("false.txt", 3))
def test_the_blind_search_proves_no_false_statement(text):
    assert prove(read_statement(text), seconds=0.5, blind=True).proof is None


def test_the_examples_of_the_manual_run():
    text = (HERE.parents[2] / "docs" / "probability.md").read_text(encoding="utf-8")
    examples = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    assert examples and all("\nassert " in example for example in examples)
    exec("\n".join(examples), {"__name__": "examples"})
