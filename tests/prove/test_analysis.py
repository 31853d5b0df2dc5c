"""Textbook facts about integrals, series, limits and derivatives, from `analysis.txt`."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from proofcheck import Claim
from proofcheck.engine.examination import examine
from proofcheck.engine.settings import Settings
from proofcheck.kernel.language.terms import Statement, relation
from proofcheck.kernel.replay import check_proof, goals_of
from proofcheck.prove.search import prove
from proofcheck.syntax import read_statement


def _sections():
    """Each starts at a line `# name`."""
    _, *parts = re.split(r"^# (.*)\n", Path(__file__).with_name("analysis.txt").read_text(), flags=re.MULTILINE)
    return {name: lines.strip().splitlines() for name, lines in zip(parts[::2], parts[1::2])}


CASES = _sections()


@pytest.mark.parametrize("text", [*CASES["closed forms"], *CASES["bounds"], *CASES["contradictions"]])
def test_the_search_finds_a_proof_that_replays(text):
    statement = read_statement(text)
    proof = prove(statement, seconds=120).proof
    assert proof is not None
    assert check_proof(goals_of(statement), proof, {}).roots


@pytest.mark.parametrize("text", [text for text in CASES["closed forms"] if " == " in text][::10])
def test_a_value_that_is_slightly_off_is_not_proved(text):
    statement = read_statement(text)
    left, right = statement.claim.sides
    off = Statement(relation(left, "==", right + read_statement("10^(-9) > 0").claim.left), statement.conditions)
    assert prove(off, seconds=120, steps=40).proof is None


@pytest.mark.parametrize(
    ("verdict", "text"), [(verdict, text) for verdict in ("proved", "refuted", "undefined") for text in CASES[verdict]]
)
def test_the_verdict(verdict, text):
    assert examine(Claim("case", text), {}, Settings(120)).verdict == verdict


def test_a_moment_of_the_normal_law_does_not_load_sympy():
    program = (
        "import sys; from proofcheck.prove.search import prove; from proofcheck.syntax import read_statement as read;"
        "assert prove(read('integral(x in (-oo, oo), x^2*exp(-x^2/2)) == sqrt(2*pi)'), seconds=120).proof;"
        "assert 'sympy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
