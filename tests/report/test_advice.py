"""A failing claim says what to do, in terms that its kind of file can hold."""

import re
from dataclasses import replace

import pytest

from proofcheck import Claim
from proofcheck.claims.result import Given, Result
from proofcheck.report.advice import advice
from proofcheck.report.explanation import finding
from proofcheck.report.terminal import details
from proofcheck.syntax import read_statement
from tests.command import proofcheck
from tests.report.proofs import checked, condition, said

PYTHON_ONLY = re.compile(r"Step|Have|Cases|Induction|using=|witness=")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("ln(x) <= x", "A missing condition is x > 0:"),
        ("sqrt(x - 3) >= 0", "A missing condition is x - 3 >= 0:"),
        ("kl(p, q) >= 0 for 0 <= p <= 1, 0 <= q < 1", "A missing condition is q > 0:"),
        ("abs(tan(x)) >= 0 for x == pi/2", "cos(x) != 0"),
        ("sum(i in 1..n, 1/p[i]^2) >= 0 for n integer", "p[i]^2 != 0 for each i:"),
        ("1/x >= 0 for x == 0", "It needs x != 0, which its conditions rule out"),
        ("x > 0 for x > 1, y > 0, x < 0", "x > 1 and x < 0 cannot hold together"),
        ("x^2 > 0", "rule this point out with a condition"),
    ],
)
def test_what_is_missing_is_named(text, words):
    assert words in said(advice(checked(Claim("c", text))["c"]))


def test_a_claim_that_fails_as_declared_gets_no_advice_and_one_that_does_not_fail_does():
    results = checked(Claim("slip", "x^2 > 0", expect="refuted"), Claim("true", "x^2 >= 0", expect="refuted"))
    assert advice(results["slip"]) == [] and 'declare expect="proved"' in said(advice(results["true"]))


@pytest.mark.parametrize("text", ["abs(x - 1) + exp(x) >= 1.9", "sum(i in 1..n, 1/i^3) <= 1.21 for n integer"])
@pytest.mark.parametrize("reason", ["", "it follows from the conditions, but no point was found that meets them"])
@pytest.mark.parametrize("file", ["steps.claims", "paper.tex", "", "paper.py"])
def test_only_a_python_file_is_given_hints_in_python(text, reason, file):
    words = said(advice(Result(name="c", verdict="unproved", statement=read_statement(text), file=file, reason=reason)))
    assert words and bool(PYTHON_ONLY.search(words)) == (file == "paper.py")


def test_a_link_shows_what_it_rests_on_and_what_it_lacks():
    given = (Given(condition("x <= 1"), "paper.tex", 7, "$x \\le 1$", "hypothesis"),)
    link = Result(name="paper-9", verdict="conditional", statement=read_statement("x^2 <= x"), file="paper.tex")
    link = replace(link, given=given, provided=(condition("x >= 0"),))
    for words in (said(finding(link)).lower(), " ".join(details(link))):
        assert "follows from x <= 1 (paper.tex, line 7)" in words and "needs x >= 0" in words
    suspect = replace(link, verdict="suspect", given=(), provided=(), witness={"x": "2"}, sides=("4", "2"))
    suspect = replace(suspect, comes_down_to=condition("x <= 1"))
    for words in (said(finding(suspect)).lower(), " ".join(details(suspect))):
        assert "as read, it fails at x = 2" in words and "comes down to x <= 1" in words
    assert "side file" in said(advice(suspect))


def test_the_repair_is_in_the_terminal_the_explanation_and_the_appendix(tmp_path):
    (tmp_path / "steps.claims").write_text("turned: x^2 + 1 <= 2*x\n")
    repair = "Repair: x^2 + 1 >= 2*x is proved."
    assert repair in proofcheck("run", "steps.claims", cwd=tmp_path).stdout
    assert repair in " ".join(proofcheck("explain", "turned", cwd=tmp_path).stdout.split())
    proofcheck("report", "certificates", "--latex", "a.tex", cwd=tmp_path)
    assert r"Repair: $x^{2} + 1 \ge 2x$ is proved." in (tmp_path / "a.tex").read_text()


@pytest.mark.parametrize(
    "words", [("report", "a.claims", "--html", "a.html"), ("report", "a.tex"), ("verify", "a.py"), ("explain", "a.py")]
)
def test_a_source_in_place_of_certificates_is_to_be_run_first(words, tmp_path):
    (tmp_path / words[1]).write_text("x^2 >= 0\n")
    done = proofcheck(*words, cwd=tmp_path)
    assert done.returncode == 2 and f"run it first, with `proofcheck run {words[1]}`" in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == [words[1]]
