"""`explain` and `report`, as a user runs them."""

import json
import re
import shutil
import subprocess
from html.parser import HTMLParser

import pytest
from msgspec import structs

from proofcheck import verify
from proofcheck.certificate.folder import Folder
from proofcheck.certificate.schema import loads
from proofcheck.claims.result import Result
from proofcheck.lemmas import suite
from proofcheck.report.ledger import ledger_for
from tests.command import proofcheck

ODD = "../<script>alert(1)</script> \\input{secret} 100% {{ 7*7 }} $x^_&#~ \x1b[31m \u202e ^^5c 中"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.words = [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.words += data

    def standing(self, name):
        return next(found["class"] for _, found in self.tags if found.get("id") == f"claim-{name}").split()[1]


@pytest.fixture
def folder(paper, tmp_path):
    return shutil.copytree(paper, tmp_path / "certificates")


@pytest.fixture
def odd_folder(folder):
    """Every field that an author may fill with any text holds markup, TeX and terminal escapes."""
    fields = dict.fromkeys(["name", "note", "source", "file", "correction"], ODD)
    for name, extra in (("ln-printed", {}), ("small", {"name": ODD[::-1], "reason": ODD})):
        certificate = loads((folder / f"{name}.json").read_bytes())
        Folder(folder).write(structs.replace(certificate, **fields | extra, falsification={"points": ODD}))
    return folder


def compiled(source):
    """The text of the PDF."""
    if not (shutil.which("pdflatex") and shutil.which("pdftotext")):
        pytest.skip("pdflatex and pdftotext are not both installed")
    words = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", source.name]
    done = subprocess.run(words, cwd=source.parent, capture_output=True, encoding="latin-1")
    assert done.returncode == 0 and "Overfull" not in done.stdout, done.stdout[-2000:]
    return subprocess.run(["pdftotext", source.with_suffix(".pdf"), "-"], capture_output=True, encoding="utf-8").stdout


def test_explain_finds_a_name_a_file_a_statement_or_a_built_in_claim(folder):
    by_name = proofcheck("explain", "both", cwd=folder.parent)
    assert by_name.returncode == 0 and "by ln-upper with x := a" in by_name.stdout
    assert proofcheck("explain", folder / "both.json").stdout == by_name.stdout
    row = json.loads(proofcheck("explain", "--json", "--from", folder, "both").stdout)
    assert (row["verdict"], row["explanation"]) == ("proved", by_name.stdout.rstrip("\n"))
    refuted = proofcheck("explain", "x^2 > 0", cwd=folder.parent)
    assert refuted.returncode == 1 and "False at x = 0" in refuted.stdout
    assert "Proof." in proofcheck("explain", "kl-flip", cwd=folder.parent).stdout
    assert [path.name for path in folder.parent.iterdir()] == ["certificates"]


def test_explain_suggests_a_name(folder):
    done = proofcheck("explain", "ln-printd", cwd=folder.parent)
    assert done.returncode == 2 and "did you mean ln-printed?" in done.stderr


def test_a_checked_step_differs_from_a_checked_tree(folder, tmp_path):
    done = proofcheck("report", folder, "--html", tmp_path / "new/page.html")
    page = Page(tmp_path / "new/page.html")
    assert done.returncode == 0 and "not everything is proved" in page.words
    assert [page.standing(name) for name in ("both", "above", "small", "pole")] == [
        "sound",
        "step",
        "assumed",
        "erratum",
    ]
    assert "The ledger" not in page.words and str(tmp_path) not in page.words


def test_a_forged_certificate_and_all_above_it_are_shown_as_rejected(folder, tmp_path):
    forged = json.loads((folder / "ln-printed.json").read_text()) | {"verdict": "proved", "expect": "proved"}
    (folder / "ln-printed.json").write_text(json.dumps(forged))
    (folder / "ln-upper.json").write_text("{")
    done = proofcheck("report", folder, "--html", tmp_path / "page.html", "--latex", tmp_path / "appendix.tex")
    page = Page(tmp_path / "page.html")
    assert done.returncode == 4 and "4 of 7 claims do not pass" in page.words
    assert {page.standing(name) for name in ("ln-printed", "ln-upper", "both", "above")} == {"failed"}
    assert (tmp_path / "appendix.tex").read_text().count("}{rejected}") == 4
    explained = proofcheck("explain", folder / "both.json")
    assert explained.returncode == 4 and "Rejected" in explained.stdout and "Proof" not in explained.stdout


def test_only_a_report_is_replaced(folder, tmp_path):
    (mine := tmp_path / "paper.tex").write_text("\\documentclass{article}")
    done = proofcheck("report", folder, "--html", tmp_path / "page.html", "--latex", mine)
    assert done.returncode == 2 and "is not a report" in done.stderr
    assert mine.read_text() == "\\documentclass{article}" and not (tmp_path / "page.html").exists()
    both = ("report", folder, "--html", tmp_path / "page.html", "--latex", tmp_path / "appendix.tex")
    proofcheck(*both)
    first = (tmp_path / "page.html").read_bytes()
    assert proofcheck(*both, "--jobs", 1).returncode == 0 and (tmp_path / "page.html").read_bytes() == first


def test_bad_requests_write_nothing(folder, tmp_path):
    (empty := tmp_path / "empty").mkdir()
    shutil.copy(folder / "pole.json", folder / "copy.json")
    for status, message, words in [
        (2, "say what to write", [empty]),
        (2, "the same file", [empty, "--html", "a", "--latex", "./a"]),
        (2, "No such file", ["missing", "--html", "a"]),
        (3, "holds no certificate", [empty, "--html", "a"]),
        (2, "two certificates are named pole", [folder, "--html", "a"]),
    ]:
        done = proofcheck("report", *words, cwd=empty)
        assert (done.returncode, message in done.stderr) == (status, True), done.stderr
    assert not list(empty.iterdir())


def test_an_authors_text_stays_text(odd_folder, tmp_path):
    before = set(tmp_path.rglob("*"))
    html, latex = tmp_path / "page.html", tmp_path / "appendix.tex"
    done = proofcheck("report", odd_folder, "--html", html, "--latex", latex, "--title", ODD)
    assert done.returncode == 0 and set(tmp_path.rglob("*")) - before == {html, latex}
    explained = proofcheck("explain", "--from", odd_folder, ODD)
    assert "<script>" in explained.stdout
    for output in (done.stdout, explained.stdout, html.read_text(encoding="utf-8"), latex.read_text(encoding="ascii")):
        assert "\x1b" not in output and "\u202e" not in output

    page = Page(html)
    assert [tag for tag, _ in page.tags].count("script") == 1
    assert page.words.count("<script>alert(1)</script> \\input{secret} 100% {{ 7*7 }}") >= 5
    assert all(re.fullmatch(r"#[\w.~+-]+", found["href"]) for tag, found in page.tags if tag == "a")

    (tmp_path / "secret.tex").write_text("Leaked")
    printed = compiled(latex)
    assert "\\input{secret}" in printed and "100%" in printed and "Leaked" not in printed


def test_the_appendix_compiles_alone_and_inside_a_paper(folder, tmp_path):
    proofcheck("report", folder, "--latex", tmp_path / "appendix.tex")
    body = r"\begin{document}Before.\appendix\input{appendix}After.\end{document}"
    (tmp_path / "paper.tex").write_text(r"\documentclass{article}\usepackage{amsmath,amssymb}" + body)
    alone, inside = compiled(tmp_path / "appendix.tex"), compiled(tmp_path / "paper.tex")
    assert "Before." in inside and "After." in inside
    for printed in (alone, inside):
        assert "proofcheck verify certificates" in printed and "Proved if small holds" in printed
        assert all(result.digest in printed for result in verify(folder))


def test_the_ledger_is_for_the_built_in_steps_only():
    claims = {claim.name: claim for claim in suite()}
    names = ["kl-ge-quadratic", "kl-half-4", "half-bound"]
    results = {name: Result(name=name, verdict="proved", statement=claims[name].statement) for name in names}
    assert ledger_for(results).tables[2][-1].constant == pytest.approx(1 / 32)
    namesake = Result(name="half-bound", verdict="proved", statement=claims["pinsker"].statement)
    assert ledger_for(results | {"half-bound": namesake}) is None
