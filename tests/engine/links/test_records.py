"""A folder gives back what the run said of each link, and no more."""

import json

import pytest

from tests.command import proofcheck, rows

PAPER = r"""\begin{document}
Suppose that $S \le A$. Then
\[ \eta S + B \le \eta A + B . \]

Also \[ (a + b)^2 = a^2 + ab + b^2 . \]
Finally \[ \ln(y + z) \le \ln(w + z) . \]
\end{document}"""


@pytest.fixture
def run(tmp_path):
    def run(*words, text=PAPER):
        (tmp_path / "a.tex").write_text(text)
        done = proofcheck(*(words or ("run", "a.tex")), "--json", "--jobs", "1", cwd=tmp_path)
        return list(rows(done).values()), done.returncode

    return run


def test_verify_shows_what_the_run_did(run):
    first, status = run()
    assert [row["verdict"] for row in first] == ["conditional", "suspect", "skipped"] and status == 3
    assert first[0]["statement"] == "eta*S + B <= eta*A + B for eta >= 0, S <= A"
    assert first[1]["witness"] and first[1]["repairs"] and first[2]["comes_down_to"] == "y <= w"
    assert run("verify", "certificates") == (first, 3)


def test_an_edit_redoes_only_what_it_touches(run, monkeypatch):
    first, _ = run()
    monkeypatch.setattr("proofcheck.engine.links.examination.decide", None)
    moved, _ = run(text=PAPER.replace("Suppose", "\n\nSuppose"))
    assert [(row["verdict"], row["line"] - 2) for row in moved] == [(row["verdict"], row["line"]) for row in first]
    assert moved[0]["given"] == [{"statement": "S <= A", "file": "a.tex", "line": 4}]
    changed, _ = run(text=PAPER.replace(r"$S \le A$", r"$S \ge A$"))
    assert [row["verdict"] for row in changed] == ["fault", "suspect", "skipped"]


@pytest.mark.parametrize(
    "forge",
    [
        lambda it: it.update(verdict="proved", expect="proved"),
        lambda it: it.update(grounds=it["grounds"][1:]),
        lambda it: it.update(context_digest="0"),
    ],
)
def test_a_conditional_link_cannot_pass_for_a_plain_one(run, tmp_path, forge):
    run()
    path = tmp_path / "certificates" / "a-3.json"
    certificate = json.loads(path.read_text())
    forge(certificate)
    path.write_text(json.dumps(certificate))
    found, status = run("verify", "certificates")
    assert (found[0]["verdict"], status) == ("rejected", 4)
