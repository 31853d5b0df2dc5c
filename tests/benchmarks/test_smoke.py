"""The benchmark runs, and counts what it should. Nothing here is timed."""

import json

from tests.benchmarks import reach
from tests.benchmarks.__main__ import main


def test_counts_right_and_wrong_answers(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(reach, "peers", lambda: {"Plain": "plain"})
    cases = [
        {"id": "false", "statement": "x^2 >= x for 0 <= x <= 1", "truth": "false"},
        {"id": "mislabelled", "statement": "x^2 > 1 for 0 <= x <= 1", "truth": "true"},
    ]
    (path := tmp_path / "tiny.jsonl").write_text("\n".join(map(json.dumps, cases)))

    assert main(["reach", "--cases", str(path), "--timeout", "60", "--jobs", "1"]) == 1

    printed = capsys.readouterr()
    for row in ("**All**", "proofcheck", "Plain"):
        assert f"| {row} | 0 of 1 (0.0%) | 1 of 1 (100.0%) | 1 |" in printed.out
    assert "mislabelled is labelled true: refuted" in printed.err


def test_a_subject_goes_through_each_interface(capsys):
    assert main(["analysis", "--size", "1", "--jobs", "1"]) == 0

    printed = capsys.readouterr().out
    for row in ("Interface | 1 claims | 10 claims", "`run FILE.claims`", "`check()` in Python", "pytest"):
        assert f"| {row} |" in printed
