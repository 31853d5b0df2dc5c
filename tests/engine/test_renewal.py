"""A certificate that still replays is kept."""

import json
import os
import sys
import time

import pytest

from proofcheck import Assumption, Claim, Step, check, verify
from proofcheck.engine import examination, inquiry, renewal
from proofcheck.engine.settings import Settings
from tests.command import certificates, files, proofcheck, rows

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only a forked worker sees what a test has patched")


def chain(constant=1):
    base = Claim("base", f"ln(x) <= x - {constant} for x > 0")
    middle = Claim("middle", "ln(2*y) <= 2*y for y > 0", [Step("<= 2*y - 1/2", using=base.at(x="2*y"))])
    return Claim("top", "ln(6*z) <= 6*z for z > 0", using=middle.at(y="3*z"))


@pytest.mark.parametrize("options", [{}, {"fresh": True}, {"seed": 5}], ids=str)
def test_a_slow_machine_cannot_undo_a_proof(tmp_path, options, stop_searching):
    check(chain(), out=tmp_path, jobs=1)
    stop_searching()
    before = files(tmp_path)
    result = check(chain(), out=tmp_path, jobs=1, timeout=0.001, **options)
    assert (result.verdict, result.kept, files(tmp_path)) == ("proved", True, before)


@pytest.mark.parametrize("options", [{"fresh": True}, {"seed": 5}], ids=str)
def test_a_new_search_on_request(tmp_path, options):
    check(Claim("one", "x^2 >= 0"), out=tmp_path)
    assert not check(Claim("one", "x^2 >= 0"), out=tmp_path, **options).kept
    assert verify(tmp_path)[0].falsification["seed"] == options.get("seed", 0)


def test_a_file_that_says_the_same_is_not_rewritten_whatever_its_line_endings(tmp_path):
    (tmp_path / "a.claims").write_text("one: x^2 >= 0\ntwo: x >\n")
    proofcheck("run", "a.claims", cwd=tmp_path)
    for path in (tmp_path / "certificates").iterdir():
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    before = files(tmp_path / "certificates")
    for words in ([], ["--fresh"]):
        proofcheck("run", "a.claims", *words, cwd=tmp_path)
        assert files(tmp_path / "certificates") == before


def test_a_row_that_only_moves_keeps_its_proof(tmp_path, stop_searching):
    (tmp_path / "a.claims").write_text("exp(x) >= 1 + x\nx^2 >= x\n")
    proofcheck("run", "a.claims", cwd=tmp_path)
    (tmp_path / "a.claims").write_text("\nexp(x) >= 1 + x\nx^2 >= x\n")
    stop_searching()
    proofcheck("run", "a.claims", "--only", "a-2", cwd=tmp_path)
    done = proofcheck("run", "--json", "a.claims", cwd=tmp_path)
    assert [(row["line"], row["verdict"]) for row in rows(done).values()] == [(2, "proved"), (3, "refuted")]
    assert sorted(certificates(tmp_path / "certificates")) == ["a-2.json", "a-3.json"]


def test_the_claims_above_an_edited_lemma_are_replayed_and_get_new_digests(tmp_path):
    first = check(chain(), out=tmp_path, jobs=1)
    second = check(chain("1/2"), out=tmp_path, jobs=1)
    assert second.kept and second.digest != first.digest
    assert {result.verdict for result in verify(tmp_path)} == {"proved"}


def test_proofs_outlast_a_lemma_that_is_wrong_for_a_while(tmp_path):
    check(chain(), out=tmp_path, jobs=1)
    before = files(tmp_path)
    assert check(chain(2), out=tmp_path, jobs=1).verdict == "unproved"
    assert [result.verdict for result in verify(tmp_path)] == ["refuted", "unproved", "unproved"]
    assert check(chain(), out=tmp_path, jobs=1).kept
    assert certificates(tmp_path).keys() == before.keys() == files(tmp_path).keys()


def test_an_edited_step_or_witness_is_checked_again(tmp_path):
    assert check(Claim("one", "x^2 + 2 >= 0", Step(">= 1")), out=tmp_path).verdict == "proved"
    assert check(Claim("one", "x^2 + 2 >= 0", Step(">= 3")), out=tmp_path).verdict == "unproved"
    for value, verdict in ((-1, "refuted"), (1, "unproved")):
        slip = Claim("slip", "x > 0", expect="refuted", witness=lambda value=value: {"x": value})
        assert check(slip, out=tmp_path).verdict == verdict


def test_an_assumptions_instances_are_always_tried_again(tmp_path):
    for value, verdict in ((1, "conditional"), (0, "unproved")):
        model = Assumption("model", "a >= 1", reason="by design", fixed="a", instances=lambda a=value: [{"a": a}])
        assert check(Claim("one", "2*a >= 2", using=model), out=tmp_path, jobs=1).verdict == verdict


@pytest.mark.parametrize(
    "fields",
    [
        {"proof": [["links", [], []]]},
        {"steps": [{"label": "step 1", "statement": "1 == 2", "tree": [["chain ==", "1", "2"]]}]},
    ],
    ids=["proof", "step"],
)
def test_a_certificate_that_does_not_replay_is_replaced(tmp_path, fields):
    claim, path = Claim("one", "x^2 >= 0"), tmp_path / "one.json"
    check(claim, out=tmp_path)
    before = files(tmp_path)
    path.write_text(json.dumps(json.loads(path.read_text()) | fields))
    assert not check(claim, out=tmp_path).kept and files(tmp_path) == before


def test_a_search_that_found_nothing_is_repeated_only_with_more_time(tmp_path, monkeypatch, stop_searching):
    stop_searching()
    assert "time ran out" in check(claim := Claim("one", "x^2 >= 0"), out=tmp_path, timeout=30).reason
    monkeypatch.undo()
    assert check(claim, out=tmp_path, timeout=30).verdict == "unproved"
    assert check(claim, out=tmp_path, timeout=60).verdict == "proved"


@pytest.mark.parametrize("derivation", [(), Step(">= 1 + x + x^2/2 + x^3/6")], ids=["search", "derivation"])
def test_when_time_ran_out_it_says_so(derivation):
    claim = Claim("one", "exp(x) >= 1 + x + x^2/2 + x^3/6", derivation)
    assert examination.examine(claim, {}, Settings(seconds=0)).reason.endswith("before time ran out")


def test_a_search_whose_worker_was_killed_is_repeated(tmp_path, monkeypatch):
    monkeypatch.setattr(inquiry.Inquiry, "gather", lambda _: os._exit(1))
    assert "killed" in check(claim := Claim("one", "x^2 >= 0"), out=tmp_path).reason
    monkeypatch.undo()
    assert check(claim, out=tmp_path).verdict == "proved"


def test_a_killed_replay_leaves_the_certificates_alone(tmp_path, monkeypatch):
    check(chain(), out=tmp_path, jobs=1)
    before = files(tmp_path)
    monkeypatch.setattr(renewal, "_renewed", lambda *_: os._exit(1))
    assert check(chain(), out=tmp_path, jobs=1).verdict == "unproved" and files(tmp_path) == before


def test_a_search_that_was_starved_of_the_processor_is_repeated(monkeypatch):
    claim, search = Claim("one", "x^2 >= 0"), inquiry.Inquiry
    monkeypatch.setattr(search, "search", lambda self: vars(self).update(out_of_time=True, idle=self.idle - 30))
    assert examination.examine(claim, {}, Settings(seconds=60)).certificate.attempt is None


def test_instances_that_run_out_of_time_do_not_pass_on_the_strength_of_earlier_ones(tmp_path):
    def model(instances):
        return Assumption("model", "a >= 1", reason="by design", fixed="a", instances=instances)

    check(model(lambda: [{"a": 1}]), out=tmp_path)
    late = check(model(lambda: time.sleep(600)), out=tmp_path, timeout=0.1)
    assert late.verdict == "unproved" and "time" in late.reason


def test_a_link_that_wants_a_hypothesis_is_tried_again_only_when_it_gets_one(tmp_path, monkeypatch):
    def run(*words):
        (row,) = rows(proofcheck("run", "--json", "a.tex", *words, cwd=tmp_path)).values()
        return row["verdict"], row["witness"]

    (tmp_path / "a.tex").write_text(r"\begin{document}\[ x^2 \le x \]\end{document}")
    first, before = run(), files(tmp_path / "certificates")
    monkeypatch.setattr("proofcheck.engine.links.examination.decide", None)
    assert first[0] == "skipped" and run() == first and files(tmp_path / "certificates") == before
    assert run("--fresh") == ("fault", None)
    monkeypatch.undo()
    (tmp_path / "a.proofcheck").write_text("for x >= 0")
    assert run()[0] == "refuted"
