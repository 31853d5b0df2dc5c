"""Which files a paper reads, and what its rows are called."""

import os

import pytest

from proofcheck.kernel.language.printer import show
from proofcheck.sources import read_file
from proofcheck.syntax import ReadError
from tests.command import proofcheck, rows

BODY = r"\begin{document}\[ \cc < 9 \]\end{document}"


@pytest.fixture
def read(tmp_path):
    """The first file is the paper."""

    def read(files, root=None):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text, encoding="utf-8")
        return read_file(tmp_path / next(iter(files)), None, root and tmp_path / root)

    return read


def outline(found):
    return [(row.file, show(row.statement) if row.statement else row.skipped or row.error) for row in found]


def test_input_stays_in_the_papers_folder(read, tmp_path):
    (tmp_path / "paper").mkdir()
    (tmp_path / "paper" / "link.tex").symlink_to(tmp_path / "secret.tex")
    names = ["../secret", tmp_path / "secret", "link", "p", "missing"]
    paper = "".join(rf"\input{{{name}}}" for name in names) + r"\usepackage{../secret}\import{../}{secret}"
    found = read({"paper/p.tex": paper, "secret.tex": r"\[ 1 < 2 \]", "secret.sty": ""})
    outside = "it is outside the paper's folder; --root can allow it"
    reasons = [row.skipped.partition(": ")[2] for row in found]
    assert reasons == [*[outside] * 3, "it includes itself", "there is no such file", outside, outside]


def test_a_root_allows_what_is_under_it_and_no_more(read):
    files = {
        "all/paper/p.tex": r"\usepackage{../style}\input{../part}\input{../../secret}",
        "all/style.sty": r"\def\cc{1}",
        "all/part.tex": r"\[ \cc < 9 \]",
        "secret.tex": r"\[ 2 < 9 \]",
    }
    found = read(files, "all")
    assert found[0].name == "part-1"
    assert outline(found) == [
        ("../part.tex", "1 < 9"),
        ("p.tex", "../../secret was not read: it is outside the folder given as --root"),
    ]


@pytest.mark.parametrize("root", ["b", "nowhere", "a/p.tex"])
def test_a_root_holds_the_paper(read, root):
    with pytest.raises(ReadError, match="--root"):
        read({"a/p.tex": "", "b/q.tex": ""}, root)


def test_import_looks_in_its_own_folder_first(read):
    files = {
        "p.tex": r"\import{a/}{one}\input{two}",
        "a/one.tex": r"\input{two}\subimport{b}{two}",
        **{f"{folder}two.tex": rf"\[ {len(folder)} < 9 \]" for folder in ("", "a/", "a/b/")},
    }
    assert outline(read(files)) == [("a/two.tex", "2 < 9"), ("a/b/two.tex", "4 < 9"), ("two.tex", "0 < 9")]


def test_subfiles_are_read_as_parts_and_alone(read):
    part = r"\documentclass[p.tex]{subfiles}\def\cc{2}" + BODY + r"\[ 3 < 9 \]"
    whole = r"\documentclass{article}\def\cc{1}\begin{document}\subfile{part}\[ 4 < 9 \]\end{document}"
    assert outline(read({"p.tex": whole, "part.tex": part})) == [("part.tex", "1 < 9"), ("p.tex", "4 < 9")]
    assert outline(read({"part.tex": part.replace(r"\def\cc{2}", "")})) == [("part.tex", "1 < 9")]


@pytest.mark.parametrize(
    "preamble, value",
    [
        (r"\documentclass{own}", 2),
        (r"\documentclass[a4paper, long]{own}", 1),
        (r"\documentclass{article}\usepackage[long]{own}", 1),
        (r"\documentclass[long]{article}\usepackage{own}", 1),
        (r"\documentclass{article}\usepackage[short]{own}", 2),
    ],
)
def test_the_options_of_a_class_or_package_are_obeyed(read, preamble, value):
    own = r"\newif\iflong\DeclareOption{long}{\longtrue}\DeclareOption*{}\ProcessOptions\def\cc{\iflong1\else2\fi}"
    assert outline(read({"p.tex": preamble + BODY, "own.cls": own, "own.sty": own})) == [("p.tex", f"{value} < 9")]


def test_a_file_that_was_not_read_may_have_defined_anything(read):
    found = read({"p.tex": r"\input{config}\ifdefined\full\def\cc{1}\else\def\cc{2}\fi" + BODY})
    assert [row.statement for row in found] == [None, None]


def test_a_file_that_is_read_in_doubt_is_in_doubt(read):
    files = {"p.tex": r"\def\cc{1}\ifpdf\input a \fi" + BODY, "a.tex": r"\def\cc{2}\[ 3 < 9 \]"}
    assert [(row.file, row.statement) for row in read(files)] == [("a.tex", None), ("p.tex", None)]


def test_a_file_that_is_left_out_is_a_row(read):
    files = {"p.tex": r"\includeonly{b}\include{a}\include{b}", "a.tex": r"\[1<9\]", "b.tex": "\\[2<9\\]\\endinput\n$$"}
    assert outline(read(files)) == [("p.tex", r"a was not read: \includeonly leaves it out"), ("b.tex", "2 < 9")]


def test_no_two_links_have_one_name(read):
    files = {"p.tex": r"\input{a/b}\input{A-b}\input{a/b}", "a/b.tex": r"\[1<2<3\]", "A-b.tex": r"\[1<2\]"}
    assert [row.name for row in read(files)] == ["a-b-1", "a-b-1.2", "A-b-1", "a-b-1.3", "a-b-1.4"]


@pytest.mark.parametrize("suffix, text", [(".tex", r"\[ 1 < 2 \] \[ x < 2 \]"), (".claims", "1 < 2")])
def test_a_file_whose_name_is_not_utf8(tmp_path, suffix, text):
    path = tmp_path / (os.fsdecode(b"th\xe8se") + suffix)
    try:
        path.write_text(text, encoding="utf-8")
    except OSError:
        pytest.skip("this file system refuses such names")
    done = proofcheck("run", path, "--json", "--out", tmp_path / "out")
    assert rows(done)["th\\udce8se-1"]["verdict"] == "proved" and "Traceback" not in done.stderr
