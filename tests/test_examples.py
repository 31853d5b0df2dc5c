"""The worked papers in docs/examples."""

import runpy

import pytest

from proofcheck import check
from tests.command import ROOT, proofcheck, rows

EXAMPLES = ROOT / "docs" / "examples"
THEOREMS = ["hedge-regret", "exp3-regret", "ucb-regret", "sgd-rate", "two-point-lower-bound"]
pytestmark = pytest.mark.slow


def test_the_five_theorems_are_proved_with_no_assumption(tmp_path):
    done = proofcheck("run", *sorted(EXAMPLES.glob("*.py")), "--json", "--out", tmp_path, cwd=tmp_path)
    found = rows(done)
    assert done.returncode == 0, [name for name, row in found.items() if row["verdict"] != "proved"]
    assert {name: found[name]["verdict"] for name in THEOREMS if name in found} == dict.fromkeys(THEOREMS, "proved")
    assert not any(row["assumptions"] for row in found.values())


@pytest.mark.parametrize(
    ("file", "claim", "right", "wrong", "label"),
    [
        ("hedge.py", "regret", '"<= ln(N)/eta + eta*T/8"', '"<= ln(N)/(8*eta) + eta*T/8"', "step 1"),
        ("exp3.py", "regret", "E(g[t, i]) <= l[t, i])", "E(g[t, i]) <= l[t, i]/2)", "fact 2"),
        ("ucb.py", "ucb_regret", "mu[best]) <= 1/t^4", "mu[best]) <= 1/(2*t^4)", "fact 1"),
        ("sgd.py", "sgd_linear_regret", '"<= D^2/(2*eta) +', '"<= D^2/(4*eta) +', "step 3"),
        ("two_point.py", "two_point_lower_bound", '">= exp(-n*KL)/4"', '">= 3*exp(-n*KL)/4"', "step 2"),
    ],
)
def test_a_wrong_constant_is_named_with_a_counterexample(tmp_path, monkeypatch, file, claim, right, wrong, label):
    text = (EXAMPLES / file).read_text(encoding="utf-8")
    assert text.count(right) == 1
    (tmp_path / file).write_text(text.replace(right, wrong), encoding="utf-8")
    monkeypatch.syspath_prepend(EXAMPLES)  # one paper may import another
    result = check(runpy.run_path(str(tmp_path / file))[claim], timeout=120)
    assert result.verdict == "unproved" and result.reason.startswith(f"{label} is wrong")
    step = result.as_json()["failed_step"]
    assert step["label"] == label and step["witness"]
    assert 0 <= text[: text.index(right)].count("\n") + 1 - step["line"] <= 2
