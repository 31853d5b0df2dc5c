"""The page that a referee reads first: in the terminal, as a side file, and in the report."""

import re

import pytest

from proofcheck.report.triage.notation import as_typed, entry_in_latex, in_latex
from proofcheck.syntax import read_term
from tests.command import proofcheck

PAPER = r"""\documentclass{article}
\begin{document}
Let $x > 0$. Then
\[ \ln x \le x - 1 . \]
Hence
\[ e^x \le 1 + 2x . \]
With $w_{t+1} = w_t - \hat\eta g_t$ we get
\begin{align}
  \|w_{t+1} - w_t\|^2 &= \hat\eta^2 \|g_t\|^2 \\
  &\le \hat\eta^2 G^2 ,
\end{align}
and in the same way
\[ 1 + \|g_t\| \le 1 + G . \]
Lastly \[ \href{javascript:alert(1)}{a} \le \unknown{<script>} \]
\end{document}
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("triage")
    (folder / "paper.tex").write_text(PAPER, encoding="utf-8")
    (folder / "screen.txt").write_text(proofcheck("run", "paper.tex", cwd=folder).stdout, encoding="utf-8")
    return folder


def test_errors_come_first_then_questions_then_the_share(folder):
    screen = (folder / "screen.txt").read_text(encoding="utf-8")
    parts = ["paper.tex:6: refuted", "1 error", r"e^x \le 1 + 2x", "It is false at $x = ", "(line 3)", "Questions"]
    parts += [r"Does $\lVert g_{t} \rVert \le G$ hold? A yes settles", "links are proved", "Not checked: "]
    places = [screen.index(part) for part in parts]
    assert places == sorted(places) and len(screen.splitlines()) <= 40 and "eta_hat" not in screen


def test_the_form_changes_nothing_until_a_question_is_answered(folder):
    form = (folder / "certificates" / "paper.proofcheck").read_text(encoding="utf-8")
    assert len(form.splitlines()) <= 20

    def proved(text):
        (folder / "answers").write_text(text, encoding="utf-8")
        return int(re.search(r"(\d+) of \d+ links", run("--side", "answers", "--out", "other").stdout)[1])

    def run(*words):
        return proofcheck("run", "paper.tex", *words, cwd=folder)

    assert proved("") == proved(form) < proved(form.replace(r"# for $\lVert", r"for $\lVert"))


def test_the_report_marks_each_link_in_order_and_keeps_the_authors_text_as_text(folder):
    proofcheck("report", "certificates", "--html", "paper.html", cwd=folder)
    page = (folder / "paper.html").read_text(encoding="utf-8")
    marks = re.findall(r'class="marked-link[^>]*data-verdict="(\w+)">\s*<span class="line">(\d+)', page)
    assert marks[:4] == [("proved", "4"), ("refuted", "6"), ("proved", "9"), ("skipped", "10")]
    assert page.index("<h2>Errors") < page.index("<h2>Questions") < page.index("<h2>The paper")
    assert "It needs a hypothesis on <math>" in page
    assert 'href="javascript' not in page and page.count("<script>") == 1


@pytest.mark.parametrize(
    ("text", "spelling", "latex"),
    [
        ("eta_hat^2", {"eta_hat": r"\hat\eta"}, r"\hat\eta^{2}"),
        ("x_star^2", {"x_star": "x^*"}, "{x^*}^{2}"),
        ("w[t + 1]", {"w/1": "w^{(#1)}", "t": r"\tau"}, r"w^{(\tau + 1)}"),
        ("a + b", {"a": "b", "b": "a"}, "b + a"),
    ],
)
def test_terms_are_written_with_the_authors_symbols(text, spelling, latex):
    assert as_typed(in_latex(read_term(text), spelling)) == latex


def test_so_are_the_entries_of_a_point():
    assert entry_in_latex("w[2]", {"w/1": "w^{(#1)}"}) == "w^{(2)}" and entry_in_latex("a[1]", {}) == "a[1]"
