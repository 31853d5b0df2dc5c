"""The benchmark runs, and counts what it should. Nothing here is timed."""

import json

from tests.benchmarks import provers, reach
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


def test_provers_are_counted_by_source_and_compared_where_both_are_right(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(provers, "installed", lambda: {"proofcheck": "proofcheck", "Peer": "peer"})
    cases = [
        {"id": "both", "statement": "x^2 >= 0", "truth": "true", "set": "first"},
        {"id": "ours", "statement": "x^2 >= 1", "truth": "false", "set": "first"},
        {"id": "mistaken", "statement": "x^2 > 0", "truth": "false", "set": "second"},
    ]
    (path := tmp_path / "tiny.jsonl").write_text("\n".join(map(json.dumps, cases)))
    ours, theirs = provers.ask, {"both": "proved", "ours": "unproved", "mistaken": "proved"}

    def ask(bench, tool, case):
        verdict = theirs[case["id"]] if tool == "peer" else ours(bench, tool, case).verdict
        return reach.Answer(case, verdict, 0.4 if tool == "peer" else 0.1)

    monkeypatch.setattr(provers, "ask", ask)
    assert main(["provers", "--cases", str(path), "--timeout", "60", "--jobs", "1"]) == 0

    printed = capsys.readouterr().out
    assert "| Tool | first (2) | second (1) | All (3) | Wrong |" in printed
    assert "| proofcheck | 2 | 1 | 3 (100.0%) | 0 |" in printed and "| Peer | 1 | 0 | 1 (33.3%) | 1 |" in printed
    assert "| Peer | 1 | 0.100 s | 0.400 s | 0.25 |" in printed


def test_a_subject_goes_through_each_interface(capsys):
    assert main(["analysis", "--size", "1", "--jobs", "1"]) == 0

    printed = capsys.readouterr().out
    for row in ("Interface | 1 claims | 10 claims", "`run FILE.claims`", "`check()` in Python", "pytest"):
        assert f"| {row} |" in printed
